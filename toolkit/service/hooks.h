/* hooks.h: what the caller may add to the service, where it can change the rules and compute with fractions.
 * A host has all of these or none. */
#ifndef RULEC_SERVICE_HOOKS_H
#define RULEC_SERVICE_HOOKS_H

#include "toolkit/service/job.h"
#include "toolkit/text/read.h"

/* A change to the rules, for which they are compiled again. */
typedef struct rulec_variant {
    const char *entry;
    /* If there are any, the entry's result is a record of these, over its outcome. A list with no bound is instead in
     * an added parameter, which has the name of its field. */
    rulec_words expressions;
    rulec_words settings; /* Each as for `--set`. */
} rulec_variant;

/* Those that take a job report a failure to it, and give NULL. */
typedef struct rulec_hooks {
    /* A reader that folds all of Unicode, and knows workbooks and Tiled maps. */
    rulec_reader (*reader)(const rulec_host *host);
    /* Whether `--set` could take this name. */
    bool (*is_setting)(const rulec_host *host, const char *name);
    /* The variant lasts until `release`, which the end of the job calls. */
    const rulec_host *(*vary)(rulec_job *job, const rulec_variant *variant);
    void (*release)(rulec_job *job);
    /* The solver's program for an entry, which is made when first wanted. */
    const rulec_odds_program *(*odds)(const rulec_host *host, const char *entry);
    /* Rules that have this entry as machine code, or the same rules if there is no C compiler. */
    const rulec_ruleset *(*native)(const rulec_host *host, const char *entry);

    /* As `rulec_odds`, but with fractions. `given` is as in `Solving`. */
    rulec_status (*solve_exactly)(const rulec_odds_program *program, const rulec_question *question, double *given,
                                  rulec_distribution *odds, rulec_fault *fault);
    /* The sum of the fractions, each times its weight if there are `weights`, over `divisor` if there is one. */
    const char *(*add_exactly)(rulec_job *job, const char *const *fractions, const rulec_number *weights, size_t count,
                               const char *divisor);

    /* Exact weights, with the `rationals` that best play needs; or NULL. Ending them gives whether memory sufficed. */
    struct Arithmetic *(*start_exact)(void);
    bool (*end_exact)(struct Arithmetic *exact);

    /* Prints why a job failed, with the line of the rules that it names. False if it has no such line to show. */
    bool (*show_failure)(const rulec_job *job);
} rulec_hooks;

#endif
