#include "compiler/commands/tune_text.h"

#include "toolkit/cli/columns.h"
#include "toolkit/service/show.h"
#include <math.h>

enum { MOST_MISSES = 6, MOST_PULLS = 3, STEP_BAR_WIDTH = 20 };

/* `size` is that of the largest figure beside it. */
static const char *show_amount(rulec_job *job, double value, bool is_chance, double size) {
    if (isnan(value)) return "-";
    return is_chance ? rulec_percent(job, value, 1) : rulec_fixed(job, value, rulec_decimals_for(size));
}

static const char *show_level(const Figure *figure, int level) {
    const char *text = figure->levels.items[level].text;
    return text ? text : "-";
}

/* ---- Steps ---- */

static void say_steps(Buffer *out, const Tuning *tuning) {
    rulec_job *job = job_of(out);
    double largest = 0;
    FOR_EACH(step, tuning->steps) largest = fmax(largest, fabs(step->change));
    rulec_words cells = {0};
    rulec_split(job, tuning->is_chance ? "figure,old,new,points," : "figure,old,new,change,", &cells);
    FOR_EACH(step, tuning->steps) {
        const Figure *figure = &tuning->figures[step->figure];
        const char *amount = tuning->is_chance ? rulec_fixed(job, 100 * fabs(step->change), 1)
                                               : rulec_fixed(job, fabs(step->change), rulec_decimals_for(largest));
        rulec_add_word(job, &cells, figure->name);
        rulec_add_word(job, &cells, show_level(figure, figure->today));
        rulec_add_word(job, &cells, show_level(figure, step->level));
        rulec_add_word(job, &cells,
                       arena_printf(&job->arena, "%s%s",
                                    step->change < 0   ? "-"
                                    : step->change > 0 ? "+"
                                                       : "",
                                    amount));
        rulec_add_word(job, &cells, largest > 0 ? rulec_bar(job, fabs(step->change) / largest, STEP_BAR_WIDTH) : "");
    }
    buffer_printf(out, "\nwhat a step does to the %s\n", tuning->measure);
    rulec_say_columns(out, cells, "lrrrl");
}

/* ---- The best setting ---- */

static void say_figures(Buffer *out, const Tuning *tuning) {
    rulec_job *job = job_of(out);
    rulec_words cells = {0};
    rulec_split(job, "figure,old,new,", &cells);
    for (int i = 0; i < tuning->figure_count; i++) {
        const Figure *figure = &tuning->figures[i];
        int level = tuning->levels[i];
        bool is_number = figure->type->kind == RULEC_INT || figure->type->kind == RULEC_NUMBER;
        bool is_at_end = is_number && figure->count > 2 && (level == 0 || level == figure->count - 1);
        rulec_add_word(job, &cells, figure->name);
        rulec_add_word(job, &cells, figure->is_given ? show_level(figure, figure->today) : "-");
        rulec_add_word(job, &cells, show_level(figure, level));
        rulec_add_word(job, &cells,
                       !figure->is_read                                                ? "(no case reads it)"
                       : is_at_end && level != figure->today && tuning->after.miss > 0 ? "(the end of its range)"
                                                                                       : "");
    }
    buffer_add(out, "\n");
    rulec_say_columns(out, cells, "lrrl");
}

static bool are_chances(const Standing *standing) {
    FOR_EACH(finding, standing->findings) {
        if (!finding->is_chance) return false;
    }
    return true;
}

static void say_miss(Buffer *out, const Tuning *tuning) {
    rulec_job *job = job_of(out);
    bool is_chance = are_chances(&tuning->after);
    double size = fmax(tuning->before.miss, tuning->after.miss);
    buffer_printf(out, "\nmiss%s: ", tuning->after.findings.count > 1 ? " (root mean square)" : "");
    if (!isnan(tuning->before.miss))
        buffer_printf(out, "%s before, ", show_amount(job, tuning->before.miss, is_chance, size));
    buffer_printf(out, "%s after\n", show_amount(job, tuning->after.miss, is_chance, size));
    if (tuning->is_confirmed) {
        buffer_printf(out, "That is on a fresh seed; in the search it was %s. ",
                      show_amount(job, tuning->searched_miss, is_chance, size));
        buffer_printf(out, "The 95%% intervals reach %s.\n", show_amount(job, tuning->after.reach, is_chance, size));
    }
    if (tuning->after.miss == 0) buffer_add(out, "Every aim is met.\n");
    if (tuning->is_stopped)
        buffer_add(out, "This is the best that was found before the search was stopped.\n");
    else if (tuning->after.miss > 0 && !tuning->trials)
        buffer_add(out, tuning->is_proved ? "No setting does better.\n"
                                          : "This is the best that was found; more `--effort` might do better.\n");
}

