/* best_play.c: holds the solving of games that loop against every strategy in turn, and plays one from C. */
#include "compiler/eval/eval.h"
#include "compiler/odds/odds.h"
#include "tests/support/answer.h"
#include "tests/support/chance.h"
#include "tests/support/suite.h"
#include "toolkit/solver/best/strategy.h"
#include "toolkit/support/buffer.h"
#include <math.h>
#include <string.h>

typedef struct {
    Workspace *workspace;
    const rulec_odds_program *program;
    int32_t frame[4];
    rulec_question question;
    rulec_goal goal;
} Bench;

/* The last entry takes no arguments, and its result is the goal. */
static void load(Bench *bench, Workspace *workspace, const char *rules) {
    const IrProgram *ir = program_of(workspace, rules);
    ck_assert_msg(ir, "%s", diagnostics_of(workspace));
    const rulec_ruleset *ruleset = eval_ruleset(workspace, ir);
    const rulec_entry *entry = ruleset->entries;
    while (strcmp(entry->name, "game") != 0) entry++;
    *bench = (Bench){workspace, &odds_program(workspace, ir)->tables, .goal = {*entry->frame->fields, .as = "high"}};
    bench->question = (rulec_question){entry, bench->frame, entry->frame->fields, 1, .user = NULL};
}

/* ---- Random mazes. In each room a side takes one of two doors, and a die picks one of that door's two ways. ---- */

enum { ROOMS = 5, ENDS = 3, MAZES = 150 };

typedef struct {
    int32_t is_low[ROOMS], usual[ROOMS], prizes[ENDS];
    int32_t gains[2 * ROOMS], rare[2 * ROOMS], likely[2 * ROOMS]; /* By door. Past the rooms lie the ends. */
} Maze;

/* Some mazes have two sides, and in some going round costs or pays. */
static Maze random_maze(int seed) {
    rulec_generator chance = chance_from((uint64_t)seed);
    Maze maze;
    for (int i = 0; i < ENDS; i++) maze.prizes[i] = chance_between(&chance, -9, 9);
    for (int i = 0; i < 2 * ROOMS; i++) {
        maze.is_low[i / 2] = seed % 2 && chance_between(&chance, 0, 1);
        maze.usual[i / 2] = chance_between(&chance, 1, 2);
        maze.gains[i] = seed % 3 ? 0 : chance_between(&chance, -3, seed % 2 ? 3 : 0);
        maze.rare[i] = chance_between(&chance, 0, ROOMS + ENDS - 1);
        maze.likely[i] = chance_between(&chance, 0, ROOMS);
    }
    return maze;
}

static void say_list(Buffer *out, const char *name, const int32_t *numbers, int count) {
    buffer_printf(out, "const %s = [", name);
    for (int i = 0; i < count; i++) buffer_printf(out, "%d%s", numbers[i], i + 1 < count ? ", " : "]\n");
}

static const char *rules_of(Arena *arena, const Maze *maze) {
    Buffer out = {.arena = arena};
    say_list(&out, "is_low", maze->is_low, ROOMS);
    say_list(&out, "usual", maze->usual, ROOMS);
    say_list(&out, "prizes", maze->prizes, ENDS);
    say_list(&out, "gains", maze->gains, 2 * ROOMS);
    say_list(&out, "rare", maze->rare, 2 * ROOMS);
    say_list(&out, "likely", maze->likely, 2 * ROOMS);
    buffer_add(&out, "enum Side { high, low }\n"
                     "resolver game() -> int {\n"
                     "  var room = 0\n"
                     "  var score = 0\n"
                     "  while room < 5 {\n"
                     "    let side = if is_low[room + 1] == 1 then low else high\n"
                     "    let door = 2 * room + choose(\"Door?\", [1, 2], default: usual[room + 1], by: side)\n"
                     "    score += gains[door]\n"
                     "    room = if d3 == 1 then rare[door] else likely[door]\n"
                     "  }\n"
                     "  return score + prizes[room - 4]\n"
                     "}\n");
    return buffer_text(&out);
}

