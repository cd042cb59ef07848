/* analysis.c: one compilation for the editor, and how long it may keep the editor waiting. */
#include "compiler/lsp/lsp.h"

#include <string.h>

/* ---- Patience ---- */

enum {
    QUICK_MILLISECONDS = 10,
    LONG_MILLISECONDS = 10000,
    UNBROKEN_MILLISECONDS = 100, /* In place of that, for a caller who cannot say that a message has come. */
};

/* The time runs from the first asking, since much of a compilation runs no rules. */
static bool lasts(Patience *patience) {
    Analysis *analysis = (Analysis *)patience;
    const LanguageClient *client = &analysis->server->client;
    bool is_long = analysis->budget == BUDGET_LONG, gives_way = is_long && client->has_message;
    double now = clock_of(analysis->server);
    if (analysis->deadline < 0)
        analysis->deadline = now + (gives_way ? LONG_MILLISECONDS
                                    : is_long ? UNBROKEN_MILLISECONDS
                                              : QUICK_MILLISECONDS);
    if (gives_way && now >= analysis->next_poll) {
        analysis->next_poll = now + 1;
        analysis->gave_way |= client->has_message(client->files.user);
    }
    return !analysis->gave_way && now < analysis->deadline;
}

void analysis_renew_patience(Analysis *analysis, Budget budget) {
    size_t megabyte = 1 << 20;
    analysis->patience = (Patience){lasts, (budget == BUDGET_LONG ? 32 : 4) * megabyte, 256 * megabyte, false};
    analysis->budget = budget;
    analysis->deadline = -1;
    analysis->gave_way = false;
}

/* ---- Compiling ---- */

/* A file is parsed again for the sake of its syntax errors, or of the cursor. */
static const AstFile *known_tree(Workspace *workspace, const File *file) {
    Analysis *analysis = (Analysis *)workspace->patience;
    const Cursor *cursor = analysis->index.cursor;
    if (cursor && strcmp(locate(analysis->server, file->path)->key, cursor->file) == 0) return NULL;
    if (locate(analysis->server, file->path)->draft) return NULL;
    Parsed *parsed = parsed_file(analysis->server, file);
    if (!parsed->is_sound && !workspace->mending) return NULL;
    parsed->users++;
    PUSH(workspace->arena, analysis->trees, parsed);
    return parsed->tree;
}

Analysis *analyse(Server *server, Inquiry inquiry) {
    Workspace *workspace = editor_workspace(server);
    Arena *arena = workspace->arena;
    Analysis *analysis = NEW(arena, Analysis);
    *analysis = (Analysis){.server = server, .workspace = workspace, .index.cursor = inquiry.cursor};
    analysis_renew_patience(analysis, inquiry.budget);
    workspace->patience = &analysis->patience;
    workspace->known_tree = known_tree;
    workspace->sightings = NEW(arena, Sightings);
    if (inquiry.mends) workspace->mending = arena_copy(arena, &(Mending){.cursor = inquiry.cursor}, sizeof(Mending));

    CompileOptions *options = NEW(arena, CompileOptions);
    *options = (CompileOptions){inquiry.path ? arena_text(arena, inquiry.path, strlen(inquiry.path)) : NULL,
                                inquiry.expression, .examples = !inquiry.expression, .index = &analysis->index};
    analysis->program = compile(workspace, options).program;
    analysis->diags = diags_take(workspace->diags);
    analysis->is_partial = analysis->patience.ran_out;
    if (analysis->program) {
        analysis->tester = odds_tester(workspace, analysis->program);
        analysis->verdicts = NEW_ARRAY(arena, Verdict, analysis->program->examples.count);
    }
    return analysis;
}

void analysis_free(Analysis *analysis) {
    if (!analysis) return;
    FOR_EACH(parsed, analysis->trees) (*parsed)->users--;
    workspace_free(analysis->workspace);
}

bool analysis_is_stale(const Analysis *analysis) {
    if (!analysis) return false;
    FOR_EACH(file, analysis->workspace->files) {
        if (!file_is_as(analysis->server, (*file)->path, *file)) return true;
    }
    FOR_EACH(path, analysis->workspace->unread) {
        if (!file_is_as(analysis->server, *path, NULL)) return true;
    }
    return false;
}

/* A name that the offset is in comes before one that it is just past. */
const Mention *mention_at(Analysis *analysis, const Locus *file, uint32_t offset) {
    Mentions mentions = index_mentions(&analysis->index);
    const Mention *found = NULL;
    FOR_EACH(mention, mentions) {
        Span span = mention->span;
        if (span.start > offset || span.end < offset || span.start == span.end) continue;
        if (found && found->span.end > offset && span.end == offset) continue;
        if (is_in_file(analysis->server, span, file)) found = mention;
    }
    return found;
}
