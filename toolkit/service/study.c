#include "toolkit/service/study.h"

#include "runtime/value.h"
#include "toolkit/service/best.h"
#include "toolkit/service/hooks.h"
#include "toolkit/service/show.h"
#include "toolkit/sim/threads.h"
#include "toolkit/sim/trials.h"
#include "toolkit/solver/answer.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_VERSIONS = 1000 };
enum { MOST_EVALUATED_STEPS = 2000000 }; /* The evaluator plays so many before a C compiler would have finished. */

/* The rules as one or more cases need them. */
typedef struct {
    const rulec_host *host;
    const rulec_entry *entry;
    const rulec_odds_program *program;
    rulec_parts parts;
    rulec_goal goal;
    size_t case_count;
    bool is_native;
} Version;

/* One case, while it is worked out. */
typedef struct {
    Version *version;
    const void *frame;
    rulec_distribution found;
    double given; /* For exact odds, the chance of the condition. */
    uint64_t trials;
    rulec_status status;
    bool is_done;
} Task;

typedef struct {
    rulec_job *job;
    const rulec_request *request;
    const rulec_entry *entry;
    rulec_report *report;
    rulec_queries queries;
    rulec_purpose purpose;
    rulec_player player; /* Of the latest case, where there is a purpose. */
    rulec_words *swept;  /* For each sweep, its values as text. */
    Task *tasks;
    size_t current; /* The case that the caller's own thread is on. */
    int32_t threads;
    bool lacks_lanes; /* The first case could not be simulated in them. */
} Study;

/* ---- Planning ---- */

/* Each setting of the rules' own figures is compiled apart, and kept until the end. */
static bool check_versions(const Study *study) {
    size_t versions = 1;
    for (int32_t i = 0; i < study->report->sweep_count; i++) {
        const rulec_sweep *sweep = &study->report->sweeps[i];
        if (!rulec_parameter_at(study->entry, sweep->name)) versions *= sweep->count;
    }
    if (versions <= MOST_VERSIONS) return true;
    rulec_misuse(study->job, "the sweeps make more than the limit of 1,000 versions of the rules");
    return rulec_hint(study->job, "take fewer values, or make the figure a parameter");
}

static bool read_sweeps(Study *study) {
    rulec_job *job = study->job;
    rulec_report *report = study->report;
    rulec_words words = study->request->sweeps;
    report->sweep_count = words.count;
    report->sweeps = arena_array(&job->arena, (size_t)words.count, sizeof *report->sweeps);
    study->swept = arena_array(&job->arena, (size_t)words.count, sizeof *study->swept);
    for (int32_t i = 0; i < words.count && !job->failed; i++) {
        if (!rulec_read_sweep(job, study->entry, words.items[i], &report->sweeps[i], &study->swept[i])) return false;
        for (int32_t j = 0; j < i; j++) {
            if (strcmp(report->sweeps[j].name, report->sweeps[i].name) == 0)
                return rulec_misuse(job, "`%s` is swept twice", report->sweeps[i].name);
        }
    }
    return !job->failed && rulec_lay_out_cases(job, report) && check_versions(study);
}

static Version *make_version(Study *study, rulec_words settings) {
    rulec_job *job = study->job;
    const rulec_host *host = job->host;
    Version *version = arena_array(&job->arena, 1, sizeof *version);
    if (!version) return NULL;
    rulec_variant variant = {study->entry->name, {0}, settings};
    for (int32_t i = 0; !study->queries.are_fields && i < study->queries.expressions.count; i++)
        rulec_add_word(job, &variant.expressions, study->queries.expressions.items[i]);
    if (variant.expressions.count && study->purpose.text)
        rulec_add_word(job, &variant.expressions, study->purpose.text);
    version->host = variant.expressions.count || settings.count ? host->hooks->vary(job, &variant) : host;
    if (!version->host) return NULL;
    version->entry = rulec_entry_named(version->host->ruleset, study->entry->name);
    if (study->purpose.text && !rulec_find_goal(job, &study->purpose, version->host, version->entry, &version->goal))
        return NULL;
    return rulec_find_parts(job, &study->queries, version->entry, study->request->mean, &version->parts) ? version
                                                                                                         : NULL;
}

