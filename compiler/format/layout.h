/* layout.h: what the steps of the formatter share. format.c lists them. */
#ifndef COMPILER_FORMAT_LAYOUT_H
#define COMPILER_FORMAT_LAYOUT_H

#include "compiler/format/format.h"
#include "compiler/syntax/parse.h"

/* A line of the file. Each step fills in more of it. */
typedef struct {
    Span span;      /* Without its line end. */
    int first, end; /* Its tokens, if it has any. */
    const char *comment;

    int indent;
    bool goes_on; /* The next line of code is further in. */
    int arrow;    /* The `=>` of the arm that it starts with, or 0. */

    /* The `rest` of an arm, or of a line with a label, lines up with that of its neighbours. */
    const char *head, *rest;
} LaidLine;

typedef struct {
    Workspace *workspace;
    Arena *arena;
    const AstFile *file;
    Tokens tokens;
    VECTOR(LaidLine) lines;
} Layout;

static inline bool has_code(const LaidLine *line) { return line->end > line->first; }
static inline TokenKind kind_at(const Layout *layout, int index) {
    return index < 0 ? TOKEN_NEWLINE : layout->tokens.items[index].read_as;
}

void indent_lines(Layout *layout);
/* Writes the `head` and `rest` of each line. */
void space_tokens(Layout *layout);
/* Writes the rows of tables over again, in columns. */
void line_up_tables(Layout *layout);

/* From a `#` at or after `start` to the end of the line, with no white space after it; or NULL. */
const char *comment_from(Arena *arena, const LaidLine *line, uint32_t start);

#endif
