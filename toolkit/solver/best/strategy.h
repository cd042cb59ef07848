/* strategy.h: the door of best play, for the service and the tests. A game uses rulec_best.h. */
#ifndef RULEC_SOLVER_BEST_STRATEGY_H
#define RULEC_SOLVER_BEST_STRATEGY_H

#include "toolkit/rulec_best.h"
#include "toolkit/solver/weights/arithmetic.h"

/* What a chooser does with the mean of the goal. One with no aim takes the default. */
typedef enum { RULEC_AIMS_NOWHERE, RULEC_AIMS_HIGH, RULEC_AIMS_LOW } rulec_aim;

/* The aim of a side, whose `type` is NULL for a choice with no `by:`. Where the goal names no side to play as, the
 * first that chooses is kept in `*chooser`; a second makes the goal unclear, which gives false and fills in the fault.
 */
bool rulec_aim_of(const rulec_goal *goal, const rulec_type *type, int32_t side, const char **chooser, rulec_aim *aim,
                  rulec_fault *fault);

/* Calls `visit` with the type of each `by:` that an entry may come to, or with NULL for a choice that has none. `side`
 * is its value where that is a constant, and else -1. False if there is no memory. */
bool rulec_visit_choosers(const rulec_odds_program *program, const char *entry,
                          void (*visit)(void *user, const rulec_type *type, int32_t side), void *user);

/* The ways of solving that `rulec_strategy_find` does not offer. */
typedef struct {
    Arithmetic *exact; /* With its `rationals`, in place of doubles; or NULL. It must outlast the strategy. */
    bool needs_all;    /* Odds or a chart will be asked for, so the whole game must be held. */
    bool may_give_up;  /* There is another way to play, so it stops as soon as the game seems hopeless. */
    bool is_hasty;     /* Then too after a few seconds. */
    bool goes_by_laps; /* Even where the game is small, so that tests reach it. */
} rulec_planning;

/* What came to light, whether or not the game was solved. */
typedef struct {
    bool has_chosen[3];   /* By aim. */
    bool is_too_large;    /* The fault is a refusal. */
    bool needs_fractions; /* The fault is that doubles could not tell the options apart. */
    bool is_whole;        /* All its positions are held. */
} rulec_findings;

rulec_status rulec_strategy_plan(const rulec_odds_program *program, const rulec_question *question,
                                 const rulec_goal *goal, rulec_planning planning, rulec_strategy **strategy,
                                 rulec_findings *findings, rulec_fault *fault);

/* Of one that was solved exactly: its value as `-1/6`, from `malloc`; or NULL. */
char *rulec_strategy_fraction(rulec_strategy *strategy);

/* As `rulec_strategy_odds`. `exact` and `given` are as in `Solving`. */
rulec_status rulec_strategy_solve(rulec_strategy *strategy, const rulec_question *question, Arithmetic *exact,
                                  double *given, rulec_distribution *odds, rulec_fault *fault);

/* ---- For people. Each needs the whole game, and what it gives lasts as long as the strategy. ---- */

/* A `choose`, as one side meets it. */
typedef struct {
    rulec_place place;
    const char *prompt; /* With a `{}` for each value. */
    const char *side;   /* NULL if it has no `by:`. */
    rulec_aim aim;
} rulec_choice_site;

/* What becomes of one option, among the situations that best play comes to and that offer some other. */
typedef struct {
    rulec_choice_site site;
    rulec_value option;
    bool is_ever_taken, is_always_taken;
} rulec_option_use;

/* In the order of the rules. NULL fills in the fault. */
const rulec_option_use *rulec_strategy_uses(rulec_strategy *strategy, int32_t *count, rulec_fault *fault);

typedef struct {
    const char *name;
    /* Each cell is a range of a bool, enum or int; or for any other type one value. */
    const rulec_type *type;
} rulec_chart_column;

typedef struct {
    int32_t low, high; /* INT32_MIN and INT32_MAX leave an end open. */
    const void *value; /* In place of those; NULL for any. */
} rulec_chart_cell;

typedef struct {
    rulec_value option;
    double share;
} rulec_chart_share;

typedef struct {
    const rulec_chart_cell *cells;
    const rulec_chart_share *mix; /* One option, or several. */
    int32_t mix_count;
    double margin; /* The least over the best other option in any of its situations; negative if none has one. */
} rulec_chart_row;

/* The strategy at one site. Each situation that play can come to, however it goes, matches just one row. */
typedef struct {
    rulec_choice_site site;
    const rulec_type *option_type;
    const rulec_chart_column *columns;
    const rulec_chart_row *rows;
    int32_t column_count, row_count;
} rulec_strategy_chart;

const rulec_strategy_chart *rulec_strategy_charts(rulec_strategy *strategy, int32_t *count, rulec_fault *fault);

#endif
