/* flood.h: the quickest `path_cost` and `reach`, for a cost of 0 to RULEC_FLOOD_MOST_COST that cannot fault, and
 * depends only on the hex entered. The first offer to a hex is then its best, so each is priced once.
 *
 *     if (!rulec_flood_start(&flood, ...)) fail;
 *     while (rulec_flood_next(&flood)) {
 *         if (the hex at rulec_flood_cell, or rulec_flood_hex, may be entered) rulec_flood_offer(&flood, its cost);
 *     }
 *     if (!rulec_flood_end(&flood)) fail;
 *
 * The answer is then `flood.cost` or `flood.reached`; for the hexes themselves, end with rulec_flood_reach instead. */
#ifndef RULEC_CORE_FLOOD_H
#define RULEC_CORE_FLOOD_H

#include "runtime/core/window.h"

/* Give a `goal` for the cost to it; with NULL, the `budget` bounds a reach. */
RULEC_INLINE bool rulec_flood_start(rulec_flood *flood, rulec_context *context, const rulec_place *at,
                                    rulec_layout layout, const rulec_board *board, rulec_hex start,
                                    const rulec_hex *goal, int32_t budget) {
    flood->is_wave = flood->keeps_ways = false;
    return rulec_flood_begin(flood, context, at, layout, board, start, goal, budget);
}

/* Gathers the new neighbours of a bucket's hexes. False if one of those is at the window's edge. */
RULEC_ALWAYS_INLINE bool rulec_flood_gather(rulec_flood *flood, int32_t entry, bool flat_topped) {
    /* Copies, since for all that a compiler knows each byte written might change the originals. */
    const rulec_flood_entry *entries = flood->entries;
    const uint32_t safe[] = {flood->safe[0], flood->safe[1], flood->safe[2], flood->safe[3]};
    const uint32_t shift = rulec_flood_shift(flood);
    const ptrdiff_t width = (ptrdiff_t)flood->width;
    uint8_t *window = flood->seen;
    rulec_spot *end = flood->fresh;
    int32_t taken = flood->taken;
    for (; entry; entry = entries[entry].link, taken++) {
        rulec_spot spot = entries[entry].spot;
        if (RULEC_UNLIKELY(!rulec_flood_is_safe(safe, spot))) return false;
        uint8_t *seen = window + (ptrdiff_t)(spot >> 16) * width + (spot & 0xffff);
        int32_t lean = (int32_t)(((flat_topped ? spot : spot >> 16) + shift) & 1) * 2 - 1;
        end = rulec_flood_look(end, spot, seen, width, -1, 0, true);
        end = rulec_flood_look(end, spot, seen, width, 1, 0, true);
        end = rulec_flood_look(end, spot, seen, width, 0, -1, true);
        end = rulec_flood_look(end, spot, seen, width, 0, 1, true);
        end = rulec_flood_look(end, spot, seen, width, flat_topped ? -1 : lean, flat_topped ? lean : -1, true);
        end = rulec_flood_look(end, spot, seen, width, flat_topped ? 1 : lean, flat_topped ? lean : 1, true);
    }
    flood->taken = taken;
    flood->next = flood->fresh;
    flood->end = end;
    return true;
}

/* Empties buckets until one has new neighbours. False when the search is over. */
RULEC_OUTLINE bool rulec_flood_spread(rulec_flood *flood) {
    while (flood->next == flood->end) {
        if (flood->taken == flood->reached || flood->budget < 0) return false;
        if (flood->goal && flood->seen[rulec_flood_place(flood, flood->goal)]) return false;
        int32_t entry = rulec_flood_take(flood);
        bool inside = rulec_is_flat_topped(flood->layout) ? rulec_flood_gather(flood, entry, true)
                                                          : rulec_flood_gather(flood, entry, false);
        if (inside) continue;
        flood->radius *= 2;
        if (!rulec_flood_open(flood)) return false;
    }
    return true;
}

RULEC_ALWAYS_INLINE bool rulec_flood_next(rulec_flood *flood) {
    do {
        if (RULEC_UNLIKELY(flood->next == flood->end) && !rulec_flood_spread(flood)) return false;
        flood->spot = *flood->next++;
    } while (RULEC_UNLIKELY(flood->board.absent) && flood->board.absent[rulec_flood_cell(flood)]);
    return true;
}

RULEC_ALWAYS_INLINE void rulec_flood_offer(rulec_flood *flood, int32_t cost) {
    int32_t total = flood->spent + cost;
    if (total > flood->budget) return;
    if (RULEC_UNLIKELY(flood->spot == flood->goal)) flood->cost = total;
    rulec_flood_put(flood, ++flood->reached, flood->spot, total);
}

#endif
