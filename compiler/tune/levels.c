/* levels.c: the values that a figure may take, and how far each is from today's. */
#include "compiler/tune/tuner.h"

#include "runtime/number.h"
#include "runtime/value.h"
#include "toolkit/service/show.h"
#include "toolkit/service/study.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_number(const Type *type) { return type->kind == RULEC_INT || type->kind == RULEC_NUMBER; }

static rulec_number number_in(const Type *type, const void *value) {
    return type->kind == RULEC_NUMBER ? *(const rulec_number *)value : rulec_whole(rulec_load(type, value));
}

static double amount_in(const Type *type, const void *value) {
    rulec_number number = number_in(type, value);
    return (double)number.numerator / (double)number.denominator;
}

/* ---- Ranges round today's value: `±2`, `+-25%`, `today-1..today+3 step 2` ---- */

static const char *after_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static const char *after_either_sign(const char *text) {
    const char *rest = after_prefix(text, "±");
    if (!rest) rest = after_prefix(text, "+-");
    return rest ? rest : after_prefix(text, "+/-");
}

bool is_relative_range(const char *values) {
    return after_either_sign(values) || (strstr(values, "today") && strstr(values, ".."));
}

/* A figure, or `today` with any change. A percentage is of today's value, unless the figure holds fractions. */
static bool read_end(rulec_job *job, const Figure *figure, const char *text, rulec_number today, rulec_number *end) {
    const char *change = after_prefix(text, "today");
    if (!change) return rulec_read_text(job, text, &type_number, end);
    change += strspn(change, " ");
    *end = today;
    if (!*change) return true;
    if (!strchr("+-", *change)) return rulec_misuse(job, "`today` is followed by `%s`, and not by `+` or `-`", change);
    rulec_number amount;
    rulec_fault fault;
    if (!rulec_read_text(job, change + 1, &type_number, &amount)) return false;
    bool is_share = strchr(change, '%') && figure->type->kind == RULEC_INT;
    return ((!is_share || rulec_number_multiply(&fault, NULL, amount, rulec_whole(llabs(today.numerator)), &amount)) &&
            rulec_number_sum(today, amount, *change == '-', end)) ||
           rulec_misuse(job, "`%s` is too large", text);
}

/* Rounds an end inwards, to a whole number within the type's bounds that is some steps from today's. */
static rulec_number whole_end(const Type *type, rulec_number end, rulec_number today, double step, bool is_low) {
    double from = (double)today.numerator, amount = (double)end.numerator / (double)end.denominator;
    double steps = (fmin(fmax(amount, type->low), type->high) - from) / step;
    return rulec_whole(llround(from + step * (is_low ? ceil(steps) : floor(steps))));
}

/* The same range as `--for` would take it, or NULL. */
static const char *absolute_range(rulec_job *job, const Figure *figure, const char *values, const void *today) {
    if (!today || !is_number(figure->type)) {
        rulec_misuse(job, "`%s` is not one number today, so `%s` has nothing to start from", figure->name, values);
        rulec_hint(job, "give the values themselves, as in `--vary %s=1..10`", figure->name);
        return NULL;
    }
    const char *step = strstr(values, " step ");
    const char *range = rulec_trim(job, values, step ? (size_t)(step - values) : strlen(values));
    const char *reach = after_either_sign(range);
    if (reach) range = arena_printf(&job->arena, "today-%s..today+%s", reach, reach);
    const char *dots = strstr(range, "..");
    rulec_number from = number_in(figure->type, today), low, high, stride = rulec_whole(1);
    if (!dots || !read_end(job, figure, rulec_trim(job, range, (size_t)(dots - range)), from, &low) ||
        !read_end(job, figure, rulec_trim(job, dots + 2, strlen(dots + 2)), from, &high) ||
        (step && !rulec_read_text(job, step + strlen(" step "), &type_number, &stride))) {
        rulec_misuse(job, "this is no range");
        rulec_locate_failure(job, "in `%s`", values);
        return NULL;
    }
    if (figure->type->kind == RULEC_INT && stride.numerator > 0) {
        low = whole_end(figure->type, low, from, amount_in(&type_number, &stride), true);
        high = whole_end(figure->type, high, from, amount_in(&type_number, &stride), false);
    }
    return arena_printf(&job->arena, "%s..%s%s", rulec_show(job, &type_number, &low),
                        rulec_show(job, &type_number, &high), step ? step : "");
}

/* `-1..+2` is how modifiers are written, and also how changes are. */
static bool check_signs(rulec_job *job, const Figure *figure, const char *values, const void *today) {
    const char *dots = strstr(values, "..+");
    if (!dots || !today || !is_number(figure->type) || amount_in(figure->type, today) == 0) return true;
    int length = (int)(dots - values);
    rulec_misuse(job, "`%s` could be values of `%s`, or changes to it", values, figure->name);
    return rulec_hint(job, "write `%.*s..%s` for values, or `today%s%.*s..today%s` for changes", length, values,
                      dots + 3, strchr("+-", *values) ? "" : "+", length, values, dots + 2);
}

