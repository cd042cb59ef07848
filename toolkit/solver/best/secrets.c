/* secrets.c: makes one position of a secret choice and its answer.
 *
 * The side with the secret may choose again before the other answers, as when it buys an army piece by piece. Each way
 * through those choices is a row of a matrix, and each answer a column. The other side still sees any choice that is
 * not secret, and its own options, so there is a matrix for each view that it can have; and the first side in effect
 * picks the view. A side that keeps to its defaults has one row or column, in which any dice of the default fall
 * unseen.
 */
#include "toolkit/solver/best/component.h"

#include <string.h>

enum { MOST_SECRETS_IN_A_ROW = 200, MOST_STEPS_TO_ANSWER = 100000, MOST_CELLS = 20000000 };

/* The turns that answer with one view. */
typedef struct {
    int32_t position; /* Their matrix. */
    ARRAY(int32_t) turns;
} View;

typedef struct {
    int32_t position, first_turn, end_turn, first_view, end_view;
} Secret;

typedef struct Secrets {
    ARRAY(Secret) all;
    ARRAY(View) views;
    int32_t shared_out;
    States places; /* Each a position and whether it is inside, with a turn in `turns`. */
    ARRAY(int32_t) turns;
} Secrets;

/* Where play may come to, with what chance, and what it has gained on the way. */
typedef struct {
    int32_t position, gain;
    Real chance;
} Landing;

typedef ARRAY(Landing) Landings;

typedef struct {
    Game *game;
    const Stop *stop; /* Of the first secret. */
    Offer first;
    int32_t first_turn, first_view;
    States sights;        /* Each a view so far, or -1, and what is then seen: options, and the answer or else -1. */
    ARRAY(int32_t) views; /* For each of those at which the other side answers. */
    States met;           /* Each a position, view and gain, in the order of the turns. */
} Unfolder;

static const Offer *offers_in(const Game *game, const Turn *turn) { return offers_of(game, &turn->choice); }

static bool has_aim(const Game *game, const Turn *turn) { return offers_in(game, turn)->aim != RULEC_AIMS_NOWHERE; }

int32_t turn_at(Game *game, int32_t position, bool is_inside) {
    int32_t index = game->secrets ? states_index(&game->secrets->places, (const int32_t[]){position, is_inside}) : -1;
    return index >= 0 && index < game->secrets->turns.count ? game->secrets->turns.items[index] : 0;
}

/* One that play comes to takes the place of one that it does not. */
static void note_turn(Game *game, int32_t position, bool is_inside, int32_t turn) {
    Secrets *secrets = game->secrets;
    int32_t index = states_find_row(&game->solver, &secrets->places, (const int32_t[]){position, is_inside});
    if (index == secrets->turns.count) ADD_TO(&game->solver, secrets->turns, turn);
    if (!game->solver.failed && real_is_zero(game->exact, game->turns.items[secrets->turns.items[index]].share))
        secrets->turns.items[index] = turn;
}

/* A person may take an option that the side's defaults never do. The other side, not knowing, plays on as if not. */
int32_t turn_after(const Game *game, int32_t turn, int32_t place) {
    const Turn *own = &game->turns.items[turn];
    for (int32_t i = own->first; i < own->first + own->count; i++) {
        if (game->replies.items[i].place == place) return game->replies.items[i].next;
    }
    return game->replies.items[own->first].next;
}

/* ---- From one choice to the next ---- */

/* As it was explored, even if a secret has since been found to begin there. */
static Position as_explored(Game *game, int32_t position) {
    int32_t turn = turn_at(game, position, false);
    return turn ? game->turns.items[turn].origin : game->positions[position];
}

static int32_t gain_along(const Game *game, uint32_t edge) { return game->gains ? game->gains[edge] : 0; }

static bool fail_secret(const Unfolder *unfolder, const char *message) {
    Solver *solver = &unfolder->game->solver;
    return solver_fail(solver, code_at(solver, unfolder->stop->statement->place), RULEC_BAD_CHOICE, message);
}

