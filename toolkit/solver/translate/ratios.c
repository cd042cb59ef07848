#include "toolkit/solver/translate/ratios.h"

static const Ratio *ratio_new(Builder *builder, Scalar top, Scalar bottom) {
    Ratio *ratio = TAKE(builder->solver, Ratio, 1);
    if (ratio) *ratio = (Ratio){top, bottom};
    return ratio;
}

const Ratio *ratio_of(Builder *builder, Scalar a) {
    if (!builder->solver->is_for_trials || !a.denominator) return a.ratio;
    Scalar bottom = scalar_constant(builder, a.denominator);
    a.denominator = 1;
    return ratio_new(builder, a, bottom);
}

const Ratio *ratio_select(Builder *builder, Node *condition, Scalar a, Scalar b) {
    if (!a.ratio || !b.ratio) return NULL;
    return ratio_new(builder, scalar_select(builder, condition, a.ratio->top, b.ratio->top),
                     scalar_select(builder, condition, a.ratio->bottom, b.ratio->bottom));
}

static bool product(Builder *builder, Scalar a, Scalar b, Scalar *result) {
    return fraction_fitting(builder, OP_MULTIPLY, a, b, result);
}

/* The tops of the two, over the product of their bottoms. */
static bool crossed(Builder *builder, const Ratio *a, const Ratio *b, Scalar *left, Scalar *right) {
    return a && b && product(builder, a->top, b->bottom, left) && product(builder, b->top, a->bottom, right);
}

bool ratios_crossed(Builder *builder, Scalar *a, Scalar *b) {
    Scalar left, right;
    if (!crossed(builder, ratio_of(builder, *a), ratio_of(builder, *b), &left, &right)) return false;
    *a = left;
    *b = right;
    return true;
}

/* ---- Arithmetic ---- */

static bool ratio_quotient(Builder *builder, const CodeExpr *expr, const Ratio *a, const Ratio *b, Ratio *result) {
    Scalar zero = scalar_constant(builder, 0), one = scalar_constant(builder, 1), top, bottom;
    if (!crossed(builder, a, b, &top, &bottom)) return false;
    if (bottom.low < 0) {
        Scalar sign =
            scalar_select(builder, scalar_less(builder, bottom, zero).node, scalar_constant(builder, -1), one);
        if (!product(builder, top, sign, &top) || !product(builder, bottom, sign, &bottom)) return false;
    }
    build_check(builder, scalar_equal(builder, b->top, zero), CHECK_EXPRESSION, expr, NULL, 0);
    *result = (Ratio){top, scalar_max(builder, bottom, one)};
    return true;
}

static bool ratio_calculated(Builder *builder, const CodeExpr *expr, const Ratio *a, const Ratio *b, Ratio *result) {
    Scalar left, right;
    switch (expr->kind) {
    case IR_DIVIDE: return ratio_quotient(builder, expr, a, b, result);
    case IR_NEGATE:
        result->bottom = a->bottom;
        return product(builder, a->top, scalar_constant(builder, -1), &result->top);
    case IR_MULTIPLY:
        return product(builder, a->top, b->top, &result->top) &&
               product(builder, a->bottom, b->bottom, &result->bottom);
    case IR_ADD:
    case IR_SUBTRACT:
        return crossed(builder, a, b, &left, &right) &&
               fraction_fitting(builder, expr->kind == IR_ADD ? OP_ADD : OP_SUBTRACT, left, right, &result->top) &&
               product(builder, a->bottom, b->bottom, &result->bottom);
    default: return false;
    }
}

static bool ratio_rounded(Builder *builder, const CodeExpr *expr, Scalar a, Scalar step, Scalar *result) {
    Scalar unit = step;
    if (!step.denominator || step.low <= 0 || !ratios_crossed(builder, &a, &unit)) return false;
    if (!product(builder, scalar_quotient(builder, a, unit, (rulec_rounding)expr->detail), step, result)) return false;
    result->denominator = step.denominator;
    return true;
}

/* Ratios of ints cannot overflow a box, so it needs no check of its own. */
OWN_FRAME bool ratio_arithmetic(Builder *builder, const CodeExpr *expr, Scalar a, Scalar b, Scalar *result) {
    if (expr->kind == IR_ROUND) return ratio_rounded(builder, expr, a, b, result);
    const Ratio *left = ratio_of(builder, a), *right = ratio_of(builder, b);
    Ratio ratio;
    if (!left || !right || !ratio_calculated(builder, expr, left, right, &ratio)) return false;
    Node *words[] = {fraction_boxed(builder, a).node, fraction_boxed(builder, b).node};
    Node *box = build_plain(builder, &(Node){.op = OP_CALCULATE, .count = expr->count, .code = expr}, words);
    *result = scalar_of_type(builder, code_type(builder->solver, expr), box);
    if (!result->denominator) result->ratio = ratio_new(builder, ratio.top, ratio.bottom);
    return true;
}
