/* prove.c: depth-first branch and bound, with forward checking.
 *
 * Dials are fixed in one order. When all but one of a term's dials are fixed, the term is read for each level that the
 * last still has open, and its cost is put on that level. A branch can then do no better than its fixed levels and
 * the cheapest open level of each other dial. A level that would lift that bound past the best setting is closed. */
#include "compiler/tune/search/terms.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEPT_BRANCHES = 5,      /* At each depth: the one in hand, and those before it that it may be a repeat of. */
    MOST_CHOICES = 1 << 22, /* In all of them. */
    CHOICE_WORK = 10,
};

/* One level of one dial. */
typedef struct {
    Cost cost;
    double distance;
    int level;
    bool is_closed;
} Choice;

typedef struct {
    Cost cost; /* Of the dials that are fixed. */
    double distance;
    Choice *choices; /* For the others, in their order. */
} Branch;

typedef struct {
    int dial;
    int first;  /* The place of its first level among a branch's choices. */
    Ints terms; /* Those left with one dial once all before this are fixed. */
    /* Fixing it leaves each of its terms with one dial at most, so a branch's choices hold all its effects. */
    bool is_absorbed;
    Choice *sorted;
    Branch branches[KEPT_BRANCHES];
} Depth;

typedef struct {
    Search *search;
    Arena arena;
    Depth *depths; /* And one more, for the end. */
    int *last_of;  /* For each term, the depth of its last dial. */
    int *levels;
    int choice_count;
} Proof;

static int count_choices(const Search *search) {
    int count = 0;
    for (int i = 0; i < search->dial_count; i++) count += search->dials[i].count;
    return count;
}

bool proof_is_in_reach(const Search *search, double share) {
    if ((double)count_choices(search) * search->dial_count * KEPT_BRANCHES > MOST_CHOICES) return false;
    /* Where every aim is met, only nearer settings are left to try. */
    if (cost_compare(search->best.cost, (Cost){0, 0}) == 0) return true;
    double readings = 0;
    FOR_EACH(term, search->terms) readings += term->size * term->cases.count;
    return readings * share * (double)search->spent <= (double)search->readings * (double)search->limit;
}

/* ---- The order of the dials ---- */

/* Next comes the dial that shares most terms with those before it; of equals, the one with fewest levels. */
static int *order_dials(Proof *proof) {
    const Search *search = proof->search;
    int count = search->dial_count;
    int *depth_of = NEW_ARRAY(&proof->arena, int, count), *links = NEW_ARRAY(&proof->arena, int, count);
    for (int i = 0; i < count; i++) depth_of[i] = -1;
    for (int depth = 0; depth < count; depth++) {
        int next = -1;
        for (int i = 0; i < count; i++) {
            if (depth_of[i] < 0 && (next < 0 || links[i] > links[next] ||
                                    (links[i] == links[next] && search->dials[i].count < search->dials[next].count)))
                next = i;
        }
        depth_of[next] = depth;
        proof->depths[depth] = (Depth){.dial = next, .first = proof->choice_count, .is_absorbed = true};
        proof->choice_count += search->dials[next].count;
        FOR_EACH(term, search->terms) {
            if (!scope_has(term->scope, next)) continue;
            FOR_EACH(dial, term->scope) links[*dial]++;
        }
    }
    proof->depths[count].first = proof->choice_count;
    return depth_of;
}

static void place_term(Proof *proof, const int *depth_of, int place) {
    const Term *term = &proof->search->terms.items[place];
    int last = -1, second_last = -1;
    FOR_EACH(dial, term->scope) {
        int depth = depth_of[*dial], earlier = depth < last ? depth : last;
        if (earlier > second_last) second_last = earlier;
        if (depth > last) last = depth;
    }
    FOR_EACH(dial, term->scope) proof->depths[depth_of[*dial]].is_absorbed &= depth_of[*dial] >= second_last;
    proof->last_of[place] = last < 0 ? 0 : last;
    PUSH(&proof->arena, proof->depths[second_last + 1].terms, place);
}

/* ---- Bounds ---- */

static bool is_hopeless(const Proof *proof, Cost cost, double distance) {
    int order = cost_compare(cost, proof->search->best.cost);
    return (order ? order : distance_compare(distance, proof->search->best.distance)) > 0;
}

static bool costs_less(Cost a, Cost b) {
    return a.failures != b.failures ? a.failures < b.failures : a.squares < b.squares;
}

/* The least cost and the least distance among a dial's open levels. It is closed if there are none. */
static Choice least_of(const Proof *proof, const Branch *branch, int depth) {
    Choice least = {.is_closed = true};
    for (int i = proof->depths[depth].first; i < proof->depths[depth + 1].first; i++) {
        const Choice *choice = &branch->choices[i];
        if (choice->is_closed) continue;
        if (least.is_closed || costs_less(choice->cost, least.cost)) least.cost = choice->cost;
        if (least.is_closed || choice->distance < least.distance) least.distance = choice->distance;
        least.is_closed = false;
    }
    return least;
}

/* Closes the levels that cannot lead to a better setting. False if the whole branch cannot. */
static bool prune(Proof *proof, Branch *branch, int from) {
    int count = proof->search->dial_count;
    Cost bound = branch->cost;
    double distance = branch->distance;
    proof->search->spent += CHOICE_WORK * (uint64_t)(proof->choice_count - proof->depths[from].first);
    for (int depth = from; depth < count; depth++) {
        Choice least = least_of(proof, branch, depth);
        if (least.is_closed) return false;
        bound = cost_add(bound, least.cost);
        distance += least.distance;
    }
    if (is_hopeless(proof, bound, distance)) return false;
    for (int depth = from; depth < count; depth++) {
        Choice least = least_of(proof, branch, depth);
        for (int i = proof->depths[depth].first; i < proof->depths[depth + 1].first; i++) {
            Choice *choice = &branch->choices[i];
            if (choice->is_closed) continue;
            Cost extra = {choice->cost.failures - least.cost.failures, choice->cost.squares - least.cost.squares};
            choice->is_closed =
                is_hopeless(proof, cost_add(bound, extra), distance + choice->distance - least.distance);
        }
    }
    return true;
}

