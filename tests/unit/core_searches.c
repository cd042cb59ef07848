/* core_searches.c: each search against a plain Bellman-Ford, on random boards of every layout. */
#include "runtime/flood.h"
#include "runtime/wave.h"
#include "tests/support/chance.h"
#include "tests/support/suite.h"
#include <stdlib.h>

enum { MOST_CELLS = 8000, BARRED = -1, FAR = 1 << 29 };

typedef struct {
    rulec_layout layout;
    rulec_board board;
    uint8_t absent[MOST_CELLS];
    int costs[MOST_CELLS][6]; /* Of entering each cell through each side, in parts of 1 / `parts`. */
    int parts;
    int least_cost;
    uint8_t asked[MOST_CELLS]; /* A bit for each step that the general search asks about, till a quick one does. */
    int start;
    int spent[MOST_CELLS], steps[MOST_CELLS]; /* By Bellman-Ford. */
    rulec_context context;
} Field;

static rulec_hex hex_of(const Field *field, int cell) { return rulec_board_hex(field->layout, &field->board, cell); }

static int cell_beside(const Field *field, int cell, int side) {
    rulec_hex hex = hex_of(field, cell);
    return rulec_board_find(field->layout, &field->board,
                            (rulec_hex){hex.q + rulec_side(side).q, hex.r + rulec_side(side).r});
}

static int cell_count(const Field *field) { return field->board.columns * field->board.rows; }

static void bellman_ford(Field *field) {
    for (int cell = 0; cell < cell_count(field); cell++) field->spent[cell] = field->steps[cell] = FAR;
    field->spent[field->start] = field->steps[field->start] = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (int cell = 0; cell < cell_count(field); cell++) {
            for (int side = 0; side < 6 && !field->absent[cell]; side++) {
                int before = cell_beside(field, cell, side), cost = field->costs[cell][side];
                if (before < 0 || cost == BARRED || field->spent[before] == FAR) continue;
                int spent = field->spent[before] + cost, steps = field->steps[before] + 1;
                if (spent > field->spent[cell] || (spent == field->spent[cell] && steps >= field->steps[cell]))
                    continue;
                field->spent[cell] = spent;
                field->steps[cell] = steps;
                changed = true;
            }
        }
    }
}

static int random_cost(rulec_generator *chance, int least, int most, bool has_bars) {
    return has_bars && rulec_face(chance, 4) == 1 ? BARRED : chance_between(chance, least, most);
}

/* Some boards are wider or taller than a flood's first window. Scratch is what the header promises, and unaligned. */
static void lay_out(Field *field, rulec_generator *chance, int trial, bool by_side) {
    int32_t columns = rulec_face(chance, trial % 10 == 0 ? 300 : 14),
            rows = rulec_face(chance, trial % 10 == 5 ? 300 : 14);
    if (trial == 1) columns = rows = 88;
    field->layout = (rulec_layout)chance_between(chance, 0, 3);
    field->board = (rulec_board){field->costs, columns, rows, sizeof *field->costs, trial % 3 ? NULL : field->absent};
    field->parts = by_side && trial % 2 ? 6 : 1;
    field->start = chance_between(chance, 0, cell_count(field) - 1);
    bool has_bars = rulec_face(chance, 2) == 1;
    int least = rulec_face(chance, 3) > 1, most = trial % 7 ? rulec_face(chance, 6) : RULEC_FLOOD_MOST_COST;
    field->least_cost = most;
    for (int cell = 0; cell < cell_count(field); cell++) {
        field->absent[cell] = field->board.absent && cell != field->start && rulec_face(chance, 8) == 1;
        for (int side = 0; side < 6; side++) {
            field->costs[cell][side] =
                side == 0 || by_side ? random_cost(chance, least, most, has_bars) : field->costs[cell][0];
            if (field->costs[cell][side] != BARRED)
                field->least_cost = rulec_min(field->least_cost, field->costs[cell][side]);
        }
    }
    bellman_ford(field);
    rulec_start(&field->context, 0);
    field->context.scratch_size = RULEC_SEARCH_SCRATCH(columns, rows);
    char *aligned = malloc(field->context.scratch_size + 3);
    field->context.scratch = aligned + 3;
}

static void clear_away(Field *field) {
    ck_assert_uint_eq(field->context.scratch_size, RULEC_SEARCH_SCRATCH(field->board.columns, field->board.rows));
    free((char *)field->context.scratch - 3);
}

static rulec_number in_parts(const Field *field, int cost) {
    rulec_number number = {0, 1};
    rulec_number_make(cost, field->parts, &number);
    return number;
}