/* The finding that misses most, of those not yet listed; or -1. Mirror images keep their order. */
static int worst_unlisted(const Standing *standing, const bool *is_listed) {
    int worst = -1;
    for (int i = 0; i < standing->findings.count; i++) {
        double least = worst < 0 ? 0 : standing->findings.items[worst].miss + 1e-9;
        if (!is_listed[i] && standing->findings.items[i].miss > least) worst = i;
    }
    return worst;
}

static void say_worst(Buffer *out, const Tuning *tuning) {
    rulec_job *job = job_of(out);
    const Standing *after = &tuning->after;
    bool *is_listed = arena_array(&job->arena, (size_t)after->findings.count + 1, sizeof *is_listed);
    int missing = 0;
    double size = 0;
    for (int i = 0; i < after->findings.count; i++) {
        missing += after->findings.items[i].miss > 0;
        size = fmax(size, fmax(fabs(after->findings.items[i].value), fabs(tuning_old_value(tuning, i))));
    }
    if (!is_listed || (!missing && after->findings.count != 1)) return;
    rulec_words cells = {0};
    rulec_split(job,
                missing > MOST_MISSES ? "furthest from the aim,old,new"
                : missing             ? "still missing,old,new"
                                      : ",old,new",
                &cells);
    for (int listed = 0; listed < MOST_MISSES && (listed < missing || !listed); listed++) {
        int worst = missing ? worst_unlisted(after, is_listed) : 0;
        const Finding *finding = &after->findings.items[worst];
        is_listed[worst] = true;
        rulec_add_word(job, &cells, finding->name);
        rulec_add_word(job, &cells, show_amount(job, tuning_old_value(tuning, worst), finding->is_chance, size));
        rulec_add_word(job, &cells, show_amount(job, finding->value, finding->is_chance, size));
    }
    buffer_add(out, "\n");
    rulec_say_columns(out, cells, "lrr");
    if (missing > MOST_MISSES) buffer_printf(out, "  (--json lists the other %d)\n", missing - MOST_MISSES);
}

static void say_pulls(Buffer *out, const Tuning *tuning) {
    if (tuning->pulls.count) buffer_add(out, "\nThese cases pull against each other:\n");
    for (int i = 0; i < tuning->pulls.count && i < MOST_PULLS; i++) {
        const Pull *pull = &tuning->pulls.items[i];
        const Figure *figure = &tuning->figures[pull->figure];
        const char *move = arena_printf(out->arena, "%s=%s", figure->name, show_level(figure, pull->level));
        buffer_printf(out, "  %s would help %s\n  ", move, pull->helped.name);
        rulec_say_padded(out, "but", rulec_width(move) + rulec_width(" would"));
        buffer_printf(out, " hurt %s\n", pull->hurt.name);
    }
}

void say_tuning(Buffer *out, const Tuning *tuning, const char *aim) {
    int count = tuning->after.findings.count;
    buffer_printf(out, "%s\n", tuning->title);
    if (aim) buffer_printf(out, "aim: %s for the %s", aim, tuning->measure);
    if (aim) buffer_printf(out, count > 1 ? ", in each of %d cases\n" : "\n", count);
    if (!aim && tuning->levels)
        buffer_printf(out, "aim: the %d expectation%s of its examples\n", count, count == 1 ? "" : "s");
    if (tuning->trials)
        buffer_printf(out, "%s trials a case, seed %" PRIu64 "\n", rulec_show_count(job_of(out), tuning->trials),
                      tuning->seed);
    if (!tuning->levels) {
        say_steps(out, tuning);
        return;
    }
    say_figures(out, tuning);
    say_miss(out, tuning);
    say_worst(out, tuning);
    say_pulls(out, tuning);
}

void say_tuning_notes(Buffer *out, const Tuning *tuning) {
    if (tuning->left_out)
        buffer_printf(out, "rulec: note: %d case%s no answer with today's figures, and so no aim\n", tuning->left_out,
                      tuning->left_out == 1 ? " has" : "s have");
    if (tuning->ruled_out) buffer_printf(out, "rulec: note: some settings were ruled out, as %s\n", tuning->ruled_out);
    FOR_EACH(title, tuning->broken)
        buffer_printf(out, "rulec: warning: the new figures break the example \"%s\"\n", *title);
}
