#include "toolkit/solver/translate/seats.h"

#include "toolkit/solver/translate/picks.h"
#include "toolkit/support/interval.h"

static int32_t larger_count(const Value *a, const Value *b) { return a->count > b->count ? a->count : b->count; }

static Scalar as_flag(Builder *builder, Node *flag) { return scalar_spanning(builder, flag, 0, 1); }

bool seatings_agree(const Seating *a, const Seating *b) {
    if (a == b || !a || !b) return a == b;
    if (a->count < b->count) return seatings_agree(b, a);
    for (int32_t i = 0; i < a->count; i++) {
        Node *flag = a->seats[i].is_taken;
        if (i < b->count ? flag != b->seats[i].is_taken : !node_is(flag, false)) return false;
    }
    return true;
}

Node *seat_is_taken(Builder *builder, const Value *list, int32_t seat) {
    if (seat >= list->count || !list->seating) return build_constant(builder, seat < list->count);
    return list->seating->seats[seat].is_taken;
}

/* The item in a seat, or NULL if that is never taken. */
static const Value *sitting(Builder *builder, const Value *list, int32_t seat) {
    return node_is(seat_is_taken(builder, list, seat), false) ? NULL : list->parts[seat];
}

const Value *seats_made(Builder *builder, Value *items, Node *const *flags, int32_t most) {
    if (!items || !flags || builder->solver->failed) return builder->stand_in;
    int32_t fewest = 0, possible = 0;
    for (int32_t i = 0; i < items->count; i++) fewest += node_is(flags[i], true);
    if (fewest == items->count) return items;

    Seating *seating = solver_take(builder->solver, sizeof *seating + (size_t)items->count * sizeof(Seat));
    if (!seating) return builder->stand_in;
    seating->count = items->count;
    Node *so_far = build_constant(builder, 0);
    for (int32_t i = 0; i < items->count; i++) {
        possible += !node_is(flags[i], false);
        so_far = node_spanning(build_op(builder, OP_ADD, so_far, flags[i]), 0, possible);
        seating->seats[i] = (Seat){node_origin(flags[i]), so_far};
    }
    items->seating = seating;
    items->scalar = scalar_spanning(builder, so_far, fewest, rulec_clamp(most, fewest, possible));
    return items;
}

/* Room for the flags of a list that is being made. NULL after a failure, as when it would have too many seats. */
static Node **flags_for(Builder *builder, const Value *items) {
    if (items && items->count > MOST_OPTIONS) solver_lacks_time(builder->solver);
    return builder->solver->failed || !items ? NULL : TAKE(builder->solver, Node *, items->count);
}

/* ---- Places ---- */

static const Value *marked(Builder *builder, Scalar scalar, const Seating *seating, Node *seat) {
    Value *value = TAKE(builder->solver, Value, 1);
    if (!value) return builder->stand_in;
    *value = (Value){.scalar = scalar, .seating = seating, .seat = seat};
    return value;
}

const Value *value_of_seat(Builder *builder, Scalar place, const Seating *seating, Node *seat) {
    return marked(builder, place, seating, node_spanning(seat, -1, MOST_OPTIONS - 1));
}

const Value *seat_place(Builder *builder, const Seating *seating, int32_t seat) {
    int32_t low = 1, high = 1;
    for (int32_t i = 0; i < seat; i++) {
        low += node_is(seating->seats[i].is_taken, true);
        high += !node_is(seating->seats[i].is_taken, false);
    }
    Scalar place = scalar_spanning(builder, seating->seats[seat].taken_so_far, low, high);
    return value_of_seat(builder, place, seating, build_constant(builder, seat));
}

const Value *seats_size(Builder *builder, const Value *list) {
    return marked(builder, scalar_refined(builder, list->scalar), list->seating, NULL);
}

static Node *seat_of(Builder *builder, const Value *place) {
    return place->seat ? place->seat : node_is(place->scalar.node, 0) ? build_constant(builder, -1) : NULL;
}

const Value *seat_selected(Builder *builder, Scalar place, Node *condition, const Value *a, const Value *b) {
    Node *then = seat_of(builder, a), *otherwise = seat_of(builder, b);
    if (!then || !otherwise || (a->seat && b->seat && !seatings_agree(a->seating, b->seating)))
        return value_leaf(builder, place);
    return value_of_seat(builder, place, (a->seat ? a : b)->seating, build_select(builder, condition, then, otherwise));
}

