/* states.c: finds states in an array where their columns span a small box, and otherwise in a hash table.
 *
 * The box is learnt from the states themselves, and the rules only hint at it: a state outside it widens it. */
#include "toolkit/solver/states.h"

#include "toolkit/support/interval.h"
#include <string.h>

enum {
    MOST_ROWS = 1 << 30,
    TINY_BOX = 1024,    /* Slots of an array that are always worth having. */
    SLOTS_PER_ROW = 24, /* Those that a larger box may have. */
    LARGE_TABLE = 1 << 18,
};

#define OUTSIDE UINT32_C(0x80000000)

bool states_reserve(Solver *solver, States *states, int64_t more) {
    int64_t wanted = states->count + more;
    if (wanted <= states->capacity && states->rows) return true;
    if (wanted > MOST_ROWS) return solver_lacks_memory(solver);
    int64_t capacity = states->capacity + (states->capacity > LARGE_TABLE ? states->capacity / 2 : states->capacity);
    if (capacity < wanted + 4) capacity = wanted + 4;
    int32_t *rows = solver_resize(solver, states->rows, (uint64_t)capacity * (uint64_t)states->width * sizeof *rows);
    if (!rows) return false;
    states->rows = rows;
    if (states->is_weighted) {
        void *weights = solver_weights(solver, states->weights, (uint64_t)capacity);
        if (!weights) return false;
        states->weights = weights;
    }
    states->capacity = (int32_t)capacity;
    return true;
}

/* ---- One row ---- */

static bool is_in_box(const States *states, const int32_t *row) {
    for (int32_t c = 0; c < states->width; c++) {
        if ((uint32_t)row[c] - (uint32_t)states->box[c].low >= states->box[c].span) return false;
    }
    return true;
}

static inline bool rows_equal(const int32_t *a, const int32_t *b, int32_t width) {
    for (int32_t c = 0; c < width; c++) {
        if (a[c] != b[c]) return false;
    }
    return true;
}

static inline uint32_t hash_step(uint32_t hash, int32_t word) { return (hash + (uint32_t)word) * HASH_FACTOR; }

/* The slot that has the row, or would. For an array, the row is in the box. */
static int32_t *row_slot(const States *states, const int32_t *row) {
    uint32_t index = 0;
    if (states->is_dense) {
        for (int32_t c = 0; c < states->width; c++) {
            index += ((uint32_t)row[c] - (uint32_t)states->box[c].low) * states->box[c].stride;
        }
        return &states->lookup.slots[index];
    }
    for (int32_t c = 0; c < states->width; c++) index = hash_step(index, row[c]);
    index = hash_first(&states->lookup, index);
    while (states->lookup.slots[index] &&
           !rows_equal(states_row(states, states->lookup.slots[index] - 1), row, states->width)) {
        index = hash_next(&states->lookup, index);
    }
    return &states->lookup.slots[index];
}

/* ---- Choosing an index ---- */

/* Over the `count` words on their way into the table, and its rows unless they are known to be in the box. */
static Interval column_bounds(const States *states, int32_t column, const int32_t *arrivals, int32_t count) {
    int32_t low = arrivals[0], high = arrivals[0];
    for (int32_t i = 0; i < count + (states->is_dense ? 0 : states->count); i++) {
        int32_t word = i < count ? arrivals[i] : states_row(states, i - count)[column];
        low = word < low ? word : low;
        high = word > high ? word : high;
    }
    return (Interval){low, high};
}

/* Keeps what the extent had, and adds a margin on each side that has been passed. */
static Interval widened_extent(Extent extent, Interval needed, const Extent *hint) {
    if (extent.span == 0 && hint && hint->span) extent = *hint;
    if (extent.span == 0) return needed;
    Interval bounds = {extent.low, (int64_t)extent.low + extent.span - 1};
    int64_t margin = (extent.span + needed.high - needed.low) / 8;
    if (needed.low < bounds.low) bounds.low = needed.low - margin < INT32_MIN ? INT32_MIN : needed.low - margin;
    if (needed.high > bounds.high) bounds.high = needed.high + margin;
    return bounds;
}

