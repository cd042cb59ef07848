/* answer.h: compiles rules that are in memory, and gives what a test compares: a value as text, or the diagnostics. */
#ifndef TESTS_SUPPORT_ANSWER_H
#define TESTS_SUPPORT_ANSWER_H

#include "compiler/ir/ir.h"

/* A workspace with no files but `data`, which has these bytes. */
Workspace *workspace_with_data(const void *bytes, size_t size);
/* Compiles the rules, after a `ruleset` line, as the file `test.rules`. NULL after an error. */
const IrProgram *program_of(Workspace *workspace, const char *rules);
/* All the diagnostics so far, as they are printed. */
const char *diagnostics_of(Workspace *workspace);
const char *text_of(Arena *arena, const Type *type, const void *value, rulec_layout layout);

/* The diagnostics, and then the value of the formula `answer()` if the rules are good. */
const char *answer_of(Workspace *workspace, const char *rules);
/* An `expected` that starts with `!` is pieces of the answer, in order, with `...` between them. Any other is all of
 * it. */
bool answer_matches(const char *answer, const char *expected);

#endif
