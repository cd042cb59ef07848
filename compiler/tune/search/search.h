/* search.h: finds the setting of some dials at which the squared misses of some cases have the least sum.
 *
 * It knows nothing of rules. Each case is read at great cost, and depends on only some dials: its scope. So this is a
 * weighted constraint problem whose tables are filled in on demand, and the search is made to fill in little of them:
 *   terms.c    remembers each reading by the levels of its scope, and asks for new ones in batches
 *   plateaus.c guesses which levels are alike
 *   descend.c  improves one setting, and gives up on a move as soon as part of the sum rules it out
 *   explore.c  descends from other starts
 *   prove.c    branch and bound, which leaves no setting untried that could be better
 * Effort is counted in work and not in time, so a problem has the same answer on any number of cores. */
#ifndef COMPILER_TUNE_SEARCH_SEARCH_H
#define COMPILER_TUNE_SEARCH_SEARCH_H

#include "compiler/base/vector.h"
#include "runtime/rulec.h"
#include "toolkit/support/map.h"

typedef VECTOR(int) Ints;

static inline bool scope_has(Ints scope, int dial) {
    FOR_EACH(each, scope) {
        if (*each == dial) return true;
    }
    return false;
}

/* A setting is an array with a level for each dial. */
typedef struct {
    int count;               /* The levels from 0 that may be chosen. */
    int today;               /* It is `count` if it may not be. */
    const double *amounts;   /* Of each level, ascending; NULL if they are not numbers. */
    const double *distances; /* Of each level from today's. */
    int group;               /* Dials that are worth scaling together share one. */
} Dial;

/* What one case comes to, at one setting. */
typedef struct {
    double value, reach; /* A mean, and how far its 95% interval reaches. */
    double squares;      /* The sum of its squared misses. */
    int aims;            /* How many misses that is. */
    rulec_status status; /* Any but RULEC_OK rules the setting out. */
    const char *why;     /* Of that; or with RULEC_OK, any doubt. */
} Reading;

typedef struct {
    int place;         /* Of the case. */
    const int *levels; /* Those outside its scope are today's. */
    Reading *reading;
    uint64_t work; /* What it took, in about nanoseconds. */
} Trial;

typedef struct {
    const Dial *dials;
    int dial_count;
    const Ints *scopes; /* For each case, its dials, ascending. */
    int case_count;
    uint64_t budget; /* Of work. The first descent and the last one end, whatever they take. */
    /* Fills in the trials, which it may reorder, or gives false to stop the search. `done` is the share of the budget
     * that is spent. */
    bool (*measure)(void *user, Trial *trials, int count, double done);
    void *user;
} Problem;

/* Fewer failed cases come first, and then smaller squares. */
typedef struct {
    int failures;
    double squares;
} Cost;

typedef struct {
    int *levels;
    Cost cost;
    double distance;
} Point;

typedef struct Search Search;

typedef struct {
    const int *levels; /* NULL if it was stopped before any setting was read. */
    bool is_proved;
} Found;

/* It lives in the arena, and keeps the problem. */
Search *search_new(Arena *arena, const Problem *problem);
/* Of settings that tie, it finds the nearest to today's; and of those, the one with the lowest levels. */
Found search_run(Search *search);

/* ---- Readings, for what is said about a setting ---- */

/* Makes known the reading of every case at a setting. False if the search is stopped. */
bool search_read(Search *search, const int *levels);
/* NULL if it is not known. */
const Reading *search_reading(Search *search, int place, const int *levels);
/* The nearest level of a dial, up (1) or down (-1), that changes the cost of a setting; or -1. */
int search_neighbour(Search *search, const int *levels, int dial, int direction);

#endif
