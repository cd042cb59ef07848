/* features.h: the things that a chart may tell situations apart by, each with a name made from the designer's. */
#ifndef RULEC_SOLVER_BEST_FEATURES_H
#define RULEC_SOLVER_BEST_FEATURES_H

#include "toolkit/solver/best/game.h"

typedef enum {
    FEATURE_WORD,
    FEATURE_CONSTANT, /* At this stop; it may differ at another. */
    FEATURE_MEMBER,   /* Whether a set has it. */
    FEATURE_SIZE,     /* The rest are of a list that is one word. */
    FEATURE_ITEM,
    FEATURE_COUNT, /* Of the items that are, or are named, one value. */
} FeatureKind;

/* From the first that a chart would do without, to the last. */
typedef enum { USE_WHOLE, USE_UNNAMED, USE_OF_CALLER, USE_DETAIL, USE_PLAIN, USE_COUNT } Usefulness;

typedef struct {
    const char *name;
    const rulec_type *type;
    FeatureKind kind;
    const Form *form;
    int32_t detail;
    Usefulness usefulness;
} Feature;

typedef ARRAY(Feature) Features;

Features features_of(Game *game, const Stop *stop);
int32_t feature_value(const Game *game, const Feature *feature, const int32_t *row);

#endif
