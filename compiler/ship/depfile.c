/* depfile.c: writes dependencies in the form that `cc -MD -MP` does. */
#include "compiler/ship/depfile.h"

#include "compiler/base/buffer.h"
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

/* Make gives these a meaning, and no way to escape them suits Ninja too. */
static const char unwritable[] = "\n\r\t\\;=|%";

static bool add_name(Workspace *workspace, Buffer *text, const char *path) {
    if (strpbrk(path, unwritable)) {
        diag_hint(diag_error(workspace->diags, (Span){0}, "a depfile cannot hold the name `%s`", path),
                  "rename it without any of \\ ; = | %%, a tab or a line break");
        return false;
    }
    for (const char *c = path; *c; c++) {
        if (strchr(" #:", *c)) buffer_add(text, "\\");
        if (*c == '$') buffer_add(text, "$");
        buffer_append(text, c, 1);
    }
    return true;
}

const char *depfile_text(Workspace *workspace, const char *target) {
    Buffer text = {.arena = workspace->arena}, empty_rules = {.arena = workspace->arena};
    if (!add_name(workspace, &text, target)) return NULL;
    buffer_add(&text, ":");
    FOR_EACH(file, workspace->files) {
        buffer_add(&text, " \\\n  ");
        if (!add_name(workspace, &text, (*file)->path)) return NULL;
        /* With a rule of its own, a file that is later deleted does not stop make. */
        buffer_add(&empty_rules, "\n");
        add_name(workspace, &empty_rules, (*file)->path);
        buffer_add(&empty_rules, ":\n");
    }
    buffer_printf(&text, "\n%s", buffer_text(&empty_rules));
    return buffer_text(&text);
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
