/* strategy.c: solves a game, by the steps that game.h lists, and answers for what it has found. */
#include "toolkit/solver/best/game.h"

#include "runtime/value.h"
#include <stdlib.h>
#include <string.h>

enum { POSITIONS_BEFORE_LAPS = 4000000 };
enum { HASTY_WORK = 2000000000, HASTY_MEMORY = 600 << 20, HASTY_POSITIONS = 300000 };
enum { HOPELESS_PLAN_MEMORY = 64 << 20, HOPELESS_POSITIONS = 2000000 };

/* ---- Sides ---- */

static const char *label_in(const rulec_type *type, int32_t side) {
    return type->folded ? type->folded[side] : type->labels[side];
}

static bool is_named(const char *name, const rulec_type *type, int32_t side) {
    return name && (strcmp(name, label_in(type, side)) == 0 || strcmp(name, type->labels[side]) == 0);
}

bool rulec_aim_of(const rulec_goal *goal, const rulec_type *type, int32_t side, const char **chooser, rulec_aim *aim,
                  rulec_fault *fault) {
    if (!*chooser) *chooser = goal->as;
    bool is_against = type && is_named(goal->against, type, side);
    if (type && !is_against && !*chooser) *chooser = label_in(type, side);
    *aim = is_against ? RULEC_AIMS_LOW : !type || is_named(*chooser, type, side) ? RULEC_AIMS_HIGH : RULEC_AIMS_NOWHERE;
    if (*aim != RULEC_AIMS_NOWHERE || goal->as) return true;
    rulec_text text = rulec_fault_start(fault, NULL, RULEC_BAD_ARGUMENT, RULEC_ODD_R);
    const char *const parts[] = {"both `", *chooser, "` and `", label_in(type, side),
                                 "` choose, so say with `--as` whose goal it is"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) rulec_text_add(&text, parts[i]);
    rulec_text_end(&text);
    return false;
}

const char *side_label(const Game *game, const Stop *stop, int32_t by) {
    int32_t chooser = situation_of(game, stop)->by;
    return chooser ? type_of_code(game, chooser)->labels[by] : NULL;
}

typedef struct {
    const rulec_odds_program *program;
    void (*visit)(void *user, const rulec_type *type, int32_t side);
    void *user;
    int32_t *functions; /* The offsets of those that have been found. */
    int32_t count;
} Census;

static void count_choosers(Census *census, int32_t list) {
    const int32_t *code = census->program->code;
    const CodeList *block = (const CodeList *)(code + list);
    for (int32_t i = 0; i < block->count; i++) {
        const CodeStatement *statement = (const CodeStatement *)(code + block->items[i]);
        count_choosers(census, statement->other);
        count_choosers(census, statement->body);
        const CodeSituation *situation = (const CodeSituation *)(code + statement->detail);
        if (statement->kind != IR_SITUATION || situation->kind == CODE_AT_DEFAULT) continue;
        if (situation->kind == CODE_AT_CHOICE) {
            const CodeExpr *by = situation->by ? (const CodeExpr *)(code + situation->by) : NULL;
            census->visit(census->user, by ? census->program->types[by->type] : NULL,
                          by && by->kind == IR_CONSTANT ? by->detail : -1);
            continue;
        }
        int32_t called = ((const CodeStatement *)(code + block->items[i + 1]))->detail, known = 0;
        while (known < census->count && census->functions[known] != called) known++;
        if (known == census->count) census->functions[census->count++] = called;
    }
}

bool rulec_visit_choosers(const rulec_odds_program *program, const char *entry,
                          void (*visit)(void *user, const rulec_type *type, int32_t side), void *user) {
    const CodeList *functions = (const CodeList *)(program->code + ((const CodeHeader *)program->code)->functions);
    /* A function may have two versions. */
    Census census = {program, visit, user, calloc(2 * (size_t)functions->count + 1, sizeof(int32_t)), 0};
    if (!census.functions) return false;
    for (int32_t i = 0; i < functions->count && census.count == 0; i++) {
        const CodeFunction *function = (const CodeFunction *)(program->code + functions->items[i]);
        if (strcmp(program->texts[function->name], entry) == 0) census.functions[census.count++] = functions->items[i];
    }
    for (int32_t i = 0; i < census.count; i++)
        count_choosers(&census, ((const CodeFunction *)(program->code + census.functions[i]))->body);
    free(census.functions);
    return true;
}

