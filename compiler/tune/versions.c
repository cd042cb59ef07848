/* versions.c: each thread's own copies of the rules. The service reaches them through hooks that compile nothing twice.
 *
 * The solver, the simulator and the evaluator all read a constant or a row where it lies. So a new setting is a few
 * bytes written there, and the rules are checked again only for a figure that is baked, or swept. */
#include "compiler/tune/tuner.h"

#include <stdlib.h>
#include <string.h>

/* An argument that is read from a file leaves a little in the workspace each time. */
enum { MOST_USES = 10000 };

void start_workers(Tuner *tuner) {
    int count = tuner->system->parallel && tuner->system->threads > 1 ? tuner->system->threads : 1;
    tuner->workers = NEW_ARRAY(tuner->arena, Worker, count);
    tuner->worker_count = count;
    for (int i = 0; i < count; i++) tuner->workers[i] = (Worker){.tuner = tuner, .arena = heap_arena()};
}

void end_workers(Tuner *tuner) {
    for (int i = 0; i < tuner->worker_count; i++) heap_clear(&tuner->workers[i].heap);
    tuner->worker_count = 0;
}

/* ---- Copies ---- */

static void write_figures(const Worker *worker, const Copy *copy) {
    const Tuner *tuner = worker->tuner;
    for (int i = 0; copy->sites && i < tuner->figure_count; i++) {
        const Figure *figure = &tuner->figures[i];
        if (figure->kind != OF_ARGUMENT && !figure->is_baked)
            memcpy(copy->sites[i], figure->levels.items[worker->levels[i]].value, figure->type->size);
    }
}

/* The host of a copy, at the worker's setting. NULL fails the job. */
static const rulec_host *host_in(const Worker *worker, rulec_job *job, const Copy *copy) {
    write_figures(worker, copy);
    return host_checked(job, copy->hosted);
}

static const rulec_host *vary(rulec_job *job, const rulec_variant *variant);

static void compile_copy(Worker *worker, rulec_job *job, Copy *copy, rulec_variant variant) {
    const Tuner *tuner = worker->tuner;
    Hosted base = *tuner->base;
    base.options.is_tuned = true;
    base.options.open = tuner->open;
    base.host.hooks = &worker->hooks;
    worker->hooks = host_hooks;
    worker->hooks.vary = vary;
    variant.settings = worker->version->settings;
    Hosted *hosted = copy->hosted = host_variant(&base, &variant);
    hosted->user = worker;
    if (!hosted->compiled.program) return;
    copy->sites = NEW_ARRAY(hosted->workspace->arena, void *, tuner->figure_count);
    for (int i = 0; i < tuner->figure_count; i++) {
        if (tuner->figures[i].kind != OF_ARGUMENT)
            copy->sites[i] = figure_site(job, hosted->compiled.program, &tuner->figures[i]);
    }
    if (job->failed) heap_exhausted();
}

/* Every trial has the same expressions. */
static const rulec_host *vary(rulec_job *job, const rulec_variant *variant) {
    Worker *worker = hosted_of(job->host)->user;
    Copy *asked = &worker->version->asked;
    Guard guard;
    HEAP_TRY(&guard, &worker->heap) {
        if (!asked->hosted) compile_copy(worker, job, asked, *variant);
    }
    if (heap_leave(&guard)) return host_in(worker, job, asked);
    rulec_fail_for_memory(job);
    return NULL;
}

/* ---- Versions ---- */

static void discard(Version *version) {
    if (version->asked.hosted) workspace_free(version->asked.hosted->workspace);
    if (version->plain.hosted) workspace_free(version->plain.hosted->workspace);
    arena_free(&version->arena);
}

/* That with the key, or else the one that has gone unused for longest. */
static Version *find_version(Worker *worker, const char *key) {
    Version *oldest = worker->versions;
    for (Version *version = worker->versions; version < worker->versions + MOST_VERSIONS; version++) {
        if (version->key && strcmp(version->key, key) == 0) return version;
        if (version->last_used < oldest->last_used) oldest = version;
    }
    return oldest;
}