/* It comes after each seat up to which no more than `index` are taken. */
Node *seat_at(Builder *builder, const Value *list, Scalar index) {
    if (!list->seating) return index.node;
    Scalar seat = scalar_constant(builder, 0), place = scalar_offset(builder, index, 1);
    int32_t fewest = 0, most = 0;
    for (int32_t i = 0; i + 1 < list->count; i++) {
        const Seat *each = &list->seating->seats[i];
        fewest += node_is(each->is_taken, true);
        most += !node_is(each->is_taken, false);
        Scalar is_past = scalar_less(builder, scalar_spanning(builder, each->taken_so_far, fewest, most), place);
        seat = scalar_arithmetic(builder, OP_ADD, seat, is_past, NULL);
    }
    return seat.node;
}

/* ---- Items ---- */

/* Rules read `enemy[k]` afresh for each of its fields. */
const Value *seats_item(Builder *builder, const rulec_type *type, const Value *list, Node *seat) {
    if (list->count == 0) return value_zero(builder, type->item);
    if (seat->op == OP_CONSTANT) return list->parts[rulec_clamp(seat->detail, 0, list->count - 1)];
    RecentItem *recent = builder_recent(builder, list, seat);
    if (recent->item) return recent->item;
    const Value **options = flags_for(builder, list) ? TAKE(builder->solver, const Value *, list->count) : NULL;
    if (!options) return builder->stand_in;
    bool is_empty = true;
    for (int32_t i = 0; i < list->count; i++) {
        options[i] = sitting(builder, list, i);
        is_empty = is_empty && !options[i];
    }
    const Value *item = is_empty ? list->parts[0] : value_pick(builder, type->item, seat, options, list->count);
    builder_recent(builder, list, seat)->item = item;
    return item;
}

const Value *seats_replaced(Builder *builder, const rulec_type *type, const Value *list, Node *seat,
                            const Value *item) {
    if (list->count == 0) return list;
    if (seat->op == OP_CONSTANT)
        return value_with_part(builder, list, rulec_clamp(seat->detail, 0, list->count - 1), item);
    const Value *picked = seats_item(builder, type, list, seat);
    Value *copy = value_copy(builder, list);
    for (int32_t i = 0; copy && i < list->count; i++) {
        if (sitting(builder, list, i))
            copy->parts[i] = value_put(builder, type->item, seat, i, item, picked, list->parts[i]);
    }
    return copy ? copy : list;
}

const Value *seats_vacated(Builder *builder, const Value *list, Node *seat) {
    Value *items = value_tree(builder, list->count);
    Node **flags = flags_for(builder, items);
    for (int32_t i = 0; flags && i < list->count; i++) {
        Node *stays = build_not(builder, build_op(builder, OP_EQUAL, seat, build_constant(builder, i)));
        flags[i] = build_op(builder, OP_AND, seat_is_taken(builder, list, i), stays);
        items->parts[i] = list->parts[i];
    }
    return seats_made(builder, items, flags, list->scalar.high);
}

/* ---- Whole lists ---- */

/* The items of `b` sit from seat `first` on. */
static const Value *joined_at(Builder *builder, const Value *a, const Value *b, int32_t first, int32_t most) {
    Value *items = value_tree(builder, first + b->count);
    Node **flags = flags_for(builder, items);
    for (int32_t i = 0; flags && i < items->count; i++) {
        flags[i] = i < first ? seat_is_taken(builder, a, i) : seat_is_taken(builder, b, i - first);
        items->parts[i] = i < a->count ? a->parts[i] : b->parts[i < first ? 0 : i - first];
    }
    return seats_made(builder, items, flags, most);
}

const Value *seats_joined(Builder *builder, const Value *a, const Value *b) {
    if (a->count == 0 || b->count == 0) return a->count ? a : b;
    return joined_at(builder, a, b, a->count, a->scalar.high + b->scalar.high);
}

/* Whether it is plain that the one flag holds only where the other does. */
static bool implies(Node *flag, const Node *other) {
    if (flag == other || node_is(flag, false) || node_is(other, true)) return true;
    return flag->op == OP_AND && (node_origin(flag->operands[0]) == other || node_origin(flag->operands[1]) == other);
}

/* A filter has no more items than the place of its last, which is how `take` comes to have a small bound. */
const Value *seats_filtered(Builder *builder, const Value *a, const Value *b, const Seating *source, int32_t seat,
                            Scalar place) {
    if (seat < a->count || seat >= MOST_OPTIONS) return seats_joined(builder, a, b);
    bool is_filter = true;
    for (int32_t i = 0; source && i < a->count; i++)
        is_filter = is_filter && implies(seat_is_taken(builder, a, i), source->seats[i].is_taken);
    int32_t most = a->scalar.high + 1;
    return joined_at(builder, a, b, seat, is_filter ? (int32_t)least(most, scalar_refined(builder, place).high) : most);
}

