/* pools.c: translates pools, cards that are drawn, and the loops that roll or deal what may as well be a pool. */
#include "toolkit/solver/translate/translator.h"

enum { MOST_POOL = 20000, FEWEST_POOLED_DICE = 4 };

static Orders *orders_of(Translator *translator) {
    if (!translator->orders) translator->orders = orders_find(translator->builder.solver, translator->entry);
    return translator->orders;
}

bool is_unordered_in(Translator *translator, const CodeFunction *function, int32_t variable) {
    return orders_of(translator) && !order_is_read(translator->orders, function, variable);
}

static bool is_unordered(Translator *translator, int32_t variable) {
    return is_unordered_in(translator, translator->frame->function, variable);
}

/* ---- The items of a pool ---- */

/* An item of any other type is packed as a list of one, whose word is its face. */
static bool is_own_face(const rulec_type *item) {
    return item->kind == RULEC_INT || item->kind == RULEC_ENUM || item->kind == RULEC_BOOL ||
           item->kind == RULEC_NUMBER;
}

/* The value, within the bounds of another of its type. */
static const Value *bounded_like(Builder *builder, const Value *value, const Value *model) {
    if (value->parts && model->parts && value->count == model->count) {
        for (int32_t i = 0; i < value->count; i++)
            value = value_with_part(builder, value, i, bounded_like(builder, value->parts[i], model->parts[i]));
        return value;
    }
    if (value->parts || model->parts || value->scalar.denominator != 1 || model->scalar.denominator != 1) return value;
    Scalar scalar = scalar_within(builder, value->scalar, model->scalar.low, model->scalar.high);
    if (scalar.node->cardinality > model->scalar.node->cardinality)
        scalar.node->cardinality = model->scalar.node->cardinality;
    return value_leaf(builder, scalar);
}

/* What each item of a pool may be. */
typedef struct {
    Node *distribution;
    const rulec_type *type;
    const Value *model; /* For its bounds. */
    float cardinality;
} Faces;

static const Value *item_showing(Builder *builder, const Faces *faces, Node *face) {
    face->cardinality = faces->cardinality;
    if (!is_own_face(faces->type))
        return bounded_like(builder, list_packed_item(builder, faces->type, face, scalar_constant(builder, 0)),
                            faces->model);
    if (type_is_boxed(faces->type)) return value_leaf(builder, scalar_stored(face, 0, 0));
    Scalar model = faces->model->scalar;
    face->is_bool = model.node->is_bool;
    Scalar scalar = scalar_bounded(builder, face, model.low, model.high);
    if (model.likely_bound < scalar.likely_bound) scalar.likely_bound = model.likely_bound;
    return value_leaf(builder, scalar);
}

/* An open list of `size` items, highest first. */
static OWN_FRAME const Value *ranked_items(Translator *translator, const CodeStatement *statement, const Faces *faces,
                                           Scalar size) {
    Builder *builder = &translator->builder;
    Value *list = value_tree(builder, size.high);
    if (!list) return builder->stand_in;
    list->scalar = size;
    if (size.high > translator->longest_pool) translator->longest_pool = size.high;
    Node *zero = build_constant(builder, 0);
    Node *operands[] = {build_result(builder, faces->distribution, 0), build_guarded(builder, size.node, 0), zero,
                        zero};
    operands[0]->cardinality = 1;
    for (int32_t i = 0; i < size.high; i++) {
        Node *rank = build_step(builder, OP_RANK, statement, operands, 4);
        if (builder->solver->failed) return builder->stand_in;
        rank->detail = i + 1;
        operands[2] = build_result(builder, rank, 0);
        operands[3] = build_result(builder, rank, 1);
        scalar_bounded(builder, operands[3], 0, size.high - i - 1);
        list->parts[i] = item_showing(builder, faces, operands[2]);
    }
    return list;
}

/* ---- Dice ---- */

/* Where the size has no small bound, one is guessed. */
static OWN_FRAME Scalar pool_size(Builder *builder, const CodeStatement *statement, Scalar size) {
    Solver *solver = builder->solver;
    size = scalar_max(builder, size, scalar_constant(builder, 0));
    if (size.high > MOST_OPEN_ITEMS && !scalar_is_constant(size)) {
        Scalar limit = scalar_constant(builder, solver->guesses.pool_limit);
        build_check(builder, scalar_less(builder, limit, size), CHECK_POOL_LIMIT, statement, &size.node, 1);
        size = scalar_within(builder, size, 0, limit.high);
    }
    if (size.high <= MOST_POOL) return size;
    solver_lacks_time(solver);
    return scalar_constant(builder, 0);
}

