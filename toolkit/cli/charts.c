/* charts.c: a report in the terminal: bars for one case, a grid for two sweeps, and otherwise a table. */
#include "toolkit/cli/columns.h"
#include "toolkit/cli/present.h"
#include "toolkit/plot/bins.h"
#include "toolkit/service/show.h"
#include <math.h>
#include <string.h>

enum { BAR_WIDTH = 40, MOST_BARS = 101, MOST_GRIDS = 4, MOST_CONSTANTS = 3 };

/* ---- One case ---- */

static void say_mean(Buffer *out, const rulec_report *report, const rulec_case *answer, int32_t column) {
    rulec_job *job = job_of(out);
    const rulec_margin *margin = &answer->margins[column];
    rulec_estimate mean = rulec_mean(report, answer, column);
    bool is_chance = report->columns[column].measure == RULEC_CONDITION;
    int decimals = rulec_decimals_for(fmax(fabs(mean.value), margin->deviation));
    while (!is_chance && mean.high > mean.low && (mean.high - mean.low) * pow(10, decimals) < 2 && decimals < 12)
        decimals++;
    const double values[] = {mean.value, mean.low, mean.high};
    const char *texts[3];
    for (int i = 0; i < 3; i++)
        texts[i] = is_chance ? rulec_percent(job, values[i], 2) : rulec_fixed(job, values[i], decimals);
    buffer_printf(out, ": %s %s", is_chance ? "chance" : "mean", texts[0]);
    if (mean.exact) buffer_printf(out, " (%s)", mean.exact);
    if (report->trials) buffer_printf(out, " (95%% interval %s to %s)", texts[1], texts[2]);
    if (!is_chance && !answer->has_only_mean)
        buffer_printf(out, ", deviation %s",
                      rulec_fixed(job, margin->deviation, rulec_decimals_for(margin->deviation)));
    if (margin->levels[0].is_nothing) buffer_add(out, ", where it is not nothing");
}

static void add_bar(rulec_job *job, rulec_words *cells, const rulec_case *answer, const rulec_bin *bin,
                    double tallest) {
    rulec_estimate chance = rulec_chance(answer, bin->probability, NULL);
    const char *interval = arena_printf(&job->arena, "%s to %s", rulec_fixed(job, 100 * chance.low, 2),
                                        rulec_fixed(job, 100 * chance.high, 2));
    rulec_add_word(job, cells, bin->label);
    rulec_add_word(job, cells, answer->counts ? rulec_show_count(job, bin->count) : "");
    rulec_add_word(job, cells, bin->fraction ? bin->fraction : "");
    rulec_add_word(job, cells, rulec_percent(job, bin->probability, 2));
    rulec_add_word(job, cells, answer->counts ? interval : "");
    rulec_add_word(job, cells, bin->at_least < 0 ? "" : rulec_percent(job, bin->at_least, 2));
    rulec_add_word(job, cells,
                   rulec_bar(job, bin->probability / tallest, answer->counts ? BAR_WIDTH * 2 / 3 : BAR_WIDTH));
}

static void say_bars(Buffer *out, const rulec_report *report, const rulec_case *answer, int32_t column) {
    rulec_job *job = job_of(out);
    const rulec_margin *margin = &answer->margins[column];
    rulec_measure measure = report->columns[column].measure;
    bool is_quantity = measure == RULEC_QUANTITY;
    buffer_printf(out, "\n%s", report->columns[column].name);
    if (is_quantity && margin->has_mean) say_mean(out, report, answer, column);
    buffer_add(out, "\n");

    rulec_bins bins = rulec_sort_into_bins(job, margin, measure, answer->fractions ? SIZE_MAX : MOST_BARS, false);
    rulec_words cells = {0};
    const char *headings[] = {"",       answer->counts ? "count" : "",        answer->fractions ? "exactly" : "",
                              "chance", answer->counts ? "95% interval" : "", is_quantity ? "at least" : "",
                              ""};
    for (int32_t i = 0; (is_quantity || answer->counts) && i < COUNT_OF(headings); i++)
        rulec_add_word(job, &cells, headings[i]);
    for (int32_t i = 0; i < bins.count; i++) add_bar(job, &cells, answer, &bins.items[i], bins.tallest);
    rulec_say_columns(out, cells, is_quantity ? "rrrrrrl" : "lrrrrrl");
    if (bins.are_joined) buffer_add(out, "  (--csv lists each value)\n");
}

