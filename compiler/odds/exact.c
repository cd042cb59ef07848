/* exact.c: runs the solver on exact weights, for `--fractions` and for the means that examples ask for. */
#include "compiler/odds/odds.h"

#include "compiler/odds/fractions.h"
#include "compiler/odds/rationals.h"
#include "runtime/value.h"
#include "toolkit/solver/answer.h"

rulec_status odds_exact(const rulec_odds_program *program, const rulec_question *question, double *given,
                        rulec_distribution *odds, rulec_fault *fault) {
    Arithmetic *fractions = fractions_new();
    if (fractions) {
        rulec_status status =
            rulec_odds_solve(program, question, (Solving){.exact = fractions, .given = given}, odds, fault);
        if (fractions_free(fractions)) return status;
        if (status == RULEC_OK) rulec_distribution_free(odds);
    }
    *odds = (rulec_distribution){0};
    *fault = (rulec_fault){.status = RULEC_NO_MEMORY, .message = "there is not enough memory"};
    return RULEC_NO_MEMORY;
}

static bool patience_lasts(void *user, uint64_t work) {
    (void)work;
    Patience *patience = user;
    return patience->lasts(patience);
}

rulec_status odds_patiently(const OddsProgram *program, rulec_question question, bool is_exact,
                            rulec_distribution *odds, rulec_fault *fault) {
    Patience *patience = program->patience;
    if (patience) {
        question.progress = patience_lasts;
        question.user = patience;
        question.memory_limit = patience->odds_memory;
    }
    rulec_status status = is_exact ? odds_exact(&program->tables, &question, NULL, odds, fault)
                                   : rulec_odds(&program->tables, &question, odds, fault);
    if (patience) patience->ran_out |= status == RULEC_STOPPED || status == RULEC_NO_MEMORY;
    return status;
}

Arithmetic *odds_start_exact(void) {
    Arithmetic *exact = fractions_new();
    if (exact) exact->rationals = rationals_new(exact);
    if (!exact || exact->rationals) return exact;
    fractions_free(exact);
    return NULL;
}

bool odds_end_exact(Arithmetic *exact) {
    bool sufficed = rationals_free(exact->rationals);
    return fractions_free(exact) && sufficed;
}

static void add_up(const rulec_distribution *odds, mpq_t mean) {
    const Type *type = odds->row->fields[0].type;
    rulec_number *values = heap_resize(NULL, odds->count * sizeof *values);
    for (size_t i = 0; i < odds->count; i++) {
        const void *row = rulec_at(odds->rows, i * odds->row->size);
        values[i] = type->kind == RULEC_NUMBER ? *(const rulec_number *)row : (rulec_number){rulec_load(type, row), 1};
    }
    rational_sum(mean, (const char *const *)odds->fractions, values, odds->count);
    heap_free(values);
}

rulec_status odds_exact_mean(const OddsProgram *program, const IrFunction *function, const void *frame, mpq_t mean,
                             rulec_fault *fault) {
    const rulec_entry entry = {
        .name = function->name, .frame = function->frame, .parameter_count = function->parameter_count};
    const Field *result = &function->frame->fields[function->parameter_count];
    const rulec_question question = {.entry = &entry, .frame = frame, .parts = result, .part_count = 1};
    rulec_distribution odds;
    rulec_status status = odds_patiently(program, question, true, &odds, fault);
    if (status != RULEC_OK) return status;
    Guard guard;
    HEAP_TRY(&guard, heap_current()) add_up(&odds, mean);
    rulec_distribution_free(&odds);
    if (!heap_leave(&guard)) heap_exhausted();
    return RULEC_OK;
}

/* The solver's program is made only if an example asks for odds. */
static rulec_status solve_mean(Tester *tester, const IrFunction *function, const void *frame, mpq_t mean,
                               rulec_fault *fault) {
    if (!tester->user) tester->user = odds_program(tester->workspace, tester->program);
    return odds_exact_mean(tester->user, function, frame, mean, fault);
}

Tester odds_tester(Workspace *workspace, const IrProgram *program) {
    return (Tester){.workspace = workspace, .program = program, .mean = solve_mean};
}
