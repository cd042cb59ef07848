#if !defined(_WIN32) && !defined(_XOPEN_SOURCE) && !defined(_GNU_SOURCE)
#define _XOPEN_SOURCE 700
#endif
#include "toolkit/cli/replace.h"

#include "toolkit/cli/windows.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#ifdef _WIN32
#include <io.h>
#include <process.h>
#else
#include <unistd.h>
#endif

static bool cannot_write(rulec_job *job, const char *path) {
    return rulec_fail(job, "cannot write `%s`: %s", path, strerror(errno));
}

#ifdef _WIN32

static unsigned mode_of(const char *path) { return rulec_windows_mode(path); }
static char *real_path(const char *path) { return rulec_windows_real_path(path); }
static long process_number(void) { return _getpid(); }
static bool settle_file(FILE *file, unsigned old_mode) { return (void)old_mode, _commit(_fileno(file)) == 0; }

#else

/* 0 if there is no such file. */
static unsigned mode_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mode : 0;
}

static char *real_path(const char *path) { return realpath(path, NULL); }
static long process_number(void) { return getpid(); }

/* Gives it the old file's permissions, if there was one, and waits until it is on the disk. */
static bool settle_file(FILE *file, unsigned old_mode) {
    if (old_mode) (void)fchmod(fileno(file), old_mode & 0777); /* Some disks have no permissions. */
    return fsync(fileno(file)) == 0 || errno == EINVAL;
}

#endif

bool rulec_is_file(const char *path) { return (mode_of(path) & S_IFMT) == S_IFREG; }

static const char *target_of(rulec_job *job, const char *path) {
    char *real = real_path(path);
    const char *target = real ? arena_text(&job->arena, real, strlen(real)) : path;
    free(real);
    return target;
}

bool rulec_prepare_replacement(const char *path, Buffer *data, rulec_replacement *replacement) {
    rulec_job *job = job_of(data);
    unsigned old_mode = mode_of(path);
    if (old_mode && !rulec_is_file(path)) return rulec_fail(job, "cannot write `%s`: it is not an ordinary file", path);
    if (old_mode && !(old_mode & 0222)) return rulec_fail(job, "cannot write `%s`: it is read-only", path);
    *replacement = (rulec_replacement){path, target_of(job, path), NULL};
    const char *spare = arena_printf(&job->arena, "%s.%ld.tmp", replacement->target, process_number());
    if (job->failed) return false;
    FILE *file = fopen(spare, "wb");
    if (!file) return cannot_write(job, path);
    if (fwrite(buffer_text(data), 1, data->length, file) != data->length || fflush(file) != 0 ||
        !settle_file(file, old_mode))
        cannot_write(job, path);
    if (fclose(file) != 0) cannot_write(job, path);
    if (job->failed)
        remove(spare);
    else
        replacement->spare = spare;
    return !job->failed;
}

bool rulec_finish_replacement(rulec_job *job, const rulec_replacement *replacement) {
    if (!replacement->spare) return !job->failed;
    if (!job->failed && rename(replacement->spare, replacement->target) != 0) cannot_write(job, replacement->path);
    if (job->failed) remove(replacement->spare);
    return !job->failed;
}

bool rulec_write_file(const char *path, Buffer *data) {
    rulec_replacement replacement = {0};
    return rulec_prepare_replacement(path, data, &replacement) && rulec_finish_replacement(job_of(data), &replacement);
}
