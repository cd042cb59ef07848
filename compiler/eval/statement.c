/* statement.c: the statements that run no other. Those that do are in control.c. */
#include "compiler/eval/example.h"
#include "runtime/choice.h"
#include "runtime/dice.h"
#include "runtime/sort.h"

#define A (stmt->operands.items[0])
#define B (stmt->operands.items[1])

/* The operands from `first` on, with room for one more. */
static rulec_value *evaluate_values(Machine *machine, const IrStmt *stmt, int first) {
    int count = stmt->operands.count - first;
    rulec_value *values = stack_take(&machine->temporaries, (size_t)(count + 1) * sizeof *values);
    for (int i = 0; i < count; i++) {
        const IrExpr *operand = stmt->operands.items[first + i];
        values[i] = (rulec_value){operand->type, evaluate(machine, operand)};
        if (operand->shows_name)
            values[i].type = rulec_name_type(operand->type, stack_take(&machine->temporaries, sizeof(Type)));
        if (machine->example) values[i] = example_printable(machine->example, values[i]);
    }
    return values;
}

/* ---- Variables and lists ---- */

void store_value(Machine *machine, const IrStmt *stmt, void *place, const IrExpr *expr) {
    if (rulec_is_scalar(expr->type)) {
        rulec_store(expr->type, place, evaluate_scalar(machine, expr));
    } else {
        must(machine, &stmt->span, rulec_copy(machine->context, NULL, expr->type, place, evaluate(machine, expr)));
    }
}

void clear_list(const Type *type, void *list) {
    *(type->kind == RULEC_LIST ? &((rulec_list *)list)->count : (int32_t *)list) = 0;
}

void append_to_list(Machine *machine, const IrStmt *stmt, void *list, const void *items, int32_t count) {
    must(machine, &stmt->span, rulec_append(machine->context, NULL, stmt->text, stmt->place->type, list, items, count));
}

void run_append(Machine *machine, const IrStmt *stmt) {
    void *list = locate(machine, stmt->place);
    const void *added = evaluate(machine, A);
    if (stmt->kind == IR_PUSH) {
        append_to_list(machine, stmt, list, added, 1);
    } else {
        append_to_list(machine, stmt, list, rulec_items(A->type, added), rulec_count(A->type, added));
    }
}

void run_sort(Machine *machine, const IrStmt *stmt) {
    const Type *type = stmt->place->type;
    void *list = locate(machine, stmt->place), *keys = rulec_items(A->type, evaluate(machine, A));
    int32_t count = rulec_count(type, list);
    if (machine->example && A->type->item->kind == RULEC_NUMBER) example_rank(machine, keys, count);
    rulec_sort(rulec_items(type, list), type->item->size, A->type->item, keys, count);
}

/* ---- Dice and choices ---- */

void run_roll(Machine *machine, const IrStmt *stmt) {
    int32_t *result = locate(machine, stmt->place);
    rulec_context *context = machine->context;
    const rulec_place *at = context->trace ? machine_place(machine, stmt) : NULL;
    must(machine, &stmt->span,
         stmt->kind == IR_DIE ? rulec_roll_die(context, at, evaluate_int(machine, A), result)
                              : rulec_roll(context, at, *(const rulec_dice *)evaluate(machine, A), result));
}

void run_choose(Machine *machine, const IrStmt *stmt) {
    void *answer = locate(machine, stmt->place);
    const void *options = evaluate(machine, A);
    rulec_offer offer = {.prompt = stmt->text, .type = A->type->item, .secret = stmt->is_secret};
    offer.value_count = stmt->operands.count - 2 - stmt->has_chooser;
    offer.options = rulec_items(A->type, options);
    offer.option_count = rulec_count(A->type, options);
    offer.standing = evaluate(machine, B);
    offer.values = evaluate_values(machine, stmt, 2);
    if (stmt->has_chooser) offer.by = offer.values[offer.value_count];
    const rulec_place *at = machine->context->trace || machine->context->choose ? machine_place(machine, stmt) : NULL;
    if (stmt->by_place) {
        must(machine, &stmt->span,
             rulec_ask_place(machine->context, at, &offer, *(const int32_t *)offer.standing, answer));
        return;
    }
    int32_t chosen = 0;
    must(machine, &stmt->span,
         rulec_choose(machine->context, at, machine->program->layout, &offer, &chosen) &&
             rulec_copy(machine->context, NULL, offer.type, answer, rulec_item(A->type, options, chosen)));
}

void run_situation(Machine *machine, const IrStmt *stmt) {
    rulec_watcher *watcher = machine->context->watcher;
    watcher->see(watcher, stmt->mark, evaluate_values(machine, stmt, 0), stmt->operands.count);
}

/* ---- Messages ---- */

_Noreturn void run_fault(Machine *machine, const IrStmt *stmt) {
    rulec_fault_message(fault_of(machine), NULL, stmt->status, machine->program->layout, stmt->text,
                        evaluate_values(machine, stmt, 0), stmt->operands.count);
    machine_fail(machine, stmt->span);
}

void run_trace(Machine *machine, const IrStmt *stmt) {
    rulec_trace(machine->context, machine_place(machine, stmt), stmt->event, stmt->text,
                evaluate_values(machine, stmt, 0), stmt->operands.count);
}
