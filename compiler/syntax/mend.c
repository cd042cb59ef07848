/* mend.c: one change at a time, each followed by another attempt to parse the declaration.
 *
 * Where something should have ended, it first puts a wall: a token that the grammar never takes. It then adds tokens
 * before the wall until all that was begun is finished, and takes the wall away. */
#include "compiler/syntax/mend.h"

#include "compiler/syntax/recover.h"
#include <string.h>

/* ---- Changing tokens ---- */

static void insert(Parser *parser, int index, Token token) {
    PUSH(parser->token_arena, parser->tokens, token);
    Token *place = &parser->tokens.items[index];
    memmove(place + 1, place, (size_t)(parser->tokens.count - 1 - index) * sizeof *place);
    *place = token;
}

static void add(Parser *parser, int index, TokenKind kind, TokenOrigin origin) {
    uint32_t start = parser->tokens.items[index].start;
    insert(parser, index, (Token){kind, start, start, .origin = origin});
}

static void drop(Parser *parser, int index) {
    Token *place = &parser->tokens.items[index];
    memmove(place, place + 1, (size_t)(--parser->tokens.count - index) * sizeof *place);
}

/* ---- The cursor ---- */

static bool is_in_comment(Span span, uint32_t from, uint32_t offset) {
    const char *text = span.source->text;
    for (; offset > from && !strchr("\r\n", text[offset - 1]); offset--) {
        if (text[offset - 1] == '#') return true;
    }
    return false;
}

static bool is_at_offset(const Token *token, uint32_t offset) {
    bool is_word = is_name(token->kind) || is_reserved(token->kind);
    if (is_word || token->kind == TOKEN_NUMBER || token->kind == TOKEN_ROLL || token->kind == TOKEN_ROW)
        return token->start <= offset && offset <= token->end;
    return token->start < offset && offset < token->end;
}

void place_cursor(Parser *parser, Span span) {
    Cursor *cursor = parser->mending->cursor;
    uint32_t offset = cursor->offset;
    if (cursor->word.source != span.source || offset < span.start || offset > span.end) return;
    int next = 0;
    Token *tokens = parser->tokens.items;
    while (tokens[next].start < offset && !is_at_offset(&tokens[next], offset)) next++;
    cursor->word = (Span){span.source, offset, offset};
    cursor->kind = TOKEN_NAME;

    if (is_at_offset(&tokens[next], offset)) {
        Token *word = &tokens[next];
        if (is_name(word->kind) || is_reserved(word->kind))
            *word = (Token){TOKEN_NAME, word->start, word->end, .origin = ORIGIN_CURSOR};
        cursor->word = token_span(parser, next);
        cursor->kind = word->kind;
    } else if (is_in_comment(span, next ? tokens[next - 1].end : span.start, offset)) {
        cursor->kind = TOKEN_END;
    } else {
        /* A line with nothing on it had no line end of its own. */
        if (tokens[next].kind != TOKEN_NEWLINE &&
            offset + strcspn(span.source->text + offset, "\r\n") < tokens[next].start)
            insert(parser, next, (Token){TOKEN_NEWLINE, offset, offset, .origin = ORIGIN_ADDED});
        insert(parser, next, (Token){TOKEN_NAME, offset, offset, .origin = ORIGIN_CURSOR});
    }
}

/* ---- Walls ---- */

/* The bracket that is open innermost, taking the file itself for a brace. */
static TokenKind innermost_opener(const Parser *parser) {
    return parser->open_count ? token_kind(parser, parser->open[parser->open_count - 1]) : TOKEN_OPEN_BRACE;
}

static bool finish_before_wall(Parser *parser, TokenOrigin wall) {
    /* The first that fits leads soonest to the end. */
    static const TokenKind fillers[] = {TOKEN_THEN,  TOKEN_ELSE,  TOKEN_ARROW, TOKEN_OPEN_BRACE, TOKEN_ASSIGN,
                                        TOKEN_COLON, TOKEN_GIVES, TOKEN_NAME,  TOKEN_OPEN_ROUND, TOKEN_OF,
                                        TOKEN_LEAST, TOKEN_DOWN,  TOKEN_RANGE, TOKEN_PLUS,       TOKEN_IN};
    const bool *expected = parser->expected;
    if (expected[TOKEN_END] || (wall == ORIGIN_LINE_WALL && expected[TOKEN_SEMICOLON])) {
        drop(parser, parser->at);
        return true;
    }
    TokenKind filler = closer_of(innermost_opener(parser));
    for (int i = 0; i < COUNT_OF(fillers) && !expected[filler]; i++) filler = fillers[i];
    if (expected[filler]) add(parser, parser->at, filler, ORIGIN_ADDED);
    return expected[filler];
}

/* The line end before a later declaration that this one has run into; or 0. */
static int end_of_declaration(const Parser *parser) {
    for (int i = parser->start + 1; i <= parser->at && parser->file; i++) {
        if (starts_declaration(parser, i)) return i - 1;
    }
    return 0;
}

