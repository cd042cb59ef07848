/* example.c: the statements that only an example has, and the report of one that fails. */
#include "compiler/eval/example.h"

#include "compiler/base/alphabet.h"
#include "compiler/base/label.h"
#include "compiler/eval/exact.h"
#include "compiler/eval/examples.h"
#include "compiler/eval/script.h"
#include "runtime/number.h"
#include <string.h>

struct Example {
    Tester *tester;
    Arena *arena; /* Lasts as long as the run. */
    const IrFunction *function;
    VECTOR(ScriptedFace) faces;
    VECTOR(const char *) choices;
    Script script;
    Span faces_span, choices_span; /* The latest statement of each kind. */
    Span call_span;                /* The call that is running, if there is one. */
    uint64_t steps;                /* The example's own, while that call runs. */
    Fractions fractions;
    bool has_mean;
    Map failures; /* The statements that have failed, so that one in a loop is reported once. */
};

/* ---- Reports ---- */

static const char *write_value(Example *example, const Type *type, const void *value, bool is_brief) {
    enum { ROOM = 800 };
    rulec_text text = rulec_text_start(arena_alloc(example->arena, ROOM), ROOM, example->tester->program->layout);
    text.brief = is_brief;
    exact_write(&text, type, value);
    return rulec_text_end(&text);
}

static const char *show(Example *example, const Type *type, const void *value) {
    const LargeFraction *large = type->kind == RULEC_NUMBER ? large_fraction(*(const rulec_number *)value) : NULL;
    const char *shown = large ? large->text : write_value(example, type, value, false);
    if (type->kind != RULEC_NUMBER || !strchr(shown, '/')) return shown;
    double near = exact_approximate(*(const rulec_number *)value);
    return strlen(shown) > 200 ? arena_printf(example->arena, "about %.15g", near)
                               : arena_printf(example->arena, "%s (about %.6g)", shown, near);
}

/* The runtime cannot write a large fraction, so it is given the text as the one label of an enum. */
rulec_value example_printable(Example *example, rulec_value value) {
    if (!example->fractions.all.count || !exact_find_large(value.type, value.data)) return value;
    const char **label = NEW(example->arena, const char *);
    *label = write_value(example, value.type, value.data, true);
    return (rulec_value){type_enum(example->arena, "text", label, 1), NEW(example->arena, int64_t)};
}

/* NULL if the statement has failed before. */
static Diag *report(Example *example, const IrStmt *stmt, const char *why) {
    if (map_get_bytes(&example->failures, &stmt, sizeof stmt)) return NULL;
    map_put_bytes(example->arena, &example->failures, &stmt, sizeof stmt, stmt);
    return diag_error(example->tester->workspace->diags, stmt->span, "the example \"%s\" fails: %s",
                      example->function->name, why);
}

/* Hints at the first part in which two values differ. `path` leads to them. */
static void hint_difference(Example *example, Diag *diag, const char *path, const Type *type, const void *a,
                            const void *b) {
    Arena *arena = example->arena;
    for (int i = 0; type->kind == RULEC_RECORD && i < type->count; i++) {
        const Field *field = &type->fields[i];
        const void *left = rulec_at(a, field->offset), *right = rulec_at(b, field->offset);
        if (rulec_equal(field->type, left, right)) continue;
        hint_difference(example, diag, arena_printf(arena, "%s.%s", path, field->name), field->type, left, right);
        return;
    }
    bool has_items = type_is_list(type) || type->kind == RULEC_PER;
    for (int i = 0; has_items && i < rulec_count(type, a) && i < rulec_count(type, b); i++) {
        if (rulec_equal(type->item, rulec_item(type, a, i), rulec_item(type, b, i))) continue;
        path = type->key ? arena_printf(arena, "%s[%s]", path, type->key->labels[i])
                         : arena_printf(arena, "%s[%d]", path, i + 1);
        hint_difference(example, diag, path, type->item, rulec_item(type, a, i), rulec_item(type, b, i));
        return;
    }
    if (!*path) return;
    diag_hint(diag, "they first differ at `%s`: %s against %s", path, show(example, type, a), show(example, type, b));
}

/* A side that is written as its own value needs no words. */
static const char *describe_side(Example *example, const IrExpr *side, const char *which, const void *value) {
    const char *shown = show(example, side->type, value);
    if (!side->span.source) return arena_printf(example->arena, "the %s side is %s", which, shown);
    const char *written = span_text(example->arena, side->span);
    if (strcmp(label_fold(example->arena, written), label_fold(example->arena, shown)) == 0) return NULL;
    if (strlen(written) > 60) return arena_printf(example->arena, "the %s side is %s", which, shown);
    return arena_printf(example->arena, "`%s` is %s", written, shown);
}

