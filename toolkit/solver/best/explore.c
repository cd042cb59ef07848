/* explore.c: runs each passage for the situations that reach it, and records where they go as edges. */
#include "toolkit/solver/best/game.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH = 4 * CHUNK, MOST_POSITIONS = 1 << 30, MOST_LEVELS = UINT16_MAX };

/* ---- Levels ---- */

static void add_level(Game *game, Stop *stop, Stage *stage, States rows) {
    if (game->levels.count == MOST_LEVELS) solver_lacks_memory(&game->solver);
    ADD_TO(&game->solver, game->levels, ((Level){.stop = stop, .stage = stage, .rows = rows}));
}

static void add_passage(Game *game, Stop *stop) {
    stop->level = game->levels.count;
    if (stop == game->end) {
        add_level(game, stop, NULL, states_new(1, false));
        return;
    }
    fold_rolls(&game->solver, stop->graph);
    const Plan *plan = game->solver.failed ? NULL : stage_passage(&game->solver, stop->graph);
    for (int32_t i = 0; plan && i < plan->stage_count && !game->solver.failed; i++) {
        States rows = states_new(plan->stages[i].columns.count, false);
        if (i > 0) rows.hints = plan->stages[i - 1].output.hints;
        add_level(game, stop, &plan->stages[i], rows);
    }
}

static void add_doors(Game *game, Stop *stop) {
    stop->doors = TAKE(&game->solver, Outlet, stop->targets.count);
    Moves *moves = TAKE(&game->solver, Moves, stop->targets.count);
    for (int32_t i = 0; i < stop->targets.count && !game->solver.failed; i++) {
        States *rows = &game->levels.items[stop->targets.items[i]->level].rows;
        moves[i].has_gains = stop->graph->exits.items[i]->count > rows->width + 1;
        stop->doors[i] = (Outlet){rows, &moves[i], NULL};
    }
}

bool plan_levels(Game *game) {
    for (int32_t i = 0; i < game->stops.count && !game->solver.failed; i++) {
        if (game->stops.items[i]->graph) add_passage(game, game->stops.items[i]);
    }
    add_level(game, NULL, NULL, states_new(0, false));
    for (int32_t i = 0; i < game->stops.count && !game->solver.failed; i++) add_doors(game, game->stops.items[i]);
    return !game->solver.failed;
}

void forget_level(Game *game, Level *level, bool frees) {
    (frees ? states_free : states_clear)(&game->solver, &level->rows);
    level->numbered = level->explored = 0;
    if (!frees) return;
    solver_release(&game->solver, level->positions);
    level->positions = NULL;
    level->room = 0;
}

/* ---- The options of a choice ---- */

static bool is_repeated(Words options, int32_t width, int32_t place) {
    const int32_t *option = options.words + (size_t)place * (size_t)width;
    for (const int32_t *earlier = options.words; earlier < option; earlier += width) {
        if (!memcmp(earlier, option, (size_t)width * sizeof *option)) return true;
    }
    return false;
}

static bool is_barred(Game *game, const Stop *stop, int32_t options, int32_t place) {
    rulec_value option = option_value(game, stop, options, place);
    const char *prompt = code_text(&game->solver, situation_of(game, stop)->prompt);
    return option.data && game->goal.bars(game->goal.user, prompt, option);
}

bool choice_outcomes(Solver *solver, Draw *draw) {
    Game *game = game_of(solver);
    const Stop *stop = game->stops.items[draw->node->detail];
    const CodeSituation *situation = situation_of(game, stop);
    int32_t options = draw->arguments[EXTRA_OPTIONS], standing = draw->arguments[EXTRA_DEFAULT];
    int32_t by = draw->arguments[EXTRA_BY], first = draw->outcomes.count;
    rulec_aim aim = RULEC_AIMS_NOWHERE;
    rulec_fault fault;
    if (!rulec_aim_of(&game->goal, situation->by ? type_of_code(game, situation->by) : NULL, by, &game->chooser, &aim,
                      &fault))
        return solver_fail(solver, draw_place(solver, draw->node), fault.status, fault.message);
    game->findings.has_chosen[aim] = true;

    int32_t width = type_width(type_of_code(game, situation->options)->item);
    int32_t count = store_list(solver, options).count / width;
    for (int bars = aim == RULEC_AIMS_HIGH && game->goal.bars; bars >= 0 && draw->outcomes.count == first; bars--) {
        for (int32_t place = 0; place < count && solver_spend(solver, (uint64_t)place); place++) {
            if (aim == RULEC_AIMS_NOWHERE && place != standing) continue;
            if (!situation->by_place && is_repeated(store_list(solver, options), width, place)) continue;
            if (bars && is_barred(game, stop, options, place)) continue;
            Offer offer = {place, place == standing, (int32_t)aim, options, by};
            draw_add(solver, draw, (const int32_t *)&offer, solver->one);
        }
    }
    return !solver->failed;
}

