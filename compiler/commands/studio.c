/* studio.c: `rulec studio`, which copies the studio's page with a game inside. studio/game/packet.js has the format. */
#include "compiler/commands/command.h"
#include "compiler/commands/transaction.h"
#include "toolkit/support/buffer.h"
#include "toolkit/support/json.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define GAME_TAG "<script id=\"game\" type=\"application/json\">"

/* ---- The page ---- */

static bool is_there(const char *path) { return stat(path, &(struct stat){0}) == 0; }

static const char *find_page(Workspace *workspace) {
    const char *named = getenv("RULEC_STUDIO"), *program = workspace_identify(workspace, "/proc/self/exe");
    if (named) return named;
    const char *beside = path_beside(workspace->arena, program, "studio.html");
    const char *installed = path_beside(workspace->arena, program, "../share/rulec/studio.html");
    if (is_there(beside)) return beside;
    if (is_there(installed)) return installed;
    diag_hint(diag_error(workspace->diags, (Span){0}, "this rulec has no `studio.html` to copy"),
              "put one beside the program, or build it with `make deps studio`");
    return NULL;
}

/* NULL, with an error, unless the file is a studio. */
static const char *read_page(Workspace *workspace, const char *path, const char *advice) {
    const File *file = workspace_read(workspace, path, (Span){0});
    const char *game = file ? strstr(file->bytes, "\n" GAME_TAG) : NULL;
    if (game && strstr(game, "</script>")) return file->bytes;
    if (file)
        diag_hint(diag_error(workspace->diags, (Span){0}, "`%s` is not a page that holds the studio", path), "%s",
                  advice);
    return NULL;
}

/* ---- The game's own folder ----
 *
 * It is the deepest one that holds all the game's files. No folder above it is named in the page. */

/* Follows `path` from `folder`, and lowers `*top` to the least depth that it passes. */
static Texts walk(Arena *arena, Texts folder, const char *path, int *top) {
    Texts parts = {0};
    FOR_EACH(part, folder) PUSH(arena, parts, *part);
    for (const char *at = path_with_slashes(arena, path); *at; at += *at == '/') {
        const char *part = arena_text(arena, at, strcspn(at, "/"));
        at += strlen(part);
        if (strcmp(part, "..") != 0) {
            if (*part && strcmp(part, ".") != 0) PUSH(arena, parts, part);
        } else if (parts.count && --parts.count < *top) {
            *top = parts.count;
        }
    }
    return parts;
}

/* The path of each file that has been read, within that folder. The main one is first. */
static Texts inner_paths(Workspace *workspace, const char *main) {
    Arena *arena = workspace->arena;
    int top = 0;
    Texts home = walk(arena, (Texts){0}, workspace_identify(workspace, path_beside(arena, main, ".")), &top);
    top = home.count;
    VECTOR(Texts) walked = {0};
    FOR_EACH(file, workspace->files) {
        const char *path = path_after_folder(main, (*file)->path);
        if (path_is_whole(path)) {
            diag_hint(diag_error(workspace->diags, (Span){0},
                                 "`%s` is named by its whole path, so a page cannot carry it", path),
                      "name it from the rule file's folder, as in `../sheets/troops.csv`");
            return (Texts){0};
        }
        PUSH(arena, walked, walk(arena, home, path, &top));
    }
    Texts paths = {0};
    FOR_EACH(parts, walked) {
        Buffer path = {.arena = arena};
        for (int i = top; i < parts->count; i++) buffer_printf(&path, "%s%s", i > top ? "/" : "", parts->items[i]);
        PUSH(arena, paths, buffer_text(&path));
    }
    return paths;
}

/* ---- The game as JSON ---- */

static void say_bytes(Buffer *out, const File *file) {
    buffer_add(out, "\"");
    for (const char *at = file->bytes; at < file->bytes + file->size; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\')
            buffer_append(out, at, 1);
        else
            buffer_printf(out, "\\u%04x", byte);
    }
    buffer_add(out, "\"");
}

static const char *packet_of(const Workspace *workspace, const char *name, Texts paths, bool is_for_players) {
    Buffer out = {.arena = workspace->arena};
    buffer_printf(&out, "{\"format\":1,\"players\":%s,\"name\":", is_for_players ? "true" : "false");
    rulec_say_quoted(&out, name);
    buffer_add(&out, ",\"main\":");
    rulec_say_quoted(&out, paths.items[0]);
    buffer_add(&out, ",\"files\":[");
    for (int i = 0; i < paths.count; i++) {
        buffer_add(&out, i ? ",[" : "[");
        rulec_say_quoted(&out, paths.items[i]);
        buffer_add(&out, ",");
        say_bytes(&out, workspace->files.items[i]);
        buffer_add(&out, "]");
    }
    buffer_add(&out, "]}");
    return buffer_text(&out);
}

/* With no `<` in it, the game cannot end its script. */
static Buffer page_with(Arena *arena, const char *page, const char *packet) {
    const char *start = strstr(page, "\n" GAME_TAG) + strlen("\n" GAME_TAG);
    Buffer out = {.arena = arena};
    buffer_append(&out, page, (size_t)(start - page));
    for (const char *at = packet; *at; at++) buffer_append(&out, *at == '<' ? "\\u003c" : at, *at == '<' ? 6 : 1);
    buffer_add(&out, strstr(start, "</script>"));
    return out;
}

int command_studio(Command *command) {
    const char *target = NULL;
    bool is_for_players = false;
    const Option options[] = {
        {"-o", "PAGE.html", "the page to write", .value = &target, .needed = true},
        {"--players", NULL, "show only the table to play at, with no editor", .flag = &is_for_players},
    };
    int status = 0;
    if (!command_parse(command, options, COUNT_OF(options), &command->options.path, &status)) return status;
    if (!*target) return command_misuse(command, "`-o` needs the name of a file");
    const IrProgram *program = command_compile(command).program;
    Workspace *workspace = command->workspace;
    Texts paths = program ? inner_paths(workspace, command->options.path) : (Texts){0};
    const char *source = paths.count ? find_page(workspace) : NULL;
    const char *page = source ? read_page(workspace, source, "`make deps studio` builds one") : NULL;
    if (!page || (is_there(target) && !read_page(workspace, target, "it is left alone; give `-o` another name")))
        return EXIT_FAULT;

    Buffer whole = page_with(workspace->arena, page, packet_of(workspace, program->name, paths, is_for_players));
    Transaction transaction;
    transaction_begin(&transaction, workspace->diags);
    bool written =
        transaction_stage(&transaction, target, buffer_text(&whole), whole.length) && transaction_commit(&transaction);
    transaction_end(&transaction);
    return written ? 0 : EXIT_FAULT;
}