/* ---- What has been found ---- */

double goal_from(const Game *game, double worth) { return game->denominator ? worth / game->denominator : worth; }

Decision decision_at(const Game *game, int32_t position, int32_t turn) {
    const Position *choice = turn ? &game->turns.items[turn].choice : &game->positions[position];
    return (Decision){offers_of(game, choice), choice->count, position, turn};
}

static const Reply *reply_in(const Game *game, Decision decision, int32_t offer) {
    return &game->replies.items[game->turns.items[decision.turn].first + offer];
}

double decision_share(const Game *game, Decision decision, int32_t offer) {
    if (decision.count == 1) return 1;
    return decision.turn ? real_rough(game->exact, reply_in(game, decision, offer)->share)
                         : game->answers[decision.position] == offer;
}

double decision_worth(const Game *game, Decision decision, int32_t offer) {
    if (decision.turn) return reply_in(game, decision, offer)->worth;
    uint32_t edge = game->positions[decision.position].first + (uint32_t)offer;
    return real_rough(game->exact, game->worths[game->edges[edge]]) + (game->gains ? game->gains[edge] : 0);
}

rulec_value option_value(Game *game, const Stop *stop, int32_t options, int32_t place) {
    const rulec_type *type = type_of_code(game, situation_of(game, stop)->options)->item;
    void *value = solver_take(&game->solver, type->size);
    const int32_t *words = store_list(&game->solver, options).words + (size_t)place * (size_t)type_width(type);
    if (value) store_write(&game->solver, type, words, value);
    return (rulec_value){type, game->solver.failed ? NULL : value};
}

double rulec_strategy_value(const rulec_strategy *strategy) {
    return goal_from(strategy, real_rough(strategy->exact, strategy->value));
}

char *rulec_strategy_fraction(rulec_strategy *strategy) {
    Rationals *exact = strategy->exact;
    Real denominator = real_of(exact, strategy->denominator ? strategy->denominator : 1, 1);
    return exact->print(exact, real_quotient(exact, strategy->value, denominator));
}

/* ---- Solving ---- */

/* The states between choices are needed only while they are explored. */
int32_t solve_situation(Game *game, const Stop *stop, const int32_t *row) {
    if (game->goes_by_laps) return solve_by_laps(game, stop, row);
    int32_t position = position_known(game, stop, row);
    if (position < 0) {
        position = position_for(game, stop, row);
        if (position < 0 || !explore_game(game)) return -1;
        for (Level *level = game->levels.items; level < game->levels.items + game->levels.count; level++) {
            bool is_default = level->stage && level->stop->kind == STOP_DEFAULT;
            if (!is_choice_level(game, level) && !is_default) forget_level(game, level, true);
        }
    }
    return solve_position(game, position) ? position : -1;
}

static bool solve_game(Game *game, rulec_planning planning) {
    Solver *solver = &game->solver;
    const void *arguments = solver_open(solver, &game->entry);
    uint64_t memory_limit = planning.is_hasty ? HASTY_MEMORY : solver->memory_limit;
    if (planning.is_hasty) solver->work_limit = HASTY_WORK;
    if (planning.may_give_up) solver->memory_limit = HOPELESS_PLAN_MEMORY;
    if (planning.may_give_up) game->judged_from = planning.is_hasty ? HASTY_POSITIONS : HOPELESS_POSITIONS;
    if (!arguments || !cut_passages(game, arguments) || !settle_columns(game)) return false;
    solver->memory_limit = memory_limit;
    if (game->goes_by_laps && !find_opening(game)) return solver_lacks_memory(solver);
    if (!plan_levels(game)) return false;
    if (game->goes_by_laps) start_laps(game);
    game->start = solve_situation(game, game->stops.items[0], (const int32_t[]){0});
    if (game->start < 0) return false;
    game->value = game->worths[game->start];
    game->most_positions = game->judged_from = 0;
    game->findings.is_whole = !game->goes_by_laps;
    return true;
}

