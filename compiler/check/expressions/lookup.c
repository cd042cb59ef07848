/* lookup.c: what a name stands for, and the fields and items of a value. */
#include "compiler/check/expressions/expressions.h"

#include "compiler/check/ambiguities/ambiguities.h"
#include "compiler/check/declarations/declarations.h"
#include "compiler/check/index/index.h"
#include "toolkit/support/buffer.h"
#include <string.h>

/* The constant that `base` means inside one that overrides it. */
static const Symbol *find_constant(const Body *body, const char *name) {
    const Symbol *own = body->symbol;
    if (own && own->kind == DECL_CONST && own->replaced && strcmp(name, "base") == 0) return own->replaced;
    return map_get(&body->checker->rules->constants, name);
}

bool is_value_name(const Body *body, const char *name) { return find_binding(body, name) || find_constant(body, name); }

/* The enums and units in turn, and then `Tag`. A unit stands for itself by the names of its rows. */
static const Type *label_type(const Checker *checker, int index) {
    if (index == checker->labelled.count) return checker->program->tag_type;
    return index < checker->labelled.count ? meaning_of(checker, checker->labelled.items[index])->names : NULL;
}

/* The first two types that have a label. */
typedef struct {
    const Type *first, *second;
} Holders;

static Holders find_holders(Checker *checker, const char *folded) {
    const Type *type;
    bool is_indexed = checker->label_holders.count > 0;
    for (int i = 0; !is_indexed && (type = label_type(checker, i)); i++) {
        for (int place = 0; place < type->count; place++) {
            Holders *holders = map_get(&checker->label_holders, type->folded[place]);
            if (holders && !holders->second) holders->second = type;
            if (holders) continue;
            holders = arena_copy(checker->arena, &(Holders){type, NULL}, sizeof *holders);
            map_put(checker->arena, &checker->label_holders, type->folded[place], holders);
        }
    }
    const Holders *found = map_get(&checker->label_holders, folded);
    return found ? *found : (Holders){0};
}

int count_labels(const Body *body, const char *name) {
    Holders holders = find_holders(body->checker, label_fold(body->arena, name));
    return (holders.first != NULL) + (holders.second != NULL);
}

static const IrExpr *label_value(Body *body, const Type *names, int index, const AstExpr *written) {
    Checker *checker = body->checker;
    mention_label(checker, written->name, names, index);
    if (names == checker->program->tag_type && !body->is_example)
        meaning_of(checker, checker->tags.items[index])->is_used = true;
    return ir_scalar(body->arena, names, written->span, index);
}

/* The value of an enum, or for the names of a unit's rows the row itself. */
static const IrExpr *label_or_row(Body *body, const Type *names, int index, const AstExpr *written) {
    Span span = written->span;
    const IrExpr *label = label_value(body, names, index, written);
    const Symbol *owner = owner_of(body->checker, names);
    if (!owner || owner->kind != DECL_UNIT) return label;
    const IrExpr *rows = rows_of(body->checker, owner, span);
    return rows ? item_of(body, rows, label, span) : NULL;
}

static const char *type_word(const Body *body, const Type *names) {
    const Symbol *owner = owner_of(body->checker, names);
    return owner ? owner->name : names->name;
}

static void offer_labels(const Type *names, Nearest *nearest) {
    for (int i = 0; names->folded && i < names->count; i++) nearest_offer(nearest, names->folded[i]);
}

static void hint_at_labels(Body *body, Diag *diag, const Type *names) {
    enum { MOST_LISTED = 10 };
    Buffer list = {.arena = body->arena};
    for (int i = 0; i < names->count && i < MOST_LISTED; i++)
        buffer_printf(&list, "%s`%s`", i ? ", " : "", label_in_rules(body->arena, names->labels[i]));
    if (names->count)
        diag_hint(diag, "`%s` has %s%s", type_word(body, names), buffer_text(&list),
                  names->count > MOST_LISTED ? " and more" : "");
    if (names == body->checker->program->tag_type)
        diag_hint(diag, "a tag is declared with a line such as `tag mounted`");
}

static const IrExpr *report_unknown_label(Body *body, Name name, const Type *names) {
    Nearest nearest = {.wanted = label_fold(body->arena, name.text)};
    offer_labels(names, &nearest);
    Diag *diag = body_fail(
        body, name.span, "no %s is named `%s`",
        names == body->checker->program->tag_type ? "tag" : arena_printf(body->arena, "`%s`", type_word(body, names)),
        name.text);
    if (nearest.best) nearest.best = label_in_rules(body->arena, names->labels[type_label_index(names, nearest.best)]);
    for (const Binding *binding = body->innermost; binding && !nearest.best; binding = binding->outer)
        nearest_offer(&nearest, binding->name);
    if (!nearest_hint(&nearest, diag) && !hint_at_foreign_word(diag, name.text)) hint_at_labels(body, diag, names);
    return NULL;
}

