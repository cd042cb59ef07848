/* order.c: follows lists from variable to variable, back from each place where their order is read. */
#include "toolkit/solver/translate/order.h"

#include "toolkit/solver/states.h"

enum { ORDER_READ = 1, OFTEN_READ = 2 }; /* As bits. */
enum { FEW_PASSES = 2, MOST_EFFORT = 20000000 };

/* A variable, or the result of a function. */
typedef struct {
    int32_t flags, passes;
    int32_t last_source; /* In `flows`, plus one. */
} Holder;

/* Items come to a holder from this one, in their order. */
typedef struct {
    int32_t source, next;
} Flow;

typedef struct {
    const CodeFunction *function;
    const int32_t *mentions;
    int32_t first_holder;
} Reached;

struct Orders {
    Solver *solver;
    States offsets; /* Of the functions, in the order of `reached`. */
    ARRAY(Reached) reached;
    ARRAY(Holder) holders;
    ARRAY(Flow) flows;
    bool gave_up;
};

/* A function's body, as it is gone through. */
typedef struct {
    Orders *orders;
    Reached in;
    int32_t loops;
    /* For each variable, one more than the list that it may index without reading the order. */
    int32_t *free_index_of;
} Reader;

/* ---- Holders ---- */

static Reached reach(Orders *orders, const CodeFunction *function) {
    Solver *solver = orders->solver;
    int32_t offset = (int32_t)((const int32_t *)function - solver->program->code);
    int32_t index = states_find_row(solver, &orders->offsets, &offset);
    if (index == orders->reached.count) {
        ADD_TO(solver, orders->reached, ((Reached){function, count_mentions(solver, function), orders->holders.count}));
        for (int32_t i = 0; i <= function->variable_count; i++) ADD_TO(solver, orders->holders, (Holder){0});
    }
    return solver->failed ? (Reached){function, NULL, 0} : orders->reached.items[index];
}

static void flag_holder(Orders *orders, int32_t holder, int32_t flags) {
    if (!orders->solver->failed) orders->holders.items[holder].flags |= flags;
}

static void add_flow(Orders *orders, int32_t from, int32_t to) {
    if (orders->solver->failed) return;
    ADD_TO(orders->solver, orders->flows, ((Flow){from, orders->holders.items[to].last_source}));
    orders->holders.items[to].last_source = orders->flows.count;
}

static int32_t result_holder(Reached reached) { return reached.first_holder + reached.function->variable_count; }

/* Of an expression that is a whole variable; else CODE_NONE. */
static int32_t holder_of(const Reader *reader, const CodeExpr *expr) {
    return expr && expr->kind == IR_VARIABLE ? reader->in.first_holder + expr->detail : CODE_NONE;
}

static void count_pass(const Reader *reader, int32_t holder) {
    Holder *list = &reader->orders->holders.items[holder];
    if (++list->passes > FEW_PASSES || reader->loops > 0) list->flags |= OFTEN_READ;
}

/* ---- Reading the code ---- */

static void read_expr(const Reader *reader, const CodeExpr *expr) {
    const Solver *solver = reader->orders->solver;
    if (expr->kind == IR_VARIABLE) flag_holder(reader->orders, holder_of(reader, expr), ORDER_READ);
    const CodeExpr *list = expr->count ? code_operand(solver, expr->operands, 0) : NULL;
    if (list && list->kind == IR_VARIABLE) {
        const CodeExpr *index = expr->kind == IR_ITEM ? code_operand(solver, expr->operands, 1) : NULL;
        if (expr->kind == IR_SIZE) return;
        if (index && index->kind == IR_VARIABLE && reader->free_index_of[index->detail] == list->detail + 1) return;
    }
    for (int32_t i = 0; i < expr->count; i++) read_expr(reader, code_operand(solver, expr->operands, i));
}

/* The value goes, as it is, to a holder or else to some part of a value. */
static void pass_value(const Reader *reader, const CodeExpr *value, int32_t to) {
    if (value->kind == IR_VARIABLE && to != CODE_NONE) {
        add_flow(reader->orders, holder_of(reader, value), to);
    } else {
        read_expr(reader, value);
    }
}

static void pass_back(const Reader *reader, int32_t from, const CodeExpr *place) {
    if (place->kind == IR_VARIABLE) {
        add_flow(reader->orders, from, holder_of(reader, place));
    } else {
        flag_holder(reader->orders, from, ORDER_READ);
    }
}

