/* findings.c: what is said of a setting: how each aim stands, which pull against each other, and what a step is worth.
 */
#include "compiler/tune/tuner.h"

#include "toolkit/service/show.h"
#include <math.h>
#include <stdlib.h>

static int *copy_levels(const Tuner *tuner, const int *levels) {
    return arena_copy(tuner->arena, levels, (size_t)tuner->figure_count * sizeof *levels);
}

/* ---- Standings ---- */

typedef struct {
    int place;
    Standing *standing; /* Or NULL. */
    bool passes;        /* Aims aside. */
} Replay;

static void replay_example(Worker *worker, rulec_job *job, void *user) {
    Replay *replay = user;
    Reading reading = {0};
    replay->passes = read_example(worker, job, replay->place, &reading, replay->standing);
}

static bool replay(Tuner *tuner, int place, const int *levels, Standing *standing) {
    Replay replay = {place, standing, false};
    if (!with_trial(tuner->workers, &(Case){.name = ""}, levels, replay_example, &replay)) heap_exhausted();
    return replay.passes;
}

static Finding swept_finding(const Tuner *tuner, const Case *about, const Reading *reading) {
    Buffer members = {.arena = tuner->arena};
    buffer_add(&members, "\"for\": {");
    for (int i = 0; i < tuner->plan.sweep_count; i++)
        rulec_open_member(&members, tuner->plan.sweeps[i].name,
                          rulec_swept(&tuner->plan, (size_t)about->place, i)->json);
    buffer_add(&members, "}");
    return (Finding){*about->name ? about->name : tuner->tuning->measure,
                     buffer_text(&members),
                     reading->value,
                     sqrt(reading->squares),
                     tuner->tuning->is_chance,
                     reading->status == RULEC_OK};
}

Standing standing_at(Tuner *tuner, const int *levels) {
    Standing standing = {0};
    double squares = 0, aims = 0;
    for (int place = 0; place < tuner->cases.count; place++) {
        const Case *about = &tuner->cases.items[place];
        const Reading *reading = search_reading(tuner->search, place, levels);
        squares += reading->status == RULEC_OK ? reading->squares : NAN;
        aims += reading->aims;
        standing.reach = fmax(standing.reach, reading->reach);
        if (about->kind == CASE_SWEPT) PUSH(tuner->arena, standing.findings, swept_finding(tuner, about, reading));
        if (about->kind == CASE_EXAMPLE) replay(tuner, about->place, levels, &standing);
    }
    standing.miss = sqrt(squares / fmax(aims, 1));
    return standing;
}

double tuning_old_value(const Tuning *tuning, int finding) {
    if (tuning->before.findings.count != tuning->after.findings.count) return NAN;
    const Finding *old = &tuning->before.findings.items[finding];
    return old->is_known ? old->value : NAN;
}

void find_broken_examples(Tuner *tuner) {
    const IrProgram *program = tuner->base->compiled.program;
    for (int place = 0; place < program->examples.count; place++) {
        if (!replay(tuner, place, tuner->tuning->levels, NULL) && replay(tuner, place, tuner->today, NULL))
            PUSH(tuner->arena, tuner->tuning->broken, program->examples.items[place]->name);
    }
}

/* ---- Pulls ---- */

/* The aims that a move helps most and hurts most. It has no gain unless there are both. */
static Pull pull_between(const Standing *here, const Standing *there) {
    Pull pull = {0};
    double loss = 0;
    for (int i = 0; i < here->findings.count && here->findings.count == there->findings.count; i++) {
        double gain = here->findings.items[i].miss - there->findings.items[i].miss;
        /* A mirror image differs only by rounding, and does not take the place of the first. */
        if (gain > pull.gain + 1e-9) pull = (Pull){.helped = here->findings.items[i], .hurt = pull.hurt, .gain = gain};
        if (-gain <= loss + 1e-9) continue;
        loss = -gain;
        pull.hurt = here->findings.items[i];
    }
    return loss > 0 && !isnan(there->miss) ? pull : (Pull){0};
}

static int largest_gain_first(const void *left, const void *right) {
    const Pull *a = left, *b = right;
    if (fabs(a->gain - b->gain) > 1e-9) return a->gain > b->gain ? -1 : 1;
    return a->figure - b->figure;
}

