#include "toolkit/cli/present.h"

#include "toolkit/cli/best.h"
#include "toolkit/cli/console.h"
#include "toolkit/cli/line.h"
#include "toolkit/cli/replace.h"
#include "toolkit/service/show.h"
#include "toolkit/text/csv.h"
#include <string.h>

/* ---- CSV ---- */

void rulec_csv_text(Buffer *out, const char *text, bool is_bare) {
    char *cell = buffer_reserve(out, RULEC_CSV_ROOM(strlen(text)));
    if (cell && *text) out->length += rulec_csv_cell(text, is_bare, cell);
    buffer_add(out, ",");
}

static void csv_double(Buffer *out, double value) {
    rulec_say_double(out, value);
    buffer_add(out, ",");
}

void rulec_csv_end_line(Buffer *out) {
    if (out->length) out->text[out->length - 1] = '\n';
}

void rulec_csv_level(Buffer *out, const rulec_level *level) {
    rulec_csv_text(out, level->is_nothing ? "" : level->text, level->is_bare);
}

static void csv_estimate(Buffer *out, const rulec_report *report, rulec_estimate estimate) {
    if (estimate.exact)
        buffer_printf(out, "%s,", estimate.exact);
    else
        csv_double(out, estimate.value);
    if (!report->trials) return;
    csv_double(out, estimate.low);
    csv_double(out, estimate.high);
}

static void csv_header(Buffer *out, const rulec_report *report) {
    static const char *const figures[] = {"mean", "low", "high"};
    for (int32_t i = 0; i < report->sweep_count; i++) rulec_csv_text(out, report->sweeps[i].name, false);
    for (int32_t i = 0; i < report->column_count; i++) {
        const char *name = report->columns[i].name;
        if (!report->mean) rulec_csv_text(out, name, false);
        for (int j = 0; report->mean && j < (report->trials ? 3 : 1); j++)
            rulec_csv_text(out,
                           report->column_count > 1 ? arena_printf(out->arena, "%s %s", name, figures[j]) : figures[j],
                           false);
    }
    if (!report->mean) buffer_add(out, report->trials ? "count,probability,low,high," : "probability,");
    rulec_csv_end_line(out);
}

static bool levels_need_bom(const rulec_level *levels, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (rulec_csv_needs_bom(levels[i].text, strlen(levels[i].text))) return true;
    return false;
}

static bool values_need_bom(const rulec_report *report) {
    for (int32_t i = 0; i < report->sweep_count; i++)
        if (levels_need_bom(report->sweeps[i].levels, report->sweeps[i].count)) return true;
    for (const rulec_case *answer = report->cases; answer < report->cases + report->case_count; answer++) {
        for (int32_t i = 0; answer->row_count && i < report->column_count; i++)
            if (levels_need_bom(answer->margins[i].levels, answer->margins[i].count)) return true;
    }
    return false;
}

/* There may be millions of rows, so they are written as they come. */
static void write_csv(Buffer *out, const rulec_report *report) {
    enum { CHUNK = 1 << 15 };
    csv_header(out, report);
    if (rulec_csv_needs_bom(buffer_text(out), out->length) || values_need_bom(report)) fputs(RULEC_CSV_BOM, stdout);
    for (size_t line = 0; line < rulec_listed_count(report); line++) {
        size_t place = rulec_listed(report, line);
        const rulec_case *answer = &report->cases[place];
        for (size_t row = 0; row < answer->row_count && (row == 0 || !report->mean); row++) {
            for (int32_t i = 0; i < report->sweep_count; i++) rulec_csv_level(out, rulec_swept(report, place, i));
            for (int32_t i = 0; i < report->column_count; i++) {
                if (report->mean)
                    csv_estimate(out, report, rulec_mean(report, answer, i));
                else
                    rulec_csv_level(out, rulec_row_level(report, answer, row, i));
            }
            const char *fraction = answer->fractions ? answer->fractions[row] : NULL;
            if (!report->mean && answer->counts) buffer_printf(out, "%" PRIu64 ",", answer->counts[row]);
            if (!report->mean) csv_estimate(out, report, rulec_chance(answer, answer->probabilities[row], fraction));
            rulec_csv_end_line(out);
            if (out->length < CHUNK) continue;
            if (!rulec_write_data(out)) return;
            out->length = 0;
        }
    }
    rulec_write_data(out);
}

