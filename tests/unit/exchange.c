/* exchange.c: the flat interface gives back each kind of value as it went in, and has a reply for garbled words. */
#include "compiler/commands/system.h"
#include "compiler/eval/eval.h"
#include "tests/support/answer.h"
#include "tests/support/suite.h"
#include "toolkit/rulec_exchange.h"
#include <string.h>

static const char rules[] = "enum Sky { clear, rain }\n"
                            "tag brutal(extra: int)\n"
                            "tag hardy(sky: Sky, shrugs: dice)\n"
                            "record Kit { share: number; at: hex; armour: per(Sky, 0..9); file: list(Sky?, 2) }\n"
                            "formula kit(it: Kit) = it\n"
                            "formula marks(it: set(Tag)) = it\n"
                            "formula cries(it: list(text)) = it\n"
                            "formula field(it: map(bool)) = it\n"
                            "formula rivers(it: edges(int)) = it\n";

enum { HEAD = 5, MOST_WORDS = 24 };

/* An argument for each formula, written from the table in docs/bindings.md. */
static const struct {
    int32_t count, words[MOST_WORDS];
} values[] = {
    {16, {4, 4, -7, -1, 2, 0, 2, 1, -2, 2, 0, 9, 2, 0, 1, 1}},
    {15, {3, 0, 5, 1, 2, 0, 2, 'd', '6', 1, 2, 1, 2, 'd', '4'}},
    {5, {2, 0, 2, 0xe9, 0x1f3b2}},
    {10, {2, 2, 1, 1, 0, 2, 1, 0, 1, 1}},
    {9, {1, 3, 2, 0, 0, 2, 1, 0, 7}},
};

static Workspace *workspace;
static rulec_host host;

static void load(void) {
    workspace = workspace_on_disk();
    const IrProgram *program = program_of(workspace, rules);
    ck_assert_msg(program, "%s", diagnostics_of(workspace));
    host = (rulec_host){.ruleset = eval_ruleset(workspace, program)};
}

static void unload(void) { workspace_free(workspace); }

/* The request has a block to itself, so that a sanitizer sees any read beyond it. */
static const int32_t *send(int32_t verb, int entry, const int32_t *words, int32_t count) {
    int32_t *request = NEW_ARRAY(workspace->arena, int32_t, HEAD + count);
    request[0] = verb;
    request[1] = entry;
    memcpy(request + HEAD, words, (size_t)count * sizeof *words);
    const int32_t *reply = rulec_exchange(&host, NULL, 0, request, HEAD + count, NULL, NULL, NULL);
    ck_assert_ptr_nonnull(reply);
    return reply;
}

START_TEST(a_value_comes_back_as_it_went) {
    for (int32_t verb = RULEC_VERB_CALL; verb <= RULEC_VERB_RUN; verb++) {
        const int32_t *reply = send(verb, _i, values[_i].words, values[_i].count);
        ck_assert(!reply[RULEC_REPLY_FAILED]);
        ck_assert_int_eq(reply[RULEC_REPLY_WORDS], 1 + values[_i].count);
        ck_assert_mem_eq(reply + RULEC_REPLY_VALUES + 1, values[_i].words, (size_t)values[_i].count * sizeof *reply);
        rulec_reply_free(reply);
    }
}
END_TEST

START_TEST(a_value_that_is_cut_short_is_refused) {
    for (int32_t count = 0; count < values[_i].count; count++) {
        const int32_t *reply = send(RULEC_VERB_CALL, _i, values[_i].words, count);
        ck_assert_msg(reply[RULEC_REPLY_FAILED], "%d words", count);
        rulec_reply_free(reply);
    }
}
END_TEST

/* A plain call and a run take different ways to the rules. */
START_TEST(a_changed_word_means_the_same_to_a_call_and_a_run) {
    static const int32_t changes[] = {0, 1, 2, 3, 10, -1, 0xd800, INT32_MAX, RULEC_WORD_JSON, RULEC_WORD_DEFAULT};
    for (int32_t place = 0; place < values[_i].count; place++) {
        for (int i = 0; i < COUNT_OF(changes); i++) {
            int32_t words[MOST_WORDS];
            memcpy(words, values[_i].words, sizeof words);
            words[place] = changes[i];
            const int32_t *called = send(RULEC_VERB_CALL, _i, words, values[_i].count);
            const int32_t *ran = send(RULEC_VERB_RUN, _i, words, values[_i].count);
            size_t size = (size_t)called[RULEC_REPLY_WORDS] * sizeof *called;
            ck_assert_msg(called[RULEC_REPLY_FAILED] == ran[RULEC_REPLY_FAILED], "word %d as %d", place, changes[i]);
            ck_assert_int_eq(called[RULEC_REPLY_WORDS], ran[RULEC_REPLY_WORDS]);
            ck_assert(memcmp(called + RULEC_REPLY_VALUES, ran + RULEC_REPLY_VALUES, size) == 0);
            rulec_reply_free(called);
            rulec_reply_free(ran);
        }
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, load, unload);
    tcase_add_loop_test(tests, a_value_comes_back_as_it_went, 0, COUNT_OF(values));
    tcase_add_loop_test(tests, a_value_that_is_cut_short_is_refused, 0, COUNT_OF(values));
    tcase_add_loop_test(tests, a_changed_word_means_the_same_to_a_call_and_a_run, 0, COUNT_OF(values));
}
