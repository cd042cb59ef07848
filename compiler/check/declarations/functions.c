/* functions.c: resolvers, formulas, modifiers and tables, each of which becomes a function. */
#include "compiler/check/declarations/declarations.h"

#include "compiler/check/ambiguities/ambiguities.h"
#include "compiler/check/expressions/expressions.h"
#include "compiler/check/modifiers/modifiers.h"
#include "compiler/check/statements/statements.h"
#include <string.h>

/* The most calls that one pass through a block can lead to, with each loop taken once. */
static int64_t count_calls(const Checker *checker, IrBlock block) {
    int64_t calls = 0;
    FOR_EACH(each, block) {
        const IrStmt *statement = *each;
        int64_t yes = count_calls(checker, statement->body), no = count_calls(checker, statement->otherwise);
        calls += count_calls(checker, statement->head) + (yes > no ? yes : no);
        if (statement->kind == IR_CALL) calls += 1 + checker->calls.items[statement->function->index];
    }
    return calls;
}

bool add_function(Checker *checker, IrFunction *function, Field *parameters) {
    /* Calls are not steps, so calls that double at each depth would otherwise run for ever. */
    int64_t calls = count_calls(checker, function->body);
    if (calls > MOST_CALLS && !checker->diags->error_count)
        diag_error(checker->diags, function->span, "`%s` can lead to more calls than the limit of 100,000,000",
                   function->name);
    PUSH(checker->arena, checker->calls, calls > MOST_CALLS ? 0 : calls);

    if (function->chooses && !checker->diags->error_count) mark_situations(checker, function);
    int count = function->parameter_count;
    if (function->result) parameters[count++] = (Field){.name = "result", .type = function->result};
    function->frame = type_record(checker->arena, function->name, parameters, count);
    function->index = checker->program->functions.count;
    PUSH(checker->arena, checker->program->functions, function);
    return calls <= MOST_CALLS;
}

/* False if a type is unknown. The body can be checked all the same. */
static bool declare_parameters(Body *body, const AstDecl *decl, Meaning *meaning) {
    Checker *checker = body->checker;
    meaning->written_fields.count = 0;
    FOR_EACH(written, decl->fields) PUSH(body->arena, meaning->written_fields, written);
    meaning->fields = resolve_fields(checker, meaning->written_fields.items, decl->fields.count, 1);
    bool known = true;
    for (int i = 0; i < decl->fields.count; i++) {
        const AstField *written = &decl->fields.items[i];
        Field *field = &meaning->fields[i];

        if (written->is_var && decl->kind != DECL_RESOLVER) {
            diag_hint(body_fail(body, written->name.span, "a %s cannot change its parameters", decl_word(decl->kind)),
                      "take out `var`, or make `%s` a resolver", decl->name.text);
            field->changes = false;
        } else if (written->is_var && field->type && is_board(field->type)) {
            diag_hint(body_fail(body, written->name.span, "rules cannot change a board"), "take out `var`");
        } else if (written->is_var && decl->type && strcmp(field->name, "result") == 0) {
            diag_hint(body_fail(body, written->name.span, "the outcome would have two parts named `result`"),
                      "give this parameter another name");
        }
        const IrExpr *initial =
            written->initial && field->type ? constant_as(checker, written->initial, field->type, field->name) : NULL;
        field->initial = initial ? initial->value : NULL;
        known &= field->type && (initial || !written->initial);
        if (!body_declare(body, written->name, field->changes ? BINDING_VAR : BINDING_PARAMETER, field->type)) continue;
        body->innermost->is_percentage = written->initial && is_percentage(body, written->initial);
        body->function->variables.items[body->function->parameter_count++]->is_var = field->changes;
    }
    return known;
}

IrExprs read_parameters(Body *body) {
    IrExprs reads = {0};
    const IrFunction *function = body->function;
    for (int i = 0; i < function->parameter_count; i++)
        PUSH(body->arena, reads, ir_read(body->arena, function->variables.items[i], function->span));
    return reads;
}

/* Returns the value of a formula or modifier, whose type it becomes if none was declared. */
static void return_value(Body *body, const AstDecl *decl, const IrExpr *value) {
    IrFunction *function = body->function;
    if (!value || (decl->type && !function->result) ||
        !is_known(body, function->result ? function->result : value->type, value->span))
        return;
    if (!function->result) function->result = plain_type(body, value->type);
    const char *holder = arena_printf(body->arena, "the result of %s", decl->name.text);
    value = decl->value ? convert_written(body, decl->value, value, function->result, holder)
                        : body_convert(body, value, function->result, holder);
    if (value) body_emit_return(body, value, decl->name.span);
}

static void check_modifier(Body *body, const AstDecl *decl, Meaning *meaning) {
    const Type *result = body->function->result;
    if (decl->type && result && !is_numeric(result)) {
        diag_hint(
            body_fail(body, decl->type->span, "a modifier is a sum, so it cannot give %s", body_describe(body, result)),
            "make `%s` a formula", decl->name.text);
        return;
    }
    if (!decl->type) body->function->result = &type_int;
    return_value(body, decl, lower_modifier(body, result == &type_number, &meaning->likely));
}

