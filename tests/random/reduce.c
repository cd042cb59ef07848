/* reduce.c: shrinks a rule file that shows a fault, by trying edits of its syntax tree from the largest down. */
#include "compiler/syntax/parse.h"
#include "tests/random/generate.h"
#include "tests/random/trial.h"
#include <stdlib.h>
#include <string.h>

/* Bytes `start` up to `end` become `text`. */
typedef struct {
    uint32_t start, end;
    const char *text;
} Edit;

typedef struct {
    Arena *arena;
    VECTOR(Edit) edits;
} Editor;

static void offer(Editor *editor, Span span, const char *text) {
    if (strlen(text) < span.end - span.start) PUSH(editor->arena, editor->edits, (Edit){span.start, span.end, text});
}

static void offer_part(Editor *editor, Span whole, Span part) {
    offer(editor, whole, arena_text(editor->arena, part.source->text + part.start, part.end - part.start));
}

static void edit_block(Editor *editor, AstBlock block);
static void edit_expr(Editor *editor, const AstExpr *expr);

static void edit_operand(Editor *editor, const AstExpr *whole, const AstExpr *operand) {
    if (!operand) return;
    offer_part(editor, whole->span, operand->span);
    edit_expr(editor, operand);
}

static void edit_expr(Editor *editor, const AstExpr *expr) {
    if (!expr) return;
    if (expr->kind >= AST_FIELD) {
        static const char *const simplest[] = {"1", "0", "true", "false", "d2", "[1]"};
        for (int i = 0; i < COUNT_OF(simplest); i++) offer(editor, expr->span, simplest[i]);
    }
    if (expr->kind != AST_CALL) edit_operand(editor, expr, expr->left);
    edit_operand(editor, expr, expr->right);
    edit_operand(editor, expr, expr->condition);
    if (expr->kind == AST_LIST || expr->kind == AST_INDEX) {
        FOR_EACH(item, expr->items) edit_operand(editor, expr, *item);
    } else if (expr->kind == AST_CALL) {
        FOR_EACH(argument, expr->arguments) edit_operand(editor, expr, argument->value);
    } else if (expr->kind == AST_MATCH) {
        FOR_EACH(arm, expr->arms) edit_operand(editor, expr, arm->value);
    }
}

static void edit_inner_block(Editor *editor, const AstStmt *statement, AstBlock block) {
    if (block.count > 0)
        offer_part(editor, statement->span, span_join(block.items[0]->span, block.items[block.count - 1]->span));
    edit_block(editor, block);
}

static void edit_block(Editor *editor, AstBlock block) {
    FOR_EACH(each, block) {
        const AstStmt *statement = *each;
        offer(editor, statement->span, "");
        edit_expr(editor, statement->place);
        edit_expr(editor, statement->value);
        edit_inner_block(editor, statement, statement->body);
        edit_inner_block(editor, statement, statement->otherwise);
        FOR_EACH(arm, statement->arms) edit_inner_block(editor, statement, arm->body);
    }
}

static void edit_lines(Editor *editor, AstLines lines) {
    FOR_EACH(line, lines) {
        offer(editor, (*line)->span, "");
        edit_expr(editor, (*line)->amount);
        edit_expr(editor, (*line)->condition);
        edit_lines(editor, (*line)->lines);
    }
}

static void edit_declaration(Editor *editor, const AstDecl *decl) {
    FOR_EACH(field, decl->fields) {
        Span span = span_join(field->name.span, field->initial ? field->initial->span : field->type->span);
        span.start -= field->is_var ? strlen("var ") : 0;
        span.end += span.source->text[span.end] == ',' ? strlen(", ") : 0;
        offer(editor, span, "");
    }
    edit_expr(editor, decl->value);
    edit_block(editor, decl->body);
    edit_lines(editor, decl->lines);
}

static int latest_first(const void *one, const void *other) {
    const Edit *a = one;
    const Edit *b = other;
    if (a->end != b->end) return a->end < b->end ? 1 : -1;
    if (a->start != b->start) return a->start < b->start ? -1 : 1;
    return strlen(a->text) != strlen(b->text) ? (int)(strlen(a->text) - strlen(b->text)) : strcmp(a->text, b->text);
}

/* Edits run from the end of the text, so that one that is kept leaves the places of those before it as they were. */
static Editor edits_of(Workspace *workspace, const char *text, bool inside) {
    Editor editor = {.arena = workspace->arena};
    const AstFile *file = parse_file(workspace, &(File){RULE_FILE, text, strlen(text)});
    FOR_EACH(decl, file->decls) {
        if ((*decl)->kind != DECL_RULESET) offer(&editor, (*decl)->span, "");
        if (inside && !(*decl)->broken) edit_declaration(&editor, *decl);
    }
    if (editor.edits.count > 0) qsort(editor.edits.items, (size_t)editor.edits.count, sizeof(Edit), latest_first);
    return editor;
}

static const char *without_empty_lines(Arena *arena, const char *text) {
    Buffer kept = {.arena = arena};
    for (size_t length; *text; text += length) {
        length = strcspn(text, "\n");
        length += text[length] == '\n';
        if (!strchr("\n#", text[strspn(text, " ")])) buffer_append(&kept, text, length);
    }
    return buffer_text(&kept);
}

typedef struct {
    Arena *arena;
    Charge charge;
    const char *text, *finding;
} Case;

static bool still_shows(Case *shrunk, const char *text) {
    write_text(shrunk->arena, shrunk->charge.folder, RULE_FILE, text, strlen(text));
    const char *finding = try_rules(shrunk->arena, shrunk->charge);
    if (!finding || strncmp(finding, shrunk->finding, strcspn(shrunk->finding, "\n") + 1) != 0) return false;
    shrunk->text = text;
    shrunk->finding = finding;
    return true;
}

static bool shrink(Case *shrunk, bool inside) {
    Workspace *workspace = workspace_new();
    Editor editor = edits_of(workspace, shrunk->text, inside);
    uint32_t intact = UINT32_MAX;
    FOR_EACH(edit, editor.edits) {
        if (edit->end > intact) continue;
        const char *text = shrunk->text;
        if (still_shows(shrunk, arena_printf(shrunk->arena, "%.*s%s%s", (int)edit->start, text, edit->text,
                                             text + edit->end))) {
            intact = edit->start;
        }
    }
    workspace_free(workspace);
    return intact != UINT32_MAX;
}

const char *reduce(Arena *arena, Charge charge, const char *finding) {
    Tally uncounted = {0};
    charge.tally = &uncounted;
    Case shrunk = {arena, charge, read_text(arena, arena_printf(arena, "%s/" RULE_FILE, charge.folder)), finding};
    /* An edit inside one of a pair would make them differ for a reason of its own. */
    bool paired = strstr(finding, FINDING_TWINS) == finding || strstr(finding, FINDING_CHAIN) == finding;
    for (bool shrinking = true; shrinking;) shrinking = shrink(&shrunk, false);
    for (bool shrinking = !paired; shrinking;) shrinking = shrink(&shrunk, true);
    if (!still_shows(&shrunk, without_empty_lines(arena, shrunk.text))) still_shows(&shrunk, shrunk.text);
    return shrunk.finding;
}
