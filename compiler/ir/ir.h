/* ir.h: the typed form of a ruleset that the evaluator, the emitters and the solver share.
 * toolkit/support/operations.h says what each kind of expression and statement means.
 *
 * Tags, settings and sugar are gone. An expression has no effect but, perhaps, a fault, and its operands are
 * evaluated from left to right; everything else is a statement. Expressions may be shared, and are never changed.
 *
 * The checker promises that:
 * - A value has the shape (see type_shape) of whatever takes it, and lies within that one's bounds: every
 *   conversion is written out. So the type of a variable, field or item is a true bound on what it holds.
 * - Each variable is written before it is read, within the innermost block that holds all its mentions.
 * - A parameter that is not `var` is never written, and never overlaps a `var` argument of the same call.
 * - An expression is at most 64 deep, and no function calls itself. */
#ifndef COMPILER_IR_IR_H
#define COMPILER_IR_IR_H

#include "compiler/ir/type.h"
#include "runtime/int.h"
#include "toolkit/support/operations.h"

typedef struct IrFunction IrFunction;
typedef struct IrExpr IrExpr;
typedef struct IrStmt IrStmt;
typedef VECTOR(const IrExpr *) IrExprs;
typedef VECTOR(IrStmt *) IrBlock;

typedef struct {
    const char *name; /* The designer's, or for a temporary a word for what it holds. Not unique. */
    const Type *type;
    int index; /* In its function's `variables`. */
    bool is_temporary;
    bool is_var;  /* A `var` parameter, which stands for the caller's place. */
    bool is_deck; /* A `var` parameter that is shuffled or dealt from. */
} IrVariable;

/* A table or grid, proved to have one row at most for any keys. */
typedef struct {
    const char *name;
    int key_count;
    /* An enum with a value for each row (for a grid, each cell), and a last one for keys that no row takes. Its
     * labels are the rows' keys as written, or NULL in a long table. */
    const Type *row_type;
    const Span *row_spans;
    const void
        *results; /* A per(row_type, T). The last item is `nothing`, or if T is not optional a copy of the first. */
    /* The index: a node is a count n, then n ascending starts of which the first is INT32_MIN, then n targets. A key
     * takes the target of the last start at or below it. That is the offset of the next key's node or, for the
     * last key, the row. The first node is at 0. */
    const int32_t *nodes;
    int node_size;
    /* A key is an int, or the place of an enum or bool. A `number` key is its rank among that key's ascending `cuts`:
     * twice the count of cuts below it, and one more if it equals one. */
    const struct IrCuts {
        const rulec_number *items;
        int count;
    } * cuts;
    bool is_grid, is_first;
} IrTable;

struct IrExpr {
    IrExprKind kind;
    const Type *type;
    Span span;
    const IrExpr *const *operands;
    int count;
    int depth;
    const char *name;
    bool shows_name; /* A unit in a message, which stands for its `name`: see rulec_name_type. */
    union {
        const void *value;
        const IrVariable *variable;
        const IrTable *table;
        int index;
        rulec_rounding rounding;
    };
};

struct IrStmt {
    IrStmtKind kind;
    Span span;
    const IrExpr *place;
    IrExprs operands;
    IrBlock head, body, otherwise;
    IrBlock shortcut;       /* In an `if true`: what the solver may run in place of `body`, for the same odds. */
    bool needs_blind_decks; /* The shortcut holds only where `deals_blind` says so. */
    bool in_any_order;      /* This `for` comes to the same, whatever the order of the list that it runs over. */
    const IrVariable *variable, *to, *cost;
    const IrVariable *bound; /* Of a `for` that chooses: holds its last value, unless that is a constant. */
    const IrFunction *function;
    const char *text;
    bool counted, by_place, has_chooser, is_secret;
    union {
        rulec_status status;
        rulec_event_kind event;
        int mark;
        struct {
            const char *const *items;
            int count;
        } answers;
    };
};

