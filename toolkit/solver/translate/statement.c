/* statement.c: translates statements and calls, from the function that was asked about down. */
#include "toolkit/solver/translate/picks.h"
#include "toolkit/solver/translate/seats.h"
#include "toolkit/solver/translate/translator.h"

enum { MOST_DEPTH = 2500 }; /* It bounds the stack, which may be a thread's. */

Graph *translate_body(Translator *translator) {
    Builder *builder = &translator->builder;
    Graph *body = TAKE(builder->solver, Graph, 1);
    if (!body) return NULL;
    body->outer = builder->graph;
    builder->graph = body;
    builder->guard = build_constant(builder, true);
    return body;
}

Node *translate_draw(Translator *translator, Op op, const CodeStatement *statement, Graph *body, Node *const *operands,
                     int32_t count) {
    Builder *builder = &translator->builder;
    builder->graph = body->outer;
    Node *draw = build_step(builder, op, statement, operands, count);
    draw->body = body;
    if (body->can_fail) builder->graph->can_fail = true;
    return draw;
}

void translate_assignment(Translator *translator, const CodeStatement *statement, const Value *value) {
    if (statement->target) translate_store(translator, translate_code(translator, statement->target), value);
}

/* ---- Calls ---- */

Frame translate_frame(Translator *translator, const CodeFunction *function) {
    Frame frame = {.function = function};
    frame.variables = variables_new(translator->builder.solver, function->variable_count);
    return frame;
}

void translate_enter(Translator *translator, Frame *frame) {
    frame->caller = translator->frame;
    if (frame->caller) *hidden_variable(frame, HIDDEN_TURN) = *hidden_variable(frame->caller, HIDDEN_TURN);
    translator->frame = frame;
    frame->scope = flow_scope_start(translator);
    translator->builder.call_depth++;
}

void translate_leave(Translator *translator, Frame *frame) {
    translator->builder.call_depth--;
    /* A function with a result cannot fall off its end, though bounds may be too loose to show it. */
    flow_scope_end(translator, &frame->scope);
    const Value **result = hidden_variable(frame, HIDDEN_RESULT);
    if (!*result && frame->function->result != CODE_NONE) {
        *result = value_zero(&translator->builder, variable_type(translator, frame->function->variable_count));
    }
    translator->frame = frame->caller;
}

static void run_function(Translator *translator, Frame *frame) {
    translate_enter(translator, frame);
    translate_block(translator, frame->function->body);
    translate_leave(translator, frame);
}

/* A `var` argument is copied in and back, which is the same as sharing it, since none overlaps another argument. */
void translate_results(Translator *translator, const CodeStatement *call, const Frame *frame) {
    if (!translator->is_reachable || translator->builder.solver->failed) return;
    *hidden_variable(translator->frame, HIDDEN_TURN) = *hidden_variable(frame, HIDDEN_TURN);
    for (int32_t i = 0; i < call->count; i++) {
        if (!frame->function->variables[i].is_var) continue;
        translate_store(translator, translate_code(translator, call->operands[i]), variable_get(frame->variables, i));
    }
    translate_assignment(translator, call, *hidden_variable(frame, HIDDEN_RESULT));
}

static void translate_call(Translator *translator, const CodeStatement *statement) {
    Frame frame = translate_frame(translator, code_function(translator->builder.solver, statement->detail));
    if (!frame.variables) return;
    for (int32_t i = 0; i < statement->count; i++)
        variable_set(translator->builder.solver, frame.variables, i,
                     translate_operand(translator, statement->operands, i));
    run_function(translator, &frame);
    translate_results(translator, statement, &frame);
}

/* ---- Other statements ---- */

static Nodes statement_words(Translator *translator, const CodeStatement *statement, int32_t count) {
    Nodes words = {0};
    for (int32_t i = 0; i < count; i++) {
        const Value *operand = translate_operand(translator, statement->operands, i);
        value_to_words(&translator->builder, operand_type(translator, statement->operands, i), operand, &words);
    }
    return words;
}

