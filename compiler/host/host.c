/* host.c: the hooks. The toolkit calls them, and a jump through it would leak, so each has a guard of its own. */
#include "compiler/host/host.h"

#include "compiler/base/label.h"
#include "compiler/data/data.h"
#include "compiler/eval/eval.h"
#include "compiler/odds/odds.h"
#include "toolkit/text/cell.h"
#include <string.h>

/* ---- Reading arguments ---- */

static void *allocate(rulec_reader *reader, size_t size) {
    Workspace *workspace = reader->user;
    void *volatile memory = NULL;
    Guard guard;
    HEAP_TRY(&guard, workspace->heap) memory = arena_alloc(workspace->arena, size);
    heap_leave(&guard);
    return memory;
}

static bool load_file(rulec_reader *reader, const char *path, const rulec_type *type, void *value) {
    Workspace *workspace = reader->user;
    volatile bool is_loaded = false;
    Guard guard;
    HEAP_TRY(&guard, workspace->heap)
        is_loaded = data_reader(workspace, reader->layout).load_file(reader, path, type, value);
    return heap_leave(&guard) ? is_loaded : rulec_refuse(reader, "there is not enough memory");
}

static rulec_reader reader(const rulec_host *host) {
    rulec_reader guarded = data_reader(hosted_of(host)->workspace, host->ruleset->layout);
    guarded.allocate = allocate;
    guarded.load_file = load_file;
    return guarded;
}

static bool can_be_set(const Hosted *hosted, const char *name) {
    Arena arena = heap_arena();
    const char *root = arena_text(&arena, name, strcspn(name, ".[")), *label = label_fold(&arena, root);
    bool found = map_get(&hosted->compiled.rules->constants, root) != NULL;
    FOR_EACH(type, hosted->compiled.program->types) {
        const Type *names = (*type)->kind == RULEC_ENUM ? *type : (*type)->key;
        if (!names || !(*type)->rows || !strchr(name, '.')) continue;
        found |= type_label_index(names, label) >= 0 || strcmp((*type)->name, root) == 0;
    }
    arena_free(&arena);
    return found;
}

static bool is_setting(const rulec_host *host, const char *name) {
    volatile bool found = false;
    Guard guard;
    HEAP_TRY(&guard, hosted_of(host)->workspace->heap) found = can_be_set(hosted_of(host), name);
    heap_leave(&guard);
    return found;
}

/* ---- Variants. Each has a workspace of its own, so that `serve` can run for ever. ---- */

static CompileOptions options_for(Arena *arena, const CompileOptions *base, const rulec_variant *variant) {
    CompileOptions options = {.path = base->path, .expression = base->expression, .with = base->with};
    options.is_tuned = base->is_tuned;
    options.examples = base->is_tuned && base->examples;
    options.open = base->open;
    FOR_EACH(setting, base->set) {
        bool is_swept = false;
        for (int i = 0; i < variant->settings.count; i++)
            is_swept |= strncmp(*setting, variant->settings.items[i], strcspn(*setting, "=") + 1) == 0;
        if (!is_swept) PUSH(arena, options.set, *setting);
    }
    for (int i = 0; i < variant->settings.count; i++) PUSH(arena, options.set, variant->settings.items[i]);
    for (int i = 0; i < variant->expressions.count; i++)
        PUSH(arena, options.asked, (Asked){arena_printf(arena, "asked_%d", i + 1), variant->expressions.items[i]});
    if (options.asked.count) options.entry = variant->entry;
    return options;
}

/* The warnings were given for the rules themselves. */
static void keep_only_errors(Diags *diags) {
    int kept = 0;
    FOR_EACH(diag, diags->all) {
        if ((*diag)->severity == DIAG_ERROR) diags->all.items[kept++] = *diag;
    }
    diags->all.count = kept;
}

