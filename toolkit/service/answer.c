#include "toolkit/service/answer.h"

#include "toolkit/service/best.h"
#include "toolkit/service/describe.h"
#include "toolkit/service/show.h"
#include "toolkit/service/study.h"
#include <stdlib.h>
#include <string.h>

/* ---- Reading a request ---- */

/* A member that is null counts as absent. */
static const rulec_json *member_of(rulec_job *job, const rulec_json *object, const char *key, rulec_json_kind kind) {
    static const char *const shapes[] = {"null", "true or false", "a number", "a string", "an array", "an object"};
    const rulec_json *member = rulec_json_member(object, key);
    if (!member || member->kind == RULEC_JSON_NULL) return NULL;
    if (member->kind == kind) return member;
    rulec_misuse(job, "`%s` must be %s", key, shapes[kind]);
    return NULL;
}

static bool read_flag(rulec_job *job, const rulec_json *object, const char *key) {
    const rulec_json *member = member_of(job, object, key, RULEC_JSON_BOOL);
    return member && member->text[0] == 't';
}

static const char *read_text_member(rulec_job *job, const rulec_json *object, const char *key) {
    const rulec_json *member = member_of(job, object, key, RULEC_JSON_STRING);
    return member ? member->text : NULL;
}

/* A string serves too, since many languages cannot hold 64 bits in a JSON number. */
static void read_count(rulec_job *job, const rulec_json *object, const char *key, uint64_t least, uint64_t most,
                       uint64_t *count) {
    const rulec_json *member = rulec_json_member(object, key);
    if (!member || member->kind != RULEC_JSON_STRING) member = member_of(job, object, key, RULEC_JSON_NUMBER);
    if (member) rulec_read_count(job, member->text, key, least, most, count);
}

static rulec_words read_string_list(rulec_job *job, const rulec_json *object, const char *key) {
    const rulec_json *member = rulec_json_member(object, key);
    rulec_words words = {0};
    if (member && member->kind == RULEC_JSON_STRING) {
        rulec_add_word(job, &words, member->text);
        return words;
    }
    member = member_of(job, object, key, RULEC_JSON_ARRAY);
    for (const rulec_json *item = member ? member->first : NULL; item; item = item->next) {
        if (item->kind != RULEC_JSON_STRING) rulec_misuse(job, "`%s` must hold strings", key);
        rulec_add_word(job, &words, item->text);
    }
    return words;
}

/* A misspelt key would otherwise change the question in silence. */
static bool check_request_keys(rulec_job *job, const rulec_json *object, const char *command, const char *known) {
    rulec_words keys = {0};
    rulec_split(job, arena_printf(&job->arena, "id,command%s", known), &keys);
    for (const rulec_json *member = object->first; member; member = member->next) {
        int32_t place = 0;
        while (place < keys.count && strcmp(keys.items[place], member->key) != 0) place++;
        if (place == keys.count) {
            rulec_misuse(job, "`%s` takes no `%s`", command, member->key);
            return rulec_hint_among(job, member->key, keys, "it takes");
        }
        if (rulec_json_member(object, member->key) != member)
            return rulec_misuse(job, "`%s` is given twice", member->key);
    }
    return true;
}

/* A state, or its text, gives the parameters that the arguments do not. */
static void add_state(rulec_job *job, const rulec_json *state, rulec_request *request) {
    if (!state || state->kind == RULEC_JSON_NULL) return;
    if (state->kind == RULEC_JSON_STRING) state = rulec_json_read(job, state->text, "the state", NULL);
    if (state && state->kind != RULEC_JSON_OBJECT) rulec_fail(job, "a state is a JSON object, as `run --json` prints");
    const rulec_entry *entry = job->failed ? NULL : rulec_find_entry(job, request->name);
    const rulec_json *given = request->arguments;
    if (!state || !entry) return;
    /* A state's strange keys may be passed over, but an argument's must be left alone to be refused. */
    for (const rulec_json *member = given ? given->first : NULL; member; member = member->next)
        if (!rulec_parameter_at(entry, member->key)) return;
    rulec_json *both = arena_array(&job->arena, (size_t)state->count + 1, sizeof *both), *copy = both;
    if (!both) return;
    *both = given ? *given : (rulec_json){.kind = RULEC_JSON_OBJECT, .text = ""};
    const rulec_json **link = &both->first, *rest = both->first;
    for (const rulec_json *member = state->first; member; member = member->next, both->count++) {
        if (rulec_json_member(given, member->key)) continue;
        *++copy = *member;
        *link = copy;
        link = &copy->next;
    }
    *link = rest;
    request->arguments = both;
    request->is_state = true;
}

