/* fast.h: what the fast code of a generated library needs.
 *
 * Fast code runs when the caller has no callbacks. It keeps the generator and the count of steps to itself, and it
 * reports no faults: it only gives up, and then plain code makes the same call with the same dice. So an operation
 * here that returns false need not say why. */
#ifndef RULEC_RUNTIME_FAST_H
#define RULEC_RUNTIME_FAST_H

#include "runtime/flood.h"
#include "runtime/generated.h"
#include "runtime/wave.h"

/* ---- A call ---- */

/* A local of the public function, which the C compiler can keep in registers. */
typedef struct rulec_run {
    rulec_generator dice;
    int64_t steps_left;
} rulec_run;

/* `steps` is the most that the call takes without counting them. A rule that rolls or chooses must also see that
 * there is no callback for that. */
RULEC_ALWAYS_INLINE bool rulec_can_run_fast(const rulec_context *context, uint64_t steps) {
    return !rulec_is_traced(context) && context->step_limit >= steps;
}

RULEC_ALWAYS_INLINE rulec_run rulec_run_start(const rulec_context *context, uint64_t steps) {
    uint64_t left = context->step_limit - steps;
    return (rulec_run){rulec_generator_load(context), left > INT64_MAX ? INT64_MAX : (int64_t)left};
}

RULEC_ALWAYS_INLINE bool rulec_spend_steps(rulec_run *run, int64_t steps) {
    return !RULEC_UNLIKELY((run->steps_left -= steps) < 0);
}

/* ---- Dice ---- */

RULEC_ALWAYS_INLINE int32_t rulec_die(rulec_run *run, int32_t sides) { return rulec_face(&run->dice, sides); }

/* `again ? rulec_die(run, sides) : face`, with no branch: the die is always drawn, and perhaps put back. */
RULEC_ALWAYS_INLINE int32_t rulec_reroll(rulec_run *run, int32_t sides, int32_t face, bool again) {
    rulec_generator after = run->dice, *dice = &run->dice;
    int32_t next = rulec_face(&after, sides);
    uint64_t mask = 0 - (uint64_t)again;
    dice->s0 ^= (dice->s0 ^ after.s0) & mask;
    dice->s1 ^= (dice->s1 ^ after.s1) & mask;
    dice->s2 ^= (dice->s2 ^ after.s2) & mask;
    dice->s3 ^= (dice->s3 ^ after.s3) & mask;
    return rulec_select(again, next, face);
}

RULEC_ALWAYS_INLINE bool rulec_try_total(int64_t total, int32_t *result) {
    *result = (int32_t)total;
    return RULEC_LIKELY(rulec_is_int(total));
}

RULEC_OUTLINE int64_t rulec_total_out_of_line(rulec_generator *generator, const rulec_dice *dice) {
    return rulec_total(generator, *dice);
}

/* Rolls dice that are data. Those that are not simply added up are kept out of the way of those that are. */
RULEC_ALWAYS_INLINE bool rulec_try_roll(rulec_run *run, const rulec_dice *dice, int32_t *result) {
    int64_t total = dice->bonus;
    if (RULEC_UNLIKELY(dice->dropped | dice->explodes | dice->fudge)) {
        rulec_generator generator = run->dice;
        const rulec_dice copy = *dice;
        total = rulec_total_out_of_line(&generator, &copy);
        run->dice = generator;
    } else if (dice->count == 1) {
        total += rulec_die(run, dice->sides);
    } else {
        for (int32_t i = 0; i < dice->count; i++) total += rulec_face(&run->dice, dice->sides);
    }
    return rulec_try_total(total, result);
}

/* A `choose` that nobody answers. */
RULEC_INLINE bool rulec_take_default(rulec_context *context, const rulec_type *type, const void *options, int32_t count,
                                     const void *standing, void *answer) {
    for (int32_t i = 0; i < count; i++) {
        if (rulec_equal(type, rulec_nth(options, type->size, i), standing))
            return rulec_copy(context, NULL, type, answer, standing);
    }
    return false;
}

/* Ends a search for a reach, with the number of hexes in it. */
RULEC_INLINE int32_t rulec_search_count(rulec_search *search) {
    search->context->scratch_size = search->scratch_size;
    return search->count;
}