static void read_call(const Reader *reader, const CodeStatement *call, const CodeExpr *target) {
    Orders *orders = reader->orders;
    Reached called = reach(orders, code_function(orders->solver, call->detail));
    for (int32_t i = 0; i < call->count && !orders->solver->failed; i++) {
        const CodeExpr *argument = code_operand(orders->solver, call->operands, i);
        pass_value(reader, argument, called.first_holder + i);
        if (argument->kind == IR_VARIABLE) count_pass(reader, holder_of(reader, argument));
        if (called.function->variables[i].is_var) pass_back(reader, called.first_holder + i, argument);
    }
    if (target) pass_back(reader, result_holder(called), target);
}

static void read_block(Reader *reader, int32_t list);

static void read_loop(Reader *reader, const CodeStatement *loop) {
    Orders *orders = reader->orders;
    Laps laps = study_laps(orders->solver, reader->in.function, reader->in.mentions, loop);
    if (laps.commutes && laps.source != CODE_NONE && !orders->solver->failed) {
        int32_t source = reader->in.first_holder + laps.source;
        reader->free_index_of[loop->variable] = laps.source + 1;
        count_pass(reader, source);
        if (loop->detail & CODE_LOOP_IN_ANY_ORDER) flag_holder(orders, source, OFTEN_READ);
        for (int32_t i = 0; i < laps.extended.count; i++)
            add_flow(orders, source, reader->in.first_holder + laps.extended.items[i]);
    }
    reader->loops++;
    read_block(reader, loop->body);
    reader->loops--;
    reader->free_index_of[loop->variable] = 0;
}

static const CodeStatement *statement_in(const Solver *solver, const CodeList *block, int32_t index, IrStmtKind kind) {
    const CodeStatement *statement = index < block->count ? code_at(solver, block->items[index]) : NULL;
    return statement && code_statement_kind(statement) == kind ? statement : NULL;
}

/* `pick` rolls a die for a place, which the next statement alone uses. */
static bool is_pick(const Reader *reader, const CodeStatement *die) {
    const Solver *solver = reader->orders->solver;
    const CodeExpr *sides = code_operand(solver, die->operands, 0), *place = code_at(solver, die->target);
    return sides->kind == IR_SIZE && code_operand(solver, sides->operands, 0)->kind == IR_VARIABLE &&
           place->kind == IR_VARIABLE && reader->in.mentions[place->detail] == 2;
}

/* Whether the copy at `index` is sorted at once by its items or their negatives, which leaves no trace of its order. */
static bool is_sorted_next(const Solver *solver, const CodeList *block, int32_t index, const CodeExpr *copy) {
    const CodeStatement *loop = statement_in(solver, block, index + 2, IR_FOR);
    const CodeStatement *sort = statement_in(solver, block, index + 3, IR_SORT);
    if (!statement_in(solver, block, index + 1, IR_CLEAR) || !loop || !sort || code_at(solver, sort->target) != copy)
        return false;
    const CodeList *body = code_at(solver, loop->body);
    const CodeStatement *naming = statement_in(solver, body, 0, IR_ASSIGN);
    const CodeStatement *push = statement_in(solver, body, naming ? 1 : 0, IR_PUSH);
    if (!push || body->count != (naming ? 2 : 1)) return false;
    const CodeExpr *key = code_operand(solver, push->operands, 0);
    if (key->kind == IR_NEGATE) key = code_operand(solver, key->operands, 0);
    if (naming && key == code_at(solver, naming->target)) key = code_operand(solver, naming->operands, 0);
    return key->kind == IR_ITEM && code_operand(solver, key->operands, 0) == copy &&
           code_operand(solver, key->operands, 1)->kind == IR_VARIABLE &&
           code_operand(solver, key->operands, 1)->detail == loop->variable;
}

static void read_statement(Reader *reader, const CodeList *block, int32_t index) {
    Solver *solver = reader->orders->solver;
    const CodeStatement *statement = code_at(solver, block->items[index]);
    const CodeExpr *target = statement->target ? code_at(solver, statement->target) : NULL;
    const CodeExpr *first = statement->count ? code_operand(solver, statement->operands, 0) : NULL;
    if (target && target->kind != IR_VARIABLE) read_expr(reader, target);
    bool has_whole_list = first && first->kind == IR_VARIABLE;
    if (statement->kind == IR_CALL) {
        read_call(reader, statement, target);
    } else if (statement->kind == IR_ASSIGN && has_whole_list && is_sorted_next(solver, block, index, target)) {
        flag_holder(reader->orders, holder_of(reader, first), OFTEN_READ);
    } else if (first && (statement->kind == IR_ASSIGN || statement->kind == IR_APPEND)) {
        pass_value(reader, first, holder_of(reader, target));
    } else if (first && statement->kind == IR_RETURN) {
        pass_value(reader, first, result_holder(reader->in));
    } else if (!has_whole_list || (statement->kind != IR_SORT && statement->kind != IR_DRAW)) {
        for (int32_t i = 0; i < statement->count; i++) read_expr(reader, code_operand(solver, statement->operands, i));
    }
    if (statement->kind == IR_FOR) {
        read_loop(reader, statement);
        return;
    }
    reader->loops += statement->kind == IR_WHILE;
    read_block(reader, statement->other);
    read_block(reader, statement->body);
    reader->loops -= statement->kind == IR_WHILE;
}