static rulec_request read_request(rulec_job *job, const rulec_json *object, uint64_t seed) {
    const rulec_json *name = member_of(job, object, "name", RULEC_JSON_STRING);
    if (!name) rulec_misuse(job, "the request needs the `name` of a resolver, formula, modifier or table");
    rulec_request request = {.name = name ? name->text : "", .seed = seed, .keeps_dice = true, .keeps_notes = true};
    uint64_t threads = 0;
    request.arguments = member_of(job, object, "arguments", RULEC_JSON_OBJECT);
    add_state(job, rulec_json_member(object, "state"), &request);
    static const rulec_json no_faces = {.kind = RULEC_JSON_ARRAY};
    request.dice = member_of(job, object, "dice", RULEC_JSON_ARRAY);
    request.asks_dice = read_flag(job, object, "ask_dice");
    if (request.asks_dice && !request.dice) request.dice = &no_faces;
    request.choices = member_of(job, object, "choices", RULEC_JSON_ARRAY);
    request.asks_choices = read_flag(job, object, "ask");
    read_count(job, object, "depth", 1, RULEC_MOST_DEPTH, &request.depth);
    request.explains = read_flag(job, object, "explain") || request.depth;
    request.lists_events = read_flag(job, object, "events");
    request.watches = read_flag(job, object, "watch");
    request.of = read_string_list(job, object, "of");
    request.given = read_string_list(job, object, "given");
    request.sweeps = read_string_list(job, object, "for");
    request.mean = read_flag(job, object, "mean");
    request.fractions = read_flag(job, object, "fractions");
    request.plain = read_flag(job, object, "plain");
    read_count(job, object, "top", 1, RULEC_MOST_CASES, &request.top);
    request.best = read_text_member(job, object, "best");
    request.as = read_text_member(job, object, "as");
    request.against = read_text_member(job, object, "against");
    request.without = read_string_list(job, object, "without");
    request.wants_charts = read_flag(job, object, "chart");
    request.asks_with_advice = read_flag(job, object, "advise");
    request.asks_choices |= request.asks_with_advice;
    request.compares_play = true;
    read_count(job, object, "playouts", 1, RULEC_MOST_PLAYOUTS, &request.playouts);
    read_count(job, object, "seed", 0, UINT64_MAX, &request.seed);
    read_count(job, object, "trials", 1, RULEC_MOST_TRIALS, &request.trials);
    read_count(job, object, "step_limit", 1, UINT64_MAX, &request.step_limit);
    read_count(job, object, "memory_limit", 1, UINT64_MAX, &request.memory_limit);
    read_count(job, object, "threads", 0, RULEC_MOST_THREADS, &threads);
    request.threads = (int32_t)threads;
    return request;
}

/* ---- Answering it ---- */

static void advice_members(Buffer *out, const rulec_prompt *prompt) {
    rulec_int_member(out, "best", prompt->best);
    rulec_open_member(out, "advice", "[");
    for (const rulec_advice *advice = prompt->advice; advice < prompt->advice + prompt->options.count; advice++) {
        rulec_open_item(out, "{");
        if (advice->is_weighed) rulec_double_member(out, "worth", advice->worth);
        rulec_double_member(out, "share", advice->share);
        buffer_add(out, "}");
    }
    buffer_add(out, "]");
}

void rulec_question_members(Buffer *out, const rulec_prompt *prompt) {
    const char *die = prompt->fudge ? "dF" : arena_printf(out->arena, "d%d", prompt->sides);
    rulec_text_member(out, "prompt", prompt->text ? prompt->text : die);
    rulec_words_member(out, "options", prompt->sides ? prompt->options : prompt->options_json, prompt->sides);
    rulec_words_member(out, "labels", prompt->options, true);
    if (prompt->sides) {
        rulec_int_member(out, "low", prompt->fudge ? -1 : 1);
        rulec_int_member(out, "high", prompt->fudge ? 1 : prompt->sides);
        return;
    }
    rulec_int_member(out, "default", prompt->standing);
    if (prompt->by) rulec_text_member(out, "by", prompt->by);
    if (prompt->is_secret) rulec_flag_member(out, "secret", true);
    if (prompt->advice) advice_members(out, prompt);
}

static void answer_run(Buffer *out, const rulec_request *request, rulec_play *play) {
    if (!rulec_run(job_of(out), request, play)) return;
    rulec_open_member(out, play->prompt ? "question" : "outcome", "{");
    if (play->prompt)
        rulec_question_members(out, play->prompt);
    else
        rulec_outcome_members(out, play);
    buffer_add(out, "}");
    if (play->playouts) rulec_int_member(out, "playouts", (int64_t)play->playouts);
    rulec_words_member(out, "notes", play->notes, true);
    rulec_trace_members(out, request, play);
    if (play->watch) rulec_watch_member(out, play->watch);
    if (!play->account) return;
    Buffer account = {.arena = out->arena};
    rulec_say_account(&account, play->account, NULL, (int32_t)request->depth);
    rulec_text_member(out, "explanation", buffer_text(&account));
}

