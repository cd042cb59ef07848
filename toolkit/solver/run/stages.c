/* stages.c: runs a stage over a table of states, a chunk at a time.
 *
 * Each step does one operation for the whole chunk, so the cost of interpreting it is shared among hundreds of
 * states. A draw's outcomes are never all written out: they go through the rest of the stage in chunks, and merge. */
#include "toolkit/solver/run/runner.h"

#define LONG_STAGE 1e9 /* In work. */

enum { MOST_REMEMBERED = 1 << 20 }; /* Keys of a certain draw. */

/* The registers and indexes of a stage that is running. A stage that runs inside it uses `inner`. */
typedef struct Scratch {
    struct Scratch *inner;
    int32_t *words;
    int32_t column_count;
    int32_t **columns, *row; /* For the operands of a step. */
    int32_t width;
    int32_t counting[CHUNK], zeros[CHUNK];
    int32_t keys[CHUNK];                  /* For each state of the chunk that was loaded. */
    int32_t parents[CHUNK], picks[CHUNK]; /* For each outcome: its state in that chunk, and its row in the draw. */
    int32_t gone[CHUNK];                  /* Likewise, whether it has left by an exit. */
    int32_t chosen[CHUNK], chosen_parents[CHUNK], chosen_picks[CHUNK], indexes[CHUNK];
} Scratch;

typedef struct {
    Solver *solver;
    Stage *stage;
    Scratch *scratch;
    Outlet onward, exits;

    /* The weight of outcome i is weights[first + parents[i]] * factors[picks[i]]. */
    const void *weights, *factors;
    int32_t first;
    const int32_t *parents, *picks;
    bool any_gone;
    bool are_trials; /* Instead, each outcome is one trial of scouting. */
} Run;

static int32_t *column(const Run *run, int32_t index) { return run->scratch->words + (size_t)index * CHUNK; }

static int32_t *const *columns_of(const Run *run, const int32_t *registers, int32_t count) {
    for (int32_t i = 0; i < count; i++) run->scratch->columns[i] = column(run, registers[i]);
    return run->scratch->columns;
}

static void gather(int32_t *restrict to, const int32_t *restrict from, size_t stride, const int32_t *indexes,
                   int32_t count) {
    int32_t i = 0;
    for (; i + 4 <= count; i += 4) {
        for (int32_t lane = 0; lane < 4; lane++) to[i + lane] = from[(size_t)indexes[i + lane] * stride];
    }
    for (; i < count; i++) to[i] = from[(size_t)indexes[i] * stride];
}

/* ---- Sending states on ---- */

static bool record_moves(Solver *solver, Moves *moves, int32_t first, const Transfer *transfer, int32_t *const *gains) {
    int64_t wanted = (int64_t)moves->count + (int64_t)transfer->count;
    if (wanted > moves->capacity) {
        if (wanted > INT32_MAX / 2) return solver_lacks_memory(solver);
        int32_t **arrays[] = {&moves->sources, &moves->targets, &moves->picks, &moves->gains};
        for (int i = 0; i < 3 + moves->has_gains; i++) {
            int32_t *larger = solver_resize(solver, *arrays[i], 2 * (uint64_t)wanted * sizeof *larger);
            if (!larger) return false;
            *arrays[i] = larger;
        }
        moves->capacity = (int32_t)(2 * wanted);
    }
    int32_t *sources = moves->sources + moves->count;
    for (size_t i = 0; i < transfer->count; i++) sources[i] = first + transfer->sources[i];
    rulec_move_bytes(moves->targets + moves->count, transfer->targets, transfer->count * sizeof *sources);
    rulec_move_bytes(moves->picks + moves->count, transfer->picks, transfer->count * sizeof *sources);
    if (moves->has_gains) rulec_move_bytes(moves->gains + moves->count, *gains, transfer->count * sizeof *sources);
    moves->count = (int32_t)wanted;
    return true;
}

