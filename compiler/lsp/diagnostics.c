/* diagnostics.c: sends the errors and warnings of every project that is shown, and offers their quick fixes. */
#include "compiler/lsp/lsp.h"

#include <ctype.h>
#include <string.h>

enum { MOST_IN_FILE = 200 };
enum { SEVERITY_ERROR = 1, SEVERITY_WARNING, SEVERITY_INFORMATION };

/* A diagnostic as the editor gets it. */
typedef struct {
    const Diag *diag;
    Span span;
    const char *json;
} Problem;

typedef struct {
    const Locus *file;
    VECTOR(Problem) problems;
} Troubled;

typedef struct {
    Server *server;
    Map seen, by_key;
    VECTOR(Troubled *) files;
} Gathering;

/* ---- Gathering ---- */

static Troubled *troubles_of(Gathering *gathering, const Locus *file) {
    Arena *arena = &gathering->server->scratch;
    Troubled *troubled = map_get(&gathering->by_key, file->key);
    if (troubled) return troubled;
    troubled = arena_copy(arena, &(Troubled){.file = file}, sizeof *troubled);
    map_put(arena, &gathering->by_key, file->key, troubled);
    PUSH(arena, gathering->files, troubled);
    return troubled;
}

/* An editor cannot show a workbook, so what is wrong in one is shown where the rules name it. */
static Span visible_span(Server *server, const Project *project, Span span) {
    FOR_EACH(sheet, project->checked->workspace->sightings->sheets) {
        if (span.source && (*sheet)->kind == SHEET_WORKBOOK && (*sheet)->source == span.source)
            return (*sheet)->mention;
    }
    return span.source ? span : (Span){.source = source_new(&server->scratch, project->path, "", 0)};
}

/* What only a setting finds wrong in its base's file says which setting. */
static const char *setting_to_blame(Server *server, const Project *project, const Locus *file) {
    FOR_EACH(other, server->projects) {
        if (*other == project) break;
        if ((*other)->is_shown && map_get(&(*other)->files, file->key))
            return arena_printf(&server->scratch, "in `%s`, ", project->checked->index.checker.rules->name.text);
    }
    return "";
}

static const char *json_notes(Server *server, const Project *project, const Diag *diag) {
    Buffer notes = {.arena = &server->scratch};
    FOR_EACH(note, diag->notes) {
        json_add(&notes, json_of(server, "{'location': %s, 'message': %s}",
                                 json_location(server, visible_span(server, project, (*note)->span)),
                                 json_quoted(server, (*note)->message)));
    }
    return notes.length ? json_of(server, ", 'relatedInformation': %s", json_list(&notes)) : "";
}

static void add_problem(Gathering *gathering, const Project *project, const Diag *diag) {
    Server *server = gathering->server;
    bool is_cut_short = strstr(diag->message, OUT_OF_PATIENCE);
    if (is_cut_short && !project->is_too_slow) return;
    Span span = visible_span(server, project, diag->span);
    const Locus *file = locate(server, span.source->path);
    Troubled *troubled = troubles_of(gathering, file);
    const char *identity =
        arena_printf(&server->scratch, "%s %u %u %s", file->key, span.start, diag->span.start, diag->message);
    if (map_get(&gathering->seen, identity) || troubled->problems.count == MOST_IN_FILE) return;
    map_put(&server->scratch, &gathering->seen, identity, diag);

    Buffer message = {.arena = &server->scratch};
    if (diag->span.source && diag->span.source != span.source)
        buffer_printf(&message, "%s: ", place_of(server, diag->span));
    buffer_printf(&message, "%s%s", setting_to_blame(server, project, file), diag->message);
    FOR_EACH(hint, diag->hints) buffer_printf(&message, "\nhint: %s", *hint);
    if (is_cut_short) buffer_add(&message, "\nhint: `rulec check` takes as long as it needs");
    int severity = is_cut_short                   ? SEVERITY_INFORMATION
                   : diag->severity == DIAG_ERROR ? SEVERITY_ERROR
                                                  : SEVERITY_WARNING;
    const char *json =
        json_of(server, "{'range': %s, 'severity': %d, 'source': 'rulec', 'message': %s%s}", json_range(server, span),
                severity, json_quoted(server, buffer_text(&message)), json_notes(server, project, diag));
    PUSH(&server->scratch, troubled->problems, (Problem){diag, span, json});
}

static void add_problems(Gathering *gathering, const Project *project) {
    FOR_EACH(diag, project->checked->diags) add_problem(gathering, project, *diag);
}

/* ---- Sending ---- */

static void send_report(Server *server, const char *uri, const Document *document, const char *problems) {
    const char *version =
        document && document->version >= 0 ? json_of(server, "'version': %lld, ", (long long)document->version) : "";
    send_notification(server, "textDocument/publishDiagnostics",
                      json_of(server, "{'uri': %s, %s'diagnostics': %s}", json_quoted(server, uri), version, problems));
}

/* What the editor has is known by its hash. An open file is told after each edit, even if nothing is new. */
static void report(Server *server, const Troubled *troubled, Map *earlier) {
    const Locus *file = troubled->file;
    Buffer problems = {.arena = &server->scratch};
    FOR_EACH(problem, troubled->problems) json_add(&problems, problem->json);
    uint64_t hash = problems.length ? hash_bytes(0, problems.text, problems.length) : 0;
    Report *last = map_get(earlier, file->uri);
    if (hash != (last ? last->hash : 0) || (file->document && !file->document->is_reported))
        send_report(server, file->uri, file->document, json_list(&problems));
    if (file->document) file->document->is_reported = true;
    if (last) last->hash = 0;
    if (hash) KEEP(server->reports, (Report){heap_text(file->uri), hash});
}

