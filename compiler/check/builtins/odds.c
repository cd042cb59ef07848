/* odds.c: the built-ins of questions. `probability` and `mean`, in an example, each make a function for the solver to
 * measure. `before` is for `--of` and `--given`. */
#include "compiler/check/builtins/call.h"

#include "compiler/check/declarations/declarations.h"

/* Gives `inner` each variable that is in scope in `outer`, as a parameter that `measure` passes. */
static Field *capture(Body *inner, const Body *outer, IrStmt *measure) {
    VECTOR(const Binding *) visible = {0};
    for (const Binding *binding = outer->innermost; binding; binding = binding->outer) {
        if (find_binding(outer, binding->name) == binding) PUSH(inner->arena, visible, binding);
    }
    Field *parameters = NEW_ARRAY(inner->arena, Field, visible.count + 1);
    FOR_EACH(each, visible) {
        const Binding *binding = *each;
        const Type *type = binding->variable ? binding->variable->type : NULL;
        if (!body_declare(inner, (Name){binding->name, binding->span}, BINDING_PARAMETER, type)) continue;
        inner->innermost->id = binding->id; /* What tests have shown of it still stands. */
        parameters[inner->function->parameter_count++] = (Field){.name = binding->name, .type = type};
        PUSH(inner->arena, measure->operands, ir_read(inner->arena, binding->variable, measure->span));
    }
    /* The measured expression changes only copies. */
    FOR_EACH(each, visible) {
        const Binding *binding = *each, *parameter = find_binding(inner, binding->name);
        if (binding->kind != BINDING_VAR || !binding->variable) continue;
        body_declare_as(inner, (Name){binding->name, binding->span}, BINDING_VAR,
                        ir_read(inner->arena, parameter->variable, binding->span));
    }
    FOR_EACH(path, outer->present) {
        PUSH(inner->arena, inner->present, *path);
        map_put(inner->arena, &inner->present_paths, *path, *path);
    }
    return parameters;
}

static const IrExpr *lower_measured(const Call *call) {
    Body *body = call->body;
    if (!body->is_example) {
        diag_hint(body_fail(body, call->span, "`%s` is only for the statements of an `example`", call->name),
                  "from the command line, use `rulec odds`");
        return NULL;
    }
    Body inner;
    body_begin(&inner, body->checker,
               arena_printf(body->arena, "%s.%d", call->name, body->checker->program->functions.count), call->span);
    IrStmt *measure = body_statement(body, IR_MEAN, call->span,
                                     body_temporary(body, call->name, &type_number, call->span), NULL, NULL);
    Field *parameters = capture(&inner, body, measure);
    const AstExpr *written = call->arguments[0];
    const IrExpr *value = call->variant ? lower_condition(&inner, written) : lower_number(&inner, written);
    if (!value || inner.broken) return NULL;

    inner.function->kind = RULEC_FORMULA;
    inner.function->is_public = body->checker->options->is_tuned;
    inner.function->result = plain_type(body, value->type);
    body_emit_return(&inner, value, call->span);
    add_function(body->checker, inner.function, parameters);
    measure->function = inner.function;
    PUSH(body->arena, *body->block, measure);
    return measure->place;
}

/* The expression, with each `var` parameter standing for what was passed in. */
static const IrExpr *lower_before(const Call *call) {
    Body *body = call->body;
    if (!body->earlier) {
        diag_hint(
            body_fail(body, call->span, "`before` is only for a question about an outcome, in `--of` or `--given`"),
            "in rules, keep the earlier value with `let`");
        return NULL;
    }
    body->earlier->is_used = true;
    const Binding *result = find_binding(body, "result");
    int reads = result ? result->reads : 0;
    Scope scope = scope_begin(body);
    FOR_EACH(value, body->earlier->values) {
        const Binding *parameter = value->parameter;
        if (find_binding(body, parameter->name) == parameter)
            body_declare_as(body, (Name){parameter->name, call->span}, BINDING_LET, value->copy);
    }
    const IrExpr *value = lower(body, call->arguments[0], call->hint);
    scope_end(body, scope);
    if (!result || result->reads == reads || result->variable->index < body->function->parameter_count) return value;
    body_fail(body, call->span, "there is no `result` before the call");
    return NULL;
}

const Builtin odds_builtins[] = {
    {"probability", "c", lower_measured, true},
    {"mean", "e", lower_measured, false},
    {"before", "e", lower_before, 0},
    {0},
};