/* The states that are about to be looked for: columns or, if there are none, one row. */
typedef struct {
    int32_t *const *columns;
    const int32_t *row;
    int32_t count;
} Arrivals;

/* The number of slots, or 0 if it would pass `limit`. */
static uint32_t fit_box(States *states, Arrivals arrivals, uint64_t limit) {
    uint64_t volume = 1;
    for (int32_t c = states->width - 1; c >= 0; c--) {
        const int32_t *words = arrivals.columns ? arrivals.columns[c] : arrivals.row + c;
        Interval bounds = widened_extent(states->box[c], column_bounds(states, c, words, arrivals.count),
                                         states->hints ? &states->hints[c] : NULL);
        uint64_t span = (uint64_t)(bounds.high - bounds.low + 1);
        if (volume * span > limit) {
            memset(states->box, 0, (size_t)states->width * sizeof *states->box);
            return 0;
        }
        states->box[c] = (Extent){(int32_t)bounds.low, (uint32_t)span, (uint32_t)volume};
        volume *= span;
    }
    return (uint32_t)volume;
}

/* A small hash table is kept emptier, since it stays in the cache. */
static bool hash_has_room(uint64_t slot_count, int64_t rows) {
    return (uint64_t)rows * (slot_count < LARGE_TABLE ? 4 : 2) <= slot_count;
}

static bool rebuild_index(Solver *solver, States *states, Arrivals arrivals) {
    if (!states->box) states->box = solver_zeroed(solver, (uint64_t)states->width, sizeof *states->box);
    if (!states->box) return false;
    int64_t rows = (int64_t)states->count + arrivals.count;
    uint64_t limit =
        (uint64_t)(rows > states->peak ? rows : states->peak) * SLOTS_PER_ROW + (states->hints ? SMALL_BOX : TINY_BOX);
    uint32_t size = states->is_scattered ? 0 : fit_box(states, arrivals, limit < MOST_ROWS ? limit : MOST_ROWS);
    states->is_dense = size > 0;
    if (!states->is_dense) {
        for (size = 16; !hash_has_room(size, rows);) size *= 2;
    }
    solver_note(solver, states->is_dense ? RULEC_SHORTCUT_DENSE : RULEC_SHORTCUT_HASHED);
    solver_release(solver, states->lookup.slots);
    int32_t *slots = solver_zeroed(solver, size, sizeof *slots);
    states->lookup = states->is_dense ? (HashIndex){slots, size, 0} : hash_index_over(slots, size);
    states->is_indexed = slots != NULL;
    if (!slots) return false;
    for (int32_t i = 0; i < states->count; i++) *row_slot(states, states_row(states, i)) = i + 1;
    return solver_spend(solver, (uint64_t)rows * (uint64_t)(3 * states->width + (rows > LARGE_TABLE ? 30 : 2)));
}

static bool needs_index(const States *states, int32_t arriving) {
    return !states->lookup.slots ||
           (!states->is_dense && !hash_has_room(states->lookup.size, (int64_t)states->count + arriving));
}

/* ---- A chunk at a time ---- */

bool column_any(int32_t *column, int32_t count) {
    int32_t any[LANES] = {0}, all = 0;
    for (int32_t i = count; i % LANES; i++) column[i] = 0;
    for (const int32_t *group = column; group < column + count; group += LANES) {
        for (int lane = 0; lane < LANES / 2; lane++) any[lane] |= group[lane] | group[lane + LANES / 2];
    }
    for (int lane = 0; lane < LANES / 2; lane++) all |= any[lane];
    return all;
}

/* A state outside the box gets the top bit of its index, which no index inside has. */
static void add_offsets(uint32_t *restrict indexes, const int32_t *restrict column, Extent extent, int32_t count) {
    const uint32_t low = (uint32_t)extent.low, last = extent.span - 1, stride = extent.stride;
    EACH_LANE(i, count) {
        uint32_t offset = (uint32_t)column[i] - low;
        indexes[i] = (indexes[i] + (offset * stride & ~OUTSIDE)) | ((indexes[i] | offset | (last - offset)) & OUTSIDE);
    }
}

