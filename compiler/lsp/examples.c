/* examples.c: runs examples between messages, and writes the lenses above examples and resolvers. */
#include "compiler/lsp/lsp.h"

/* ---- Running ---- */

/* A failure is shown as a warning, since the rules still run. */
static void run_example(Analysis *analysis, int place, Budget budget) {
    Server *server = analysis->server;
    Workspace *workspace = analysis->workspace;
    analysis_renew_patience(analysis, budget);
    bool passed = eval_example(&analysis->tester, analysis->program->examples.items[place]);
    DiagList failures = diags_take(workspace->diags);
    if (analysis->gave_way) return;
    server->has_new_verdicts = true;
    if (analysis->patience.ran_out) {
        analysis->verdicts[place] = budget == BUDGET_LONG ? VERDICT_TOO_SLOW : VERDICT_SLOW;
        return;
    }
    analysis->verdicts[place] = passed ? VERDICT_PASSED : VERDICT_FAILED;
    FOR_EACH(failure, failures) {
        (*failure)->severity = DIAG_WARNING;
        PUSH(workspace->arena, analysis->diags, *failure);
        server->has_news = true;
    }
}

/* Those of one file or, if that is NULL, of all. */
static bool run_some(Analysis *analysis, const Locus *file, Budget budget) {
    enum { SLICE_MILLISECONDS = 5 };
    double end = clock_of(analysis->server) + SLICE_MILLISECONDS;
    bool has_run = false;
    for (int i = 0; analysis->program && i < analysis->program->examples.count; i++) {
        if (analysis->verdicts[i] != (budget == BUDGET_LONG ? VERDICT_SLOW : VERDICT_UNTRIED)) continue;
        if (file && !is_in_file(analysis->server, analysis->program->examples.items[i]->span, file)) continue;
        run_example(analysis, i, budget);
        has_run = true;
        if (budget == BUDGET_LONG || clock_of(analysis->server) >= end) break;
    }
    return has_run;
}

bool run_examples(Server *server, Budget budget) {
    FOR_EACH(project, server->projects) {
        if ((*project)->checked && run_some((*project)->checked, NULL, budget)) return true;
    }
    return false;
}

/* ---- Lenses ---- */

static const char *json_lens(const Request *request, const AstDecl *decl, const char *title, const char *command) {
    Server *server = request->server;
    return json_of(server, "{'range': %s, 'command': {'title': %s, 'command': 'rulec.%s', 'arguments': [%s, %s]}}",
                   json_range(server, span_join(decl->span, decl->name.span)), json_quoted(server, title), command,
                   json_quoted(server, request->file->uri), json_quoted(server, decl->name.text));
}

static Verdict *verdict_of(const Request *request, const Analysis *analysis, const AstDecl *decl) {
    for (int i = 0; analysis->program && i < analysis->program->examples.count; i++) {
        Span span = analysis->program->examples.items[i]->span;
        if (span.start == decl->name.span.start && is_in_file(request->server, span, request->file))
            return &analysis->verdicts[i];
    }
    return NULL;
}

static const char *verdict_title(const Project *project, const Verdict *verdict) {
    static const char *const titles[] = {
        [VERDICT_UNTRIED] = "running…",
        [VERDICT_SLOW] = "running…",
        [VERDICT_TOO_SLOW] = "too slow to run here: use rulec test",
        [VERDICT_PASSED] = "✓ passes",
        [VERDICT_FAILED] = "✗ fails",
    };
    if (verdict) return titles[*verdict];
    if (!project->checked->is_partial) return "not run: the rules have errors";
    return titles[project->is_too_slow ? VERDICT_TOO_SLOW : VERDICT_SLOW];
}

static void add_resolver_lenses(const Request *request, Buffer *lenses, const AstDecl *decl) {
    bool has_outcome = decl->type;
    FOR_EACH(parameter, decl->fields) {
        if (!parameter->initial) return;
        has_outcome |= parameter->is_var;
    }
    json_add(lenses, json_lens(request, decl, "run", "run"));
    if (has_outcome) json_add(lenses, json_lens(request, decl, "odds", "odds"));
}

/* An editor that cannot be told to ask again is kept waiting for the examples, though not for slow ones. */
const char *answer_lenses(Request *request) {
    Server *server = request->server;
    Project *project = is_rule_file(request->file) ? project_of(server, request->file) : NULL;
    if (!project) return "[]";
    Analysis *analysis = checked_analysis(server, project);
    while (run_some(analysis, request->file, BUDGET_QUICK) && server->is_shut_down) continue;

    const AstFile *tree = tree_of_request(request);
    Buffer lenses = {.arena = request->arena};
    bool is_early = false;
    for (int i = 0; tree && i < tree->decls.count; i++) {
        const AstDecl *decl = tree->decls.items[i];
        if (decl->kind == DECL_RESOLVER && !decl->broken) add_resolver_lenses(request, &lenses, decl);
        if (decl->kind != DECL_EXAMPLE) continue;
        const Verdict *verdict = verdict_of(request, analysis, decl);
        is_early |= verdict && *verdict == VERDICT_UNTRIED;
        json_add(&lenses, json_lens(request, decl, verdict_title(project, verdict), "example"));
    }
    return is_early && !server->refreshes_lenses ? put_off(request, WAIT_FOR_EXAMPLES) : json_list(&lenses);
}
