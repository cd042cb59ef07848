/* variables.h: a Value for each of a function's variables, and then for the hidden ones; NULL for one not yet written.
 *
 * Each branch and jump takes a copy, and a long function has many of those and many variables. So copies share pages
 * of values until they write to them. */
#ifndef RULEC_SOLVER_TRANSLATE_VARIABLES_H
#define RULEC_SOLVER_TRANSLATE_VARIABLES_H

#include "toolkit/solver/translate/value.h"

/* HIDDEN_TURN is the Director's: an int that goes into each call and comes back. */
enum { HIDDEN_RESULT, HIDDEN_RETURNED, HIDDEN_RUNNING, HIDDEN_TURN, HIDDEN_COUNT };

typedef struct {
    bool is_shared;
    const Value *values[];
} Page;

typedef struct {
    int32_t count; /* Without the hidden ones. */
    int32_t shift; /* From an index to its page. */
    const Value *hidden[HIDDEN_COUNT];
    Page *pages[]; /* NULL for one with nothing written. */
} * Variables;

/* NULL after a failure. */
Variables variables_new(Solver *solver, int32_t count);
/* After a failure, `variables` themselves. */
Variables variables_copy(Solver *solver, Variables variables);

static inline const Value *variable_get(Variables variables, int32_t index) {
    if (index >= variables->count) return variables->hidden[index - variables->count];
    const Page *page = variables->pages[index >> variables->shift];
    return page ? page->values[index & ((1 << variables->shift) - 1)] : NULL;
}

void variable_set(Solver *solver, Variables variables, int32_t index, const Value *value);

/* The first index from `index` on at which `variables` has a value that `others` has not; or -1. */
int32_t variables_next_change(Variables variables, Variables others, int32_t index);

/* Forgets all from `first` on, but for the hidden ones. */
void variables_forget(Solver *solver, Variables variables, int32_t first);

#endif
