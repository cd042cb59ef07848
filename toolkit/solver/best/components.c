/* components.c: finds the strongly connected components of the positions, by Tarjan's search, which completes each
 * after all that it leads to. Most are one position, whose worth is then a sum or a maximum. */
#include "toolkit/solver/best/component.h"

/* A position whose edges are being followed. Its mark is the lowest `order` that it is known to lead back to. */
typedef struct {
    int32_t position, edge;
    uint32_t order;
} Visit;

typedef struct Search {
    Game *game;
    Visit *visits;
    int32_t *waiting; /* Those that have been left, and whose component is not yet whole. */
    int32_t depth, visit_room, waiting_count, waiting_room;
    uint32_t order;
} Search;

bool reserve_worths(Game *game) {
    Solver *solver = &game->solver;
    int32_t before = game->solved_room, room = before ? game->position_room : game->position_count;
    if (game->position_count <= before) return true;
    Real *worths = solver_resize(solver, game->worths, (uint64_t)room * sizeof *worths);
    if (worths) game->worths = worths;
    int32_t *answers = solver_resize(solver, game->answers, (uint64_t)room * sizeof *answers);
    if (answers) game->answers = answers;
    uint32_t *marks = solver_resize(solver, game->marks, (uint64_t)room * sizeof *marks);
    if (marks) game->marks = marks;
    if (!worths || !answers || !marks) return false;
    rulec_zero_bytes(marks + before, (size_t)(room - before) * sizeof *marks);
    game->solved_room = room;
    return true;
}

bool game_needs_fractions(Game *game) {
    game->findings.needs_fractions |= !game->solver.failed;
    return solver_fail(&game->solver, NULL, RULEC_OUT_OF_RANGE,
                       "some options differ too little for doubles to tell apart, in a loop that is left too seldom");
}

int32_t usual_edge(const Game *game, const Position *position) {
    if (!level_of(game, position)->stop)
        return game->matrices.items[position->pick].usual[position->kind == POSITION_LOW];
    const Offer *offers = offers_of(game, position);
    for (int32_t i = 0; i < position->count; i++) {
        if (offers[i].is_default) return i;
    }
    return 0;
}

/* ---- One position ---- */

static Real end_worth(Game *game, const Position *end) {
    rulec_number goal = game->denominator ? rulec_whole(end->pick) : store_number(&game->solver, end->pick);
    return real_of(game->exact, goal.numerator, goal.denominator);
}

static Real mean_worth(const Game *game, const Position *position) {
    const Real *chances = level_of(game, position)->chances + position->pick;
    Real sum = {0};
    for (int32_t i = 0; i < position->count; i++)
        sum = real_add_product(game->exact, sum, chances[i], edge_worth(game, position->first + (uint32_t)i));
    return sum;
}

/* Of those that tie, the default or else the first. */
static Real chosen_worth(Game *game, const Position *position, int32_t *answer) {
    Rationals *exact = game->exact;
    bool aims_high = position->kind == POSITION_HIGH;
    Real best = edge_worth(game, position->first);
    for (int32_t i = 1; i < position->count; i++) {
        Real worth = edge_worth(game, position->first + (uint32_t)i);
        if (real_exceeds(exact, aims_high ? worth : best, aims_high ? best : worth, 0)) best = worth;
    }
    double slack = exact ? 0 : slack_for(game, best.rough);
    *answer = usual_edge(game, position);
    for (int32_t next = 0;; *answer = next++) {
        Real worth = edge_worth(game, position->first + (uint32_t)*answer);
        if (next == position->count || !real_exceeds(exact, aims_high ? best : worth, aims_high ? worth : best, slack))
            return worth;
    }
}

static Real matrix_worth(Game *game, const Position *position) {
    Real *cells = solver_resize(&game->solver, NULL, (uint64_t)position->count * sizeof *cells), worth = {0};
    for (int32_t i = 0; cells && i < position->count; i++) cells[i] = edge_worth(game, position->first + (uint32_t)i);
    if (cells) worth = solve_matrix(game, &game->matrices.items[position->pick], cells, (const bool[]){true, true});
    solver_release(&game->solver, cells);
    return worth;
}

static void solve_alone(Game *game, int32_t index) {
    const Position *position = &game->positions[index];
    Real worth = position->kind == POSITION_CHANCE   ? mean_worth(game, position)
                 : position->kind == POSITION_END    ? end_worth(game, position)
                 : position->kind == POSITION_MATRIX ? matrix_worth(game, position)
                                                     : chosen_worth(game, position, &game->answers[index]);
    game->worths[index] = real_kept(game->exact, worth);
    game->marks[index] = SOLVED;
}

/* ---- The search ---- */

static bool begin_visit(Search *search, int32_t position) {
    Game *game = search->game;
    if (game->has_secrets && !unfold_secret(game, position)) return false;
    if (search->depth == search->visit_room) {
        Visit *larger =
            solver_resize(&game->solver, search->visits, (2 * (uint64_t)search->depth + 64) * sizeof *larger);
        if (!larger) return false;
        search->visits = larger;
        search->visit_room = 2 * search->depth + 64;
    }
    search->visits[search->depth++] = (Visit){position, 0, game->marks[position] = ++search->order};
    return true;
}

static bool leads_to_itself(const Game *game, int32_t index) {
    const Position *position = &game->positions[index];
    for (int32_t i = 0; i < position->count; i++) {
        if (game->edges[position->first + (uint32_t)i] == index) return true;
    }
    return false;
}

static bool end_visit(Search *search) {
    Game *game = search->game;
    Visit visit = search->visits[--search->depth];
    if (!solver_reserve_words(&game->solver, &search->waiting, &search->waiting_room, search->waiting_count + 1))
        return false;
    int32_t first = search->waiting_count++;
    search->waiting[first] = visit.position;
    if (game->marks[visit.position] < visit.order) return true;
    while (first > 0 && game->marks[search->waiting[first - 1]] >= visit.order) first--;
    int32_t count = search->waiting_count - first;
    search->waiting_count = first;
    if (count == 1 && !leads_to_itself(game, visit.position)) {
        solve_alone(game, visit.position);
    } else if (!solve_component(game, search->waiting + first, count)) {
        return false;
    }
    if (game->exact) game->exact->sweep(game->exact);
    return solver_spend(&game->solver, 20 + 6 * (uint64_t)game->positions[visit.position].count);
}

/* Follows edges up to the first position that has not been met, which it gives; or -1. */
static int32_t next_unmet(Game *game, Visit *visit) {
    const Position *position = &game->positions[visit->position];
    uint32_t *lowest = &game->marks[visit->position];
    for (; visit->edge < position->count; visit->edge++) {
        int32_t target = game->edges[position->first + (uint32_t)visit->edge];
        uint32_t mark = game->marks[target];
        if (mark == 0) return target;
        if (mark < *lowest) *lowest = mark;
    }
    return -1;
}

bool solve_position(Game *game, int32_t root) {
    if (!reserve_worths(game)) return false;
    if (game->marks[root] == SOLVED) return true;
    Search *search = game->search = game->search ? game->search : TAKE(&game->solver, Search, 1);
    if (!search) return false;
    search->game = game;
    search->order = 0;
    for (bool goes_on = begin_visit(search, root); goes_on && search->depth > 0;) {
        int32_t unmet = next_unmet(game, &search->visits[search->depth - 1]);
        goes_on = unmet < 0 ? end_visit(search) : begin_visit(search, unmet);
    }
    if (game->has_secrets && !game->solver.failed) share_out_secrets(game);
    return !game->solver.failed;
}
