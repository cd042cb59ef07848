/* window.h: what the quick searches, flood.h and wave.h, share. Their costs are small whole numbers, so the queue
 * is a ring of buckets, one for each cost: Dial's algorithm. Each bucket yields a batch of steps for the caller to
 * price:
 *
 *     if (!rulec_flood_start(&flood, ...)) fail;
 *     do {
 *         for (size_t step = flood.first; step < flood.end; step++) {
 *             rulec_flood_offer(&flood, step, whether it is allowed, its cost);
 *         }
 *     } while (rulec_flood_advance(&flood)), or rulec_wave_advance;
 *     if (!rulec_flood_end(&flood)) fail;
 *
 * The answer is then `flood.cost` or `flood.reached`. For hexes, end with rulec_flood_reach or rulec_flood_path
 * instead.
 *
 * They work in a window round the start, and begin again in one twice as wide if they come to its edge, so a large
 * board costs no more than a small one. They borrow scratch memory as search.h does. */
#ifndef RULEC_RUNTIME_WINDOW_H
#define RULEC_RUNTIME_WINDOW_H

#include "runtime/branchless.h"
#include "runtime/search.h"

enum { RULEC_FLOOD_BUCKETS = 64, RULEC_FLOOD_MOST_COST = RULEC_FLOOD_BUCKETS - 1, RULEC_FLOOD_RADIUS = 32 };

/* What a place in the window holds. A rim of CLOSED and BEYOND places spares the searches any test of bounds. */
enum { RULEC_CLOSED = 0, RULEC_OPEN = 1, RULEC_BEYOND = 2 };

/* A stride is a step into a hex, packed with all that is needed of that hex, so that one addition gives the step to a
 * neighbour. From the low bits up: its place in the window; its row; the side by which the step left the hex before;
 * whether its row, or for flat tops its column, is pushed right or down; and its cell. */
typedef uint64_t rulec_stride;

enum { RULEC_ROW_BIT = 21, RULEC_SIDE_BIT = 32, RULEC_PUSHED_BIT = 35, RULEC_CELL_BIT = 36 };

/* What the compiler knows of a search. */
typedef struct rulec_flood_plan {
    int32_t least_cost; /* Of a step. It must be 1 or more for a path, and for a wave that may fault. */
    bool is_wave, wants_path;
    bool may_fault; /* Then it asks all that search.h would, so as to miss no fault. */
} rulec_flood_plan;

typedef struct rulec_flood {
    int32_t cost;    /* To the goal, or -1. */
    int32_t reached; /* Hexes within the budget, the start among them. */
    bool failed;

    rulec_context *context;
    const rulec_place *at;
    rulec_layout layout;
    rulec_board board;
    size_t scratch_size;         /* As it was. */
    int32_t start, goal, radius; /* The goal is a cell, or -1. */
    int64_t budget;
    rulec_flood_plan plan;

    uint8_t *window;
    rulec_stride goal_stride; /* 0 if the goal is not in the window. */
    /* What a step adds to a stride with no side, from a line that is not pushed and from one that is: for the sides 5,
     * 0 to 5, and 0 again, so that any side stands between its two neighbours. */
    rulec_stride moves[2 * 8];

    /* Steps are numbered from 1, and the batch is from `first` to before `end`. In `links`, a step that is priced has
     * the number of its bucket. Once it is there, it has the step that came there before it. */
    rulec_stride *strides;
    uint32_t *links;
    size_t first, end, capacity;
    uint32_t buckets[2 * RULEC_FLOOD_BUCKETS]; /* Barred steps go in the first ring, which is never emptied. */
    int64_t spent;                             /* The cost of the hexes that are being left. */

    uint32_t *settled; /* The step into each hex that is reached. */
    uint32_t *ways;    /* For each place, 8 times its steps from the start, and the side towards the hex before it. */
} rulec_flood;

/* ---- Strides ---- */

RULEC_ALWAYS_INLINE size_t rulec_stride_place(rulec_stride stride) { return (uint32_t)stride % (1U << RULEC_ROW_BIT); }