/* Of the first room, with a bit of `doors` for each, by Gauss's method; NAN if play can go round for ever. */
static double worth_with(const Maze *maze, unsigned doors) {
    double rows[ROOMS][ROOMS + 1] = {{0}};
    for (int room = 0; room < ROOMS; room++) {
        int door = 2 * room + (int)(doors >> room & 1);
        rows[room][room] = 1;
        rows[room][ROOMS] = maze->gains[door];
        for (int face = 1; face <= 3; face++) {
            int next = face == 1 ? maze->rare[door] : maze->likely[door];
            if (next < ROOMS) rows[room][next] -= 1.0 / 3;
            if (next >= ROOMS) rows[room][ROOMS] += maze->prizes[next - ROOMS] / 3.0;
        }
    }
    for (int pivot = 0; pivot < ROOMS; pivot++) {
        if (rows[pivot][pivot] < 1e-9) return NAN;
        for (int row = 0; row < ROOMS; row++) {
            double factor = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
            for (int column = 0; column <= ROOMS; column++) rows[row][column] -= factor * rows[pivot][column];
        }
    }
    return rows[0][ROOMS] / rows[0][0];
}

/* NAN where a stall may be an error: if the low side has a part in it, or it may pay. */
static double best_of_all_strategies(const Maze *maze) {
    unsigned lows = 0;
    for (int room = 0; room < ROOMS; room++) lows |= (unsigned)maze->is_low[room] << room;
    bool can_gain = false;
    for (int door = 0; door < 2 * ROOMS; door++) can_gain |= maze->gains[door] > 0;
    double best = NAN;
    for (unsigned high = 0; high < 1 << ROOMS; high++) {
        double worst = INFINITY;
        for (unsigned low = 0; low < 1 << ROOMS && !isnan(worst); low++) {
            double worth = worth_with(maze, (high & ~lows) | (low & lows));
            if (isnan(worth) && (lows || can_gain)) return NAN;
            worst = isnan(worth) ? worth : fmin(worst, worth);
        }
        best = fmax(best, worst);
    }
    return best;
}

static double mean_of(const rulec_distribution *odds) {
    double mean = 0;
    for (size_t i = 0; i < odds->count; i++) mean += odds->probabilities[i] * ((const int32_t *)odds->rows)[i];
    return mean;
}

static void check_maze(Bench *bench, Arithmetic *exact, double expected, const char *rules) {
    rulec_strategy *strategy = NULL;
    rulec_findings findings;
    rulec_fault fault;
    rulec_status status = rulec_strategy_plan(bench->program, &bench->question, &bench->goal,
                                              (rulec_planning){.exact = exact}, &strategy, &findings, &fault);
    ck_assert_msg(status == RULEC_OK || (isnan(expected) && status == RULEC_ENDLESS), "%s\n%s", fault.message, rules);
    if (status != RULEC_OK) return;
    double value = rulec_strategy_value(strategy);
    ck_assert_msg(isnan(expected) || fabs(value - expected) < 1e-10, "%g, not %g\n%s", value, expected, rules);
    rulec_distribution odds;
    ck_assert_msg(rulec_strategy_odds(strategy, &bench->question, &odds, &fault) == RULEC_OK, "%s\n%s", fault.message,
                  rules);
    ck_assert_msg(fabs(mean_of(&odds) - value) < 1e-9, "its odds give %g, not %g\n%s", mean_of(&odds), value, rules);
    rulec_distribution_free(&odds);
    rulec_strategy_free(strategy);
}

