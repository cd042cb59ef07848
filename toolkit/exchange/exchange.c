/* exchange.c: carries out a request in words. A plain call goes straight to the rules. All else becomes a request as
 * for `serve`, so that bindings, programs and rulec itself give the same answers and the same errors. */
#include "toolkit/rulec_exchange.h"

#include "runtime/value.h"
#include "toolkit/exchange/saved.h"
#include "toolkit/exchange/words.h"
#include "toolkit/service/show.h"
#include <stdlib.h>
#include <string.h>

enum { FIRST_ROOM = 4096, FIRST_CALL_SCRATCH = 1 << 15, MOST_CALL_SCRATCH = 1 << 30 };

struct rulec_asking {
    rulec_job *job;
    const char *answer; /* JSON, or NULL. */
};

typedef struct {
    rulec_caller caller; /* First, so that its callbacks can find the rest. */
    rulec_job *job;
    rulec_ask *ask;
    rulec_goes_on *goes_on;
    void *user;
    rulec_words answers; /* As JSON. A run that starts again with more memory must not ask again. */
    bool is_stopped;

    rulec_intake in;
    const rulec_entry *entry; /* Or NULL. */
    uint64_t seed;
    const char *text;
    Buffer words, json; /* Of the reply. */
} Exchange;

/* ---- Replies and callbacks ---- */

static int32_t *new_reply(bool failed, const Buffer *words, const Buffer *json) {
    if (words->length > INT32_MAX / 2 || json->length > INT32_MAX / 2) return NULL;
    size_t count = RULEC_REPLY_VALUES + words->length / 4 + (json->length + 3) / 4;
    int32_t *reply = malloc(count * sizeof *reply);
    if (!reply) return NULL;
    reply[count - 1] = 0;
    reply[RULEC_REPLY_FAILED] = failed;
    reply[RULEC_REPLY_WORDS] = (int32_t)(words->length / 4);
    reply[RULEC_REPLY_BYTES] = (int32_t)json->length;
    memcpy(reply + RULEC_REPLY_VALUES, buffer_text(words), words->length);
    memcpy(reply + RULEC_REPLY_VALUES + words->length / 4, buffer_text(json), json->length);
    return reply;
}

void rulec_reply_free(const int32_t *reply) { free((void *)reply); }

void rulec_tell(rulec_asking *asking, const int32_t *words, int32_t count) {
    asking->answer = rulec_take_string(&(rulec_intake){asking->job, words, words + (count > 0 ? count : 0)});
}

static void ask_the_host(Exchange *exchange, const rulec_prompt *prompt) {
    rulec_job *job = exchange->job;
    Buffer json = {.arena = &job->arena};
    buffer_add(&json, "{");
    rulec_question_members(&json, prompt);
    buffer_add(&json, "}");
    int32_t *question = job->failed ? NULL : new_reply(false, &(Buffer){0}, &json);
    if (!question) {
        rulec_fail_for_memory(job);
        return;
    }
    rulec_asking asking = {job, NULL};
    exchange->ask(exchange->user, &asking, question);
    free(question);
    exchange->is_stopped = !asking.answer;
    if (asking.answer) rulec_add_word(job, &exchange->answers, asking.answer);
}

static const rulec_json *answer_prompt(rulec_caller *caller, const rulec_prompt *prompt, int32_t number) {
    Exchange *exchange = (Exchange *)caller;
    if (number == exchange->answers.count && exchange->ask) ask_the_host(exchange, prompt);
    if (number >= exchange->answers.count || exchange->job->failed) return NULL;
    return rulec_json_read(exchange->job, exchange->answers.items[number], "the answer", NULL);
}

static bool host_goes_on(rulec_caller *caller) {
    Exchange *exchange = (Exchange *)caller;
    if (!exchange->is_stopped && exchange->goes_on) exchange->is_stopped = !exchange->goes_on(exchange->user);
    return !exchange->is_stopped;
}

/* ---- Types ---- */

/* The result and the `var` parameters, as a record that lies in the entry's frame. */
static rulec_type outcome_type(rulec_job *job, const rulec_entry *entry) {
    rulec_field *fields = arena_array(&job->arena, (size_t)entry->frame->count, sizeof *fields);
    rulec_type outcome = {.kind = RULEC_RECORD, .name = entry->name, .size = entry->frame->size, .fields = fields};
    if (!fields) return outcome;
    if (rulec_result_of(entry)) fields[outcome.count++] = *rulec_result_of(entry);
    for (int32_t i = 0; i < entry->parameter_count; i++)
        if (entry->frame->fields[i].changes) fields[outcome.count++] = entry->frame->fields[i];
    return outcome;
}

