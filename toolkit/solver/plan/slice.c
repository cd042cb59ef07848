/* slice.c: keeps only what the question's parts, a fault, or the end of a loop depends on.
 *
 * Each word that a loop carries lives or dies alone, so a field or a count that was not asked about never multiplies
 * the states. */
#include "toolkit/solver/plan/slice.h"

typedef struct {
    Solver *solver;
    Nodes waiting;
    int32_t unbounded;
} Slicer;

/* ---- What is live ---- */

static void keep(Slicer *slicer, Node *node) {
    if (!node || node->is_live || node->op == OP_CONSTANT) return;
    /* A slot that changes only as the loop is left is a constant inside it. */
    if (node->next && node->source->op == OP_CONSTANT && (node->next == node || node->next == node->source)) {
        node->op = OP_CONSTANT;
        node->detail = node->source->detail;
        return;
    }
    node->is_live = true;
    ADD_TO(slicer->solver, slicer->waiting, node);
}

static void keep_roots(Slicer *slicer, const Graph *graph) {
    for (int32_t i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        bool is_idle = node->op == OP_EXIT && node->operands[0]->op == OP_CONSTANT && !node->operands[0]->detail;
        if (node_is_effect(node) && !is_idle) keep(slicer, node);
    }
    for (int32_t i = 0; i < graph->outputs.count; i++) keep(slicer, graph->outputs.items[i]);
    for (int32_t i = 0; i < graph->given; i++) keep(slicer, graph->inputs.items[i]);
}

static void keep_loop_result(Slicer *slicer, const Graph *body, int32_t index) {
    for (int32_t i = 0; i < body->exits.count; i++) {
        const Node *exit = body->exits.items[i], *condition = exit->operands[0];
        if (condition->op != OP_CONSTANT || condition->detail) keep(slicer, exit->operands[index + 1]);
    }
    if (body->finish.count) keep(slicer, body->finish.items[index]);
}

static void keep_needs(Slicer *slicer, const Node *node) {
    int32_t count = node->op == OP_EXIT ? 1 : node->count;
    for (int32_t i = 0; i < count; i++) keep(slicer, node->operands[i]);
    keep(slicer, node->source);
    keep(slicer, node->next);
    for (int32_t i = 0; node->op == OP_INPUT && i < node->graph->entrances.count; i++)
        keep(slicer, node->graph->entrances.items[i]->operands[node->detail + 1]);
    slicer->unbounded += node->is_unbounded;
    if (node->body) keep_roots(slicer, node->body);
    if (node->op == OP_RESULT && op_is_loop(node->operands[0]->op)) {
        keep_loop_result(slicer, node->operands[0]->body, node->detail);
    }
}

/* ---- Closing the gaps ---- */

static void keep_live_results(Solver *solver, Graph *body) {
    Nodes finish = {0};
    for (int32_t i = 0; i < body->results.count; i++) {
        Node *result = body->results.items[i];
        for (int32_t j = 0; j < body->exits.count; j++) {
            Node **operands = body->exits.items[j]->operands;
            operands[i + 1] = operands[result->detail + 1];
        }
        if (body->finish.count) ADD_TO(solver, finish, body->finish.items[result->detail]);
        result->detail = i;
    }
    for (int32_t j = 0; j < body->exits.count; j++) body->exits.items[j]->count = body->results.count + 1;
    body->finish = finish;
}

static void keep_live_inputs(Solver *solver, Node *draw) {
    Graph *body = draw->body;
    Nodes operands = {0}, inputs = {0};
    for (int32_t i = 0; i < draw->count && draw->op != OP_FOR; i++) ADD_TO(solver, operands, draw->operands[i]);
    for (int32_t i = 0; i < body->inputs.count; i++) {
        Node *input = body->inputs.items[i];
        if (!input->is_live) continue;
        ADD_TO(solver, inputs, input);
        if (input->source) ADD_TO(solver, operands, input->source);
        if (op_is_loop(draw->op)) ADD_TO(solver, body->outputs, input->next ? input->next : input);
    }
    if (draw->op == OP_FOR) ADD_TO(solver, operands, draw->operands[0]);
    body->inputs = inputs;
    draw->operands = operands.items;
    draw->count = operands.count;
}

/* A roll waits until something needs it, and with it whatever is made from that roll alone. */
static bool can_wait(const Node *node, uint32_t placed) {
    if (op_is_draw(node->op)) return !node_is_effect(node) && !op_is_loop(node->op);
    if (node_is_effect(node)) return false;
    const Node *only = NULL;
    for (int32_t i = 0; i < node->count; i++) {
        if (node->operands[i]->op == OP_CONSTANT || node->operands[i] == only) continue;
        if (only) return false;
        only = node->operands[i];
    }
    return only && only->mark != placed;
}

static void put_in_order(Solver *solver, Graph *graph) {
    uint32_t placed = graph_mark(solver);
    Nodes order = {0};
    for (int32_t i = 0; i < graph->inputs.count; i++) graph_place(solver, graph->inputs.items[i], placed, &order);
    for (int32_t i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        if (node->is_live && !can_wait(node, placed)) graph_place(solver, node, placed, &order);
    }
    for (int32_t i = 0; i < graph->outputs.count; i++) graph_place(solver, graph->outputs.items[i], placed, &order);
    graph->nodes = order;
    graph_sweep(solver, graph);
}

/* Tells each item of a pool how far down the pool is read. */
static void find_last_ranks(const Graph *graph) {
    for (int32_t i = graph->nodes.count - 1; i >= 0; i--) {
        Node *rank = graph->nodes.items[i];
        if (rank->op != OP_RANK) continue;
        if (rank->extra == 0) rank->extra = rank->detail;
        if (rank->detail > 1) rank->operands[2]->operands[0]->extra = rank->extra;
    }
}

void close_gaps(Solver *solver, Graph *graph) {
    for (int32_t i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        if (!node->is_live && op_is_draw(node->op)) solver_note(solver, RULEC_SHORTCUT_SLICED_ROLL);
        if (node->is_live && node->op == OP_RESULT && op_is_loop(node->operands[0]->op)) {
            ADD_TO(solver, node->operands[0]->body->results, node);
        }
    }
    for (int32_t i = 0; i < graph->nodes.count && !solver->failed; i++) {
        Node *node = graph->nodes.items[i];
        if (!node->is_live || !node->body) continue;
        keep_live_results(solver, node->body);
        keep_live_inputs(solver, node);
        close_gaps(solver, node->body);
        if (node->op == OP_FOR && !solver->failed) find_accumulator(solver, node->body);
    }
    if (!solver->failed) put_in_order(solver, graph);
    if (solver->failed) return;
    find_last_ranks(graph);
    find_ceilings(solver, graph);
}

int32_t find_live_nodes(Solver *solver, const Graph *graph) {
    Slicer slicer = {.solver = solver};
    keep_roots(&slicer, graph);
    while (slicer.waiting.count) keep_needs(&slicer, slicer.waiting.items[--slicer.waiting.count]);
    return slicer.unbounded;
}

int32_t slice_graph(Solver *solver, Graph *graph) {
    int32_t unbounded = find_live_nodes(solver, graph);
    close_gaps(solver, graph);
    return unbounded;
}
