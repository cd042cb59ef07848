/* harness.h: what the fuzzers share. None of them touches a real file. */
#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include "compiler/check/compile.h"
#include "compiler/data/data.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Ends the run as a finding, with these words, unless `holds`. */
void fuzz_expect(bool holds, const char *promise);

Workspace *fuzz_start(void);
/* Renders the diagnostics, unseen, and frees the workspace. */
void fuzz_finish(Workspace *workspace);
/* NULL if the rules are wrong. */
const IrProgram *fuzz_compile(Workspace *workspace, const char *rules, size_t size);

/* Reads the bytes as the rows of a roster, table, grid or board, which `shape` chooses. If they are good, the CSV file
 * that rulec writes of them must read back, and give the same file again. */
void fuzz_sheet(unsigned shape, const char *bytes, size_t size);

/* Rules with parameters of every type, compiled once. */
const IrProgram *fuzz_program(void);
const rulec_ruleset *fuzz_ruleset(void);

#endif
