/* lanes.c: holds trials in lanes against exact odds, and where there are none, against trials in the evaluator. */
#include "toolkit/sim/lanes/lanes.h"

#include "compiler/odds/odds.h"
#include "runtime/value.h"
#include "tests/random/frames.h"
#include "tests/random/simulator.h"
#include "toolkit/solver/distribution.h"
#include <inttypes.h>
#include <math.h>

enum { PLANNING = 50000000, PATIENCE = 20000, TRIALS = 3000, PLAYED = 400, FRAMES_OF_EACH = 2 };

/* Gives the outcomes, if `run` ends well. */
static rulec_tally play(const Trial *trial, Lanes *lanes, const rulec_study *study, LanesRun *run) {
    const rulec_question *question = &study->question;
    rulec_field *fields = NEW_ARRAY(trial->arena, rulec_field, question->part_count + 1);
    rulec_type row = rulec_row_type(question->parts, question->part_count, fields);
    Counter counter = {.parts = question->parts, .row = &row, .memory_limit = question->memory_limit};
    rulec_tally tally = {0};
    run->patience = PATIENCE;
    lanes_play(lanes, study, &counter, run);
    if (run->ending == LANES_FINISHED && !counter_finish(&counter, &tally.outcomes, &tally.trials))
        run->ending = LANES_LACK_MEMORY;
    counter_free(&counter);
    return tally;
}

__attribute__((noreturn)) static void wrong(const Trial *trial, const rulec_question *question, const char *kind) {
    convict(trial, "%s\n%s\n", kind, show_call(trial, question->entry, question->frame));
}

static bool are_same_counts(const rulec_distribution *a, const rulec_distribution *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        same = a->counts[i] == b->counts[i] &&
               rulec_equal(a->row, rulec_at(a->rows, i * a->row->size), rulec_at(b->rows, i * b->row->size));
    }
    return same;
}

/* Plays the trials as usual, and again with neither AVX2 nor guesses. False if lanes cannot play them at all. */
static bool play_both_ways(const Trial *trial, const rulec_odds_program *program, const rulec_study *study,
                           rulec_tally *tally, LanesRun *run) {
    Lanes *lanes = lanes_plan(program, &study->question, PLANNING);
    trial->charge.tally->in_lanes += lanes != NULL;
    trial->charge.tally->not_in_lanes += lanes == NULL;
    if (!lanes) return false;
    LanesRun other = {.is_portable = true, .is_wide = true};
    *run = (LanesRun){0};
    *tally = play(trial, lanes, study, run);
    rulec_tally again = play(trial, lanes, study, &other);
    if (run->ending != other.ending || !are_same_counts(&tally->outcomes, &again.outcomes))
        wrong(trial, &study->question, "lanes give other counts when they are wide and portable");
    rulec_distribution_free(&again.outcomes);
    lanes_free(lanes);
    return true;
}

void compare_lanes_with_odds(const Trial *trial, const rulec_odds_program *program, const rulec_question *question,
                             const rulec_distribution *odds) {
    rulec_study study = {.question = *question, .seed = 1, .trials = TRIALS, .threads = 1};
    rulec_tally tally;
    LanesRun run;
    if (!play_both_ways(trial, program, &study, &tally, &run) || run.ending == LANES_RAN_LONG) return;
    if (run.ending != LANES_FINISHED) wrong(trial, question, "lanes fault where the odds do not");
    check_counts(trial, &study, &tally, odds, " in lanes");
    rulec_distribution_free(&tally.outcomes);
}

/* ---- Against the evaluator ---- */

/* A part of an outcome with one of its values, such as `ours[2].men = 3`, and how often each way of playing gave it. */
typedef struct {
    const char *name;
    double counts[2];
} Feature;

typedef struct {
    const Trial *trial;
    Map by_name;
    VECTOR(Feature *) features;
    int way;
} Survey;

