/* loop.c: runs a loop breadth first for as long as it keeps coming to new states, and from then on as a Markov chain.
 *
 * The frontier is all the states that have run the same number of iterations. Nothing before it need be remembered,
 * which suits a battle whose every round costs the same number of men. But if states recur, the body would be run for
 * them again and again, and for ever if there is a cycle. */
#include "toolkit/solver/run/chain.h"
#include "toolkit/solver/run/drift.h"

#include <stdlib.h>

enum {
    SAMPLES = 8,
    FEW_ITERATIONS_LEFT = 3,
    LEAST_PROBE = 300000,       /* Work that may go on finding out whether a loop's states have an end. */
    EXACT_PROBE = 300000000,    /* Likewise where the answer must otherwise be an error. */
    HOPELESS_PATIENCE = 5000000 /* Work for a loop with no way out, in which it may yet meet a fault. */
};

#define PATIENCE UINT64_C(300000000) /* Work after which a loop that is getting nowhere is given up. */
#define EXACT_NEGLIGIBLE 1e-30

typedef struct {
    Solver *solver;
    Draw *loop;
    States frontier, next;
    States seen; /* The frontier as it was when `iterations` was last a power of two. */
    int64_t iterations;
    uint64_t first_work;
    int64_t drifted; /* Further iterations that a state may have run in drifting. */
} LoopRun;

static uint64_t work_done(const LoopRun *loop_run) { return solver_work(loop_run->solver) - loop_run->first_work; }

static bool check_guess(const LoopRun *loop_run) {
    Solver *solver = loop_run->solver;
    double iterations = (double)(loop_run->iterations + loop_run->drifted);
    if (!solver->has_slow_sums || iterations <= loop_run->loop->plan->graph->iterations) return true;
    solver->guesses.trusts_slow_sums = false;
    return solver_guessed_wrong(solver);
}

static bool run_frontier(LoopRun *loop_run) {
    Solver *solver = loop_run->solver;
    solver_note(solver, RULEC_SHORTCUT_FRONTIERS);
    /* The first round of a battle may be unlike the rest. */
    if (loop_run->loop->node->op == OP_WHILE && loop_run->iterations < 2 && !loop_run->drifted)
        loop_run->drifted = drift_frontier(solver, loop_run->loop->plan, &loop_run->frontier);
    if ((loop_run->iterations & (loop_run->iterations - 1)) == 0) {
        states_clear(solver, &loop_run->seen);
        for (int32_t i = 0; i < loop_run->frontier.count && !solver->failed; i++) {
            states_find_row(solver, &loop_run->seen, states_row(&loop_run->frontier, i));
        }
    }
    if (!run_plan(solver, loop_run->loop->plan, &loop_run->frontier, &loop_run->next, &loop_run->loop->results))
        return false;
    States emptied = loop_run->frontier;
    states_clear(solver, &emptied);
    loop_run->frontier = loop_run->next;
    loop_run->next = emptied;
    loop_run->iterations++;
    return check_guess(loop_run) && solver_spend(solver, 50);
}

/* Brent's way of finding a cycle, on a few states of the frontier. */
static bool states_recur(const LoopRun *loop_run) {
    int32_t count = loop_run->frontier.count, samples = count < SAMPLES ? count : SAMPLES, found = 0;
    for (int64_t i = 0; i < samples; i++) {
        found += states_has(&loop_run->seen,
                            states_row(&loop_run->frontier, (int32_t)((2 * i + 1) * count / (2 * samples))));
    }
    return found > 0 && 4 * found >= samples && !runs_trials(loop_run->solver);
}

static bool start_chain(LoopRun *loop_run, Chain *chain) {
    const States *frontier = &loop_run->frontier;
    bool succeeds = chain_start(loop_run->solver, loop_run->loop, chain);
    for (int32_t i = 0; succeeds && i < frontier->count; i++) {
        succeeds = chain_add(chain, states_row(frontier, i), weight_at(loop_run->solver, frontier->weights, i));
    }
    return succeeds;
}

/* ---- `while` ---- */

