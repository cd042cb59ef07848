/* answer.c: answers a question: plans it, runs the plan, and makes a distribution of the states that are left. */
#include "runtime/odds/distribution.h"
#include "runtime/odds/run.h"
#include "runtime/odds/translate.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_POOL_LIMIT = 24, FIRST_SCRATCH = 4096 };

#define MOST_LEFT_OUT 5e-16 /* With what was cut on the way, less than the 1e-15 that is promised. */

/* ---- The question ---- */

static const CodeFunction *find_function(Solver *solver) {
    const CodeHeader *header = code_at(solver, 0);
    if (header->format != CODE_FORMAT) {
        solver_fail(solver, NULL, RULEC_BAD_ARGUMENT, "the odds program is from another release; build it again");
        return NULL;
    }
    solver->layout = (rulec_layout)header->layout;
    const CodeList *functions = code_at(solver, header->functions);
    const rulec_entry *entry = solver->question->entry;
    for (int32_t i = 0; i < functions->count; i++) {
        const CodeFunction *function = code_at(solver, functions->items[i]);
        if (strcmp(code_text(solver, function->name), entry->name) != 0) continue;
        if (function->parameter_count != entry->parameter_count) break;
        solver->entry = code_at(solver, function->place);
        return function;
    }
    solver_fail(solver, NULL, RULEC_BAD_ARGUMENT, "the entry is not one of this odds program's");
    return NULL;
}

/* A copy of the frame, with its arguments checked as a call would check them. */
static const void *admit_arguments(Solver *solver) {
    const rulec_entry *entry = solver->question->entry;
    void *frame = solver_take(solver, entry->frame->size);
    rulec_context context = {.scratch = NULL};
    for (uint64_t size = FIRST_SCRATCH; !rulec_admit_frame(&context, entry, frame, solver->question->frame);
         size *= 8) {
        solver_release(solver, context.scratch);
        if (context.fault.status != RULEC_NO_MEMORY)
            solver_fail(solver, NULL, context.fault.status, context.fault.message);
        if (solver->failed) return NULL;
        context = (rulec_context){.scratch = solver_resize(solver, NULL, size), .scratch_size = (size_t)size};
        if (!context.scratch) return NULL;
    }
    return frame;
}

/* ---- The answer ---- */

/* The highest outcomes of a distribution that was cut are too near the cut to be accurate, and too rare to matter. */
static void trim(rulec_distribution *odds) {
    odds->left_out = NEGLIGIBLE;
    while (odds->count > 1 && odds->left_out + odds->probabilities[odds->count - 1] < MOST_LEFT_OUT) {
        odds->left_out += odds->probabilities[--odds->count];
    }
}

static void write_row(Solver *solver, const rulec_type *row, const int32_t *words, void *value) {
    if (row->count > 0) store_write(solver, row, words, value);
}

static bool make_distribution(Solver *solver, const States *outcomes, rulec_distribution *odds) {
    Arithmetic *arithmetic = solver->arithmetic;
    uint64_t count = (uint64_t)outcomes->count;
    rulec_type row =
        rulec_row_type(solver->question->parts, solver->part_count, TAKE(solver, rulec_field, solver->part_count));
    rulec_distribution draft = {.row = &row, .rows = solver_zeroed(solver, count, row.size)};
    draft.probabilities = solver_zeroed(solver, count, sizeof *draft.probabilities);
    if (arithmetic->is_exact) draft.fractions = solver_zeroed(solver, count, sizeof *draft.fractions);
    for (int32_t i = 0; i < outcomes->count && solver_spend(solver, 50); i++) {
        void *weight = weight_at(solver, outcomes->weights, i);
        double probability = arithmetic->approximate(weight);
        if (!draft.fractions && probability < LEAST_PROBABILITY) continue;
        write_row(solver, &row, states_row(outcomes, i), rulec_at(draft.rows, draft.count * row.size));
        draft.probabilities[draft.count++] = probability < LEAST_PROBABILITY ? 0 : probability > 1 ? 1 : probability;
        if (!draft.fractions) continue;
        draft.fractions[i] = arithmetic->print(arithmetic, weight);
        if (!draft.fractions[i]) solver_lacks_memory(solver);
    }
    if (!solver->failed && !rulec_distribution_make(&draft, odds)) solver_lacks_memory(solver);
    for (size_t i = 0; draft.fractions && i < draft.count; i++) free(draft.fractions[i]);
    if (!solver->failed && solver->was_cut) trim(odds);
    return !solver->failed;
}