static bool fail_unanswered(const Unfolder *unfolder) {
    return fail_secret(unfolder, "nothing answers this secret choice: a secret is kept until another side has chosen, "
                                 "and here none does; take out `secret:`, or give the next choice its `by:`");
}

static bool fail_rolled(const Unfolder *unfolder) {
    return fail_secret(unfolder, "a die is rolled between this secret choice and the other side's answer, so the two "
                                 "are not made at once; roll it before both, or after");
}

/* Adds the choices that play comes to next. Only the dice of a default may fall on the way. */
static bool find_choices(const Unfolder *unfolder, Landing from, Landings *found) {
    Game *game = unfolder->game;
    for (int32_t steps = 0; steps < MOST_STEPS_TO_ANSWER && solver_spend(&game->solver, 30); steps++) {
        Position position = as_explored(game, from.position);
        const Level *level = level_of(game, &position);
        if (position.kind == POSITION_END) break;
        if (is_choice_level(game, level)) {
            ADD_TO(&game->solver, *found, from);
            return !game->solver.failed;
        }
        if (position.count > 1 && level->stop->kind != STOP_DEFAULT) return fail_rolled(unfolder);
        for (int32_t i = 0; position.count > 1 && i < position.count; i++) {
            uint32_t edge = position.first + (uint32_t)i;
            Real chance = real_product(game->exact, from.chance, level->chances[position.pick + i]);
            if (!find_choices(unfolder, (Landing){game->edges[edge], from.gain + gain_along(game, edge), chance},
                              found))
                return false;
        }
        if (position.count > 1) return true;
        from.position = game->edges[position.first];
        from.gain += gain_along(game, position.first);
    }
    return fail_unanswered(unfolder);
}

/* ---- Turns ---- */

/* A third side, which keeps to its defaults, does not answer for either of two that play their best. */
static bool is_answer(const Unfolder *unfolder, const Stop *stop, const Offer *offer) {
    const Game *game = unfolder->game;
    if (offer->aim != RULEC_AIMS_NOWHERE) return offer->aim != unfolder->first.aim;
    if (unfolder->first.aim != RULEC_AIMS_NOWHERE) return !game->goal.against;
    return strcmp(side_label(game, stop, offer->by), side_label(game, unfolder->stop, unfolder->first.by)) != 0;
}

/* A side that has an aim has no use for its default's dice, so their first outcome stands for all. */
static void add_replies(Game *game, Landings choices) {
    for (int32_t i = 0; i < choices.count; i++) {
        Position choice = as_explored(game, choices.items[i].position);
        const Offer *offers = offers_of(game, &choice);
        bool is_usual = offers->aim == RULEC_AIMS_NOWHERE;
        for (int32_t j = 0; j < choice.count; j++) {
            uint32_t edge = choice.first + (uint32_t)j;
            Reply reply = {offers[j].place, game->edges[edge], choices.items[i].gain + gain_along(game, edge),
                           .next = 0};
            reply.share = real_kept(game->exact, is_usual ? choices.items[i].chance : real_of(game->exact, 1, 1));
            ADD_TO(&game->solver, game->replies, reply);
        }
        if (!is_usual) return;
    }
}

static int32_t sight_of(Unfolder *unfolder, int32_t view, int32_t options, int32_t place) {
    int32_t sight =
        states_find_row(&unfolder->game->solver, &unfolder->sights, (const int32_t[]){view, options, place});
    if (sight == unfolder->views.count) ADD_TO(&unfolder->game->solver, unfolder->views, -1);
    return sight;
}

static void add_answer(Unfolder *unfolder, int32_t turn, int32_t sight) {
    Game *game = unfolder->game;
    Secrets *secrets = game->secrets;
    if (game->solver.failed) return;
    int32_t *view = &unfolder->views.items[sight];
    if (*view < 0) {
        *view = secrets->views.count;
        ADD_TO(&game->solver, secrets->views, (View){0});
    }
    if (game->solver.failed) return;
    game->turns.items[turn].view = *view;
    ADD_TO(&game->solver, secrets->views.items[*view].turns, turn);
}

