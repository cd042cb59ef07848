/* expression.c: translates expressions to Values, with a check for each way that they can fault. */
#include "toolkit/solver/translate/picks.h"
#include "toolkit/solver/translate/seats.h"
#include "toolkit/solver/translate/translator.h"

enum { MOST_OPERANDS = 3 }; /* Of all but IR_MAKE and IR_ROW. */

static const Value *translate_constant(Translator *translator, const CodeExpr *expr) {
    Builder *builder = &translator->builder;
    Solver *solver = builder->solver;
    const rulec_type *type = code_type(solver, expr);
    if (type_is_boxed(type))
        return value_leaf(builder, fraction_constant(builder, code_number(code_at(solver, expr->detail))));
    if (type->kind == RULEC_BOOL || type->kind == RULEC_INT || type->kind == RULEC_ENUM)
        return value_int(builder, expr->detail);
    while (translator->constants.count <= expr->detail) {
        ADD_TO(solver, translator->constants, NULL);
        if (solver->failed) return builder->stand_in;
    }
    const Value **known = &translator->constants.items[expr->detail];
    if (!*known) *known = value_from_memory(builder, type, solver->program->constants[expr->detail]);
    return *known;
}

static const Value *translate_variable(Translator *translator, const CodeExpr *expr) {
    const Value *value = variable_get(translator->frame->variables, expr->detail);
    if (value) return value;
    Solver *solver = translator->builder.solver;
    solver_fail(solver, NULL, RULEC_BAD_ARGUMENT, "the odds program reads a variable before it is written");
    return value_zero(&translator->builder, code_type(solver, expr));
}

static const Value *translate_make(Translator *translator, const CodeExpr *expr) {
    Builder *builder = &translator->builder;
    if (expr->count == 0 && !type_is_listed(code_type(builder->solver, expr))) return value_int(builder, 0);
    Value *value = value_tree(builder, expr->count);
    if (!value) return builder->stand_in;
    for (int32_t i = 0; i < expr->count; i++) value->parts[i] = translate_operand(translator, expr->operands, i);
    return value;
}

/* ---- What is evaluated only if needed ---- */

/* What is translated from here to `leave_operand` is for the states in which the condition holds. */
static Pending enter_operand(Builder *builder, Node *condition) {
    Pending before = {.guard = builder->guard, .facts = builder->old_facts.count};
    builder->guard = build_op(builder, OP_AND, builder->guard, condition);
    build_assume(builder, condition, true);
    return before;
}

static const Value *leave_operand(Builder *builder, Pending before, const Value *value) {
    if (!value->parts && value->scalar.node->is_bool)
        value = value_leaf(builder, scalar_refined(builder, value->scalar));
    build_forget(builder, before.facts);
    builder->guard = before.guard;
    return value;
}

/* `first` is the value of the condition. A select that is the last operand of another is the next arm of a chain. */
static const Value *translate_conditional(Translator *translator, const CodeExpr *expr, const Value *first) {
    Builder *builder = &translator->builder;
    int32_t outer = translator->pending.count;
    const Value *value = NULL;
    while (!value) {
        Node *condition = scalar_refined(builder, first->scalar).node;
        const Value *then = value_int(builder, true);
        if (expr->kind != IR_OR && !node_is(condition, 0)) {
            Pending before = enter_operand(builder, condition);
            then = leave_operand(builder, before, translate_operand(translator, expr->operands, 1));
        }
        if (expr->kind == IR_AND || node_is(condition, 1)) {
            value = value_select(builder, code_type(builder->solver, expr), condition, then, value_int(builder, false));
            break;
        }
        Pending before = enter_operand(builder, build_not(builder, condition));
        ADD_TO(builder->solver, translator->pending, ((Pending){expr, condition, before.guard, before.facts, then}));
        expr = translate_code(translator, expr->operands[expr->count - 1]);
        if (expr->kind == IR_SELECT && solver_spend(builder->solver, 40)) {
            first = translate_operand(translator, expr->operands, 0);
        } else {
            value = translate_expression(translator, expr);
        }
    }
    while (translator->pending.count > outer) {
        Pending arm = translator->pending.items[--translator->pending.count];
        value = leave_operand(builder, arm, value);
        value = value_select(builder, code_type(builder->solver, arm.expr), arm.condition, arm.then, value);
    }
    return value;
}

/* ---- Numbers ---- */

static Scalar within_type(Builder *builder, const rulec_type *type, Scalar scalar) {
    if (type->kind == RULEC_ENUM) return scalar_within(builder, scalar, 0, type->count - 1);
    bool is_int = type->kind == RULEC_INT && !type_is_boxed(type);
    return is_int ? scalar_within(builder, scalar, type->low, type->high) : scalar;
}