static int side_entered(Field *field, rulec_hex from, rulec_hex to) {
    int32_t back = 1;
    rulec_direction(&field->context.fault, NULL, field->layout, to, from, &back);
    return back - 1;
}

static void search_field(Field *field, rulec_search *search, const rulec_hex *goal, int budget) {
    field->context.scratch_used = 0;
    bool worked = rulec_search_start(search, &field->context, NULL, field->layout, &field->board,
                                     hex_of(field, field->start), goal, in_parts(field, budget));
    while (worked && rulec_search_next(search)) {
        int side = side_entered(field, search->from, search->to), cost = field->costs[search->cell][side];
        field->asked[search->cell] |= (uint8_t)(1 << side);
        worked = cost == BARRED || rulec_search_offer(search, in_parts(field, cost));
    }
    ck_assert(worked);
}

static void flood_field(Field *field, rulec_flood *flood, const rulec_hex *goal, int budget, rulec_flood_plan plan) {
    field->context.scratch_used = 0;
    plan.least_cost = field->least_cost;
    ck_assert(rulec_flood_start(flood, &field->context, NULL, field->layout, &field->board, hex_of(field, field->start),
                                goal, budget, plan));
    do {
        for (size_t step = flood->first; step < flood->end; step++) {
            int cell = rulec_flood_cell(flood, step);
            rulec_hex to = rulec_flood_hex(flood, step);
            if (!rulec_hex_equal(to, hex_of(field, cell))) ck_abort_msg("a cell is not its hex");
            int side = side_entered(field, rulec_wave_from(flood, step), to), cost = field->costs[cell][side];
            field->asked[cell] &= plan.is_wave ? (uint8_t) ~(1 << side) : 0;
            rulec_flood_offer(flood, step, cost != BARRED, cost);
        }
    } while (plan.is_wave ? rulec_wave_advance(flood) : rulec_flood_advance(flood));
}

static bool is_reach(const Field *field, const rulec_list *list, int budget) {
    int32_t count = 0;
    for (int cell = 0; cell < cell_count(field); cell++) {
        if (field->spent[cell] > budget && cell != field->start) continue;
        if (count == list->count || !rulec_hex_equal(((rulec_hex *)list->items)[count++], hex_of(field, cell)))
            return false;
    }
    return count == list->count;
}

/* Back from the goal, by the lowest direction that is on a cheapest way with fewest steps. */
static bool is_path(const Field *field, const rulec_list *list, int goal) {
    if (list->count != (field->spent[goal] == FAR ? 0 : field->steps[goal] + 1)) return false;
    for (int32_t place = list->count - 1, cell = goal; place >= 0; place--) {
        if (!rulec_hex_equal(((rulec_hex *)list->items)[place], hex_of(field, cell))) return false;
        for (int side = 0; side < 6; side++) {
            int before = cell_beside(field, cell, side), cost = field->costs[cell][side];
            if (before < 0 || cost == BARRED || field->spent[before] + cost != field->spent[cell]) continue;
            if (field->steps[before] + 1 != field->steps[cell]) continue;
            cell = before;
            break;
        }
    }
    return true;
}

static Field field;

START_TEST(the_general_search_agrees_with_bellman_ford) {
    rulec_generator chance = chance_from(1);
    for (int trial = 0; trial < 300; trial++) {
        lay_out(&field, &chance, trial, true);
        int goal = chance_between(&chance, 0, cell_count(&field) - 1);
        int budget = trial % 4 ? chance_between(&chance, -1, 20) : FAR - 1;
        rulec_hex goal_hex = hex_of(&field, goal);
        rulec_search search;
        rulec_number cost;
        search_field(&field, &search, &goal_hex, 0);
        ck_assert(rulec_search_cost(&search, &cost) == (field.spent[goal] != FAR));
        ck_assert(field.spent[goal] == FAR || rulec_number_equal(cost, in_parts(&field, field.spent[goal])));
        rulec_list path = {0}, reach = {0};
        search_field(&field, &search, &goal_hex, 0);
        ck_assert_msg(rulec_search_path(&search, &path) && is_path(&field, &path, goal), "path %d", trial);
        search_field(&field, &search, NULL, budget);
        ck_assert_msg(rulec_search_reach(&search, &reach) && is_reach(&field, &reach, budget), "reach %d", trial);
        clear_away(&field);
    }
}
END_TEST

static const rulec_flood_plan plans[] = {
    {0}, {.is_wave = true}, {.may_fault = true}, {.is_wave = true, .may_fault = true}};