struct IrFunction {
    const char *name, *doc; /* The name is unique; for an example it is the title. */
    rulec_entry_kind kind;
    Span span;
    int index;      /* In the program's `functions`; -1 for an example or a constant's value. */
    bool is_public; /* False for what an `override` replaced, and for what `probability` and `mean` measure. */
    int parameter_count;
    VECTOR(IrVariable *) variables; /* The parameters come first. */
    const Type *result;             /* Or NULL. */
    const Type *frame;              /* As in rulec_entry. */
    IrBlock body;
    const IrTable *table; /* For a table or grid. */
    bool rolls, chooses;  /* Itself, or through what it calls. */
    int played, seen;     /* As in rulec_entry. */
    /* It has decks, and nothing sees their order but `deal`. If those that it is passed are shuffled and unseen too,
     * the odds are the same with each `shortcut`, which shuffles nothing and deals at random. */
    bool deals_blind;
};

/* A declared constant. */
typedef struct {
    const char *name, *doc;
    Span span;
    const Type *type;
    const void *value;
} IrConstant;

/* Something that an example might reach: a tag, a line of a modifier or a branch. Rows are seen in IR_ROW. */
typedef struct {
    Span span;
    const char *what; /* "the line "mud" of `shock`" */
} IrMark;

typedef struct {
    const char *name, *doc;
    const char *path; /* Of the rule file. Generated code names each file from this one's folder. */
    const char *hash; /* Sixteen hexadecimal digits. */
    rulec_layout layout;
    VECTOR(const Type *) types; /* The declared tracks, enums, records and units, in the order written. */
    const Type *tag_type;       /* The enum `Tag`. It may have no values, and a set always has one word at least. */
    VECTOR(IrConstant) constants;
    VECTOR(IrFunction *) functions; /* Each after all that it calls. */
    VECTOR(IrFunction *) examples;
    VECTOR(IrMark) marks;
    VECTOR(const IrFunction *) evaluated; /* For tuning: those that were run for a constant, a default or a bound. */
    Patience *patience;                   /* Optional. It may stop whatever runs the program. */
} IrProgram;

/* ---- Making and reading nodes ---- */

/* A node with up to three operands; those left out are NULL. */
IrExpr *ir_expr(Arena *arena, IrExprKind kind, const Type *type, Span span, const IrExpr *a, const IrExpr *b,
                const IrExpr *c);
/* Keeps `operands`. */
IrExpr *ir_expr_of(Arena *arena, IrExprKind kind, const Type *type, Span span, const IrExpr *const *operands,
                   int count);
/* Keeps `value`. */
IrExpr *ir_constant(Arena *arena, const Type *type, Span span, const void *value);
/* A constant bool, enum, int or wide. */
const IrExpr *ir_scalar(Arena *arena, const Type *type, Span span, int64_t value);
const IrExpr *ir_read(Arena *arena, const IrVariable *variable, Span span);
IrVariable *ir_variable(Arena *arena, IrFunction *function, const char *name, const Type *type);

/* The value of a constant bool, enum, int or wide. */
int64_t ir_scalar_value(const IrExpr *constant);
/* The variable that a place is part of, or NULL for an expression that is no place. */
const IrVariable *ir_root(const IrExpr *place);
bool ir_mentions(const IrExpr *expr, const IrVariable *variable);
/* Judged by the kinds of its nodes alone. */
bool ir_may_fault(const IrExpr *expr);
/* Whether the block, or anything that it calls, may roll or choose: `effect` is EFFECT_ROLLS or EFFECT_CHOOSES. */
bool ir_block_does(IrBlock block, unsigned effect);
/* The public function of this name, or NULL. */
const IrFunction *ir_find_function(const IrProgram *program, const char *name);
/* Where a span is, as faults and events give it: the file is named from the folder of the program's rule file. */
rulec_place ir_place(const IrProgram *program, Span span);
/* A value as a designer would write it, cut short if it is long: for comments and dumps. */
const char *ir_brief_value(Arena *arena, const IrProgram *program, const Type *type, const void *value);

#endif
