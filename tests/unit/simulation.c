/* simulation.c: however the trials are shared out, the counts are the same; and they follow the odds. */
#include "compiler/check/compile.h"
#include "compiler/eval/eval.h"
#include "compiler/odds/odds.h"
#include "runtime/value.h"
#include "tests/support/suite.h"
#include "toolkit/rulec_sim.h"
#include "toolkit/sim/lanes/lanes.h"
#include <math.h>
#include <string.h>

static const char rules[] = "ruleset trials\n"
                            "formula two_dice() = 2d6\n"
                            "formula hands() = [pool(d2, d3), pool(d2 - 1, d2)]\n"
                            "formula scattered() = [d1000, d1000, d1000]\n"
                            "formula risky() = 1 / (d5000 - 1)\n"
                            "resolver ruin() -> int {\n"
                            "  var purses = [3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3]\n"
                            "  while any(purse > 0 and purse < 12 for purse in purses) {\n"
                            "    for var purse in purses { if purse > 0 and purse < 12 { purse += 2 * d2 - 3 } }\n"
                            "  }\n"
                            "  return count(purse == 12 for purse in purses)\n"
                            "}\n"
                            "resolver ruin_in_halves() -> int {\n"
                            "  var purses = repeat(3/2, 14)\n"
                            "  while any(purse > 0 and purse < 6 for purse in purses) {\n"
                            "    for var purse in purses { if purse > 0 and purse < 6 { purse += d2 - 3/2 } }\n"
                            "  }\n"
                            "  return count(purse == 6 for purse in purses)\n"
                            "}\n"
                            "resolver ruin_with_latecomers() -> int {\n"
                            "  var purses: list(int, 20) = repeat(3, 12)\n"
                            "  let early = d2 == 1\n"
                            "  for hour in 1..2 {\n"
                            "    if early == (hour == 1) { purses = [3, 3] + purses }\n"
                            "    while any(purse > 0 and purse < 12 for purse in purses) {\n"
                            "      for var purse in purses { if purse > 0 and purse < 12 { purse += 2 * d2 - 3 } }\n"
                            "    }\n"
                            "  }\n"
                            "  return count(purse == 12 for purse in purses)\n"
                            "}\n"
                            "resolver windfall() -> int {\n"
                            "  var purse = 1/2\n"
                            "  while d4 > 1 { purse += if d10000 == 1 then 100000000 else 1/2 }\n"
                            "  return ruin() + (if purse * 1000 > 1000000 then 100 else 0)\n"
                            "}\n"
                            "resolver spree() -> int {\n"
                            "  var purse = 0\n"
                            "  while d4 > 1 { purse += if d20000 == 1 then 100000 else 1 }\n"
                            "  return purse + ruin()\n"
                            "}\n"
                            "resolver stuck() -> int {\n"
                            "  let trapped = d20000 == 1\n"
                            "  var total = d1000\n"
                            "  while trapped or d2 == 1 { total = (total * d1000) mod 100003 }\n"
                            "  return total\n"
                            "}\n";

typedef struct {
    Workspace *workspace;
    const rulec_odds_program *program;
    rulec_study study;
} Bench;

static Bench bench_for(const char *name, uint64_t trials, bool plain) {
    Workspace *workspace = workspace_new();
    workspace_add(workspace, "trials.rules", rules, strlen(rules));
    const IrProgram *program = compile(workspace, &(CompileOptions){.path = "trials.rules"}).program;
    ck_assert_ptr_nonnull(program);
    const rulec_entry *entry = eval_ruleset(workspace, program)->entries;
    while (strcmp(entry->name, name) != 0) entry++;
    rulec_question question = {entry, arena_alloc(workspace->arena, entry->frame->size), entry->frame->fields,
                               .part_count = 1};
    return (Bench){workspace,
                   &odds_program(workspace, program)->tables,
                   {question, .seed = 7, .trials = trials, .threads = 1, .plain = plain}};
}

static rulec_distribution simulate(const Bench *bench) {
    rulec_tally tally;
    rulec_fault fault;
    ck_assert_int_eq(rulec_simulate(bench->program, &bench->study, &tally, &fault), RULEC_OK);
    return tally.outcomes;
}

