/* best.c: holds best play against the best of every strategy. A chooser sees all that has happened, so that is found by
 * trying each face and each option in turn, in the evaluator, and taking means and maxima on the way back. */
#include "compiler/odds/odds.h"
#include "runtime/value.h"
#include "tests/random/frames.h"
#include "tests/random/generate.h"
#include "toolkit/solver/best/strategy.h"
#include <math.h>
#include <string.h>

enum { MOST_CALLS = 6000, LONGEST_HISTORY = 40, STEP_LIMIT = 1500, FRAMES_OF_EACH = 2, GAMES_WATCHED = 4 };

/* The call stops at the first die or choice past its history. */
typedef struct {
    const Trial *trial;
    const rulec_entry *entry;
    const void *frame;
    rulec_goal goal;

    int32_t history[LONGEST_HISTORY + 1]; /* Faces, and places of options. */
    int length, used;
    int32_t ways; /* Where it stopped. */
    bool is_die, aims_low;

    int calls;
    bool is_too_large;
    rulec_fault fault;
} Tree;

const char *with_more_choices(Arena *arena, const char *rules) {
    static const char *const swaps[][2] = {
        {"chance(1/3)", "choose(\"?\", [true, false], default: false, by: Chooser.high)"},
        {"chance(30%)", "choose(\"?\", [false, true], default: true, by: Chooser.low)"},
    };
    Buffer text = {.arena = arena};
    while (*rules) {
        int swap = 0;
        while (swap < 2 && strncmp(rules, swaps[swap][0], strlen(swaps[swap][0])) != 0) swap++;
        if (swap < 2) buffer_add(&text, swaps[swap][1]);
        if (swap == 2) buffer_append(&text, rules, 1);
        rules += swap < 2 ? strlen(swaps[swap][0]) : 1;
    }
    buffer_add(&text, "\nenum Chooser { high, low }\n");
    return buffer_text(&text);
}

static bool aims_low(const rulec_choice *choice) {
    return choice->by.type && rulec_load(choice->by.type, choice->by.data);
}

static int32_t next_face(rulec_context *context, int32_t sides, bool fudge) {
    Tree *tree = context->user;
    (void)fudge;
    if (tree->used < tree->length) return tree->history[tree->used++];
    tree->ways = sides;
    tree->is_die = true;
    return 0;
}

static int32_t next_answer(rulec_context *context, const rulec_choice *choice) {
    Tree *tree = context->user;
    if (tree->used < tree->length) return tree->history[tree->used++];
    tree->ways = choice->count;
    tree->is_die = false;
    tree->aims_low = aims_low(choice);
    return -1;
}

static double amount_of(const rulec_type *type, const void *value) {
    const rulec_number *number = value;
    return type->kind == RULEC_NUMBER ? (double)number->numerator / (double)number->denominator
                                      : (double)rulec_load(type, value);
}

/* After the first `length` of the history. */
static double best_worth(Tree *tree, int length) {
    tree->is_too_large |= ++tree->calls > MOST_CALLS || length > LONGEST_HISTORY;
    if (tree->is_too_large) return 0;
    rulec_context context;
    start_context(&context, 0);
    context.roll = next_face;
    context.choose = next_answer;
    context.user = tree;
    context.step_limit = STEP_LIMIT;
    tree->length = length;
    tree->used = tree->ways = 0;
    void *frame = frame_copy(tree->trial, tree->entry, tree->frame);
    rulec_status status = tree->entry->call(&context, tree->entry, frame);
    if (status == RULEC_OK) return amount_of(tree->goal.part.type, rulec_at(frame, tree->goal.part.offset));
    tree->is_too_large |= status == RULEC_TOO_MANY_STEPS || status == RULEC_NO_MEMORY;
    if (!tree->ways) tree->fault = context.fault;
    int32_t ways = tree->ways;
    bool is_die = tree->is_die, is_low = tree->aims_low;
    double worth = 0;
    for (int32_t way = 0; way < ways && !tree->is_too_large; way++) {
        tree->history[length] = way + is_die;
        double next = best_worth(tree, length + 1);
        worth = is_die ? worth + next / ways : way == 0 ? next : is_low ? fmin(worth, next) : fmax(worth, next);
    }
    return worth;
}

static void expect_worth(const Tree *tree, const char *what, double found, double expected) {
    if (fabs(found - expected) <= 1e-9 * (1 + fabs(expected))) return;
    convict(tree->trial, "%s is wrong\n%s --best %s\nsolver: %.15g\nbrute force: %.15g\n", what,
            show_call(tree->trial, tree->entry, tree->frame), tree->goal.part.name, found, expected);
}

__attribute__((noreturn)) static void wrong_fault(const Tree *tree, const rulec_fault *fault) {
    convict(tree->trial, "the fault of best play is wrong\n%s --best %s\nsolver: %s\nbrute force: %s\n",
            show_call(tree->trial, tree->entry, tree->frame), tree->goal.part.name, show_fault(tree->trial, fault),
            show_fault(tree->trial, &tree->fault));
}

/* ---- The strategy in play: at random moves, each option that it weighs must be worth what brute force says ---- */

typedef struct {
    Luck luck;
    int32_t history[LONGEST_HISTORY + 1];
    int length;
    struct {
        int length;
        int32_t place;
        double worth;
    } claims[LONGEST_HISTORY + 1];
    int claim_count;
    Arena *arena;
} Game;

