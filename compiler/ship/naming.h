/* naming.h: turns the rules' names and labels into those of another language.
 *
 * For each role that a name may have, the language's part `names ROLE` gives a style, and then the names that are
 * taken. The styles are `kept`, `Pascal`, `camel` and `UPPER`. The part `keywords` is taken in every role. */
#ifndef COMPILER_SHIP_NAMING_H
#define COMPILER_SHIP_NAMING_H

#include "toolkit/support/map.h"

/* Start with just the first two. */
typedef struct NameScope {
    Arena *arena;
    const Map *parts;
    const struct NameScope *outer; /* Its names are taken too. May be NULL. */
    Map taken;
} NameScope;

/* A name that the language allows, and that is new to the scope: one that is taken gains underscores. */
const char *claim_name(NameScope *scope, const char *role, const char *wanted);

#endif
