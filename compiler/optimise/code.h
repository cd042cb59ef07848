/* code.h: the form in which rules are optimised, and from which C is written.
 *
 * It is the IR as a tree that passes may change, with every check written out. An expression never faults: what
 * could is either a OPT_TRY, or stands behind an `if` that leads to a fault. So to remove a check is to decide an
 * `if`, and expressions may be dropped or reordered freely. They may not be evaluated where the rules would not have
 * evaluated them, unless `can_speculate` says so. */
#ifndef COMPILER_OPTIMISE_CODE_H
#define COMPILER_OPTIMISE_CODE_H

#include "compiler/ir/ir.h"
#include "runtime/value.h"
#include "toolkit/support/interval.h"

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Function Function;
typedef VECTOR(Expr *) Exprs;
typedef VECTOR(Stmt *) Block;

/* A statement, and a place that it writes. */
typedef struct {
    Stmt *stmt;
    const Expr *place;
} Write;

typedef struct {
    const char *name;
    const Type *type;
    int index; /* In its function's `variables`. */
    bool is_temporary, is_parameter, is_var;
    bool is_named;            /* Its name is one that the rules gave. */
    const char *inlined_from; /* The function that it came from, if that was called here. */
    int capacity;             /* If not 0, a list that never holds more than this. A list(T) is then on the stack. */
    bool is_padded;           /* The rest of that capacity holds the least int, ready for a sorting network. */
    Expr *replacement;        /* What stands for it, while a pass is at work. */

    /* From `find_usage`. */
    int reads;
    int own_reads;        /* Those that only serve to assign to it. */
    VECTOR(Write) writes; /* In the order of their statements. */
    Stmt *first, *last;   /* The statements that mention it first and last. */
    int slot;             /* See `slot_of`. */

    uint64_t changed_fields; /* From `find_effects`, for a `var` parameter: a bit for each field, or all bits. */

    /* From `find_ranges`: all that it ever holds and, for a list, all that its items do. */
    Interval range, items;
} Variable;

/* A constant array that the optimiser worked out, with a dimension for each operand of its OPT_LOOKUP. */
typedef struct {
    const char *name;
    const int32_t *values;
    const int *sizes;
    Interval range;
} Lookup;

/* There is no IR_FIT. Ints and wides mix without a conversion. A read of a board or of edges may fault, since the
 * caller's cells are checked only as they are read. */
struct Expr {
    IrExprKind kind;
    int count;
    const Type *type;
    Span span;
    const char *name; /* What the rules call a constant or an item, or NULL. */
    Expr **operands;
    union {
        const void *value;
        Variable *variable;
        const IrTable *table;
        const struct IrCuts *cuts;
        const Lookup *lookup;
        Function *callee;
        int index;
        rulec_rounding rounding;
    };
    Interval range; /* From `find_ranges`: where it stands. */
    bool is_eager;  /* A select, `and` or `or` that evaluates all its operands, and so needs no branch. */
};

/* runtime/search.h, wave.h and flood.h. Each is faster than the one before, and asks more of the cost of a step. */
typedef enum { METHOD_SEARCH, METHOD_WAVE, METHOD_FLOOD } SearchMethod;

/* There is no IR_WHILE, IR_POOL or statement of an example. An IR_FOR counts no steps itself, and an IR_APPEND to a
 * bounded list is known to fit. In fast code an IR_DIE cannot fault, and an IR_FAULT has no message. */
struct Stmt {
    IrStmtKind kind;
    Span span;
    Expr *place;
    Exprs operands;
    Block body, otherwise;
    Variable *variable, *to;
    Function *callee;
    const IrStmt *origin; /* For its text, status or event. */
    const IrExpr *failed; /* The IR_FIT or IR_ITEM that an OPT_REPORT is about. */
    bool counts_only;     /* An IR_REACH whose place is an int, and takes the number of hexes. */
    SearchMethod method;
    bool cost_can_fail; /* These two are for a wave or a flood. */
    int least_cost;
    int batched_sides; /* If not 0, a loop whose dice are drawn ahead, and mostly have this many sides. */
    bool is_likely;    /* An `if` whose condition usually holds. */
    bool is_random;    /* An `if` whose condition depends on dice. */
    bool is_reroll;    /* An `if` that only rolls a die again, and should do so with no branch. */

    /* From `find_usage`: this statement and those within it are numbered from `start` to `end`. */
    int start, end;
    Stmt *loop; /* The innermost loop or search that holds it. */

    int64_t most_iterations; /* From `find_ranges`, for an IR_FOR. */
};

struct Function {
    const IrFunction *source;
    VECTOR(Variable *) variables; /* The parameters come first. */
    Block body;
    VECTOR(Stmt *) statements; /* From `find_usage`: all of them, by number. */
    int slot_count;
    VECTOR(Function *) pieces; /* What was cut out of it, if it was very long. */
    Interval result;
    int64_t weight;              /* Its nodes: at first with all that it calls, and in the end with its pieces. */
    int64_t uncounted_steps;     /* The most steps that it takes without counting them, which its caller must count. */
    bool can_fail, uses_scratch; /* Itself, or through what it calls. */
};

