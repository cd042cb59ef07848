/* phrases.c: a modifier's amounts and conditions in words, for a reader who has the charts but not the rule file. */
#include "compiler/emit_doc/aid.h"

#include "compiler/syntax/parse.h"
#include <string.h>

typedef struct {
    const Aid *aid;
    const IrFunction *modifier; /* Or NULL. */
    Buffer *out;
} Phrase;

static void say(const Phrase *phrase, const AstExpr *expr);

static void say_name(const Phrase *phrase, const char *name) { buffer_add(phrase->out, aid_words(phrase->aid, name)); }

static const IrVariable *parameter_named(const Phrase *phrase, const AstExpr *expr) {
    for (int i = 0; expr->kind == AST_NAME && phrase->modifier && i < phrase->modifier->parameter_count; i++) {
        if (strcmp(phrase->modifier->variables.items[i]->name, expr->name.text) == 0)
            return phrase->modifier->variables.items[i];
    }
    return NULL;
}

/* The unit that the chart is about needs no mention, and nor does a record that only bundles the circumstances. */
static bool goes_unsaid(const Phrase *phrase, const AstExpr *owner) {
    const IrVariable *parameter = parameter_named(phrase, owner);
    if (owner->kind == AST_NAME && strcmp(owner->name.text, "self") == 0) return true;
    if (!parameter || parameter->type->kind != RULEC_RECORD || type_is_unit(parameter->type)) return false;
    for (int i = 0; i < phrase->modifier->parameter_count; i++) {
        const IrVariable *other = phrase->modifier->variables.items[i];
        if (other != parameter && other->type == parameter->type) return false;
    }
    return true;
}

static void say_field(const Phrase *phrase, const AstExpr *field, const char *link) {
    if (!goes_unsaid(phrase, field->left)) {
        say(phrase, field->left);
        buffer_add(phrase->out, link);
    } else if (strstr(link, "not")) {
        buffer_add(phrase->out, "not ");
    }
    say_name(phrase, field->name.text);
}

/* "foe's weapon's length". An owner of several words reads better aside: "missile's (counts as) to hit". */
static void say_possession(const Phrase *phrase, const AstExpr *field) {
    const AstExpr *owner = field->left;
    if (owner->kind != AST_FIELD || !strchr(owner->name.text, '_') || goes_unsaid(phrase, owner->left)) {
        say_field(phrase, field, "'s ");
        return;
    }
    say_field(phrase, owner, "'s (");
    buffer_add(phrase->out, ") ");
    say_name(phrase, field->name.text);
}

static void say_condition(const Phrase *phrase, const AstExpr *expr) {
    if (expr->kind == AST_FIELD)
        say_field(phrase, expr, ": ");
    else
        say(phrase, expr);
}

static void say_items(const Phrase *phrase, AstExprs items, const char *last_gap) {
    for (int i = 0; i < items.count; i++) {
        buffer_add(phrase->out, i == 0 ? "" : i + 1 == items.count ? last_gap : ", ");
        say(phrase, items.items[i]);
    }
}

/* An argument that is only handed on is left out. */
static void say_call(const Phrase *phrase, const AstExpr *call) {
    int said = 0;
    say(phrase, call->left);
    FOR_EACH(argument, call->arguments) {
        const IrVariable *parameter = parameter_named(phrase, argument->value);
        if (goes_unsaid(phrase, argument->value) || (parameter && parameter->index == 0)) continue;
        buffer_add(phrase->out, said++ ? ", " : " (");
        if (argument->name.text) buffer_printf(phrase->out, "%s: ", aid_words(phrase->aid, argument->name.text));
        say(phrase, argument->value);
    }
    if (said) buffer_add(phrase->out, ")");
}

