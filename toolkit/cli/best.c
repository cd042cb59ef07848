#include "toolkit/cli/best.h"

#include "toolkit/cli/console.h"
#include "toolkit/cli/replace.h"
#include "toolkit/service/best.h"
#include "toolkit/service/show.h"
#include "toolkit/text/csv.h"
#include <string.h>

enum { MOST_OPTIONS_LISTED = 12, MOST_CASES_SCORED = 12 };

static void say_choice_name(Buffer *out, rulec_named_choice choice) {
    buffer_printf(out, "%s%s\"%s\" (line %d)", choice.side ? choice.side : "", choice.side ? ", " : "", choice.prompt,
                  choice.place.line);
}

static bool is_same_choice(rulec_named_choice a, rulec_named_choice b) {
    return a.place.line == b.place.line && a.place.column == b.place.column && a.side == b.side &&
           strcmp(a.place.file, b.place.file) == 0;
}

static void say_options_taken(Buffer *out, const rulec_option_remark *remarks, int32_t count, bool is_always) {
    int32_t found = 0;
    for (int32_t i = 0; i < count; i++) {
        if (remarks[i].is_always_taken != is_always || ++found > MOST_OPTIONS_LISTED) continue;
        buffer_printf(out, "%s%s",
                      found > 1   ? ", "
                      : is_always ? "    always takes "
                                  : "    never takes ",
                      remarks[i].option);
    }
    if (found > MOST_OPTIONS_LISTED) buffer_printf(out, ", or %d more", found - MOST_OPTIONS_LISTED);
    if (found) buffer_add(out, "\n");
}

static void say_score(Buffer *out, const rulec_play_report *play) {
    rulec_job *job = job_of(out);
    buffer_printf(out, "%s %s", play->playouts ? "look-ahead" : "best play",
                  rulec_show_worth(job, play->is_chance, play->value));
    if (play->has_defaults) buffer_printf(out, ", defaults %s", rulec_show_worth(job, play->is_chance, play->defaults));
    buffer_add(out, "\n");
    for (int32_t first = 0, end = 0; first < play->remark_count; first = end) {
        while (end < play->remark_count && is_same_choice(play->remarks[first].choice, play->remarks[end].choice))
            end++;
        buffer_add(out, "  ");
        say_choice_name(out, play->remarks[first].choice);
        buffer_add(out, "\n");
        say_options_taken(out, play->remarks + first, end - first, false);
        say_options_taken(out, play->remarks + first, end - first, true);
    }
}

void rulec_say_best_play(Buffer *out, const rulec_report *report) {
    bool is_first = true;
    for (size_t place = 0; place < report->case_count && report->case_count <= MOST_CASES_SCORED; place++) {
        const rulec_play_report *play = report->cases[place].play;
        if (!play || report->cases[place].refusal) continue;
        if (is_first) buffer_printf(out, "\n%s:%s", play->goal, report->sweep_count ? "\n" : " ");
        if (report->sweep_count) buffer_printf(out, "with %s: ", rulec_case_name(job_of(out), report, place));
        say_score(out, play);
        is_first = false;
    }
}

void rulec_say_estimated(Buffer *out, const char *program, uint64_t playouts) {
    buffer_printf(out,
                  "%s: note: the game is too large to solve, so best play is an estimate, by %s playouts a choice\n",
                  program, rulec_show_count(job_of(out), playouts));
}

static const char *chart_path(rulec_job *job, const char *path, int32_t index) {
    int stem = (int)(strlen(path) - strlen(".csv"));
    return index ? arena_printf(&job->arena, "%.*s-%d%s", stem, path, index + 1, path + stem) : path;
}

/* A chart is known by the end of its header. Any other sheet is the designer's. */
static bool may_replace_with_chart(rulec_job *job, const char *path) {
    size_t size = 0;
    const char *old = rulec_is_file(path) ? rulec_read_file(job, path, &size) : "";
    if (!old) return false;
    const char *header = arena_text(&job->arena, old, strcspn(old, "\r\n"));
    const char *ending = strstr(header, "result,margin") ? "result,margin" : "result,share,margin";
    const char *found = strstr(header, ending);
    if (!size || (found && !found[strlen(ending)])) return true;
    rulec_fail(job, "`%s` is there, and is no chart of best play", path);
    return rulec_hint(job, "give `--chart` a new name");
}

bool rulec_write_charts(Buffer *out, const char *path, const rulec_play_report *play) {
    rulec_job *job = job_of(out);
    if (!play || !play->chart_count)
        return rulec_fail(job, "no side that plays its best has a choice, so there is no chart");
    for (int32_t i = 0; i < play->chart_count; i++) {
        if (!may_replace_with_chart(job, chart_path(job, path, i))) return false;
    }
    for (int32_t i = 0; i < play->chart_count; i++) {
        const rulec_written_chart *chart = &play->charts[i];
        const char *name = chart_path(job, path, i);
        Buffer file = {.arena = &job->arena};
        buffer_printf(&file, "%s%s", rulec_csv_needs_bom(chart->csv, strlen(chart->csv)) ? RULEC_CSV_BOM : "",
                      chart->csv);
        if (!rulec_write_file(name, &file)) return false;
        buffer_printf(out, "wrote %s: %s row%s for ", name, rulec_show_count(job, (uint64_t)chart->row_count),
                      chart->row_count == 1 ? "" : "s");
        say_choice_name(out, chart->choice);
        if (chart->signature) buffer_printf(out, "\n  table best_play%s { from \"%s\" }", chart->signature, name);
        if (!chart->signature)
            buffer_add(out, "\n  it cannot be a table, which needs keys and a result that are numbers or labels");
        buffer_add(out, "\n");
    }
    return true;
}
