/* posix.h: comes before each source of the compiler, and gives it the POSIX calls that Windows lacks or does
 * otherwise. Each does as much as rulec asks of it. */
#ifndef PLATFORMS_WINDOWS_POSIX_H
#define PLATFORMS_WINDOWS_POSIX_H

/* MinGW declares its own of these names first. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "toolkit/cli/windows.h"

/* ---- files.c ---- */

#undef PATH_MAX
#define PATH_MAX (3 * RULEC_WIDE_PATH_ROOM)
#define EDQUOT ENOSPC

/* These mean nothing here. */
enum { O_NONBLOCK = 0, O_CLOEXEC = 0, O_DIRECTORY = 0, F_SETFL = 0, AT_FDCWD = 0, LOCK_EX = 0 };

#undef stat
#undef fstat
#define stat posix_stat
#define fstat posix_fstat
#define open posix_open
#define close posix_close
#define access posix_access
#define mkdir posix_mkdir
#define rmdir posix_rmdir
#define unlink rulec_windows_remove

struct stat {
    uint64_t st_dev, st_ino;
    unsigned st_mode;
    int64_t st_size;
    struct timespec st_mtim;
};

int stat(const char *path, struct stat *about);
int lstat(const char *path, struct stat *about);
int fstat(int descriptor, struct stat *about);
/* Opens a file or folder to read, or with O_CREAT makes a new file. */
int open(const char *path, int flags, ...);
int close(int descriptor);
int fcntl(int descriptor, int command, int flags);
/* One lock is held at a time, until its descriptor is closed. */
int flock(int descriptor, int operation);
int access(const char *path, int mode);
int mkdir(const char *path, int mode);
int rmdir(const char *path);
int symlink(const char *target, const char *path);
/* Sets the time to now. */
int utimensat(int folder, const char *path, const struct timespec *times, int flags);
/* As on Linux, /proc/self/exe leads to this program. */
char *realpath(const char *path, char *real);

/* ---- process.c ---- */

#define read posix_read
#define isatty posix_isatty
#define clock_gettime posix_clock_gettime

/* The first and last are never sent. */
enum { SIGHUP = -1, SIGQUIT = SIGBREAK, SIGXFSZ = -2 };

struct sigaction {
    void (*sa_handler)(int number);
};

int sigaction(int number, const struct sigaction *action, struct sigaction *former);
ssize_t read(int descriptor, void *bytes, size_t room);
/* True for a console that takes the codes for colour. */
int isatty(int descriptor);
int clock_gettime(int clock, struct timespec *now);

/* ---- library.c ---- */

#define gmtime_r posix_gmtime_r

/* Gives only the date. */
struct tm *gmtime_r(const time_t *moment, struct tm *date);
char *strcasestr(const char *text, const char *part);
void *memrchr(const void *bytes, int byte, size_t size);

#endif
