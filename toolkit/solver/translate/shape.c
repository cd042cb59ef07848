/* shape.c: finds the parts of a value that a loop changes, and their bounds. */
#include "toolkit/solver/translate/shape.h"

#include "toolkit/solver/translate/picks.h"
#include "toolkit/solver/translate/seats.h"

enum { MOST_RAISES = 3, MOST_REFINEMENTS = 2, WIDE_SPAN = 1 << 20 };

#define ANY_MAGNITUDE 2147483648.0

static const Value *with_slot(Builder *builder, const Value *shape, Slot pattern) {
    Value *value = TAKE(builder->solver, Value, 1);
    Slot *slot = TAKE(builder->solver, Slot, 1);
    if (!value || !slot) return shape;
    *slot = pattern;
    *value = (Value){.scalar = shape->scalar, .slot = slot};
    return value;
}

/* The shape of a number that may be `next` too. One that is divided more finely in each iteration is boxed. */
static const Value *number_slot(Builder *builder, const rulec_type *type, const Value *shape, Scalar next) {
    const Slot *old = shape->slot;
    Slot slot = {.type = type, .refinements = old ? old->refinements + 1 : 0};
    int32_t common = common_denominator(old ? old->denominator : shape->scalar.denominator, next.denominator);
    Scalar unused;
    if (fraction_over(builder, next, common, &unused) && fraction_over(builder, shape->scalar, common, &unused))
        slot.denominator = common;
    if (old && slot.denominator == old->denominator) return shape;
    if (slot.refinements > MOST_REFINEMENTS) slot.denominator = 0;
    return with_slot(builder, shape, slot);
}

/* ---- Seated lists ---- */

static int32_t seat_count(const Value *list) { return list->has_flags ? list->count / 2 : list->count; }

static const rulec_type *shape_part_type(const rulec_type *type, const Value *shape, int32_t index) {
    return shape->has_flags && index >= shape->count / 2 ? type_of_flags() : type_part(type, index);
}

/* The list as a tree of `count` items and then their flags. It may be such a tree already, with fewer. A seat that
 * it never takes has the item of `model`, if that has one, so that it makes no difference between the two. */
static const Value *with_flags(Builder *builder, const rulec_type *type, const Value *list, int32_t count,
                               const Value *model) {
    if (!list->has_flags && list->count > count) list = seats_closed_up(builder, type, list, count);
    int32_t held = seat_count(list), modelled = seat_count(model);
    Value *tree = value_tree(builder, 2 * count);
    if (!tree) return builder->stand_in;
    tree->has_flags = true;
    for (int32_t i = 0; i < count; i++) {
        const Value *flag =
            list->has_flags && i < held
                ? list->parts[held + i]
                : value_leaf(builder,
                             scalar_spanning(builder, list->has_flags ? builder->zero : seat_is_taken(builder, list, i),
                                             0, 1));
        bool is_unused = !flag->slot && node_is(flag->scalar.node, false);
        tree->parts[count + i] = flag;
        tree->parts[i] = i < held && !(is_unused && i < modelled) ? list->parts[i]
                         : i < modelled                           ? model->parts[i]
                                                                  : value_zero(builder, type->item);
    }
    return tree;
}

/* A list that outgrows its shape a second time is given all the seats that it can use. Gives -1 if those are too many.
 */
static int32_t seats_needed(const rulec_type *type, const Value *shape, const Value *list) {
    int32_t count = seat_count(shape);
    int32_t room = type->kind == RULEC_BOUNDED ? type->count : INT32_MAX;
    if (list->count <= count || count >= room) return count;
    count = shape->has_flags || list->count > room ? room : list->count;
    return count <= MOST_OPTIONS ? count : -1;
}

static const Value *without_flags(Builder *builder, const Value *tree) {
    Value *items = value_tree(builder, tree->count / 2);
    Node **flags = items ? TAKE(builder->solver, Node *, items->count) : NULL;
    for (int32_t i = 0; flags && i < items->count; i++) {
        items->parts[i] = tree->parts[i];
        flags[i] = tree->parts[items->count + i]->scalar.node;
    }
    return seats_made(builder, items, flags, MOST_OPTIONS);
}

