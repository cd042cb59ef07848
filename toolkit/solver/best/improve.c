/* improve.c: policy iteration over one component.
 *
 * With two sides it is that of Hoffman and Karp: the inner side finds its best reply, and only then does the outer one
 * improve. Both improving at once is Newton's method, which is much quicker but need not end, so it gets a few rounds
 * first. Either way it stops only when neither side can do better. */
#include "toolkit/solver/best/component.h"

enum { BOTH_SIDES = 2 };
enum { ROUNDS_AT_ONCE = 16, ROUNDS_BEFORE_DOUBT = 32, MOST_ROUNDS = 5000, LARGE_COMPONENT = 5000 };
enum { FIRST_BITS = 16, MOST_BITS = 3000 };

/* ---- A way of playing ---- */

void take_way(Component *component, int32_t member, int32_t answer) {
    Way *ways = component->ways + component->starts[member];
    int32_t *taken = &component->game->answers[component->members[member]];
    ways[*taken].chance = (Real){0};
    ways[answer].chance = real_of(component->exact, 1, 1);
    *taken = answer;
}

static Matrix *matrix_at(const Component *component, int32_t member) {
    return &component->game->matrices.items[member_at(component, member)->pick];
}

void weigh_cells(Component *component, int32_t member) {
    const Matrix *matrix = matrix_at(component, member);
    Way *way = component->ways + component->starts[member];
    for (int32_t row = 0; row < matrix->counts[HIGH_SIDE]; row++) {
        for (int32_t column = 0; column < matrix->counts[LOW_SIDE]; column++, way++)
            way->chance =
                real_product(component->exact, matrix->shares[HIGH_SIDE][row], matrix->shares[LOW_SIDE][column]);
    }
}

static void play_purely(Component *component, Matrix *matrix, int side, int32_t option) {
    for (int32_t i = 0; i < matrix->counts[side]; i++)
        matrix->shares[side][i] = real_kept(component->exact, real_of(component->exact, i == option, 1));
}

static void load_member(Component *component, int32_t member) {
    Game *game = component->game;
    const Position *position = member_at(component, member);
    const Real *chances = position->kind == POSITION_CHANCE ? level_of(game, position)->chances + position->pick : NULL;
    Way *ways = component->ways + component->starts[member];
    for (int32_t i = 0; i < position->count; i++) {
        uint32_t edge = position->first + (uint32_t)i, mark = game->marks[game->edges[edge]];
        ways[i] = mark == SOLVED ? (Way){OUTSIDE, .gain = edge_worth(game, edge)}
                                 : (Way){(int32_t)mark, .gain = edge_gain(game, edge)};
        if (chances) ways[i].chance = chances[i];
    }
    if (chances) return;
    for (int side = HIGH_SIDE; side <= LOW_SIDE; side++) component->has_side[side] |= side_chooses(position, side);
    if (position->kind == POSITION_MATRIX) {
        Matrix *matrix = matrix_at(component, member);
        for (int side = HIGH_SIDE; side <= LOW_SIDE; side++) play_purely(component, matrix, side, matrix->usual[side]);
        weigh_cells(component, member);
        component->has_matrix = true;
    } else {
        game->answers[component->members[member]] = 0;
        take_way(component, member, usual_edge(game, position));
    }
}

/* Play starts from the defaults. */
static bool load_component(Component *component) {
    Game *game = component->game;
    Solver *solver = &game->solver;
    uint64_t count = (uint64_t)component->count;
    int32_t widest = 0, *starts = component->starts = solver_zeroed(solver, count + 1, sizeof *starts);
    for (int32_t i = 0; starts && i < component->count; i++) {
        int32_t ways = member_at(component, i)->count;
        game->marks[component->members[i]] = (uint32_t)i;
        starts[i + 1] = starts[i] + ways;
        if (ways > widest) widest = ways;
    }
    if (!starts) return false;
    component->ways = solver_resize(solver, NULL, (uint64_t)starts[count] * sizeof(Way));
    component->worths = solver_zeroed(solver, count + (uint64_t)widest, sizeof(Real));
    component->escapes = solver_zeroed(solver, count, sizeof(bool));
    if (solver->failed) return false;
    component->cells = component->worths + count;
    for (int32_t i = 0; i < component->count; i++) load_member(component, i);
    return solver_spend(solver, 8 * (uint64_t)starts[count]);
}

