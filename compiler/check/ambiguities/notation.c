/* notation.c: ranges, commas, signs and dice that are written as another notation would have them. */
#include "compiler/check/ambiguities/ambiguities.h"

#include "toolkit/sheet/sheet.h"
#include <ctype.h>
#include <string.h>

static const char *text_at(Span span) { return span.source->text + span.start; }

/* ---- Ranges ---- */

void refuse_dashed_range(Body *body, const AstExpr *written) {
    const char *range = as_range(body, written);
    if (!range || written->right->kind != AST_INT) return;
    long long difference = written->left->number.numerator - written->right->number.numerator;
    if (difference >= 0) return;
    Diag *diag = body_fail(body, written->span, "`%s` could be a range, but outside a table it is a subtraction",
                           body_quote(body, written));
    diag_hint(diag, "write `%s` for the range, which `in` tests for; or write `%lld`", range, difference);
    diag_fix(diag, "%s", range);
    diag_fix(diag, "%lld", difference);
}

void refuse_backward_range(Body *body, const AstExpr *written) {
    if (!ast_is_binary(written, OP_RANGE) || body->is_example) return;
    const AstExpr *low = written->left, *high = written->right;
    /* `1..0` is the usual way to say "none". */
    if (low->kind != AST_INT || high->kind != AST_INT || low->number.numerator - 1 <= high->number.numerator) return;
    Diag *diag = body_fail(body, written->span, "`%s` is empty, since a range runs upwards", body_quote(body, written));
    const char *upwards = arena_printf(body->arena, "%s..%s", body_quote(body, high), body_quote(body, low));
    diag_hint(diag, "write `%s`, or to count down, `reverse(%s)`", upwards, upwards);
    diag_fix(diag, "%s", upwards);
    diag_fix(diag, "reverse(%s)", upwards);
}

/* ---- Thousands ---- */

/* The comma between two values, with the digits that touch it on each side. */
typedef struct {
    Span span;
    int digits_before, digits_after;
    bool is_spaced;
} Comma;

static Comma comma_between(const AstExpr *before, const AstExpr *after) {
    const char *text = before->span.source->text;
    Comma comma = {.is_spaced = after->span.start > before->span.end + 1};
    uint32_t start = before->span.end, end = after->span.start;
    while (start > before->span.start && isdigit((unsigned char)text[start - 1])) start--;
    while (end < after->span.end && isdigit((unsigned char)text[end])) end++;
    /* The digits of `d6` or `x2` are no figure. */
    bool in_word =
        (start > before->span.start && (isalpha((unsigned char)text[start - 1]) || text[start - 1] == '_')) ||
        isalpha((unsigned char)text[end]);
    if (comma.is_spaced || in_word) return comma;
    comma.span = (Span){before->span.source, start, end};
    comma.digits_before = (int)(before->span.end - start);
    comma.digits_after = (int)(end - after->span.start);
    return comma;
}

static bool could_mark_thousands(Comma comma) {
    return comma.digits_before >= 1 && comma.digits_before <= 3 && comma.digits_after == 3 &&
           *text_at(comma.span) != '0';
}

static void refuse_comma(Body *body, Comma comma) {
    const char *before = arena_text(body->arena, text_at(comma.span), (size_t)comma.digits_before);
    const char *after =
        arena_text(body->arena, text_at(comma.span) + comma.digits_before + 1, (size_t)comma.digits_after);
    Diag *diag = body_fail(body, comma.span, "`%s,%s` could be one number or two", before, after);
    diag_fix(diag, "%s%s%s", before, could_mark_thousands(comma) ? "" : ".", after);
    diag_fix(diag, "%s, %s", before, after);
    diag_hint(diag, "write `%s` for one, or `%s` for two", diag->fixes.items[0], diag->fixes.items[1]);
}

/* Where other commas have a space after them, one that lacks it is likely to be inside a number. */
static bool has_spaced_comma(AstExprs values) {
    for (int i = 1; i < values.count; i++) {
        if (comma_between(values.items[i - 1], values.items[i]).is_spaced) return true;
    }
    return false;
}

void refuse_thousands_in_call(Body *body, const AstExpr *call, int fewest) {
    if (call->arguments.count <= fewest) return;
    AstExprs values = {0};
    FOR_EACH(argument, call->arguments) PUSH(body->arena, values, argument->value);
    bool is_spaced = has_spaced_comma(values);
    for (int i = 1; i < values.count; i++) {
        Comma comma = comma_between(values.items[i - 1], values.items[i]);
        if (could_mark_thousands(comma) || (is_spaced && comma.digits_before && comma.digits_after)) {
            refuse_comma(body, comma);
            return;
        }
    }
}

void refuse_thousands_in_list(Body *body, AstExprs items) {
    bool is_spaced = has_spaced_comma(items);
    for (int i = 1; i < items.count; i++) {
        Comma comma = comma_between(items.items[i - 1], items.items[i]);
        if (could_mark_thousands(comma) && (is_spaced || *text_at(items.items[i]->span) == '0')) {
            refuse_comma(body, comma);
            return;
        }
    }
}

void refuse_thousands_in_patterns(Body *body, AstExprs patterns) {
    for (int i = 1; i < patterns.count; i++) {
        Comma comma = comma_between(patterns.items[i - 1], patterns.items[i]);
        /* `99,100` and `100,200` list two values. */
        if (could_mark_thousands(comma) &&
            (comma.digits_before == 1 || patterns.items[i - 1]->kind == AST_BINARY ||
             patterns.items[i]->kind == AST_BINARY || *text_at(patterns.items[i]->span) == '0')) {
            refuse_comma(body, comma);
            return;
        }
    }
}

