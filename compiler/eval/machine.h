/* machine.h: the state of one run of the evaluator, which its files share. A run belongs to one thread. */
#ifndef COMPILER_EVAL_MACHINE_H
#define COMPILER_EVAL_MACHINE_H

#include "compiler/ir/ir.h"
#include "runtime/list.h"
#include <setjmp.h>

/* Memory that is given back in the order opposite to that in which it was taken. Copy a `Stack` to mark it, and copy
 * that back to release all that came after. Blocks stay linked, to be used again. */
typedef struct {
    struct StackBlock *block;
    char *next, *end;
} Stack;

typedef struct StackBlock {
    struct Machine *machine;
    struct StackBlock *after;
    char *start, *end;
} StackBlock;

/* What only an example has; see example.h. */
typedef struct Example Example;

typedef struct Machine {
    const IrProgram *program;
    rulec_context *context;
    Example *example; /* Or NULL. */

    /* The function that is running. A variable gets its memory when it is first written. */
    void **variables;
    void *result;
    int depth; /* Of calls. */
    int fuel;  /* The statements to run before the program's patience is next tried. */

    Stack variable_memory; /* Variables, until their function returns. */
    Stack temporaries;     /* The values of expressions, until their statement ends. */
    StackBlock first_blocks[2];
    _Alignas(RULEC_ALIGNMENT) char first_bytes[2][4096];

    struct KnownPlace *places; /* Those last worked out, or NULL. */

    jmp_buf *escape; /* Where a fault goes. */
    Span fault_span;
} Machine;

/* ---- machine.c ---- */

void machine_start(Machine *machine, const IrProgram *program, rulec_context *context);
void machine_free(Machine *machine);

/* Where a statement is, for a callback. It lasts until the next is asked for. */
const rulec_place *machine_place(Machine *machine, const IrStmt *stmt);

/* Runs `work`, and says whether it ended without a fault. After one, the machine is back in the function that it was
 * in, the context has its trace and all its scratch again, and the fault has its place. */
bool machine_try(Machine *machine, void (*work)(Machine *machine, const void *argument), const void *argument);
/* Leaves the innermost `machine_try`. The fault has its status and message. */
_Noreturn void machine_fail(Machine *machine, Span span);

/* Gives it more fuel, or faults. */
void machine_refuel(Machine *machine);

__attribute__((returns_nonnull)) void *stack_take_block(Stack *stack, size_t size);

static inline void *stack_take(Stack *stack, size_t size) {
    size = (size + RULEC_ALIGNMENT - 1) / RULEC_ALIGNMENT * RULEC_ALIGNMENT;
    if (size > (size_t)(stack->end - stack->next)) return stack_take_block(stack, size);
    stack->next += size;
    return stack->next - size;
}

/* Room for a value that `rulec_copy` may write to. */
static inline void *stack_take_value(Stack *stack, const Type *type) {
    void *value = stack_take(stack, type->size);
    if (rulec_owns_items(type)) rulec_zero_bytes(value, type->size);
    return value;
}

static inline rulec_fault *fault_of(const Machine *machine) { return &machine->context->fault; }

/* Takes the result of an operation of the runtime, which was given no place. */
static inline void must(Machine *machine, const Span *span, bool succeeded) {
    if (RULEC_UNLIKELY(!succeeded)) machine_fail(machine, *span);
}

enum { FIRST_SCRATCH = 64 << 10 };

/* Starts a context with scratch memory, which the caller frees with `heap_free`. */
void scratch_start(rulec_context *context, size_t size);
/* If the run faulted for want of scratch memory, starts the context afresh with more, to run again. It has up
 * to 2 GB, or what the program's patience allows. */
bool scratch_restart(rulec_context *context, const IrProgram *program);

/* ---- expression.c ---- */

/* A bool, enum, int or wide. */
int64_t evaluate_scalar(Machine *machine, const IrExpr *expr);
rulec_number evaluate_number(Machine *machine, const IrExpr *expr);
/* Any value. It may lie in a variable, so it lasts only until that is written or the statement ends. */
const void *evaluate(Machine *machine, const IrExpr *expr);

static inline int32_t evaluate_int(Machine *machine, const IrExpr *expr) {
    return (int32_t)evaluate_scalar(machine, expr);
}

static inline rulec_hex evaluate_hex(Machine *machine, const IrExpr *expr) {
    return *(const rulec_hex *)evaluate(machine, expr);
}

/* Where a variable is, to be written. */
static inline void *locate_variable(Machine *machine, const IrVariable *variable) {
    void **slot = &machine->variables[variable->index];
    if (!*slot) *slot = stack_take_value(&machine->variable_memory, variable->type);
    return *slot;
}

static inline void *locate(Machine *machine, const IrExpr *place) {
    if (place->kind == IR_VARIABLE) return locate_variable(machine, place->variable);
    return rulec_at(evaluate(machine, place), 0);
}

/* ---- statement.c ---- */

void store_value(Machine *machine, const IrStmt *stmt, void *place, const IrExpr *expr);
void clear_list(const Type *type, void *list);
void append_to_list(Machine *machine, const IrStmt *stmt, void *list, const void *items, int32_t count);
void run_append(Machine *machine, const IrStmt *stmt);
void run_sort(Machine *machine, const IrStmt *stmt);
void run_roll(Machine *machine, const IrStmt *stmt);
void run_choose(Machine *machine, const IrStmt *stmt);
void run_situation(Machine *machine, const IrStmt *stmt);
_Noreturn void run_fault(Machine *machine, const IrStmt *stmt);
void run_trace(Machine *machine, const IrStmt *stmt);

/* ---- control.c ---- */

void run_block(Machine *machine, const IrBlock *block);
/* Room for a function's variables, of which the caller points the parameters at their arguments. */
void **new_variables(Machine *machine, const IrFunction *function);
/* Leaves in the scratch memory only what the result and the `var` arguments need. */
void run_function(Machine *machine, const IrFunction *function, void **variables, void *result);

/* ---- hexes.c ---- */

void run_hex_list(Machine *machine, const IrStmt *stmt);

typedef struct Search Search;

/* It lies among the statement's temporaries. */
Search *search_begin(Machine *machine, const IrStmt *stmt);
/* True if the statement's body must now be run, for the cost of a step. False once the result is stored. */
bool search_advance(Machine *machine, const IrStmt *stmt, Search *search);

#endif
