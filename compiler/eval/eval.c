/* eval.c: the ways into the evaluator: constants, and the entries of a ruleset. */
#include "compiler/eval/eval.h"

#include "compiler/base/alphabet.h"
#include "compiler/eval/machine.h"
#include "compiler/ir/boards.h"
#include "runtime/admit.h"
#include <stdlib.h>
#include <string.h>

/* ---- Constants ---- */

/* Copies only what has meaning into `to`, which is zeroed, with any items in the arena. */
static void copy_canonical(Arena *arena, const Type *type, void *to, const void *from) {
    if (type->kind == RULEC_SET) memcpy(to, from, rulec_set_bytes(type));
    switch (type->kind) {
    case RULEC_SET:
    case RULEC_RECORD:
        for (int i = 0; i < type->count; i++) {
            const Field *field = &type->fields[i];
            copy_canonical(arena, field->type, rulec_at(to, field->offset), rulec_at(from, field->offset));
        }
        return;
    case RULEC_DICE: memcpy(to, from, offsetof(rulec_dice, fudge) + sizeof(bool)); return;
    case RULEC_LIST: {
        int32_t count = rulec_count(type, from);
        *(rulec_list *)to = (rulec_list){count ? arena_array(arena, (size_t)count, type->item->size) : NULL, count, 0};
        break;
    }
    case RULEC_BOUNDED: *(int32_t *)to = rulec_count(type, from); break;
    case RULEC_OPTIONAL: *(bool *)to = rulec_count(type, from); break;
    case RULEC_PER: break;
    default: memcpy(to, from, type->size); return;
    }
    for (int32_t i = 0; i < rulec_count(type, from); i++) {
        copy_canonical(arena, type->item, rulec_item(type, to, i), rulec_item(type, from, i));
    }
}

typedef struct {
    Arena *arena;
    const IrFunction *function;
    void **value;
} Constant;

static void run_constant(Machine *machine, const void *argument) {
    const Constant *constant = argument;
    const IrFunction *function = constant->function;
    const Type *type = function->result;
    void *value = stack_take_value(&machine->variable_memory, type);
    run_function(machine, function, new_variables(machine, function), value);
    *constant->value = arena_alloc(constant->arena, type->size);
    copy_canonical(constant->arena, type, *constant->value, value);
}

static bool try_constant(const IrProgram *program, rulec_context *context, const Constant *constant, Span *span) {
    Machine machine;
    machine_start(&machine, program, context);
    bool worked = machine_try(&machine, run_constant, constant);
    if (!worked) *span = machine.fault_span;
    machine_free(&machine);
    return worked;
}

const void *eval_constant(Workspace *workspace, const IrProgram *program, const IrFunction *function) {
    void *value = NULL;
    const Constant constant = {workspace->arena, function, &value};
    rulec_context context;
    scratch_start(&context, FIRST_SCRATCH);
    Span span = function->span;
    while (!try_constant(program, &context, &constant, &span) && scratch_restart(&context, program)) continue;
    heap_free(context.scratch);
    if (value) return value;
    if (context.fault.status == RULEC_STOPPED) span = function->span;
    Diag *diag = diag_error(workspace->diags, span, "%s", context.fault.message);
    Span whole = function->span;
    if (whole.source && (span.source != whole.source || span.start < whole.start || span.end > whole.end)) {
        diag_note(diag, whole, "while this was being worked out");
    }
    return NULL;
}

/* ---- Entries ---- */

typedef struct {
    const IrProgram *program;
    const IrFunction *function;
    int file; /* The place of its file, in the order read. */
} Callee;

typedef struct {
    const rulec_entry *entry;
    void *frame;
} Call;

/* The rules run on a copy of the caller's frame, which is written only when nothing more can fail. */
static void run_entry(Machine *machine, const void *argument) {
    const Call *call = argument;
    const IrFunction *function = ((const Callee *)call->entry->data)->function;
    const Type *type = function->frame;
    rulec_context *context = machine->context;
    size_t mark = context->scratch_used;

    void *frame = stack_take(&machine->variable_memory, type->size), *result = NULL;
    must(machine, &function->span, rulec_admit_frame(context, call->entry, frame, call->frame));
    void **variables = new_variables(machine, function);
    rulec_value *outcome = stack_take(&machine->variable_memory, (size_t)type->count * sizeof *outcome);
    int32_t count = 0;
    for (int i = 0; i < type->count; i++) {
        const Field *field = &type->fields[i];
        void *value = rulec_at(frame, field->offset);
        if (i < function->parameter_count) {
            variables[i] = value;
        } else {
            result = memset(value, 0, field->type->size);
        }
        if (field->changes || result) outcome[count++] = (rulec_value){field->type, value};
    }
    run_function(machine, function, variables, result);

    must(machine, &function->span, rulec_give_back(context, NULL, mark, outcome, count));
    for (int32_t i = 0; i < count; i++) {
        size_t offset = (size_t)((const char *)outcome[i].data - (const char *)frame);
        memcpy(rulec_at(call->frame, offset), outcome[i].data, outcome[i].type->size);
    }
}

static rulec_status call_entry(rulec_context *context, const rulec_entry *entry, void *frame) {
    size_t mark = context->scratch_used;
    Machine machine;
    machine_start(&machine, ((const Callee *)entry->data)->program, context);
    bool worked = machine_try(&machine, run_entry, &(Call){entry, frame});
    machine_free(&machine);
    if (worked) return RULEC_OK;
    context->scratch_used = mark;
    return context->fault.status;
}

static int file_place(const Workspace *workspace, Span span) {
    int place = 0;
    while (place < workspace->files.count &&
           (!span.source || strcmp(workspace->files.items[place]->path, span.source->path) != 0)) {
        place++;
    }
    return place;
}

static int compare_callees(const void *a, const void *b) {
    const Callee *left = a, *right = b;
    if (left->file != right->file) return rulec_order(left->file, right->file);
    int order = rulec_order(left->function->span.start, right->function->span.start);
    return order ? order : rulec_order(left->function->index, right->function->index);
}

const rulec_ruleset *eval_ruleset(Workspace *workspace, const IrProgram *program) {
    Callee *callees = NEW_ARRAY(workspace->arena, Callee, program->functions.count);
    int count = 0;
    FOR_EACH(function, program->functions) {
        if ((*function)->is_public)
            callees[count++] = (Callee){program, *function, file_place(workspace, (*function)->span)};
    }
    qsort(callees, (size_t)count, sizeof *callees, compare_callees);

    const IrBoards *boards = ir_boards(workspace->arena, program);
    rulec_entry *entries = NEW_ARRAY(workspace->arena, rulec_entry, count);
    for (int i = 0; i < count; i++) {
        const IrFunction *function = callees[i].function;
        entries[i] = (rulec_entry){
            .name = function->name,
            .doc = function->doc,
            .kind = function->kind,
            .place = ir_place(program, function->span),
            .frame = function->frame,
            .parameter_count = function->parameter_count,
            .rolls = function->rolls,
            .chooses = function->chooses,
            .call = call_entry,
            .data = &callees[i],
            .boards = boards[function->index].items,
            .board_count = boards[function->index].count,
            .played = function->played,
            .seen = function->seen,
        };
    }
    rulec_ruleset *ruleset = NEW(workspace->arena, rulec_ruleset);
    *ruleset = (rulec_ruleset){
        .name = program->name,
        .doc = program->doc,
        .hash = program->hash,
        .layout = program->layout,
        .types = program->types.items,
        .type_count = program->types.count,
        .entries = entries,
        .entry_count = count,
        .alphabet = &unicode_alphabet,
    };
    return ruleset;
}