/* ---- Room ---- */

/* Large arrays grow by less, since their spare room counts against the limit. */
static int64_t more_room(int64_t wanted) { return wanted + wanted / 4 + 1024; }

int32_t add_position(Game *game, Position position) {
    if (game->position_count == game->position_room) {
        if (game->position_count > (game->most_positions ? game->most_positions : MOST_POSITIONS))
            solver_lacks_memory(&game->solver);
        int64_t room = more_room(game->position_count);
        Position *larger =
            game->solver.failed ? NULL : solver_resize(&game->solver, game->positions, (uint64_t)room * sizeof *larger);
        if (!larger) return -1;
        game->positions = larger;
        game->position_room = (int32_t)room;
    }
    game->positions[game->position_count] = position;
    return game->position_count++;
}

static bool resize_words(Solver *solver, int32_t **words, int64_t room) {
    int32_t *larger = solver_resize(solver, *words, (uint64_t)room * sizeof *larger);
    if (larger) *words = larger;
    return larger != NULL;
}

bool reserve_edges(Game *game, int64_t more) {
    int64_t room = more_room(game->edge_count + more);
    if (game->edge_count + more <= game->edge_room) return true;
    if (room > INT32_MAX) return solver_lacks_memory(&game->solver);
    if (!resize_words(&game->solver, &game->edges, room) ||
        (game->has_gains && !resize_words(&game->solver, &game->gains, room)))
        return false;
    game->edge_room = (uint32_t)room;
    return true;
}

bool add_chance(Game *game, Level *level, Real chance) {
    if (level->chance_count == level->chance_room) {
        int64_t room = level->chance_count + level->chance_count / 2 + 8;
        Real *larger = solver_resize(&game->solver, level->chances, (uint64_t)room * sizeof *larger);
        if (!larger) return false;
        level->chances = larger;
        level->chance_room = (int32_t)room;
    }
    level->chances[level->chance_count++] = real_kept(game->exact, chance);
    return true;
}

static bool copy_chances(Game *game, Level *level) {
    Arithmetic *arithmetic = game->solver.arithmetic;
    const Draw *draw = level->stage->draw;
    if (!draw) return level->chance_count || add_chance(game, level, real_of(game->exact, 1, 1));
    while (level->chance_count < draw->outcomes.count) {
        void *weight = weight_at(&game->solver, draw->outcomes.weights, level->chance_count);
        char *text = game->exact ? arithmetic->print(arithmetic, weight) : NULL;
        if (game->exact && !text) return solver_lacks_memory(&game->solver);
        Real chance = text ? game->exact->read(game->exact, text) : (Real){arithmetic->approximate(weight)};
        free(text);
        if (!add_chance(game, level, chance)) return false;
    }
    return true;
}

/* ---- Positions for rows ---- */

/* A sum that was trusted not to overflow must stay within the bound that was guessed for it. */
static bool check_slow_sums(Game *game, const Level *level) {
    Solver *solver = &game->solver;
    if (!solver->has_slow_sums || level != &game->levels.items[level->stop->level] || level->stop == game->end)
        return true;
    for (int32_t c = 0; c < level->rows.width; c++) {
        const Form *form = level->stop->columns.items[c];
        if (form->type->kind != RULEC_INT || type_is_boxed(form->type)) continue;
        for (int32_t row = level->numbered; row < level->rows.count; row++) {
            if (size_of_double(states_row(&level->rows, row)[c]) <= form->likely_bound) continue;
            solver->guesses.trusts_slow_sums = false;
            return solver_guessed_wrong(solver);
        }
    }
    return true;
}

bool number_rows(Game *game, Level *level) {
    if (level->numbered == level->rows.count) return true;
    if (level->rows.count > level->room) {
        if (!resize_words(&game->solver, &level->positions, level->rows.capacity)) return false;
        level->room = level->rows.capacity;
    }
    if (!check_slow_sums(game, level)) return false;
    Position position = {.pick = INT32_MAX, .level = (uint16_t)(level - game->levels.items)};
    for (; level->numbered < level->rows.count; level->numbered++) {
        if (!level->stage) {
            position.kind = POSITION_END;
            position.pick = *states_row(&level->rows, level->numbered);
            int64_t sign = game->denominator ? position.pick : store_number(&game->solver, position.pick).numerator;
            game->has_profit |= sign > 0;
            game->has_loss |= sign < 0;
        }
        level->positions[level->numbered] = level->is_held ? -1 : add_position(game, position);
    }
    return !game->solver.failed;
}

int32_t position_for(Game *game, const Stop *stop, const int32_t *row) {
    Level *level = &game->levels.items[stop->level];
    int32_t index = states_find_row(&game->solver, &level->rows, row);
    return index >= 0 && number_rows(game, level) ? level->positions[index] : -1;
}

