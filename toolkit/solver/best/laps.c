/* laps.c: solves a game that is too large to hold, keeping only the worth of each situation at the head of its main
 * loop.
 *
 * The positions of one lap are explored, wait on a stack while the laps that they lead to are solved, and are then
 * solved and forgotten. That alone would take too long. But a lap often opens with play that reads nothing of the
 * situation, as the three throws of Yahtzee do not read the card. That opening is explored once, and each lap has only
 * to pass worths back through it. */
#include "toolkit/solver/best/game.h"

enum { LAP_UNMET, LAP_OPEN, LAP_SOLVED };
enum { OWN_WORD = -1, LEAST_OPENING = 200, WORK_OF_LAPS = 40 };

/* A stop at which the opening ends. */
typedef struct {
    const Stop *stop;
    Level *level;
    int32_t *rows; /* As the opening left them, with the words of the lap that it was explored for. */
    int32_t count;
} Threshold;

/* A lap that is being solved. Its positions begin with those of the thresholds' rows. */
typedef struct {
    int32_t row; /* -1 for a situation inside a lap. */
    int32_t first, end, next;
    uint32_t first_edge;
} OpenLap;

/* A position of the opening, with nothing but what it takes to pass worths back. */
typedef struct {
    PositionKind kind;
    int32_t count;
    const int32_t *targets, *gains; /* The latter may be NULL. */
    const Real *chances;
} Junction;

typedef struct LapSolver {
    const Stop *stop;
    Level *level;
    int32_t **sources; /* For each stop that the opening comes to: the column of the lap that each of its own copies. */
    ARRAY(Threshold) thresholds;
    /* The opening. Its worths are those of the thresholds' rows, and then of its junctions, each after its targets. */
    ARRAY(Junction) junctions;
    int32_t leaf_count, root;
    double *opening_worths;
    int32_t floor; /* The first position of the lap that is being explored. */
    int32_t *row;

    double *worths; /* For each row of the level. */
    uint8_t *states;
    int32_t room;
    ARRAY(OpenLap) stack;
} LapSolver;

/* ---- Finding the opening ---- */

/* Whether the passage only hands on the words that come from the lap. */
static bool is_blind(const LapSolver *laps, const Stop *stop) {
    const Graph *graph = stop->graph;
    const int32_t *sources = laps->sources[stop->index];
    if (stop->kind == STOP_END) return false;
    for (int32_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        int32_t handed = node->op == OP_EXIT ? stop->targets.items[node->detail]->columns.count : 0;
        for (int32_t j = 0; j < node->count; j++) {
            const Node *operand = node->operands[j];
            if (operand->op == OP_INPUT && sources[operand->position] != OWN_WORD && (j == 0 || j > handed))
                return false;
        }
    }
    return true;
}

/* False if two ways to a stop disagree about its words, or one leads to the next lap or the end. */
static bool trace_words(Game *game, const Stop *stop) {
    LapSolver *laps = game->laps;
    for (int32_t i = 0; i < stop->targets.count; i++) {
        const Stop *target = stop->targets.items[i];
        bool is_new = !laps->sources[target->index];
        if (target == laps->stop || target == game->end) return false;
        if (is_new) laps->sources[target->index] = TAKE(&game->solver, int32_t, target->columns.count + 1);
        int32_t *sources = laps->sources[target->index];
        for (int32_t c = 0; sources && c < target->columns.count; c++) {
            const Node *word = stop->graph->exits.items[i]->operands[c + 1];
            int32_t source = word->op == OP_INPUT ? laps->sources[stop->index][word->position] : OWN_WORD;
            if (!is_new && sources[c] != source) return false;
            sources[c] = source;
        }
        if (!sources) return false;
        if (!is_new) continue;
        if (!is_blind(laps, target)) {
            ADD_TO(&game->solver, laps->thresholds, ((Threshold){.stop = target}));
        } else if (!trace_words(game, target)) {
            return false;
        }
    }
    return true;
}

/* Follows the words that the opening leaves, for as long as they are only handed on. */
static void remember_from(Game *game, const Stop *stop, const bool *is_own, bool *is_met) {
    is_met[stop->index] = true;
    for (int32_t i = 0; i < stop->targets.count; i++) {
        const Stop *target = stop->targets.items[i];
        bool *handed = TAKE(&game->solver, bool, target->columns.count + 1);
        if (!handed || is_met[target->index] || game->laps->sources[target->index] || target == game->end) continue;
        for (int32_t c = 0; c < target->columns.count; c++) {
            const Node *word = stop->graph->exits.items[i]->operands[c + 1];
            handed[c] = word->op == OP_INPUT && is_own[word->position];
        }
        remember_from(game, target, handed, is_met);
    }
    if (stop->kind == STOP_CHOICE && !game->solver.failed) remember_answers(&game->solver, stop->graph, is_own);
}

