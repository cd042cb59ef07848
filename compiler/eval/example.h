/* example.h: what the rest of the evaluator needs of the example that is running. */
#ifndef COMPILER_EVAL_EXAMPLE_H
#define COMPILER_EVAL_EXAMPLE_H

#include "compiler/eval/examples.h"
#include "compiler/eval/machine.h"

/* A statement of FAMILY_EXAMPLE. */
void example_run(Machine *machine, const IrStmt *stmt);
/* A call from the example itself, which has the whole of the step limit. */
void example_begin_call(Machine *machine, const IrStmt *stmt);
void example_end_call(Machine *machine);

/* How far a condition is from being `wanted`. */
Shortfall example_shortfall(Machine *machine, const IrExpr *condition, bool wanted);

void example_reach_mark(Example *example, int mark);
void example_reach_row(Example *example, const IrTable *table, int32_t row);

/* Arithmetic on a large fraction (see exact.h), or that has just failed in 64 bits. It faults unless it may go on
 * exactly. */
rulec_number example_arithmetic(Machine *machine, const IrExpr *expr, rulec_number a, rulec_number b);
/* The value, or one that the runtime writes in the same way. */
rulec_value example_printable(Example *example, rulec_value value);
/* Puts ordinary numbers, in the same order, in place of an array that may hold large fractions. */
void example_rank(Machine *machine, rulec_number *numbers, int32_t count);
/* Faults if the value holds a large fraction. */
void example_forbid_large(Machine *machine, const Span *span, const Type *type, const void *value);

#endif
