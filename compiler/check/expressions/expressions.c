/* expressions.c: the way into every expression, and messages. */
#include "compiler/check/expressions/expressions.h"

#include "compiler/check/ambiguities/ambiguities.h"
#include "compiler/check/index/index.h"
#include "compiler/syntax/parse.h"
#include "toolkit/support/buffer.h"
#include <inttypes.h>

static const IrExpr *lower_int(Body *body, const AstExpr *written, const Type *hint) {
    int64_t value = written->number.numerator;
    if (value <= INT32_MAX) return body_int(body, written->span, value);
    if (without_optional(hint) == &type_number)
        return ir_constant(body->arena, &type_number, written->span, &written->number);
    Diag *diag =
        body_fail(body, written->span, "%" PRId64 " is too large for an `int`, which ends at 2,147,483,647", value);
    diag_hint(diag, "as a `number`, it is written `%" PRId64 ".0`", value);
    return NULL;
}

/* ---- Chains ----
 * In `a + b + c` or `a.b[c].d`, each link applies to all that stands before it. A chain may be of any length, so it is
 * lowered in a loop, from its head on. */

AstExprs chain_links(Body *body, const AstExpr **written, bool (*is_link)(const AstExpr *)) {
    int count = 0;
    for (const AstExpr *link = *written; is_link(link); link = link->left) count++;
    AstExprs links = {NEW_ARRAY(body->arena, AstExpr *, count), count, count};
    for (; count; *written = (*written)->left) links.items[--count] = (AstExpr *)*written;
    return links;
}

static bool is_product(const AstExpr *written) { return written->kind == AST_BINARY && written->op >= OP_MULTIPLY; }

/* Whether lowering it begins with lowering its left side. */
static bool starts_from_left(Body *body, const AstExpr *written, const Type *hint) {
    if (ast_is_binary(written, OP_ADD) && written->left->kind == AST_LIST && !hint) return false;
    if (ast_is_sum(written)) return without_optional(hint) != &type_dice;
    if (written->kind == AST_FIELD) return !named_type(body, written->left);
    if (written->kind == AST_CALL) return written->left->kind != AST_NAME;
    return written->kind == AST_INDEX || is_product(written) || ast_is_binary(written, OP_OTHERWISE);
}

static const IrExpr *lower_link(Body *body, const AstExpr *written, const Type *hint, const IrExpr *left) {
    if (written->kind == AST_FIELD) return body_narrow(body, written, select_field(body, written, left));
    if (written->kind == AST_INDEX) return body_narrow(body, written, select_item(body, written, left));
    if (written->kind == AST_CALL) return copy_record(body, written, left);
    if (written->op == OP_OTHERWISE) return lower_otherwise(body, written, hint, left);
    if (!ast_is_sum(written)) return lower_product(body, written, left);
    refuse_plus_at_line_end(body, written);
    return lower_sum(body, written, left);
}

/* Any expression that is not a link. */
static const IrExpr *lower_head(Body *body, const AstExpr *written, const Type *hint) {
    Span span = written->span;
    if (names_hex(body, written, hint)) return lower_hex_name(body, written);
    if (without_optional(hint) == &type_dice && is_dice_data(body, written)) return lower_dice_value(body, written);
    switch (written->kind) {
    case AST_INT: return lower_int(body, written, hint);
    case AST_NUMBER:
        if (written->is_odds && hint && without_optional(hint)->kind == RULEC_ENUM)
            return lower_name(body, &(AstExpr){AST_TEXT, span, .name = written->name}, hint);
        refuse_point_for_thousands(body, written);
        return ir_constant(body->arena, &type_number, span, &written->number);
    case AST_BOOL: return body_bool(body, span, written->truth);
    case AST_NOTHING: return body_zero(body, type_optional(body->workspace, body->checker->unknown), span);
    case AST_DICE: return lower_notation(body, written);
    case AST_TEXT:
    case AST_NAME: return body_narrow(body, written, lower_name(body, written, hint));
    case AST_FIELD: return body_narrow(body, written, lower_qualified_label(body, written));
    case AST_CALL: return lower_call(body, written, hint);
    case AST_UNARY: return lower_unary(body, written);
    case AST_BINARY: return lower_binary(body, written, hint);
    case AST_IF: return lower_if(body, written, hint);
    case AST_MATCH: return lower_match(body, written, hint);
    case AST_LIST: return lower_list(body, written, hint);
    case AST_COMPREHENSION: return body_collect(body, written, hint);
    case AST_SELECTING: return lower_selecting(body, written);
    case AST_INDEX: /* Always a link. */
    case AST_LAMBDA: break;
    }
    diag_hint(body_fail(body, span, "a value belongs here, not `=>`"),
              "`x => ...` is for `sort`, `index`, `highest`, `lowest`, `reroll` and the searches of a board");
    return NULL;
}

