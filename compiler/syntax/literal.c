/* literal.c: reads literals. */
#include "compiler/syntax/literal.h"

#include "compiler/base/alphabet.h"
#include "compiler/base/rational.h"
#include "compiler/syntax/nodes.h"
#include "compiler/syntax/parse.h"
#include "toolkit/text/cell.h"
#include <ctype.h>
#include <string.h>
#include <utf8proc.h>

enum { MOST_DIGITS = 100, CURLY_QUOTE_SIZE = 3 };

/* ---- Names and texts ---- */

const char *literal_characters(Arena *arena, Span span) {
    const char *text = span.source->text;
    char *characters = arena_alloc(arena, span.end - span.start + 1);
    char *next = characters;
    bool ascii = true;
    for (uint32_t at = span.start; at < span.end; at++) {
        if (text[at] == '\\' && at + 1 < span.end && (text[at + 1] == '"' || text[at + 1] == '\\')) at++;
        ascii = ascii && isascii(text[at]);
        *next++ = text[at];
    }
    return ascii ? characters : unicode_normalise(arena, characters, UTF8PROC_STABLE | UTF8PROC_COMPOSE);
}

Span literal_inside(Span text) {
    text.start += text.source->text[text.start] == '"' ? 1 : CURLY_QUOTE_SIZE;
    text.end -= text.source->text[text.end - 1] == '"' ? 1 : CURLY_QUOTE_SIZE;
    return text;
}

Name literal_name(Parser *parser, Span span) { return (Name){literal_characters(parser->arena, span), span}; }

Name literal_words(Parser *parser, Span span) { return (Name){span_on_one_line(parser->arena, span), span}; }

Name literal_text(Parser *parser, Span span) {
    return (Name){literal_characters(parser->arena, literal_inside(span)), span};
}

/* ---- Numbers ---- */

/* False if the fraction, in lowest terms, does not fit. */
static bool read_number(const char *text, rulec_number *number) {
    if (strlen(text) > MOST_DIGITS) return false;
    mpq_t value;
    mpq_init(value);
    bool after_point = false;
    for (; isdigit((unsigned char)*text) || *text == '.'; text++) {
        if (*text == '.') {
            after_point = true;
            continue;
        }
        mpz_mul_ui(mpq_numref(value), mpq_numref(value), 10);
        mpz_add_ui(mpq_numref(value), mpq_numref(value), (unsigned long)(*text - '0'));
        if (after_point) mpz_mul_ui(mpq_denref(value), mpq_denref(value), 10);
    }
    if (*text == '%') mpz_mul_ui(mpq_denref(value), mpq_denref(value), 100);
    mpq_canonicalize(value);
    bool fits = rational_get(value, number);
    mpq_clear(value);
    return fits;
}

static AstExpr *literal_odds(Parser *parser, Span span) {
    AstExpr *expr = ast_name(parser, AST_NUMBER, literal_name(parser, span));
    rulec_reader reader = {0};
    expr->is_odds = true;
    expr->number = (rulec_number){0, 1};
    if (!rulec_read_number(&reader, rulec_slice_of(expr->name.text), false, &expr->number))
        diag_hint(parser_error(parser, span, "%s", reader.message), "odds are two numbers above zero, as in `3:2`");
    return expr;
}

AstExpr *literal_number(Parser *parser, Span span) {
    const char *text = literal_characters(parser->arena, span);
    if (strchr(text, ':')) return literal_odds(parser, span);
    AstExpr *expr = ast_expr(parser, span, strpbrk(text, ".%") ? AST_NUMBER : AST_INT);
    expr->percent = strchr(text, '%') != NULL;
    expr->number = (rulec_number){0, 1};
    if (!read_number(text, &expr->number)) {
        Diag *diag = parser_error(parser, span, "the number `%.40s%s` has too many digits", text,
                                  strlen(text) > 40 ? "..." : "");
        diag_hint(diag, "an `int` goes up to 2147483647, and a fraction has up to 18 digits above and below the line");
    }
    return expr;
}

/* ---- Dice ---- */

AstExpr *literal_dice(Parser *parser, Span span) {
    AstExpr *expr = ast_name(parser, AST_DICE, literal_name(parser, span));
    rulec_reader reader = {0};
    if (rulec_read_roll(&reader, rulec_slice_of(expr->name.text), &expr->roll)) return expr;
    Diag *diag = parser_error(parser, span, "%s", reader.message);
    if (*reader.hint) diag_hint(diag, "%s", reader.hint);
    expr->roll = (rulec_notation){0};
    return expr;
}
