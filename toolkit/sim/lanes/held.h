/* held.h: writes steps a value at a time, choosing each column's width by its bounds. */
#ifndef RULEC_SIM_LANES_HELD_H
#define RULEC_SIM_LANES_HELD_H

#include "toolkit/sim/lanes/routine.h"

/* A value, with its column at each width that has been wanted. One whose range is a point is a constant, and has none.
 */
typedef struct {
    Interval range;
    Width width;
    int32_t columns[WIDTH_COUNT];
    Segment segment;
    Step made_by; /* For the next step to take in, if it can. STEP_END if none may. */
} Held;

typedef struct {
    Solver *solver;
    Routine *routine;
    Segment segment;
    ARRAY(int32_t) constants; /* Their columns. */
    Held stand_in;            /* What everything gives once the solver has failed. */
} StepWriter;

Width width_for(Interval range);

/* Each gives the number of what it adds. */
int32_t write_column(StepWriter *writer, Width width);
int32_t write_step(StepWriter *writer, Step step);

Held *held_constant(StepWriter *writer, int64_t value);
Held *held_in(StepWriter *writer, int32_t column, Interval range);
/* The same value, with a record of its own of the widths that it has been given. */
Held *held_afresh(StepWriter *writer, const Held *value);
int32_t held_column(StepWriter *writer, Held *value, Width width);
/* Adds the step, with a new column for its result. */
Held *held_step(StepWriter *writer, Step step, Width result, Interval range);

static inline bool held_is_known(const Held *value) { return value->range.low == value->range.high; }

/* fuse.c: a step that does the work of `step` and of those that made its operands; or `step` itself. */
Step step_fused(StepWriter *writer, Step step, Held *a, Held *b);

/* In these, `bounds` are what is known of the result apart from its operands. */
Held *held_binary(StepWriter *writer, Op op, Held *a, Held *b, Interval bounds);
/* STEP_SELECT, or one of the kinds that choose by an index. */
Held *held_choice(StepWriter *writer, StepKind kind, Held *by, int32_t detail, Held *then, Held *otherwise,
                  Interval bounds);
Held *held_pick(StepWriter *writer, Held *index, Held *const *options, int32_t count, Interval bounds);
Held *held_entry(StepWriter *writer, Held *index, const int32_t *words, int32_t count, Interval bounds);
/* Any plain node but a pick. */
Held *held_operation(StepWriter *writer, const Node *node, Held *const *operands, Interval bounds);

#endif
