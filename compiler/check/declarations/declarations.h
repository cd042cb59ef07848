/* declarations.h: types, constants and functions, each checked when it is first needed.
 *
 * Declarations come in any order. One that is needed while it is being checked lies on a cycle. Whatever gives NULL
 * here has reported why, so its callers stay quiet. */
#ifndef COMPILER_CHECK_DECLARATIONS_DECLARATIONS_H
#define COMPILER_CHECK_DECLARATIONS_DECLARATIONS_H

#include "compiler/check/body/body.h"

/* ---- demand.c ---- */

/* Runs the task, unless it has been begun before. A cycle is reported at `use`. */
void demand(Checker *checker, Task task, Span use);

/* Reports that nothing of this sort has the name, with the nearest that does. NULL if that may be an echo. */
Diag *report_unknown(Checker *checker, Name name, const char *sort, const Nearest *nearest);
/* If the name is how spreadsheets or other languages say something, hints at how rules do. */
bool hint_at_foreign_word(Diag *diag, const char *name);
void offer_symbols(const Checker *checker, const Map *names, Nearest *nearest);

/* ---- types.c ---- */

/* Makes `Tag` and names the values of every enum and unit, which any rule or cell may mention. */
void name_labels(Checker *checker);
/* Laid out, but perhaps with no defaults or rows yet. */
const Type *declared_type(Checker *checker, const Symbol *symbol, Span use);
const Type *resolve_type(Checker *checker, const AstType *written);
/* A type for a part of `whole`. Only a list(T) may hold another, and nothing holds a board. */
const Type *resolve_part(Checker *checker, const AstType *written, const char *whole, bool may_be_unbounded);
/* The type, unless its values would be too large. */
const Type *within_size(Checker *checker, const Type *type, Span span);
/* Lays out an enum's attributes, and gives their record; NULL if it has none. */
const Type *attributes_of(Checker *checker, const Type *type, Span use);
/* Fields or parameters with no defaults yet, and `spare` more. One that has an error has no type. */
Field *resolve_fields(Checker *checker, const AstField *const *written, int count, int spare);

/* ---- tag_values.c ---- */

/* Gives the values of each tag their place in `set(Tag)`. */
void lay_out_tags(Checker *checker, Type *tags);
/* `set(Tag)`, which the value of a tag cannot itself hold. */
const Type *tag_set_type(Checker *checker, Span use);

/* ---- rosters.c ---- */

/* Works out the defaults and rows of all that a value of this type holds. */
bool complete_type(Checker *checker, const Type *type, Span use);
/* A unit's roster or an enum's attributes, as a per, which is constant unless it is open. */
const IrExpr *rows_of(Checker *checker, const Symbol *symbol, Span use);
/* Completes a track, enum, record or unit, checks its rows, and adds it to the program. */
void check_declared_type(Checker *checker, const Symbol *symbol);

/* ---- constants.c ---- */

const IrExpr *constant_of(Checker *checker, const Symbol *symbol, Span use);
/* The value of an expression that may use no variable, as a constant of `type`. `holder` is what gets it. */
const IrExpr *constant_as(Checker *checker, const AstExpr *written, const Type *type, const char *holder);
/* Runs the function, which so far has no `return`, for a constant with this value. */
const IrExpr *body_evaluate(Body *body, const IrExpr *value);
/* The value of a constant or roster. If that is open, it comes as the one field of a record, which nothing folds. */
const IrExpr *unless_open(Checker *checker, const Symbol *symbol, const IrExpr *constant);
/* A bound or a count in a type. */
bool constant_in_type(Checker *checker, const AstExpr *written, int32_t *value);

/* ---- set_option.c: `--set` ---- */

/* The constant, or what `--set` makes it. */
const IrExpr *apply_set_to_constant(Checker *checker, const Symbol *symbol, const IrExpr *value);
bool apply_set_to_rows(Checker *checker, const Symbol *symbol, const Type *record, void *rows);
void report_unused_sets(Checker *checker);

/* ---- functions.c ---- */

/* NULL if not even its signature can be known. */
const IrFunction *function_of(Checker *checker, const Symbol *symbol, Span use);
IrExprs read_parameters(Body *body);
/* Gives a finished function its frame and its place in the program. `parameters` has one field to spare.
 * False if it must not be run. */
bool add_function(Checker *checker, IrFunction *function, Field *parameters);

/* ---- players.c ---- */

/* Once all functions have been checked. */
void check_players(Checker *checker);

/* ---- situations.c ---- */

/* Adds each IR_SITUATION to a finished function that chooses. */
void mark_situations(Checker *checker, IrFunction *function);

/* ---- questions.c: what the command line asks ---- */

void check_bare_expression(Checker *checker, const char *text);
void check_asked(Checker *checker);

#endif
