/* draws.c: translates the statements that become draws: rolls, lists of hexes and searches. */
#include "toolkit/solver/translate/picks.h"
#include "toolkit/solver/translate/translator.h"

static Scalar outcome(Builder *builder, Node *draw, int64_t low, int64_t high) {
    return scalar_bounded(builder, build_result(builder, draw, 0), low, high);
}

static Scalar either(Builder *builder, Scalar a, Scalar b) { return scalar_bits(builder, OP_OR, a, b); }

/* ---- Dice ---- */

static Scalar die_face(Builder *builder, const CodeStatement *statement, Scalar sides) {
    if (sides.high <= 1) return scalar_constant(builder, 1);
    if (builder->solver->is_for_trials) return trial_die(builder, statement, sides);
    Node *operand = build_guarded(builder, sides.node, 1);
    Scalar face = outcome(builder, build_step(builder, OP_DIE, statement, &operand, 1), 1, sides.high);
    if (sides.likely_bound < face.likely_bound) face.likely_bound = sides.likely_bound;
    return face;
}

static OWN_FRAME Scalar checked_die(Builder *builder, const CodeStatement *statement, Scalar sides) {
    Scalar failing = either(builder, scalar_less(builder, sides, scalar_constant(builder, 1)),
                            scalar_less(builder, scalar_constant(builder, RULEC_MOST_SIDES), sides));
    build_check(builder, failing, CHECK_STATEMENT, statement, &sides.node, 1);
    return die_face(builder, statement, scalar_within(builder, scalar_refined(builder, sides), 1, RULEC_MOST_SIDES));
}

typedef struct {
    Scalar count, sides, bonus, dropped, explodes, fudge;
} Dice;

/* A failed check of a roll names the total `a * b + c`. */
static void check_total(Builder *builder, const CodeStatement *statement, Scalar failing, Scalar a, Scalar b,
                        Scalar c) {
    build_check(builder, failing, CHECK_STATEMENT, statement, (Node *[]){a.node, b.node, c.node}, 3);
}

/* An exploding die is truncated at a negligible chance, which even the most dice of two sides reach in so many throws.
 */
static int64_t most_explosions(const Solver *solver) { return tiny_halvings(solver->guesses.negligible) + 23; }

static Scalar sum_of_dice(Builder *builder, const CodeStatement *statement, const Dice *dice, Scalar kept) {
    if (kept.high == 0) return kept;
    if (node_is(dice->count.node, 1) && node_is(dice->dropped.node, 0) && node_is(dice->explodes.node, false)) {
        return die_face(builder, statement, dice->sides);
    }
    Scalar sides = scalar_within(builder, scalar_max(builder, dice->sides, scalar_constant(builder, 1)), 1, INT32_MAX);
    Scalar most_kept = scalar_quotient(builder, scalar_constant(builder, INT32_MAX), sides, RULEC_FLOOR);
    check_total(builder, statement, scalar_less(builder, most_kept, kept), kept, sides, dice->bonus);

    Scalar sum;
    bool is_for_trials = builder->solver->is_for_trials;
    if (is_for_trials && !dice->explodes.high &&
        trial_dice(builder, statement, dice->count, sides, dice->dropped, &sum))
        return sum;
    Node *operands[] = {build_guarded(builder, dice->count.node, 0), dice->sides.node, dice->dropped.node,
                        dice->explodes.node};
    if (is_for_trials) node_spanning(operands[0], 0, dice->count.high);
    int64_t high = (int64_t)kept.high * sides.high;
    sum = outcome(builder, build_step(builder, OP_DICE, statement, operands, 4), kept.low,
                  dice->explodes.high ? INT32_MAX : high);
    if (dice->explodes.high && high * most_explosions(builder->solver) < INT32_MAX) {
        sum.likely_bound = (double)(high * most_explosions(builder->solver));
        sum.node->cardinality = (float)high * 20;
    }
    return sum;
}

static OWN_FRAME Scalar checked_roll(Builder *builder, const CodeStatement *statement, const Value *value) {
    const Value *const *parts = value->parts;
    Dice dice = {parts[0]->scalar, parts[1]->scalar, parts[2]->scalar,
                 parts[3]->scalar, parts[4]->scalar, parts[5]->scalar};
    Scalar zero = scalar_constant(builder, 0), one = scalar_constant(builder, 1);
    Scalar dropped =
        scalar_max(builder, dice.dropped, scalar_arithmetic(builder, OP_SUBTRACT, zero, dice.dropped, NULL));
    Scalar kept = scalar_arithmetic(builder, OP_SUBTRACT, dice.count, dropped, NULL);
    kept = scalar_within(builder, kept, 0, RULEC_MOST_DICE);
    Scalar sum = sum_of_dice(builder, statement, &dice, kept);
    Scalar shift = scalar_arithmetic(builder, OP_MULTIPLY, kept, scalar_constant(builder, -2), NULL);
    sum = scalar_arithmetic(builder, OP_ADD, sum, scalar_select(builder, dice.fudge.node, shift, zero), NULL);

    Fit fit = FITS;
    Scalar total = scalar_arithmetic(builder, OP_ADD, sum, dice.bonus, &fit);
    if (fit != MAY_OVERFLOW) return total;
    Scalar top = scalar_arithmetic(builder, OP_SUBTRACT, scalar_constant(builder, INT32_MAX),
                                   scalar_max(builder, dice.bonus, zero), NULL);
    Scalar bottom = scalar_arithmetic(builder, OP_SUBTRACT, scalar_constant(builder, INT32_MIN),
                                      scalar_min(builder, dice.bonus, zero), NULL);
    Scalar failing = either(builder, scalar_less(builder, top, sum), scalar_less(builder, sum, bottom));
    check_total(builder, statement, failing, sum, one, dice.bonus);
    return total;
}

