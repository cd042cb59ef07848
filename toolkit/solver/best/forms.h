/* forms.h: how a variable is laid out as words at a stop, so that equal situations have equal words. */
#ifndef RULEC_SOLVER_BEST_FORMS_H
#define RULEC_SOLVER_BEST_FORMS_H

#include "toolkit/solver/translate/value.h"

#define NO_CEILING INT64_MIN

/* A tree in the shape of a value. It widens until it holds all that can arrive at its stop. */
typedef struct Form {
    const rulec_type *type;
    struct Form **parts; /* NULL for a word, which a list is unless it stays open. */
    int32_t count;
    struct Form *size; /* Of an open list. The words of items past it are 0. */
    bool is_arranged;  /* A list whose order nothing reads, and so is kept sorted. */

    /* Of a word. */
    bool is_set, varies;
    int32_t constant;
    int32_t low, high;
    double likely_bound, first_bound, step; /* As in a Slot. */
    int32_t raises;
    Node *input;    /* In the latest translation, if it varies. */
    int32_t column; /* In the stop's rows, or -1 if play does not depend on it. */

    /* A tally adds `weight` times itself to the goal, and beyond its ceiling has no other effect. See tallies.c. */
    bool is_tally, is_weighed;
    int64_t weight, ceiling;
} Form;

typedef ARRAY(Form *) Forms;

/* A word on its way into a form. */
typedef struct {
    Form *form;
    Scalar scalar;
    Node *is_present; /* NULL if it always is. */
} Arrival;

typedef ARRAY(Arrival) Arrivals;

/* A list as a passage was given it, and so known to be in its form already. */
typedef struct {
    const Value *list;
    bool is_arranged;
} Given;

typedef ARRAY(Given) Givens;

/* How values come to a stop. */
typedef struct {
    bool goes_round; /* From the end of a loop's lap. Bounds then widen at once, or they would creep for ever. */
    double laps;     /* How many such a loop is taken to run. */
} Coming;

/* NULL after a failure. */
Form *form_word(Solver *solver, const rulec_type *type);
/* Makes or reshapes `*form` for the value. Gives whether that changed it. */
bool form_fit(Builder *builder, Form **form, const rulec_type *type, const Value *value, bool is_unordered,
              Coming coming);
/* Adds an arrival for each of its words. `value` is NULL for one that is not there. */
void form_spill(Builder *builder, Form *form, const Value *value, const Givens *givens, Arrivals *arrivals);
/* Widens the word's bounds to hold it. Gives whether they changed. */
bool form_take(Arrival arrival, Coming coming);
Node *arrival_word(Builder *builder, Arrival arrival);

/* The value in a new passage, which gets an input for each word that varies. Adds those words to `varying`. */
const Value *form_value(Builder *builder, Form *form, Forms *varying, Givens *givens);

/* Whether play, or the goal, depends on any of its words. */
bool form_matters(const Form *form);
/* From the words of a value as the store has them, or NULL, sets its columns in `row`. Gives what its tallies add to
 * the goal. */
double form_read(Solver *solver, const Form *form, const int32_t *words, int32_t *row);

static inline int32_t form_capped(const Form *form, int32_t word) {
    return form->is_tally && word > form->ceiling ? (int32_t)form->ceiling : word;
}

#endif