static void run_expect(Machine *machine, const IrStmt *stmt) {
    Example *example = machine->example;
    const IrExpr *const *operands = stmt->operands.items;
    if (example->tester->weigh) {
        example->tester->weigh(example->tester, stmt, example_shortfall(machine, operands[0], true));
        return;
    }
    if (evaluate_scalar(machine, operands[0])) return;
    if (stmt->operands.count < 3) {
        report(example, stmt, "this does not hold");
        return;
    }
    const void *a = evaluate(machine, operands[1]), *b = evaluate(machine, operands[2]);
    const char *left = describe_side(example, operands[1], "left", a);
    const char *right = describe_side(example, operands[2], "right", b);
    const char *why = left ? left : right;
    if (left && right) why = arena_printf(example->arena, "%s, and %s", left, right);
    Diag *diag = report(example, stmt, why ? why : "this does not hold");
    if (diag && operands[0]->kind == IR_EQUAL) hint_difference(example, diag, "", operands[1]->type, a, b);
}

static void report_fault(Example *example, const rulec_fault *fault, Span span) {
    Diag *diag = diag_error(example->tester->workspace->diags, span, "the example \"%s\" fails: %s",
                            example->function->name, fault->message);
    if (fault->status == RULEC_BAD_DICE && !example->faces.count) {
        diag_hint(diag, "say what the dice show before they are rolled, as in `dice 4, 2`, or ask for `probability`");
    }
    if (fault->status == RULEC_REFUSED && example->call_span.source) {
        diag_hint(diag, "if the action should be illegal, write `expect refused` before the call");
    }
    if (example->call_span.source) diag_note(diag, example->call_span, "the example called it from here");
}

/* ---- Dice and choices ---- */

static int32_t roll_from_script(rulec_context *context, int32_t sides, bool fudge) {
    return script_roll(&((Example *)context->user)->script, &context->fault, sides, fudge);
}

static void watch_for_faces(rulec_context *context, const rulec_event *event) {
    if (event->kind == RULEC_EVENT_FACES) rulec_keep_faces(&((Example *)context->user)->script.symbols, event);
}

static int32_t choose_from_script(rulec_context *context, const rulec_choice *choice) {
    return script_choose(&((Example *)context->user)->script, &context->fault, choice);
}

static void *allocate_for_reader(rulec_reader *reader, size_t size) { return arena_alloc(reader->user, size); }

static void add_faces(Machine *machine, const IrStmt *stmt) {
    Example *example = machine->example;
    for (int i = 0; i < stmt->operands.count; i++) {
        ScriptedFace face = {evaluate_int(machine, stmt->operands.items[i]), stmt->answers.items[i]};
        PUSH(example->arena, example->faces, face);
        if (face.label) machine->context->trace = watch_for_faces;
    }
    example->script.faces = example->faces.items;
    example->script.face_count = example->faces.count;
    example->faces_span = stmt->span;
}

static void add_choices(Example *example, const IrStmt *stmt) {
    FOR_EACH(answer, stmt->answers) PUSH(example->arena, example->choices, *answer);
    example->script.choices = example->choices.items;
    example->script.choice_count = example->choices.count;
    example->choices_span = stmt->span;
}

/* ---- Calls ---- */

void example_begin_call(Machine *machine, const IrStmt *stmt) {
    machine->example->steps = machine->context->steps;
    machine->context->steps = 0;
    machine->example->call_span = stmt->span;
}

void example_end_call(Machine *machine) {
    machine->example->call_span = (Span){0};
    machine->context->steps = machine->example->steps;
}

static void run_body(Machine *machine, const void *stmt) { run_block(machine, &((const IrStmt *)stmt)->body); }

