/* system.c: the few calls to the system that Emscripten cannot pass on to Node or a browser. */
#include "platforms/wasm/host.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved ones. */

/* rulec waits only for standard input. */
int poll(struct pollfd *descriptors, nfds_t count, int milliseconds) {
    (void)descriptors, (void)count;
    return host_await_input(milliseconds);
}

/* Only the host knows what a drive letter is. */
char *realpath(const char *path, char *real) {
    char *found = host_real_path(path);
    if (!found) errno = ENOENT;
    if (!found || !real) return found;
    snprintf(real, PATH_MAX, "%s", found);
    free(found);
    return real;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* A module gets no signal, so long work asks the host whether to go on. */
/* NOLINTBEGIN(*-reserved-identifier, cert-dcl*, readability-identifier-naming): the linker chooses these names. */
bool __real_rulec_show_progress(double done);

bool __wrap_rulec_show_progress(double done) { return host_progress(done, false) && __real_rulec_show_progress(done); }

bool __wrap_rulec_show_progress_until_interrupt(double done) {
    return host_progress(done, true) && __real_rulec_show_progress(done);
}
/* NOLINTEND(*-reserved-identifier, cert-dcl*, readability-identifier-naming) */