/* ---- Solving ---- */

static bool run_graph(Solver *solver, Graph *graph, States *outcomes) {
    fold_rolls(solver, graph);
    const Block *block = solver->failed ? NULL : stage_program(solver, graph);
    States start = states_new(0, true);
    *outcomes = states_new(graph->outputs.count, true);
    return block && !solver->failed && states_append_row(solver, &start, solver->one) &&
           run_block(solver, block, &start, outcomes, NULL);
}

/* A loop that counts its rounds never repeats a state, even in a stalemate. So where the question adds such values
 * to a loop, it is first run without them, which shows exactly whether it ends. */
static bool check_that_loops_end(Solver *solver, const CodeFunction *function, const void *frame, int32_t unbounded) {
    solver->part_count = 0;
    Graph *graph = translate_question(solver, function, frame);
    int32_t needed = graph ? slice_graph(solver, graph) : unbounded;
    States outcomes;
    if (needed < unbounded && run_graph(solver, graph, &outcomes)) solver->always_ends = !solver->was_cut;
    solver->was_cut = false;
    solver->part_count = solver->question->part_count;
    return !solver->failed;
}

static bool answer(Solver *solver, rulec_distribution *odds) {
    const CodeFunction *function = find_function(solver);
    if (!function || !solver_start(solver) || !store_start(solver)) return false;
    const void *frame = admit_arguments(solver);
    Graph *graph = frame ? translate_question(solver, function, frame) : NULL;
    if (!graph) return false;
    int32_t unbounded = slice_graph(solver, graph);
    if (unbounded > 0 && !check_that_loops_end(solver, function, frame, unbounded)) return false;
    States outcomes;
    return run_graph(solver, graph, &outcomes) && make_distribution(solver, &outcomes, odds);
}

rulec_status rulec_odds_solve(const rulec_odds_program *program, const rulec_question *question, Arithmetic *arithmetic,
                              rulec_distribution *odds, rulec_fault *fault, uint64_t *counts) {
    Solver solver = {.guesses = {.pool_limit = FIRST_POOL_LIMIT, .trusts_tallies = true}};
    do {
        solver = (Solver){.program = program,
                          .question = question,
                          .part_count = question->part_count,
                          .arithmetic = arithmetic,
                          .fault = fault,
                          .guesses = solver.guesses,
                          .work = solver.work,
                          .next_report = solver.next_report};
        solver.shortcuts = counts;
        if (!answer(&solver, odds) && solver.is_too_large) advise(&solver);
        solver_end(&solver);
    } while (solver.guessed_wrong);
    return solver.failed ? fault->status : RULEC_OK;
}

rulec_status rulec_odds_counted(const rulec_odds_program *program, const rulec_question *question,
                                rulec_distribution *odds, rulec_fault *fault, uint64_t *counts) {
    Arithmetic doubles = rulec_odds_doubles();
    return rulec_odds_solve(program, question, &doubles, odds, fault, counts);
}

rulec_status rulec_odds(const rulec_odds_program *program, const rulec_question *question, rulec_distribution *odds,
                        rulec_fault *fault) {
    return rulec_odds_counted(program, question, odds, fault, NULL);
}

const char *rulec_shortcut_name(rulec_shortcut shortcut) {
    static const char *const names[RULEC_SHORTCUT_COUNT] = {
        "range",     "tally",  "scaled",     "unrolled", "masked",     "filtered",    "sliced roll",
        "bands",     "folded", "joint",      "derived",  "dense",      "hashed",      "remembered",
        "convolved", "kept",   "ranked",     "waves",    "late start", "loop by key", "replayed",
        "offset",    "chain",  "eliminated", "iterated", "ceiling",    "cut"};
    return names[shortcut];
}
