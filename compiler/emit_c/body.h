/* body.h: what the writers of a function's statements and expressions share. */
#ifndef COMPILER_EMIT_C_BODY_H
#define COMPILER_EMIT_C_BODY_H

#include "compiler/emit_c/emitter.h"

typedef struct {
    const char *name;
    const char *items;  /* The array of a list that is on the stack. */
    bool is_pointer;    /* It is reached through its address. */
    bool is_result;     /* It is `*result`. */
    bool is_unreduced;  /* A number that may not be in lowest terms. */
    bool is_undeclared; /* The statement now being written is to declare it, as it assigns to it. */
    bool is_zero;       /* Its declaration gives it a value of zero, or no items. */
    int block_end;      /* The number of the last statement that can see its declaration. */
} Local;

typedef VECTOR(const Variable *) Variables;

/* A pointer to an item of a list or per. */
typedef struct {
    const Expr *item;
    const char *name;
} Alias;

/* A function, as it is being written. */
typedef struct {
    Emitter *emitter;
    Writer *out;
    const Function *function;
    CFunction *c;
    Variant variant;
    bool marks_scratch;   /* It gives back the scratch memory of its own lists when it returns. */
    bool is_piece;        /* Of a very long function. */
    bool is_last_attempt; /* The call now being written decides whether the function succeeds. */

    NameScope scope;
    Map designers_names;    /* The Interval of statements in which each is used. */
    Map latest_by_name;     /* The variable that last wanted each name. */
    Local *locals;          /* For each variable. */
    Variables *declared_by; /* For each statement. */
    VECTOR(Alias) aliases;

    const char *batch;       /* The variable that dice come from, if they are drawn ahead, */
    int batched_sides;       /* and its usual die. */
    const char *search;      /* The variable of the innermost search, */
    const char *search_step; /* that of its step, if it is a quick one, */
    const Stmt *search_stmt; /* and its statement. */
    Span quoted;             /* The line of the rules that was last put in a comment. */
} Body;

#define FORMAT(...) TEXT(body->emitter, __VA_ARGS__)

/* A function takes `context` and `run` only if its body asks for them, through these. */
static inline const char *context_of(Body *body) {
    body->c->takes_context = true;
    return "context";
}

static inline const char *run_of(Body *body) {
    body->c->takes_run = true;
    return "run";
}

static inline const char *fault_of(Body *body) { return FORMAT("&%s->fault", context_of(body)); }

/* Fast code reports nothing, and so has no places. */
static inline const char *place_of(Body *body, Span span) {
    return body->variant == VARIANT_FAST ? "NULL" : describe_place(body->emitter, span);
}

static inline Local *local_of(const Body *body, const Variable *variable) { return &body->locals[variable->index]; }

static inline const char *new_local(Body *body, const char *name) {
    return claim_local(&body->emitter->identifiers, &body->scope, name);
}

/* ---- expression.c ---- */

const char *c_value(Body *body, const Expr *expr);
/* Likewise, but a number may not be in lowest terms. */
const char *c_unreduced(Body *body, const Expr *expr);
bool is_unreduced(const Body *body, const Expr *expr);
/* In brackets, if an operator beside it would otherwise bind more tightly. */
const char *c_term(Body *body, const Expr *expr);
/* Something whose address can be taken. It may start with `*`. */
const char *c_object(Body *body, const Expr *expr);
const char *c_address(Body *body, const Expr *expr);
/* The array of a list or per, and a list's count. */
const char *c_items(Body *body, const Expr *list);
const char *c_count(Body *body, const Expr *list);
/* A call, with `result` as its last argument unless that is NULL. */
const char *c_call(Body *body, const Function *callee, Expr *const *arguments, const char *result);
bool changes_set(const Expr *expr);
/* Makes that change to the set at `address`. */
const char *c_set_change(Body *body, const Expr *change, const char *address);
const char *rounding_name(rulec_rounding rounding);

/* ---- statement.c ---- */

void write_block(Body *body, Block block);
/* `if (!CALL) return false;` */
__attribute__((format(printf, 2, 3))) void write_attempt(Body *body, const char *format, ...);
void write_assignment(Body *body, const Expr *place, const char *value);
void write_conditional(Body *body, const char *condition, const char *action);
/* Sets a variable of a loop, at the top of its body. */
void write_loop_variable(Body *body, Variable *variable, const char *value);

/* ---- locals.c and aliases.c ---- */

/* Names the parameters, and plans where each other variable is declared. */
void start_locals(Body *body);
/* Declares the variables whose life starts at this statement. A loop names and declares its own. */
void write_declarations(Body *body, const Stmt *stmt);
/* Whether a variable is declared just before `stmt`, as zero or empty. */
bool starts_as_zero(const Body *body, const Stmt *stmt, const Expr *place);
/* Whether a variable of the designer's wants this name, somewhere in the statements numbered `start` to `end`. */
bool is_name_kept(const Body *body, const char *name, int start, int end);
void name_local(Body *body, const Variable *variable);
/* Declares a pointer to each item that `stmt` and those after it, up to the number `end`, use often. */
void write_aliases(Body *body, const Stmt *stmt, int end);
/* The name of such a pointer, or NULL. */
const char *find_alias(const Body *body, const Expr *item);

/* ---- function.c ---- */

/* Gives back the scratch memory of the function's own lists. */
void write_release(Body *body);

/* ---- dice.c ---- */

const char *c_die(Body *body, const Expr *sides);
/* An OPT_COUNT. */
const char *c_count_of_dice(Body *body, const Expr *count);
void write_roll(Body *body, const Stmt *stmt);
/* An `if` that `is_reroll`. */
void write_reroll(Body *body, const Stmt *branch);
void write_batch_start(Body *body, const Stmt *loop);
/* Where the loop ends, or returns. It writes nothing if there is no batch. */
void write_batch_end(Body *body);

/* ---- checks.c, lists.c and boards.c: the statements of each kind ---- */

void write_try(Body *body, const Stmt *stmt);
void write_report(Body *body, const Stmt *stmt);
void write_clear(Body *body, const Stmt *stmt);
void write_append(Body *body, const Stmt *stmt);
/* `if TEST { push the counter }` with no branch, where dice decide the test. Else false, having written nothing. */
bool write_eager_push(Body *body, const Stmt *branch);
void write_removal(Body *body, const Stmt *stmt);
/* False, having written nothing, unless `c_list_copy` serves for this assignment. */
bool write_list_copy(Body *body, const Expr *place, const Expr *value);
void write_sort(Body *body, const Stmt *stmt);
void write_sort_down(Body *body, const Stmt *stmt);
void write_hex_list(Body *body, const Stmt *stmt);
void write_board_read(Body *body, const Stmt *stmt);
void write_search(Body *body, const Stmt *stmt);
void write_offer(Body *body, const Stmt *stmt);

#endif
