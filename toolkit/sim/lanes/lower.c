/* lower.c: turns the live nodes of a graph into the steps of a routine.
 *
 * A loop runs until no lane is left in it. What it carries from lap to lap is written in place, and only in the lanes
 * that are still there, so the same columns hold its results.
 *
 * Guesses change widths and nothing else. In particular which dice are rolled follows from the graph alone, so a narrow
 * routine and a wide one give the same trials. */
#include "toolkit/sim/lanes/held.h"

enum { MOST_FUSED_USES = 2 }; /* A value with more is cheaper to read than to work out again. */

typedef struct {
    StepWriter writer;
    const Needs *needs;
    uint32_t mark;         /* Of the nodes that have been lowered. */
    ARRAY(Held *) lowered; /* By the `slot` of such a node. */
    Nodes order;
    int32_t active; /* The column of flags for the lanes that run the code in hand. */
} Lowering;

/* A value that a loop changes. */
typedef struct {
    Node *input;
    int32_t column;
    Interval range;
    bool is_watched;
} Carried;

typedef struct {
    const Node *draw;
    bool is_main;
    ARRAY(Carried) carried;
    Carried laps_left;     /* Of a `for`. */
    ARRAY(int32_t) leaves; /* The steps that go to its end. */
} Looping;

static void lower_nodes(Lowering *lowering, const Graph *graph, Looping *loop);

static void hold(Lowering *lowering, Node *node, Held *value) {
    node->mark = lowering->mark;
    node->slot = lowering->lowered.count;
    ADD_TO(lowering->writer.solver, lowering->lowered, value);
}

static int32_t lasting_column(StepWriter *writer, Width width) {
    int32_t column = write_column(writer, width);
    if (!writer->solver->failed) writer->routine->columns.items[column].lasts = true;
    return column;
}

static void keep(StepWriter *writer, int32_t column, int32_t where, Held *value) {
    if (writer->solver->failed) return;
    Width width = writer->routine->columns.items[column].width;
    int32_t source = held_column(writer, value, width);
    if (source != column) write_step(writer, (Step){STEP_KEEP, width, 0, column, {where, source}, NULL});
}

/* What is worked out before the main loop is kept for the lanes whose trials are starting. */
static Held *lasting(StepWriter *writer, Held *value) {
    if (value->range.low == value->range.high) return value;
    Segment segment = writer->segment;
    int32_t column = lasting_column(writer, value->width);
    writer->segment = BEFORE_LOOP;
    keep(writer, column, writer->routine->due, value);
    writer->segment = segment;
    return held_in(writer, column, value->range);
}

static Held *held_of(Lowering *lowering, const Node *node) {
    StepWriter *writer = &lowering->writer;
    if (node->op == OP_CONSTANT || writer->solver->failed) return held_constant(writer, node->detail);
    Held **value = &lowering->lowered.items[node->slot];
    if ((*value)->segment == BEFORE_LOOP && writer->segment != BEFORE_LOOP) *value = lasting(writer, *value);
    return *value;
}

/* ---- Plain nodes ---- */

static Held *lower_tabled(Lowering *lowering, Node *node, const Tabled *table) {
    StepWriter *writer = &lowering->writer;
    Interval places = {0, table->count - 1};
    Held *index = NULL;
    for (int32_t i = 0; i < table->leaves.count; i++) {
        Interval range = node_range(table->leaves.items[i]);
        Held *digit = held_of(lowering, table->leaves.items[i]);
        if (range.low) digit = held_binary(writer, OP_SUBTRACT, digit, held_constant(writer, range.low), places);
        if (index)
            index = held_binary(writer, OP_MULTIPLY, index, held_constant(writer, range.high - range.low + 1), places);
        index = index ? held_binary(writer, OP_ADD, index, digit, places) : digit;
    }
    return held_entry(writer, index, table->words, table->count, node_range(node));
}

static Held *lower_plain(Lowering *lowering, Node *node) {
    StepWriter *writer = &lowering->writer;
    if (node->stage) return lower_tabled(lowering, node, &lowering->needs->tables.items[node->stage - 1]);
    if (node->op == OP_PICK && node->extra) {
        int32_t *words = TAKE(writer->solver, int32_t, node->count);
        if (!words) return &writer->stand_in;
        for (int32_t i = 1; i < node->count; i++) words[i - 1] = node->operands[i]->detail;
        return held_entry(writer, held_of(lowering, node->operands[0]), words, node->count - 1, node_range(node));
    }
    Held *operands[1 + INT8_MAX] = {NULL};
    for (int32_t i = 0; i < node->count; i++) operands[i] = held_of(lowering, node->operands[i]);
    if (node->op != OP_PICK) return held_operation(writer, node, operands, node_range(node));
    return held_pick(writer, operands[0], operands + 1, node->count - 1, node_range(node));
}

