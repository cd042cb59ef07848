/* build.c: adds nodes to the graph, each plain one once, and keeps the facts that hold in a branch. */
#include "toolkit/solver/translate/picks.h"

enum { MOST_NODES = 1500000, FACT_DEPTH = 6, FEW_OPERANDS = 16 };

/* ---- Sharing ---- */

static uint32_t hash_node(const Node *node, Node *const *operands) {
    uint64_t hash = (uint64_t)node->op + 64 * (uint64_t)(uint32_t)node->detail + (uintptr_t)node->source +
                    3 * (uint64_t)(uintptr_t)node->graph;
    for (int32_t i = 0; i < node->count; i++) hash = hash * HASH_FACTOR_64 + (uintptr_t)operands[i];
    return (uint32_t)(hash * HASH_FACTOR_64 >> 32);
}

static bool is_same(const Node *node, const Node *pattern, Node *const *operands) {
    bool same = node->op == pattern->op && node->detail == pattern->detail && node->extra == pattern->extra &&
                node->count == pattern->count && node->code == pattern->code && node->graph == pattern->graph &&
                node->source == pattern->source;
    for (int32_t i = 0; same && i < node->count; i++) same = node->operands[i] == operands[i];
    return same;
}

static bool grow_lookup(Builder *builder) {
    uint32_t size = builder->lookup.size ? 4 * builder->lookup.size : 256;
    int32_t *slots = TAKE(builder->solver, int32_t, size);
    if (!slots) return false;
    builder->lookup = hash_index_over(slots, size);
    for (int32_t i = 0; i < builder->shared.count; i++) {
        const Node *node = builder->shared.items[i];
        hash_insert(&builder->lookup, hash_node(node, node->operands), i + 1);
    }
    return true;
}

/* A new node has no bounds, until a Scalar gives it some. NULL after a failure. */
static Node *add_node(Builder *builder, Graph *graph, Op op, int32_t count) {
    Node *node = node_new(builder->solver, graph, op, count);
    if (!node) return NULL;
    node->low = INT32_MAX;
    node->high = INT32_MIN;
    if (graph) ADD_TO(builder->solver, graph->nodes, node);
    if (graph && op == OP_INPUT) ADD_TO(builder->solver, graph->inputs, node);
    if (++builder->node_count > MOST_NODES) solver_lacks_time(builder->solver);
    return node;
}

/* The one node that matches the pattern; NULL after a failure. */
static Node *shared_node(Builder *builder, const Node *pattern, Node *const *operands) {
    const HashIndex *lookup = &builder->lookup;
    if ((uint32_t)builder->shared.count == lookup->size / 2 && !grow_lookup(builder)) return NULL;
    uint32_t at = hash_first(lookup, hash_node(pattern, operands));
    for (; lookup->slots[at]; at = hash_next(lookup, at)) {
        Node *known = builder->shared.items[lookup->slots[at] - 1];
        if (is_same(known, pattern, operands)) return known;
    }

    Node *node = add_node(builder, pattern->graph, pattern->op, pattern->count);
    if (!node) return NULL;
    node->detail = pattern->detail;
    node->extra = pattern->extra;
    node->code = pattern->code;
    node->source = pattern->source;
    for (int32_t i = 0; i < pattern->count; i++) {
        node->operands[i] = operands[i];
        node->cardinality *= operands[i]->cardinality;
        if (node->cardinality > HIGH_CARDINALITY) node->cardinality = HIGH_CARDINALITY;
    }
    ADD_TO(builder->solver, builder->shared, node);
    if (!builder->solver->failed) lookup->slots[at] = builder->shared.count;
    return node;
}

RecentItem *builder_recent(Builder *builder, const void *list, const void *index) {
    uint64_t hash = ((uintptr_t)list + 3 * (uint64_t)(uintptr_t)index) * HASH_FACTOR_64;
    RecentItem *recent = &builder->recent_items[hash >> (64 - RECENT_ITEM_BITS)];
    if (recent->list != list || recent->index != index || recent->graph != builder->graph)
        *recent = (RecentItem){list, index, builder->graph, NULL};
    return recent;
}