/* False if a state lies outside the box. */
static bool place_in_box(const States *states, int32_t *const *columns, int32_t count, uint32_t *indexes) {
    EACH_LANE(i, count) indexes[i] = 0;
    for (int32_t c = 0; c < states->width; c++) add_offsets(indexes, columns[c], states->box[c], count);
    uint32_t all[4] = {0};
    for (int32_t i = count; i % 4; i++) indexes[i] = 0;
    for (const uint32_t *group = indexes; group < indexes + count; group += 4) {
        for (int lane = 0; lane < 4; lane++) all[lane] |= group[lane];
    }
    return !((all[0] | all[1] | all[2] | all[3]) & OUTSIDE);
}

static inline int32_t add_row(States *states, int32_t *const *columns, int32_t index) {
    int32_t *row = states_row(states, states->count);
    for (int32_t c = 0, width = states->width; c < width; c++) row[c] = columns[c][index];
    return ++states->count;
}

static void find_in_array(States *states, int32_t *const *columns, int32_t count, int32_t *indexes) {
    int32_t *slots = states->lookup.slots;
    for (int32_t i = 0; i < count; i++) {
        int32_t *slot = &slots[indexes[i]];
        if (!*slot) *slot = add_row(states, columns, i);
        indexes[i] = *slot - 1;
    }
}

static void mix_column(uint32_t *restrict hashes, const int32_t *restrict column, int32_t count) {
    EACH_LANE(i, count) hashes[i] = hash_step(hashes[i], column[i]);
}

RULEC_ALWAYS_INLINE void probe_chunk(States *states, int32_t *const *columns, int32_t count, int32_t *indexes,
                                     int32_t width) {
    const HashIndex lookup = states->lookup;
    int32_t *slots = lookup.slots, *rows = states->rows, rows_held = states->count;
    for (int32_t i = 0; i < count; i++) {
        uint32_t at = hash_first(&lookup, (uint32_t)indexes[i]);
        int32_t found = slots[at];
        for (; found; at = hash_next(&lookup, at), found = slots[at]) {
            const int32_t *row = rows + (size_t)(found - 1) * (size_t)width;
            int32_t difference = 0;
            for (int32_t c = 0; c < width; c++) difference |= row[c] ^ columns[c][i];
            if (!difference) break;
        }
        if (!found) {
            for (int32_t c = 0; c < width; c++) rows[(size_t)rows_held * (size_t)width + (size_t)c] = columns[c][i];
            found = slots[at] = ++rows_held;
        }
        indexes[i] = found - 1;
    }
    states->count = rows_held;
}

/* The commonest widths get loops of their own. */
static void find_by_hash(States *states, int32_t *const *columns, int32_t count, int32_t *indexes) {
    EACH_LANE(i, count) indexes[i] = 0;
    for (int32_t c = 0; c < states->width; c++) mix_column((uint32_t *)indexes, columns[c], count);
    switch (states->width) {
    case 1: probe_chunk(states, columns, count, indexes, 1); break;
    case 2: probe_chunk(states, columns, count, indexes, 2); break;
    case 3: probe_chunk(states, columns, count, indexes, 3); break;
    default: probe_chunk(states, columns, count, indexes, states->width); break;
    }
}

bool states_find(Solver *solver, States *states, int32_t *const *columns, int32_t count, int32_t *indexes) {
    if (!states_reserve(solver, states, count)) return false;
    if (needs_index(states, count) ||
        (states->is_dense && !place_in_box(states, columns, count, (uint32_t *)indexes))) {
        if (!rebuild_index(solver, states, (Arrivals){columns, NULL, count})) return false;
        if (states->is_dense) place_in_box(states, columns, count, (uint32_t *)indexes);
    }
    states->is_indexed = true;
    (states->is_dense ? find_in_array : find_by_hash)(states, columns, count, indexes);
    int32_t cost = states->is_dense ? 1 : states->count > LARGE_TABLE ? 60 : 3;
    solver->work += (uint64_t)count * (uint64_t)(cost + states->width / 2);
    return true;
}

