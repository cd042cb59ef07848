/* stage.c: cuts a graph at each draw, decides what the state is between stages, and gives out registers.
 *
 * An operation belongs to the first stage in which its operands are known, since forgetting those is what lets states
 * merge. But the state holds only values that do not follow from the rest of it. The others are worked out again by
 * whichever stage reads them, which keeps rows narrow and their box small. */
#include "toolkit/solver/plan/plan.h"

#include <stdlib.h>

enum { FEW_VALUES = 32 };

typedef struct {
    Solver *solver;
    Graph *graph;
    Node *group; /* Or NULL. */
    bool is_loop;
    int32_t stage_count;
    Nodes *made, *effects; /* For each stage: the values that it makes known; its checks, exits and certain draws. */
    Node **draws;          /* Likewise; the first has none. */
    Nodes live;
} Stager;

/* ---- Stages ---- */

static void note_use(Node *node, int32_t stage) {
    if (stage > node->last_use) node->last_use = stage;
}

static Draw *new_draw(Solver *solver, const Node *node, bool keys_all, Nodes *keys) {
    Draw *draw = TAKE(solver, Draw, 1);
    if (!draw) return NULL;
    draw->node = node;
    draw->arguments = TAKE(solver, int32_t, node->count);
    draw->keyed.items = TAKE(solver, int32_t, node->count);
    if (solver->failed) return NULL;
    for (int32_t i = 0; i < node->count; i++) {
        draw->arguments[i] = node->operands[i]->detail;
        if (node->operands[i]->op == OP_CONSTANT && !keys_all) continue;
        draw->keyed.items[draw->keyed.count++] = i;
        if (keys) ADD_TO(solver, *keys, node->operands[i]);
    }
    draw->keys = states_new(draw->keyed.count, false);
    draw->outcomes = states_new(draw_width(node), true);
    return draw;
}

static bool starts_stage(const Node *node) { return op_is_draw(node->op) && !node->lookup; }

/* A certain draw may be costly or endless for a state that a check or exit is about to stop. */
static bool keeps_order(const Node *node) { return node_is_effect(node) || node->lookup; }

static void assign_stages(Stager *stager) {
    Solver *solver = stager->solver;
    const Graph *graph = stager->graph;
    stager->stage_count = 1;
    for (int32_t i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        node->lookup = draw_is_certain(node) ? new_draw(solver, node, node->op != OP_REGION, NULL) : NULL;
        stager->stage_count += starts_stage(node);
    }
    stager->made = TAKE(solver, Nodes, stager->stage_count);
    stager->effects = TAKE(solver, Nodes, stager->stage_count);
    stager->draws = TAKE(solver, Node *, stager->stage_count);
    if (solver->failed) return;

    int32_t draws = 0, last_effect = 0;
    for (int32_t i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        node->stage = starts_stage(node) ? ++draws : keeps_order(node) ? last_effect : 0;
        for (int32_t j = 0; j < node->count; j++) {
            const Node *operand = node->operands[j];
            if (operand->op != OP_CONSTANT && operand->stage > node->stage) node->stage = operand->stage;
        }
        for (int32_t j = 0; j < node->count; j++) note_use(node->operands[j], node->stage);
        node->last_use = 0;
        if (node_is_effect(node)) last_effect = node->stage;
        if (starts_stage(node)) {
            stager->draws[draws] = node;
        } else {
            Nodes *list = keeps_order(node) ? &stager->effects[node->stage] : &stager->made[node->stage];
            ADD_TO(solver, *list, node);
        }
    }
    for (int32_t i = 0; i < graph->outputs.count; i++) note_use(graph->outputs.items[i], draws);
}

static Nodes tagged(const Stager *stager, Nodes nodes) {
    Nodes columns = {0};
    if (stager->group) ADD_TO(stager->solver, columns, stager->group);
    for (int32_t i = 0; i < nodes.count; i++) ADD_TO(stager->solver, columns, nodes.items[i]);
    return columns;
}

/* To be asked of each stage in turn. */
static Nodes state_after(Stager *stager, int32_t stage) {
    if (stage == stager->stage_count - 1) return tagged(stager, stager->graph->outputs);
    Solver *solver = stager->solver;
    Nodes *live = &stager->live;
    for (int32_t i = 0; i < stager->made[stage].count; i++) ADD_TO(solver, *live, stager->made[stage].items[i]);
    uint32_t known = graph_mark(solver);
    int32_t count = 0;
    for (int32_t i = 0; i < live->count; i++) {
        if (live->items[i]->last_use <= stage) continue;
        live->items[i]->mark = known;
        live->items[count++] = live->items[i];
    }
    live->count = count;
    Nodes state = tagged(stager, (Nodes){0});
    for (int32_t i = 0; i < count; i++) {
        if (node_is_derived(live->items[i], known)) {
            solver_note(solver, RULEC_SHORTCUT_DERIVED);
        } else {
            ADD_TO(solver, state, live->items[i]);
        }
    }
    solver_spend(solver, 20 * (uint64_t)count);
    return state;
}

/* ---- Registers ---- */

