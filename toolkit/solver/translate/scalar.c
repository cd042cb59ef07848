/* scalar.c: operations on single words, with the bounds of each result. */
#include "toolkit/solver/translate/picks.h"

#include "toolkit/solver/translate/ratios.h"
#include "toolkit/support/interval.h"

static double larger(double a, double b) { return a > b ? a : b; }

static double magnitude(int64_t low, int64_t high) { return (double)greatest(-low, high); }

static Interval bounds_of(Scalar scalar) { return (Interval){scalar.low, scalar.high}; }

static Scalar bounded_by(Builder *builder, Node *node, Interval bounds) {
    return scalar_bounded(builder, node, bounds.low, bounds.high);
}

static Scalar likely_within(Scalar scalar, double likely_bound) {
    if (likely_bound < scalar.likely_bound) scalar.likely_bound = likely_bound;
    return scalar;
}

Scalar scalar_constant(Builder *builder, int32_t word) {
    return (Scalar){build_constant(builder, word), 1, word, word, magnitude(word, word), NULL};
}

Scalar scalar_bounded(Builder *builder, Node *node, int64_t low, int64_t high) {
    node = node_origin(node);
    if (node->op == OP_CONSTANT) return scalar_constant(builder, node->detail);
    if (node->is_bool) {
        low = rulec_clamp(low, 0, 1);
        high = rulec_clamp(high, 0, 1);
    }
    int32_t from = rulec_clamp(low, node->fact_low, node->fact_high), to = rulec_clamp(high, from, node->fact_high);
    node->low = (int32_t)least(node->low, from);
    node->high = (int32_t)greatest(node->high, to);
    if (from == to) return scalar_constant(builder, from);
    float span = (float)((int64_t)to - from + 1);
    if (node->cardinality > span) node->cardinality = span;
    return (Scalar){node, 1, from, to, magnitude(from, to), NULL};
}

Scalar scalar_stored(Node *node, int32_t least_size, int32_t most_size) {
    return (Scalar){node_origin(node), 0, least_size, most_size, 0, NULL};
}

Scalar scalar_of_type(Builder *builder, const rulec_type *type, Node *node) {
    if (type_is_boxed(type)) {
        if (node->op == OP_CONSTANT) return fraction_constant(builder, store_number(builder->solver, node->detail));
        return scalar_stored(node, 0, 0);
    }
    switch (type->kind) {
    case RULEC_BOOL: node->is_bool = true; return scalar_bounded(builder, node, 0, 1);
    case RULEC_INT: return scalar_bounded(builder, node, type->low, type->high);
    case RULEC_ENUM: return scalar_bounded(builder, node, 0, type->count - 1);
    case RULEC_BOUNDED: return scalar_stored(node, 0, type->count);
    default: return scalar_stored(node, 0, INT32_MAX);
    }
}

Scalar scalar_within(Builder *builder, Scalar scalar, int32_t low, int32_t high) {
    if (scalar.denominator == 0 || (scalar.low >= low && scalar.high <= high)) return scalar;
    Scalar narrower = scalar;
    narrower.low = rulec_clamp(scalar.low, low, high);
    narrower.high = rulec_clamp(scalar.high, low, high);
    if (narrower.low == narrower.high) narrower.node = build_constant(builder, narrower.low);
    return likely_within(narrower, magnitude(narrower.low, narrower.high));
}

void scalar_include(Scalar *bounds, Scalar other) {
    bounds->low = other.low < bounds->low ? other.low : bounds->low;
    bounds->high = other.high > bounds->high ? other.high : bounds->high;
    bounds->likely_bound = other.likely_bound > bounds->likely_bound ? other.likely_bound : bounds->likely_bound;
}

Scalar scalar_refined(Builder *builder, Scalar scalar) {
    return scalar_within(builder, scalar, scalar.node->fact_low, scalar.node->fact_high);
}

/* ---- Arithmetic ---- */