bool find_opening(Game *game) {
    Solver *solver = &game->solver;
    const Stop *main_loop = NULL;
    int32_t widest = 0;
    for (int32_t i = 0; i < game->stops.count; i++) {
        const Stop *stop = game->stops.items[i];
        if (stop->stops_inside > (main_loop ? main_loop->stops_inside : 0)) main_loop = stop;
        if (stop->columns.count > widest) widest = stop->columns.count;
    }
    LapSolver *laps = game->laps = TAKE(solver, LapSolver, 1);
    if (!laps || !main_loop || game->has_secrets) return false;
    laps->stop = main_loop;
    laps->row = TAKE(solver, int32_t, widest + 1);
    laps->sources = TAKE(solver, int32_t *, game->stops.count);
    int32_t *own = TAKE(solver, int32_t, main_loop->columns.count + 1);
    if (solver->failed) return false;
    for (int32_t c = 0; c < main_loop->columns.count; c++) own[c] = c;
    laps->sources[main_loop->index] = own;
    if (!is_blind(laps, main_loop) || !trace_words(game, main_loop)) return false;
    bool *is_met = TAKE(solver, bool, game->stops.count), *is_own = TAKE(solver, bool, widest + 1);
    for (int32_t i = 0; i < laps->thresholds.count && !solver->failed; i++) {
        const Stop *stop = laps->thresholds.items[i].stop;
        for (int32_t c = 0; c < stop->columns.count; c++) is_own[c] = laps->sources[stop->index][c] == OWN_WORD;
        remember_from(game, stop, is_own, is_met);
    }
    return !solver->failed;
}

void start_laps(Game *game) {
    LapSolver *laps = game->laps;
    laps->level = &game->levels.items[laps->stop->level];
    laps->level->is_held = true;
    for (int32_t i = 0; i < laps->thresholds.count; i++)
        laps->thresholds.items[i].level = &game->levels.items[laps->thresholds.items[i].stop->level];
}

/* ---- Exploring ---- */

int32_t leaf_of_lap(Game *game, Level *level, int32_t row) {
    int32_t index = level->positions[row];
    Position leaf = {.pick = row, .level = (uint16_t)(level - game->levels.items), .kind = POSITION_LEAF};
    if (index >= game->laps->floor && index < game->position_count) {
        const Position *known = &game->positions[index];
        if (known->kind == POSITION_LEAF && known->level == leaf.level && known->pick == row) return index;
    }
    return level->positions[row] = add_position(game, leaf);
}

static void begin_exploring(Game *game, int32_t row) {
    LapSolver *laps = game->laps;
    for (Level *level = game->levels.items; level < game->levels.items + game->levels.count; level++) {
        if (level != laps->level && level->rows.count) forget_level(game, level, false);
    }
    laps->floor = game->position_count;
    ADD_TO(&game->solver, laps->stack, ((OpenLap){row, laps->floor, 0, laps->floor, game->edge_count}));
}

static bool end_exploring(Game *game) {
    LapSolver *laps = game->laps;
    if (game->solver.failed || !explore_game(game) || !reserve_worths(game)) return false;
    laps->stack.items[laps->stack.count - 1].end = game->position_count;
    for (int32_t i = laps->floor; i < game->position_count; i++) game->marks[i] = 0;
    int32_t room = laps->level->rows.capacity;
    if (room <= laps->room) return true;
    double *worths = solver_resize(&game->solver, laps->worths, (uint64_t)room * sizeof *worths);
    if (worths) laps->worths = worths;
    uint8_t *states = solver_resize(&game->solver, laps->states, (uint64_t)room);
    if (!worths || !states) return false;
    rulec_zero_bytes(states + laps->room, (size_t)(room - laps->room));
    laps->states = states;
    laps->room = room;
    return true;
}

/* ---- The opening. Positions that offer the same ways on are one junction, whatever their words. ---- */

typedef struct {
    Game *game;
    States lists; /* Each the word of a list of all that makes up a junction. */
} Joiner;

enum { IS_BEING_JOINED = 1, FIRST_JOINED = 2, DEEPEST_OPENING = 1000 }; /* A mark is otherwise a worth's place. */

