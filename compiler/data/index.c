/* index.c: sweeps the sorted bounds along one axis, and for each stretch goes on to the next axis with the boxes that
 * are live there. Three things keep wildcards from making that exponential: a box that takes everything on the
 * remaining axes hides those that it beats; each set of live boxes is swept once; and if one order of the axes is too
 * much work, others are tried. */
#include "compiler/data/index.h"

#include "toolkit/support/map.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_FLAWS = 12, NO_ROW = -1, BIT_LAYERS = 3 };

typedef VECTOR(int32_t) Ints;

/* ---- A set of small numbers, in which the next member is found at once ---- */

/* A bit of each layer is set if that word of the layer below has any. */
typedef struct {
    VECTOR(uint64_t) layers[BIT_LAYERS];
} Bits;

static void bits_clear(Arena *arena, Bits *bits, int size) {
    for (int layer = 0; layer < BIT_LAYERS; layer++) {
        size = size / 64 + 1;
        bits->layers[layer].count = 0;
        for (int i = 0; i < size; i++) PUSH(arena, bits->layers[layer], 0);
    }
}

static void bits_toggle(Bits *bits, int member) {
    for (int layer = 0; layer < BIT_LAYERS; layer++, member /= 64) {
        uint64_t *word = &bits->layers[layer].items[member / 64], before = *word;
        *word ^= UINT64_C(1) << member % 64;
        if (before && *word) return;
    }
}

/* The first member at or after `from`, or -1. */
static int bits_next(const Bits *bits, int layer, int from) {
    for (int word = from / 64; word >= 0 && word < bits->layers[layer].count; from = word * 64) {
        uint64_t rest = bits->layers[layer].items[word] >> from % 64;
        if (rest) return from + __builtin_ctzll(rest);
        word = layer + 1 < BIT_LAYERS ? bits_next(bits, layer + 1, word + 1) : word + 1;
    }
    return -1;
}

/* ---- The sweep ---- */

typedef struct {
    VECTOR(uint64_t) events; /* Each is a key, above the place among the live boxes of one that starts or ends there. */
    Bits active;
    Ints next; /* The next level's number, and then its live boxes: together, what its node is remembered by. */
    Ints starts, targets;
} Level;

typedef struct {
    int level, offset;
} Node;

typedef struct {
    Arena *arena, *scratch;
    const Space *space;
    const int *order;
    int *whole_from; /* For each box, the level from which it takes every key. */
    Level *levels;
    Interval *keys; /* For each axis, the stretch being swept. */
    Map swept;
    VECTOR(Node) nodes; /* Each after those that it leads to. */
    Ints words;
    bool *wins;
    int64_t work_left;
    Index *index;
} Sweep;

static bool is_stopped(const Sweep *sweep) { return sweep->work_left < 0 || sweep->index->flaws.count >= MOST_FLAWS; }

static bool is_whole(Intervals side, Interval axis) {
    return side.items[0].low == axis.low && side.items[0].high == axis.high;
}

static uint64_t event_at(int64_t key, int place) { return (uint64_t)(key - INT32_MIN) << 32 | (uint32_t)place; }
static int32_t event_key(uint64_t event) { return (int32_t)((int64_t)(event >> 32) + INT32_MIN); }

