/* parse.h: turns text into syntax trees. Nesting is at most 200 deep, but a chain such as a flat sum, or of
 * `else if`, may be of any length. */
#ifndef COMPILER_SYNTAX_PARSE_H
#define COMPILER_SYNTAX_PARSE_H

#include "compiler/base/workspace.h"
#include "compiler/syntax/token.h"

/* After a syntax error it goes on from the next declaration. NULL means that the file is not text at all. */
const AstFile *parse_file(Workspace *workspace, const File *file);
/* Likewise, and gives the tokens too, which lie in `scratch`. */
const AstFile *parse_with_tokens(Workspace *workspace, const File *file, Arena *scratch, Tokens *tokens);

/* An expression from the command line; `origin` stands for its file in messages. NULL after an error. */
const AstExpr *parse_expression(Workspace *workspace, const char *origin, const char *text);

/* Rule text on one line, with one space for each run of white space and comments between its tokens. */
const char *span_on_one_line(Arena *arena, Span span);

/* A message with its `{expression}` holes taken out. */
typedef struct {
    const char *text; /* Each hole is `{}`, and a brace of the text is doubled. */
    AstExprs holes;
} AstMessage;

/* `text` is an AST_TEXT. NULL after an error. */
const AstMessage *parse_message(Workspace *workspace, const AstExpr *text);

#endif