/* Ends the loop exactly, if all its states can be found within the budget. Otherwise the frontier is as it was. */
static bool try_chain(LoopRun *loop_run, uint64_t budget) {
    Solver *solver = loop_run->solver;
    Chain chain;
    int64_t iterations = loop_run->iterations;
    uint64_t limit = budget > UINT64_MAX - solver_work(solver) ? UINT64_MAX : solver_work(solver) + budget;
    if (start_chain(loop_run, &chain) && chain_explore(&chain, limit, &iterations)) {
        solver_note(solver, RULEC_SHORTCUT_CHAIN);
        states_clear(solver, &loop_run->frontier);
        loop_run->iterations = iterations;
        if (check_guess(loop_run) && chain_absorb(&chain)) chain_deliver(&chain, &loop_run->loop->results);
    }
    chain_free(&chain);
    return !solver->failed;
}

static bool is_bounded(const Graph *body) {
    for (int32_t i = 0; i < body->inputs.count; i++) {
        if (body->inputs.items[i]->is_unbounded) return false;
    }
    return true;
}

/* Whether some value that it carries has no bound at all, rather than a far one. */
static bool has_open_range(const Graph *body) {
    for (int32_t i = 0; i < body->inputs.count; i++) {
        const Node *input = body->inputs.items[i];
        bool is_open = input->low > input->high || input->low == INT32_MIN || input->high == INT32_MAX;
        if (input->is_unbounded && is_open) return true;
    }
    return false;
}

/* What is left is too little to matter, but it is let go only if the loop's states seem to have no end. */
static bool truncate_loop(LoopRun *loop_run) {
    Solver *solver = loop_run->solver;
    bool is_exact = solver->arithmetic->is_exact;
    if (runs_trials(solver)) return true;
    if (!try_chain(loop_run, work_done(loop_run) + (is_exact ? EXACT_PROBE : LEAST_PROBE))) return false;
    if (loop_run->frontier.count == 0) return true;
    if (is_exact) {
        return solver_fail(solver, draw_place(solver, loop_run->loop->node), RULEC_ENDLESS,
                           "the outcomes of this loop have no end, so they cannot all be given exactly; "
                           "give it a last lap, or use `odds` without `--fractions`");
    }
    solver->was_truncated = true;
    solver_note(solver, RULEC_SHORTCUT_TRUNCATED);
    states_clear(solver, &loop_run->frontier);
    return true;
}

static bool give_up(const LoopRun *loop_run) {
    return solver_fail(loop_run->solver, draw_place(loop_run->solver, loop_run->loop->node), RULEC_ENDLESS,
                       "this loop may never end, or is too long to solve: it keeps coming to new states, and is no "
                       "nearer to its end; if it does end, `sim` can play it");
}

/* The mass below which a loop that starts with so much is truncated. */
static Tiny negligible_mass(const Solver *solver, Tiny mass) {
    Tiny share = solver->arithmetic->is_exact ? tiny_of(EXACT_NEGLIGIBLE) : solver->guesses.negligible;
    Tiny negligible = tiny_value(mass) < 1 ? tiny_product(mass, share) : share;
    bool underflows = !solver->arithmetic->is_tiny && tiny_value(negligible) < LEAST_PROBABILITY;
    return underflows ? tiny_of(LEAST_PROBABILITY) : negligible;
}

/* For a loop whose states may have no end. Work on chains that come to nothing stays in step with the rest. */
static bool run_unbounded(LoopRun *loop_run) {
    Solver *solver = loop_run->solver;
    Tiny mass = states_mass(solver, &loop_run->frontier), earlier_mass = mass,
         negligible = negligible_mass(solver, mass);
    uint64_t next_chain = 0, next_look = PATIENCE;
    bool may_run_away = !solver->always_ends && has_open_range(loop_run->loop->plan->graph);
    while (loop_run->frontier.count > 0 && run_frontier(loop_run)) {
        uint64_t work = work_done(loop_run);
        mass = states_mass(solver, &loop_run->frontier);
        if (loop_run->frontier.count > 0 && tiny_less(mass, negligible)) return truncate_loop(loop_run);
        if (loop_run->loop->plan->graph->never_ends && work > HOPELESS_PATIENCE)
            return fail_endless(solver, loop_run->loop);
        if (work >= next_look && may_run_away) {
            /* One state alone is most likely a long count. */
            uint64_t patience = loop_run->frontier.count > 1 ? PATIENCE : 16 * PATIENCE;
            if (next_look > patience && tiny_less(earlier_mass, tiny_times(mass, 2))) return give_up(loop_run);
            earlier_mass = mass;
            next_look = 2 * work;
        }
        if (work >= next_chain && states_recur(loop_run)) {
            if (!try_chain(loop_run, work + LEAST_PROBE)) return false;
            next_chain = 2 * work_done(loop_run);
        }
    }
    return !solver->failed;
}

