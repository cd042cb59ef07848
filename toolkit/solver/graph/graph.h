/* graph.h: the rules as a graph of operations on words, with no variables, calls or branches left.
 *
 * Both arms of a branch are worked out for every state, and a `select` takes the one that counts. So a plain
 * operation must be harmless whatever its operands hold: it wraps, or gives 0. What is not harmless is told which
 * states it is for: a check fails only under its guard, and a die that is not wanted has one side.
 *
 * The body of a loop, pool, search or region is a graph of its own, which sees the outer one through its inputs. */
#ifndef RULEC_SOLVER_GRAPH_GRAPH_H
#define RULEC_SOLVER_GRAPH_GRAPH_H

#include "toolkit/solver/graph/store.h"

/* `a`, `b` and `c` are the operands. Lists are indexed from 0 here, and an item is `extra` words wide. */
typedef enum {
    OP_CONSTANT, /* `detail` */
    OP_INPUT,    /* What the graph starts with: `source`, in the outer graph. */
    OP_RESULT,   /* Result `detail` of the draw `a`. */

    /* Plain operations, which have no effect. These are done on whole columns. */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_MIN,
    OP_MAX,
    OP_EQUAL,
    OP_LESS,
    OP_AND, /* Of bits. */
    OP_OR,
    OP_XOR,
    OP_SELECT,

    /* Plain operations that are done a state at a time. */
    OP_PICK,     /* Of the other operands, the one at `a`. With `extra`, they are constants. */
    OP_PUT,      /* `c`, unless `a` is `detail`: then `b`, or with `extra` their sum. */
    OP_QUOTIENT, /* By the rounding `detail`. */
    OP_MOD,
    OP_BIT, /* The bit of the member `a` in word `detail` of a set. */
    OP_BIT_COUNT,
    OP_ROW,       /* One step through a table's index, which starts at `detail`: from the node `a`, by the key `b`. */
    OP_ITEM,      /* Word `detail` of item `b` of the list `a`. */
    OP_SIZE,      /* Of a list. */
    OP_CELLS,     /* The list of a board's cells. */
    OP_FIND_CELL, /* The index in that list of the hex (b, c), or -1. */
    OP_FIND_EDGE, /* Likewise of the side between two hexes. */
    OP_BOX,       /* The number a / `detail`. */
    OP_UNBOX,     /* The int that a number is. */
    OP_ORDER,     /* -1, 0 or 1, for two numbers. */
    OP_CUT,       /* The rank of a number among the cuts in the CodeList at `detail`. */
    OP_CALCULATE, /* Word `detail` of what the runtime makes of the CodeExpr `code`; for -1, whether it faults. */
    OP_LIST,      /* The first `a` items, of those that the other operands make up. */
    OP_REPLACE,   /* The list `a`, with the other operands as its item `b`. */
    OP_JOIN,
    OP_EXTEND,  /* The list `a` and more items, each of which follows an operand that says whether it is added. */
    OP_SORT,    /* The list `a` by the keys `b`, which are numbers if `detail`. */
    OP_ARRANGE, /* The list `a` by the words of its items. */
    OP_REMOVE,  /* The list `a` without item `b`. */
    OP_FIND,    /* The index of the item of the list `a` that the other operands make up, or -1. */
    OP_ANSWER,  /* What the Director makes of the operands. */

    /* Effects. */
    OP_CHECK, /* Faults if `a`. `detail` is a Check, and the other operands are what its message needs. */
    OP_EXIT,  /* If `a`, the state leaves its loop, and the other operands are the loop's results. */

    /* Draws. Each draws its results from a distribution that its operands select, and so turns a state into one for
     * each outcome. The operands after those named are the body's inputs. */
    OP_DIE, /* With `a` sides. With more operands, it matters only how the face compares with each of them. */
    /* The sum of `a` dice of `b` sides, of which `c` are dropped; the fourth is whether they explode. Totals from
     * `extra` up, unless that is 0, need not be told apart. */
    OP_DICE,
    OP_CARD,         /* The index of any item of the list `a`. Of equal items side by side, the first stands for all. */
    OP_DISTRIBUTION, /* Has one outcome: the index in the solver's `distributions` of the one that the body gives. */
    OP_DECK,   /* Likewise for the cards of the list `a`. Unless `detail`, a card's face is a list that holds it. */
    OP_RANK,   /* Item `detail` of a pool. See pool.c. */
    OP_HEXES,  /* If `a`, the list of hexes that the CodeStatement `code` makes of the other operands. */
    OP_SEARCH, /* Likewise for a search: a board, a hex, and a hex or budget. The body gives the cost of a step. */
    OP_CHOICE, /* The Director gives its outcomes, each of `extra` words. Unless it has a `detail`, it may be dropped.
                */
    OP_REGION, /* The body's outputs. */
    OP_WHILE,  /* Runs the body until an exit. */
    OP_FOR,    /* Likewise, but no more often than an operand that follows the inputs says. */
} Op;

/* CHECK_ROOM is no fault of the rules: a number has outgrown the int that trials keep it in. */
typedef enum { CHECK_EXPRESSION, CHECK_STATEMENT, CHECK_POOL_LIMIT, CHECK_ROOM } Check;

#define HIGH_CARDINALITY 1e9F

typedef struct Node Node;
typedef struct Graph Graph;
typedef ARRAY(Node *) Nodes;

struct Node {
    Op op;
    int32_t detail, extra, count;
    Node **operands;
    const void *code;        /* The CodeExpr or CodeStatement that it stands for, where that matters. */
    Graph *graph;            /* NULL for a constant, which all graphs share. */
    Graph *body;             /* Of a draw. */
    const rulec_trail *name; /* Of a variable that has held it, in the outermost function that has one. */
    int32_t name_depth;

