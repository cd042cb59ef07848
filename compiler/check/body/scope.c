/* scope.c: the variables in scope, and the optionals that tests have shown to hold a value. */
#include "compiler/check/body/body.h"

#include "compiler/check/index/index.h"
#include "toolkit/support/buffer.h"
#include <inttypes.h>
#include <string.h>

Scope scope_begin(const Body *body) { return (Scope){body->innermost, body->present.count}; }

void scope_end(Body *body, Scope scope) {
    for (; body->innermost != scope.innermost; body->innermost = body->innermost->outer)
        map_put(body->arena, &body->bindings, body->innermost->name, body->innermost->hidden);
    while (body->present.count > scope.present_count)
        map_put(body->arena, &body->present_paths, body->present.items[--body->present.count], NULL);
}

Binding *find_binding(const Body *body, const char *name) { return map_get(&body->bindings, name); }

const IrExpr *body_declare(Body *body, Name name, BindingKind kind, const Type *type) {
    Binding *binding = NEW(body->arena, Binding);
    *binding = (Binding){name.text,
                         name.span,
                         kind,
                         body->checker->binding_count++,
                         .outer = body->innermost,
                         .hidden = map_get(&body->bindings, name.text),
                         .block = body->block,
                         .original = body->original,
                         .declared = body->clock};
    body->innermost = binding;
    map_put(body->arena, &body->bindings, name.text, binding);
    if (!type) mention_variable(body, name, binding);
    if (!type) return body_give_up(body);

    const IrExpr *place = body_temporary(body, name.text, type, name.span);
    body->function->variables.items[place->variable->index]->is_temporary = false;
    facts_of(body, place)->is_mutable = kind == BINDING_VAR;
    binding->variable = place->variable;
    mention_variable(body, name, binding);
    return place;
}

const IrExpr *body_declare_as(Body *body, Name name, BindingKind kind, const IrExpr *value) {
    const IrExpr *place = body_declare(body, name, kind, value ? value->type : NULL);
    if (place) body_learn(body, place, value, false);
    body_assign(body, place, value);
    return place;
}

/* ---- Narrowing ---- */

/* Text that is the same for two expressions that are sure to have the same value; NULL for any other. */
static const char *path_of(Body *body, const AstExpr *written) {
    Buffer path = {.arena = body->arena};
    for (; ast_is_selection(written); written = written->left) {
        if (written->kind == AST_FIELD) buffer_printf(&path, "%s.", written->name.text);
        for (int i = 0; written->kind == AST_INDEX && i < written->items.count; i++) {
            const char *index = path_of(body, written->items.items[i]);
            if (!index) return NULL;
            buffer_printf(&path, "[%s]", index);
        }
    }
    const Binding *binding = written->kind == AST_NAME ? find_binding(body, written->name.text) : NULL;
    if (binding && binding->kind == BINDING_VAR) return NULL;
    if (binding)
        buffer_printf(&path, "#%d", binding->id);
    else if (written->kind == AST_NAME)
        buffer_add(&path, written->name.text);
    else if (written->kind == AST_TEXT)
        buffer_add(&path, label_fold(body->arena, written->name.text));
    else if (written->kind == AST_INT)
        buffer_printf(&path, "%" PRId64, written->number.numerator);
    else
        return NULL;
    return buffer_text(&path);
}

void body_assume(Body *body, const AstExpr *condition, bool outcome) {
    for (; ast_is_binary(condition, outcome ? OP_AND : OP_OR); condition = condition->left)
        body_assume(body, condition->right, outcome);
    if (condition->kind == AST_UNARY && condition->op == OP_NOT) body_assume(body, condition->left, !outcome);
    if (!ast_is_binary(condition, outcome ? OP_NOT_EQUAL : OP_EQUAL)) return;
    const char *path = NULL;
    if (condition->right->kind == AST_NOTHING) path = path_of(body, condition->left);
    if (condition->left->kind == AST_NOTHING) path = path_of(body, condition->right);
    if (!path || map_get(&body->present_paths, path)) return;
    PUSH(body->arena, body->present, path);
    map_put(body->arena, &body->present_paths, path, path);
}

const IrExpr *body_narrow(Body *body, const AstExpr *written, const IrExpr *value) {
    if (!value || value->type->kind != RULEC_OPTIONAL || !body->present.count) return value;
    const char *path = path_of(body, written);
    if (!path || !map_get(&body->present_paths, path)) return value;
    return body_node(body, IR_UNWRAP, value->type->item, value->span, value, NULL);
}

bool can_narrow(Body *body, const AstExpr *written) { return path_of(body, written) != NULL; }