static int32_t add_junction(Joiner *joiner, const Position *position) {
    Game *game = joiner->game;
    LapSolver *laps = game->laps;
    size_t count = (size_t)position->count;
    int32_t *words = store_draft(&game->solver, 2 * (int64_t)count + 3), gains = 0;
    if (!words) return -1;
    for (size_t i = 0; i < count; i++) {
        words[i] = (int32_t)game->marks[game->edges[position->first + i]] - FIRST_JOINED;
        gains |= words[count + i] = game->gains ? game->gains[position->first + i] : 0;
    }
    if (count == 1 && !gains) return words[0];
    words[2 * count] = position->kind;
    words[2 * count + 1] = position->kind == POSITION_CHANCE ? position->level : 0;
    words[2 * count + 2] = position->kind == POSITION_CHANCE ? position->pick : 0;
    int32_t list = store_keep(&game->solver, 2 * position->count + 3);
    int32_t index = states_find_row(&game->solver, &joiner->lists, &list);
    if (index != laps->junctions.count) return index < 0 ? -1 : laps->leaf_count + index;
    int32_t *targets = TAKE(&game->solver, int32_t, gains ? 2 * count : count);
    Real *chances = TAKE(&game->solver, Real, position->kind == POSITION_CHANCE ? count : 0);
    if (game->solver.failed) return -1;
    rulec_move_bytes(targets, store_list(&game->solver, list).words, (gains ? 2 * count : count) * sizeof *targets);
    if (position->kind == POSITION_CHANCE)
        rulec_move_bytes(chances, level_of(game, position)->chances + position->pick, count * sizeof *chances);
    ADD_TO(
        &game->solver, laps->junctions,
        ((Junction){(PositionKind)position->kind, position->count, targets, gains ? targets + count : NULL, chances}));
    return laps->leaf_count + index;
}

/* The place of a position's worth. A cycle, which only the whole game could solve, is a refusal. */
static int32_t join_position(Joiner *joiner, int32_t index, int32_t depth) {
    Game *game = joiner->game;
    const Position *position = &game->positions[index];
    if (game->marks[index] >= FIRST_JOINED) return (int32_t)game->marks[index] - FIRST_JOINED;
    if (game->marks[index] == IS_BEING_JOINED || depth > DEEPEST_OPENING) solver_lacks_memory(&game->solver);
    game->marks[index] = IS_BEING_JOINED;
    for (int32_t i = 0; i < position->count && !game->solver.failed; i++)
        join_position(joiner, game->edges[position->first + (uint32_t)i], depth + 1);
    int32_t place = game->solver.failed ? -1 : add_junction(joiner, position);
    game->marks[index] = (uint32_t)(place + FIRST_JOINED);
    return place;
}

static bool explore_opening(Game *game, int32_t row) {
    Solver *solver = &game->solver;
    LapSolver *laps = game->laps;
    begin_exploring(game, row);
    for (int32_t i = 0; i < laps->thresholds.count; i++) laps->thresholds.items[i].level->is_held = true;
    int32_t root = laps->level->positions[row] =
        add_position(game, (Position){.pick = INT32_MAX, .level = (uint16_t)laps->stop->level});
    if (solver->failed || !expand_rows(game, laps->level, row, row + 1) || !end_exploring(game)) return false;
    for (Threshold *each = laps->thresholds.items; each < laps->thresholds.items + laps->thresholds.count; each++) {
        const States *rows = &each->level->rows;
        each->level->is_held = false;
        each->count = rows->count;
        each->rows = TAKE(solver, int32_t, rows->count * rows->width + 1);
        if (!each->rows) return false;
        rulec_move_bytes(each->rows, rows->rows, (size_t)rows->count * (size_t)rows->width * sizeof *rows->rows);
        for (int32_t i = 0; i < rows->count; i++)
            game->marks[each->level->positions[i]] = (uint32_t)(FIRST_JOINED + laps->leaf_count++);
    }
    Joiner joiner = {game, states_new(1, false)};
    laps->root = join_position(&joiner, root, 0);
    states_free(solver, &joiner.lists);
    laps->opening_worths = TAKE(solver, double, laps->leaf_count + laps->junctions.count);
    OpenLap lap = laps->stack.items[--laps->stack.count];
    if (game->edge_count - lap.first_edge >= LEAST_OPENING && solver->work_limit >= rulec_work_limit(0))
        solver->work_limit =
            solver->work_limit > UINT64_MAX / WORK_OF_LAPS ? UINT64_MAX : solver->work_limit * WORK_OF_LAPS;
    game->position_count = lap.first;
    game->edge_count = lap.first_edge;
    return !solver->failed;
}

