/* constants.c: values that are worked out while checking. */
#include "compiler/check/declarations/declarations.h"

#include "compiler/check/ambiguities/ambiguities.h"
#include "compiler/check/expressions/expressions.h"
#include "compiler/eval/eval.h"
#include <string.h>

const IrExpr *body_evaluate(Body *body, const IrExpr *value) {
    if (!value || body->broken) return NULL;
    IrFunction *function = body->function;
    if (value->kind == IR_CONSTANT && !function->body.count) return value;
    function->result = value->type;
    body_emit(body, IR_RETURN, value->span, NULL, value);
    if (body->checker->options->is_tuned) PUSH(body->arena, body->checker->program->evaluated, function);
    const void *result = eval_constant(body->workspace, body->checker->program, function);
    return result ? ir_constant(body->arena, value->type, value->span, result) : NULL;
}

const IrExpr *constant_as(Checker *checker, const AstExpr *written, const Type *type, const char *holder) {
    Body body;
    body_begin(&body, checker, holder, written->span);
    body.no_dice = "a default or a constant";
    return body_evaluate(&body, lower_as(&body, written, type, holder));
}

/* The first part of an expression that is more than arithmetic on literals and on other such constants. */
static const AstExpr *beyond_arithmetic(Checker *checker, const AstExpr *written) {
    while (written->kind == AST_BINARY && written->op >= OP_ADD) {
        const AstExpr *found = beyond_arithmetic(checker, written->right);
        if (found) return found;
        written = written->left;
    }
    switch (written->kind) {
    case AST_INT:
    case AST_NUMBER: return NULL;
    case AST_UNARY: return beyond_arithmetic(checker, written->left);
    case AST_NAME: {
        const Symbol *symbol = map_get(&checker->rules->constants, written->name.text);
        if (!symbol || !constant_of(checker, symbol, written->span)) return NULL;
        return meaning_of(checker, symbol)->is_arithmetic ? NULL : written;
    }
    case AST_CALL:
        if (written->left->kind != AST_NAME || map_get(&checker->rules->functions, written->left->name.text)) break;
        FOR_EACH(argument, written->arguments) {
            const AstExpr *found = beyond_arithmetic(checker, argument->value);
            if (found) return found;
        }
        return NULL;
    default: break;
    }
    return written;
}

bool constant_in_type(Checker *checker, const AstExpr *written, int32_t *value) {
    const AstExpr *beyond = beyond_arithmetic(checker, written);
    if (beyond) {
        Diag *diag =
            diag_error(checker->diags, beyond->span, "a type cannot use `%s`", span_text(checker->arena, beyond->span));
        diag_hint(diag, "a bound is whole-number arithmetic on figures, and on constants that are made the same way");
        return false;
    }
    const IrExpr *constant = constant_as(checker, written, &type_int, "a bound");
    if (constant) *value = (int32_t)ir_scalar_value(constant);
    return constant != NULL;
}

static const IrExpr *read_from_file(Checker *checker, const AstDecl *decl, const Type *type) {
    const AstRows *rows = &decl->rows.items[0];
    if (!type || !(is_board(type) || (type_is_list(type) && type->item->kind == RULEC_RECORD)) || !rows->path.text) {
        Diag *diag = diag_error(checker->diags, decl->name.span,
                                "only a `map`, `edges`, or a list of records or units is read from a file");
        diag_hint(diag, "write `const %s: map(Terrain) from ...`; a `unit` of one row keeps figures in a spreadsheet",
                  decl->name.text);
        return NULL;
    }
    if (!complete_type(checker, type, decl->name.span)) return NULL;
    const char *path = path_beside(checker->arena, decl->span.source->path, rows->path.text);
    const void *value =
        file_value_read(checker->workspace, path, rows, rows->path.span, type, checker->program->layout);
    return value ? ir_constant(checker->arena, type, decl->name.span, value) : NULL;
}

static const IrExpr *evaluate_constant(Checker *checker, const Symbol *symbol) {
    const AstDecl *decl = symbol->decls.items[0];
    const Type *type = decl->type ? resolve_type(checker, decl->type) : NULL;
    if (decl->type && !type) return NULL;
    if (!decl->value) return read_from_file(checker, decl, type);

    Body body;
    body_begin(&body, checker, symbol->name, decl->name.span);
    body.symbol = symbol;
    body.no_dice = "a constant";
    const IrExpr *value = type ? lower_as(&body, decl->value, type, symbol->name) : lower(&body, decl->value, NULL);
    if (!value || !is_known(&body, value->type, decl->value->span)) return NULL;
    meaning_of(checker, symbol)->is_percentage = is_percentage(&body, decl->value);
    value = body_evaluate(&body, value);
    if (value) meaning_of(checker, symbol)->is_arithmetic = !beyond_arithmetic(checker, decl->value);
    return value && type ? ir_constant(checker->arena, type, value->span, value->value) : value;
}

static void check_constant(Checker *checker, const Symbol *symbol) {
    const IrExpr *value = apply_set_to_constant(checker, symbol, evaluate_constant(checker, symbol));
    if (!value) return;
    /* A copy, so that no two constants share an address by which an emitter would know them. */
    const void *own = arena_copy(checker->arena, value->value, value->type->size);
    IrExpr *named = ir_constant(checker->arena, value->type, symbol->decls.items[0]->name.span, own);
    named->name = symbol->name;
    meaning_of(checker, symbol)->value = named;
}

const IrExpr *constant_of(Checker *checker, const Symbol *symbol, Span use) {
    Meaning *meaning = meaning_of(checker, symbol);
    demand(checker, (Task){check_constant, symbol, &meaning->progress}, use);
    return meaning->value;
}

/* ---- Open values ---- */

static bool holds_unit(const Type *type);

static bool has_unit_inside(const Type *type) {
    for (int i = 0; type->fields && i < type->count; i++)
        if (holds_unit(type->fields[i].type)) return true;
    return type->kind != RULEC_ENUM && type->item && holds_unit(type->item);
}

static bool holds_unit(const Type *type) { return type_is_unit(type) || has_unit_inside(type); }

const IrExpr *unless_open(Checker *checker, const Symbol *symbol, const IrExpr *constant) {
    if (!constant || !checker->options->open.count || type_owns_items(constant->type) || is_board(constant->type))
        return constant;
    /* A unit in it is a copy of a row that may be open. Unfolded, its use can be traced to that row. */
    bool is_open = symbol->kind == DECL_CONST ? holds_unit(constant->type) : has_unit_inside(constant->type->item);
    FOR_EACH(name, checker->options->open) is_open |= strcmp(*name, symbol->name) == 0;
    if (!is_open) return constant;
    Field *field = arena_copy(checker->arena, &(Field){.name = symbol->name, .type = constant->type}, sizeof *field);
    const IrExpr *box = ir_constant(checker->arena, type_record(checker->arena, symbol->name, field, 1), constant->span,
                                    constant->value);
    return ir_expr(checker->arena, IR_FIELD, constant->type, constant->span, box, NULL, NULL);
}
