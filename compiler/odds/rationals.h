/* rationals.h: GMP's fractions, as the exact numbers of best play. */
#ifndef COMPILER_ODDS_RATIONALS_H
#define COMPILER_ODDS_RATIONALS_H

#include "toolkit/solver/weights/reals.h"

/* Their work and memory count as those of `arithmetic`. NULL if there is no memory. */
Rationals *rationals_new(Arithmetic *arithmetic);
/* False if memory ran out at some time, so that what they gave was wrong. */
bool rationals_free(Rationals *rationals);

#endif
