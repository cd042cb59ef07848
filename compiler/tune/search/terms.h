/* terms.h: what the parts of the search share: the sum of squares as remembered terms, and the best setting so far. */
#ifndef COMPILER_TUNE_SEARCH_TERMS_H
#define COMPILER_TUNE_SEARCH_TERMS_H

#include "compiler/tune/search/search.h"

typedef struct Entry Entry;

/* A few cases that have one scope, such as a match-up and its mirror. They are read together. */
typedef struct {
    Ints scope, cases;
    double size;   /* How many settings its scope has. */
    Entry **table; /* By those settings, if they are few. */
    Map entries;   /* If not. */
} Term;

struct Search {
    Arena *arena;
    const Problem *problem;
    const Dial *dials;
    int dial_count;
    VECTOR(Term) terms;
    int *term_of; /* For each case. */
    int *key;     /* Room for the levels of a scope. */

    Arena batch; /* What is wanted and not yet read. */
    VECTOR(Trial) trials;
    VECTOR(Entry *) wanted;

    uint64_t spent, limit; /* Of work. The limit is that of the stage in hand. */
    uint64_t readings;
    bool is_stopped;
    bool has_unknowns; /* Some case was too large to work out, so nothing can be proved. */
    int *
        *stand_ins; /* For each level of a dial, the one of its plateau that is nearest to today's. Each may be NULL. */
    Point best;     /* With no levels, until a setting has been read. */
};

/* ---- terms.c ---- */

static inline Cost cost_add(Cost a, Cost b) { return (Cost){a.failures + b.failures, a.squares + b.squares}; }
/* -1, 0 or 1. Costs that differ only by rounding are equal. */
int cost_compare(Cost a, Cost b);
int distance_compare(double a, double b);

/* NULL if it is not known. */
const Cost *term_cost(Search *search, Term *term, const int *levels);
/* Has the next `search_flush` read it, unless it is known. */
void term_want(Search *search, Term *term, const int *levels);
/* False if the search is stopped. Then what was wanted stays unknown. */
bool search_flush(Search *search);

static inline bool search_is_over(const Search *search) { return search->is_stopped || search->spent >= search->limit; }

static inline int stand_in_for(const Search *search, int dial, int level) {
    return search->stand_ins && search->stand_ins[dial] ? search->stand_ins[dial][level] : level;
}

/* A copy of a setting, with any stand-ins for its levels. It has its distance and as yet no cost. */
Point point_at(const Search *search, Arena *arena, const int *levels);
/* Sets its cost. False if the search is stopped. */
bool point_read(Search *search, Point *point);
bool point_is_better(const Search *search, const Point *point, const Point *than);
/* Moves `point` to `offered`, if that is better. */
bool point_improve(const Search *search, Point *point, const Point *offered);

/* ---- plateaus.c ---- */

/* Sets the stand-ins, from readings near the best setting. */
void guess_plateaus(Search *search);

/* ---- descend.c ---- */

/* Offsets from a level, 1, 2, 3, 4, 5, 7, 9..., which cover a wide range in few steps. */
static inline int next_offset(int offset) { return offset + 1 + offset / 5; }
/* Improves a point that has been read until no move helps, and the search's best with it. */
void descend(Search *search, Point *point);

/* ---- explore.c ---- */

/* Descends from the best setting with each group of dials scaled up and down. */
void explore_scales(Search *search);
/* Descends from random changes to the best setting, until so many in a row have not helped. */
void explore_at_random(Search *search, int patience);

/* ---- prove.c ---- */

/* Whether the budget would be enough for a proof that read this share of the terms' tables. */
bool proof_is_in_reach(const Search *search, double share);
/* True if it ran to the end, so that the best setting is the best of all. */
bool prove(Search *search);

#endif
