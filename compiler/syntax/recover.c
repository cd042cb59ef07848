/* recover.c: finds the next declaration after a syntax error, and the bracket that was left open. */
#include "compiler/syntax/recover.h"

#include "compiler/base/label.h"
#include "compiler/syntax/explain.h"
#include "compiler/syntax/literal.h"
#include "compiler/syntax/nodes.h"
#include <string.h>

/* `unit has x` may be the rest of a condition, and `table at least 1` a line of a tag. */
bool starts_declaration(const Parser *parser, int index) {
    if (token_kind(parser, index - 1) != TOKEN_NEWLINE || !is_declaration_word(token_kind(parser, index))) return false;
    TokenKind next = token_kind(parser, index + 1);
    TokenKind third = token_kind(parser, index + 2);
    if (next == TOKEN_NAME || next == TOKEN_TEXT || is_declaration_word(next)) return true;
    return is_name(next) && (is_opener(third) || third == TOKEN_ASSIGN || token_column(parser, index) == 0);
}

/* ---- Brackets left open ---- */

/* In a tidy file a `}` lines up with the line of its `{`. The first that does not shows which one is missing. */
static int unmatched_brace(const Parser *parser, int end) {
    int open[NESTING_LIMIT + 1];
    int count = 0;
    for (int i = parser->start; i < end; i++) {
        if (token_kind(parser, i) == TOKEN_OPEN_BRACE && count <= NESTING_LIMIT) open[count++] = i;
        if (token_kind(parser, i) != TOKEN_CLOSE_BRACE || count == 0) continue;
        int opener = open[--count];
        bool leads = token_kind(parser, i - 1) == TOKEN_NEWLINE;
        if (leads && token_column(parser, i) < token_column(parser, token_line_start(parser, opener))) return opener;
    }
    return parser->open[parser->open_count - 1];
}

static const char *declaration_in_hand(const Parser *parser) {
    int word = parser->start + (parser->decl->mode != DECL_PLAIN);
    return arena_printf(parser->arena, "%s `%s`", token_text(parser, word), parser->decl->name.text);
}

/* The text ran out, or a new declaration began, at `end`. */
static void report_unclosed(Parser *parser, int end) {
    int opener = parser->open[parser->open_count - 1];
    if (token_kind(parser, opener) == TOKEN_OPEN_BRACE) opener = unmatched_brace(parser, end);
    TokenKind kind = token_kind(parser, opener);
    const char *where = parser->decl ? arena_printf(parser->arena, " in %s", declaration_in_hand(parser)) : "";
    Diag *diag =
        parser_error(parser, token_span(parser, opener), "this `%s`%s is never closed", grammar_spelling(kind), where);

    const char *closer = grammar_spelling(closer_of(kind));
    int last = end - 1 - (token_kind(parser, end - 1) == TOKEN_NEWLINE);
    if (token_kind(parser, last) == TOKEN_ROW && strchr(token_text(parser, last), '}')) {
        diag_hint(diag, "a row of a table runs to the end of its line, so put the `}` on a line of its own");
    } else if (token_kind(parser, end) == TOKEN_END) {
        diag_hint(diag, "add the missing `%s`", closer);
    } else {
        diag_hint(diag, "add the missing `%s` before the next declaration, on line %d", closer,
                  span_position(token_span(parser, end)).line);
    }
}

/* Inside ( ) and [ ] a line goes on, so a missing bracket shows only where the next line fails to fit. */
static bool ran_into_next_line(const Parser *parser) {
    int opener = parser->open[parser->open_count - 1];
    TokenKind kind = token_kind(parser, opener);
    if (kind == TOKEN_OPEN_BRACE || !parser->expected[closer_of(kind)]) return false;
    TokenKind found = token_kind(parser, parser->at);
    if (found == TOKEN_CLOSE_BRACE || found == TOKEN_OPEN_BRACE) return true;
    return token_kind(parser, parser->at - 1) == TOKEN_NEWLINE && found != TOKEN_ROW && !is_closer(found) &&
           token_column(parser, parser->at) <= token_column(parser, token_line_start(parser, opener));
}

/* ---- Declarations that start badly ---- */

static const struct {
    TokenKind word;
    AstDeclKind kind;
    const char *elsewhere; /* What other languages call it, between spaces. */
} declaration_words[] = {
    {TOKEN_RULESET, DECL_RULESET, " game module package "},
    {TOKEN_USE, DECL_USE, " import include "},
    {TOKEN_HEXES, DECL_HEXES, ""},
    {TOKEN_CONST, DECL_CONST, " constant define let var "},
    {TOKEN_TRACK, DECL_TRACK, ""},
    {TOKEN_ENUM, DECL_ENUM, ""},
    {TOKEN_RECORD, DECL_RECORD, " struct class "},
    {TOKEN_UNIT, DECL_UNIT, ""},
    {TOKEN_TABLE, DECL_TABLE, " chart "},
    {TOKEN_GRID, DECL_GRID, ""},
    {TOKEN_FORMULA, DECL_FORMULA, " function func fn "},
    {TOKEN_MODIFIER, DECL_MODIFIER, " mod "},
    {TOKEN_TAG, DECL_TAG, " trait "},
    {TOKEN_RESOLVER, DECL_RESOLVER, " def rule procedure void "},
    {TOKEN_PLAYERS, DECL_PLAYERS, ""},
    {TOKEN_EXAMPLE, DECL_EXAMPLE, " test "},
};

