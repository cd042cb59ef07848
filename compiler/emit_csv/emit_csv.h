/* emit_csv.h: a ruleset's rosters, tables and small formulas as CSV files, each of which reads back with `from`. */
#ifndef COMPILER_EMIT_CSV_EMIT_CSV_H
#define COMPILER_EMIT_CSV_EMIT_CSV_H

#include "compiler/base/output.h"
#include "compiler/ir/ir.h"

/* Adds `tables/NAME.csv` for each roster, table and grid, and for each formula and modifier that rolls no dice and has
 * at most 10,000 combinations of arguments. One that is too much work is left out, with a warning. */
void emit_csv(Workspace *workspace, const IrProgram *program, Outputs *outputs);

#endif
