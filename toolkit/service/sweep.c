/* sweep.c: the values that `--for` names. */
#include "toolkit/service/study.h"

#include "runtime/number.h"
#include "runtime/value.h"
#include "toolkit/service/hooks.h"
#include "toolkit/service/show.h"
#include <string.h>

enum { MOST_VALUES = 100000 };

typedef struct {
    rulec_job *job;
    const char *option, *name;
    const rulec_type *type; /* NULL for a figure of the rules, which only the compiler can read. */
    rulec_words *texts;
    bool fills_lists; /* A list was filled from a roster. */
} Sweeper;

static const rulec_type number_type = {
    .kind = RULEC_NUMBER, .name = "number", .size = sizeof(rulec_number), .align = 8};

static const rulec_type *plain_type(const rulec_type *type) {
    return type && type->kind == RULEC_OPTIONAL ? type->item : type;
}

/* The enum that names a type's values, or NULL. */
static const rulec_type *names_of(const rulec_type *type) {
    type = plain_type(type);
    if (type && type->kind == RULEC_RECORD) return type->key;
    return type && type->kind == RULEC_ENUM ? type : NULL;
}

static bool too_many_values(const Sweeper *sweeper) {
    rulec_misuse(sweeper->job, "`%s` has more than the limit of 100,000 values to sweep", sweeper->name);
    return rulec_hint(sweeper->job, "give a range, as in `%s %s=1..10`", sweeper->option, sweeper->name);
}

static bool add_span(const Sweeper *sweeper, int64_t low, int64_t high, int64_t step) {
    const rulec_type *names = names_of(sweeper->type);
    if ((high - low) / step >= MOST_VALUES - sweeper->texts->count) return too_many_values(sweeper);
    for (int64_t at = low; at <= high; at += step)
        rulec_add_word(sweeper->job, sweeper->texts,
                       names ? names->labels[at] : arena_printf(&sweeper->job->arena, "%d", (int)at));
    return true;
}

static bool add_every_value(const Sweeper *sweeper) {
    const rulec_type *type = plain_type(sweeper->type), *names = names_of(type);
    if (names) return add_span(sweeper, 0, names->count - 1, 1);
    if (type && type->kind == RULEC_INT) return add_span(sweeper, type->low, type->high, 1);
    if (type && type->kind == RULEC_BOOL) {
        rulec_split(sweeper->job, "false,true", sweeper->texts);
        return true;
    }
    rulec_misuse(sweeper->job, "which values of `%s` should be swept?", sweeper->name);
    return rulec_hint(sweeper->job, "list them, as in `%s %s=A,B,C`, or give a range: `1..10`", sweeper->option,
                      sweeper->name);
}

static bool add_fractions(const Sweeper *sweeper, rulec_number low, rulec_number high, rulec_number step) {
    rulec_job *job = sweeper->job;
    for (rulec_number at = low; rulec_number_compare(at, high) <= 0;) {
        if (sweeper->texts->count >= MOST_VALUES) return too_many_values(sweeper);
        rulec_add_word(job, sweeper->texts, rulec_show(job, &number_type, &at));
        if (!rulec_number_sum(at, step, false, &at))
            return rulec_misuse(job, "the steps of `%s` need fractions that are too large", sweeper->name);
    }
    return true;
}

static rulec_number amount_of(const rulec_type *type, const void *value) {
    return type == &number_type ? *(const rulec_number *)value : rulec_whole(rulec_load(type, value));
}

/* `1..10`, `0..100 step 10`, `0..1 step 1/4`, or `light..heavy` */
static bool add_range(const Sweeper *sweeper, const char *text, const char *dots) {
    rulec_job *job = sweeper->job;
    const rulec_type *swept = plain_type(sweeper->type), *names = names_of(swept);
    if (swept && !names && swept->kind != RULEC_INT && swept->kind != RULEC_NUMBER && swept->kind != RULEC_DICE) {
        rulec_misuse(job, "`%s` is of type `%s`, which has no ranges", sweeper->name, swept->name);
        return rulec_hint(job, "list the values, as in `%s %s=A,B,C`", sweeper->option, sweeper->name);
    }
    const rulec_type *step_type = !swept || swept->kind == RULEC_NUMBER ? &number_type : rulec_int_type();
    const rulec_type *type = names ? names : step_type;
    const char *end = dots + 2;
    while (*end && strncmp(end, " step ", 6) != 0) end++;
    rulec_number *room = arena_array(&job->arena, 3, sizeof *room);
    if (!room || !rulec_read_text(job, rulec_trim(job, text, (size_t)(dots - text)), type, &room[0]) ||
        !rulec_read_text(job, rulec_trim(job, dots + 2, (size_t)(end - dots - 2)), type, &room[1]) ||
        !rulec_read_text(job, *end ? end + 6 : "1", step_type, &room[2]))
        return rulec_locate_failure(job, "in the range `%s`", text);
    rulec_number low = amount_of(type, &room[0]), high = amount_of(type, &room[1]),
                 step = amount_of(step_type, &room[2]);
    if (step.numerator < 1) return rulec_misuse(job, "the step of `%s` must be more than 0", text);
    if (rulec_number_compare(low, high) > 0) {
        rulec_misuse(job, "the range `%s` is empty", text);
        return rulec_hint(job, "put the lower end first");
    }
    return type == &number_type ? add_fractions(sweeper, low, high, step)
                                : add_span(sweeper, low.numerator, high.numerator, step.numerator);
}

