/* catalogue.c: a file does not say which ruleset uses it, so the server reads the rule files around it to find out:
 * at once those in its own folder and the two above, and between messages all those in the workspace. */
#include "compiler/lsp/lsp.h"

#include "compiler/names/load.h"
#include "compiler/syntax/parse.h"
#include <string.h>

enum { FOLDERS_NEAR = 3, MOST_VISITS = 20000, STEP_MILLISECONDS = 5 };

typedef struct {
    char *path, *key;
    bool is_rules;
} Lead;

typedef struct {
    char *path, *key;
    uint64_t hash; /* Of the bytes that were surveyed; 0 if there were none. */
    bool is_ruleset;
    VECTOR(Lead) leads;
} Entry;

typedef struct {
    char *path;
    bool is_folder;
} Visit;

typedef VECTOR(Visit) Visits;

typedef struct Catalogue {
    Arena arena;
    Map by_key;
    VECTOR(Entry *) entries;
    VECTOR(char *) folders;
    Visits visits; /* Those before `visited` are done. */
    int visited;
} Catalogue;

static Catalogue *catalogue_of(Server *server) {
    if (!server->catalogue) {
        server->catalogue = heap_alloc(sizeof *server->catalogue);
        server->catalogue->arena = heap_arena();
    }
    return server->catalogue;
}

/* ---- One file ---- */

static void add_lead(Server *server, Entry *entry, Name written, bool is_rules) {
    if (!written.text) return;
    const Locus *file = locate(server, path_beside(&server->scratch, entry->path, written.text));
    KEEP(entry->leads, (Lead){heap_text(file->path), heap_text(file->key), is_rules});
}

static void read_leads(Server *server, Entry *entry, const AstFile *tree) {
    FOR_EACH(lead, entry->leads) {
        heap_free(lead->path);
        heap_free(lead->key);
    }
    entry->leads.count = 0;
    entry->is_ruleset = false;
    for (int i = 0; tree && i < tree->decls.count; i++) {
        const AstDecl *decl = tree->decls.items[i];
        entry->is_ruleset |= decl->kind == DECL_RULESET;
        add_lead(server, entry, decl->path, true);
        FOR_EACH(rows, decl->rows) add_lead(server, entry, rows->path, false);
    }
}

/* Brings a file's entry up to date, once in a slice of work. NULL for one that has never been readable. */
static Entry *survey(Server *server, const char *path) {
    Catalogue *catalogue = catalogue_of(server);
    Locus *locus = locate(server, path);
    Entry *entry = map_get(&catalogue->by_key, locus->key);
    if (locus->is_surveyed || !is_rule_file(locus)) return entry;
    locus->is_surveyed = true;

    Workspace *workspace = editor_workspace(server);
    const File *file = workspace_read(workspace, locus->path, (Span){0});
    uint64_t hash = file ? hash_bytes(0, file->bytes, file->size) | 1 : 0;
    if (file && !entry) {
        entry = NEW(&catalogue->arena, Entry);
        entry->path = arena_text(&catalogue->arena, locus->path, strlen(locus->path));
        entry->key = arena_text(&catalogue->arena, locus->key, strlen(locus->key));
        map_put(&catalogue->arena, &catalogue->by_key, entry->key, entry);
        PUSH(&catalogue->arena, catalogue->entries, entry);
    }
    if (entry && entry->hash != hash) {
        entry->hash = hash;
        read_leads(server, entry, file ? parsed_file(server, file)->tree : NULL);
        server->is_stale = true;
    }
    workspace_free(workspace);
    return entry;
}

/* ---- Folders ---- */

typedef struct {
    Server *server;
    const char *folder;
    Visits *found;
} Listing;

static void plan_visit(Catalogue *catalogue, const char *path, bool is_folder) {
    if (catalogue->visits.count < MOST_VISITS) KEEP(catalogue->visits, (Visit){heap_text(path), is_folder});
}

static void note_entry(void *listener, const char *name, bool is_folder) {
    const Listing *listing = listener;
    Server *server = listing->server;
    if (!is_part_of_game(name, is_folder)) return;
    PUSH(&server->scratch, *listing->found, (Visit){path_within(&server->scratch, listing->folder, name), is_folder});
}

static Visits list(Server *server, const char *folder) {
    Visits found = {0};
    const LanguageClient *client = &server->client;
    if (client->list && *folder)
        client->list(client->files.user, folder, note_entry, &(Listing){server, folder, &found});
    return found;
}

