/* runner.h: what the files that run stages, draws and loops share. Each function gives false on a failure. */
#ifndef RULEC_SOLVER_RUN_RUNNER_H
#define RULEC_SOLVER_RUN_RUNNER_H

#include "toolkit/solver/run/run.h"

/* A record of where states went: from a row of one table to a row of another, by an outcome of the stage's draw. */
typedef struct {
    int32_t *sources, *targets, *picks;
    int32_t *gains; /* If it `has_gains`: a word that comes after those of each state, and is no part of it. */
    bool has_gains;
    int32_t count, capacity;
} Moves;

/* Where a stage sends states. With `moves` it records where they go, and leaves weights alone. */
typedef struct Outlet {
    States *states;
    Moves *moves;
    const struct Outlet *doors; /* In place of those, each exit may have its own, at its `detail`. */
} Outlet;

/* ---- stages.c ---- */

/* For the rows of `source` from `first` up to `last`. Those that leave a loop go to `exits`. */
bool run_stage(Solver *solver, Stage *stage, const States *source, int32_t first, int32_t last, Outlet onward,
               Outlet exits);

/* The weights that a stage's `picks` refer to. */
static inline const void *stage_factors(const Solver *solver, const Stage *stage) {
    return stage->draw ? stage->draw->outcomes.weights : solver->one;
}

/* ---- outcomes.c ---- */

/* Works out the outcomes of each key that a draw has met since it was last asked. */
bool draw_learn(Solver *solver, Draw *draw);
void draw_forget(Solver *solver, Draw *draw);

/* ---- Each of these adds the outcomes for the draw's `arguments` ---- */

bool die_outcomes(Solver *solver, Draw *draw);  /* rolls.c */
bool dice_outcomes(Solver *solver, Draw *draw); /* rolls.c */
bool item_outcomes(Solver *solver, Draw *draw); /* pool.c */
bool rank_outcomes(Solver *solver, Draw *draw); /* pool.c */
bool card_outcomes(Solver *solver, Draw *draw); /* cards.c */
bool deck_outcomes(Solver *solver, Draw *draw); /* cards.c */
bool hex_outcomes(Solver *solver, Draw *draw);  /* hexes.c */

/* Adds the one outcome. `weight` may be zero, and then it adds none. */
bool draw_add(Solver *solver, Draw *draw, const int32_t *words, const void *weight);
/* Runs the draw's body from one state, and leaves what it gives in `results`. */
bool draw_run_body(Solver *solver, Draw *draw, const int32_t *inputs);

/* ---- loop.c ---- */

/* Runs a loop from the states in its `entry` to those in its `results`. */
bool run_loop(Solver *solver, Draw *loop);

/* ---- race.c ---- */

/* Likewise runs a region that reads pools. */
bool race_region(Solver *solver, Draw *draw);

/* ---- scout.c ---- */

static inline bool is_scouting(const Solver *solver) {
    return solver->guesses.scouting == SCOUTING && !solver->learning;
}
static inline bool runs_trials(const Solver *solver) { return solver->has_trials && !solver->learning; }

/* What was left elsewhere when the trials began weighs less than one, and is none. */
static inline int32_t trials_in(const void *weights, int32_t index) {
    return (int32_t)((const double *)weights)[index];
}

/* From 0 to `count` - 1. */
int32_t scout_roll(Solver *solver, int32_t count);
/* For each table that a plan makes: it may start scouting, start the trials, or refuse the job. */
bool scout_table(Solver *solver, const Stage *stage, States *states);

/* ---- conclude.c ---- */

/* For what truncation may have hidden: has the question asked again, truncating far later. Gives false, with no
 * failure, once that has gone on long enough. */
bool search_past_truncation(Solver *solver);

/* ---- faults.c ---- */

/* Fails the solver for a check whose operands, after the first, hold these words. */
bool fail_check(Solver *solver, const Node *check, const int32_t *words);
/* After a refusal, names in it the columns of this table that vary most, unless a larger table has been named. */
void refusal_blame(Solver *solver, const Node *draw, Nodes columns, const States *states);

#endif