/* Where `..` stands in a range, or NULL. Text in brackets or quotes holds none. */
static const char *dots_in(const char *text) {
    const char *dots = strstr(text, "..");
    return dots && dots < text + strcspn(text, "(\"") ? dots : NULL;
}

/* Unless a value has that name too. */
static bool is_type_name(rulec_job *job, const rulec_type *type, const char *text) {
    const rulec_type *names = names_of(type);
    if (!type || strchr(text, '.')) return false;
    if (strcmp(text, type->name) == 0) return true;
    const char *wanted = rulec_folded(job, text);
    for (int32_t i = 0; names && i < names->count; i++)
        if (strcmp(names->folded[i], wanted) == 0) return false;
    return strcmp(rulec_folded(job, type->name), wanted) == 0;
}

/* `1-3`, as in a table, is `1..3`. */
static const char *with_dots(const Sweeper *sweeper, const char *text) {
    const rulec_type *type = plain_type(sweeper->type);
    size_t length = strspn(text, "0123456789");
    if ((type && type->kind != RULEC_INT) || !length || text[length] != '-') return text;
    return arena_printf(&sweeper->job->arena, "%.*s..%s", (int)length, text, text + length + 1);
}

/* Whether an item of a list of numbers is the end of the one before it: the `000` of `1,000`, or the `200` of
 * `800,1,200`, where the list would otherwise fall and rise again. */
static bool is_thousands(const Sweeper *sweeper, const char *list, rulec_words items, int32_t i) {
    static const char digits[] = "0123456789";
    const rulec_type *type = plain_type(sweeper->type);
    bool is_number = !type || type->kind == RULEC_INT || type->kind == RULEC_NUMBER;
    if (!is_number || i == 0 || strspn(items.items[i], digits) != 3) return false;
    if (items.items[i][0] == '0') return true;
    return i > 1 && !strchr(list, ' ') && strspn(items.items[i - 1], digits) < 3 &&
           strspn(items.items[i - 2], digits) >= 3;
}

/* In an item of a list, such as `10 Troop` or `10 of each troop`, the length of the count that comes before the name of
 * the type. -1 if it names no type. */
static int count_before_type(rulec_job *job, const rulec_type *type, const char *item) {
    static const char *const fillers[] = {"x ", "of ", "each "};
    size_t digits = strspn(item, "0123456789");
    const char *rest = item + digits + strspn(item + digits, " ");
    for (int32_t i = 0; i < COUNT_OF(fillers); i++)
        if (strncmp(rest, fillers[i], strlen(fillers[i])) == 0) rest += strlen(fillers[i]);
    return is_type_name(job, type, rest) ? (int)digits : -1;
}

/* A list stands for several if it names the type of its items: `[2 levy, 10 Troop]` gives one for each troop. */
static bool add_lists(Sweeper *sweeper, const char *text) {
    rulec_job *job = sweeper->job;
    const rulec_type *type = plain_type(sweeper->type), *names = names_of(type->item);
    bool is_list = type->kind == RULEC_LIST || type->kind == RULEC_BOUNDED;
    bool is_bracketed = text[0] == '[' && text[strlen(text) - 1] == ']';
    rulec_words items = {0};
    rulec_split(job, is_bracketed ? rulec_trim(job, text + 1, strlen(text) - 2) : text, &items);
    for (int32_t open = 0; names && is_list && open < items.count; open++) {
        const char *item = items.items[open];
        int digits = count_before_type(job, plain_type(type->item), item);
        if (digits < 0) continue;
        sweeper->fills_lists = type == sweeper->type;
        for (int32_t row = 0; row < names->count; row++) {
            Buffer list = {.arena = &job->arena};
            items.items[open] =
                arena_printf(&job->arena, "%.*s%s%s", digits, item, digits ? " " : "", names->labels[row]);
            for (int32_t i = 0; i < items.count; i++) buffer_printf(&list, "%s%s", i ? ", " : "[", items.items[i]);
            buffer_add(&list, "]");
            if (job->failed || !add_lists(sweeper, buffer_text(&list))) return false;
        }
        return true;
    }
    if (sweeper->texts->count >= MOST_VALUES) return too_many_values(sweeper);
    rulec_add_word(job, sweeper->texts, text);
    return true;
}