static bool blame_case(const Study *study, size_t place) {
    if (!study->report->sweep_count) return false;
    return rulec_locate_failure(study->job, "with %s", rulec_case_name(study->job, study->report, place));
}

/* Cases that differ only in their arguments share the version of the first of them. */
static bool plan_task(Study *study, size_t place) {
    rulec_job *job = study->job;
    rulec_words arguments = {0}, settings = {0};
    size_t first_alike = place;
    for (int32_t i = 0; i < study->report->sweep_count; i++) {
        const rulec_sweep *sweep = &study->report->sweeps[i];
        size_t level = place / sweep->stride % sweep->count;
        bool is_argument = rulec_parameter_at(study->entry, sweep->name) != NULL;
        if (is_argument) first_alike -= level * sweep->stride;
        rulec_add_word(job, is_argument ? &arguments : &settings,
                       arena_printf(&job->arena, "%s=%s", sweep->name, study->swept[i].items[level]));
    }
    Task *task = &study->tasks[place];
    task->version = first_alike < place ? study->tasks[first_alike].version : make_version(study, settings);
    if (!task->version) return false;
    task->version->case_count++;
    /* An argument may call a formula, which must be that of this version of the rules. */
    const rulec_host *host = job->host;
    job->host = task->version->host;
    task->frame = rulec_read_arguments(job, study->request, task->version->entry, arguments);
    job->host = host;
    return task->frame != NULL;
}

/* What takes time to make is left until every argument has been read. */
static bool equip(const Study *study, Version *version) {
    const rulec_host *host = version->host;
    const rulec_request *request = study->request;
    if (!request->plain || request->best)
        version->program = host->hooks ? host->hooks->odds(host, study->entry->name) : host->odds;
    return request->trials || version->program || rulec_misuse(study->job, "this program was built without exact odds");
}

static const char *title_of(const Study *study) {
    Buffer title = {.arena = &study->job->arena};
    rulec_words arguments = study->request->assignments;
    buffer_add(&title, study->request->title ? study->request->title : study->entry->name);
    for (int32_t i = 0; i < arguments.count; i++) buffer_printf(&title, "%s%s", i ? ", " : ": ", arguments.items[i]);
    return buffer_text(&title);
}