/* The steps on one side of a draw. */
typedef struct {
    Solver *solver;
    Stage *stage;
    uint32_t needed; /* The mark of its nodes, whose `slot` is then their register. */
    Nodes given, computed;
    ARRAY(int32_t) free;
    Steps steps;
} Phase;

static int32_t take_register(Phase *phase) {
    return phase->free.count ? phase->free.items[--phase->free.count] : phase->stage->register_count++;
}

/* A root's extra use is never given up, so its register lasts. */
static void need(Phase *phase, Node *node) {
    if (node->mark == phase->needed) {
        node->uses++;
        return;
    }
    node->mark = phase->needed;
    node->uses = 1;
    node->slot = -1;
    if (node->op != OP_CONSTANT) ADD_TO(phase->solver, phase->computed, node);
}

/* Finds all that the roots need. What is known before `stage`, or has the `role` 1, is given. */
static void need_operands(Phase *phase, int32_t stage) {
    Nodes *computed = &phase->computed;
    int32_t count = 0;
    for (int32_t i = 0; i < computed->count; i++) {
        Node *node = computed->items[i];
        if (node->stage < stage || node->role || (node->op == OP_RESULT && !node->operands[0]->lookup)) {
            node->slot = take_register(phase);
            ADD_TO(phase->solver, phase->given, node);
            continue;
        }
        computed->items[count++] = node;
        for (int32_t j = 0; j < node->count; j++) need(phase, node->operands[j]);
    }
    computed->count = count;
}

static int by_position(const void *a, const void *b) {
    return rulec_order((*(Node *const *)a)->position, (*(Node *const *)b)->position);
}

static int32_t register_of(Phase *phase, Node *node) {
    if (node->slot < 0) {
        node->slot = take_register(phase);
        ADD_TO(phase->solver, phase->steps, ((Step){node, node->slot, NULL}));
    }
    return node->slot;
}

/* Each is -1. There are none after a failure. */
static Registers new_registers(Solver *solver, int32_t count) {
    Registers registers = {TAKE(solver, int32_t, count), 0};
    while (registers.items && registers.count < count) registers.items[registers.count++] = -1;
    return registers;
}

static Registers registers_of(Phase *phase, Nodes nodes) {
    Registers registers = new_registers(phase->solver, nodes.count);
    for (int32_t i = 0; i < registers.count; i++) registers.items[i] = register_of(phase, nodes.items[i]);
    if (nodes.count > phase->stage->widest) phase->stage->widest = nodes.count;
    return registers;
}

static void write_steps(Phase *phase) {
    Nodes computed = phase->computed;
    if (computed.count > 1) qsort((void *)computed.items, (size_t)computed.count, sizeof(Node *), by_position);
    for (int32_t i = 0; i < computed.count; i++) {
        Node *node = computed.items[i];
        Registers operands = registers_of(phase, (Nodes){node->operands, node->count, 0});
        if (node->op != OP_CHECK && node->op != OP_EXIT) node->slot = take_register(phase);
        ADD_TO(phase->solver, phase->steps, ((Step){node, node->slot, operands.items}));
        for (int32_t j = 0; j < node->count; j++) {
            if (--node->operands[j]->uses == 0) ADD_TO(phase->solver, phase->free, node->operands[j]->slot);
        }
    }
}

static void need_all(Phase *phase, Nodes nodes) {
    for (int32_t i = 0; i < nodes.count; i++) need(phase, nodes.items[i]);
}

/* Writes a phase that starts from the columns of the state. */
static void write_from_state(Phase *phase) {
    Stage *stage = phase->stage;
    Nodes columns = stage->columns;
    for (int32_t i = 0; i < columns.count; i++) columns.items[i]->role = 1;
    need_operands(phase, 0);
    stage->loads = new_registers(phase->solver, columns.count);
    for (int32_t i = 0; i < stage->loads.count; i++) {
        columns.items[i]->role = 0;
        if (columns.items[i]->mark == phase->needed) stage->loads.items[i] = columns.items[i]->slot;
    }
    write_steps(phase);
}

/* ---- One stage ---- */

/* Gives what the steps after the draw read from before it. */
static Nodes sort_out_given(Phase *after, const Node *draw) {
    Stage *stage = after->stage;
    Nodes carried = {0};
    stage->results = new_registers(after->solver, draw_width(draw));
    for (int32_t i = 0; i < after->given.count && !after->solver->failed; i++) {
        Node *node = after->given.items[i];
        if (node->stage == draw->stage) {
            stage->results.items[node->detail] = node->slot;
        } else {
            ADD_TO(after->solver, carried, node);
        }
    }
    stage->carried_to = registers_of(after, carried);
    return carried;
}

/* Whether the next state tells apart all that the last did, and all the outcomes. */
static bool loses_nothing(Solver *solver, const Stage *stage, const Node *draw) {
    uint32_t kept = graph_mark(solver);
    int32_t results = 0;
    for (int32_t i = 0; i < stage->next_columns.count; i++) {
        Node *node = stage->next_columns.items[i];
        results += node->mark != kept && node->op == OP_RESULT && node->operands[0] == draw;
        node->mark = kept;
    }
    for (int32_t i = 0; i < stage->columns.count; i++) {
        if (stage->columns.items[i]->mark != kept) return false;
    }
    return !draw || results == draw_width(draw);
}

