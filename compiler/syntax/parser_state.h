/* parser_state.h: what the scanner, the grammar and their driver share. Private to this stage. */
#ifndef COMPILER_SYNTAX_PARSER_STATE_H
#define COMPILER_SYNTAX_PARSER_STATE_H

#include "compiler/base/workspace.h"
#include "compiler/syntax/mend.h"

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

    Mending *mending; /* Or NULL. */
    Arena *token_arena;
    int reread; /* Tokens, by mending. */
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

#endif
