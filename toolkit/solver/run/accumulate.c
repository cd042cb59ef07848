/* accumulate.c: runs the iterations of a `for` that has an accumulator: a variable that is only added to.
 *
 * What an iteration does is the same for every value of the accumulator, so the chain's nodes leave it out. Each has a
 * row of weights instead, one for each value, and a move is one long multiplication and addition. */
#include "toolkit/solver/run/chain.h"

enum {
    SMALL_MATRIX = 4096,
    MOST_SPARSE = 12, /* Cells for each that has any weight. Past that, states are better listed. */
    LOOK_EVERY = 8,
};

/* Each level's `mass` has a row for each node. A node has 0 for the accumulator; an arrival has what the iteration
 * adds. */
typedef struct {
    Solver *solver;
    Level *levels, *arrivals; /* The arrivals are one more level, whose moves lead to the first. */
    int32_t column;
    int32_t *row;
    int64_t low, length; /* The values of the accumulator that a row holds. */
    int64_t least_shift, most_shift;
    int32_t rows; /* In the first level's matrix. */
} Accumulation;

static void *matrix_cell(const Accumulation *sums, const Level *level, int64_t node, int64_t index) {
    return weight_at(sums->solver, level->mass, node * sums->length + index);
}

/* The matrix is all zeros when this is called. It grows by doubling, as its rows get longer with each iteration. */
static bool reserve_matrix(const Accumulation *sums, Level *level) {
    uint64_t cells = 16;
    while (cells < (uint64_t)level->nodes.count * (uint64_t)sums->length) cells *= 2;
    void *mass = solver_weights(sums->solver, level->mass, cells);
    if (mass) level->mass = mass;
    return mass != NULL;
}

static int32_t node_of(const Accumulation *sums, const int32_t *state) {
    States *nodes = &sums->levels->nodes;
    rulec_move_bytes(sums->row, state, (size_t)nodes->width * sizeof *state);
    sums->row[sums->column] = 0;
    return states_find_row(sums->solver, nodes, sums->row);
}

static bool is_dense(int64_t cells, int64_t filled) { return cells <= SMALL_MATRIX + MOST_SPARSE * filled; }

/* False if the frontier is too sparse, or after a failure. */
static bool matrix_from_frontier(Accumulation *sums, const States *frontier) {
    Solver *solver = sums->solver;
    int64_t high = INT32_MIN;
    sums->low = INT32_MAX;
    for (int32_t i = 0; i < frontier->count; i++) {
        int32_t accumulator = states_row(frontier, i)[sums->column];
        sums->low = accumulator < sums->low ? accumulator : sums->low;
        high = accumulator > high ? accumulator : high;
        if (node_of(sums, states_row(frontier, i)) < 0) return false;
    }
    sums->length = high - sums->low + 1;
    sums->rows = sums->levels->nodes.count;
    if (!is_dense(sums->rows * sums->length, frontier->count) || !reserve_matrix(sums, sums->levels)) return false;
    for (int32_t i = 0; i < frontier->count; i++) {
        const int32_t *state = states_row(frontier, i);
        void *weight = matrix_cell(sums, sums->levels, node_of(sums, state), state[sums->column] - sums->low);
        weights_add(solver, weight, weight_at(solver, frontier->weights, i), solver->one, 1);
    }
    return true;
}

static bool frontier_from_matrix(const Accumulation *sums, States *frontier) {
    states_clear(sums->solver, frontier);
    for (int32_t node = 0; node < sums->rows; node++) {
        rulec_move_bytes(sums->row, states_row(&sums->levels->nodes, node), (size_t)frontier->width * sizeof(int32_t));
        for (int64_t index = 0; index < sums->length; index++) {
            const void *weight = matrix_cell(sums, sums->levels, node, index);
            if (weight_is_zero(sums->solver, weight)) continue;
            sums->row[sums->column] = (int32_t)(uint32_t)(sums->low + index);
            if (!states_add(sums->solver, frontier, sums->row, weight)) return false;
        }
    }
    return true;
}

