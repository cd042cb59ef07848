/* cases.c: lists the cases to work out, each with the figures that it may read. */
#include "compiler/tune/tuner.h"

#include "compiler/base/label.h"
#include "toolkit/service/study.h"
#include <string.h>

/* ---- The question ---- */

bool lay_out_sweeps(Tuner *tuner, const rulec_entry *entry) {
    rulec_words words = tuner->question.sweeps;
    rulec_report *plan = &tuner->plan;
    plan->sweep_count = words.count;
    plan->sweeps = NEW_ARRAY(tuner->arena, rulec_sweep, words.count);
    tuner->swept = NEW_ARRAY(tuner->arena, rulec_words, words.count);
    for (int i = 0; i < words.count; i++)
        if (!rulec_read_sweep(tuner->job, entry, words.items[i], &plan->sweeps[i], &tuner->swept[i])) return false;
    return rulec_lay_out_cases(tuner->job, plan);
}

rulec_words swept_words(Tuner *tuner, size_t place, bool are_arguments) {
    const rulec_entry *entry = rulec_entry_named(tuner->base->host.ruleset, tuner->question.name);
    rulec_words words = {0};
    for (int i = 0; i < tuner->plan.sweep_count; i++) {
        const rulec_sweep *sweep = &tuner->plan.sweeps[i];
        const char *value = tuner->swept[i].items[place / sweep->stride % sweep->count];
        if ((rulec_parameter_at(entry, sweep->name) != NULL) == are_arguments)
            rulec_add_word(tuner->job, &words, arena_printf(tuner->arena, "%s=%s", sweep->name, value));
    }
    return words;
}

static bool stop_at_once(double done) {
    (void)done;
    return false;
}

/* Has the service read and compile all that a request needs, and work nothing out. */
static bool rehearse(const Tuner *tuner, rulec_job *job, rulec_request request, rulec_report *report) {
    *report = (rulec_report){0};
    request.progress = stop_at_once;
    request.trials = request.trials > 0;
    if (!job->failed && !tuner->system->study(job, &request, report) && report->columns && !job->misused)
        rulec_clear_failure(job);
    return !job->failed;
}

bool check_question(Tuner *tuner) {
    rulec_job *job = tuner->job;
    Tuning *tuning = tuner->tuning;
    rulec_report report;
    rulec_request request = request_for(tuner, job, &(Case){CASE_SWEPT, .name = ""}, tuner->today);
    request.sweeps = tuner->question.sweeps;
    if (!rehearse(tuner, job, request, &report)) return false;
    if (report.column_count != 1) {
        rulec_misuse(job, "`tune` takes the mean of one number or condition, and here there are %d",
                     report.column_count);
        return rulec_hint(job, "say which, as in `--of %s`", report.columns[0].name);
    }
    Buffer title = {.arena = tuner->arena};
    buffer_add(&title, request.name);
    for (int i = 0; i < tuner->question.assignments.count; i++)
        buffer_printf(&title, "%s%s", i ? ", " : ": ", tuner->question.assignments.items[i]);
    tuning->title = buffer_text(&title);
    tuning->is_chance = report.columns[0].measure == RULEC_CONDITION;
    tuning->measure =
        arena_printf(tuner->arena, "%s of %s%s%s", tuning->is_chance ? "chance" : "mean", report.columns[0].name,
                     report.given ? " given " : "", report.given ? report.given : "");
    return true;
}

/* ---- Scopes ---- */

/* An argument may call a formula that makes a record, with values of which the record shows nothing. */
static bool may_call_formula(const IrProgram *program, const rulec_request *request) {
    bool has_brackets_or_files = request->arguments != NULL;
    for (int i = 0; i < request->assignments.count; i++) {
        const char *value = strchr(request->assignments.items[i], '=');
        has_brackets_or_files |= value && strpbrk(value, "(.");
    }
    FOR_EACH(function, program->functions) {
        const Type *result = (*function)->result;
        if (has_brackets_or_files && (*function)->is_public && (*function)->kind != RULEC_RESOLVER && result &&
            result->kind == RULEC_RECORD && strcmp((*function)->name, request->name) != 0)
            return true;
    }
    return false;
}

