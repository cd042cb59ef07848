/* flood.h: a quicker `path_cost` and `reach`, for a cost that is a small whole number, cannot fault, and depends only
 * on the hex entered. The first offer to a hex is then its best, and the queue is a bucket for each cost.
 *
 *     if (!rulec_flood_start(&flood, ...)) fail;
 *     while (rulec_flood_next(&flood)) {
 *         if (the hex at rulec_flood_cell, or rulec_flood_hex, may be entered) rulec_flood_offer(&flood, its cost);
 *     }
 *     if (!rulec_flood_end(&flood)) fail;
 *
 * The answer is then `flood.cost` or `flood.reached`; for the hexes themselves, end with rulec_flood_reach instead.
 * It works in a window round the start, and begins again in one twice as wide if it comes to the edge, so a large
 * board costs no more than a small one. It borrows scratch memory as search.h does. */
#ifndef RULEC_CORE_FLOOD_H
#define RULEC_CORE_FLOOD_H

#include "runtime/core/search.h"

enum { RULEC_FLOOD_BUCKETS = 64, RULEC_FLOOD_MOST_COST = RULEC_FLOOD_BUCKETS - 1, RULEC_FLOOD_RADIUS = 32 };

/* A spot is a place in the window, as row * 65536 + column. The window has a rim, so 0 is never a spot in it. */
typedef uint32_t rulec_spot;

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

    int32_t left, top;      /* The board's column and row at the corner of the rim. */
    uint32_t width, height; /* With the rim. */
    uint32_t safe[4];       /* The first column, and count of columns, that can be left without passing the window's
                             * edge; then likewise the rows. */
    rulec_spot goal;        /* 0 if it is not in the window. */
    bool *seen;             /* For each place in the window. */

    /* Each hex that was reached is an entry, numbered from 1, which links to the one before it in its bucket. */
    struct rulec_flood_entry {
        rulec_spot spot;
        int32_t link;
    } * entries;
    int32_t buckets[RULEC_FLOOD_BUCKETS];
    int32_t spent, left_behind; /* The cost of the hexes being left, and how many have been. */

    rulec_spot *fresh, *next, *end; /* Their neighbours that were not seen before. */
    rulec_spot spot;                /* The one whose cost is wanted. */
} rulec_flood;

/* ---- The window ---- */

/* 0 for a hex outside the window. */
RULEC_INLINE rulec_spot rulec_flood_spot(const rulec_flood *flood, int32_t cell) {
    uint32_t column = (uint32_t)(cell % flood->board.columns - flood->left);
    uint32_t row = (uint32_t)(cell / flood->board.columns - flood->top);
    return cell >= 0 && column - 1 < flood->width - 2 && row - 1 < flood->height - 2 ? row << 16 | column : 0;
}

RULEC_INLINE bool *rulec_flood_seen(const rulec_flood *flood, rulec_spot spot) {
    return flood->seen + (size_t)(spot >> 16) * flood->width + (spot & 0xffff);
}

/* Along one axis of `size` cells: where the rim starts, how long the window is, and what of it is safe. */
RULEC_INLINE uint32_t rulec_flood_frame(int32_t middle, int32_t radius, int32_t size, int32_t *rim, uint32_t *safe) {
    int32_t length = 2 * radius + 1 < size ? 2 * radius + 1 : size;
    int32_t first = rulec_clamp(middle - radius, 0, size - length);
    *rim = first - 1;
    safe[0] = first > 0 ? 2 : 1;
    safe[1] = (uint32_t)(length - (first > 0) - (first + length < size));
    return (uint32_t)length + 2;
}

/* Lays out the window, and puts the start in its bucket. */
RULEC_OUTLINE bool rulec_flood_open(rulec_flood *flood) {
    const rulec_board *board = &flood->board;
    int32_t cell = rulec_board_find(flood->layout, board, flood->start);
    flood->width = rulec_flood_frame(cell % board->columns, flood->radius, board->columns, &flood->left, flood->safe);
    flood->height = rulec_flood_frame(cell / board->columns, flood->radius, board->rows, &flood->top, flood->safe + 2);
    size_t width = flood->width, area = width * flood->height;
    size_t size = (area + 7) / 8 * 8 * (sizeof *flood->entries + sizeof *flood->fresh + sizeof *flood->seen);
    flood->entries = rulec_scratch_borrow(flood->context, flood->scratch_size, size);
    if (!flood->entries) {
        rulec_fault_scratch(&flood->context->fault, flood->at);
        flood->failed = true;
        return false;
    }
    flood->fresh = flood->next = flood->end = (rulec_spot *)(flood->entries + area);
    bool *seen = flood->seen = (bool *)(flood->fresh + area);
    rulec_zero_bytes(seen, area);
    for (size_t i = 0; i < width; i++) seen[i] = seen[area - 1 - i] = true;
    for (size_t i = width; i < area; i += width) seen[i - 1] = seen[i] = true;
    rulec_zero_bytes(flood->buckets, sizeof flood->buckets);
    flood->goal = rulec_flood_spot(flood, flood->goal_cell);
    flood->entries[1] = (struct rulec_flood_entry){rulec_flood_spot(flood, cell), 0};
    *rulec_flood_seen(flood, flood->entries[1].spot) = true;
    flood->buckets[0] = flood->reached = 1;
    flood->spent = flood->left_behind = 0;
    flood->cost = cell == flood->goal_cell ? 0 : -1;
    return true;
}