/* The scratch `columns` hold the states. Of their `total`, it sends `count`: all, or those that are `chosen`. */
static bool send(Run *run, Outlet outlet, bool merges, int32_t count, int32_t total) {
    Solver *solver = run->solver;
    Scratch *scratch = run->scratch;
    Transfer transfer = {
        .targets = scratch->indexes, .sources = run->parents, .picks = run->picks, .count = (size_t)count};
    if (count < total) {
        for (int32_t c = 0; c < outlet.states->width + (outlet.moves && outlet.moves->has_gains); c++) {
            int32_t *spare = column(run, run->stage->register_count + c);
            gather(spare, scratch->columns[c], 1, scratch->chosen, count);
            scratch->columns[c] = spare;
        }
        gather(scratch->chosen_parents, run->parents, 1, scratch->chosen, count);
        gather(scratch->chosen_picks, run->picks, 1, scratch->chosen, count);
        transfer.sources = scratch->chosen_parents;
        transfer.picks = scratch->chosen_picks;
    }
    if (!(merges || run->are_trials ? states_find : states_append)(solver, outlet.states, scratch->columns, count,
                                                                   scratch->indexes))
        return false;
    solver->work += 30 + 2 * (uint64_t)count;
    if (outlet.moves)
        return record_moves(solver, outlet.moves, run->first, &transfer, scratch->columns + outlet.states->width);
    transfer.to = outlet.states->weights;
    transfer.from = weight_at(solver, run->weights, run->first);
    transfer.factors = run->factors;
    if (run->are_trials) {
        transfer.from = transfer.factors = solver->one;
        transfer.sources = transfer.picks = scratch->zeros;
    }
    solver->arithmetic->transfer(solver->arithmetic, &transfer);
    return true;
}

/* ---- Steps ---- */

static bool run_check(Run *run, const Step *step, int32_t count) {
    int32_t *failing = column(run, step->operands[0]);
    if (!column_any(failing, count)) return true;
    for (int32_t i = 0; i < count; i++) {
        if (!failing[i] || (run->any_gone && run->scratch->gone[i])) continue;
        for (int32_t j = 1; j < step->node->count; j++) run->scratch->row[j - 1] = column(run, step->operands[j])[i];
        return fail_check(run->solver, step->node, run->scratch->row);
    }
    return true;
}

/* States that leave stay in the chunk, marked as gone, until the stage ends. */
static bool take_exit(Run *run, const Step *step, int32_t count) {
    Scratch *scratch = run->scratch;
    int32_t *condition = column(run, step->operands[0]);
    if (!column_any(condition, count)) return true;
    if (!run->any_gone) EACH_LANE(i, count) scratch->gone[i] = 0;
    run->any_gone = true;
    int32_t leaving = 0;
    for (int32_t i = 0; i < count; i++) {
        scratch->chosen[leaving] = i;
        leaving += (condition[i] != 0) & !scratch->gone[i];
        scratch->gone[i] |= condition[i];
    }
    if (leaving == 0) return true;
    bool has_groups = run->stage->has_groups;
    columns_of(run, step->operands + !has_groups, step->node->count - !has_groups);
    if (has_groups) scratch->columns[0] = column(run, run->stage->sinks.items[0]);
    return send(run, run->exits.doors ? run->exits.doors[step->node->detail] : run->exits, true, leaving, count);
}

/* States that have left may hold anything, so they are given the key of one that has not. False if all have left. */
static bool replace_keys_of_gone(const Run *run, int32_t width, int32_t count) {
    Scratch *scratch = run->scratch;
    int32_t staying = 0;
    while (staying < count && scratch->gone[staying]) staying++;
    if (staying == count) return false;
    for (int32_t i = 0; i < count; i++) scratch->chosen[i] = scratch->gone[i] ? staying : i;
    for (int32_t c = 0; c < width; c++) {
        int32_t *spare = column(run, run->stage->register_count + c);
        gather(spare, scratch->columns[c], 1, scratch->chosen, count);
        scratch->columns[c] = spare;
    }
    return true;
}

/* A certain draw has one outcome for each key, so the row of the key is that of the outcome. */
static bool look_up(Run *run, const Step *step, int32_t count) {
    Solver *solver = run->solver;
    Draw *draw = step->node->lookup;
    int32_t *rows = column(run, step->target), **keys = run->scratch->columns;
    for (int32_t c = 0; c < draw->keyed.count; c++) keys[c] = column(run, step->operands[draw->keyed.items[c]]);
    if (run->any_gone && !replace_keys_of_gone(run, draw->keyed.count, count)) {
        EACH_LANE(i, count) rows[i] = -1;
        return true;
    }
    if (draw->known > MOST_REMEMBERED) draw_forget(solver, draw);
    solver_note(solver, RULEC_SHORTCUT_LOOKED_UP);
    return states_find(solver, &draw->keys, keys, count, rows) &&
           (draw->keys.count == draw->known || draw_learn(solver, draw));
}

static void read_result(const Run *run, const Step *step, int32_t count) {
    const States *outcomes = &step->node->operands[0]->lookup->outcomes;
    const int32_t *rows = column(run, step->operands[0]);
    int32_t *words = column(run, step->target);
    if (rows[0] < 0) {
        EACH_LANE(i, count) words[i] = 0;
    } else {
        gather(words, outcomes->rows + step->node->detail, (size_t)outcomes->width, rows, count);
    }
}

