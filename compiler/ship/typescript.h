/* typescript.h: the types of a ruleset's npm package. */
#ifndef COMPILER_SHIP_TYPESCRIPT_H
#define COMPILER_SHIP_TYPESCRIPT_H

#include "compiler/ir/ir.h"

/* The text of index.d.ts, which builds on templates/javascript/common.d.ts. */
const char *typescript_declarations(Arena *arena, const IrProgram *program);

#endif
