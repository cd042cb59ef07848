/* figures.c: what `--vary` names: an argument, a constant, a figure of a row, or a whole column. */
#include "compiler/tune/tuner.h"

#include "compiler/base/label.h"
#include "runtime/value.h"
#include "toolkit/service/study.h"
#include <string.h>

/* A figure while it has no levels yet. */
typedef struct {
    Figure figure;
    const char *values;
    bool is_in_column;
} Named;

typedef VECTOR(Named) NamedFigures;

bool is_plain_figure(const Type *type) {
    return rulec_is_scalar(type) || type->kind == RULEC_NUMBER || type->kind == RULEC_DICE;
}

/* ---- Places in a program ---- */

/* A constant or a row. */
typedef struct {
    const Type *type;
    const void *value;
} Whole;

static const Type *record_of(const Type *roster) { return roster->kind == RULEC_ENUM ? roster->item : roster; }
static const Type *names_of(const Type *roster) { return roster->kind == RULEC_ENUM ? roster : roster->key; }

static Whole whole_of(const IrProgram *program, const Figure *figure) {
    FOR_EACH(constant, program->constants) {
        if (figure->kind == OF_CONSTANT && strcmp(constant->name, figure->owner) == 0)
            return (Whole){constant->type, constant->value};
    }
    FOR_EACH(type, program->types) {
        const Type *record = record_of(*type);
        if (figure->kind == OF_ROW && strcmp((*type)->name, figure->owner) == 0)
            return (Whole){record, rulec_nth((*type)->rows, record->size, figure->row)};
    }
    return (Whole){NULL, NULL};
}

static Field part_of(rulec_job *job, const Type *whole, const char *part) {
    return *part ? rulec_part_at(job, &(rulec_entry){.frame = whole}, part) : (Field){.type = whole};
}

void *figure_site(rulec_job *job, const IrProgram *program, const Figure *figure) {
    Whole whole = whole_of(program, figure);
    Field part = whole.type ? part_of(job, whole.type, figure->part) : (Field){0};
    return part.type && part.offset != RULEC_NO_OFFSET ? rulec_at(whole.value, part.offset) : NULL;
}

/* ---- Names ---- */

static const char *folded_path(Arena *arena, const char *path) {
    Buffer folded = {.arena = arena};
    for (size_t length; *path; path += length + (path[length] == '.')) {
        length = strcspn(path, ".");
        buffer_printf(&folded, "%s%s", folded.length ? "." : "", label_fold(arena, arena_text(arena, path, length)));
    }
    return buffer_text(&folded);
}

/* Takes the first part off a path. */
static const char *take_part(Arena *arena, const char **path) {
    size_t length = strcspn(*path, ".");
    const char *part = arena_text(arena, *path, length);
    *path += length + ((*path)[length] == '.');
    return part;
}

static bool find_type(Tuner *tuner, Figure *figure) {
    rulec_job *job = tuner->job;
    Whole whole = whole_of(tuner->base->compiled.program, figure);
    if (!whole.type) return rulec_misuse(job, "there is no `%s`", figure->owner);
    Field part = part_of(job, whole.type, figure->part);
    figure->type = part.type;
    bool is_name = type_is_unit(whole.type) && part.type == whole.type->key && part.offset == 0;
    if (part.type && part.offset != RULEC_NO_OFFSET && !is_name) return true;
    if (part.type) return rulec_misuse(job, "`%s` is no figure that can be set", figure->name);
    rulec_misuse(job, "`%s` has no figure named `%s`", figure->owner, figure->part);
    return rulec_hint_at_part(job, &(rulec_entry){.name = figure->owner, .frame = whole.type}, figure->part,
                              whole.type->count);
}

static Figure row_figure(Arena *arena, const Type *roster, int row, const char *part) {
    const char *own = arena_printf(arena, "%s.%s", names_of(roster)->folded[row], folded_path(arena, part));
    return (Figure){.kind = OF_ROW,
                    .name = own,
                    .path = arena_printf(arena, "%s.%s", roster->name, own),
                    .owner = roster->name,
                    .row = row,
                    .part = part,
                    .has_odd_name = strpbrk(names_of(roster)->folded[row], ".=") != NULL};
}