/* Says where a field of that name is, for one who wrote `shock` and meant `self.shock`. */
static bool hint_at_holder(Body *body, Diag *diag, const char *name) {
    const Binding *holder = NULL;
    for (const Binding *binding = body->innermost; binding; binding = binding->outer) {
        if (binding->variable && type_field_index(binding->variable->type, name) >= 0) holder = binding;
    }
    if (holder) diag_hint(diag, "did you mean `%s.%s`?", holder->name, name);
    return holder != NULL;
}

static const IrExpr *report_unknown_value(Body *body, const AstExpr *written, const Type *expected) {
    Checker *checker = body->checker;
    Name name = written->name;
    if (checker->names_missing || checker->rules->incomplete || has_too_many_errors(checker)) return NULL;
    if (expected) return report_unknown_label(body, name, expected);
    Diag *diag = body_fail(body, name.span, "nothing here is named `%s`", name.text);
    if (hint_at_holder(body, diag, name.text) || hint_at_foreign_word(diag, name.text)) return NULL;
    const Symbol *function = map_get(&checker->rules->functions, name.text);
    if (function || map_get(&checker->rules->types, name.text)) {
        diag_hint(diag,
                  function ? "to use the one declared with that name, call it: `%s(...)`"
                           : "`%s` is a type, not a value",
                  name.text);
        return NULL;
    }
    Nearest nearest = {.wanted = name.text};
    for (const Binding *binding = body->innermost; binding; binding = binding->outer)
        nearest_offer(&nearest, binding->name);
    offer_symbols(checker, &checker->rules->constants, &nearest);
    offer_symbols(checker, &checker->rules->types, &nearest);
    const Type *type;
    for (int i = 0; (type = label_type(checker, i)); i++) offer_labels(type, &nearest);
    nearest_offer(&nearest, "true");
    nearest_offer(&nearest, "false");
    nearest_offer(&nearest, "nothing");
    if (!nearest_hint(&nearest, diag) && !hint_at_hex_name(body, diag, name.text))
        diag_hint(diag, "a name must be a parameter, a `let` or `var` above, a `const`, or a label");
    return NULL;
}

static const IrExpr *lower_label(Body *body, const AstExpr *written, const Type *hint) {
    const char *folded = label_fold(body->arena, written->name.text);
    hint = without_optional(hint);
    const Type *expected = hint && type_is_unit(hint) ? hint->key : hint;
    if (expected && expected->kind != RULEC_ENUM) expected = NULL;
    int index = expected ? type_label_index(expected, folded) : -1;
    if (index >= 0) return (expected == hint ? label_value : label_or_row)(body, expected, index, written);

    Holders holders = find_holders(body->checker, folded);
    if (!holders.first || (holders.second && expected)) return report_unknown_value(body, written, expected);
    if (!holders.second) return label_or_row(body, holders.first, type_label_index(holders.first, folded), written);
    const char *text = body_quote(body, written);
    const char *first = type_word(body, holders.first), *second = type_word(body, holders.second);
    diag_hint(body_fail(body, written->span, "`%s` could be of `%s` or of `%s`", text, first, second),
              "say which: `%s.%s` or `%s.%s`", first, text, second, text);
    return NULL;
}

/* Words in quotes are a `text` where one is expected, or where no label is and none matches. */
static bool is_free_text(Body *body, const AstExpr *written, const Type *hint) {
    hint = without_optional(hint);
    if (hint == &type_text) return true;
    bool expects_label = hint && (hint->kind == RULEC_ENUM || type_is_unit(hint));
    bool may_be_lost = body->checker->names_missing || body->checker->rules->incomplete;
    return !expects_label && !may_be_lost && !count_labels(body, written->name.text);
}

const IrExpr *lower_name(Body *body, const AstExpr *written, const Type *hint) {
    meet_name(body, written->name, FOUND_VALUE, hint);
    if (written->kind == AST_TEXT)
        return is_free_text(body, written, hint) ? lower_quoted_text(body, written) : lower_label(body, written, hint);
    Binding *binding = find_binding(body, written->name.text);
    if (binding) {
        note_read(body, binding);
        mention_variable(body, written->name, binding);
        return binding->variable ? ir_read(body->arena, binding->variable, written->span) : NULL;
    }
    const Symbol *symbol = find_constant(body, written->name.text);
    if (!symbol && looks_like_roll(written->name.text) && !count_labels(body, written->name.text))
        return lower_word_as_roll(body, written);
    if (!symbol) return lower_label(body, written, hint);

    mention_symbol(body->checker, written->name, symbol);
    const IrExpr *constant = constant_of(body->checker, symbol, written->span);
    if (!constant) return NULL;
    if (written->span.source != constant->span.source) meaning_of(body->checker, symbol)->is_used = true;
    IrExpr *here = arena_copy(body->arena, constant, sizeof *constant);
    here->span = written->span;
    return unless_open(body->checker, symbol, here);
}

const Type *named_type(Body *body, const AstExpr *written) {
    if (written->kind != AST_NAME || is_value_name(body, written->name.text)) return NULL;
    const Symbol *symbol = map_get(&body->checker->rules->types, written->name.text);
    if (symbol) return meaning_of(body->checker, symbol)->names;
    return strcmp(written->name.text, "Tag") == 0 ? body->checker->program->tag_type : NULL;
}

