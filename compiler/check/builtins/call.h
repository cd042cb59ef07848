/* call.h: what each group of built-ins is given, and what the groups share. */
#ifndef COMPILER_CHECK_BUILTINS_CALL_H
#define COMPILER_CHECK_BUILTINS_CALL_H

#include "compiler/check/builtins/builtins.h"
#include "compiler/check/expressions/expressions.h"

/* A call of a built-in, with a fitting number of arguments. */
typedef struct {
    Body *body;
    const char *name;
    const AstExpr *written;
    Span span;
    AstExpr *const *arguments;
    int count;
    const Type *hint;
    int variant;
} Call;

struct Builtin {
    const char *name;
    /* Their names, with a space between. Those after a `|` may be left out, and `...` allows any number more.
     * Those that end in `:` must be given by name, in any order. */
    const char *parameters;
    const IrExpr *(*lower)(const Call *call);
    int variant; /* Tells apart those that share their code. */
};

/* Each ends with an entry that has no name. */
extern const Builtin number_builtins[], dice_builtins[], list_builtins[], total_builtins[], hex_builtins[],
    odds_builtins[], pool_builtins[], deck_builtins[];

/* Evaluates the first `count` arguments in order, each as its type. A NULL type takes any int or number. */
bool take_arguments(const Call *call, int count, const Type *const *types, const IrExpr **values);

/* ---- Shared between the groups ---- */

/* An `if true`, whose `body` and `shortcut` the caller fills. */
IrStmt *emit_with_shortcut(Body *body, Span span);
/* The top cards of the latest shuffle, whose others are never seen. The solver deals just those. */
const IrExpr *take_from_shuffled(Body *body, const IrExpr *pack, const IrExpr *count, Span span);
/* The least or greatest of the items of the one argument. */
const IrExpr *lower_extreme(const Call *call);
/* A copy of a list, in the other order. */
const IrExpr *reversed(Body *body, const IrExpr *list);
/* A copy of a list without the item at `index`, which is known to be there. */
const IrExpr *without_item(Body *body, const IrExpr *list, const IrExpr *index);
/* What `x => key` gives for an item, or the item itself if there is no such argument. It has an order. */
const IrExpr *key_of(const Call *call, const IrExpr *item);

#endif
