/* ir.h: the typed form of a ruleset that the evaluator, the emitters and the solver share.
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
    bool is_var; /* A `var` parameter, which stands for the caller's place. */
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

typedef enum { ROUND_FLOOR, ROUND_CEIL, ROUND_TRUNC, ROUND_NEAREST } IrRounding;

/* `a`, `b` and `c` are the operands. A `!` marks what can fault. */
typedef enum {
    IR_CONSTANT, /* `value`; `name`, if the rules give it one. The same value has the same pointer. */
    IR_VARIABLE, /* `variable` */
    IR_FIELD,    /* Field `index` of a record, dice or hex. */
    IR_ITEM,     /* ! a[b]: of a list, from 1; or of a per, which cannot fault. */
    IR_SIZE,     /* Of a list or set. */
    IR_MAKE,     /* A record, hex or per from its operands in order, or a bounded list of up to N of them. */

    IR_SOME,    /* `a` as an optional. */
    IR_PRESENT, /* Whether `a` is not nothing. */
    IR_UNWRAP,  /* The value of `a`, known to be present. */

    IR_CONVERT, /* Between bool, enum (its place from 0), int and wide, or from int or wide to number. Known to fit. */
    IR_FIT, /* ! An int or wide into this type's bounds: clamped by a track, else checked. `name` is what holds it. */

    /* The operands are all int, all wide or all number, as is the result. Wides only add, subtract, negate and take
     * min and max, and never overflow. */
    IR_ADD,         /* ! */
    IR_SUBTRACT,    /* ! */
    IR_MULTIPLY,    /* ! */
    IR_DIVIDE,      /* ! Numbers only. */
    IR_MOD,         /* ! With the sign of `b`. */
    IR_NEGATE,      /* ! */
    IR_ABS,         /* ! */
    IR_MIN,         /* Also of enums. */
    IR_MAX,         /* Also of enums. */
    IR_POWER,       /* ! `b` is an int, which for an int `a` may not be negative. */
    IR_QUOTIENT,    /* ! The int a / b of two ints, by `rounding`. */
    IR_DENOMINATOR, /* Of a number, as a wide. */
    /* ! `a` to a multiple of `b`, which must be above zero, by `rounding`. Two ints give an int; a number and an int
     * give an int or a wide; two numbers give a number. */
    IR_ROUND,

    IR_EQUAL, /* Of any one shape but a map or edges. */
    IR_NOT_EQUAL,
    IR_LESS, /* Of ints, wides, numbers or enums. */
    IR_LESS_EQUAL,
    IR_GREATER,
    IR_GREATER_EQUAL,

    IR_NOT,
    IR_AND,    /* `b` is evaluated only if needed. */
    IR_OR,     /* Likewise. */
    IR_SELECT, /* If a then b else c, evaluating only one. Never of a type that owns items. */

    IR_HAS,       /* Whether the set `a` holds `b`. */
    IR_WITH,      /* The set `a` with `b`, which as a tag with a value gets `c`, if there is a `c`. */
    IR_WITHOUT,   /* The set `a` without `b`. The value of an absent tag is always 0. */
    IR_UNION,     /* Where both have a tag, its value comes from `b`. */
    IR_EXCEPT,    /* The members of `a` that are not in `b`. */
    IR_TAG_VALUE, /* The int that the set `a` holds for the tag `b`; 0 if it has none. */

    IR_ROW, /* The row of `table` for the keys that are its operands. */

    IR_CELL,      /* ! The hex in column `a` and row `b`. Hex arithmetic faults where a result is no int. */
    IR_COLUMN_OF, /* ! */
    IR_ROW_OF,    /* ! */
    IR_DISTANCE,  /* ! */
    IR_STEP,      /* ! From `a`, in the direction `b`, known to be 1 to 6. */
    IR_DIRECTION, /* ! From `a` to `b`, which must differ. */
    IR_ON_BOARD,  /* Whether the map `a` has the hex `b`. */
    IR_BOARD_AT,  /* ! a[b] */
    IR_EDGE_AT,   /* a[b, c], an optional. */
} IrExprKind;

struct IrExpr {
    IrExprKind kind;
    const Type *type;
    Span span;
    const IrExpr *const *operands;
    int count;
    int depth;
    const char *name;
    union {
        const void *value;
        const IrVariable *variable;
        const IrTable *table;
        int index;
        IrRounding rounding;
    };
};