/* ---- Nodes ---- */

Node *build_constant(Builder *builder, int32_t word) {
    Node **recent = &builder->constants[(uint32_t)word % RECENT_CONSTANTS];
    if (*recent && (*recent)->detail == word) return *recent;
    Node *node = *recent = shared_node(builder, &(Node){.op = OP_CONSTANT, .detail = word}, NULL);
    if (!node) return builder->zero;
    node->low = node->high = node->fact_low = node->fact_high = word;
    node->is_bool = word == 0 || word == 1;
    return node;
}

static Node *import_into(Builder *builder, Graph *graph, Node *node) {
    if (!node->graph || node->graph == graph) return node;
    Node *source = import_into(builder, graph->outer, node);
    Node *input = shared_node(builder, &(Node){.op = OP_INPUT, .graph = graph, .source = source}, NULL);
    if (!input) return builder->zero;
    input->cardinality = source->cardinality;
    input->name = source->name;
    input->is_bool = source->is_bool;
    return input;
}

Node *build_import(Builder *builder, Node *node) { return import_into(builder, builder->graph, node); }

Node *build_plain(Builder *builder, const Node *pattern, Node *const *operands) {
    if (builder->solver->failed) return builder->zero;
    Node *few_nodes[FEW_OPERANDS];
    int32_t few_words[FEW_OPERANDS];
    bool are_few = pattern->count <= FEW_OPERANDS, is_constant = true;
    for (int32_t i = 0; i < pattern->count; i++) is_constant = is_constant && operands[i]->op == OP_CONSTANT;
    if (is_constant) {
        int32_t *words = are_few ? few_words : TAKE(builder->solver, int32_t, pattern->count);
        if (!words) return builder->zero;
        for (int32_t i = 0; i < pattern->count; i++) words[i] = operands[i]->detail;
        return build_constant(builder, operate_on_state(builder->solver, pattern, words));
    }
    Node *table = builder->solver->is_for_trials ? table_of_tables(builder, pattern, operands) : NULL;
    if (table) return table;
    Node **imported = are_few ? few_nodes : TAKE(builder->solver, Node *, pattern->count);
    if (!imported) return builder->zero;
    for (int32_t i = 0; i < pattern->count; i++) imported[i] = build_import(builder, operands[i]);
    Node placed = *pattern;
    placed.graph = builder->graph;
    Node *node = shared_node(builder, &placed, imported);
    return node ? node : builder->zero;
}

static bool is_negation(const Node *node, const Node *of) {
    return node->op == OP_XOR && node->operands[0] == of && node_is(node->operands[1], 1);
}

/* What `a op b` comes to more simply, whatever `a` holds; or NULL. A constant is on the right. */
static Node *simplified(Builder *builder, Op op, Node *a, Node *b) {
    bool is_bool = a->is_bool && b->is_bool;
    switch (op) {
    case OP_ADD:
    case OP_SUBTRACT: return node_is(b, 0) ? a : NULL;
    case OP_MULTIPLY: return node_is(b, 1) ? a : node_is(b, 0) ? b : NULL;
    case OP_AND: return a == b || node_is(b, is_bool ? 1 : -1) ? a : node_is(b, 0) ? b : NULL;
    case OP_OR:
        if (is_bool && (is_negation(a, b) || is_negation(b, a))) return build_constant(builder, true);
        return a == b || node_is(b, 0) ? a : node_is(b, is_bool ? 1 : -1) ? b : NULL;
    case OP_XOR: return node_is(b, 0) ? a : a->op == OP_XOR && a->operands[1] == b ? a->operands[0] : NULL;
    case OP_EQUAL:
        if (is_bool && b->op == OP_CONSTANT) return b->detail ? a : build_not(builder, a);
        return a == b ? build_constant(builder, true) : NULL;
    case OP_LESS: return a == b ? build_constant(builder, false) : NULL;
    default: return NULL;
    }
}

