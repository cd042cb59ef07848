/* arithmetic.h: what the solver asks of its weights. They are doubles or `Tiny` here, and in the compiler also
 * exact fractions.
 *
 * A weight is never negative, and all-zero bytes are the weight 0. Nothing subtracts, so rounding errors stay small
 * beside even the rarest outcome. A product of weights above zero is above zero, however small: a state that can
 * happen is never lost, nor with it a fault. */
#ifndef RULEC_SOLVER_WEIGHTS_ARITHMETIC_H
#define RULEC_SOLVER_WEIGHTS_ARITHMETIC_H

#include "toolkit/rulec_odds.h"
#include "toolkit/solver/weights/tiny.h"

/* For each i below `count`: to[targets[i]] += from[sources[i]] * factors[picks[i]]. No factor is zero. */
typedef struct {
    void *to;
    const void *from, *factors;
    const int32_t *targets, *sources, *picks;
    size_t count;
} Transfer;

typedef struct Arithmetic Arithmetic;
struct Arithmetic {
    size_t size; /* Of a weight. */
    bool is_exact, is_tiny;
    uint64_t work;               /* Done so far, beyond what doubles would take. */
    int64_t bytes;               /* Held outside the weights themselves. */
    struct Rationals *rationals; /* Only if exact, and only for best play: see reals.h. */

    void (*set)(Arithmetic *self, void *weight, uint32_t numerator, uint32_t denominator);
    void (*transfer)(Arithmetic *self, const Transfer *transfer);
    /* For each i below `count`: to[i] += from[i] * *factor. The arrays do not overlap. */
    void (*add_scaled)(Arithmetic *self, void *to, const void *from, const void *factor, size_t count);
    /* For each i below `count`: *to += from[picks[i]]. */
    void (*add_picked)(Arithmetic *self, void *to, const void *from, const int32_t *picks, size_t count);
    void (*divide)(Arithmetic *self, void *weight, const void *divisor);
    /* Puts weights over their lowest common denominator, which is slow. */
    void (*reduce)(Arithmetic *self, void *weights, size_t count);
    /* Gives weights one denominator if a small one will do, so that the states they lead to share theirs. */
    void (*align)(Arithmetic *self, void *weights, size_t count);
    void (*clear)(Arithmetic *self, void *weights, size_t count);
    /* Zero only for zero. */
    double (*approximate)(const void *weight);
    /* Only if exact: `1/6`, from `malloc`. */
    char *(*print)(Arithmetic *self, void *weight);
};

/* The least double that a product can be, and the least probability that is reported. */
#define LEAST_WEIGHT 1e-304
#define LEAST_PROBABILITY 1e-294
/* The least chance that doubles may be divided by, without magnifying what has underflowed. */
#define LEAST_ACCURATE 1e-250

Arithmetic double_arithmetic(void);
Arithmetic tiny_arithmetic(void);

#endif