static void say_binary(const Phrase *phrase, const AstExpr *expr) {
    static const char *const words[] = {[OP_OR] = " or ",      [OP_AND] = " and ",
                                        [OP_EQUAL] = " is ",   [OP_NOT_EQUAL] = " is not ",
                                        [OP_LESS] = " < ",     [OP_LESS_EQUAL] = " ≤ ",
                                        [OP_GREATER] = " > ",  [OP_GREATER_EQUAL] = " ≥ ",
                                        [OP_IN] = " is in ",   [OP_NOT_IN] = " is not in ",
                                        [OP_HAS] = " has ",    [OP_OTHERWISE] = ", or else ",
                                        [OP_RANGE] = " to ",   [OP_ADD] = " + ",
                                        [OP_SUBTRACT] = " − ", [OP_MULTIPLY] = " × ",
                                        [OP_DIVIDE] = "/",     [OP_MOD] = " mod "};
    bool joins = expr->op == OP_OR || expr->op == OP_AND;
    if ((expr->op == OP_EQUAL || expr->op == OP_NOT_EQUAL) && expr->right->kind == AST_NOTHING) {
        buffer_add(phrase->out, expr->op == OP_EQUAL ? "with no " : "with ");
        say(phrase, expr->left);
    } else if ((expr->op == OP_IN || expr->op == OP_NOT_IN) && expr->right->kind == AST_LIST) {
        say(phrase, expr->left);
        buffer_add(phrase->out, words[expr->op == OP_IN ? OP_EQUAL : OP_NOT_EQUAL]);
        say_items(phrase, expr->right->items, " or ");
    } else if (expr->op == OP_HAS && goes_unsaid(phrase, expr->left)) {
        buffer_add(phrase->out, "has ");
        say(phrase, expr->right);
    } else {
        (joins ? say_condition : say)(phrase, expr->left);
        buffer_add(phrase->out, words[expr->op]);
        (joins ? say_condition : say)(phrase, expr->right);
    }
}

static void say_unary(const Phrase *phrase, const AstExpr *expr) {
    if (expr->op == OP_NOT && expr->left->kind == AST_FIELD) {
        say_field(phrase, expr->left, ": not ");
        return;
    }
    if (expr->op == OP_NOT && expr->left->kind == AST_BINARY && expr->left->op == OP_HAS) {
        bool is_unsaid = goes_unsaid(phrase, expr->left->left);
        if (!is_unsaid) say(phrase, expr->left->left);
        buffer_add(phrase->out, is_unsaid ? "lacks " : " lacks ");
        say(phrase, expr->left->right);
        return;
    }
    buffer_add(phrase->out, expr->op == OP_NOT ? "not " : "−");
    say(phrase, expr->left);
}

static void say_comprehension(const Phrase *phrase, const AstExpr *expr) {
    say(phrase, expr->left);
    buffer_printf(phrase->out, ", for each %s in ", aid_words(phrase->aid, expr->name.text));
    say(phrase, expr->right);
    if (!expr->condition) return;
    buffer_add(phrase->out, " where ");
    say_condition(phrase, expr->condition);
}

static void say(const Phrase *phrase, const AstExpr *expr) {
    Buffer *out = phrase->out;
    bool has_brackets = expr->bracketed && (expr->kind == AST_BINARY || expr->kind == AST_IF);
    if (has_brackets) buffer_add(out, "(");
    switch (expr->kind) {
    case AST_NAME: say_name(phrase, expr->name.text); break;
    case AST_TEXT: buffer_add(out, expr->name.text); break;
    case AST_FIELD: say_possession(phrase, expr); break;
    case AST_CALL: say_call(phrase, expr); break;
    case AST_UNARY: say_unary(phrase, expr); break;
    case AST_BINARY: say_binary(phrase, expr); break;
    case AST_COMPREHENSION: say_comprehension(phrase, expr); break;
    case AST_INDEX:
        say(phrase, expr->left);
        buffer_add(out, " for ");
        say_items(phrase, expr->items, " and ");
        break;
    case AST_IF:
        say(phrase, expr->left);
        buffer_add(out, " if ");
        say_condition(phrase, expr->condition);
        buffer_add(out, ", or else ");
        say(phrase, expr->right);
        break;
    default: buffer_add(out, span_on_one_line(phrase->aid->arena, expr->span));
    }
    if (has_brackets) buffer_add(out, ")");
}

const char *aid_phrase(const Aid *aid, const IrFunction *modifier, const AstExpr *expr, bool is_condition) {
    /* Only a short one is worth rewording; and a long chain would nest deeply. */
    enum { LONGEST_SOURCE = 400 };
    if (expr->span.end - expr->span.start > LONGEST_SOURCE) return span_on_one_line(aid->arena, expr->span);
    Buffer text = {.arena = aid->arena};
    (is_condition ? say_condition : say)(&(Phrase){aid, modifier, &text}, expr);
    return buffer_text(&text);
}
