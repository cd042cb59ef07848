/* component.h: positions that can each lead to every other, which must be solved together.
 *
 * improve.c does so by policy iteration: it finds the worths under one way of playing (evaluate.c), takes whichever
 * options then look better, and stops when none does. The worths are those of a linear system, so this ends at the
 * optimum itself, and not merely where little changes. Only ways of playing that end the game are tried (stalls.c). */
#ifndef RULEC_SOLVER_BEST_COMPONENT_H
#define RULEC_SOLVER_BEST_COMPONENT_H

#include "toolkit/solver/best/game.h"

enum { OUTSIDE = -1 };
enum { HIGH_SIDE, LOW_SIDE }; /* They pick a row and a column. A plain choice is a matrix with one of either. */

/* An edge. The `gain` of one that leads outside includes the worth of where it leads. */
typedef struct {
    int32_t to;
    bool is_tied; /* Of a plain choice, once the worths are known: it is as good as the best. */
    Real chance;  /* Under the way of playing that is being tried. */
    Real gain;
} Way;

typedef struct {
    Game *game;
    Rationals *exact;
    int32_t count;
    const int32_t *members; /* Positions, mostly after those that they lead to. */
    int32_t *starts;        /* Where the ways of each start, and then where the last end. */
    Way *ways;
    Real *worths;
    Real *cells; /* Room for the worths of any member's ways. */
    double size; /* Of the largest worth. */
    bool has_side[2], has_matrix;
    bool can_stall; /* Some way of playing goes round for ever. */
    bool *escapes;  /* For stalls.c. */
    bool is_near;   /* The worths are nearly right already, so only what they lack need be swept. */
    bool is_slow;   /* Sweeps have proved slower than elimination. */
} Component;

static inline const Position *member_at(const Component *component, int32_t member) {
    return &component->game->positions[component->members[member]];
}

static inline bool side_chooses(const Position *position, int side) {
    return position->kind == POSITION_MATRIX || position->kind == (side == HIGH_SIDE ? POSITION_HIGH : POSITION_LOW);
}

static inline Real way_worth(const Component *component, const Way *way) {
    return way->to == OUTSIDE ? way->gain : real_sum(component->exact, way->gain, component->worths[way->to]);
}

/* improve.c */
bool solve_component(Game *game, const int32_t *members, int32_t count);
void take_way(Component *component, int32_t member, int32_t answer);
/* Sets the chances of a matrix's ways from its shares. */
void weigh_cells(Component *component, int32_t member);

/* evaluate.c: sets the worths, for a way of playing that ends. */
bool evaluate_component(Component *component);
/* For a large one in doubles, with no matrix and no stall: guesses the worths under best play, and gives whether they
 * seem near. This proves nothing, but leaves little for the rounds that do. */
bool approach_worths(Component *component);
/* Whether what was lost by treating options as tied, in doubles, is bounded well within what is promised. */
bool are_ties_harmless(Component *component);

/* ---- stalls.c ---- */

/* Which of a side's options must lead out. */
typedef enum { AS_PLAYED, ANY_OPTION, ANY_TIED, EVERY_OPTION, EVERY_TIED } Leeway;

/* Whether there is a chance of leaving from every member. */
bool always_escapes(Component *component, Leeway high, Leeway low);
/* Changes the play of one side, only where it must, so that there is. False if it cannot. */
bool steer_out(Component *component, int side, Leeway own, Leeway other);

typedef enum { STALL_WITH_NO_END, STALL_BY_A_SIDE, STALL_FOR_GAIN, STALL_BY_BOTH } Stall;

/* Fails the solver, naming a choice of the side where the latest search found no way out. */
bool fail_stalled(Component *component, Stall stall, int side);

#endif
