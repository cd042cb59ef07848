/* model.h: a ruleset's names and types, as the tree from which each language's templates are filled in.
 * docs/bindings.md lists its nodes. */
#ifndef COMPILER_SHIP_MODEL_H
#define COMPILER_SHIP_MODEL_H

#include "compiler/ir/ir.h"
#include "compiler/ship/template.h"

/* The names in it are those of the language whose `parts` are given. Its numbers are the same for every language. */
Node *binding_model(Workspace *workspace, const IrProgram *program, const Map *parts);

#endif
