/* generated.h: what only generated C needs, in both its variants. fast.h adds what the fast one does. */
#ifndef RULEC_RUNTIME_GENERATED_H
#define RULEC_RUNTIME_GENERATED_H

#include "runtime/branchless.h"
#include "runtime/call.h"
#include "runtime/choice.h"
#include "runtime/labels.h"
#include "runtime/search.h"
#include "runtime/table.h"

/* ---- Attributes of generated functions ---- */

#ifdef __GNUC__
#define RULEC_FUNCTION static __attribute__((unused))
#define RULEC_PLAIN static __attribute__((cold, unused))
#else
#define RULEC_FUNCTION static
#define RULEC_PLAIN static
#endif

/* A function so long that optimising it would take minutes. */
#if defined(__clang__)
#define RULEC_HUGE static __attribute__((noinline, optnone, unused))
#elif defined(__GNUC__)
#define RULEC_HUGE static __attribute__((noinline, optimize("O0"), unused))
#else
#define RULEC_HUGE static
#endif

/* Shared by the files of one library, and not exported from it. */
#if defined(__GNUC__) && !defined(_WIN32)
#define RULEC_HIDDEN __attribute__((visibility("hidden")))
#else
#define RULEC_HIDDEN
#endif

/* ---- Values ---- */

#define RULEC_ALIGN_OF(T)                                                                                              \
    (sizeof(struct {                                                                                                   \
         char first;                                                                                                   \
         T second;                                                                                                     \
     }) -                                                                                                              \
     sizeof(T))
#define RULEC_LAID_OUT_AS(T) .size = sizeof(T), .align = RULEC_ALIGN_OF(T)

/* The items of a list(T). */
#define RULEC_ITEMS(T, ...) ((T *)(__VA_ARGS__).items)

/* Adds to an array that has room, and gives its new count. */
RULEC_INLINE int32_t rulec_add_items(void *items, int32_t count, const void *more, int32_t more_count, size_t size) {
    if (more_count > 0) rulec_move_bytes(rulec_nth(items, size, count), more, (size_t)more_count * size);
    return count + more_count;
}

/* The address of a copy of a struct that has none, such as one that a function returns. */
#define RULEC_HOLD(T, ...) ((T[1]){__VA_ARGS__})

/* One short of the greatest int, so that a loop over a list can count past its end. */
#define RULEC_LONGEST_LIST (INT32_MAX - 1)

/* ---- Division that is proved not to fail: `b` is above zero, and for the first four `a` is not negative ---- */

RULEC_ALWAYS_INLINE int32_t rulec_divide_down(uint32_t a, uint32_t b) { return (int32_t)(a / b); }
RULEC_ALWAYS_INLINE int32_t rulec_divide_up(uint32_t a, uint32_t b) { return (int32_t)((a + b - 1) / b); }
RULEC_ALWAYS_INLINE int32_t rulec_divide_nearest(uint32_t a, uint32_t b) { return (int32_t)((a + b / 2) / b); }
RULEC_ALWAYS_INLINE int32_t rulec_remainder(uint32_t a, uint32_t b) { return (int32_t)(a % b); }

RULEC_ALWAYS_INLINE int32_t rulec_divide_floor(int32_t a, int32_t b) { return a / b - (a % b < 0); }

RULEC_INLINE int64_t rulec_multiple(int32_t a, int32_t step, rulec_rounding rounding) {
    return rulec_quotient(a, step, rounding) * step;
}

/* ---- Fractions that may not be in lowest terms ---- */

/* `b` is not 0. */
RULEC_ALWAYS_INLINE rulec_number rulec_ratio(int32_t a, int32_t b) {
    return b < 0 ? (rulec_number){-(int64_t)a, -(int64_t)b} : (rulec_number){a, b};
}

RULEC_INLINE rulec_number rulec_reduced(rulec_number a) {
    if (a.denominator == 1) return a;
    int64_t common = (int64_t)rulec_gcd(rulec_magnitude(a.numerator), (uint64_t)a.denominator);
    return (rulec_number){a.numerator / common, a.denominator / common};
}

/* Products of the parts of these, and sums of two such, fit 64 bits. */
RULEC_ALWAYS_INLINE bool rulec_are_small(rulec_number a, rulec_number b) {
    return rulec_is_int(a.numerator) && rulec_is_int(b.numerator) && (a.denominator | b.denominator) <= INT32_MAX;
}