static OWN_FRAME void translate_fault(Translator *translator, const CodeStatement *statement) {
    Builder *builder = &translator->builder;
    Nodes words = statement_words(translator, statement, statement->count);
    build_check(builder, scalar_constant(builder, true), CHECK_STATEMENT, statement, words.items, words.count);
    translator->is_reachable = false;
}

static OWN_FRAME void translate_choice(Translator *translator, const CodeStatement *statement) {
    Builder *builder = &translator->builder;
    const Value *options = translate_operand(translator, statement->operands, 0);
    const Value *standing = translate_operand(translator, statement->operands, 1);
    Scalar is_offered = list_contains(builder, operand_type(translator, statement->operands, 0), options, standing);
    if (!node_is(is_offered.node, true)) {
        Nodes words = statement_words(translator, statement, 2);
        build_check(builder, scalar_not(builder, is_offered), CHECK_STATEMENT, statement, words.items, words.count);
    }
    for (int32_t i = 2; i < statement->count; i++) translate_operand(translator, statement->operands, i);
    translate_assignment(translator, statement, standing);
}

static void check_room(Builder *builder, const CodeStatement *statement, int32_t room, Scalar held, Scalar added) {
    Scalar left = scalar_arithmetic(builder, OP_SUBTRACT, scalar_constant(builder, room), held, NULL);
    build_check(builder, scalar_less(builder, left, added), CHECK_STATEMENT, statement,
                (Node *[]){held.node, added.node}, 2);
}

static void clear_list(Translator *translator, const CodeStatement *statement) {
    const Value *empty = value_tree(&translator->builder, 0);
    if (empty) translate_assignment(translator, statement, empty);
}

/* An item that passes a filter is there only where it passed, so what the filter says of it holds. */
static const Value *joined_for_trials(Builder *builder, const Loop *loop, const CodeStatement *statement,
                                      const rulec_type *type, const Value *front, const Value *added) {
    const Value *a = list_opened(builder, type, front), *b = list_opened(builder, type, added);
    if (!are_seated(builder, a, b) || a->count + b->count > MOST_OPTIONS) return list_joined(builder, type, a, b);
    if (statement->kind != IR_PUSH) return seats_joined(builder, a, b);
    b = value_refined(builder, b);
    bool keeps_seat = loop && loop->has_seat && (loop->place->seat || type_part_count(type->item) > 0);
    return keeps_seat ? seats_filtered(builder, a, b, loop->place->seating, loop->seat, loop->place->scalar)
                      : seats_joined(builder, a, b);
}

static OWN_FRAME void change_list(Translator *translator, const CodeStatement *statement) {
    Builder *builder = &translator->builder;
    const CodeExpr *place = translate_code(translator, statement->target);
    const rulec_type *type = code_type(builder->solver, place),
                     *other = operand_type(translator, statement->operands, 0);
    const Value *list = translate_expression(translator, place);
    const Value *operand = translate_operand(translator, statement->operands, 0);
    if (statement->kind == IR_SORT) {
        translate_store(translator, place, list_sorted(builder, type, list, other, operand));
        return;
    }
    if (statement->kind == IR_PUSH) {
        operand = value_of_parts(builder, operand, NULL);
    } else if (type->kind == RULEC_BOUNDED) {
        check_room(builder, statement, type->count, list_size(builder, type, list), list_size(builder, other, operand));
    }
    const Loop *loop = translator->frame->loop;
    list = builder->solver->is_for_trials ? joined_for_trials(builder, loop, statement, type, list, operand)
                                          : list_joined(builder, type, list, operand);
    if (loop && loop->gathers_rolls && place->kind == IR_VARIABLE)
        list = translate_arranged(translator, place->detail, list);
    translate_store(translator, place, list);
}

/* The index of a block's last `if`, or else its end. */
static int32_t last_branch(const Solver *solver, const CodeList *block) {
    for (int32_t i = block->count - 1; i >= 0; i--) {
        if (((const CodeStatement *)code_at(solver, block->items[i]))->kind == IR_IF) return i;
    }
    return block->count;
}