static void say_case(Buffer *out, const rulec_report *report, const rulec_case *answer) {
    int32_t constants = 0;
    for (int32_t column = 0; column < report->column_count; column++) {
        if (answer->margins[column].count == 1)
            constants++;
        else if (!report->mean)
            say_bars(out, report, answer, column);
    }
    /* The many fields of a unit that never change are only noise. */
    bool lists_constants = report->is_chosen || constants <= MOST_CONSTANTS || constants == report->column_count;
    if (report->mean || (constants && lists_constants)) buffer_add(out, "\n");
    for (int32_t column = 0; column < report->column_count; column++) {
        const rulec_margin *margin = &answer->margins[column];
        const char *name = report->columns[column].name;
        if (margin->count == 1 && !lists_constants) continue;
        if (report->mean) {
            buffer_add(out, name);
            say_mean(out, report, answer, column);
            buffer_add(out, "\n");
        } else if (margin->count == 1) {
            buffer_printf(out, "%s is %s %s\n", name, report->trials ? "in every trial" : "always",
                          margin->levels[0].text);
        }
    }
}

/* ---- Sweeps ---- */

static double size_of(const rulec_report *report, const rulec_figure *figure) {
    double least, greatest;
    rulec_figure_range(report, figure, &least, &greatest);
    return fmax(fabs(least), fabs(greatest));
}

static const char *figure_text(rulec_job *job, const rulec_report *report, size_t place, const rulec_figure *figure,
                               double size) {
    rulec_estimate estimate;
    if (!rulec_figure_in(report, place, figure, &estimate)) return "-";
    return estimate.exact ? estimate.exact : rulec_show_figure(job, figure, estimate.value, size);
}

/* Of all the cases of a sweep. */
static const char *widest_reach(rulec_job *job, const rulec_report *report, const rulec_figure *figure) {
    double reach = 0;
    for (size_t place = 0; place < report->case_count; place++) {
        rulec_estimate estimate;
        if (rulec_figure_in(report, place, figure, &estimate)) reach = fmax(reach, rulec_interval_reach(estimate));
    }
    return arena_printf(&job->arena, "±%.2g%s", figure->is_chance ? 100 * reach : reach, figure->is_chance ? "%" : "");
}

static const char *sides_for(rulec_job *job, int32_t lefts, size_t rights, const char *last) {
    Buffer sides = {.arena = &job->arena};
    buffer_repeat(&sides, "l", lefts);
    buffer_repeat(&sides, "r", (int)rights);
    buffer_add(&sides, last);
    return job->failed ? "l" : buffer_text(&sides);
}

/* Long labels across the top would make a grid too wide, so they are numbered there and named below. */
static bool needs_key(const rulec_sweep *across) {
    int width = 0, widest = 0;
    for (size_t i = 0; i < across->count; i++) {
        int label = rulec_width(across->levels[i].text);
        width += 2 + (label > 6 ? label : 6);
        if (label > widest) widest = label;
    }
    return width > 100 && widest > 6;
}

static void say_grid(Buffer *out, const rulec_report *report, const rulec_figure *figure) {
    rulec_job *job = job_of(out);
    const rulec_sweep *down = &report->sweeps[0], *across = &report->sweeps[1];
    bool keyed = needs_key(across), is_square = keyed && down->count == across->count;
    for (size_t i = 0; is_square && i < down->count; i++)
        is_square = strcmp(down->levels[i].text, across->levels[i].text) == 0;
    double size = size_of(report, figure);
    buffer_printf(out, "\n%s", figure->name);
    if (report->trials) buffer_printf(out, " (95%% intervals within %s)", widest_reach(job, report, figure));
    buffer_add(out, "\n");

    rulec_words cells = {0}, key = {0};
    rulec_add_word(job, &cells, arena_printf(&job->arena, "%s \\ %s", down->name, across->name));
    for (size_t i = 0; i < across->count; i++) {
        const char *number = arena_printf(&job->arena, "(%d)", (int)i + 1);
        rulec_add_word(job, &cells, keyed ? number : across->levels[i].text);
        rulec_add_word(job, &key, number);
        rulec_add_word(job, &key, across->levels[i].text);
    }
    for (size_t row = 0; row < down->count; row++) {
        const char *label = down->levels[row].text;
        rulec_add_word(job, &cells, is_square ? arena_printf(&job->arena, "(%d) %s", (int)row + 1, label) : label);
        for (size_t i = 0; i < across->count; i++)
            rulec_add_word(job, &cells, figure_text(job, report, row * across->count + i, figure, size));
    }
    rulec_say_columns(out, cells,
                      sides_for(job, !down->levels[0].is_bare, across->count + down->levels[0].is_bare, ""));
    if (!keyed || is_square) return;
    buffer_add(out, "\n");
    rulec_say_columns(out, key, "rl");
}

