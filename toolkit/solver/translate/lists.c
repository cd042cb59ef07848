/* lists.c: operations on lists and pers, item by item where they are open, and otherwise on their packed words. */
#include "toolkit/solver/translate/picks.h"
#include "toolkit/solver/translate/seats.h"

enum { MOST_SCANNED_ITEMS = 4096, MOST_EXTENSION = 400, MOST_CANDIDATES = 32, SHORT_LIST = 8 };

static bool is_fixed(const Value *list) { return list->parts && scalar_is_constant(list->scalar); }

static bool is_packed_constant(const Value *list) { return !list->parts && scalar_is_constant(list->scalar); }

static Node *list_op(Builder *builder, Op op, const rulec_type *item, int32_t detail, Nodes operands) {
    Node pattern = {.op = op, .count = operands.count, .detail = detail, .extra = type_width(item)};
    return build_plain(builder, &pattern, operands.items);
}

static Nodes nodes_of(Builder *builder, Node *first, Node *second) {
    Nodes nodes = {0};
    ADD_TO(builder->solver, nodes, first);
    if (second) ADD_TO(builder->solver, nodes, second);
    return nodes;
}

Scalar list_packed(Builder *builder, const rulec_type *type, const Value *list) {
    if (is_packed_constant(list)) {
        int32_t size = store_list(builder->solver, list->scalar.node->detail).count / type_width(type->item);
        return scalar_stored(list->scalar.node, size, size);
    }
    if (!list->parts) return list->scalar;
    if (list->seating) return seats_packed(builder, type, list);
    Nodes words = nodes_of(builder, list->scalar.node, NULL);
    for (int32_t i = 0; i < list->count; i++) value_to_words(builder, type->item, list->parts[i], &words);
    return scalar_stored(list_op(builder, OP_LIST, type->item, 0, words), list->scalar.low, list->scalar.high);
}

Scalar list_size(Builder *builder, const rulec_type *type, const Value *list) {
    if (list->parts) return scalar_refined(builder, list->scalar);
    Node *size = list->addition ? build_op(builder, OP_ADD, list_size(builder, type, list->addition->front).node,
                                           list->addition->condition)
                                : list_op(builder, OP_SIZE, type->item, 0, nodes_of(builder, list->scalar.node, NULL));
    return scalar_bounded(builder, size, list->scalar.low, list->scalar.high);
}

const Value *list_opened(Builder *builder, const rulec_type *type, const Value *list) {
    if (!is_packed_constant(list)) return list;
    int32_t size = list_packed(builder, type, list).low;
    bool is_for_trials = builder->solver->is_for_trials;
    if (size > (is_for_trials ? MOST_OPTIONS : MOST_OPEN_ITEMS)) return list;
    const Value *known = is_for_trials ? builder_recent(builder, list->scalar.node, type->item)->item : NULL;
    if (known) return known;
    Value *open = value_tree(builder, size);
    if (!open) return list;
    for (int32_t i = 0; i < size; i++) {
        open->parts[i] = list_packed_item(builder, type->item, list->scalar.node, scalar_constant(builder, i));
    }
    if (is_for_trials) builder_recent(builder, list->scalar.node, type->item)->item = open;
    return open;
}

/* ---- Items ---- */

/* Narrows the words of an item of a constant list to what the items in reach of the index hold. */
static const Value *scanned(Builder *builder, const Value *item, Words reachable, int32_t width, int32_t *word) {
    if (item->parts) {
        Value *copy = value_tree(builder, item->count);
        if (!copy) return item;
        for (int32_t i = 0; i < item->count; i++) {
            copy->parts[i] = scanned(builder, item->parts[i], reachable, width, word);
        }
        return copy;
    }
    int32_t first = (*word)++, low = reachable.words[first], high = low;
    for (int32_t i = first; i < reachable.count; i += width) {
        low = reachable.words[i] < low ? reachable.words[i] : low;
        high = reachable.words[i] > high ? reachable.words[i] : high;
    }
    Scalar scalar = item->scalar;
    if (scalar.denominator != 1 || scalar_is_constant(scalar)) return item;
    return value_leaf(builder, scalar_bounded(builder, scalar.node, low, high));
}

