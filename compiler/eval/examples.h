/* examples.h: runs a rule file's own tests. */
#ifndef COMPILER_EVAL_EXAMPLES_H
#define COMPILER_EVAL_EXAMPLES_H

#include "compiler/base/rational.h"
#include "compiler/ir/ir.h"

/* What examples have reached. */
typedef struct {
    bool *marks; /* For each of the program's marks. */
    Map rows;    /* From the address of each IrTable that was read, to a bool for each value of its `row_type`. */
} Reached;

/* How far a condition is from holding. */
typedef struct {
    double value; /* What is compared. */
    double miss;  /* 0 if it holds. Where it compares no numbers, 1 if it does not. */
} Shortfall;

/* What a run of examples is given. */
typedef struct Tester {
    Workspace *workspace;
    const IrProgram *program;
    /* Sets `mean` to the exact mean of the function's result. The solver is a later stage, so it comes this way. */
    rulec_status (*mean)(struct Tester *tester, const IrFunction *function, const void *frame, mpq_t mean,
                         rulec_fault *fault);
    /* Optional. It is told of each `expect` of a condition, which then never fails the example. */
    void (*weigh)(struct Tester *tester, const IrStmt *expect, Shortfall shortfall);
    const void *user;
    Reached *reached; /* Or NULL. */
} Tester;

/* Says whether the example passed. If not, the workspace's diagnostics say why. */
bool eval_example(Tester *tester, const IrFunction *function);

#endif
