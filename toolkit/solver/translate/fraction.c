/* fraction.c: checked arithmetic, on ints, wides and numbers.
 *
 * Rules mostly take a fixed share of something and round it. So a number is held as an int over a constant
 * denominator, for as long as its bounds show that this cannot overflow. Any other is boxed, and left to the runtime.
 * Lanes can keep no box, so for trials a number with no bounds is taken to be of a modest size, and that is checked. */
#include "toolkit/solver/translate/scalar.h"

#include "toolkit/solver/translate/ratios.h"
#include "toolkit/support/interval.h"

/* The square of the last is an int. */
enum { MOST_DENOMINATOR = 1 << 20, MODEST_TERM = 1 << 24, MODEST_FACTOR = 46340 };

static Scalar over(Scalar numerator, int64_t denominator) {
    numerator.denominator = (int32_t)denominator;
    return numerator;
}

Scalar fraction_constant(Builder *builder, rulec_number number) {
    if (rulec_is_int(number.numerator) && number.denominator <= MOST_DENOMINATOR) {
        return over(scalar_constant(builder, (int32_t)number.numerator), number.denominator);
    }
    return scalar_stored(build_constant(builder, store_box(builder->solver, number)), 0, 0);
}

Scalar fraction_boxed(Builder *builder, Scalar a) {
    if (a.denominator == 0) return a;
    Node *box = build_plain(builder, &(Node){.op = OP_BOX, .count = 1, .detail = a.denominator}, &a.node);
    Scalar boxed = scalar_stored(box, 0, 0);
    boxed.ratio = ratio_of(builder, a);
    return boxed;
}

Scalar fraction_whole(Builder *builder, Scalar a) {
    if (a.denominator == 1) return a;
    Node *boxed = fraction_boxed(builder, a).node;
    return scalar_of_type(builder, rulec_int_type(), build_plain(builder, &(Node){.op = OP_UNBOX, .count = 1}, &boxed));
}

/* Whether a result needs no check. */
static bool surely_fits(Builder *builder, Fit fit) {
    if (fit != FITS_IF_TRUSTED || !builder->solver->guesses.trusts_slow_sums) return fit == FITS;
    builder->solver->has_slow_sums = true;
    solver_note(builder->solver, RULEC_SHORTCUT_SLOW_SUM);
    return true;
}

static int64_t most_of(Scalar a) { return interval_magnitude((Interval){a.low, a.high}); }

/* The check has no guard, since it may be made where two branches join, for a value from either. */
static Scalar taken_within(Builder *builder, Scalar a, int64_t most) {
    if (most_of(a) <= most) return a;
    Node *low = build_constant(builder, (int32_t)-most), *high = build_constant(builder, (int32_t)most);
    Node *is_outside =
        build_op(builder, OP_OR, build_op(builder, OP_LESS, a.node, low), build_op(builder, OP_LESS, high, a.node));
    Node *check = build_step(builder, OP_CHECK, NULL, &is_outside, 1);
    if (!builder->solver->failed) check->detail = CHECK_ROOM;
    return scalar_within(builder, a, (int32_t)-most, (int32_t)most);
}

/* Beside a small factor, room is left to round the product. Two large ones share all that there is. */
static int64_t room_beside(Scalar other, bool is_product) {
    if (!is_product) return MODEST_TERM;
    if (most_of(other) >= MODEST_FACTOR) return MODEST_FACTOR;
    return least(MODEST_TERM, INT32_MAX / 4 / greatest(most_of(other), 1));
}

bool fraction_fitting(Builder *builder, Op op, Scalar a, Scalar b, Scalar *result) {
    bool is_product = op == OP_MULTIPLY;
    Fit fit = rulec_is_int(is_product ? most_of(a) * most_of(b) : most_of(a) + most_of(b)) ? FITS
              : (is_product ? a.likely_bound * b.likely_bound : a.likely_bound + b.likely_bound) <= INT32_MAX
                  ? FITS_IF_TRUSTED
                  : MAY_OVERFLOW;
    if (!surely_fits(builder, fit)) {
        if (!builder->solver->is_for_trials || builder->is_out_of_turn) return false;
        Scalar *larger = most_of(a) >= most_of(b) ? &a : &b, *smaller = larger == &a ? &b : &a;
        *larger = taken_within(builder, *larger, room_beside(*smaller, is_product));
        *smaller = taken_within(builder, *smaller, is_product ? MODEST_FACTOR : MODEST_TERM);
    }
    *result = scalar_arithmetic(builder, op, over(a, 1), over(b, 1), NULL);
    return true;
}

