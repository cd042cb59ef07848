/* watch.c: plays a strategy. It is shown the variables on the way to each choice, and so finds its position. */
#include "toolkit/solver/best/game.h"

#include "runtime/choice.h"
#include "runtime/dice.h"

typedef struct Watch {
    rulec_watcher watcher; /* First, so that a pointer to it is one to this. */
    Game *game;
    rulec_context mixes; /* For its generator. */

    States marks; /* Each the stop of a caller, or -1, and a mark, with a stop in `marked`. */
    ARRAY(Stop *) marked;
    int32_t ***words; /* For each stop, the latest words of each variable that matters to it or to any within. */
    const Stop *latest;
    bool is_lost; /* The rules have since come to a mark that leads to no stop. */
    int32_t *row;
    int32_t turn;
    double tallied; /* What the tallies add to the goal. Within a secret, as it began. */
} Watch;

/* ---- Readying ---- */

static void make_room_for(Watch *watch, const Stop *stop) {
    Solver *solver = &watch->game->solver;
    for (const Stop *each = stop; each && !solver->failed; each = each->caller) {
        int32_t ***words = &watch->words[each->index];
        if (!*words) *words = TAKE(solver, int32_t *, each->function->variable_count);
        for (int32_t i = 0; i < each->function->variable_count && !solver->failed; i++) {
            const Form *form = stop->variables[each->depth][i];
            if (form && !(*words)[i] && form_matters(form)) (*words)[i] = TAKE(solver, int32_t, type_width(form->type));
        }
        const int32_t key[] = {each->caller ? each->caller->index : -1, situation_of(watch->game, each)->mark};
        if (states_find_row(solver, &watch->marks, key) == watch->marked.count)
            ADD_TO(solver, watch->marked, (Stop *)each);
    }
}

static void see_situation(rulec_watcher *watcher, int32_t mark, const rulec_value *values, int32_t count);

static Watch *new_watch(Game *game) {
    Watch *watch = TAKE(&game->solver, Watch, 1);
    if (!watch) return NULL;
    *watch = (Watch){.watcher = {see_situation}, .game = game, .marks = states_new(2, false)};
    watch->words = TAKE(&game->solver, int32_t **, game->stops.count);
    int32_t widest = 0;
    for (int32_t i = 0; i < game->stops.count && !game->solver.failed; i++) {
        const Stop *stop = game->stops.items[i];
        if (stop->kind == STOP_CHOICE || stop->kind == STOP_DEFAULT) make_room_for(watch, stop);
        if (stop->columns.count > widest) widest = stop->columns.count;
    }
    watch->row = TAKE(&game->solver, int32_t, widest + 1);
    return game->solver.failed ? NULL : watch;
}

/* With no watcher, the first choice fails. */
void rulec_strategy_play(rulec_strategy *strategy, rulec_context *context, uint64_t seed) {
    if (!strategy->watch) strategy->watch = new_watch(strategy);
    context->choose = rulec_strategy_choose;
    context->watcher = strategy->watch ? &strategy->watch->watcher : NULL;
    if (!strategy->watch) return;
    rulec_seed(&strategy->watch->mixes, ~seed);
    strategy->watch->latest = NULL;
    strategy->watch->turn = 0;
}

/* ---- Following the rules ---- */

/* The position of the latest stop, with the words of its extras if it has any. */
static int32_t find_latest(Watch *watch, const int32_t *extras) {
    Game *game = watch->game;
    const Stop *stop = watch->latest;
    watch->tallied = 0;
    for (const Stop *each = stop; each; each = each->caller) {
        for (int32_t i = 0; i < each->function->variable_count; i++) {
            const Form *form = stop->variables[each->depth][i];
            const int32_t *words = watch->words[each->index][i];
            if (form && words) watch->tallied += form_read(&game->solver, form, words, watch->row);
        }
    }
    for (int32_t i = 0; extras && i < EXTRA_COUNT; i++)
        form_read(&game->solver, stop->extras[i], &extras[i], watch->row);
    game->solver.work = game->solver.arithmetic->work = game->solver.next_report = 0;
    return game->solver.failed ? -1 : solve_situation(game, stop, watch->row);
}

/* No function calls itself, so a mark belongs to just one of the calls that are under way. */
static void see_situation(rulec_watcher *watcher, int32_t mark, const rulec_value *values, int32_t count) {
    Watch *watch = (Watch *)watcher;
    Game *game = watch->game;
    int32_t found = -1;
    for (const Stop *caller = watch->latest; found < 0; caller = caller->caller) {
        found = states_index(&watch->marks, (const int32_t[]){caller ? caller->index : -1, mark});
        if (!caller) break;
    }
    watch->is_lost = found < 0;
    if (watch->is_lost) return;
    const Stop *stop = watch->latest = watch->marked.items[found];
    const CodeList *variables = code_at(&game->solver, situation_of(game, stop)->variables);
    for (int32_t i = 0; i < count && i < variables->count; i++) {
        int32_t variable = variables->items[i], *words = watch->words[stop->index][variable];
        const rulec_type *type = game->solver.program->types[stop->function->variables[variable].type];
        if (words) store_read(&game->solver, type, values[i].data, words);
    }
    if (stop->kind != STOP_DEFAULT || watch->turn || !game->has_secrets) return;
    int32_t position = find_latest(watch, NULL);
    if (position >= 0) watch->turn = turn_at(game, position, false);
}