static void put_outcome(Exchange *exchange, const void *frame) {
    rulec_type outcome = outcome_type(exchange->job, exchange->entry);
    rulec_put_value(&exchange->words, &outcome, frame);
}

/* Looks no further into a record than its name, unless it is the `whole`. */
static const rulec_type *record_within(const rulec_type *type, const char *name, const rulec_type *whole) {
    if (type->kind == RULEC_RECORD && type->name && strcmp(type->name, name) == 0) return type;
    if (type->kind == RULEC_ENUM && type != whole) return NULL;
    const rulec_type *found = type->item ? record_within(type->item, name, type == whole ? type->item : NULL) : NULL;
    bool has_fields = type->kind == RULEC_SET || (type->kind == RULEC_RECORD && type == whole);
    for (int32_t i = 0; has_fields && !found && i < type->count; i++)
        found = record_within(type->fields[i].type, name, NULL);
    return found;
}

/* One that is declared, or that holds the values of a tag. */
static const rulec_type *record_named(const rulec_ruleset *ruleset, const char *name) {
    const rulec_type *found = NULL;
    for (int32_t i = 0; !found && i < ruleset->type_count; i++)
        found = record_within(ruleset->types[i], name, ruleset->types[i]);
    for (int32_t i = 0; !found && i < ruleset->entry_count; i++) {
        const rulec_type *frame = ruleset->entries[i].frame;
        for (int32_t j = 0; !found && j < frame->count; j++) found = record_within(frame->fields[j].type, name, NULL);
    }
    return found;
}

/* ---- Odds ---- */

/* Adds the steps that lead from `type` to `wanted`: the number of a field, or 0 for an item. */
static bool find_way(Buffer *steps, const rulec_type *type, const rulec_type *wanted) {
    if (type == wanted) return true;
    bool has_item = type->kind == RULEC_OPTIONAL || type->kind == RULEC_PER || type->kind == RULEC_LIST ||
                    type->kind == RULEC_BOUNDED;
    size_t length = steps->length;
    for (int32_t i = 0; i < (type->kind == RULEC_RECORD ? type->count : has_item); i++) {
        rulec_put_word(steps, i);
        if (find_way(steps, has_item ? type->item : type->fields[i].type, wanted)) return true;
        steps->length = length;
    }
    return false;
}

/* The way from the outcome to the column's type, and its values as a list of optionals; then a list of each row's place
 * among those. A column with no such way has just a 0, and its JSON serves. */
static void put_column(Exchange *exchange, const rulec_report *report, int32_t column) {
    rulec_job *job = exchange->job;
    Buffer *out = &exchange->words, steps = {.arena = &job->arena};
    const rulec_type outcome = outcome_type(job, exchange->entry);
    const rulec_type *type = rulec_part_at(job, exchange->entry, report->columns[column].name).type;
    bool is_typed = type && type->kind != RULEC_INT && find_way(&steps, &outcome, type);
    rulec_put_word(out, (int32_t)(steps.length / 4));
    if (!is_typed) return;
    buffer_append(out, steps.text, steps.length);
    const rulec_margin *margin = &report->cases->margins[column];
    void *value = arena_array(&job->arena, 1, type->size);
    rulec_put_word(out, (int32_t)margin->count);
    for (size_t i = 0; i < margin->count && !job->failed; i++) {
        const rulec_json *json = rulec_json_read(job, margin->levels[i].json, "an outcome", NULL);
        bool is_present = json && json->kind != RULEC_JSON_NULL;
        rulec_put_word(out, is_present);
        memset(value, 0, type->size);
        if (is_present && rulec_read_json(job, json, type, value)) rulec_put_value(out, type, value);
    }
    rulec_put_word(out, (int32_t)report->cases->row_count);
    for (size_t row = 0; row < report->cases->row_count; row++)
        rulec_put_word(out, (int32_t)report->cases->rows[row * (size_t)report->column_count + (size_t)column]);
}

/* ---- Verbs ---- */

