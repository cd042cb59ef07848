/* allocation.c: fails each allocation of the toolkit in turn. Every call must then report a lack of memory, or give
 * what it gives with memory to spare, and must free all that it took. unit.mk links this suite. */
#include "compiler/commands/system.h"
#include "runtime/value.h"
#include "tests/support/scarcity.h"
#include "tests/support/skirmish.h"
#include "tests/support/suite.h"
#include "toolkit/rulec_exchange.h"
#include "toolkit/rulec_sim.h"
#include "toolkit/service/request.h"
#include <stdlib.h>
#include <string.h>

/* ---- The rules. The evaluator stands in for generated C, which takes nothing from the heap. ---- */

static Workspace *workspace;
static rulec_host host;
static rulec_ruleset ruleset;
static const rulec_entry *evaluated;

static void (*listener)(rulec_context *context, const rulec_event *event);
static bool is_listener_watched;

static void hear_watched(rulec_context *context, const rulec_event *event) {
    watch_allocations(is_listener_watched);
    listener(context, event);
    watch_allocations(false);
}

static rulec_status call_unwatched(rulec_context *context, const rulec_entry *entry, void *frame) {
    const rulec_entry *real = &evaluated[entry - ruleset.entries];
    bool was_watched = watch_allocations(false);
    is_listener_watched = was_watched;
    listener = context->trace;
    if (listener) context->trace = hear_watched;
    rulec_status status = real->call(context, real, frame);
    context->trace = listener;
    watch_allocations(was_watched);
    return status;
}

static void load(void) {
    workspace = workspace_on_disk();
    host = skirmish_host(workspace);
    ruleset = *host.ruleset;
    evaluated = ruleset.entries;
    rulec_entry *entries = arena_copy(workspace->arena, evaluated, (size_t)ruleset.entry_count * sizeof *entries);
    for (int32_t i = 0; i < ruleset.entry_count; i++) entries[i].call = call_unwatched;
    ruleset.entries = entries;
    host.ruleset = &ruleset;
}

static void unload(void) { workspace_free(workspace); }

/* ---- Odds and simulations ---- */

static rulec_study study;
static rulec_status expected_status;
static rulec_distribution expected;

static Outcome judge(rulec_status status, rulec_distribution *found, const rulec_fault *fault) {
    if (status == RULEC_NO_MEMORY) return fault->status == status ? LACKED_MEMORY : WENT_WRONG;
    bool is_same = status == expected_status;
    if (status == RULEC_OK) {
        is_same = is_same && found->count == expected.count;
        for (size_t i = 0; is_same && i < found->count; i++) {
            size_t offset = i * found->row->size;
            is_same = rulec_compare(found->row, rulec_at(found->rows, offset), rulec_at(expected.rows, offset)) == 0 &&
                      (!study.plain || found->probabilities[i] == expected.probabilities[i]);
        }
        rulec_distribution_free(found);
    }
    return is_same ? SUCCEEDED : WENT_WRONG;
}

static Outcome ask_odds(void) {
    rulec_distribution odds;
    rulec_fault fault;
    return judge(rulec_odds(host.odds, &study.question, &odds, &fault), &odds, &fault);
}

START_TEST(odds_survive) {
    for (const rulec_entry *entry = ruleset.entries; entry < ruleset.entries + ruleset.entry_count; entry++) {
        if (entry->parameter_count > 0) continue;
        study = (rulec_study){.question = skirmish_question(workspace, entry), .plain = true};
        rulec_fault fault;
        expected_status = rulec_odds(host.odds, &study.question, &expected, &fault);
        fail_each_allocation(ask_odds, _i, entry->name);
        rulec_distribution_free(&expected);
    }
}
END_TEST

static Outcome simulate(void) {
    rulec_tally tally;
    rulec_fault fault;
    return judge(rulec_simulate(host.odds, &study, &tally, &fault), &tally.outcomes, &fault);
}

