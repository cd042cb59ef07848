/* parser_state.h: what the scanner, the grammar and their driver share. Private to this stage. */
#ifndef COMPILER_SYNTAX_PARSER_STATE_H
#define COMPILER_SYNTAX_PARSER_STATE_H

#include "compiler/base/workspace.h"
#include "grammar/parser.h"

enum { NESTING_LIMIT = 200, TOKEN_KIND_COUNT = TOKEN_DIVIDE + 1 };

typedef struct {
    TokenKind kind;
    uint32_t start, end;
} Token;

typedef VECTOR(Token) Tokens;

/* The tokens of `span`, from its outline. They end with TOKEN_END, and no line end is first or follows another. */
Tokens tokens_scan(Arena *arena, char *outline, Span span);

typedef struct Parser {
    Arena *arena;
    Diags *diags;
    const Source *source;

    Tokens tokens;
    int at;    /* The token in hand. */
    int start; /* The first token of the declaration in hand. */

    int open[NESTING_LIMIT + 1]; /* The brackets that are not yet closed. */
    int open_count;
    int depth; /* Those, and the prefixes that await their operands. */

    AstFile *file;       /* NULL when only an expression is read. */
    AstDecl *decl;       /* Begun and not ended. */
    AstDecl *previous;   /* The last one ended. */
    AstExpr *expression; /* The result, when there is no file. */

    bool failed;
    bool stuck; /* The grammar could not take the token in hand, but only those `expected`. */
    bool expected[TOKEN_KIND_COUNT];
} Parser;

/* Reports an error, and marks the declaration in hand as broken. */
__attribute__((format(printf, 3, 4))) Diag *parser_error(Parser *parser, Span span, const char *format, ...);
/* Goes one level deeper. False, after an error, at the limit. */
bool parser_descend(Parser *parser, Span span);

/* Any index will do: before the text there are line ends, and after it TOKEN_END. */
TokenKind token_kind(const Parser *parser, int index);
Span token_span(const Parser *parser, int index);
const char *token_text(const Parser *parser, int index);
/* The first token on the line of this one. */
int token_line_start(const Parser *parser, int index);
/* The bytes between a token and the start of its line. */
int token_column(const Parser *parser, int index);
/* Whether there is no space before a token. */
bool token_touches(const Parser *parser, int index);

static inline bool is_reserved(TokenKind kind) { return kind >= TOKEN_AND && kind <= TOKEN_WHILE; }
static inline bool is_declaration_word(TokenKind kind) { return kind >= TOKEN_RULESET && kind <= TOKEN_OVERRIDE; }
/* A keyword in its place, and elsewhere a name. */
static inline bool is_soft_word(TokenKind kind) { return kind >= TOKEN_RULESET && kind <= TOKEN_WHERE; }
static inline bool is_infix_word(TokenKind kind) { return kind >= TOKEN_HAS && kind <= TOKEN_WHERE; }
static inline bool is_name(TokenKind kind) { return kind == TOKEN_NAME || is_soft_word(kind); }
static inline bool is_assigner(TokenKind kind) { return kind >= TOKEN_ASSIGN && kind <= TOKEN_DECREASE; }
static inline bool is_comparer(TokenKind kind) { return kind >= TOKEN_EQUAL && kind <= TOKEN_GREATER_EQUAL; }
static inline bool is_arithmetic(TokenKind kind) { return kind >= TOKEN_PLUS && kind <= TOKEN_DIVIDE; }
static inline bool is_line_end(TokenKind kind) { return kind == TOKEN_NEWLINE || kind == TOKEN_END; }

static inline bool is_opener(TokenKind kind) {
    return kind == TOKEN_OPEN_ROUND || kind == TOKEN_OPEN_SQUARE || kind == TOKEN_OPEN_BRACE;
}

static inline bool is_closer(TokenKind kind) {
    return kind == TOKEN_CLOSE_ROUND || kind == TOKEN_CLOSE_SQUARE || kind == TOKEN_CLOSE_BRACE;
}

static inline TokenKind closer_of(TokenKind opener) { return opener + 1; }

static inline bool ends_statement(TokenKind kind) {
    return is_line_end(kind) || kind == TOKEN_SEMICOLON || kind == TOKEN_CLOSE_BRACE;
}

#endif