/* `place` is a variable, or a field or item of a place. Any index in it is evaluated before the operands `a`, `b`
 * and `c`. Only in an assignment may an operand mention the variable that is written. */
typedef enum {
    IR_ASSIGN, /* place = a copy of `a` */
    IR_CLEAR,  /* The list `place` becomes empty. This counts as writing it. */
    IR_PUSH,   /* Adds the item `a` to the list `place`, which if bounded is known to have room. */
    IR_APPEND, /* ! Adds the items of `a`, either kind of list, to `place`. If that is full, `text` names it. */
    IR_SORT,   /* Sorts the list `place`, stably and ascending, by the matching items of the list `a`: ints, numbers,
                * enums or bools. `a` is a temporary that is not read again. */

    IR_ROLL, /* ! place = a roll of the dice `a`, which are often a constant. Traces each die, and the roll. */
    IR_DIE,  /* ! place = a roll of one die with `a` sides. Traced likewise. */
    /* ! The list(T) `place` = `a` items (none if negative), highest first. Each costs a step, runs `body`, and is
     * then the value of `variable`: an int, number, enum or bool. The body writes only variables of its own. */
    IR_POOL,
    /* ! place = one of the list `a`, by default `b`, which must be in it. `text` is the prompt, and the further
     * operands fill its holes. Traces the choice. */
    IR_CHOOSE,
    IR_CALL, /* ! place = function(operands); the place may be NULL. A `var` argument is a place of that very type,
              * whose indexes are constants or variables, and known to be in range. */

    IR_IF,    /* if a { body } else { otherwise } */
    IR_WHILE, /* ! Each lap runs `head`, leaves unless `a`, counts a step, and runs `body`. */
    IR_FOR,   /* ! Runs `body` with `variable` from `a` to `b`, both evaluated once; with a step a lap if `counted`. */
    IR_BREAK, /* Of the innermost while or for; never from a `head`. */
    IR_CONTINUE,
    IR_RETURN, /* With `a`, if the function has a result. Falling off the end returns too. */
    IR_FAULT,  /* ! Stops with `status`, and the message `text`, whose holes the operands fill. */
    /* Tells a listener of `event`, with `text` and the operands. They cannot fault, so with no listener it can go. */
    IR_TRACE,

    /* ! Each of these sets the list(hex) `place`. A ring, line or area counts a step a hex, before it is built. */
    IR_NEIGHBOURS,  /* Of `a`. */
    IR_LINE,        /* From `a` to `b`, with the lean `c`, known to be 1 or -1. */
    IR_RING,        /* Round `a`, at the distance `b`; none if that is negative. */
    IR_WITHIN,      /* Likewise. */
    IR_BOARD_HEXES, /* Of the map `a`. */
    /* ! Searches of the map `a` from the hex `b`. A step's cost is found by setting `variable` and `to`, running
     * `body`, and reading `cost`: an int? or a number?. The body writes only variables of its own, rolls nothing and
     * is not traced, and its steps are forgotten after each run. */
    IR_PATH,      /* place = the list(hex) to `c`. */
    IR_PATH_COST, /* place = the cost to `c`, of the type of `cost`. */
    IR_REACH,     /* place = the list(hex) within the budget `c`: an int for int costs, else a number. */

    /* Only in examples. */
    IR_FACES,   /* The operands, ints, are the next faces. */
    IR_CHOICES, /* `answers` are the next choices, each as a cell would hold it, or NULL for `default`. */
    IR_EXPECT,  /* `a` must hold. If it is a comparison, `b` and `c` are its two sides, for the report. */
    IR_REFUSED, /* `body` must stop at a `require`; then every variable is as it was. */
    IR_MEAN,    /* place = the exact mean of function(operands), where true is 1: a number with no limit. */
    /* Only when compiled for coverage: the program's `marks[mark]` was reached. */
    IR_MARK,
} IrStmtKind;

struct IrStmt {
    IrStmtKind kind;
    Span span;
    const IrExpr *place;
    IrExprs operands;
    IrBlock head, body, otherwise;
    const IrVariable *variable, *to, *cost;
    const IrFunction *function;
    const char *text;
    bool counted;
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
/* The public function of this name, or NULL. */
const IrFunction *ir_find_function(const IrProgram *program, const char *name);
/* Where a span is, as faults and events give it: the file is named from the folder of the program's rule file. */
rulec_place ir_place(const IrProgram *program, Span span);

#endif