/* If `longer` is `list` with more items in front, `list` gets empty seats there, so that its items keep theirs. */
static const Value *lined_up(Builder *builder, const Value *list, const Value *longer) {
    int32_t gap = longer->count - list->count;
    if (gap <= 0 || list->count == 0 || list->parts[0] == longer->parts[0]) return list;
    for (int32_t i = 0; i < list->count; i++) {
        if (list->parts[i] != longer->parts[gap + i]) return list;
    }
    const Value *none = value_tree(builder, 0);
    return none ? joined_at(builder, none, list, gap, list->scalar.high) : list;
}

const Value *seats_select(Builder *builder, const rulec_type *type, Node *condition, const Value *a, const Value *b) {
    a = lined_up(builder, a, b);
    b = lined_up(builder, b, a);
    if (builder->solver->failed) return builder->stand_in;
    bool are_alike = a->count == b->count && a->seating == b->seating;
    Value *items = are_alike ? value_copy(builder, a) : value_tree(builder, larger_count(a, b));
    Node **flags = flags_for(builder, items);
    for (int32_t i = 0; flags && i < items->count; i++) {
        const Value *then = sitting(builder, a, i), *otherwise = sitting(builder, b, i);
        if (then && otherwise) {
            items->parts[i] = value_select(builder, type->item, condition, then, otherwise);
        } else {
            items->parts[i] = then ? then : otherwise ? otherwise : (i < a->count ? a : b)->parts[i];
        }
        flags[i] = build_select(builder, condition, seat_is_taken(builder, a, i), seat_is_taken(builder, b, i));
    }
    return are_alike && flags ? items
                              : seats_made(builder, items, flags, (int32_t)greatest(a->scalar.high, b->scalar.high));
}

/* The list whose first seats hold `items`, as many as `list` has. */
static const Value *sized_like(Builder *builder, Value *items, const Value *list) {
    Node **flags = flags_for(builder, items);
    for (int32_t i = 0; flags && i < items->count; i++)
        flags[i] = scalar_less(builder, scalar_constant(builder, i), list->scalar).node;
    return seats_made(builder, items, flags, list->scalar.high);
}

const Value *seats_closed_up(Builder *builder, const rulec_type *type, const Value *list, int32_t count) {
    Value *items = value_tree(builder, count < list->scalar.high ? count : list->scalar.high);
    for (int32_t i = 0; items && i < items->count; i++)
        items->parts[i] = seats_item(builder, type, list, seat_at(builder, list, scalar_constant(builder, i)));
    return sized_like(builder, items, list);
}

/* Whether the item in seat `a` sorts before that in seat `b`, if both are there. */
static Scalar sorts_before(Builder *builder, const Value *keys, int32_t a, int32_t b) {
    Scalar left = keys->parts[a]->scalar, right = keys->parts[b]->scalar;
    return a < b ? scalar_not(builder, fraction_less(builder, right, left)) : fraction_less(builder, left, right);
}

/* With keys that are constants, each item has a seat that is its own in every trial. */
static const Value *sorted_seats(Builder *builder, const Value *list, const Value *keys) {
    Value *items = value_tree(builder, list->count);
    Node **flags = flags_for(builder, items);
    for (int32_t i = 0; flags && i < list->count; i++) {
        int32_t seat = 0;
        for (int32_t j = 0; j < list->count; j++) {
            bool are_both = sitting(builder, list, i) && sitting(builder, list, j);
            if (are_both) seat += j != i && node_is(sorts_before(builder, keys, j, i).node, true);
            if (!sitting(builder, list, i)) seat += j < i || sitting(builder, list, j);
        }
        builder->reseatings += seat != i && sitting(builder, list, i);
        items->parts[seat] = list->parts[i];
        flags[seat] = seat_is_taken(builder, list, i);
    }
    return seats_made(builder, items, flags, list->scalar.high);
}