const Value *list_packed_item(Builder *builder, const rulec_type *item, Node *list, Scalar index) {
    index = scalar_refined(builder, index);
    int32_t width = type_width(item);
    Node **words = TAKE(builder->solver, Node *, width);
    if (!words) return builder->stand_in;
    for (int32_t i = 0; i < width; i++) {
        words[i] = build_plain(builder, &(Node){.op = OP_ITEM, .count = 2, .detail = i, .extra = width},
                               (Node *[]){list, index.node});
    }
    Node *const *next = words;
    const Value *value = value_from_words(builder, item, &next);
    if (list->op != OP_CONSTANT || scalar_is_constant(index)) return value;

    Words all = store_list(builder->solver, list->detail);
    if (index.low < 0 || index.high >= all.count / width || index.high - index.low > MOST_SCANNED_ITEMS) return value;
    Words reachable = {all.words + (size_t)index.low * (size_t)width, (index.high - index.low + 1) * width};
    int32_t word = 0;
    return scanned(builder, value, reachable, width, &word);
}

static Node *is_at(Builder *builder, Scalar index, int32_t place) {
    return scalar_equal(builder, index, scalar_constant(builder, place)).node;
}

const Value *list_item(Builder *builder, const rulec_type *type, const Value *list, Scalar index) {
    if (!list->parts) return list_packed_item(builder, type->item, list->scalar.node, index);
    if (list->count == 0) return value_zero(builder, type->item);
    index = scalar_within(builder, scalar_refined(builder, index), 0, list->count - 1);
    const Value *item = list->parts[index.high];
    for (int32_t i = index.high - 1; i >= index.low; i--) {
        item = value_select(builder, type->item, is_at(builder, index, i), list->parts[i], item);
    }
    return item;
}

const Value *list_replaced(Builder *builder, const rulec_type *type, const Value *list, Scalar index,
                           const Value *item) {
    list = list_opened(builder, type, list);
    if (!list->parts) {
        Scalar packed = list_packed(builder, type, list);
        Nodes words = nodes_of(builder, packed.node, index.node);
        value_to_words(builder, type->item, item, &words);
        Node *replaced = list_op(builder, OP_REPLACE, type->item, 0, words);
        return value_leaf(builder, scalar_stored(replaced, packed.low, packed.high));
    }
    Value *copy = value_tree(builder, list->count);
    if (!copy) return list;
    copy->scalar = list->scalar;
    for (int32_t i = 0; i < list->count; i++) {
        copy->parts[i] = value_select(builder, type->item, is_at(builder, index, i), item, list->parts[i]);
    }
    return copy;
}

/* ---- Whole lists ---- */

static Node *extended(Builder *builder, const rulec_type *item, Nodes operands) {
    Node *node = list_op(builder, OP_EXTEND, item, 0, operands);
    if (node->op == OP_EXTEND) node->stage = builder->draws;
    return node;
}

/* Items that are added one by one make a single operation, so that the lists on the way are never stored. That stops
 * at a roll, where states must be able to merge on the list so far. */
static bool can_extend_again(const Builder *builder, const Node *list) {
    if (list->op != OP_EXTEND || list->stage != builder->draws || list->count > MOST_EXTENSION) return false;
    return list->operands[list->count - 1]->op != OP_RESULT;
}

static Node *with_item(Builder *builder, const rulec_type *item, Node *list, const Value *value) {
    Nodes operands = {0};
    bool is_again = can_extend_again(builder, list);
    for (int32_t i = 0; i < (is_again ? list->count : 1); i++) {
        ADD_TO(builder->solver, operands, is_again ? list->operands[i] : list);
    }
    Node *always = build_constant(builder, true);
    ADD_TO(builder->solver, operands, always);
    value_to_words(builder, item, value, &operands);
    return extended(builder, item, operands);
}

/* Whether `longer` is made by adding one item to `list`. */
static bool extends(const Node *longer, Node *list) {
    if (longer->op != OP_EXTEND) return false;
    int32_t shared = longer->count - 1 - longer->extra;
    if (shared == 1) return node_origin(longer->operands[0]) == list;
    bool is_same = list->op == OP_EXTEND && list->count == shared;
    for (int32_t i = 0; i < shared && is_same; i++) is_same = list->operands[i] == longer->operands[i];
    return is_same;
}

static Scalar select_packed(Builder *builder, const rulec_type *type, Node *condition, Scalar a, Scalar b) {
    if (extends(b.node, a.node)) return select_packed(builder, type, build_not(builder, condition), b, a);
    if (!extends(a.node, b.node)) return scalar_select(builder, condition, a, b);
    Nodes operands = {TAKE(builder->solver, Node *, a.node->count), a.node->count, a.node->count};
    if (!operands.items) return a;
    for (int32_t i = 0; i < a.node->count; i++) operands.items[i] = a.node->operands[i];
    Node **is_added = &operands.items[a.node->count - 1 - a.node->extra];
    *is_added = build_op(builder, OP_AND, condition, *is_added);
    solver_note(builder->solver, RULEC_SHORTCUT_FILTERED);
    Node *node = extended(builder, type->item, operands);
    return scalar_stored(node, a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high);
}

