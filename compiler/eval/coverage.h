/* coverage.h: lists what the examples did not reach. */
#ifndef COMPILER_EVAL_COVERAGE_H
#define COMPILER_EVAL_COVERAGE_H

#include "compiler/eval/examples.h"

/* A line for each tag, line of a modifier, branch and row that was missed, by file and place; then the totals.
 * What lies in a file whose path is among `left_out` is not counted. */
const char *coverage_report(Arena *arena, const IrProgram *program, const Reached *reached, const Map *left_out);

#endif