static bool explore(Accumulation *sums) {
    for (Level *level = sums->levels; level < sums->arrivals; level++) {
        int32_t first = level->explored;
        level->explored = level->nodes.count;
        Outlet onward = {&level[1].nodes, &level->onward, NULL}, no_exits = {0};
        if (!run_stage(sums->solver, level->stage, &level->nodes, first, level->explored, onward, no_exits))
            return false;
    }
    for (Level *last = sums->arrivals; last->explored < last->nodes.count; last->explored++) {
        const int32_t *arrival = states_row(&last->nodes, last->explored);
        int32_t shift = arrival[sums->column];
        sums->least_shift = shift < sums->least_shift ? shift : sums->least_shift;
        sums->most_shift = shift > sums->most_shift ? shift : sums->most_shift;
        if (node_of(sums, arrival) < 0) return false;
    }
    return true;
}

static bool move_rows(Accumulation *sums) {
    Solver *solver = sums->solver;
    Level *first = sums->levels, *last = sums->arrivals;
    int64_t length = sums->length;
    for (Level *level = first; level < last; level++) {
        const Moves *moves = &level->onward;
        const void *factors = stage_factors(solver, level->stage);
        if (!reserve_matrix(sums, level + 1)) return false;
        for (int32_t i = 0; i < moves->count; i++) {
            weights_add(solver, matrix_cell(sums, level + 1, moves->targets[i], 0),
                        matrix_cell(sums, level, moves->sources[i], 0), weight_at(solver, factors, moves->picks[i]),
                        length);
        }
        weights_clear(solver, level->mass, level->explored * length);
    }
    sums->low += sums->least_shift;
    sums->length += sums->most_shift - sums->least_shift;
    sums->rows = first->nodes.count;
    if (!reserve_matrix(sums, first)) return false;
    for (int32_t i = 0; i < last->nodes.count; i++) {
        const int32_t *arrival = states_row(&last->nodes, i);
        void *to = matrix_cell(sums, first, node_of(sums, arrival), arrival[sums->column] - sums->least_shift);
        weights_add(solver, to, weight_at(solver, last->mass, i * length), solver->one, length);
    }
    weights_clear(solver, last->mass, last->nodes.count * length);
    return solver_spend(solver, 20);
}

static int64_t count_filled(const Accumulation *sums) {
    int64_t filled = 0;
    for (int64_t i = 0; i < sums->rows * sums->length; i += 3) {
        filled += 3 * !weight_is_zero(sums->solver, matrix_cell(sums, sums->levels, 0, i));
    }
    return filled;
}

static uint32_t run_on_matrices(Accumulation *sums, uint32_t iterations) {
    uint32_t iteration = 0;
    for (; iteration < iterations && explore(sums); iteration++) {
        int64_t growth = sums->most_shift - sums->least_shift, cells = sums->rows * sums->length;
        if (!is_dense(sums->rows * growth, cells + sums->arrivals->nodes.count)) break;
        if (iteration % LOOK_EVERY == 0 && !is_dense(cells, count_filled(sums))) break;
        if (!move_rows(sums)) break;
        solver_note(sums->solver, RULEC_SHORTCUT_ACCUMULATED);
    }
    return iteration;
}

uint32_t accumulate_iterations(Solver *solver, const Draw *loop, States *frontier, uint32_t iterations) {
    Chain chain;
    uint32_t done = 0;
    Accumulation sums = {.solver = solver, .least_shift = INT32_MAX, .most_shift = INT32_MIN};
    sums.column = loop->plan->has_groups + loop->plan->graph->accumulator->position;
    sums.row = solver_zeroed(solver, (uint64_t)frontier->width, sizeof *sums.row);
    if (chain_start(solver, loop, &chain) && sums.row) {
        sums.levels = chain.levels;
        sums.arrivals = &chain.levels[chain.level_count++];
        sums.arrivals->nodes = states_new(frontier->width, false);
        if (matrix_from_frontier(&sums, frontier)) done = run_on_matrices(&sums, iterations);
        if (done > 0 && !solver->failed) frontier_from_matrix(&sums, frontier);
    }
    chain_free(&chain);
    solver_release(solver, sums.row);
    return done;
}
