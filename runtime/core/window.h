/* window.h: what the quick searches, flood.h and wave.h, share. Their costs are small whole numbers that cannot
 * fault, so the queue is a ring of buckets, one for each cost.
 *
 * They work in a window round the start, and begin again in one twice as wide if they come to its edge, so a large
 * board costs no more than a small one. They borrow scratch memory as search.h does. */
#ifndef RULEC_CORE_WINDOW_H
#define RULEC_CORE_WINDOW_H

#include "runtime/core/search.h"

enum { RULEC_FLOOD_BUCKETS = 64, RULEC_FLOOD_MOST_COST = RULEC_FLOOD_BUCKETS - 1, RULEC_FLOOD_RADIUS = 32 };

/* A spot is a place in the window, as row * 65536 + column. The window has a rim, so 0 is never a spot in it. */
typedef uint32_t rulec_spot;

/* An offer that waits in a bucket. Entries are numbered from 1, and each links to the one before it. */
typedef struct rulec_flood_entry {
    rulec_spot spot;
    int32_t link;
} rulec_flood_entry;

typedef struct rulec_flood {
    int32_t cost;    /* To the goal, or -1. */
    int32_t reached; /* Hexes within the budget, the start among them. */
    bool failed;

    rulec_context *context;
    const rulec_place *at;
    rulec_layout layout;
    rulec_board board;
    size_t scratch_size; /* As it was. */
    rulec_hex start;
    int32_t goal_cell, budget, radius;
    bool is_wave;

    int32_t left, top;      /* The board's column and row at the corner of the rim. */
    uint32_t width, height; /* With the rim. */
    uint32_t safe[4];       /* The first column, and count of columns, that can be left without passing the window's
                             * edge; then likewise the rows. */
    rulec_spot goal;        /* 0 if it is not in the window. */
    uint8_t *seen;          /* For each place in the window. The rim starts so. */

    rulec_flood_entry *entries;
    int32_t buckets[RULEC_FLOOD_BUCKETS];
    int32_t spent, taken; /* The cost of the hexes being left, and how many entries have been taken. */

    rulec_spot *fresh, *next, *end; /* The neighbours of those hexes that are yet to be priced. */
    rulec_spot spot;                /* The one whose cost is wanted. */

    /* Only for a wave. */
    int32_t offered;
    rulec_spot *settled;
    uint32_t *ways; /* For each place, its steps from the start * 8, and the side towards the hex before it. */
    bool keeps_ways;
} rulec_flood;

/* ---- Places ---- */

/* 0 for a hex outside the window. */
RULEC_INLINE rulec_spot rulec_flood_spot(const rulec_flood *flood, int32_t cell) {
    uint32_t column = (uint32_t)(cell % flood->board.columns - flood->left);
    uint32_t row = (uint32_t)(cell / flood->board.columns - flood->top);
    return cell >= 0 && column - 1 < flood->width - 2 && row - 1 < flood->height - 2 ? row << 16 | column : 0;
}

RULEC_ALWAYS_INLINE size_t rulec_flood_place(const rulec_flood *flood, rulec_spot spot) {
    return (size_t)(spot >> 16) * flood->width + (spot & 0xffff);
}

/* The cell whose cost is wanted. */
RULEC_ALWAYS_INLINE int32_t rulec_flood_cell(const rulec_flood *flood) {
    return ((int32_t)(flood->spot >> 16) + flood->top) * flood->board.columns + (int32_t)(flood->spot & 0xffff) +
           flood->left;
}

RULEC_ALWAYS_INLINE rulec_hex rulec_flood_hex(const rulec_flood *flood) {
    return rulec_hex_at(flood->layout, (int32_t)(flood->spot & 0xffff) + flood->left,
                        (int32_t)(flood->spot >> 16) + flood->top);
}

RULEC_ALWAYS_INLINE bool rulec_flood_is_safe(const uint32_t *safe, rulec_spot spot) {
    return (spot & 0xffff) - safe[0] < safe[1] && (spot >> 16) - safe[2] < safe[3];
}

/* Added to a spot's row, or for flat tops its column, this is odd on the lines that are pushed right or down. */
RULEC_ALWAYS_INLINE uint32_t rulec_flood_shift(const rulec_flood *flood) {
    int32_t first = rulec_is_flat_topped(flood->layout) ? flood->left : flood->top;
    return (uint32_t)(first + rulec_slant(flood->layout, 1));
}

/* Adds a neighbour to those at `end` if it is not `seen`. There is no branch, since that cannot be predicted. */
RULEC_ALWAYS_INLINE rulec_spot *rulec_flood_look(rulec_spot *end, rulec_spot spot, uint8_t *seen, ptrdiff_t width,
                                                 int32_t across, int32_t down, bool marks) {
    seen += down * width + across;
    *end = spot + (rulec_spot)(down * 65536 + across);
    end += 1 - (ptrdiff_t)*seen;
    if (marks) *seen = 1;
    return end;
}

/* ---- Opening ---- */

/* Along one axis of `size` cells: where the rim starts, how long the window is, and what of it is safe. */
RULEC_INLINE uint32_t rulec_flood_frame(int32_t middle, int32_t radius, int32_t size, int32_t *rim, uint32_t *safe) {
    int32_t length = 2 * radius + 1 < size ? 2 * radius + 1 : size;
    int32_t first = rulec_clamp(middle - radius, 0, size - length);
    *rim = first - 1;
    safe[0] = first > 0 ? 2 : 1;
    safe[1] = (uint32_t)(length - (first > 0) - (first + length < size));
    return (uint32_t)length + 2;
}

