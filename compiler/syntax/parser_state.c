/* parser_state.c: looking at tokens, and keeping count of errors and depth. */
#include "compiler/syntax/parser_state.h"

Diag *parser_error(Parser *parser, Span span, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *message = arena_vprintf(parser->arena, format, args);
    va_end(args);
    parser->failed = true;
    if (parser->decl) parser->decl->broken = true;
    return diag_error(parser->diags, span, "%s", message);
}

bool parser_descend(Parser *parser, Span span) {
    if (++parser->depth <= NESTING_LIMIT) return true;
    Diag *diag = parser_error(parser, span, "this is nested more than %d deep", NESTING_LIMIT);
    diag_hint(diag, "give a part of it a name, with `let` or a formula");
    return false;
}

static const Token *token_at(const Parser *parser, int index) {
    int last = parser->tokens.count - 1;
    if (index < 0) index = 0;
    return &parser->tokens.items[index < last ? index : last];
}

TokenKind token_kind(const Parser *parser, int index) {
    return index < 0 ? TOKEN_NEWLINE : token_at(parser, index)->kind;
}

Span token_span(const Parser *parser, int index) {
    const Token *token = token_at(parser, index);
    return (Span){parser->source, token->start, token->end};
}

const char *token_text(const Parser *parser, int index) {
    Span span = token_span(parser, index);
    return arena_text(parser->arena, parser->source->text + span.start, span.end - span.start);
}

int token_line_start(const Parser *parser, int index) {
    while (token_kind(parser, index - 1) != TOKEN_NEWLINE) index--;
    return index;
}

int token_column(const Parser *parser, int index) {
    Span span = token_span(parser, index);
    return (int)(span.start - parser->source->line_starts.items[span_position(span).line - 1]);
}

bool token_touches(const Parser *parser, int index) {
    return token_at(parser, index - 1)->end == token_at(parser, index)->start;
}