/* Gives the turn that play comes to next, or 0 after a failure. One that has been met is older than `turns.count`. */
static int32_t unfold_turn(Unfolder *unfolder, Landing from, int32_t sight, bool is_usual, int32_t depth) {
    Game *game = unfolder->game;
    Solver *solver = &game->solver;
    Landings choices = {0};
    if (depth > MOST_SECRETS_IN_A_ROW) return fail_unanswered(unfolder);
    if (!find_choices(unfolder, (Landing){from.position, from.gain, real_of(game->exact, 1, 1)}, &choices) ||
        !choices.items)
        return 0;
    int32_t index = game->turns.count, position = choices.items->position;
    const int32_t key[] = {position, sight, from.gain, unfolder->first.aim == RULEC_AIMS_NOWHERE ? index : 0};
    int32_t met = states_find_row(solver, &unfolder->met, key);
    if (met < 0 || unfolder->first_turn + met < index) return met < 0 ? 0 : unfolder->first_turn + met;

    Turn turn = {.choice = as_explored(game, position), .position = position, .first = game->replies.count, .view = -1};
    turn.is_usual = is_usual;
    turn.share = real_kept(game->exact, from.chance);
    add_replies(game, choices);
    turn.count = game->replies.count - turn.first;
    ADD_TO(solver, game->turns, turn);
    const Stop *stop = level_of(game, &turn.choice)->stop;
    const Offer *offers = offers_in(game, &turn);
    if (is_answer(unfolder, stop, offers)) {
        add_answer(unfolder, index, sight_of(unfolder, sight, offers->options, -1));
        return solver->failed ? 0 : index;
    }
    if (offers->aim != unfolder->first.aim && turn.count > 1) return fail_rolled(unfolder);
    for (int32_t i = 0; i < turn.count && !solver->failed; i++) {
        Reply reply = game->replies.items[turn.first + i];
        int32_t seen =
            situation_of(game, stop)->is_secret ? sight : sight_of(unfolder, sight, offers->options, reply.place);
        Landing next = {reply.target, reply.gain, real_product(game->exact, from.chance, reply.share)};
        int32_t made = game->turns.count;
        reply.next =
            unfold_turn(unfolder, next, seen, is_usual && (!has_aim(game, &turn) || offers[i].is_default), depth + 1);
        reply.is_repeat = reply.next < made;
        game->replies.items[turn.first + i] = reply;
    }
    return solver->failed ? 0 : index;
}

/* ---- New positions ---- */

static Level *level_of_secrets(const Game *game) { return &game->levels.items[game->levels.count - 1]; }

static Position position_with_edges(Game *game, PositionKind kind, int32_t pick, Landings ways) {
    Position position = {game->edge_count, ways.count, pick, (uint16_t)(game->levels.count - 1), (uint8_t)kind};
    for (int32_t i = 0; i < ways.count && reserve_edges(game, 1); i++, game->edge_count++) {
        game->edges[game->edge_count] = ways.items[i].position;
        if (game->gains) game->gains[game->edge_count] = ways.items[i].gain;
    }
    return position;
}

/* The chances are scaled to add up to 1. */
static Position chance_among(Game *game, Landings ways) {
    Real total = {0};
    int32_t pick = level_of_secrets(game)->chance_count;
    for (int32_t i = 0; i < ways.count; i++) total = real_sum(game->exact, total, ways.items[i].chance);
    for (int32_t i = 0; i < ways.count; i++)
        add_chance(game, level_of_secrets(game), real_quotient(game->exact, ways.items[i].chance, total));
    return position_with_edges(game, POSITION_CHANCE, pick, ways);
}