static bool add_values(Sweeper *sweeper, const char *text) {
    const rulec_type *type = plain_type(sweeper->type);
    bool has_items = type && (type->kind == RULEC_SET || (type->item && type->kind != RULEC_ENUM));
    if (!*text || is_type_name(sweeper->job, type, text)) return add_every_value(sweeper);

    rulec_words items = {0};
    rulec_split(sweeper->job, text, &items);
    if (items.count == 1 && !has_items && text[0] == '[' && text[strlen(text) - 1] == ']')
        return add_values(sweeper, rulec_trim(sweeper->job, text + 1, strlen(text) - 2));
    for (int32_t i = 0; i < items.count; i++) {
        const char *item = with_dots(sweeper, items.items[i]), *dots = dots_in(item);
        if (!*item) return rulec_misuse(sweeper->job, "a value is missing from the list `%s`", text);
        if (is_thousands(sweeper, text, items, i)) {
            rulec_misuse(sweeper->job, "in `%s` a comma separates values, so `%s` stands alone", text, items.items[i]);
            return rulec_hint(
                sweeper->job,
                "write each number with no commas, as in `%s %s=500,1000`, or put a space after each comma",
                sweeper->option, sweeper->name);
        }
        if (!has_items && !dots)
            rulec_add_word(sweeper->job, sweeper->texts, item);
        else if (has_items ? !add_lists(sweeper, item) : !add_range(sweeper, item, dots))
            return false;
    }
    return true;
}

bool rulec_list_values(rulec_job *job, const char *option, const char *name, const rulec_type *type, const char *text,
                       rulec_words *texts) {
    return add_values(&(Sweeper){job, option, name, type, texts, false}, text) && !job->failed;
}

/* A figure of the rules, or a file, is shown as it was typed. */
static rulec_level setting_level(rulec_job *job, const char *text) {
    rulec_number number;
    Buffer json = {.arena = &job->arena};
    if (rulec_read_text(job, text, &number_type, &number)) return rulec_level_of(job, &number_type, &number, false);
    rulec_clear_failure(job);
    rulec_say_quoted(&json, text);
    return (rulec_level){.text = text, .json = buffer_text(&json), .order = "", .amount = {0, 1}};
}

/* A list of units by its runs, as in `8 Levy, 2 Guards`, where in full it would fill the line. */
static const char *counted_list(rulec_job *job, const rulec_type *type, const void *list) {
    Buffer text = {.arena = &job->arena};
    for (int32_t start = 0, end = 0; start < rulec_count(type, list); start = end) {
        const char *item = rulec_show(job, type->item, rulec_item(type, list, start));
        while (end < rulec_count(type, list) &&
               rulec_equal(type->item, rulec_item(type, list, start), rulec_item(type, list, end)))
            end++;
        buffer_printf(&text, "%s%d %s", start ? ", " : "", end - start, item);
    }
    return buffer_text(&text);
}

static bool make_level(const Sweeper *sweeper, const char *text, rulec_level *level) {
    rulec_job *job = sweeper->job;
    const rulec_type *type = sweeper->type;
    if (!type || rulec_is_file_name(job, text, type)) {
        *level = setting_level(job, text);
        return true;
    }
    void *value = arena_array(&job->arena, 1, type->size);
    if (!value || !rulec_read_text(job, text, type, value)) return rulec_locate_failure(job, "`%s`", sweeper->name);
    *level = rulec_level_of(job, type, value, false);
    if (sweeper->fills_lists && rulec_count(type, value)) level->text = counted_list(job, type, value);
    if (!names_of(type) || level->is_nothing) return true;
    Buffer name = {.arena = &job->arena};
    rulec_say_quoted(&name, level->text);
    level->json = buffer_text(&name);
    return true;
}

static bool nothing_to_sweep(rulec_job *job, const rulec_entry *entry, const char *name) {
    rulec_misuse(job, "`%s` is no parameter of `%s`, nor part of one", name, entry->name);
    return rulec_hint_at_part(job, entry, name, entry->parameter_count);
}

bool rulec_read_sweep(rulec_job *job, const rulec_entry *entry, const char *word, rulec_sweep *sweep,
                      rulec_words *texts) {
    size_t length = strcspn(word, "=");
    Sweeper sweeper = {job, "--for", rulec_trim(job, word, length), NULL, texts, false};
    const rulec_hooks *hooks = job->host->hooks;
    bool is_argument = rulec_parameter_at(entry, sweeper.name) != NULL;
    if (is_argument) sweeper.type = rulec_part_at(job, entry, sweeper.name).type;
    if (is_argument ? !sweeper.type : !hooks || !hooks->is_setting(job->host, sweeper.name))
        return nothing_to_sweep(job, entry, sweeper.name);

    const char *values = word + length + (word[length] == '=');
    if (!add_values(&sweeper, rulec_trim(job, values, strlen(values)))) return false;
    *sweep = (rulec_sweep){.name = sweeper.name, .count = (size_t)texts->count};
    sweep->levels = arena_array(&job->arena, sweep->count, sizeof *sweep->levels);
    for (size_t i = 0; i < sweep->count && !job->failed; i++) make_level(&sweeper, texts->items[i], &sweep->levels[i]);
    return !job->failed;
}