/* Fills in a frame, and marks each parameter that was left to its default. */
static bool take_arguments(Exchange *exchange, void *frame, bool *is_left) {
    for (int32_t i = 0; i < exchange->entry->parameter_count; i++) {
        const rulec_field *field = &exchange->entry->frame->fields[i];
        is_left[i] = rulec_take_default(&exchange->in);
        if (is_left[i] && field->initial) memcpy(rulec_at(frame, field->offset), field->initial, field->type->size);
        if (!is_left[i] && !rulec_take_value(&exchange->in, field->type, rulec_at(frame, field->offset)))
            return rulec_locate_failure(exchange->job, "`%s`", field->name);
    }
    return true;
}

/* With no callbacks, so that the rules' fast code runs. False leaves it to a run to say what is wrong. */
static bool call_directly(Exchange *exchange, void *frame, const bool *is_left) {
    const rulec_entry *entry = exchange->entry;
    for (int32_t i = 0; i < entry->parameter_count; i++)
        if (is_left[i] && !entry->frame->fields[i].initial) return false;
    for (size_t size = FIRST_CALL_SCRATCH;; size *= 32) {
        rulec_context context;
        rulec_start(&context, exchange->seed);
        context.scratch = malloc(size);
        context.scratch_size = size;
        if (!context.scratch) return false;
        rulec_status status = entry->call(&context, entry, frame);
        if (status == RULEC_OK) put_outcome(exchange, frame);
        free(context.scratch);
        if (status != RULEC_NO_MEMORY || size == MOST_CALL_SCRATCH) return status == RULEC_OK;
    }
}

static const rulec_json *request_of(Exchange *exchange, const char *command, const void *frame, const bool *is_left) {
    rulec_job *job = exchange->job;
    const rulec_entry *entry = exchange->entry;
    const rulec_json *options = rulec_json_read(job, *exchange->text ? exchange->text : "{}", "the options", NULL);
    if (options && options->kind != RULEC_JSON_OBJECT) rulec_misuse(job, "the options are no object");
    if (!options || job->failed) return NULL;
    Buffer out = {.arena = &job->arena};
    buffer_add(&out, "{");
    rulec_text_member(&out, "command", command);
    rulec_text_member(&out, "name", entry->name);
    if (!rulec_json_member(options, "arguments")) {
        rulec_open_member(&out, "arguments", "{");
        for (int32_t i = 0; i < entry->parameter_count; i++) {
            const rulec_field *field = &entry->frame->fields[i];
            if (is_left[i]) continue;
            rulec_say_key(&out, field->name);
            rulec_say_json(&out, field->type, rulec_at(frame, field->offset));
        }
        buffer_add(&out, "}");
    }
    for (const rulec_json *member = options->first; member; member = member->next) {
        rulec_say_key(&out, member->key);
        rulec_json_write(&out, member);
    }
    buffer_add(&out, "}");
    return job->failed ? NULL : rulec_json_read(job, buffer_text(&out), "the request", NULL);
}

static void serve(Exchange *exchange, const rulec_json *request) {
    if (!request || !host_goes_on(&exchange->caller)) return;
    rulec_answering answering = {.seed = exchange->seed, .caller = &exchange->caller};
    buffer_add(&exchange->json, "{");
    rulec_answer_members(&exchange->json, request, &answering);
    if (exchange->job->failed || exchange->is_stopped) return;
    const rulec_report *report = &answering.report;
    for (int32_t i = 0; i < report->column_count && !report->sweep_count && !report->mean; i++)
        put_column(exchange, report, i);
    if (answering.play.entry && !answering.play.prompt) put_outcome(exchange, answering.play.after);
    if (!exchange->ask && (answering.request.asks_choices || answering.request.asks_dice))
        rulec_text_member(&exchange->json, "saved", rulec_save_run(exchange->job, request, &answering));
    buffer_add(&exchange->json, "}");
}

static void carry_out_with_arguments(Exchange *exchange, int32_t verb) {
    void *frame = arena_array(&exchange->job->arena, 1, exchange->entry->frame->size);
    bool *is_left = arena_array(&exchange->job->arena, (size_t)exchange->entry->parameter_count, sizeof *is_left);
    if (!frame || !is_left || !take_arguments(exchange, frame, is_left)) return;
    if (verb == RULEC_VERB_CALL && call_directly(exchange, frame, is_left)) return;
    const char *command = verb == RULEC_VERB_ODDS ? "odds" : verb == RULEC_VERB_SIM ? "sim" : "run";
    serve(exchange, request_of(exchange, command, frame, is_left));
}