/* Only if the whole box is small, since bounds are often loose. */
static const Extent *hints_for(Solver *solver, Nodes columns) {
    Extent *hints = TAKE(solver, Extent, columns.count);
    double volume = 1;
    for (int32_t i = 0; hints && i < columns.count && volume <= SMALL_BOX; i++) {
        const Node *node = columns.items[i];
        int64_t span = (int64_t)node->high - node->low + 1;
        if (span < 1 || span > FEW_VALUES) continue;
        hints[i] = (Extent){node->low, (uint32_t)span, 0};
        volume *= (double)span;
    }
    return volume <= SMALL_BOX ? hints : NULL;
}

static void write_stage(Stager *stager, Stage *stage, int32_t number) {
    Solver *solver = stager->solver;
    const Node *draw = stager->draws[number];
    stage->has_groups = stager->group != NULL;
    stage->merges = (stager->is_loop && number == stager->stage_count - 1) || !loses_nothing(solver, stage, draw);
    stage->output = states_new(stage->next_columns.count, true);
    stage->output.hints = hints_for(solver, stage->next_columns);

    Phase after = {.solver = solver, .stage = stage, .needed = graph_mark(solver)};
    need_all(&after, stage->next_columns);
    need_all(&after, stager->effects[number]);
    Nodes carried = {0}, keys = {0};
    if (draw) {
        need_operands(&after, number);
        carried = sort_out_given(&after, draw);
        write_steps(&after);
    } else {
        write_from_state(&after);
    }
    stage->sinks = registers_of(&after, stage->next_columns);
    stage->after = after.steps;
    if (!draw) return;

    stage->draw = new_draw(solver, draw, op_is_loop(draw->op), &keys);
    Phase before = {.solver = solver, .stage = stage, .needed = graph_mark(solver)};
    need_all(&before, carried);
    need_all(&before, keys);
    write_from_state(&before);
    stage->carried_from = registers_of(&before, carried);
    stage->keys = registers_of(&before, keys);
    stage->before = before.steps;
}

/* ---- Blocks ---- */

static Plan *stage_graph(Solver *solver, Graph *graph, bool has_groups, bool is_loop);

/* Only a loop that runs once, with nothing else going on around it, needs no groups. */
static void stage_body(Solver *solver, Draw *draw, bool runs_alone) {
    Graph *body = draw->node->body;
    if (!body || solver->failed) return;
    Op op = draw->node->op;
    bool has_groups =
        (op == OP_REGION && (draw->keyed.count > 0 || body->reads_pools)) || (op_is_loop(op) && !runs_alone);
    draw->plan = stage_graph(solver, body, has_groups, op_is_loop(op));
    draw->entry = states_new(has_groups + body->inputs.count + (op == OP_FOR), true);
    draw->results = states_new(has_groups + (op_is_loop(op) ? body->results : body->outputs).count, true);
}

static void stage_bodies(const Stager *stager, const Plan *plan) {
    for (const Stage *stage = plan->stages; stage < plan->stages + plan->stage_count; stage++) {
        if (stage->draw) stage_body(stager->solver, stage->draw, !stager->is_loop && stage->carried_to.count == 0);
    }
    for (int32_t i = 0; i < plan->graph->nodes.count; i++) {
        if (plan->graph->nodes.items[i]->lookup) stage_body(stager->solver, plan->graph->nodes.items[i]->lookup, false);
    }
}

static Plan *stage_graph(Solver *solver, Graph *graph, bool has_groups, bool is_loop) {
    Stager stager = {.solver = solver, .graph = graph, .is_loop = is_loop};
    if (has_groups) stager.group = node_new(solver, graph, OP_INPUT, 0);
    for (int32_t i = 0; i < graph->nodes.count; i++) graph->nodes.items[i]->role = 0;
    assign_stages(&stager);

    Plan *plan = TAKE(solver, Plan, 1);
    Stage *stages = TAKE(solver, Stage, stager.stage_count);
    if (solver->failed) return NULL;
    *plan = (Plan){graph, stages, 0, has_groups};
    Nodes columns = tagged(&stager, graph->inputs);
    for (int32_t number = 0; number < stager.stage_count && !solver->failed; number++) {
        Nodes next = state_after(&stager, number);
        if (number == 0 && stager.stage_count > 1 && stager.effects[0].count == 0) continue;
        Stage *stage = &plan->stages[plan->stage_count++];
        stage->columns = columns;
        stage->next_columns = columns = next;
        write_stage(&stager, stage, number);
    }
    if (!solver->failed) stage_bodies(&stager, plan);
    return plan;
}

Plan *stage_question(Solver *solver, Graph *graph) { return stage_graph(solver, graph, false, false); }

Plan *stage_passage(Solver *solver, Graph *graph) { return stage_graph(solver, graph, false, true); }
