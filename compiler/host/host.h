/* host.h: compiled rules as a host of the toolkit's service, with the hooks that only a compiler can fill. */
#ifndef COMPILER_HOST_HOST_H
#define COMPILER_HOST_HOST_H

#include "compiler/check/compile.h"
#include "toolkit/service/hooks.h"

typedef struct Hosted {
    rulec_host host; /* First, so that a hook can find the rest. */
    Workspace *workspace;
    CompileOptions options;
    Compiled compiled;
    Map odds;               /* An OddsProgram for each entry that has been asked about. */
    struct Hosted *earlier; /* The variant that its job made before this one. */
    void *user;             /* For a caller that replaces some of the hooks. */
} Hosted;

static inline Hosted *hosted_of(const rulec_host *host) { return (Hosted *)host; }

/* With these the evaluator runs the rules, and nothing is printed. */
extern const rulec_hooks host_hooks;

/* `options` are those that gave `compiled`. The host lives in the workspace, and keeps `hooks`. */
Hosted *host_new(Workspace *workspace, const CompileOptions *options, Compiled compiled, const rulec_hooks *hooks);

/* A new workspace with the files that a host has read. */
Workspace *host_workspace(const Hosted *base);
/* The rules, compiled again with changes in a workspace of their own, which the caller frees. */
Hosted *host_variant(const Hosted *base, const rulec_variant *variant);
/* The variant's host; or, if it has errors, NULL after failing the job with the first. */
const rulec_host *host_checked(rulec_job *job, const Hosted *variant);

#endif
