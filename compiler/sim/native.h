/* native.h: a program compiled to machine code and loaded into rulec, so that simulation runs at full speed. */
#ifndef COMPILER_SIM_NATIVE_H
#define COMPILER_SIM_NATIVE_H

#include "compiler/ir/ir.h"

/* Compiles the generated C with $CC, or finds it in the user's cache. It stays loaded until the process ends.
 * If that cannot be done it gives NULL, and `*why` is a sentence for the user. */
const rulec_ruleset *native_ruleset(Workspace *workspace, const IrProgram *program, const char **why);

#endif