Scalar scalar_arithmetic(Builder *builder, Op op, Scalar a, Scalar b, Fit *fit) {
    a = scalar_refined(builder, a);
    b = scalar_refined(builder, b);
    Interval bounds = op == OP_ADD        ? interval_add(bounds_of(a), bounds_of(b))
                      : op == OP_SUBTRACT ? interval_subtract(bounds_of(a), bounds_of(b))
                                          : interval_multiply(bounds_of(a), bounds_of(b));
    if (op == OP_SUBTRACT && builder->solver->is_for_trials && !scalar_is_constant(b) &&
        interval_within(bounds, INTERVAL_INT)) {
        Interval change = interval_meet(bounds, change_from(b, a));
        if (!interval_is_empty(change)) bounds = change;
    }
    double likely_bound = op == OP_MULTIPLY ? a.likely_bound * b.likely_bound : a.likely_bound + b.likely_bound;
    if (fit)
        *fit = interval_within(bounds, INTERVAL_INT) ? FITS
               : likely_bound <= INT32_MAX           ? FITS_IF_TRUSTED
                                                     : MAY_OVERFLOW;
    Scalar result = likely_within(bounded_by(builder, build_op(builder, op, a.node, b.node), bounds), likely_bound);
    if (result.node->cardinality > 2 * likely_bound + 1) result.node->cardinality = (float)(2 * likely_bound + 1);
    return result;
}

Scalar scalar_offset(Builder *builder, Scalar a, int32_t by) {
    return scalar_arithmetic(builder, OP_ADD, a, scalar_constant(builder, by), NULL);
}

static const Node *rank_of(const Node *node) {
    return node->op == OP_RESULT && node->detail == 0 && node->operands[0]->op == OP_RANK ? node->operands[0] : NULL;
}

bool is_ranked_above(const Node *a, const Node *b) {
    const Node *upper = rank_of(a), *lower = rank_of(b);
    return upper && lower && upper->operands[0] == lower->operands[0] && upper->detail < lower->detail;
}

Scalar scalar_min(Builder *builder, Scalar a, Scalar b) {
    a = scalar_refined(builder, a);
    b = scalar_refined(builder, b);
    if (a.high <= b.low || a.node == b.node || is_ranked_above(b.node, a.node)) return a;
    if (b.high <= a.low || is_ranked_above(a.node, b.node)) return b;
    Node *node = build_op(builder, OP_MIN, a.node, b.node);
    return likely_within(bounded_by(builder, node, interval_min(bounds_of(a), bounds_of(b))),
                         larger(a.likely_bound, b.likely_bound));
}

Scalar scalar_max(Builder *builder, Scalar a, Scalar b) {
    a = scalar_refined(builder, a);
    b = scalar_refined(builder, b);
    if (a.low >= b.high || a.node == b.node || is_ranked_above(a.node, b.node)) return a;
    if (b.low >= a.high || is_ranked_above(b.node, a.node)) return b;
    Node *node = build_op(builder, OP_MAX, a.node, b.node);
    return likely_within(bounded_by(builder, node, interval_max(bounds_of(a), bounds_of(b))),
                         larger(a.likely_bound, b.likely_bound));
}

Scalar scalar_quotient(Builder *builder, Scalar a, Scalar b, rulec_rounding rounding) {
    a = scalar_refined(builder, a);
    b = scalar_refined(builder, b);
    if (node_is(b.node, 1)) return a;
    Interval bounds = node_is(b.node, 0) ? interval_point(0) : interval_quotient(bounds_of(a), bounds_of(b), rounding);
    Node pattern = {.op = OP_QUOTIENT, .count = 2, .detail = (int32_t)rounding};
    Node *node = table_of_small(builder, &pattern, a, b);
    Scalar result =
        bounded_by(builder, node ? node : build_plain(builder, &pattern, (Node *[]){a.node, b.node}), bounds);
    return likely_within(result, b.low > 1 ? a.likely_bound / b.low + 1 : a.likely_bound);
}

Scalar scalar_mod(Builder *builder, Scalar a, Scalar b) {
    a = scalar_refined(builder, a);
    b = scalar_refined(builder, b);
    Node *node = build_op(builder, OP_MOD, a.node, b.node);
    return bounded_by(builder, node, interval_mod(bounds_of(a), bounds_of(b)));
}

/* ---- Comparing and choosing ---- */

static Scalar settled(Builder *builder, Scalar a, Scalar b, bool holds) {
    if (!scalar_is_constant(a) || !scalar_is_constant(b)) solver_note(builder->solver, RULEC_SHORTCUT_RANGE);
    return scalar_constant(builder, holds);
}

/* A body works out the size of a list again for itself. */
static bool is_same_size(const Node *a, const Node *b) {
    return a == b ||
           (a->op == OP_SIZE && b->op == OP_SIZE && node_origin(a->operands[0]) == node_origin(b->operands[0]));
}