bool states_append(Solver *solver, States *states, int32_t *const *columns, int32_t count, int32_t *indexes) {
    if (!states_reserve(solver, states, count)) return false;
    int32_t *rows = states_row(states, states->count);
    for (size_t c = 0, width = (size_t)states->width; c < width; c++) {
        const int32_t *column = columns[c];
        for (size_t i = 0; i < (size_t)count; i++) rows[i * width + c] = column[i];
    }
    for (int32_t i = 0, first = states->count; i < count; i++) indexes[i] = first + i;
    states->count += count;
    return true;
}

/* ---- A row at a time ---- */

int32_t states_find_row(Solver *solver, States *states, const int32_t *row) {
    if (!states_reserve(solver, states, 1)) return -1;
    if (needs_index(states, 1) || (states->is_dense && !is_in_box(states, row))) {
        if (!rebuild_index(solver, states, (Arrivals){NULL, row, 1})) return -1;
    }
    solver->work += 10;
    states->is_indexed = true;
    int32_t *slot = row_slot(states, row);
    if (!*slot) {
        rulec_move_bytes(states_row(states, states->count), row, (size_t)states->width * sizeof *row);
        *slot = ++states->count;
    }
    return *slot - 1;
}

int32_t *states_append_row(Solver *solver, States *states, const void *weight) {
    if (!states_reserve(solver, states, 1)) return NULL;
    weights_add(solver, weight_at(solver, states->weights, states->count), weight, solver->one, 1);
    return states_row(states, states->count++);
}

bool states_add(Solver *solver, States *states, const int32_t *row, const void *weight) {
    int32_t index = states_find_row(solver, states, row);
    if (index >= 0) weights_add(solver, weight_at(solver, states->weights, index), weight, solver->one, 1);
    return index >= 0;
}

int32_t states_index(const States *states, const int32_t *row) {
    return states->lookup.slots && (!states->is_dense || is_in_box(states, row)) ? *row_slot(states, row) - 1 : -1;
}

/* ---- Whole tables ---- */

Tiny states_mass(const Solver *solver, const States *states) {
    Tiny tiny = {0, 0};
    if (solver->arithmetic->is_tiny) {
        for (int32_t i = 0; i < states->count; i++) tiny = tiny_sum(tiny, ((const Tiny *)states->weights)[i]);
        return tiny;
    }
    double mass = 0;
    for (int32_t i = 0; i < states->count; i++) {
        mass += solver->arithmetic->approximate(weight_at(solver, states->weights, i));
    }
    return tiny_of(mass);
}

void states_clear(Solver *solver, States *states) {
    if (states->count > states->peak) states->peak = states->count;
    if (states->capacity > LARGE_TABLE) states_free(solver, states);
    if (states->count == 0) return;
    if (states->is_weighted) weights_clear(solver, states->weights, states->count);
    if (states->is_indexed && states->lookup.size <= 64 * (uint32_t)states->count + 64) {
        rulec_zero_bytes(states->lookup.slots, states->lookup.size * sizeof *states->lookup.slots);
    } else if (states->is_indexed) {
        /* Backwards, so that no search passes a slot that has been emptied. */
        for (int32_t i = states->count - 1; i >= 0; i--) *row_slot(states, states_row(states, i)) = 0;
    }
    states->count = 0;
    states->is_indexed = false;
}

void states_free(Solver *solver, States *states) {
    solver_release(solver, states->rows);
    solver_release(solver, states->weights);
    solver_release(solver, states->lookup.slots);
    solver_release(solver, states->box);
    *states = (States){.width = states->width, .is_weighted = states->is_weighted, .hints = states->hints};
}
