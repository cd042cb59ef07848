/* core_dice.c: the stream of dice against known vectors, and each kind of roll against sorting its faces. */
#include "tests/support/chance.h"
#include "tests/support/suite.h"
#include <stdlib.h>

START_TEST(a_seed_gives_the_outputs_of_splitmix64) {
    rulec_context context;
    rulec_start(&context, 1234567);
    const uint64_t known[] = {6457827717110365317U, 3203168211198807973U, 9817491932198370423U, 4593380528125082431U};
    for (int i = 0; i < 4; i++) ck_assert_uint_eq(context.generator[i], known[i]);
}
END_TEST

START_TEST(the_generator_is_xoshiro256_plus_plus) {
    rulec_generator generator = {1, 2, 3, 4};
    const uint64_t known[] = {41943041, 58720359, 3588806011781223, 3591011842654386, 9228616714210784205U};
    for (int i = 0; i < 5; i++) ck_assert_uint_eq(rulec_next_bits(&generator), known[i]);
}
END_TEST

START_TEST(seed_42_rolls_17_and_7_on_a_d20) {
    rulec_generator generator = chance_from(42);
    ck_assert_int_eq(rulec_face(&generator, 20), 17);
    ck_assert_int_eq(rulec_face(&generator, 20), 7);
}
END_TEST

/* A billion sides reject about one output in fourteen. */
START_TEST(a_huge_die_rejects_the_outputs_that_would_bias_it) {
    rulec_generator generator = chance_from(7), plain = generator;
    int rejected = 0;
    for (int i = 0; i < 1000; i++) {
        uint64_t scaled = (rulec_next_bits(&plain) >> 32) * RULEC_MOST_SIDES;
        if (scaled % (UINT64_C(1) << 32) < (UINT64_C(1) << 32) % RULEC_MOST_SIDES) {
            rejected++;
        } else {
            ck_assert_int_eq(rulec_face(&generator, RULEC_MOST_SIDES), (scaled >> 32) + 1);
        }
    }
    ck_assert_int_gt(rejected, 30);
}
END_TEST

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static int total_by_sorting(rulec_generator *generator, rulec_dice dice) {
    static int scores[RULEC_MOST_DICE];
    for (int i = 0; i < dice.count; i++) {
        int face = rulec_face(generator, dice.sides);
        for (scores[i] = face; dice.explodes && face == dice.sides; scores[i] += face) {
            face = rulec_face(generator, dice.sides);
        }
        if (dice.fudge) scores[i] -= 2;
    }
    qsort(scores, (size_t)dice.count, sizeof *scores, ascending);
    int total = dice.bonus, end = dice.count + (dice.dropped < 0 ? dice.dropped : 0);
    for (int i = dice.dropped > 0 ? dice.dropped : 0; i < end; i++) total += scores[i];
    return total;
}

START_TEST(every_form_of_roll_agrees_with_sorting) {
    rulec_generator chance = chance_from(1);
    for (int i = 0; i < 3000; i++) {
        rulec_dice dice = {.count = i < 20 ? RULEC_MOST_DICE : chance_between(&chance, 0, i % 2 ? 6 : 90)};
        dice.fudge = i % 7 == 0;
        dice.sides = dice.fudge ? 3 : chance_between(&chance, 1, 12);
        dice.explodes = !dice.fudge && dice.sides > 1 && i % 3 == 0;
        dice.dropped = i % 5 ? chance_between(&chance, -dice.count, dice.count) : 0;
        dice.bonus = chance_between(&chance, -9, 9);
        ck_assert(rulec_dice_are_valid(dice));

        rulec_context context;
        rulec_start(&context, (uint64_t)i);
        rulec_generator plain = rulec_generator_load(&context), bare = plain;
        int expected = total_by_sorting(&plain, dice), rolled = 0;
        ck_assert(rulec_roll(&context, NULL, dice, &rolled));
        ck_assert_int_eq(rolled, expected);
        ck_assert_int_eq(rulec_total(&bare, dice), expected);
        ck_assert_mem_eq(&bare, &plain, sizeof plain);
        ck_assert_mem_eq(context.generator, &plain, sizeof plain);
    }
}
END_TEST

static int32_t roll_top(rulec_context *context, int32_t sides, bool fudge) {
    (void)context, (void)fudge;
    return sides;
}

static int32_t roll_seven(rulec_context *context, int32_t sides, bool fudge) {
    (void)context, (void)sides, (void)fudge;
    return 7;
}

START_TEST(bad_dice_are_faults) {
    rulec_context context;
    rulec_start(&context, 0);
    int32_t total = 0;
    ck_assert(!rulec_roll_die(&context, NULL, 0, &total));
    ck_assert_int_eq(context.fault.status, RULEC_OUT_OF_RANGE);
    context.roll = roll_seven;
    ck_assert(!rulec_roll_die(&context, NULL, 6, &total));
    ck_assert_str_eq(context.fault.message, "a d6 has no face 7");
    context.roll = roll_top;
    ck_assert(!rulec_roll(&context, NULL, (rulec_dice){.count = 1, .sides = 2, .explodes = true}, &total));
    ck_assert_int_eq(context.fault.status, RULEC_BAD_DICE);
    ck_assert(!rulec_roll(&context, NULL, (rulec_dice){.count = 3, .sides = RULEC_MOST_SIDES}, &total));
    ck_assert_int_eq(context.fault.status, RULEC_OUT_OF_RANGE);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_seed_gives_the_outputs_of_splitmix64);
    tcase_add_test(tests, the_generator_is_xoshiro256_plus_plus);
    tcase_add_test(tests, seed_42_rolls_17_and_7_on_a_d20);
    tcase_add_test(tests, a_huge_die_rejects_the_outputs_that_would_bias_it);
    tcase_add_test(tests, every_form_of_roll_agrees_with_sorting);
    tcase_add_test(tests, bad_dice_are_faults);
}
