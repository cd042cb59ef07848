/* answer.h: the door of the solver, for the service, the compiler and the tests. A game uses rulec_odds.h. */
#ifndef RULEC_SOLVER_ANSWER_H
#define RULEC_SOLVER_ANSWER_H

#include "toolkit/solver/weights/arithmetic.h"

/* The ways in which the solver saves work. They are counted so that tests can show that they reach them all. */
typedef enum rulec_shortcut {
    /* In planning. */
    RULEC_SHORTCUT_RANGE,       /* A comparison was settled by the bounds of its operands. */
    RULEC_SHORTCUT_SLOW_SUM,    /* A sum that grows too slowly to overflow went unchecked. */
    RULEC_SHORTCUT_SCALED,      /* A fraction was held as an int over a constant. */
    RULEC_SHORTCUT_UNROLLED,    /* A `for` was unrolled. */
    RULEC_SHORTCUT_MASKED,      /* A value was blanked where a branch would replace it. */
    RULEC_SHORTCUT_FILTERED,    /* Items were added to a list under conditions, in one go. */
    RULEC_SHORTCUT_UNSTORED,    /* A loop ran over those items, and the list was not needed. */
    RULEC_SHORTCUT_POOLED,      /* Dice in a list whose order nothing reads were rolled as a pool. */
    RULEC_SHORTCUT_DEALT,       /* Likewise, cards were dealt as a pool. */
    RULEC_SHORTCUT_ARRANGED,    /* Likewise, a list was kept sorted. */
    RULEC_SHORTCUT_INSERTED,    /* A list was sorted item by item. */
    RULEC_SHORTCUT_SLICED_ROLL, /* A roll that nothing depends on was dropped. */
    RULEC_SHORTCUT_BANDS,       /* A large die that is only compared was rolled in bands. */
    RULEC_SHORTCUT_FOLDED,      /* A roll was folded into its use. */
    RULEC_SHORTCUT_JOINT,       /* Likewise, with other rolls. */
    RULEC_SHORTCUT_DERIVED,     /* A value was left out of the state, as it follows from the rest. */
    /* In running. */
    RULEC_SHORTCUT_DENSE,       /* States were merged in an array. */
    RULEC_SHORTCUT_HASHED,      /* States were merged in a hash table. */
    RULEC_SHORTCUT_REMEMBERED,  /* A distribution was used again. */
    RULEC_SHORTCUT_LOOKED_UP,   /* A loop or search that rolls no dice was remembered by what it reads. */
    RULEC_SHORTCUT_CONVOLVED,   /* Several dice were summed. */
    RULEC_SHORTCUT_KEPT,        /* The highest or lowest dice were kept, face by face. */
    RULEC_SHORTCUT_RANKED,      /* A pool was taken from the top. */
    RULEC_SHORTCUT_DIAGRAM,     /* Pools, and what reads them, were taken face by face. */
    RULEC_SHORTCUT_FRONTIERS,   /* A loop ran an iteration for all its states at once. */
    RULEC_SHORTCUT_LATE_START,  /* States with fewer iterations to run joined a `for` late. */
    RULEC_SHORTCUT_LOOP_BY_KEY, /* A loop was solved once for each start, and remembered. */
    RULEC_SHORTCUT_REPLAYED,    /* A `for` ran iterations on moves that it had recorded. */
    RULEC_SHORTCUT_ACCUMULATED, /* A `for` moved all the values of a sum at once. */
    RULEC_SHORTCUT_DRIFTED,     /* A `while` moved two counts through a box, an array at a time. */
    RULEC_SHORTCUT_CHAIN,       /* A `while` was solved as a Markov chain. */
    RULEC_SHORTCUT_ELIMINATED,  /* A cycle was solved by elimination. */
    RULEC_SHORTCUT_ITERATED,    /* A cycle of hundreds of states was solved by iteration. */
    RULEC_SHORTCUT_CEILING,     /* Exploding dice, or a count of iterations, were followed only as far as matters. */
    RULEC_SHORTCUT_TRUNCATED,   /* Outcomes with no end were truncated. */
    RULEC_SHORTCUT_COUNT
} rulec_shortcut;

/* A word or two, for a report. */
const char *rulec_shortcut_name(rulec_shortcut shortcut);

/* The work after which a job is refused, for a question's `memory_limit`. */
uint64_t rulec_work_limit(uint64_t memory_limit);

struct Solver;
struct Graph;
struct Director;

/* The ways of solving that `rulec_odds` does not offer. Each may be NULL. */
typedef struct {
    Arithmetic *exact; /* The weights, in place of doubles. */
    /* The question's last part is a condition. The odds are those of the other parts when it holds, and have no rows
     * if it never can. This is set to its chance, or to 0 if that is below LEAST_PROBABILITY. */
    double *given;
    uint64_t *work;                  /* Set to the work that was done, in the units of the question's `progress`. */
    const struct Director *director; /* Makes the choices. */
    uint64_t *shortcuts;             /* RULEC_SHORTCUT_COUNT counts, which are added to. */
    bool takes_every_shortcut;       /* Even where the job is too small for one to pay, so that tests reach them. */
    /* Is shown the folded graph, which is then not run: there are no odds. */
    void (*inspect)(const struct Solver *solver, const struct Graph *graph);
} Solving;

rulec_status rulec_odds_solve(const rulec_odds_program *program, const rulec_question *question, Solving solving,
                              rulec_distribution *odds, rulec_fault *fault);

#endif