/* ---- Copying the items of a bounded list ---- */

/* Out of line since, if GCC sees that the size is bounded, it copies with a slow instruction. */
RULEC_OUTLINE void rulec_copy_bytes(void *to, const void *from, size_t size) { rulec_move_bytes(to, from, size); }

/* Gives the count. */
RULEC_ALWAYS_INLINE int32_t rulec_copy_items(void *to, const void *from, int32_t count, size_t size) {
    rulec_copy_bytes(to, from, (size_t)count * size);
    return count;
}

/* ---- Taking items out of a list. Each gives the count that is left. ---- */

/* Positions are from 1. */
RULEC_ALWAYS_INLINE int32_t rulec_remove_items(void *items, int32_t count, int32_t position, int32_t removed,
                                               size_t size) {
    int32_t after = count - removed - (position - 1);
    if (removed > 0 && after > 0)
        rulec_move_bytes(rulec_nth(items, size, position - 1), rulec_nth(items, size, position - 1 + removed),
                         (size_t)after * size);
    return count - removed;
}

/* Those with the least `keys` go and, of equals, the first. The rest keep their order. */
RULEC_INLINE int32_t rulec_remove_least(void *items, int32_t count, const int32_t *keys, int32_t removed, size_t size) {
    /* All with keys below the `cut` go, and `removed` of those that are on it. */
    int64_t cut = INT64_MIN;
    for (int32_t tied = 0; tied < removed;) {
        int64_t next = INT64_MAX;
        removed -= tied;
        for (int32_t i = 0; i < count; i++) next = rulec_min_wide(next, keys[i] > cut ? keys[i] : INT64_MAX);
        cut = next;
        tied = 0;
        for (int32_t i = 0; i < count; i++) tied += keys[i] == cut;
    }
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        rulec_move_bytes(rulec_nth(items, size, kept), rulec_nth(items, size, i), size);
        removed -= keys[i] == cut;
        kept += (keys[i] > cut) | ((keys[i] == cut) & (removed < 0));
    }
    return kept;
}

/* ---- Whether the caller's values can be used as they are ---- */

RULEC_ALWAYS_INLINE bool rulec_is_within(int32_t value, int32_t low, int32_t high) {
    return (uint32_t)value - (uint32_t)low <= (uint32_t)high - (uint32_t)low;
}

RULEC_ALWAYS_INLINE bool rulec_is_bool(const bool *value) { return *(const uint8_t *)value <= 1; }

RULEC_INLINE bool rulec_is_number(rulec_number value) {
    return value.denominator > 0 && rulec_gcd(rulec_magnitude(value.numerator), (uint64_t)value.denominator) == 1;
}

RULEC_INLINE bool rulec_is_dice(const rulec_dice *dice) {
    bool is_plain = !(dice->dropped | *(const uint8_t *)&dice->explodes | *(const uint8_t *)&dice->fudge);
    if (RULEC_LIKELY(is_plain))
        return rulec_is_within(dice->count, 0, RULEC_MOST_DICE) &&
               rulec_is_within(dice->sides, dice->count > 0, RULEC_MOST_SIDES);
    return rulec_is_bool(&dice->explodes) && rulec_is_bool(&dice->fudge) && rulec_dice_are_valid(*dice);
}

RULEC_INLINE bool rulec_is_board(const rulec_board *board, size_t cell_size) {
    return rulec_is_within(board->columns, 1, RULEC_MOST_BOARD) && rulec_is_within(board->rows, 1, RULEC_MOST_BOARD) &&
           board->cells && board->stride >= cell_size;
}

RULEC_INLINE bool rulec_is_edges(const rulec_edges *edges) {
    return edges->count == 0 || (edges->count > 0 && edges->sides && edges->values);
}

/* ---- Arithmetic on ints ---- */

#if defined(__GNUC__) && (__GNUC__ >= 5 || defined(__clang__))
#define RULEC_TRY(builtin, operator) return !RULEC_UNLIKELY(builtin(a, b, result))
#else
#define RULEC_TRY(builtin, operator)                                                                                   \
    return *result = (int32_t)((int64_t)a operator b), *result == ((int64_t)a operator b)