static int compare_events(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void gather_events(Sweep *sweep, int level, const int32_t *live, int count) {
    Level *own = &sweep->levels[level];
    int axis = sweep->order[level];
    own->events.count = 0;
    for (int i = 0; i < count; i++) {
        Intervals side = sweep->space->boxes[live[i]].sides[axis];
        for (const Interval *each = side.items; each < side.items + side.count; each++) {
            PUSH(sweep->scratch, own->events, event_at(each->low, i));
            if (each->high < sweep->space->axes[axis].high)
                PUSH(sweep->scratch, own->events, event_at(each->high + 1LL, i));
        }
    }
    if (own->events.count > 1) qsort(own->events.items, (size_t)own->events.count, sizeof(uint64_t), compare_events);
    sweep->work_left -= own->events.count + 8;
}

/* The active boxes that could still win, or overlap with the winner. */
static void gather_next(Sweep *sweep, int level, const int32_t *live) {
    Level *own = &sweep->levels[level];
    const Box *whole = NULL;
    own->next.count = 0;
    PUSH(sweep->scratch, own->next, level + 1);
    for (int i = bits_next(&own->active, 0, 0); i >= 0; i = bits_next(&own->active, 0, i + 1)) {
        const Box *box = &sweep->space->boxes[live[i]];
        if (whole && box->rank > whole->rank) break;
        sweep->work_left--;
        if (whole && box->row == whole->row) continue;
        PUSH(sweep->scratch, own->next, live[i]);
        if (sweep->whole_from[live[i]] > level + 1) continue;
        if (whole) break;
        whole = box;
    }
}

static void add_flaw(Sweep *sweep, bool is_gap, int first, int second) {
    FOR_EACH(flaw, sweep->index->flaws) {
        if (!is_gap && !flaw->is_gap && flaw->rows[0] == first && flaw->rows[1] == second) return;
    }
    const Interval *keys = arena_copy(sweep->arena, sweep->keys, (size_t)sweep->space->axis_count * sizeof *keys);
    PUSH(sweep->arena, sweep->index->flaws, (Flaw){is_gap, {first, second}, keys});
}

static int32_t sweep_level(Sweep *sweep, int level, const int32_t *live, int count);

/* The node or, on the last level, the row for the stretch that has been reached. */
static int32_t find_target(Sweep *sweep, int level) {
    Ints next = sweep->levels[level].next;
    if (level + 1 == sweep->space->axis_count) {
        const Box *boxes = sweep->space->boxes;
        if (next.count == 1) return NO_ROW;
        if (next.count > 2) add_flaw(sweep, false, boxes[next.items[1]].row, boxes[next.items[2]].row);
        sweep->wins[boxes[next.items[1]].row] = true;
        return boxes[next.items[1]].row;
    }
    size_t size = (size_t)next.count * sizeof *next.items;
    const int32_t *known = map_get_bytes(&sweep->swept, next.items, size);
    if (known) return *known;
    int32_t node = sweep_level(sweep, level + 1, next.items + 1, next.count - 1);
    map_put_bytes(sweep->scratch, &sweep->swept, next.items, size, arena_copy(sweep->scratch, &node, sizeof node));
    return node;
}

static int32_t add_node(Sweep *sweep, int level) {
    const Level *own = &sweep->levels[level];
    PUSH(sweep->scratch, sweep->nodes, (Node){level, sweep->words.count});
    PUSH(sweep->scratch, sweep->words, own->starts.count);
    FOR_EACH(start, own->starts) PUSH(sweep->scratch, sweep->words, start == own->starts.items ? INT32_MIN : *start);
    FOR_EACH(target, own->targets) PUSH(sweep->scratch, sweep->words, *target);
    return sweep->nodes.count - 1;
}

static int32_t sweep_level(Sweep *sweep, int level, const int32_t *live, int count) {
    Level *own = &sweep->levels[level];
    const Box *boxes = sweep->space->boxes;
    int axis = sweep->order[level], row_before = NO_ROW;
    Interval all = sweep->space->axes[axis];
    gather_events(sweep, level, live, count);
    bits_clear(sweep->scratch, &own->active, count);
    own->starts.count = own->targets.count = 0;

    const uint64_t *events = own->events.items;
    int next = 0;
    for (int64_t low = all.low; low <= all.high && !is_stopped(sweep); low = sweep->keys[axis].high + 1LL) {
        while (next < own->events.count && event_key(events[next]) == low)
            bits_toggle(&own->active, (int32_t)events[next++]);
        bool is_last = next == own->events.count;
        sweep->keys[axis] = (Interval){(int32_t)low, is_last ? all.high : event_key(events[next]) - 1};
        gather_next(sweep, level, live);
        if (own->next.count == 1 && !sweep->space->may_have_gaps) {
            add_flaw(sweep, true, row_before, is_last ? NO_ROW : boxes[live[(int32_t)events[next]]].row);
            continue;
        }
        if (own->next.count > 1) row_before = boxes[own->next.items[1]].row;
        int32_t target = find_target(sweep, level);
        if (own->targets.count && own->targets.items[own->targets.count - 1] == target) continue;
        PUSH(sweep->scratch, own->starts, (int32_t)low);
        PUSH(sweep->scratch, own->targets, target);
    }
    sweep->keys[axis] = all;
    return add_node(sweep, level);
}

/* ---- The finished index ---- */

static void number_rows(const Sweep *sweep) {
    int *places = NEW_ARRAY(sweep->arena, int, sweep->space->row_count);
    for (int i = 0; i < sweep->space->row_count; i++) places[i] = sweep->wins[i] ? sweep->index->standing++ : -1;
    sweep->index->places = places;
}

/* The nodes go in the reverse of the order in which they were made, which puts the first level's at 0. */
static void lay_out(const Sweep *sweep) {
    Index *index = sweep->index;
    int size = sweep->words.count;
    int32_t *words = NEW_ARRAY(sweep->arena, int32_t, size),
            *offsets = NEW_ARRAY(sweep->scratch, int32_t, sweep->nodes.count);
    for (int i = 0; i < sweep->nodes.count; i++) {
        Node node = sweep->nodes.items[i];
        int count = sweep->words.items[node.offset], length = 1 + 2 * count;
        offsets[i] = size - node.offset - length;
        int32_t *copy = memcpy(words + offsets[i], sweep->words.items + node.offset, (size_t)length * sizeof *words);
        for (int32_t *target = copy + 1 + count; target < copy + length; target++) {
            if (node.level + 1 < sweep->space->axis_count)
                *target = offsets[*target];
            else
                *target = *target == NO_ROW ? index->standing : index->places[*target];
        }
    }
    index->nodes = words;
    index->node_size = size;
}

static bool try_order(Arena *arena, const Space *space, const int *order, int64_t work, Index *index) {
    Arena scratch = heap_arena();
    *index = (Index){.order = order};
    Sweep sweep = {arena, &scratch, space, order, .work_left = work, .index = index};
    sweep.whole_from = NEW_ARRAY(&scratch, int, space->box_count);
    sweep.levels = NEW_ARRAY(&scratch, Level, space->axis_count);
    sweep.keys = arena_copy(&scratch, space->axes, (size_t)space->axis_count * sizeof(Interval));
    sweep.wins = NEW_ARRAY(&scratch, bool, space->row_count);
    int32_t *all = NEW_ARRAY(&scratch, int32_t, space->box_count);
    for (int i = 0; i < space->box_count; i++) {
        int level = space->axis_count;
        while (level > 0 && is_whole(space->boxes[i].sides[order[level - 1]], space->axes[order[level - 1]])) level--;
        sweep.whole_from[i] = level;
        all[i] = i;
    }
    sweep_level(&sweep, 0, all, space->box_count);
    bool is_done = index->flaws.count > 0 || sweep.work_left >= 0;
    if (is_done && index->flaws.count == 0) {
        number_rows(&sweep);
        lay_out(&sweep);
    }
    arena_free(&scratch);
    return is_done;
}

/* ---- Orders of the axes ---- */

typedef enum { AS_DECLARED, BY_FIRST_USE, BY_FEWEST_WILDCARDS, REVERSED, ORDER_KINDS } OrderKind;

typedef struct {
    int score, axis;
} ScoredAxis;

static int compare_axes(const void *left, const void *right) {
    const ScoredAxis *a = left, *b = right;
    return a->score != b->score ? a->score - b->score : a->axis - b->axis;
}

static const int *order_axes(Arena *arena, const Space *space, OrderKind kind) {
    int *order = NEW_ARRAY(arena, int, space->axis_count);
    ScoredAxis *scored = NEW_ARRAY(arena, ScoredAxis, space->axis_count);
    for (int axis = 0; axis < space->axis_count; axis++) {
        scored[axis] = (ScoredAxis){kind == REVERSED ? -axis : 0, axis};
        for (int i = 0; (kind == BY_FIRST_USE || kind == BY_FEWEST_WILDCARDS) && i < space->box_count; i++) {
            if (is_whole(space->boxes[i].sides[axis], space->axes[axis]))
                scored[axis].score++;
            else if (kind == BY_FIRST_USE)
                break;
        }
    }
    qsort(scored, (size_t)space->axis_count, sizeof *scored, compare_axes);
    for (int i = 0; i < space->axis_count; i++) order[i] = scored[i].axis;
    return order;
}

/* Each order gets first the work that a plain table of this size would need, and then much more. */
bool index_build(Arena *arena, const Space *space, Index *index) {
    const int64_t allowances[] = {200000, 12000000};
    int64_t size = 0;
    for (int i = 0; i < space->box_count; i++) {
        for (int axis = 0; axis < space->axis_count; axis++) size += space->boxes[i].sides[axis].count;
    }
    const int *orders[ORDER_KINDS] = {0};
    for (int round = 0; round < COUNT_OF(allowances); round++) {
        for (OrderKind kind = 0; kind < ORDER_KINDS; kind++) {
            if (!orders[kind]) orders[kind] = order_axes(arena, space, kind);
            bool is_new = true;
            for (OrderKind other = 0; other < kind; other++)
                is_new &= memcmp(orders[other], orders[kind], (size_t)space->axis_count * sizeof(int)) != 0;
            if (is_new && try_order(arena, space, orders[kind], allowances[round] + 16 * size, index)) return true;
        }
    }
    return false;
}
