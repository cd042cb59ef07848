#include "compiler/tune/search/terms.h"

#include <math.h>
#include <string.h>

enum {
    LARGEST_TABLE = 4096,
    MOST_CASES_A_TERM = 4, /* So that a bad setting is seen to be bad before all that it touches is read. */
    LOOKUP_WORK = 20,
};

struct Entry {
    Cost cost;
    enum { UNREAD, WANTED, READ } state;
    int count;
    Reading readings[];
};

/* ---- Costs ---- */

int cost_compare(Cost a, Cost b) {
    if (a.failures != b.failures) return a.failures < b.failures ? -1 : 1;
    double left = sqrt(a.squares), right = sqrt(b.squares);
    if (fabs(left - right) <= 1e-11 * (1 + left)) return 0;
    return left < right ? -1 : 1;
}

int distance_compare(double a, double b) {
    if (fabs(a - b) < 1e-6) return 0;
    return a < b ? -1 : 1;
}

/* ---- Terms ---- */

static void add_case(Search *search, Map *latest, int place) {
    Arena *arena = search->arena;
    Ints scope = search->problem->scopes[place];
    const void *key = scope.count ? (const void *)scope.items : "";
    size_t key_size = (size_t)scope.count * sizeof(int);
    const int *known = map_get_bytes(latest, key, key_size);
    const Term *open = known && search->terms.items ? &search->terms.items[*known] : NULL;
    if (open && open->cases.count < MOST_CASES_A_TERM) {
        search->term_of[place] = *known;
    } else {
        Term term = {.scope = scope, .size = 1};
        FOR_EACH(dial, scope) term.size *= search->dials[*dial].count + 1;
        search->term_of[place] = search->terms.count;
        PUSH(arena, search->terms, term);
        map_put_bytes(arena, latest, key, key_size, &search->term_of[place]);
    }
    PUSH(arena, search->terms.items[search->term_of[place]].cases, place);
}

Search *search_new(Arena *arena, const Problem *problem) {
    Search *search = NEW(arena, Search);
    *search = (Search){.arena = arena,
                       .problem = problem,
                       .dials = problem->dials,
                       .dial_count = problem->dial_count,
                       .term_of = NEW_ARRAY(arena, int, problem->case_count),
                       .key = NEW_ARRAY(arena, int, problem->dial_count),
                       .batch = heap_arena(),
                       .limit = UINT64_MAX};
    Map latest = {0};
    for (int place = 0; place < problem->case_count; place++) add_case(search, &latest, place);
    return search;
}

static Entry *new_entry(Search *search, const Term *term) {
    Entry *entry = arena_alloc(search->arena, sizeof *entry + (size_t)term->cases.count * sizeof(Reading));
    entry->count = term->cases.count;
    return entry;
}

static Entry *find_entry(Search *search, Term *term, const int *levels, bool makes_it) {
    search->spent += LOOKUP_WORK;
    if (term->size <= LARGEST_TABLE) {
        int index = 0;
        FOR_EACH(dial, term->scope) index = index * (search->dials[*dial].count + 1) + levels[*dial];
        if (!term->table) term->table = NEW_ARRAY(search->arena, Entry *, term->size);
        if (makes_it && !term->table[index]) term->table[index] = new_entry(search, term);
        return term->table[index];
    }
    size_t key_size = (size_t)term->scope.count * sizeof(int);
    search->spent += 4 * LOOKUP_WORK + key_size;
    for (int i = 0; i < term->scope.count; i++) search->key[i] = levels[term->scope.items[i]];
    Entry *entry = map_get_bytes(&term->entries, search->key, key_size);
    if (entry || !makes_it) return entry;
    entry = new_entry(search, term);
    map_put_bytes(search->arena, &term->entries, search->key, key_size, entry);
    return entry;
}

const Cost *term_cost(Search *search, Term *term, const int *levels) {
    const Entry *entry = find_entry(search, term, levels, false);
    return entry && entry->state == READ ? &entry->cost : NULL;
}