/* ---- One round ---- */

static bool is_better(const Component *component, int side, Real a, Real b, double slack) {
    return real_exceeds(component->exact, side == HIGH_SIDE ? a : b, side == HIGH_SIDE ? b : a, slack);
}

static Real played_worth(const Component *component, int32_t member) {
    Real sum = {0};
    for (const Way *way = component->ways + component->starts[member],
                   *end = component->ways + component->starts[member + 1];
         way < end; way++) {
        if (!real_is_zero(component->exact, way->chance))
            sum = real_add_product(component->exact, sum, way->chance, way_worth(component, way));
    }
    return sum;
}

static const Real *cells_of(const Component *component, int32_t member) {
    for (int32_t i = component->starts[member]; i < component->starts[member + 1]; i++)
        component->cells[i - component->starts[member]] = way_worth(component, &component->ways[i]);
    return component->cells;
}

static int32_t best_way(const Component *component, int32_t member, int side, const Real *cells) {
    int32_t best = 0;
    for (int32_t i = 1; i < component->starts[member + 1] - component->starts[member]; i++) {
        if (is_better(component, side, cells[i], cells[best], 0)) best = i;
    }
    return best;
}

static bool improve_choice(Component *component, int32_t member, double slack) {
    int side = member_at(component, member)->kind == POSITION_LOW;
    const Real *cells = cells_of(component, member);
    int32_t best = best_way(component, member, side, cells),
            taken = component->game->answers[component->members[member]];
    if (!is_better(component, side, cells[best], cells[taken], slack)) return false;
    take_way(component, member, best);
    return true;
}

/* An inner side need only reply. The outer one must guarantee more, whatever the reply. */
static bool improve_matrix(Component *component, int32_t member, int side, bool is_inner, double slack) {
    Game *game = component->game;
    Matrix *matrix = matrix_at(component, member);
    const Real *cells = cells_of(component, member);
    int32_t replies[2];
    Real bests[] = {best_reply(game, matrix, cells, HIGH_SIDE, &replies[HIGH_SIDE]),
                    best_reply(game, matrix, cells, LOW_SIDE, &replies[LOW_SIDE])};
    if (side == BOTH_SIDES) {
        if (!is_better(component, HIGH_SIDE, bests[HIGH_SIDE], bests[LOW_SIDE], slack)) return false;
        solve_matrix(game, matrix, cells, (const bool[]){true, true});
    } else if (is_inner) {
        if (!is_better(component, side, bests[side], played_worth(component, member), slack)) return false;
        play_purely(component, matrix, side, replies[side]);
    } else {
        Real value = solve_matrix(game, matrix, cells, (const bool[]){false, false});
        if (!is_better(component, side, value, bests[1 - side], slack)) return false;
        solve_matrix(game, matrix, cells, (const bool[]){side == HIGH_SIDE, side == LOW_SIDE});
    }
    weigh_cells(component, member);
    return true;
}

/* Gives whether the play has changed. Each new worth is used at once, which carries a gain along a whole chain of
 * choices in one round; but not for an outer side, as the replies to what it does are yet to be found. */