static const void *row_of(const rulec_distribution *outcomes, size_t index) {
    return rulec_at(outcomes->rows, index * outcomes->row->size);
}

/* Takes the counts of `part` off those of `whole`, and frees it. */
static void take_off(rulec_distribution *whole, rulec_distribution part) {
    size_t place = 0;
    for (size_t i = 0; i < part.count; i++) {
        while (place < whole->count && !rulec_equal(whole->row, row_of(whole, place), row_of(&part, i))) place++;
        if (place == whole->count) ck_abort_msg("a part has an outcome that the whole lacks");
        whole->counts[place] -= part.counts[i];
    }
    rulec_distribution_free(&part);
}

START_TEST(two_dice_make_a_triangle) {
    enum { TRIALS = 36000 };
    Bench bench = bench_for("two_dice", TRIALS, _i);
    rulec_distribution outcomes = simulate(&bench);
    ck_assert_uint_eq(outcomes.count, 11);
    for (int total = 2; total <= 12; total++) {
        double expected = TRIALS / 36.0 * (total < 7 ? total - 1 : 13 - total);
        ck_assert_int_eq(*(const int32_t *)row_of(&outcomes, (size_t)total - 2), total);
        ck_assert_double_eq_tol((double)outcomes.counts[total - 2], expected, 5 * sqrt(expected));
    }
    rulec_distribution_free(&outcomes);
    workspace_free(bench.workspace);
}
END_TEST

/* Each of 14 gamblers, on fair bets, takes 3 coins to 12 one time in four. Games differ in length a hundredfold, so
 * lanes that passed over the long ones would give too few winners. */
START_TEST(lanes_play_every_trial_to_its_end) {
    enum { TRIALS = 20000, GAMBLERS = 14 };
    static const char *const games[] = {"ruin", "ruin_in_halves", "ruin_with_latecomers"};
    Bench bench = bench_for(games[_i], TRIALS, false);
    Lanes *lanes = lanes_plan(bench.program, &bench.study.question, UINT32_MAX);
    ck_assert_ptr_nonnull(lanes);
    lanes_free(lanes);
    rulec_distribution outcomes = simulate(&bench);
    double chance = pow(0.75, GAMBLERS);
    for (int winners = 0; winners < 9; winners++) {
        ck_assert_int_eq(*(const int32_t *)row_of(&outcomes, (size_t)winners), winners);
        ck_assert_double_eq_tol((double)outcomes.counts[winners], TRIALS * chance, 5 * sqrt(TRIALS * chance));
        chance *= (GAMBLERS - winners) / (3.0 * (winners + 1));
    }
    rulec_distribution_free(&outcomes);
    workspace_free(bench.workspace);
}
END_TEST

START_TEST(a_number_that_outgrows_lanes_is_played_instead) {
    Bench bench = bench_for("windfall", 12000, false);
    bench.study.seed = 1;
    rulec_distribution outcomes = simulate(&bench);
    ck_assert_int_ge(*(const int32_t *)row_of(&outcomes, outcomes.count - 1), 100);
    rulec_distribution_free(&outcomes);
    bench.study.shard = bench.study.shard_count = 1;
    rulec_tally tally;
    rulec_fault fault;
    ck_assert_int_eq(rulec_simulate(bench.program, &bench.study, &tally, &fault), RULEC_OUT_OF_RANGE);
    ck_assert_ptr_nonnull(strstr(fault.message, "--plain"));
    workspace_free(bench.workspace);
}
END_TEST

START_TEST(a_rare_trial_that_never_ends_is_found) {
    Bench bench = bench_for("stuck", 1000000, false);
    bench.study.step_limit = 100000;
    rulec_tally tally;
    rulec_fault fault;
    ck_assert_int_eq(rulec_simulate(bench.program, &bench.study, &tally, &fault), RULEC_TOO_MANY_STEPS);
    ck_assert_uint_gt(tally.failed_trial, 0);
    workspace_free(bench.workspace);
}
END_TEST

/* The first is drawn from its odds, and the second holds lists. The rest have too many outcomes or states to solve,
 * and in the last a value now and then passes its guess. */