/* What is done in the first worker's copy of the rules. Its heap is not the tuner's, so the results are only flags. */
typedef struct {
    const Case *about;
    bool *reads, *copies;
} Look;

/* What the entry's code sees is the same for all cases of a version. */
static const Sight *sight_of_entry(Worker *worker, rulec_job *job, const rulec_request *request) {
    Version *version = worker->version;
    Sight *sight = map_get(&version->sights, request->name);
    rulec_report report;
    if (sight || !rehearse(worker->tuner, job, *request, &report)) return sight;
    bool is_asked = version->asked.hosted && strcmp(request->name, worker->tuner->question.name) == 0;
    const IrProgram *program = (is_asked ? version->asked : version->plain).hosted->compiled.program;
    sight = NEW(&version->arena, Sight);
    *sight = sight_new(&version->arena, worker->tuner, program);
    see_function(sight, ir_find_function(program, request->name));
    map_put(&version->arena, &version->sights, request->name, sight);
    return sight;
}

static void see_varied_arguments(Sight *sight, rulec_job *job, const rulec_entry *entry) {
    for (const Figure *figure = sight->tuner->figures; figure < sight->tuner->figures + sight->tuner->figure_count;
         figure++)
        if (figure->kind == OF_ARGUMENT) see_type(sight, rulec_part_at(job, entry, figure->path).type, false);
}

static void see_call(Worker *worker, rulec_job *job, const Case *about, Arena *arena, Sight *sight) {
    rulec_request request = request_for(worker->tuner, job, about, worker->levels);
    const Sight *own = sight_of_entry(worker, job, &request);
    if (!own) return;
    Version *version = worker->version;
    job->host =
        &(own->program == version->plain.hosted->compiled.program ? version->plain : version->asked).hosted->host;
    const rulec_entry *entry = rulec_entry_named(job->host->ruleset, request.name);
    const void *frame = rulec_read_arguments(job, &request, entry, (rulec_words){0});
    if (!frame) return;
    *sight = sight_branch(arena, own);
    see_arguments(sight, entry->frame, entry->parameter_count, frame);
    if (about->kind != CASE_SWEPT) return;
    see_varied_arguments(sight, job, entry);
    if (!may_call_formula(own->program, &request)) return;
    FOR_EACH(function, own->program->functions) see_function(sight, *function);
    FOR_EACH(type, own->program->types) see_type(sight, *type, false);
}

static void look_at_case(Worker *worker, rulec_job *job, void *user) {
    const Look *look = user;
    Tuner *tuner = worker->tuner;
    Arena arena = heap_arena();
    Sight sight = {0};
    if (!job->failed && look->about->kind == CASE_EXAMPLE) {
        sight = sight_new(&arena, tuner, worker->version->plain.hosted->compiled.program);
        see_function(&sight, sight.program->examples.items[look->about->place]);
    } else if (!job->failed) {
        see_call(worker, job, look->about, &arena, &sight);
    }
    for (int i = 0; sight.reads && i < tuner->figure_count; i++) {
        look->reads[i] = sight.reads[i];
        look->copies[i] |= sight.copies[i];
    }
    if (job->failed) rulec_fail_with(tuner->job, &job->fault);
    arena_free(&arena);
}

static bool add_case(Tuner *tuner, Case about, Look *look) {
    look->about = &about;
    if (!with_trial(tuner->workers, &about, tuner->today, look_at_case, look)) return rulec_fail_for_memory(tuner->job);
    Ints scope = {0};
    for (int i = 0; i < tuner->figure_count; i++)
        if (look->reads[i]) PUSH(tuner->arena, scope, i);
    if (about.kind == CASE_ROW && !scope.count) return !tuner->job->failed;
    FOR_EACH(figure, scope) tuner->figures[*figure].is_read |= about.kind != CASE_ROW;
    PUSH(tuner->arena, tuner->cases, about);
    PUSH(tuner->arena, tuner->scopes, scope);
    return !tuner->job->failed;
}

