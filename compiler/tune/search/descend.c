/* descend.c: local search. It moves one dial any distance, and when that no longer helps, two dials a step each. */
#include "compiler/tune/search/terms.h"

/* A setting that races to beat a point. Its cost is that of the terms known so far, so it only rises. */
typedef struct {
    Point point;
    Ints unknown; /* Terms. */
} Runner;

typedef struct {
    Search *search;
    Point *point;
    Arena arena;
    VECTOR(Runner) runners;
} Race;

/* Enters the race's point with two dials moved, which may be the same. */
static void enter(Race *race, int dial, int level, int other, int other_level) {
    Search *search = race->search;
    int *levels = race->point->levels, was = levels[dial], other_was = levels[other];
    levels[dial] = level;
    levels[other] = other_level;
    Runner runner = {.point = point_at(search, &race->arena, levels)};
    levels[other] = other_was;
    levels[dial] = was;
    for (int i = search->terms.count - 1; i >= 0; i--) {
        const Cost *cost = term_cost(search, &search->terms.items[i], runner.point.levels);
        if (cost)
            runner.point.cost = cost_add(runner.point.cost, *cost);
        else
            PUSH(&race->arena, runner.unknown, i);
    }
    PUSH(&race->arena, race->runners, runner);
}

/* Lets those that have finished take the lead, and drops all that cannot win. */
static bool thin_out(Race *race) {
    bool has_moved = false;
    FOR_EACH(runner, race->runners) {
        if (!runner->unknown.count) has_moved |= point_improve(race->search, race->point, &runner->point);
    }
    int kept = 0;
    FOR_EACH(runner, race->runners) {
        if (runner->unknown.count && point_is_better(race->search, &runner->point, race->point))
            race->runners.items[kept++] = *runner;
    }
    race->runners.count = kept;
    return has_moved;
}

/* Reads so many more terms of each runner. */
static void run_lap(Race *race, int length) {
    Search *search = race->search;
    FOR_EACH(runner, race->runners) {
        for (int i = 1; i <= length && i <= runner->unknown.count; i++)
            term_want(search, &search->terms.items[runner->unknown.items[runner->unknown.count - i]],
                      runner->point.levels);
    }
    if (!search_flush(search)) return;
    FOR_EACH(runner, race->runners) {
        for (int i = 0; i < length && runner->unknown.count; i++) {
            Term *term = &search->terms.items[runner->unknown.items[--runner->unknown.count]];
            runner->point.cost = cost_add(runner->point.cost, *term_cost(search, term, runner->point.levels));
        }
    }
}

/* Moves the point to the best of the runners, if that is better, and ends the race. */
static bool finish(Race *race) {
    bool has_moved = thin_out(race);
    for (int length = 1; race->runners.count && !search_is_over(race->search); length *= 2) {
        run_lap(race, length);
        has_moved |= thin_out(race);
    }
    arena_free(&race->arena);
    point_improve(race->search, &race->search->best, race->point);
    return has_moved;
}

/* ---- Moves ---- */

static bool move_one(Search *search, Point *point, int place) {
    const Dial *dial = &search->dials[place];
    Race race = {search, point, heap_arena(), .runners = {0}};
    int from = point->levels[place];
    for (int offset = 1; offset < dial->count; offset = dial->amounts ? next_offset(offset) : offset + 1) {
        if (from - offset >= 0) enter(&race, place, from - offset, place, from - offset);
        if (from + offset < dial->count) enter(&race, place, from + offset, place, from + offset);
    }
    if (dial->today < dial->count) enter(&race, place, dial->today, place, dial->today);
    return finish(&race);
}

int search_neighbour(Search *search, const int *levels, int dial, int direction) {
    Arena arena = heap_arena();
    Point here = point_at(search, &arena, levels), there = point_at(search, &arena, levels);
    int found = -1;
    bool is_going = point_read(search, &here);
    for (int offset = 1; is_going && found < 0; offset = next_offset(offset)) {
        int level = levels[dial] + direction * offset;
        if (level < 0 || level >= search->dials[dial].count) break;
        there.levels[dial] = stand_in_for(search, dial, level);
        is_going = point_read(search, &there);
        if (is_going && cost_compare(here.cost, there.cost) != 0) found = there.levels[dial];
    }
    arena_free(&arena);
    return found;
}

/* A step is to the nearest level that makes a difference, since whole-number division makes many alike. */
static bool move_two(Search *search, Point *point) {
    int count = 2 * search->dial_count;
    int *steps = heap_alloc((size_t)count * sizeof *steps);
    for (int i = 0; i < count; i++) steps[i] = search_neighbour(search, point->levels, i / 2, i % 2 ? 1 : -1);
    bool has_moved = false;
    for (int first = 0; first < count && !has_moved && !search_is_over(search); first++) {
        Race race = {search, point, heap_arena(), .runners = {0}};
        for (int second = (first | 1) + 1; steps[first] >= 0 && second < count; second++)
            if (steps[second] >= 0) enter(&race, first / 2, steps[first], second / 2, steps[second]);
        has_moved = finish(&race);
    }
    heap_free(steps);
    return has_moved;
}

void descend(Search *search, Point *point) {
    point_improve(search, &search->best, point);
    do {
        for (int dial = 0, settled = 0; settled < search->dial_count && !search_is_over(search);
             dial = (dial + 1) % search->dial_count)
            settled = move_one(search, point, dial) ? 0 : settled + 1;
    } while (search->dial_count > 1 && !search_is_over(search) && move_two(search, point));
}