/* The last `if` in the `else` of another is the next arm of a chain. */
static OWN_FRAME void translate_if(Translator *translator, const CodeStatement *statement) {
    Solver *solver = translator->builder.solver;
    int32_t outer = translator->arms.count;
    while (statement) {
        Branch branch = branch_then(translator, translate_operand(translator, statement->operands, 0)->scalar);
        translate_block(translator, statement->body);
        branch_else(translator, &branch);
        const CodeList *other = code_at(solver, statement->other);
        int32_t next = last_branch(solver, other);
        ADD_TO(solver, translator->arms, ((Arm){branch, other, next + 1}));
        translate_statements(translator, other, 0, next);
        bool goes_on = next < other->count && translator->is_reachable && solver_spend(solver, 40);
        statement = goes_on ? code_at(solver, other->items[next]) : NULL;
    }
    while (translator->arms.count > outer) {
        Arm arm = translator->arms.items[--translator->arms.count];
        translate_statements(translator, arm.other, arm.next, arm.other->count);
        branch_end(translator, &arm.branch);
    }
}

/* An index in the place may fault, and does so before any operand. */
static void check_place(Translator *translator, const CodeStatement *statement) {
    const CodeExpr *place = statement->target ? translate_code(translator, statement->target) : NULL;
    while (place && place->kind == IR_FIELD) place = translate_code(translator, place->operands[0]);
    if (place && place->kind == IR_ITEM) translate_expression(translator, place);
}

void translate_statement(Translator *translator, const CodeStatement *statement) {
    check_place(translator, statement);
    switch (code_statement_kind(statement)) {
    case IR_ASSIGN:
        translate_assignment(translator, statement, translate_operand(translator, statement->operands, 0));
        break;
    case IR_CLEAR: clear_list(translator, statement); break;
    case IR_PUSH:
    case IR_APPEND:
    case IR_SORT: change_list(translator, statement); break;
    case IR_CHOOSE: translate_choice(translator, statement); break;
    case IR_CALL: translate_call(translator, statement); break;
    case IR_IF: translate_if(translator, statement); break;
    case IR_WHILE: translate_while(translator, statement); break;
    case IR_FOR: translate_for(translator, statement); break;
    case IR_BREAK: flow_break(translator); break;
    case IR_CONTINUE: flow_continue(translator); break;
    case IR_RETURN:
        if (statement->count) {
            const Value *result = translate_operand(translator, statement->operands, 0);
            *hidden_variable(translator->frame, HIDDEN_RESULT) = result;
        }
        flow_return(translator);
        break;
    case IR_FAULT: translate_fault(translator, statement); break;
    case IR_ROLL:
    case IR_DIE:
    case IR_POOL:
    case IR_DRAW:
    case IR_NEIGHBOURS:
    case IR_LINE:
    case IR_RING:
    case IR_WITHIN:
    case IR_BOARD_HEXES:
    case IR_PATH:
    case IR_PATH_COST:
    case IR_REACH: translate_draw_statement(translator, statement); break;
    case IR_SITUATION:
    case IR_TRACE:
    case IR_FACES:
    case IR_CHOICES:
    case IR_EXPECT:
    case IR_REFUSED:
    case IR_MEAN:
    case IR_MARK:
    case OPT_STATEMENTS: break; /* The first is for a Director, and the rest are never encoded. */
    }
}

void translate_statements(Translator *translator, const CodeList *block, int32_t first, int32_t end) {
    Solver *solver = translator->builder.solver;
    if (++translator->depth > MOST_DEPTH) {
        solver_fail(solver, NULL, RULEC_NO_MEMORY, "calls and blocks nest too deeply for exact odds; use `sim`");
    }
    for (int32_t i = first; i < end && translator->is_reachable && solver_spend(solver, 40); i++) {
        const CodeStatement *statement = code_at(solver, block->items[i]);
        const CodeStatement *next = solver->director && i + 1 < end ? code_at(solver, block->items[i + 1]) : NULL;
        int32_t directed = solver->director ? solver->director->translate(translator, statement, next) : 0;
        if (directed == 0) translate_statement(translator, statement);
        i += directed > 1;
    }
    translator->depth--;
}