Workspace *host_workspace(const Hosted *base) {
    Workspace *workspace = workspace_new();
    FOR_EACH(file, base->workspace->files) workspace_add(workspace, (*file)->path, (*file)->bytes, (*file)->size);
    workspace->reader = base->workspace->reader;
    return workspace;
}

Hosted *host_variant(const Hosted *base, const rulec_variant *variant) {
    Workspace *workspace = host_workspace(base);
    CompileOptions options = options_for(workspace->arena, &base->options, variant);
    Hosted *hosted = host_new(workspace, &options, compile(workspace, &options), base->host.hooks);
    keep_only_errors(workspace->diags);
    return hosted;
}

const rulec_host *host_checked(rulec_job *job, const Hosted *variant) {
    if (variant->compiled.program) return &variant->host;
    const Diag *first = variant->workspace->diags->all.items[0];
    rulec_fail(job, "%s", first->message);
    if (first->hints.count) rulec_hint(job, "%s", first->hints.items[0]);
    return NULL;
}

static const rulec_host *vary(rulec_job *job, const rulec_variant *variant) {
    Hosted *volatile hosted = NULL;
    Guard guard;
    HEAP_TRY(&guard, hosted_of(job->host)->workspace->heap) hosted = host_variant(hosted_of(job->host), variant);
    if (!heap_leave(&guard) || !hosted) {
        rulec_fail_for_memory(job);
        return NULL;
    }
    hosted->earlier = job->variants;
    job->variants = hosted;
    return host_checked(job, hosted);
}

static void release(rulec_job *job) {
    while (job->variants) {
        const Hosted *hosted = job->variants;
        job->variants = hosted->earlier;
        workspace_free(hosted->workspace);
    }
}

/* ---- Executors ---- */

static const OddsProgram *odds_for(Hosted *hosted, const char *entry) {
    const IrProgram *program = hosted->compiled.program;
    const OddsProgram *made = map_get(&hosted->odds, entry);
    if (!made) {
        made = odds_program_of(hosted->workspace, program, ir_find_function(program, entry));
        map_put(hosted->workspace->arena, &hosted->odds, entry, made);
    }
    return made;
}

static const rulec_odds_program *odds(const rulec_host *host, const char *entry) {
    const rulec_odds_program *volatile tables = NULL;
    Guard guard;
    HEAP_TRY(&guard, hosted_of(host)->workspace->heap) tables = &odds_for(hosted_of(host), entry)->tables;
    heap_leave(&guard);
    return tables;
}

static const rulec_ruleset *evaluator(const rulec_host *host, const char *entry) {
    (void)entry;
    return host->ruleset;
}

static const char *add_exactly(rulec_job *job, const char *const *fractions, const rulec_number *weights, size_t count,
                               const char *divisor) {
    const char *volatile text = NULL;
    Heap heap = {0};
    Guard guard;
    HEAP_TRY(&guard, &heap) {
        mpq_t sum, whole;
        mpq_init(sum);
        mpq_init(whole);
        rational_sum(sum, fractions, weights, count);
        if (divisor && mpq_set_str(whole, divisor, 10) == 0 && mpq_sgn(whole) != 0) mpq_div(sum, sum, whole);
        text = rational_text(&job->arena, sum);
    }
    if (!heap_leave(&guard)) rulec_fail_for_memory(job);
    heap_clear(&heap);
    return text;
}

static bool show_nothing(const rulec_job *job) {
    (void)job;
    return false;
}

const rulec_hooks host_hooks = {reader,      is_setting,       vary,           release,     odds, evaluator, odds_exact,
                                add_exactly, odds_start_exact, odds_end_exact, show_nothing};

Hosted *host_new(Workspace *workspace, const CompileOptions *options, Compiled compiled, const rulec_hooks *hooks) {
    Hosted *hosted = NEW(workspace->arena, Hosted);
    *hosted = (Hosted){.host.hooks = hooks, .workspace = workspace, .options = *options, .compiled = compiled};
    if (compiled.program) hosted->host.ruleset = eval_ruleset(workspace, compiled.program);
    return hosted;
}
