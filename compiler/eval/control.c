/* control.c: runs blocks, and the statements that hold them: branches, loops, calls and searches.
 *
 * Calls may be chained 20,000 deep, which no C stack can be trusted to hold. So each running block has a frame in the
 * machine's own memory, and one loop runs the innermost. */
#include "compiler/eval/example.h"
#include "runtime/sort.h"

#define A (stmt->operands.items[0])
#define B (stmt->operands.items[1])

/* What a call must put back. */
typedef struct {
    void **variables, *result;
    size_t scratch_used;
} Caller;

typedef struct Frame {
    IrStmt *const *statements;
    int next, count;
    Stack temporaries;   /* As each statement finds them. The frame itself lies just below. */
    const IrStmt *owner; /* The statement whose block this is, or NULL for the outermost. */
    struct Frame *outer;
    union {
        bool is_in_head; /* Of a `while`. */
        struct {
            int64_t lap, last;
            void *pool;
        };
        struct {
            Caller caller;
            Stack variable_memory;
        };
        Search *search;
    };
} Frame;

static Frame *start_block(Frame *frame, const IrBlock *block) {
    frame->statements = block->items;
    frame->next = 0;
    frame->count = block->count;
    return frame;
}

static Frame *push_frame(Machine *machine, Frame *outer, const IrStmt *owner) {
    Frame *frame = stack_take(&machine->temporaries, sizeof *frame);
    frame->temporaries = machine->temporaries;
    frame->owner = owner;
    frame->outer = outer;
    return frame;
}

/* ---- Loops. Each `next_` gives the frame to go on with: its own for another lap, or else the outer one. ---- */

static void count_step(Machine *machine, const IrStmt *stmt) {
    must(machine, &stmt->span, rulec_count_steps(machine->context, NULL, 1));
}

static Frame *next_while(Machine *machine, Frame *frame) {
    const IrStmt *stmt = frame->owner;
    frame->is_in_head = !frame->is_in_head && stmt->head.count;
    if (frame->is_in_head) return start_block(frame, &stmt->head);
    if (!evaluate_scalar(machine, A)) return frame->outer;
    count_step(machine, stmt);
    return start_block(frame, &stmt->body);
}

static Frame *begin_while(Machine *machine, Frame *frame) {
    frame->is_in_head = false;
    return next_while(machine, frame);
}

static Frame *next_for(Machine *machine, Frame *frame) {
    const IrStmt *stmt = frame->owner;
    if (frame->lap > frame->last) return frame->outer;
    if (stmt->counted) count_step(machine, stmt);
    rulec_store(stmt->variable->type, locate_variable(machine, stmt->variable), frame->lap++);
    return start_block(frame, &stmt->body);
}

static Frame *begin_for(Machine *machine, Frame *frame) {
    const IrStmt *stmt = frame->owner;
    frame->lap = evaluate_scalar(machine, A);
    frame->last = evaluate_scalar(machine, B);
    return next_for(machine, frame);
}

static Frame *next_in_pool(Machine *machine, Frame *frame) {
    const IrStmt *stmt = frame->owner;
    const Type *type = stmt->place->type;
    if (frame->lap > 0) append_to_list(machine, stmt, frame->pool, machine->variables[stmt->variable->index], 1);
    if (frame->lap++ < frame->last) {
        count_step(machine, stmt);
        return start_block(frame, &stmt->body);
    }
    if (machine->example) example_forbid_large(machine, &stmt->span, type, frame->pool);
    rulec_sort_pool(type->item, rulec_items(type, frame->pool), rulec_count(type, frame->pool));
    return frame->outer;
}

static Frame *begin_pool(Machine *machine, Frame *frame) {
    const IrStmt *stmt = frame->owner;
    frame->pool = locate(machine, stmt->place);
    frame->lap = 0;
    frame->last = evaluate_int(machine, A);
    clear_list(stmt->place->type, frame->pool);
    return next_in_pool(machine, frame);
}

static Frame *next_in_search(Machine *machine, Frame *frame) {
    return search_advance(machine, frame->owner, frame->search) ? start_block(frame, &frame->owner->body)
                                                                : frame->outer;
}

static Frame *begin_search(Machine *machine, Frame *outer, const IrStmt *stmt) {
    Search *search = search_begin(machine, stmt);
    Frame *frame = push_frame(machine, outer, stmt);
    frame->search = search;
    return next_in_search(machine, frame);
}

static Frame *innermost_loop(Frame *frame) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the checker allows a jump only inside a loop. */
    while (frame->owner->kind == IR_IF) frame = frame->outer;
    return frame;
}

/* ---- Calls ---- */

void **new_variables(Machine *machine, const IrFunction *function) {
    size_t size = (size_t)function->variables.count * sizeof(void *);
    void **variables = stack_take(&machine->variable_memory, size);
    rulec_zero_bytes(variables, size);
    return variables;
}

static Caller enter_function(Machine *machine, void **variables, void *result) {
    Caller caller = {machine->variables, machine->result, machine->context->scratch_used};
    machine->variables = variables;
    machine->result = result;
    machine->depth++;
    return caller;
}

/* Frees the scratch memory that it took, but for what the `var` arguments and a result that is kept still need. */
static void leave_function(Machine *machine, const IrFunction *function, const Caller *caller, bool keeps_result) {
    rulec_context *context = machine->context;
    size_t mark = caller->scratch_used;
    if (context->scratch_used != mark) {
        if (keeps_result) mark = rulec_scratch_floor(context, mark, function->result, machine->result);
        for (int i = 0; i < function->parameter_count; i++) {
            const IrVariable *parameter = function->variables.items[i];
            if (parameter->is_var) mark = rulec_scratch_floor(context, mark, parameter->type, machine->variables[i]);
        }
        context->scratch_used = mark;
    }
    machine->depth--;
    machine->variables = caller->variables;
    machine->result = caller->result;
}

