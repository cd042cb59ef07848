/* shape.h: what a loop's variables look like on every iteration.
 *
 * A shape is the Value that a variable has before the loop, with a slot in place of each part that the loop changes.
 * Only the slots travel with the state; the rest stays constant, or is read from outside. */
#ifndef RULEC_SOLVER_TRANSLATE_SHAPE_H
#define RULEC_SOLVER_TRANSLATE_SHAPE_H

#include "toolkit/solver/translate/value.h"

typedef struct Slot {
    const rulec_type *type;
    bool holds_bits, has_bounds;
    int32_t denominator; /* A number is carried as an int over this; or with 0, in a box. */
    int32_t refinements; /* How often that has had to be made finer. */
    int32_t low, high;   /* At the start of any iteration. */
    double likely_bound;
    double step;    /* How much an iteration adds to `likely_bound`, at most. */
    int32_t raises; /* How often that has had to be raised. */
} Slot;

typedef ARRAY(Slot *) Slots;
typedef ARRAY(Scalar) Scalars;

/* The shape with slots for whatever differs in `value`; the same pointer if it needs no more. */
const Value *shape_widened(Builder *builder, const rulec_type *type, const Value *shape, const Value *value);
/* Each of these three goes through the slots in the same order. */
void shape_slots(Builder *builder, const Value *shape, Slots *slots);
void shape_spill(Builder *builder, const rulec_type *type, const Value *shape, const Value *value, Scalars *words);
const Value *shape_filled(Builder *builder, const Value *shape, const Scalar **words);

/* Makes room for what the slot holds `first`, and `next` after an iteration. Bounds that are passed go at once to those
 * of the type. Gives whether anything changed. */
bool slot_grow(Slot *slot, Scalar first, Scalar next, double iterations);
/* Takes back the room that an iteration turned out not to need. Likewise. */
bool slot_narrow(Slot *slot, Scalar first, Scalar next);
/* The Scalar for a node that holds what the slot does, within these bounds. */
Scalar slot_scalar(Builder *builder, const Slot *slot, Node *node, int32_t low, int32_t high, double likely_bound);
/* Whether it may take more values than could ever be listed. */
bool slot_is_unbounded(const Slot *slot);

/* The bounds of a word of this type; for a list, of its size. */
int32_t type_low(const rulec_type *type);
int32_t type_high(const rulec_type *type);

#endif
