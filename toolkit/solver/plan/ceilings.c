/* ceilings.c: finds the total above which it no longer matters what exploding dice show, or a loop has counted.
 *
 * `d6! >= 8` has two outcomes, and `hp -= d6!` stops at 0, though the die has no end. Working back from their uses,
 * each node gets a floor and a ceiling: all its values at or past one of them have the same effect. Dice or a count
 * with a ceiling need not be truncated, so their odds are exact. */
#include "toolkit/solver/plan/slice.h"

#include "toolkit/support/interval.h"

enum { MOST_COUNTED = 1000 };

#define FAR (INT64_C(1) << 40)

static const Interval everything = {-FAR, FAR};

static Interval node_bounds(Node *node) {
    if (node->op == OP_CONSTANT) return (Interval){node->detail, node->detail};
    node = node_origin(node);
    if (node->low > node->high) return everything;
    return (Interval){node->low == INT32_MIN ? -FAR : node->low, node->high == INT32_MAX ? FAR : node->high};
}

/* The values of a key that the first node of a table's index tells apart. */
static Interval table_keys(const Solver *solver, const Node *row) {
    if (row->operands[0]->op != OP_CONSTANT) return everything;
    const CodeList *starts = code_at(solver, row->detail + row->operands[0]->detail);
    return (Interval){-FAR, starts->items[starts->count - 1]};
}

/* The values of one operand that matter, given those of the node. */
static Interval wanted_of(const Solver *solver, const Node *node, int32_t index, Interval wanted) {
    if (node->op == OP_SELECT) return index == 0 ? everything : wanted;
    if (node->count != 2 || !op_is_plain(node->op)) return everything;
    Interval other = node_bounds(node->operands[1 - index]);
    bool is_by_constant = index == 0 && other.low == other.high && other.low > 0 && other.low < 1000;
    switch (node->op) {
    case OP_EQUAL:
    case OP_LESS: return (Interval){other.low - 1, other.high + 1};
    case OP_MIN: return (Interval){wanted.low, least(wanted.high, other.high)};
    case OP_MAX: return (Interval){greatest(wanted.low, other.low), wanted.high};
    case OP_ADD: return (Interval){wanted.low - other.high, wanted.high - other.low};
    case OP_SUBTRACT:
        return index == 0 ? (Interval){wanted.low + other.low, wanted.high + other.high}
                          : (Interval){other.low - wanted.high, other.high - wanted.low};
    case OP_MULTIPLY: return is_by_constant ? (Interval){least(wanted.low, 0), greatest(wanted.high, 0)} : everything;
    case OP_QUOTIENT: return is_by_constant ? (Interval){wanted.low * other.low, wanted.high * other.low} : everything;
    case OP_ROW: return index == 1 ? table_keys(solver, node) : everything;
    default: return everything;
    }
}

int64_t ceiling_of_operand(const Solver *solver, const Node *node, int32_t index) {
    return wanted_of(solver, node, index, everything).high;
}

/* A bound outside the ints becomes FAR, which stays outside them whatever is added to it. */
static void add_wanted(Interval *range, Interval more) {
    range->low = least(range->low, more.low < INT32_MIN ? -FAR : least(more.low, INT32_MAX));
    range->high = greatest(range->high, more.high > INT32_MAX ? FAR : greatest(more.high, INT32_MIN));
}

/* ---- Counts ---- */

