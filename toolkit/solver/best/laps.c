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
    Level *level;
    int32_t *rows, *leaves; /* As the opening left them, with the words of the lap that it was explored for. */
    int32_t count;
} Threshold;

/* A lap that is being solved. Its positions begin with those of the thresholds' rows. */
typedef struct {
    int32_t row; /* -1 for a situation inside a lap. */
    int32_t first, end, next;
    uint32_t first_edge;
} OpenLap;

typedef struct LapSolver {
    Level *level;
    int32_t **sources; /* For each stop that the opening comes to: the column of the lap that each of its own copies. */
    ARRAY(Threshold) thresholds;
    ARRAY(int32_t) opening; /* Its positions, each after those that it leads to. */
    int32_t kept_positions; /* Those of the opening, which stay. */
    uint32_t kept_edges;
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
        if (target == laps->level->stop || target == game->end) return false;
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
            ADD_TO(&game->solver, laps->thresholds, ((Threshold){.level = &game->levels.items[target->level]}));
        } else if (!trace_words(game, target)) {
            return false;
        }
    }
    return true;
}

bool start_laps(Game *game) {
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
    laps->level = &game->levels.items[main_loop->level];
    laps->level->is_held = true;
    laps->row = TAKE(solver, int32_t, widest + 1);
    laps->sources = TAKE(solver, int32_t *, game->stops.count);
    int32_t *own = TAKE(solver, int32_t, main_loop->columns.count + 1);
    if (solver->failed) return false;
    for (int32_t c = 0; c < main_loop->columns.count; c++) own[c] = c;
    laps->sources[main_loop->index] = own;
    return is_blind(laps, main_loop) && trace_words(game, main_loop) && !solver->failed;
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

/* Its marks are 1 while a position's edges are followed. False, with no failure, if it has a cycle. */
static bool put_opening_in_order(Game *game, int32_t index, int32_t depth) {
    const Position *position = &game->positions[index];
    if (game->marks[index] || depth > 1000) return game->marks[index] == SOLVED;
    game->marks[index] = 1;
    for (int32_t i = 0; i < position->count; i++) {
        if (!put_opening_in_order(game, game->edges[position->first + (uint32_t)i], depth + 1)) return false;
    }
    game->marks[index] = SOLVED;
    if (position->kind != POSITION_LEAF) ADD_TO(&game->solver, game->laps->opening, index);
    return true;
}

/* Its positions go on top of those of the game's start, and so all of those stay too. */
static bool explore_opening(Game *game, int32_t row) {
    Solver *solver = &game->solver;
    LapSolver *laps = game->laps;
    begin_exploring(game, row);
    for (int32_t i = 0; i < laps->thresholds.count; i++) laps->thresholds.items[i].level->is_held = true;
    int32_t root = laps->level->positions[row] =
        add_position(game, (Position){.pick = INT32_MAX, .level = (uint16_t)laps->level->stop->level});
    if (solver->failed || !expand_rows(game, laps->level, row, row + 1) || !end_exploring(game)) return false;
    for (Threshold *each = laps->thresholds.items; each < laps->thresholds.items + laps->thresholds.count; each++) {
        const States *rows = &each->level->rows;
        each->level->is_held = false;
        each->count = rows->count;
        each->rows = TAKE(solver, int32_t, rows->count * rows->width + 1);
        each->leaves = TAKE(solver, int32_t, rows->count + 1);
        if (solver->failed) return false;
        rulec_move_bytes(each->rows, rows->rows, (size_t)rows->count * (size_t)rows->width * sizeof *rows->rows);
        rulec_move_bytes(each->leaves, each->level->positions, (size_t)rows->count * sizeof *each->leaves);
    }
    bool is_worthwhile = game->edge_count - laps->stack.items[--laps->stack.count].first_edge >= LEAST_OPENING;
    if (is_worthwhile && solver->work_limit >= rulec_work_limit(0)) solver->work_limit *= WORK_OF_LAPS;
    laps->kept_positions = game->position_count;
    laps->kept_edges = game->edge_count;
    return put_opening_in_order(game, root, 0) || solver_lacks_memory(solver);
}

static bool open_lap(Game *game, int32_t row) {
    LapSolver *laps = game->laps;
    if (!laps->opening.count && !explore_opening(game, row)) return false;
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

/* ---- Solving ---- */

/* No answer is kept, so no tie need be broken. */
static double pass_through_opening(Game *game) {
    const LapSolver *laps = game->laps;
    Real *worths = game->worths;
    double worth = 0;
    for (int32_t i = 0; i < laps->opening.count; i++) {
        const Position *position = &game->positions[laps->opening.items[i]];
        const int32_t *edges = game->edges + position->first,
                      *gains = game->gains ? game->gains + position->first : NULL;
        const Real *chances = level_of(game, position)->chances + position->pick;
        worth = position->kind == POSITION_CHANCE ? 0 : worths[edges[0]].rough + (gains ? gains[0] : 0);
        for (int32_t j = 0; j < position->count; j++) {
            double next = worths[edges[j]].rough + (gains ? gains[j] : 0);
            worth = position->kind == POSITION_CHANCE ? worth + chances[j].rough * next
                    : position->kind == POSITION_HIGH ? (next > worth ? next : worth)
                                                      : (next < worth ? next : worth);
        }
        worths[laps->opening.items[i]].rough = worth;
        game->solver.work += 3 + (uint64_t)position->count;
    }
    return worth;
}

static bool close_lap(Game *game, OpenLap lap) {
    LapSolver *laps = game->laps;
    int32_t position = lap.first;
    for (const Threshold *each = laps->thresholds.items; each < laps->thresholds.items + laps->thresholds.count;
         each++) {
        for (int32_t i = 0; i < each->count; i++, position++) {
            if (!solve_position(game, position)) return false;
            game->worths[each->leaves[i]] = game->worths[position];
        }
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
    game->position_count = laps->kept_positions;
    game->edge_count = laps->kept_edges;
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