void term_want(Search *search, Term *term, const int *levels) {
    Entry *entry = find_entry(search, term, levels, true);
    if (entry->state != UNREAD) return;
    entry->state = WANTED;
    PUSH(&search->batch, search->wanted, entry);
    int *own = NEW_ARRAY(&search->batch, int, search->dial_count);
    for (int i = 0; i < search->dial_count; i++) own[i] = search->dials[i].today;
    FOR_EACH(dial, term->scope) own[*dial] = levels[*dial];
    for (int i = 0; i < entry->count; i++)
        PUSH(&search->batch, search->trials, (Trial){term->cases.items[i], own, &entry->readings[i], 0});
}

static void add_up(Search *search, Entry *entry) {
    entry->state = READ;
    for (const Reading *reading = entry->readings; reading < entry->readings + entry->count; reading++) {
        entry->cost = cost_add(entry->cost, reading->status == RULEC_OK ? (Cost){0, reading->squares} : (Cost){1, 0});
        search->has_unknowns |= reading->status == RULEC_NO_MEMORY;
    }
}

bool search_flush(Search *search) {
    if (!search->trials.count) return !search->is_stopped;
    const Problem *problem = search->problem;
    double done = search->spent < problem->budget ? (double)search->spent / (double)problem->budget : 0;
    search->is_stopped =
        search->is_stopped || !problem->measure(problem->user, search->trials.items, search->trials.count, done);
    FOR_EACH(entry, search->wanted) {
        if (!search->is_stopped) add_up(search, *entry);
    }
    FOR_EACH(trial, search->trials) search->spent += trial->work;
    search->readings += (uint64_t)search->trials.count;
    arena_free(&search->batch);
    memset(&search->trials, 0, sizeof search->trials);
    memset(&search->wanted, 0, sizeof search->wanted);
    return !search->is_stopped;
}

bool search_read(Search *search, const int *levels) {
    FOR_EACH(term, search->terms) term_want(search, term, levels);
    return search_flush(search);
}

const Reading *search_reading(Search *search, int place, const int *levels) {
    Term *term = &search->terms.items[search->term_of[place]];
    const Entry *entry = find_entry(search, term, levels, false);
    for (int i = 0; entry && entry->state == READ && i < entry->count; i++)
        if (term->cases.items[i] == place) return &entry->readings[i];
    return NULL;
}

/* ---- Points ---- */

Point point_at(const Search *search, Arena *arena, const int *levels) {
    Point point = {.levels = arena_copy(arena, levels, (size_t)search->dial_count * sizeof *levels)};
    for (int i = 0; i < search->dial_count; i++) {
        point.levels[i] = stand_in_for(search, i, levels[i]);
        point.distance += search->dials[i].distances[point.levels[i]];
    }
    return point;
}

bool point_read(Search *search, Point *point) {
    if (!search_read(search, point->levels)) return false;
    point->cost = (Cost){0, 0};
    FOR_EACH(term, search->terms) point->cost = cost_add(point->cost, *term_cost(search, term, point->levels));
    return true;
}

bool point_is_better(const Search *search, const Point *point, const Point *than) {
    int order = cost_compare(point->cost, than->cost);
    if (!order) order = distance_compare(point->distance, than->distance);
    for (int i = 0; !order && i < search->dial_count; i++) order = point->levels[i] - than->levels[i];
    return order < 0;
}

bool point_improve(const Search *search, Point *point, const Point *offered) {
    if (!point_is_better(search, offered, point)) return false;
    /* A tie never raises the cost, or a chain of ties could lead round in a circle. */
    bool is_tie = cost_compare(offered->cost, point->cost) == 0;
    point->cost.squares = is_tie ? fmin(point->cost.squares, offered->cost.squares) : offered->cost.squares;
    point->cost.failures = offered->cost.failures;
    point->distance = offered->distance;
    memcpy(point->levels, offered->levels, (size_t)search->dial_count * sizeof *point->levels);
    return true;
}
