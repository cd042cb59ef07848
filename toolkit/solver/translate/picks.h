/* picks.h: reads and writes one of several values, by an index that differs from trial to trial.
 *
 * A pick among constants is a table, and whatever is worked out from tables on one index is a table again. So the
 * modifiers for "whichever foe this is" are worked out once for each foe, as the rules are translated. */
#ifndef RULEC_SOLVER_TRANSLATE_PICKS_H
#define RULEC_SOLVER_TRANSLATE_PICKS_H

#include "toolkit/solver/translate/value.h"
#include "toolkit/support/interval.h"

/* An index counts from 0, and fits a byte. */
enum { MOST_OPTIONS = 127 };

/* Widens the node's bounds, for a value that no Scalar speaks for. */
Node *node_spanning(Node *node, int64_t low, int64_t high);
/* A Scalar with these bounds, whatever the facts of the moment. */
Scalar scalar_spanning(Builder *builder, Node *node, int32_t low, int32_t high);

static inline bool node_is_table(Node *node) { return node_origin(node)->op == OP_PICK && node_origin(node)->extra; }

/* The table that a plain operation on tables and constants comes to; or NULL. */
Node *table_of_tables(Builder *builder, const Node *pattern, Node *const *operands);
/* Likewise, in trials, for an operation on a constant `b` and an `a` that has few values. */
Node *table_of_small(Builder *builder, const Node *pattern, Scalar a, Scalar b);
/* See OP_PUT. */
Node *build_put(Builder *builder, Node *index, int32_t at, bool adds, Node *item, Node *old);

/* An option that is NULL is never picked, and at least one is not. */
const Value *value_pick(Builder *builder, const rulec_type *type, Node *index, const Value *const *options,
                        int32_t count);
/* `item` if `index` is `at`, else `old`. `picked` is what was read by that index. */
const Value *value_put(Builder *builder, const rulec_type *type, Node *index, int32_t at, const Value *item,
                       const Value *picked, const Value *old);

/* ---- cheapen.c: the first two give NULL where they know no better. ---- */

Node *cheaper_select(Builder *builder, Node *condition, Node *then, Node *otherwise);
Node *cheaper_sum(Builder *builder, Node *a, Node *b);
/* Whether a total is one die and a small bonus. Many dice can then be held against one target less the bonus. */
bool split_roll(Builder *builder, Scalar total, Scalar *face, Scalar *bonus);
/* Bounds on `after` less `before`, which are close where the one was made from the other, as in `at once`. */
Interval change_from(Scalar before, Scalar after);

#endif
