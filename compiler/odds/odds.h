/* odds.h: the compiler's side of the solver in toolkit/solver: the program that it runs, and exact answers. */
#ifndef COMPILER_ODDS_ODDS_H
#define COMPILER_ODDS_ODDS_H

#include "compiler/eval/examples.h"
#include "compiler/ir/ir.h"
#include "toolkit/rulec_odds.h"

/* A rulec_odds_program, with what it takes to write one as C. The code is the same on every machine. */
typedef struct {
    rulec_odds_program tables;
    int code_count, type_count, constant_count, text_count;
    const Type *const *constant_types; /* Each constant is the `value` of an IR_CONSTANT of this type. */
    Patience *patience;                /* That of the IrProgram. */
} OddsProgram;

/* Covers every function of the program, private ones too, and finds an entry by its name. Lives in the workspace. */
const OddsProgram *odds_program(Workspace *workspace, const IrProgram *program);
/* Covers only this function, and those that it calls. */
const OddsProgram *odds_program_of(Workspace *workspace, const IrProgram *program, const IrFunction *function);

/* As `rulec_odds`, in exact arithmetic: the distribution also has its `fractions`. */
rulec_status odds_exact(const rulec_odds_program *program, const rulec_question *question, double *given,
                        rulec_distribution *odds, rulec_fault *fault);
/* As `odds_exact` or `rulec_odds`, for as long as the program's patience lasts. */
rulec_status odds_patiently(const OddsProgram *program, rulec_question question, bool is_exact,
                            rulec_distribution *odds, rulec_fault *fault);

/* As the hooks of those names. */
struct Arithmetic *odds_start_exact(void);
bool odds_end_exact(struct Arithmetic *exact);

/* Sets `mean`, which is initialised, to the exact mean of the result of `function`: a bool, int or number.
 * `frame` holds the arguments, laid out as `function->frame`. */
rulec_status odds_exact_mean(const OddsProgram *program, const IrFunction *function, const void *frame, mpq_t mean,
                             rulec_fault *fault);
/* For running examples, with the solver to answer their `probability` and `mean`. */
Tester odds_tester(Workspace *workspace, const IrProgram *program);

#endif