RULEC_ALWAYS_INLINE int rulec_ratio_compare(rulec_number a, rulec_number b) {
    if (RULEC_UNLIKELY(!rulec_are_small(a, b))) return rulec_number_compare(a, b);
    return rulec_order(a.numerator * b.denominator, b.numerator * a.denominator);
}

/* As rulec_table_rank, with no branch for a few cuts. */
RULEC_ALWAYS_INLINE int32_t rulec_ratio_rank(const rulec_number *cuts, int32_t count, rulec_number key) {
    if (count > 8) return rulec_table_rank(cuts, count, key);
    int32_t rank = count;
    for (int32_t i = 0; i < count; i++) rank += rulec_ratio_compare(key, cuts[i]);
    return rank;
}

/* ---- Events, choices and faults ---- */

/* For a run of values, each written `{&type, &value}`: an array of them, and their count. */
#define RULEC_VALUES(...)                                                                                              \
    (const rulec_value[]){__VA_ARGS__}, (int32_t)(sizeof((const rulec_value[]){__VA_ARGS__}) / sizeof(rulec_value))

/* Cold, so that the C compiler keeps tracing out of the way of the rules. */
RULEC_COLD void rulec_trace_out_of_line(rulec_context *context, const rulec_place *at, rulec_event_kind kind,
                                        const char *text, const rulec_value *values, int32_t count) {
    rulec_trace(context, at, kind, text, values, count);
}

/* An event with values, each written `{&type, &value}`. They are worked out only if somebody listens. */
#define RULEC_TRACE(context, at, kind, text, ...)                                                                      \
    do {                                                                                                               \
        if (rulec_is_traced(context)) rulec_trace_out_of_line(context, at, kind, text, RULEC_VALUES(__VA_ARGS__));     \
    } while (0)

#define RULEC_TRACE_TEXT(context, at, kind, text)                                                                      \
    do {                                                                                                               \
        if (rulec_is_traced(context)) rulec_trace_out_of_line(context, at, kind, text, NULL, 0);                       \
    } while (0)

/* Shows a watcher the variables that are in use on the way to a choice. */
#define RULEC_SITUATION(context, mark, ...)                                                                            \
    do {                                                                                                               \
        if ((context)->watcher) (context)->watcher->see((context)->watcher, mark, __VA_ARGS__);                        \
    } while (0)

RULEC_INLINE bool rulec_ask(rulec_context *context, const rulec_place *at, rulec_layout layout,
                            const rulec_offer *offer, void *answer) {
    int32_t place = 0;
    return rulec_choose(context, at, layout, offer, &place) &&
           rulec_copy(context, at, offer->type, answer, rulec_nth(offer->options, offer->type->size, place));
}

/* ---- Boards: the caller's cells are checked as they are read ---- */

RULEC_INLINE bool rulec_admit_cell(rulec_context *context, const rulec_place *at, rulec_layout layout,
                                   const rulec_board *board, rulec_hex hex, const rulec_type *type, void *value) {
    const void *cell = rulec_board_at(&context->fault, at, layout, board, hex);
    return cell && rulec_admit(context, at, "board[hex]", type, false, value, cell);
}

/* `item` is the T of the edges, and `type` that of `value`: a T?. */
RULEC_INLINE bool rulec_admit_edge(rulec_context *context, const rulec_place *at, const rulec_edges *edges, rulec_hex a,
                                   rulec_hex b, const rulec_type *item, const rulec_type *type, void *value) {
    int32_t place = rulec_edge_find(edges, a, b);
    *(bool *)value = place >= 0;
    void *inner = item->kind == RULEC_OPTIONAL ? value : rulec_items(type, value);
    return place < 0 ||
           rulec_admit(context, at, "edges[a, b]", item, false, inner, rulec_nth(edges->values, item->size, place));
}

/* Ends a search by whole costs, with the cost to its goal. */
RULEC_INLINE bool rulec_search_int_cost(rulec_search *search, bool *present, int32_t *value) {
    rulec_number cost;
    *present = rulec_search_cost(search, &cost);
    if (!rulec_cost_fits(&search->context->fault, search->at, cost)) return false;
    *value = (int32_t)cost.numerator;
    return true;
}

#endif