/* The bounds of a word in a seat hold only while that is taken, which an iteration may change. */
static const Value *loosened(Builder *builder, const Value *shape, const Value *value) {
    Scalar both = shape->scalar;
    if (!builder->solver->is_for_trials || (value->scalar.low >= both.low && value->scalar.high <= both.high))
        return shape;
    scalar_include(&both, value->scalar);
    return value_leaf(builder, both);
}

/* ---- Slots ---- */

static const Value *widened(Builder *builder, const rulec_type *type, const Value *shape, const Value *value,
                            bool holds_bits) {
    if (shape == value) return shape;
    if (shape->slot) return type_is_boxed(type) ? number_slot(builder, type, shape, value->scalar) : shape;
    bool has_same_word =
        shape->scalar.node == value->scalar.node && shape->scalar.denominator == value->scalar.denominator;
    bool has_same_seat =
        !shape->seating || (shape->seat == value->seat && seatings_agree(shape->seating, value->seating));
    if (!shape->parts && !value->parts && has_same_word && has_same_seat) return loosened(builder, shape, value);
    const Value *open = shape;
    bool has_grown = false;
    if (type_is_listed(type)) {
        open = list_opened(builder, type, shape);
        value = list_opened(builder, type, value);
    }
    if (type_is_listed(type) && are_seated(builder, open, value) &&
        (open->has_flags || open->count != value->count || open->scalar.node != value->scalar.node ||
         open->scalar.high < value->scalar.high || !seatings_agree(open->seating, value->seating))) {
        int32_t count = seats_needed(type, open, value);
        if (count < 0) solver_lacks_time(builder->solver);
        if (count < 0) return shape;
        builder->regrowths += count > seat_count(open);
        has_grown = !open->has_flags || open->count != 2 * count;
        if (has_grown) open = with_flags(builder, type, open, count, builder->stand_in);
        value = with_flags(builder, type, value, count, open);
    }
    if (!open->parts || !value->parts || open->count != value->count || open->scalar.node != value->scalar.node) {
        return type_is_boxed(type) ? number_slot(builder, type, shape, value->scalar)
                                   : with_slot(builder, shape, (Slot){.type = type, .holds_bits = holds_bits});
    }
    const Value *result = open;
    for (int32_t i = 0; i < open->count; i++) {
        bool is_bits = type->kind == RULEC_SET && i >= type->count && i < type->count + rulec_set_words(type);
        const Value *part = widened(builder, shape_part_type(type, open, i), open->parts[i], value->parts[i], is_bits);
        result = value_with_part(builder, result, i, part);
    }
    return result == open && !has_grown ? shape : result;
}

const Value *shape_widened(Builder *builder, const rulec_type *type, const Value *shape, const Value *value) {
    builder->is_out_of_turn = true;
    shape = widened(builder, type, shape, value, false);
    builder->is_out_of_turn = false;
    return shape;
}

void shape_slots(Builder *builder, const Value *shape, Slots *slots) {
    if (shape->slot) ADD_TO(builder->solver, *slots, shape->slot);
    for (int32_t i = 0; i < shape->count; i++) shape_slots(builder, shape->parts[i], slots);
}

static Scalar slot_word(Builder *builder, const Slot *slot, const Value *value) {
    Scalar word = value->scalar;
    if (type_is_listed(slot->type)) return list_packed(builder, slot->type, value);
    if (!slot->denominator) return type_is_boxed(slot->type) ? fraction_boxed(builder, word) : word;
    /* The slot was widened for each value. But this attempt may be one that is to be made again; or for trials, the
     * item may since have been picked from seats of several kinds. */
    if (!fraction_over(builder, value->scalar, slot->denominator, &word) && builder->solver->is_for_trials)
        solver_lacks_time(builder->solver);
    return word;
}

static void spill(Builder *builder, const rulec_type *type, const Value *shape, const Value *value, Scalars *words) {
    if (shape->slot) {
        Scalar word = slot_word(builder, shape->slot, value);
        ADD_TO(builder->solver, *words, word);
    }
    if (!shape->parts || shape == value) return;
    if (type_is_listed(type)) value = list_opened(builder, type, value);
    /* What sits in an empty seat may be of any shape. */
    if (shape->has_flags || value->count != shape->count)
        value = with_flags(builder, type, value, seat_count(shape), builder->stand_in);
    for (int32_t i = 0; i < shape->count && !builder->solver->failed; i++) {
        spill(builder, shape_part_type(type, shape, i), shape->parts[i], value->parts[i], words);
    }
}

