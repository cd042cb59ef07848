/* queries.c: from `--of` and `--given` to the parts of a frame that the solver or the simulation tells apart. */
#include "toolkit/service/study.h"

#include "toolkit/service/hooks.h"
#include <string.h>

static void add_query(rulec_job *job, rulec_queries *queries, const char *name, const char *expression) {
    rulec_add_word(job, &queries->names, name);
    rulec_add_word(job, &queries->expressions, expression);
}

static bool mentions_outcome(rulec_job *job, const rulec_entry *entry, const char *text) {
    for (size_t length; *text; text += length ? length : 1) {
        length = rulec_name_length(text);
        if (length && rulec_part_at(job, entry, arena_text(&job->arena, text, length)).type) return true;
    }
    return false;
}

/* `a.strength`, or `left = size(attackers)` */
static bool add_asked(rulec_job *job, rulec_queries *queries, const rulec_entry *entry, const char *text) {
    size_t length = rulec_name_length(text);
    const char *after = text + length + strspn(text + length, " ");
    bool is_named = length && after[0] == '=' && after[1] != '=';
    const char *expression = is_named ? rulec_trim(job, after + 1, strlen(after + 1)) : text;
    const char *name = is_named ? arena_text(&job->arena, text, length) : text;
    add_query(job, queries, name, expression);
    if (!*expression) return rulec_misuse(job, "`--of` has an empty field");
    if (!text[strspn(text, "0123456789")]) {
        rulec_misuse(job, "in `--of` a comma starts another field, so `%s` stands alone", text);
        return rulec_hint(job, "write a number with no commas, as in `1000`");
    }
    if (!is_named || !mentions_outcome(job, entry, name) || mentions_outcome(job, entry, expression)) return true;
    rulec_misuse(job, "in `--of`, one `=` names a column, so `%s` asks nothing about `%s`", text, name);
    return rulec_hint(job, "to compare, write `%s == %s`", name, expression);
}

static bool add_usual(rulec_job *job, rulec_queries *queries, const rulec_entry *entry) {
    bool has_result = rulec_result_of(entry) != NULL;
    if (has_result) add_query(job, queries, "result", "result");
    for (int32_t i = 0; i < entry->parameter_count && !has_result; i++) {
        const rulec_field *parameter = &entry->frame->fields[i];
        if (parameter->changes) add_query(job, queries, parameter->name, parameter->name);
    }
    if (queries->names.count) return true;
    rulec_misuse(job, "`%s` has no outcome to ask about", entry->name);
    return rulec_hint(job, "give it a result, or make a parameter `var`");
}

static bool is_path(const char *text) {
    for (size_t length; (length = rulec_name_length(text)) > 0; text += length + 1)
        if (text[length] != '.') return !text[length];
    return false;
}

/* Whether an expression is a field. One that is not may be a slip, or may be more than this host can do. */
static bool check_query(rulec_job *job, const rulec_entry *entry, const char *expression, bool *is_field) {
    rulec_field part = rulec_part_at(job, entry, expression);
    *is_field = part.type && part.offset != RULEC_NO_OFFSET;
    if (*is_field) return true;
    if (is_path(expression) && !part.type && (!job->host->hooks || !strchr(expression, '.'))) {
        rulec_misuse(job, "the outcome of `%s` has no field `%s`", entry->name, expression);
        return rulec_hint_at_part(job, entry, expression, entry->frame->count);
    }
    if (job->host->hooks) return true;
    rulec_misuse(job, "`%s` is an expression, and this program can only ask about fields", expression);
    return rulec_hint(job, "ask `rulec` itself, which takes any expression; or add a formula to the rules");
}

static bool has_mean(const rulec_type *type) {
    return type->kind != RULEC_OPTIONAL && rulec_measure_of(type) <= RULEC_QUANTITY;
}

bool rulec_read_queries(rulec_job *job, const rulec_request *request, const rulec_entry *entry,
                        rulec_queries *queries) {
    *queries = (rulec_queries){
        .parameter_count = entry->parameter_count, .are_fields = true, .are_named = request->of.count > 0};
    rulec_words asked = {0};
    for (int32_t i = 0; i < request->of.count; i++) rulec_split(job, request->of.items[i], &asked);
    const rulec_type *result = rulec_part_at(job, entry, "result").type;
    if (!asked.count && request->best && request->mean && job->host->hooks && !(result && has_mean(result)))
        rulec_add_word(job, &asked, request->best);
    for (int32_t i = 0; i < asked.count; i++)
        if (!add_asked(job, queries, entry, asked.items[i])) return false;
    if (!asked.count && !add_usual(job, queries, entry)) return false;

    Buffer given = {.arena = &job->arena};
    for (int32_t i = 0; i < request->given.count; i++) {
        const char *condition = rulec_trim(job, request->given.items[i], strlen(request->given.items[i]));
        if (!*condition) return rulec_misuse(job, "`--given` has an empty condition");
        buffer_printf(&given, request->given.count > 1 ? "%s(%s)" : "%s%s", i ? " and " : "", condition);
    }
    if (given.length) {
        queries->given = buffer_text(&given);
        add_query(job, queries, queries->given, queries->given);
    }
    for (int32_t i = 0; i < queries->expressions.count; i++) {
        bool is_field;
        if (!check_query(job, entry, queries->expressions.items[i], &is_field)) return false;
        queries->are_fields &= is_field;
    }
    return !job->failed;
}

