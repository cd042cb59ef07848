/* graph.c: what every pass over the graph needs. */
#include "toolkit/solver/graph/graph.h"

/* A value that is further than this from those that are known is cheaper to keep than to work out again. */
enum { MOST_DERIVATION = 80 };

Node *node_new(Solver *solver, Graph *graph, Op op, int32_t count) {
    Node *node = solver_take(solver, sizeof *node + (size_t)count * sizeof(Node *));
    if (!node) return NULL;
    node->op = op;
    node->graph = graph;
    node->count = count;
    node->operands = (Node **)(node + 1);
    node->low = node->fact_low = INT32_MIN;
    node->high = node->fact_high = INT32_MAX;
    node->cardinality = 1;
    solver->work += 60;
    return node;
}

uint32_t graph_mark(Solver *solver) { return ++solver->last_mark; }

void graph_place(Solver *solver, Node *node, uint32_t mark, Nodes *order) {
    /* The path down to `node` is linked through `copy`, since a chain of rolls may be too long for the stack. */
    if (node->op == OP_CONSTANT || node->mark == mark) return;
    for (node->copy = NULL; node;) {
        Node *missing = NULL;
        for (int32_t i = 0; i < node->count && !missing; i++) {
            Node *operand = node->operands[i];
            if (operand->op != OP_CONSTANT && operand->mark != mark) missing = operand;
        }
        if (missing) {
            missing->copy = node;
            node = missing;
        } else {
            node->mark = mark;
            ADD_TO(solver, *order, node);
            node = node->copy;
        }
    }
}

void graph_sweep(Solver *solver, Graph *graph) {
    uint32_t needed = graph_mark(solver);
    for (int32_t i = 0; i < graph->outputs.count; i++) graph->outputs.items[i]->mark = needed;
    for (int32_t i = graph->nodes.count - 1; i >= 0; i--) {
        Node *node = graph->nodes.items[i];
        if (node->op == OP_INPUT || node_is_effect(node)) node->mark = needed;
        for (int32_t j = 0; j < node->count && node->mark == needed; j++) node->operands[j]->mark = needed;
    }
    int32_t count = 0;
    for (int32_t i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        if (node->mark != needed) continue;
        node->position = count;
        graph->nodes.items[count++] = node;
    }
    graph->nodes.count = count;
}

bool draw_is_certain(const Node *draw) {
    if (draw->op == OP_HEXES || draw->op == OP_SEARCH) return true;
    if (draw->op != OP_REGION && !op_is_loop(draw->op)) return false;
    for (int32_t i = 0; i < draw->body->nodes.count; i++) {
        const Node *node = draw->body->nodes.items[i];
        if (op_is_draw(node->op) && !draw_is_certain(node)) return false;
    }
    return true;
}

int32_t draw_width(const Node *draw) {
    if (op_is_loop(draw->op)) return draw->body->results.count;
    if (draw->op == OP_REGION) return draw->body->outputs.count;
    if (draw->op == OP_CHOICE) return draw->extra;
    const CodeStatement *statement = draw->code;
    return draw->op == OP_RANK || statement->kind == IR_PATH_COST ? 2 : 1;
}

static bool derives(Node *node, uint32_t known, int depth) {
    if (!op_is_plain(node->op) || depth == MOST_DERIVATION) return false;
    if (node->derived_mark == known) return node->is_derived;
    bool is_derived = true;
    for (int32_t i = 0; i < node->count && is_derived; i++) {
        Node *operand = node->operands[i];
        is_derived = operand->op == OP_CONSTANT || operand->mark == known || derives(operand, known, depth + 1);
    }
    node->derived_mark = known;
    node->is_derived = is_derived;
    return is_derived;
}

bool node_is_derived(Node *node, uint32_t known) { return derives(node, known, 0); }
