/* parts.c: each list is also the queue of nodes whose own parts are yet to be added, so nothing recurses. */
#include "compiler/syntax/parts.h"

typedef struct {
    Arena *arena;
    AstParts parts;
} Lister;

static void add_expr(Lister *lister, const AstExpr *expr) {
    if (expr) PUSH(lister->arena, lister->parts.expressions, expr);
}

static void add_type(Lister *lister, const AstType *type) {
    if (type) PUSH(lister->arena, lister->parts.types, type);
}

static void add_block(Lister *lister, AstBlock block) {
    FOR_EACH(statement, block) PUSH(lister->arena, lister->parts.statements, *statement);
}

static void add_lines(Lister *lister, AstLines lines) {
    FOR_EACH(line, lines) PUSH(lister->arena, lister->parts.lines, *line);
}

static void add_arms(Lister *lister, AstArms arms) {
    FOR_EACH(arm, arms) {
        FOR_EACH(pattern, arm->patterns) add_expr(lister, *pattern);
        add_expr(lister, arm->value);
        add_block(lister, arm->body);
    }
}

static void open_statement(Lister *lister, const AstStmt *statement) {
    add_type(lister, statement->type);
    add_expr(lister, statement->place);
    add_expr(lister, statement->value);
    add_expr(lister, statement->message);
    FOR_EACH(value, statement->values) add_expr(lister, *value);
    add_block(lister, statement->body);
    add_block(lister, statement->otherwise);
    add_arms(lister, statement->arms);
}

static void open_line(Lister *lister, const AstLine *line) {
    add_expr(lister, line->amount);
    add_expr(lister, line->condition);
    add_lines(lister, line->lines);
}

static void open_type(Lister *lister, const AstType *type) {
    FOR_EACH(argument, type->arguments) add_type(lister, *argument);
    add_type(lister, type->inner);
    add_expr(lister, type->low);
    add_expr(lister, type->high);
}

static void open_expr(Lister *lister, const AstExpr *expr) {
    add_expr(lister, expr->condition);
    add_expr(lister, expr->left);
    add_expr(lister, expr->right);
    if (expr->kind == AST_LIST || expr->kind == AST_INDEX)
        FOR_EACH(item, expr->items) add_expr(lister, *item);
    if (expr->kind == AST_CALL)
        FOR_EACH(argument, expr->arguments) add_expr(lister, argument->value);
    if (expr->kind == AST_MATCH) add_arms(lister, expr->arms);
}

static AstParts open_all(Lister *lister) {
    const AstParts *parts = &lister->parts;
    for (int i = 0; i < parts->statements.count; i++) open_statement(lister, parts->statements.items[i]);
    for (int i = 0; i < parts->lines.count; i++) open_line(lister, parts->lines.items[i]);
    for (int i = 0; i < parts->types.count; i++) open_type(lister, parts->types.items[i]);
    for (int i = 0; i < parts->expressions.count; i++) open_expr(lister, parts->expressions.items[i]);
    return *parts;
}

AstParts parts_of_decl(Arena *arena, const AstDecl *decl) {
    Lister lister = {.arena = arena};
    if (decl->broken) return lister.parts;
    FOR_EACH(field, decl->fields) {
        add_type(&lister, field->type);
        add_expr(&lister, field->initial);
    }
    add_type(&lister, decl->type);
    add_expr(&lister, decl->value);
    add_block(&lister, decl->requires);
    add_block(&lister, decl->body);
    add_lines(&lister, decl->lines);
    return open_all(&lister);
}

AstParts parts_of_expr(Arena *arena, const AstExpr *expr) {
    Lister lister = {.arena = arena};
    add_expr(&lister, expr);
    return open_all(&lister);
}