static Position choice_among(Game *game, Matrix matrix, Landings ways) {
    if (ways.count == 1) return chance_among(game, ways);
    PositionKind kind = matrix.counts[LOW_SIDE] == 1    ? POSITION_HIGH
                        : matrix.counts[HIGH_SIDE] == 1 ? POSITION_LOW
                                                        : POSITION_MATRIX;
    for (int side = HIGH_SIDE; side <= LOW_SIDE && kind == POSITION_MATRIX; side++)
        matrix.shares[side] = TAKE(&game->solver, Real, matrix.counts[side]);
    ADD_TO(&game->solver, game->matrices, matrix);
    return position_with_edges(game, kind, game->matrices.count - 1, ways);
}

/* Whether the side with the secret picks the rows or the columns. */
static int keeper_side(const Game *game, const Turn *first, const Turn *answer) {
    return offers_in(game, first)->aim == RULEC_AIMS_LOW || offers_in(game, answer)->aim == RULEC_AIMS_HIGH;
}

/* For one of the view's turns and one of its replies. Either is -1 for a side at its defaults, to take in all. */
static Landing cell_of(Game *game, const View *view, int32_t row, int32_t column, Landings *ways) {
    ways->count = 0;
    for (int32_t i = row < 0 ? 0 : row; i < (row < 0 ? view->turns.count : row + 1); i++) {
        const Turn *turn = &game->turns.items[view->turns.items[i]];
        for (int32_t j = column < 0 ? 0 : column; j < (column < 0 ? turn->count : column + 1); j++) {
            const Reply *reply = &game->replies.items[turn->first + j];
            Real chance = real_product(game->exact, turn->share, reply->share);
            ADD_TO(&game->solver, *ways, ((Landing){reply->target, reply->gain, chance}));
        }
    }
    if (ways->count == 1) return ways->items[0];
    return (Landing){add_position(game, chance_among(game, *ways)), 0, real_of(game->exact, 1, 1)};
}

static void make_matrix(const Unfolder *unfolder, View *view) {
    Game *game = unfolder->game;
    const Turn *first = &game->turns.items[unfolder->first_turn], *answer = &game->turns.items[view->turns.items[0]];
    int keeper = keeper_side(game, first, answer);
    bool aims[] = {has_aim(game, first), has_aim(game, answer)};
    Matrix matrix = {.counts = {0}};
    matrix.counts[keeper] = aims[0] ? view->turns.count : 1;
    matrix.counts[1 - keeper] = aims[1] ? answer->count : 1;
    for (int32_t i = 0; aims[0] && i < view->turns.count; i++) {
        const Turn *turn = &game->turns.items[view->turns.items[i]];
        if (turn->is_usual) matrix.usual[keeper] = i;
        if (turn->is_usual) answer = turn;
    }
    if (aims[1]) matrix.usual[1 - keeper] = usual_edge(game, &answer->choice);
    if ((int64_t)matrix.counts[HIGH_SIDE] * matrix.counts[LOW_SIDE] > MOST_CELLS) solver_lacks_memory(&game->solver);
    Landings cells = {0}, ways = {0};
    for (int32_t row = 0; row < matrix.counts[HIGH_SIDE]; row++) {
        for (int32_t column = 0; column < matrix.counts[LOW_SIDE] && solver_spend(&game->solver, 30); column++) {
            int32_t own = keeper == HIGH_SIDE ? row : column, other = keeper == HIGH_SIDE ? column : row;
            Landing cell = cell_of(game, view, aims[0] ? own : -1, aims[1] ? other : -1, &ways);
            ADD_TO(&game->solver, cells, cell);
        }
    }
    if (!game->solver.failed) view->position = add_position(game, choice_among(game, matrix, cells));
}

/* One answer must be among the same options for the same side, however it was come to. */
static bool are_alike_in(const Game *game, const View *view) {
    const Turn *first = &game->turns.items[view->turns.items[0]];
    for (int32_t i = 1; i < view->turns.count; i++) {
        const Turn *turn = &game->turns.items[view->turns.items[i]];
        if (offers_in(game, turn)->aim != offers_in(game, first)->aim) return false;
        if (has_aim(game, turn) && turn->count != first->count) return false;
    }
    return true;
}

