/* indent.c: how far in each line starts. It goes one step in for a bracket, and one for a line that goes on. */
#include "compiler/format/layout.h"

enum { STEP = 2 };

/* The inside of a bracket, or the file itself. It holds items: statements, arguments and the like. */
typedef struct {
    TokenKind opener;
    int outside, inside; /* The indents of its closer, and of its items. */
    bool hangs;          /* It is round or square, and its first item is on the line of its opener. */
    int item;            /* The first token of the item in hand. */
    int item_indent;
    int matches, match_indent; /* The `match`es that await their `{`, and the line of the latest. */
} Level;

typedef struct {
    Layout *layout;
    Level levels[NESTING_LIMIT + 1];
    int depth;
    bool is_in_enum;
} Indenter;

/* Whether a statement goes on past a line end that lies before the token `next`. */
static bool statement_goes_on(const Indenter *indenter, int next) {
    const Layout *layout = indenter->layout;
    TokenKind before = kind_at(layout, next - 2), after = kind_at(layout, next);
    if (after == TOKEN_ELSE) return kind_at(layout, next + 1) != TOKEN_ARROW;
    if (after == TOKEN_AND || after == TOKEN_OR || after == TOKEN_THEN) return true;
    switch (before) {
    case TOKEN_COMMA:
        return !indenter->is_in_enum || indenter->depth != 1 ||
               kind_at(layout, indenter->levels[1].item) == TOKEN_REQUIRE;
    case TOKEN_AND:
    case TOKEN_OR:
    case TOKEN_NOT:
    case TOKEN_IN:
    case TOKEN_THEN:
    case TOKEN_ELSE:
    case TOKEN_HAS:
    case TOKEN_OTHERWISE:
    case TOKEN_MOD:
    case TOKEN_LEAST:
    case TOKEN_MOST: return true;
    default: return before >= TOKEN_ARROW;
    }
}

static bool starts_item(const Indenter *indenter, int token) {
    const Layout *layout = indenter->layout;
    if (token == 0) return true;
    bool starts_line = kind_at(layout, token - 1) == TOKEN_NEWLINE;
    TokenKind before = kind_at(layout, token - 1 - starts_line), own = kind_at(layout, token);
    if (is_opener(before)) return true;
    if (indenter->levels[indenter->depth].opener != TOKEN_OPEN_BRACE)
        return before == TOKEN_COMMA || own == TOKEN_COMMA || own == TOKEN_FOR || own == TOKEN_WHERE;
    return before == TOKEN_SEMICOLON || (starts_line && !statement_goes_on(indenter, token));
}

static bool opens_block(TokenKind first) {
    return first == TOKEN_IF || first == TOKEN_WHILE || first == TOKEN_FOR || first == TOKEN_WITH ||
           first == TOKEN_MATCH;
}

/* The rest of a condition goes in twice as far, to stand apart from the block below it. */
static int indent_of(const Indenter *indenter, int token) {
    const Layout *layout = indenter->layout;
    const Level *level = &indenter->levels[indenter->depth];
    if (is_closer(kind_at(layout, token))) return level->outside;
    if (level->hangs || starts_item(indenter, token)) return level->inside;
    bool is_header = level->opener == TOKEN_OPEN_BRACE && opens_block(kind_at(layout, level->item));
    if (!is_header) return level->item_indent + STEP;
    bool is_else = kind_at(layout, token) == TOKEN_ELSE || kind_at(layout, token - 2) == TOKEN_ELSE;
    return level->item_indent + (is_else ? 0 : 2 * STEP);
}

/* A block hangs from the start of its statement, and any other bracket from the line that opens it. */
static void open_level(Indenter *indenter, const LaidLine *line, int token) {
    const Layout *layout = indenter->layout;
    Level *outer = &indenter->levels[indenter->depth++];
    TokenKind opener = kind_at(layout, token);
    int outside = line->indent;
    if (opener == TOKEN_OPEN_BRACE && kind_at(layout, token - 1) != TOKEN_OF) {
        outside = outer->matches ? outer->match_indent : outer->item_indent;
        if (outer->matches) outer->matches--;
    }
    bool hangs = opener != TOKEN_OPEN_BRACE && token + 1 < line->end;
    outer[1] = (Level){opener, outside, outside + (hangs ? 2 * STEP : STEP), .hangs = hangs};
}

static void pass_token(Indenter *indenter, LaidLine *line, int token) {
    Level *level = &indenter->levels[indenter->depth];
    TokenKind kind = kind_at(indenter->layout, token);
    if (starts_item(indenter, token)) {
        level->item = token;
        level->item_indent = line->indent;
        if (!indenter->depth) indenter->is_in_enum = false;
    }
    /* What an arm does is a statement of its own, which may start on the next line. */
    if (token == line->first && kind_at(indenter->layout, token - 2) == TOKEN_ARROW) level->item_indent = line->indent;
    if (kind == TOKEN_ENUM) indenter->is_in_enum = true;
    if (kind == TOKEN_MATCH) {
        level->matches++;
        level->match_indent = line->indent;
    }
    if (kind == TOKEN_ARROW && level->opener == TOKEN_OPEN_BRACE && level->item == line->first) line->arrow = token;
    if (is_opener(kind)) open_level(indenter, line, token);
    if (is_closer(kind)) indenter->depth--;
}

/* A comment on a line of its own stands with what follows it, but inside a bracket that is about to close. */
void indent_lines(Layout *layout) {
    Indenter *indenter = NEW(layout->arena, Indenter);
    indenter->layout = layout;
    indenter->levels[0].opener = TOKEN_OPEN_BRACE;
    LaidLine *waiting = layout->lines.items;
    FOR_EACH(line, layout->lines) {
        if (!has_code(line)) continue;
        line->indent = indent_of(indenter, line->first);
        bool is_closing = is_closer(kind_at(layout, line->first));
        if (waiting > layout->lines.items) waiting[-1].goes_on = line->indent > waiting[-1].indent;
        for (; waiting < line; waiting++)
            waiting->indent = is_closing ? indenter->levels[indenter->depth].inside : line->indent;
        waiting++;
        for (int token = line->first; token < line->end; token++) pass_token(indenter, line, token);
    }
}
