#include "compiler/ir/ir.h"

#include "compiler/base/path.h"
#include <string.h>

IrExpr *ir_expr_of(Arena *arena, IrExprKind kind, const Type *type, Span span, const IrExpr *const *operands,
                   int count) {
    IrExpr *expr = NEW(arena, IrExpr);
    *expr = (IrExpr){.kind = kind, .type = type, .span = span, .operands = operands, .count = count, .depth = 1};
    for (int i = 0; i < count; i++) {
        if (operands[i]->depth >= expr->depth) expr->depth = operands[i]->depth + 1;
    }
    return expr;
}

IrExpr *ir_expr(Arena *arena, IrExprKind kind, const Type *type, Span span, const IrExpr *a, const IrExpr *b,
                const IrExpr *c) {
    const IrExpr *operands[] = {a, b, c};
    int count = 0;
    while (count < 3 && operands[count]) count++;
    const IrExpr **kept = count ? arena_copy(arena, operands, (size_t)count * sizeof(IrExpr *)) : NULL;
    return ir_expr_of(arena, kind, type, span, kept, count);
}

IrExpr *ir_constant(Arena *arena, const Type *type, Span span, const void *value) {
    IrExpr *expr = ir_expr_of(arena, IR_CONSTANT, type, span, NULL, 0);
    expr->value = value;
    return expr;
}

const IrExpr *ir_scalar(Arena *arena, const Type *type, Span span, int64_t value) {
    void *stored = NEW(arena, int64_t);
    switch (type->size) {
    case 1: *(uint8_t *)stored = (uint8_t)value; break;
    case 2: *(uint16_t *)stored = (uint16_t)value; break;
    case 4: *(int32_t *)stored = (int32_t)value; break;
    default: *(int64_t *)stored = value;
    }
    return ir_constant(arena, type, span, stored);
}

int64_t ir_scalar_value(const IrExpr *constant) {
    switch (constant->type->size) {
    case 1: return *(const uint8_t *)constant->value;
    case 2: return *(const uint16_t *)constant->value;
    case 4: return *(const int32_t *)constant->value;
    default: return *(const int64_t *)constant->value;
    }
}

const IrExpr *ir_read(Arena *arena, const IrVariable *variable, Span span) {
    IrExpr *expr = ir_expr_of(arena, IR_VARIABLE, variable->type, span, NULL, 0);
    expr->variable = variable;
    return expr;
}

IrVariable *ir_variable(Arena *arena, IrFunction *function, const char *name, const Type *type) {
    IrVariable *variable = NEW(arena, IrVariable);
    *variable = (IrVariable){.name = name, .type = type, .index = function->variables.count};
    PUSH(arena, function->variables, variable);
    return variable;
}

const IrVariable *ir_root(const IrExpr *place) {
    while (place->kind == IR_FIELD || place->kind == IR_ITEM) place = place->operands[0];
    return place->kind == IR_VARIABLE ? place->variable : NULL;
}

bool ir_mentions(const IrExpr *expr, const IrVariable *variable) {
    for (int i = 0; i < expr->count; i++) {
        if (ir_mentions(expr->operands[i], variable)) return true;
    }
    return expr->kind == IR_VARIABLE && expr->variable == variable;
}

static bool node_may_fault(const IrExpr *expr) {
    switch (expr->kind) {
    case IR_ITEM: return type_is_list(expr->operands[0]->type);
    case IR_FIT: return !expr->type->clamps;
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_NEGATE: return expr->type != &type_wide;
    default: return expr_operation(expr->kind).effects & EFFECT_FAULTS;
    }
}

bool ir_may_fault(const IrExpr *expr) {
    for (int i = 0; i < expr->count; i++) {
        if (ir_may_fault(expr->operands[i])) return true;
    }
    return node_may_fault(expr);
}

bool ir_block_does(IrBlock block, unsigned effect) {
    FOR_EACH(each, block) {
        const IrStmt *statement = *each;
        bool does = statement->kind != IR_CALL ? stmt_operation(statement->kind).effects & effect
                    : effect == EFFECT_ROLLS   ? statement->function->rolls
                                               : statement->function->chooses;
        if (does || ir_block_does(statement->head, effect) || ir_block_does(statement->body, effect) ||
            ir_block_does(statement->otherwise, effect))
            return true;
    }
    return false;
}

const IrFunction *ir_find_function(const IrProgram *program, const char *name) {
    FOR_EACH(function, program->functions) {
        if ((*function)->is_public && strcmp((*function)->name, name) == 0) return *function;
    }
    return NULL;
}

rulec_place ir_place(const IrProgram *program, Span span) {
    if (!span.source) return (rulec_place){.file = ""};
    const char *file = path_after_folder(program->path ? program->path : "", span.source->path);
    if (path_is_whole(file)) file = path_name(file);
    Position position = span_position(span);
    return (rulec_place){file, position.line, position.column};
}

const char *ir_brief_value(Arena *arena, const IrProgram *program, const Type *type, const void *value) {
    enum { LONGEST = 80 };
    rulec_text text = rulec_text_start(arena_alloc(arena, LONGEST), LONGEST, program->layout);
    rulec_text_value(&text, type, value);
    return rulec_text_end(&text);
}