/* A folder of very many files is left to be read between messages. */
void catalogue_look_near(Server *server, const Locus *file) {
    enum { NEAR_MILLISECONDS = 100 };
    double end = clock_of(server) + NEAR_MILLISECONDS;
    const char *folder = file->path;
    for (int i = 0; i < FOLDERS_NEAR && (folder = folder_of(&server->scratch, folder)); i++) {
        Visits found = list(server, folder);
        FOR_EACH(visit, found) {
            if (visit->is_folder) continue;
            if (clock_of(server) < end)
                survey(server, visit->path);
            else
                plan_visit(catalogue_of(server), visit->path, false);
        }
    }
}

void catalogue_restart(Server *server) {
    Catalogue *catalogue = catalogue_of(server);
    FOR_EACH(visit, catalogue->visits) heap_free(visit->path);
    catalogue->visits.count = catalogue->visited = 0;
    FOR_EACH(open, server->documents) {
        const char *folder = folder_of(&server->scratch, (*open)->path);
        Visits found = folder ? list(server, folder) : (Visits){0};
        FOR_EACH(visit, found) {
            if (!visit->is_folder) plan_visit(catalogue, visit->path, false);
        }
    }
    FOR_EACH(folder, catalogue->folders) plan_visit(catalogue, *folder, true);
}

void catalogue_remove_folder(Server *server, const char *folder) {
    Catalogue *catalogue = catalogue_of(server);
    for (int i = catalogue->folders.count - 1; i >= 0; i--) {
        if (strcmp(catalogue->folders.items[i], folder) != 0) continue;
        heap_free(catalogue->folders.items[i]);
        catalogue->folders.items[i] = catalogue->folders.items[--catalogue->folders.count];
    }
}

void catalogue_add_folder(Server *server, const char *folder) {
    catalogue_remove_folder(server, folder);
    KEEP(server->catalogue->folders, heap_text(folder));
    catalogue_restart(server);
}

bool catalogue_step(Server *server) {
    Catalogue *catalogue = catalogue_of(server);
    if (catalogue->visited == catalogue->visits.count) return false;
    double end = clock_of(server) + STEP_MILLISECONDS;
    do {
        Visit visit = catalogue->visits.items[catalogue->visited++];
        Visits found = visit.is_folder ? list(server, visit.path) : (Visits){0};
        FOR_EACH(inner, found) plan_visit(catalogue, inner->path, inner->is_folder);
        if (!visit.is_folder) survey(server, visit.path);
    } while (catalogue->visited < catalogue->visits.count && clock_of(server) < end);
    return true;
}

/* ---- What leads to what ---- */

Map files_of(Server *server, Arena *arena, const char *path) {
    Map files = {0};
    Texts paths = {0};
    PUSH(&server->scratch, paths, path);
    map_put(arena, &files, locate(server, path)->key, server);
    for (int i = 0; i < paths.count; i++) {
        const Entry *entry = survey(server, paths.items[i]);
        for (int j = 0; entry && j < entry->leads.count; j++) {
            const Lead *lead = &entry->leads.items[j];
            const Locus *file = locate(server, lead->path);
            if (lead->is_rules && !map_get(&files, file->key)) PUSH(&server->scratch, paths, file->path);
            map_put(arena, &files, file->key, server);
        }
    }
    return files;
}

/* A file that was not on the disk when the lead was read is known by its path. */
static bool leads_to(const Entry *entry, const Locus *file) {
    FOR_EACH(lead, entry->leads) {
        if (strcmp(lead->key, file->key) == 0 || strcmp(lead->path, file->path) == 0) return true;
    }
    return false;
}

Texts roots_of(Server *server, const Locus *file) {
    Catalogue *catalogue = catalogue_of(server);
    Arena *arena = &server->scratch;
    Texts rulesets = {0}, tops = {0};
    VECTOR(const Locus *) reached = {0};
    Map seen = {0};
    PUSH(arena, reached, file);
    map_put(arena, &seen, file->key, file);
    for (int i = 0; i < reached.count; i++) {
        const Locus *used = reached.items[i];
        const Entry *own = survey(server, used->path);
        if (own && own->is_ruleset) PUSH(arena, rulesets, used->path);
        bool is_used = false;
        for (int j = 0; j < catalogue->entries.count; j++) {
            const Entry *user = catalogue->entries.items[j];
            if (!leads_to(user, used) || !survey(server, user->path) || !leads_to(user, used)) continue;
            const Locus *next = locate(server, user->path);
            if (map_get(&seen, next->key)) continue;
            is_used = true;
            PUSH(arena, reached, next);
            map_put(arena, &seen, next->key, next);
        }
        if (own && !is_used) PUSH(arena, tops, used->path);
    }
    return rulesets.count ? rulesets : tops;
}
