#include "toolkit/solver/translate/picks.h"

#include "toolkit/solver/translate/seats.h"
#include "toolkit/support/interval.h"

enum { MOST_TABLED_OPERANDS = 8, SMALL_RANGE = 32 };

Node *node_spanning(Node *node, int64_t low, int64_t high) {
    node = node_origin(node);
    if (node->op == OP_CONSTANT) return node;
    node->low = rulec_clamp(least(node->low, low), INT32_MIN, INT32_MAX);
    node->high = rulec_clamp(greatest(node->high, high), INT32_MIN, INT32_MAX);
    return node;
}

Scalar scalar_spanning(Builder *builder, Node *node, int32_t low, int32_t high) {
    node = node_spanning(node, low, high);
    if (node->op == OP_CONSTANT || low == high)
        return scalar_constant(builder, node->op == OP_CONSTANT ? node->detail : low);
    return (Scalar){node, 1, low, high, (double)interval_magnitude((Interval){low, high}), NULL};
}

/* ---- Nodes ---- */

/* `operands` are the index and then the options. */
static Node *build_pick(Builder *builder, Node **operands, int32_t count) {
    bool are_same = true, are_constant = true, are_bools = true;
    Interval entries = INTERVAL_EMPTY;
    for (int32_t i = 1; i <= count; i++) {
        are_same = are_same && node_origin(operands[i]) == node_origin(operands[1]);
        are_constant = are_constant && operands[i]->op == OP_CONSTANT;
        are_bools = are_bools && operands[i]->is_bool;
        entries = interval_join(entries, interval_point(operands[i]->detail));
    }
    if (are_same) return operands[1];
    if (operands[0]->op == OP_CONSTANT) return operands[1 + rulec_clamp(operands[0]->detail, 0, count - 1)];
    Node *pick = build_plain(builder, &(Node){.op = OP_PICK, .count = count + 1, .extra = are_constant}, operands);
    if (pick->op != OP_PICK) return pick;
    if (are_bools) node_holds_bool(pick);
    if (pick->extra && pick->low > pick->high) {
        pick->low = pick->fact_low = (int32_t)entries.low;
        pick->high = pick->fact_high = (int32_t)entries.high;
    }
    return pick;
}

Node *table_of_tables(Builder *builder, const Node *pattern, Node *const *operands) {
    const Node *first = NULL;
    for (int32_t i = 0; i < pattern->count; i++) {
        Node *operand = node_origin(operands[i]);
        if (operand->op == OP_CONSTANT) continue;
        if (!node_is_table(operand)) return NULL;
        if (!first) first = operand;
        if (operand->count != first->count || node_origin(operand->operands[0]) != node_origin(first->operands[0]))
            return NULL;
    }
    if (!first || first->count < 2 || (pattern->count > MOST_TABLED_OPERANDS && pattern->op != OP_PICK)) return NULL;
    Node *entries[1 + MOST_OPTIONS] = {node_origin(first->operands[0])};
    int32_t words[1 + MOST_OPTIONS];
    for (int32_t entry = 1; entry < first->count; entry++) {
        for (int32_t i = 0; i < pattern->count; i++) {
            const Node *operand = node_origin(operands[i]);
            words[i] = (operand->op == OP_CONSTANT ? operand : operand->operands[entry])->detail;
        }
        entries[entry] = build_constant(builder, operate_on_state(builder->solver, pattern, words));
    }
    builder->solver->work += 10 * (uint64_t)first->count;
    return build_pick(builder, entries, first->count - 1);
}

Node *table_of_small(Builder *builder, const Node *pattern, Scalar a, Scalar b) {
    if (!builder->solver->is_for_trials || scalar_is_constant(a) || !scalar_is_constant(b) || a.low < 0 || a.high < 1 ||
        a.high >= SMALL_RANGE || node_is_table(a.node))
        return NULL;
    Node *entries[1 + SMALL_RANGE] = {a.node};
    for (int32_t i = 0; i <= a.high; i++) {
        const int32_t words[] = {i < a.low ? a.low : i, b.low};
        entries[1 + i] = build_constant(builder, operate_on_state(builder->solver, pattern, words));
    }
    return build_pick(builder, entries, a.high + 1);
}

Node *build_put(Builder *builder, Node *index, int32_t at, bool adds, Node *item, Node *old) {
    Node pattern = {.op = OP_PUT, .count = 3, .detail = at, .extra = adds};
    Node *put = build_plain(builder, &pattern, (Node *[]){index, item, old});
    if (!adds && item->is_bool && old->is_bool) node_holds_bool(put);
    return put;
}

/* ---- Values ---- */

static const Value *pick_by_selects(Builder *builder, const rulec_type *type, Node *index, const Value *const *options,
                                    int32_t count) {
    const Value *value = NULL;
    for (int32_t i = 0; i < count; i++) {
        if (!options[i]) continue;
        Node *is_it = build_op(builder, OP_EQUAL, index, build_constant(builder, i));
        value = value ? value_select(builder, type, is_it, options[i], value) : options[i];
    }
    return value;
}

