/* brute.h: exact odds the slow way, from the evaluator alone. */
#ifndef TESTS_RANDOM_BRUTE_H
#define TESTS_RANDOM_BRUTE_H

#include "tests/random/trial.h"
#include <gmp.h>

/* One way for a call to end. The weights live as long as the trial's process. */
typedef struct {
    void *frame;
    mpq_ptr weight;
} Ending;

typedef struct {
    VECTOR(Ending) endings;
    VECTOR(rulec_fault) faults; /* One for each place and status. */
    double cut_off;             /* The chance of paths that were too long to follow, as when dice explode. */
    bool endless;               /* A loop has some chance of never ending. */
    bool too_many;              /* Nothing else holds. */
} Census;

mpq_ptr new_weight(Arena *arena);

/* Calls `entry` once for each way that its dice can fall. */
Census census_of_call(const Trial *trial, const rulec_entry *entry, const void *frame);
/* Calls `lap` so for each state that a loop can reach, and solves the Markov chain. */
Census census_of_loop(const Trial *trial, const rulec_entry *lap, const void *frame);

#endif