static void note_features(Survey *survey, const char *path, const rulec_type *type, const void *value, uint64_t times) {
    Arena *arena = survey->trial->arena;
    bool is_list = type->kind == RULEC_LIST || type->kind == RULEC_BOUNDED;
    for (int i = 0; type->kind == RULEC_RECORD && i < type->count; i++) {
        const rulec_field *field = &type->fields[i];
        note_features(survey, arena_printf(arena, "%s.%s", path, field->name), field->type,
                      rulec_at(value, field->offset), times);
    }
    for (int i = 0; is_list && i < rulec_count(type, value); i++)
        note_features(survey, arena_printf(arena, "%s[%d]", path, i + 1), type->item, rulec_item(type, value, i),
                      times);
    if (type->kind == RULEC_RECORD) return;
    const char *name = is_list ? arena_printf(arena, "size(%s) = %d", path, rulec_count(type, value))
                               : arena_printf(arena, "%s = %s", path, show_value(survey->trial, type, value));
    Feature *feature = map_get(&survey->by_name, name);
    if (!feature) {
        feature = arena_copy(arena, &(Feature){.name = name}, sizeof *feature);
        map_put(arena, &survey->by_name, name, feature);
        PUSH(arena, survey->features, feature);
    }
    feature->counts[survey->way] += (double)times;
}

static void compare_features(const Trial *trial, const rulec_question *question, const rulec_tally *tallies) {
    Survey survey = {.trial = trial};
    for (survey.way = 0; survey.way < 2; survey.way++) {
        const rulec_distribution *seen = &tallies[survey.way].outcomes;
        for (size_t i = 0; i < seen->count; i++)
            note_features(&survey, "", seen->row, rulec_at(seen->rows, i * seen->row->size), seen->counts[i]);
    }
    FOR_EACH(each, survey.features) {
        const double *counts = (*each)->counts;
        if (is_plausible((uint64_t)counts[0], (counts[0] + counts[1]) / (2 * PLAYED), PLAYED)) continue;
        wrong(trial, question,
              arena_printf(trial->arena, "lanes and the evaluator differ\n%s: %g and %g of %d", (*each)->name,
                           counts[0], counts[1], PLAYED));
    }
}

static bool faults_in_evaluator(rulec_study study, uint64_t trials, rulec_tally *tally) {
    rulec_fault fault;
    study.trials = trials;
    return rulec_simulate(NULL, &study, tally, &fault) != RULEC_OK;
}

/* A fault that only one of the two meets is a finding if it comes too soon in the one, or too late in the other. */
static void compare_on_frame(const Trial *trial, const rulec_odds_program *program, const rulec_question *question) {
    enum { SOON = 8, LATE = 20000 };
    rulec_study study = {.question = *question, .seed = 1, .trials = PLAYED, .threads = 1, .step_limit = PATIENCE};
    rulec_tally tallies[2] = {0};
    LanesRun run;
    if (!play_both_ways(trial, program, &study, &tallies[0], &run)) return;
    rulec_fault fault;
    rulec_status status = rulec_simulate(NULL, &study, &tallies[1], &fault);
    if (run.ending == LANES_FINISHED && status == RULEC_OK) compare_features(trial, question, tallies);
    rulec_distribution_free(&tallies[0].outcomes);
    if (status == RULEC_OK) rulec_distribution_free(&tallies[1].outcomes);

    int faults = 0;
    bool is_missed = run.ending == LANES_FINISHED && status != RULEC_OK && status != RULEC_TOO_MANY_STEPS;
    study.question.part_count = 0;
    for (; is_missed && study.seed <= SOON; study.seed++) {
        if (faults_in_evaluator(study, SOON, &tallies[1]))
            faults++;
        else
            rulec_distribution_free(&tallies[1].outcomes);
    }
    if (2 * faults > SOON) wrong(trial, question, "lanes miss a fault");
    if (run.ending == LANES_FAULTED && status == RULEC_OK && !faults_in_evaluator(study, LATE, &tallies[1]))
        wrong(trial, question, "lanes fault where the evaluator does not");
}

void compare_lanes_with_evaluator(const Trial *trial) {
    const OddsProgram *program = odds_program(trial->workspace, trial->program);
    for (const rulec_entry *entry = trial->rules->entries; entry < trial->rules->entries + trial->rules->entry_count;
         entry++) {
        VECTOR(rulec_field) parts = {0};
        for (int i = 0; i < entry->frame->count; i++) {
            if (entry->frame->fields[i].changes || i == entry->parameter_count)
                PUSH(trial->arena, parts, entry->frame->fields[i]);
        }
        for (uint64_t seed = 0; entry->rolls && parts.count && seed < FRAMES_OF_EACH; seed++) {
            rulec_question question = {entry, frame_random(trial, entry, (Luck){seed}, false), parts.items, parts.count,
                                       .memory_limit = 256 << 20};
            compare_on_frame(trial, &program->tables, &question);
        }
    }
}
