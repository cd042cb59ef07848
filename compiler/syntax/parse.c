/* parse.c: feeds tokens to the grammar. Here it is settled which line ends count, and which words are keywords. */
#include "compiler/syntax/parse.h"

#include "compiler/syntax/literal.h"
#include "compiler/syntax/outline.h"
#include "compiler/syntax/recover.h"
#include "toolkit/support/buffer.h"
#include <string.h>

static bool line_goes_on(const Parser *parser) {
    bool in_braces = parser->file != NULL;
    if (parser->open_count > 0)
        in_braces = token_kind(parser, parser->open[parser->open_count - 1]) == TOKEN_OPEN_BRACE;
    if (!in_braces) return true;
    TokenKind next = token_kind(parser, parser->at + 1);
    if (next == TOKEN_ELSE) return token_kind(parser, parser->at + 2) != TOKEN_ARROW;
    return next == TOKEN_AND || next == TOKEN_OR || next == TOKEN_THEN;
}

static bool is_within(const Parser *parser, AstDeclKind kind, AstDeclKind other_kind) {
    return parser->decl && (parser->decl->kind == kind || parser->decl->kind == other_kind);
}

/* A few keywords stand where a name could too: `note "hit"` or `note = 3`. What follows tells them apart. */
static bool reads_as_keyword(const Parser *parser, TokenKind word) {
    int after = parser->at + 1;
    TokenKind next = token_kind(parser, after);
    switch (word) {
    case TOKEN_BREAK:
    case TOKEN_CONTINUE: return ends_statement(next);
    case TOKEN_WITH: return next == TOKEN_VAR;
    case TOKEN_AT: return next == TOKEN_ONCE || is_within(parser, DECL_MODIFIER, DECL_TAG);
    case TOKEN_FIRST: return next == TOKEN_OF || (is_within(parser, DECL_TABLE, DECL_GRID) && !parser->open_count);
    case TOKEN_KEY: return is_name(next) || next == TOKEN_TEXT;
    case TOKEN_NOTE: return next == TOKEN_TEXT;
    case TOKEN_FROM: return next != TOKEN_COLON && next != TOKEN_COMMA && !ends_statement(next);
    case TOKEN_DICE:
    case TOKEN_CHOICES:
        return !is_assigner(next) && next != TOKEN_DOT && !(is_opener(next) && token_touches(parser, after));
    case TOKEN_REFUSED:
        return is_name(next) && (!is_infix_word(next) || (token_kind(parser, after + 1) == TOKEN_OPEN_ROUND &&
                                                          token_touches(parser, after + 1)));
    default: return true;
    }
}

/* Among the labels of an enum, odds need no quotes. */
static bool is_odds_label(const Parser *parser, grammar_pstate *state) {
    return is_within(parser, DECL_ENUM, DECL_ENUM) && strchr(token_text(parser, parser->at), ':') &&
           grammar_takes(state, TOKEN_TEXT) && !grammar_takes(state, TOKEN_NUMBER);
}

static bool track_brackets(Parser *parser, TokenKind kind) {
    if (is_opener(kind)) {
        parser->open[parser->open_count++] = parser->at;
        return parser_descend(parser, token_span(parser, parser->at));
    }
    if (is_closer(kind)) {
        parser->open_count--;
        parser->depth--;
    }
    return true;
}

static void note_words_at_cursor(Cursor *cursor, grammar_pstate *state) {
    cursor->takes[TOKEN_NAME] = grammar_takes(state, TOKEN_NAME);
    for (TokenKind word = TOKEN_AND; word <= TOKEN_WHERE; word++) cursor->takes[word] = grammar_takes(state, word);
}

/* Parses from the token in hand to the end, or to the first syntax error. */
static bool push_tokens(Parser *parser, grammar_pstate *state) {
    Span span = token_span(parser, parser->at);
    span.end = span.start;
    grammar_push_parse(state, parser->file ? TOKEN_START_FILE : TOKEN_START_EXPRESSION, NULL, &span, parser);
    for (parser->start = parser->at;; parser->at++) {
        TokenKind kind = token_kind(parser, parser->at);
        if (kind == TOKEN_NEWLINE && line_goes_on(parser)) continue;
        if (is_soft_word(kind) && !(reads_as_keyword(parser, kind) && grammar_takes(state, kind))) kind = TOKEN_NAME;
        if (kind == TOKEN_NUMBER && is_odds_label(parser, state)) kind = TOKEN_NAME;
        parser->tokens.items[parser->at].read_as = kind;
        if (parser->tokens.items[parser->at].origin == ORIGIN_CURSOR)
            note_words_at_cursor(parser->mending->cursor, state);

        span = token_span(parser, parser->at);
        int status = grammar_push_parse(state, kind, NULL, &span, parser);
        if (status != YYPUSH_MORE) return status == 0;
        if (!track_brackets(parser, kind)) return false;
        if (!parser->decl && (kind == TOKEN_NEWLINE || kind == TOKEN_SEMICOLON)) parser->start = parser->at + 1;
    }
}

static bool parse_once(Parser *parser) {
    parser->open_count = parser->depth = 0;
    parser->stuck = false;
    memset(parser->expected, 0, sizeof parser->expected);
    grammar_pstate *state = grammar_pstate_new();
    bool ended = push_tokens(parser, state);
    grammar_pstate_delete(state);
    return ended;
}