void run_function(Machine *machine, const IrFunction *function, void **variables, void *result) {
    Caller caller = enter_function(machine, variables, result);
    run_block(machine, &function->body);
    leave_function(machine, function, &caller, function->result != NULL);
}

/* No argument is copied: the checker has seen to it that none changes unless it is `var`. */
static Frame *begin_call(Machine *machine, Frame *outer, const IrStmt *stmt) {
    const IrFunction *function = stmt->function;
    void *result = stmt->place ? locate(machine, stmt->place) : NULL;
    if (function->result && !result) result = stack_take_value(&machine->temporaries, function->result);
    Stack variable_memory = machine->variable_memory;
    void **variables = new_variables(machine, function);
    for (int i = 0; i < stmt->operands.count; i++)
        variables[i] = rulec_at(evaluate(machine, stmt->operands.items[i]), 0);
    if (machine->example && machine->depth == 1) example_begin_call(machine, stmt);

    Frame *frame = push_frame(machine, outer, stmt);
    frame->variable_memory = variable_memory;
    frame->caller = enter_function(machine, variables, result);
    return start_block(frame, &function->body);
}

static Frame *end_call(Machine *machine, const Frame *frame) {
    leave_function(machine, frame->owner->function, &frame->caller, frame->owner->place != NULL);
    machine->variable_memory = frame->variable_memory;
    if (machine->example && machine->depth == 1) example_end_call(machine);
    return frame->outer;
}

/* ---- Blocks ---- */

/* A block has run to its end, or was cut short by `continue` or `return`. Gives the frame to go on with. */
static Frame *end_block(Machine *machine, Frame *frame) {
    switch (frame->owner ? frame->owner->kind : IR_IF) {
    case IR_WHILE: return next_while(machine, frame);
    case IR_FOR: return next_for(machine, frame);
    case IR_POOL: return next_in_pool(machine, frame);
    case IR_CALL: return end_call(machine, frame);
    case IR_IF: return frame->outer;
    default: return next_in_search(machine, frame);
    }
}

/* Runs or begins a statement, and gives the frame to go on with. */
static Frame *run_statement(Machine *machine, Frame *frame, const IrStmt *stmt) {
    switch (stmt->kind) {
    case IR_ASSIGN: store_value(machine, stmt, locate(machine, stmt->place), A); break;
    case IR_CLEAR: clear_list(stmt->place->type, locate(machine, stmt->place)); break;
    case IR_PUSH:
    case IR_APPEND: run_append(machine, stmt); break;
    case IR_SORT: run_sort(machine, stmt); break;
    case IR_ROLL:
    case IR_DIE: run_roll(machine, stmt); break;
    case IR_POOL: return begin_pool(machine, push_frame(machine, frame, stmt));
    case IR_CHOOSE: run_choose(machine, stmt); break;
    case IR_CALL: return begin_call(machine, frame, stmt);
    case IR_IF: {
        const IrBlock *block = evaluate_scalar(machine, A) ? &stmt->body : &stmt->otherwise;
        return block->count ? start_block(push_frame(machine, frame, stmt), block) : frame;
    }
    case IR_WHILE: return begin_while(machine, push_frame(machine, frame, stmt));
    case IR_FOR: return begin_for(machine, push_frame(machine, frame, stmt));
    case IR_BREAK: return innermost_loop(frame)->outer;
    case IR_CONTINUE: return end_block(machine, innermost_loop(frame));
    case IR_RETURN:
        if (stmt->operands.count) store_value(machine, stmt, machine->result, A);
        while (frame->owner && frame->owner->kind != IR_CALL) frame = frame->outer;
        return end_block(machine, frame);
    case IR_FAULT: run_fault(machine, stmt);
    case IR_SITUATION:
        if (machine->context->watcher) run_situation(machine, stmt);
        break;
    case IR_TRACE:
        if (machine->context->trace) run_trace(machine, stmt);
        break;
    case IR_NEIGHBOURS:
    case IR_LINE:
    case IR_RING:
    case IR_WITHIN:
    case IR_BOARD_HEXES: run_hex_list(machine, stmt); break;
    case IR_PATH:
    case IR_PATH_COST:
    case IR_REACH: return begin_search(machine, frame, stmt);
    case IR_FACES:
    case IR_CHOICES:
    case IR_EXPECT:
    case IR_REFUSED:
    case IR_MEAN: example_run(machine, stmt); break;
    case IR_MARK:
        if (machine->example) example_reach_mark(machine->example, stmt->mark);
        break;
    case IR_DRAW:
    case OPT_STATEMENTS: break; /* Only optimised code has these. */
    }
    return frame;
}

void run_block(Machine *machine, const IrBlock *block) {
    Stack temporaries = machine->temporaries;
    for (Frame *frame = start_block(push_frame(machine, NULL, NULL), block); frame;) {
        machine->temporaries = frame->temporaries;
        if (RULEC_UNLIKELY(--machine->fuel == 0)) machine_refuel(machine);
        frame = frame->next < frame->count ? run_statement(machine, frame, frame->statements[frame->next++])
                                           : end_block(machine, frame);
    }
    machine->temporaries = temporaries;
}
