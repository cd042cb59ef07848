#include "compiler/base/path.h"

#include "toolkit/support/buffer.h"
#include <ctype.h>
#include <string.h>

#if defined(_WIN32) || defined(__wasm__)
enum { KNOWS_WINDOWS = true };
#else
enum { KNOWS_WINDOWS = false };
#endif

static bool starts_with_drive(const char *path) {
    return KNOWS_WINDOWS && isalpha((unsigned char)path[0]) && path[1] == ':';
}

bool path_is_divider(char character) { return character == '/' || (KNOWS_WINDOWS && character == '\\'); }

bool path_is_whole(const char *path) { return path_is_divider(*path) || starts_with_drive(path); }

bool path_is_of_windows(const char *path) {
    return starts_with_drive(path) || (KNOWS_WINDOWS && path_is_divider(path[0]) && path_is_divider(path[1]));
}

const char *path_name(const char *path) {
    const char *name = starts_with_drive(path) ? path + 2 : path;
    for (const char *at = name; *at; at++) {
        if (path_is_divider(*at)) name = at + 1;
    }
    return name;
}

const char *path_after_folder(const char *from, const char *path) {
    const char *rest = path;
    for (const char *end = path_name(from); from < end; from++, rest++) {
        if (*from != *rest && !(path_is_divider(*from) && path_is_divider(*rest))) return path;
    }
    return rest;
}

const char *path_beside(Arena *arena, const char *from, const char *path) {
    int folder = (int)(path_name(from) - from);
    return !folder || path_is_whole(path) ? path : arena_printf(arena, "%.*s%s", folder, from, path);
}

char *path_within(Arena *arena, const char *folder, const char *path) {
    return arena_printf(arena, "%s%s%s", folder, *path_name(folder) ? "/" : "", path);
}

const char *path_with_slashes(Arena *arena, const char *path) {
    char *copy = arena_text(arena, path, strlen(path));
    for (char *at = copy; *at; at++) {
        if (path_is_divider(*at)) *at = '/';
    }
    return copy;
}