static void say_unlisted(Buffer *out, const rulec_report *report) {
    size_t refused = 0;
    for (size_t place = 0; place < report->case_count; place++) refused += report->cases[place].refusal != NULL;
    size_t lower = report->ranking ? report->case_count - refused - report->ranked_count : 0;
    if (!lower && !refused) return;
    buffer_add(out, "  (not listed: ");
    if (lower) buffer_printf(out, "%s more%s", rulec_show_count(job_of(out), lower), refused ? ", and " : "");
    if (refused) buffer_printf(out, "%s refused", rulec_show_count(job_of(out), refused));
    buffer_add(out, ")\n");
}

static void say_table(Buffer *out, const rulec_report *report, rulec_figures figures) {
    rulec_job *job = job_of(out);
    double *sizes = arena_array(&job->arena, (size_t)figures.count, sizeof *sizes);
    if (!sizes) return;
    rulec_words cells = {0};
    Buffer sides = {.arena = &job->arena};
    for (int32_t i = 0; i < report->sweep_count; i++) {
        rulec_add_word(job, &cells, report->sweeps[i].name);
        buffer_add(&sides, report->sweeps[i].levels[0].is_bare ? "r" : "l");
    }
    for (int32_t i = 0; i < figures.count; i++) {
        const rulec_figure *figure = &figures.items[i];
        sizes[i] = size_of(report, figure);
        const char *heading = figures.count == 1 ? figure->name : figure->heading;
        rulec_add_word(job, &cells,
                       figures.count > 1 && !figure->is_chance ? arena_printf(&job->arena, "mean %s", heading)
                                                               : heading);
    }
    rulec_add_word(job, &cells, "");
    for (size_t line = 0; line < rulec_listed_count(report); line++) {
        size_t place = rulec_listed(report, line);
        if (report->cases[place].refusal) continue;
        rulec_estimate only = {0, 0, 0, NULL};
        for (int32_t i = 0; i < report->sweep_count; i++)
            rulec_add_word(job, &cells, rulec_swept(report, place, i)->text);
        for (int32_t i = 0; i < figures.count; i++)
            rulec_add_word(job, &cells, figure_text(job, report, place, &figures.items[i], sizes[i]));
        bool has_bar = figures.count == 1 && sizes[0] > 0 && rulec_figure_in(report, place, figures.items, &only);
        rulec_add_word(job, &cells,
                       has_bar ? rulec_bar(job, only.value / (figures.items->is_chance ? 1 : sizes[0]), BAR_WIDTH)
                               : "");
    }
    for (int32_t i = 0; report->trials && i <= report->sweep_count + figures.count; i++) {
        int32_t figure = i - report->sweep_count;
        const char *reach =
            figure >= 0 && figure < figures.count ? widest_reach(job, report, &figures.items[figure]) : "";
        rulec_add_word(job, &cells, i == 0 ? "95% within" : reach);
    }
    buffer_add(&sides, sides_for(job, 0, (size_t)figures.count, "l"));
    buffer_add(out, "\n");
    if (!job->failed) rulec_say_columns(out, cells, buffer_text(&sides));
    say_unlisted(out, report);
}

void rulec_say_charts(Buffer *out, const rulec_report *report) {
    const char *circumstances = rulec_circumstances(job_of(out), report);
    buffer_printf(out, "%s\n%s%s", report->title, circumstances, *circumstances ? "\n" : "");
    rulec_figures figures = {NULL, 0};
    if (report->sweep_count) figures = rulec_find_figures(job_of(out), report, 1);
    if (figures.count && figures.count <= MOST_GRIDS && report->sweep_count == 2 && !report->ranking) {
        for (int32_t i = 0; i < figures.count; i++) say_grid(out, report, &figures.items[i]);
    } else if (figures.count) {
        say_table(out, report, figures);
    }
    for (size_t place = 0; !figures.count && place < report->case_count; place++) {
        if (!report->cases[place].row_count) continue;
        if (report->sweep_count) buffer_printf(out, "\nwith %s\n", rulec_case_name(job_of(out), report, place));
        say_case(out, report, &report->cases[place]);
    }
}
