/* trials.c: works out cases at settings, through the service, on all threads. */
#include "compiler/tune/tuner.h"

/* Work, in about nanoseconds. Where the service does not tell, it is guessed from trials or reports of progress. */
enum { REQUEST_WORK = 40000, TRIAL_WORK = 1000, REPORT_WORK = 1 << 18, REFUSAL_WORK = 2000000000 };

/* The worker whose trial is on this thread, as the service's `progress` has no room for it. */
static _Thread_local Worker *serving;

/* The first worker is the caller's own thread, so it alone shows progress. */
static bool goes_on(double done) {
    (void)done;
    if (!serving) return true;
    Tuner *tuner = serving->tuner;
    serving->reports++;
    if (serving == tuner->workers && tuner->system->progress && !tuner->system->progress(tuner->done))
        tuner->is_stopped = true;
    return !tuner->is_stopped;
}

rulec_request request_for(const Tuner *tuner, rulec_job *job, const Case *about, const int *levels) {
    if (about->kind == CASE_ROW)
        return (rulec_request){.name = about->entry, .assignments = about->arguments, .mean = true, .threads = 1};
    rulec_request request = tuner->question;
    request.sweeps = request.assignments = (rulec_words){0};
    request.mean = true;
    request.threads = tuner->sharers == 1 ? tuner->worker_count : 1;
    request.progress = goes_on;
    if (tuner->sharers > 1)
        request.memory_limit =
            (request.memory_limit ? request.memory_limit : UINT64_C(2) << 30) / (uint64_t)tuner->sharers;
    rulec_words given = tuner->question.assignments;
    bool *is_replaced = arena_array(&job->arena, (size_t)given.count + 1, sizeof *is_replaced);
    for (int i = 0; is_replaced && i < tuner->figure_count; i++) {
        const Figure *figure = &tuner->figures[i];
        if (figure->kind != OF_ARGUMENT || (figure->is_given && levels[i] == figure->today)) continue;
        rulec_add_word(job, &request.assignments,
                       arena_printf(&job->arena, "%s=%s", figure->path, figure->levels.items[levels[i]].text));
        for (int j = 0; j < given.count; j++) is_replaced[j] |= assigns_to(given.items[j], figure->path);
    }
    for (int i = 0; is_replaced && i < given.count; i++)
        if (!is_replaced[i]) rulec_add_word(job, &request.assignments, given.items[i]);
    for (int i = 0; i < about->arguments.count; i++)
        rulec_add_word(job, &request.assignments, about->arguments.items[i]);
    return request;
}

/* A text that lasts as long as the worker. */
static const char *keep_reason(Worker *worker, const char *why) {
    const char *kept = map_get(&worker->reasons, why);
    if (kept) return kept;
    kept = arena_printf(&worker->arena, "%s", why);
    map_put(&worker->arena, &worker->reasons, kept, kept);
    return kept;
}

bool ask_for_mean(Worker *worker, rulec_job *job, const rulec_request *request, Reading *reading) {
    rulec_report report = {0};
    worker->work += REQUEST_WORK;
    worker->reports = 0;
    if (!job->failed) worker->tuner->system->study(job, request, &report);
    /* The service may answer and still object, as that a side never chooses. That is no fault in just one case. */
    if (job->misused && report.cases && report.cases->row_count) {
        reading->why = keep_reason(worker, job->fault.message);
        rulec_clear_failure(job);
    }
    if (job->failed || !report.cases || !rulec_summarise(job, &report)) {
        if (job->fault.status == RULEC_NO_MEMORY) worker->work += REFUSAL_WORK;
        return false;
    }
    uint64_t guess = request->trials ? request->trials * TRIAL_WORK : worker->reports * REPORT_WORK;
    worker->work += report.cases->work ? report.cases->work : guess;
    if (report.stopped) return rulec_fail_with(job, &(rulec_fault){.status = RULEC_STOPPED, .message = "stopped"});
    if (!report.cases->row_count)
        return rulec_fail_with(job, &(rulec_fault){.status = RULEC_REFUSED, .message = "the condition never holds"});
    rulec_estimate mean = rulec_mean(&report, report.cases, 0);
    reading->value = mean.value;
    reading->reach = rulec_interval_reach(mean);
    return true;
}

