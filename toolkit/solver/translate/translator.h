/* translator.h: what the files that translate expressions and statements share. */
#ifndef RULEC_SOLVER_TRANSLATE_TRANSLATOR_H
#define RULEC_SOLVER_TRANSLATE_TRANSLATOR_H

#include "toolkit/solver/translate/order.h"
#include "toolkit/solver/translate/translate.h"
#include "toolkit/solver/translate/variables.h"

/* States that have left by a `return`, `break` or `continue`. */
typedef struct {
    Node *guard; /* For the exit of a loop that is not unrolled, the OP_EXIT. */
    Variables variables;
    int32_t draws; /* As the builder had counted. */
} Jump;

typedef ARRAY(Jump) Jumps;

/* A function or an iteration, at whose end the states that jumped rejoin the rest. */
typedef struct {
    Jumps jumps;
    Node *guard, *outer_guard;
    int32_t facts, escapes;
} Scope;

typedef struct Loop {
    struct Loop *outer;
    bool is_unrolled;
    bool gathers_rolls; /* It is a `for` that rolls and is not unrolled, so the lists that it adds to are in its states.
                         */
    /* In an iteration over a filtered list: that list, the loop's variable, and the item that it is the place of. */
    const Value *list, *place, *item;
    /* For trials: whether it runs over the items of a list, and the seat of the one in hand. */
    bool has_seat;
    int32_t seat;
    Scope iteration;
    Jumps exits;
} Loop;

typedef struct Frame {
    const CodeFunction *function;
    struct Frame *caller;
    const CodeStatement *situation; /* The latest, where there is a Director. */
    Variables variables;
    Scope scope;
    Loop *loop;
} Frame;

typedef struct {
    Node *condition, *guard;
    int32_t facts, escapes, draws;
    Variables before;
    Jump then;
    bool then_is_reachable;
} Branch;

/* An `if` whose `else` block is being translated, up to the statement at `next`. */
typedef struct {
    Branch branch;
    const CodeList *other;
    int32_t next;
} Arm;

/* An expression that waits for one of its operands. All but `expr` is for a conditional in its last operand. */
typedef struct {
    const CodeExpr *expr;
    Node *condition, *guard;
    int32_t facts;
    const Value *then;
} Pending;

/* The cards that the laps of a loop will draw, which have been dealt beforehand as a pool. */
typedef struct {
    const CodeStatement *draw;
    const Value *cards;
    int32_t dealt;
} Hand;

typedef struct Translator {
    Builder builder;
    const CodeFunction *entry;
    Orders *orders; /* Found when first wanted. */
    Hand *hand;     /* Of the innermost `for`. */
    Frame *frame;
    bool is_reachable;
    int32_t escapes;    /* Jumps that have not yet rejoined. While there are no new ones, a guard can be restored. */
    int32_t depth;      /* Of blocks and calls. */
    int32_t loop_depth; /* Of those that are not unrolled. */
    int32_t longest_pool;
    ARRAY(const Value *) constants;
    /* A flat sum or a chain of `else if` may be of any length, so it is followed on these stacks and not on C's. */
    ARRAY(Pending) pending;
    ARRAY(Arm) arms;
} Translator;

/* expression.c */
const Value *translate_expression(Translator *translator, const CodeExpr *expr);
void translate_store(Translator *translator, const CodeExpr *place, const Value *value);

static inline const CodeExpr *translate_code(const Translator *translator, int32_t offset) {
    return code_at(translator->builder.solver, offset);
}

static inline const Value *translate_operand(Translator *translator, const int32_t *operands, int32_t index) {
    return translate_expression(translator, translate_code(translator, operands[index]));
}

static inline const rulec_type *operand_type(const Translator *translator, const int32_t *operands, int32_t index) {
    return code_type(translator->builder.solver, translate_code(translator, operands[index]));
}

/* sets.c: any operation on a set, given its operands. */
const Value *translate_set(Builder *builder, const CodeExpr *expr, const rulec_type *type,
                           const Value *const *operands);

