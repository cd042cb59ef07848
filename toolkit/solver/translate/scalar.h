/* scalar.h: builds the graph a word at a time, working out at once whatever constants and bounds already settle.
 *
 * The guard says which states have come to the code that is being translated. Bounds and facts hold for those states
 * alone, so a guard, which must be right for all, is a bare node and never passes through a Scalar.
 *
 * Nothing that builds a node or a Value gives NULL unless it says so. Once the solver has failed it may give a
 * stand-in, the constant 0, so that a formula needs no test at each step. A stand-in has no parts and an array may be
 * short, so code tests `failed` before it indexes either. */
#ifndef RULEC_SOLVER_TRANSLATE_SCALAR_H
#define RULEC_SOLVER_TRANSLATE_SCALAR_H

#include "toolkit/solver/graph/graph.h"

/* Blocks and calls are translated by recursion, which must fit a stack of 1 MB. This keeps a function's variables out
 * of the frames of its callers, where they would be paid for at every level. */
#ifdef __GNUC__
#define OWN_FRAME __attribute__((noinline))
#else
#define OWN_FRAME
#endif

typedef struct {
    Node *node;
    /* The value is the word over this. With 0 the word stands for something in the store, and the bounds are those of
     * a list's size. */
    int32_t denominator;
    int32_t low, high;
    /* A closer bound on its magnitude, which holds unless a loop runs longer than was guessed. It decides only
     * whether overflow is checked for, so that a count of rounds that nobody asked about can be sliced away. */
    double likely_bound;
    const struct Ratio *ratio; /* For trials, of a number that is boxed; or NULL. See ratios.h. */
} Scalar;

typedef struct {
    Node *node;
    int32_t low, high;
} Fact;

/* An item that was lately read from a list, or a list that was opened. */
typedef struct {
    const void *list, *index;
    const Graph *graph;
    const struct Value *item;
} RecentItem;

enum { RECENT_CONSTANTS = 64, RECENT_ITEM_BITS = 6 };

typedef struct {
    Solver *solver;
    Graph *graph;
    Node *guard;
    /* For trials, each function and iteration starts its guard afresh, and this is that of the code around it. What
     * it works out is then the same nodes, whichever branch it is in. NULL for all states. */
    Node *outer_guard;
    Node *zero; /* The stand-in node. */
    const struct Value *stand_in;
    int32_t draws; /* How many have split the states. A loop counts as several. */
    int32_t node_count, call_depth;
    bool is_out_of_turn; /* What is built is for an earlier point in the rules, so a check would come too late. */
    int32_t reseatings;  /* For trials: how many sorts have moved items to other seats. */
    int32_t regrowths;   /* Likewise, how often a loop's list has needed more seats. */

    ARRAY(Fact) old_facts; /* What to put back, as each branch ends. */
    Nodes shared;          /* Constants, inputs and plain nodes, so that each is made once. */
    HashIndex lookup;      /* Of those. */
    Node *constants[RECENT_CONSTANTS];
    const struct Value *leaves[RECENT_CONSTANTS];
    RecentItem *recent_items; /* For trials. */
} Builder;

/* Where that item is remembered. Its `item` is NULL if it is not. */
RecentItem *builder_recent(Builder *builder, const void *list, const void *index);

/* ---- Nodes ---- */

Node *build_constant(Builder *builder, int32_t word);
/* The node as the current graph sees it, which for one of an outer graph is an input. */
Node *build_import(Builder *builder, Node *node);
/* A plain operation. `pattern` has its op, count and details. */
Node *build_plain(Builder *builder, const Node *pattern, Node *const *operands);
Node *build_op(Builder *builder, Op op, Node *a, Node *b);
Node *build_not(Builder *builder, Node *condition);
Node *build_select(Builder *builder, Node *condition, Node *then, Node *otherwise);
/* With the outer one. */
Node *build_guard(Builder *builder);
/* The node for states within the guard. For the rest it is `idle`, a word that makes a draw a certainty. */
Node *build_guarded(Builder *builder, Node *node, int32_t idle);
/* An effect or draw, which is never shared. */
Node *build_step(Builder *builder, Op op, const void *code, Node *const *operands, int32_t count);
/* An input of the current graph that is not shared. `source` may be NULL. */
Node *build_input(Builder *builder, Node *source);
Node *build_result(Builder *builder, Node *draw, int32_t index);
/* Faults where the guard and `failing` hold. The message is made from the `code` and the `words`. */
void build_check(Builder *builder, Scalar failing, Check check, const void *code, Node *const *words, int32_t count);