/* Marks the nodes that are the input plus something, and gives the ceiling of all else that the loop does with them. */
static int64_t ceiling_in_body(const Solver *solver, const Graph *body, int32_t index, uint32_t grown) {
    int64_t ceiling = 0;
    body->inputs.items[index]->mark = grown;
    for (int32_t i = 0; i < body->nodes.count; i++) {
        Node *node = body->nodes.items[i];
        for (int32_t j = 0; j < node->count; j++) {
            if (node->operands[j]->mark != grown) continue;
            bool is_passed_on = (node->op == OP_SELECT || node->op == OP_EXIT) && j > 0;
            if (is_passed_on || (node->op == OP_ADD && node_bounds(node->operands[1 - j]).low >= 0)) {
                node->mark = grown;
            } else {
                ceiling = greatest(ceiling, node->op == OP_ADD ? FAR : ceiling_of_operand(solver, node, j));
            }
        }
    }
    for (int32_t i = 0; i < body->outputs.count; i++) {
        if (i != index && body->outputs.items[i]->mark == grown) return FAR;
    }
    return ceiling;
}

/* The highest ceiling of the loop's results that a marked node can become. */
static int64_t ceiling_of_results(const Graph *body, uint32_t grown, const Interval *wanted) {
    int64_t ceiling = 0;
    for (int32_t i = 0; i < body->exits.count; i++) {
        const Node *exit = body->exits.items[i];
        for (int32_t j = 0; j < body->results.count && exit->is_live; j++) {
            if (exit->operands[j + 1]->mark == grown)
                ceiling = greatest(ceiling, wanted[body->results.items[j]->position].high);
        }
    }
    return ceiling;
}

/* Makes each count that has a low ceiling stop there. */
static void cap_counts(Solver *solver, Graph *body, const Interval *wanted) {
    for (int32_t i = 0; i < body->inputs.count; i++) {
        Node *input = body->inputs.items[i];
        uint32_t grown = graph_mark(solver);
        if (!input->is_unbounded || node_bounds(input).low == -FAR) continue;
        int64_t ceiling = ceiling_in_body(solver, body, i, grown);
        ceiling = greatest(ceiling, ceiling_of_results(body, grown, wanted));
        if (ceiling > MOST_COUNTED) continue;
        Node *capped = node_new(solver, body, OP_MIN, 2), *limit = node_new(solver, NULL, OP_CONSTANT, 0);
        if (!capped || !limit) return;
        limit->detail = (int32_t)ceiling;
        capped->operands[0] = body->outputs.items[i];
        capped->operands[1] = limit;
        capped->position = body->nodes.count;
        capped->cardinality = HIGH_CARDINALITY;
        ADD_TO(solver, body->nodes, capped);
        body->outputs.items[i] = capped;
        input->is_unbounded = false;
        solver_note(solver, RULEC_SHORTCUT_CEILING);
    }
}

/* ---- The graph ---- */

static bool may_explode(const Node *node) { return node->op == OP_DICE && !node_is(node->operands[3], false); }

void find_ceilings(Solver *solver, const Graph *graph) {
    bool any = false;
    for (int32_t i = 0; i < graph->nodes.count; i++) {
        any = any || may_explode(graph->nodes.items[i]) || graph->nodes.items[i]->op == OP_WHILE;
    }
    if (!any) return;
    Interval *wanted = TAKE(solver, Interval, graph->nodes.count);
    if (!wanted) return;
    for (int32_t i = 0; i < graph->nodes.count; i++) wanted[i] = (Interval){INT32_MAX, INT32_MIN};
    for (int32_t i = 0; i < graph->outputs.count; i++) {
        if (graph->outputs.items[i]->op != OP_CONSTANT) wanted[graph->outputs.items[i]->position] = everything;
    }
    for (int32_t i = graph->nodes.count - 1; i >= 0; i--) {
        const Node *node = graph->nodes.items[i];
        if (node->op == OP_RESULT && may_explode(node->operands[0]) && wanted[i].high < INT32_MAX) {
            node->operands[0]->extra = (int32_t)greatest(wanted[i].high, 1);
        }
        if (node->op == OP_WHILE) cap_counts(solver, node->body, wanted);
        for (int32_t j = 0; j < node->count; j++) {
            const Node *operand = node->operands[j];
            if (operand->op != OP_CONSTANT)
                add_wanted(&wanted[operand->position], wanted_of(solver, node, j, wanted[i]));
        }
    }
}
