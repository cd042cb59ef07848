/* trials.c: translates pools, cards and loops for the simulator, which rolls each die and keeps no states. */
#include "toolkit/solver/translate/picks.h"
#include "toolkit/solver/translate/seats.h"
#include "toolkit/solver/translate/translator.h"

enum { MOST_UNROLLED_DICE = 24, FEW_LAPS = 16, MOST_SCANNED_DEPTH = 32 };

/* ---- Dice ---- */

Scalar trial_die(Builder *builder, const CodeStatement *statement, Scalar sides) {
    Node *die = build_step(builder, OP_DIE, statement, &sides.node, 1);
    return scalar_bounded(builder, build_result(builder, die, 0), 1, sides.high);
}

/* `faces` and then `face`, highest first. */
static void insert_face(Builder *builder, Scalar *faces, int32_t count, Scalar face) {
    for (int32_t i = 0; i < count; i++) {
        Scalar higher = scalar_max(builder, faces[i], face);
        face = scalar_min(builder, faces[i], face);
        faces[i] = higher;
    }
    faces[count] = face;
}

OWN_FRAME bool trial_dice(Builder *builder, const CodeStatement *statement, Scalar count, Scalar sides, Scalar dropped,
                          Scalar *sum) {
    bool keeps_all = node_is(dropped.node, 0);
    if (count.high > MOST_UNROLLED_DICE || !(keeps_all || (scalar_is_constant(count) && scalar_is_constant(dropped))))
        return false;
    Scalar faces[MOST_UNROLLED_DICE], zero = scalar_constant(builder, 0);
    for (int32_t i = 0; i < count.high; i++) {
        Node *is_rolled = scalar_less(builder, scalar_constant(builder, i), count).node;
        faces[i] = scalar_select(builder, is_rolled, trial_die(builder, statement, sides), zero);
        if (!keeps_all) insert_face(builder, faces, i, faces[i]);
    }
    *sum = zero;
    int32_t first = dropped.low < 0 ? -dropped.low : 0, end = count.high - (dropped.low > 0 ? dropped.low : 0);
    for (int32_t i = 0; i < count.high; i++)
        if (i >= first && i < end) *sum = scalar_arithmetic(builder, OP_ADD, *sum, faces[i], NULL);
    return true;
}

/* ---- Pools and cards ---- */

static OWN_FRAME Scalar pool_item(Translator *translator, const CodeStatement *statement, Node *is_rolled) {
    Builder *builder = &translator->builder;
    Node *guard = builder->guard;
    Variables variables = variables_copy(builder->solver, translator->frame->variables);
    builder->guard = build_op(builder, OP_AND, guard, is_rolled);
    Scalar item = translate_for_value(translator, statement, statement->variable)->scalar;
    translator->frame->variables = variables;
    builder->guard = guard;
    return item;
}

/* An item that is not rolled is as low as any can be, and so sorts last. */
const Value *trial_pool(Translator *translator, const CodeStatement *statement, Scalar size) {
    Builder *builder = &translator->builder;
    Solver *solver = builder->solver;
    int32_t count = size.high > 0 ? size.high : 0, lowest = INT32_MAX;
    if (count > MOST_OPTIONS) solver_lacks_time(solver);
    Value *items = solver->failed ? NULL : value_tree(builder, count);
    Scalar *faces = items ? TAKE(solver, Scalar, count) : NULL;
    Node **flags = faces ? TAKE(solver, Node *, count) : NULL;
    for (int32_t i = 0; flags && i < count; i++) {
        flags[i] = scalar_less(builder, scalar_constant(builder, i), size).node;
        faces[i] = pool_item(translator, statement, flags[i]);
        if (!faces[i].denominator || faces[i].denominator != faces[0].denominator) solver_lacks_time(solver);
        if (faces[i].low < lowest) lowest = faces[i].low;
    }
    if (!flags || solver->failed) return builder->stand_in;
    int32_t denominator = count ? faces[0].denominator : 1;
    for (int32_t i = 0; i < count; i++) {
        faces[i].denominator = 1;
        insert_face(builder, faces, i, scalar_select(builder, flags[i], faces[i], scalar_constant(builder, lowest)));
    }
    for (int32_t i = 0; i < count; i++) {
        faces[i].denominator = denominator;
        items->parts[i] = value_leaf(builder, faces[i]);
    }
    return seats_made(builder, items, flags, count);
}

OWN_FRAME const Value *trial_card(Translator *translator, const CodeStatement *statement) {
    Builder *builder = &translator->builder;
    const CodeExpr *place = translate_code(translator, statement->operands[0]);
    const rulec_type *type = code_type(builder->solver, place);
    const Value *deck = list_opened(builder, type, translate_expression(translator, place));
    if (!deck->parts) solver_lacks_time(builder->solver);
    if (builder->solver->failed) return builder->stand_in;
    Scalar size = scalar_within(builder, list_size(builder, type, deck), 1, MOST_OPTIONS);
    Node *seat = seat_at(builder, deck, scalar_offset(builder, trial_die(builder, statement, size), -1));
    translate_store(translator, place, seats_vacated(builder, deck, seat));
    return seats_item(builder, type, deck, seat);
}

/* ---- Loops ---- */

static bool adds_to_earlier_list(const Translator *translator, int32_t list, int depth) {
    const Solver *solver = translator->builder.solver;
    const CodeList *block = code_at(solver, list);
    for (int32_t i = 0; i < block->count && depth < MOST_SCANNED_DEPTH; i++) {
        const CodeStatement *statement = code_at(solver, block->items[i]);
        if (statement->kind == IR_PUSH || statement->kind == IR_APPEND) {
            const CodeExpr *place = translate_code(translator, statement->target);
            if (place->kind != IR_VARIABLE || variable_get(translator->frame->variables, place->detail)) return true;
        }
        if (adds_to_earlier_list(translator, statement->body, depth + 1) ||
            adds_to_earlier_list(translator, statement->other, depth + 1))
            return true;
    }
    return false;
}

/* Whether it has a loop, itself or in what it calls. A long chain of calls is taken to. */
static bool has_loop(Solver *solver, int32_t list, int depth) {
    const CodeList *block = code_at(solver, list);
    for (int32_t i = 0; i < block->count; i++) {
        const CodeStatement *statement = code_at(solver, block->items[i]);
        if (statement->kind == IR_FOR || statement->kind == IR_WHILE || depth == MOST_SCANNED_DEPTH ||
            !solver_spend(solver, 5))
            return true;
        const CodeFunction *callee = statement->kind == IR_CALL ? code_at(solver, statement->detail) : NULL;
        if (has_loop(solver, callee ? callee->body : statement->body, depth + 1) ||
            has_loop(solver, statement->other, depth + 1))
            return true;
    }
    return false;
}

/* Unrolled, a loop keeps its constants and the seats of its lists, and its sums have close bounds. Left as a loop, it
 * is translated only a few times, and ends with its last trial. One from 0 is over the labels of an enum. */
bool trial_unrolls(const Translator *translator, const CodeStatement *loop, int32_t first, Scalar last) {
    int64_t laps = (int64_t)last.high - first + 1;
    if (laps > MOST_OPTIONS) return false;
    if (laps == 1 || loop->detail & CODE_LOOP_INDEXES || (first == 0 && scalar_is_constant(last) && laps <= FEW_LAPS))
        return true;
    if (loop->detail & CODE_LOOP_PUSHES && adds_to_earlier_list(translator, loop->body, 0)) return true;
    return laps <= (scalar_is_constant(last) ? 2 * FEW_LAPS : FEW_LAPS) &&
           !has_loop(translator->builder.solver, loop->body, 0);
}
