/* paths.c: URIs and paths, and which of them lead to the same file. */
#include "compiler/lsp/lsp.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool has_drive(const char *path) {
    return isalpha((unsigned char)path[0]) && path[1] == ':' && (!path[2] || path[2] == '/' || path[2] == '\\');
}

static bool has_scheme(const char *path) {
    size_t length = strcspn(path, ":/");
    return length > 1 && path[length] == ':';
}

/* The root, such as `/`, `c:/` or `//`, stays. Windows takes either slash, and a drive's letter in either case. */
static const char *tidy_path(Arena *arena, const char *path) {
    char *copy = arena_text(arena, path, strlen(path));
    if (has_drive(copy)) {
        *copy = (char)tolower((unsigned char)*copy);
        for (char *at = copy; (at = strchr(at, '\\'));) *at = '/';
    }
    char *root = copy + (has_drive(copy) || has_scheme(copy) ? strcspn(copy, ":") + 1 : 0);
    root += strspn(root, "/");
    char *out = root;
    for (const char *part = root; *part; part += strspn(part, "/")) {
        size_t length = strcspn(part, "/");
        if (length == 2 && strncmp(part, "..", 2) == 0) {
            while (out > root && *--out != '/') continue;
        } else if (length != 1 || *part != '.') {
            if (out > root) *out++ = '/';
            out = (char *)memmove(out, part, length) + length;
        }
        part += length;
    }
    *out = '\0';
    return copy;
}

const char *path_of_uri(Arena *arena, const char *uri) {
    if (strncasecmp(uri, "file:", 5) != 0) return uri;
    const char *at = uri + 5;
    if (strncasecmp(at, "//localhost/", 12) == 0) at += 11;
    if (strncmp(at, "///", 3) == 0) at += 2;
    char *path = arena_alloc(arena, strlen(at) + 1), *out = path;
    for (; *at; at++) {
        bool is_escape = *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        *out++ = is_escape ? (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at;
        if (is_escape) at += 2;
    }
    const char *unrooted = path + strspn(path, "/");
    return tidy_path(arena, has_drive(unrooted) ? unrooted : path);
}

/* A drive is spelt as it is in the URIs that the editor has sent. */
static const char *uri_of_path(Server *server, const char *path) {
    if (has_scheme(path)) return path;
    Buffer uri = {.arena = &server->scratch};
    const char *start = strncmp(path, "//", 2) == 0 ? "file:" : *path == '/' ? "file://" : "file:///";
    FOR_EACH(open, server->documents) {
        const char *own = (*open)->uri, *slash = strlen(own) > 8 ? strchr(own + 8, '/') : NULL;
        if (!has_drive(path) || strncmp((*open)->path, path, 2) != 0 || !slash || strncmp(own, "file:///", 8) != 0)
            continue;
        start = arena_text(&server->scratch, own, (size_t)(slash - own));
        path += 2;
        break;
    }
    buffer_add(&uri, start);
    for (const char *at = path; *at; at++) {
        bool is_plain = isascii(*at) && (isalnum(*at) || strchr("/-._~", *at) || (at == path + 1 && has_drive(path)));
        buffer_printf(&uri, is_plain ? "%c" : "%%%02X", (unsigned char)*at);
    }
    return buffer_text(&uri);
}

const char *folder_of(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash || !slash[1]) return NULL;
    bool is_root = slash == path || (slash == path + 2 && has_drive(path));
    return arena_text(arena, path, (size_t)(slash - path) + is_root);
}

static const char *key_of(Server *server, const char *path) {
    const CompilerFiles *files = &server->client.files;
    const char *name = files->identify ? files->identify(files->user, path) : NULL;
    return name ? arena_text(&server->scratch, name, strlen(name)) : tidy_path(&server->scratch, path);
}

static Locus *locus_for(Server *server, const char *path, Document *document) {
    const char *key = key_of(server, path);
    Locus *locus = map_get(&server->loci, key);
    if (locus) return locus;
    locus = NEW(&server->scratch, Locus);
    *locus = (Locus){tidy_path(&server->scratch, path), .key = key, .document = document};
    /* Past a link, `..` may lead elsewhere than it seems to. */
    if (strstr(path, "..") && strcmp(key_of(server, locus->path), key) != 0) locus->path = key;
    locus->uri = document ? document->uri : uri_of_path(server, locus->path);
    map_put(&server->scratch, &server->loci, key, locus);
    return locus;
}

/* The open files are located first, so that any other way to one of them finds it. */
Locus *locate(Server *server, const char *path) {
    if (!server->loci.count) {
        FOR_EACH(open, server->documents)
            map_put(&server->scratch, &server->loci, (*open)->path, locus_for(server, (*open)->path, *open));
    }
    Locus *locus = map_get(&server->loci, path);
    if (!locus) map_put(&server->scratch, &server->loci, path, locus = locus_for(server, path, NULL));
    return locus;
}

const char *place_of(Server *server, Span span) {
    return arena_printf(&server->scratch, "%s:%d", path_name(span.source->path), span_position(span).line);
}

bool is_in_file(Server *server, Span span, const Locus *file) {
    return span.source && locate(server, span.source->path) == file;
}
