/* token.h: the words and signs of a rule file, and their sorts. */
#ifndef COMPILER_SYNTAX_TOKEN_H
#define COMPILER_SYNTAX_TOKEN_H

#include "grammar/parser.h"

enum { NESTING_LIMIT = 200, TOKEN_KIND_COUNT = TOKEN_DIVIDE + 1 };

/* All but the first come from mend.c. */
typedef enum { ORIGIN_TEXT, ORIGIN_CURSOR, ORIGIN_ADDED, ORIGIN_LINE_WALL, ORIGIN_DECLARATION_WALL } TokenOrigin;

typedef struct {
    TokenKind kind;
    uint32_t start, end;
    TokenKind read_as; /* Once it is parsed. A word that could be a keyword may turn out to be a name. */
    TokenOrigin origin;
} Token;

typedef VECTOR(Token) Tokens;

/* The tokens of `span`, from its outline. They end with TOKEN_END, and no line end is first or follows another. */
Tokens tokens_scan(Arena *arena, char *outline, Span span);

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
