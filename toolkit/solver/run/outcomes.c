/* outcomes.c: works out a draw's outcomes for each new key, and remembers them. */
#include "toolkit/solver/run/runner.h"

enum { FEW_OUTCOMES = 1000 };

bool draw_add(Solver *solver, Draw *draw, const int32_t *words, const void *weight) {
    if (weight_is_zero(solver, weight)) return true;
    int32_t *row = states_append_row(solver, &draw->outcomes, weight);
    if (row) rulec_move_bytes(row, words, (size_t)draw->outcomes.width * sizeof *row);
    return row && solver_spend(solver, 10);
}

bool draw_run_body(Solver *solver, Draw *draw, const int32_t *inputs) {
    states_clear(solver, &draw->entry);
    states_clear(solver, &draw->results);
    int32_t *row = states_append_row(solver, &draw->entry, solver->one);
    if (!row) return false;
    rulec_move_bytes(row, inputs, (size_t)draw->entry.width * sizeof *row);
    return run_plan(solver, draw->plan, &draw->entry, &draw->results, NULL);
}

static bool run_keyless_region(Solver *solver, Draw *draw) {
    if (!draw_run_body(solver, draw, draw->arguments)) return false;
    States unused = draw->outcomes;
    draw->outcomes = draw->results;
    draw->results = unused;
    return true;
}

static bool learn_one(Solver *solver, Draw *draw, int32_t key) {
    const int32_t *row = states_row(&draw->keys, key);
    for (int32_t i = 0; i < draw->keyed.count; i++) draw->arguments[draw->keyed.items[i]] = row[i];
    switch (draw->node->op) {
    case OP_DIE: return die_outcomes(solver, draw);
    case OP_DICE: return dice_outcomes(solver, draw);
    case OP_REGION: return run_keyless_region(solver, draw);
    case OP_DISTRIBUTION: return item_outcomes(solver, draw);
    case OP_CARD: return card_outcomes(solver, draw);
    case OP_DECK: return deck_outcomes(solver, draw);
    case OP_CHOICE: return solver->director->outcomes(solver, draw);
    case OP_RANK: return rank_outcomes(solver, draw);
    default: return hex_outcomes(solver, draw);
    }
}

/* A counting sort of the body's results by their groups, which number the new keys. */
static bool group_results(Solver *solver, Draw *draw) {
    const States *results = &draw->results;
    States *outcomes = &draw->outcomes;
    int32_t count = draw->keys.count - draw->known, *ends = draw->starts + draw->known + 1;
    if (!states_reserve(solver, outcomes, results->count)) return false;
    for (int32_t key = 0; key < count; key++) ends[key] = 0;
    for (int32_t i = 0; i < results->count; i++) ends[*states_row(results, i)]++;
    for (int32_t key = 0; key < count; key++) {
        int32_t size = ends[key];
        ends[key] = outcomes->count;
        outcomes->count += size;
    }
    for (int32_t i = 0; i < results->count; i++) {
        const int32_t *row = states_row(results, i);
        int32_t index = ends[row[0]]++, *outcome = states_row(outcomes, index);
        for (int32_t c = 0; c < outcomes->width; c++) outcome[c] = row[c + 1];
        weights_add(solver, weight_at(solver, outcomes->weights, index), weight_at(solver, results->weights, i),
                    solver->one, 1);
    }
    return true;
}

/* The body runs once for all the new keys, each of which starts with the weight 1. */
static bool learn_together(Solver *solver, Draw *draw) {
    States *entry = &draw->entry;
    for (int32_t key = draw->known; key < draw->keys.count; key++) {
        int32_t *row = states_append_row(solver, entry, solver->one);
        if (!row) return false;
        row[0] = key - draw->known;
        rulec_move_bytes(row + 1, states_row(&draw->keys, key), (size_t)draw->keys.width * sizeof *row);
    }
    bool is_loop = op_is_loop(draw->node->op);
    if (is_loop) solver_note(solver, RULEC_SHORTCUT_LOOP_BY_KEY);
    bool succeeds = is_loop                         ? run_loop(solver, draw)
                    : draw->node->body->reads_pools ? race_region(solver, draw)
                                                    : run_plan(solver, draw->plan, entry, &draw->results, NULL);
    succeeds = succeeds && group_results(solver, draw);
    states_clear(solver, entry);
    states_clear(solver, &draw->results);
    return succeeds;
}

static bool learn_new_keys(Solver *solver, Draw *draw) {
    int32_t count = draw->keys.count;
    if (count >= draw->start_capacity) {
        int32_t *starts = solver_resize(solver, draw->starts, ((uint64_t)draw->keys.capacity + 1) * sizeof *starts);
        if (!starts) return false;
        starts[0] = 0;
        draw->starts = starts;
        draw->start_capacity = draw->keys.capacity + 1;
    }
    if (draw->plan && draw->plan->has_groups) {
        if (!learn_together(solver, draw)) return false;
    } else {
        for (int32_t key = draw->known; key < count; key++) {
            if (!learn_one(solver, draw, key)) return false;
            draw->starts[key + 1] = draw->outcomes.count;
        }
    }
    for (; draw->known < count; draw->known++) {
        const int32_t *start = &draw->starts[draw->known];
        solver->arithmetic->reduce(solver->arithmetic, weight_at(solver, draw->outcomes.weights, start[0]),
                                   (size_t)(start[1] - start[0]));
    }
    if (draw->outcomes.count <= FEW_OUTCOMES) {
        solver->arithmetic->align(solver->arithmetic, draw->outcomes.weights, (size_t)draw->outcomes.count);
    }
    return true;
}

bool draw_learn(Solver *solver, Draw *draw) {
    solver->learning++;
    bool succeeds = learn_new_keys(solver, draw);
    solver->learning--;
    return succeeds;
}

void draw_forget(Solver *solver, Draw *draw) {
    states_clear(solver, &draw->keys);
    states_clear(solver, &draw->outcomes);
    draw->known = 0;
}
