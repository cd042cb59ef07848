/* passes.h: the optimiser's analyses and passes. optimise.c gives their order. */
#ifndef COMPILER_OPTIMISE_PASSES_H
#define COMPILER_OPTIMISE_PASSES_H

#include "compiler/optimise/optimise.h"

typedef struct {
    Workspace *workspace;
    Arena *arena;
    Variant variant;
    unsigned skipped;
    Function *functions;
    Function *function; /* The one being changed. */
    Map column_ranges;  /* For each column of a constant that was asked about, the range of its values. */
    Map key_ranges;     /* For each table, the range in which each key makes a difference. */
    Map lookups;        /* Each Lookup, by its contents. */
} Optimiser;

/* import.c: fills the function from its source. */
void import_function(Optimiser *optimiser);

/* ---- usage.c ---- */

/* Numbers the statements, and notes where each variable is read and written. */
void find_usage(Optimiser *optimiser);
/* A slot is a variable, or a field of a record variable. Gives the one that `expr` is, or -1. */
int slot_of(const Expr *expr);
/* The slots that a write to `place` can change are `*count` in a row. Gives the first. */
int slots_written(const Expr *place, int *count);
/* Calls `visit` with each place that the statement itself writes. */
void each_write(Optimiser *optimiser, Stmt *stmt, void (*visit)(void *, Stmt *, const Expr *), void *state);
/* The first of a variable's writes that is numbered `start` or later. */
int first_write_from(const Variable *variable, int start);
/* Gives each variable that is local to `stmt`, or with NULL each but the parameters, a new one of `into` to replace it.
 */
void replace_locals(Arena *arena, const Function *from, const Stmt *stmt, Function *into);

/* The numbers of the statements that may run while a local variable holds a value that will be read. */
Interval life_of(const Variable *variable);
/* Whether it mentions anything that overlaps `place`. With a `lap`, that loop's own item of `place` does not count. */
bool touches(const Expr *expr, const Expr *place, const Stmt *lap);
/* Likewise for a statement, apart from those within it; and for all that are numbered from `start` to `end`. */
bool stmt_touches(const Stmt *stmt, const Expr *place, const Stmt *lap);
bool is_touched(const Function *function, int start, int end, const Expr *place, const Stmt *lap);

/* ---- rewrite.c ---- */

/* In statements. Looking further would take time that grows with the square of a function's length. */
enum { LONGEST_PATTERN = 500 };

/* May change the statement at this place in the block, and those round it. Says whether it did. */
typedef bool Rewrite(Optimiser *optimiser, Block *block, int at);
/* Tries each statement, inner ones first. The usage is kept fresh, but what is new has only the ranges of its types. */
void rewrite_statements(Optimiser *optimiser, Rewrite *rewrite);
void block_splice(Arena *arena, Block *block, int at, int count, Block replacement);
/* A copy, with `value` for each reading of the variable. */
Expr *copy_with(Arena *arena, const Expr *expr, Variable *variable, Expr *value);
Expr *code_size(Arena *arena, const Expr *list);
/* An operation on two ints, or a comparison. */
Expr *code_arithmetic(Arena *arena, IrExprKind kind, Expr *a, Expr *b);
/* Fast code gives up where `violation` holds. */
void add_guard(Arena *arena, Block *block, Span span, Expr *violation);
/* Whether it is the first to mention a local variable, which it empties or sets to a constant. */
bool starts_total(const Stmt *stmt);
bool is_size_of(const Expr *expr, const Expr *list);
/* Whether it is `list[i]`, where `i` is the loop's counter. */
bool is_lap_item(const Expr *expr, const Expr *list, const Stmt *loop);
int count_lap_items(const Expr *expr, const Expr *list, const Stmt *loop);
/* Whether it is `for i in 1..size(list)`. */
bool walks_whole(const Stmt *loop, const Expr *list);
/* The reads of a local list that ask for more than its size or an item. */
int count_whole_reads(const Function *function, const Variable *list);

/* ---- limits.c ---- */

/* Whether `value` is at most `limit`, by the way that it was made, wherever both can be read. */
bool is_at_most(const Expr *value, const Expr *limit);

/* ---- value.c ---- */

/* A value for an expression that is no constant. */
typedef struct {
    const Expr *expr;
    int64_t value;
} Binding;
typedef struct {
    Binding *items;
    int count;
} Bindings;

/* Works out a scalar expression of constants and `bindings`, unless it would fault. */
bool constant_evaluate(const Expr *expr, Bindings bindings, int64_t *value);
/* Where a part of a constant lies, or NULL. */
const void *constant_locate(const Expr *expr, Bindings bindings);

/* ---- bounds.c ---- */

/* The range of an operation, from the ranges of its operands. It may exceed the type's, where that would be a fault. */
Interval bound_operation(Optimiser *optimiser, const Expr *expr);
/* Whether the ranges of its operands show that the operation cannot fault. */
bool is_proved_safe(Optimiser *optimiser, const Expr *expr);
/* Whether `expr` is harmless wherever its variables hold values. If so its ranges are left as they would be there. */
bool can_speculate(Optimiser *optimiser, Expr *expr);
/* Likewise for the value of an IR_ASSIGN or OPT_TRY. */
bool can_speculate_value(Optimiser *optimiser, const Stmt *stmt);

/* ---- The passes. Each needs fresh usage, and most need fresh ranges too: optimise.c shows which ---- */

void find_ranges(Optimiser *optimiser);           /* ranges.c */
void find_effects(Optimiser *optimiser);          /* effects.c */
void simplify(Optimiser *optimiser);              /* simplify.c */
void fold_temporaries(Optimiser *optimiser);      /* fold.c */
void fold_calls(Optimiser *optimiser);            /* fold.c */
void fold_dice(Optimiser *optimiser);             /* fold.c */
void drop_repeated_checks(Optimiser *optimiser);  /* repeats.c */
void inline_calls(Optimiser *optimiser);          /* inline.c */
void trim_loops(Optimiser *optimiser);            /* views.c */
void make_views(Optimiser *optimiser);            /* views.c */
void fill_lists(Optimiser *optimiser);            /* views.c */
void edit_in_place(Optimiser *optimiser);         /* in_place.c */
void borrow_items(Optimiser *optimiser);          /* in_place.c */
void merge_removals(Optimiser *optimiser);        /* removals.c */
void join_loops(Optimiser *optimiser);            /* loops.c */
void work_before_loops(Optimiser *optimiser);     /* loops.c */
void fuse_lists(Optimiser *optimiser);            /* lists.c */
void use_known_sizes(Optimiser *optimiser);       /* lists.c */
void place_lists(Optimiser *optimiser);           /* lists.c */
void unroll_loops(Optimiser *optimiser);          /* unroll.c */
void gather_steps(Optimiser *optimiser);          /* steps.c */
void convert_branches(Optimiser *optimiser);      /* selects.c */
void make_selects_eager(Optimiser *optimiser);    /* selects.c */
void mark_rerolls(Optimiser *optimiser);          /* selects.c */
void hoist_invariants(Optimiser *optimiser);      /* hoist.c */
void tabulate_expressions(Optimiser *optimiser);  /* tabulate.c */
void read_entered_cells(Optimiser *optimiser);    /* searches.c */
void choose_search_methods(Optimiser *optimiser); /* searches.c */
void batch_dice(Optimiser *optimiser);            /* batches.c */
void shorten_statements(Optimiser *optimiser);    /* shorten.c */
void split_function(Optimiser *optimiser);        /* split.c */

#endif