/* Each item's new index is the number of those that sort before it. */
static const Value *sorted_by_counting(Builder *builder, const rulec_type *type, const Value *list, const Value *keys) {
    Value *items = value_tree(builder, list->scalar.high);
    Node **sources = flags_for(builder, items);
    for (int32_t p = 0; sources && p < items->count; p++) sources[p] = build_constant(builder, 0);
    for (int32_t i = 0; sources && i < list->count; i++) {
        if (!sitting(builder, list, i)) continue;
        Scalar index = scalar_constant(builder, 0);
        for (int32_t j = 0; j < list->count; j++) {
            if (j == i || !sitting(builder, list, j)) continue;
            Node *counts =
                build_op(builder, OP_AND, seat_is_taken(builder, list, j), sorts_before(builder, keys, j, i).node);
            index = scalar_arithmetic(builder, OP_ADD, index, as_flag(builder, counts), NULL);
        }
        Node *goes_to = build_select(builder, seat_is_taken(builder, list, i), index.node, build_constant(builder, -1));
        node_spanning(goes_to, -1, list->count);
        for (int32_t p = 0; p < items->count; p++) {
            Node *is_it = build_op(builder, OP_EQUAL, goes_to, build_constant(builder, p));
            sources[p] = node_spanning(build_select(builder, is_it, build_constant(builder, i), sources[p]), 0, i);
        }
    }
    for (int32_t p = 0; sources && p < items->count; p++) items->parts[p] = seats_item(builder, type, list, sources[p]);
    return sized_like(builder, items, list);
}

const Value *seats_sorted(Builder *builder, const rulec_type *type, const Value *list, const rulec_type *key_type,
                          const Value *keys) {
    if (!seatings_agree(list->seating, keys->seating)) {
        int32_t count = (int32_t)least(list->scalar.high, keys->scalar.high);
        list = seats_closed_up(builder, type, list, count);
        keys = seats_closed_up(builder, key_type, keys, count);
    }
    bool are_constant = true;
    for (int32_t i = 0; i < list->count && !builder->solver->failed; i++) {
        if (!sitting(builder, list, i)) continue;
        if (i >= keys->count) return list; /* No trial comes here: the two lists have one size. */
        are_constant = are_constant && scalar_is_constant(keys->parts[i]->scalar);
    }
    if (builder->solver->failed) return list;
    if (are_constant) return sorted_seats(builder, list, keys);
    const Value *sorted = list->seating || keys->seating ? NULL : list_sorted_openly(builder, type, list, keys);
    return sorted ? sorted : sorted_by_counting(builder, type, list, keys);
}

Scalar seats_equal(Builder *builder, const rulec_type *type, const Value *a, const Value *b) {
    Scalar equal = scalar_equal(builder, a->scalar, b->scalar);
    if (!seatings_agree(a->seating, b->seating)) {
        int32_t count = (int32_t)least(a->scalar.high, b->scalar.high);
        a = seats_closed_up(builder, type, a, count);
        b = seats_closed_up(builder, type, b, count);
    }
    for (int32_t i = 0; i < a->count && i < b->count && !builder->solver->failed; i++) {
        Scalar is_empty = scalar_not(builder, as_flag(builder, seat_is_taken(builder, a, i)));
        Scalar is_alike = value_equal(builder, type->item, a->parts[i], b->parts[i]);
        equal = scalar_bits(builder, OP_AND, equal, scalar_bits(builder, OP_OR, is_empty, is_alike));
    }
    return equal;
}

Scalar seats_contain(Builder *builder, const rulec_type *type, const Value *list, const Value *item) {
    Scalar found = scalar_constant(builder, false);
    for (int32_t i = 0; i < list->count; i++) {
        Scalar is_it = value_equal(builder, type->item, list->parts[i], item);
        is_it = scalar_bits(builder, OP_AND, as_flag(builder, seat_is_taken(builder, list, i)), is_it);
        found = scalar_bits(builder, OP_OR, found, is_it);
    }
    return found;
}

/* The ints in an empty seat are zeroed, so that trials with one outcome have the same words. */
static const Value *zeroed_unless(Builder *builder, Node *condition, const Value *value) {
    if (!value->parts) {
        bool is_kept = scalar_is_constant(value->scalar) || !value->scalar.denominator;
        return is_kept ? value : value_leaf(builder, scalar_masked(builder, condition, value->scalar));
    }
    for (int32_t i = 0; i < value->count && !builder->solver->failed; i++)
        value = value_with_part(builder, value, i, zeroed_unless(builder, condition, value->parts[i]));
    return value;
}

Scalar seats_packed(Builder *builder, const rulec_type *type, const Value *list) {
    Nodes words = {0};
    Node *empty = build_constant(builder, 0);
    ADD_TO(builder->solver, words, empty);
    for (int32_t i = 0; i < list->count; i++) {
        Node *is_taken = seat_is_taken(builder, list, i);
        ADD_TO(builder->solver, words, is_taken);
        value_to_words(builder, type->item, zeroed_unless(builder, is_taken, list->parts[i]), &words);
    }
    Node pattern = {.op = OP_EXTEND, .count = words.count, .extra = type_width(type->item)};
    return scalar_stored(build_plain(builder, &pattern, words.items), list->scalar.low, list->scalar.high);
}