#endif

RULEC_INLINE bool rulec_try_add(int32_t a, int32_t b, int32_t *result) { RULEC_TRY(__builtin_add_overflow, +); }

RULEC_INLINE bool rulec_try_subtract(int32_t a, int32_t b, int32_t *result) { RULEC_TRY(__builtin_sub_overflow, -); }

RULEC_INLINE bool rulec_try_multiply(int32_t a, int32_t b, int32_t *result) { RULEC_TRY(__builtin_mul_overflow, *); }

#undef RULEC_TRY

/* ---- Arithmetic on fractions, which are reduced only when they grow large ---- */

RULEC_COLD bool rulec_ratio_exactly(char operation, rulec_number a, rulec_number b, rulec_number *result) {
    rulec_fault unused;
    a = rulec_reduced(a);
    b = rulec_reduced(b);
    if (operation == '*') return rulec_number_multiply(&unused, NULL, a, b, result);
    if (operation == '/') return rulec_number_divide(&unused, NULL, a, b, result);
    return rulec_number_sum(a, b, operation == '-', result);
}

/* The result has a copy of its own here, or it would have to live in memory on the usual path too. */
RULEC_ALWAYS_INLINE bool rulec_ratio_slowly(char operation, rulec_number a, rulec_number b, rulec_number *result) {
    rulec_number exact = {0, 1};
    bool fits = rulec_ratio_exactly(operation, a, b, &exact);
    *result = exact;
    return fits;
}

RULEC_ALWAYS_INLINE bool rulec_ratio_add(rulec_number a, rulec_number b, rulec_number *result) {
    if (RULEC_UNLIKELY(!rulec_are_small(a, b))) return rulec_ratio_slowly('+', a, b, result);
    *result = (rulec_number){a.numerator * b.denominator + b.numerator * a.denominator, a.denominator * b.denominator};
    return true;
}

RULEC_ALWAYS_INLINE bool rulec_ratio_subtract(rulec_number a, rulec_number b, rulec_number *result) {
    if (RULEC_UNLIKELY(!rulec_are_small(a, b))) return rulec_ratio_slowly('-', a, b, result);
    *result = (rulec_number){a.numerator * b.denominator - b.numerator * a.denominator, a.denominator * b.denominator};
    return true;
}

RULEC_ALWAYS_INLINE bool rulec_ratio_multiply(rulec_number a, rulec_number b, rulec_number *result) {
    if (RULEC_UNLIKELY(!rulec_are_small(a, b))) return rulec_ratio_slowly('*', a, b, result);
    *result = (rulec_number){a.numerator * b.numerator, a.denominator * b.denominator};
    return true;
}

RULEC_ALWAYS_INLINE bool rulec_ratio_divide(rulec_number a, rulec_number b, rulec_number *result) {
    if (RULEC_UNLIKELY(!rulec_are_small(a, b) || b.numerator <= 0)) return rulec_ratio_slowly('/', a, b, result);
    *result = (rulec_number){a.numerator * b.denominator, a.denominator * b.numerator};
    return true;
}

/* To a multiple of `step`, which is above zero. */
RULEC_ALWAYS_INLINE bool rulec_ratio_round_wide(rulec_number a, int32_t step, rulec_rounding rounding,
                                                int64_t *result) {
    if (RULEC_UNLIKELY(step > 1 && !rulec_are_small(a, a))) {
        rulec_number exact = {0, 1};
        bool fits = rulec_number_multiple(a, rulec_whole(step), rounding, &exact);
        *result = exact.numerator;
        return fits;
    }
    *result = rulec_quotient(a.numerator, a.denominator * step, rounding) * step;
    return true;
}

RULEC_ALWAYS_INLINE bool rulec_ratio_round_int(rulec_number a, int32_t step, rulec_rounding rounding, int32_t *result) {
    int64_t rounded = 0;
    bool fits = rulec_ratio_round_wide(a, step, rounding, &rounded) && rulec_is_int(rounded);
    *result = (int32_t)rounded;
    return fits;
}

#endif
