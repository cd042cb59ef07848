/* counter.h: counts how often each outcome occurs. Its memory follows the different outcomes, not the trials. */
#ifndef RULEC_SIM_COUNTER_H
#define RULEC_SIM_COUNTER_H

#include "toolkit/rulec_odds.h"
#include "toolkit/support/hash_index.h"

/* An outcome is kept flat, so that equal ones have equal words: a row with all its padding zeroed, and then the items
 * of each list(T), whose `items` hold their distance from the row's start. */
typedef struct {
    uint64_t hash, count;
    size_t start, length; /* In `words`. */
} Counted;

/* Start with all but the first three zeroed. */
typedef struct {
    const rulec_field *parts; /* Where each lies in a frame. */
    const rulec_type *row;
    uint64_t memory_limit;

    Counted *outcomes; /* With room for half as many as `lookup` has slots. */
    size_t outcome_count;
    HashIndex lookup;
    uint64_t *words;
    size_t word_count, word_capacity;
} Counter;

/* Each of these gives false when memory runs out. */
bool counter_add(Counter *counter, const void *frame, uint64_t times);
/* For a counter with no parts, whose outcomes are bare words. It cannot be finished. */
bool counter_add_words(Counter *counter, const int32_t *words, int32_t count);
/* For a counter whose one part is a bool, enum or int. */
bool counter_add_scalar(Counter *counter, int64_t value, uint64_t times);
bool counter_merge(Counter *counter, const Counter *other);
/* This uses the counter up: it may only be freed afterwards. */
bool counter_finish(Counter *counter, rulec_distribution *outcomes, uint64_t *trials);
void counter_free(Counter *counter);

#endif
