/* toolkit.c: ships the toolkit as a few C files, in which each function is `static` unless another file needs it. */
#include "compiler/ship/amalgamate.h"

#include "compiler/base/embedded.h"
#include "compiler/ship/c_text.h"
#include "toolkit/support/buffer.h"
#include "toolkit/support/map.h"
#include <string.h>

/* Each has a copy of what it uses from here. */
#define SUPPORT "toolkit/support/"

/* One file of C. A static library links only those that a game calls. */
typedef struct {
    const char *name, *job;
    const char *paths[12]; /* How the paths of its files start. */
} Unit;

/* A file belongs to the first that has its path. The solver is two, so that only its inner loops need optimising. */
static const Unit units[] = {
    {"rulec_plan.c",
     "the plan for finding exact odds",
     {"toolkit/solver/translate/", "toolkit/solver/plan/", "toolkit/solver/answer.", "toolkit/solver/distribution.",
      "toolkit/solver/graph/graph.c", "toolkit/solver/run/conclude.", "toolkit/solver/run/drift.",
      "toolkit/solver/run/faults.", "toolkit/solver/run/invariance.", "toolkit/solver/run/race.",
      "toolkit/solver/run/scout."}},
    {"rulec_best.c", "best play", {"toolkit/solver/best/"}},
    {"rulec_odds.c", "exact odds", {"toolkit/solver/"}},
    {"rulec_sim.c", "simulation", {"toolkit/sim/"}},
    {"rulec_host.c", "requests and their answers, in JSON", {"toolkit/text/", "toolkit/service/"}},
    {"rulec_exchange.c", "requests and their replies in words, for bindings", {"toolkit/exchange/"}},
    {"rulec_main.c", "the command line", {"toolkit/sheet/", "toolkit/plot/", "toolkit/cli/"}},
};

static const Unit several_units;

typedef struct {
    Arena *arena;
    const Unit *unit;
    const Map *users; /* For each name that a unit's own files mention, that unit or `several_units`. */
    Map written;      /* By path. */
    CNames support;   /* The C files of the support headers that have been written. */
    Buffer macros, public_includes, runtime_includes, body; /* The parts of the file, in order. */
} Joiner;

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

static bool is_source(const char *path) { return strcmp(path + strlen(path) - 2, ".c") == 0; }

static bool is_public(const char *path) { return starts_with(strchr(path, '/'), "/rulec"); }

static const Unit *unit_of(const char *path) {
    for (const Unit *unit = units; unit < units + COUNT_OF(units); unit++) {
        for (int i = 0; i < COUNT_OF(unit->paths) && unit->paths[i]; i++) {
            if (starts_with(path, unit->paths[i])) return unit;
        }
    }
    return NULL;
}

static void note_uses(Arena *arena, Map *users, const EmbeddedFile *file) {
    CDefinitions all = c_definitions(arena, file->text);
    FOR_EACH(definition, all) {
        /* What a header's macros and inline functions call, any unit may. */
        const Unit *unit = is_source(file->path) || c_prototype_name(definition) ? unit_of(file->path) : &several_units;
        FOR_EACH(name, definition->mentions) {
            const Unit *user = map_get(users, *name);
            map_put(arena, users, *name, !user || user == unit ? unit : &several_units);
        }
    }
}

/* What goes before a prototype. A function that units share is linked into the game, so its name gets the prefix. */
static const char *linkage_of(Joiner *joiner, const char *header, const char *name) {
    const Unit *owner = unit_of(header);
    if (!owner || map_get(joiner->users, name) == owner) return owner && owner != joiner->unit ? "" : "RULEC_PRIVATE ";
    if (!starts_with(name, "rulec_")) buffer_printf(&joiner->macros, "#define %s rulec_shared_%s\n", name, name);
    return "";
}

static void join_file(Joiner *joiner, const char *path) {
    Arena *arena = joiner->arena;
    if (map_get(&joiner->written, path)) return;
    map_put(arena, &joiner->written, path, path);
    if (is_public(path)) {
        buffer_printf(&joiner->public_includes, "#include \"%s\"\n", strchr(path, '/') + 1);
        return;
    }
    if (starts_with(path, "runtime/")) {
        buffer_printf(&joiner->runtime_includes, "#include \"%s\"\n", path);
        return;
    }
    if (starts_with(path, SUPPORT) && !is_source(path))
        PUSH(arena, joiner->support, arena_printf(arena, "%.*sc", (int)strlen(path) - 1, path));

    CDefinitions all = c_definitions(arena, embedded_text(path));
    FOR_EACH(definition, all) {
        const char *included = c_included_path(arena, definition), *name = c_prototype_name(definition);
        /* A macro such as _POSIX_C_SOURCE must come before any header of the system. */
        Buffer *out = strstr(definition->code, "_SOURCE") && *definition->code == '#' ? &joiner->macros : &joiner->body;
        buffer_printf(out, "%s%s", definition->follows_gap || definition == all.items ? "\n" : "", definition->comment);
        if (included)
            join_file(joiner, included);
        else if (!is_source(path) && starts_with(definition->code, "static inline "))
            buffer_printf(out, "RULEC_PRIVATE%s", definition->code + strlen("static"));
        else
            buffer_printf(out, "%s%s", name ? linkage_of(joiner, path, name) : "", definition->code);
    }
}

static const char *join_unit(Arena *arena, const Unit *unit, const Map *users) {
    Joiner joiner = {.arena = arena, .unit = unit, .users = users};
    joiner.macros = joiner.public_includes = joiner.runtime_includes = joiner.body = (Buffer){.arena = arena};
    for (int i = 0; i < embedded_file_count; i++) {
        const char *path = embedded_files[i].path;
        if (unit_of(path) == unit && is_source(path)) join_file(&joiner, path);
    }
    for (int i = 0; i < joiner.support.count; i++) {
        if (embedded_text(joiner.support.items[i])) join_file(&joiner, joiner.support.items[i]);
    }
    static const char form[] = "/* %s: %s. Written by rulec, which joins it from the files of its toolkit. */\n"
                               "%s\n%s%s\n"
                               "#ifdef __GNUC__\n#define RULEC_PRIVATE static __attribute__((unused))\n"
                               "#else\n#define RULEC_PRIVATE static\n#endif\n%s";
    return with_runtime(arena, arena_printf(arena, form, unit->name, unit->job, buffer_text(&joiner.macros),
                                            buffer_text(&joiner.public_includes), buffer_text(&joiner.runtime_includes),
                                            buffer_text(&joiner.body)));
}

/* In the shipped folder the public headers lie side by side. */
static const char *with_plain_includes(Arena *arena, const char *text) {
    static const char directive[] = "#include \"";
    Buffer out = {.arena = arena};
    for (const char *place; (place = strstr(text, directive)); text = strchr(place, '/') + 1)
        buffer_append(&out, text, (size_t)(place - text) + strlen(directive));
    buffer_add(&out, text);
    return buffer_text(&out);
}

void add_toolkit(Outputs *outputs) {
    Arena *arena = outputs->arena;
    Map users = {0};
    for (const EmbeddedFile *file = embedded_files; file < embedded_files + embedded_file_count; file++) {
        if (is_public(file->path))
            outputs_add_text(outputs, arena_printf(arena, "runtime%s", strchr(file->path, '/')),
                             with_plain_includes(arena, file->text));
        if (unit_of(file->path)) note_uses(arena, &users, file);
    }
    for (const Unit *unit = units; unit < units + COUNT_OF(units); unit++)
        outputs_add_text(outputs, arena_printf(arena, "runtime/%s", unit->name), join_unit(arena, unit, &users));
}