/* Lowers the node if it has not been, after whatever plain nodes it needs. */
static Held *lowered(Lowering *lowering, Node *node) {
    Solver *solver = lowering->writer.solver;
    lowering->order.count = 0;
    graph_place(solver, node, lowering->mark, &lowering->order);
    for (int32_t i = 0; i < lowering->order.count && !solver->failed; i++) {
        Node *each = lowering->order.items[i];
        if (!each->is_live || !op_is_plain(each->op)) continue;
        Held *value = lower_plain(lowering, each);
        if (each->uses > MOST_FUSED_USES) value->made_by.kind = STEP_END;
        hold(lowering, each, value);
    }
    return held_of(lowering, node);
}

static int32_t flags_of(Lowering *lowering, Node *node) {
    return held_column(&lowering->writer, lowered(lowering, node), BITS_8);
}

/* ---- Dice ---- */

static Held *lower_dice(Lowering *lowering, const Node *draw) {
    StepWriter *writer = &lowering->writer;
    Interval sides = node_range(draw->operands[draw->op == OP_DICE]), faces = {1, sides.high};
    if (draw->op == OP_DIE && draw->operands[0]->op == OP_CONSTANT && sides.high <= INT8_MAX)
        return held_step(writer,
                         (Step){.kind = STEP_DIE,
                                .detail = (int32_t)sides.high,
                                .operands = {held_column(writer, held_constant(writer, sides.high), BITS_16)}},
                         BITS_8, faces);
    if (draw->op == OP_DIE && sides.high <= MOST_MIXED_SIDES) {
        int32_t column = held_column(writer, lowered(lowering, draw->operands[0]), BITS_16);
        return held_step(writer, (Step){STEP_MIXED_DIE, BITS_16, (int32_t)sides.high, 0, {column}, NULL}, BITS_16,
                         faces);
    }
    Held *none = held_constant(writer, 0), *active = held_in(writer, lowering->active, (Interval){0, 1});
    Held *dice[] = {held_constant(writer, 1), none, none, none};
    for (int32_t i = 0; i < draw->count; i++) dice[i + (draw->op == OP_DIE)] = lowered(lowering, draw->operands[i]);
    dice[0] = held_choice(writer, STEP_SELECT, active, 0, dice[0], none, INTERVAL_INT);
    Step step = {.kind = STEP_DICE, .width = BITS_32};
    for (int32_t i = 0; i < 4; i++) step.operands[i] = held_column(writer, dice[i], BITS_32);
    return held_step(writer, step, BITS_32, INTERVAL_INT);
}

/* ---- Loops ---- */

/* Holds a value that is about to be carried against its guess. */
static void watch(StepWriter *writer, const Carried *carried, int32_t where, Held *value) {
    if (!carried->is_watched || (writer->routine->guesses && interval_within(value->range, carried->range))) return;
    int32_t column = held_column(writer, value, value->width);
    write_step(writer, (Step){STEP_WATCH, value->width, carried->input->last_use, 0, {where, column}, NULL});
}

static Carried carry(Lowering *lowering, const Looping *loop, Node *input, Interval range, Held *first) {
    StepWriter *writer = &lowering->writer;
    Carried carried = {input, 0, range, input && width_for(range) > BITS_8};
    if (carried.is_watched && writer->routine->guesses) {
        Interval guess = interval_meet(range, writer->routine->guesses[input->last_use]);
        carried.range = interval_is_empty(guess) ? interval_point(range.low) : guess;
    }
    watch(writer, &carried, lowering->active, first);
    Width width = width_for(carried.range);
    carried.column = loop->is_main ? lasting_column(writer, width) : write_column(writer, width);
    if (loop->is_main) {
        keep(writer, carried.column, lowering->active, first);
    } else {
        int32_t source = held_column(writer, first, width);
        write_step(writer, (Step){(StepKind)(STEP_COPY_8 + width), width, 0, carried.column, {source}, NULL});
    }
    return carried;
}

static void start_loop(Lowering *lowering, Looping *loop) {
    const Graph *body = loop->draw->body, *outer = body->outer;
    Interval *ranges = TAKE(lowering->writer.solver, Interval, body->inputs.count);
    if (!ranges) return;
    for (int32_t i = 0; i < body->inputs.count; i++) ranges[i] = node_range(body->inputs.items[i]);
    for (int32_t i = loop->draw->position + 1; i < outer->nodes.count; i++) {
        Node *result = outer->nodes.items[i];
        if (result->op == OP_RESULT && result->operands[0] != loop->draw) break;
        if (result->op == OP_RESULT) ranges[result->detail] = interval_join(ranges[result->detail], node_range(result));
    }
    for (int32_t i = 0; i < body->inputs.count; i++) {
        Node *input = body->inputs.items[i];
        if (!input->is_live) continue;
        Held *first = lowered(lowering, input->source);
        if (!input->next) continue;
        Carried carried = carry(lowering, loop, input, ranges[i], first);
        ADD_TO(lowering->writer.solver, loop->carried, carried);
    }
    if (loop->draw->op != OP_FOR) return;
    Held *laps = lowered(lowering, loop->draw->operands[0]);
    loop->laps_left = carry(lowering, loop, NULL, interval_join(laps->range, (Interval){0, 1}), laps);
}