static bool run_while(LoopRun *loop_run) {
    Solver *solver = loop_run->solver;
    const States *entry = &loop_run->loop->entry;
    for (int32_t i = 0; i < entry->count; i++) {
        if (!states_add(solver, &loop_run->frontier, states_row(entry, i), weight_at(solver, entry->weights, i)))
            return false;
    }
    if (!is_bounded(loop_run->loop->plan->graph)) return run_unbounded(loop_run);
    while (loop_run->frontier.count > 0 && run_frontier(loop_run)) {
        if (states_recur(loop_run)) return try_chain(loop_run, UINT64_MAX);
    }
    return !solver->failed;
}

/* ---- `for` ---- */

/* States that have more iterations to run start sooner, so that all end together and none needs to count. */
typedef struct {
    uint32_t iterations;
    int32_t row;
} Start;

typedef struct {
    LoopRun *loop_run;
    Start *starts;
    int32_t started;
    uint32_t iterations_left;
    Chain *chain; /* Once states recur. */
} Countdown;

static int by_iterations(const void *a, const void *b) {
    const Start *left = a, *right = b;
    return left->iterations != right->iterations ? rulec_order(right->iterations, left->iterations)
                                                 : rulec_order(left->row, right->row);
}

static uint32_t next_start(const Countdown *countdown) {
    return countdown->started < countdown->loop_run->loop->entry.count
               ? countdown->starts[countdown->started].iterations
               : 0;
}

static bool start_states(Countdown *countdown) {
    Solver *solver = countdown->loop_run->solver;
    const States *entry = &countdown->loop_run->loop->entry;
    for (; countdown->started < entry->count && next_start(countdown) == countdown->iterations_left;
         countdown->started++) {
        int32_t index = countdown->starts[countdown->started].row;
        const int32_t *row = states_row(entry, index);
        const void *weight = weight_at(solver, entry->weights, index);
        if (countdown->loop_run->iterations > 0) solver_note(solver, RULEC_SHORTCUT_LATE_START);
        if (!(countdown->chain ? chain_add(countdown->chain, row, weight)
                               : states_add(solver, &countdown->loop_run->frontier, row, weight))) {
            return false;
        }
    }
    return !solver->failed;
}

/* Whether the mass in a chain is too little for further iterations to change any answer. */
static bool has_underflowed(const Chain *chain) {
    const Level *first = chain->levels;
    double mass = 0;
    for (int32_t i = 0; i < first->nodes.count; i++) {
        mass += chain->solver->arithmetic->approximate(weight_at(chain->solver, first->mass, i));
    }
    bool is_closed = first->explored == first->nodes.count;
    if (mass == 0) return true;
    if (!is_closed || mass >= LEAST_PROBABILITY || !weights_are_doubles(chain->solver)) return false;
    chain->solver->underflowed = true;
    return true;
}

/* Sends the states that have run all their iterations to the loop's results. */
static bool deliver_finished(const LoopRun *loop_run, const States *states, const void *weights) {
    Solver *solver = loop_run->solver;
    const Plan *plan = loop_run->loop->plan;
    const Nodes finish = plan->graph->finish;
    int32_t *result = solver_zeroed(solver, (uint64_t)finish.count + 1, sizeof *result);
    for (int32_t i = 0; i < states->count && !solver->failed; i++) {
        const int32_t *row = states_row(states, i);
        const void *weight = weight_at(solver, weights, i);
        if (weight_is_zero(solver, weight)) continue;
        if (plan->has_groups) result[0] = *row++;
        for (int32_t j = 0; j < finish.count; j++) {
            const Node *node = finish.items[j];
            result[plan->has_groups + j] = node->op == OP_CONSTANT ? node->detail : row[node->position];
        }
        states_add(solver, &loop_run->loop->results, result, weight);
    }
    solver_release(solver, result);
    return !solver->failed;
}

