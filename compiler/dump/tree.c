/* tree.c: prints a declaration's syntax tree. */
#include "compiler/dump/dump.h"
#include "compiler/syntax/parse.h"

/* A chain, such as a long sum, nests without limit. Below this depth it is printed as it was written. */
enum { DEEPEST = 40 };

/* `text` may be NULL. */
static void print_node(Buffer *out, int depth, const char *kind, const char *text) {
    buffer_printf(out, "%*s%s%s%s\n", 2 * depth, "", kind, text ? " " : "", text ? text : "");
}

static void print_source(Buffer *out, int depth, const char *kind, Span span) {
    print_node(out, depth, kind, span_on_one_line(out->arena, span));
}

static void print_expr(Buffer *out, int depth, const AstExpr *expr);
static void print_block(Buffer *out, int depth, const char *title, AstBlock block);

static void print_arms(Buffer *out, int depth, AstArms arms) {
    FOR_EACH(arm, arms) {
        print_node(out, depth, arm->patterns.count > 0 ? "arm" : "else", NULL);
        FOR_EACH(pattern, arm->patterns) print_expr(out, depth + 1, *pattern);
        print_expr(out, depth + 1, arm->value);
        print_block(out, depth + 1, "body", arm->body);
    }
}

static const char *expr_name(const AstExpr *expr) {
    switch (expr->kind) {
    case AST_INT: return "int";
    case AST_NUMBER: return "number";
    case AST_BOOL: return "bool";
    case AST_NOTHING: return "constant";
    case AST_DICE: return "dice";
    case AST_TEXT: return "text";
    case AST_NAME: return "name";
    case AST_FIELD: return "field";
    case AST_INDEX: return "index";
    case AST_CALL: return "call";
    case AST_UNARY: return expr->op == OP_NOT ? "not" : "negate";
    case AST_BINARY: return "operator";
    case AST_IF: return "if";
    case AST_MATCH: return "match";
    case AST_LIST: return "list";
    case AST_COMPREHENSION: return "for";
    case AST_LAMBDA: return "lambda";
    case AST_SELECTING: break;
    }
    return NULL;
}

static void print_expr(Buffer *out, int depth, const AstExpr *expr) {
    if (!expr) return;
    if (depth > DEEPEST || (!expr->left && expr->kind != AST_LIST)) {
        print_source(out, depth, expr_name(expr), expr->span);
        return;
    }
    print_node(out, depth++, expr_name(expr), expr->name.text);
    if (expr->kind == AST_LAMBDA)
        FOR_EACH(name, expr->parameters) print_node(out, depth, "parameter", name->text);
    if (expr->kind == AST_IF) print_expr(out, depth, expr->condition);
    print_expr(out, depth, expr->left);
    print_expr(out, depth, expr->right);
    if (expr->kind == AST_COMPREHENSION) print_expr(out, depth, expr->condition);
    if (expr->kind == AST_MATCH) print_arms(out, depth, expr->arms);
    if (expr->kind == AST_INDEX || expr->kind == AST_LIST)
        FOR_EACH(item, expr->items) print_expr(out, depth, *item);
    if (expr->kind != AST_CALL) return;
    FOR_EACH(argument, expr->arguments) {
        print_node(out, depth, "argument", argument->name.text);
        print_expr(out, depth + 1, argument->value);
    }
}

static const char *stmt_name(AstStmtKind kind) {
    switch (kind) {
    case AST_LET: return "let";
    case AST_VAR: return "var";
    case AST_ASSIGN: return "assign";
    case AST_INCREASE: return "increase";
    case AST_DECREASE: return "decrease";
    case AST_BRANCH: return "if";
    case AST_WHILE: return "while";
    case AST_FOR: return "for";
    case AST_FOR_VAR: return "for var";
    case AST_WITH_VAR: return "with var";
    case AST_AT_ONCE: return "at once";
    case AST_BREAK: return "break";
    case AST_CONTINUE: return "continue";
    case AST_CASES: return "match";
    case AST_RETURN: return "return";
    case AST_DO: return "do";
    case AST_REQUIRE: return "require";
    case AST_NOTE: return "note";
    case AST_FACES: return "dice";
    case AST_CHOICES: return "choices";
    case AST_EXPECT: return "expect";
    case AST_REFUSED: return "expect refused";
    }
    return NULL;
}