/* ---- Bodies ---- */

const Value *translate_for_value(Translator *translator, const CodeStatement *statement, int32_t variable) {
    Builder *builder = &translator->builder;
    int32_t facts = builder->old_facts.count;
    translator->depth++; /* A body takes as much stack as two blocks. */
    translate_block(translator, statement->body);
    translator->depth--;
    const Value *value = translator->is_reachable ? variable_get(translator->frame->variables, variable) : NULL;
    build_forget(builder, facts);
    translator->is_reachable = true;
    return value ? value : value_zero(builder, variable_type(translator, variable));
}

/* ---- Hexes ---- */

static Nodes guard_and_operands(Translator *translator, const CodeStatement *statement) {
    Builder *builder = &translator->builder;
    Nodes words = {0};
    ADD_TO(builder->solver, words, builder->guard);
    for (int32_t i = 0; i < statement->count; i++) {
        const Value *operand = translate_operand(translator, statement->operands, i);
        value_to_words(builder, operand_type(translator, statement->operands, i), operand, &words);
    }
    return words;
}

static const Value *draw_results(Translator *translator, const CodeStatement *statement, Node *draw) {
    Builder *builder = &translator->builder;
    const rulec_type *type = code_type(builder->solver, translate_code(translator, statement->target));
    Node *words[2] = {NULL, NULL};
    for (int32_t i = 0; i < (statement->kind == IR_PATH_COST ? 2 : 1); i++) words[i] = build_result(builder, draw, i);
    Node *const *next = words;
    return value_from_words(builder, type, &next);
}

static const Value *translate_hexes(Translator *translator, const CodeStatement *statement) {
    Nodes words = guard_and_operands(translator, statement);
    return draw_results(translator, statement,
                        build_step(&translator->builder, OP_HEXES, statement, words.items, words.count));
}

static void give_hex(Translator *translator, int32_t variable) {
    Builder *builder = &translator->builder;
    Node *words[2];
    for (int32_t i = 0; i < 2; i++) words[i] = build_input(builder, NULL);
    Node *const *next = words;
    variable_set(translator->builder.solver, translator->frame->variables, variable,
                 value_from_words(builder, variable_type(translator, variable), &next));
}

static OWN_FRAME const Value *translate_search(Translator *translator, const CodeStatement *statement) {
    Builder *builder = &translator->builder;
    const CodeList *to_and_cost = code_at(builder->solver, statement->detail);
    Node *guard = builder->guard;
    Nodes words = guard_and_operands(translator, statement);
    Variables variables = variables_copy(translator->builder.solver, translator->frame->variables);
    Graph *body = translate_body(translator);
    if (!body) return builder->stand_in;
    give_hex(translator, statement->variable);
    give_hex(translator, to_and_cost->items[0]);
    const Value *cost = translate_for_value(translator, statement, to_and_cost->items[1]);
    value_to_words(builder, variable_type(translator, to_and_cost->items[1]), cost, &body->outputs);
    for (int32_t i = 0; i < body->outputs.count; i++)
        body->outputs.items[i] = build_import(builder, body->outputs.items[i]);
    translator->frame->variables = variables;
    builder->guard = guard;
    Node *draw = translate_draw(translator, OP_SEARCH, statement, body, words.items, words.count);
    draw->extra = type_is_boxed(variable_type(translator, to_and_cost->items[1])->item);
    return draw_results(translator, statement, draw);
}

static const Value *drawn_value(Translator *translator, const CodeStatement *statement) {
    Builder *builder = &translator->builder;
    OperationFamily family = stmt_operation(code_statement_kind(statement)).family;
    bool is_for_trials = builder->solver->is_for_trials;
    if (is_for_trials && (family == FAMILY_SEARCH || family == FAMILY_HEX_LIST)) {
        solver_lacks_time(builder->solver);
        return builder->stand_in;
    }
    if (family == FAMILY_SEARCH) return translate_search(translator, statement);
    if (family == FAMILY_HEX_LIST) return translate_hexes(translator, statement);
    if (statement->kind == IR_DRAW) return (is_for_trials ? trial_card : translate_card)(translator, statement);
    const Value *operand = translate_operand(translator, statement->operands, 0);
    if (builder->solver->failed) return builder->stand_in;
    if (statement->kind == IR_POOL)
        return (is_for_trials ? trial_pool : translate_pool)(translator, statement, operand->scalar);
    return value_leaf(builder, statement->kind == IR_DIE ? checked_die(builder, statement, operand->scalar)
                                                         : checked_roll(builder, statement, operand));
}

OWN_FRAME void translate_draw_statement(Translator *translator, const CodeStatement *statement) {
    translate_assignment(translator, statement, drawn_value(translator, statement));
}