static void hold_carried(Lowering *lowering, const Looping *loop) {
    for (int32_t i = 0; i < loop->carried.count; i++) {
        const Carried *each = &loop->carried.items[i];
        hold(lowering, each->input, held_in(&lowering->writer, each->column, each->range));
    }
}

/* Forgets what the body's nodes were, and gives its inputs their values. */
static void start_lap(Lowering *lowering, const Looping *loop) {
    StepWriter *writer = &lowering->writer;
    const Graph *body = loop->draw->body;
    for (int32_t i = 0; i < body->nodes.count; i++) {
        Node *node = body->nodes.items[i];
        node->mark = 0;
        if (node->op == OP_INPUT && node->is_live && !node->next)
            hold(lowering, node, held_afresh(writer, held_of(lowering, node->source)));
    }
    hold_carried(lowering, loop);
}

static bool is_carried(const Looping *loop, int32_t column) {
    for (int32_t i = 0; i < loop->carried.count; i++) {
        if (loop->carried.items[i].column == column) return true;
    }
    return false;
}

/* Writes what an exit takes with it or, with none, the next lap's values. All are read before any is written. */
static void write_carried(Lowering *lowering, const Looping *loop, const Node *exit, int32_t where) {
    StepWriter *writer = &lowering->writer;
    Held **values = TAKE(writer->solver, Held *, loop->carried.count);
    for (int32_t i = 0; values && i < loop->carried.count && !writer->solver->failed; i++) {
        const Carried *each = &loop->carried.items[i];
        Node *node = !exit                  ? each->input->next
                     : each->input->at_most ? each->input
                                            : exit->operands[1 + each->input->position];
        if (node == each->input) continue;
        Held *value = lowered(lowering, node);
        watch(writer, each, where, value);
        Width width = width_for(each->range);
        int32_t column = held_column(writer, value, width);
        Step copy = {(StepKind)(STEP_COPY_8 + width), width, 0, 0, {column}, NULL};
        values[i] = is_carried(loop, column) ? held_step(writer, copy, width, value->range) : value;
    }
    for (int32_t i = 0; values && i < loop->carried.count; i++) {
        if (values[i]) keep(writer, loop->carried.items[i].column, where, values[i]);
    }
}

static void leave_loop_if(Lowering *lowering, Looping *loop, Held *condition, const Node *exit) {
    StepWriter *writer = &lowering->writer;
    if (condition->range.high == 0 && condition->range.low == 0) return;
    Held *active = held_in(writer, lowering->active, (Interval){0, 1});
    int32_t leaving = held_column(writer, held_binary(writer, OP_AND, condition, active, INTERVAL_INT), BITS_8);
    if (exit) write_carried(lowering, loop, exit, leaving);
    keep(writer, lowering->active, leaving, held_constant(writer, false));
    if (loop->is_main) return;
    int32_t step = write_step(writer, (Step){.kind = STEP_LEAVE, .operands = {lowering->active}});
    ADD_TO(writer->solver, loop->leaves, step);
}

static Held *laps_left(StepWriter *writer, const Looping *loop) {
    return held_in(writer, loop->laps_left.column, loop->laps_left.range);
}

static void leave_after_last_lap(Lowering *lowering, Looping *loop) {
    StepWriter *writer = &lowering->writer;
    if (loop->draw->op != OP_FOR) return;
    leave_loop_if(lowering, loop,
                  held_binary(writer, OP_EQUAL, laps_left(writer, loop), held_constant(writer, 0), INTERVAL_INT), NULL);
}

static void lower_lap(Lowering *lowering, Looping *loop) {
    StepWriter *writer = &lowering->writer;
    start_lap(lowering, loop);
    leave_after_last_lap(lowering, loop);
    lower_nodes(lowering, loop->draw->body, loop);
    write_carried(lowering, loop, NULL, lowering->active);
    if (loop->draw->op != OP_FOR) return;
    Held *fewer = held_binary(writer, OP_SUBTRACT, laps_left(writer, loop), held_constant(writer, 1), INTERVAL_INT);
    keep(writer, loop->laps_left.column, lowering->active, fewer);
}

