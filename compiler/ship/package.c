/* package.c: lays out the folder that `rulec build` writes, filling in the files of compiler/ship/templates
 * and toolkit/bindings. */
#include "compiler/ship/package.h"

#include "compiler/base/embedded.h"
#include "compiler/ship/amalgamate.h"
#include "compiler/ship/model.h"
#include "compiler/ship/naming.h"
#include "toolkit/support/buffer.h"
#include <string.h>

#define TEMPLATES "compiler/ship/templates/"
#define BINDINGS "toolkit/bindings/"
#define PAGE BINDINGS "page/"
#define PARTS "language.parts"

/* The functions that the runtime's public headers declare. */
static const char *const runtime_symbols[] = {
    "rulec_answer",        "rulec_answer_free",    "rulec_distribution_free", "rulec_main",
    "rulec_odds",          "rulec_simulate",       "rulec_strategy_advise",   "rulec_strategy_choose",
    "rulec_strategy_find", "rulec_strategy_free",  "rulec_strategy_odds",     "rulec_strategy_play",
    "rulec_strategy_tell", "rulec_strategy_value", "rulec_exchange",          "rulec_reply_free",
    "rulec_tell"};

/* The program lies beside these files and folders, and is a target of make among these others. */
static const char *const taken_names[] = {"all",    "bindings",    "clean",   "csharp", "dist",
                                          "force",  "gnumakefile", "install", "java",   "makefile",
                                          "python", "runtime",     "tables",  "web",    "uninstall"};

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* The name of the program, the libraries and the packages. */
static const char *product_name(Workspace *workspace, const char *prefix) {
    for (int i = 0; i < COUNT_OF(taken_names); i++) {
        if (strcasecmp(prefix, taken_names[i]) != 0) continue;
        const char *name = arena_printf(workspace->arena, "%s_rules", prefix);
        diag_warning(workspace->diags, (Span){0}, "the program is named `%s`, since its folder has a use for `%s`",
                     name, taken_names[i]);
        return name;
    }
    return prefix;
}

static const char *exported_symbols(Arena *arena, const EmittedC *c) {
    Buffer list = {.arena = arena};
    FOR_EACH(symbol, c->symbols) buffer_printf(&list, "%s\n", *symbol);
    buffer_printf(&list, "rulec_exchange_%s\n", c->prefix);
    for (int i = 0; i < COUNT_OF(runtime_symbols); i++) buffer_printf(&list, "%s\n", runtime_symbols[i]);
    return buffer_text(&list);
}

/* What the templates of one folder are filled in from. */
typedef struct {
    const char *folder;
    Map parts;
    Node *model;
} Language;

static Language language_of(Workspace *workspace, const IrProgram *program, const char *folder, const char *product,
                            const char *prefix) {
    Arena *arena = workspace->arena;
    const char *text = embedded_text(arena_printf(arena, "%s" PARTS, folder));
    Language language = {folder, template_parts(arena, text ? text : ""), NULL};
    language.model = text ? binding_model(workspace, program, &language.parts) : NEW(arena, Node);
    node_set_text(arena, language.model, "product", product);
    node_set_text(arena, language.model, "prefix", prefix);
    node_set_text(arena, language.model, "hash", program->hash);
    node_set_text(arena, language.model, "module",
                  claim_name(&(NameScope){arena, &language.parts, .outer = NULL}, "module", product));
    return language;
}

/* The files that build the folder, and the bindings. One whose name ends in `.in` is a template. */
static void add_templates(Workspace *workspace, const IrProgram *program, const EmittedC *c, Outputs *outputs) {
    Arena *arena = workspace->arena;
    const char *product = product_name(workspace, c->prefix);
    Language language = {.folder = ""};
    for (const EmbeddedFile *file = embedded_files; file < embedded_files + embedded_file_count; file++) {
        const char *path = file->path, *name = strrchr(path, '/') + 1;
        if (starts_with(path, PAGE) || strcmp(name, PARTS) == 0) continue;
        if (!starts_with(path, TEMPLATES) && !starts_with(path, BINDINGS)) continue;
        const char *shipped = path + strlen(starts_with(path, TEMPLATES) ? TEMPLATES : "toolkit/");
        if (!ends_with(path, ".in")) {
            outputs_add_text(outputs, shipped, file->text);
            continue;
        }
        const char *folder = arena_text(arena, path, (size_t)(name - path));
        if (strcmp(folder, language.folder) != 0)
            language = language_of(workspace, program, folder, product, c->prefix);
        outputs_add_text(outputs, arena_text(arena, shipped, strlen(shipped) - strlen(".in")),
                         template_fill(arena, file->text, &language.parts, language.model));
    }
}

/* The modules of one script share a scope, so their imports and exports go. */
static void add_module(Buffer *page, const char *text) {
    for (size_t length; (length = strcspn(text, "\n") + (*text != '\0')); text += length) {
        if (starts_with(text, "import ")) length = strcspn(text, ";") + strlen(";\n");
        size_t skipped = starts_with(text, "import ") ? length : starts_with(text, "export ") ? strlen("export ") : 0;
        buffer_append(page, text + skipped, length - skipped);
    }
}

/* The page as one file, in which each line `<!-- include PATH -->` has become that file of the bindings. */
static const char *bundled_page(Arena *arena) {
    static const char mark[] = "<!-- include ";
    Buffer page = {.arena = arena};
    const char *text = embedded_text(PAGE "index.html");
    for (const char *place; (place = strstr(text, mark)); text = strchr(place, '\n') + 1) {
        const char *path = place + strlen(mark);
        buffer_append(&page, text, (size_t)(place - text));
        add_module(&page, embedded_text(arena_printf(arena, BINDINGS "%.*s", (int)strcspn(path, " "), path)));
    }
    buffer_add(&page, text);
    return buffer_text(&page);
}

void package_pair(const EmittedC *c, Outputs *outputs) {
    const File *header = &c->files.items[0], *source = &c->files.items[1];
    outputs_add_text(outputs, header->path, with_public_header(outputs->arena, header->bytes));
    outputs_add_text(outputs, source->path, with_runtime(outputs->arena, source->bytes));
}

void package_folder(Workspace *workspace, const IrProgram *program, const EmittedC *c, Outputs *outputs) {
    Arena *arena = workspace->arena;
    FOR_EACH(file, c->files) {
        bool is_source = file == &c->files.items[1];
        outputs_add_text(outputs, file->path, is_source ? with_runtime(arena, file->bytes) : file->bytes);
    }
    add_toolkit(outputs);
    add_templates(workspace, program, c, outputs);
    outputs_add_text(outputs, "bindings/page.html", bundled_page(arena));
    outputs_add_text(outputs, "bindings/exports.txt", exported_symbols(arena, c));
}