/* ---- Cases ---- */

static bool add_swept_cases(Tuner *tuner, Look *look) {
    for (size_t place = 0; place < tuner->plan.case_count; place++) {
        Case about = {.kind = CASE_SWEPT,
                      .name = rulec_case_name(tuner->job, &tuner->plan, place),
                      .place = (int)place,
                      .arguments = swept_words(tuner, place, true),
                      .settings = swept_words(tuner, place, false)};
        if (!add_case(tuner, about, look)) return false;
    }
    return true;
}

static bool add_examples(Tuner *tuner, Look *look) {
    const IrProgram *program = tuner->base->compiled.program;
    int rows = tuner->cases.count;
    for (int place = 0; place < program->examples.count; place++) {
        Map aims = {0};
        const IrFunction *example = program->examples.items[place];
        find_aims(tuner->arena, example, &aims);
        if (aims.count && !add_case(tuner, (Case){CASE_EXAMPLE, example->name, .place = place}, look)) return false;
    }
    if (tuner->cases.count > rows) return true;
    rulec_misuse(tuner->job, "no example of `%s` expects anything of a `probability` or a `mean`", program->name);
    return rulec_hint(tuner->job, "write the aims there, or give a NAME and `--aim`");
}

/* Open rules leave the `require`s of their rosters unchecked, as formulas. */
static bool add_rows(Tuner *tuner, Look *look) {
    if (!tuner->open.count) return true;
    FOR_EACH(type, tuner->base->compiled.program->types) {
        const Symbol *symbol = map_get(&tuner->base->compiled.rules->types, (*type)->name);
        bool has_requires = false;
        if ((*type)->rows)
            FOR_EACH(decl, symbol->decls) has_requires |= (*decl)->requires.count > 0;
        const Type *names = (*type)->kind == RULEC_ENUM ? *type : (*type)->key;
        for (int row = 0; has_requires && row < names->count; row++) {
            Case about = {CASE_ROW, names->labels[row], .entry = arena_printf(tuner->arena, ROW_CHECK, (*type)->name)};
            rulec_add_word(tuner->job, &about.arguments, arena_printf(tuner->arena, "row=%s", names->labels[row]));
            if (!add_case(tuner, about, look)) return false;
        }
    }
    return true;
}

static void check_version(Worker *worker, rulec_job *job, void *is_checked) {
    (void)worker;
    *(bool *)is_checked = !job->failed;
}

/* Some rules need a figure's value to pass their checks, as where a `match` covers just that. They stay closed. */
static bool open_rules(Tuner *tuner) {
    for (int i = 0; i < tuner->figure_count; i++) {
        Figure *figure = &tuner->figures[i];
        figure->is_baked = figure->kind != OF_ARGUMENT;
        PUSH(tuner->arena, tuner->open, figure->owner);
    }
    bool is_checked = false;
    if (!with_trial(tuner->workers, &(Case){.name = ""}, tuner->today, check_version, &is_checked))
        return rulec_fail_for_memory(tuner->job);
    if (is_checked) return true;
    tuner->open.count = 0;
    end_workers(tuner);
    start_workers(tuner);
    return true;
}

bool list_cases(Tuner *tuner) {
    int count = tuner->figure_count;
    Look look = {NULL, NEW_ARRAY(tuner->arena, bool, count), NEW_ARRAY(tuner->arena, bool, count)};
    if (!open_rules(tuner) || !add_rows(tuner, &look)) return false;
    if (!(tuner->question.name ? add_swept_cases : add_examples)(tuner, &look)) return false;
    for (int i = 0; i < count; i++) {
        Figure *figure = &tuner->figures[i];
        figure->is_baked &= look.copies[i] || !is_plain_figure(figure->type);
        if (figure->is_baked && figure->has_odd_name)
            return rulec_misuse(tuner->job, "`%s` cannot be varied here, as its row has a `.` or `=` in its name",
                                figure->name);
    }
    return true;
}
