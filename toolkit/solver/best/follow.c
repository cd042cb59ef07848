/* follow.c: directs the ordinary solver through the game as best play has it, so that it can give the odds of anything.
 *
 * Each choice becomes a look-up by its situation. Where secrets are kept, the Turn in hand is carried along as a hidden
 * variable, and each choice is a draw from that turn's mix. */
#include "toolkit/solver/best/game.h"

#include "toolkit/solver/translate/translator.h"
#include <stdlib.h>
#include <string.h>

/* The operands of a look-up, before the words of the situation. It gives a Turn if above 0, and else this less the
 * place of the answer; or 0 for the default. */
enum { ASKS_GUARD, ASKS_TURN, ASKS_WORDS };
enum { FIRST_PLACE = -1 };

typedef struct {
    Director director; /* First, so that a pointer to it is one to this. */
    Game *game;
} Follower;

static Game *followed(const Solver *solver) { return ((const Follower *)solver->director)->game; }

/* ---- Translating ---- */

/* NULL where best play never comes. */
static const Stop *stop_followed(Game *game, const Frame *frame, const CodeStatement *statement, StopKind kind) {
    const Stop *caller = frame->caller ? stop_followed(game, frame->caller, frame->caller->situation, STOP_CALL) : NULL;
    return frame->caller && !caller ? NULL : stop_at(game, caller, statement, kind);
}

static Node *look_up_situation(Translator *translator, const Stop *stop, const Scalar *extras) {
    Builder *builder = &translator->builder;
    const Value *turn = *hidden_variable(translator->frame, HIDDEN_TURN);
    Arrivals arrivals = spill_situation(translator, stop, extras, NULL);
    Node **operands = TAKE(builder->solver, Node *, ASKS_WORDS + stop->columns.count);
    if (builder->solver->failed) return builder->zero;
    operands[ASKS_GUARD] = builder->guard;
    operands[ASKS_TURN] = turn ? turn->scalar.node : builder->zero;
    for (int32_t i = 0; i < arrivals.count; i++) {
        const Form *form = arrivals.items[i].form;
        if (form->column < 0) continue;
        Node *word = arrival_word(builder, arrivals.items[i]);
        if (form->is_tally && form->ceiling < form->high)
            word = build_op(builder, OP_MIN, word, build_constant(builder, (int32_t)form->ceiling));
        operands[ASKS_WORDS + form->column] = word;
    }
    return build_plain(
        builder, &(Node){.op = OP_ANSWER, .count = ASKS_WORDS + stop->columns.count, .detail = stop->index}, operands);
}

static void keep_turn(Translator *translator, Node *turn) {
    Builder *builder = &translator->builder;
    int32_t last = followed(builder->solver)->turns.count;
    *hidden_variable(translator->frame, HIDDEN_TURN) = value_leaf(builder, scalar_bounded(builder, turn, 0, last));
}

static void follow_choice(Translator *translator, const Stop *stop) {
    Builder *builder = &translator->builder;
    Scalar extras[EXTRA_COUNT];
    translate_extras(translator, stop->statement, stop->next, extras);
    if (builder->solver->failed) return;
    Node *found = look_up_situation(translator, stop, extras), *standing = extras[EXTRA_DEFAULT].node, *place;
    if (followed(builder->solver)->turns.count) {
        Node *draw = build_step(builder, OP_CHOICE, stop->statement, (Node *[]){found, standing}, 2);
        if (builder->solver->failed) return;
        draw->extra = 2;
        place = build_result(builder, draw, 0);
        keep_turn(translator, build_result(builder, draw, 1));
    } else {
        place = build_select(builder, build_op(builder, OP_LESS, found, builder->zero),
                             build_op(builder, OP_SUBTRACT, build_constant(builder, FIRST_PLACE), found), standing);
    }
    const CodeSituation *situation = code_at(builder->solver, stop->statement->detail);
    translate_answer(translator, stop, translate_expression(translator, translate_code(translator, situation->options)),
                     place);
}

static int32_t translate_following(Translator *translator, const CodeStatement *statement, const CodeStatement *next) {
    Builder *builder = &translator->builder;
    Game *game = followed(builder->solver);
    if (game->turns.count && !*hidden_variable(translator->frame, HIDDEN_TURN))
        *hidden_variable(translator->frame, HIDDEN_TURN) = value_int(builder, 0);
    (void)next;
    if (statement->kind != IR_SITUATION) return 0;
    translator->frame->situation = statement;
    int32_t kind = ((const CodeSituation *)code_at(builder->solver, statement->detail))->kind;
    if (kind == CODE_AT_CALL || (kind == CODE_AT_DEFAULT && !game->turns.count)) return 1;
    const Stop *stop =
        stop_followed(game, translator->frame, statement, kind == CODE_AT_CHOICE ? STOP_CHOICE : STOP_DEFAULT);
    if (!stop) return 1;
    if (kind == CODE_AT_DEFAULT) {
        keep_turn(translator, look_up_situation(translator, stop, NULL));
        return 1;
    }
    /* A side that keeps to its defaults has nothing to look up, unless a secret must be followed. */
    const Draw *choice = game->levels.items[stop->level].stage->draw;
    bool has_aim = game->turns.count;
    for (int32_t i = 0; i < choice->outcomes.count && !has_aim; i++)
        has_aim = ((const Offer *)states_row(&choice->outcomes, i))->aim != RULEC_AIMS_NOWHERE;
    if (has_aim) follow_choice(translator, stop);
    return has_aim ? 2 : 1;
}

