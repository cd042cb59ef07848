/* projects.c: the rulesets and settings that the open files belong to, each with its latest analysis. */
#include "compiler/lsp/lsp.h"

#include <stdlib.h>
#include <string.h>

static void forget_analyses(Project *project) {
    analysis_free(project->checked);
    analysis_free(project->mended);
    project->checked = project->mended = NULL;
    project->is_too_slow = false;
}

static void list_files(Server *server, Project *project) {
    arena_free(&project->arena);
    project->files = files_of(server, &project->arena, project->path);
}

static int compare_projects(const void *left, const void *right) {
    const Project *a = *(Project *const *)left, *b = *(Project *const *)right;
    return a->files.count != b->files.count ? (a->files.count < b->files.count ? -1 : 1) : strcmp(a->path, b->path);
}

static void sort_projects(Projects projects) {
    if (projects.count) qsort((void *)projects.items, (size_t)projects.count, sizeof(Project *), compare_projects);
}

static Project *project_at(Server *server, const char *path) {
    const Locus *root = locate(server, path);
    FOR_EACH(known, server->projects) {
        if (locate(server, (*known)->path) == root) return *known;
    }
    Project *project = heap_alloc(sizeof *project);
    *project = (Project){heap_arena(), .path = heap_text(root->path)};
    list_files(server, project);
    KEEP(server->projects, project);
    return project;
}

Projects projects_of(Server *server, const Locus *file) {
    Projects found = {0};
    Texts roots = roots_of(server, file);
    FOR_EACH(root, roots) PUSH(&server->scratch, found, project_at(server, *root));
    sort_projects(found);
    return found;
}

Project *project_of(Server *server, const Locus *file) {
    Projects found = projects_of(server, file);
    return found.count ? found.items[0] : NULL;
}

/* One that no open file belongs to was made for a request, and lasts until something changes. */
void refresh_projects(Server *server) {
    Map shown = {0};
    FOR_EACH(open, server->documents) files_of(server, &server->scratch, (*open)->path);
    FOR_EACH(open, server->documents) {
        Projects own = projects_of(server, locate(server, (*open)->path));
        FOR_EACH(project, own) map_put(&server->scratch, &shown, (*project)->path, *project);
        server->has_news |= !(*open)->is_reported;
    }
    int kept = 0;
    FOR_EACH(each, server->projects) {
        Project *project = *each;
        bool is_shown = map_get(&shown, project->path);
        server->has_news |= is_shown != project->is_shown;
        project->is_shown = is_shown;
        if (!is_shown && server->is_stale) {
            forget_analyses(project);
            arena_free(&project->arena);
            heap_free(project->path);
            heap_free(project);
            continue;
        }
        if (analysis_is_stale(project->checked) || analysis_is_stale(project->mended)) forget_analyses(project);
        if (!project->checked) list_files(server, project);
        server->projects.items[kept++] = project;
    }
    server->projects.count = kept;
    sort_projects(server->projects);
    drop_unused_trees(server);
    server->is_stale = false;
}

/* ---- Checking ---- */

static void take_analysis(Server *server, Project *project, Analysis *analysis) {
    analysis_free(project->checked);
    project->checked = analysis;
    server->has_news |= project->is_shown;
    server->has_new_verdicts |= project->is_shown;
}

Analysis *checked_analysis(Server *server, Project *project) {
    if (project->checked) return project->checked;
    double start = clock_of(server);
    take_analysis(server, project, analyse(server, (Inquiry){.path = project->path}));
    project->cost = clock_of(server) - start;
    return project->checked;
}

Analysis *best_analysis(Server *server, Project *project) {
    if (!needs_mending(server, project) && !checked_analysis(server, project)->workspace->has_syntax_errors)
        return project->checked;
    if (!project->mended) project->mended = analyse(server, (Inquiry){.path = project->path, .mends = true});
    return project->mended;
}

bool check_next_project(Server *server) {
    FOR_EACH(project, server->projects) {
        if ((*project)->is_shown && !(*project)->checked) return checked_analysis(server, *project);
    }
    return false;
}

bool check_slow_project(Server *server) {
    FOR_EACH(each, server->projects) {
        Project *project = *each;
        if (!project->checked || !project->checked->is_partial || project->is_too_slow) continue;
        Analysis *analysis = analyse(server, (Inquiry){project->path, .budget = BUDGET_LONG});
        if (analysis->gave_way) {
            analysis_free(analysis);
        } else {
            take_analysis(server, project, analysis);
            project->is_too_slow = analysis->is_partial;
        }
        return true;
    }
    return false;
}