static Scalar converted(Builder *builder, const rulec_type *type, Scalar a) {
    if (type_is_boxed(type)) return a;
    a = fraction_whole(builder, a);
    if (type->kind == RULEC_BOOL) return scalar_not(builder, scalar_equal(builder, a, scalar_constant(builder, 0)));
    return within_type(builder, type, a);
}

static Scalar fitted(Builder *builder, const CodeExpr *expr, Scalar a) {
    const rulec_type *type = code_type(builder->solver, expr);
    Scalar low = scalar_constant(builder, type->low), high = scalar_constant(builder, type->high);
    if (type->clamps && a.denominator == 1) return scalar_min(builder, scalar_max(builder, a, low), high);
    Scalar below = fraction_less(builder, a, low), above = fraction_less(builder, high, a);
    Scalar whole = fraction_whole(builder, a);
    if (type->clamps) {
        whole = scalar_select(builder, below.node, low, scalar_select(builder, above.node, high, whole));
    } else {
        Node *words[] = {a.node, build_constant(builder, a.denominator)};
        build_check(builder, scalar_bits(builder, OP_OR, below, above), CHECK_EXPRESSION, expr, words, 2);
    }
    return within_type(builder, type, whole);
}

static Scalar compared(Builder *builder, const CodeExpr *expr, const rulec_type *type, const Value *a, const Value *b) {
    switch (expr->kind) {
    case IR_EQUAL: return value_equal(builder, type, a, b);
    case IR_NOT_EQUAL: return scalar_not(builder, value_equal(builder, type, a, b));
    case IR_LESS: return fraction_less(builder, a->scalar, b->scalar);
    case IR_GREATER: return fraction_less(builder, b->scalar, a->scalar);
    case IR_LESS_EQUAL: return scalar_not(builder, fraction_less(builder, b->scalar, a->scalar));
    default: return scalar_not(builder, fraction_less(builder, a->scalar, b->scalar));
    }
}

/* ---- Lists, tables and boards ---- */

/* The index from 0, once it has been checked. */
static Scalar item_index(Builder *builder, const CodeExpr *expr, const rulec_type *type, const Value *list,
                         Scalar index) {
    if (type->kind == RULEC_PER) return index;
    Scalar size = list_size(builder, type, list);
    Scalar failing = scalar_bits(builder, OP_OR, scalar_less(builder, index, scalar_constant(builder, 1)),
                                 scalar_less(builder, size, index));
    build_check(builder, failing, CHECK_EXPRESSION, expr, (Node *[]){index.node, size.node}, 2);
    return scalar_offset(builder, scalar_within(builder, index, 1, size.high > 0 ? size.high : 1), -1);
}

/* The seat of the item, once its index has been checked. */
static Node *item_seat(Builder *builder, const CodeExpr *expr, const rulec_type *type, const Value *list,
                       const Value *index) {
    if (!index->seat || !seatings_agree(index->seating, list->seating))
        return seat_at(builder, list, item_index(builder, expr, type, list, index->scalar));
    Node *is_zero = build_op(builder, OP_LESS, index->seat, build_constant(builder, 0));
    if (index->scalar.low < 1)
        build_check(builder, scalar_bounded(builder, is_zero, 0, 1), CHECK_EXPRESSION, expr, NULL, 0);
    return index->seat;
}

/* For trials, the list opened; else, or if it is too long, NULL. */
static const Value *seated_list(Builder *builder, const rulec_type *type, const Value *list) {
    if (!builder->solver->is_for_trials) return NULL;
    list = list_opened(builder, type, list);
    return list->parts ? list : NULL;
}

static const Value *translate_item(Translator *translator, const CodeExpr *expr, const rulec_type *type,
                                   const Value *list, const Value *index) {
    for (const Loop *loop = translator->frame->loop; loop && list->addition; loop = loop->outer) {
        if (loop->list == list && loop->place == index) return loop->item;
    }
    Builder *builder = &translator->builder;
    const Value *seated = list->parts || !scalar_is_constant(index->scalar) ? seated_list(builder, type, list) : NULL;
    if (seated) return seats_item(builder, type, seated, item_seat(builder, expr, type, seated, index));
    return list_item(builder, type, list, item_index(builder, expr, type, list, index->scalar));
}

/* The values of a key beyond which the row stays the same, from the node at `offset` and `depth` keys on. See
 * runtime/table.h. */
static Interval telling_keys(Solver *solver, const CodeTable *table, int32_t offset, int32_t depth) {
    const int32_t *node = code_at(solver, table->nodes + offset), count = node[0];
    if (depth == 0) return count > 1 ? (Interval){node[2] - 1, node[count]} : INTERVAL_EMPTY;
    Interval keys = INTERVAL_EMPTY;
    for (int32_t i = 1; i <= count && solver_spend(solver, 5); i++)
        keys = interval_join(keys, telling_keys(solver, table, node[count + i], depth - 1));
    return keys;
}