static void make_version(Worker *worker, rulec_job *job, const char *key, rulec_words settings) {
    Version *version = worker->version;
    if (version->key) discard(version);
    *version = (Version){.arena = heap_arena()};
    Arena *arena = &version->arena;
    version->key = arena_printf(arena, "%s", key);
    version->settings = (rulec_words){NEW_ARRAY(arena, const char *, settings.count), settings.count};
    for (int i = 0; i < settings.count; i++) version->settings.items[i] = arena_printf(arena, "%s", settings.items[i]);
    compile_copy(worker, job, &version->plain, (rulec_variant){0});
    const IrProgram *program = version->plain.hosted->compiled.program;
    if (program)
        FOR_EACH(example, program->examples) find_aims(arena, *example, &version->aims);
}

static void begin_trial(Worker *worker, rulec_job *job, const Case *about, const int *levels) {
    const Tuner *tuner = worker->tuner;
    rulec_words settings = {0};
    for (int i = 0; i < about->settings.count; i++) rulec_add_word(job, &settings, about->settings.items[i]);
    worker->work = 0;
    for (int i = 0; i < tuner->figure_count; i++) {
        const Figure *figure = &tuner->figures[i];
        if (!figure->is_baked || levels[i] == figure->today) continue;
        rulec_add_word(job, &settings,
                       arena_printf(&job->arena, "%s=%s", figure->path, figure->levels.items[levels[i]].text));
    }
    Buffer key = {.arena = &job->arena};
    for (int i = 0; i < settings.count; i++) buffer_printf(&key, "%s\n", settings.items[i]);
    if (job->failed) return;

    Version *version = worker->version = find_version(worker, buffer_text(&key));
    worker->levels = levels;
    if (!version->key || strcmp(version->key, buffer_text(&key)) != 0 || ++version->uses > MOST_USES)
        make_version(worker, job, buffer_text(&key), settings);
    version->last_used = ++worker->clock;
    job->host = host_in(worker, job, &version->plain);
}

/* The same for trials that need the same version. */
static uint64_t version_hash(const Tuner *tuner, const Trial *trial) {
    rulec_words settings = tuner->cases.items[trial->place].settings;
    uint64_t hash = 0;
    for (int i = 0; i < settings.count; i++) hash = hash_bytes(hash, settings.items[i], strlen(settings.items[i]));
    for (int i = 0; i < tuner->figure_count; i++)
        if (tuner->figures[i].is_baked) hash = hash_bytes(hash, &trial->levels[i], sizeof(int));
    return hash;
}

typedef struct {
    uint64_t version;
    int rank;
    Trial trial;
} Queued;

static int by_version(const void *left, const void *right) {
    const Queued *a = left, *b = right;
    if (a->version != b->version) return a->version < b->version ? -1 : 1;
    return a->rank - b->rank;
}

uint64_t group_by_version(const Tuner *tuner, Trial *trials, int count) {
    Queued *queue = heap_alloc((size_t)count * sizeof *queue);
    for (int i = 0; i < count; i++) queue[i] = (Queued){version_hash(tuner, &trials[i]), i, trials[i]};
    qsort(queue, (size_t)count, sizeof *queue, by_version);
    uint64_t changes = 0;
    for (int i = 0; i < count; i++) {
        trials[i] = queue[i].trial;
        changes += i > 0 && queue[i].version != queue[i - 1].version;
    }
    heap_free(queue);
    return changes * tuner->check_work;
}

bool with_trial(Worker *worker, const Case *about, const int *levels, TrialWork *work, void *user) {
    rulec_job *job = &worker->job;
    Guard guard;
    *job = rulec_job_start(NULL);
    HEAP_TRY(&guard, &worker->heap) {
        begin_trial(worker, job, about, levels);
        work(worker, job, user);
    }
    rulec_job_end(job);
    return heap_leave(&guard);
}
