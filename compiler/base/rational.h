/* rational.h: GMP's fractions, to and from the compiler's numbers and text.
 *
 * GMP takes integers as `long`, which may have only 32 bits, so 64-bit ones go through here. The compiler keeps to the
 * functions that mini-gmp has too. */
#ifndef COMPILER_BASE_RATIONAL_H
#define COMPILER_BASE_RATIONAL_H

#include "compiler/base/heap.h"
#include "runtime/rulec.h"
#include <gmp.h>

/* Has GMP allocate on the current heap (see heap.h), from now on. */
void rational_use_heap(void);

void rational_set(mpq_t value, rulec_number number);
/* False, with `*number` left alone, if it does not fit. */
bool rational_get(const mpq_t value, rulec_number *number);
/* The size of their quotient, roughly. It allocates nothing. */
double rational_ratio(mpz_srcptr numerator, mpz_srcptr denominator);
/* As `7/2`, or NULL if the arena gives that. */
char *rational_text(Arena *arena, const mpq_t value);
/* Sets `sum` to that of the fractions, each times its weight if there are `weights`. */
void rational_sum(mpq_t sum, const char *const *fractions, const rulec_number *weights, size_t count);

#endif
