/* windows.h: on Windows, the C library takes names in the machine's code page, and rewrites line ends. With this
 * header, names and text are UTF-8 and bytes stay as they are. Elsewhere it declares nothing. */
#ifndef RULEC_CLI_WINDOWS_H
#define RULEC_CLI_WINDOWS_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#ifdef _WIN32

enum { RULEC_WIDE_PATH_ROOM = 4096 };

/* A whole path in UTF-16, which lasts to the end of the block. It is empty if the name can be no file's. */
#define RULEC_WIDE_PATH(path) rulec_windows_path(path, (wchar_t[RULEC_WIDE_PATH_ROOM]){0})
wchar_t *rulec_windows_path(const char *path, wchar_t *whole);
/* As UTF-8, from `malloc`. */
char *rulec_windows_narrow(const wchar_t *text);
/* Gives 0 for a call to Windows that succeeded. For one that failed it sets `errno`, and gives -1. */
int rulec_windows_status(bool succeeded);

/* The kind and permissions of a file, as `stat` gives them; 0 if there is none. */
unsigned rulec_windows_mode(const char *path);
/* Like `realpath(path, NULL)`. The parts are joined by `/`. */
char *rulec_windows_real_path(const char *path);
/* Whether standard output is a pipe, so that a write fails only when the reader has gone. */
bool rulec_windows_writes_to_pipe(void);

/* From here on, standard error too must be flushed. */
void rulec_windows_start_console(void);
/* If these are the process's own arguments, gives them again as UTF-8, perhaps with wildcards expanded. */
void rulec_windows_arguments(int *argc, char ***argv, bool expands);

FILE *rulec_windows_fopen(const char *path, const char *mode);
int rulec_windows_remove(const char *path);
int rulec_windows_rename(const char *from, const char *to);
int rulec_windows_getchar(void);
const char *rulec_windows_strerror(int error);

#undef getchar
#define fopen(path, mode) rulec_windows_fopen(path, mode)
#define remove(path) rulec_windows_remove(path)
#define rename(from, to) rulec_windows_rename(from, to)
#define getchar() rulec_windows_getchar()
#define strerror(error) rulec_windows_strerror(error)

#endif
#endif