static Position choice_of_views(const Unfolder *unfolder) {
    Game *game = unfolder->game;
    int side = unfolder->first.aim == RULEC_AIMS_LOW;
    Matrix matrix = {.counts = {1, 1}};
    Landings views = {0};
    for (int32_t i = unfolder->first_view; i < game->secrets->views.count && !game->solver.failed; i++) {
        View *view = &game->secrets->views.items[i];
        if (!are_alike_in(game, view))
            fail_secret(unfolder, "this secret choice decides who answers it, and so is no secret");
        if (!game->solver.failed) make_matrix(unfolder, view);
        Landing landing = {.position = view->position};
        for (int32_t j = 0; j < view->turns.count; j++) {
            const Turn *turn = &game->turns.items[view->turns.items[j]];
            landing.chance = real_sum(game->exact, landing.chance, turn->share);
            if (turn->is_usual) matrix.usual[side] = views.count;
        }
        ADD_TO(&game->solver, views, landing);
    }
    matrix.counts[side] = views.count;
    if (views.count == 0) fail_unanswered(unfolder);
    if (game->solver.failed) return (Position){0};
    return unfolder->first.aim == RULEC_AIMS_NOWHERE ? chance_among(game, views) : choice_among(game, matrix, views);
}

/* The secret choice that is made at a position, or whose default is worked out from it; or NULL. */
static const Position *secret_from(Game *game, int32_t index, Position *choice) {
    *choice = game->positions[index];
    const Level *level = level_of(game, choice);
    if (!level->stage || level != &game->levels.items[level->stop->level]) return NULL;
    for (const Stop *stop = level->stop; stop->kind == STOP_DEFAULT && level->stop == stop;
         level = level_of(game, choice))
        *choice = as_explored(game, game->edges[choice->first]);
    return is_choice_level(game, level) && situation_of(game, level->stop)->is_secret ? choice : NULL;
}

bool unfold_secret(Game *game, int32_t position) {
    Solver *solver = &game->solver;
    Position choice;
    if (!secret_from(game, position, &choice)) return true;
    if (!game->secrets) {
        game->secrets = TAKE(solver, Secrets, 1);
        if (!game->secrets) return false;
        game->secrets->places = states_new(2, false);
        ADD_TO(solver, game->turns, (Turn){0});
    }
    Unfolder unfolder = {game,
                         level_of(game, &choice)->stop,
                         *offers_of(game, &choice),
                         game->turns.count,
                         game->secrets->views.count,
                         states_new(3, false),
                         {0},
                         states_new(4, false)};
    if (unfold_turn(&unfolder, (Landing){position, 0, real_of(game->exact, 1, 1)}, -1, true, 0)) {
        Position opening = choice_of_views(&unfolder);
        game->turns.items[unfolder.first_turn].origin = game->positions[position];
        if (!solver->failed) game->positions[position] = opening;
        note_turn(game, position, false, unfolder.first_turn);
        ADD_TO(solver, game->secrets->all,
               ((Secret){position, unfolder.first_turn, game->turns.count, unfolder.first_view,
                         game->secrets->views.count}));
    }
    states_free(solver, &unfolder.sights);
    states_free(solver, &unfolder.met);
    return !solver->failed && reserve_worths(game);
}

/* ---- Back from the matrices to the turns ---- */

static Real share_at(const Game *game, int32_t index, int side, int32_t option) {
    const Position *position = &game->positions[index];
    if (position->kind == POSITION_MATRIX) return game->matrices.items[position->pick].shares[side][option];
    return real_of(game->exact, !side_chooses(position, side) || game->answers[index] == option, 1);
}