/* The line end at which round or square brackets should have closed, as the next line is no further in; or 0. */
static int end_of_brackets(const Parser *parser) {
    int outermost = parser->open_count;
    while (outermost > 0 && token_kind(parser, parser->open[outermost - 1]) != TOKEN_OPEN_BRACE) outermost--;
    if (outermost == parser->open_count) return 0;
    int indent = token_column(parser, token_line_start(parser, parser->open[outermost]));
    for (int i = parser->open[outermost] + 1; i <= parser->at; i++) {
        TokenKind kind = token_kind(parser, i);
        bool closes = kind == TOKEN_CLOSE_ROUND || kind == TOKEN_CLOSE_SQUARE;
        if (token_kind(parser, i - 1) == TOKEN_NEWLINE && !closes && token_column(parser, i) <= indent) return i - 1;
    }
    return 0;
}

/* The line end after an operator that has taken the next statement for its operand; or 0. */
static int end_of_dangling_line(const Parser *parser) {
    int line = token_line_start(parser, parser->at);
    if (line <= parser->start || innermost_opener(parser) != TOKEN_OPEN_BRACE) return 0;
    if (line == parser->at) return parser->expected[TOKEN_SEMICOLON] || !parser->expected[TOKEN_NAME] ? 0 : line - 1;
    return is_assigner(token_kind(parser, parser->at)) && token_kind(parser, line - 2) >= TOKEN_ARROW ? line - 1 : 0;
}

static bool build_wall(Parser *parser) {
    TokenKind kind = token_kind(parser, parser->at);
    int place = end_of_declaration(parser);
    if (place || kind == TOKEN_END) {
        add(parser, place ? place : parser->at, TOKEN_INVALID, ORIGIN_DECLARATION_WALL);
        return true;
    }
    if (!place) place = end_of_brackets(parser);
    if (!place) place = end_of_dangling_line(parser);
    if (!place && ends_statement(kind) && !parser->expected[TOKEN_SEMICOLON]) place = parser->at;
    if (place) add(parser, place, TOKEN_INVALID, ORIGIN_LINE_WALL);
    return place != 0;
}

/* ---- Within a line ---- */

static void mend_within_line(Parser *parser) {
    const bool *expected = parser->expected;
    TokenKind kind = token_kind(parser, parser->at), closer = closer_of(innermost_opener(parser));
    bool is_in_brackets = closer != TOKEN_CLOSE_BRACE, is_operand = is_name(kind) || kind == TOKEN_TEXT;
    if (expected[TOKEN_NAME] && !expected[TOKEN_SEMICOLON] && kind != TOKEN_INVALID)
        add(parser, parser->at, TOKEN_NAME, ORIGIN_ADDED);
    else if (is_in_brackets && expected[closer] && (kind == TOKEN_OPEN_BRACE || is_closer(kind)))
        add(parser, parser->at, closer, ORIGIN_ADDED);
    else if (is_in_brackets && expected[TOKEN_COMMA] && is_operand)
        add(parser, parser->at, TOKEN_COMMA, ORIGIN_ADDED);
    else if (is_closer(kind) && expected[TOKEN_THEN])
        add(parser, parser->at, TOKEN_THEN, ORIGIN_ADDED);
    else if (is_closer(kind) && expected[TOKEN_ELSE] && !expected[TOKEN_SEMICOLON])
        add(parser, parser->at, TOKEN_ELSE, ORIGIN_ADDED);
    else if (is_closer(kind) && expected[TOKEN_COLON])
        add(parser, parser->at, TOKEN_COLON, ORIGIN_ADDED);
    else
        drop(parser, parser->at);
}

static bool change_token(Parser *parser) {
    TokenOrigin origin = parser->tokens.items[parser->at].origin;
    if (origin == ORIGIN_LINE_WALL || origin == ORIGIN_DECLARATION_WALL) return finish_before_wall(parser, origin);
    if (origin == ORIGIN_CURSOR && !end_of_brackets(parser)) {
        drop(parser, parser->at);
        return true;
    }
    if (parser->file && !parser->decl) return false;
    if (!build_wall(parser)) mend_within_line(parser);
    return true;
}

/* Each attempt reads the declaration again, so all of them together may read only so many tokens. */
bool mend(Parser *parser) {
    enum { MOST_REREAD = 60000, LEAST_COST = 100 };
    parser->mending->was_needed = true;
    parser->reread += parser->at - parser->start + LEAST_COST;
    if (!parser->stuck || parser->reread > MOST_REREAD || !change_token(parser)) return false;
    AstDecls *decls = parser->file ? &parser->file->decls : &(AstDecls){0};
    while (decls->count && decls->items[decls->count - 1]->span.start >= token_span(parser, parser->start).start)
        decls->count--;
    parser->decl = NULL;
    parser->failed = false;
    parser->at = parser->start;
    return true;
}