/* Lanes can table a key only if it has few values. */
static OWN_FRAME Scalar bounded_key(Builder *builder, const CodeTable *table, int32_t place, Scalar key) {
    if (!builder->solver->is_for_trials || place > 1 || (int64_t)key.high - key.low < MOST_OPTIONS) return key;
    Interval keys = telling_keys(builder->solver, table, 0, place);
    if (interval_is_empty(keys)) return key;
    key = scalar_max(builder, key, scalar_constant(builder, (int32_t)keys.low));
    return scalar_min(builder, key, scalar_constant(builder, (int32_t)keys.high));
}

static Scalar table_row(Translator *translator, const CodeExpr *expr) {
    Builder *builder = &translator->builder;
    const CodeTable *table = code_at(builder->solver, expr->detail);
    Node *found = build_constant(builder, 0);
    for (int32_t i = 0; i < expr->count; i++) {
        Scalar key = scalar_refined(builder, translate_operand(translator, expr->operands, i)->scalar);
        Node *word = key.node;
        if (operand_type(translator, expr->operands, i)->kind == RULEC_NUMBER) {
            word = fraction_boxed(builder, key).node;
            word = build_plain(builder, &(Node){.op = OP_CUT, .count = 1, .detail = table->cuts[i]}, &word);
        } else {
            word = bounded_key(builder, table, i, key).node;
        }
        found =
            build_plain(builder, &(Node){.op = OP_ROW, .count = 2, .detail = table->nodes}, (Node *[]){found, word});
    }
    return scalar_of_type(builder, code_type(builder->solver, expr), found);
}

static Nodes operand_words(Translator *translator, const CodeExpr *expr, const Value *const *operands) {
    Nodes words = {0};
    for (int32_t i = 0; i < expr->count; i++) {
        value_to_words(&translator->builder, operand_type(translator, expr->operands, i), operands[i], &words);
    }
    return words;
}

static const Value *hex_arithmetic(Builder *builder, const CodeExpr *expr, Nodes words) {
    Node *results[2];
    checked_by_runtime(builder, expr, words.items, words.count, results);
    Node *const *next = results;
    return value_from_words(builder, code_type(builder->solver, expr), &next);
}

static const Value *on_board(Builder *builder, const CodeExpr *expr, const rulec_type *board, Nodes words) {
    if (builder->solver->failed) return builder->stand_in;
    Node pattern = {.op = expr->kind == IR_EDGE_AT ? OP_FIND_EDGE : OP_FIND_CELL, .count = words.count};
    Scalar place = scalar_bounded(builder, build_plain(builder, &pattern, words.items), -1, INT32_MAX);
    Scalar is_absent = scalar_less(builder, place, scalar_constant(builder, 0));
    if (expr->kind == IR_ON_BOARD) return value_leaf(builder, scalar_not(builder, is_absent));

    Node *cells = build_plain(builder, &(Node){.op = OP_CELLS, .count = 1}, words.items);
    const Value *cell = list_packed_item(builder, board->item, cells, place);
    if (expr->kind == IR_BOARD_AT) {
        build_check(builder, is_absent, CHECK_EXPRESSION, expr, words.items + 1, 2);
        return cell;
    }
    const rulec_type *type = code_type(builder->solver, expr);
    if (board->item->kind != RULEC_OPTIONAL) cell = value_of_parts(builder, value_int(builder, true), cell);
    return value_select(builder, type, is_absent.node, value_zero(builder, type), cell);
}

/* ---- Any expression ---- */

static bool starts_with_operand(const CodeExpr *expr) {
    return expr->count > 0 && expr->kind != IR_MAKE && expr->kind != IR_ROW;
}

