/* rulec_best.h: best play at each `choose`. An optional part of the runtime, which uses the heap. */
#ifndef RULEC_BEST_H
#define RULEC_BEST_H

#include "toolkit/rulec_odds.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What the choices are made for. Name the members that you set, and leave the rest zero. */
typedef struct rulec_goal {
    /* The part of the outcome whose mean is made as large as can be: a bool, int or number, and its offset in the
     * frame. With `equals`, a value of the part's type, it is the chance that the part has that value. */
    rulec_field part;
    const void *equals;
    /* Sides, each a label that `by:` gives. The first makes the mean large, and the second small. Others keep to their
     * defaults. `as` may be NULL if only one other side chooses, and a choice with no `by:` is always its own. */
    const char *as, *against;
    /* Whether the first side may not take an option, unless it has no other. May be NULL. */
    bool (*bars)(void *user, const char *prompt, rulec_value option);
    void *user;
} rulec_goal;

/* A solved game. One thread uses it at a time. */
typedef struct rulec_strategy rulec_strategy;

/* Solves the question's entry for its arguments; its parts are not used. On RULEC_OK the caller owns `*strategy`, and
 * keeps all that the question and the goal point to for as long. Otherwise `*fault` says why. */
rulec_status rulec_strategy_find(const rulec_odds_program *program, const rulec_question *question,
                                 const rulec_goal *goal, rulec_strategy **strategy, rulec_fault *fault);
void rulec_strategy_free(rulec_strategy *strategy);

/* The mean of the goal. */
double rulec_strategy_value(const rulec_strategy *strategy);

/* As `rulec_odds`, for the game so played. The question has the entry and arguments that were solved. */
rulec_status rulec_strategy_odds(rulec_strategy *strategy, const rulec_question *question, rulec_distribution *odds,
                                 rulec_fault *fault);

/* Has the strategy follow the calls of its entry in this context, and answer their choices. The entry is then called
 * with the arguments that were solved. Mixes are drawn from `seed`, and take nothing from the dice. */
void rulec_strategy_play(rulec_strategy *strategy, rulec_context *context, uint64_t seed);
/* The `choose` callback that it sets. A side that keeps to its defaults takes them. To let a person play a side, set a
 * callback of your own afterwards, which calls this for the others and `rulec_strategy_tell` for the person. */
int32_t rulec_strategy_choose(rulec_context *context, const rulec_choice *choice);
/* Tells the strategy of a choice that it did not make, and gives back `place`, or -1 after a fault. */
int32_t rulec_strategy_tell(rulec_context *context, const rulec_choice *choice, int32_t place);

typedef struct rulec_advice {
    bool is_weighed; /* False for an option that is barred, repeats another, or is offered to a side at its defaults. */
    double worth;    /* The mean of the goal after it. */
    double share;    /* How often best play takes it. */
} rulec_advice;

/* From a `choose` callback, before it answers: fills in an item for each option. False after a fault. */
bool rulec_strategy_advise(rulec_context *context, const rulec_choice *choice, rulec_advice *advice);

#ifdef __cplusplus
}
#endif
#endif
