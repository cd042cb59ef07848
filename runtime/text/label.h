/* label.h: how a program with no libraries matches labels, and finds the name that a misspelt one is nearest to. */
#ifndef RULEC_TEXT_LABEL_H
#define RULEC_TEXT_LABEL_H

#include "runtime/rulec.h"

/* Writes the form of a label that matching compares, with a NUL, and gives its length, which is at most twice `length`.
 * `folded` must have room for that. It agrees with Unicode's case folding for Latin, Greek and Cyrillic letters that
 * are typed as one character each, and leaves other scripts as they are. */
size_t rulec_fold(const char *label, size_t length, char *folded);

/* Start with `rulec_nearest nearest = {wanted, length, NULL, 0}`, and offer each candidate. */
typedef struct rulec_nearest {
    const char *wanted;
    size_t length;
    const char *best; /* NULL while nothing is near enough to suggest. */
    int32_t distance;
} rulec_nearest;

void rulec_nearest_offer(rulec_nearest *nearest, const char *candidate);

#endif
