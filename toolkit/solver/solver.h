/* solver.h: what all parts of the solver share while it answers one question: memory, the count of work, and failure.
 *
 * An answer is made in five steps, which answer.c lists:
 *   translate/  the rules, specialised on the arguments, become a graph of operations on 32-bit words
 *   plan/       slice: what neither the question nor a fault depends on is dropped
 *               fold: each roll is joined with its uses, into a region whose outcomes can be remembered
 *               stage: the graph is cut into stages at each roll; what must be known between two is the state
 *   run/        tables of weighted states flow through the stages, a column at a time, and equal states merge
 * All three work on what is in graph/, and run/ does its sums through weights/. Best play, in best/, drives them too.
 *
 * Failure is sticky: the first one is kept, and everything then unwinds. All memory goes with the solver. */
#ifndef RULEC_SOLVER_SOLVER_H
#define RULEC_SOLVER_SOLVER_H

#include "runtime/admit.h"
#include "runtime/dice.h"
#include "toolkit/solver/answer.h"
#include "toolkit/solver/code.h"
#include "toolkit/solver/weights/arithmetic.h"
#include "toolkit/support/hash_index.h"

/* A zeroed array is empty. It grows in the solver's arena. */
#define ARRAY(T)                                                                                                       \
    struct {                                                                                                           \
        T *items;                                                                                                      \
        int32_t count, capacity;                                                                                       \
    }

/* If the array cannot grow, this fails the solver and adds nothing. The item must not itself add to the array. */
#define ADD_TO(solver, array, item)                                                                                    \
    ((array).count < (array).capacity ||                                                                               \
             ((array).items = solver_grow(solver, (array).items, &(array).capacity, sizeof *(array).items),            \
              (array).count < (array).capacity)                                                                        \
         ? (void)((array).items[(array).count] = (item), (array).count++)                                              \
         : (void)0)

#define TAKE(solver, T, count) ((T *)solver_take(solver, sizeof(T) * (size_t)(count)))

/* Where outcomes have no end, a roll or loop is truncated when this share of it is left, or less if conclude.c asks.
 * It is far below the 1e-15 that is promised, because a question may be truncated in many places. */
#define NEGLIGIBLE 1e-20

/* See run/scout.c. */
typedef enum { NOT_SCOUTED, SCOUTING, SCOUTED, FOUND_HOPELESS } Scouting;

enum { FIRST_POOL_LIMIT = 24 };

/* Guesses that make the usual question quick. If one proves wrong, the question is asked again without it. */
typedef struct {
    int32_t pool_limit;    /* No pool has more items. */
    bool trusts_slow_sums; /* No loop runs long enough for a slowly growing sum to overflow. */
    Tiny negligible;       /* So small a share of a roll or loop may be truncated. */
    bool needs_tiny;       /* Doubles would underflow where it matters. */
    bool only_condition;   /* The condition was not seen to hold, so it is looked for with nothing else told apart. */
    uint64_t search_end;   /* The work at which to stop looking past the truncation, once that has begun. */
    Scouting scouting;
    uint64_t scouting_end; /* The work at which to give that up. */
} Guesses;

static inline Guesses first_guesses(void) {
    return (Guesses){.pool_limit = FIRST_POOL_LIMIT, .trusts_slow_sums = true, .negligible = tiny_of(NEGLIGIBLE)};
}

typedef struct Solver {
    const rulec_odds_program *program;
    const rulec_question *question;
    int32_t first_part, part_count; /* The parts that are told apart this time: from the first up to the second. */
    double *given;                  /* As in `Solving`. */
    rulec_layout layout;
    Arithmetic *arithmetic;
    const void *one;                 /* The weight 1. */
    const struct Director *director; /* NULL where every choice takes its default. */
    uint64_t *shortcuts;
    bool takes_every_shortcut; /* As in `Solving`. */
    bool is_for_trials;        /* The graph is for the simulator, which plays it and merges no states. */

    bool failed;
    rulec_fault *fault;
    const CodePlace *entry; /* The place of a fault that has no better one. */
    bool is_too_large;      /* The fault is a refusal, which may be told what multiplies the states. */
    int32_t blamed_rows;    /* The size of the table that it names so far. */
    size_t refusal_length;  /* Of its message, before those names. */

    Guesses guesses;
    bool has_slow_sums, guessed_wrong;
    bool always_ends; /* Every loop is known to end. */
    bool was_truncated;
    bool underflowed; /* A `for` skipped iterations in which all weights had underflowed. */
    Tiny most_visits; /* How often a state of a cycle is met, at most, which multiplies any truncation there. */

    int32_t learning; /* How many draws are working out their outcomes, one inside another. */
    bool has_trials;  /* In scouting: the weights outside those draws are numbers of trials. */
    rulec_generator scout_dice;

    uint64_t memory_limit, memory_used;
    uint64_t work, work_limit, next_report;
    struct Allocation *allocations;
    char *next, *end; /* The arena's free space. */

    uint32_t last_mark;
    struct Store *store;
    ARRAY(const struct Distribution *) distributions;
    struct Scratch *scratch;
} Solver;

