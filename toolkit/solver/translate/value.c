/* value.c: builds, takes apart and compares values of any type. */
#include "toolkit/solver/translate/ratios.h"
#include "toolkit/solver/translate/seats.h"

const Value *value_leaf(Builder *builder, Scalar scalar) {
    Value *value = TAKE(builder->solver, Value, 1);
    if (!value) return builder->stand_in;
    value->scalar = scalar;
    return value;
}

const Value *value_int(Builder *builder, int32_t word) {
    const Value **recent = &builder->leaves[(uint32_t)word % RECENT_CONSTANTS];
    if (!*recent || (*recent)->scalar.low != word) *recent = value_leaf(builder, scalar_constant(builder, word));
    return *recent;
}

Value *value_tree(Builder *builder, int32_t count) {
    Value *value = solver_take(builder->solver, sizeof *value + (size_t)count * sizeof(Value *));
    if (!value) return NULL;
    value->scalar = scalar_constant(builder, count);
    value->parts = (const Value **)(value + 1);
    value->count = count;
    builder->solver->work += 20 + (uint64_t)count;
    return value;
}

Value *value_copy(Builder *builder, const Value *tree) {
    Value *copy = value_tree(builder, tree->count);
    if (!copy) return NULL;
    copy->scalar = tree->scalar;
    copy->seating = tree->seating;
    copy->has_flags = tree->has_flags;
    for (int32_t i = 0; i < tree->count; i++) copy->parts[i] = tree->parts[i];
    return copy;
}

const Value *value_of_parts(Builder *builder, const Value *first, const Value *second) {
    Value *value = value_tree(builder, second ? 2 : 1);
    if (!value) return builder->stand_in;
    value->parts[0] = first;
    if (second) value->parts[1] = second;
    return value;
}

const Value *value_with_part(Builder *builder, const Value *whole, int32_t index, const Value *part) {
    if (builder->solver->failed || whole->parts[index] == part) return whole;
    Value *copy = value_copy(builder, whole);
    if (!copy) return whole;
    copy->parts[index] = part;
    return copy;
}

const Value *value_refined(Builder *builder, const Value *value) {
    for (int32_t i = 0; i < value->count; i++)
        value = value_with_part(builder, value, i, value_refined(builder, value->parts[i]));
    if (value->parts || value->seating) return value;
    Scalar scalar = scalar_refined(builder, value->scalar);
    scalar.node = value->scalar.node;
    return scalar.low == value->scalar.low && scalar.high == value->scalar.high ? value : value_leaf(builder, scalar);
}

/* ---- Words ---- */

/* Inside `nothing` a word is 0, whatever its type allows. */
static const Value *from_words(Builder *builder, const rulec_type *type, Node *const **words, bool may_be_absent) {
    int32_t count = type_part_count(type);
    if (count == 0) {
        Node *node = *(*words)++;
        bool is_int = type->kind == RULEC_INT && !type_is_boxed(type);
        if (node->op == OP_CONSTANT && (is_int || type->kind == RULEC_BOOL || type->kind == RULEC_ENUM)) {
            return value_int(builder, node->detail);
        }
        if (!is_int || !may_be_absent) return value_leaf(builder, scalar_of_type(builder, type, node));
        return value_leaf(
            builder, scalar_bounded(builder, node, type->low < 0 ? type->low : 0, type->high > 0 ? type->high : 0));
    }
    Value *value = value_tree(builder, count);
    if (!value) return builder->stand_in;
    for (int32_t i = 0; i < count; i++) {
        value->parts[i] = from_words(builder, type_part(type, i), words, may_be_absent || type->kind == RULEC_OPTIONAL);
    }
    return value;
}

const Value *value_from_words(Builder *builder, const rulec_type *type, Node *const **words) {
    return from_words(builder, type, words, false);
}

void value_to_words(Builder *builder, const rulec_type *type, const Value *value, Nodes *words) {
    if (builder->solver->failed) return;
    int32_t count = type_part_count(type);
    for (int32_t i = 0; i < count; i++) value_to_words(builder, type_part(type, i), value->parts[i], words);
    if (count) return;
    Scalar word = type_is_listed(type)  ? list_packed(builder, type, value)
                  : type_is_boxed(type) ? fraction_boxed(builder, value->scalar)
                                        : value->scalar;
    ADD_TO(builder->solver, *words, word.node);
}

/* With no memory, of zeros. */
const Value *value_from_memory(Builder *builder, const rulec_type *type, const void *memory) {
    int32_t width = type_width(type);
    int32_t *words = TAKE(builder->solver, int32_t, width);
    Node **nodes = TAKE(builder->solver, Node *, width);
    if (!words || !nodes) return builder->stand_in;
    if (memory) store_read(builder->solver, type, memory, words);
    for (int32_t i = 0; i < width; i++) nodes[i] = build_constant(builder, words[i]);
    Node *const *next = nodes;
    return value_from_words(builder, type, &next);
}

const Value *value_zero(Builder *builder, const rulec_type *type) { return value_from_memory(builder, type, NULL); }

/* ---- Choosing and comparing ---- */

static bool are_same_leaf(const Value *a, const Value *b) {
    return !a->parts && !b->parts && a->scalar.node == b->scalar.node &&
           a->scalar.denominator == b->scalar.denominator && a->scalar.low == b->scalar.low &&
           a->scalar.high == b->scalar.high && a->scalar.likely_bound == b->scalar.likely_bound &&
           a->scalar.ratio == b->scalar.ratio && a->seating == b->seating && a->seat == b->seat;
}

