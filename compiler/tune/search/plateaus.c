/* plateaus.c: guesses which levels of a dial are alike. With 200 points to spend, every price from 41 to 50 buys four.
 *
 * Local search then keeps to one level of each plateau, and so meets the same readings again and again. It is only a
 * guess: the last descent and the proof take no notice of it. */
#include "compiler/tune/search/terms.h"

enum {
    WITNESSES = 2,
    FEWEST_TERMS = 6, /* With fewer, to look for a dial's plateaus would take as long as to ignore them. */
    MOST_LEVELS = 300,
};

/* The terms that tie the dial to others and cost least, since a case that is hopeless at every level shows nothing. */
static bool find_witnesses(Search *search, int dial, Term **witnesses) {
    double least[WITNESSES] = {0};
    int count = 0;
    FOR_EACH(term, search->terms) {
        if (term->scope.count < 2 || !scope_has(term->scope, dial)) continue;
        const Cost *cost = term_cost(search, term, search->best.levels);
        if (cost->failures) continue;
        int worst = count < WITNESSES ? count : least[1] > least[0];
        if (count++ >= WITNESSES && cost->squares >= least[worst]) continue;
        witnesses[worst] = term;
        least[worst] = cost->squares;
    }
    return count >= FEWEST_TERMS && count < search->terms.count;
}

static bool reads_as_below(Search *search, const Term *term, int *levels, int dial) {
    bool is_same = true;
    FOR_EACH(place, term->cases) {
        const Reading *here = search_reading(search, *place, levels);
        levels[dial]--;
        const Reading *below = search_reading(search, *place, levels);
        levels[dial]++;
        is_same &= here->status == below->status && here->value == below->value && here->squares == below->squares;
    }
    return is_same;
}

static void find_plateaus_of(Search *search, int place) {
    const Dial *dial = &search->dials[place];
    Term *witnesses[WITNESSES] = {NULL};
    if (!dial->amounts || dial->count > MOST_LEVELS || !find_witnesses(search, place, witnesses)) return;
    int *levels = point_at(search, search->arena, search->best.levels).levels;
    for (levels[place] = 0; levels[place] < dial->count; levels[place]++)
        for (int i = 0; i < WITNESSES; i++) term_want(search, witnesses[i], levels);
    if (!search_flush(search)) return;

    int *stand_ins = search->stand_ins[place] = NEW_ARRAY(search->arena, int, dial->count);
    for (int level = 0, start = 0, nearest = 0; level < dial->count; level++) {
        levels[place] = level;
        bool is_alike = level > 0;
        for (int i = 0; is_alike && i < WITNESSES; i++) is_alike = reads_as_below(search, witnesses[i], levels, place);
        if (!is_alike) start = level;
        if (!is_alike || dial->distances[level] < dial->distances[nearest]) nearest = level;
        for (int i = start; i <= level; i++) stand_ins[i] = nearest;
    }
}

void guess_plateaus(Search *search) {
    search->stand_ins = NEW_ARRAY(search->arena, int *, search->dial_count);
    for (int dial = 0; dial < search->dial_count && !search->is_stopped; dial++) find_plateaus_of(search, dial);
}
