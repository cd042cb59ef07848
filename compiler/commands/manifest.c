/* manifest.c: reads and writes a manifest: a heading with the format's version, then "HASH PATH" on each line. */
#include "compiler/commands/manifest.h"

#include "compiler/base/path.h"
#include "toolkit/support/buffer.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { HASH_DIGITS = 16 };

static const char heading[] = "# rulec files 1: those that rulec wrote here, and so may replace or remove.";

static const char *line_for(Arena *arena, const char *path, uint64_t hash) {
    return arena_printf(arena, "%016" PRIx64 " %s\n", hash, path);
}

void manifest_add(Arena *arena, Manifest *manifest, const char *path, uint64_t hash) {
    if (manifest_matches(arena, manifest, path, hash)) return;
    PUSH(arena, manifest->entries, (ManifestEntry){path, hash});
    map_put(arena, &manifest->paths, path, path);
    map_put(arena, &manifest->contents, line_for(arena, path, hash), path);
}

bool manifest_lists(const Manifest *manifest, const char *path) { return map_get(&manifest->paths, path) != NULL; }

bool manifest_matches(Arena *arena, const Manifest *manifest, const char *path, uint64_t hash) {
    return map_get(&manifest->contents, line_for(arena, path, hash)) != NULL;
}

static bool stays_inside(Arena *arena, const char *path) {
    const char *parts = arena_printf(arena, "/%s/", path_with_slashes(arena, path));
    return !strstr(parts, "//") && !strstr(parts, "/../") && !strstr(parts, "/./");
}

Manifest manifest_parse(Arena *arena, const char *text) {
    Manifest manifest = {0};
    for (const char *line = text; *line; line += strspn(line, "\r\n")) {
        size_t length = strcspn(line, "\r\n");
        if (strspn(line, "0123456789abcdef") == HASH_DIGITS && line[HASH_DIGITS] == ' ') {
            const char *path = arena_text(arena, line + HASH_DIGITS + 1, length - HASH_DIGITS - 1);
            if (stays_inside(arena, path)) manifest_add(arena, &manifest, path, strtoull(line, NULL, 16));
        }
        line += length;
    }
    return manifest;
}

const char *manifest_text(Arena *arena, const Manifest *manifest) {
    Buffer text = {.arena = arena};
    buffer_printf(&text, "%s\n", heading);
    FOR_EACH(entry, manifest->entries) buffer_add(&text, line_for(arena, entry->path, entry->hash));
    return buffer_text(&text);
}