/* A recorded move of an inner loop is one for each start and end of it, which may be far more work than running it.
 */
static bool has_inner_loop(const Plan *plan) {
    for (int32_t i = 0; i < plan->stage_count; i++) {
        if (plan->stages[i].draw && op_is_loop(plan->stages[i].draw->node->op)) return true;
    }
    return false;
}

/* Runs the iterations up to the next start. Gives whether they all could be run so. */
static bool run_accumulation(Countdown *countdown) {
    LoopRun *loop_run = countdown->loop_run;
    uint32_t iterations = countdown->iterations_left - next_start(countdown);
    uint32_t done = iterations > FEW_ITERATIONS_LEFT
                        ? accumulate_iterations(loop_run->solver, loop_run->loop, &loop_run->frontier, iterations)
                        : 0;
    countdown->iterations_left -= done;
    loop_run->iterations += done;
    return check_guess(loop_run) && done == iterations;
}

static bool count_down(Countdown *countdown, Chain *chain) {
    LoopRun *loop_run = countdown->loop_run;
    bool may_replay = !has_inner_loop(loop_run->loop->plan),
         has_offset = may_replay && loop_run->loop->plan->graph->accumulator && !is_scouting(loop_run->solver);
    while (start_states(countdown) && countdown->iterations_left > 0) {
        if (has_offset && !countdown->chain && countdown->iterations_left > FEW_ITERATIONS_LEFT) {
            has_offset = run_accumulation(countdown);
            continue;
        }
        if (countdown->chain ? loop_run->iterations % 64 == 0 && has_underflowed(chain)
                             : loop_run->frontier.count == 0) {
            countdown->iterations_left = next_start(countdown);
            continue;
        }
        countdown->iterations_left--;
        if (countdown->chain) {
            loop_run->iterations++;
            if (!check_guess(loop_run) || !chain_iterate(chain)) return false;
        } else if (!run_frontier(loop_run)) {
            return false;
        } else if (may_replay && countdown->iterations_left > FEW_ITERATIONS_LEFT && states_recur(loop_run)) {
            solver_note(loop_run->solver, RULEC_SHORTCUT_REPLAYED);
            countdown->chain = chain;
            if (!start_chain(loop_run, chain)) return false;
        }
    }
    return !loop_run->solver->failed;
}

static bool run_for(LoopRun *loop_run) {
    Solver *solver = loop_run->solver;
    const States *entry = &loop_run->loop->entry;
    Countdown countdown = {.loop_run = loop_run,
                           .starts = solver_zeroed(solver, (uint64_t)entry->count, sizeof(Start))};
    if (!countdown.starts) return false;
    for (int32_t i = 0; i < entry->count; i++) {
        countdown.starts[i] = (Start){(uint32_t)states_row(entry, i)[entry->width - 1], i};
    }
    qsort(countdown.starts, (size_t)entry->count, sizeof(Start), by_iterations);
    countdown.iterations_left = next_start(&countdown);

    Chain chain;
    bool succeeds = count_down(&countdown, &chain);
    if (countdown.chain) {
        succeeds = succeeds && deliver_finished(loop_run, &chain.levels->nodes, chain.levels->mass) &&
                   chain_deliver(&chain, &loop_run->loop->results);
        chain_free(&chain);
    } else {
        succeeds = succeeds && deliver_finished(loop_run, &loop_run->frontier, loop_run->frontier.weights);
    }
    solver_release(solver, countdown.starts);
    return succeeds;
}

bool run_loop(Solver *solver, Draw *loop) {
    int32_t width = loop->plan->stages->columns.count;
    LoopRun loop_run = {solver,
                        loop,
                        states_new(width, true),
                        states_new(width, true),
                        states_new(width, false),
                        .first_work = solver_work(solver)};
    bool succeeds = loop->node->op == OP_FOR ? run_for(&loop_run) : run_while(&loop_run);
    states_free(solver, &loop_run.frontier);
    states_free(solver, &loop_run.next);
    states_free(solver, &loop_run.seen);
    return succeeds;
}