/* `guards.cost`, `Troop.guards.cost` or `Troop.cost`. Adds nothing if it is none of these. */
static bool name_in_rosters(Tuner *tuner, const char *name, NamedFigures *found) {
    Arena *arena = tuner->arena;
    const char *rest = name, *first = take_part(arena, &rest), *inner = rest, *second = take_part(arena, &inner);
    const Type *column = NULL;
    FOR_EACH(type, tuner->base->compiled.program->types) {
        if (!(*type)->rows || !*rest) continue;
        bool is_type = strcmp(label_fold(arena, (*type)->name), label_fold(arena, first)) == 0;
        int row = is_type && *inner ? type_label_index(names_of(*type), label_fold(arena, second)) : -1;
        const char *part = row < 0 ? rest : inner;
        if (row < 0) row = type_label_index(names_of(*type), label_fold(arena, first));
        if (row < 0 && is_type) column = *type;
        if (row < 0) continue;
        if (found->count) {
            rulec_misuse(tuner->job, "more than one roster has a row named `%s`", first);
            return rulec_hint(tuner->job, "say which, as in `%s.%s`", (*type)->name, name);
        }
        PUSH(arena, *found, (Named){.figure = row_figure(arena, *type, row, part)});
        found->items[0].figure.name = name;
    }
    if (found->count) return true;
    for (int row = 0; column && row < names_of(column)->count; row++)
        PUSH(arena, *found, (Named){.figure = row_figure(arena, column, row, rest), .is_in_column = true});
    return true;
}

static bool no_such_figure(Tuner *tuner, const rulec_entry *entry, const char *name) {
    rulec_job *job = tuner->job;
    const IrProgram *program = tuner->base->compiled.program;
    const char *rest = name, *first = take_part(tuner->arena, &rest);
    rulec_words known = {0};
    for (int i = 0; entry && i < entry->parameter_count; i++) rulec_add_word(job, &known, entry->frame->fields[i].name);
    FOR_EACH(constant, program->constants) rulec_add_word(job, &known, constant->name);
    FOR_EACH(type, program->types) {
        if (!(*type)->rows) continue;
        if (!*rest && part_of(job, record_of(*type), name).type)
            rulec_hint(job, "for the whole column, write `--vary %s.%s`", (*type)->name, name);
        if (!*rest) continue;
        rulec_add_word(job, &known, (*type)->name);
        for (int row = 0; row < names_of(*type)->count; row++)
            rulec_add_word(job, &known, names_of(*type)->folded[row]);
    }
    rulec_misuse(job, "`%s` is no argument, constant or figure of a roster", name);
    return rulec_hint_among(job, first, known, "a figure starts with one of");
}

static bool name_figures(Tuner *tuner, const rulec_entry *entry, const char *name, NamedFigures *found) {
    rulec_job *job = tuner->job;
    Arena *arena = tuner->arena;
    if (entry && rulec_parameter_at(entry, name)) {
        const Type *type = rulec_part_at(job, entry, name).type;
        PUSH(arena, *found, (Named){.figure = {OF_ARGUMENT, name, name, .owner = "", .part = "", .type = type}});
        if (type) return true;
        rulec_misuse(job, "`%s` is no part of an argument of `%s`", name, entry->name);
        return rulec_hint_at_part(job, entry, name, entry->parameter_count);
    }
    Figure constant = {OF_CONSTANT, name, .part = name};
    constant.owner = take_part(arena, &constant.part);
    constant.path =
        arena_printf(arena, "%s%s%s", constant.owner, *constant.part ? "." : "", folded_path(arena, constant.part));
    if (whole_of(tuner->base->compiled.program, &constant).type) PUSH(arena, *found, (Named){.figure = constant});
    if (!found->count && !name_in_rosters(tuner, name, found)) return false;
    FOR_EACH(named, *found) {
        if (!find_type(tuner, &named->figure)) return false;
    }
    return found->count || no_such_figure(tuner, entry, name);
}

static const char *name_before_equals(rulec_job *job, const char *word) {
    return rulec_trim(job, word, strcspn(word, "="));
}

/* A figure that is named alone wins over its column. */
static bool add_named(Tuner *tuner, NamedFigures *all, Named named) {
    FOR_EACH(earlier, *all) {
        if (strcmp(earlier->figure.path, named.figure.path) != 0) continue;
        if (earlier->is_in_column == named.is_in_column)
            return rulec_misuse(tuner->job, "`%s` is varied twice", named.figure.name);
        if (earlier->is_in_column) *earlier = named;
        return true;
    }
    PUSH(tuner->arena, *all, named);
    return all->count <= TUNE_MOST_FIGURES ||
           rulec_misuse(tuner->job, "that is more than the limit of 1,000 figures to vary");
}

/* Two rosters may have rows of one name. */
static void tell_apart(NamedFigures all) {
    FOR_EACH(one, all) {
        FOR_EACH(other, all) {
            if (one != other && one->is_in_column && strcmp(one->figure.name, other->figure.name) == 0)
                one->figure.name = one->figure.path;
        }
    }
}

static bool check_not_swept(Tuner *tuner, const rulec_entry *entry, NamedFigures all) {
    rulec_words sweeps = tuner->request->question.sweeps;
    for (int i = 0; i < sweeps.count; i++) {
        NamedFigures swept = {0};
        if (!name_figures(tuner, entry, name_before_equals(tuner->job, sweeps.items[i]), &swept)) return false;
        FOR_EACH(named, all) {
            if (swept.count == 1 && strcmp(named->figure.path, swept.items[0].figure.path) == 0)
                return rulec_misuse(tuner->job, "`%s` is both swept and varied", named->figure.name);
        }
    }
    return true;
}