static bool run_steps(Run *run, Steps steps, int32_t count) {
    for (const Step *step = steps.items, *end = steps.count ? step + steps.count : step; step != end; step++) {
        const Node *node = step->node;
        if (node->op == OP_CHECK || node->op == OP_EXIT) {
            if (!(node->op == OP_CHECK ? run_check : take_exit)(run, step, count)) return false;
        } else if (node->lookup) {
            if (!look_up(run, step, count)) return false;
        } else if (node->op == OP_RESULT) {
            read_result(run, step, count);
        } else {
            int32_t *const *operands = columns_of(run, step->operands, node->count);
            operate_on_columns(run->solver, node, operands, count, column(run, step->target), run->scratch->row);
        }
    }
    return !run->solver->failed;
}

static bool finish_chunk(Run *run, int32_t count) {
    const Stage *stage = run->stage;
    run->any_gone = false;
    if (!run_steps(run, stage->after, count)) return false;
    int32_t staying = run->any_gone ? 0 : count;
    for (int32_t i = 0; i < count && run->any_gone; i++) {
        run->scratch->chosen[staying] = i;
        staying += !run->scratch->gone[i];
    }
    columns_of(run, stage->sinks.items, stage->sinks.count);
    return (staying == 0 || send(run, run->onward, stage->merges, staying, count)) && solver_spend(run->solver, 20);
}

/* Each register that is not -1 gets a column of the table, from the rows at `indexes`. */
static void load(Run *run, Registers registers, const int32_t *rows, int32_t width, const int32_t *indexes,
                 int32_t count) {
    for (int32_t c = 0; c < registers.count; c++) {
        if (registers.items[c] >= 0) gather(column(run, registers.items[c]), rows + c, (size_t)width, indexes, count);
    }
    run->solver->work += (uint64_t)count * (uint64_t)registers.count / 2;
}

static bool start_chunk(Run *run, const States *source, int32_t first, int32_t count) {
    load(run, run->stage->loads, states_row(source, first), source->width, run->scratch->counting, count);
    run->weights = source->weights;
    run->first = first;
    return run_steps(run, run->stage->before, count);
}

/* ---- Draws ---- */

static bool finish_outcomes(Run *run, int32_t count) {
    const Stage *stage = run->stage;
    for (int32_t c = 0; c < stage->carried_to.count; c++) {
        gather(column(run, stage->carried_to.items[c]), column(run, stage->carried_from.items[c]), 1, run->parents,
               count);
    }
    const States *outcomes = &stage->draw->outcomes;
    load(run, stage->results, outcomes->rows, outcomes->width, run->picks, count);
    run->solver->work += (uint64_t)count * (uint64_t)(2 + stage->carried_to.count) / 2;
    return finish_chunk(run, count);
}

/* Refuses at once what would plainly be refused later, if the other `states` fan out as the chunk's do. */
static bool is_affordable(Run *run, int32_t count, int32_t states) {
    Solver *solver = run->solver;
    const Stage *stage = run->stage;
    const int32_t *starts = stage->draw->starts, *keys = run->scratch->keys;
    int32_t fewest = INT32_MAX;
    for (int32_t i = 0; i < count; i++) {
        if (starts[keys[i] + 1] - starts[keys[i]] < fewest) fewest = starts[keys[i] + 1] - starts[keys[i]];
    }
    double outcomes = (double)fewest * states / (stage->keys.count ? 4 : 1);
    double size = (double)stage->sinks.count * sizeof(int32_t) + (double)solver->arithmetic->size;
    bool keeps_all = !stage->merges && !run->exits.states;
    if (keeps_all && outcomes * size > (double)solver->memory_limit) return solver_lacks_memory(solver);
    return outcomes * 5 < (double)solver->work_limit || solver_lacks_time(solver);
}

static bool draw_for_trials(Run *run, int32_t count) {
    Scratch *scratch = run->scratch;
    const int32_t *starts = run->stage->draw->starts;
    int32_t filled = 0;
    run->are_trials = true;
    for (int32_t i = 0; i < count; i++) {
        int32_t first = starts[scratch->keys[i]], outcomes = starts[scratch->keys[i] + 1] - first;
        for (int32_t trials = outcomes ? trials_in(run->weights, run->first + i) : 0; trials > 0; trials--) {
            scratch->parents[filled] = i;
            scratch->picks[filled++] = first + scout_roll(run->solver, outcomes);
            if (filled < CHUNK) continue;
            if (!finish_outcomes(run, filled)) return false;
            filled = 0;
        }
    }
    return filled == 0 || finish_outcomes(run, filled);
}