static const Value *with_addition(Builder *builder, Scalar packed, Addition addition) {
    Value *list = TAKE(builder->solver, Value, 1);
    Addition *kept = TAKE(builder->solver, Addition, 1);
    if (!list || !kept) return builder->stand_in;
    *kept = addition;
    *list = (Value){.scalar = packed, .addition = kept};
    return list;
}

/* A short list of ints, such as the best three dice so far, stays open whatever its size. */
static bool stays_open(const rulec_type *type, const Value *list) {
    return list->parts && type->kind == RULEC_BOUNDED && type->count <= SHORT_LIST && type->item->kind == RULEC_INT &&
           !type_is_boxed(type->item);
}

/* The list with `count` places, of which all those past its size hold `filler`. */
static Value *padded(Builder *builder, const rulec_type *type, const Value *list, int32_t count, const Value *filler) {
    Value *longer = value_tree(builder, count);
    if (!longer) return NULL;
    longer->scalar = list->scalar;
    for (int32_t i = 0; i < count; i++) {
        Node *is_held = scalar_less(builder, scalar_constant(builder, i), list->scalar).node;
        longer->parts[i] =
            i < list->count ? value_select(builder, type->item, is_held, list->parts[i], filler) : filler;
    }
    return longer;
}

const Value *list_select(Builder *builder, const rulec_type *type, Node *condition, const Value *a, const Value *b) {
    if (stays_open(type, a) && stays_open(type, b)) {
        if (a->count < b->count)
            a = padded(builder, type, a, b->count, b->parts[b->count - 1]);
        else
            b = padded(builder, type, b, a->count, a->parts[a->count - 1]);
        return a && b ? value_select(builder, type, condition, a, b) : builder->stand_in;
    }
    if (b->addition && b->addition->front == a) return list_select(builder, type, build_not(builder, condition), b, a);
    Scalar left = list_packed(builder, type, a), right = list_packed(builder, type, b);
    Scalar packed = select_packed(builder, type, condition, left, right);
    if (!a->addition || a->addition->front != b) return value_leaf(builder, packed);
    Addition addition = *a->addition;
    addition.condition = build_op(builder, OP_AND, condition, addition.condition);
    return with_addition(builder, packed, addition);
}

const Addition *list_candidates(Builder *builder, const rulec_type *type, const Value *list) {
    int32_t count = list->addition->most;
    Addition *candidates = TAKE(builder->solver, Addition, count);
    if (!candidates) return NULL;
    for (; list->addition; list = list->addition->front) candidates[--count] = *list->addition;
    list = list_opened(builder, type, list);
    for (int32_t i = 0; i < count && !builder->solver->failed; i++) {
        Node *is_there = build_op(builder, OP_LESS, build_constant(builder, i), list->scalar.node);
        candidates[i] = (Addition){.item = list->parts[i], .condition = is_there};
    }
    return builder->solver->failed ? NULL : candidates;
}

static bool is_known_false(const Node *condition) {
    if (condition->op != OP_LESS) return false;
    return node_origin(condition->operands[0])->fact_low >= node_origin(condition->operands[1])->fact_high;
}

/* Whether an open list has all its items here, as it has in the iteration of a comprehension that adds the next. */
static bool is_full(const Value *list) {
    if (!list->parts) return false;
    Node *size = list->scalar.node;
    while (size->op == OP_SELECT && is_known_false(size->operands[0])) size = size->operands[2];
    bool is_one = size->op == OP_XOR && node_is(size->operands[1], 1) && is_known_false(size->operands[0]);
    return is_one ? list->count == 1 : node_is(size, list->count);
}

