#include "compiler/commands/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* ---- Files ---- */

static CompilerFile failure(const char *trouble) { return (CompilerFile){.trouble = trouble}; }

/* `room` is a guess, as a pipe has no size and a file may grow. It stops once it is past the limit. */
static CompilerFile read_to_end(int descriptor, size_t room) {
    char *bytes = NULL;
    size_t size = 0;
    for (ssize_t got = 1; got != 0 && size <= COMPILER_LARGEST_FILE;) {
        if (size == room) room += room + 1;
        char *larger = realloc(bytes, room);
        if (larger) bytes = larger;
        got = larger ? read(descriptor, bytes + size, room - size) : -1;
        if (got > 0) size += (size_t)got;
        if (got >= 0 || errno == EINTR) continue;
        const char *trouble = strerror(errno);
        free(bytes);
        return failure(trouble);
    }
    return (CompilerFile){.bytes = bytes, .size = size};
}

static CompilerFile read_descriptor(int descriptor) {
    struct stat about;
    if (fstat(descriptor, &about) != 0) return failure(strerror(errno));
    if (S_ISDIR(about.st_mode)) return failure("it is a folder, not a file");
    if (!S_ISREG(about.st_mode) && !S_ISFIFO(about.st_mode)) return failure("it is not an ordinary file");
    if (about.st_size > COMPILER_LARGEST_FILE) return (CompilerFile){.size = COMPILER_LARGEST_FILE + 1};
    /* It was opened without waiting, so that a pipe with no writer reads as empty. */
    if (S_ISFIFO(about.st_mode) && fcntl(descriptor, F_SETFL, 0) != 0) return failure(strerror(errno));
    return read_to_end(descriptor, (size_t)about.st_size + 1);
}

static CompilerFile read_file(void *user, const char *path) {
    (void)user;
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return failure(errno == ENOENT ? NULL : strerror(errno));
    CompilerFile file = read_descriptor(descriptor);
    close(descriptor);
    return file;
}

static void release_file(void *user, CompilerFile file) {
    (void)user;
    free((char *)file.bytes);
}

static const char *identify_file(void *user, const char *path) {
    (void)user;
    static _Thread_local char real[PATH_MAX];
    return realpath(path, real);
}

const CompilerFiles disk_files = {.read = read_file, .release = release_file, .identify = identify_file};

Workspace *workspace_on_disk(void) {
    Workspace *workspace = workspace_new();
    workspace->reader = disk_files;
    return workspace;
}

bool list_folder(const char *path, void (*visit)(void *listener, const char *name, bool is_folder), void *listener) {
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0) return false;
    Arena scratch = heap_arena();
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        struct stat about;
        if (lstat(arena_printf(&scratch, "%s/%s", path, name), &about) == 0)
            visit(listener, name, S_ISDIR(about.st_mode));
        free(entries[i]);
    }
    free((void *)entries);
    arena_free(&scratch);
    return true;
}

static void list_for_server(void *user, const char *folder, void (*visit)(void *, const char *, bool), void *listener) {
    (void)user;
    list_folder(folder, visit, listener);
}

static double milliseconds_now(void *user) {
    (void)user;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

LanguageClient language_client_on_disk(void (*send)(void *, const char *, size_t), bool (*has_message)(void *)) {
    return (LanguageClient){disk_files, list_for_server, send, milliseconds_now, has_message};
}

/* ---- Diagnostics ---- */

static bool takes_colour(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool is_plain = (no_colour && *no_colour) || (terminal && strcmp(terminal, "dumb") == 0);
    return !is_plain && isatty(fileno(stream));
}

void diags_print(Diags *diags, FILE *stream) {
    enum { MOST_SHOWN = 100 }; /* More than this help nobody: they are counted instead. */
    DiagList taken = diags_take(diags);
    if (!taken.count) return;
    Arena scratch = heap_arena();
    Buffer text = {.arena = &scratch};
    bool colour = takes_colour(stream);
    for (int i = 0; i < taken.count && i < MOST_SHOWN; i++) diag_render(&text, taken.items[i], colour);
    if (taken.count > MOST_SHOWN) buffer_printf(&text, "rulec: and %d more, not shown\n", taken.count - MOST_SHOWN);
    fputs(buffer_text(&text), stream);
    fflush(stream);
    arena_free(&scratch);
}
