/* answer.c: answers a question: plans it, runs the plan, and makes a distribution of the states that are left. */
#include "toolkit/solver/run/run.h"
#include "toolkit/solver/translate/translate.h"

#include <string.h>

enum { FIRST_SCRATCH = 4096 };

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
        const CodeFunction *function = code_function(solver, functions->items[i]);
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
    if (!frame) return NULL;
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

const void *solver_open(Solver *solver, const CodeFunction **function) {
    *function = find_function(solver);
    const Solver *origin = solver->director ? solver->director->origin : NULL;
    if (!*function || !solver_start(solver)) return NULL;
    return (origin ? store_start_as(solver, origin->store) : store_start(solver)) ? admit_arguments(solver) : NULL;
}

/* ---- Solving ---- */

static bool run_graph(Solver *solver, Graph *graph, States *outcomes) {
    const Plan *plan = solver->failed ? NULL : stage_question(solver, graph);
    States start = states_new(0, true);
    *outcomes = states_new(graph->outputs.count, true);
    return plan && !solver->failed && states_append_row(solver, &start, solver->one) &&
           run_plan(solver, plan, &start, outcomes, NULL);
}

/* A loop that counts its rounds never repeats a state, even in a stalemate. So where the question adds such values
 * to a loop, it is first run without them, which shows exactly whether it ends. */
static bool check_that_loops_end(Solver *solver, const CodeFunction *function, const void *frame, int32_t unbounded) {
    solver->part_count = 0;
    Graph *graph = translate_question(solver, function, frame);
    int32_t needed = graph ? slice_graph(solver, graph) : unbounded;
    States outcomes;
    if (needed < unbounded && !solver->failed) fold_rolls(solver, graph);
    if (needed < unbounded && run_graph(solver, graph, &outcomes)) solver->always_ends = !solver->was_truncated;
    solver->was_truncated = false;
    solver->part_count = solver->question->part_count;
    return !solver->failed;
}

static bool answer_once(Solver *solver, Solving solving, rulec_distribution *odds) {
    const CodeFunction *function;
    const void *frame = solver_open(solver, &function);
    Graph *graph = frame ? translate_question(solver, function, frame) : NULL;
    if (!graph) return false;
    int32_t unbounded = slice_graph(solver, graph);
    if (!solver->failed) fold_rolls(solver, graph);
    if (solver->failed) return false;
    if (solving.inspect) {
        solving.inspect(solver, graph);
        return true;
    }
    solver->always_ends = solver->director != NULL; /* Best play is known to. */
    if (unbounded > 0 && !solver->always_ends && solver->guesses.scouting != SCOUTING &&
        !check_that_loops_end(solver, function, frame, unbounded))
        return false;
    States outcomes;
    return run_graph(solver, graph, &outcomes) && solver->guesses.scouting != SCOUTING &&
           conclude_distribution(solver, &outcomes, odds);
}

/* However else scouting ends, it has shown nothing. */
static void end_scouting(Solver *solver) {
    bool is_stopped = solver->failed && !solver->guessed_wrong && solver->fault->status == RULEC_STOPPED;
    if (solver->guesses.scouting != SCOUTING || is_stopped) return;
    solver->guesses.scouting = SCOUTED;
    solver->guessed_wrong = true;
}

rulec_status rulec_odds_solve(const rulec_odds_program *program, const rulec_question *question, Solving solving,
                              rulec_distribution *odds, rulec_fault *fault) {
    Arithmetic doubles = double_arithmetic(), tiny = tiny_arithmetic();
    Solver solver = {.guesses = first_guesses()};
    do {
        bool scouts = solver.guesses.scouting == SCOUTING;
        solver = (Solver){.program = program,
                          .question = question,
                          .first_part = solver.guesses.only_condition ? question->part_count - 1 : 0,
                          .part_count = question->part_count,
                          .given = solving.given,
                          .arithmetic = scouts                      ? &doubles
                                        : solving.exact             ? solving.exact
                                        : solver.guesses.needs_tiny ? &tiny
                                                                    : &doubles,
                          .director = solving.director,
                          .shortcuts = solving.shortcuts,
                          .takes_every_shortcut = solving.takes_every_shortcut,
                          .fault = fault,
                          .guesses = solver.guesses,
                          .most_visits = tiny_of(1),
                          .work = solver.work,
                          .next_report = solver.next_report};
        if (!answer_once(&solver, solving, odds) && solver.is_too_large) refusal_advise(&solver);
        if (scouts) end_scouting(&solver);
        solver_end(&solver);
    } while (solver.guessed_wrong);
    if (solving.work) *solving.work = solver_work(&solver);
    return solver.failed ? fault->status : RULEC_OK;
}

rulec_status rulec_odds(const rulec_odds_program *program, const rulec_question *question, rulec_distribution *odds,
                        rulec_fault *fault) {
    return rulec_odds_solve(program, question, (Solving){0}, odds, fault);
}

const char *rulec_shortcut_name(rulec_shortcut shortcut) {
    static const char *const names[RULEC_SHORTCUT_COUNT] = {
        [RULEC_SHORTCUT_RANGE] = "range",
        [RULEC_SHORTCUT_SLOW_SUM] = "slow sum",
        [RULEC_SHORTCUT_SCALED] = "scaled",
        [RULEC_SHORTCUT_UNROLLED] = "unrolled",
        [RULEC_SHORTCUT_MASKED] = "masked",
        [RULEC_SHORTCUT_FILTERED] = "filtered",
        [RULEC_SHORTCUT_UNSTORED] = "unstored",
        [RULEC_SHORTCUT_POOLED] = "pooled",
        [RULEC_SHORTCUT_DEALT] = "dealt",
        [RULEC_SHORTCUT_ARRANGED] = "arranged",
        [RULEC_SHORTCUT_INSERTED] = "inserted",
        [RULEC_SHORTCUT_SLICED_ROLL] = "sliced roll",
        [RULEC_SHORTCUT_BANDS] = "bands",
        [RULEC_SHORTCUT_FOLDED] = "folded",
        [RULEC_SHORTCUT_JOINT] = "joint",
        [RULEC_SHORTCUT_DERIVED] = "derived",
        [RULEC_SHORTCUT_DENSE] = "dense",
        [RULEC_SHORTCUT_HASHED] = "hashed",
        [RULEC_SHORTCUT_REMEMBERED] = "remembered",
        [RULEC_SHORTCUT_LOOKED_UP] = "looked up",
        [RULEC_SHORTCUT_CONVOLVED] = "convolved",
        [RULEC_SHORTCUT_KEPT] = "kept",
        [RULEC_SHORTCUT_RANKED] = "ranked",
        [RULEC_SHORTCUT_DIAGRAM] = "diagram",
        [RULEC_SHORTCUT_FRONTIERS] = "frontiers",
        [RULEC_SHORTCUT_LATE_START] = "late start",
        [RULEC_SHORTCUT_LOOP_BY_KEY] = "loop by key",
        [RULEC_SHORTCUT_REPLAYED] = "replayed",
        [RULEC_SHORTCUT_ACCUMULATED] = "accumulated",
        [RULEC_SHORTCUT_DRIFTED] = "drifted",
        [RULEC_SHORTCUT_CHAIN] = "chain",
        [RULEC_SHORTCUT_ELIMINATED] = "eliminated",
        [RULEC_SHORTCUT_ITERATED] = "iterated",
        [RULEC_SHORTCUT_CEILING] = "ceiling",
        [RULEC_SHORTCUT_TRUNCATED] = "truncated",
    };
    return names[shortcut];
}