static OWN_FRAME void output_face(Builder *builder, Faces *faces) {
    Nodes *outputs = &builder->graph->outputs;
    if (is_own_face(faces->type)) {
        value_to_words(builder, faces->type, faces->model, outputs);
    } else {
        const rulec_type list = {.kind = RULEC_LIST, .item = faces->type};
        value_to_words(builder, &list, value_of_parts(builder, faces->model, NULL), outputs);
    }
    if (builder->solver->failed) return;
    outputs->items[0] = build_import(builder, outputs->items[0]);
    faces->cardinality = outputs->items[0]->cardinality;
}

/* Runs the statement's body once, for what it leaves in `variable`; or with `is_pushed`, for the one item that it adds
 * to that list. Gives no distribution if there is no such item. */
static Faces faces_of_body(Translator *translator, const CodeStatement *statement, Scalar size, int32_t variable,
                           bool is_pushed) {
    Builder *builder = &translator->builder;
    const rulec_type *type = variable_type(translator, variable);
    Faces faces = {.type = is_pushed ? type->item : type};
    Node *guard = builder->guard;
    Node *is_rolled = build_op(builder, OP_AND, guard, scalar_less(builder, scalar_constant(builder, 0), size).node);
    Variables variables = variables_copy(builder->solver, translator->frame->variables);
    Graph *body = translate_body(translator);
    if (!body) return faces;
    builder->guard = is_rolled;
    if (is_pushed) variable_set(builder->solver, translator->frame->variables, variable, value_tree(builder, 0));
    faces.model = translate_for_value(translator, statement, variable);
    if (is_pushed) {
        const Value *list = list_opened(builder, type, faces.model);
        faces.model = list->parts && list->count == 1 && node_is(list->scalar.node, 1) ? list->parts[0] : NULL;
    }
    if (faces.model) output_face(builder, &faces);
    translator->frame->variables = variables;
    builder->guard = guard;
    builder->graph = body->outer;
    if (!faces.model) return faces;
    faces.distribution = translate_draw(translator, OP_DISTRIBUTION, statement, body, NULL, 0);
    faces.distribution->extra = type_is_boxed(faces.type);
    return faces;
}

const Value *translate_pool(Translator *translator, const CodeStatement *statement, Scalar wanted) {
    Builder *builder = &translator->builder;
    Scalar size = pool_size(builder, statement, wanted);
    Faces faces = size.high ? faces_of_body(translator, statement, size, statement->variable, false) : (Faces){0};
    const Value *pool = faces.distribution ? ranked_items(translator, statement, &faces, size) : value_tree(builder, 0);
    return pool ? pool : builder->stand_in;
}

/* A loop that only adds a roll to a list in each lap. */
static bool roll_as_pool(Translator *translator, const CodeStatement *loop, int32_t variable, Scalar size) {
    Builder *builder = &translator->builder;
    const rulec_type *type = variable_type(translator, variable);
    const Value *list = variable_get(translator->frame->variables, variable);
    if (!list || (type->kind == RULEC_BOUNDED && list_size(builder, type, list).high > type->count - size.high))
        return false;
    Faces faces = faces_of_body(translator, loop, size, variable, true);
    if (!faces.distribution) return false;
    list = list_joined(builder, type, list, ranked_items(translator, loop, &faces, size));
    variable_set(builder->solver, translator->frame->variables, variable, list);
    solver_note(builder->solver, RULEC_SHORTCUT_POOLED);
    return true;
}

/* ---- Cards ---- */

const Value *translate_arranged(Translator *translator, int32_t variable, const Value *value) {
    const rulec_type *type = variable_type(translator, variable);
    bool is_list = type->kind == RULEC_LIST || type->kind == RULEC_BOUNDED;
    if (!is_list || translator->builder.solver->is_for_trials || value->parts || value->addition ||
        scalar_is_constant(value->scalar) || !is_unordered(translator, variable))
        return value;
    return list_arranged(&translator->builder, type, value);
}

static const Value *deck_at(Translator *translator, const CodeExpr *place) {
    const Value *deck = translate_expression(translator, place);
    if (place->kind != IR_VARIABLE || !is_unordered(translator, place->detail)) return deck;
    return list_arranged(&translator->builder, code_type(translator->builder.solver, place), deck);
}

