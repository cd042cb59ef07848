/* hooks.h: what rulec, having a compiler and libraries, adds to the host that a shipped program has too.
 * A host has all of these or none. */
#ifndef RULEC_HOST_HOOKS_H
#define RULEC_HOST_HOOKS_H

#include "runtime/rulec_host.h"

/* An expression over an outcome, and the name of its column. */
typedef struct rulec_asked {
    const char *name, *expression;
} rulec_asked;

typedef struct rulec_hooks {
    /* Reads a value with Unicode labels, and boards from workbooks and Tiled maps. */
    bool (*read_value)(const rulec_host *host, const char *text, const rulec_type *type, void *value,
                       rulec_fault *fault);
    /* As `rulec_odds`, with fractions if `exact`. */
    rulec_status (*solve)(const rulec_host *host, const rulec_question *question, bool exact, rulec_distribution *odds,
                          rulec_fault *fault);
    /* The same rules compiled to machine code, for `sim`; or `host` itself where there is no C compiler. */
    const rulec_host *(*compiled)(const rulec_host *host);
    /* The same rules, but with `entry` giving a record of what is asked. NULL, with a fault, on a mistake. */
    const rulec_host *(*ask)(const rulec_host *host, const char *entry, const rulec_asked *asked, int count,
                             rulec_fault *fault);
    /* Prints a fault with the line of the rules that it names. */
    void (*show_fault)(const rulec_host *host, const rulec_fault *fault);
} rulec_hooks;

#endif