RULEC_INLINE bool rulec_flood_borrow(rulec_flood *flood, size_t area) {
    /* A wave offers each hexside once, and there are three of those to a hex. */
    size_t offers = flood->is_wave ? 3 * area : area, extras = flood->is_wave ? area : 0;
    size_t size = offers * (sizeof *flood->entries + sizeof *flood->fresh) +
                  extras * (sizeof *flood->settled + sizeof *flood->ways) + area;
    flood->entries = rulec_scratch_borrow(flood->context, flood->scratch_size, (size + 7) / 8 * 8);
    if (!flood->entries) {
        rulec_fault_scratch(&flood->context->fault, flood->at);
        flood->failed = true;
        return false;
    }
    flood->fresh = flood->next = flood->end = (rulec_spot *)(flood->entries + offers);
    flood->settled = flood->fresh + offers;
    flood->ways = flood->settled + extras;
    flood->seen = (uint8_t *)(flood->ways + extras);
    return true;
}

/* Lays out the window, and puts the start in its bucket. */
RULEC_OUTLINE bool rulec_flood_open(rulec_flood *flood) {
    const rulec_board *board = &flood->board;
    int32_t cell = rulec_board_find(flood->layout, board, flood->start);
    flood->width = rulec_flood_frame(cell % board->columns, flood->radius, board->columns, &flood->left, flood->safe);
    flood->height = rulec_flood_frame(cell / board->columns, flood->radius, board->rows, &flood->top, flood->safe + 2);
    size_t width = flood->width, area = width * flood->height;
    if (!rulec_flood_borrow(flood, area)) return false;
    uint8_t *seen = flood->seen;
    rulec_zero_bytes(seen, area);
    for (size_t i = 0; i < width; i++) seen[i] = seen[area - 1 - i] = 1;
    for (size_t i = width; i < area; i += width) seen[i - 1] = seen[i] = 1;

    rulec_spot start = rulec_flood_spot(flood, cell);
    flood->goal = rulec_flood_spot(flood, flood->goal_cell);
    flood->cost = cell == flood->goal_cell ? 0 : -1;
    rulec_zero_bytes(flood->buckets, sizeof flood->buckets);
    flood->entries[1] = (rulec_flood_entry){start, 0};
    flood->buckets[0] = flood->offered = 1;
    flood->spent = flood->taken = 0;
    flood->reached = seen[rulec_flood_place(flood, start)] = !flood->is_wave;
    return true;
}

/* All but `is_wave` and `keeps_ways`. */
RULEC_INLINE bool rulec_flood_begin(rulec_flood *flood, rulec_context *context, const rulec_place *at,
                                    rulec_layout layout, const rulec_board *board, rulec_hex start,
                                    const rulec_hex *goal, int32_t budget) {
    if (rulec_board_find(layout, board, start) < 0) {
        rulec_fault_off_board(&context->fault, at, layout, start);
        return false;
    }
    flood->failed = false;
    flood->context = context;
    flood->at = at;
    flood->layout = layout;
    flood->board = *board;
    flood->scratch_size = context->scratch_size;
    flood->start = start;
    flood->goal_cell = goal ? rulec_board_find(layout, board, *goal) : -1;
    flood->budget = !goal ? budget : flood->goal_cell < 0 ? -1 : INT32_MAX;
    flood->radius = rulec_clamp((int64_t)flood->budget + 1, 1, RULEC_FLOOD_RADIUS);
    while (flood->goal_cell >= 0 && flood->radius < rulec_separation(start, *goal)) flood->radius *= 2;
    return rulec_flood_open(flood);
}

/* ---- Buckets ---- */

/* Empties the cheapest bucket that holds an entry, and gives its last. */
RULEC_ALWAYS_INLINE int32_t rulec_flood_take(rulec_flood *flood) {
    while (!flood->buckets[flood->spent % RULEC_FLOOD_BUCKETS]) flood->spent++;
    int32_t *bucket = &flood->buckets[flood->spent % RULEC_FLOOD_BUCKETS], entry = *bucket;
    *bucket = 0;
    return entry;
}

RULEC_ALWAYS_INLINE void rulec_flood_put(rulec_flood *flood, int32_t entry, rulec_spot spot, int32_t total) {
    int32_t *bucket = &flood->buckets[(uint32_t)total % RULEC_FLOOD_BUCKETS];
    flood->entries[entry] = (rulec_flood_entry){spot, *bucket};
    *bucket = entry;
}

/* ---- Answers ---- */

/* False if the scratch memory ran out on the way. */
RULEC_INLINE bool rulec_flood_end(rulec_flood *flood) {
    flood->context->scratch_size = flood->scratch_size;
    return !flood->failed;
}

/* Ends the search, and lists the hexes reached in reading order, which is that of their spots. */
RULEC_OUTLINE bool rulec_flood_reach(rulec_flood *flood, rulec_list *list) {
    if (flood->failed || !rulec_hexes_start(flood->context, flood->at, list, flood->reached)) return false;
    int32_t *spots = (int32_t *)flood->fresh;
    for (int32_t i = 0; i < flood->reached; i++)
        spots[i] = (int32_t)(flood->is_wave ? flood->settled[i] : flood->entries[i + 1].spot);
    rulec_sort_ints(spots, flood->reached);
    for (int32_t i = flood->reached; i > 0; i--) {
        flood->spot = (rulec_spot)spots[i - 1];
        ((rulec_hex *)list->items)[list->count++] = rulec_flood_hex(flood);
    }
    return rulec_flood_end(flood);
}

#endif