/* No answer is kept, so no tie need be broken. */
static double junction_worth(const Junction *junction, const double *worths) {
    const int32_t *targets = junction->targets, *gains = junction->gains;
    double worth = 0;
    if (junction->kind == POSITION_CHANCE) {
        for (int32_t i = 0; i < junction->count; i++) worth += junction->chances[i].rough * worths[targets[i]];
        for (int32_t i = 0; gains && i < junction->count; i++) worth += junction->chances[i].rough * gains[i];
        return worth;
    }
    double sign = junction->kind == POSITION_HIGH ? 1 : -1;
    for (int32_t i = 0; i < junction->count; i++) {
        double next = sign * (worths[targets[i]] + (gains ? gains[i] : 0));
        worth = i == 0 || next > worth ? next : worth;
    }
    return sign * worth;
}

static double pass_through_opening(Game *game) {
    const LapSolver *laps = game->laps;
    for (int32_t i = 0; i < laps->junctions.count; i++) {
        laps->opening_worths[laps->leaf_count + i] = junction_worth(&laps->junctions.items[i], laps->opening_worths);
        game->solver.work += 3 + (uint64_t)laps->junctions.items[i].count;
    }
    return laps->opening_worths[laps->root];
}

/* ---- Laps ---- */

static bool open_lap(Game *game, int32_t row) {
    LapSolver *laps = game->laps;
    if (!laps->opening_worths && !explore_opening(game, row)) return false;
    laps->states[row] = LAP_OPEN;
    begin_exploring(game, row);
    const int32_t *lap = states_row(&laps->level->rows, row);
    for (const Threshold *each = laps->thresholds.items; each < laps->thresholds.items + laps->thresholds.count;
         each++) {
        const Stop *stop = each->level->stop;
        const int32_t *sources = laps->sources[stop->index], *words = each->rows;
        for (int32_t i = 0; i < each->count; i++, words += stop->columns.count) {
            for (int32_t c = 0; c < stop->columns.count; c++)
                laps->row[c] = sources[c] == OWN_WORD ? words[c] : lap[sources[c]];
            if (states_find_row(&game->solver, &each->level->rows, laps->row) < 0) return false;
        }
        if (!number_rows(game, each->level)) return false;
    }
    return end_exploring(game);
}

static bool close_lap(Game *game, OpenLap lap) {
    LapSolver *laps = game->laps;
    for (int32_t i = 0; i < laps->leaf_count; i++) {
        if (!solve_position(game, lap.first + i)) return false;
        laps->opening_worths[i] = game->worths[lap.first + i].rough;
    }
    laps->worths[lap.row] = pass_through_opening(game);
    laps->states[lap.row] = LAP_SOLVED;
    game->position_count = lap.first;
    game->edge_count = lap.first_edge;
    return true;
}

/* Gives its worth to each leaf of the top lap, up to the first whose own lap is not solved. Gives that one's row, or
 * -1.
 */
static int32_t next_unsolved(Game *game, OpenLap *lap) {
    const LapSolver *laps = game->laps;
    for (; lap->next < lap->end; lap->next++) {
        const Position *leaf = &game->positions[lap->next];
        if (leaf->kind != POSITION_LEAF) continue;
        if (laps->states[leaf->pick] != LAP_SOLVED) return leaf->pick;
        game->worths[lap->next].rough = laps->worths[leaf->pick];
        game->marks[lap->next] = SOLVED;
    }
    return -1;
}

int32_t solve_by_laps(Game *game, const Stop *stop, const int32_t *row) {
    LapSolver *laps = game->laps;
    game->position_count = 0;
    game->edge_count = 0;
    laps->stack.count = 0;
    begin_exploring(game, -1);
    int32_t root = position_for(game, stop, row);
    for (bool goes_on = end_exploring(game); goes_on;) {
        OpenLap *lap = &laps->stack.items[laps->stack.count - 1];
        int32_t unsolved = next_unsolved(game, lap);
        if (unsolved < 0 && lap->row < 0) return solve_position(game, root) ? root : -1;
        if (unsolved < 0) laps->stack.count--;
        /* A lap that leads back to itself can only be solved with the whole game. */
        goes_on = unsolved < 0                         ? close_lap(game, *lap)
                  : laps->states[unsolved] == LAP_OPEN ? solver_lacks_memory(&game->solver)
                                                       : open_lap(game, unsolved);
    }
    return -1;
}