/* The place in `declaration_words` of what a line most likely means to declare, or -1. */
static int meant_declaration(const Parser *parser, int index) {
    TokenKind kind = token_kind(parser, index);
    TokenKind next = token_kind(parser, index + 1);
    if (!(is_name(kind) || is_reserved(kind)) || !(is_name(next) || next == TOKEN_TEXT)) return -1;
    if (is_declaration_word(kind) || token_column(parser, token_line_start(parser, index)) > 0) return -1;

    Nearest nearest = {.wanted = token_text(parser, index)};
    const char *spaced = arena_printf(parser->arena, " %s ", nearest.wanted);
    for (int i = 0; i < COUNT_OF(declaration_words); i++) {
        if (strstr(declaration_words[i].elsewhere, spaced)) return i;
        nearest_offer(&nearest, grammar_spelling(declaration_words[i].word));
    }
    for (int i = 0; nearest.best && i < COUNT_OF(declaration_words); i++) {
        if (strcmp(nearest.best, grammar_spelling(declaration_words[i].word)) == 0) return i;
    }
    return -1;
}

/* Declares the name all the same, so that its uses draw no more errors. */
static bool report_misspelt_declaration(Parser *parser) {
    int meant = !parser->decl && parser->expected[TOKEN_FORMULA] ? meant_declaration(parser, parser->at) : -1;
    if (meant < 0) return false;
    AstDeclKind kind = declaration_words[meant].kind;
    if (kind != DECL_USE && is_name(token_kind(parser, parser->at + 1))) {
        decl_define(parser, kind, literal_name(parser, token_span(parser, parser->at + 1)));
    }
    Diag *diag = parser_error(parser, token_span(parser, parser->at), "`%s` does not start a declaration",
                              token_text(parser, parser->at));
    diag_hint(diag, "did you mean `%s`?", grammar_spelling(declaration_words[meant].word));
    return true;
}

/* ---- Going on ---- */

static int next_declaration(const Parser *parser) {
    int depth = parser->open_count;
    for (int i = parser->at;; i++) {
        TokenKind kind = token_kind(parser, i);
        if (kind == TOKEN_END) return i;
        if (i > parser->at && token_kind(parser, i - 1) == TOKEN_NEWLINE) {
            if (starts_declaration(parser, i)) return i;
            bool in_margin = depth == 0 && !is_reserved(kind) && token_column(parser, i) == 0;
            if (in_margin && (is_declaration_word(kind) || meant_declaration(parser, i) >= 0)) return i;
        }
        depth += is_opener(kind) - (is_closer(kind) && depth > 0);
    }
}

/* Reports why the grammar is stuck, and gives the token to go on from. */
static int explain(Parser *parser) {
    int line = token_line_start(parser, parser->at);
    bool overran = parser->file && line > parser->start && starts_declaration(parser, line);
    int end = overran ? line : parser->at;

    if (parser->open_count > 0 && (overran || token_kind(parser, end) == TOKEN_END)) {
        report_unclosed(parser, end);
    } else if (overran) {
        explain_unfinished(parser, line - 2);
    } else if (parser->open_count > 0 && ran_into_next_line(parser)) {
        int opener = parser->open[parser->open_count - 1];
        Diag *diag = parser_error(parser, token_span(parser, opener), "this `%s` is never closed",
                                  grammar_spelling(token_kind(parser, opener)));
        diag_hint(diag, "add the missing `%s`", grammar_spelling(closer_of(token_kind(parser, opener))));
    } else if (!report_misspelt_declaration(parser)) {
        /* Words that declare nothing may be the rest of the declaration before, which a mistake cut short. */
        bool stray = !parser->decl && (!is_name(token_kind(parser, line)) || token_column(parser, line) > 0) &&
                     !is_declaration_word(token_kind(parser, parser->start));
        if (stray && parser->previous) parser->previous->broken = true;
        explain_syntax_error(parser);
    }
    return overran ? line : next_declaration(parser);
}

void recover(Parser *parser) {
    /* To an editor, stray words between declarations are no reason to distrust those. */
    if (parser->mending && parser->file && !parser->decl) {
        parser->at = next_declaration(parser);
        return;
    }
    TokenKind first = token_kind(parser, parser->start);
    bool may_declare = is_name(first) && first != TOKEN_EXAMPLE;
    parser->at = parser->stuck ? explain(parser) : next_declaration(parser);
    if (parser->file && !parser->decl && may_declare) parser->file->incomplete = true;
    if (parser->decl) decl_end(parser, parser->decl->span);
}
