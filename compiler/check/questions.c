/* questions.c: functions made from expressions on the command line. */
#include "compiler/check/body.h"

#include "compiler/syntax/parse.h"

static const IrExpr *lower_text(Body *body, const char *origin, const char *text) {
    const AstExpr *written = parse_expression(body->workspace, origin, text);
    if (!written) return body_give_up(body);
    const IrExpr *value = lower(body, written, NULL);
    if (!value || !is_known(body, value->type, written->span)) return NULL;
    return body_convert(body, value, plain_type(body, value->type), "the result");
}

static void finish(Body *body, const IrExpr *value, Field *parameters) {
    if (!value) return;
    body->function->result = value->type;
    body->function->is_public = true;
    body_emit_return(body, value, value->span);
    add_function(body->checker, body->function, parameters);
}

/* Frees a function's name for the one that stands in for it. */
static void retire(Checker *checker, const char *name) {
    const IrFunction *found = ir_find_function(checker->program, name);
    if (!found) return;
    IrFunction *function = checker->program->functions.items[found->index];
    function->name = arena_printf(checker->arena, "%s.%d", name, function->index);
    function->is_public = false;
}

void check_bare_expression(Checker *checker, const char *text) {
    Body body;
    body_begin(&body, checker, "expression", (Span){0});
    body.function->kind = RULEC_FORMULA;
    body.is_traced = true;
    body_trace(&body, RULEC_EVENT_ENTER, (Span){0}, "expression", NULL, 0);
    const IrExpr *value = lower_text(&body, "expression", text);
    if (value) body.function->span = value->span;
    retire(checker, "expression");
    finish(&body, value, NEW(checker->arena, Field));
}

/* Takes the entry's parameters, calls it with them, and names its result. */
static Field *call_entry(Body *body, const IrFunction *entry) {
    IrFunction *function = body->function;
    Field *parameters = NEW_ARRAY(body->arena, Field, entry->parameter_count + 1);
    IrStmt *call = body_emit(body, IR_CALL, entry->span, NULL, NULL);
    call->function = entry;
    for (int i = 0; i < entry->parameter_count; i++) {
        Field *field = &parameters[i];
        *field = entry->frame->fields[i];
        PUSH(body->arena, call->operands,
             body_declare(body, (Name){field->name, entry->span}, BINDING_PARAMETER, field->type));
        function->variables.items[function->parameter_count++]->is_var = field->changes;
    }
    if (entry->result)
        call->place = body_declare(body, (Name){"result", entry->span}, BINDING_PARAMETER, entry->result);
    function->kind = entry->kind == RULEC_TABLE ? RULEC_FORMULA : entry->kind;
    function->doc = entry->doc;
    function->rolls = entry->rolls;
    function->chooses = entry->chooses;
    return parameters;
}

/* A list in a record needs a bound, so an answer that has none is given one. */
static const IrExpr *as_field(Body *body, const IrExpr *answer, const char *name) {
    enum { MOST_ITEMS = 256 };
    const Type *type = answer->type, *list = without_optional(type);
    if (type->kind == RULEC_MAP || type->kind == RULEC_EDGES ||
        (list->kind == RULEC_LIST && type_owns_items(list->item))) {
        body_fail(body, answer->span, "outcomes cannot be told apart by %s", body_describe(body, type));
        return NULL;
    }
    if (list->kind != RULEC_LIST) return answer;
    const Type *bounded = type_bounded(body->workspace, list->item, MOST_ITEMS);
    return body_convert(body, answer, list == type ? bounded : type_optional(body->workspace, bounded), name);
}

void check_asked(Checker *checker) {
    const CompileOptions *options = checker->options;
    const IrFunction *entry = options->entry ? ir_find_function(checker->program, options->entry) : NULL;
    if (!entry || !options->asked.count || checker->diags->error_count) return;

    Body body;
    body_begin(&body, checker, entry->name, entry->span);
    Field *parameters = call_entry(&body, entry);
    body.no_dice = "a question about an outcome";
    int count = options->asked.count;
    Field *fields = NEW_ARRAY(checker->arena, Field, count);
    const IrExpr **answers = NEW_ARRAY(checker->arena, const IrExpr *, count);
    for (int i = 0; i < count; i++) {
        const Asked *asked = &options->asked.items[i];
        const IrExpr *answer = lower_text(&body, "question", asked->expression);
        answers[i] = answer ? body_share(&body, as_field(&body, answer, asked->name), "answer") : NULL;
        fields[i] = (Field){.name = asked->name, .type = answers[i] ? answers[i]->type : NULL};
    }
    if (body.broken) return;
    const Type *record = type_record(checker->arena, "Outcome.asked", fields, count);
    retire(checker, options->entry);
    finish(&body, body_make(&body, record, entry->span, answers, count), parameters);
}
