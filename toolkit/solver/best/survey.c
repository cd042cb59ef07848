/* survey.c: follows best play from the start, to see what it makes of each option. */
#include "toolkit/solver/best/component.h"

#include "runtime/value.h"
#include <stdlib.h>
#include <string.h>

enum { IS_TAKEN = 1, IS_PASSED_OVER = 2 }; /* As bits. */

typedef struct {
    Game *game;
    uint8_t **uses; /* For each stop that is a choice, and each outcome of its draw. */
    bool *is_reached;
    int32_t *waiting, waiting_count;
} Survey;

rulec_choice_site site_of(const Game *game, const Stop *stop, const Offer *offer) {
    const Solver *solver = &game->solver;
    return (rulec_choice_site){solver_place(solver, code_at(solver, stop->statement->place)),
                               code_text(solver, situation_of(game, stop)->prompt), side_label(game, stop, offer->by),
                               (rulec_aim)offer->aim};
}

int32_t option_word(Game *game, const Stop *stop, const Offer *offer) {
    int32_t width = type_width(type_of_code(game, situation_of(game, stop)->options)->item);
    int32_t *draft = store_draft(&game->solver, width);
    if (!draft) return 0;
    memcpy(draft, store_list(&game->solver, offer->options).words + (size_t)offer->place * (size_t)width,
           (size_t)width * sizeof *draft);
    return store_keep(&game->solver, width);
}

static void note_decision(const Survey *survey, const Position *choice, Decision decision) {
    uint8_t *uses = survey->uses[level_of(survey->game, choice)->stop->index] + choice->pick;
    for (int32_t i = 0; i < decision.count && decision.count > 1 && decision.offers->aim != RULEC_AIMS_NOWHERE; i++) {
        double share = decision_share(survey->game, decision, i);
        uses[i] |= (share > 0 ? IS_TAKEN : 0) | (share < 1 ? IS_PASSED_OVER : 0);
    }
}

static bool is_played(const Game *game, int32_t index, int32_t edge) {
    const Position *position = &game->positions[index];
    if (position->kind != POSITION_MATRIX) return position->kind == POSITION_CHANCE || game->answers[index] == edge;
    const Matrix *matrix = &game->matrices.items[position->pick];
    return !real_is_zero(game->exact, matrix->shares[HIGH_SIDE][edge / matrix->counts[LOW_SIDE]]) &&
           !real_is_zero(game->exact, matrix->shares[LOW_SIDE][edge % matrix->counts[LOW_SIDE]]);
}

static void visit_position(Survey *survey, int32_t index) {
    Game *game = survey->game;
    const Position *position = &game->positions[index];
    int32_t first = turn_at(game, index, false);
    for (int32_t turn = first; first && turn < game->turns.items[first].end; turn++) {
        const Turn *each = &game->turns.items[turn];
        if (!real_is_zero(game->exact, each->share))
            note_decision(survey, &each->choice, decision_at(game, index, turn));
    }
    if (is_choice_level(game, level_of(game, position))) note_decision(survey, position, decision_at(game, index, 0));
    for (int32_t i = 0; i < position->count; i++) {
        int32_t target = game->edges[position->first + (uint32_t)i];
        if (survey->is_reached[target] || !is_played(game, index, i)) continue;
        survey->is_reached[target] = true;
        survey->waiting[survey->waiting_count++] = target;
    }
}

static const States *offers_at(const Game *game, const Stop *stop) {
    return stop->kind == STOP_CHOICE ? &game->levels.items[stop->level].stage->draw->outcomes : NULL;
}

static bool follow_best_play(Survey *survey) {
    Game *game = survey->game;
    Solver *solver = &game->solver;
    survey->uses = TAKE(solver, uint8_t *, game->stops.count);
    for (int32_t i = 0; i < game->stops.count && !solver->failed; i++) {
        const States *offers = offers_at(game, game->stops.items[i]);
        if (offers) survey->uses[i] = TAKE(solver, uint8_t, offers->count + 1);
    }
    survey->is_reached = solver_zeroed(solver, (uint64_t)game->position_count, sizeof *survey->is_reached);
    survey->waiting = solver_resize(solver, NULL, ((uint64_t)game->position_count + 1) * sizeof *survey->waiting);
    if (!solver->failed) survey->waiting[survey->waiting_count++] = game->start;
    while (survey->waiting_count > 0) visit_position(survey, survey->waiting[--survey->waiting_count]);
    solver_release(solver, survey->is_reached);
    solver_release(solver, survey->waiting);
    return !solver->failed;
}

static int compare_uses(const void *left, const void *right) {
    const rulec_option_use *a = left, *b = right;
    int order = strcmp(a->site.place.file, b->site.place.file);
    if (!order) order = rulec_order(a->site.place.line, b->site.place.line);
    if (!order) order = rulec_order(a->site.place.column, b->site.place.column);
    if (!order) order = rulec_order(a->site.aim, b->site.aim);
    return order || a->option.type != b->option.type ? order
                                                     : rulec_compare(a->option.type, a->option.data, b->option.data);
}

const rulec_option_use *rulec_strategy_uses(rulec_strategy *strategy, int32_t *count, rulec_fault *fault) {
    Solver *solver = &strategy->solver;
    Survey survey = {.game = strategy};
    States keys = states_new(3, false);
    ARRAY(rulec_option_use) uses = {TAKE(solver, rulec_option_use, 1), 0, 1};
    for (int32_t i = follow_best_play(&survey) ? 0 : strategy->stops.count; i < strategy->stops.count; i++) {
        const Stop *stop = strategy->stops.items[i];
        const States *offers = offers_at(strategy, stop);
        for (int32_t j = 0; offers && j < offers->count && !solver->failed; j++) {
            const Offer *offer = (const Offer *)states_row(offers, j);
            if (!survey.uses[i][j]) continue;
            rulec_choice_site site = site_of(strategy, stop, offer);
            const int32_t key[] = {situation_of(strategy, stop)->mark, offer->aim, option_word(strategy, stop, offer)};
            int32_t index = states_find_row(solver, &keys, key);
            rulec_value option =
                index == uses.count ? option_value(strategy, stop, offer->options, offer->place) : (rulec_value){0};
            if (option.data) ADD_TO(solver, uses, ((rulec_option_use){site, option, false, true}));
            if (solver->failed) break;
            uses.items[index].is_ever_taken |= survey.uses[i][j] & IS_TAKEN;
            uses.items[index].is_always_taken &= !(survey.uses[i][j] & IS_PASSED_OVER);
        }
    }
    states_free(solver, &keys);
    if (solver->failed) *fault = strategy->fault;
    if (solver->failed) return NULL;
    qsort(uses.items, (size_t)uses.count, sizeof *uses.items, compare_uses);
    *count = uses.count;
    return uses.items;
}