static void run_refused(Machine *machine, const IrStmt *stmt) {
    rulec_context *context = machine->context;
    Example *example = machine->example;
    const IrFunction *function = example->function;
    size_t mark = context->scratch_used;
    uint64_t steps = context->steps;
    void **saved = stack_take(&machine->temporaries, (size_t)function->variables.count * sizeof *saved);
    for (int i = 0; i < function->variables.count; i++) {
        const Type *type = function->variables.items[i]->type;
        saved[i] = machine->variables[i] ? stack_take_value(&machine->temporaries, type) : NULL;
        must(machine, &stmt->span, !saved[i] || rulec_copy(context, NULL, type, saved[i], machine->variables[i]));
    }
    Stack variable_memory = machine->variable_memory;
    if (machine_try(machine, run_body, stmt)) {
        report(example, stmt, "no `require` refused this");
    } else if (context->fault.status != RULEC_REFUSED) {
        machine_fail(machine, machine->fault_span);
    }
    example->call_span = (Span){0};
    machine->variable_memory = variable_memory;
    for (int i = 0; i < function->variables.count; i++) {
        const Type *type = function->variables.items[i]->type;
        if (saved[i]) {
            must(machine, &stmt->span, rulec_copy(context, NULL, type, machine->variables[i], saved[i]));
            mark = rulec_scratch_floor(context, mark, type, machine->variables[i]);
        } else {
            machine->variables[i] = NULL;
        }
    }
    context->scratch_used = mark;
    context->steps = steps;
}

/* ---- Exact numbers ---- */

/* What is measured is given every variable in sight, and begins by copying those that can change. */
static bool makes_use_of(const IrFunction *function, const IrBlock *block, const IrVariable *variable) {
    FOR_EACH(item, *block) {
        const IrStmt *stmt = *item;
        bool writes_whole = stmt->place && stmt->place->kind == IR_VARIABLE;
        if (stmt->place && !writes_whole && ir_mentions(stmt->place, variable)) return true;
        FOR_EACH(operand, stmt->operands) {
            if (!ir_mentions(*operand, variable)) continue;
            bool copies_argument = stmt->kind == IR_ASSIGN && writes_whole && (*operand)->kind == IR_VARIABLE &&
                                   variable->index < function->parameter_count;
            if (!copies_argument || makes_use_of(function, &function->body, stmt->place->variable)) return true;
        }
        if (makes_use_of(function, &stmt->head, variable) || makes_use_of(function, &stmt->body, variable) ||
            makes_use_of(function, &stmt->otherwise, variable)) {
            return true;
        }
    }
    return false;
}

/* The solver knows nothing of large fractions, so one that makes no difference becomes 0. */
static const void *frame_for_solver(Machine *machine, const IrStmt *stmt) {
    const IrFunction *function = stmt->function;
    void *frame = memset(stack_take(&machine->temporaries, function->frame->size), 0, function->frame->size);
    for (int i = 0; i < stmt->operands.count; i++) {
        const Type *type = function->frame->fields[i].type;
        void *argument = rulec_at(frame, function->frame->fields[i].offset);
        must(machine, &stmt->span,
             rulec_copy(machine->context, NULL, type, argument, evaluate(machine, stmt->operands.items[i])));
        if (makes_use_of(function, &function->body, function->variables.items[i])) {
            example_forbid_large(machine, &stmt->span, type, argument);
        }
        for (rulec_number *large; (large = exact_find_large(type, argument));) *large = rulec_whole(0);
    }
    return frame;
}

static void run_mean(Machine *machine, const IrStmt *stmt) {
    Example *example = machine->example;
    rulec_number *result = locate(machine, stmt->place);
    size_t mark = machine->context->scratch_used;
    const void *frame = frame_for_solver(machine, stmt);
    mpq_t mean;
    mpq_init(mean);
    rulec_fault *fault = fault_of(machine);
    rulec_status status = example->tester->mean(example->tester, stmt->function, frame, mean, fault);
    if (status == RULEC_OK) *result = exact_keep(&example->fractions, mean);
    mpq_clear(mean);
    machine->context->scratch_used = mark;
    example->has_mean = true;
    if (status == RULEC_OK) return;

    /* The solver knows a place only by its name, so that joins the message. */
    rulec_place where = fault->place, here = ir_place(machine->program, stmt->span);
    if (where.file && where.line && (where.line != here.line || strcmp(where.file, here.file) != 0)) {
        const char *message = arena_printf(example->arena, "%s (at %s:%d)", fault->message, where.file, where.line);
        rulec_fault_ints(fault, NULL, status, "$", message, 0, 0, 0);
    }
    machine_fail(machine, stmt->span);
}

/* Overflow is forgiven only where it may come of `probability` or `mean`: in the example itself, after one of them. */
rulec_number example_arithmetic(Machine *machine, const IrExpr *expr, rulec_number a, rulec_number b) {
    Example *example = machine->example;
    rulec_number result = {0, 1};
    bool is_exact = large_fraction(a) || large_fraction(b) || (example->has_mean && machine->depth == 1);
    must(machine, &expr->span, is_exact && exact_work(&example->fractions, fault_of(machine), expr, a, b, &result));
    return result;
}