static void answer_study(Buffer *out, const rulec_request *request, rulec_report *report) {
    if (rulec_answer_study(job_of(out), request, report) && rulec_summarise(job_of(out), report))
        rulec_report_members(out, report);
}

void rulec_answer_members(Buffer *out, const rulec_json *object, rulec_answering *answering) {
    enum { RUN, ODDS, SIM, DESCRIBE, UNKNOWN };
    static const struct {
        const char *name, *keys;
    } commands[] = {
        {"run",
         ",name,arguments,state,seed,dice,choices,ask,ask_dice,explain,depth,events,step_limit,best,as,against,without,"
         "playouts,advise,watch,memory_limit"},
        {"odds", ",name,arguments,state,of,given,for,top,mean,fractions,memory_limit,threads,best,as,against,without,"
                 "chart"},
        {"sim", ",name,arguments,state,of,given,for,top,mean,trials,seed,plain,step_limit,memory_limit,threads,best,as,"
                "against,without,chart,playouts"},
        {"describe", ",boards"},
    };
    rulec_job *job = job_of(out);
    const rulec_json *command = member_of(job, object, "command", RULEC_JSON_STRING);
    int kind = command ? RUN : UNKNOWN;
    while (kind < UNKNOWN && strcmp(commands[kind].name, command->text) != 0) kind++;
    if (kind == UNKNOWN) {
        rulec_misuse(job, "a request is an object whose `command` is \"run\", \"odds\", \"sim\" or \"describe\"");
        return;
    }
    if (!check_request_keys(job, object, command->text, commands[kind].keys)) return;
    if (kind == DESCRIBE) {
        rulec_description_members(out, job->host->ruleset);
        if (read_flag(job, object, "boards")) rulec_boards_member(out, job->host->ruleset);
        return;
    }
    rulec_request *request = &answering->request;
    *request = read_request(job, object, answering->seed);
    request->caller = answering->caller;
    if (kind == SIM && !request->trials) rulec_misuse(job, "`sim` needs a number of `trials`");
    if (job->failed) return;
    if (kind == RUN)
        answer_run(out, request, &answering->play);
    else
        answer_study(out, request, &answering->report);
}

void rulec_error_members(Buffer *out, const rulec_job *failed) {
    static const char *const statuses[] = {
        "ok",       "refused",    "bad_argument", "out_of_range", "division_by_zero", "list_full", "too_many_steps",
        "bad_dice", "bad_choice", "no_memory",    "endless",      "stopped"};
    rulec_text_member(out, "status", failed->misused ? "bad_request" : statuses[failed->fault.status]);
    rulec_text_member(out, "message", failed->fault.message);
    if (failed->hint[0]) rulec_text_member(out, "hint", failed->hint);
    rulec_place_members(out, failed->fault.place);
}

static void start_answer(Buffer *out, const rulec_json *id, bool ok) {
    buffer_add(out, "{");
    if (id) {
        rulec_say_key(out, "id");
        rulec_json_write(out, id);
    }
    rulec_flag_member(out, "ok", ok);
}

char *rulec_answer_seeded(const rulec_host *host, const char *request, uint64_t seed) {
    rulec_job job = rulec_job_start(host), apology = rulec_job_start(host);
    Buffer out = {.arena = &job.arena};
    const rulec_json *object = request ? rulec_json_read(&job, request, "the request", NULL) : NULL;
    const rulec_json *id = rulec_json_member(object, "id");
    if (!request) rulec_fail(&job, "the request holds a NUL, or is longer than the limit of 256 MB");
    job.misused = !object && job.fault.status != RULEC_NO_MEMORY;
    start_answer(&out, id, true);
    if (object) rulec_answer_members(&out, object, &(rulec_answering){.seed = seed});
    buffer_add(&out, "}");
    if (job.failed) {
        out = (Buffer){.arena = &apology.arena};
        start_answer(&out, id, false);
        rulec_open_member(&out, "error", "{");
        rulec_error_members(&out, &job);
        buffer_add(&out, "}}");
    }
    char *answer = apology.failed ? NULL : malloc(out.length + 1);
    if (answer) memcpy(answer, buffer_text(&out), out.length + 1);
    rulec_job_end(&job);
    rulec_job_end(&apology);
    return answer;
}

char *rulec_answer(const rulec_host *host, const char *request) { return rulec_answer_seeded(host, request, 0); }

void rulec_answer_free(char *answer) { free(answer); }