void shape_spill(Builder *builder, const rulec_type *type, const Value *shape, const Value *value, Scalars *words) {
    builder->is_out_of_turn = true;
    spill(builder, type, shape, value, words);
    builder->is_out_of_turn = false;
}

const Value *shape_filled(Builder *builder, const Value *shape, const Scalar **words) {
    if (shape->slot) return value_leaf(builder, *(*words)++);
    const Value *value = shape;
    for (int32_t i = 0; i < shape->count; i++) {
        value = value_with_part(builder, value, i, shape_filled(builder, shape->parts[i], words));
    }
    return shape->has_flags ? without_flags(builder, value) : value;
}

/* ---- Bounds ---- */

static bool is_word(const Slot *slot) {
    rulec_kind kind = slot->type->kind;
    if (type_is_boxed(slot->type)) return slot->denominator;
    return (kind == RULEC_INT || kind == RULEC_ENUM || kind == RULEC_BOOL);
}

int32_t type_low(const rulec_type *type) { return type->kind == RULEC_INT ? type->low : 0; }

int32_t type_high(const rulec_type *type) {
    switch (type->kind) {
    case RULEC_BOOL: return 1;
    case RULEC_INT: return type->high;
    case RULEC_ENUM: return type->count - 1;
    case RULEC_BOUNDED: return type->count;
    default: return INT32_MAX;
    }
}

static bool is_wide(const Slot *slot) { return (int64_t)slot->high - slot->low > WIDE_SPAN; }

/* An iteration adds no less to a large value than to a small one, so a step that holds from the end of the last
 * iteration holds for all. One that keeps growing is no sum. */
static bool grow_likely_bound(Slot *slot, Scalar first, Scalar next, double iterations) {
    if (!is_word(slot) || !is_wide(slot) || next.likely_bound <= slot->likely_bound + slot->step + 0.5) return false;
    slot->step = next.likely_bound - slot->likely_bound;
    slot->likely_bound = ++slot->raises > MOST_RAISES ? ANY_MAGNITUDE : first.likely_bound + iterations * slot->step;
    return true;
}

static double slot_magnitude(const Slot *slot) {
    return -(double)slot->low > slot->high ? -(double)slot->low : slot->high;
}

bool slot_grow(Slot *slot, Scalar first, Scalar next, double iterations) {
    Slot before = *slot;
    if (!slot->has_bounds) {
        slot->has_bounds = true;
        slot->low = first.low;
        slot->high = first.high;
        slot->likely_bound = first.likely_bound;
    }
    Interval all = slot->denominator ? INTERVAL_INT : (Interval){type_low(slot->type), type_high(slot->type)};
    if (next.low < slot->low) slot->low = (int32_t)least(next.low, all.low);
    if (next.high > slot->high) slot->high = (int32_t)greatest(next.high, all.high);
    if (!is_wide(slot)) slot->likely_bound = slot_magnitude(slot);
    return grow_likely_bound(slot, first, next, iterations) || !before.has_bounds || slot->low != before.low ||
           slot->high != before.high;
}

bool slot_narrow(Slot *slot, Scalar first, Scalar next) {
    Slot before = *slot;
    slot->low = first.low < next.low ? first.low : next.low;
    slot->high = first.high > next.high ? first.high : next.high;
    if (!is_wide(slot)) slot->likely_bound = slot_magnitude(slot);
    return slot->low != before.low || slot->high != before.high;
}

Scalar slot_scalar(Builder *builder, const Slot *slot, Node *node, int32_t low, int32_t high, double likely_bound) {
    if (!is_word(slot)) return scalar_stored(node, low, high);
    node->is_bool = slot->type->kind == RULEC_BOOL;
    Scalar scalar = scalar_bounded(builder, node, low, high);
    if (likely_bound < scalar.likely_bound) scalar.likely_bound = likely_bound;
    if (node->cardinality > 2 * likely_bound + 1) node->cardinality = (float)(2 * likely_bound + 1);
    if (slot->denominator) scalar.denominator = slot->denominator;
    return scalar;
}

bool slot_is_unbounded(const Slot *slot) {
    if (slot->type->kind == RULEC_MAP || slot->type->kind == RULEC_EDGES || slot->type->kind == RULEC_TEXT)
        return false;
    return !is_word(slot) || (is_wide(slot) && !slot->holds_bits);
}