static bool scaled(Builder *builder, Scalar a, int64_t factor, Scalar *result) {
    *result = over(a, 1);
    return factor == 1 || (rulec_is_int(factor) && fraction_fitting(builder, OP_MULTIPLY, a,
                                                                    scalar_constant(builder, (int32_t)factor), result));
}

int32_t common_denominator(int32_t a, int32_t b) {
    int64_t common = a && b ? (int64_t)a * b / (int64_t)rulec_gcd((uint64_t)a, (uint64_t)b) : 0;
    return common <= MOST_DENOMINATOR ? (int32_t)common : 0;
}

bool fraction_over(Builder *builder, Scalar a, int32_t denominator, Scalar *result) {
    if (!denominator || !a.denominator || denominator % a.denominator) return false;
    if (!scaled(builder, a, denominator / a.denominator, result)) return false;
    *result = over(*result, denominator);
    return true;
}

static bool align_scaled(Builder *builder, Scalar *a, Scalar *b) {
    int32_t common = common_denominator(a->denominator, b->denominator);
    Scalar left, right;
    if (!fraction_over(builder, *a, common, &left) || !fraction_over(builder, *b, common, &right)) return false;
    *a = left;
    *b = right;
    return true;
}

void fraction_align(Builder *builder, Scalar *a, Scalar *b) {
    if (a->denominator == b->denominator || align_scaled(builder, a, b)) return;
    *a = fraction_boxed(builder, *a);
    *b = fraction_boxed(builder, *b);
}

Scalar fraction_less(Builder *builder, Scalar a, Scalar b) {
    fraction_align(builder, &a, &b);
    if (a.denominator || ratios_crossed(builder, &a, &b)) return scalar_less(builder, over(a, 1), over(b, 1));
    Scalar order = scalar_bounded(builder, build_op(builder, OP_ORDER, a.node, b.node), -1, 1);
    return scalar_less(builder, order, scalar_constant(builder, 0));
}

/* ---- By the runtime ---- */

static void check_by_runtime(Builder *builder, const CodeExpr *expr, Node *const *words, int32_t count) {
    Node *fails = build_plain(builder, &(Node){.op = OP_CALCULATE, .count = count, .detail = -1, .code = expr}, words);
    if (fails->op != OP_CONSTANT) node_holds_bool(fails);
    build_check(builder, scalar_bounded(builder, fails, 0, 1), CHECK_EXPRESSION, expr, words, count);
}

void checked_by_runtime(Builder *builder, const CodeExpr *expr, Node *const *words, int32_t count, Node **results) {
    check_by_runtime(builder, expr, words, count);
    for (int32_t i = 0; i < type_width(code_type(builder->solver, expr)); i++) {
        results[i] =
            build_plain(builder, &(Node){.op = OP_CALCULATE, .count = count, .detail = i, .code = expr}, words);
    }
}

static Scalar calculated(Builder *builder, const CodeExpr *expr, Scalar a, Scalar b) {
    const Solver *solver = builder->solver;
    Scalar operands[2] = {a, b};
    Node *words[2], *result = NULL;
    for (int32_t i = 0; i < expr->count && i < 2; i++) {
        bool is_boxed = type_is_boxed(code_type(solver, code_operand(solver, expr->operands, i)));
        words[i] = (is_boxed ? fraction_boxed(builder, operands[i]) : operands[i]).node;
    }
    checked_by_runtime(builder, expr, words, expr->count, &result);
    const rulec_type *type = code_type(solver, expr);
    return scalar_of_type(builder, type_is_boxed(type) ? type : rulec_int_type(), result);
}

/* ---- Ints ---- */

static Op op_of(const CodeExpr *expr) {
    return expr->kind == IR_ADD ? OP_ADD : expr->kind == IR_MULTIPLY ? OP_MULTIPLY : OP_SUBTRACT;
}

static bool may_be(Scalar scalar, int32_t word) { return scalar.low <= word && word <= scalar.high; }