/* ---- Searching ---- */

/* Give a `goal` for the cost to it; with NULL, the `budget` bounds a reach. */
RULEC_INLINE bool rulec_flood_start(rulec_flood *flood, rulec_context *context, const rulec_place *at,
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

/* With no branch, since whether a neighbour is new cannot be predicted. */
RULEC_ALWAYS_INLINE rulec_spot *rulec_flood_look(rulec_spot *end, rulec_spot spot, bool *seen, ptrdiff_t width,
                                                 int32_t across, int32_t down) {
    seen += down * width + across;
    *end = spot + (rulec_spot)(down * 65536 + across);
    end += 1 - (ptrdiff_t)*seen;
    *seen = true;
    return end;
}

/* Gathers the new neighbours of a bucket's hexes. False if one of them is at the window's edge. */
RULEC_ALWAYS_INLINE bool rulec_flood_gather(rulec_flood *flood, int32_t entry, bool flat_topped) {
    const struct rulec_flood_entry *entries = flood->entries;
    const uint32_t first_column = flood->safe[0], columns = flood->safe[1];
    const uint32_t first_row = flood->safe[2], rows = flood->safe[3];
    const ptrdiff_t width = (ptrdiff_t)flood->width;
    /* Odd, for the lines that are pushed right or down. */
    const uint32_t shift = (uint32_t)(flat_topped ? flood->left : flood->top) + (uint32_t)rulec_slant(flood->layout, 1);
    bool *window = flood->seen;
    rulec_spot *end = flood->fresh;
    int32_t left_behind = flood->left_behind;
    for (; entry; entry = entries[entry].link, left_behind++) {
        rulec_spot spot = entries[entry].spot;
        uint32_t column = spot & 0xffff, row = spot >> 16;
        if (RULEC_UNLIKELY(column - first_column >= columns || row - first_row >= rows)) return false;
        bool *seen = window + (ptrdiff_t)row * width + column;
        int32_t lean = (int32_t)(((flat_topped ? column : row) + shift) & 1) * 2 - 1;
        end = rulec_flood_look(end, spot, seen, width, -1, 0);
        end = rulec_flood_look(end, spot, seen, width, 1, 0);
        end = rulec_flood_look(end, spot, seen, width, 0, -1);
        end = rulec_flood_look(end, spot, seen, width, 0, 1);
        end = rulec_flood_look(end, spot, seen, width, flat_topped ? -1 : lean, flat_topped ? lean : -1);
        end = rulec_flood_look(end, spot, seen, width, flat_topped ? 1 : lean, flat_topped ? lean : 1);
    }
    flood->left_behind = left_behind;
    flood->next = flood->fresh;
    flood->end = end;
    return true;
}

/* Empties buckets until one has new neighbours. False when the search is over. */
RULEC_OUTLINE bool rulec_flood_spread(rulec_flood *flood) {
    while (flood->next == flood->end) {
        if (flood->left_behind == flood->reached || flood->budget < 0) return false;
        if (flood->goal && *rulec_flood_seen(flood, flood->goal)) return false;
        while (!flood->buckets[flood->spent % RULEC_FLOOD_BUCKETS]) flood->spent++;
        int32_t *bucket = &flood->buckets[flood->spent % RULEC_FLOOD_BUCKETS], entry = *bucket;
        *bucket = 0;
        bool inside = rulec_is_flat_topped(flood->layout) ? rulec_flood_gather(flood, entry, true)
                                                          : rulec_flood_gather(flood, entry, false);
        if (inside) continue;
        flood->radius *= 2;
        if (!rulec_flood_open(flood)) return false;
    }
    return true;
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

RULEC_ALWAYS_INLINE bool rulec_flood_next(rulec_flood *flood) {
    do {
        if (flood->next == flood->end && !rulec_flood_spread(flood)) return false;
        flood->spot = *flood->next++;
    } while (flood->board.absent && flood->board.absent[rulec_flood_cell(flood)]);
    return true;
}

/* `cost` is 0 to RULEC_FLOOD_MOST_COST. */
RULEC_ALWAYS_INLINE void rulec_flood_offer(rulec_flood *flood, int32_t cost) {
    int32_t total = flood->spent + cost, *bucket = &flood->buckets[(uint32_t)total % RULEC_FLOOD_BUCKETS];
    if (total > flood->budget) return;
    if (flood->spot == flood->goal) flood->cost = total;
    int32_t entry = ++flood->reached;
    flood->entries[entry] = (struct rulec_flood_entry){flood->spot, *bucket};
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
    for (int32_t i = 0; i < flood->reached; i++) spots[i] = (int32_t)flood->entries[i + 1].spot;
    rulec_sort_ints(spots, flood->reached);
    for (int32_t i = flood->reached; i > 0; i--) {
        flood->spot = (rulec_spot)spots[i - 1];
        ((rulec_hex *)list->items)[list->count++] = rulec_flood_hex(flood);
    }
    return rulec_flood_end(flood);
}

#endif
