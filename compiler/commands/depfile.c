/* depfile.c: writes dependencies in the form that `cc -MD -MP` does. */
#include "compiler/commands/depfile.h"

#include "toolkit/support/buffer.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Make cannot read these in a name. */
#define UNWRITABLE "\n\r\t\\;=|%"
/* Make takes some of these for wildcards, and Ninja ends a name at the others. No escape suits both. */
#define AWKWARD UNWRITABLE "*?[\"'&<>^`"

static bool add_name(Workspace *workspace, Buffer *text, const char *path) {
    path = path_with_slashes(workspace->arena, path);
    if (strpbrk(path, UNWRITABLE)) {
        diag_hint(diag_error(workspace->diags, (Span){0}, "a depfile cannot hold the name `%s`", path),
                  "rename it without any of \\ ; = | %%, a tab or a line break");
        return false;
    }
    for (const char *c = path; *c; c++) {
        bool ends_drive = c == path + 1 && *c == ':' && path_is_of_windows(path);
        if (strchr(" #:", *c) && !ends_drive) buffer_add(text, "\\");
        if (*c == '$') buffer_add(text, "$");
        buffer_append(text, c, 1);
    }
    return true;
}

/* The link beside the depfile that stands for a file with an awkward name; NULL where none is needed, or of use. */
static const char *link_for(Workspace *workspace, const char *depfile, const char *path) {
    if (!strpbrk(path, AWKWARD) || strpbrk(depfile, AWKWARD)) return NULL;
    if (path_is_of_windows(workspace_identify(workspace, path))) return NULL; /* Few there may make links. */
    return arena_printf(workspace->arena, "%s.%016" PRIx64, depfile, hash_bytes(0, path, strlen(path)));
}

const char *depfile_text(Workspace *workspace, const char *depfile, const char *target) {
    Buffer text = {.arena = workspace->arena}, empty_rules = {.arena = workspace->arena};
    if (!add_name(workspace, &text, target)) return NULL;
    buffer_add(&text, ":");
    FOR_EACH(file, workspace->files) {
        const char *link = link_for(workspace, depfile, (*file)->path), *name = link ? link : (*file)->path;
        buffer_add(&text, " \\\n  ");
        if (!add_name(workspace, &text, name)) return NULL;
        /* With a rule of its own, a file that is later deleted does not stop make. */
        buffer_add(&empty_rules, "\n");
        add_name(workspace, &empty_rules, name);
        buffer_add(&empty_rules, ":\n");
    }
    buffer_printf(&text, "\n%s", buffer_text(&empty_rules));
    return buffer_text(&text);
}

bool depfile_link(Workspace *workspace, const char *depfile) {
    FOR_EACH(file, workspace->files) {
        const char *link = link_for(workspace, depfile, (*file)->path);
        if (!link) continue;
        char *whole_path = realpath((*file)->path, NULL);
        unlink(link);
        bool linked = whole_path && symlink(whole_path, link) == 0;
        if (!linked) diag_error(workspace->diags, (Span){0}, "cannot make the link `%s`: %s", link, strerror(errno));
        free(whole_path);
        if (!linked) return false;
    }
    return true;
}

static bool is_later(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

void depfile_freshen(const Workspace *workspace, const char *target) {
    struct stat output, input;
    if (stat(target, &output) != 0) return;
    FOR_EACH(file, workspace->files) {
        if (stat((*file)->path, &input) == 0 && is_later(input.st_mtim, output.st_mtim)) {
            utimensat(AT_FDCWD, target, NULL, 0);
            return;
        }
    }
}