START_TEST(a_quick_search_agrees_with_bellman_ford) {
    rulec_generator chance = chance_from(2);
    for (int trial = 0; trial < 300; trial++) {
        rulec_flood_plan plan = plans[_i];
        lay_out(&field, &chance, trial, plan.is_wave);
        int goal = chance_between(&chance, 0, cell_count(&field) - 1);
        int budget = trial % 4 > 1 ? chance_between(&chance, -1, 20) : chance_between(&chance, 0, 400);
        rulec_hex goal_hex = hex_of(&field, goal);
        rulec_flood flood;
        rulec_list path = {0}, reach = {0};
        flood_field(&field, &flood, NULL, budget, plan);
        ck_assert_msg(rulec_flood_reach(&flood, &reach) && is_reach(&field, &reach, budget), "reach %d", trial);
        plan.wants_path = field.least_cost > 0;
        flood_field(&field, &flood, &goal_hex, 0, plan);
        ck_assert_int_eq(flood.cost, field.spent[goal] == FAR ? -1 : field.spent[goal]);
        ck_assert_msg(plan.wants_path ? rulec_flood_path(&flood, &path) && is_path(&field, &path, goal)
                                      : rulec_flood_end(&flood),
                      "path %d", trial);
        clear_away(&field);
    }
}
END_TEST

START_TEST(a_search_that_may_fault_asks_all_that_the_general_search_does) {
    rulec_generator chance = chance_from(3);
    for (int trial = 0; trial < 300; trial++) {
        lay_out(&field, &chance, trial, plans[_i].is_wave);
        field.parts = 1;
        rulec_hex goal_hex = hex_of(&field, chance_between(&chance, 0, cell_count(&field) - 1));
        const rulec_hex *goal = rulec_face(&chance, 2) == 1 ? &goal_hex : NULL;
        int budget = chance_between(&chance, -1, 40);
        rulec_search search;
        rulec_flood flood;
        rulec_number cost;
        rulec_zero_bytes(field.asked, sizeof field.asked);
        search_field(&field, &search, goal, budget);
        rulec_search_cost(&search, &cost);
        flood_field(&field, &flood, goal, budget, plans[_i]);
        ck_assert(rulec_flood_end(&flood));
        int missed = 0;
        for (int cell = 0; cell < cell_count(&field); cell++) missed += field.asked[cell] != 0;
        ck_assert_msg(missed == 0 || (plans[_i].is_wave && field.least_cost == 0), "trial %d", trial);
        clear_away(&field);
    }
}
END_TEST

/* Every step costs 1, and the board's cells are never read. */
static bool reach_open_ground(rulec_context *context, bool floods, int32_t budget, rulec_list *reach) {
    const rulec_board board = {NULL, 1024, 1024, 0, NULL};
    const rulec_hex start = rulec_hex_at(RULEC_ODD_R, 500, 500);
    if (floods) {
        rulec_flood flood;
        if (!rulec_flood_start(&flood, context, NULL, RULEC_ODD_R, &board, start, NULL, budget, plans[0])) return false;
        do {
            for (size_t step = flood.first; step < flood.end; step++) rulec_flood_offer(&flood, step, true, 1);
        } while (rulec_flood_advance(&flood));
        return rulec_flood_reach(&flood, reach);
    }
    rulec_search search;
    bool worked = rulec_search_start(&search, context, NULL, RULEC_ODD_R, &board, start, NULL, rulec_whole(budget));
    while (worked && rulec_search_next(&search)) worked = rulec_search_offer(&search, rulec_whole(1));
    return worked && rulec_search_reach(&search, reach);
}

START_TEST(a_short_reach_on_a_huge_board_needs_little_memory) {
    static char scratch[RULEC_SEARCH_SCRATCH(2 * 11, 2 * 11)];
    rulec_context context;
    rulec_start(&context, 0);
    context.scratch = scratch;
    context.scratch_size = sizeof scratch;
    rulec_list reach = {0};
    ck_assert(reach_open_ground(&context, _i, 5, &reach));
    ck_assert_int_eq(reach.count, 91);
    ck_assert(!reach_open_ground(&context, _i, 200, &reach));
    ck_assert_int_eq(context.fault.status, RULEC_NO_MEMORY);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_general_search_agrees_with_bellman_ford);
    tcase_add_loop_test(tests, a_quick_search_agrees_with_bellman_ford, 0, sizeof plans / sizeof *plans);
    tcase_add_loop_test(tests, a_search_that_may_fault_asks_all_that_the_general_search_does, 2, 4);
    tcase_add_loop_test(tests, a_short_reach_on_a_huge_board_needs_little_memory, 0, 2);
}