static const struct {
    const char *name;
    uint64_t trials;
    bool plain;
} studies[] = {
    {"two_dice", 1000003, false}, {"hands", 90001, true}, {"scattered", 100001, false}, {"spree", 20001, false}};

START_TEST(threads_and_shards_change_no_count) {
    Bench bench = bench_for(studies[_i].name, studies[_i].trials, studies[_i].plain);
    for (int shards = 1; shards <= 3; shards += 2) {
        bench.study.threads = 1;
        bench.study.shard = bench.study.shard_count = 0;
        rulec_distribution whole = simulate(&bench);
        bench.study.threads = 3;
        bench.study.shard_count = shards;
        for (bench.study.shard = 1; bench.study.shard <= shards; bench.study.shard++)
            take_off(&whole, simulate(&bench));
        size_t differing = 0;
        for (size_t i = 0; i < whole.count; i++) differing += whole.counts[i] != 0;
        ck_assert_uint_eq(differing, 0);
        rulec_distribution_free(&whole);
    }
    workspace_free(bench.workspace);
}
END_TEST

START_TEST(the_first_fault_is_found_and_its_seed_replays_it) {
    Bench bench = bench_for("risky", 1000000, false);
    rulec_tally alone, together;
    rulec_fault fault;
    ck_assert_int_eq(rulec_simulate(bench.program, &bench.study, &alone, &fault), RULEC_DIVISION_BY_ZERO);
    bench.study.threads = 4;
    ck_assert_int_eq(rulec_simulate(bench.program, &bench.study, &together, &fault), RULEC_DIVISION_BY_ZERO);
    ck_assert_uint_eq(alone.failed_trial, together.failed_trial);

    rulec_context context;
    rulec_number result;
    const rulec_entry *entry = bench.study.question.entry;
    rulec_start(&context, together.failed_seed);
    ck_assert_int_eq(entry->call(&context, entry, &result), RULEC_DIVISION_BY_ZERO);

    bench.study.trials = alone.failed_trial - 1;
    rulec_distribution before = simulate(&bench);
    rulec_distribution_free(&before);
    workspace_free(bench.workspace);
}
END_TEST

static bool stop_once_begun(void *user, uint64_t done) {
    (void)user;
    return done == 0;
}

START_TEST(a_stopped_study_keeps_what_it_has) {
    Bench bench = bench_for("two_dice", UINT64_C(1) << 40, _i);
    bench.study.question.progress = stop_once_begun;
    rulec_tally tally;
    rulec_fault fault;
    ck_assert_int_eq(rulec_simulate(bench.program, &bench.study, &tally, &fault), RULEC_STOPPED);
    ck_assert(tally.trials > 0 && tally.trials < bench.study.trials);
    ck_assert_uint_eq(tally.outcomes.count, 11);
    rulec_distribution_free(&tally.outcomes);
    workspace_free(bench.workspace);
}
END_TEST

START_TEST(too_many_outcomes_are_refused) {
    Bench bench = bench_for("scattered", 1000000, true);
    bench.study.question.memory_limit = 1 << 20;
    rulec_tally tally;
    rulec_fault fault;
    ck_assert_int_eq(rulec_simulate(NULL, &bench.study, &tally, &fault), RULEC_NO_MEMORY);
    ck_assert_ptr_nonnull(strstr(fault.message, "--of"));
    workspace_free(bench.workspace);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, two_dice_make_a_triangle, 0, 2);
    tcase_add_loop_test(tests, threads_and_shards_change_no_count, 0, COUNT_OF(studies));
    tcase_add_loop_test(tests, lanes_play_every_trial_to_its_end, 0, 3);
    tcase_add_test(tests, a_number_that_outgrows_lanes_is_played_instead);
    tcase_add_test(tests, a_rare_trial_that_never_ends_is_found);
    tcase_add_test(tests, the_first_fault_is_found_and_its_seed_replays_it);
    tcase_add_loop_test(tests, a_stopped_study_keeps_what_it_has, 0, 2);
    tcase_add_test(tests, too_many_outcomes_are_refused);
}
