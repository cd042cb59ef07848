/* states.h: a table of distinct states, each a row of words with a weight. Finding a state's row is what merges it. */
#ifndef RULEC_SOLVER_STATES_H
#define RULEC_SOLVER_STATES_H

#include "toolkit/solver/solver.h"

/* States are worked on a chunk at a time, as columns that stay in the processor's cache. Loops over a column run in
 * whole groups of LANES, so that they compile to vector instructions; the words past its count mean nothing. */
enum { CHUNK = 256, LANES = 8 };

#define EACH_LANE(i, count)                                                                                            \
    for (size_t group_ = 0; group_ < (size_t)(count); group_ += LANES)                                                 \
        for (size_t lane_ = 0, i = group_; lane_ < LANES; lane_++, (i)++)

enum { SMALL_BOX = 1 << 15 }; /* Slots of an array that are worth having where the rules hint at its bounds. */

/* Whether any of the words is not 0. It clears those past the count. */
bool column_any(int32_t *column, int32_t count);

/* The values of one column that an array index has room for. */
typedef struct {
    int32_t low;
    uint32_t span, stride;
} Extent;

typedef struct {
    int32_t width, count, capacity;
    int32_t *rows;
    bool is_weighted;
    void *weights;

    /* Each slot is a row's index plus one, or 0. Where the columns span a small box the table is dense: there is a slot
     * for each point of the box, and nothing is hashed. */
    HashIndex lookup;
    bool is_dense;
    bool is_scattered; /* Its words are known to be, so no box is tried. */
    bool is_indexed;   /* Its rows were found, not appended. */
    Extent *box;
    const Extent *hints; /* The values that each column is likely to take, where those are few; or NULL. */
    int32_t peak;        /* The most rows that it held before it was last cleared. */
} States;

static inline States states_new(int32_t width, bool is_weighted) {
    return (States){.width = width, .is_weighted = is_weighted};
}

static inline int32_t *states_row(const States *states, int32_t index) {
    return states->rows + (size_t)index * (size_t)states->width;
}

/* Makes room for more rows. */
bool states_reserve(Solver *solver, States *states, int64_t more);

/* Sets `indexes` to the rows of up to a chunk of states, given as columns, and adds those that are new with the
 * weight 0. The columns and `indexes` each have room for a chunk. */
bool states_find(Solver *solver, States *states, int32_t *const *columns, int32_t count, int32_t *indexes);
/* Likewise for states that are known to be new. A table that is added to so cannot be searched until it is cleared. */
bool states_append(Solver *solver, States *states, int32_t *const *columns, int32_t count, int32_t *indexes);

/* As `states_find` for one row; -1 after a failure. */
int32_t states_find_row(Solver *solver, States *states, const int32_t *row);
/* As `states_append` for one row, whose words the caller then sets; NULL after a failure. */
int32_t *states_append_row(Solver *solver, States *states, const void *weight);
/* Adds the row if it is new, and adds to its weight. */
bool states_add(Solver *solver, States *states, const int32_t *row, const void *weight);
/* The index of a row, or -1 if it is not there. */
int32_t states_index(const States *states, const int32_t *row);

static inline bool states_has(const States *states, const int32_t *row) { return states_index(states, row) >= 0; }

/* The sum of the weights, roughly. */
Tiny states_mass(const Solver *solver, const States *states);

/* Empties the table, and keeps its memory unless that is large. */
void states_clear(Solver *solver, States *states);
void states_free(Solver *solver, States *states);

#endif
