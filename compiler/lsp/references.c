/* references.c: from a name to its definition, and to every place that means the same. */
#include "compiler/lsp/lsp.h"

#include <stdlib.h>
#include <string.h>

bool is_declaration(const Mention *mention) { return span_holds(mention->definition, mention->span); }

const Mention *mention_of_request(const Request *request) {
    Project *project = project_of(request->server, request->file);
    return project ? mention_at(best_analysis(request->server, project), request->file, request->offset) : NULL;
}

/* ---- Definitions ---- */

static const char *file_named_at(const Request *request, Name path) {
    if (!path.text || request->offset < path.span.start || request->offset > path.span.end) return NULL;
    const char *target = path_beside(request->arena, request->file->path, path.text);
    return json_location(request->server, (Span){.source = source_new(request->arena, target, "", 0)});
}

static const char *file_at(const Request *request) {
    const AstFile *tree = tree_of_request(request);
    const char *found = NULL;
    for (int i = 0; tree && !found && i < tree->decls.count; i++) {
        found = file_named_at(request, tree->decls.items[i]->path);
        FOR_EACH(rows, tree->decls.items[i]->rows) found = found ? found : file_named_at(request, rows->path);
    }
    return found ? json_of(request->server, "[%s]", found) : "null";
}

const char *answer_definition(Request *request) {
    const Mention *mention = mention_of_request(request);
    if (!mention) return file_at(request);
    Span target = mention->definition;
    /* From an `override`, the way leads on to what it replaces. */
    if (is_declaration(mention) && mention->kind == MENTION_SYMBOL && mention->symbol->replaced)
        target = mention->symbol->replaced->decls.items[0]->name.span;
    return target.source ? json_of(request->server, "[%s]", json_location(request->server, target)) : "null";
}

/* ---- References ---- */

/* The same in every analysis. */
typedef struct {
    const Locus *file;
    uintptr_t start;
} Spot;

typedef struct {
    Server *server;
    VECTOR(Spot) origins;
    Map places;
    References found;
} Search;

static Spot spot_of(Server *server, Span span) { return (Spot){locate(server, span.source->path), span.start}; }

static bool has_origin(const Search *search, Span origin) {
    FOR_EACH(known, search->origins) {
        if (known->start == origin.start && is_in_file(search->server, origin, known->file)) return true;
    }
    return false;
}

static bool has_place(const Search *search, Span span) {
    uintptr_t start = span.start;
    if (!map_get_bytes(&search->places, &start, sizeof start)) return false;
    Spot spot = spot_of(search->server, span);
    return map_get_bytes(&search->places, &spot, sizeof spot);
}

static void add_reference(Search *search, const Mention *mention) {
    Arena *arena = &search->server->scratch;
    Spot spot = spot_of(search->server, mention->span);
    Reference *reference = map_get_bytes(&search->places, &spot, sizeof spot);
    if (!reference) {
        reference = arena_copy(arena, &(Reference){*mention, locate(search->server, mention->span.source->path)},
                               sizeof *reference);
        map_put_bytes(arena, &search->places, &spot, sizeof spot, reference);
        map_put_bytes(arena, &search->places, &spot.start, sizeof spot.start, reference);
        PUSH(arena, search->found.all, reference);
    }
    if (mention->obstacle) reference->mention.obstacle = mention->obstacle;
}

/* One place may mean two things: a setting may override what it means in the base, and `on foe` is the parameter of
 * several modifiers. All such things count as one, so this says whether it has met another. */
static bool search_project(Search *search, Project *project) {
    Mentions mentions = index_mentions(&best_analysis(search->server, project)->index);
    int known = search->origins.count;
    FOR_EACH(mention, mentions) {
        if (mention->span.start != mention->span.end && has_origin(search, mention->origin))
            add_reference(search, mention);
    }
    FOR_EACH(mention, mentions) {
        bool is_tie =
            mention->origin.source && !mention->obstacle && !mention->is_cell && has_place(search, mention->span);
        if (is_tie && !has_origin(search, mention->origin))
            PUSH(&search->server->scratch, search->origins, spot_of(search->server, mention->origin));
    }
    return search->origins.count > known;
}

static void add_projects(Search *search, const Locus *file) {
    Projects projects = projects_of(search->server, file);
    FOR_EACH(project, projects) {
        bool is_known = false;
        FOR_EACH(known, search->found.projects) is_known |= *known == *project;
        if (!is_known) PUSH(&search->server->scratch, search->found.projects, *project);
    }
}

static int compare_references(const void *left, const void *right) {
    const Reference *a = *(Reference *const *)left, *b = *(Reference *const *)right;
    int order = strcmp(a->file->key, b->file->key);
    return order ? order : rulec_order(a->mention.span.start, b->mention.span.start);
}

static References sorted(References found) {
    if (found.all.count)
        qsort((void *)found.all.items, (size_t)found.all.count, sizeof(Reference *), compare_references);
    return found;
}

static Search search_for(Server *server, const Mention *target) {
    Search search = {.server = server};
    PUSH(&server->scratch, search.origins, spot_of(server, target->origin));
    return search;
}

References find_references(Request *request, const Mention *target) {
    Search search = search_for(request->server, target);
    while (catalogue_step(request->server)) continue;
    for (bool has_grown = true; has_grown;) {
        int projects = search.found.projects.count;
        FOR_EACH(origin, search.origins) add_projects(&search, origin->file);
        const Locus *last = NULL;
        FOR_EACH(reference, search.found.all) {
            if ((*reference)->file != last) add_projects(&search, last = (*reference)->file);
        }
        has_grown = search.found.projects.count > projects;
        FOR_EACH(project, search.found.projects) has_grown |= search_project(&search, *project);
    }
    return sorted(search.found);
}

const char *answer_references(Request *request) {
    const Mention *target = mention_of_request(request);
    if (!target || !target->origin.source) return "null";
    Json wish = json_at(request->params, "context.includeDeclaration");
    bool with_declaration = !wish || json_flag(wish, "");
    References found = find_references(request, target);
    Buffer locations = {.arena = request->arena};
    FOR_EACH(each, found.all) {
        const Mention *mention = &(*each)->mention;
        if (with_declaration || !is_declaration(mention))
            json_add(&locations, json_location(request->server, mention->span));
    }
    return json_list(&locations);
}

const char *answer_highlights(Request *request) {
    const Mention *target = mention_of_request(request);
    if (!target || !target->origin.source) return "null";
    Search search = search_for(request->server, target);
    search_project(&search, project_of(request->server, request->file));
    References found = sorted(search.found);
    Buffer ranges = {.arena = request->arena};
    FOR_EACH(each, found.all) {
        if ((*each)->file == request->file)
            json_add(&ranges,
                     json_of(request->server, "{'range': %s}", json_range(request->server, (*each)->mention.span)));
    }
    return json_list(&ranges);
}
