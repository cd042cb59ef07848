/* odds.c: exact odds as a chart that is small enough for a hover. */
#include "compiler/lsp/describe.h"

#include "compiler/format/format.h"
#include "runtime/value.h"
#include <math.h>
#include <string.h>

enum { MOST_BARS = 21, LONGEST_BAR = 24, WIDEST_LABEL = 30 };

typedef struct {
    const char *label;
    double probability;
} Bar;

typedef VECTOR(Bar) Bars;

typedef struct {
    Arena *arena;
    rulec_layout layout;
    const rulec_distribution *odds;
} Chart;

static const char *label_of(const Chart *chart, size_t place) {
    const Type *row = chart->odds->row;
    Buffer label = {.arena = chart->arena};
    for (const Field *part = row->fields; part < row->fields + row->count; part++) {
        if (row->count > 1) buffer_printf(&label, "%s%s = ", label.length ? ", " : "", part->name);
        const void *value = rulec_at(chart->odds->rows, place * row->size + part->offset);
        buffer_add(&label, describe_value(chart->arena, chart->layout, part->type, value, false));
    }
    return buffer_text(&label);
}

static double amount_of(const rulec_distribution *odds, size_t place) {
    const Field *part = odds->row->fields;
    const void *value = rulec_at(odds->rows, place * odds->row->size + part->offset);
    if (part->type->kind == RULEC_INT) return (double)rulec_load(part->type, value);
    return (double)((const rulec_number *)value)->numerator / (double)((const rulec_number *)value)->denominator;
}

static Bar bar_between(const Chart *chart, size_t first, size_t end) {
    Bar bar = {label_of(chart, first), 0};
    if (end > first + 1) bar.label = arena_printf(chart->arena, "%s..%s", bar.label, label_of(chart, end - 1));
    for (size_t i = first; i < end; i++) bar.probability += chart->odds->probabilities[i];
    return bar;
}

/* Of many numbers, each faint tail is one bar, and the rest are taken a few at a time. */
static Bars bars_of_numbers(const Chart *chart) {
    const double faint = 0.001, *chances = chart->odds->probabilities;
    size_t count = chart->odds->count, first = 0, end = count;
    for (double tail = 0; count > MOST_BARS && (tail += chances[first]) < faint;) first++;
    for (double tail = 0; count > MOST_BARS && (tail += chances[end - 1]) < faint;) end--;
    Bars bars = {0};
    if (first) PUSH(chart->arena, bars, bar_between(chart, 0, first));
    size_t step = (end - first + MOST_BARS - 1) / MOST_BARS;
    for (size_t i = first; i < end; i += step)
        PUSH(chart->arena, bars, bar_between(chart, i, i + step < end ? i + step : end));
    if (end == count) return bars;
    Bar tail = bar_between(chart, end, count);
    if (chart->odds->left_out > 0) tail.label = arena_printf(chart->arena, "%s+", label_of(chart, end));
    PUSH(chart->arena, bars, tail);
    return bars;
}

/* Of many other outcomes, only the likeliest are named. */
static Bars bars_of_outcomes(const Chart *chart) {
    const rulec_distribution *odds = chart->odds;
    Bars bars = {0};
    if (odds->count <= MOST_BARS) {
        for (size_t i = 0; i < odds->count; i++) PUSH(chart->arena, bars, bar_between(chart, i, i + 1));
        return bars;
    }
    double *left = arena_copy(chart->arena, odds->probabilities, odds->count * sizeof *left), rest = 1;
    while (bars.count < MOST_BARS / 2) {
        size_t best = 0;
        for (size_t i = 1; i < odds->count; i++) best = left[i] > left[best] ? i : best;
        PUSH(chart->arena, bars, bar_between(chart, best, best + 1));
        rest -= left[best];
        left[best] = -1;
    }
    PUSH(chart->arena, bars, (Bar){arena_printf(chart->arena, "%zu others", odds->count - (size_t)bars.count), rest});
    return bars;
}

/* What is neither impossible nor certain never looks so. */
static const char *percentage(Arena *arena, double probability, bool is_only) {
    if (probability < 0.00005) return "<0.01%";
    return probability >= 0.99995 && !is_only ? ">99.99%" : arena_printf(arena, "%.2f%%", 100 * probability);
}

static const char *draw(const Chart *chart) {
    const rulec_distribution *odds = chart->odds;
    bool is_number = odds->row->count == 1 && is_numeric(odds->row->fields->type) && odds->count;
    Bars bars = is_number ? bars_of_numbers(chart) : bars_of_outcomes(chart);
    Buffer out = {.arena = chart->arena};
    double mean = 0, highest = 0;
    for (size_t i = 0; is_number && i < odds->count; i++) mean += amount_of(odds, i) * odds->probabilities[i];
    if (is_number) buffer_printf(&out, "mean %.10g\n", round(mean * 100) / 100 + 0.0);
    int width = 0;
    FOR_EACH(bar, bars) {
        if (display_width(bar->label) > width) width = display_width(bar->label);
        highest = fmax(highest, bar->probability);
    }
    FOR_EACH(bar, bars) {
        const char *chance = percentage(chart->arena, bar->probability, bars.count == 1);
        if (bar > bars.items) buffer_add(&out, "\n");
        if (width > WIDEST_LABEL) {
            buffer_printf(&out, "%7s  %s", chance, bar->label);
            continue;
        }
        int length = (int)round(LONGEST_BAR * bar->probability / highest);
        buffer_printf(&out, "%*s%s %7s%s", width - display_width(bar->label), "", bar->label, chance,
                      length ? " " : "");
        buffer_repeat(&out, "█", length);
    }
    return buffer_text(&out);
}

void *default_frame(Arena *arena, const IrFunction *function) {
    void *frame = arena_alloc(arena, function->frame->size);
    for (int i = 0; i < function->parameter_count; i++) {
        const Field *parameter = &function->frame->fields[i];
        if (!parameter->initial) return NULL;
        memcpy(rulec_at(frame, parameter->offset), parameter->initial, parameter->type->size);
    }
    return frame;
}

/* As `rulec odds` does, it asks about the result or, with none, the `var` parameters. */
const char *describe_odds(Analysis *analysis, const IrFunction *function, rulec_fault *fault) {
    Arena *arena = &analysis->server->scratch;
    VECTOR(Field) parts = {0};
    for (int i = 0; i < function->frame->count; i++) {
        Field part = function->frame->fields[i];
        if (function->result ? i == function->parameter_count : part.changes) PUSH(arena, parts, part);
    }
    const rulec_entry entry = {
        .name = function->name, .frame = function->frame, .parameter_count = function->parameter_count};
    rulec_question question = {&entry, default_frame(arena, function), parts.items, .part_count = parts.count};
    rulec_distribution odds;
    if (odds_patiently(odds_program_of(analysis->workspace, analysis->program, function), question, false, &odds,
                       fault) != RULEC_OK)
        return NULL;
    const char *volatile text = NULL;
    Guard guard;
    HEAP_TRY(&guard, heap_current()) text = draw(&(Chart){arena, analysis->program->layout, &odds});
    rulec_distribution_free(&odds);
    if (!heap_leave(&guard)) heap_exhausted();
    return text;
}
