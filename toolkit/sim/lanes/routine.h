/* routine.h: the rules as steps that each work on a column: one value for each of many trials, side by side in lanes.
 *
 * Every lane does every step, as in the solver's graph, from which the steps are made. A column of flags says which
 * lanes count. Each column is as narrow as its bounds allow, so that a processor does up to 32 lanes at a stroke. */
#ifndef RULEC_SIM_LANES_ROUTINE_H
#define RULEC_SIM_LANES_ROUTINE_H

#include "toolkit/solver/graph/graph.h"
#include "toolkit/support/interval.h"

/* Enough to dwarf the cost of choosing the next step, and few enough for the columns in use to stay in the cache. */
enum { LANES = 512 };

/* Of a column's signed ints. */
typedef enum { BITS_8, BITS_16, BITS_32, WIDTH_COUNT } Width;

/* `a` to `f` are the operands. They have the step's width, but flags and indexes are bytes. */
typedef enum {
    STEP_ADD,
    STEP_SUBTRACT,
    STEP_MULTIPLY,
    STEP_MIN,
    STEP_MAX,
    STEP_AND,
    STEP_OR,
    STEP_XOR,
    STEP_EQUAL, /* These two give flags. */
    STEP_LESS,
    /* A test is that one byte is less than the next operand. A 1 in the lowest byte of `detail` turns the first
     * round, and in the next byte the second. */
    STEP_TEST,
    STEP_BOTH,        /* Two tests. The third byte turns the result round. */
    STEP_COUNT,       /* `c`, and 1 more if the test holds. */
    STEP_COUNT_BOTH,  /* `e`, and 1 more if two do. */
    STEP_COUNT_BELOW, /* `b`, and 1 more for each of the four other bytes that is less than `a`. */
    STEP_SELECT_TEST, /* If `a` is less than `b` then `c`, else `d`. */
    STEP_PUT_TWO,     /* Two of STEP_PUT_SUM: `b` by the index `a`, and `e` by `d`, are added to `c`. */
    STEP_FROM_FOUR,   /* Four of STEP_FROM in turn, whose `detail`s are the bytes of this one: `b`, or `c` to `f`. */
    STEP_SELECT,      /* If the flag `a` then `b`, else `c`. */
    STEP_PUT,         /* If the index `a` is `detail` then `b`, else `c`. */
    STEP_PUT_SUM,     /* Likewise `b` + `c`, else `c`. */
    STEP_FROM,        /* If the index `a` is `detail` or more then `b`, else `c`. */
    STEP_COPY_8,      /* `a`, which has that many bits. */
    STEP_COPY_16,
    STEP_COPY_32,
    STEP_FLOOR,     /* `a` / `b`, rounded down. Not of bytes. */
    STEP_OVERFLOWS, /* The flag that `a` * `b` is no int. */
    STEP_SHUFFLE,   /* Of the `detail` bytes in `data`, 16 or 32, the one at `a`. */
    STEP_LOOK_UP,   /* Of the `detail` words in `data`, the one at the word `a`. */
    STEP_OPERATE,   /* The plain Node in `data`, a lane at a time. */

    /* The rest are never dropped, though nothing reads what they give. */
    STEP_KEEP,      /* Where the flag `a` holds, writes `b` over its column. */
    STEP_DIE,       /* A die of `detail` sides, which fit a byte. */
    STEP_MIXED_DIE, /* A die of `a` sides, which are `detail` at most. */
    STEP_DICE,      /* As OP_DICE, a lane at a time. */
    STEP_CHECK,     /* Stops at the OP_CHECK in `data`, if the flags `a` and `b` hold in any lane. */
    STEP_WATCH,     /* Holds `b` against guess number `detail`, where the flag `a` holds. */
    STEP_LEAVE,     /* Goes on from step `detail`, unless the flag `a` holds in some lane. */
    STEP_REPEAT,    /* Goes back to step `detail`. */
    STEP_END,
} StepKind;

enum { MOST_STEP_OPERANDS = 6, MOST_MIXED_SIDES = 1000, SHUFFLE_SIZE = 32 };

/* A column is named by its number, from 1, until `columns_place` makes that an offset in bytes. */
typedef struct {
    StepKind kind;
    Width width;
    int32_t detail, result, operands[MOST_STEP_OPERANDS];
    const void *data;
} Step;

typedef ARRAY(Step) Steps;

/* Trials take different numbers of laps of their main loop, so a lane whose trial has left it is given another. */
typedef enum { BEFORE_LOOP, LAP, AFTER_LOOP, SEGMENT_COUNT } Segment;

typedef struct {
    Width width;
    bool lasts; /* It is read in another segment or lap than wrote it. A constant is written only once. */
    bool is_constant;
    int32_t value, offset;
    int32_t first_step, last_step;
} LaneColumn;

typedef struct {
    Steps segments[SEGMENT_COUNT];
    ARRAY(LaneColumn) columns;
    size_t size;      /* Of all the columns, once they are placed. */
    int32_t due;      /* The flags of the lanes that a segment before or after the loop is run for. */
    int32_t looping;  /* Those of the lanes in the loop. */
    int32_t *outputs; /* Columns of words, for the leaves of the outcome. */
    /* Bounds that the values which loops carry are taken to keep within, so that their columns can be narrow. A routine
     * with none is as wide as it may need to be, and finds them out. */
    const Interval *guesses;
} Routine;

/* ---- needs.c: what the graph needs worked out ---- */

/* Words that are made from a few ints by operations that lanes lack, such as those on fractions and stored lists. */
typedef struct {
    Nodes leaves, inner; /* Each of the inner nodes comes after its operands. */
} Cone;

/* A node whose every value has been worked out beforehand. The first of its leaves changes slowest. */
typedef struct {
    Nodes leaves;
    int32_t *words, count;
} Tabled;

/* A node's `is_live` says whether it is needed, `uses` by how many, and its `stage` is its place in `tables`, from 1,
 * or 0. */
typedef struct {
    Graph *graph;
    Cone outcome;
    ARRAY(Tabled) tables;
    Node *main_loop;                  /* Or NULL. */
    int64_t nodes_in_lap, nodes_else; /* A measure of work that is the same at any width. */
    int32_t guess_count;              /* The `last_use` of an input that a loop carries is the number of its guess. */
} Needs;

/* False if lanes cannot do it all. */
bool needs_find(Solver *solver, Graph *graph, Needs *needs);
/* Sets the `word` of each inner node from those of the leaves. */
void cone_evaluate(Solver *solver, const Cone *cone);
/* Every value of the node that matters. */
Interval node_range(Node *node);

static inline int32_t node_word(const Node *node) { return node->op == OP_CONSTANT ? node->detail : node->word; }

/* ---- lower.c and columns.c ---- */

bool routine_lower(Solver *solver, const Needs *needs, const Interval *guesses, Routine *routine);
/* Drops the steps whose results are not read, and gives each column memory that no other needs at the time. */
bool columns_place(Solver *solver, Routine *routine, int32_t output_count);

#endif