const Value *list_joined(Builder *builder, const rulec_type *type, const Value *front, const Value *b) {
    const Value *a = list_opened(builder, type, front);
    b = list_opened(builder, type, b);
    int32_t room = type->kind == RULEC_BOUNDED ? type->count : INT32_MAX;
    /* A size is kept within the room, or in a loop its bound would grow for ever. */
    if (a->parts && a->count == 0 && (b->parts || b->scalar.high <= room)) return b;
    if (!a->seating && !b->seating && is_full(a) && is_fixed(b) && a->count + b->count <= MOST_OPEN_ITEMS) {
        Value *joined = value_tree(builder, a->count + b->count);
        if (!joined) return a;
        for (int32_t i = 0; i < joined->count; i++)
            joined->parts[i] = i < a->count ? a->parts[i] : b->parts[i - a->count];
        return joined;
    }
    bool adds_one = is_fixed(b) && b->count == 1;
    if (adds_one && stays_open(type, a) && !builder->solver->is_for_trials) {
        Value *longer = padded(builder, type, a, a->count + (a->count < room), b->parts[0]);
        if (!longer) return a;
        longer->scalar = scalar_within(builder, scalar_offset(builder, a->scalar, 1), 0, longer->count);
        return longer;
    }
    Scalar left = list_packed(builder, type, a), right = list_packed(builder, type, b);
    Node *node = adds_one ? with_item(builder, type->item, left.node, b->parts[0])
                          : build_op(builder, OP_JOIN, left.node, right.node);
    Scalar packed = scalar_stored(node, rulec_clamp((int64_t)left.low + right.low, 0, room),
                                  rulec_clamp((int64_t)left.high + right.high, 0, room));
    int32_t most = front->addition ? front->addition->most : a->parts ? a->count : MOST_CANDIDATES;
    if (!adds_one || most >= MOST_CANDIDATES || builder->solver->is_for_trials) return value_leaf(builder, packed);
    return with_addition(builder, packed, (Addition){front, b->parts[0], build_constant(builder, true), most + 1});
}

const Value *list_sorted(Builder *builder, const rulec_type *type, const Value *list, const rulec_type *key_type,
                         const Value *keys) {
    const Value *items = list_opened(builder, type, list), *open_keys = list_opened(builder, key_type, keys);
    if (are_seated(builder, items, open_keys)) return seats_sorted(builder, type, items, key_type, open_keys);
    const Value *open = list_sorted_openly(builder, type, items, open_keys);
    if (open) return open;
    Scalar packed = list_packed(builder, type, list);
    Nodes operands = nodes_of(builder, packed.node, list_packed(builder, key_type, keys).node);
    Node *sorted = list_op(builder, OP_SORT, type->item, type_is_boxed(key_type->item), operands);
    return value_leaf(builder, scalar_stored(sorted, packed.low, packed.high));
}

const Value *list_arranged(Builder *builder, const rulec_type *type, const Value *list) {
    Scalar packed = list_packed(builder, type, list);
    const Node *source = packed.node;
    while (source->op == OP_REMOVE) source = node_origin(source->operands[0]);
    bool is_arranged =
        source->op == OP_ARRANGE || (source != packed.node && source->op == OP_CONSTANT &&
                                     store_is_arranged(builder->solver, source->detail, type_width(type->item)));
    if (is_arranged) return list;
    solver_note(builder->solver, RULEC_SHORTCUT_ARRANGED);
    Node *arranged = list_op(builder, OP_ARRANGE, type->item, 0, nodes_of(builder, packed.node, NULL));
    return value_leaf(builder, scalar_stored(arranged, packed.low, packed.high));
}

const Value *list_removed(Builder *builder, const rulec_type *type, const Value *list, Scalar index) {
    Scalar packed = list_packed(builder, type, list);
    Node *rest = list_op(builder, OP_REMOVE, type->item, 0, nodes_of(builder, packed.node, index.node));
    return value_leaf(builder, scalar_stored(rest, packed.low - (packed.low > 0), packed.high - (packed.high > 0)));
}

Scalar list_find(Builder *builder, const rulec_type *type, const Value *list, const Value *item) {
    Scalar packed = list_packed(builder, type, list);
    Nodes words = nodes_of(builder, packed.node, NULL);
    value_to_words(builder, type->item, item, &words);
    return scalar_bounded(builder, list_op(builder, OP_FIND, type->item, 0, words), -1, packed.high);
}

Scalar list_contains(Builder *builder, const rulec_type *type, const Value *list, const Value *item) {
    list = list_opened(builder, type, list);
    if (list->seating) return seats_contain(builder, type, list, item);
    if (!is_fixed(list))
        return scalar_less(builder, scalar_constant(builder, -1), list_find(builder, type, list, item));
    Scalar found = scalar_constant(builder, false);
    for (int32_t i = 0; i < list->count; i++) {
        found = scalar_bits(builder, OP_OR, found, value_equal(builder, type->item, list->parts[i], item));
    }
    return found;
}
