/* situations.c: marks each place where a function chooses, or calls one that does, with the variables that are in use
 * there. Together they are the situation of a choice, by which a strategy is both worked out and looked up. */
#include "compiler/check/declarations/declarations.h"

#include <limits.h>
#include <string.h>

/* Statements are numbered in the order written. */
typedef struct {
    int first,
        last; /* Its mentions. It is in use until the end of any loop that mentions it and starts after `first`. */
    bool is_written; /* On some way to the statement in hand. */
} Lifetime;

typedef struct {
    Checker *checker;
    Arena *arena;
    IrFunction *function;
    VECTOR(Lifetime) lifetimes; /* By a variable's index. */
    int clock;
    VECTOR(int) written; /* In turn, so that an arm's can be taken back. */
} Marker;

static bool is_loop(const IrStmt *statement) { return statement->kind == IR_WHILE || statement->kind == IR_FOR; }

static bool is_event(const IrStmt *statement, const char *text) {
    return statement->kind == IR_TRACE && statement->event == RULEC_EVENT_CALL && strcmp(statement->text, text) == 0;
}

/* ---- Adding the marks ---- */

/* Whether dice fall in the default whose working starts at this statement. */
static bool default_rolls(IrBlock block, int start) {
    int end = start + 1;
    for (int open = 1; end < block.count && open > 0; end++)
        open += is_event(block.items[end], RULEC_DEFAULT_STARTS) - is_event(block.items[end], RULEC_DEFAULT_ENDS);
    return ir_block_does((IrBlock){block.items + start, end - start, 0}, EFFECT_ROLLS);
}

static IrStmt *add_statement(Marker *marker, IrBlock *block, IrStmt statement) {
    PUSH(marker->arena, *block, arena_copy(marker->arena, &statement, sizeof statement));
    return block->items[block->count - 1];
}

/* The last value of a `for` is evaluated once, so it is part of the situation, and needs a variable. */
static void keep_bound(Marker *marker, IrBlock *block, IrStmt *loop) {
    const IrExpr *last = loop->operands.items[1];
    if (last->kind == IR_CONSTANT) return;
    IrVariable *bound = ir_variable(marker->arena, marker->function, "last", last->type);
    bound->is_temporary = true;
    loop->bound = bound;
    IrStmt keeping = {IR_ASSIGN, loop->span, .place = ir_read(marker->arena, loop->bound, loop->span)};
    PUSH(marker->arena, keeping.operands, last);
    add_statement(marker, block, keeping);
}

/* Statements may be shared, so those that change are copied. */
static IrBlock marked(Marker *marker, IrBlock block) {
    if (!ir_block_does(block, EFFECT_CHOOSES)) return block;
    IrBlock copy = {0};
    for (int i = 0; i < block.count; i++) {
        IrStmt statement = *block.items[i];
        if (statement.kind == IR_CHOOSE || (statement.kind == IR_CALL && statement.function->chooses) ||
            (is_event(&statement, RULEC_DEFAULT_STARTS) && default_rolls(block, i)))
            add_statement(marker, &copy, (IrStmt){IR_SITUATION, statement.span, .mark = marker->checker->situations++});
        if (statement.kind == IR_FOR && ir_block_does(statement.body, EFFECT_CHOOSES))
            keep_bound(marker, &copy, &statement);
        statement.head = marked(marker, statement.head);
        statement.body = marked(marker, statement.body);
        statement.otherwise = marked(marker, statement.otherwise);
        add_statement(marker, &copy, statement);
    }
    return copy;
}

/* ---- Lifetimes ---- */

static void mention(Marker *marker, const IrVariable *variable) {
    if (!variable) return;
    Lifetime *lifetime = &marker->lifetimes.items[variable->index];
    if (marker->clock < lifetime->first) lifetime->first = marker->clock;
    if (marker->clock > lifetime->last) lifetime->last = marker->clock;
}

static void mention_all(Marker *marker, const IrExpr *expr) {
    if (expr->kind == IR_VARIABLE) mention(marker, expr->variable);
    for (int i = 0; i < expr->count; i++) mention_all(marker, expr->operands[i]);
}

static void find_lifetimes(Marker *marker, IrBlock block) {
    FOR_EACH(each, block) {
        const IrStmt *statement = *each;
        int start = ++marker->clock;
        mention(marker, statement->variable);
        find_lifetimes(marker, statement->head);
        if (statement->place) mention_all(marker, statement->place);
        FOR_EACH(operand, statement->operands) {
            if (statement->kind != IR_TRACE) mention_all(marker, *operand);
        }
        find_lifetimes(marker, statement->body);
        find_lifetimes(marker, statement->otherwise);
        if (!is_loop(statement) || !ir_block_does((IrBlock){each, 1, 0}, EFFECT_CHOOSES)) continue;
        mention(marker, statement->variable);
        mention(marker, statement->bound);
        FOR_EACH(lifetime, marker->lifetimes) {
            if (lifetime->first < start && lifetime->last >= start && lifetime->last < marker->clock)
                lifetime->last = marker->clock;
        }
    }
}

/* ---- Filling in the marks ---- */

static void note_written(Marker *marker, const IrVariable *variable) {
    if (!variable || marker->lifetimes.items[variable->index].is_written) return;
    marker->lifetimes.items[variable->index].is_written = true;
    PUSH(marker->arena, marker->written, variable->index);
}

static void set_written(Marker *marker, int first, int end, bool is_written) {
    for (int i = first; i < end; i++) marker->lifetimes.items[marker->written.items[i]].is_written = is_written;
}

static void fill_marks(Marker *marker, IrBlock block) {
    FOR_EACH(each, block) {
        IrStmt *statement = *each;
        marker->clock++;
        for (int i = 0; statement->kind == IR_SITUATION && i < marker->lifetimes.count; i++) {
            if (!marker->lifetimes.items[i].is_written || marker->lifetimes.items[i].last < marker->clock) continue;
            PUSH(marker->arena, statement->operands,
                 ir_read(marker->arena, marker->function->variables.items[i], statement->span));
        }
        if (statement->kind == IR_FOR) note_written(marker, statement->variable);
        fill_marks(marker, statement->head);
        int before = marker->written.count;
        fill_marks(marker, statement->body);
        int after = marker->written.count;
        set_written(marker, before, after, false);
        fill_marks(marker, statement->otherwise);
        set_written(marker, before, after, true);
        if (statement->place) note_written(marker, ir_root(statement->place));
    }
}

void mark_situations(Checker *checker, IrFunction *function) {
    Marker marker = {.checker = checker, .arena = checker->arena, .function = function};
    function->body = marked(&marker, function->body);
    FOR_EACH(variable, function->variables) {
        bool is_parameter = (*variable)->index < function->parameter_count;
        PUSH(marker.arena, marker.lifetimes,
             ((Lifetime){is_parameter ? 0 : INT_MAX, is_parameter ? INT_MAX : 0, is_parameter}));
    }
    find_lifetimes(&marker, function->body);
    marker.clock = 0;
    fill_marks(&marker, function->body);
}