void publish_diagnostics(Server *server) {
    Gathering gathering = {.server = server};
    if (!server->has_news) return;
    FOR_EACH(project, server->projects) {
        if ((*project)->is_shown && !(*project)->checked) return;
    }
    server->has_news = false;
    FOR_EACH(project, server->projects) {
        if ((*project)->is_shown) add_problems(&gathering, *project);
    }
    FOR_EACH(open, server->documents) troubles_of(&gathering, locate(server, (*open)->path));

    Map earlier = {0};
    Reports old = server->reports;
    server->reports = (Reports){0};
    FOR_EACH(last, old) map_put(&server->scratch, &earlier, last->uri, last);
    FOR_EACH(troubled, gathering.files) report(server, *troubled, &earlier);
    FOR_EACH(last, old) {
        if (last->hash) send_report(server, last->uri, NULL, "[]");
        heap_free(last->uri);
    }
    heap_free(old.items);
}

/* ---- Quick fixes ---- */

static void offer_fix(Request *request, Buffer *fixes, const Problem *problem, Span span, const char *text,
                      bool is_sure) {
    Server *server = request->server;
    json_add(fixes, json_of(server,
                            "{'title': %s, 'kind': 'quickfix', 'isPreferred': %s, 'diagnostics': [%s], 'edit': "
                            "{'changes': {%s: [%s]}}}",
                            json_quoted(server, arena_printf(request->arena, "Change to `%s`", text)),
                            is_sure ? "true" : "false", problem->json, json_quoted(server, request->file->uri),
                            json_edit(server, span, text)));
}

/* The words of the span that the message quotes last. A cell, such as one of tags, may hold much else. */
static Span misspelt_part(Arena *arena, const Diag *diag) {
    Span span = diag->span, part = span;
    const char *written = arena_text(arena, span.source->text + span.start, span.end - span.start);
    for (const char *open = diag->message, *close; (open = strchr(open, '`')) && (close = strchr(++open, '`'));
         open = close + 1) {
        size_t length = (size_t)(close - open);
        const char *found = length ? strstr(written, arena_text(arena, open, length)) : NULL;
        /* It may also be the start of a longer word that is spelt right. */
        for (const char *next = found; next; next = strstr(next + 1, arena_text(arena, open, length))) {
            if ((next > written && isalnum((unsigned char)next[-1])) || isalnum((unsigned char)next[length])) continue;
            part = (Span){span.source, span.start + (uint32_t)(next - written),
                          span.start + (uint32_t)(next - written + length)};
            break;
        }
    }
    if (part.start == span.start && *written == '"' && span.end - span.start >= 2)
        return (Span){span.source, span.start + 1, span.end - 1};
    return part;
}

/* The readers of cells, which ship with every game, give their suggestions only as words. */
static void offer_suggestion(Request *request, Buffer *fixes, const Problem *problem, const char *hint) {
    static const char lead[] = "did you mean `";
    const char *end = strrchr(hint, '`');
    if (strncmp(hint, lead, strlen(lead)) != 0 || end < hint + strlen(lead)) return;
    Span part = misspelt_part(request->arena, problem->diag);
    rulec_slice meant = rulec_between(hint + strlen(lead), end);
    if (part.start && part.source->text[part.start - 1] == '"') rulec_take_quotes(&meant);
    offer_fix(request, fixes, problem, part, arena_text(request->arena, meant.start, rulec_slice_size(meant)), true);
}

const char *answer_fixes(Request *request) {
    Server *server = request->server;
    int64_t first = json_count(request->params, "range.start.line"),
            last = json_count(request->params, "range.end.line");
    if (first < 0 || last < 0) return refuse(request, ERROR_INVALID_PARAMS, "the request needs a `range`");
    Json only = json_at(request->params, "context.only");
    bool is_wanted = !only || !only->first;
    FOR_JSON(kind, only) is_wanted |= !*kind->text || strcmp(kind->text, "quickfix") == 0;

    Gathering gathering = {.server = server};
    Projects projects = projects_of(server, request->file);
    for (int i = 0; is_wanted && i < projects.count; i++) {
        checked_analysis(server, projects.items[i]);
        add_problems(&gathering, projects.items[i]);
    }
    Buffer fixes = {.arena = request->arena};
    const Troubled *troubled = troubles_of(&gathering, request->file);
    FOR_EACH(problem, troubled->problems) {
        const Diag *diag = problem->diag;
        int line = span_position(problem->span).line - 1;
        if (line < first || line > last || diag->span.source != problem->span.source) continue;
        FOR_EACH(hint, diag->hints) offer_suggestion(request, &fixes, problem, *hint);
        /* A span takes in any brackets round it. */
        bool is_bracketed = diag->span.source->text[diag->span.start] == '(';
        FOR_EACH(fix, diag->fixes)
            offer_fix(request, &fixes, problem, diag->span,
                      is_bracketed ? arena_printf(request->arena, "(%s)", *fix) : *fix, false);
    }
    return json_list(&fixes);
}
