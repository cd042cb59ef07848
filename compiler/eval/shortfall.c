/* shortfall.c: how far a condition is from holding. */
#include "compiler/eval/exact.h"
#include "compiler/eval/example.h"
#include <math.h>

/* Figures this close are taken to be equal, as the tester's means may have been rounded. */
static const double rounding = 1e-12;
/* The miss of `a > b` where the two are equal: small, but not lost among others. */
static const double hair = 1e-6;

static double amount_of(Machine *machine, const IrExpr *expr) {
    if (expr->type->kind != RULEC_NUMBER) return (double)evaluate_scalar(machine, expr);
    return exact_approximate(evaluate_number(machine, expr));
}

static Shortfall of_comparison(Machine *machine, const IrExpr *comparison, bool wanted) {
    double left = amount_of(machine, comparison->operands[0]), right = amount_of(machine, comparison->operands[1]);
    double gap = fabs(left - right) > rounding * fmax(1, fabs(left)) ? left - right : 0;
    IrExprKind kind = comparison->kind;
    bool holds = gap < 0   ? kind == IR_LESS || kind == IR_LESS_EQUAL || kind == IR_NOT_EQUAL
                 : gap > 0 ? kind == IR_GREATER || kind == IR_GREATER_EQUAL || kind == IR_NOT_EQUAL
                           : kind == IR_LESS_EQUAL || kind == IR_GREATER_EQUAL || kind == IR_EQUAL;
    return (Shortfall){comparison->operands[0]->kind == IR_CONSTANT ? right : left, holds == wanted ? 0
                                                                                    : gap != 0      ? fabs(gap)
                                                                                                    : hair};
}

Shortfall example_shortfall(Machine *machine, const IrExpr *condition, bool wanted) {
    const IrExpr *const *operands = condition->operands;
    if (condition->kind == IR_NOT) return example_shortfall(machine, operands[0], !wanted);
    if (condition->kind == IR_AND || condition->kind == IR_OR) {
        Shortfall first = example_shortfall(machine, operands[0], wanted);
        bool needs_both = (condition->kind == IR_AND) == wanted;
        /* The second is evaluated only where the rules would evaluate it. */
        if (needs_both == (first.miss > 0)) return first;
        Shortfall second = example_shortfall(machine, operands[1], wanted);
        return (needs_both ? second.miss > 0 : second.miss < first.miss) ? second : first;
    }
    if (expr_operation(condition->kind).family == FAMILY_COMPARISON &&
        (operands[0]->type->kind == RULEC_INT || operands[0]->type->kind == RULEC_NUMBER))
        return of_comparison(machine, condition, wanted);
    bool holds = evaluate_scalar(machine, condition);
    return (Shortfall){holds, holds != wanted};
}
