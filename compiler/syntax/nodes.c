/* nodes.c: builds the tree, and attaches the comments that document it. */
#include "compiler/syntax/nodes.h"

#include "toolkit/support/buffer.h"
#include <string.h>

/* ---- Comments ---- */

static const char *past_indent(const char *text) {
    static const char no_break_space[] = "\xC2\xA0";
    for (text += strspn(text, " \t"); strncmp(text, no_break_space, 2) == 0;) text += 2 + strspn(text + 2, " \t");
    return text;
}

/* Lines count from 0 here. */
static const char *line_text(const Source *source, int line) {
    return past_indent(source->text + source->line_starts.items[line]);
}

/* No text spans lines, so a line that starts with `#` is a comment. */
static const char *comment_above(Parser *parser, Span span) {
    const Source *source = parser->source;
    const char *before = source->text + span.start;
    while (before > source->text && (before[-1] == ' ' || before[-1] == '\t')) before--;
    if (before > source->text && (unsigned char)before[-1] > ' ' && (unsigned char)before[-1] < 0x80) return NULL;

    int line = span_position(span).line - 1;
    if (line_text(source, line) != source->text + span.start) return NULL;
    int top = line;
    while (top > 0 && *line_text(source, top - 1) == '#') top--;

    Buffer comment = {.arena = parser->arena};
    for (int i = top; i < line; i++) {
        const char *text = line_text(source, i);
        text += strspn(text, "#");
        text += *text == ' ';
        size_t length = strcspn(text, "\r\n");
        while (length > 0 && (text[length - 1] == ' ' || text[length - 1] == '\t')) length--;
        if (comment.length > 0) buffer_add(&comment, "\n");
        buffer_append(&comment, text, length);
    }
    return comment.length > 0 ? buffer_text(&comment) : NULL;
}

/* ---- Declarations ---- */

void decl_begin(Parser *parser, AstDeclKind kind, AstDeclMode mode, Name name) {
    Span first = token_span(parser, parser->start);
    parser->decl = NEW(parser->arena, AstDecl);
    *parser->decl = (AstDecl){.kind = kind, .mode = mode, .span = first, .name = name};
    if (name.text) parser->decl->span = span_join(first, name.span);
    parser->decl->doc = comment_above(parser, first);
    PUSH(parser->arena, parser->file->decls, parser->decl);
}

void decl_define(Parser *parser, AstDeclKind kind, Name name) {
    decl_begin(parser, kind, token_kind(parser, parser->start) == TOKEN_OVERRIDE ? DECL_OVERRIDE : DECL_PLAIN, name);
}

void decl_add_field(Parser *parser, Span span, AstField field, bool is_var) {
    field.is_var = is_var;
    field.doc = comment_above(parser, span);
    PUSH(parser->arena, parser->decl->fields, field);
}

void decl_add_row(Parser *parser, Span row) {
    AstDecl *decl = parser->decl;
    if (decl->rows.count == 0 || decl->rows.items[decl->rows.count - 1].path.text) {
        PUSH(parser->arena, decl->rows, (AstRows){.span = row});
    }
    AstRows *rows = &decl->rows.items[decl->rows.count - 1];
    rows->span = span_join(rows->span, row);
    PUSH(parser->arena, rows->lines, row);
}

void decl_end(Parser *parser, Span span) {
    parser->decl->span = span;
    parser->previous = parser->decl;
    parser->decl = NULL;
}

/* ---- Types ---- */

static AstType *new_type(Parser *parser, AstType type) { return arena_copy(parser->arena, &type, sizeof type); }

AstType *ast_named_type(Parser *parser, Name name) {
    return new_type(parser, (AstType){.kind = AST_TYPE_NAMED, .span = name.span, .name = name});
}

AstType *ast_bare_type(Parser *parser, AstExpr *bound) {
    if (bound->kind == AST_NAME) return ast_named_type(parser, bound->name);
    return new_type(parser, (AstType){.kind = AST_TYPE_COUNT, .span = bound->span, .low = bound});
}

AstType *ast_range_type(Parser *parser, Span span, AstExpr *low, AstExpr *high) {
    return new_type(parser, (AstType){.kind = AST_TYPE_RANGE, .span = span, .low = low, .high = high});
}

AstType *ast_optional_type(Parser *parser, Span span, AstType *inner) {
    if (inner->kind == AST_TYPE_OPTIONAL || inner->kind == AST_TYPE_COUNT) return inner;
    return new_type(parser, (AstType){.kind = AST_TYPE_OPTIONAL, .span = span, .inner = inner});
}

AstType *ast_whole_type(Parser *parser, AstType *type) {
    if (type->kind != AST_TYPE_COUNT) return type;
    const AstExpr *count = type->low;
    const char *written = span_text(parser->arena, type->span);
    Diag *diag = parser_error(parser, type->span, "`%.60s` is not a type", written);
    if (count->kind == AST_BINARY && count->op == OP_SUBTRACT) {
        diag_hint(diag, "a range of whole numbers is written with two dots, as in `1..6`");
    } else {
        diag_hint(diag, "the type comes first, and then any value: `int = %.60s`", written);
    }
    return type;
}

/* ---- Lines and statements ---- */

AstLine *ast_line(Parser *parser, AstLineKind kind) {
    AstLine *line = NEW(parser->arena, AstLine);
    line->kind = kind;
    return line;
}

AstLine *ast_finish_line(AstLine *line, Span span, Name label, Name modifier, AstExpr *condition) {
    line->span = span;
    line->label = label;
    line->modifier = modifier;
    line->condition = condition;
    return line;
}