void refuse_point_for_thousands(Body *body, const AstExpr *number) {
    const char *text = body_quote(body, number), *point = strchr(text, '.');
    if (body->is_example || !point || point - text > 3 || *text == '0' || strlen(point) != 4) return;
    if (strcmp(point + 2, "00") != 0) return;
    int whole = (int)(point - text);
    Diag *diag = body_fail(body, number->span, "the point in `%s` could mark thousands or decimals", text);
    diag_fix(diag, "%.*s%s", whole, text, point + 1);
    diag_fix(diag, "%.*s", whole + 2, text);
    diag_hint(diag, "write `%s` or `%s`", diag->fixes.items[0], diag->fixes.items[1]);
}

/* ---- Signs and steps ---- */

void refuse_turned_sign(Body *body, const AstStmt *assignment) {
    const AstExpr *first = assignment->value;
    while (first->kind == AST_BINARY && !first->bracketed) first = first->left;
    if (first->kind != AST_UNARY || first->op != OP_NEGATE || first->bracketed) return;
    const char *sign = text_at(first->span), *operand = text_at(first->left->span);
    /* With no space at all, as in `x=-1`, nothing suggests that `=-` was meant as one sign. */
    if (sign[-1] != '=' || (sign[-2] != ' ' && operand[-1] != ' ')) return;
    Diag *diag = body_fail(body, (Span){first->span.source, first->span.start - 1, first->span.start + 1},
                           "`=-` could take something off, or store a negative value");
    diag_hint(diag, "write `-=` to take off, or `= -` to store");
    diag_fix(diag, "-=");
    diag_fix(diag, "= -");
}

void refuse_plus_at_line_end(Body *body, const AstExpr *sum) {
    const char *sign = text_at(sum->name.span), *next = sign + 1 + strspn(sign + 1, " \t");
    if (*sign != '+' || !isdigit((unsigned char)sign[-1]) || !strchr("#\r\n", *next)) return;
    Diag *diag = body_fail(body, sum->name.span, "this `+` could mean \"or more\", or add the next line");
    diag_hint(diag, "for \"or more\", leave it out and compare with `>=`; to add, put a space before it");
}

void refuse_digits_for_step(Body *body, const AstExpr *step, const IrExpr *value) {
    if (step->kind != AST_INT || value->type != &type_number || value->kind == IR_CONSTANT) return;
    int digits = step->number.numerator <= 2 ? (int)step->number.numerator : 0;
    if (!digits) return;
    Diag *diag = body_fail(body, step->span, "this is a step to round to, but a spreadsheet would count digits");
    diag_hint(diag, "write `round(x, %s)` to keep decimals, or `round(x, step: %d)` for a multiple of %d",
              digits == 1 ? "0.1" : "0.01", digits, digits);
}

/* ---- Dice ---- */

void refuse_digit_dice(Body *body, const AstExpr *dice) {
    const char *digits = dice_as_digits(dice->roll.dice.sides);
    if (!digits) return;
    Diag *diag = body_fail(body, dice->span, "`%s` could be dice read as digits, or a die with %d sides",
                           dice->name.text, dice->roll.dice.sides);
    diag_hint(diag, "write `%s` for digits, or `d(%d)` for one such die", digits, dice->roll.dice.sides);
}

/* Whether a sum of several dice against one face is too lopsided to have been meant. */
static bool is_lopsided(AstOp op, int dice, int face) {
    if (op == OP_GREATER) return dice > 2 || face < dice;
    if (op == OP_GREATER_EQUAL || op == OP_LESS) return dice > (op == OP_LESS ? 3 : 2) || face <= dice;
    return dice > 3 || face < dice;
}

void refuse_roller_notation(Body *body, const AstExpr *comparison) {
    const AstExpr *roll = comparison->left, *target = comparison->right;
    AstOp op = comparison->op;
    if (op < OP_LESS || roll->kind != AST_DICE || roll->bracketed || target->kind != AST_INT) return;
    if (roll->roll.counts) return;
    rulec_dice dice = roll->roll.dice;
    if (roll->span.end != comparison->name.span.start || dice.fudge || target->number.numerator > dice.sides) return;

    int face = (int)target->number.numerator, kept = dice.count - (dice.dropped < 0 ? -dice.dropped : dice.dropped);
    const char *text = body_quote(body, comparison), *sign = comparison->name.text;
    if (dice.explodes && !(op == OP_GREATER && face == dice.sides && kept == 1)) {
        Diag *diag = body_fail(body, comparison->span, "`%s` could test the total, or say which faces explode", text);
        diag_hint(diag, "to test the total, write `%s %s %d`; a `!` die explodes only on its top face", roll->name.text,
                  sign, face);
    } else if (kept > 1 && is_lopsided(op, kept, face)) {
        Diag *diag = body_fail(body, comparison->span, "`%s` could test the total, or count the dice that pass", text);
        diag_fix(diag, "%scs%c=%d", roll->name.text, *sign, face + (op == OP_GREATER) - (op == OP_LESS));
        diag_fix(diag, "%s %s %d", roll->name.text, sign, face);
        diag_hint(diag, "write `%s` to count, or `%s` to test the total", diag->fixes.items[0], diag->fixes.items[1]);
    }
}