    /* Of an input. One with no source is given by the draw itself. One with a `next` changes from iteration to
     * iteration. */
    Node *source, *next;
    const Node *at_most; /* For the counter of a `for`, its last value. */
    bool is_unbounded;

    int32_t low, high;           /* Every value that matters lies between these. */
    int32_t fact_low, fact_high; /* Closer bounds, which hold in the branch that is being translated. */
    bool is_bool;                /* It is 0 or 1, even where it does not matter. */
    float cardinality;           /* An estimate of how many values it takes. */

    /* Working space for each pass in turn. A pass takes a new number from `graph_mark`, and a node is in its set while
     * `mark` has that number, so no set need ever be cleared. */
    bool is_live;
    uint8_t role;
    uint32_t mark, derived_mark;
    bool is_derived;
    int32_t position, stage, last_use, uses, slot, word;
    Node *copy;
    struct Draw *lookup; /* Once staged, for a draw that is certain. */
};

struct Graph {
    Graph *outer;
    Nodes nodes;   /* Each after its operands, and effects in the order that they happen. */
    Nodes inputs;  /* Also among the nodes. */
    Nodes outputs; /* For a loop, once sliced, the next value of each input. */
    Nodes exits;
    Nodes entrances;   /* In best play: the exits that lead here. An input is the operand after its `detail`. */
    Nodes results;     /* Of the draw that it is the body of. */
    Nodes finish;      /* Of a `for`: for each result, the input or constant that it is after the last iteration. */
    Node *accumulator; /* Of a `for`: an input that each iteration only adds to, as its last step; or NULL. */
    int32_t given;     /* How many inputs, the first, have no source. */
    bool can_fail;
    bool reads_pools;  /* Of a region: its only draws are the items of pools, so it can be worked out face by face. */
    bool never_ends;   /* It is a `while` with no way out. */
    double iterations; /* How many a loop was taken to run, at most, in judging that its sums cannot overflow. */
};

struct Translator;
struct Draw;

/* Makes the choices, in place of their defaults. See best/game.h. */
typedef struct Director {
    const Solver *origin; /* If not NULL, words that stand for something in its store mean the same here. */
    /* Is shown each statement first, and the next if there is one. Gives how many of them it has translated. */
    int32_t (*translate)(struct Translator *translator, const CodeStatement *statement, const CodeStatement *next);
    int32_t (*answer)(Solver *solver, const Node *node, const int32_t *words);
    bool (*outcomes)(Solver *solver, struct Draw *draw);
} Director;

static inline bool op_is_plain(Op op) { return op >= OP_ADD && op < OP_CHECK; }
static inline bool op_is_draw(Op op) { return op >= OP_DIE; }
static inline bool op_is_loop(Op op) { return op == OP_WHILE || op == OP_FOR; }

static inline bool node_is(const Node *node, int32_t word) { return node->op == OP_CONSTANT && node->detail == word; }

/* The node in an outer graph that an input merely passes on, or else the node. Bounds and facts are kept there. */
static inline Node *node_origin(Node *node) {
    while (node->source && !node->next) node = node->source;
    return node;
}

/* Whether it may stop a state, and so must keep its place among others that may. */
static inline bool node_is_effect(const Node *node) {
    return node->op == OP_CHECK || node->op == OP_EXIT || node->op == OP_HEXES || node->op == OP_SEARCH ||
           (node->op == OP_CHOICE && node->detail) || (node->body && node->body->can_fail);
}

static inline bool graph_has(const Graph *graph, const Node *node) {
    return node->position < graph->nodes.count && graph->nodes.items[node->position] == node;
}

/* Where a draw stands in the rules, or NULL. */
static inline const CodePlace *draw_place(const Solver *solver, const Node *draw) {
    const CodeStatement *statement = draw->code;
    return statement ? code_at(solver, statement->place) : NULL;
}

/* A node that is in no graph's `nodes` yet, with room for its operands. NULL after a failure. */
Node *node_new(Solver *solver, Graph *graph, Op op, int32_t count);

/* A mark that no node has yet. */
uint32_t graph_mark(Solver *solver);

/* Adds the node to `order` after those of its operands that are not yet there, which are those with another mark. */
void graph_place(Solver *solver, Node *node, uint32_t mark, Nodes *order);

/* Drops the nodes that no effect or output needs, and sets the `position` of the rest. */
void graph_sweep(Solver *solver, Graph *graph);

/* Whether it is a draw that rolls no dice, and so is only a costly function of its operands. */
bool draw_is_certain(const Node *draw);

/* How many words each outcome of a draw has. */
int32_t draw_width(const Node *draw);

/* Whether plain operations make `node` from constants and nodes whose `mark` is `known`; the node's own mark does not
 * count. Answers are remembered under that mark. */
bool node_is_derived(Node *node, uint32_t known);

/* ---- What each plain operation does: operate.c and calculate.c ---- */

/* For one state, from the words of the node's operands. */
int32_t operate_on_state(Solver *solver, const Node *node, const int32_t *words);

/* For a chunk of states. `row` has room for a word for each operand. */
void operate_on_columns(Solver *solver, const Node *node, int32_t *const *columns, int32_t count, int32_t *result,
                        int32_t *row);

/* Does checked arithmetic, or hex arithmetic, as the other executors do. A number or wide is boxed, and the result is
 * up to two words. False if it has filled in the fault, with no place. */
bool calculate_checked(Solver *solver, const CodeExpr *expr, const int32_t *words, int32_t *result, rulec_fault *fault);

#endif