static bool lose_track(rulec_context *context, const Watch *watch) {
    const char *message = !watch                       ? "there is not enough memory"
                          : watch->game->solver.failed ? watch->game->fault.message
                                                       : "the strategy was worked out for another call";
    rulec_text text = rulec_text_start(context->fault.message, sizeof context->fault.message, RULEC_ODD_R);
    rulec_text_add(&text, message);
    rulec_text_end(&text);
    return false;
}

static int32_t options_word(Game *game, const rulec_choice *choice) {
    rulec_type type = {.kind = RULEC_LIST, .item = choice->type};
    int32_t word = 0;
    store_read(&game->solver, &type, &(rulec_list){(void *)choice->options, choice->count, 0}, &word);
    return word;
}

/* Gives false after a failure. The decision has no offers for a side that keeps to its defaults. */
static bool decide(rulec_context *context, const rulec_choice *choice, Decision *decision) {
    Watch *watch = (Watch *)context->watcher;
    if (!watch || watch->is_lost || !watch->latest || watch->latest->kind != STOP_CHOICE)
        return lose_track(context, watch);
    Game *game = watch->game;
    int32_t by = choice->by.type ? (int32_t)rulec_load(choice->by.type, choice->by.data) : 0;
    rulec_aim aim = RULEC_AIMS_NOWHERE;
    if (!rulec_aim_of(&game->goal, choice->by.type, by, &game->chooser, &aim, &context->fault)) return false;
    *decision = (Decision){0};
    if (aim == RULEC_AIMS_NOWHERE && (watch->turn || !choice->secret)) return true;

    /* After a person has left a side's defaults in secret, the turn may be for another choice than this. */
    const int32_t extras[] = {options_word(game, choice), choice->standing, by};
    const Offer *expected = watch->turn ? decision_at(game, 0, watch->turn).offers : NULL;
    if (expected && (expected->options != extras[EXTRA_OPTIONS] || expected->aim != (int32_t)aim)) watch->turn = 0;
    int32_t position = watch->turn ? 0 : find_latest(watch, extras);
    if (position < 0) return lose_track(context, watch);
    if (!watch->turn) watch->turn = turn_at(game, position, false);
    if (aim != RULEC_AIMS_NOWHERE) *decision = decision_at(game, position, watch->turn);
    return true;
}

/* ---- Answering ---- */

static int32_t move_on(Watch *watch, int32_t place) {
    if (watch->turn) watch->turn = turn_after(watch->game, watch->turn, place);
    return place;
}

/* One number is drawn at every choice, so that a mix falls the same however the choices before it were made. */
static double draw_share(Watch *watch) {
    rulec_generator generator = rulec_generator_load(&watch->mixes);
    double drawn = (rulec_face(&generator, RULEC_MOST_SIDES) - 0.5) / RULEC_MOST_SIDES;
    rulec_generator_store(&watch->mixes, generator);
    return drawn;
}

int32_t rulec_strategy_choose(rulec_context *context, const rulec_choice *choice) {
    Decision decision;
    if (!decide(context, choice, &decision)) return -1;
    Watch *watch = (Watch *)context->watcher;
    int32_t place = choice->standing;
    double left = draw_share(watch);
    for (int32_t i = 0; i < decision.count && left > 0; i++) {
        double share = decision_share(watch->game, decision, i);
        if (share > 0) place = decision.offers[i].place;
        left -= share;
    }
    return move_on(watch, place);
}

int32_t rulec_strategy_tell(rulec_context *context, const rulec_choice *choice, int32_t place) {
    Watch *watch = (Watch *)context->watcher;
    Decision decision;
    if ((!watch || choice->secret) && !decide(context, choice, &decision)) return -1;
    if (!watch) return -1;
    draw_share(watch);
    return move_on(watch, place);
}

bool rulec_strategy_advise(rulec_context *context, const rulec_choice *choice, rulec_advice *advice) {
    Decision decision;
    if (!decide(context, choice, &decision)) return false;
    const Watch *watch = (const Watch *)context->watcher;
    for (int32_t i = 0; i < choice->count; i++)
        advice[i] = (rulec_advice){.share = !decision.count && i == choice->standing};
    for (int32_t i = 0; i < decision.count; i++) {
        double worth = goal_from(watch->game, watch->tallied + decision_worth(watch->game, decision, i));
        advice[decision.offers[i].place] = (rulec_advice){true, worth, decision_share(watch->game, decision, i)};
    }
    return true;
}
