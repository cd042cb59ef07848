/* machine.c: the evaluator's memory, and its way out of a fault. */
#include "compiler/eval/machine.h"

#include <string.h>

enum { BLOCK_SIZE = 64 << 10, PLACE_BITS = 10 };
/* A short run always ends, however little patience is left. */
enum { FIRST_FUEL = 1000, MORE_FUEL = 16 };

/* A call may come from the toolkit, on any thread, so a lack of memory is a fault like any other. */
static void *allocate(Machine *machine, size_t size) {
    void *memory = heap_resize_or_null(NULL, size);
    if (memory) return memory;
    rulec_fault_ints(fault_of(machine), NULL, RULEC_NO_MEMORY, "there is not enough memory", NULL, 0, 0, 0);
    machine_fail(machine, (Span){0});
}

/* ---- Stacks ---- */

static Stack stack_in(StackBlock *block) { return (Stack){block, block->start, block->end}; }

void *stack_take_block(Stack *stack, size_t size) {
    StackBlock *block = stack->block->after;
    if (!block || (size_t)(block->end - block->start) < size) {
        size_t room = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        StackBlock *added = allocate(stack->block->machine, sizeof *added + room);
        *added = (StackBlock){stack->block->machine, block, (char *)(added + 1), (char *)(added + 1) + room};
        block = stack->block->after = added;
    }
    *stack = stack_in(block);
    stack->next += size;
    return block->start;
}

void machine_start(Machine *machine, const IrProgram *program, rulec_context *context) {
    machine->program = program;
    machine->context = context;
    machine->example = NULL;
    machine->variables = NULL;
    machine->result = NULL;
    machine->depth = 0;
    machine->fuel = FIRST_FUEL;
    machine->places = NULL;
    machine->escape = NULL;
    for (int i = 0; i < COUNT_OF(machine->first_blocks); i++) {
        char *bytes = machine->first_bytes[i];
        machine->first_blocks[i] = (StackBlock){machine, NULL, bytes, bytes + sizeof machine->first_bytes[i]};
    }
    machine->variable_memory = stack_in(&machine->first_blocks[0]);
    machine->temporaries = stack_in(&machine->first_blocks[1]);
    context->steps = 0;
}

void machine_free(Machine *machine) {
    heap_free(machine->places);
    for (int i = 0; i < COUNT_OF(machine->first_blocks); i++) {
        for (StackBlock *block = machine->first_blocks[i].after; block;) {
            StackBlock *after = block->after;
            heap_free(block);
            block = after;
        }
    }
}

/* ---- Places ---- */

struct KnownPlace {
    const IrStmt *stmt;
    rulec_place place;
};

/* Counting lines and columns would take most of a traced run, so recent answers are kept. */
const rulec_place *machine_place(Machine *machine, const IrStmt *stmt) {
    size_t size = sizeof *machine->places << PLACE_BITS;
    if (!machine->places) machine->places = memset(allocate(machine, size), 0, size);
    struct KnownPlace *known = &machine->places[(uintptr_t)stmt * UINT64_C(0x9e3779b97f4a7c15) >> (64 - PLACE_BITS)];
    if (known->stmt != stmt) *known = (struct KnownPlace){stmt, ir_place(machine->program, stmt->span)};
    return &known->place;
}

/* ---- Faults ---- */

bool machine_try(Machine *machine, void (*work)(Machine *machine, const void *argument), const void *argument) {
    rulec_context *const context = machine->context;
    void (*const trace)(rulec_context *, const rulec_event *) = context->trace;
    const size_t scratch_size = context->scratch_size;
    void **const variables = machine->variables;
    void *const result = machine->result;
    const int depth = machine->depth;
    jmp_buf *const outer = machine->escape;

    jmp_buf escape;
    machine->escape = &escape;
    if (setjmp(escape) == 0) {
        work(machine, argument);
        machine->escape = outer;
        return true;
    }
    context->trace = trace;
    context->scratch_size = scratch_size;
    machine->variables = variables;
    machine->result = result;
    machine->depth = depth;
    machine->escape = outer;
    return false;
}

_Noreturn void machine_fail(Machine *machine, Span span) {
    rulec_fault *fault = fault_of(machine);
    if (!fault->place.file) fault->place = ir_place(machine->program, span);
    machine->fault_span = span;
    longjmp(*machine->escape, 1);
}

static void lose_patience(Patience *patience, rulec_fault *fault) {
    patience->ran_out = true;
    rulec_fault_ints(fault, NULL, RULEC_STOPPED, OUT_OF_PATIENCE, NULL, 0, 0, 0);
}

void machine_refuel(Machine *machine) {
    Patience *patience = machine->program->patience;
    machine->fuel = patience ? MORE_FUEL : INT32_MAX;
    if (!patience || patience->lasts(patience)) return;
    lose_patience(patience, fault_of(machine));
    machine_fail(machine, (Span){0});
}

/* ---- Scratch memory ---- */

static bool is_for_scratch(const rulec_fault *fault) {
    rulec_fault wanted;
    rulec_fault_scratch(&wanted, NULL);
    return fault->status == wanted.status && strcmp(fault->message, wanted.message) == 0;
}

void scratch_start(rulec_context *context, size_t size) {
    rulec_start(context, 0);
    context->scratch = heap_resize(NULL, size);
    context->scratch_size = size;
}

bool scratch_restart(rulec_context *context, const IrProgram *program) {
    size_t size = context->scratch_size;
    if (!is_for_scratch(&context->fault) || size >= (size_t)1 << 31) return false;
    if (program->patience && size > program->patience->list_memory / 8) {
        lose_patience(program->patience, &context->fault);
        return false;
    }
    heap_free(context->scratch);
    scratch_start(context, size < (size_t)1 << 28 ? 8 * size : (size_t)1 << 31);
    return true;
}