static void prepare_game(Game *game, const rulec_odds_program *program, Arithmetic *exact, Guesses guesses) {
    game->director = (Director){.translate = translate_passage, .outcomes = choice_outcomes};
    game->inexact = guesses.needs_tiny ? tiny_arithmetic() : double_arithmetic();
    game->exact = exact ? exact->rationals : NULL;
    game->question.part_count = 0;
    game->solver = (Solver){.program = program,
                            .question = &game->question,
                            .arithmetic = exact ? exact : &game->inexact,
                            .director = &game->director,
                            .fault = &game->fault,
                            .guesses = guesses,
                            .most_visits = tiny_of(1)};
}

static bool is_goal_sound(const rulec_goal *goal, rulec_fault *fault) {
    rulec_kind kind = goal->part.type ? goal->part.type->kind : RULEC_TEXT;
    if (goal->part.type && (goal->equals || kind == RULEC_BOOL || kind == RULEC_INT || kind == RULEC_NUMBER))
        return true;
    rulec_fault_ints(fault, NULL, RULEC_BAD_ARGUMENT, "the goal is no number or condition", NULL, 0, 0, 0);
    return false;
}

/* A game is first held whole, up to a size that is quickly reached; then tried by laps; and then whole again. */
rulec_status rulec_strategy_plan(const rulec_odds_program *program, const rulec_question *question,
                                 const rulec_goal *goal, rulec_planning planning, rulec_strategy **strategy,
                                 rulec_findings *findings, rulec_fault *fault) {
    enum { WHOLE_IF_SMALL, BY_LAPS, WHOLE } way = planning.needs_all || planning.exact ? WHOLE : WHOLE_IF_SMALL;
    *findings = (rulec_findings){.is_whole = false};
    *strategy = NULL;
    if (!is_goal_sound(goal, fault)) return fault->status;
    Game *game = malloc(sizeof *game);
    if (!game) rulec_fault_ints(fault, NULL, RULEC_NO_MEMORY, "there is not enough memory", NULL, 0, 0, 0);
    if (planning.goes_by_laps) way = BY_LAPS;
    Guesses guesses = first_guesses();
    guesses.scouting = SCOUTED;
    for (uint64_t work = 0; game;) {
        *game = (Game){.question = *question, .goal = *goal, .goes_by_laps = way == BY_LAPS};
        game->most_positions = way == WHOLE_IF_SMALL ? POSITIONS_BEFORE_LAPS : 0;
        prepare_game(game, program, planning.exact, guesses);
        game->solver.work = work;
        bool is_solved = solve_game(game, planning);
        *findings = game->findings;
        findings->is_too_large = game->solver.is_too_large;
        game->question.progress = NULL;
        if (is_solved) {
            *strategy = game;
            return RULEC_OK;
        }
        *fault = game->fault;
        guesses = game->solver.guesses;
        work = game->solver.work;
        bool may_go_on =
            way == BY_LAPS ? !planning.goes_by_laps : game->most_positions && game->position_count >= HASTY_POSITIONS;
        solver_end(&game->solver);
        if (game->solver.guessed_wrong) continue;
        if (!findings->is_too_large || !may_go_on || work > game->solver.work_limit) break;
        way = way == BY_LAPS ? WHOLE : BY_LAPS;
    }
    free(game);
    return fault->status;
}

rulec_status rulec_strategy_find(const rulec_odds_program *program, const rulec_question *question,
                                 const rulec_goal *goal, rulec_strategy **strategy, rulec_fault *fault) {
    rulec_findings findings;
    return rulec_strategy_plan(program, question, goal, (rulec_planning){0}, strategy, &findings, fault);
}

void rulec_strategy_free(rulec_strategy *strategy) {
    if (strategy) solver_end(&strategy->solver);
    free(strategy);
}