void example_rank(Machine *machine, rulec_number *numbers, int32_t count) {
    bool has_large = false;
    for (int32_t i = 0; i < count; i++) has_large = has_large || large_fraction(numbers[i]);
    if (!has_large) return;
    rulec_number *ranks = stack_take(&machine->temporaries, (size_t)count * sizeof *ranks);
    for (int32_t i = 0; i < count; i++) {
        ranks[i] = rulec_whole(0);
        for (int32_t j = 0; j < count; j++) {
            ranks[i].numerator += exact_compare(numbers[j], numbers[i]) < 0;
        }
    }
    memcpy(numbers, ranks, (size_t)count * sizeof *ranks);
}

void example_forbid_large(Machine *machine, const Span *span, const Type *type, const void *value) {
    const rulec_number *large = machine->example->fractions.all.count ? exact_find_large(type, value) : NULL;
    if (!large) return;
    exact_fault(fault_of(machine), RULEC_OUT_OF_RANGE, "a number here must fit 64 bits, unlike #", *large, *large);
    machine_fail(machine, *span);
}

/* ---- Coverage ---- */

void example_reach_mark(Example *example, int mark) {
    if (example->tester->reached) example->tester->reached->marks[mark] = true;
}

void example_reach_row(Example *example, const IrTable *table, int32_t row) {
    Reached *reached = example->tester->reached;
    if (!reached) return;
    bool *rows = map_get_bytes(&reached->rows, &table, sizeof table);
    if (!rows) {
        Arena *arena = example->tester->workspace->arena;
        rows = NEW_ARRAY(arena, bool, table->row_type->count);
        map_put_bytes(arena, &reached->rows, &table, sizeof table, rows);
    }
    rows[row] = true;
}

/* ---- Running ---- */

void example_run(Machine *machine, const IrStmt *stmt) {
    switch (stmt->kind) {
    case IR_FACES: add_faces(machine, stmt); break;
    case IR_CHOICES: add_choices(machine->example, stmt); break;
    case IR_EXPECT: run_expect(machine, stmt); break;
    case IR_REFUSED: run_refused(machine, stmt); break;
    default: run_mean(machine, stmt); break;
    }
}

static void run_whole(Machine *machine, const void *function) {
    Example *example = machine->example;
    run_function(machine, function, new_variables(machine, function), NULL);
    if (script_finish(&example->script, fault_of(machine), NULL)) return;
    machine_fail(machine, fault_of(machine)->status == RULEC_BAD_DICE ? example->faces_span : example->choices_span);
}

typedef enum { EXAMPLE_PASSED, EXAMPLE_FAILED, EXAMPLE_FAULTED } Verdict;

static Verdict run_example(Tester *tester, const IrFunction *function, rulec_context *context) {
    Arena arena = heap_arena();
    rulec_reader reader = {.layout = tester->program->layout,
                           .user = &arena,
                           .allocate = allocate_for_reader,
                           .alphabet = &unicode_alphabet};
    Example example = {.tester = tester,
                       .arena = &arena,
                       .function = function,
                       .script = {.reader = &reader, .symbols.items.arena = &arena},
                       .fractions.arena = &arena};
    context->roll = roll_from_script;
    context->choose = choose_from_script;
    context->trace = NULL;
    context->user = &example;

    Machine machine;
    machine_start(&machine, tester->program, context);
    machine.example = &example;
    bool finished = machine_try(&machine, run_whole, function);
    if (!finished) report_fault(&example, &context->fault, machine.fault_span);
    machine_free(&machine);
    fractions_clear(&example.fractions);
    arena_free(&arena);
    context->user = NULL;
    if (!finished) return EXAMPLE_FAULTED;
    return example.failures.count ? EXAMPLE_FAILED : EXAMPLE_PASSED;
}

bool eval_example(Tester *tester, const IrFunction *function) {
    Diags *diags = tester->workspace->diags;
    const int reported = diags->all.count, errors = diags->error_count;
    rulec_context context;
    scratch_start(&context, FIRST_SCRATCH);
    Verdict verdict;
    while ((verdict = run_example(tester, function, &context)) == EXAMPLE_FAULTED &&
           scratch_restart(&context, tester->program)) {
        diags->all.count = reported;
        diags->error_count = errors;
    }
    heap_free(context.scratch);
    return verdict == EXAMPLE_PASSED;
}
