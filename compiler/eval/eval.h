/* eval.h: runs the IR directly. It is the plain statement of what the IR means, and needs no C compiler. */
#ifndef COMPILER_EVAL_EVAL_H
#define COMPILER_EVAL_EVAL_H

#include "compiler/ir/ir.h"

/* Runs a function that has no parameters and rolls nothing, while `program` is still being checked. The result
 * lives in the workspace. A fault is reported as an error, and gives NULL.
 * The result has zeros in all that holds no meaning, so equal values without lists have equal bytes. */
const void *eval_constant(Workspace *workspace, const IrProgram *program, const IrFunction *function);

/* Describes the program as a generated library does, with entries that call the evaluator. Each entry's `data` is
 * private, and entries may be called from many threads. They follow the order of the public functions' spans. */
const rulec_ruleset *eval_ruleset(Workspace *workspace, const IrProgram *program);

#endif
