/* lanes.h: the door of this room, which plays hundreds of trials at once.
 *
 *   solver/translate/  the rules, specialised on the arguments, become a graph, in which units keep their seats
 *   needs.c            what no outcome or fault depends on is dropped
 *   lower.c, held.c    each node becomes a step on a column of trials, as narrow as its bounds allow
 *   machine.c          runs the steps
 *   lanes.c            starts a new trial in each lane that falls idle, and counts the outcomes
 *
 * Lanes cannot search a board, or keep a list that grows without a small bound, or a fraction that is
 * divided ever more finely. */
#ifndef RULEC_SIM_LANES_LANES_H
#define RULEC_SIM_LANES_LANES_H

#include "toolkit/rulec_sim.h"
#include "toolkit/sim/counter.h"

typedef struct Lanes Lanes;

/* NULL if lanes cannot play the question, or to plan them takes more than `budget`, in the solver's units. */
Lanes *lanes_plan(const rulec_odds_program *program, const rulec_question *question, uint64_t budget);
void lanes_free(Lanes *lanes);

/* What a trial takes, in about nanoseconds. It is the same on every machine. */
double lanes_work(const Lanes *lanes);
/* Likewise, what it took to plan them. */
uint64_t lanes_planning(const Lanes *lanes);
/* How many ints its main loop changes. With many, there is little hope of exact odds. */
int32_t lanes_carried(const Lanes *lanes);

typedef enum {
    LANES_FINISHED,
    LANES_STOPPED,
    LANES_LACK_MEMORY,
    LANES_FAULTED,
    LANES_OUTGROWN, /* A number became too large for them. */
    LANES_RAN_LONG, /* A trial ran more laps than they had `patience` for. */
} LanesEnding;

typedef struct {
    uint64_t patience;
    bool is_portable, is_wide; /* For the tests: no AVX2, and no guesses. Neither changes a count. */

    LanesEnding ending;
    uint64_t trials_begun; /* Up to the end of the first block that went wrong. */
    rulec_place place;     /* Of its fault. */
    rulec_status status;
} LanesRun;

/* Plays the study's trials, and adds their outcomes to `counter`. */
void lanes_play(Lanes *lanes, const rulec_study *study, Counter *counter, LanesRun *run);

#endif