/* ---- Parts ---- */

rulec_measure rulec_measure_of(const rulec_type *type) {
    switch (type->kind) {
    case RULEC_BOOL: return RULEC_CONDITION;
    case RULEC_INT:
    case RULEC_NUMBER: return RULEC_QUANTITY;
    case RULEC_ENUM: return RULEC_LABEL;
    case RULEC_OPTIONAL: return rulec_measure_of(type->item);
    default: return RULEC_OTHER;
    }
}

/* Adds a column for each part of a record. Boards are left out, and for means so is whatever has none. */
static void spread(Buffer *parts, rulec_field whole, bool mean) {
    const rulec_type *type = whole.type;
    if (type->kind == RULEC_RECORD) {
        for (const rulec_field *field = type->fields; field < type->fields + type->count; field++) {
            const char *name = arena_printf(parts->arena, "%s.%s", whole.name, field->name);
            spread(parts, (rulec_field){.name = name, .type = field->type, .offset = whole.offset + field->offset},
                   mean);
        }
    } else if (type->kind == RULEC_PER) {
        for (int32_t i = 0; i < type->key->count; i++) {
            const char *name = arena_printf(parts->arena, "%s.%s", whole.name, type->key->folded[i]);
            size_t offset = whole.offset + (size_t)i * type->item->size;
            spread(parts, (rulec_field){.name = name, .type = type->item, .offset = offset}, mean);
        }
    } else if (mean ? has_mean(type) : type->kind != RULEC_MAP && type->kind != RULEC_EDGES) {
        buffer_append(parts, &whole, sizeof whole);
    }
}

static bool no_column(rulec_job *job, rulec_field part, const char *expression, bool mean) {
    const rulec_type *type = part.type;
    rulec_misuse(job, "`%s` is of type `%s`, which has no %s", part.name, type->name, mean ? "mean" : "odds");
    if (!mean) return false;
    if (!job->host->hooks) return rulec_hint(job, "leave out `--mean`, to get the chance of each value");
    if (type->kind == RULEC_OPTIONAL)
        return rulec_hint(job, "say what `nothing` counts as: `--of \"%s otherwise 0\"`", expression);
    if (type->kind == RULEC_ENUM && type->count) {
        const char *label = type->folded[0];
        return rulec_hint(job,
                          label[rulec_name_length(label)] ? "ask for a chance: `--of '%s == \"%s\"'`"
                                                          : "ask for a chance: `--of \"%s == %s\"`",
                          expression, label);
    }
    return rulec_hint(job, "ask about a number or a condition, with `--of`");
}

static rulec_field query_part(rulec_job *job, const rulec_queries *queries, const rulec_entry *entry, int32_t place) {
    rulec_field part;
    if (queries->are_fields) {
        part = rulec_part_at(job, entry, queries->expressions.items[place]);
    } else {
        const rulec_field *result = rulec_result_of(entry);
        part = result->type->fields[place];
        part.offset += result->offset;
        for (int32_t i = queries->parameter_count; i < entry->parameter_count; i++)
            if (strcmp(entry->frame->fields[i].name, result->type->fields[place].name) == 0)
                part = entry->frame->fields[i];
    }
    return (rulec_field){.name = queries->names.items[place], .type = part.type, .offset = part.offset};
}

bool rulec_find_parts(rulec_job *job, const rulec_queries *queries, const rulec_entry *entry, bool mean,
                      rulec_parts *parts) {
    Buffer found = {.arena = &job->arena};
    int32_t count = queries->names.count - (queries->given != NULL);
    for (int32_t i = 0; i < count && !job->failed; i++) {
        size_t before = found.length;
        rulec_field part = query_part(job, queries, entry, i);
        if (job->failed) return false;
        spread(&found, part, mean);
        bool is_missed = queries->are_named ? found.length == before : i == count - 1 && !found.length;
        if (is_missed) return no_column(job, part, queries->expressions.items[i], mean);
    }
    if (queries->given) {
        rulec_field condition = query_part(job, queries, entry, count);
        if (job->failed) return false;
        if (condition.type->kind != RULEC_BOOL) {
            rulec_misuse(job, "`--given` takes a condition, but `%s` is of type `%s`", queries->given,
                         condition.type->name);
            if (!job->host->hooks) return rulec_hint(job, "name a `bool` part; only `rulec` takes an expression here");
            return rulec_hint(job, "compare it with something, using `==` or `>`");
        }
        buffer_append(&found, &condition, sizeof condition);
    }
    *parts = (rulec_parts){(void *)found.text, (int32_t)(found.length / sizeof(rulec_field))};
    return !job->failed;
}
