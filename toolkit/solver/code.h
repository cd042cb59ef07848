/* code.h: the format of a rulec_odds_program's `code`: the compiler's IR, less its traces, as 32-bit words.
 *
 * A record refers to another by its offset in words, and to a type, constant or text by its index in the program's
 * arrays. toolkit/support/operations.h says what each kind of expression and statement means. */
#ifndef RULEC_SOLVER_CODE_H
#define RULEC_SOLVER_CODE_H

#include "toolkit/support/operations.h"

#include <stdint.h>

enum { CODE_FORMAT = 4, CODE_NONE = -1 };

/* At offset 0. */
typedef struct {
    int32_t format, layout;
    int32_t functions; /* A list. */
} CodeHeader;

typedef struct {
    int32_t count;
    int32_t items[];
} CodeList;

typedef struct {
    int32_t file, line, column;
} CodePlace;

typedef struct {
    int32_t name; /* CODE_NONE for a temporary. */
    int32_t type, is_var;
} CodeVariable;

typedef struct {
    int32_t name, place;
    int32_t result; /* A type, or CODE_NONE. */
    int32_t body;   /* A list of statements. */
    /* If it chooses and has taken shortcuts that hide the order of a deck, itself without them; else 0. */
    int32_t in_the_open;
    int32_t parameter_count, variable_count;
    CodeVariable variables[];
} CodeFunction;

/* A fraction, as the low and high words of its two halves. */
typedef struct {
    int32_t numerator[2], denominator[2];
} CodeNumber;

typedef struct {
    int32_t nodes;  /* Where the index starts. */
    int32_t cuts[]; /* For each key, a list whose `count` CodeNumbers follow it. */
} CodeTable;

/* `detail` depends on the kind:
 *   IR_CONSTANT            a bool, enum or int itself; a CodeNumber for a number or wide; else an index of `constants`
 *   IR_VARIABLE, IR_FIELD  its index in the function or record
 *   IR_FIT                 the name of what holds the value, or CODE_NONE
 *   IR_QUOTIENT, IR_ROUND  a rulec_rounding
 *   IR_ROW                 a CodeTable */
typedef struct {
    int32_t kind, type;
    int32_t place; /* 0 for what cannot fault. */
    int32_t detail, count;
    int32_t operands[];
} CodeExpr;

/* What the body of a loop does, as bits. */
typedef enum {
    CODE_LOOP_ROLLS = 1,
    CODE_LOOP_INDEXES = 2, /* It picks an item by the loop's variable. */
    CODE_LOOP_PUSHES = 4,
    CODE_LOOP_DRAWS = 8,         /* It takes a card from a deck. */
    CODE_LOOP_IN_ANY_ORDER = 16, /* It ranks the items of a list, so that their order leaves no trace. */
    CODE_LOOP_CHOOSES = 32,
} CodeLoopTraits;

typedef enum { CODE_AT_CHOICE, CODE_AT_CALL, CODE_AT_DEFAULT } CodeSituationKind;

/* What follows an IR_SITUATION. A choice `by_place` follows as an assignment of its default. */
typedef struct {
    int32_t kind, mark;
    int32_t variables; /* A list of their indexes. */
    /* Of a choice. `by` is an expression, or 0. */
    int32_t prompt, options, by, by_place, is_secret;
} CodeSituation;

/* `detail` depends on the kind:
 *   IR_APPEND  the name of the list, or CODE_NONE
 *   IR_CALL    the CodeFunction
 *   IR_FOR     its CodeLoopTraits; a third operand is the variable that holds its last value
 *   IR_WHILE   its CodeLoopTraits
 *   IR_SITUATION  the CodeSituation
 *   IR_FAULT   the message; `variable` is the rulec_status
 *   a search   a list of two variables: `to` and `cost` */
typedef struct {
    int32_t kind, place;
    int32_t target; /* The expression that is written, or 0. */
    int32_t detail, variable;
    int32_t body;
    int32_t other; /* The `else` of an `if`, or the head of a `while`. */
    int32_t count;
    int32_t operands[];
} CodeStatement;

/* Kinds are stored as words, because the size of an enum differs between C compilers. */
static inline IrExprKind code_expr_kind(const CodeExpr *expr) { return (IrExprKind)expr->kind; }
static inline IrStmtKind code_statement_kind(const CodeStatement *statement) { return (IrStmtKind)statement->kind; }

#endif
