/* path.h: the parts of a file's path.
 *
 * On Windows, `\` divides a path as `/` does, and one may start with a drive such as `C:`. That holds in WebAssembly
 * too, which may be running there. Elsewhere both are ordinary characters of a name. */
#ifndef COMPILER_BASE_PATH_H
#define COMPILER_BASE_PATH_H

#include "toolkit/support/arena.h"
#include <stdbool.h>

bool path_is_divider(char character);
/* Whether it starts from a root or a drive. */
bool path_is_whole(const char *path);
/* Whether it starts with a drive or a server, as only those of Windows do. */
bool path_is_of_windows(const char *path);

/* What follows the folder. It is empty if the path ends with one. */
const char *path_name(const char *path);
/* What follows the folder of the file `from`; or the whole path, if it does not start with that. */
const char *path_after_folder(const char *from, const char *path);

/* Where `path` leads when the file `from` mentions it. */
const char *path_beside(Arena *arena, const char *from, const char *path);
char *path_within(Arena *arena, const char *folder, const char *path);
/* The same path, divided only by `/`. */
const char *path_with_slashes(Arena *arena, const char *path);

#endif