const IrExpr *lower_qualified_label(Body *body, const AstExpr *written) {
    const Type *names = named_type(body, written->left);
    if (!names) return NULL;
    meet_name(body, written->name, FOUND_LABEL, names);
    int index = type_label_index(names, label_fold(body->arena, written->name.text));
    if (index >= 0) return label_or_row(body, names, index, written);
    /* The one row of `unit House` may itself be called `House`. */
    if (!count_labels(body, written->left->name.text)) return report_unknown_label(body, written->name, names);
    return select_field(body, written, lower(body, written->left, NULL));
}

static const IrExpr *report_unknown_field(Body *body, const AstExpr *written, const IrExpr *value, const Type *record) {
    Name name = written->name;
    if (value->type->kind == RULEC_SET) record = NULL;
    if (value->type->kind == RULEC_OPTIONAL)
        return body_mismatch(body, written->left, value, "a value that is sure to be there");
    const char *what = record && record->fields
                           ? arena_printf(body->arena, "`%s`", value->type->name)
                           : arena_printf(body->arena, "`%s` is %s, which", body_quote(body, written->left),
                                          body_describe(body, value->type));
    Diag *diag = body_fail(body, name.span, "%s has no field named `%s`", what, name.text);
    Nearest nearest = {.wanted = name.text};
    Buffer list = {.arena = body->arena};
    for (int i = 0; record && record->fields && i < record->count; i++) {
        nearest_offer(&nearest, record->fields[i].name);
        buffer_printf(&list, "%s`%s`", i ? ", " : "", record->fields[i].name);
    }
    if (type_is_unit(value->type) && type_label_index(body->checker->program->tag_type, name.text) >= 0)
        diag_hint(diag, "to test the tag, write `%s has %s`", body_quote(body, written->left), name.text);
    else if (type_is_list(value->type))
        diag_hint(diag, "a list has `size(xs)` items, and the first is `xs[1]`");
    else if (!nearest_hint(&nearest, diag) && list.length)
        diag_hint(diag, "it has %s%s", buffer_text(&list), record == &type_hex ? ", `column`, `row`" : "");
    return NULL;
}

const IrExpr *select_field(Body *body, const AstExpr *written, const IrExpr *value) {
    if (!value) return NULL;
    const char *name = written->name.text;
    Span span = written->span;
    const Type *type = value->type;
    meet_name(body, written->name, FOUND_FIELD, type);
    if (type == &type_hex && strcmp(name, "column") == 0)
        return body_node(body, IR_COLUMN_OF, &type_int, span, value, NULL);
    if (type == &type_hex && strcmp(name, "row") == 0) return body_node(body, IR_ROW_OF, &type_int, span, value, NULL);
    int key = type->kind == RULEC_PER ? type_label_index(type->key, label_fold(body->arena, name)) : -1;
    if (key >= 0) mention_label(body->checker, written->name, type->key, key);
    if (key >= 0) return item_of(body, value, ir_scalar(body->arena, type->key, span, key), span);

    const Symbol *owner = type->kind == RULEC_ENUM ? owner_of(body->checker, type) : NULL;
    const Type *record = owner ? attributes_of(body->checker, type, span) : type;
    if (owner && meaning_of(body->checker, owner)->failed) return NULL;
    int index = record ? type_field_index(record, name) : -1;
    if (index < 0) return report_unknown_field(body, written, value, record);
    mention_field(body->checker, written->name, &record->fields[index]);
    if (!owner) return field_of(body, value, index, span);
    const IrExpr *rows = rows_of(body->checker, owner, span);
    return rows ? body_shallow(body, field_of(body, item_of(body, rows, value, span), index, span)) : NULL;
}

const IrExpr *select_item(Body *body, const AstExpr *written, const IrExpr *items) {
    if (!items) return NULL;
    const Type *type = items->type, *key = type_is_list(type) ? &type_int : type->key;
    if (is_board(type)) key = &type_hex;
    if (!key || type->kind == RULEC_RECORD)
        return body_mismatch(body, written->left, items, "a list, a `per` or a board");
    int count = type->kind == RULEC_EDGES ? 2 : 1;
    if (written->items.count != count) {
        body_fail(body, written->span, "%s takes %s between `[` and `]`", body_describe(body, type),
                  count == 1 ? "one value" : "two hexes");
        return NULL;
    }
    if (type->kind == RULEC_SET) return select_tag(body, written, items);
    Staged all[3] = {{.value = items}};
    for (int i = 0; i < count; i++) all[i + 1] = body_stage_as(body, written->items.items[i], key, "the index");
    if (!body_commit(body, all, count + 1)) return NULL;

    Span span = written->span;
    switch (type->kind) {
    case RULEC_MAP: return body_node(body, IR_BOARD_AT, type->item, span, all[0].value, all[1].value);
    case RULEC_EDGES:
        return body_shallow(body, ir_expr(body->arena, IR_EDGE_AT, type_optional(body->workspace, type->item), span,
                                          all[0].value, all[1].value, all[2].value));
    default: return item_of(body, all[0].value, body_shallow(body, all[1].value), span);
    }
}