static bool draw_chunk(Run *run, int32_t count, int32_t states_left) {
    Scratch *scratch = run->scratch;
    Draw *draw = run->stage->draw;
    int32_t *const *keys = columns_of(run, run->stage->keys.items, run->stage->keys.count);
    if (!states_find(run->solver, &draw->keys, keys, count, scratch->keys)) return false;
    if (draw->keys.count - draw->known < count) solver_note(run->solver, RULEC_SHORTCUT_REMEMBERED);
    if (draw->keys.count > draw->known && !draw_learn(run->solver, draw)) return false;
    run->factors = draw->outcomes.weights;
    run->parents = scratch->parents;
    run->picks = scratch->picks;
    if (runs_trials(run->solver) && !run->onward.moves) return draw_for_trials(run, count);
    if (run->first == 0 && !is_affordable(run, count, states_left)) return false;

    const int32_t *starts = draw->starts;
    int32_t filled = 0;
    for (int32_t i = 0; i < count; i++) {
        for (int32_t pick = starts[scratch->keys[i]], end = starts[scratch->keys[i] + 1]; pick < end; pick++) {
            scratch->parents[filled] = i;
            scratch->picks[filled++] = pick;
            if (filled < CHUNK) continue;
            if (!finish_outcomes(run, filled)) return false;
            filled = 0;
        }
    }
    return filled == 0 || finish_outcomes(run, filled);
}

static int32_t chunk_size(int32_t first, int32_t last) { return last - first < CHUNK ? last - first : CHUNK; }

/* Refuses a stage that has cost much already, and at this rate would pass a limit several times over. */
static bool is_on_course(Solver *solver, uint64_t work, uint64_t memory, double share_done) {
    double spent = (double)(solver_work(solver) - work), grown = (double)solver->memory_used - (double)memory;
    double room = (double)solver->memory_limit;
    if (grown > room / 10 && grown > 8 * room * share_done) return solver_lacks_memory(solver);
    return spent < LONG_STAGE || spent < 3 * (double)solver->work_limit * share_done || solver_lacks_time(solver);
}

static bool run_chunks(Run *run, const States *source, int32_t start, int32_t last) {
    uint64_t work = 0, memory = 0;
    for (int32_t first = start; first < last; first += CHUNK) {
        /* The first chunk pays for outcomes that the others use again, so the rate is taken from the second on. */
        if (first == start + CHUNK) {
            work = solver_work(run->solver);
            memory = run->solver->memory_used;
        }
        double share_done = (double)(first - start - CHUNK) / (last - start);
        if (share_done > 0 && !is_on_course(run->solver, work, memory, share_done)) return false;
        int32_t count = chunk_size(first, last);
        if (!start_chunk(run, source, first, count)) return false;
        if (!(run->stage->draw ? draw_chunk(run, count, last - first) : finish_chunk(run, count))) return false;
    }
    return true;
}

/* ---- Loops ---- */

/* Fills the loop's entry with the states and their weights. What is carried past the loop is set aside in
 * `carried`, and its row there is the group number. Also counts the keys that the loop has not met. */
static bool enter_loop(Run *run, const States *source, States *carried, int32_t *new_keys) {
    Solver *solver = run->solver;
    const Stage *stage = run->stage;
    Draw *loop = stage->draw;
    Scratch *scratch = run->scratch;
    bool has_groups = loop->plan->has_groups;
    States keys = states_new(stage->keys.count, false);
    for (int32_t first = 0; first < source->count && !solver->failed; first += CHUNK) {
        int32_t count = chunk_size(first, source->count);
        if (!start_chunk(run, source, first, count)) break;
        columns_of(run, stage->carried_from.items, stage->carried_from.count);
        if (!states_find(solver, carried, scratch->columns, count, scratch->keys)) break;
        columns_of(run, stage->keys.items, stage->keys.count);
        if (has_groups && !states_find(solver, &keys, scratch->columns, count, scratch->indexes)) break;
        rulec_move_bytes((void *)(scratch->columns + has_groups), (const void *)scratch->columns,
                         (size_t)keys.width * sizeof *scratch->columns);
        if (has_groups) scratch->columns[0] = scratch->keys;
        send(run, (Outlet){.states = &loop->entry}, true, count, count);
    }
    for (int32_t i = 0; i < keys.count; i++) *new_keys += !states_has(&loop->keys, states_row(&keys, i));
    states_free(solver, &keys);
    return !solver->failed;
}

