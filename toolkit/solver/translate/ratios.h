/* ratios.h: for trials, numbers whose denominator varies, such as the odds of an attack or the share of men who are
 * left.
 *
 * Such a number is boxed, and lanes can keep no box. So its Scalar also has the two ints that it is the ratio of.
 * To compare or round it then needs only those, and the box is never made. */
#ifndef RULEC_SOLVER_TRANSLATE_RATIOS_H
#define RULEC_SOLVER_TRANSLATE_RATIOS_H

#include "toolkit/solver/translate/scalar.h"

/* It need not be in its lowest terms. `bottom` is positive. */
typedef struct Ratio {
    Scalar top, bottom;
} Ratio;

/* The first two give NULL, and the rest false, unless this is for trials and each operand is an int over a constant,
 * or has a ratio. */
const Ratio *ratio_of(Builder *builder, Scalar a);
const Ratio *ratio_select(Builder *builder, Node *condition, Scalar a, Scalar b);
/* Puts in their place two ints that compare as they do. */
bool ratios_crossed(Builder *builder, Scalar *a, Scalar *b);
/* As `checked_arithmetic`. */
bool ratio_arithmetic(Builder *builder, const CodeExpr *expr, Scalar a, Scalar b, Scalar *result);

#endif
