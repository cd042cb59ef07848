/* player.h: plays trials on one thread, by calling the entry as a game would. */
#ifndef RULEC_SIM_PLAYER_H
#define RULEC_SIM_PLAYER_H

#include "toolkit/rulec_sim.h"
#include "toolkit/sim/counter.h"

typedef struct {
    const rulec_study *study;
    rulec_context context; /* Its `fault` says why the player stopped, if it did. */
    char *frame;
    size_t changed_start, changed_size; /* The part of the frame that holds the `var` parameters. */
    Counter counter;
    uint64_t failed_trial; /* From 1, or 0. */
    bool overflowed;       /* It ran out of memory for its counts. */
    char apart[64];        /* So that no two players share a line of the cache. */
} Player;

typedef struct {
    double dice, steps;
} TrialSize;

/* False if there is no memory. The player must be freed either way. */
bool player_start(Player *player, const rulec_study *study, const rulec_type *row, uint64_t memory_limit);
/* Plays and counts trials `first` up to `end`. False if it must stop. */
bool player_play(Player *player, uint64_t stream, uint64_t first, uint64_t end);
/* On average over the first few trials. It is the same for every executor and machine. */
TrialSize player_pilot(Player *player, uint64_t stream);
void player_free(Player *player);

#endif
