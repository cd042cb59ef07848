/* value.h: a value of any type while the rules are translated: a tree, never changed, whose leaves are Scalars.
 *
 * Each field is thus a word of its own, which can be a constant or be sliced away. So is each item of a list that is
 * open: short, and with a known place for each item. Any other list is packed into one word. */
#ifndef RULEC_SOLVER_TRANSLATE_VALUE_H
#define RULEC_SOLVER_TRANSLATE_VALUE_H

#include "toolkit/solver/translate/scalar.h"

enum { MOST_OPEN_ITEMS = 64 };

typedef struct Value Value;
struct Value {
    /* A leaf's word, or the size of an open list. That may vary, as for a pool, and so be less than `count`. */
    Scalar scalar;
    const Value **parts; /* NULL for a leaf. */
    int32_t count;
    struct Slot *slot;               /* Only in a shape; see shape.h. */
    const struct Addition *addition; /* How a packed list was made, where that is known. */
    /* For trials; see seats.h. An int with a seating is the place of a `seat` or, with none, the list's size. */
    const struct Seating *seating;
    Node *seat;
    bool has_flags; /* Only in a shape: a seated list, whose parts are its items and then their flags. */
};

/* A list that is `front`, and then `item` if a condition holds. A chain of these leads back to an open list, and is
 * what a filter makes. A loop over it can take each item under its condition, and then the list is never stored. */
typedef struct Addition {
    const Value *front, *item;
    Node *condition;
    int32_t most; /* How many items the list may have. */
} Addition;

const Value *value_leaf(Builder *builder, Scalar scalar);
const Value *value_int(Builder *builder, int32_t word);
/* With `count` parts or items, which the caller sets. NULL after a failure. */
Value *value_tree(Builder *builder, int32_t count);
/* Likewise, for a tree whose parts the caller changes. */
Value *value_copy(Builder *builder, const Value *tree);
/* A record, optional or list of one or two parts; `second` may be NULL. */
const Value *value_of_parts(Builder *builder, const Value *first, const Value *second);
const Value *value_with_part(Builder *builder, const Value *whole, int32_t index, const Value *part);

/* From a node for each of its words, which `*words` is moved past. */
const Value *value_from_words(Builder *builder, const rulec_type *type, Node *const **words);
/* Adds its words to `words`. */
void value_to_words(Builder *builder, const rulec_type *type, const Value *value, Nodes *words);
const Value *value_from_memory(Builder *builder, const rulec_type *type, const void *memory);
const Value *value_zero(Builder *builder, const rulec_type *type);

/* With the facts of the moment. */
const Value *value_refined(Builder *builder, const Value *value);
const Value *value_select(Builder *builder, const rulec_type *type, Node *condition, const Value *a, const Value *b);
/* Masks the words of `value` that `other` does not share. */
const Value *value_masked(Builder *builder, Node *condition, const Value *value, const Value *other);
Scalar value_equal(Builder *builder, const rulec_type *type, const Value *a, const Value *b);
/* Calls its words by this name, in a refusal. */
void value_name(Builder *builder, const rulec_type *type, const Value *value, const char *name);

/* ---- Lists and pers: lists.c. An index counts from 0, and is in range. ---- */

Scalar list_packed(Builder *builder, const rulec_type *type, const Value *list);
/* The list opened, if it is a short constant; else as it is. */
const Value *list_opened(Builder *builder, const rulec_type *type, const Value *list);
Scalar list_size(Builder *builder, const rulec_type *type, const Value *list);
const Value *list_item(Builder *builder, const rulec_type *type, const Value *list, Scalar index);
/* Zeros for an index that is out of range. */
const Value *list_packed_item(Builder *builder, const rulec_type *item, Node *list, Scalar index);
const Value *list_replaced(Builder *builder, const rulec_type *type, const Value *list, Scalar index,
                           const Value *item);
const Value *list_joined(Builder *builder, const rulec_type *type, const Value *front, const Value *b);
/* Gives a packed list. */
const Value *list_select(Builder *builder, const rulec_type *type, Node *condition, const Value *a, const Value *b);
/* The items that a filtered list may have, in order, each with its condition; `list->addition->most` of them. */
const Addition *list_candidates(Builder *builder, const rulec_type *type, const Value *list);
const Value *list_sorted(Builder *builder, const rulec_type *type, const Value *list, const rulec_type *key_type,
                         const Value *keys);
/* sorting.c: likewise, or NULL unless the list is open and short enough. */
const Value *list_sorted_openly(Builder *builder, const rulec_type *type, const Value *list, const Value *keys);
/* In an order of the solver's own. */
const Value *list_arranged(Builder *builder, const rulec_type *type, const Value *list);
const Value *list_removed(Builder *builder, const rulec_type *type, const Value *list, Scalar index);
/* The index of the first such item, or -1. */
Scalar list_find(Builder *builder, const rulec_type *type, const Value *list, const Value *item);
Scalar list_contains(Builder *builder, const rulec_type *type, const Value *list, const Value *item);

#endif
