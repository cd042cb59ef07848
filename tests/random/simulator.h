/* simulator.h: holds simulation against exact odds. */
#ifndef TESTS_RANDOM_SIMULATOR_H
#define TESTS_RANDOM_SIMULATOR_H

#include "tests/random/trial.h"
#include "toolkit/rulec_sim.h"

/* Simulates a question whose `odds` are known to be right, with and without `plain`. */
void compare_with_simulator(const Trial *trial, const rulec_odds_program *program, const rulec_question *question,
                            const rulec_distribution *odds);
/* lanes.c: likewise, in lanes. */
void compare_lanes_with_odds(const Trial *trial, const rulec_odds_program *program, const rulec_question *question,
                             const rulec_distribution *odds);

/* By Bernstein's inequality, a right count is further out than this allows less than once in 10^12. */
bool is_plausible(uint64_t count, double probability, double trials);
/* `way` ends the line of a report that shows the call. */
void check_counts(const Trial *trial, const rulec_study *study, const rulec_tally *tally,
                  const rulec_distribution *odds, const char *way);

#endif