static void csv_grid(Buffer *out, const rulec_report *report, const rulec_figure *figure) {
    const rulec_sweep *down = &report->sweeps[0], *across = &report->sweeps[1];
    rulec_csv_text(out, arena_printf(out->arena, "%s \\ %s", down->name, across->name), false);
    for (size_t i = 0; i < across->count; i++) rulec_csv_level(out, &across->levels[i]);
    rulec_csv_end_line(out);
    for (size_t row = 0; row < down->count; row++) {
        rulec_csv_level(out, &down->levels[row]);
        for (size_t i = 0; i < across->count; i++) {
            rulec_estimate estimate;
            if (!rulec_figure_in(report, row * across->count + i, figure, &estimate))
                buffer_add(out, ",");
            else if (estimate.exact)
                rulec_csv_text(out, estimate.exact, !strchr(estimate.exact, '/'));
            else
                csv_double(out, estimate.value);
        }
        rulec_csv_end_line(out);
    }
}

/* Where there are several figures, each has its own grid, under its name. */
static void write_grids(Buffer *out, const rulec_report *report) {
    rulec_figures figures = rulec_find_figures(job_of(out), report, 1);
    if (!figures.count) {
        rulec_misuse(job_of(out), "the outcome has no figure to put in a grid");
        rulec_hint(job_of(out), "ask about a number or a condition, with `--of`");
    }
    for (int32_t i = 0; i < figures.count; i++) {
        if (i) buffer_add(out, "\n");
        if (figures.count > 1) {
            rulec_csv_text(out, figures.items[i].name, false);
            rulec_csv_end_line(out);
        }
        csv_grid(out, report, &figures.items[i]);
    }
    if (rulec_csv_needs_bom(buffer_text(out), out->length)) fputs(RULEC_CSV_BOM, stdout);
    rulec_write_data(out);
}

/* ---- What the figures leave out ---- */

static void say_remarks(Buffer *out, const char *program, const rulec_report *report) {
    size_t gaps = 0, first_gap = 0;
    uint64_t trials = 0;
    double left_out = 0;
    for (size_t place = report->case_count; place-- > 0;) {
        const rulec_case *answer = &report->cases[place];
        trials += answer->trials;
        if (answer->left_out > left_out) left_out = answer->left_out;
        if (answer->row_count || (report->stopped && !answer->refusal)) continue;
        gaps++;
        first_gap = place;
    }
    if (left_out > 0)
        buffer_printf(out, "%s: note: the outcomes have no end; those left out have a chance of %.1e in all\n", program,
                      left_out);
    if (report->stopped)
        buffer_printf(out, "%s: note: stopped after %s trials\n", program, rulec_show_count(job_of(out), trials));
    if (!gaps || !report->sweep_count) return;
    const char *why = report->cases[first_gap].refusal;
    if (!why) why = report->trials ? "the condition held in none of the trials" : "the condition never holds";
    buffer_printf(out, "%s: warning: %s of %s cases %s no answer; with %s: %s\n", program,
                  rulec_show_count(job_of(out), gaps), rulec_show_count(job_of(out), report->case_count),
                  gaps == 1 ? "has" : "have", rulec_case_name(job_of(out), report, first_gap), why);
}

bool rulec_present(rulec_job *job, const rulec_command_line *line, rulec_report *report) {
    Buffer out = {.arena = &job->arena}, plot = {.arena = &job->arena}, remarks = {.arena = &job->arena};
    if ((!line->csv || report->mean || line->plot || line->grid) && !rulec_summarise(job, report)) return false;
    if (line->plot && (!rulec_say_plot(&plot, report) || !rulec_write_file(line->plot, &plot))) return false;
    if (line->grid) {
        write_grids(&out, report);
    } else if (line->csv) {
        write_csv(&out, report);
    } else if (line->json) {
        buffer_add(&out, "{");
        rulec_report_members(&out, report);
        buffer_add(&out, "}\n");
        rulec_write_data(&out);
    } else {
        rulec_say_charts(&out, report);
        rulec_say_best_play(&out, report);
        if (!job->failed) rulec_write_text(stdout, buffer_text(&out));
    }
    say_remarks(&remarks, line->program, report);
    rulec_write_text(stderr, buffer_text(&remarks));
    return !job->failed;
}