static bool commutes(Op op) {
    return op == OP_ADD || op == OP_MULTIPLY || op == OP_MIN || op == OP_MAX || op == OP_EQUAL || op == OP_AND ||
           op == OP_OR || op == OP_XOR;
}

Node *build_op(Builder *builder, Op op, Node *a, Node *b) {
    if (commutes(op) && a->op == OP_CONSTANT && b->op != OP_CONSTANT) return build_op(builder, op, b, a);
    if (op == OP_SUBTRACT && b->op == OP_CONSTANT && b->detail != INT32_MIN) {
        return build_op(builder, OP_ADD, a, build_constant(builder, -b->detail));
    }
    Node *node = simplified(builder, op, a, b);
    if (!node && op == OP_ADD && builder->solver->is_for_trials) node = cheaper_sum(builder, a, b);
    if (node) return node;
    if (op == OP_ADD && b->op == OP_CONSTANT && a->op == OP_ADD && a->operands[1]->op == OP_CONSTANT) {
        return build_op(builder, OP_ADD, a->operands[0], build_op(builder, OP_ADD, a->operands[1], b));
    }
    node = build_plain(builder, &(Node){.op = op, .count = 2}, (Node *[]){a, b});
    bool is_bitwise = op == OP_AND || op == OP_OR || op == OP_XOR;
    if (op == OP_EQUAL || op == OP_LESS || (is_bitwise && a->is_bool && b->is_bool)) node_holds_bool(node);
    return node;
}

Node *build_not(Builder *builder, Node *condition) {
    return build_op(builder, OP_XOR, condition, build_constant(builder, 1));
}

Node *build_select(Builder *builder, Node *condition, Node *then, Node *otherwise) {
    if (condition->op == OP_CONSTANT) return condition->detail ? then : otherwise;
    if (then == otherwise) return then;
    if (condition->op == OP_XOR && node_is(condition->operands[1], 1) && condition->is_bool) {
        return build_select(builder, condition->operands[0], otherwise, then);
    }
    if (condition->is_bool && then->is_bool && otherwise->is_bool) {
        if (node_is(otherwise, 0)) return build_op(builder, OP_AND, condition, then);
        if (node_is(then, 1)) return build_op(builder, OP_OR, condition, otherwise);
        if (node_is(then, 0)) return build_op(builder, OP_AND, build_not(builder, condition), otherwise);
    }
    Node *node = builder->solver->is_for_trials ? cheaper_select(builder, condition, then, otherwise) : NULL;
    if (node) return node;
    node = build_plain(builder, &(Node){.op = OP_SELECT, .count = 3}, (Node *[]){condition, then, otherwise});
    if (node->cardinality > then->cardinality + otherwise->cardinality)
        node->cardinality = then->cardinality + otherwise->cardinality;
    if (then->is_bool && otherwise->is_bool) node_holds_bool(node);
    return node;
}

Node *build_guard(Builder *builder) {
    return builder->outer_guard ? build_op(builder, OP_AND, builder->outer_guard, builder->guard) : builder->guard;
}

Node *build_guarded(Builder *builder, Node *node, int32_t idle) {
    return build_select(builder, build_guard(builder), node, build_constant(builder, idle));
}

Node *build_step(Builder *builder, Op op, const void *code, Node *const *operands, int32_t count) {
    for (int32_t i = 0; i < count; i++) build_import(builder, operands[i]);
    Node *node = add_node(builder, builder->graph, op, count);
    if (!node) return builder->zero;
    for (int32_t i = 0; i < count; i++) node->operands[i] = build_import(builder, operands[i]);
    node->code = code;
    if (op != OP_EXIT && node_is_effect(node)) builder->graph->can_fail = true;
    if (op_is_draw(op) && !builder->solver->is_for_trials) builder->draws += op_is_loop(op) ? 2 : 1;
    return node;
}

Node *build_input(Builder *builder, Node *source) {
    Node *input = add_node(builder, builder->graph, OP_INPUT, 0);
    if (!input) return builder->zero;
    input->source = source ? import_into(builder, builder->graph->outer, source) : NULL;
    input->next = source ? input : NULL;
    input->cardinality = HIGH_CARDINALITY;
    builder->graph->given += !source;
    return input;
}

