/* cursor.c: notes what the checker knows when it comes to the cursor, and sees that it gets there. */
#include "compiler/check/index/index.h"

#include "compiler/check/declarations/declarations.h"
#include "compiler/check/expressions/expressions.h"
#include <string.h>

static Surroundings *surroundings(const Body *body) { return &body->checker->options->index->around; }

bool holds_cursor(const Checker *checker, Span span) {
    const Cursor *cursor = cursor_of(checker);
    return cursor && span_holds(span, cursor->word);
}

void meet_name(Body *body, Name name, Found found, const Type *type) {
    if (!holds_cursor(body->checker, name.span) || surroundings(body)->found) return;
    if (found == FOUND_FIELD) attributes_of(body->checker, without_optional(type), name.span);
    Surroundings *around = surroundings(body);
    around->found = found;
    around->type = type;
    around->scope = body->innermost;
}

void meet_call(Body *body, const AstExpr *call, Surroundings signature) {
    if (!holds_cursor(body->checker, call->span)) return;
    /* A `)` that the parser added takes no room, so the cursor may be at the very end. */
    const Cursor *cursor = cursor_of(body->checker);
    bool is_past =
        cursor->offset == call->span.end && call->span.source->text[call->span.end - 1] == ')' &&
        !(call->arguments.count && call->arguments.items[call->arguments.count - 1].value->span.end == cursor->offset);
    Surroundings *around = surroundings(body);
    if (cursor->offset <= call->left->span.end || is_past) return;
    if (around->call && around->call->left->span.end > call->left->span.end) return;
    around->call = call;
    around->builtin = signature.builtin;
    around->fields = signature.fields;
    around->field_count = signature.field_count;
    around->is_copy = signature.is_copy;
}

/* ---- Past errors ---- */

/* A part may be lowered again at each level of a nest, which doubles the work, so there is a limit. */
static bool is_worth_seeking(Body *body, Span span) {
    enum { MOST_SEARCHES = 12 };
    return holds_cursor(body->checker, span) && !surroundings(body)->found &&
           surroundings(body)->searches++ < MOST_SEARCHES;
}

/* The names before a `=>` stand for items of the first argument, or for hexes if that is a board. */
static void seek_in_lambda(Body *body, const AstExpr *call, const AstExpr *lambda) {
    const AstExpr *first = call->arguments.items[0].value;
    const IrExpr *items = first == lambda ? NULL : lower(body, first, NULL);
    const Type *type = items ? items->type : NULL;
    if (type) type = is_board(type) ? &type_hex : type_is_list(type) ? type->item : type;
    Scope scope = scope_begin(body);
    FOR_EACH(name, lambda->parameters) body_declare(body, *name, BINDING_ITEM, type);
    lower(body, lambda->left, NULL);
    scope_end(body, scope);
}

static void seek_in_part(Body *body, const AstExpr *part) {
    if (part && part->kind != AST_LAMBDA && holds_cursor(body->checker, part->span) && !surroundings(body)->found)
        lower(body, part, NULL);
}

/* The type that a call expects of an argument, if the cursor's call is this one and says. */
static const Type *expected_of(const Surroundings *around, const AstExpr *call, const AstArgument *argument) {
    for (int i = 0; around->call == call && argument->name.text && i < around->field_count; i++) {
        if (strcmp(around->fields[i].name, argument->name.text) == 0) return around->fields[i].type;
    }
    return NULL;
}

static void seek_in_call(Body *body, const AstExpr *call) {
    FOR_EACH(argument, call->arguments) {
        if (!holds_cursor(body->checker, argument->value->span) || surroundings(body)->found) continue;
        if (argument->value->kind == AST_LAMBDA)
            seek_in_lambda(body, call, argument->value);
        else
            lower(body, argument->value, expected_of(surroundings(body), call, argument));
    }
}

static void seek_in_arms(Body *body, AstArms arms) {
    FOR_EACH(arm, arms) {
        FOR_EACH(pattern, arm->patterns) seek_in_part(body, *pattern);
        seek_in_part(body, arm->value);
    }
}

void seek_cursor(Body *body, const AstExpr *written) {
    if (!is_worth_seeking(body, written->span)) return;
    for (; written && holds_cursor(body->checker, written->span); written = written->left) {
        if (written->kind == AST_COMPREHENSION || written->kind == AST_LAMBDA) return; /* Each has a scope. */
        if (written->kind == AST_CALL) seek_in_call(body, written);
        if (written->kind == AST_MATCH) seek_in_arms(body, written->arms);
        if (written->kind == AST_LIST || written->kind == AST_INDEX)
            FOR_EACH(item, written->items) seek_in_part(body, *item);
        seek_in_part(body, written->condition);
        seek_in_part(body, written->right);
        if (written->kind == AST_IF || written->kind == AST_UNARY) seek_in_part(body, written->left);
    }
}

void seek_cursor_in_statement(Body *body, const AstStmt *written) {
    if (!is_worth_seeking(body, written->span)) return;
    seek_in_part(body, written->place);
    seek_in_part(body, written->value);
    FOR_EACH(value, written->values) seek_in_part(body, *value);
    seek_in_arms(body, written->arms);
}