static Scalar int_arithmetic(Builder *builder, const CodeExpr *expr, Scalar a, Scalar b) {
    rulec_rounding rounding = (rulec_rounding)expr->detail;
    Scalar zero = scalar_constant(builder, 0), result;
    Fit fit = FITS;
    bool is_defined = true;
    switch (expr->kind) {
    case IR_MIN: return scalar_min(builder, a, b);
    case IR_MAX: return scalar_max(builder, a, b);
    case IR_POWER: return calculated(builder, expr, a, b);
    case IR_NEGATE: result = scalar_arithmetic(builder, OP_SUBTRACT, zero, a, &fit); break;
    case IR_ABS:
        result = scalar_max(builder, a, scalar_arithmetic(builder, OP_SUBTRACT, zero, a, &fit));
        result = scalar_within(builder, result, 0, INT32_MAX);
        break;
    case IR_MOD:
        result = scalar_mod(builder, a, b);
        is_defined = !may_be(b, 0);
        break;
    case IR_QUOTIENT:
        result = scalar_quotient(builder, a, b, rounding);
        is_defined = !may_be(b, 0) && !(may_be(b, -1) && may_be(a, INT32_MIN));
        break;
    case IR_ROUND:
        result = scalar_arithmetic(builder, OP_MULTIPLY, scalar_quotient(builder, a, b, rounding), b, &fit);
        is_defined = b.low > 0;
        break;
    default: result = scalar_arithmetic(builder, op_of(expr), a, b, &fit); break;
    }
    if (!is_defined || !surely_fits(builder, fit))
        check_by_runtime(builder, expr, (Node *[]){a.node, b.node}, expr->count);
    return result;
}

/* ---- Ints over a constant ---- */

static bool scaled_product(Builder *builder, Scalar a, Scalar b, Scalar *result) {
    int64_t denominator = (int64_t)a.denominator * b.denominator;
    if (denominator > MOST_DENOMINATOR || !fraction_fitting(builder, OP_MULTIPLY, a, b, result)) return false;
    *result = over(*result, denominator);
    return true;
}

static bool scaled_rounding(Builder *builder, Scalar a, Scalar step, rulec_rounding rounding, Scalar *result) {
    Scalar aligned = step;
    if (step.low <= 0 || !align_scaled(builder, &a, &aligned)) return false;
    return scaled_product(builder, scalar_quotient(builder, over(a, 1), over(aligned, 1), rounding), step, result);
}

static bool scaled_arithmetic(Builder *builder, const CodeExpr *expr, Scalar a, Scalar b, Scalar *result) {
    switch (expr->kind) {
    case IR_ADD:
    case IR_SUBTRACT:
        if (!align_scaled(builder, &a, &b) || !fraction_fitting(builder, op_of(expr), a, b, result)) return false;
        *result = over(*result, a.denominator);
        return true;
    case IR_MULTIPLY: return scaled_product(builder, a, b, result);
    case IR_NEGATE: return scaled_product(builder, a, scalar_constant(builder, -1), result);
    case IR_DIVIDE:
        if (!scalar_is_constant(b) || b.low <= 0) return false;
        return scaled_product(builder, a, over(scalar_constant(builder, b.denominator), b.low), result);
    case IR_ROUND: return scaled_rounding(builder, a, b, (rulec_rounding)expr->detail, result);
    default: return false;
    }
}

static Scalar extreme(Builder *builder, bool is_min, Scalar a, Scalar b) {
    fraction_align(builder, &a, &b);
    if (a.denominator) return over((is_min ? scalar_min : scalar_max)(builder, a, b), a.denominator);
    return scalar_select(builder, fraction_less(builder, is_min ? a : b, is_min ? b : a).node, a, b);
}

Scalar checked_arithmetic(Builder *builder, const CodeExpr *expr, Scalar a, Scalar b) {
    const Solver *solver = builder->solver;
    a = scalar_refined(builder, a);
    b = scalar_refined(builder, b);
    if (!type_is_boxed(code_type(solver, code_operand(solver, expr->operands, 0)))) {
        return int_arithmetic(builder, expr, a, b);
    }
    if (expr->kind == IR_MIN || expr->kind == IR_MAX) return extreme(builder, expr->kind == IR_MIN, a, b);
    Scalar result;
    bool are_scaled = a.denominator && b.denominator, are_constant = scalar_is_constant(a) && scalar_is_constant(b);
    bool are_whole = a.denominator == 1 && b.denominator == 1;
    if (!are_scaled || (are_constant && !are_whole) || !scaled_arithmetic(builder, expr, a, b, &result)) {
        if (!are_constant && ratio_arithmetic(builder, expr, a, b, &result)) return result;
        return calculated(builder, expr, a, b);
    }
    if (result.denominator > 1 && !are_constant) solver_note(builder->solver, RULEC_SHORTCUT_SCALED);
    return result;
}