const IrExpr *lower(Body *body, const AstExpr *written, const Type *hint) {
    typedef struct {
        const AstExpr *written;
        const Type *hint;
    } Link;
    VECTOR(Link) links = {0};
    const AstExpr *whole = written;
    for (; starts_from_left(body, written, hint); written = written->left) {
        PUSH(body->arena, links, (Link){written, hint});
        if (ast_is_selection(written) || is_product(written)) hint = NULL;
        if (is_field_of_hex_name(body, written)) hint = &type_hex;
    }
    body->checker->depth++;
    const IrExpr *value = lower_head(body, written, hint);
    for (int i = links.count - 1; i >= 0; i--) {
        body->broken |= !value;
        value = lower_link(body, links.items[i].written, links.items[i].hint, value);
    }
    if (!value) seek_cursor(body, whole);
    body->checker->depth--;
    return value ? value : body_give_up(body);
}

const IrExpr *lower_as(Body *body, const AstExpr *written, const Type *type, const char *holder) {
    return convert_written(body, written, lower(body, written, type), type, holder);
}

const IrExpr *lower_condition(Body *body, const AstExpr *written) {
    return lower_as(body, written, &type_bool, "the condition");
}

/* ---- Messages ---- */

const IrExpr *shown_as_name(Body *body, const IrExpr *unit) {
    IrExpr *shown = arena_copy(body->arena, unit, sizeof *unit);
    shown->shows_name = true;
    return shown;
}

/* For `u.name` it keeps the whole of `u`, which alone knows its ordinal. */
static const IrExpr *lower_hole(Body *body, const AstExpr *written) {
    const IrExpr *value = lower(body, written, NULL);
    if (!value || value->kind != IR_FIELD || value->index != 0 || !type_has_ordinal(value->operands[0]->type))
        return body_share(body, value, "shown");
    return shown_as_name(body, body_share(body, value->operands[0], "shown"));
}

bool lower_message(Body *body, const AstExpr *written, IrStmt *statement) {
    if (written->kind != AST_TEXT) {
        diag_hint(body_fail(body, written->span, "a message in quotes belongs here"),
                  "to show a value, write `\"{%s}\"`", body_quote(body, written));
        return false;
    }
    const AstMessage *message = parse_message(body->workspace, written);
    if (!message) return body_give_up(body);
    const char *no_dice = body->no_dice;
    bool is_traced = body->is_traced, good = true;
    body->no_dice = "a message";
    body->is_traced = false;
    FOR_EACH(hole, message->holes) {
        const IrExpr *value = lower_hole(body, *hole);
        if (value && is_board(value->type)) value = body_mismatch(body, *hole, value, "a value that fits in a message");
        if (value) PUSH(body->arena, statement->operands, value);
        good &= value != NULL;
    }
    body->no_dice = no_dice;
    body->is_traced = is_traced;
    statement->text = message->text;
    return good;
}

const IrExpr *lower_quoted_text(Body *body, const AstExpr *written) {
    const AstMessage *message = parse_message(body->workspace, written);
    if (!message) return NULL;
    if (message->holes.count) {
        diag_hint(body_fail(body, message->holes.items[0]->span, "a `text` is fixed, so it cannot show a value"),
                  "only the message of a `note`, `require` or `choose` can; for a brace, write `{{`");
        return NULL;
    }
    Buffer words = {.arena = body->arena};
    for (const char *at = message->text; *at; at += *at == '{' || *at == '}' ? 2 : 1) buffer_append(&words, at, 1);
    rulec_string text = buffer_text(&words);
    return ir_constant(body->arena, &type_text, written->span,
                       arena_copy(body->arena, (const void *)&text, sizeof text));
}

const char *as_message(Body *body, const char *text) {
    Buffer doubled = {.arena = body->arena};
    for (; *text; text++) {
        buffer_append(&doubled, text, 1);
        if (*text == '{' || *text == '}') buffer_append(&doubled, text, 1);
    }
    return buffer_text(&doubled);
}