/* statement.c */
Translator translator_new(Solver *solver, const CodeFunction *entry);
/* Its `variables` are NULL after a failure. */
Frame translate_frame(Translator *translator, const CodeFunction *function);
/* That of the entry, with the arguments in `memory`. */
Frame translate_arguments(Translator *translator, const void *memory);
/* The function's body is translated between these. */
void translate_enter(Translator *translator, Frame *frame);
void translate_leave(Translator *translator, Frame *frame);
/* Hands back what a call has left in its frame. */
void translate_results(Translator *translator, const CodeStatement *call, const Frame *frame);
/* Of the outcome in the entry's frame. NULL after a failure. */
const Value *translate_part(Builder *builder, const Frame *frame, const rulec_field *part);
void translate_statement(Translator *translator, const CodeStatement *statement);
void translate_statements(Translator *translator, const CodeList *block, int32_t first, int32_t end);
void translate_block(Translator *translator, int32_t list);
void translate_assignment(Translator *translator, const CodeStatement *statement, const Value *value);
/* Makes a new graph the current one, with no guard. NULL after a failure. */
Graph *translate_body(Translator *translator);
/* The draw that runs a finished body, in the graph outside it. */
Node *translate_draw(Translator *translator, Op op, const CodeStatement *statement, Graph *body, Node *const *operands,
                     int32_t count);

/* draws.c: a roll, a pool, a card, a list of hexes or a search. */
void translate_draw_statement(Translator *translator, const CodeStatement *statement);
/* Translates the statement's body into the current graph, and gives the value that it leaves in `variable`. */
const Value *translate_for_value(Translator *translator, const CodeStatement *statement, int32_t variable);

/* pools.c */
/* Whether nothing reads the order of a list. */
bool is_unordered_in(Translator *translator, const CodeFunction *function, int32_t variable);
const Value *translate_pool(Translator *translator, const CodeStatement *statement, Scalar wanted);
const Value *translate_card(Translator *translator, const CodeStatement *statement);
/* What to store in a variable for this value: a list whose order nothing reads is sorted, so that equal ones merge. */
const Value *translate_arranged(Translator *translator, int32_t variable, const Value *value);
/* Translates a `for` that only rolls a pool, and gives true. For one that deals a pool, it fills in the hand. */
bool translate_pooled_loop(Translator *translator, const CodeStatement *loop, int32_t first, const Scalar *last,
                           Hand *hand);

/* trials.c */
Scalar trial_die(Builder *builder, const CodeStatement *statement, Scalar sides);
/* Sums dice that do not explode. False unless they are few enough to be rolled one by one. */
bool trial_dice(Builder *builder, const CodeStatement *statement, Scalar count, Scalar sides, Scalar dropped,
                Scalar *sum);
const Value *trial_pool(Translator *translator, const CodeStatement *statement, Scalar size);
const Value *trial_card(Translator *translator, const CodeStatement *statement);
bool trial_unrolls(const Translator *translator, const CodeStatement *loop, int32_t first, Scalar last);

/* loops.c */
void translate_while(Translator *translator, const CodeStatement *statement);
void translate_for(Translator *translator, const CodeStatement *statement);

/* flow.c */
static inline int32_t variable_count(const Frame *frame) { return frame->function->variable_count + HIDDEN_COUNT; }

static inline const Value **hidden_variable(const Frame *frame, int32_t which) {
    return &frame->variables->hidden[which];
}

const rulec_type *variable_type(const Translator *translator, int32_t index);

/* Translate the two arms after the first and second of these. The code before them is reachable. */
Branch branch_then(Translator *translator, Scalar condition);
void branch_else(Translator *translator, Branch *branch);
void branch_end(Translator *translator, Branch *branch);

Scope flow_scope_start(Translator *translator);
void flow_scope_end(Translator *translator, Scope *scope);

void flow_break(Translator *translator);
void flow_continue(Translator *translator);
/* The result is in its hidden variable. */
void flow_return(Translator *translator);

#endif
