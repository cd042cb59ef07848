#include "compiler/names/load.h"

#include "compiler/syntax/parse.h"
#include "toolkit/support/buffer.h"
#include <string.h>

enum { DEEPEST_USE = 200 };

typedef struct {
    const char *path;
    bool is_open;
} Visit;

typedef struct {
    Workspace *workspace;
    Layers result;
    Map visits; /* By a file's true path, so that two ways to it count once. */
    VECTOR(Visit *) open;
} Loader;

static void report_cycle(Loader *loader, const Visit *again, Span mention) {
    Buffer chain = {.arena = loader->workspace->arena};
    FOR_EACH(visit, loader->open) {
        if (*visit == again || chain.length) buffer_printf(&chain, "`%s` -> ", (*visit)->path);
    }
    Diag *diag = diag_error(loader->workspace->diags, mention, "these files need each other in a circle: %s`%s`",
                            buffer_text(&chain), again->path);
    diag_hint(diag, "take out one `use`; a file sees the declarations of every other in its ruleset");
}

static bool is_spreadsheet(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && (strcasecmp(ending, ".csv") == 0 || strcasecmp(ending, ".xlsx") == 0);
}

const File *read_rule_file(Workspace *workspace, const char *path, Span mention) {
    if (!is_spreadsheet(path)) return workspace_read(workspace, path, mention);
    diag_hint(diag_error(workspace->diags, mention, "`%s` is a spreadsheet, and not a rule file", path),
              "a rule file reads one with `from`, as in `unit Troop { from \"troops.csv\" }`");
    return NULL;
}

bool is_part_of_game(const char *name, bool is_folder) {
    if (*name == '.') return false;
    const char *ending = strrchr(name, '.');
    return is_folder ? strcmp(name, "node_modules") != 0 : ending && strcasecmp(ending, ".rules") == 0;
}

/* NULL for a file that was read before, or cannot be. */
static const AstFile *open_file(Loader *loader, const char *path, Span mention) {
    Workspace *workspace = loader->workspace;
    const char *key = workspace_identify(workspace, path);
    Visit *visit = map_get(&loader->visits, key);
    if (visit && visit->is_open) report_cycle(loader, visit, mention);
    if (visit) return NULL;

    const File *file = NULL;
    if (loader->open.count < DEEPEST_USE)
        file = read_rule_file(workspace, path, mention);
    else
        diag_error(workspace->diags, mention, "files are nested past the limit of %d deep", DEEPEST_USE);
    const AstFile *ast = file && workspace->known_tree ? workspace->known_tree(workspace, file) : NULL;
    if (file && !ast) ast = parse_file(workspace, file);
    loader->result.incomplete |= !ast || ast->incomplete;

    visit = NEW(workspace->arena, Visit);
    *visit = (Visit){path, ast != NULL};
    map_put(workspace->arena, &loader->visits, key, visit);
    if (ast) PUSH(workspace->arena, loader->open, visit);
    return ast;
}

static const AstDecl *load_layer(Loader *loader, const char *path, Span mention, bool is_base);

static const char *path_of(Loader *loader, const AstDecl *decl) {
    return path_beside(loader->workspace->arena, decl->span.source->path, decl->path.text);
}

/* Adds an open file's declarations to a layer, and closes it. Returns its `ruleset` line, or NULL. */
static const AstDecl *gather(Loader *loader, const AstFile *file, Layer *layer) {
    const AstDecl *heading = NULL;
    for (int i = 0; i < file->decls.count; i++) {
        const AstDecl *decl = file->decls.items[i];
        if (decl->broken && (decl->kind == DECL_RULESET || decl->kind == DECL_USE || !decl->name.text)) {
            loader->result.incomplete = true;
        } else if (decl->kind == DECL_RULESET) {
            if (i > 0)
                diag_error(loader->workspace->diags, decl->name.span, "the `ruleset` line comes first, and only once");
            if (decl->path.text) load_layer(loader, path_of(loader, decl), decl->path.span, true);
            if (!heading) heading = decl;
        } else if (decl->kind == DECL_USE) {
            const AstFile *used = open_file(loader, path_of(loader, decl), decl->path.span);
            if (used) gather(loader, used, layer);
        } else {
            PUSH(loader->workspace->arena, layer->decls, decl);
        }
    }
    loader->open.items[--loader->open.count]->is_open = false;
    return heading;
}

static const AstDecl *load_layer(Loader *loader, const char *path, Span mention, bool is_base) {
    const AstFile *file = open_file(loader, path, mention);
    if (!file) return NULL;
    bool is_main = !mention.source && !loader->result.layers.count;
    Layer layer = {.is_base = is_base};
    int errors = loader->workspace->diags->error_count;
    layer.heading = gather(loader, file, &layer);
    PUSH(loader->workspace->arena, loader->result.layers, layer);

    if (is_main && !layer.heading && !loader->result.incomplete && errors == loader->workspace->diags->error_count) {
        Diag *diag =
            diag_error(loader->workspace->diags, (Span){.source = file->source}, "this file has no `ruleset` line");
        diag_hint(diag,
                  "begin it with a line such as `ruleset my_game`; if another file uses this one, give that file");
        loader->result.incomplete = true;
    }
    return layer.heading;
}

Layers layers_load(Workspace *workspace, const char *path, const char *const *with, int with_count) {
    Loader loader = {.workspace = workspace};
    if (path) loader.result.heading = load_layer(&loader, path, (Span){0}, false);
    /* An empty first layer keeps an overlay from being taken for the main file. */
    if (!loader.result.layers.count) PUSH(workspace->arena, loader.result.layers, (Layer){0});
    for (int i = 0; i < with_count; i++) load_layer(&loader, with[i], (Span){0}, false);
    return loader.result;
}