RULEC_ALWAYS_INLINE int32_t rulec_stride_cell(rulec_stride stride) { return (int32_t)(stride >> RULEC_CELL_BIT); }

RULEC_ALWAYS_INLINE size_t rulec_stride_side(rulec_stride stride) { return (size_t)(stride >> RULEC_SIDE_BIT) % 8; }

/* The side of the hex entered that faces the hex left. */
RULEC_ALWAYS_INLINE size_t rulec_stride_back(rulec_stride stride) {
    return 0x210543U >> 4 * rulec_stride_side(stride) & 7;
}

RULEC_ALWAYS_INLINE rulec_hex rulec_stride_hex(const rulec_flood *flood, rulec_stride stride) {
    int32_t row = (int32_t)((uint32_t)stride >> RULEC_ROW_BIT);
    return rulec_hex_at(flood->layout, rulec_stride_cell(stride) - row * flood->board.columns, row);
}

/* The moves out of a stride's hex; that by a side is at `side + 1`. */
RULEC_ALWAYS_INLINE const rulec_stride *rulec_moves_from(const rulec_flood *flood, rulec_stride stride) {
    return flood->moves + (stride >> RULEC_SIDE_BIT & 8);
}

/* What a move is added to. */
RULEC_ALWAYS_INLINE rulec_stride rulec_stride_base(rulec_stride stride) {
    return stride & ~((rulec_stride)15 << RULEC_SIDE_BIT);
}

RULEC_ALWAYS_INLINE rulec_stride rulec_stride_on(const rulec_flood *flood, rulec_stride stride, size_t side) {
    return rulec_stride_base(stride) + rulec_moves_from(flood, stride)[side + 1];
}

/* Adds a step at `end` if its hex is open, with no branch, since that cannot be predicted. What the place held is
 * added to the bits of `seen`. */
RULEC_ALWAYS_INLINE rulec_stride *rulec_add_if_open(rulec_stride *end, rulec_stride stride, uint8_t *window,
                                                    bool closes, size_t *seen) {
    size_t held = window[rulec_stride_place(stride)];
    if (closes) window[rulec_stride_place(stride)] = RULEC_CLOSED;
    *seen |= held;
    *end = stride;
    return end + (held & RULEC_OPEN);
}

/* Keeps a way by this step to a hex that is open, if it has fewer steps than the last, or as many and a lower side.
 * `before` is the way to the hex left. In place of a branch, any way to a closed hex is the worst there is. */
RULEC_ALWAYS_INLINE void rulec_note_way(const rulec_flood *flood, rulec_stride stride, uint32_t before) {
    size_t place = rulec_stride_place(stride);
    uint32_t way = ((before | 7) + 1 + (uint32_t)rulec_stride_back(stride)) | ((uint32_t)flood->window[place] - 1);
    flood->ways[place] = way < flood->ways[place] ? way : flood->ways[place];
}

/* ---- Opening a window ---- */

/* The columns or the rows of a window, without its rim. */
typedef struct rulec_extent {
    int32_t first, count;
} rulec_extent;

RULEC_INLINE rulec_extent rulec_extent_of(int32_t middle, int32_t radius, int32_t size) {
    int32_t count = 2 * radius + 1 < size ? 2 * radius + 1 : size;
    return (rulec_extent){rulec_clamp(middle - radius, 0, size - count), count};
}

/* A stride with no side; 0 for a cell outside the window. */
RULEC_INLINE rulec_stride rulec_stride_in(const rulec_flood *flood, rulec_extent columns, rulec_extent rows,
                                          int32_t cell) {
    int32_t column = cell % flood->board.columns, row = cell / flood->board.columns;
    int32_t across = column - columns.first, down = row - rows.first;
    if (across < 0 || across >= columns.count || down < 0 || down >= rows.count) return 0;
    int64_t pushed = ((rulec_is_flat_topped(flood->layout) ? column : row) + rulec_slant(flood->layout, 1)) % 2;
    return (rulec_stride)((down + 1) * (columns.count + 2) + across + 1) + ((rulec_stride)row << RULEC_ROW_BIT) +
           ((rulec_stride)pushed << RULEC_PUSHED_BIT) + ((rulec_stride)cell << RULEC_CELL_BIT);
}

