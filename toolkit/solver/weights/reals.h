/* reals.h: numbers that may be negative, and may be subtracted and compared, as the worths of options must.
 * They are doubles, or where the compiler supplies `Rationals`, exact. Each function takes those, or NULL. */
#ifndef RULEC_SOLVER_WEIGHTS_REALS_H
#define RULEC_SOLVER_WEIGHTS_REALS_H

#include "toolkit/solver/weights/arithmetic.h"

/* All-zero bytes are 0. */
typedef union {
    double rough;
    struct Rational *exact;
} Real;

/* A rational never changes. It lasts until the next `sweep`, unless it is kept. After a lack of memory all are 0, and
 * the Arithmetic that has these stops the solver. */
typedef struct Rationals Rationals;
struct Rationals {
    /* `operation` is one of + - * and /, by which nothing is divided by 0. */
    Real (*calculate)(Rationals *self, char operation, Real a, Real b);
    int (*compare)(Rationals *self, Real a, Real b);
    Real (*make)(Rationals *self, rulec_number number);
    /* The fraction with the least denominator, within a half to the power of `bits`. */
    Real (*simplest)(Rationals *self, Real a, int32_t bits);
    Real (*read)(Rationals *self, const char *text);
    char *(*print)(Rationals *self, Real a); /* As `-1/6`, from `malloc`; or NULL. */
    double (*approximate)(Real a);
    void (*keep)(Real a);
    void (*sweep)(Rationals *self);
};

static inline Real real_sum(Rationals *exact, Real a, Real b) {
    return exact ? exact->calculate(exact, '+', a, b) : (Real){a.rough + b.rough};
}

static inline Real real_difference(Rationals *exact, Real a, Real b) {
    return exact ? exact->calculate(exact, '-', a, b) : (Real){a.rough - b.rough};
}

static inline Real real_product(Rationals *exact, Real a, Real b) {
    return exact ? exact->calculate(exact, '*', a, b) : (Real){a.rough * b.rough};
}

static inline Real real_quotient(Rationals *exact, Real a, Real b) {
    return exact ? exact->calculate(exact, '/', a, b) : (Real){a.rough / b.rough};
}

/* sum + a * b */
static inline Real real_add_product(Rationals *exact, Real sum, Real a, Real b) {
    return real_sum(exact, sum, real_product(exact, a, b));
}

static inline Real real_of(Rationals *exact, int64_t numerator, int64_t denominator) {
    return exact ? exact->make(exact, (rulec_number){numerator, denominator})
                 : (Real){(double)numerator / (double)denominator};
}

static inline bool real_is_zero(const Rationals *exact, Real a) { return exact ? !a.exact : a.rough == 0; }

static inline double real_rough(const Rationals *exact, Real a) { return exact ? exact->approximate(a) : a.rough; }

/* Whether `a` is the greater: for doubles, by more than the `slack`. */
static inline bool real_exceeds(Rationals *exact, Real a, Real b, double slack) {
    return exact ? exact->compare(exact, a, b) > 0 : a.rough - b.rough > slack;
}

static inline Real real_kept(const Rationals *exact, Real a) {
    if (exact) exact->keep(a);
    return a;
}

static inline double size_of_double(double a) { return a < 0 ? -a : a; }

#endif
