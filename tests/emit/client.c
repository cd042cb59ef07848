/* client.c: calls generated libraries as a game does. The C library's headers come first, so that any name of theirs
 * that a generated header took would show. */
#include <complex.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "calls.h"
#include "rules_int.h"

static int passed, failed;

static void expect(bool holds, const char *what, int line) {
    *(holds ? &passed : &failed) += 1;
    if (!holds) printf("%s:%d: expected %s\n", __FILE__, line, what);
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)

static void listen_idly(rulec_context *context, const rulec_event *event) {
    (void)context;
    (void)event;
}

static void names_stay_apart(rulec_context *context) {
    int32_t value = 0;
    EXPECT(RULES_INT_MAX == 7 && RULES_INT_MAX_2 == 8);
    EXPECT(rules_int_odds_formula(context, 1, 2, 3, 4, &value) == RULEC_OK && value == 4321);
    EXPECT(rules_int_ruleset_formula(context, 9, 2, &value) == RULEC_OK && value == 7);
    EXPECT(rules_int_fast_twin(context, &value) == RULEC_OK && value == 2);
    EXPECT(rules_int_twin(context, &value) == RULEC_OK && value == 3);
    EXPECT(rules_int_Twin(context, &value) == RULEC_OK && value == 4);
    const rules_int_struct *row = rules_int_struct_row(RULES_INT_STRUCT_NO_DACHI);
    EXPECT(row->errno_ == 1 && row->near_ == 3 && row->NULL_ == 5 && row->a_b == 1 && row->a_b_2 == 2);
    EXPECT(row->tags.values[RULES_INT_TAG_REGISTER_VALUE] == 2);
    EXPECT(rules_int_template(context, row, &value) == RULEC_OK && value == 25);
}

static void text_stays_text(rulec_context *context) {
    static const char *const labels[] = {
        "*/", "\"%s\"", "a\\b", "?\?/", "-", "+1", "-1", "count", "\303\211p\303\251e"};
    for (size_t i = 0; i < sizeof labels / sizeof *labels; i++) {
        rules_int_class found = 99;
        EXPECT(strcmp(rules_int_class_label((rules_int_class)i), labels[i]) == 0);
        EXPECT(rules_int_class_find(labels[i], &found) && found == i);
    }
    int32_t value = 0;
    EXPECT(rules_int_goto(context, &value, 1) == RULEC_REFUSED);
    EXPECT(strcmp(context->fault.message, "*/ \"%s\" %n \\ ?\?/ \"%s\"") == 0);
    value = 1;
    EXPECT(rules_int_goto(context, &value, 1) == RULEC_OK && value == 7);
}

static void labels_are_looked_up(void) {
    rules_int_struct_name name = 9;
    EXPECT(rules_int_struct_find("NO-  dachi", &name) && name == RULES_INT_STRUCT_NO_DACHI);
    EXPECT(!rules_int_struct_find("nodachi", &name) && !rules_int_struct_find(NULL, &name));
    EXPECT(!calls_Terrain_label(CALLS_TERRAIN_COUNT) && !calls_Terrain_row(CALLS_TERRAIN_COUNT));
    EXPECT(calls_Terrain_row(CALLS_TERRAIN_WOOD)->cost.value == 3 &&
           !calls_Terrain_row(CALLS_TERRAIN_LAKE)->cost.present);
    EXPECT(strcmp(calls_ruleset()->hash, CALLS_HASH) == 0);
}

