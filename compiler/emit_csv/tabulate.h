/* tabulate.h: works a formula or modifier out for every combination of its arguments. */
#ifndef COMPILER_EMIT_CSV_TABULATE_H
#define COMPILER_EMIT_CSV_TABULATE_H

#include "compiler/emit_csv/csv_file.h"

typedef struct {
    Map entries;
    int64_t *costs; /* For each function, a bound on the work of one call between two steps. */

} Tabulator;

typedef enum { TABULATED, NOT_TABULAR, TOO_MUCH_WORK } Tabulation;

/* All its memory is in `arena`. */
Tabulator tabulator_start(Workspace *workspace, Arena *arena, const IrProgram *program);
/* A combination that faults has empty result cells, and its message in a last column, `fault (if any)`. */
Tabulation tabulate(const Tabulator *tabulator, const IrFunction *function, CsvFile *file);

#endif
