/* habits.c: warnings for what is legal, but means something else in a spreadsheet or a printed table. */
#include "compiler/check/body.h"

#include <string.h>

static Diag *warn(Body *body, Span span, const char *message) {
    return diag_warning(body->checker->diags, span, "%s", message);
}

static char byte_at(Span span, uint32_t offset) { return span.source->text[offset]; }

const char *as_range(Body *body, const AstExpr *written) {
    if (written->kind != AST_BINARY || written->op != OP_SUBTRACT || written->bracketed ||
        written->left->kind != AST_INT)
        return NULL;
    return arena_printf(body->arena, "%s..%s", body_quote(body, written->left), body_quote(body, written->right));
}

void warn_of_band(Body *body, const AstExpr *written) {
    const char *range = as_range(body, written);
    if (!range || written->right->kind != AST_INT || written->left->span.end != written->name.span.start ||
        written->left->number.numerator >= written->right->number.numerator)
        return;
    diag_hint(warn(body, written->span, "outside a table, this is a subtraction and not a range"), "write `%s`", range);
}

void warn_of_thousands(Body *body, const AstExpr *written) {
    Span span = written->span;
    if (span.start < 2 || span.end - span.start != 3 || byte_at(span, span.start) != '0' ||
        byte_at(span, span.start - 1) != ',' || !strchr("0123456789", byte_at(span, span.start - 2)))
        return;
    diag_hint(warn(body, span, "the comma before this starts a new value"),
              "in rules, write a large number with no commas: `1000`");
}

void warn_of_percentage(Body *body, const AstExpr *sum, const IrExpr *left) {
    const AstExpr *share = sum->right;
    if (left->type->kind != RULEC_INT || left->kind == IR_CONSTANT || share->kind != AST_NUMBER || !share->percent)
        return;
    diag_hint(warn(body, share->span, "this is a fraction of 1, not a share of what stands before it"),
              "for a share, write `%s * (1 %s %s)`", body_quote(body, sum->left), sum->name.text,
              body_quote(body, share));
}

void warn_of_turned_sign(Body *body, const AstStmt *assignment) {
    Span span = assignment->value->span;
    if (byte_at(span, span.start - 1) != '=' || byte_at(span, span.start) != '-' ||
        byte_at(span, span.start + 1) != ' ')
        return;
    diag_hint(warn(body, (Span){span.source, span.start - 1, span.start + 1},
                   "this stores a negative value, and takes nothing off"),
              "to subtract, write `-=`");
}

void count_change(Body *body, const AstExpr *place) {
    while (place->kind == AST_FIELD || place->kind == AST_INDEX) place = place->left;
    Binding *binding = place->kind == AST_NAME ? find_binding(body, place->name.text) : NULL;
    if (binding) binding->changes++;
}

void warn_of_lost_change(Body *body, const Binding *binding) {
    if (!binding->is_copy || !binding->changes || binding->mentions > binding->changes) return;
    if (body->is_example || body->broken) return;
    Diag *diag = diag_warning(body->checker->diags, binding->span,
                              "`%s` is a copy, so its changes are lost when this block ends", binding->name);
    diag_hint(diag, "change the original, as in `army[i].strength -= 1`, or store `%s` back", binding->name);
}