RULEC_INLINE bool rulec_flood_borrow(rulec_flood *flood, size_t area) {
    /* A flood steps into each hex once. A wave crosses each hexside once, and there are three of those to a hex. */
    size_t steps = flood->plan.is_wave ? 3 * area : area, ways = flood->plan.wants_path ? area : 0;
    size_t size = steps * sizeof(rulec_stride) + (steps + area + ways) * sizeof(uint32_t) + area;
    flood->strides = rulec_scratch_borrow(flood->context, flood->scratch_size, (size + 7) / 8 * 8);
    if (!flood->strides) {
        rulec_fault_scratch(&flood->context->fault, flood->at);
        flood->failed = true;
        return false;
    }
    flood->capacity = steps;
    flood->links = (uint32_t *)(flood->strides + steps);
    flood->settled = flood->links + steps;
    flood->ways = flood->settled + area;
    flood->window = (uint8_t *)(flood->ways + ways);
    rulec_fill_bytes(flood->ways, UINT8_MAX, ways * sizeof *flood->ways);
    return true;
}

RULEC_INLINE void rulec_flood_mark_rim(const rulec_flood *flood, rulec_extent columns, rulec_extent rows) {
    size_t width = (size_t)columns.count + 2, area = width * ((size_t)rows.count + 2);
    uint8_t *window = flood->window, left = columns.first > 0 ? RULEC_BEYOND : RULEC_CLOSED;
    uint8_t right = columns.first + columns.count < flood->board.columns ? RULEC_BEYOND : RULEC_CLOSED;
    rulec_fill_bytes(window, RULEC_OPEN, area);
    for (size_t i = width; i < area; i += width) {
        window[i - 1] = right;
        window[i] = left;
    }
    rulec_fill_bytes(window, rows.first > 0 ? RULEC_BEYOND : RULEC_CLOSED, width);
    rulec_fill_bytes(window + area - width, rows.first + rows.count < flood->board.rows ? RULEC_BEYOND : RULEC_CLOSED,
                     width);
}

RULEC_INLINE void rulec_flood_plan_moves(rulec_flood *flood, int64_t width) {
    bool flat_topped = rulec_is_flat_topped(flood->layout);
    const rulec_stride right = 1 + ((rulec_stride)1 << RULEC_CELL_BIT), pushed = (rulec_stride)1 << RULEC_PUSHED_BIT;
    const rulec_stride down =
        (rulec_stride)width + (1U << RULEC_ROW_BIT) + ((rulec_stride)flood->board.columns << RULEC_CELL_BIT);
    const rulec_stride push = flat_topped ? down : right;
    rulec_stride *from_plain = flood->moves, *from_pushed = flood->moves + 8;
    for (int32_t side = 0; side < 6; side++) {
        rulec_hex move = rulec_side(side);
        int32_t lines = flat_topped ? move.q : move.r;
        rulec_stride stride =
            (rulec_stride)move.q * right + (rulec_stride)move.r * down + ((rulec_stride)side << RULEC_SIDE_BIT);
        if (lines < 0) stride -= push;
        from_plain[side + 1] = stride + (lines ? pushed : 0);
        from_pushed[side + 1] = stride + (lines ? push : pushed);
    }
    from_plain[0] = from_plain[6];
    from_plain[7] = from_plain[1];
    from_pushed[0] = from_pushed[6];
    from_pushed[7] = from_pushed[1];
}

/* Drops the steps into hexes that the board lacks, and gives the new `end`. */
RULEC_OUTLINE rulec_stride *rulec_flood_drop_absent(const rulec_flood *flood, const rulec_stride *end) {
    rulec_stride *kept = flood->strides + flood->first;
    for (const rulec_stride *stride = kept; stride < end; stride++) {
        *kept = *stride;
        kept += !flood->board.absent[rulec_stride_cell(*stride)];
    }
    return kept;
}

RULEC_ALWAYS_INLINE void rulec_flood_end_batch(rulec_flood *flood, const rulec_stride *end) {
    if (flood->board.absent) end = rulec_flood_drop_absent(flood, end);
    flood->end = (size_t)(end - flood->strides);
}