/* ---- Arguments ---- */

bool assigns_to(const char *assignment, const char *path) {
    size_t length = strlen(path);
    return strncmp(assignment, path, length) == 0 && assignment[length + strspn(assignment + length, " ")] == '=';
}

static bool assigns(rulec_words assignments, const char *path) {
    for (int i = 0; i < assignments.count; i++)
        if (assigns_to(assignments.items[i], path)) return true;
    return false;
}

/* Adds `PATH=VALUE` with the first of the values of an argument, unless the question gives it one. */
static bool stand_in(Tuner *tuner, const Named *named, rulec_words *words) {
    rulec_job *job = tuner->job;
    const Figure *figure = &named->figure;
    if (figure->kind != OF_ARGUMENT || is_relative_range(named->values) || (!*named->values && !tuner->request->aim) ||
        assigns(tuner->question.assignments, figure->path))
        return true;
    rulec_words texts = {0};
    if (!rulec_list_values(job, "--vary", figure->name, figure->type, named->values, &texts)) return false;
    rulec_add_word(job, words, arena_printf(tuner->arena, "%s=%s", figure->path, texts.items[0]));
    return true;
}

/* The value that an argument has in every case, or NULL. */
static const void *argument_today(Tuner *tuner, const rulec_entry *entry, NamedFigures all, Figure *figure) {
    rulec_job *job = tuner->job;
    size_t offset = rulec_part_at(job, entry, figure->path).offset;
    const void *today = NULL;
    for (size_t place = 0; place < tuner->plan.case_count; place++) {
        rulec_words words = swept_words(tuner, place, true);
        FOR_EACH(other, all) {
            if (&other->figure != figure && !stand_in(tuner, other, &words)) return NULL;
        }
        const void *frame = rulec_read_arguments(job, &tuner->question, entry, words);
        rulec_clear_failure(job);
        figure->is_given = frame != NULL;
        if (!frame || offset == RULEC_NO_OFFSET) return NULL;
        if (today && !rulec_equal(figure->type, today, rulec_at(frame, offset))) return NULL;
        today = rulec_at(frame, offset);
    }
    return today;
}

/* ---- All of them ---- */

static int group_of(const Tuner *tuner, int place) {
    const Figure *figure = &tuner->figures[place];
    int first = 0;
    for (const Figure *other = tuner->figures; other < figure; other++, first++) {
        bool is_same_column = strcmp(other->owner, figure->owner) == 0 && strcmp(other->part, figure->part) == 0;
        if (other->kind == figure->kind && (figure->kind != OF_ROW || is_same_column)) break;
    }
    return first;
}

static bool name_all(Tuner *tuner, const rulec_entry *entry, NamedFigures *all) {
    rulec_job *job = tuner->job;
    rulec_words varied = tuner->request->varied;
    for (int i = 0; i < varied.count; i++) {
        const char *word = varied.items[i], *equals = strchr(word, '=');
        NamedFigures found = {0};
        if (!name_figures(tuner, entry, name_before_equals(job, word), &found)) return false;
        FOR_EACH(named, found) {
            named->values = equals ? rulec_trim(job, equals + 1, strlen(equals + 1)) : "";
            if (!add_named(tuner, all, *named)) return false;
        }
    }
    tell_apart(*all);
    return check_not_swept(tuner, entry, *all);
}

bool read_figures(Tuner *tuner) {
    rulec_job *job = tuner->job;
    Arena *arena = tuner->arena;
    const rulec_entry *entry = tuner->question.name ? rulec_find_entry(job, tuner->question.name) : NULL;
    NamedFigures all = {0};
    if (job->failed || !name_all(tuner, entry, &all) || (entry && !lay_out_sweeps(tuner, entry))) return false;

    tuner->figure_count = all.count;
    tuner->figures = NEW_ARRAY(arena, Figure, all.count);
    tuner->dials = NEW_ARRAY(arena, Dial, all.count);
    tuner->today = NEW_ARRAY(arena, int, all.count);
    for (int i = 0; i < all.count; i++) {
        Figure *figure = &all.items[i].figure;
        figure->is_given = true;
        const void *today = figure->kind == OF_ARGUMENT ? argument_today(tuner, entry, all, figure)
                                                        : figure_site(job, tuner->base->compiled.program, figure);
        if (job->failed || !read_levels(tuner, figure, all.items[i].values, today, &tuner->dials[i])) return false;
        tuner->figures[i] = *figure;
        tuner->today[i] = figure->today;
        tuner->dials[i].group = group_of(tuner, i);
    }
    return true;
}
