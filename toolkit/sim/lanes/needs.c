/* needs.c: finds the nodes that an outcome or a fault depends on, and makes tables of those that lanes are slow at. */
#include "toolkit/sim/lanes/routine.h"

enum { MOST_CONE_DEPTH = 200, SMALL_TABLE = SHUFFLE_SIZE, LARGE_TABLE = 1 << 14 };

typedef struct {
    Solver *solver;
    Needs *needs;
    Nodes waiting; /* Live nodes whose operands have yet to be. */
    bool is_hopeless;
} Finder;

static bool has_bounds(Node *node) { return node->is_bool || node_origin(node)->low <= node_origin(node)->high; }

Interval node_range(Node *node) {
    if (node->op == OP_CONSTANT) return interval_point(node->detail);
    node = node_origin(node);
    if (node->is_bool) return (Interval){0, 1};
    return has_bounds(node) ? (Interval){node->low, node->high} : INTERVAL_INT;
}

/* ---- Cones ---- */

/* Whether the operand stands for something in the store or in a table's index, where a word in between would not. */
static bool takes_name(const Solver *solver, const Node *node, int32_t operand, bool gives_name) {
    switch (node->op) {
    case OP_SELECT:
    case OP_PICK: return gives_name && operand > 0;
    case OP_CALCULATE: {
        const CodeExpr *expr = node->code;
        return operand < expr->count && type_is_boxed(code_type(solver, code_operand(solver, expr->operands, operand)));
    }
    case OP_ROW:
    case OP_ITEM:
    case OP_FIND_CELL:
    case OP_FIND_EDGE: return operand == 0;
    default: return node->op > OP_ROW && node->op != OP_BOX;
    }
}

typedef struct {
    Solver *solver;
    Cone *cone;
    uint32_t leaf_mark, inner_mark;
    bool tries_all; /* Each leaf is to be given every word within its bounds. */
    bool is_unsafe; /* But one of them is a name. */
} ConeWalk;

static ConeWalk cone_walk(Solver *solver, Cone *cone, bool tries_all) {
    uint32_t leaf_mark = graph_mark(solver);
    return (ConeWalk){solver, cone, leaf_mark, graph_mark(solver), tries_all, false};
}

static void add_to_cone(ConeWalk *walk, Node *node, bool is_name, int depth) {
    if (node->op == OP_CONSTANT) return;
    bool is_int = !(is_name && walk->tries_all) && has_bounds(node);
    bool is_leaf =
        node->mark == walk->leaf_mark || (depth > 0 && (is_int || !op_is_plain(node->op) || depth == MOST_CONE_DEPTH));
    if (node->mark == walk->inner_mark) return;
    if (is_leaf) {
        walk->is_unsafe = walk->is_unsafe || is_name;
        if (node->mark != walk->leaf_mark) ADD_TO(walk->solver, walk->cone->leaves, node);
        node->mark = walk->leaf_mark;
        return;
    }
    node->mark = walk->inner_mark;
    for (int32_t i = 0; i < node->count; i++)
        add_to_cone(walk, node->operands[i], takes_name(walk->solver, node, i, is_name), depth + 1);
    ADD_TO(walk->solver, walk->cone->inner, node);
}

void cone_evaluate(Solver *solver, const Cone *cone) {
    int32_t few[MOST_STEP_OPERANDS];
    for (int32_t i = 0; i < cone->inner.count; i++) {
        Node *node = cone->inner.items[i];
        int32_t *words =
            node->count <= MOST_STEP_OPERANDS ? few : solver_zeroed(solver, (uint64_t)node->count, sizeof *words);
        if (!words) return;
        for (int32_t j = 0; j < node->count; j++) words[j] = node_word(node->operands[j]);
        node->word = operate_on_state(solver, node, words);
        if (words != few) solver_release(solver, words);
    }
}

/* ---- Tables ---- */

static bool tabulate(Finder *finder, Node *node, int64_t most) {
    Solver *solver = finder->solver;
    Cone cone = {{0}, {0}};
    ConeWalk walk = cone_walk(solver, &cone, true);
    add_to_cone(&walk, node, true, 0);
    if (walk.is_unsafe) return false;
    int64_t count = 1;
    for (int32_t i = 0; i < cone.leaves.count && count <= most; i++) {
        Interval range = node_range(cone.leaves.items[i]);
        count *= range.high - range.low + 1;
    }
    int32_t *words = count <= most && cone.leaves.count ? TAKE(solver, int32_t, count) : NULL;
    if (!words) return false;
    for (int32_t entry = 0; entry < count && solver_spend(solver, 10 * (uint64_t)cone.inner.count); entry++) {
        int64_t rest = entry;
        for (int32_t i = cone.leaves.count - 1; i >= 0; i--) {
            Interval range = node_range(cone.leaves.items[i]);
            cone.leaves.items[i]->word = (int32_t)(range.low + rest % (range.high - range.low + 1));
            rest /= range.high - range.low + 1;
        }
        cone_evaluate(solver, &cone);
        words[entry] = node->word;
    }
    ADD_TO(solver, finder->needs->tables, ((Tabled){cone.leaves, words, (int32_t)count}));
    node->stage = finder->needs->tables.count;
    return !solver->failed;
}

