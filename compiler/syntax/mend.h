/* mend.h: for an editor, makes a half-written declaration parse, by adding the tokens that it lacks and dropping those
 * that fit nowhere. Added tokens take no room, so every span is still that of the text, and an added name is empty. */
#ifndef COMPILER_SYNTAX_MEND_H
#define COMPILER_SYNTAX_MEND_H

#include "compiler/syntax/token.h"

/* Where the writer is typing. The parser takes a name to stand there, even if none is begun. */
typedef struct {
    const char *file; /* As `workspace_identify` names it. */
    uint32_t offset;

    /* The parser fills in the rest. */
    const AstDecl *decl; /* That holds it, or NULL. */
    Span word;
    TokenKind kind; /* TOKEN_NAME; or that of a number, text or row that it is in; or TOKEN_END in a comment. */
    bool takes[TOKEN_KIND_COUNT]; /* Whether a name could stand there, and which keywords. */
} Cursor;

typedef struct Mending {
    Cursor *cursor; /* Or NULL. */
    bool was_needed;
} Mending;

struct Parser;

/* Makes a token of the cursor, if it lies in the span that the parser is about to read. */
void place_cursor(struct Parser *parser, Span span);
/* For a parser that has stopped short: changes a token, and goes back to the start of the declaration. False if there
 * is nothing more to try. */
bool mend(struct Parser *parser);

#endif
