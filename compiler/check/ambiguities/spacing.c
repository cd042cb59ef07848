/* spacing.c: puts one file, which has only been parsed, to those checks of notation.c that look at spaces. */
#include "compiler/check/ambiguities/ambiguities.h"

#include "compiler/check/builtins/builtins.h"
#include "compiler/syntax/parts.h"
#include <ctype.h>

typedef struct {
    Body body;
    Map declared; /* The file's own declarations, by name. */
    Spans found;
} Search;

/* The error from the latest check, if it gave one. */
static const Diag *take_error(Search *search) {
    DiagList errors = diags_take(search->body.checker->diags);
    return errors.count ? errors.items[0] : NULL;
}

/* A sign is in doubt for what it touches. */
static void keep_sign(Search *search, uint32_t bytes_before) {
    const Diag *error = take_error(search);
    if (!error) return;
    PUSH(search->body.arena, search->found,
         (Span){error->span.source, error->span.start - bytes_before, error->span.end});
}

/* Only the first comma of `1,000,000` is reported, but all are in doubt. */
static void keep_commas(Search *search, AstExprs values) {
    if (!take_error(search)) return;
    for (int i = 1; i < values.count; i++) {
        Span before = values.items[i - 1]->span, after = values.items[i]->span;
        const unsigned char *text = (const unsigned char *)before.source->text;
        if (after.start == before.end + 1 && isdigit(text[before.end - 1]) && isdigit(text[after.start]))
            PUSH(search->body.arena, search->found, (Span){before.source, before.end - 1, after.start + 1});
    }
}

/* What another file declares may take as few as one. */
static int fewest_arguments(const Search *search, const AstExpr *called) {
    if (called->kind != AST_NAME) return 1;
    const AstDecl *decl = map_get(&search->declared, called->name.text);
    const Builtin *builtin = find_builtin(called->name.text);
    if (!decl) return builtin ? builtin_arity(builtin) : 1;
    int count = decl->fields.count;
    while (count && decl->fields.items[count - 1].initial) count--;
    return count;
}

static void search_arms(Search *search, AstArms arms) {
    FOR_EACH(arm, arms) {
        refuse_thousands_in_patterns(&search->body, arm->patterns);
        keep_commas(search, arm->patterns);
    }
}

static void search_expr(Search *search, const AstExpr *expr) {
    Body *body = &search->body;
    if (expr->kind == AST_CALL) {
        AstExprs values = {0};
        FOR_EACH(argument, expr->arguments) PUSH(body->arena, values, argument->value);
        refuse_thousands_in_call(body, expr, fewest_arguments(search, expr->left));
        keep_commas(search, values);
    } else if (expr->kind == AST_LIST) {
        refuse_thousands_in_list(body, expr->items);
        keep_commas(search, expr->items);
    } else if (expr->kind == AST_MATCH) {
        search_arms(search, expr->arms);
    } else if (ast_is_sum(expr)) {
        refuse_plus_at_line_end(body, expr);
        keep_sign(search, 1);
    } else if (expr->kind == AST_BINARY && expr->op <= OP_GREATER_EQUAL) {
        refuse_roller_notation(body, expr);
        keep_sign(search, 0);
    }
}

Spans doubtful_spacing(Workspace *workspace, const AstFile *file) {
    Arena *arena = workspace->arena;
    Diags diags = {.arena = arena};
    Checker checker = {.workspace = workspace, .arena = arena, .diags = &diags};
    Search search = {0};
    body_begin(&search.body, &checker, "spacing", (Span){0});
    FOR_EACH(decl, file->decls) {
        if ((*decl)->fields.count && (*decl)->mode != DECL_EXTEND)
            map_put(arena, &search.declared, (*decl)->name.text, *decl);
    }
    FOR_EACH(decl, file->decls) {
        AstParts parts = parts_of_decl(arena, *decl);
        FOR_EACH(expr, parts.expressions) search_expr(&search, *expr);
        FOR_EACH(statement, parts.statements) {
            search_arms(&search, (*statement)->arms);
            if ((*statement)->kind != AST_ASSIGN) continue;
            refuse_turned_sign(&search.body, *statement);
            keep_sign(&search, 0);
        }
    }
    return search.found;
}