/* ---- Running ---- */

static int32_t answer_situation(Solver *solver, const Node *node, const int32_t *words) {
    Game *game = followed(solver);
    if (!words[ASKS_GUARD]) return 0;
    if (words[ASKS_TURN]) return words[ASKS_TURN];
    const Stop *stop = game->stops.items[node->detail];
    int32_t index = position_known(game, stop, words + ASKS_WORDS);
    solver->work += 30;
    if (index < 0 || game->marks[index] != SOLVED) return 0;
    int32_t turn = turn_at(game, index, false);
    if (turn || stop->kind == STOP_DEFAULT) return turn;
    const Position *position = &game->positions[index];
    return FIRST_PLACE - offers_of(game, position)[position->count > 1 ? game->answers[index] : 0].place;
}

/* weight = (weight * factor + addend) / divisor, with room for two in `spares`. */
static void scale_and_add(Solver *solver, void *weight, uint32_t factor, uint32_t addend, uint32_t divisor,
                          void *spares) {
    Arithmetic *arithmetic = solver->arithmetic;
    void *sum = spares, *term = weight_at(solver, spares, 1);
    weights_clear(solver, sum, 1);
    if (addend) arithmetic->set(arithmetic, sum, addend, divisor);
    arithmetic->set(arithmetic, term, factor, divisor);
    weights_add(solver, sum, weight, term, 1);
    weights_clear(solver, weight, 1);
    weights_add(solver, weight, sum, solver->one, 1);
}

/* Reads digits into a weight that is 0, and gives what follows them. */
static const char *read_weight(Solver *solver, const char *digits, void *weight, void *spares) {
    for (; *digits >= '0' && *digits <= '9'; digits++)
        scale_and_add(solver, weight, 10, (uint32_t)(*digits - '0'), 1, spares);
    return digits;
}

/* Sets the first of four weights that are 0. Weights can only be made from small fractions, so it is built up. */
static void weigh_share(Solver *solver, Real share, void *weights) {
    enum { PIECE = 1 << 30, PIECES = 4 };
    Rationals *exact = followed(solver)->exact;
    void *divisor = weight_at(solver, weights, 1), *spares = weight_at(solver, weights, 2);
    if (solver->arithmetic->is_exact) {
        char *text = exact->print(exact, share);
        const char *rest = text ? read_weight(solver, text, weights, spares) : "";
        if (*rest) read_weight(solver, rest + 1, divisor, spares);
        if (*rest) solver->arithmetic->divide(solver->arithmetic, weights, divisor);
        if (!text) solver_lacks_memory(solver);
        free(text);
        return;
    }
    uint32_t pieces[PIECES];
    double rest = real_rough(exact, share);
    for (int i = 0; i < PIECES; i++) {
        pieces[i] = (uint32_t)(rest * PIECE);
        rest = rest * PIECE - pieces[i];
    }
    for (int i = PIECES - 1; i >= 0; i--) scale_and_add(solver, weights, 1, pieces[i], PIECE, spares);
}

static bool mix_outcomes(Solver *solver, Draw *draw) {
    Game *game = followed(solver);
    int32_t found = draw->arguments[0], standing = draw->arguments[1];
    const Turn *turn = found > 0 && found < game->turns.count ? &game->turns.items[found] : NULL;
    if (!turn || offers_of(game, &turn->choice)->aim == RULEC_AIMS_NOWHERE) {
        const int32_t words[] = {found < 0 ? FIRST_PLACE - found : standing,
                                 turn ? turn_after(game, found, standing) : 0};
        return draw_add(solver, draw, words, solver->one);
    }
    void *weights = solver_weights(solver, NULL, 4);
    for (int32_t i = 0; i < turn->count && !solver->failed; i++) {
        const Reply *reply = &game->replies.items[turn->first + i];
        weights_clear(solver, weights, 4);
        weigh_share(solver, reply->share, weights);
        draw_add(solver, draw, (const int32_t[]){reply->place, reply->next}, weights);
    }
    solver_release(solver, weights);
    return !solver->failed;
}

rulec_status rulec_strategy_solve(rulec_strategy *strategy, const rulec_question *question, Arithmetic *exact,
                                  double *given, rulec_distribution *odds, rulec_fault *fault) {
    if (strategy->solver.failed) *fault = strategy->fault;
    if (strategy->goes_by_laps) {
        rulec_fault_ints(fault, NULL, RULEC_NO_MEMORY, "the game is too large for any odds but the mean of its goal",
                         NULL, 0, 0, 0);
    }
    if (strategy->solver.failed || strategy->goes_by_laps) return fault->status;
    Follower follower = {{&strategy->solver, translate_following, answer_situation, mix_outcomes}, strategy};
    Solving solving = {.exact = exact, .director = &follower.director};
    solving.given = given;
    return rulec_odds_solve(strategy->solver.program, question, solving, odds, fault);
}

rulec_status rulec_strategy_odds(rulec_strategy *strategy, const rulec_question *question, rulec_distribution *odds,
                                 rulec_fault *fault) {
    return rulec_strategy_solve(strategy, question, NULL, NULL, odds, fault);
}