static void print_stmt(Buffer *out, int depth, const AstStmt *stmt) {
    if (depth > DEEPEST) {
        print_source(out, depth, "statement", stmt->span);
        return;
    }
    print_node(out, depth++, stmt_name(stmt->kind), stmt->name.text);
    if (stmt->type) print_source(out, depth, "type", stmt->type->span);
    print_expr(out, depth, stmt->place);
    print_expr(out, depth, stmt->value);
    print_expr(out, depth, stmt->message);
    FOR_EACH(value, stmt->values) print_expr(out, depth, *value);
    print_arms(out, depth, stmt->arms);
    print_block(out, depth, "body", stmt->body);
    print_block(out, depth, "else", stmt->otherwise);
}

static void print_block(Buffer *out, int depth, const char *title, AstBlock block) {
    if (block.count > 0) print_node(out, depth, title, NULL);
    FOR_EACH(stmt, block) print_stmt(out, depth + 1, *stmt);
}

static const char *line_name(AstLineKind kind) {
    switch (kind) {
    case LINE_ADD: return "add";
    case LINE_SUBTRACT: return "subtract";
    case LINE_MULTIPLY: return "multiply";
    case LINE_AT_LEAST: return "at least";
    case LINE_AT_MOST: return "at most";
    case LINE_ROUND_DOWN: return "round down";
    case LINE_ROUND_UP: return "round up";
    case LINE_ROUND_NEAREST: return "round nearest";
    case LINE_IGNORE: return "ignore";
    case LINE_BEST_OF: return "best of";
    case LINE_WORST_OF: return "worst of";
    case LINE_FIRST_OF: return "first of";
    }
    return NULL;
}

static void print_line(Buffer *out, int depth, const AstLine *line) {
    print_node(out, depth++, line_name(line->kind), line->ignored.text);
    if (line->label.text) print_node(out, depth, "label", line->label.text);
    if (line->modifier.text) print_node(out, depth, "modifier", line->modifier.text);
    print_expr(out, depth, line->amount);
    if (line->condition) print_node(out, depth, "when", NULL);
    print_expr(out, depth + 1, line->condition);
    FOR_EACH(inner, line->lines) print_line(out, depth, *inner);
}

static const char *decl_name(AstDeclKind kind) {
    switch (kind) {
    case DECL_RULESET: return "ruleset";
    case DECL_USE: return "use";
    case DECL_HEXES: return "hexes";
    case DECL_CONST: return "const";
    case DECL_TRACK: return "track";
    case DECL_ENUM: return "enum";
    case DECL_RECORD: return "record";
    case DECL_UNIT: return "unit";
    case DECL_TABLE: return "table";
    case DECL_GRID: return "grid";
    case DECL_FORMULA: return "formula";
    case DECL_MODIFIER: return "modifier";
    case DECL_TAG: return "tag";
    case DECL_RESOLVER: return "resolver";
    case DECL_PLAYERS: return "players";
    case DECL_EXAMPLE: return "example";
    }
    return NULL;
}

void dump_tree(Buffer *out, const AstDecl *decl) {
    if (decl->mode != DECL_PLAIN) buffer_add(out, decl->mode == DECL_EXTEND ? "extend " : "override ");
    print_node(out, 0, decl_name(decl->kind), decl->name.text);
    if (decl->path.text) print_node(out, 1, "path", decl->path.text);
    if (decl->on.text) print_node(out, 1, "on", decl->on.text);
    if (decl->corner.text) print_node(out, 1, "from", decl->corner.text);
    if (decl->neighbour.text) print_node(out, 1, decl->goes_before ? "before" : "after", decl->neighbour.text);
    FOR_EACH(key, decl->keys) print_node(out, 1, "key", key->text);
    FOR_EACH(label, decl->labels) print_node(out, 1, "label", label->text);
    FOR_EACH(field, decl->fields) {
        print_node(out, 1, field->is_var ? "var field" : "field", field->name.text);
        if (field->type) print_source(out, 2, "type", field->type->span);
        print_expr(out, 2, field->initial);
    }
    if (decl->type) print_source(out, 1, "type", decl->type->span);
    print_expr(out, 1, decl->value);
    FOR_EACH(rows, decl->rows) {
        if (rows->path.text) print_node(out, 1, "from", rows->path.text);
        FOR_EACH(row, rows->lines) print_node(out, 1, "row", span_text(out->arena, *row));
    }
    FOR_EACH(line, decl->lines) print_line(out, 1, *line);
    print_block(out, 1, "requires", decl->requires);
    print_block(out, 1, "body", decl->body);
}
