/* plan.h: the door of this room, which leads from a translated graph to the stages that run it. */
#ifndef RULEC_SOLVER_PLAN_PLAN_H
#define RULEC_SOLVER_PLAN_PLAN_H

#include "toolkit/solver/graph/graph.h"
#include "toolkit/solver/states.h"

/* slice.c: drops what no output or fault depends on, and puts each roll off until it is needed. Afterwards a body
 * stands alone: the sources of its inputs are operands of its draw. Gives how many values that loops carry have
 * no small bound. */
int32_t slice_graph(Solver *solver, Graph *graph);
/* Its two halves, for graphs that lead into each other: the first must be done to all before the second to any. */
int32_t find_live_nodes(Solver *solver, const Graph *graph);
void close_gaps(Solver *solver, Graph *graph);

/* ceilings.c: the value of a node's operand from which all higher ones have the same effect; past any int if none. */
int64_t ceiling_of_operand(const Solver *solver, const Node *node, int32_t index);

enum { MOST_POOLS = 6 }; /* In a region that `reads_pools`. */

/* fold.c: gathers rolls and their uses into regions. */
void fold_rolls(Solver *solver, Graph *graph);

/* ---- Stages ---- */

/* An operation on registers, each of which is a column for a chunk of states. A draw that is certain is one too: it
 * gives the row of its one outcome, from which its results are then read. */
typedef struct {
    const Node *node;
    int32_t target;
    const int32_t *operands;
} Step;

typedef ARRAY(Step) Steps;

typedef struct {
    int32_t *items;
    int32_t count;
} Registers;

typedef struct Plan Plan;

/* A draw, and the outcomes that it has given for each key so far. A key is the values of the operands that vary. */
typedef struct Draw {
    const Node *node;
    Plan *plan;         /* Its body, or NULL. */
    int32_t *arguments; /* A word for each operand. Those of the key are filled in, and the rest are constants. */
    Registers keyed;    /* Which operands make up the key. */
    States keys, outcomes;
    int32_t known;   /* How many keys have their outcomes. */
    int32_t *starts; /* Where those of each key start, and then where the last end. */
    int32_t start_capacity;
    States entry, results; /* Of its body, kept for their memory. */
    struct Ranking *ranking;
} Draw;

/* What happens to a state from one table to the next:
 *
 *     load -> steps `before` -> draw -> steps `after` -> merge into the next table
 *
 * With no draw, `before` is empty and the state is loaded straight into the registers of `after`. */
typedef struct {
    Nodes columns, next_columns; /* What the states that come and go hold. */
    Registers loads;             /* For each of those that come; -1 for one that is not read. */
    Steps before, after;
    Draw *draw;
    Registers keys;
    Registers carried_from, carried_to; /* What each outcome keeps of its state. */
    Registers results;                  /* For each word of an outcome; -1 for one that is not read. */
    Registers sinks;                    /* For each column of the states that go. */
    bool merges;                        /* Two states may come to the same one. */
    bool has_groups;                    /* As in its Plan. */
    int32_t register_count, widest;     /* The most columns that a step, key or table has. */
    States output;
} Stage;

/* A graph in stages. Its states start as the graph's inputs, and end as its outputs. With `has_groups`, a first column
 * holds a group number, which only keeps apart states that must not merge, such as those from different keys. */
struct Plan {
    const Graph *graph;
    Stage *stages;
    int32_t stage_count;
    bool has_groups;
};

/* stage.c: cuts the graph into stages. The plan is whole only if the solver has not failed. */
Plan *stage_question(Solver *solver, Graph *graph);
/* Likewise for a graph that is run again and again, and left only by its exits. */
Plan *stage_passage(Solver *solver, Graph *graph);

#endif