/* The exits at the head of the next lap are tried at once, or a trial that is over would hold its lane for a lap. */
static void lower_next_head(Lowering *lowering, Looping *loop) {
    const Graph *body = loop->draw->body;
    start_lap(lowering, loop);
    leave_after_last_lap(lowering, loop);
    for (int32_t i = 0; i < body->nodes.count; i++) {
        const Node *node = body->nodes.items[i];
        if (node->is_live && (node->op == OP_CHECK || op_is_draw(node->op))) break;
        if (node->op == OP_EXIT) leave_loop_if(lowering, loop, lowered(lowering, node->operands[0]), node);
    }
}

static void lower_main_loop(Lowering *lowering, Looping *loop) {
    StepWriter *writer = &lowering->writer;
    writer->segment = LAP;
    lowering->active = writer->routine->looping;
    lower_lap(lowering, loop);
    lower_next_head(lowering, loop);
    writer->segment = AFTER_LOOP;
    lowering->active = writer->routine->due;
}

static void lower_inner_loop(Lowering *lowering, Looping *loop) {
    StepWriter *writer = &lowering->writer;
    int32_t outer = lowering->active;
    lowering->active = write_column(writer, BITS_8);
    int32_t top = 1 + write_step(writer, (Step){STEP_COPY_8, BITS_8, 0, lowering->active, {outer}, NULL});
    lower_lap(lowering, loop);
    int32_t end = 1 + write_step(writer, (Step){.kind = STEP_REPEAT, .detail = top, .operands = {lowering->active}});
    for (int32_t i = 0; i < loop->leaves.count && !writer->solver->failed; i++)
        writer->routine->segments[writer->segment].items[loop->leaves.items[i]].detail = end;
    lowering->active = outer;
}

static void lower_loop(Lowering *lowering, Node *draw) {
    Looping loop = {.draw = draw, .is_main = draw == lowering->needs->main_loop};
    start_loop(lowering, &loop);
    (loop.is_main ? lower_main_loop : lower_inner_loop)(lowering, &loop);
    hold_carried(lowering, &loop);
}

/* ---- Graphs ---- */

static void lower_result(Lowering *lowering, Node *result) {
    const Node *draw = result->operands[0];
    Held *value =
        held_afresh(&lowering->writer, held_of(lowering, draw->body ? draw->body->inputs.items[result->detail] : draw));
    Interval range = interval_meet(value->range, node_range(result));
    if (range.low < range.high) value->range = range;
    hold(lowering, result, value);
}

static void lower_check(Lowering *lowering, const Node *check) {
    if (lowered(lowering, check->operands[0])->range.high == 0) return;
    write_step(&lowering->writer,
               (Step){STEP_CHECK, BITS_8, 0, 0, {flags_of(lowering, check->operands[0]), lowering->active}, check});
}

static void lower_nodes(Lowering *lowering, const Graph *graph, Looping *loop) {
    for (int32_t i = 0; i < graph->nodes.count && solver_spend(lowering->writer.solver, 10); i++) {
        Node *node = graph->nodes.items[i];
        if (!node->is_live || node->op == OP_INPUT) continue;
        if (op_is_plain(node->op)) {
            if (node->mark != lowering->mark) lowered(lowering, node);
        } else if (node->op == OP_RESULT) {
            lower_result(lowering, node);
        } else if (node->op == OP_CHECK) {
            lower_check(lowering, node);
        } else if (loop && node->op == OP_EXIT) {
            leave_loop_if(lowering, loop, lowered(lowering, node->operands[0]), node);
        } else if (node->body) {
            node->position = i;
            lower_loop(lowering, node);
        } else {
            hold(lowering, node, lower_dice(lowering, node));
        }
    }
}

bool routine_lower(Solver *solver, const Needs *needs, const Interval *guesses, Routine *routine) {
    *routine = (Routine){.guesses = guesses};
    Lowering lowering = {.writer = {.solver = solver, .routine = routine}, .needs = needs, .mark = graph_mark(solver)};
    StepWriter *writer = &lowering.writer;
    write_column(writer, BITS_8);
    lowering.active = routine->due = lasting_column(writer, BITS_8);
    routine->looping = lasting_column(writer, BITS_8);
    lower_nodes(&lowering, needs->graph, NULL);
    if (!needs->main_loop) {
        writer->segment = LAP;
        keep(writer, routine->looping, held_column(writer, held_constant(writer, true), BITS_8),
             held_constant(writer, false));
        writer->segment = AFTER_LOOP;
    }
    const Nodes *leaves = &needs->outcome.leaves;
    routine->outputs = TAKE(solver, int32_t, leaves->count + 1);
    for (int32_t i = 0; i < leaves->count && !solver->failed; i++)
        routine->outputs[i] = held_column(writer, held_of(&lowering, leaves->items[i]), BITS_32);
    for (int32_t i = 0; i < SEGMENT_COUNT; i++) ADD_TO(solver, routine->segments[i], ((Step){.kind = STEP_END}));
    return !solver->failed && columns_place(solver, routine, leaves->count);
}
