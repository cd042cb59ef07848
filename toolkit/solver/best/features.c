#include "toolkit/solver/best/features.h"

#include "runtime/value.h"
#include <string.h>

enum { LONGEST_NAME = 200, MOST_LISTED_ITEMS = 8, MOST_COUNTED_KINDS = 40, SET_WORD_BITS = 32 };

typedef struct {
    Game *game;
    Features features;
    Usefulness most; /* For the variable in hand. */
} Lister;

/* `army_tank`; or with no `part`, `army_3`. */
static const char *name_with(const Lister *lister, const char *whole, const char *part, int32_t number) {
    char *name = solver_take(&lister->game->solver, LONGEST_NAME);
    if (!name) return "";
    rulec_text text = rulec_text_start(name, LONGEST_NAME, RULEC_ODD_R);
    rulec_text_add(&text, whole);
    rulec_text_char(&text, '_');
    if (part) rulec_text_add(&text, part);
    if (!part) rulec_text_int(&text, number);
    return rulec_text_end(&text);
}

static const char *name_with_label(const Lister *lister, const char *whole, const rulec_type *type, int32_t label) {
    return name_with(lister, whole, type->folded ? type->folded[label] : NULL, label + 1);
}

static void add_feature(Lister *lister, Feature feature) {
    if (feature.usefulness > lister->most) feature.usefulness = lister->most;
    const char *name = feature.name;
    for (int32_t i = 0, number = 2; i < lister->features.count && !lister->game->solver.failed; i++) {
        if (strcmp(lister->features.items[i].name, feature.name) != 0) continue;
        feature.name = name_with(lister, name, NULL, number++);
        i = -1;
    }
    ADD_TO(&lister->game->solver, lister->features, feature);
}

/* `army_2_men`. Whatever else a record holds is left to the column of whole lists. */
static void add_item(Lister *lister, const Form *form, const char *name, const rulec_type *type, int32_t word) {
    if (rulec_is_scalar(type)) add_feature(lister, (Feature){name, type, FEATURE_ITEM, form, word, USE_DETAIL});
    for (int32_t i = 0; type->kind == RULEC_RECORD && i < type->count; word += type_width(type->fields[i++].type))
        add_item(lister, form, name_with(lister, name, type->fields[i].name, 0), type->fields[i].type, word);
}

static void add_list(Lister *lister, const Form *form, const char *name) {
    const rulec_type *item = form->type->item, *kinds = item->kind == RULEC_ENUM     ? item
                                                        : item->kind == RULEC_RECORD ? item->key
                                                                                     : NULL;
    const rulec_type *count = rulec_int_type();
    if (form->type->kind != RULEC_PER)
        add_feature(lister, (Feature){name_with(lister, name, "size", 0), count, FEATURE_SIZE, form, 0, USE_PLAIN});
    for (int32_t i = 0; kinds && i < kinds->count && kinds->count <= MOST_COUNTED_KINDS; i++)
        add_feature(lister,
                    (Feature){name_with_label(lister, name, kinds, i), count, FEATURE_COUNT, form, i, USE_DETAIL});
    for (int32_t i = 0; i < form->high && i < MOST_LISTED_ITEMS; i++)
        add_item(lister, form, name_with(lister, name, NULL, i + 1), item, i * type_width(item));
    add_feature(lister, (Feature){name, form->type, FEATURE_WORD, form, 0, USE_WHOLE});
}

static void add_members(Lister *lister, const Form *form, const char *name, const rulec_type *key, int32_t first) {
    for (int32_t i = first; form->column >= 0 && i < key->count && i < first + SET_WORD_BITS; i++) {
        add_feature(lister, (Feature){name_with_label(lister, name, key, i), type_of_flags(), FEATURE_MEMBER, form,
                                      i - first, USE_PLAIN});
    }
}

static const char *name_of_part(const Lister *lister, const rulec_type *type, const char *name, int32_t index) {
    if (type->kind == RULEC_PER) return name_with_label(lister, name, type->key, index);
    if (type->kind == RULEC_OPTIONAL) return index ? name : name_with(lister, "has", name, 0);
    bool is_field = type->fields && index < type->count;
    return name_with(lister, name, is_field ? type->fields[index].name : NULL, index + 1);
}

static void add_form(Lister *lister, const Form *form, const char *name) {
    const rulec_type *type = form->type;
    if (!form_matters(form)) return;
    if (form->size) add_form(lister, form->size, name_with(lister, name, "size", 0));
    for (int32_t i = 0; i < form->count; i++) {
        int32_t word = type->kind == RULEC_SET ? i - type->count : -1;
        if (word >= 0 && word < rulec_set_words(type)) {
            add_members(lister, form->parts[i], name, type->key, word * SET_WORD_BITS);
        } else {
            add_form(lister, form->parts[i], name_of_part(lister, type, name, i));
        }
    }
    if (form->column < 0) return;
    if (type_is_listed(type)) add_list(lister, form, name);
    if (!type_is_listed(type)) add_feature(lister, (Feature){name, type, FEATURE_WORD, form, 0, USE_PLAIN});
}

static void add_variables(Lister *lister, const Stop *stop, const Stop *frame) {
    const Solver *solver = &lister->game->solver;
    for (int32_t i = 0; i < frame->function->variable_count; i++) {
        const Form *form = stop->variables[frame->depth][i];
        const char *name = code_text(solver, frame->function->variables[i].name);
        if (!form) continue;
        lister->most = !name ? USE_UNNAMED : frame != stop ? USE_OF_CALLER : USE_PLAIN;
        if (name && frame == stop && rulec_is_scalar(form->type) && !form->varies)
            add_feature(lister, (Feature){name, form->type, FEATURE_CONSTANT, form, 0, USE_PLAIN});
        add_form(lister, form, name ? name : "unnamed");
    }
}

/* The chooser's own variables come first, and so keep their names. */
Features features_of(Game *game, const Stop *stop) {
    Lister lister = {.game = game};
    const Form *options = stop->extras[EXTRA_OPTIONS];
    for (const Stop *frame = stop; frame; frame = frame->caller) add_variables(&lister, stop, frame);
    if (options->column >= 0)
        add_feature(&lister, (Feature){"options", options->type, FEATURE_WORD, options, 0, USE_WHOLE});
    return lister.features;
}

int32_t feature_value(const Game *game, const Feature *feature, const int32_t *row) {
    if (feature->kind == FEATURE_CONSTANT) return feature->form->constant;
    int32_t word = row[feature->form->column], count = 0;
    if (feature->kind == FEATURE_WORD) return word;
    if (feature->kind == FEATURE_MEMBER) return (int32_t)((uint32_t)word >> feature->detail & 1);
    Words list = store_list(&game->solver, word);
    int32_t width = type_width(feature->form->type->item);
    if (feature->kind == FEATURE_SIZE) return list.count / width;
    if (feature->kind == FEATURE_ITEM) return feature->detail < list.count ? list.words[feature->detail] : 0;
    for (int32_t i = 0; i < list.count; i += width) count += list.words[i] == feature->detail;
    return count;
}