/* ---- Levels ---- */

static Level level_of(Tuner *tuner, const Type *type, const void *value) {
    Buffer json = {.arena = &tuner->job->arena};
    const char *text = rulec_show(tuner->job, type, value);
    if (type_is_unit(type))
        rulec_say_quoted(&json, text);
    else
        rulec_say_json(&json, type, value);
    return (Level){text, buffer_text(&json), arena_copy(tuner->arena, value, type->size)};
}

static bool add_level(Tuner *tuner, Figure *figure, const char *text, Map *listed) {
    rulec_job *job = tuner->job;
    Level level = {.text = text};
    if (rulec_is_file_name(job, text, figure->type)) {
        Buffer json = {.arena = &job->arena};
        rulec_say_quoted(&json, text);
        level.json = buffer_text(&json);
    } else {
        void *value = arena_alloc(tuner->arena, figure->type->size);
        if (!rulec_read_text(job, text, figure->type, value)) return rulec_locate_failure(job, "`%s`", figure->name);
        level = level_of(tuner, figure->type, value);
        /* Written in full, a unit would keep today's figures when its row is varied too. */
        if (!is_plain_figure(figure->type)) level.text = text;
    }
    if (!map_get(listed, level.text)) PUSH(tuner->arena, figure->levels, level);
    map_put(tuner->arena, listed, level.text, level.text);
    return true;
}

static int lowest_int_first(const void *left, const void *right) {
    return rulec_compare(&type_int, ((const Level *)left)->value, ((const Level *)right)->value);
}

static int lowest_number_first(const void *left, const void *right) {
    return rulec_compare(&type_number, ((const Level *)left)->value, ((const Level *)right)->value);
}

static void place_today(Tuner *tuner, Figure *figure, const void *today) {
    bool is_board = figure->type->kind == RULEC_MAP || figure->type->kind == RULEC_EDGES;
    figure->count = figure->levels.count;
    if (!figure->is_given) return;
    for (; figure->today < figure->count; figure->today++) {
        const void *value = figure->levels.items[figure->today].value;
        if (today && value && !is_board && rulec_equal(figure->type, value, today)) return;
    }
    PUSH(tuner->arena, figure->levels, today && !is_board ? level_of(tuner, figure->type, today) : (Level){0});
}

/* Numbers are as far apart as their difference, counted in the least step between levels. Other values are 1 apart. */
static Dial dial_of(Arena *arena, const Figure *figure) {
    const Level *levels = figure->levels.items;
    double *amounts = NEW_ARRAY(arena, double, figure->levels.count), step = INFINITY;
    double *distances = NEW_ARRAY(arena, double, figure->levels.count);
    for (int i = 0; is_number(figure->type) && i < figure->levels.count; i++) {
        if (levels[i].value) amounts[i] = amount_in(figure->type, levels[i].value);
        if (i && i < figure->count && amounts[i] > amounts[i - 1]) step = fmin(step, amounts[i] - amounts[i - 1]);
    }
    for (int i = 0; i < figure->levels.count; i++) {
        bool is_measured = is_number(figure->type) && levels[figure->today].value;
        distances[i] = is_measured ? fabs(amounts[i] - amounts[figure->today]) / step : i != figure->today;
    }
    return (Dial){figure->count, figure->today, is_number(figure->type) ? amounts : NULL, distances, 0};
}

bool read_levels(Tuner *tuner, Figure *figure, const char *values, const void *today, Dial *dial) {
    rulec_job *job = tuner->job;
    bool ranks_steps = tuner->question.name && !tuner->request->aim;
    if (!*values && ranks_steps && is_number(figure->type)) values = "±1";
    if (is_relative_range(values)) values = absolute_range(job, figure, values, today);
    rulec_words texts = {0};
    if (!values || !check_signs(job, figure, values, today) ||
        !rulec_list_values(job, "--vary", figure->name, figure->type, values, &texts))
        return false;
    Map listed = {0};
    for (int i = 0; i < texts.count; i++)
        if (!add_level(tuner, figure, texts.items[i], &listed)) return false;
    if (!texts.count) return rulec_misuse(job, "`%s` has no values", figure->name);
    if (is_number(figure->type))
        qsort(figure->levels.items, (size_t)figure->levels.count, sizeof(Level),
              figure->type->kind == RULEC_INT ? lowest_int_first : lowest_number_first);
    place_today(tuner, figure, today);
    *dial = dial_of(tuner->arena, figure);
    return !job->failed;
}
