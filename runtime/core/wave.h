/* wave.h: a quick `path`, `path_cost` and `reach`, for a cost of 0 to RULEC_FLOOD_MOST_COST that cannot fault, and
 * may depend on both hexes of a step. For a `path` it must be 1 or more. Every offer waits in its bucket, and the
 * first that is taken for a hex settles it.
 *
 *     if (!rulec_wave_start(&flood, ...)) fail;
 *     while (rulec_wave_next(&flood)) {
 *         if (the step from rulec_wave_from to rulec_flood_hex is allowed) rulec_wave_offer(&flood, its cost);
 *     }
 *
 * It ends as a flood does, or with rulec_wave_path. */
#ifndef RULEC_CORE_WAVE_H
#define RULEC_CORE_WAVE_H

#include "runtime/core/window.h"

/* A step is the spot that it enters, with the side by which it does so in the bits above. */
enum { RULEC_SIDE_SHIFT = 28, RULEC_SPOT_MASK = (1 << RULEC_SIDE_SHIFT) - 1 };

/* Give a `goal` for the cost to it, and say whether the path is wanted too; with NULL, the `budget` bounds a reach. */
RULEC_INLINE bool rulec_wave_start(rulec_flood *flood, rulec_context *context, const rulec_place *at,
                                   rulec_layout layout, const rulec_board *board, rulec_hex start,
                                   const rulec_hex *goal, int32_t budget, bool wants_path) {
    flood->is_wave = true;
    flood->keeps_ways = wants_path;
    return rulec_flood_begin(flood, context, at, layout, board, start, goal, budget);
}

/* The columns and rows to the neighbour across a side, from a line that is `pushed` right or down, or is not. */
RULEC_ALWAYS_INLINE rulec_hex rulec_wave_move(bool flat_topped, int32_t pushed, int32_t side) {
    rulec_hex move = rulec_side(side);
    if (flat_topped) return (rulec_hex){move.q, move.r + (move.q ? pushed - (move.q < 0) : 0)};
    return (rulec_hex){move.q + (move.r ? pushed - (move.r < 0) : 0), move.r};
}

RULEC_INLINE rulec_spot rulec_wave_beside(const rulec_flood *flood, rulec_spot spot, uint32_t side) {
    bool flat_topped = rulec_is_flat_topped(flood->layout);
    int32_t pushed = (int32_t)(((flat_topped ? spot : spot >> 16) + rulec_flood_shift(flood)) & 1);
    rulec_hex move = rulec_wave_move(flat_topped, pushed, (int32_t)side);
    return spot + (rulec_spot)(move.r * 65536 + move.q);
}

/* Of the equally cheap ways to each hex of a bucket, keeps that with the fewest steps, and then the lowest side.
 * As no step is free, they all come from hexes that are settled. */
RULEC_OUTLINE void rulec_wave_note_ways(rulec_flood *flood, int32_t last) {
    const rulec_flood_entry *entries = flood->entries;
    for (int32_t entry = last; entry; entry = entries[entry].link) {
        size_t place = rulec_flood_place(flood, entries[entry].spot & RULEC_SPOT_MASK);
        if (!flood->seen[place]) flood->ways[place] = entry == 1 ? 0 : UINT32_MAX;
    }
    for (int32_t entry = last; entry > 1; entry = entries[entry].link) {
        rulec_spot spot = entries[entry].spot & RULEC_SPOT_MASK;
        uint32_t back = entries[entry].spot >> RULEC_SIDE_SHIFT;
        size_t place = rulec_flood_place(flood, spot);
        if (flood->seen[place]) continue;
        uint32_t way = (flood->ways[rulec_flood_place(flood, rulec_wave_beside(flood, spot, back))] | 7) + 1 + back;
        if (way < flood->ways[place]) flood->ways[place] = way;
    }
}

/* Settles those hexes of a bucket that are not settled yet. */
RULEC_ALWAYS_INLINE void rulec_wave_settle(rulec_flood *flood, int32_t entry) {
    const rulec_flood_entry *entries = flood->entries;
    const size_t width = flood->width;
    uint8_t *window = flood->seen;
    rulec_spot *end = flood->settled + flood->reached;
    int32_t taken = flood->taken;
    for (; entry; entry = entries[entry].link, taken++) {
        rulec_spot spot = entries[entry].spot & RULEC_SPOT_MASK;
        end = rulec_flood_look(end, spot, window + (spot >> 16) * width + (spot & 0xffff), 0, 0, 0, true);
    }
    flood->taken = taken;
    flood->reached = (int32_t)(end - flood->settled);
}