static void check_resolver(Body *body, const AstDecl *decl) {
    Span end = {decl->span.source, decl->span.end - 1, decl->span.end};
    if (lower_block(body, decl->body)) return;
    if (!decl->type) {
        body_trace(body, RULEC_EVENT_LEAVE, end, body->function->name, NULL, 0);
    } else if (body->function->result) {
        Diag *diag =
            body_fail(body, decl->name.span, "`%s` can reach its end without giving a result", decl->name.text);
        diag_hint(diag, "end every path through it with `return` and %s", body_describe(body, body->function->result));
    }
}

static void check_table(Body *body, const Symbol *symbol, Meaning *meaning) {
    IrFunction *function = body->function;
    Span span = function->span;
    bool whole = function->result && complete_type(body->checker, function->result, span);
    for (int i = 0; i < function->parameter_count; i++)
        whole &= complete_type(body->checker, meaning->fields[i].type, span);
    const IrTable *table = whole
                               ? table_read(body->workspace, symbol->decls, meaning->fields, function->parameter_count,
                                            function->result, body->checker->program->layout)
                               : NULL;
    if (!table) {
        body_give_up(body);
        return;
    }
    function->table = table;
    IrExprs values = read_parameters(body);
    const IrExpr *row = body_spill(body, table_row(body->workspace, table, values.items, span), "row");
    IrExpr *results =
        ir_constant(body->arena, type_per(body->workspace, row->type, function->result), span, table->results);
    results->name = symbol->name;
    const IrExpr *result = item_of(body, results, row, span);
    PUSH(body->arena, values, row);
    PUSH(body->arena, values, result);
    body_trace(body, RULEC_EVENT_ROW, span, function->name, values.items, values.count);
    body_emit(body, IR_RETURN, span, NULL, result);
    if (function->result->kind == RULEC_INT)
        meaning->likely = bounds_of_column(table->results, sizeof(int32_t), row->type->count);
}

static void lower_function(Body *body, const Symbol *symbol, Meaning *meaning) {
    static const rulec_entry_kind kinds[] = {[DECL_RESOLVER] = RULEC_RESOLVER,
                                             [DECL_FORMULA] = RULEC_FORMULA,
                                             [DECL_MODIFIER] = RULEC_MODIFIER,
                                             [DECL_TABLE] = RULEC_TABLE,
                                             [DECL_GRID] = RULEC_TABLE};
    const AstDecl *decl = symbol->decls.items[0];
    IrFunction *function = body->function;
    function->kind = kinds[decl->kind];
    function->doc = decl->doc;
    function->is_public = map_get(&body->checker->rules->functions, decl->name.text) == symbol;
    bool callable = declare_parameters(body, decl, meaning);
    function->result = decl->type ? resolve_type(body->checker, decl->type) : NULL;
    meaning->likely = bounds_of_type(function->result ? function->result : &type_int);

    if (function->kind != RULEC_TABLE) {
        IrExprs parameters = read_parameters(body);
        body_trace(body, RULEC_EVENT_ENTER, function->span, function->name, parameters.items, parameters.count);
    }
    if (function->kind == RULEC_FORMULA) {
        const IrExpr *value = lower(body, decl->value, function->result);
        if (value) meaning->likely = likely_bounds(body, value);
        meaning->is_percentage = is_percentage(body, decl->value);
        return_value(body, decl, value);
    } else if (function->kind == RULEC_MODIFIER) {
        check_modifier(body, decl, meaning);
    } else if (function->kind == RULEC_RESOLVER) {
        check_resolver(body, decl);
        refuse_lost_changes(body);
        settle_decks(body);
    } else if (callable) {
        check_table(body, symbol, meaning);
    }

    callable &= function->result || (function->kind == RULEC_RESOLVER && !decl->type);
    meaning->failed |= body->broken || !callable;
    if (!callable) return;
    IrExprs parameters = read_parameters(body);
    meaning->changes = NEW_ARRAY(body->arena, const Change *, parameters.count);
    for (int i = 0; i < parameters.count; i++) meaning->changes[i] = changes_to(body, parameters.items[i]);
    meaning->failed |= !add_function(body->checker, function, meaning->fields);
    meaning->function = function;
}

static void check_function(Checker *checker, const Symbol *symbol) {
    Body body;
    body_begin(&body, checker, symbol->name, symbol->decls.items[0]->name.span);
    body.symbol = symbol;
    body.is_traced = true;
    lower_function(&body, symbol, meaning_of(checker, symbol));
}

const IrFunction *function_of(Checker *checker, const Symbol *symbol, Span use) {
    Meaning *meaning = meaning_of(checker, symbol);
    demand(checker, (Task){check_function, symbol, &meaning->progress}, use);
    return meaning->function;
}