void translate_block(Translator *translator, int32_t list) {
    const CodeList *block = code_at(translator->builder.solver, list);
    translate_statements(translator, block, 0, block->count);
}

/* ---- The question ---- */

/* The part of `*value`, which is of the type `whole`, that lies `offset` bytes into it; NULL if there is none. */
static const Value *find_part(Builder *builder, const rulec_type *whole, const Value *value, size_t offset,
                              const rulec_type *wanted) {
    if (builder->solver->failed) return NULL;
    if (offset == 0 && whole->kind == wanted->kind && whole->size == wanted->size && whole->count == wanted->count &&
        whole->fields == wanted->fields && whole->key == wanted->key) {
        return value;
    }
    if (whole->kind == RULEC_PER) {
        Scalar index = scalar_constant(builder, (int32_t)(offset / whole->item->size));
        return find_part(builder, whole->item, list_item(builder, whole, value, index), offset % whole->item->size,
                         wanted);
    }
    for (int32_t i = 0; whole->fields && i < whole->count; i++) {
        const rulec_field *field = &whole->fields[i];
        if (offset < field->offset || offset >= field->offset + field->type->size) continue;
        return find_part(builder, field->type, value->parts[i], offset - field->offset, wanted);
    }
    return NULL;
}

const Value *translate_part(Builder *builder, const Frame *frame, const rulec_field *part) {
    const rulec_type *type = builder->solver->question->entry->frame;
    Value *outcome = value_tree(builder, type->count);
    if (!outcome) return NULL;
    for (int32_t i = 0; i < type->count; i++) {
        bool is_parameter = i < frame->function->parameter_count;
        outcome->parts[i] = is_parameter ? variable_get(frame->variables, i) : *hidden_variable(frame, HIDDEN_RESULT);
    }
    const Value *value = find_part(builder, type, outcome, part->offset, part->type);
    if (!value)
        solver_fail(builder->solver, NULL, RULEC_BAD_ARGUMENT, "a part of the question is no field of the outcome");
    return value;
}

static void ask(Builder *builder, const Frame *frame, Graph *graph) {
    Solver *solver = builder->solver;
    for (int32_t i = solver->first_part; i < solver->part_count; i++) {
        const rulec_field *part = &solver->question->parts[i];
        const Value *value = translate_part(builder, frame, part);
        if (!value) return;
        value_name(builder, part->type, value, part->name);
        value_to_words(builder, part->type, value, &graph->outputs);
    }
}

Translator translator_new(Solver *solver, const CodeFunction *entry) {
    Translator translator = {.builder = {.solver = solver}, .entry = entry, .is_reachable = true};
    if (solver->is_for_trials) translator.builder.recent_items = TAKE(solver, RecentItem, 1 << RECENT_ITEM_BITS);
    translator.builder.zero = build_constant(&translator.builder, 0);
    translator.builder.stand_in = value_int(&translator.builder, 0);
    return translator;
}

Frame translate_arguments(Translator *translator, const void *memory) {
    Solver *solver = translator->builder.solver;
    Frame top = translate_frame(translator, translator->entry);
    for (int32_t i = 0; i < top.function->parameter_count && !solver->failed; i++) {
        const rulec_field *parameter = &solver->question->entry->frame->fields[i];
        variable_set(solver, top.variables, i,
                     value_from_memory(&translator->builder, parameter->type, rulec_at(memory, parameter->offset)));
    }
    return top;
}

Graph *translate_question(Solver *solver, const CodeFunction *function, const void *frame) {
    Translator translator = translator_new(solver, function);
    Graph *graph = translate_body(&translator);
    Frame top = translate_arguments(&translator, frame);
    if (solver->failed) return NULL;
    run_function(&translator, &top);
    if (!solver->failed) ask(&translator.builder, &top, graph);
    return solver->failed ? NULL : graph;
}