static void read_case(Worker *worker, rulec_job *job, void *user) {
    const Tuner *tuner = worker->tuner;
    Trial *trial = user;
    const Case *about = &tuner->cases.items[trial->place];
    Reading *reading = trial->reading;
    *reading = (Reading){0};
    if (about->kind == CASE_EXAMPLE) {
        read_example(worker, job, about->place, reading, NULL);
    } else {
        rulec_request request = request_for(tuner, job, about, trial->levels);
        reading->aims = ask_for_mean(worker, job, &request, reading) && about->kind == CASE_SWEPT;
        double miss = reading->aims ? miss_of(tuner, reading->value) : 0;
        reading->squares = miss * miss;
    }
    trial->work = worker->work + 1; /* Never 0, which marks a trial that has not been run. */
    if (!job->failed) return;
    reading->status = job->fault.status;
    reading->why = keep_reason(worker, job->fault.message);
}

static bool run_trial(void *user, size_t item, int32_t place) {
    Tuner *tuner = user;
    Trial *trial = &tuner->trials[item];
    serving = &tuner->workers[place];
    bool has_memory = goes_on(0) && with_trial(&tuner->workers[place], &tuner->cases.items[trial->place], trial->levels,
                                               read_case, trial);
    serving = NULL;
    return has_memory && !tuner->is_stopped && trial->reading->status != RULEC_NO_MEMORY;
}

bool blame_case(Tuner *tuner, int place, const Reading *reading) {
    const Case *about = &tuner->cases.items[place];
    rulec_fail(tuner->job, "%s", reading->why);
    if (reading->status == RULEC_NO_MEMORY && !tuner->question.trials)
        rulec_hint(tuner->job, "to simulate, add `-n 10000`");
    if (about->kind == CASE_ROW) return rulec_locate_failure(tuner->job, "the row `%s` is not allowed", about->name);
    return about->kind == CASE_SWEPT && *about->name && rulec_locate_failure(tuner->job, "with %s", about->name);
}

static void note_failure(Tuner *tuner, const Trial *trial) {
    Buffer text = {.arena = tuner->arena};
    for (int i = 0; i < tuner->figure_count; i++) {
        const Figure *figure = &tuner->figures[i];
        if (trial->levels[i] != figure->today || !figure->is_given)
            buffer_printf(&text, "%s%s=%s", text.length ? ", " : "with ", figure->name,
                          figure->levels.items[trial->levels[i]].text);
    }
    if (text.length) tuner->tuning->ruled_out = arena_printf(tuner->arena, "%s: %s", text.text, trial->reading->why);
}

bool measure_trials(void *user, Trial *trials, int count, double done) {
    Tuner *tuner = user;
    uint64_t checking = group_by_version(tuner, trials, count);
    tuner->trials = trials;
    tuner->done = done;
    tuner->sharers = count < tuner->worker_count ? count : tuner->worker_count;
    if (tuner->sharers > 1) tuner->system->parallel(tuner->sharers, (size_t)count, run_trial, tuner);
    /* Threads share the memory limit, so a case that was too large among them is tried again alone. */
    tuner->sharers = 1;
    for (int i = 0; i < count && !tuner->is_stopped; i++) {
        const Reading *reading = trials[i].reading;
        if ((trials[i].work && reading->status != RULEC_NO_MEMORY) || run_trial(tuner, (size_t)i, 0)) continue;
        if (tuner->workers->heap.ran_out) break;
        if (reading->status == RULEC_NO_MEMORY && !tuner->has_read_today)
            return blame_case(tuner, trials[i].place, reading);
    }
    for (int i = 0; i < tuner->worker_count; i++)
        if (tuner->workers[i].heap.ran_out) return rulec_fail_for_memory(tuner->job);
    if (tuner->is_stopped) return false;
    trials->work += checking + share_means(tuner);
    for (const Trial *trial = trials; trial < trials + count && !tuner->tuning->ruled_out; trial++)
        if (trial->reading->status != RULEC_OK) note_failure(tuner, trial);
    return true;
}