static inline void node_holds_bool(Node *node) {
    node->is_bool = true;
    if (node->cardinality > 2) node->cardinality = 2;
}

/* ---- Facts ---- */

/* Narrows the bounds of what the condition compares, until `build_forget`. */
void build_assume(Builder *builder, Node *condition, bool holds);
/* Goes back to when `old_facts` had this count. */
void build_forget(Builder *builder, int32_t count);

/* ---- Scalars ---- */

Scalar scalar_constant(Builder *builder, int32_t word);
/* Bounds past an int's are cut back to it. */
Scalar scalar_bounded(Builder *builder, Node *node, int64_t low, int64_t high);
/* A word that stands for something in the store. */
Scalar scalar_stored(Node *node, int32_t least_size, int32_t most_size);
/* Any word of this type, which is one word wide. */
Scalar scalar_of_type(Builder *builder, const rulec_type *type, Node *node);
/* With the facts of the moment. */
Scalar scalar_refined(Builder *builder, Scalar scalar);
Scalar scalar_within(Builder *builder, Scalar scalar, int32_t low, int32_t high);
/* Widens the bounds to hold those of `other`. */
void scalar_include(Scalar *bounds, Scalar other);

static inline bool scalar_is_constant(Scalar scalar) { return scalar.node->op == OP_CONSTANT; }

/* How sure it is that a result is an int. */
typedef enum { FITS, FITS_IF_TRUSTED, MAY_OVERFLOW } Fit;

/* Adds, subtracts or multiplies. The bounds assume no overflow; `fit` may be NULL where there can be none. */
Scalar scalar_arithmetic(Builder *builder, Op op, Scalar a, Scalar b, Fit *fit);
Scalar scalar_offset(Builder *builder, Scalar a, int32_t by);
/* Whether both are items of one pool, and `a` comes first. */
bool is_ranked_above(const Node *a, const Node *b);
Scalar scalar_min(Builder *builder, Scalar a, Scalar b);
Scalar scalar_max(Builder *builder, Scalar a, Scalar b);
/* The bounds assume that `b` is not 0, and that there is no overflow. */
Scalar scalar_quotient(Builder *builder, Scalar a, Scalar b, rulec_rounding rounding);
Scalar scalar_mod(Builder *builder, Scalar a, Scalar b);
Scalar scalar_less(Builder *builder, Scalar a, Scalar b);
Scalar scalar_equal(Builder *builder, Scalar a, Scalar b);
Scalar scalar_not(Builder *builder, Scalar a);
/* And, or, or exclusive or: of bits, and so of bools. */
Scalar scalar_bits(Builder *builder, Op op, Scalar a, Scalar b);
/* The two have the same denominator. */
Scalar scalar_select(Builder *builder, Node *condition, Scalar a, Scalar b);
/* The same where `condition` holds, and elsewhere a constant, so that those states can merge. */
Scalar scalar_masked(Builder *builder, Node *condition, Scalar a);

/* ---- Fractions and wides: fraction.c ---- */

Scalar fraction_constant(Builder *builder, rulec_number number);
Scalar fraction_boxed(Builder *builder, Scalar a);
/* Sets `result` to the int that `op` makes of their words, if that cannot overflow. */
bool fraction_fitting(Builder *builder, Op op, Scalar a, Scalar b, Scalar *result);
/* The least that both divide; or 0 if either is 0, or that is too large. */
int32_t common_denominator(int32_t a, int32_t b);
/* Sets `result` to the same number over that denominator, if it can be. */
bool fraction_over(Builder *builder, Scalar a, int32_t denominator, Scalar *result);
/* Gives the two one denominator, which at worst is 0. */
void fraction_align(Builder *builder, Scalar *a, Scalar *b);
Scalar fraction_less(Builder *builder, Scalar a, Scalar b);
/* The int that a whole number is, where it is known to be one. */
Scalar fraction_whole(Builder *builder, Scalar a);
/* Any operation of FAMILY_ARITHMETIC, on ints or not, with its check. An absent `b` is 0. */
Scalar checked_arithmetic(Builder *builder, const CodeExpr *expr, Scalar a, Scalar b);
/* Has the runtime work out the expression, and checks it. Sets one result, or for a hex two. */
void checked_by_runtime(Builder *builder, const CodeExpr *expr, Node *const *words, int32_t count, Node **results);

#endif