OWN_FRAME const Value *translate_card(Translator *translator, const CodeStatement *statement) {
    Builder *builder = &translator->builder;
    const CodeExpr *place = translate_code(translator, statement->operands[0]);
    const rulec_type *type = code_type(builder->solver, place);
    const Value *deck = deck_at(translator, place), *card;
    Scalar packed = list_packed(builder, type, deck), index;
    Hand *hand = translator->hand;
    if (hand && hand->draw == statement) {
        card = hand->cards->parts[hand->dealt++];
        index = list_find(builder, type, deck, card);
    } else {
        Node *cards = build_guarded(builder, packed.node, 0),
             *draw = build_step(builder, OP_CARD, statement, &cards, 1);
        if (builder->solver->failed) return builder->stand_in;
        draw->extra = type_width(type->item);
        index = scalar_bounded(builder, build_result(builder, draw, 0), 0, packed.high > 0 ? packed.high - 1 : 0);
        card = list_packed_item(builder, type->item, packed.node, index);
    }
    translate_store(translator, place, list_removed(builder, type, deck, index));
    return card;
}

/* The cards that a loop is about to draw, highest first; or NULL if the deck may have too few. */
static const Value *deal_as_pool(Translator *translator, const CodeStatement *draw, Scalar size) {
    Builder *builder = &translator->builder;
    const CodeExpr *place = translate_code(translator, draw->operands[0]);
    const rulec_type *type = code_type(builder->solver, place);
    if (!variable_get(translator->frame->variables, place->detail)) return NULL;
    Scalar deck = list_packed(builder, type, deck_at(translator, place));
    if (deck.low < size.high) return NULL;
    Faces faces = {build_step(builder, OP_DECK, draw, &deck.node, 1), type->item, NULL, (float)deck.high};
    if (builder->solver->failed) return NULL;
    faces.distribution->extra = type_width(type->item);
    faces.distribution->detail = is_own_face(type->item);
    Scalar any_place = {build_result(builder, faces.distribution, 0), 1, 0, deck.high - 1, deck.high, NULL};
    faces.model = list_packed_item(builder, type->item, deck.node, any_place);
    solver_note(builder->solver, RULEC_SHORTCUT_DEALT);
    const Value *cards = ranked_items(translator, draw, &faces, size);
    return builder->solver->failed ? NULL : cards;
}

/* ---- Loops ---- */

/* The most laps that a loop can run; or is likely to, until some pool has proved larger than was guessed. */
static int64_t most_laps(const Solver *solver, int32_t first, Scalar last) {
    bool is_guess = last.likely_bound < last.high && solver->guesses.pool_limit == FIRST_POOL_LIMIT;
    return (is_guess ? (int64_t)last.likely_bound : last.high) - first + 1;
}

static Scalar laps_within(Builder *builder, const CodeStatement *loop, int32_t first, Scalar last, int32_t most) {
    Scalar before = scalar_constant(builder, first - 1), limit = scalar_constant(builder, first - 1 + most);
    last = scalar_max(builder, last, before);
    Node *size = build_constant(builder, most);
    build_check(builder, scalar_less(builder, limit, last), CHECK_POOL_LIMIT, loop, &size, 1);
    return scalar_arithmetic(builder, OP_SUBTRACT, scalar_within(builder, last, before.low, limit.high), before, NULL);
}

OWN_FRAME bool translate_pooled_loop(Translator *translator, const CodeStatement *loop, int32_t first,
                                     const Scalar *last, Hand *hand) {
    Builder *builder = &translator->builder;
    const CodeFunction *function = translator->frame->function;
    int64_t most = most_laps(builder->solver, first, *last);
    bool may_gather = loop->detail & (most < FEWEST_POOLED_DICE ? CODE_LOOP_DRAWS : CODE_LOOP_DRAWS | CODE_LOOP_PUSHES);
    if (!may_gather || !(loop->detail & CODE_LOOP_ROLLS) || most < 2 || most > MOST_OPEN_ITEMS) return false;
    if (first == INT32_MIN || !orders_of(translator)) return false;
    Laps laps = laps_of(translator->orders, function, loop);
    bool is_pool = laps.commutes && laps.source == CODE_NONE && !laps.jumps;
    for (int32_t i = 0; i < laps.extended.count; i++)
        is_pool = is_pool && is_unordered(translator, laps.extended.items[i]);
    if (!is_pool) return false;

    bool is_fixed = scalar_is_constant(*last);
    if (laps.draw && is_fixed && is_unordered(translator, translate_code(translator, laps.draw->operands[0])->detail)) {
        hand->cards = deal_as_pool(translator, laps.draw, scalar_constant(builder, (int32_t)most));
        hand->draw = hand->cards ? laps.draw : NULL;
    }
    if (!laps.only_extends || laps.extended.count != 1) return false;
    /* A list of a fixed size that is read once or twice costs less a die at a time. */
    int32_t list = laps.extended.items[0];
    return (!is_fixed || is_often_read(translator->orders, function, list)) &&
           roll_as_pool(translator, loop, list, laps_within(builder, loop, first, *last, (int32_t)most));
}
