/* seats.h: lists as the simulator wants them. Each item keeps its seat, and a flag says whether it is still there.
 *
 * To filter an army then moves nothing, and all that never changes in a unit stays a constant. A loop over the list
 * runs once for each seat. A list that has all its items needs no seating, and any other is never stored. */
#ifndef RULEC_SOLVER_TRANSLATE_SEATS_H
#define RULEC_SOLVER_TRANSLATE_SEATS_H

#include "toolkit/solver/translate/value.h"

typedef struct {
    Node *is_taken;
    Node *taken_so_far; /* How many are, up to this one. If it is taken, that is its item's place. */
} Seat;

typedef struct Seating {
    int32_t count;
    Seat seats[];
} Seating;

/* Whether an operation on these two opened lists is one of this file's. */
static inline bool are_seated(const Builder *builder, const Value *a, const Value *b) {
    return builder->solver->is_for_trials && a->parts && b->parts;
}

/* Whether the same seats are taken in both. */
bool seatings_agree(const Seating *a, const Seating *b);

/* A flag for any open list, which is false past its last seat. */
Node *seat_is_taken(Builder *builder, const Value *list, int32_t seat);
/* The list of those `items` whose `flags` hold, which are `most` at most. The flags are copied, and the tree is used.
 */
const Value *seats_made(Builder *builder, Value *items, Node *const *flags, int32_t most);

/* ---- Ints that are known to be places ---- */

/* The int `place`, which is that of the item in `seat`; or 0, where `seat` is -1. */
const Value *value_of_seat(Builder *builder, Scalar place, const Seating *seating, Node *seat);
/* The place of a seat, for the trials in which it is taken. */
const Value *seat_place(Builder *builder, const Seating *seating, int32_t seat);
/* The size of a seated list, as an int that a loop can run up to seat by seat. */
const Value *seats_size(Builder *builder, const Value *list);
/* The int `place`, which is a select of `a` and `b`, with its seat if theirs are known. */
const Value *seat_selected(Builder *builder, Scalar place, Node *condition, const Value *a, const Value *b);
/* The seat of the item at an index, from 0, that is in range. */
Node *seat_at(Builder *builder, const Value *list, Scalar index);

/* ---- Operations, on open lists ---- */

const Value *seats_item(Builder *builder, const rulec_type *type, const Value *list, Node *seat);
const Value *seats_replaced(Builder *builder, const rulec_type *type, const Value *list, Node *seat, const Value *item);
const Value *seats_vacated(Builder *builder, const Value *list, Node *seat);
const Value *seats_joined(Builder *builder, const Value *a, const Value *b);
/* Adds the one item of `b` in a loop over `source`, which is NULL if that has all its items. A filter's items keep the
 * seats that they had there, from 0. `place` is the loop's variable. */
const Value *seats_filtered(Builder *builder, const Value *a, const Value *b, const Seating *source, int32_t seat,
                            Scalar place);
const Value *seats_select(Builder *builder, const rulec_type *type, Node *condition, const Value *a, const Value *b);
/* The same items in the first of `count` seats, which are known to be enough. */
const Value *seats_closed_up(Builder *builder, const rulec_type *type, const Value *list, int32_t count);
const Value *seats_sorted(Builder *builder, const rulec_type *type, const Value *list, const rulec_type *key_type,
                          const Value *keys);
Scalar seats_equal(Builder *builder, const rulec_type *type, const Value *a, const Value *b);
Scalar seats_contain(Builder *builder, const rulec_type *type, const Value *list, const Value *item);
/* The stored list, which only an outcome may need. */
Scalar seats_packed(Builder *builder, const rulec_type *type, const Value *list);

#endif
