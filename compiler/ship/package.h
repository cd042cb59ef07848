/* package.h: makes generated C into a folder that stands alone: the runtime, build files and bindings. */
#ifndef COMPILER_SHIP_PACKAGE_H
#define COMPILER_SHIP_PACKAGE_H

#include "compiler/base/output.h"
#include "compiler/emit_c/emit_c.h"

/* Adds the C itself, too. */
void package_outputs(Workspace *workspace, const IrProgram *program, const EmittedC *c, Outputs *outputs);

#endif