static bool resume_after_loop(Run *run, const States *carried) {
    const Stage *stage = run->stage;
    Scratch *scratch = run->scratch;
    const States *results = &stage->draw->results;
    bool has_groups = stage->draw->plan->has_groups;
    run->weights = results->weights;
    for (run->first = 0; run->first < results->count; run->first += CHUNK) {
        int32_t count = chunk_size(run->first, results->count);
        const int32_t *rows = states_row(results, run->first);
        if (has_groups) gather(scratch->keys, rows, (size_t)results->width, scratch->counting, count);
        load(run, stage->carried_to, carried->rows, carried->width, scratch->keys, count);
        load(run, stage->results, rows + has_groups, results->width, scratch->counting, count);
        if (!finish_chunk(run, count)) return false;
    }
    return true;
}

/* A loop can run once for each key, or once for each row that is carried past it, with all its keys merging as they go.
 * Whichever there are fewer of wins; keys count for less where they will be met again. */
static bool run_loop_stage(Run *run, const States *source) {
    Solver *solver = run->solver;
    Draw *loop = run->stage->draw;
    States carried = states_new(run->stage->carried_from.count, false);
    int32_t new_keys = 0;
    bool succeeds = enter_loop(run, source, &carried, &new_keys);
    bool by_key = loop->plan->has_groups && new_keys <= (int64_t)carried.count * (run->exits.states ? 4 : 1) &&
                  !is_scouting(solver);
    if (succeeds && by_key) {
        states_clear(solver, &loop->entry);
        succeeds = run_chunks(run, source, 0, source->count);
    } else if (succeeds) {
        succeeds = run_loop(solver, loop) && resume_after_loop(run, &carried);
        states_clear(solver, &loop->entry);
        states_clear(solver, &loop->results);
    }
    states_free(solver, &carried);
    return succeeds;
}

/* ---- Stages ---- */

static Scratch *take_scratch(Solver *solver, const Stage *stage) {
    Scratch *scratch = solver->scratch;
    if (!scratch) {
        scratch = solver->scratch = TAKE(solver, Scratch, 1);
        if (!scratch) return NULL;
        for (int32_t i = 0; i < CHUNK; i++) scratch->counting[i] = i;
    }
    int32_t width = stage->widest + 3;
    if (width > scratch->width) {
        scratch->width = 2 * width;
        scratch->columns = TAKE(solver, int32_t *, scratch->width);
        scratch->row = TAKE(solver, int32_t, scratch->width);
    }
    if (stage->register_count + stage->widest >= scratch->column_count) {
        solver_release(solver, scratch->words);
        scratch->column_count = stage->register_count + stage->widest + 4;
        scratch->words = solver_zeroed(solver, (uint64_t)scratch->column_count * CHUNK, sizeof *scratch->words);
    }
    return solver->failed ? NULL : scratch;
}

bool run_stage(Solver *solver, Stage *stage, const States *source, int32_t first, int32_t last, Outlet onward,
               Outlet exits) {
    if (first == last) return true;
    Scratch *scratch = take_scratch(solver, stage);
    if (!scratch) return false;
    Run run = {solver,
               stage,
               scratch,
               onward,
               exits,
               .factors = solver->one,
               .parents = scratch->counting,
               .picks = scratch->zeros};
    const Node *draw = stage->draw ? stage->draw->node : NULL;
    solver->scratch = scratch->inner;
    bool succeeds = draw && op_is_loop(draw->op) && !onward.moves ? run_loop_stage(&run, source)
                                                                  : run_chunks(&run, source, first, last);
    scratch->inner = solver->scratch;
    solver->scratch = scratch;
    if (!succeeds) {
        refusal_blame(solver, draw, stage->columns, source);
        refusal_blame(solver, draw, stage->next_columns, onward.states);
    }
    return succeeds;
}

bool run_plan(Solver *solver, const Plan *plan, const States *entry, States *results, States *exits) {
    for (int32_t i = 0; i < plan->stage_count; i++) {
        Stage *stage = &plan->stages[i];
        const States *source = i == 0 ? entry : &stage[-1].output;
        States *target = i == plan->stage_count - 1 ? results : &stage->output;
        if (!run_stage(solver, stage, source, 0, source->count, (Outlet){.states = target}, (Outlet){.states = exits}))
            return false;
        if (i > 0) states_clear(solver, &stage[-1].output);
        if (!scout_table(solver, stage, target)) return false;
    }
    return true;
}