static int32_t roll_at_random(rulec_context *context, int32_t sides, bool fudge) {
    Game *game = context->user;
    (void)fudge;
    return game->history[game->length++] = between(&game->luck, 1, sides);
}

static int32_t choose_at_random(rulec_context *context, const rulec_choice *choice) {
    Game *game = context->user;
    rulec_advice *advice = NEW_ARRAY(game->arena, rulec_advice, choice->count);
    if (!rulec_strategy_advise(context, choice, advice)) return -1;
    int32_t place = between(&game->luck, 0, choice->count - 1);
    game->claims[game->claim_count].length = game->length;
    game->claims[game->claim_count].place = place;
    game->claims[game->claim_count].worth = advice[place].worth;
    game->claim_count += advice[place].is_weighed;
    return game->history[game->length++] = rulec_strategy_tell(context, choice, place);
}

static void watch_game(Tree *tree, rulec_strategy *strategy, uint64_t seed) {
    Game game = {.luck = {seed}, .arena = tree->trial->arena};
    rulec_context context;
    start_context(&context, 0);
    rulec_strategy_play(strategy, &context, seed);
    context.roll = roll_at_random;
    context.choose = choose_at_random;
    context.user = &game;
    if (tree->entry->call(&context, tree->entry, frame_copy(tree->trial, tree->entry, tree->frame)) != RULEC_OK)
        wrong_fault(tree, &context.fault);
    for (int i = 0; i < game.claim_count; i++) {
        memcpy(tree->history, game.history, sizeof game.history);
        tree->calls = 0;
        expect_worth(tree, "the worth of an option", game.claims[i].worth, best_worth(tree, game.claims[i].length + 1));
    }
}

/* ---- One goal ---- */

static void check_strategy(Tree *tree, const rulec_odds_program *program, double expected, Arithmetic *exact) {
    rulec_question question = {tree->entry, tree->frame, &tree->goal.part, 1, .memory_limit = 256 << 20};
    rulec_strategy *strategy = NULL;
    rulec_findings findings;
    rulec_fault fault = {0};
    rulec_status status = rulec_strategy_plan(program, &question, &tree->goal, (rulec_planning){.exact = exact},
                                              &strategy, &findings, &fault);
    if ((status == RULEC_OK) != (tree->fault.status == RULEC_OK)) wrong_fault(tree, &fault);
    if (status != RULEC_OK) return;
    expect_worth(tree, "the value of best play", rulec_strategy_value(strategy), expected);
    rulec_distribution odds;
    if (rulec_strategy_solve(strategy, &question, exact, NULL, &odds, &fault) != RULEC_OK) wrong_fault(tree, &fault);
    double mean = 0;
    for (size_t i = 0; i < odds.count; i++)
        mean += odds.probabilities[i] * amount_of(tree->goal.part.type, rulec_at(odds.rows, i * odds.row->size));
    expect_worth(tree, "the mean of the odds under best play", mean, expected);
    rulec_distribution_free(&odds);
    int32_t count = 0;
    if (!rulec_strategy_uses(strategy, &count, &fault) || !rulec_strategy_charts(strategy, &count, &fault))
        wrong_fault(tree, &fault);
    for (uint64_t seed = 0; seed < GAMES_WATCHED && !exact; seed++) watch_game(tree, strategy, seed);
    rulec_strategy_free(strategy);
    tree->trial->charge.tally->strategies +=
        findings.has_chosen[RULEC_AIMS_HIGH] || findings.has_chosen[RULEC_AIMS_LOW];
}

/* Each number or condition in a part of the outcome is a goal in turn. False once the game proves too large. */
static bool try_goals(Tree tree, const rulec_odds_program *program, rulec_field part) {
    for (int i = 0; part.type->kind == RULEC_RECORD && i < part.type->count && i < 4; i++) {
        rulec_field field = part.type->fields[i];
        field.name = arena_printf(tree.trial->arena, "%s.%s", part.name, field.name);
        field.offset += part.offset;
        if (!try_goals(tree, program, field)) return false;
    }
    if (part.type->kind != RULEC_BOOL && part.type->kind != RULEC_INT && part.type->kind != RULEC_NUMBER) return true;
    tree.goal = (rulec_goal){.part = part, .as = "high", .against = "low"};
    double expected = best_worth(&tree, 0);
    if (tree.is_too_large) return false;
    check_strategy(&tree, program, expected, NULL);
    Arithmetic *exact = odds_start_exact();
    check_strategy(&tree, program, expected, exact);
    odds_end_exact(exact);
    return true;
}

void compare_with_best_play(const Trial *trial) {
    const OddsProgram *program = odds_program(trial->workspace, trial->program);
    for (const rulec_entry *entry = trial->rules->entries; entry < trial->rules->entries + trial->rules->entry_count;
         entry++) {
        for (uint64_t seed = 0; entry->chooses && seed < FRAMES_OF_EACH; seed++) {
            Tree tree = {trial, entry, frame_random(trial, entry, (Luck){seed}, false), .length = 0};
            for (int i = 0; i < entry->frame->count; i++) {
                const rulec_field *field = &entry->frame->fields[i];
                if ((field->changes || i == entry->parameter_count) && !try_goals(tree, &program->tables, *field))
                    break;
            }
        }
    }
}
