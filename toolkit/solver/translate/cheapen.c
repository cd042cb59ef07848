/* cheapen.c: for trials, rewrites selects and comparisons into forms that take fewer operations on columns.
 *
 * The solver has no use for these. Its cost follows its states, which a rewritten node may multiply. */
#include "toolkit/solver/translate/picks.h"

enum { CHANGE_DEPTH = 6 };

static bool are_one_node(Node *a, Node *b) { return node_origin(a) == node_origin(b); }

/* The operand of `node` beside `other`, if it is an `op` of the two; else NULL. */
static Node *operand_beside(Node *node, Op op, Node *other) {
    node = node_origin(node);
    for (int32_t i = 0; i < 2 && node->op == op; i++) {
        if (are_one_node(node->operands[i], other)) return node_origin(node->operands[1 - i]);
    }
    return NULL;
}

/* What `sum` has more than `base`, where that is plain to see; else NULL. */
static Node *excess(Builder *builder, Node *sum, Node *base) {
    Node *added = operand_beside(sum, OP_ADD, base);
    base = node_origin(base);
    if (added || base->op != OP_ADD || base->operands[1]->op != OP_CONSTANT) return added;
    added = are_one_node(sum, base->operands[0]) ? builder->zero : operand_beside(sum, OP_ADD, base->operands[0]);
    return added && added->op == OP_CONSTANT ? build_op(builder, OP_SUBTRACT, added, base->operands[1]) : NULL;
}

static Node *sum_if(Builder *builder, Node *condition, Node *base, Node *added) {
    if (added->is_bool) return build_op(builder, OP_ADD, base, build_op(builder, OP_AND, condition, added));
    if (node_is(added, -1) && !node_is_table(condition)) return build_op(builder, OP_SUBTRACT, base, condition);
    Node *table =
        table_of_tables(builder, &(Node){.op = OP_SELECT, .count = 3}, (Node *[]){condition, added, builder->zero});
    return table ? build_op(builder, OP_ADD, base, table) : build_put(builder, condition, true, true, added, base);
}

/* `changed` where the condition holds, if that is `old` with some change that has a condition of its own. */
static Node *changed_if(Builder *builder, Node *condition, bool holds, Node *changed, Node *old) {
    changed = node_origin(changed);
    Node *const *operands = changed->operands;
    bool are_bools = changed->is_bool && old->is_bool;
    Node *set = are_bools ? operand_beside(changed, OP_OR, old) : NULL;
    Node *kept = are_bools ? operand_beside(changed, OP_AND, old) : NULL;
    bool is_put = changed->op == OP_PUT && are_one_node(operands[2], old);
    bool is_else = changed->op == OP_SELECT && operands[0]->is_bool && are_one_node(operands[2], old);
    bool is_then = changed->op == OP_SELECT && operands[0]->is_bool && are_one_node(operands[1], old);
    Node *added = old->op == OP_CONSTANT || are_bools ? NULL : excess(builder, changed, old);
    if (!set && !kept && !is_put && !is_else && !is_then && !added) return NULL;

    if (!holds) condition = build_not(builder, condition);
    if (set) return build_op(builder, OP_OR, old, build_op(builder, OP_AND, condition, set));
    if (kept) return build_op(builder, OP_AND, old, build_op(builder, OP_OR, build_not(builder, condition), kept));
    if (added) return sum_if(builder, condition, old, added);
    Node *inner = node_origin(operands[0]);
    if (is_put) {
        /* The puts into all the items of a list share this one select. */
        Node *index =
            node_spanning(build_select(builder, condition, inner, build_constant(builder, -1)), -1, MOST_OPTIONS - 1);
        return build_put(builder, index, changed->detail, changed->extra, node_origin(operands[1]), old);
    }
    condition = build_op(builder, OP_AND, condition, is_else ? inner : build_not(builder, inner));
    return build_select(builder, condition, node_origin(operands[is_else ? 1 : 2]), old);
}

Node *cheaper_select(Builder *builder, Node *condition, Node *then, Node *otherwise) {
    if (!condition->is_bool) return NULL;
    if (then->is_bool && node_is(otherwise, true)) return build_op(builder, OP_OR, build_not(builder, condition), then);
    Node *node = changed_if(builder, condition, true, then, otherwise);
    return node ? node : changed_if(builder, condition, false, otherwise, then);
}

/* Units of one kind share a constant plus `b`, and the lines of a modifier that depend only on which foe it is add up
 * to one table. */
Node *cheaper_sum(Builder *builder, Node *a, Node *b) {
    a = node_origin(a);
    if (a->op == OP_SUBTRACT && a->operands[0]->op == OP_CONSTANT && node_origin(b)->op != OP_RESULT)
        return build_op(builder, OP_SUBTRACT, build_op(builder, OP_ADD, b, a->operands[0]),
                        node_origin(a->operands[1]));
    if (a->op != OP_ADD) return NULL;
    Node *table = table_of_tables(builder, &(Node){.op = OP_ADD, .count = 2}, (Node *[]){a->operands[1], b});
    return table ? build_op(builder, OP_ADD, node_origin(a->operands[0]), table) : NULL;
}

bool split_roll(Builder *builder, Scalar total, Scalar *face, Scalar *bonus) {
    Node *sum = total.node;
    if (sum->op != OP_ADD || interval_magnitude((Interval){total.low, total.high}) > INT16_MAX) return false;
    Node *die = node_origin(sum->operands[0]), *added = node_origin(sum->operands[1]);
    if (die->op != OP_RESULT || die->operands[0]->op != OP_DIE || added->op == OP_RESULT) return false;
    if (added->low > added->high || interval_magnitude((Interval){added->low, added->high}) > INT16_MAX) return false;
    *face = scalar_spanning(builder, die, die->low, die->high);
    *bonus = scalar_spanning(builder, added, added->low, added->high);
    return true;
}

static Interval bounds_of_node(Node *node) {
    node = node_origin(node);
    if (node->op != OP_CONSTANT && node->is_bool) return (Interval){0, 1};
    return node->low <= node->high ? (Interval){node->low, node->high} : INTERVAL_INT;
}

static Interval change_within(Node *node, Scalar base, int depth) {
    node = node_origin(node);
    if (node == base.node) return interval_point(0);
    Interval any = interval_subtract(bounds_of_node(node), (Interval){base.low, base.high});
    Node *const *operands = node->operands;
    bool is_sum = node->op == OP_ADD || node->op == OP_SUBTRACT,
         is_choice = node->op == OP_SELECT || node->op == OP_PUT;
    if (depth == 0 || !(is_sum || is_choice || node->op == OP_MIN || node->op == OP_MAX)) return any;
    Interval first = change_within(operands[is_choice ? 2 : 0], base, depth - 1), change;
    if (node->op == OP_PUT && node->extra) {
        change = interval_join(first, interval_add(first, bounds_of_node(operands[1])));
    } else if (is_sum) {
        change = (node->op == OP_ADD ? interval_add : interval_subtract)(first, bounds_of_node(operands[1]));
    } else {
        Interval second = change_within(operands[1], base, depth - 1);
        change = (is_choice ? interval_join : node->op == OP_MIN ? interval_min : interval_max)(first, second);
    }
    change = interval_meet(any, change);
    return interval_is_empty(change) ? any : change;
}

Interval change_from(Scalar before, Scalar after) { return change_within(after.node, before, CHANGE_DEPTH); }