static bool improve_side(Component *component, int side, bool is_inner, double slack) {
    bool changed = false, spreads = side == BOTH_SIDES || is_inner || !component->has_side[1 - side];
    if (side != BOTH_SIDES && !component->has_side[side]) return false;
    for (int32_t i = 0; i < component->count; i++) {
        const Position *position = member_at(component, i);
        if (position->kind == POSITION_MATRIX) {
            changed |= improve_matrix(component, i, side, is_inner, slack);
        } else if (side == BOTH_SIDES ? position->kind != POSITION_CHANCE : side_chooses(position, side)) {
            changed |= improve_choice(component, i, slack);
        }
        if (changed && spreads) component->worths[i] = played_worth(component, i);
    }
    solver_spend(&component->game->solver, 5 * (uint64_t)component->starts[component->count]);
    return changed;
}

/* ---- Mixes in fractions ---- */

/* A mix in a cycle is only ever approached. So the worths by which the cycle closes are rounded to simple fractions,
 * and the mixes made for those. If the true worths are fractions they are hit at last, and the next round proves it. */
static bool guess_fractions(Component *component, int side, int32_t bits) {
    Game *game = component->game;
    if (bits > MOST_BITS) {
        return solver_fail(&game->solver, NULL, RULEC_ENDLESS,
                           "secret choices in a loop make the value irrational, or too long a fraction to find; "
                           "use `odds` without `--fractions`");
    }
    bool *closes = component->escapes;
    for (int32_t i = 0; i < component->count; i++) closes[i] = false;
    for (int32_t i = 0; i < component->count; i++) {
        for (int32_t way = component->starts[i]; way < component->starts[i + 1]; way++) {
            if (component->ways[way].to >= i) closes[component->ways[way].to] = true;
        }
    }
    for (int32_t i = 0; i < component->count; i++) {
        if (closes[i]) component->worths[i] = component->exact->simplest(component->exact, component->worths[i], bits);
    }
    for (int32_t i = 0; i < component->count; i++) {
        Real worth = played_worth(component, i);
        if (member_at(component, i)->kind == POSITION_MATRIX) {
            const bool sets[] = {side != LOW_SIDE, side != HIGH_SIDE};
            worth = solve_matrix(game, matrix_at(component, i), cells_of(component, i), sets);
            weigh_cells(component, i);
        }
        if (!closes[i]) component->worths[i] = worth;
    }
    return !game->solver.failed;
}

/* ---- All rounds ---- */

/* Should rounding make tied options take turns, they are given more slack. `are_ties_harmless` has the last word. */
static double slack_in_round(const Component *component, int32_t round) {
    int32_t doublings = round < ROUNDS_BEFORE_DOUBT ? 0 : (round - ROUNDS_BEFORE_DOUBT) / 8;
    return slack_for(component->game, component->size) * (double)(1 << (doublings < 8 ? doublings : 8));
}

static bool iterate_policies(Component *component, int outer, double *slack) {
    bool guesses = component->exact && component->has_matrix;
    for (int32_t round = 0, bits = FIRST_BITS; evaluate_component(component); round++) {
        *slack = slack_in_round(component, round);
        int side = !component->can_stall && (round < ROUNDS_AT_ONCE || guesses) ? BOTH_SIDES : 1 - outer;
        if (!improve_side(component, side, true, *slack)) {
            if (side == BOTH_SIDES || !improve_side(component, side = outer, false, *slack)) return true;
        }
        if (round == MOST_ROUNDS) return fail_stalled(component, STALL_BY_BOTH, outer);
        if (guesses && side != 1 - outer) {
            if (!guess_fractions(component, side, bits)) return false;
            bits += bits / 2;
        }
        /* A change for the better leads into a loop only if going round it pays. The other side may break it. */
        if (component->can_stall && !always_escapes(component, AS_PLAYED, AS_PLAYED) &&
            (side != outer || !steer_out(component, 1 - outer, ANY_OPTION, AS_PLAYED)))
            return fail_stalled(component, STALL_FOR_GAIN, side);
    }
    return false;
}

/* ---- Ties ---- */