/* Where every option is the place of a seat, so is the pick. `words` has the index. */
static OWN_FRAME const Value *pick_seat(Builder *builder, Scalar place, Node **words, const Value *const *options,
                                        int32_t count) {
    const Seating *seating = NULL;
    Node *seat = NULL;
    for (int32_t i = count - 1; i >= 0; i--) {
        if (options[i] && (!options[i]->seat || (seating && !seatings_agree(seating, options[i]->seating))))
            return value_leaf(builder, place);
        if (options[i]) seating = options[i]->seating;
        if (options[i]) seat = options[i]->seat;
        words[1 + i] = options[i] ? seat : build_constant(builder, i);
    }
    bool is_index = true;
    for (int32_t i = 0; i < count; i++) is_index = is_index && node_is(words[1 + i], i);
    return value_of_seat(builder, place, seating, is_index ? words[0] : build_pick(builder, words, count));
}

/* An option that is never picked takes its neighbour's word, so that the two make one run. */
static OWN_FRAME const Value *pick_leaf(Builder *builder, const rulec_type *type, Node *index,
                                        const Value *const *options, int32_t count, const Value *first) {
    Node *words[1 + MOST_OPTIONS] = {index}, *word = NULL;
    Interval bounds = INTERVAL_EMPTY;
    int32_t denominator = first->scalar.denominator;
    for (int32_t i = 0; i < count; i++) {
        if (options[i]) denominator = common_denominator(denominator, options[i]->scalar.denominator);
    }
    for (int32_t i = -1; i < count; i++) {
        const Value *option = i < 0 ? first : options[i];
        if (option) {
            Scalar own = option->scalar;
            if (own.denominator != denominator && !fraction_over(builder, option->scalar, denominator, &own))
                return pick_by_selects(builder, type, index, options, count);
            word = own.node;
            bounds = interval_join(bounds, (Interval){own.low, own.high});
        }
        if (i >= 0) words[1 + i] = word;
    }
    Node *pick = build_pick(builder, words, count);
    if (!denominator) return value_leaf(builder, scalar_stored(pick, (int32_t)bounds.low, (int32_t)bounds.high));
    Scalar scalar = scalar_spanning(builder, pick, (int32_t)bounds.low, (int32_t)bounds.high);
    scalar.denominator = denominator;
    return first->seat ? pick_seat(builder, scalar, words, options, count) : value_leaf(builder, scalar);
}

const Value *value_pick(Builder *builder, const rulec_type *type, Node *index, const Value *const *options,
                        int32_t count) {
    const Value *first = NULL;
    bool are_same = true;
    for (int32_t i = 0; i < count; i++) {
        if (!first) first = options[i];
        are_same = are_same && (!options[i] || options[i] == first);
    }
    if (!solver_spend(builder->solver, 4 * (uint64_t)count) || !first) return builder->stand_in;
    if (are_same) return first;
    if (type_is_listed(type) && type->kind != RULEC_PER) return pick_by_selects(builder, type, index, options, count);
    if (type->kind != RULEC_PER && !first->parts) return pick_leaf(builder, type, index, options, count, first);

    const Value **wholes = TAKE(builder->solver, const Value *, 2 * count), **parts = wholes + count;
    for (int32_t i = 0; wholes && i < count; i++) {
        if (!options[i]) continue;
        first = wholes[i] = type->kind == RULEC_PER ? list_opened(builder, type, options[i]) : options[i];
        /* Inside `nothing` a per has no items. */
        if (!first->parts || first->seating || first->count == 0)
            return pick_by_selects(builder, type, index, options, count);
    }
    Value *value = wholes ? value_tree(builder, first->count) : NULL;
    for (int32_t part = 0; value && part < value->count; part++) {
        for (int32_t i = 0; i < count; i++) parts[i] = wholes[i] ? wholes[i]->parts[part] : NULL;
        value->parts[part] = value_pick(builder, type_part(type, part), index, parts, count);
    }
    return value ? value : builder->stand_in;
}

/* What was added to the word that was picked, if that is how `sum` was made; else NULL. */
static Node *addend_of(const Node *sum, const Node *picked) {
    for (int32_t i = 0; i < 2 && sum->op == OP_ADD && picked->op == OP_PICK; i++) {
        if (node_origin(sum->operands[i]) == picked) return node_origin(sum->operands[1 - i]);
    }
    return NULL;
}

const Value *value_put(Builder *builder, const rulec_type *type, Node *index, int32_t at, const Value *item,
                       const Value *picked, const Value *old) {
    if (item == picked || builder->solver->failed) return old;
    bool is_leaf = !type_is_listed(type) && !old->parts;
    if (is_leaf && item->scalar.node == picked->scalar.node && item->scalar.denominator == picked->scalar.denominator)
        return old;
    Scalar was;
    if (type_is_listed(type) || (is_leaf && !fraction_over(builder, old->scalar, item->scalar.denominator, &was)))
        return value_select(builder, type, build_op(builder, OP_EQUAL, index, build_constant(builder, at)), item, old);
    if (is_leaf) {
        Scalar now = item->scalar;
        Node *addend = now.denominator == picked->scalar.denominator ? addend_of(now.node, picked->scalar.node) : NULL;
        Node *put = now.node == was.node
                        ? was.node
                        : build_put(builder, index, at, addend != NULL, addend ? addend : now.node, was.node);
        Scalar either =
            scalar_spanning(builder, put, (int32_t)least(now.low, was.low), (int32_t)greatest(now.high, was.high));
        either.denominator = now.denominator;
        return value_leaf(builder, either);
    }
    const Value *value = old;
    for (int32_t i = 0; i < old->count; i++) {
        const Value *part =
            value_put(builder, type_part(type, i), index, at, item->parts[i], picked->parts[i], old->parts[i]);
        value = value_with_part(builder, value, i, part);
    }
    return value;
}