/* If the solver runs out of memory the trials are played instead, which gives other counts of the same outcomes. */
START_TEST(simulations_survive) {
    for (int plain = 0; plain < 2; plain++) {
        const rulec_entry *entry = rulec_entry_named(&ruleset, plain ? "muster" : "flight");
        study = (rulec_study){skirmish_question(workspace, entry), .trials = 3000, .threads = 1, .plain = plain};
        rulec_tally tally;
        rulec_fault fault;
        ck_assert_int_eq(expected_status = rulec_simulate(host.odds, &study, &tally, &fault), RULEC_OK);
        expected = tally.outcomes;
        fail_each_allocation(simulate, _i, entry->name);
        rulec_distribution_free(&expected);
    }
}
END_TEST

/* ---- Requests ---- */

static const char *request;
static char *expected_answer;

static Outcome answer(void) {
    char *text = rulec_answer(&host, request);
    Outcome outcome = !text || strstr(text, "\"status\": \"no_memory\"") ? LACKED_MEMORY
                      : strcmp(text, expected_answer) == 0               ? SUCCEEDED
                                                                         : WENT_WRONG;
    rulec_answer_free(text);
    return outcome;
}

START_TEST(answers_survive) {
    static const char *const requests[] = {
        "{\"command\": \"describe\"}",
        "{\"command\": \"run\", \"name\": \"volleys\", \"explain\": true, \"events\": true}",
        ("{\"command\": \"run\", \"name\": \"wound\", \"arguments\": {\"hits\": 1, \"squad\": {\"men\": 3, \"nerve\": "
         "\"1/2\", \"marks\": []}}}"),
        "{\"command\": \"run\", \"name\": \"voleys\"}",
        "{\"command\": \"odds\", \"name\": \"volley\", \"for\": \"guns=1..2\", \"threads\": 1}",
        "{\"command\": \"sim\", \"name\": \"muster\", \"trials\": 100, \"plain\": true, \"threads\": 1}",
    };
    for (int i = 0; i < COUNT_OF(requests); i++) {
        request = requests[i];
        expected_answer = rulec_answer(&host, request);
        ck_assert_msg(strstr(expected_answer, i == 3 ? "did you mean" : "\"ok\": true"), "%s", expected_answer);
        fail_each_allocation(answer, _i, request);
        rulec_answer_free(expected_answer);
    }
}
END_TEST

/* ---- The flat interface ---- */

static int32_t words[5];
static const int32_t *expected_reply;

static Outcome exchange(void) {
    const int32_t *reply = rulec_exchange(&host, NULL, 0, words, COUNT_OF(words), NULL, NULL, NULL);
    Outcome outcome = LACKED_MEMORY;
    if (reply && reply[RULEC_REPLY_FAILED]) {
        const void *json = reply + RULEC_REPLY_VALUES;
        if (!memmem(json, (size_t)reply[RULEC_REPLY_BYTES], "no_memory", strlen("no_memory"))) outcome = WENT_WRONG;
    } else if (reply) {
        size_t size = (size_t)reply[RULEC_REPLY_WORDS] * sizeof *reply;
        bool is_same = reply[RULEC_REPLY_WORDS] == expected_reply[RULEC_REPLY_WORDS] &&
                       memcmp(reply + RULEC_REPLY_VALUES, expected_reply + RULEC_REPLY_VALUES, size) == 0;
        outcome = is_same ? SUCCEEDED : WENT_WRONG;
    }
    rulec_reply_free(reply);
    return outcome;
}

START_TEST(exchanges_survive) {
    words[1] = (int32_t)(rulec_entry_named(&ruleset, "volleys") - ruleset.entries);
    for (words[0] = RULEC_VERB_CALL; words[0] <= RULEC_VERB_ODDS; words[0]++) {
        expected_reply = rulec_exchange(&host, NULL, 0, words, COUNT_OF(words), NULL, NULL, NULL);
        ck_assert(!expected_reply[RULEC_REPLY_FAILED]);
        fail_each_allocation(exchange, _i, "an exchange");
        rulec_reply_free(expected_reply);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, load, unload);
    tcase_add_loop_test(tests, odds_survive, 0, 2);
    tcase_add_loop_test(tests, simulations_survive, 0, 2);
    tcase_add_loop_test(tests, answers_survive, 0, 2);
    tcase_add_loop_test(tests, exchanges_survive, 0, 2);
}
