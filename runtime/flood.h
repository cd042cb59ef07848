/* flood.h: the quickest search, for a cost of 0 to RULEC_FLOOD_MOST_COST that depends only on the hex entered. The
 * first offer to a hex is then its best, so each is priced once. window.h says how it is used.
 *
 * Only three neighbours of a hex can be new: the others are the hex that it was entered from, and two of that one's. */
#ifndef RULEC_RUNTIME_FLOOD_H
#define RULEC_RUNTIME_FLOOD_H

#include "runtime/window.h"

/* The moves to those three. */
RULEC_ALWAYS_INLINE const rulec_stride *rulec_moves_ahead(const rulec_flood *flood, rulec_stride stride) {
    return flood->moves + (stride >> RULEC_SIDE_BIT & 15);
}

/* If the goal is in the batch just priced, that settles its cost. search.h would go on until the goal's turn came. */
RULEC_OUTLINE void rulec_flood_seek_goal(rulec_flood *flood) {
    for (size_t step = flood->first; step < flood->end; step++) {
        if (rulec_flood_cell(flood, step) != flood->goal) continue;
        int64_t bucket = (int64_t)flood->links[step] - RULEC_FLOOD_BUCKETS;
        if (bucket >= 0)
            flood->budget = flood->cost = (int32_t)(flood->spent + ((bucket - flood->spent) & RULEC_FLOOD_MOST_COST));
        if (!flood->plan.may_fault) flood->budget = -1;
    }
}

/* The cheapest ways to a hex all come from the first bucket that has a neighbour of it. */
RULEC_OUTLINE void rulec_flood_note_ways(const rulec_flood *flood, uint32_t step) {
    for (; step; step = flood->links[step]) {
        rulec_stride stride = flood->strides[step], base = rulec_stride_base(stride);
        const rulec_stride *ahead = rulec_moves_ahead(flood, stride);
        uint32_t way = flood->ways[rulec_stride_place(stride)];
        rulec_note_way(flood, base + ahead[0], way);
        rulec_note_way(flood, base + ahead[1], way);
        rulec_note_way(flood, base + ahead[2], way);
    }
}

/* Settles the hexes of the next bucket, and makes a batch of the steps out of them. False when the search is over. */
RULEC_OUTLINE bool rulec_flood_advance(rulec_flood *flood) {
    if (rulec_goal_is_closed(flood)) rulec_flood_seek_goal(flood);
    rulec_flood_file(flood);
    size_t step = rulec_flood_take(flood), seen = 0;
    if (!step) return false;
    if (flood->plan.wants_path) rulec_flood_note_ways(flood, (uint32_t)step);

    /* Copies, since for all that a compiler knows each byte written might change the originals. */
    const rulec_stride *strides = flood->strides;
    const uint32_t *links = flood->links;
    uint8_t *window = flood->window;
    uint32_t *settled = flood->settled + flood->reached;
    rulec_stride *end = flood->strides + flood->end;
    if (!rulec_flood_can_go_on(flood)) {
        for (; step; step = links[step]) *settled++ = (uint32_t)step;
    }
    for (; step; step = links[step]) {
        const rulec_stride *ahead = rulec_moves_ahead(flood, strides[step]), base = rulec_stride_base(strides[step]);
        end = rulec_add_if_open(end, base + ahead[0], window, true, &seen);
        end = rulec_add_if_open(end, base + ahead[1], window, true, &seen);
        end = rulec_add_if_open(end, base + ahead[2], window, true, &seen);
        *settled++ = (uint32_t)step;
    }
    flood->reached = (int32_t)(settled - flood->settled);
    return rulec_flood_enqueue(flood, end, seen);
}

#endif
