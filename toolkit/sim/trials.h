/* trials.h: how a study's trials are numbered, seeded and shared out. */
#ifndef RULEC_SIM_TRIALS_H
#define RULEC_SIM_TRIALS_H

#include "toolkit/rulec_sim.h"

#define SPLIT_MIX_STEP UINT64_C(0x9e3779b97f4a7c15)

/* Output `index` of SplitMix64 started from `seed`. */
static inline uint64_t split_mix(uint64_t seed, uint64_t index) {
    uint64_t bits = seed + (index + 1) * SPLIT_MIX_STEP;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* A seed gives the dice four outputs of SplitMix64. Each trial takes the four after those of the trial before. */
static inline uint64_t seed_of_trial(uint64_t stream, uint64_t trial) { return stream + 4 * trial * SPLIT_MIX_STEP; }

/* The trials that one run does, from `first` up to `end`, cut into blocks for the threads.
 * A trial's random bits depend only on the seed and its number, so no cut changes a count. */
typedef struct {
    uint64_t stream; /* The study's seed, hashed so that neighbouring seeds share no trials. */
    uint64_t first, end;
    uint64_t block_size;
    size_t block_count;
    int32_t threads;
} Trials;

/* The study's own shard, in blocks of about `block_size`. */
Trials trials_of(const rulec_study *study, uint64_t block_size);

static inline uint64_t trials_block_start(const Trials *trials, size_t block) {
    return block < trials->block_count ? trials->first + block * trials->block_size : trials->end;
}

/* Tells the study how far it has got, if this is the caller's thread. False if it asks to stop. */
static inline bool trials_go_on(const rulec_study *study, uint64_t done, int32_t worker) {
    return worker != 0 || !study->question.progress || study->question.progress(study->question.user, done);
}

/* Told how many dice and steps are about to be played one by one, it gives the entry to play them with; or NULL to
 * stop. It gets the question's `user`. */
typedef const rulec_entry *rulec_hastener(void *user, double steps);

/* What the cases of a sweep have in common. */
typedef struct {
    rulec_hastener *hasten; /* For an entry that can be made quicker at a price; else NULL. */
    bool lacks_lanes;       /* A like job could not be played in lanes, so they are not tried. This may set it. */
    uint64_t work;          /* Set to about what the study took, in the units of `rulec_question`. */
} rulec_pace;

rulec_status rulec_simulate_paced(const rulec_odds_program *program, rulec_study *study, rulec_pace *pace,
                                  rulec_tally *tally, rulec_fault *fault);

/* Each trial draws its outcome from `odds`, by Walker's alias method. */
rulec_status draw_trials(const rulec_study *study, const rulec_distribution *odds, rulec_tally *tally);

#endif