void find_pulls(Tuner *tuner, const Standing *here) {
    Tuning *tuning = tuner->tuning;
    int *levels = copy_levels(tuner, tuning->levels);
    for (int figure = 0; figure < tuner->figure_count && here->miss > 0; figure++) {
        Pull strongest = {0};
        for (int direction = -1; direction <= 1; direction += 2) {
            levels[figure] = search_neighbour(tuner->search, tuning->levels, figure, direction);
            if (levels[figure] < 0) continue;
            Standing there = standing_at(tuner, levels);
            Pull pull = pull_between(here, &there);
            pull.figure = figure;
            pull.level = levels[figure];
            if (pull.gain > strongest.gain + 1e-9) strongest = pull;
        }
        levels[figure] = tuning->levels[figure];
        if (strongest.gain > 0) PUSH(tuner->arena, tuning->pulls, strongest);
    }
    if (tuning->pulls.count) qsort(tuning->pulls.items, (size_t)tuning->pulls.count, sizeof(Pull), largest_gain_first);
}

/* ---- Steps ---- */

static size_t first_level(const Tuner *tuner, const Case *about) {
    return tuner->plan.sweep_count ? (size_t)about->place / tuner->plan.sweeps->stride : 0;
}

/* Over all match-ups, what a unit gains as the first side it would lose as the second. So a figure's own cases are
 * those whose first sweep brings it in, whatever the others are. If there are none, all that read it are. */
static const bool *own_cases(const Tuner *tuner, int figure) {
    bool *is_foreign = NEW_ARRAY(tuner->arena, bool, tuner->plan.sweep_count ? tuner->plan.sweeps->count : 1);
    bool *is_own = NEW_ARRAY(tuner->arena, bool, tuner->cases.count), has_any = false;
    const Case *cases = tuner->cases.items;
    for (int i = 0; i < tuner->cases.count; i++) {
        is_own[i] = cases[i].kind == CASE_SWEPT && scope_has(tuner->scopes.items[i], figure);
        if (cases[i].kind == CASE_SWEPT && !is_own[i]) is_foreign[first_level(tuner, &cases[i])] = true;
    }
    for (int i = 0; i < tuner->cases.count; i++) has_any |= is_own[i] && !is_foreign[first_level(tuner, &cases[i])];
    for (int i = 0; has_any && i < tuner->cases.count; i++) is_own[i] &= !is_foreign[first_level(tuner, &cases[i])];
    return is_own;
}

static void add_step(Tuner *tuner, int place, const int *levels) {
    const bool *is_own = own_cases(tuner, place);
    Step step = {.figure = place, .level = levels[place]};
    for (int i = 0; i < tuner->cases.count; i++) {
        const Reading *old = search_reading(tuner->search, i, tuner->today),
                      *new = search_reading(tuner->search, i, levels);
        if (new->status != RULEC_OK) return;
        if (!is_own[i]) continue;
        step.change += new->value - old->value;
        step.cases++;
    }
    step.change = fabs(step.change) < 1e-12 ? 0 : step.change / step.cases;
    PUSH(tuner->arena, tuner->tuning->steps, step);
}

/* A number steps to the next level on either side of today's. Anything else steps to each of its other values. */
static bool is_step(const Dial *dial, int level) {
    if (level == dial->today || !dial->amounts) return level != dial->today;
    double today = dial->amounts[dial->today];
    if (dial->amounts[level] > today) return level == 0 || dial->amounts[level - 1] <= today;
    return level == dial->count - 1 || dial->amounts[level + 1] >= today;
}

static int largest_change_first(const void *left, const void *right) {
    const Step *a = left, *b = right;
    if (fabs(a->change - b->change) > 1e-12) return a->change > b->change ? -1 : 1;
    return a->figure != b->figure ? a->figure - b->figure : a->level - b->level;
}

bool rank_steps(Tuner *tuner) {
    Tuning *tuning = tuner->tuning;
    int *levels = copy_levels(tuner, tuner->today);
    for (int place = 0; place < tuner->figure_count; place++) {
        const Figure *figure = &tuner->figures[place];
        if (!figure->is_given || (tuner->dials[place].amounts && !figure->levels.items[figure->today].value)) {
            rulec_misuse(tuner->job, "`%s` is not one value today, so there is no step from it", figure->name);
            return rulec_hint(tuner->job, "give it one, or give `--aim`");
        }
        for (levels[place] = 0; levels[place] < figure->count; levels[place]++) {
            if (is_step(&tuner->dials[place], levels[place]) && search_read(tuner->search, levels))
                add_step(tuner, place, levels);
        }
        levels[place] = figure->today;
    }
    if (tuning->steps.count)
        qsort(tuning->steps.items, (size_t)tuning->steps.count, sizeof(Step), largest_change_first);
    return !tuner->job->failed;
}