const Value *value_select(Builder *builder, const rulec_type *type, Node *condition, const Value *a, const Value *b) {
    if (a == b || node_is(condition, 1) || are_same_leaf(a, b)) return a;
    if (node_is(condition, 0)) return b;
    if (type_is_listed(type)) {
        if (a->addition || b->addition) return list_select(builder, type, condition, a, b);
        a = list_opened(builder, type, a);
        b = list_opened(builder, type, b);
        if (are_seated(builder, a, b)) return seats_select(builder, type, condition, a, b);
        /* A list that may have gained an item stays open, so that each of its rolls can wait until it is read. */
        bool are_alike = a->count == b->count || (type->kind != RULEC_PER && a->count == b->count + 1);
        if (!a->parts || !b->parts || !are_alike) return list_select(builder, type, condition, a, b);
    }
    Scalar left = a->scalar, right = b->scalar;
    fraction_align(builder, &left, &right);
    Scalar scalar = scalar_select(builder, condition, left, right);
    if (a->seat || b->seat) return seat_selected(builder, scalar, condition, a, b);
    if (!a->parts) return value_leaf(builder, scalar);
    Value *value = value_tree(builder, a->count);
    if (!value) return builder->stand_in;
    value->scalar = scalar;
    for (int32_t i = 0; i < a->count; i++) {
        const Value *other = (i < b->count ? b : a)->parts[i];
        value->parts[i] = value_select(builder, type_part(type, i), condition, a->parts[i], other);
    }
    return value;
}

const Value *value_masked(Builder *builder, Node *condition, const Value *value, const Value *other) {
    if (value == other) return value;
    if (!value->parts) {
        if (scalar_is_constant(value->scalar) || (other && other->scalar.node == value->scalar.node)) return value;
        return value_leaf(builder, scalar_masked(builder, condition, value->scalar));
    }
    bool is_alike = other && other->count == value->count;
    Value *copy = value_tree(builder, value->count);
    if (!copy) return builder->stand_in;
    copy->scalar = value->scalar;
    for (int32_t i = 0; i < value->count; i++) {
        copy->parts[i] = value_masked(builder, condition, value->parts[i], is_alike ? other->parts[i] : NULL);
    }
    return copy;
}

static Scalar words_equal(Builder *builder, Node *a, Node *b) {
    return scalar_bounded(builder, build_op(builder, OP_EQUAL, a, b), 0, 1);
}

Scalar value_equal(Builder *builder, const rulec_type *type, const Value *a, const Value *b) {
    if (builder->solver->failed) return builder->stand_in->scalar;
    if (type_is_listed(type)) {
        a = list_opened(builder, type, a);
        b = list_opened(builder, type, b);
        if (are_seated(builder, a, b)) return seats_equal(builder, type, a, b);
        if (!a->parts || !b->parts || !scalar_is_constant(a->scalar) || !scalar_is_constant(b->scalar)) {
            return words_equal(builder, list_packed(builder, type, a).node, list_packed(builder, type, b).node);
        }
        if (a->count != b->count) return scalar_constant(builder, false);
    }
    if (!a->parts) {
        Scalar left = a->scalar, right = b->scalar;
        fraction_align(builder, &left, &right);
        if (left.denominator == 0 && !ratios_crossed(builder, &left, &right))
            return words_equal(builder, left.node, right.node);
        left.denominator = right.denominator = 1;
        return scalar_equal(builder, left, right);
    }
    Scalar equal = scalar_constant(builder, true);
    for (int32_t i = 0; i < a->count; i++) {
        equal = scalar_bits(builder, OP_AND, equal, value_equal(builder, type_part(type, i), a->parts[i], b->parts[i]));
    }
    return equal;
}

/* ---- Names ---- */

static bool varies(const Value *value) {
    bool found = !scalar_is_constant(value->scalar);
    for (int32_t i = 0; i < value->count && !found; i++) found = varies(value->parts[i]);
    return found;
}

static void name_words(Builder *builder, const rulec_type *type, const Value *value, const rulec_trail *trail) {
    Node *node = value->scalar.node;
    if (node->op != OP_CONSTANT && (!node->name || builder->call_depth <= node->name_depth)) {
        node->name = trail;
        node->name_depth = builder->call_depth;
    }
    bool has_names = type->kind == RULEC_RECORD || type_is_listed(type);
    for (int32_t i = 0; i < value->count; i++) {
        if (!varies(value->parts[i])) continue;
        rulec_trail *part = has_names ? TAKE(builder->solver, rulec_trail, 1) : NULL;
        if (part && type->kind == RULEC_RECORD) *part = (rulec_trail){trail, type->fields[i].name, NULL, 0};
        if (part && type_is_listed(type)) *part = (rulec_trail){trail, NULL, type->key, i};
        name_words(builder, type_part(type, i), value->parts[i], part ? part : trail);
    }
}

void value_name(Builder *builder, const rulec_type *type, const Value *value, const char *name) {
    if (builder->solver->is_for_trials || !varies(value)) return;
    rulec_trail *trail = TAKE(builder->solver, rulec_trail, 1);
    if (!trail) return;
    trail->name = name;
    name_words(builder, type, value, trail);
}
