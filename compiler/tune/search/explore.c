/* explore.c: other starts for a descent, which no move of one or two dials would reach. */
#include "compiler/tune/search/terms.h"

#include "runtime/dice.h"
#include <math.h>
#include <stdlib.h>

/* ---- Scales. Prices matter only by their ratios, and some scales give those better in whole numbers. ---- */

static int nearest_level(const Dial *dial, double amount) {
    int level = 0;
    while (level + 1 < dial->count && fabs(dial->amounts[level + 1] - amount) < fabs(dial->amounts[level] - amount))
        level++;
    return level;
}

static double best_amount(const Search *search, int dial) {
    return search->dials[dial].amounts[search->best.levels[dial]];
}

/* Whether a dial is the largest of several numbers in its group, and so has the finest steps of scale. */
static bool leads_group(const Search *search, int leader) {
    const Dial *dials = search->dials;
    if (!dials[leader].amounts || best_amount(search, leader) <= 0) return false;
    int others = 0;
    for (int i = 0; i < search->dial_count; i++) {
        if (i == leader || dials[i].group != dials[leader].group || !dials[i].amounts) continue;
        double excess = best_amount(search, i) - best_amount(search, leader);
        if (excess > 0 || (excess == 0 && i < leader)) return false;
        others++;
    }
    return others > 0;
}

static Point scaled(const Search *search, Arena *arena, int leader, int level) {
    const Dial *dials = search->dials;
    double factor = dials[leader].amounts[level] / best_amount(search, leader);
    int *levels = point_at(search, arena, search->best.levels).levels;
    for (int i = 0; i < search->dial_count; i++) {
        if (dials[i].group == dials[leader].group && dials[i].amounts)
            levels[i] = nearest_level(&dials[i], factor * best_amount(search, i));
    }
    return point_at(search, arena, levels);
}

static int cheapest_first(const void *left, const void *right) {
    const Point *a = left, *b = right;
    int order = cost_compare(a->cost, b->cost);
    return order ? order : distance_compare(a->distance, b->distance);
}

static void scale_group(Search *search, int leader) {
    Arena arena = heap_arena();
    VECTOR(Point) starts = {0};
    int from = search->best.levels[leader], count = search->dials[leader].count;
    for (int offset = 1; offset < count; offset = next_offset(offset)) {
        if (from - offset >= 0) PUSH(&arena, starts, scaled(search, &arena, leader, from - offset));
        if (from + offset < count) PUSH(&arena, starts, scaled(search, &arena, leader, from + offset));
    }
    FOR_EACH(start, starts) {
        if (!search_is_over(search)) point_read(search, start);
    }
    if (starts.count) qsort(starts.items, (size_t)starts.count, sizeof(Point), cheapest_first);
    FOR_EACH(start, starts) {
        if (!search_is_over(search)) descend(search, start);
    }
    arena_free(&arena);
}

void explore_scales(Search *search) {
    Cost before;
    do {
        before = search->best.cost;
        for (int dial = 0; dial < search->dial_count && !search_is_over(search); dial++)
            if (leads_group(search, dial)) scale_group(search, dial);
    } while (cost_compare(search->best.cost, before) < 0);
}

/* ---- Chance ---- */

/* By turns it throws a few dials anywhere, nudges about half of them, and throws them all. */
static void shake(const Search *search, rulec_generator *dice, int turn, int *levels) {
    for (int i = 0; i < search->dial_count; i++) {
        int count = search->dials[i].count;
        bool is_one_of_few = rulec_face(dice, search->dial_count) <= 3;
        if (turn % 4 == 3 || (turn % 4 == 0 && is_one_of_few)) {
            levels[i] = rulec_face(dice, count) - 1;
        } else if (turn % 4 != 0 && rulec_face(dice, 2) == 1) {
            int level = levels[i] + (turn % 8 < 4 ? 1 : -1) * rulec_face(dice, 1 + count / 8);
            levels[i] = level < 0 ? 0 : level < count ? level : count - 1;
        }
    }
}

void explore_at_random(Search *search, int patience) {
    rulec_context seeded;
    rulec_start(&seeded, (uint64_t)patience);
    rulec_generator dice = rulec_generator_load(&seeded);
    for (int turn = 0, idle = 0; idle < patience && !search_is_over(search); turn++) {
        Arena arena = heap_arena();
        Cost before = search->best.cost;
        int *levels = point_at(search, &arena, search->best.levels).levels;
        shake(search, &dice, turn, levels);
        Point start = point_at(search, &arena, levels);
        if (point_read(search, &start)) descend(search, &start);
        idle = cost_compare(search->best.cost, before) < 0 ? 0 : idle + 1;
        arena_free(&arena);
    }
}