/* `first` is the value of its first operand, if that was translated ahead of it. An absent operand is 0. */
static const Value *translate_node(Translator *translator, const CodeExpr *expr, const Value *first) {
    Builder *builder = &translator->builder;
    const rulec_type *result = code_type(builder->solver, expr);
    if (!solver_spend(builder->solver, 40)) return builder->stand_in;
    const rulec_type *type = expr->count > 0 ? operand_type(translator, expr->operands, 0) : result;
    const Value *operands[MOST_OPERANDS] = {first, builder->stand_in, builder->stand_in};
    if (expr->count > 1 && starts_with_operand(expr) &&
        expr_operation(code_expr_kind(expr)).family != FAMILY_CONDITIONAL) {
        for (int32_t i = 1; i < expr->count; i++) operands[i] = translate_operand(translator, expr->operands, i);
    }
    if (builder->solver->failed) return builder->stand_in;
    const Value *a = operands[0], *b = operands[1];
    switch (code_expr_kind(expr)) {
    case IR_CONSTANT: return translate_constant(translator, expr);
    case IR_VARIABLE: return translate_variable(translator, expr);
    case IR_MAKE: return translate_make(translator, expr);
    case IR_ROW: return value_leaf(builder, table_row(translator, expr));
    case IR_SIZE:
        if (a->seating) return seats_size(builder, a);
        return type->kind == RULEC_SET ? translate_set(builder, expr, type, operands)
                                       : value_leaf(builder, list_size(builder, type, a));
    case IR_FIELD: return a->parts[expr->detail];
    case IR_ITEM: return translate_item(translator, expr, type, a, b);
    case IR_SOME: return value_of_parts(builder, value_int(builder, true), a);
    case IR_PRESENT: return a->parts[0];
    case IR_UNWRAP:
        return a->parts[1]->parts || a->parts[1]->seat
                   ? a->parts[1]
                   : value_leaf(builder, within_type(builder, result, a->parts[1]->scalar));
    case IR_CONVERT: return value_leaf(builder, converted(builder, result, a->scalar));
    case IR_FIT: return value_leaf(builder, fitted(builder, expr, a->scalar));
    case IR_NOT: return value_leaf(builder, scalar_not(builder, a->scalar));
    case IR_AND:
    case IR_OR:
    case IR_SELECT: return translate_conditional(translator, expr, first);
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
    case IR_DIVIDE:
    case IR_MOD:
    case IR_NEGATE:
    case IR_ABS:
    case IR_MIN:
    case IR_MAX:
    case IR_POWER:
    case IR_QUOTIENT:
    case IR_DENOMINATOR:
    case IR_ROUND: return value_leaf(builder, checked_arithmetic(builder, expr, a->scalar, b->scalar));
    case IR_EQUAL:
    case IR_NOT_EQUAL:
    case IR_LESS:
    case IR_LESS_EQUAL:
    case IR_GREATER:
    case IR_GREATER_EQUAL: return value_leaf(builder, compared(builder, expr, type, a, b));
    case IR_HAS:
    case IR_WITH:
    case IR_WITHOUT:
    case IR_UNION:
    case IR_EXCEPT:
    case IR_TAG_VALUE: return translate_set(builder, expr, type, operands);
    case IR_CELL:
    case IR_COLUMN_OF:
    case IR_ROW_OF:
    case IR_DISTANCE:
    case IR_STEP:
    case IR_DIRECTION: return hex_arithmetic(builder, expr, operand_words(translator, expr, operands));
    case IR_ON_BOARD:
    case IR_BOARD_AT:
    case IR_EDGE_AT: return on_board(builder, expr, type, operand_words(translator, expr, operands));
    case OPT_EXPRESSIONS: break;
    }
    return builder->stand_in;
}

const Value *translate_expression(Translator *translator, const CodeExpr *expr) {
    int32_t outer = translator->pending.count;
    for (; starts_with_operand(expr); expr = translate_code(translator, expr->operands[0])) {
        ADD_TO(translator->builder.solver, translator->pending, ((Pending){.expr = expr}));
    }
    const Value *value = translate_node(translator, expr, translator->builder.stand_in);
    while (translator->pending.count > outer) {
        value = translate_node(translator, translator->pending.items[--translator->pending.count].expr, value);
    }
    return value;
}

void translate_store(Translator *translator, const CodeExpr *place, const Value *value) {
    Builder *builder = &translator->builder;
    if (place->kind == IR_VARIABLE) {
        const CodeVariable *declared = &translator->frame->function->variables[place->detail];
        if (declared->name != CODE_NONE) value = translate_arranged(translator, place->detail, value);
        variable_set(translator->builder.solver, translator->frame->variables, place->detail, value);
        if (declared->name != CODE_NONE) {
            value_name(builder, code_type(builder->solver, place), value, code_text(builder->solver, declared->name));
        }
        return;
    }
    const CodeExpr *whole_place = translate_code(translator, place->operands[0]);
    const rulec_type *type = code_type(builder->solver, whole_place);
    const Value *whole = translate_expression(translator, whole_place);
    if (place->kind == IR_FIELD) {
        whole = value_with_part(builder, whole, place->detail, value);
    } else {
        const Value *index = translate_operand(translator, place->operands, 1),
                    *seated = seated_list(builder, type, whole);
        whole =
            seated ? seats_replaced(builder, type, seated, item_seat(builder, place, type, seated, index), value)
                   : list_replaced(builder, type, whole, item_index(builder, place, type, whole, index->scalar), value);
    }
    translate_store(translator, whole_place, whole);
}
