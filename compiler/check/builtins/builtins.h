/* builtins.h: what the language itself provides to call.
 *
 * To add a built-in, write the function that lowers it in the file of its group, and list it in that file's table. */
#ifndef COMPILER_CHECK_BUILTINS_BUILTINS_H
#define COMPILER_CHECK_BUILTINS_BUILTINS_H

#include "compiler/check/body/body.h"

typedef struct Builtin Builtin;

/* NULL if there is none of this name. */
const Builtin *find_builtin(const char *name);
Texts builtin_names(Arena *arena);
/* The last is `...` if there may be any number more. */
Texts builtin_parameters(Arena *arena, const Builtin *builtin);
void offer_builtins(Nearest *nearest);
/* The fewest separate values that it takes. */
int builtin_arity(const Builtin *builtin);
/* Whether a call could be of the built-in, rather than a copy of a record of the same name. */
bool builtin_suits(const Builtin *builtin, const AstExpr *call);
const IrExpr *lower_builtin(Body *body, const Builtin *builtin, const AstExpr *call, const Type *hint);

#endif