static bool parse_on(Parser *parser) {
    while (!parse_once(parser)) {
        if (!parser->mending || !mend(parser)) return false;
    }
    return true;
}

/* `scratch` holds the tokens, which the tree does not need. */
static Parser parser_for(Workspace *workspace, Arena *scratch, Span span) {
    Parser parser = {.arena = workspace->arena,
                     .diags = workspace->diags,
                     .source = span.source,
                     .tokens = tokens_scan(scratch, outline_of(scratch, span), span),
                     .mending = workspace->mending,
                     .token_arena = scratch};
    if (parser.mending && parser.mending->cursor) place_cursor(&parser, span);
    return parser;
}

const AstFile *parse_with_tokens(Workspace *workspace, const File *file, Arena *scratch, Tokens *tokens) {
    const Source *source = outline_source(workspace, file->path, file->bytes, file->size);
    if (!source) return NULL;
    Cursor *cursor = workspace->mending ? workspace->mending->cursor : NULL;
    if (cursor && strcmp(workspace_identify(workspace, file->path), cursor->file) == 0) cursor->word.source = source;
    Parser parser = parser_for(workspace, scratch, (Span){source, 0, source->size});
    parser.file = NEW(workspace->arena, AstFile);
    parser.file->source = source;
    while (!parse_on(&parser)) recover(&parser);
    for (int i = 0; cursor && cursor->word.source == source && i < parser.file->decls.count; i++) {
        if (span_holds(parser.file->decls.items[i]->span, cursor->word)) cursor->decl = parser.file->decls.items[i];
    }
    workspace->has_syntax_errors |= parser.failed;
    *tokens = parser.tokens;
    return parser.file;
}

const AstFile *parse_file(Workspace *workspace, const File *file) {
    Arena scratch = heap_arena();
    const AstFile *tree = parse_with_tokens(workspace, file, &scratch, &(Tokens){0});
    arena_free(&scratch);
    return tree;
}

static AstExpr *expression_at(Workspace *workspace, Span span) {
    Arena scratch = heap_arena();
    Parser parser = parser_for(workspace, &scratch, span);
    if (!parse_on(&parser)) recover(&parser);
    arena_free(&scratch);
    workspace->has_syntax_errors |= parser.failed;
    return parser.failed ? NULL : parser.expression;
}

const AstExpr *parse_expression(Workspace *workspace, const char *origin, const char *text) {
    size_t size = strlen(text);
    const Source *source = outline_source(workspace, origin, arena_text(workspace->arena, text, size), size);
    return source ? expression_at(workspace, (Span){source, 0, source->size}) : NULL;
}

/* ---- Messages ---- */

/* Where the `}` is that closes the `{` at the start of `rest`; or the end of `rest`. */
static uint32_t hole_end(Span rest) {
    int depth = 0;
    for (uint32_t at = rest.start; at < rest.end; at++) {
        if (rest.source->text[at] == '{') depth++;
        if (rest.source->text[at] == '}' && --depth == 0) return at;
    }
    return rest.end;
}

/* Takes the hole from the start of `rest`. NULL after an error. */
static AstExpr *take_hole(Workspace *workspace, Span *rest) {
    Span hole = {rest->source, rest->start + 1, hole_end(*rest)};
    if ((hole.end == rest->end || hole.end == hole.start) && !workspace->mending) {
        Diag *diag = diag_error(workspace->diags, (Span){rest->source, rest->start, hole.start}, "this `{` %s",
                                hole.end == rest->end ? "is never closed" : "holds nothing");
        diag_hint(diag, "a message shows a value as `{losses}`, and a brace as `{{`");
        return NULL;
    }
    rest->start = hole.end + 1;
    return expression_at(workspace, hole);
}

const AstMessage *parse_message(Workspace *workspace, const AstExpr *text) {
    Arena *arena = workspace->arena;
    AstMessage *message = NEW(arena, AstMessage);
    Buffer words = {.arena = arena};
    for (Span rest = literal_inside(text->name.span); rest.start < rest.end;) {
        const char *next = rest.source->text + rest.start;
        if (*next == '{' && next[1] != '{') {
            AstExpr *hole = take_hole(workspace, &rest);
            if (!hole) return NULL;
            PUSH(arena, message->holes, hole);
            buffer_add(&words, "{}");
        } else if (*next == '{' || *next == '}') {
            buffer_add(&words, *next == '{' ? "{{" : "}}");
            rest.start += next[1] == *next ? 2 : 1;
        } else {
            Span run = {rest.source, rest.start, rest.start};
            while (run.end < rest.end && !strchr("{}", rest.source->text[run.end])) run.end++;
            buffer_add(&words, literal_characters(arena, run));
            rest.start = run.end;
        }
    }
    message->text = buffer_text(&words);
    return message;
}

const char *span_on_one_line(Arena *arena, Span span) {
    Buffer text = {.arena = arena};
    Tokens tokens = tokens_scan(arena, outline_of(arena, span), span);
    uint32_t end = span.start;
    FOR_EACH(token, tokens) {
        if (token->kind == TOKEN_NEWLINE || token->kind == TOKEN_END) continue;
        if (token->start > end) buffer_add(&text, " ");
        buffer_append(&text, span.source->text + token->start, token->end - token->start);
        end = token->end;
    }
    return buffer_text(&text);
}