Scalar scalar_less(Builder *builder, Scalar a, Scalar b) {
    a = scalar_refined(builder, a);
    b = scalar_refined(builder, b);
    if (a.high < b.low || a.low >= b.high) return settled(builder, a, b, a.high < b.low);
    if (is_ranked_above(a.node, b.node) || (b.node->at_most && is_same_size(a.node, b.node->at_most)))
        return settled(builder, a, b, false);
    Scalar face, bonus;
    if (builder->solver->is_for_trials && scalar_is_constant(b) && split_roll(builder, a, &face, &bonus))
        return scalar_less(builder, face, scalar_arithmetic(builder, OP_SUBTRACT, b, bonus, NULL));
    if (builder->solver->is_for_trials && scalar_is_constant(a) && split_roll(builder, b, &face, &bonus))
        return scalar_less(builder, scalar_arithmetic(builder, OP_SUBTRACT, a, bonus, NULL), face);
    return scalar_bounded(builder, build_op(builder, OP_LESS, a.node, b.node), 0, 1);
}

Scalar scalar_equal(Builder *builder, Scalar a, Scalar b) {
    a = scalar_refined(builder, a);
    b = scalar_refined(builder, b);
    if (a.high < b.low || b.high < a.low) return settled(builder, a, b, false);
    if (a.node->is_bool && b.node->is_bool && scalar_is_constant(b)) return b.low ? a : scalar_not(builder, a);
    return scalar_bounded(builder, build_op(builder, OP_EQUAL, a.node, b.node), 0, 1);
}

Scalar scalar_not(Builder *builder, Scalar a) { return scalar_bits(builder, OP_XOR, a, scalar_constant(builder, 1)); }

Scalar scalar_bits(Builder *builder, Op op, Scalar a, Scalar b) {
    a = scalar_refined(builder, a);
    b = scalar_refined(builder, b);
    Node *node = build_op(builder, op, a.node, b.node);
    if (op == OP_AND && (a.low >= 0 || b.low >= 0)) {
        return scalar_bounded(builder, node, 0,
                              least(a.low >= 0 ? a.high : INT32_MAX, b.low >= 0 ? b.high : INT32_MAX));
    }
    if (a.low < 0 || b.low < 0) return scalar_bounded(builder, node, INT32_MIN, INT32_MAX);
    int64_t all = 0;
    while (all < a.high || all < b.high) all = 2 * all + 1;
    return scalar_bounded(builder, node, 0, all);
}

static Scalar refined_if(Builder *builder, Node *condition, bool holds, Scalar scalar) {
    if (scalar_is_constant(scalar) || scalar.denominator == 0) return scalar;
    int32_t facts = builder->old_facts.count;
    build_assume(builder, condition, holds);
    Scalar refined = scalar_refined(builder, scalar);
    build_forget(builder, facts);
    /* The node stays: were it made a constant, the states that it tells apart would be told apart by the condition. */
    if (!scalar.node->is_bool) refined.node = scalar.node;
    return refined;
}

Scalar scalar_select(Builder *builder, Node *condition, Scalar a, Scalar b) {
    if (condition->op == OP_CONSTANT) return condition->detail ? a : b;
    if (a.node != b.node) {
        a = refined_if(builder, condition, true, a);
        b = refined_if(builder, condition, false, b);
    }
    Node *node = build_select(builder, condition, a.node, b.node);
    int32_t low = (int32_t)least(a.low, b.low), high = (int32_t)greatest(a.high, b.high);
    if (a.denominator == 0) return (Scalar){node_origin(node), 0, low, high, 0, ratio_select(builder, condition, a, b)};
    Scalar result = likely_within(scalar_bounded(builder, node, low, high), larger(a.likely_bound, b.likely_bound));
    result.denominator = a.denominator;
    return result;
}

Scalar scalar_masked(Builder *builder, Node *condition, Scalar a) {
    if (scalar_is_constant(a)) return a;
    solver_note(builder->solver, RULEC_SHORTCUT_MASKED);
    Node *blank = build_constant(builder, a.denominator ? rulec_clamp(0, a.low, a.high) : 0);
    Node *node = build_select(builder, condition, a.node, blank);
    if (a.denominator == 0) return scalar_stored(node, a.low, a.high);
    Scalar result = likely_within(scalar_bounded(builder, node, a.low, a.high), a.likely_bound);
    result.denominator = a.denominator;
    return result;
}