/* Readies the memory and limits of a solver whose program, question, arithmetic and fault are set. */
bool solver_start(Solver *solver);
/* Does that, and finds the question's function. Gives its checked arguments, as a frame; or NULL after a failure. */
const void *solver_open(Solver *solver, const CodeFunction **function);
void solver_end(Solver *solver);

/* ---- Memory ---- */

/* Zeroed memory from the arena, for the many small parts of a plan. NULL fails the solver. */
void *solver_take(Solver *solver, size_t size);
/* A larger copy from the arena of `items`, which are full. After a failure, `items` and their capacity as they were. */
void *solver_grow(Solver *solver, void *items, int32_t *capacity, size_t size);

/* For tables. As `realloc`, but within the limit: NULL fails the solver, and leaves `block` as it was. */
void *solver_resize(Solver *solver, void *block, uint64_t size);
/* Likewise zeroed, and new. */
void *solver_zeroed(Solver *solver, uint64_t count, size_t size);
/* Grows an array of weights, which may be NULL, to `count`. The new ones are zero. */
void *solver_weights(Solver *solver, void *weights, uint64_t count);
/* Grows an array of words, which may be NULL, to have room for `wanted`. */
bool solver_reserve_words(Solver *solver, int32_t **words, int32_t *capacity, int64_t wanted);
/* Frees what any of those gave, or NULL. */
void solver_release(Solver *solver, void *block);

/* ---- Work and failure ---- */

bool solver_report(Solver *solver);

static inline uint64_t solver_work(const Solver *solver) { return solver->work + solver->arithmetic->work; }

/* Counts work, in units of about a nanosecond. False if the solver has failed. */
static inline bool solver_spend(Solver *solver, uint64_t work) {
    solver->work += work;
    return solver_work(solver) < solver->next_report ? !solver->failed : solver_report(solver);
}

static inline void solver_note(Solver *solver, rulec_shortcut shortcut) {
    if (solver->shortcuts) solver->shortcuts[shortcut]++;
}

rulec_place solver_place(const Solver *solver, const CodePlace *place);

/* These all give false. */
bool solver_fail(Solver *solver, const CodePlace *place, rulec_status status, const char *message);
bool solver_lacks_memory(Solver *solver);
bool solver_lacks_time(Solver *solver);
/* The question must be asked again, with `guesses` as they now are. */
bool solver_guessed_wrong(Solver *solver);
/* Likewise, with weights that do not underflow. */
bool solver_needs_tiny(Solver *solver);

/* ---- The program ---- */

static inline const void *code_at(const Solver *solver, int32_t offset) { return solver->program->code + offset; }

static inline const CodeExpr *code_operand(const Solver *solver, const int32_t *operands, int32_t index) {
    return code_at(solver, operands[index]);
}

static inline const rulec_type *code_type(const Solver *solver, const CodeExpr *expr) {
    return solver->program->types[expr->type];
}

static inline const char *code_text(const Solver *solver, int32_t text) {
    return text == CODE_NONE ? NULL : solver->program->texts[text];
}

/* The function as it is to be run. */
static inline const CodeFunction *code_function(const Solver *solver, int32_t offset) {
    const CodeFunction *function = code_at(solver, offset);
    return solver->director && function->in_the_open ? code_at(solver, function->in_the_open) : function;
}

static inline int64_t code_wide(const int32_t *halves) { return (int64_t)halves[1] * 4294967296 + (uint32_t)halves[0]; }

static inline rulec_number code_number(const CodeNumber *number) {
    return (rulec_number){code_wide(number->numerator), code_wide(number->denominator)};
}

/* ---- Single weights ---- */

static inline void *weight_at(const Solver *solver, const void *weights, int64_t index) {
    return (char *)weights + (size_t)index * solver->arithmetic->size;
}

/* to[i] += from[i] * *factor */
static inline void weights_add(Solver *solver, void *to, const void *from, const void *factor, int64_t count) {
    solver->arithmetic->add_scaled(solver->arithmetic, to, from, factor, (size_t)count);
    solver->work += 4 + (uint64_t)count / 2;
}

static inline void weights_clear(Solver *solver, void *weights, int64_t count) {
    solver->arithmetic->clear(solver->arithmetic, weights, (size_t)count);
}

static inline bool weights_are_doubles(const Solver *solver) {
    return !solver->arithmetic->is_exact && !solver->arithmetic->is_tiny;
}

static inline Tiny weight_as_tiny(const Solver *solver, const void *weight) {
    return solver->arithmetic->is_tiny ? *(const Tiny *)weight : tiny_of(solver->arithmetic->approximate(weight));
}

static inline bool weight_is_zero(const Solver *solver, const void *weight) {
    return solver->arithmetic->approximate(weight) == 0;
}

#endif