static bool calculates_on_ints(const Solver *solver, const Node *node) {
    const CodeExpr *expr = node->code;
    return !type_is_boxed(code_type(solver, expr)) &&
           !type_is_boxed(code_type(solver, code_operand(solver, expr->operands, 0)));
}

/* Threads share the store, so an operation that adds to it must be tabled. */
static bool only_reads_store(const Solver *solver, const Node *node) {
    if (node->op == OP_CALCULATE) return calculates_on_ints(solver, node);
    return node->op < OP_LIST && node->op != OP_BOX;
}

static bool divides_or_checks(const Solver *solver, const Node *node) {
    return node->op == OP_QUOTIENT || node->op == OP_MOD ||
           (node->op == OP_CALCULATE && node->detail < 0 && calculates_on_ints(solver, node));
}

/* ---- What is live ---- */

static void need(Finder *finder, Node *node) {
    node->uses++;
    if (node->op == OP_CONSTANT || node->is_live) return;
    node->is_live = true;
    /* The place of a loop's input is also that of its result. */
    for (int32_t i = 0; node->body && i < node->body->inputs.count; i++) node->body->inputs.items[i]->position = i;
    node->stage = 0;
    ADD_TO(finder->solver, finder->waiting, node);
}

static void need_all(Finder *finder, Node *const *nodes, int32_t count) {
    for (int32_t i = 0; i < count; i++) need(finder, nodes[i]);
}

static void need_effects(Finder *finder, const Graph *graph) {
    for (int32_t i = 0; i < graph->nodes.count; i++) {
        if (node_is_effect(graph->nodes.items[i])) need(finder, graph->nodes.items[i]);
    }
}

static void follow_input(Finder *finder, Node *input) {
    need(finder, input->source);
    if (!input->next) return;
    need(finder, input->next);
    input->last_use = finder->needs->guess_count++;
    const Nodes *exits = &input->graph->exits;
    for (int32_t i = 0; i < exits->count && !input->at_most; i++)
        need(finder, exits->items[i]->operands[1 + input->position]);
}

static void follow_plain(Finder *finder, Node *node) {
    const Solver *solver = finder->solver;
    if (node->op > OP_PUT && tabulate(finder, node, divides_or_checks(solver, node) ? SMALL_TABLE : LARGE_TABLE)) {
        const Nodes *leaves = &finder->needs->tables.items[node->stage - 1].leaves;
        need_all(finder, leaves->items, leaves->count);
        return;
    }
    if (!only_reads_store(solver, node)) finder->is_hopeless = true;
    need_all(finder, node->operands, node->count);
}

static void follow(Finder *finder, Node *node) {
    if (op_is_plain(node->op)) {
        follow_plain(finder, node);
    } else if (node->op == OP_INPUT) {
        follow_input(finder, node);
    } else if (node->op == OP_CHECK || node->op == OP_EXIT) {
        need(finder, node->operands[0]);
    } else {
        need_all(finder, node->operands, node->count);
        if (node->body) need_effects(finder, node->body);
        const Graph *body = node->op == OP_RESULT ? node->operands[0]->body : NULL;
        if (body) need(finder, body->inputs.items[node->detail]);
    }
}

/* ---- The main loop ---- */

/* An inner loop is taken to run a few times. */
static int64_t live_nodes(const Node *node) {
    if (!node->is_live || !node->body) return node->is_live;
    int64_t count = 0;
    for (int32_t i = 0; i < node->body->nodes.count; i++) {
        const Node *inner = node->body->nodes.items[i];
        count = least(count + (inner->body ? 3 : 1) * live_nodes(inner), INT32_MAX);
    }
    return count;
}

static void find_main_loop(Needs *needs) {
    for (int32_t i = 0; i < needs->graph->nodes.count; i++) {
        Node *node = needs->graph->nodes.items[i];
        int64_t count = live_nodes(node);
        needs->nodes_else += (node->body ? 3 : 1) * count;
        if (!node->body || count <= needs->nodes_in_lap) continue;
        needs->main_loop = node;
        needs->nodes_in_lap = count;
    }
    needs->nodes_else -= 3 * needs->nodes_in_lap;
}

bool needs_find(Solver *solver, Graph *graph, Needs *needs) {
    *needs = (Needs){.graph = graph};
    Finder finder = {.solver = solver, .needs = needs};
    ConeWalk walk = cone_walk(solver, &needs->outcome, false);
    for (int32_t i = 0; i < graph->outputs.count; i++) add_to_cone(&walk, graph->outputs.items[i], false, 1);
    need_all(&finder, needs->outcome.leaves.items, needs->outcome.leaves.count);
    need_effects(&finder, graph);
    while (finder.waiting.count && !finder.is_hopeless && solver_spend(solver, 20))
        follow(&finder, finder.waiting.items[--finder.waiting.count]);
    find_main_loop(needs);
    return !finder.is_hopeless && !solver->failed;
}