static void a_fault_changes_nothing(rulec_context *context) {
    calls_Squad squad = *calls_Squad_defaults();
    int32_t face = -1;
    EXPECT(calls_fire(context, &squad, 4, NULL) == RULEC_OK && squad.health == 6 && squad.shots == 2);
    squad.shots = 0;
    EXPECT(calls_fire(context, &squad, 4, &face) == RULEC_OUT_OF_RANGE && squad.health == 6 && face == -1);
    EXPECT(context->fault.place.line == 18 && strcmp(context->fault.place.file, "calls.rules") == 0);
    squad.shots = 4;
    EXPECT(calls_fire(context, &squad, 4, &face) == RULEC_BAD_ARGUMENT &&
           strstr(context->fault.message, "squad.shots"));
    EXPECT(calls_fire(context, NULL, 4, &face) == RULEC_BAD_ARGUMENT);
    squad = (calls_Squad){.health = 50, .shots = 1};
    EXPECT(calls_fire(context, &squad, 1, &face) == RULEC_OK && squad.health == 9);
}

static bool descends(const calls_list8_int *dice) {
    for (int32_t i = 1; i < dice->count; i++)
        if (dice->items[i] > dice->items[i - 1]) return false;
    return dice->count == 0 || dice->items[dice->count - 1] >= 1;
}

static void short_lists_need_no_scratch(rulec_context *context) {
    bool are_sorted = true;
    for (int32_t trial = 0; trial < 20000; trial++) {
        calls_list8_int dice;
        are_sorted = are_sorted && calls_highest_first(context, trial % 9, &dice) == RULEC_OK &&
                     dice.count == trial % 9 && descends(&dice);
    }
    EXPECT(are_sorted);
    int32_t best = 0;
    EXPECT(calls_best_two(context, &best) == RULEC_OK && best >= 2 && best <= 12);
}

static void steps_are_counted_exactly(rulec_context *context) {
    int32_t laps = 0;
    context->step_limit = 30;
    EXPECT(calls_laps(context, 30, &laps) == RULEC_OK && laps == 30);
    EXPECT(calls_laps(context, 31, &laps) == RULEC_TOO_MANY_STEPS);
    context->step_limit = RULEC_STEP_LIMIT;
}

static void scratch_holds_lists_and_searches(rulec_context *context) {
    static char scratch[RULEC_SEARCH_SCRATCH(4, 1)];
    rulec_list squares = {NULL, 0, 0};
    EXPECT(calls_squares(context, 3, &squares) == RULEC_NO_MEMORY);
    context->scratch = scratch;
    context->scratch_size = sizeof scratch;
    EXPECT(calls_squares(context, 3, &squares) == RULEC_OK && squares.count == 3 && ((int32_t *)squares.items)[2] == 9);
    context->scratch_used = 0;

    struct {
        double height;
        calls_Terrain terrain;
    } cells[] = {{0, CALLS_TERRAIN_ROAD}, {0, CALLS_TERRAIN_WOOD}, {0, CALLS_TERRAIN_ROAD}, {0, CALLS_TERRAIN_LAKE}};
    const rulec_board board = {&cells[0].terrain, 4, 1, sizeof *cells, NULL};
    const rulec_hex start = {0, 0}, road = {2, 0}, lake = {3, 0};
    calls_optional_int cost = {false, 0};
    EXPECT(calls_march(context, &board, start, road, &cost) == RULEC_OK && cost.present && cost.value == 4);
    EXPECT(calls_march(context, &board, start, lake, &cost) == RULEC_OK && !cost.present);
    cells[1].terrain = 200;
    EXPECT(calls_march(context, &board, start, road, &cost) == RULEC_BAD_ARGUMENT);
    EXPECT(context->scratch_used == 0 && context->scratch_size == sizeof scratch);
}

int main(void) {
    labels_are_looked_up();
    /* With a listener the plain code runs, and without one the fast. */
    for (int listens = 0; listens < 2; listens++) {
        rulec_context context;
        rulec_start(&context, 1);
        context.trace = listens ? listen_idly : NULL;
        names_stay_apart(&context);
        text_stays_text(&context);
        a_fault_changes_nothing(&context);
        short_lists_need_no_scratch(&context);
        steps_are_counted_exactly(&context);
        scratch_holds_lists_and_searches(&context);
    }
    printf("%d passed, %d failed\n", passed, failed);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