/* ---- Types ---- */

/* A range is what a bool, enum, int or wide can be; for an optional, when it is present; for a list, its size. */
Interval range_of_type(const Type *type);
static inline bool is_scalar(const Type *type) { return rulec_is_scalar(type); }
static inline bool is_wide(const Type *type) { return type == &type_wide; }
/* Whether C passes it as it is, and not by its address. */
bool is_small(const Type *type);

/* ---- Making nodes ---- */

Expr *code_expr_of(Arena *arena, IrExprKind kind, const Type *type, Span span, int count);
/* Has the span of `a`. `b` and `c` may be NULL. */
Expr *code_expr(Arena *arena, IrExprKind kind, const Type *type, Expr *a, Expr *b, Expr *c);
Expr *code_constant(Arena *arena, const Type *type, const void *value);
Expr *code_scalar(Arena *arena, const Type *type, int64_t value);
Expr *code_int(Arena *arena, int64_t value); /* A wide, if it is no int. */
Expr *code_read(Arena *arena, Variable *variable);
Expr *code_not(Arena *arena, Expr *condition);
Variable *code_temporary(Arena *arena, Function *function, const char *name, const Type *type);
/* Adds a statement to `block`. `place` and `operand` may be NULL. */
Stmt *code_add(Arena *arena, Block *block, IrStmtKind kind, Span span, Expr *place, Expr *operand);
/* Assigns `value` to a new temporary, and gives a reading of it. */
Expr *code_keep(Arena *arena, Function *function, Block *block, const char *name, Span span, Expr *value);
void block_append(Arena *arena, Block *block, Block more);

/* Copies, with a copy of its `replacement` for each variable that has one. */
Expr *copy_expr(Arena *arena, const Expr *expr);
Block copy_block(Arena *arena, Block block);

/* ---- Reading nodes ---- */

static inline bool is_constant(const Expr *expr) { return expr->kind == IR_CONSTANT; }
static inline int64_t constant_value(const Expr *expr) { return rulec_load(expr->type, expr->value); }
static inline bool is_comparison(const Expr *expr) { return expr_operation(expr->kind).family == FAMILY_COMPARISON; }
/* An `and`, `or` or select. */
static inline bool is_conditional(const Expr *expr) { return expr_operation(expr->kind).family == FAMILY_CONDITIONAL; }
static inline bool is_sum(const Expr *expr) { return expr->kind == IR_ADD || expr->kind == IR_SUBTRACT; }
static inline bool is_whole_sum(const Expr *expr) { return is_sum(expr) && is_scalar(expr->type); }
/* The OPT_RANK of one int over another. */
static inline bool ranks_ratio(const Expr *expr) {
    const Expr *ratio = expr->kind == OPT_RANK ? expr->operands[0] : NULL;
    return ratio && ratio->kind == IR_DIVIDE && ratio->operands[0]->kind == IR_CONVERT &&
           ratio->operands[1]->kind == IR_CONVERT;
}
/* Whether its operand at `position` is evaluated only if the first calls for that. */
static inline bool may_skip(const Expr *expr, int position) {
    return position > 0 && is_conditional(expr) && !expr->is_eager;
}
bool is_value(const Expr *expr, int64_t value);
bool is_read_of(const Expr *expr, const Variable *variable);
/* The variable that a place is part of, or NULL for an expression that is no place. */
Variable *root_of(const Expr *expr);
/* A constant, a variable, or a field of one. */
bool is_plain_read(const Expr *expr);
bool same_expr(const Expr *a, const Expr *b);
int count_reads(const Expr *expr, const Variable *variable);
int expr_size(const Expr *expr);
int64_t block_size(Block block);
/* A word for what an expression gives, to name a temporary by. */
const char *name_for(Arena *arena, const Expr *expr);
/* Visits each expression of the statements numbered `start` to `end`, outermost first. */
typedef void Visit(Expr *expr, void *state);
void visit_expressions(const Function *function, int start, int end, Visit *visit, void *state);

static inline bool is_search(const Stmt *stmt) { return stmt_operation(stmt->kind).family == FAMILY_SEARCH; }
/* A search is a loop too. */
static inline bool is_loop(const Stmt *stmt) { return stmt_operation(stmt->kind).effects & EFFECT_LOOPS; }
static inline bool is_removal(const Stmt *stmt) {
    return stmt->kind == OPT_TRUNCATE || stmt->kind == OPT_REMOVE || stmt->kind == OPT_REMOVE_LEAST;
}
/* `if CONDITION { JUMP }`, with nothing else. */
bool is_guard(const Stmt *stmt, IrStmtKind jump);
bool is_var_argument(const Stmt *stmt, int operand);
/* Whether the statement after it can never be reached from it, by its shape alone. */
bool always_leaves(const Stmt *stmt);
bool block_always_leaves(Block block);
/* Whether there is a statement of this kind. A break or continue within an inner loop does not count. */
bool block_has(Block block, IrStmtKind kind);

#endif
