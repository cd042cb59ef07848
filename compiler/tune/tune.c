/* tune.c: the tuner's steps, in order. */
#include "compiler/tune/tuner.h"

#include <math.h>

enum { CHECK_WORK_A_BYTE = 200 };

static void start_search(Tuner *tuner) {
    Problem *problem = NEW(tuner->arena, Problem);
    *problem = (Problem){.dials = tuner->dials,
                         .dial_count = tuner->figure_count,
                         .scopes = tuner->scopes.items,
                         .case_count = tuner->cases.count,
                         .budget = tuner->request->effort * 1000000000,
                         .measure = measure_trials,
                         .user = tuner};
    tuner->search = search_new(tuner->arena, problem);
}

static bool stopped_too_soon(Tuner *tuner) { return rulec_fail(tuner->job, "stopped before any setting was tried"); }

/* Fails the job with the first case that has no answer at a setting, if there is one. */
static bool check_answered(Tuner *tuner, const int *levels) {
    for (int place = 0; place < tuner->cases.count; place++) {
        const Reading *reading = search_reading(tuner->search, place, levels);
        if (reading->status != RULEC_OK) return blame_case(tuner, place, reading);
    }
    return true;
}

/* A case that is refused today, such as a unit against itself, is no part of the aim. Any other must have an answer, or
 * the search could be rid of a miss by having its case refused. */
static void leave_out_refused(Tuner *tuner) {
    int swept = 0, refused = 0, kept = 0;
    bool *is_refused = NEW_ARRAY(tuner->arena, bool, tuner->cases.count);
    for (int place = 0; place < tuner->cases.count; place++) {
        if (tuner->cases.items[place].kind != CASE_SWEPT) continue;
        is_refused[place] = search_reading(tuner->search, place, tuner->today)->status == RULEC_REFUSED;
        refused += is_refused[place];
        swept++;
    }
    if (refused == 0 || refused == swept) return;
    for (int place = 0; place < tuner->cases.count; place++) {
        if (is_refused[place]) continue;
        tuner->cases.items[kept] = tuner->cases.items[place];
        tuner->scopes.items[kept++] = tuner->scopes.items[place];
    }
    tuner->cases.count = tuner->scopes.count = kept;
    tuner->tuning->left_out = refused;
    start_search(tuner);
}

/* A doubt that the service has of every case is one of the question. */
static bool check_doubts(Tuner *tuner) {
    const char *doubt = NULL;
    for (int place = 0; place < tuner->cases.count; place++) {
        const Reading *reading = search_reading(tuner->search, place, tuner->today);
        if (tuner->cases.items[place].kind != CASE_SWEPT || reading->status != RULEC_OK) continue;
        if (!reading->why) return true;
        doubt = reading->why;
    }
    return !doubt || rulec_misuse(tuner->job, "%s", doubt);
}

/* The setting that won among many on one seed owes some of that to luck. */
static void confirm_on_fresh_seed(Tuner *tuner) {
    Tuning *tuning = tuner->tuning;
    Search *searched = tuner->search;
    tuner->question.seed++;
    start_search(tuner);
    if (search_read(tuner->search, tuner->today) && search_read(tuner->search, tuning->levels)) {
        tuning->before = standing_at(tuner, tuner->today);
        tuning->after = standing_at(tuner, tuning->levels);
        tuning->is_confirmed = true;
    }
    tuner->question.seed--;
    tuner->search = searched;
}

static bool find_best(Tuner *tuner) {
    Tuning *tuning = tuner->tuning;
    Found found = search_run(tuner->search);
    if (tuner->job->failed || !found.levels) return stopped_too_soon(tuner);
    if (!check_answered(tuner, found.levels))
        return rulec_locate_failure(tuner->job, "no setting was found in which every case has an answer");
    tuning->levels = found.levels;
    tuning->is_proved = found.is_proved && !tuner->question.trials;
    tuning->before = standing_at(tuner, tuner->today);
    tuning->after = standing_at(tuner, found.levels);
    tuning->searched_miss = tuning->after.miss;
    if (!tuner->is_stopped) find_pulls(tuner, &tuning->after);
    if (!tuner->is_stopped) find_broken_examples(tuner);
    if (!tuner->is_stopped && tuner->question.trials) confirm_on_fresh_seed(tuner);
    for (int i = 0; i < tuner->figure_count; i++)
        if (!tuner->figures[i].is_given) tuning->before = (Standing){.miss = NAN};
    return !tuner->job->failed;
}

static void run(Tuner *tuner) {
    Tuning *tuning = tuner->tuning;
    bool has_name = tuner->question.name != NULL;
    FOR_EACH(file, tuner->base->workspace->files) tuner->check_work += CHECK_WORK_A_BYTE * (*file)->size;
    if (!read_figures(tuner) || (has_name && !check_question(tuner)) || !read_aim(tuner)) return;
    tuning->figures = tuner->figures;
    tuning->figure_count = tuner->figure_count;
    start_workers(tuner);
    if (!list_cases(tuner)) return;

    start_search(tuner);
    if (search_read(tuner->search, tuner->today)) leave_out_refused(tuner);
    tuner->has_read_today = search_read(tuner->search, tuner->today);
    if (!tuner->has_read_today) {
        stopped_too_soon(tuner);
    } else if (!check_doubts(tuner)) {
        return;
    } else if (has_name && !tuner->request->aim) {
        if (check_answered(tuner, tuner->today)) rank_steps(tuner);
    } else {
        find_best(tuner);
    }
    tuning->is_stopped = tuner->is_stopped;
}

bool tune(rulec_job *job, const TuneRequest *request, const TuneSystem *system, Tuning *tuning) {
    const Hosted *base = hosted_of(job->host);
    *tuning = (Tuning){
        .title = base->compiled.program->name, .seed = request->question.seed, .trials = request->question.trials};
    if (!request->varied.count) return rulec_misuse(job, "there is no figure to vary");
    Tuner tuner = {.job = job,
                   .arena = base->workspace->arena,
                   .request = request,
                   .system = system,
                   .tuning = tuning,
                   .base = base,
                   .question = request->question};
    Guard guard;
    HEAP_TRY(&guard, base->workspace->heap) run(&tuner);
    if (!heap_leave(&guard)) rulec_fail_for_memory(job);
    end_workers(&tuner);
    return !job->failed;
}