START_TEST(mazes_are_worth_the_best_of_every_strategy) {
    int decided = 0;
    for (int seed = 0; seed < MAZES; seed++) {
        Maze maze = random_maze(seed);
        Workspace *workspace = workspace_new();
        const char *rules = rules_of(workspace->arena, &maze);
        Bench bench;
        load(&bench, workspace, rules);
        bench.goal.against = "low";
        double expected = best_of_all_strategies(&maze);
        decided += !isnan(expected);
        Arithmetic *exact = odds_start_exact();
        check_maze(&bench, NULL, expected, rules);
        check_maze(&bench, exact, expected, rules);
        ck_assert(odds_end_exact(exact));
        workspace_free(workspace);
    }
    ck_assert_int_gt(decided, MAZES / 2);
}
END_TEST

/* ---- By laps, and from C ---- */

/* Each turn, three dice may be thrown once more, and are then scored in a box that is still open. */
static const char card_game[] =
    "enum Box { sixes, alike, total }\n"
    "resolver throw_dice() -> list(1..6, 3) {\n"
    "  var kept: list(1..6, 3) = []\n"
    "  for die in pool(3, d6) { kept += [if choose(\"Keep {die}?\", [true, false], default: true) then die else d6] }\n"
    "  return sort(kept)\n"
    "}\n"
    "resolver game() -> int {\n"
    "  var unused: set(Box) = [sixes, alike, total]\n"
    "  var score = 0\n"
    "  for turn in 1..3 {\n"
    "    let dice = throw_dice()\n"
    "    let boxes = [box for box in Box where box in unused]\n"
    "    let box = choose(\"Where?\", boxes, default: boxes[1])\n"
    "    score += match box {\n"
    "      sixes => 6 * count(die == 6 for die in dice)\n"
    "      alike => if dice[1] == dice[3] then 20 else 0\n"
    "      total => sum(dice)\n"
    "    }\n"
    "    unused -= [box]\n"
    "  }\n"
    "  return score + (if score >= 30 then 10 else 0)\n"
    "}\n";

static rulec_strategy *strategy_for(Bench *bench, bool goes_by_laps) {
    rulec_strategy *strategy = NULL;
    rulec_findings findings;
    rulec_fault fault;
    rulec_planning planning = {.goes_by_laps = goes_by_laps};
    ck_assert_msg(rulec_strategy_plan(bench->program, &bench->question, &bench->goal, planning, &strategy, &findings,
                                      &fault) == RULEC_OK,
                  "%s", fault.message);
    ck_assert(findings.is_whole != goes_by_laps);
    return strategy;
}

START_TEST(laps_agree_with_the_whole_game_and_play_alike) {
    enum { GAMES = 300 };
    Bench bench;
    load(&bench, workspace_new(), card_game);
    rulec_strategy *strategies[] = {strategy_for(&bench, false), strategy_for(&bench, true)};
    double value = rulec_strategy_value(strategies[0]), mean = 0;
    ck_assert_double_eq_tol(rulec_strategy_value(strategies[1]), value, 1e-10);
    static char scratch[1 << 16];
    for (uint64_t seed = 0; seed < GAMES; seed++) {
        int32_t scores[2];
        for (int i = 0; i < 2; i++) {
            rulec_context context;
            rulec_start(&context, seed);
            context.scratch = scratch;
            context.scratch_size = sizeof scratch;
            rulec_strategy_play(strategies[i], &context, seed);
            const rulec_entry *entry = bench.question.entry;
            ck_assert_msg(entry->call(&context, entry, &scores[i]) == RULEC_OK, "%s", context.fault.message);
        }
        ck_assert_int_eq(scores[0], scores[1]);
        mean += scores[0] / (double)GAMES;
    }
    ck_assert_double_eq_tol(mean, value, 3); /* A score deviates by about 13. */
    for (int i = 0; i < 2; i++) rulec_strategy_free(strategies[i]);
    workspace_free(bench.workspace);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, mazes_are_worth_the_best_of_every_strategy);
    tcase_add_test(tests, laps_agree_with_the_whole_game_and_play_alike);
}
