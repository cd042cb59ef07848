/* builtins.c: what an editor says of each built-in. docs/language.md and docs/boards.md have the whole story. */
#include "compiler/lsp/describe.h"

#include <string.h>

static const char *const summaries[][2] = {
    {"min", "The least of several values, or of a list."},
    {"max", "The greatest of several values, or of a list."},
    {"abs", "`x` with no sign."},
    {"clamp", "`x`, or the bound that it passes."},
    {"power", "`x` to the whole power `n`."},
    {"floor", "`x` rounded down: to a whole number, to a multiple of `step`, or to a column of odds."},
    {"ceil", "`x` rounded up, to a whole number or a multiple of `step`."},
    {"trunc", "`x` rounded towards zero, to a whole number or a multiple of `step`."},
    {"round", "The nearest whole number or multiple of `step`, with halves away from zero."},
    {"shift", "The value of an enum `n` places on, stopping at the ends."},

    {"d", "Rolls one die with that many sides."},
    {"roll", "Rolls a `dice` value."},
    {"pool", "A list of `n` such rolls, highest first."},
    {"reroll", "The roll; and if `x => condition` holds for it, the whole roll again, once."},
    {"chance", "True with the chance `p`, such as `30%`."},
    {"pick", "An item, at random."},
    {"draw", "Takes an item out of the variable `xs`, at random."},
    {"choose", "Asks a player for one of the options."},
    {"best", "The `n` highest items, highest first."},
    {"worst", "The `n` lowest items, highest first."},
    {"reroll_worst", "The list with a new roll for each of its `n` lowest, or for those that pass `x => condition`."},
    {"shuffle", "The items in a random order."},
    {"deal", "Takes the top card out of the variable `xs`, or a list of the top `n`."},

    {"size", "How many items there are."},
    {"sum", "The total of the items."},
    {"count", "How many of the conditions hold."},
    {"any", "Whether one of the conditions holds."},
    {"all", "Whether all the conditions hold."},
    {"first", "The first item, or `nothing`."},
    {"index", "The place of the first item that passes `x => condition`, or `nothing`."},
    {"highest", "The first item with the greatest `x => key`."},
    {"lowest", "The first item with the least `x => key`."},
    {"sort", "The items by ascending `x => key`. Equal ones keep their order."},
    {"reverse", "The items, last first."},
    {"take", "The first `n` items, or as many as there are."},
    {"drop", "All but the first `n` items."},
    {"remove", "All but item `i`."},
    {"repeat", "A list of `n` copies of `x`."},

    {"hex", "The hex with these axial coordinates."},
    {"cell", "The hex with this printed column and row."},
    {"distance", "The fewest steps from `a` to `b`."},
    {"direction", "The nearest direction from `a` to `b`."},
    {"step", "The next hex that way."},
    {"neighbours", "The six hexes round `h`."},
    {"ring", "The hexes at distance `n`."},
    {"within", "The hexes at distance `n` or less."},
    {"line", "The hexes that a straight line crosses, with both ends."},
    {"sees", "Whether no hex between `a` and `b` passes `h => blocks`."},
    {"path", "The cheapest route by `(from, to) => cost`, with both ends; or `[]`."},
    {"path_cost", "What the cheapest route costs by `(from, to) => cost`; or `nothing`."},
    {"reach", "Every hex within the budget, by `(from, to) => cost`."},

    {"probability", "In an example, the exact chance that a condition holds."},
    {"mean", "In an example, the exact mean of an expression."},
    {"before", "In a question about an outcome, a value as it was passed in."},
};

const char *builtin_summary(const char *name) {
    for (int i = 0; i < COUNT_OF(summaries); i++) {
        if (strcmp(summaries[i][0], name) == 0) return summaries[i][1];
    }
    return NULL;
}

const char *describe_builtin(Arena *arena, const char *name) {
    Buffer out = {.arena = arena};
    Texts parameters = builtin_parameters(arena, find_builtin(name));
    for (int i = 0; i < parameters.count; i++) buffer_printf(&out, "%s%s", i ? ", " : "", parameters.items[i]);
    return arena_printf(arena, "%s(%s)", name, buffer_text(&out));
}