/* Lays out the window, settles the start, and enqueues the steps out of it. */
RULEC_OUTLINE bool rulec_flood_open(rulec_flood *flood) {
    const int32_t size = flood->board.columns, column = flood->start % size, row = flood->start / size;
    rulec_extent columns = rulec_extent_of(column, flood->radius, size);
    rulec_extent rows = rulec_extent_of(row, flood->radius, flood->board.rows);
    if (!rulec_flood_borrow(flood, (size_t)(columns.count + 2) * (size_t)(rows.count + 2))) return false;
    rulec_flood_mark_rim(flood, columns, rows);
    rulec_flood_plan_moves(flood, columns.count + 2);
    rulec_zero_bytes(flood->buckets, sizeof flood->buckets);

    rulec_stride start = flood->strides[1] = rulec_stride_in(flood, columns, rows, flood->start);
    flood->goal_stride = rulec_stride_in(flood, columns, rows, flood->goal);
    flood->window[rulec_stride_place(start)] = RULEC_CLOSED;
    if (flood->plan.wants_path) flood->ways[rulec_stride_place(start)] = 0;
    flood->settled[0] = 1;
    flood->first = 2;
    flood->reached = 1;
    flood->cost = flood->start == flood->goal ? 0 : -1;
    flood->spent = 0;

    rulec_stride *end = flood->strides + 2;
    for (size_t side = 0, seen = 0; side < 6 && flood->cost < 0; side++) {
        rulec_stride stride = rulec_stride_on(flood, start, side);
        if (flood->plan.wants_path && !flood->plan.is_wave) rulec_note_way(flood, stride, 0);
        end = rulec_add_if_open(end, stride, flood->window, !flood->plan.is_wave, &seen);
    }
    rulec_flood_end_batch(flood, end);
    return true;
}

/* Give a `goal` for a path or its cost; with NULL, the `budget` bounds a reach. */
RULEC_INLINE bool rulec_flood_start(rulec_flood *flood, rulec_context *context, const rulec_place *at,
                                    rulec_layout layout, const rulec_board *board, rulec_hex start,
                                    const rulec_hex *goal, int32_t budget, rulec_flood_plan plan) {
    flood->start = rulec_board_find(layout, board, start);
    if (flood->start < 0) {
        rulec_fault_off_board(&context->fault, at, layout, start);
        return false;
    }
    flood->failed = false;
    flood->plan = plan;
    if (plan.may_fault) flood->plan.least_cost = 0;
    flood->context = context;
    flood->at = at;
    flood->layout = layout;
    flood->board = *board;
    flood->scratch_size = context->scratch_size;
    flood->goal = goal ? rulec_board_find(layout, board, *goal) : -1;
    flood->budget = !goal ? budget : flood->goal < 0 ? -1 : INT32_MAX;
    flood->radius = rulec_clamp(flood->budget + 1, 1, RULEC_FLOOD_RADIUS);
    int64_t distance = goal && flood->goal >= 0 ? rulec_separation(start, *goal) : 0;
    while (flood->radius < distance) flood->radius *= 2;
    return rulec_flood_open(flood);
}

/* ---- Pricing ---- */

/* The cell that a step enters. */
RULEC_ALWAYS_INLINE int32_t rulec_flood_cell(const rulec_flood *flood, size_t step) {
    return rulec_stride_cell(flood->strides[step]);
}

RULEC_ALWAYS_INLINE rulec_hex rulec_flood_hex(const rulec_flood *flood, size_t step) {
    return rulec_stride_hex(flood, flood->strides[step]);
}

/* Gives the cost of a step, if it is `allowed`. That cannot be predicted, so there is no branch on it. */
RULEC_ALWAYS_INLINE void rulec_flood_offer(const rulec_flood *flood, size_t step, bool allowed, int32_t cost) {
    flood->links[step] =
        (uint32_t)allowed * RULEC_FLOOD_BUCKETS + ((uint32_t)flood->spent + (uint32_t)cost) % RULEC_FLOOD_BUCKETS;
}

/* ---- Buckets ---- */

