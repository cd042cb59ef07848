/* trees.c: keeps the syntax tree of each file until it changes, since parsing is half the work of a compilation. */
#include "compiler/lsp/lsp.h"

#include "compiler/syntax/parse.h"
#include <string.h>

static bool is_parse_of(const Parsed *parsed, const File *file) {
    return parsed->file->size == file->size && memcmp(parsed->file->bytes, file->bytes, file->size) == 0;
}

Parsed *parsed_file(Server *server, const File *file) {
    FOR_EACH(each, server->trees) {
        Parsed *known = *each;
        if (known->is_outdated || strcmp(known->file->path, file->path) != 0) continue;
        if (is_parse_of(known, file)) return known;
        known->is_outdated = true;
    }
    Workspace *workspace = workspace_new();
    workspace->mending = NEW(workspace->arena, Mending);
    Parsed *parsed = NEW(workspace->arena, Parsed);
    parsed->workspace = workspace;
    parsed->file = workspace_add(workspace, file->path, file->bytes, file->size);
    parsed->tree = parse_file(workspace, parsed->file);
    parsed->is_sound = !workspace->mending->was_needed && !workspace->diags->all.count;
    KEEP(server->trees, parsed);
    return parsed;
}

static bool is_in_project(Server *server, const Parsed *parsed) {
    const Locus *file = locate(server, parsed->file->path);
    FOR_EACH(project, server->projects) {
        if (map_get(&(*project)->files, file->key)) return true;
    }
    return false;
}

void drop_unused_trees(Server *server) {
    int kept = 0;
    FOR_EACH(each, server->trees) {
        if ((*each)->users || (!(*each)->is_outdated && is_in_project(server, *each)))
            server->trees.items[kept++] = *each;
        else
            workspace_free((*each)->workspace);
    }
    server->trees.count = kept;
}

bool needs_mending(Server *server, const Project *project) {
    FOR_EACH(each, server->trees) {
        const Parsed *parsed = *each;
        if (!parsed->is_sound && !parsed->is_outdated &&
            map_get(&project->files, locate(server, parsed->file->path)->key))
            return true;
    }
    return false;
}