static void read_block(Reader *reader, int32_t list) {
    Solver *solver = reader->orders->solver;
    const CodeList *block = code_at(solver, list);
    for (int32_t i = 0; i < block->count && !solver->failed && !reader->orders->gave_up; i++) {
        const CodeStatement *die = i > 0 ? statement_in(solver, block, i - 1, IR_DIE) : NULL;
        const CodeStatement *statement = code_at(solver, block->items[i]);
        bool picks = die && is_pick(reader, die) && ((const CodeList *)code_at(solver, statement->body))->count == 0;
        int32_t place = picks ? ((const CodeExpr *)code_at(solver, die->target))->detail : 0;
        if (picks) {
            const CodeExpr *size = code_operand(solver, die->operands, 0);
            reader->free_index_of[place] = code_operand(solver, size->operands, 0)->detail + 1;
        }
        read_statement(reader, block, i);
        if (picks) reader->free_index_of[place] = 0;
    }
}

/* ---- The whole question ---- */

static void read_question(Orders *orders, Reached entry) {
    const rulec_question *question = orders->solver->question;
    const rulec_type *frame = question->entry->frame;
    for (int32_t i = 0; i < frame->count; i++) {
        const rulec_field *field = &frame->fields[i];
        int32_t holder = i < entry.function->parameter_count ? entry.first_holder + i : result_holder(entry);
        for (const rulec_field *part = question->parts; part < question->parts + question->part_count; part++) {
            if (part->offset - field->offset < field->type->size) flag_holder(orders, holder, ORDER_READ);
        }
    }
}

static void spread_flags(Orders *orders) {
    Holder *holders = orders->holders.items;
    VariableList waiting = {0};
    for (int32_t i = 0; i < orders->holders.count; i++) {
        if (holders[i].flags && holders[i].last_source) ADD_TO(orders->solver, waiting, i);
    }
    while (waiting.count) {
        const Holder *holder = &holders[waiting.items[--waiting.count]];
        for (int32_t flow = holder->last_source; flow; flow = orders->flows.items[flow - 1].next) {
            int32_t source = orders->flows.items[flow - 1].source;
            if (!(holder->flags & ~holders[source].flags)) continue;
            holders[source].flags |= holder->flags;
            ADD_TO(orders->solver, waiting, source);
        }
    }
}

Orders *orders_find(Solver *solver, const CodeFunction *entry) {
    Orders *orders = TAKE(solver, Orders, 1);
    if (!orders) return NULL;
    *orders = (Orders){.solver = solver, .offsets = states_new(1, false)};
    uint64_t work_end = solver->work + MOST_EFFORT;
    read_question(orders, reach(orders, entry));
    for (int32_t i = 0; i < orders->reached.count && !solver->failed && !orders->gave_up; i++) {
        Reader reader = {orders, orders->reached.items[i], 0, NULL};
        reader.free_index_of = TAKE(solver, int32_t, reader.in.function->variable_count + 1);
        read_block(&reader, reader.in.function->body);
        orders->gave_up = solver->work > work_end;
    }
    if (!solver->failed) spread_flags(orders);
    return solver->failed ? NULL : orders;
}

static int32_t flags_of(Orders *orders, const CodeFunction *function, int32_t variable) {
    if (orders->gave_up) return ORDER_READ;
    Reached reached = reach(orders, function);
    return reached.mentions ? orders->holders.items[reached.first_holder + variable].flags : ORDER_READ;
}

bool order_is_read(Orders *orders, const CodeFunction *function, int32_t variable) {
    return flags_of(orders, function, variable) & ORDER_READ;
}

bool is_often_read(Orders *orders, const CodeFunction *function, int32_t variable) {
    return flags_of(orders, function, variable) & OFTEN_READ;
}

Laps laps_of(Orders *orders, const CodeFunction *function, const CodeStatement *loop) {
    Reached reached = reach(orders, function);
    return reached.mentions ? study_laps(orders->solver, function, reached.mentions, loop)
                            : (Laps){.source = CODE_NONE};
}