/* Asks for a term at each open level of its last dial, or once that is read adds its costs to them. */
static void spread_term(Proof *proof, Branch *branch, int place, bool is_read) {
    Term *term = &proof->search->terms.items[place];
    const Depth *last = &proof->depths[proof->last_of[place]];
    for (Choice *choice = &branch->choices[last->first]; choice < &branch->choices[last[1].first]; choice++) {
        if (choice->is_closed) continue;
        proof->levels[last->dial] = choice->level;
        if (is_read)
            choice->cost = cost_add(choice->cost, *term_cost(proof->search, term, proof->levels));
        else
            term_want(proof->search, term, proof->levels);
    }
}

/* The terms come in growing batches, so that those of a hopeless branch are mostly left unread. */
static bool check_forward(Proof *proof, Branch *branch, int depth) {
    Ints terms = proof->depths[depth].terms;
    for (int start = 0; prune(proof, branch, depth); start = 2 * start + 1) {
        if (start >= terms.count) return true;
        if (search_is_over(proof->search)) return false;
        int end = 2 * start + 1 < terms.count ? 2 * start + 1 : terms.count;
        for (int i = start; i < end; i++) spread_term(proof, branch, terms.items[i], false);
        if (!search_flush(proof->search)) return false;
        for (int i = start; i < end; i++) spread_term(proof, branch, terms.items[i], true);
    }
    return false;
}

/* Whether a branch is nowhere better than one that has been searched. So it is with two prices that buy the same. */
static bool repeats(const Proof *proof, const Branch *branch, const Branch *searched, int depth) {
    if (costs_less(branch->cost, searched->cost) || branch->distance < searched->distance) return false;
    for (int i = proof->depths[depth].first; i < proof->choice_count; i++) {
        const Choice *own = &branch->choices[i], *other = &searched->choices[i];
        if (!own->is_closed && (other->is_closed || costs_less(own->cost, other->cost))) return false;
    }
    return true;
}

/* ---- Branching ---- */

static int most_promising_first(const void *left, const void *right) {
    const Choice *a = left, *b = right;
    if (costs_less(a->cost, b->cost) || costs_less(b->cost, a->cost)) return costs_less(a->cost, b->cost) ? -1 : 1;
    int order = distance_compare(a->distance, b->distance);
    return order ? order : a->level - b->level;
}

/* In `parent`, all dials before this depth are fixed and checked forward. */
static void branch_out(Proof *proof, const Branch *parent, int depth) {
    Search *search = proof->search;
    if (depth == search->dial_count) {
        point_improve(search, &search->best, &(Point){proof->levels, parent->cost, parent->distance});
        return;
    }
    Depth *here = &proof->depths[depth];
    int count = search->dials[here->dial].count, rest = here[1].first, searched = 0;
    memcpy(here->sorted, &parent->choices[here->first], (size_t)count * sizeof(Choice));
    qsort(here->sorted, (size_t)count, sizeof(Choice), most_promising_first);
    for (const Choice *choice = here->sorted; choice < here->sorted + count && !search_is_over(search); choice++) {
        if (choice->is_closed) continue;
        Branch *branch = &here->branches[searched % KEPT_BRANCHES];
        branch->cost = cost_add(parent->cost, choice->cost);
        branch->distance = parent->distance + choice->distance;
        memcpy(&branch->choices[rest], &parent->choices[rest], (size_t)(proof->choice_count - rest) * sizeof(Choice));
        proof->levels[here->dial] = choice->level;
        bool is_needed = check_forward(proof, branch, depth + 1);
        for (int back = 1; is_needed && here->is_absorbed && back < KEPT_BRANCHES && back <= searched; back++)
            is_needed = !repeats(proof, branch, &here->branches[(searched - back) % KEPT_BRANCHES], depth + 1);
        if (!is_needed) continue;
        branch_out(proof, branch, depth + 1);
        searched++;
    }
}

static Branch plant(Proof *proof) {
    Branch root = {.choices = NEW_ARRAY(&proof->arena, Choice, proof->choice_count)};
    for (Depth *depth = proof->depths; depth < proof->depths + proof->search->dial_count; depth++) {
        const Dial *dial = &proof->search->dials[depth->dial];
        depth->sorted = NEW_ARRAY(&proof->arena, Choice, dial->count);
        for (int i = 0; i < KEPT_BRANCHES; i++)
            depth->branches[i].choices = NEW_ARRAY(&proof->arena, Choice, proof->choice_count);
        for (int level = 0; level < dial->count; level++)
            root.choices[depth->first + level] = (Choice){.distance = dial->distances[level], .level = level};
    }
    return root;
}

bool prove(Search *search) {
    Proof proof = {.search = search, .arena = heap_arena()};
    proof.depths = NEW_ARRAY(&proof.arena, Depth, search->dial_count + 1);
    proof.last_of = NEW_ARRAY(&proof.arena, int, search->terms.count);
    proof.levels = NEW_ARRAY(&proof.arena, int, search->dial_count);
    const int *depth_of = order_dials(&proof);
    for (int i = 0; i < search->terms.count; i++) place_term(&proof, depth_of, i);
    Branch root = plant(&proof);
    if (check_forward(&proof, &root, 0)) branch_out(&proof, &root, 0);
    arena_free(&proof.arena);
    return !search_is_over(search) && !search->has_unknowns;
}
