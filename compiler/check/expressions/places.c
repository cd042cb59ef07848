/* places.c: the variables, fields and items that rules may change. */
#include "compiler/check/expressions/expressions.h"

#include "compiler/check/index/index.h"

static void report_fixed(Body *body, const AstExpr *written, const Binding *binding) {
    const char *name = written->name.text;
    Diag *diag = body_fail(body, written->span, "`%s` cannot be changed", name);
    if (!binding)
        diag_hint(diag, "start a variable from it, as in `var mine = %s`, and change that", name);
    else if (binding->kind == BINDING_LET)
        diag_hint(diag, "declare it with `var %s` in place of `let %s`", name, name);
    else if (binding->kind == BINDING_PARAMETER)
        diag_hint(diag, "a resolver changes only its `var` parameters: declare it as `var %s`", name);
    else
        diag_hint(diag, "to change the items of a list, write `for var %s in ...`", name);
}

static const IrExpr *lower_variable(Body *body, const AstExpr *written) {
    const Binding *binding = find_binding(body, written->name.text);
    if (binding) mention_variable(body, written->name, binding);
    if (!binding && !is_value_name(body, written->name.text) && !count_labels(body, written->name.text)) {
        int reported = body->checker->diags->all.count;
        lower(body, written, NULL);
        if (body->checker->diags->all.count > reported)
            diag_hint(body->checker->diags->all.items[reported], "a new variable starts with `let` or `var`");
        return NULL;
    }
    if (binding && binding->kind == BINDING_VAR) return lower(body, written, NULL);
    if (binding && !binding->variable) return body_give_up(body);
    report_fixed(body, written, binding);
    return NULL;
}

/* A field or item of the place `whole`. */
static const IrExpr *lower_part(Body *body, const AstExpr *written, const IrExpr *whole) {
    rulec_kind kind = whole->type->kind;
    if (written->kind == AST_INDEX && (kind == RULEC_PER || type_is_list(whole->type)) && written->items.count == 1) {
        const IrExpr *index =
            lower_as(body, written->items.items[0], kind == RULEC_PER ? whole->type->key : &type_int, "the index");
        if (index && index->kind != IR_CONSTANT && (index->kind != IR_VARIABLE || facts_of(body, index)->is_mutable))
            index = body_spill(body, index, "index");
        return index ? item_of(body, whole, index, written->span) : NULL;
    }
    const IrExpr *part =
        written->kind == AST_FIELD ? select_field(body, written, whole) : select_item(body, written, whole);
    if (!part) return body_give_up(body);
    if (kind != RULEC_DICE && kind != RULEC_SET && ir_root(part) == ir_root(whole)) return part;
    Diag *diag = body_fail(body, written->span, "`%s` cannot be changed by itself", body_quote(body, written));
    diag_hint(diag, kind == RULEC_SET    ? "add the tag again with its new value, as in `tags += brutal(3)`"
                    : kind == RULEC_ENUM ? "the attributes of an enum's values are fixed"
                                         : "store a whole new value");
    return NULL;
}

const IrExpr *lower_place(Body *body, const AstExpr *written) {
    AstExprs parts = chain_links(body, &written, ast_is_selection);
    if (written->kind != AST_NAME) {
        diag_hint(body_fail(body, written->span, "this will be changed, so it must be a variable"),
                  "write `var mine = %s` first, and use that", body_quote(body, written));
        return NULL;
    }
    const IrExpr *place = lower_variable(body, written);
    for (int i = 0; i < parts.count && place; i++) place = lower_part(body, parts.items[i], place);
    return place;
}

const IrExpr *places_overlap(Body *body, const IrExpr *a, const IrExpr *b) {
    Span span = b->span;
    if (ir_root(a) != ir_root(b)) return body_bool(body, span, false);
    IrExprs first = steps_to(body, a), second = steps_to(body, b);
    const IrExpr *same = NULL;
    for (int i = 1; i < first.count && i < second.count; i++) {
        const IrExpr *x = first.items[i], *y = second.items[i];
        if (x->kind == IR_FIELD && x->index != y->index) return body_bool(body, span, false);
        if (x->kind == IR_FIELD) continue;
        x = x->operands[1];
        y = y->operands[1];
        if (x->kind == IR_CONSTANT && y->kind == IR_CONSTANT && ir_scalar_value(x) != ir_scalar_value(y))
            return body_bool(body, span, false);
        if (x->kind == y->kind && (x->kind == IR_CONSTANT || x->variable == y->variable)) continue;
        const IrExpr *equal = body_compare(body, IR_EQUAL, x, y, span);
        same = same ? body_node(body, IR_AND, &type_bool, span, same, equal) : equal;
    }
    return same ? same : body_bool(body, span, true);
}

void forbid_overlap(Body *body, const IrExpr *a, const IrExpr *b) {
    const IrExpr *same = places_overlap(body, a, b);
    if (same->kind != IR_CONSTANT) {
        fault_if(body, same, b->span, RULEC_OUT_OF_RANGE, "one item was given to two `var` parameters");
    } else if (ir_scalar_value(same)) {
        Diag *diag =
            body_fail(body, b->span, "`%s` is given to two `var` parameters at once", span_text(body->arena, b->span));
        diag_hint(diag, "each would undo the other's changes; give each a variable of its own");
    }
}

/* The store back at the end of `for var` or `with var` would undo any other change to the same place. */
static bool may_write_within(Body *body, const Enclosure *enclosure, const IrExpr *place) {
    bool is_loop = enclosure->kind == ENCLOSURE_LOOP;
    const char *name = enclosure->item->variable->name;
    const IrExpr *same = places_overlap(body, is_loop ? enclosure->home->operands[0] : enclosure->home, place);
    if (same->kind != IR_CONSTANT) {
        fault_if(body, same, place->span, RULEC_OUT_OF_RANGE,
                 is_loop ? "a `for var` loop may change its list only through its variable"
                         : arena_printf(body->arena, "this item is `%s` here, and may change only by that name", name));
        return true;
    }
    if (!ir_scalar_value(same)) return true;
    if (is_loop) {
        diag_hint(
            body_fail(body, place->span, "inside this `for var` loop, the list may change only through `%s`", name),
            "to change other items, loop over their places: `for i in 1..size(xs)`");
    } else {
        diag_hint(body_fail(body, place->span, "this change would be undone when `%s` is stored back", name),
                  "make it through `%s`, or after the `with var` block", name);
    }
    return false;
}

bool note_write(Body *body, const IrExpr *place) {
    if (!place || !may_roll(body, place->span, "change a variable")) return false;
    /* Within an `at once`, stores are merged, and so undo nothing. */
    const Enclosure *holder = holder_of_stores(body, place);
    for (const Enclosure *each = holder ? holder : body->enclosure; each; each = each->outer) {
        if (each->home && !may_write_within(body, each, place)) return false;
    }
    facts_of(body, place)->writes++;
    body->writes++;
    return true;
}

bool has_list_index(const IrExpr *place) {
    for (; place->kind != IR_VARIABLE; place = place->operands[0]) {
        if (place->kind == IR_ITEM && type_is_list(place->operands[0]->type)) return true;
    }
    return false;
}