/* Sets the shares and worths of the answers, and for each of the view's turns its share and its worth. */
static void share_out_view(Game *game, const Turn *first, const View *view, Real share) {
    Rationals *exact = game->exact;
    const Turn *answer = &game->turns.items[view->turns.items[0]];
    int keeper = keeper_side(game, first, answer);
    double total = 0;
    for (int32_t i = 0; i < view->turns.count; i++) {
        Turn *turn = &game->turns.items[view->turns.items[i]];
        if (has_aim(game, first)) turn->share = share_at(game, view->position, keeper, i);
        total += real_rough(exact, turn->share);
        for (int32_t j = 0; j < turn->count; j++) {
            Reply *reply = &game->replies.items[turn->first + j];
            if (has_aim(game, turn)) reply->share = real_kept(exact, share_at(game, view->position, 1 - keeper, j));
            reply->worth = reply->gain + real_rough(exact, game->worths[reply->target]);
            turn->worth += real_rough(exact, reply->share) * reply->worth;
        }
    }
    for (int32_t j = 0; has_aim(game, answer) && j < answer->count; j++) {
        double worth = 0;
        for (int32_t i = 0; i < view->turns.count; i++) {
            const Turn *turn = &game->turns.items[view->turns.items[i]];
            worth += real_rough(exact, turn->share) / total * game->replies.items[turn->first + j].worth;
        }
        for (int32_t i = 0; i < view->turns.count; i++)
            game->replies.items[game->turns.items[view->turns.items[i]].first + j].worth = worth;
    }
    for (int32_t i = 0; i < view->turns.count && has_aim(game, first); i++) {
        Turn *turn = &game->turns.items[view->turns.items[i]];
        turn->share = real_kept(exact, real_product(exact, turn->share, share));
    }
}

/* From those that follow it. Where play never comes, it takes its best option. */
static void share_out_turn(Game *game, Turn *turn, bool aims_high) {
    Rationals *exact = game->exact;
    Reply *replies = game->replies.items + turn->first;
    int32_t best = 0;
    turn->share = (Real){0};
    for (int32_t i = 0; i < turn->count; i++) {
        const Turn *next = &game->turns.items[replies[i].next];
        replies[i].share = replies[i].is_repeat ? (Real){0} : next->share;
        replies[i].worth = next->worth;
        turn->share = real_kept(exact, real_sum(exact, turn->share, replies[i].share));
        if (aims_high ? replies[i].worth > replies[best].worth : replies[i].worth < replies[best].worth) best = i;
    }
    turn->worth = replies[best].worth;
    for (int32_t i = 0; i < turn->count; i++) {
        replies[i].share =
            real_kept(exact, real_is_zero(exact, turn->share) ? real_of(exact, i == best, 1)
                                                              : real_quotient(exact, replies[i].share, turn->share));
    }
}

/* Worths are settled from the last turn back, and then again for the replies that repeat an earlier one. */
static void share_out_secret(Game *game, const Secret *secret) {
    const Turn *first = &game->turns.items[secret->first_turn];
    bool aims_high = offers_in(game, first)->aim == RULEC_AIMS_HIGH;
    for (int32_t i = secret->first_view; i < secret->end_view; i++) {
        share_out_view(game, first, &game->secrets->views.items[i],
                       share_at(game, secret->position, !aims_high, i - secret->first_view));
    }
    for (int pass = 0; pass < 2 && has_aim(game, first); pass++) {
        for (int32_t i = secret->end_turn - 1; i >= secret->first_turn; i--) {
            if (game->turns.items[i].view < 0) share_out_turn(game, &game->turns.items[i], aims_high);
        }
    }
    for (int32_t i = secret->first_turn; i < secret->end_turn; i++)
        note_turn(game, game->turns.items[i].position, true, i);
    game->turns.items[secret->first_turn].end = secret->end_turn;
}

void share_out_secrets(Game *game) {
    for (Secrets *secrets = game->secrets; secrets && secrets->shared_out < secrets->all.count; secrets->shared_out++)
        share_out_secret(game, &secrets->all.items[secrets->shared_out]);
}
