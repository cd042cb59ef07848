/* wave.h: a quick search, for a cost of 0 to RULEC_FLOOD_MOST_COST that may depend on both hexes of a step. Every
 * offer waits in its bucket, and the first that is taken for a hex settles it. window.h says how it is used. */
#ifndef RULEC_RUNTIME_WAVE_H
#define RULEC_RUNTIME_WAVE_H

#include "runtime/window.h"

/* As no step of a path is free, the equally cheap ways to the hexes of a bucket all come from hexes that are settled.
 */
RULEC_OUTLINE void rulec_wave_note_ways(const rulec_flood *flood, uint32_t step) {
    for (; step; step = flood->links[step]) {
        rulec_stride stride = flood->strides[step], back = rulec_stride_on(flood, stride, rulec_stride_back(stride));
        rulec_note_way(flood, stride, flood->ways[rulec_stride_place(back)]);
    }
}

/* Settles those hexes of a bucket that are still open. */
RULEC_INLINE void rulec_wave_settle(rulec_flood *flood, uint32_t step) {
    const rulec_stride *strides = flood->strides;
    const uint32_t *links = flood->links;
    uint8_t *window = flood->window;
    uint32_t *settled = flood->settled + flood->reached;
    for (; step; step = links[step]) {
        uint8_t *held = window + rulec_stride_place(strides[step]);
        *settled = step;
        settled += *held;
        *held = RULEC_CLOSED;
    }
    flood->reached = (int32_t)(settled - flood->settled);
}

RULEC_INLINE void rulec_wave_mark(const rulec_flood *flood, int32_t first, uint8_t mark) {
    for (int32_t i = first; i < flood->reached; i++)
        flood->window[rulec_stride_place(flood->strides[flood->settled[i]])] = mark;
}

/* Enqueues the steps out of the hexes that were settled since the `first`. search.h also asks about steps between
 * those, in a direction that depends on its heap, so a cost that may fault is asked of both. */
RULEC_INLINE bool rulec_wave_gather(rulec_flood *flood, int32_t first) {
    if (flood->plan.may_fault) {
        flood->failed = flood->end + 6 * (size_t)(flood->reached - first) >= flood->capacity;
        if (flood->failed) return false;
        rulec_wave_mark(flood, first, RULEC_OPEN);
    }
    const rulec_stride *strides = flood->strides;
    uint8_t *window = flood->window;
    rulec_stride *end = flood->strides + flood->end;
    size_t seen = 0;
    for (const uint32_t *step = flood->settled + first, *last = flood->settled + flood->reached; step < last; step++) {
        const rulec_stride *moves = rulec_moves_from(flood, strides[*step]), base = rulec_stride_base(strides[*step]);
        end = rulec_add_if_open(end, base + moves[1], window, false, &seen);
        end = rulec_add_if_open(end, base + moves[2], window, false, &seen);
        end = rulec_add_if_open(end, base + moves[3], window, false, &seen);
        end = rulec_add_if_open(end, base + moves[4], window, false, &seen);
        end = rulec_add_if_open(end, base + moves[5], window, false, &seen);
        end = rulec_add_if_open(end, base + moves[6], window, false, &seen);
    }
    if (flood->plan.may_fault) rulec_wave_mark(flood, first, RULEC_CLOSED);
    return rulec_flood_enqueue(flood, end, seen);
}

/* Takes back the room of steps into hexes that are settled, which were priced only to see that they do not fault. */
RULEC_INLINE void rulec_wave_drop_needless(rulec_flood *flood) {
    size_t kept = flood->first;
    for (size_t step = flood->first, end = flood->end; step < end; step++) {
        rulec_stride stride = flood->strides[kept] = flood->strides[step];
        flood->links[kept] = flood->links[step];
        kept += flood->window[rulec_stride_place(stride)];
    }
    flood->end = kept;
}

/* Settles the hexes of the next bucket, and makes a batch of the steps out of them. False when the search is over. */
RULEC_OUTLINE bool rulec_wave_advance(rulec_flood *flood) {
    if (flood->plan.may_fault) rulec_wave_drop_needless(flood);
    rulec_flood_file(flood);
    uint32_t step = rulec_flood_take(flood);
    if (!step) return false;
    int32_t first = flood->reached;
    if (flood->plan.wants_path) rulec_wave_note_ways(flood, step);
    rulec_wave_settle(flood, step);
    if (rulec_goal_is_closed(flood)) flood->budget = flood->cost = (int32_t)flood->spent;
    if (flood->cost >= 0 && !flood->plan.may_fault) return false;
    return !rulec_flood_can_go_on(flood) || rulec_wave_gather(flood, first);
}

RULEC_ALWAYS_INLINE rulec_hex rulec_wave_from(const rulec_flood *flood, size_t step) {
    rulec_hex to = rulec_flood_hex(flood, step), side = rulec_side((int32_t)rulec_stride_side(flood->strides[step]));
    return (rulec_hex){to.q - side.q, to.r - side.r};
}

#endif