/* FNV-1a, over all that shards of one study must have in common and do not spell out. */
static uint64_t identify(const Study *study) {
    uint64_t hash = study->request->plain;
    for (const Task *task = study->tasks; task < study->tasks + study->report->case_count; task++) {
        Buffer text = {.arena = &study->job->arena};
        const rulec_entry *entry = task->version->entry;
        buffer_printf(&text, "%s %s", task->version->host->ruleset->hash, entry->name);
        for (const rulec_field *field = entry->frame->fields; field < entry->frame->fields + entry->parameter_count;
             field++)
            rulec_say_json(&text, field->type, rulec_at(task->frame, field->offset));
        const rulec_request *request = study->request;
        if (request->best) {
            buffer_printf(&text, "%s;%s;%s;%" PRIu64, request->best, request->as ? request->as : "",
                          request->against ? request->against : "", request->playouts);
        }
        for (int32_t i = 0; i < request->without.count; i++) buffer_printf(&text, ";%s", request->without.items[i]);
        for (size_t i = 0; i < text.length; i++) hash = (hash ^ (uint8_t)text.text[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

/* The goal is compiled with the queries, if any of them needs it. */
static bool plan_best_play(Study *study) {
    rulec_purpose *purpose = &study->purpose;
    if (!rulec_read_purpose(study->job, study->request, study->entry, purpose)) return false;
    if (!purpose->text) return true;
    if (study->request->wants_charts && study->report->sweep_count)
        return rulec_misuse(study->job, "a chart is of one game, so `--chart` does not go with `--for`");
    study->queries.are_fields &= purpose->is_field;
    if (!study->queries.are_fields) purpose->goal.part.type = NULL;
    return true;
}

static bool plan(Study *study) {
    rulec_job *job = study->job;
    rulec_report *report = study->report;
    if (!read_sweeps(study) || !rulec_read_queries(job, study->request, study->entry, &study->queries)) return false;
    if (!plan_best_play(study)) return false;
    study->tasks = arena_array(&job->arena, report->case_count, sizeof *study->tasks);
    if (!study->tasks) return false;
    for (size_t i = 0; i < report->case_count; i++)
        if (!plan_task(study, i)) return false;

    rulec_parts parts = study->tasks[0].version->parts;
    report->title = title_of(study);
    report->is_chosen = study->queries.are_named && parts.count == study->queries.names.count;
    report->given = study->queries.given;
    report->column_count = parts.count - (report->given != NULL);
    report->columns = arena_array(&job->arena, (size_t)report->column_count, sizeof *report->columns);
    for (int32_t i = 0; report->columns && i < report->column_count; i++)
        report->columns[i] = (rulec_column){parts.items[i].name, rulec_measure_of(parts.items[i].type)};
    if (job->failed || (study->request->top && !rulec_check_rankable(job, report))) return false;
    if (study->request->shard) report->identity = identify(study);
    for (size_t i = 0; i < report->case_count && !job->failed; i++) equip(study, study->tasks[i].version);
    return !job->failed;
}

/* ---- From a distribution to a case ---- */

typedef struct {
    const rulec_type *type;
    const void *value;
    size_t row;
} Cell;

static int compare_cells(const void *left, const void *right) {
    const Cell *a = left, *b = right;
    return rulec_compare(a->type, a->value, b->value);
}

/* `cells` has a column's value in each row of the case. */
static bool find_levels(const Study *study, rulec_case *answer, int32_t column, Cell *cells) {
    size_t count = answer->row_count, distinct = 0;
    if (column > 0) qsort(cells, count, sizeof *cells, compare_cells);
    for (size_t i = 0; i < count; i++) {
        size_t row = cells[i].row;
        if (!distinct || compare_cells(&cells[distinct - 1], &cells[i]) != 0) cells[distinct++] = cells[i];
        answer->rows[row * (size_t)study->report->column_count + (size_t)column] = (uint32_t)(distinct - 1);
    }
    rulec_level *levels = arena_array(&study->job->arena, distinct, sizeof *levels);
    for (size_t i = 0; levels && i < distinct; i++)
        levels[i] = rulec_level_of(study->job, cells[i].type, cells[i].value, study->request->shard != 0);
    answer->margins[column] = (rulec_margin){.levels = levels, .count = distinct};
    return levels != NULL;
}

/* `kept` has the place in `found` of each row that met the condition. */
static bool weigh(const Study *study, const rulec_distribution *found, const size_t *kept, rulec_case *answer) {
    rulec_job *job = study->job;
    size_t count = answer->row_count;
    if (study->request->trials) {
        answer->counts = arena_array(&job->arena, count, sizeof *answer->counts);
        for (size_t i = 0; answer->counts && i < count; i++) answer->counts[i] = found->counts[kept[i]];
        return answer->counts && rulec_weigh_counts(job, answer);
    }
    answer->probabilities = arena_array(&job->arena, count, sizeof *answer->probabilities);
    if (found->fractions) answer->fractions = arena_array(&job->arena, count, sizeof *answer->fractions);
    if (job->failed) return false;
    answer->left_out = found->left_out;
    for (size_t i = 0; i < count; i++) {
        answer->probabilities[i] = found->probabilities[i];
        if (found->fractions) answer->fractions[i] = arena_printf(&job->arena, "%s", found->fractions[i]);
    }
    return !job->failed;
}

static bool record_mean(const Study *study, rulec_case *answer) {
    rulec_job *job = study->job;
    rulec_level *level = arena_array(&job->arena, 1, sizeof *level);
    answer->rows = arena_array(&job->arena, 1, sizeof *answer->rows);
    answer->probabilities = arena_array(&job->arena, 1, sizeof *answer->probabilities);
    answer->margins = arena_array(&job->arena, 1, sizeof *answer->margins);
    if (!level || !answer->margins) return false;
    *level = rulec_level_of(job, rulec_int_type(), &(int32_t){0}, false);
    *answer->margins = (rulec_margin){level, 1, true, answer->play->value, .exact_mean = answer->play->fraction};
    answer->has_only_mean = true;
    answer->row_count = 1;
    answer->given = 1;
    return !job->failed;
}

static bool record(const Study *study, const Task *task, rulec_case *answer) {
    rulec_job *job = study->job;
    if (answer->play && !task->found.row) return record_mean(study, answer);
    const rulec_distribution *found = &task->found;
    int32_t columns = study->report->column_count;
    size_t *kept = arena_array(&job->arena, found->count, sizeof *kept);
    Cell *cells = arena_array(&job->arena, found->count, sizeof *cells);
    answer->trials = task->trials;
    answer->given = task->given;
    answer->rows = arena_array(&job->arena, found->count, (size_t)columns * sizeof *answer->rows);
    answer->margins = arena_array(&job->arena, (size_t)columns, sizeof *answer->margins);
    if (!kept || !cells || !answer->rows || !answer->margins) return false;
    /* The solver has applied the condition already. */
    bool has_condition = study->report->given && study->request->trials;
    for (size_t i = 0; i < found->count; i++) {
        const char *row = rulec_at(found->rows, i * found->row->size);
        if (!has_condition || row[found->row->fields[columns].offset]) kept[answer->row_count++] = i;
    }
    for (int32_t column = 0; column < columns && answer->row_count; column++) {
        const rulec_field *field = &found->row->fields[column];
        for (size_t i = 0; i < answer->row_count; i++)
            cells[i] = (Cell){field->type, rulec_at(found->rows, kept[i] * found->row->size + field->offset), i};
        if (!find_levels(study, answer, column, cells)) return false;
    }
    return weigh(study, found, kept, answer);
}

/* In a sweep, an action that is illegal for some arguments leaves a gap. Any other fault ends the study. */
static bool take_fault(const Study *study, size_t place, const rulec_fault *fault) {
    if (fault->status == RULEC_REFUSED && study->report->sweep_count) {
        study->report->cases[place].refusal = arena_printf(&study->job->arena, "%s", fault->message);
        return true;
    }
    rulec_fail_with(study->job, fault);
    if (study->purpose.text) rulec_explain_best_failure(study->job, &study->player);
    return blame_case(study, place);
}

/* ---- Exact odds ---- */

static rulec_question question_for(const Study *study, const Task *task) {
    const Version *version = task->version;
    return (rulec_question){.entry = version->entry,
                            .frame = task->frame,
                            .parts = version->parts.items,
                            .part_count = version->parts.count,
                            .memory_limit = study->request->memory_limit};
}

static uint64_t share_of_memory(const Study *study, int32_t sharers) {
    uint64_t limit = study->request->memory_limit;
    return (limit ? limit : UINT64_C(2) << 30) / (uint64_t)sharers;
}

static bool is_followed(const rulec_request *request) { return request->progress || request->caller; }

static bool tell_progress(const rulec_request *request, double done) {
    return (!request->progress || request->progress(done)) &&
           (!request->caller || request->caller->goes_on(request->caller));
}

static bool odds_progress(void *user, uint64_t work) {
    const Study *study = user;
    size_t count = study->report->case_count;
    double allowed = (double)rulec_work_limit(study->request->memory_limit);
    return tell_progress(study->request, count > 1 ? (double)study->current / (double)count : -(double)work / allowed);
}

static rulec_player *player_for(Study *study, const Task *task, rulec_question question) {
    const Version *version = task->version;
    study->player = (rulec_player){study->request, &study->purpose, version->host, version->program,
                                   question,       version->goal,   .exact = NULL};
    return &study->player;
}

static void solve(Study *study, size_t place, int32_t sharers, bool is_caller, rulec_fault *fault) {
    Task *task = &study->tasks[place];
    const rulec_odds_program *program = task->version->program;
    rulec_question question = question_for(study, task);
    if (sharers > 1) question.memory_limit = share_of_memory(study, sharers);
    if (is_caller && is_followed(study->request)) {
        study->current = place;
        question.progress = odds_progress;
        question.user = study;
        odds_progress(study, 0);
    }
    double *given = study->report->given ? &task->given : NULL;
    Solving solving = {.given = given, .work = &study->report->cases[place].work};
    task->given = 1;
    if (study->purpose.text) {
        rulec_words asked = study->queries.expressions;
        bool only_goal =
            asked.count == 1 && question.part_count == 1 && strcmp(asked.items[0], study->purpose.text) == 0;
        task->status = rulec_solve_best(study->job, player_for(study, task, question), only_goal, given, &task->found,
                                        &study->report->cases[place], fault);
        task->is_done = task->status == RULEC_OK;
        return;
    }
    task->status = study->request->fractions
                       ? study->job->host->hooks->solve_exactly(program, &question, given, &task->found, fault)
                       : rulec_odds_solve(program, &question, solving, &task->found, fault);
    task->is_done = task->status == RULEC_OK;
}

static bool solve_in_company(void *user, size_t place, int32_t worker) {
    Study *study = user;
    rulec_fault fault;
    solve(study, place, study->threads, worker == 0, &fault);
    return study->tasks[place].status == RULEC_OK || study->tasks[place].status == RULEC_REFUSED;
}

/* Threads share the memory limit. A case that failed among them is tried again alone, which also gives its fault. */
static bool solve_all(Study *study) {
    size_t count = study->report->case_count;
    study->threads = study->request->threads;
    if (count > 1 && !study->threads) study->threads = rulec_core_count();
    if ((size_t)study->threads > count) study->threads = (int32_t)count;
    if (study->threads > 1 && !study->purpose.text) rulec_parallel(study->threads, count, solve_in_company, study);
    for (size_t place = 0; place < count; place++) {
        Task *task = &study->tasks[place];
        rulec_fault fault;
        if (!task->is_done) solve(study, place, 1, true, &fault);
        if (task->is_done ? !record(study, task, &study->report->cases[place]) : !take_fault(study, place, &fault))
            return false;
    }
    return true;
}

/* ---- Simulation ---- */

static bool sim_progress(void *user, uint64_t trials) {
    const Study *study = user;
    const rulec_request *request = study->request;
    double share = (double)trials * (request->shard ? request->shard_count : 1) / (double)request->trials;
    return tell_progress(request, ((double)study->current + share) / (double)study->report->case_count);
}

static const rulec_entry *compile_if_worthwhile(void *user, double steps) {
    const Study *study = user;
    Version *version = study->tasks[study->current].version;
    const char *name = study->entry->name;
    version->is_native = study->request->plain || steps * (double)version->case_count > MOST_EVALUATED_STEPS;
    if (version->is_native) version->entry = rulec_entry_named(version->host->hooks->native(version->host, name), name);
    return version->entry;
}

/* Every case has the same seed, so that chance blurs the differences between them less. */
static rulec_study trials_for(Study *study, const Task *task, bool is_caller) {
    const rulec_request *request = study->request;
    rulec_study trials = {.question = question_for(study, task),
                          .seed = request->seed,
                          .trials = request->trials,
                          .step_limit = request->step_limit,
                          .threads = request->threads,
                          .shard = request->shard,
                          .shard_count = request->shard_count,
                          .plain = request->plain};
    if (is_followed(request) && is_caller) trials.question.progress = sim_progress;
    if (is_caller) study->current = (size_t)(task - study->tasks);
    trials.question.user = study;
    return trials;
}

static const rulec_entry *play_none(void *user, double steps) {
    (void)user, (void)steps;
    return NULL;
}

/* Planning takes one thread, so cases that are planned apart are run side by side. One that must be played a trial at
 * a time, or that fails, is left to be tried alone. */
static bool simulate_in_company(void *user, size_t item, int32_t worker) {
    Study *study = user;
    Task *task = &study->tasks[1 + item];
    rulec_study trials = trials_for(study, task, worker == 0);
    trials.threads = 1;
    trials.question.memory_limit = share_of_memory(study, study->threads);
    rulec_tally tally;
    rulec_fault fault;
    rulec_pace pace = {.hasten = play_none};
    task->status = rulec_simulate_paced(task->version->program, &trials, &pace, &tally, &fault);
    study->report->cases[1 + item].work = pace.work;
    if (task->status == RULEC_STOPPED) rulec_distribution_free(&tally.outcomes);
    task->is_done = task->status == RULEC_OK;
    task->found = tally.outcomes;
    task->trials = tally.trials;
    return (task->is_done || task->status == RULEC_REFUSED) && (worker != 0 || sim_progress(study, trials.trials));
}

static bool simulate(Study *study, size_t place) {
    Task *task = &study->tasks[place];
    if (task->is_done) return record(study, task, &study->report->cases[place]);
    rulec_study trials = trials_for(study, task, true);
    rulec_tally tally = {0};
    rulec_fault fault;
    const Version *version = task->version;
    rulec_pace pace = {version->host->hooks && !version->is_native ? compile_if_worthwhile : NULL, study->lacks_lanes,
                       0};
    task->status = study->purpose.text ? rulec_simulate_best(study->job, player_for(study, task, trials.question),
                                                             &trials, &tally, &study->report->cases[place], &fault)
                                       : rulec_simulate_paced(version->program, &trials, &pace, &tally, &fault);
    study->report->cases[place].work = pace.work;
    if (place == 0) study->lacks_lanes = pace.lacks_lanes;
    task->is_done = task->status == RULEC_OK || task->status == RULEC_STOPPED;
    if (task->is_done) {
        task->found = tally.outcomes;
        task->trials = tally.trials;
        study->report->stopped = task->status == RULEC_STOPPED;
        return record(study, task, &study->report->cases[place]);
    }
    if (take_fault(study, place, &fault)) return true;
    if (!tally.failed_trial) return false;
    return rulec_hint(study->job,
                      "to watch such a trial, `run` with the same arguments and `--seed %" PRIu64 " --explain`",
                      tally.failed_seed);
}

static bool simulate_all(Study *study) {
    rulec_report *report = study->report;
    const rulec_request *request = study->request;
    study->threads = request->threads ? request->threads : rulec_core_count();
    for (size_t place = 0; place < report->case_count; place++) {
        bool has_company = study->threads > 1 && report->case_count > 2 * (size_t)study->threads;
        if (place == 1 && has_company && !report->stopped && !study->lacks_lanes && !request->plain && !request->best)
            rulec_parallel(study->threads, report->case_count - 1, simulate_in_company, study);
        if (place > 0 && !report->stopped)
            report->stopped = !tell_progress(request, (double)place / (double)report->case_count);
        if (report->stopped && !study->tasks[place].is_done) break;
        if (!simulate(study, place)) return false;
    }
    return true;
}

bool rulec_work_out_cases(rulec_job *job, const rulec_request *request, rulec_report *report) {
    *report = (rulec_report){.mean = request->mean, .trials = request->trials, .seed = request->seed};
    Study study = {.job = job, .request = request, .entry = rulec_find_entry(job, request->name), .report = report};
    if (!study.entry) return false;
    if (request->fractions && !job->host->hooks) {
        rulec_misuse(job, "this program has no exact fractions");
        return rulec_hint(job, "`rulec odds` has them");
    }
    bool answered = plan(&study) && (request->trials ? simulate_all(&study) : solve_all(&study));
    for (size_t i = 0; study.tasks && i < report->case_count; i++)
        if (study.tasks[i].is_done) rulec_distribution_free(&study.tasks[i].found);
    return answered && !job->failed && rulec_check_purpose_met(job, &study.purpose);
}

bool rulec_answer_study(rulec_job *job, const rulec_request *request, rulec_report *report) {
    return (request->within > 0 ? rulec_simulate_within : rulec_work_out_cases)(job, request, report) &&
           (request->shard || rulec_check_answered(job, report)) &&
           (!request->top || rulec_rank_cases(job, report, request->top));
}
