/* strategy_chart.c: writes the chart of a strategy as the CSV of a `table`. A mix takes a row for each of its options,
 * and a die to pick among them, as a printed chart would. */
#include "toolkit/service/best.h"

#include "runtime/value.h"
#include "toolkit/service/show.h"
#include "toolkit/text/csv.h"
#include <string.h>

enum { MIX_DIE = 1000 };

static void chart_cell(Buffer *out, const char *text, bool is_bare, bool is_last) {
    char *cell = buffer_reserve(out, RULEC_CSV_ROOM(strlen(text)));
    if (cell && *text) out->length += rulec_csv_cell(text, is_bare, cell);
    buffer_add(out, is_last ? "\n" : ",");
}

static const char *span_text(rulec_job *job, int32_t low, int32_t high) {
    if (low == INT32_MIN) return high == INT32_MAX ? "*" : arena_printf(&job->arena, "<=%d", high);
    if (high == INT32_MAX) return arena_printf(&job->arena, ">=%d", low);
    return low == high ? arena_printf(&job->arena, "%d", low) : arena_printf(&job->arena, "%d..%d", low, high);
}

static const char *key_text(rulec_job *job, const rulec_type *type, rulec_chart_cell cell) {
    if (cell.value) return rulec_show(job, type, cell.value);
    if (cell.low == INT32_MIN && cell.high == INT32_MAX) return "*";
    if (type->kind == RULEC_BOOL) return cell.high == 0 ? "false" : "true";
    if (type->kind == RULEC_INT) return span_text(job, cell.low, cell.high);
    Buffer labels = {.arena = &job->arena};
    for (int32_t i = cell.low < 0 ? 0 : cell.low; i <= cell.high && i < type->count; i++)
        buffer_printf(&labels, "%s%s", labels.length ? " or " : "", type->labels[i]);
    return buffer_text(&labels);
}

static const char *figure_text_of(rulec_job *job, double figure) {
    Buffer text = {.arena = &job->arena};
    double scale = 1;
    while (figure > 0 && figure * scale < 1000 && scale < 1e30) scale *= 10;
    if (figure >= 0) rulec_say_double(&text, figure < 1e15 ? (double)(int64_t)(figure * scale + 0.5) / scale : figure);
    return buffer_text(&text);
}

static void say_chart_row(Buffer *out, const rulec_strategy_chart *chart, const rulec_chart_row *row, bool has_mixes) {
    rulec_job *job = job_of(out);
    double total = 0;
    for (int32_t i = 0, first_face = 1; i < row->mix_count; i++) {
        total += row->mix[i].share;
        int32_t last_face = i == row->mix_count - 1 ? MIX_DIE : (int32_t)(total * MIX_DIE + 0.5);
        if (last_face < first_face) continue;
        for (int32_t c = 0; c < chart->column_count; c++) {
            const rulec_type *type = chart->columns[c].type;
            chart_cell(out, key_text(job, type, row->cells[c]), type->kind == RULEC_INT || type->kind == RULEC_BOOL,
                       false);
        }
        if (has_mixes) chart_cell(out, row->mix_count > 1 ? span_text(job, first_face, last_face) : "*", true, false);
        rulec_value option = row->mix[i].option;
        rulec_kind kind = option.type->kind;
        chart_cell(out, rulec_show(job, option.type, option.data), kind == RULEC_INT || kind == RULEC_BOOL, false);
        if (has_mixes) chart_cell(out, figure_text_of(job, row->mix[i].share), true, false);
        chart_cell(out, figure_text_of(job, row->margin), true, true);
        first_face = last_face + 1;
    }
}

/* A variable may have the name of one of the chart's own columns. */
static const char *heading_for(rulec_job *job, const char *name) {
    static const char *const taken[] = {"roll", "result", "share", "margin"};
    for (int i = 0; i < COUNT_OF(taken); i++) {
        if (strcmp(name, taken[i]) == 0) return arena_printf(&job->arena, "the_%s", name);
    }
    return name;
}

rulec_written_chart rulec_write_chart(rulec_job *job, const rulec_strategy_chart *chart) {
    Buffer csv = {.arena = &job->arena}, keys = {.arena = &job->arena};
    bool has_mixes = false, is_table = true;
    for (int32_t i = 0; i < chart->row_count; i++) has_mixes |= chart->rows[i].mix_count > 1;
    for (int32_t c = 0; c < chart->column_count; c++) {
        const rulec_type *type = chart->columns[c].type;
        const char *name = heading_for(job, chart->columns[c].name);
        chart_cell(&csv, name, false, false);
        buffer_printf(&keys, "%s%s: %s", c ? ", " : "", name, type->kind == RULEC_INT ? "int" : type->name);
        is_table &= rulec_is_scalar(type);
    }
    if (has_mixes) buffer_printf(&keys, "%sroll: 1..%d", keys.length ? ", " : "", MIX_DIE);
    buffer_add(&csv, has_mixes ? "roll,result,share,margin\n" : "result,margin\n");
    for (int32_t i = 0; i < chart->row_count; i++) say_chart_row(&csv, chart, &chart->rows[i], has_mixes);
    rulec_written_chart written = {.csv = buffer_text(&csv), .row_count = chart->row_count};
    if (is_table && keys.length && rulec_is_scalar(chart->option_type))
        written.signature = arena_printf(&job->arena, "(%s) -> %s", buffer_text(&keys), chart->option_type->name);
    return written;
}