AstStmt *ast_statement(Parser *parser, Span span, AstStmtKind kind, AstExpr *value) {
    AstStmt *statement = NEW(parser->arena, AstStmt);
    *statement = (AstStmt){.kind = kind, .span = span, .value = value};
    return statement;
}

AstStmt *ast_branch(Parser *parser, Span span, AstExpr *condition, AstBlock body, AstBlock otherwise) {
    AstStmt *statement = ast_statement(parser, span, AST_BRANCH, condition);
    statement->body = body;
    statement->otherwise = otherwise;
    return statement;
}

AstBlock ast_block(Parser *parser, AstStmt *only) {
    AstBlock block = {0};
    PUSH(parser->arena, block, only);
    return block;
}

/* ---- Expressions ---- */

AstExpr *ast_expr(Parser *parser, Span span, AstExprKind kind) {
    AstExpr *expr = NEW(parser->arena, AstExpr);
    expr->kind = kind;
    expr->span = span;
    return expr;
}

static AstExpr *with_operands(Parser *parser, Span span, AstExprKind kind, AstExpr *left, AstExpr *right) {
    AstExpr *expr = ast_expr(parser, span, kind);
    expr->left = left;
    expr->right = right;
    return expr;
}

AstExpr *ast_name(Parser *parser, AstExprKind kind, Name name) {
    AstExpr *expr = ast_expr(parser, name.span, kind);
    expr->name = name;
    return expr;
}

AstExpr *ast_bracketed(Span span, AstExpr *expr) {
    expr->span = span;
    expr->bracketed = true;
    return expr;
}

AstExpr *ast_unary(Parser *parser, Span span, AstOp op, AstExpr *operand) {
    AstExpr *expr = with_operands(parser, span, AST_UNARY, operand, NULL);
    expr->op = op;
    return expr;
}

AstExpr *ast_binary(Parser *parser, AstExpr *left, AstOp op, Span sign, AstExpr *right) {
    AstExpr *expr = with_operands(parser, span_join(left->span, right->span), AST_BINARY, left, right);
    expr->op = op;
    expr->name = (Name){span_text(parser->arena, sign), sign};
    return expr;
}

AstExpr *ast_if(Parser *parser, Span span, AstExpr *condition, AstExpr *yes, AstExpr *no) {
    AstExpr *expr = with_operands(parser, span, AST_IF, yes, no);
    expr->condition = condition;
    return expr;
}

AstExpr *ast_first_of(Parser *parser, Span span, AstExprs rules) {
    AstExpr *rest = ast_expr(parser, (Span){span.source, span.end - 1, span.end}, AST_NOTHING);
    if (rules.count == 0)
        diag_hint(parser_error(parser, span, "this `first of` has no lines"), "write each as `VALUE when CONDITION`");
    for (int i = rules.count - 1; i >= 0; i--) {
        AstExpr *rule = rules.items[i];
        if (!rule->condition && i + 1 < rules.count && parser->mending) {
            parser->mending->was_needed = true;
        } else if (!rule->condition && i + 1 < rules.count) {
            diag_hint(parser_error(parser, rule->span, "this line always applies, so those after it never would"),
                      "end it with `when ...`, or put it last");
        }
        rule->right = rest;
        rest = rule->condition ? rule : rule->left;
    }
    return ast_bracketed(span, rest);
}

AstExpr *ast_field(Parser *parser, Span span, AstExpr *whole, Name name) {
    AstExpr *expr = with_operands(parser, span, AST_FIELD, whole, NULL);
    expr->name = name;
    return expr;
}

AstExpr *ast_index(Parser *parser, Span span, AstExpr *whole, AstExprs indexes) {
    AstExpr *expr = with_operands(parser, span, AST_INDEX, whole, NULL);
    expr->items = indexes;
    return expr;
}

AstExpr *ast_call(Parser *parser, Span span, AstExpr *called, AstArguments arguments) {
    AstExpr *expr = with_operands(parser, span, AST_CALL, called, NULL);
    expr->arguments = arguments;
    return expr;
}

AstExpr *ast_comprehension(Parser *parser, Span span, AstExpr *item, Name name, AstExpr *source, AstExpr *filter) {
    AstExpr *expr = with_operands(parser, span, AST_COMPREHENSION, item, source);
    expr->name = name;
    expr->condition = filter;
    return expr;
}

AstExpr *ast_inner_comprehension(Parser *parser, Span span, AstExpr *outer, Name name, AstExpr *source,
                                 AstExpr *filter) {
    enum { MOST_FORS = 8 };
    AstExpr *last = outer;
    int count = 1;
    for (; ast_is_bare_comprehension(last->left); last = last->left) count++;
    if (count < MOST_FORS)
        last->left = ast_comprehension(parser, span, last->left, name, source, filter);
    else
        parser_error(parser, name.span, "a comprehension has at most %d `for`s", MOST_FORS);
    outer->span = span;
    return outer;
}

AstExpr *ast_lambda(Parser *parser, Span span, Names parameters, AstExpr *body) {
    AstExpr *expr = with_operands(parser, span, AST_LAMBDA, body, NULL);
    expr->parameters = parameters;
    return expr;
}

Names ast_names(Parser *parser, Name only) {
    Names names = {0};
    PUSH(parser->arena, names, only);
    return names;
}

Names ast_as_names(Parser *parser, const AstExpr *expr) {
    if (expr->kind == AST_NAME) return ast_names(parser, expr->name);
    diag_hint(parser_error(parser, expr->span, "expected a name before `=>`"), "as in `x => x > 3`");
    return (Names){0};
}