int32_t position_known(Game *game, const Stop *stop, const int32_t *row) {
    const Level *level = &game->levels.items[stop->level];
    int32_t index = states_index(&level->rows, row);
    return index >= 0 ? level->positions[index] : -1;
}

/* ---- Edges. Each outcome of a state's draw makes one move, by some door or onward, and so one edge. ---- */

static void count_moves(Game *game, const Level *level, const Moves *moves) {
    for (int32_t i = 0; i < moves->count; i++) {
        Position *source = &game->positions[level->positions[moves->sources[i]]];
        source->count++;
        if (moves->picks[i] < source->pick) source->pick = moves->picks[i];
    }
}

static bool place_moves(Game *game, const Level *level, Moves *moves, Level *target) {
    if (moves->count == 0) return true;
    if (!number_rows(game, target)) return false;
    for (int32_t i = 0; i < moves->count; i++) {
        int32_t to =
            target->is_held ? leaf_of_lap(game, target, moves->targets[i]) : target->positions[moves->targets[i]];
        const Position *source = &game->positions[level->positions[moves->sources[i]]];
        uint32_t edge = source->first + (uint32_t)(moves->picks[i] - source->pick);
        game->edges[edge] = to;
        if (!game->gains) continue;
        int32_t gain = game->gains[edge] = moves->has_gains ? moves->gains[i] : 0;
        game->has_profit |= gain > 0;
        game->has_loss |= gain < 0;
    }
    int32_t count = moves->count;
    moves->count = 0;
    return solver_spend(&game->solver, 12 * (uint64_t)count);
}

bool expand_rows(Game *game, Level *level, int32_t first, int32_t last) {
    const Stop *stop = level->stop;
    States nowhere = states_new(0, false); /* Every state has left by the end of a passage. */
    Level *next = level[1].stop == stop ? level + 1 : NULL;
    if (!run_stage(&game->solver, level->stage, &level->rows, first, last,
                   (Outlet){next ? &next->rows : &nowhere, &game->onward, NULL}, (Outlet){.doors = stop->doors}) ||
        !copy_chances(game, level))
        return false;
    int64_t total = game->onward.count;
    count_moves(game, level, &game->onward);
    for (int32_t i = 0; i < stop->targets.count; i++) {
        total += stop->doors[i].moves->count;
        count_moves(game, level, stop->doors[i].moves);
    }
    if (!reserve_edges(game, total)) return false;
    bool is_choice = is_choice_level(game, level);
    for (int32_t row = first; row < last; row++) {
        Position *position = &game->positions[level->positions[row]];
        position->first = game->edge_count;
        game->edge_count += (uint32_t)position->count;
        if (is_choice && position->count > 1)
            position->kind = offers_of(game, position)->aim == RULEC_AIMS_HIGH ? POSITION_HIGH : POSITION_LOW;
    }
    if (next && !place_moves(game, level, &game->onward, next)) return false;
    for (int32_t i = 0; i < stop->targets.count; i++) {
        if (!place_moves(game, level, stop->doors[i].moves, &game->levels.items[stop->targets.items[i]->level]))
            return false;
    }
    return true;
}

static void blame_largest_stop(Game *game) {
    const Level *largest = NULL;
    for (const Level *level = game->levels.items; level < game->levels.items + game->levels.count; level++) {
        bool is_stop = level->stage && level == &game->levels.items[level->stop->level];
        if (is_stop && (!largest || level->rows.count > largest->rows.count)) largest = level;
    }
    game->solver.blamed_rows = 0;
    if (largest) refusal_blame(&game->solver, NULL, largest->stage->columns, &largest->rows);
}

/* In a game that can be solved, most positions soon lead to ones that are known. */
static bool seems_hopeless(const Game *game) {
    int64_t waiting = 0;
    if (!game->judged_from || game->position_count < game->judged_from) return false;
    for (int32_t i = 0; i < game->levels.count; i++) {
        const Level *level = &game->levels.items[i];
        if (level->stage && !level->is_held) waiting += level->numbered - level->explored;
    }
    return waiting > game->position_count / 2;
}

bool explore_game(Game *game) {
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (Level *level = game->levels.items; level < game->levels.items + game->levels.count; level++) {
            while (level->stage && !level->is_held && level->explored < level->numbered) {
                int32_t first = level->explored;
                level->explored = level->numbered - first > BATCH ? first + BATCH : level->numbered;
                has_moved = true;
                if (seems_hopeless(game)) solver_lacks_memory(&game->solver);
                if (!game->solver.failed && expand_rows(game, level, first, level->explored)) continue;
                blame_largest_stop(game);
                return false;
            }
        }
    }
    return !game->solver.failed;
}