static void resume(Exchange *exchange) {
    rulec_job *job = exchange->job;
    const char *answer = rulec_take_string(&exchange->in);
    if (*answer) rulec_add_word(job, &exchange->answers, answer);
    serve(exchange, rulec_open_saved_run(job, exchange->text, exchange->entry));
}

static void convert(Exchange *exchange, const rulec_type *type) {
    void *value = type ? arena_array(&exchange->job->arena, 1, type->size) : NULL;
    if (!type) rulec_misuse(exchange->job, "no entry point takes or gives a `%s`", exchange->text);
    if (!value || !rulec_take_value(&exchange->in, type, value)) return;
    rulec_put_value(&exchange->words, type, value);
    rulec_say_json(&exchange->json, type, value);
}

static void carry_out(Exchange *exchange, const int32_t *const *stock, int32_t stock_count) {
    rulec_job *job = exchange->job;
    const rulec_ruleset *ruleset = job->host->ruleset;
    int32_t verb = rulec_take_word(&exchange->in), subject = rulec_take_word(&exchange->in);
    exchange->seed = (uint32_t)rulec_take_word(&exchange->in);
    exchange->seed |= (uint64_t)(uint32_t)rulec_take_word(&exchange->in) << 32;
    exchange->text = rulec_take_string(&exchange->in);
    if (subject >= 0 && subject < ruleset->entry_count) exchange->entry = &ruleset->entries[subject];
    if (job->failed) return;

    if (exchange->entry && verb >= RULEC_VERB_CALL && verb <= RULEC_VERB_SIM) {
        carry_out_with_arguments(exchange, verb);
    } else if (exchange->entry && verb == RULEC_VERB_RESUME) {
        resume(exchange);
    } else if (verb == RULEC_VERB_STOCK && subject >= 0 && subject < stock_count) {
        buffer_append(&exchange->words, stock[subject] + 1, (size_t)stock[subject][0] * 4);
    } else if (verb == RULEC_VERB_CONVERT && *exchange->text) {
        convert(exchange, record_named(ruleset, exchange->text));
    } else if (verb == RULEC_VERB_CONVERT && exchange->entry) {
        rulec_type outcome = outcome_type(job, exchange->entry);
        convert(exchange, &outcome);
    } else if (verb == RULEC_VERB_DESCRIBE) {
        serve(exchange, rulec_json_read(job, "{\"command\": \"describe\"}", "the request", NULL));
    } else {
        rulec_misuse(job, "there is no verb %d with a subject %d", verb, subject);
    }
}

static const int32_t *apologise(Exchange *exchange) {
    static const rulec_job stopped = {.fault = {.status = RULEC_STOPPED, .message = "the call was cancelled"}};
    rulec_job apology = rulec_job_start(exchange->job->host);
    Buffer json = {.arena = &apology.arena};
    buffer_add(&json, "{");
    rulec_error_members(&json, exchange->is_stopped ? &stopped : exchange->job);
    buffer_add(&json, "}");
    const int32_t *reply = apology.failed ? NULL : new_reply(true, &(Buffer){0}, &json);
    rulec_job_end(&apology);
    return reply;
}

const int32_t *rulec_exchange(const rulec_host *host, const int32_t *const *stock, int32_t stock_count,
                              const int32_t *request, int32_t count, rulec_ask *ask, rulec_goes_on *goes_on,
                              void *user) {
    /* To clear the arena's first chunk would take longer than a small call does. */
    uint64_t room[FIRST_ROOM / sizeof(uint64_t)] = {0};
    rulec_job job = rulec_job_start(host);
    job.arena.next = (char *)room;
    job.arena.end = job.arena.next + sizeof room;
    Exchange exchange = {.caller = {answer_prompt, host_goes_on},
                         .job = &job,
                         .ask = ask,
                         .goes_on = goes_on,
                         .user = user,
                         .in = {&job, request, request + (count > 0 ? count : 0)},
                         .words.arena = &job.arena,
                         .json.arena = &job.arena};
    carry_out(&exchange, stock, stock_count);
    bool failed = job.failed || exchange.is_stopped;
    const int32_t *reply = failed ? apologise(&exchange) : new_reply(false, &exchange.words, &exchange.json);
    rulec_job_end(&job);
    return reply;
}