/* Puts the batch in its buckets. Doing so while pricing is slower: the processor must guess which steps share one. */
RULEC_ALWAYS_INLINE void rulec_flood_file(rulec_flood *flood) {
    uint32_t *links = flood->links;
    for (size_t step = flood->first; step < flood->end; step++) {
        uint32_t *bucket = &flood->buckets[links[step]];
        links[step] = *bucket;
        *bucket = (uint32_t)step;
    }
    flood->first = flood->end;
}

/* Empties the cheapest bucket that holds a step within the budget, and gives its last; or 0 if there is none. */
RULEC_ALWAYS_INLINE uint32_t rulec_flood_take(rulec_flood *flood) {
    int64_t most = rulec_min_wide(flood->spent + RULEC_FLOOD_MOST_COST, flood->budget);
    for (int64_t spent = flood->spent; spent <= most; spent++) {
        uint32_t *bucket = &flood->buckets[RULEC_FLOOD_BUCKETS + (uint64_t)spent % RULEC_FLOOD_BUCKETS], step = *bucket;
        if (!step) continue;
        *bucket = 0;
        flood->spent = spent;
        return step;
    }
    return 0;
}

/* Whether a step out of the hexes just settled could be within the budget. */
RULEC_ALWAYS_INLINE bool rulec_flood_can_go_on(const rulec_flood *flood) {
    return flood->spent + flood->plan.least_cost <= flood->budget;
}

RULEC_ALWAYS_INLINE bool rulec_goal_is_closed(const rulec_flood *flood) {
    return flood->goal_stride && flood->window[rulec_stride_place(flood->goal_stride)] == RULEC_CLOSED;
}

/* Makes a batch of the steps up to `end`, or begins again if what was `seen` includes the edge of the window. */
RULEC_ALWAYS_INLINE bool rulec_flood_enqueue(rulec_flood *flood, const rulec_stride *end, size_t seen) {
    rulec_flood_end_batch(flood, end);
    if (!(seen & RULEC_BEYOND)) return true;
    flood->radius *= 2;
    return rulec_flood_open(flood);
}

/* ---- Answers ---- */

/* False if it ran out of room on the way. */
RULEC_INLINE bool rulec_flood_end(rulec_flood *flood) {
    flood->context->scratch_size = flood->scratch_size;
    return !flood->failed;
}

/* Ends the search, and lists the hexes reached. Sweeping the window puts them in reading order. */
RULEC_OUTLINE bool rulec_flood_reach(rulec_flood *flood, rulec_list *list) {
    if (flood->failed || !rulec_hexes_start(flood->context, flood->at, list, flood->reached)) return false;
    enum { REACHED = 3 };
    size_t place = SIZE_MAX;
    for (int32_t i = 0; i < flood->reached; i++) {
        size_t reached = rulec_stride_place(flood->strides[flood->settled[i]]);
        flood->window[reached] = REACHED;
        flood->links[reached] = flood->settled[i];
        if (reached < place) place = reached;
    }
    for (int32_t count = 0; count < flood->reached; place++) {
        flood->settled[count] = flood->links[place];
        count += flood->window[place] == REACHED;
    }
    rulec_hex *hexes = list->items;
    for (int32_t i = 0; i < flood->reached; i++) hexes[i] = rulec_stride_hex(flood, flood->strides[flood->settled[i]]);
    list->count = flood->reached;
    return rulec_flood_end(flood);
}

/* Ends the search, and lists the hexes from the start to the goal. */
RULEC_OUTLINE bool rulec_flood_path(rulec_flood *flood, rulec_list *list) {
    if (flood->failed) return false;
    rulec_stride stride = flood->goal_stride;
    int32_t count = flood->cost < 0 ? 0 : (int32_t)(flood->ways[rulec_stride_place(stride)] / 8) + 1;
    if (!rulec_hexes_start(flood->context, flood->at, list, count)) return false;
    list->count = count;
    while (count > 0) {
        ((rulec_hex *)list->items)[--count] = rulec_stride_hex(flood, stride);
        stride = rulec_stride_on(flood, stride, flood->ways[rulec_stride_place(stride)] % 8);
    }
    return rulec_flood_end(flood);
}

#endif
