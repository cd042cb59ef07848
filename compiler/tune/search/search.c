/* search.c: the stages of the search, and the share of the budget at which each ends. */
#include "compiler/tune/search/terms.h"

static int nearest_to_today(const Dial *dial) {
    int nearest = 0;
    for (int level = 1; level < dial->count; level++)
        if (dial->distances[level] < dial->distances[nearest]) nearest = level;
    return nearest;
}

Found search_run(Search *search) {
    int *levels = NEW_ARRAY(search->arena, int, search->dial_count);
    for (int i = 0; i < search->dial_count; i++) levels[i] = nearest_to_today(&search->dials[i]);
    Point start = point_at(search, search->arena, levels);
    if (!point_read(search, &start)) return (Found){NULL, false};
    search->best = (Point){levels, start.cost, start.distance};
    guess_plateaus(search);
    descend(search, &start);

    /* A good setting makes a proof quick, as more is pruned. One that is a long shot gets only what is left over. */
    uint64_t budget = search->problem->budget;
    search->limit = budget;
    bool is_likely = proof_is_in_reach(search, 0.2);
    search->limit = is_likely ? budget / 2 : budget;
    explore_scales(search);
    explore_at_random(search, is_likely ? 4 + search->dial_count : 50 + 20 * search->dial_count);

    search->stand_ins = NULL;
    search->limit = UINT64_MAX;
    Point last = point_at(search, search->arena, search->best.levels);
    if (point_read(search, &last)) descend(search, &last);
    search->limit = budget;
    return (Found){search->best.levels, proof_is_in_reach(search, 1e-4) && prove(search)};
}
