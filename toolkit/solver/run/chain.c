/* chain.c: finds the nodes and moves of a chain, and runs iterations on them. */
#include "toolkit/solver/run/chain.h"

bool fail_endless(Solver *solver, const Draw *loop) {
    return solver_fail(solver, draw_place(solver, loop->node), RULEC_ENDLESS,
                       "this loop may never end: it can come to a state from which no roll leads out");
}

bool chain_start(Solver *solver, const Draw *loop, Chain *chain) {
    const Plan *plan = loop->plan;
    *chain = (Chain){.solver = solver, .loop = loop, .exits = states_new(loop->results.width, false)};
    chain->levels = solver_zeroed(solver, (uint64_t)plan->stage_count + 1, sizeof *chain->levels);
    if (!chain->levels) return false;
    chain->level_count = plan->stage_count;
    for (int32_t i = 0; i < plan->stage_count; i++) {
        chain->levels[i].stage = &plan->stages[i];
        chain->levels[i].nodes = states_new(plan->stages[i].columns.count, false);
    }
    return true;
}

static void free_moves(Solver *solver, const Moves *moves) {
    solver_release(solver, moves->sources);
    solver_release(solver, moves->targets);
    solver_release(solver, moves->picks);
}

void chain_free(Chain *chain) {
    Solver *solver = chain->solver;
    for (int32_t i = 0; i < chain->level_count; i++) {
        Level *level = &chain->levels[i];
        states_free(solver, &level->nodes);
        free_moves(solver, &level->onward);
        free_moves(solver, &level->leaving);
        solver_release(solver, level->mass);
    }
    solver_release(solver, chain->levels);
    states_free(solver, &chain->exits);
    solver_release(solver, chain->exit_mass);
    solver_release(solver, chain->spare_mass);
}

static bool reserve_mass(Solver *solver, void **mass, const States *nodes) {
    void *larger = solver_weights(solver, *mass, (uint64_t)nodes->capacity);
    if (larger) *mass = larger;
    return larger != NULL;
}

bool chain_add(Chain *chain, const int32_t *row, const void *weight) {
    Solver *solver = chain->solver;
    Level *level = chain->levels;
    int32_t node = states_find_row(solver, &level->nodes, row);
    if (node < 0 || !reserve_mass(solver, &level->mass, &level->nodes)) return false;
    weights_add(solver, weight_at(solver, level->mass, node), weight, solver->one, 1);
    return true;
}

static Level *level_after(const Chain *chain, const Level *level) {
    return &chain->levels[(level - chain->levels + 1) % chain->level_count];
}

/* Every node was found by a move that can happen, so a fault among the new ones is a real one. */
static bool explore_level(Chain *chain, Level *level) {
    Level *next = level_after(chain, level);
    int32_t first = level->explored;
    level->explored = level->nodes.count;
    return run_stage(chain->solver, level->stage, &level->nodes, first, level->explored,
                     (Outlet){&next->nodes, &level->onward, NULL}, (Outlet){&chain->exits, &level->leaving, NULL}) &&
           reserve_mass(chain->solver, &next->mass, &next->nodes) &&
           reserve_mass(chain->solver, &chain->exit_mass, &chain->exits);
}

bool chain_explore(Chain *chain, uint64_t work_limit, int64_t *iterations) {
    for (const Level *first = chain->levels; first->explored < first->nodes.count; ++*iterations) {
        if (solver_work(chain->solver) > work_limit) return false;
        for (int32_t i = 0; i < chain->level_count; i++) {
            if (!explore_level(chain, &chain->levels[i])) return false;
        }
    }
    return true;
}

void chain_transfer(const Chain *chain, const Level *level, const Moves *moves, int32_t first, int32_t count,
                    void *to) {
    if (count == 0) return;
    Solver *solver = chain->solver;
    Transfer transfer = {to,
                         level->mass,
                         stage_factors(solver, level->stage),
                         moves->targets + first,
                         moves->sources + first,
                         moves->picks + first,
                         (size_t)count};
    solver->arithmetic->transfer(solver->arithmetic, &transfer);
    solver->work += 5 + (uint64_t)count;
}

bool chain_iterate(Chain *chain) {
    Solver *solver = chain->solver;
    Level *first = chain->levels;
    for (Level *level = first; level < first + chain->level_count; level++) {
        Level *next = level_after(chain, level);
        if (!explore_level(chain, level)) return false;
        if (next == first && !reserve_mass(solver, &chain->spare_mass, &first->nodes)) return false;
        chain_transfer(chain, level, &level->onward, 0, level->onward.count,
                       next == first ? chain->spare_mass : next->mass);
        chain_transfer(chain, level, &level->leaving, 0, level->leaving.count, chain->exit_mass);
        weights_clear(solver, level->mass, level->explored);
    }
    void *emptied = first->mass;
    first->mass = chain->spare_mass;
    chain->spare_mass = emptied;
    return solver_spend(solver, 20);
}

bool chain_deliver(Chain *chain, States *results) {
    for (int32_t i = 0; i < chain->exits.count; i++) {
        const void *mass = weight_at(chain->solver, chain->exit_mass, i);
        if (weight_is_zero(chain->solver, mass)) continue;
        if (!states_add(chain->solver, results, states_row(&chain->exits, i), mass)) return false;
    }
    return true;
}