Node *build_result(Builder *builder, Node *draw, int32_t index) {
    Node *result = add_node(builder, builder->graph, OP_RESULT, 1);
    if (!result) return builder->zero;
    result->operands[0] = draw;
    result->detail = index;
    result->cardinality = HIGH_CARDINALITY;
    return result;
}

void build_check(Builder *builder, Scalar failing, Check check, const void *code, Node *const *words, int32_t count) {
    Node *condition = scalar_refined(builder, failing).node;
    if (node_is(condition, 0)) return;
    Node **operands = TAKE(builder->solver, Node *, count + 1);
    if (builder->solver->failed) return;
    operands[0] = build_op(builder, OP_AND, build_guard(builder), condition);
    for (int32_t i = 0; i < count; i++) operands[i + 1] = words[i];
    Node *node = build_step(builder, OP_CHECK, code, operands, count + 1);
    if (builder->solver->failed) return;
    node->detail = (int32_t)check;
    build_assume(builder, condition, false);
}

/* ---- Facts ---- */

static Fact known(Node *node) {
    node = node_origin(node);
    if (node->low > node->high) return (Fact){node, node->fact_low, node->fact_high};
    return (Fact){node, node->low > node->fact_low ? node->low : node->fact_low,
                  node->high < node->fact_high ? node->high : node->fact_high};
}

/* A fact that contradicts the others is in code that no state reaches, and is passed over. */
static void narrow(Builder *builder, Node *node, int64_t low, int64_t high) {
    Fact old = {node, node->fact_low, node->fact_high};
    low = low > old.low ? low : old.low;
    high = high < old.high ? high : old.high;
    if (low > high || (low == old.low && high == old.high)) return;
    ADD_TO(builder->solver, builder->old_facts, old);
    node->fact_low = (int32_t)low;
    node->fact_high = (int32_t)high;
}

static void assume_other_than(Builder *builder, Fact fact, Fact other) {
    if (other.low != other.high) return;
    if (fact.low == other.low) narrow(builder, fact.node, (int64_t)fact.low + 1, INT32_MAX);
    if (fact.high == other.low) narrow(builder, fact.node, INT32_MIN, (int64_t)fact.high - 1);
}

static void assume_comparison(Builder *builder, Op op, Fact a, Fact b, bool holds) {
    if (op == OP_LESS && holds) {
        narrow(builder, a.node, INT32_MIN, (int64_t)b.high - 1);
        narrow(builder, b.node, (int64_t)a.low + 1, INT32_MAX);
    } else if (op == OP_LESS || holds) {
        narrow(builder, a.node, b.low, op == OP_LESS ? INT32_MAX : b.high);
        narrow(builder, b.node, op == OP_LESS ? INT32_MIN : a.low, a.high);
    } else {
        assume_other_than(builder, a, b);
        assume_other_than(builder, b, a);
    }
}

static void assume(Builder *builder, Node *condition, bool holds, int depth) {
    condition = node_origin(condition);
    narrow(builder, condition, holds, holds);
    if (depth == 0 || !condition->is_bool) return;
    Node *const *operands = condition->operands;
    if (condition->op == OP_XOR && node_is(operands[1], 1)) {
        assume(builder, operands[0], !holds, depth);
    } else if (condition->op == (holds ? OP_AND : OP_OR)) {
        assume(builder, operands[0], holds, depth - 1);
        assume(builder, operands[1], holds, depth - 1);
    } else if (condition->op == OP_LESS || condition->op == OP_EQUAL) {
        assume_comparison(builder, condition->op, known(operands[0]), known(operands[1]), holds);
    }
}

void build_assume(Builder *builder, Node *condition, bool holds) { assume(builder, condition, holds, FACT_DEPTH); }

void build_forget(Builder *builder, int32_t count) {
    while (builder->old_facts.count > count) {
        Fact old = builder->old_facts.items[--builder->old_facts.count];
        old.node->fact_low = old.low;
        old.node->fact_high = old.high;
    }
}