RULEC_ALWAYS_INLINE rulec_spot *rulec_wave_look(rulec_spot *end, rulec_spot spot, uint8_t *seen, ptrdiff_t width,
                                                bool flat_topped, int32_t pushed, int32_t side) {
    rulec_hex move = rulec_wave_move(flat_topped, pushed, side);
    return rulec_flood_look(end, spot | (uint32_t)(side + 3) % 6 << RULEC_SIDE_SHIFT, seen, width, move.q, move.r,
                            false);
}

/* Gathers the steps out of the hexes settled since `first`. False if one of those is at the window's edge. */
RULEC_ALWAYS_INLINE bool rulec_wave_gather(rulec_flood *flood, int32_t first, bool flat_topped) {
    const uint32_t safe[] = {flood->safe[0], flood->safe[1], flood->safe[2], flood->safe[3]};
    const uint32_t shift = rulec_flood_shift(flood);
    const ptrdiff_t width = (ptrdiff_t)flood->width;
    uint8_t *window = flood->seen;
    rulec_spot *end = flood->fresh;
    for (const rulec_spot *at = flood->settled + first, *last = flood->settled + flood->reached; at < last; at++) {
        rulec_spot spot = *at;
        if (RULEC_UNLIKELY(!rulec_flood_is_safe(safe, spot))) return false;
        uint8_t *seen = window + (ptrdiff_t)(spot >> 16) * width + (spot & 0xffff);
        int32_t pushed = (int32_t)(((flat_topped ? spot : spot >> 16) + shift) & 1);
        end = rulec_wave_look(end, spot, seen, width, flat_topped, pushed, 0);
        end = rulec_wave_look(end, spot, seen, width, flat_topped, pushed, 1);
        end = rulec_wave_look(end, spot, seen, width, flat_topped, pushed, 2);
        end = rulec_wave_look(end, spot, seen, width, flat_topped, pushed, 3);
        end = rulec_wave_look(end, spot, seen, width, flat_topped, pushed, 4);
        end = rulec_wave_look(end, spot, seen, width, flat_topped, pushed, 5);
    }
    flood->next = flood->fresh;
    flood->end = end;
    return true;
}

/* Empties buckets until there are steps to price. False when the search is over. */
RULEC_OUTLINE bool rulec_wave_spread(rulec_flood *flood) {
    while (flood->next == flood->end) {
        if (flood->taken == flood->offered) return false;
        int32_t entry = rulec_flood_take(flood), first = flood->reached;
        if (flood->keeps_ways) rulec_wave_note_ways(flood, entry);
        rulec_wave_settle(flood, entry);
        if (flood->goal && flood->seen[rulec_flood_place(flood, flood->goal)]) flood->cost = flood->spent;
        if (flood->cost >= 0 || flood->budget < 0) return false;
        bool inside = rulec_is_flat_topped(flood->layout) ? rulec_wave_gather(flood, first, true)
                                                          : rulec_wave_gather(flood, first, false);
        if (inside) continue;
        flood->radius *= 2;
        if (!rulec_flood_open(flood)) return false;
    }
    return true;
}

RULEC_ALWAYS_INLINE bool rulec_wave_next(rulec_flood *flood) {
    do {
        if (RULEC_UNLIKELY(flood->next == flood->end) && !rulec_wave_spread(flood)) return false;
        flood->spot = *flood->next++ & RULEC_SPOT_MASK;
    } while (RULEC_UNLIKELY(flood->board.absent) && flood->board.absent[rulec_flood_cell(flood)]);
    return true;
}

RULEC_ALWAYS_INLINE rulec_hex rulec_wave_from(const rulec_flood *flood) {
    rulec_hex to = rulec_flood_hex(flood), back = rulec_side((int32_t)(flood->next[-1] >> RULEC_SIDE_SHIFT));
    return (rulec_hex){to.q + back.q, to.r + back.r};
}

RULEC_ALWAYS_INLINE void rulec_wave_offer(rulec_flood *flood, int32_t cost) {
    int32_t total = flood->spent + cost;
    if (total <= flood->budget) rulec_flood_put(flood, ++flood->offered, flood->next[-1], total);
}

/* Ends the search, and lists the hexes from the start to the goal. */
RULEC_OUTLINE bool rulec_wave_path(rulec_flood *flood, rulec_list *list) {
    if (flood->failed) return false;
    int32_t count = flood->cost < 0 ? 0 : (int32_t)(flood->ways[rulec_flood_place(flood, flood->goal)] / 8) + 1;
    if (!rulec_hexes_start(flood->context, flood->at, list, count)) return false;
    list->count = count;
    for (flood->spot = flood->goal; count > 0;) {
        ((rulec_hex *)list->items)[--count] = rulec_flood_hex(flood);
        flood->spot = rulec_wave_beside(flood, flood->spot, flood->ways[rulec_flood_place(flood, flood->spot)] % 8);
    }
    return rulec_flood_end(flood);
}

#endif
