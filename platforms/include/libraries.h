/* libraries.h: comes before the source of each library that is compiled in. */
#include <limits.h>

/* mini-mpq.c uses this, and mini-gmp.c keeps it to itself. */
#define GMP_LIMB_MAX ((mp_limb_t) ~(mp_limb_t)0)