static void break_tie(Component *component, int32_t member, double slack) {
    const Position *position = member_at(component, member);
    int side = position->kind == POSITION_LOW;
    const Real *cells = cells_of(component, member);
    Real best = cells[best_way(component, member, side, cells)];
    Way *ways = component->ways + component->starts[member];
    int32_t answer = usual_edge(component->game, position);
    for (int32_t i = 0; i < position->count; i++) ways[i].is_tied = !is_better(component, side, best, cells[i], slack);
    for (int32_t next = 0; !ways[answer].is_tied;) answer = next++;
    take_way(component, member, answer);
}

/* An outer side's mix stands, as it is known to end the game. */
static void break_ties(Component *component, int outer, double slack) {
    for (int32_t i = 0; i < component->count; i++) {
        PositionKind kind = (PositionKind)member_at(component, i)->kind;
        if (kind == POSITION_HIGH || kind == POSITION_LOW) break_tie(component, i, slack);
        if (kind != POSITION_MATRIX) continue;
        const bool sets[] = {!component->can_stall || outer != HIGH_SIDE, !component->can_stall || outer != LOW_SIDE};
        solve_matrix(component->game, matrix_at(component, i), cells_of(component, i), sets);
        weigh_cells(component, i);
    }
}

/* The side that aims high ends the game where that costs it nothing. It is an error if the other can stop it at no
 * cost, or if each would rather that the other made the move that ends it: endless play has no worth. */
static bool end_stalls(Component *component, int outer) {
    if (!always_escapes(component, EVERY_TIED, ANY_TIED) && always_escapes(component, EVERY_TIED, ANY_OPTION))
        return fail_stalled(component, STALL_BY_BOTH, HIGH_SIDE);
    return (outer == HIGH_SIDE && steer_out(component, HIGH_SIDE, ANY_TIED, EVERY_OPTION)) ||
           steer_out(component, HIGH_SIDE, ANY_TIED, EVERY_TIED) || fail_stalled(component, STALL_BY_A_SIDE, LOW_SIDE);
}

static bool find_best_play(Component *component) {
    int outer = HIGH_SIDE;
    double slack = 0;
    component->can_stall = !always_escapes(component, EVERY_OPTION, EVERY_OPTION);
    component->game->has_stalls |= component->can_stall;
    if (component->can_stall && !steer_out(component, HIGH_SIDE, ANY_OPTION, EVERY_OPTION)) {
        outer = LOW_SIDE;
        if (!always_escapes(component, ANY_OPTION, ANY_OPTION))
            return fail_stalled(component, STALL_WITH_NO_END, HIGH_SIDE);
        if (!steer_out(component, LOW_SIDE, ANY_OPTION, EVERY_OPTION)) {
            always_escapes(component, ANY_OPTION, EVERY_OPTION);
            return fail_stalled(component, STALL_BY_A_SIDE, LOW_SIDE);
        }
    }
    if (component->count >= LARGE_COMPONENT && !component->exact && !component->has_matrix && !component->can_stall) {
        component->is_near = approach_worths(component);
        improve_side(component, BOTH_SIDES, true, 0);
    }
    if (!iterate_policies(component, outer, &slack)) return false;
    break_ties(component, outer, slack);
    if (component->can_stall && !end_stalls(component, outer)) return false;
    return component->exact || are_ties_harmless(component) || game_needs_fractions(component->game);
}

bool solve_component(Game *game, const int32_t *members, int32_t count) {
    Component component = {.game = game, .exact = game->exact, .count = count, .members = members};
    bool is_solved = load_component(&component) && find_best_play(&component);
    for (int32_t i = 0; is_solved && i < count; i++) {
        game->worths[members[i]] = real_kept(game->exact, component.worths[i]);
        game->marks[members[i]] = SOLVED;
    }
    void *blocks[] = {component.starts, component.ways, component.worths, component.escapes};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) solver_release(&game->solver, blocks[i]);
    return is_solved && !game->solver.failed;
}
