/* scanner.l: cuts a rule file into tokens.
 *
 * It reads the outline of the text (see outline.h), where each character beyond ASCII has become a byte for its class.
 * It reports nothing: a mistake is a token too, and is explained if the parser gets as far. */

%top{
#include "compiler/syntax/token.h"
}

%option reentrant prefix="scanner_"
%option noyywrap nounput noinput never-interactive 8bit nodefault warn
%option noyyalloc noyyrealloc noyyfree

%{
#define YY_DECL static TokenKind scan(yyscan_t yyscanner)

/* The text is in memory, so flex needs no streams, and its only fatal error is a lack of memory. */
#define YY_INPUT(buffer, result, size) ((void)(size), (result) = 0)
#undef stdin
#undef stdout
#undef fprintf
#define stdin NULL
#define stdout NULL
#define fprintf(stream, format, message) ((void)(message))
#define exit(status) heap_exhausted()
%}

tail        \x80
letter      [A-Za-z_]|\x81{tail}*
mark        \x82{tail}*
minus       "-"|\x83{tail}*
curly       \x84{tail}*
word        {letter}({letter}|{mark}|[0-9])*

plain       [^"\\\r\n\x84]|\\[^\r\n]

digits      [0-9]+
decimal     {digits}("."{digits})?
dice        [0-9]*[dD]{digits}|[0-9]*dF|{digits}[dD][fF]
keep        [kK][hHlL]{digits}
test        [rR][oOrR]|[cC][sS]
sign        [<>]"="?|"="
suffix      [A-Za-z0-9!]|({test}|[rR]){sign}[0-9]
roll        ({digits}[dD]({digits}|[fF])|[0-9]*[dD]"%"|{dice}("!"|{test}{sign}[0-9])){suffix}*

%%

[ \t\f]+                                /* nothing */
"#"[^\r\n]*                             /* nothing */
[\r\n]                                  return TOKEN_NEWLINE;
"|"[^\r\n]*                             return TOKEN_ROW;

"and"                                   return TOKEN_AND;
"else"                                  return TOKEN_ELSE;
"expect"                                return TOKEN_EXPECT;
"false"                                 return TOKEN_FALSE;
"for"                                   return TOKEN_FOR;
"if"                                    return TOKEN_IF;
"in"                                    return TOKEN_IN;
"let"                                   return TOKEN_LET;
"match"                                 return TOKEN_MATCH;
"not"                                   return TOKEN_NOT;
"nothing"                               return TOKEN_NOTHING;
"or"                                    return TOKEN_OR;
"require"                               return TOKEN_REQUIRE;
"return"                                return TOKEN_RETURN;
"then"                                  return TOKEN_THEN;
"true"                                  return TOKEN_TRUE;
"var"                                   return TOKEN_VAR;
"while"                                 return TOKEN_WHILE;

"ruleset"                               return TOKEN_RULESET;
"use"                                   return TOKEN_USE;
"hexes"                                 return TOKEN_HEXES;
"const"                                 return TOKEN_CONST;
"track"                                 return TOKEN_TRACK;
"enum"                                  return TOKEN_ENUM;
"record"                                return TOKEN_RECORD;
"unit"                                  return TOKEN_UNIT;
"table"                                 return TOKEN_TABLE;
"grid"                                  return TOKEN_GRID;
"formula"                               return TOKEN_FORMULA;
"modifier"                              return TOKEN_MODIFIER;
"tag"                                   return TOKEN_TAG;
"resolver"                              return TOKEN_RESOLVER;
"players"                               return TOKEN_PLAYERS;
"example"                               return TOKEN_EXAMPLE;
"extend"                                return TOKEN_EXTEND;
"override"                              return TOKEN_OVERRIDE;

"extends"                               return TOKEN_EXTENDS;
"from"                                  return TOKEN_FROM;
"encoding"                              return TOKEN_ENCODING;
"sheet"                                 return TOKEN_SHEET;
"key"                                   return TOKEN_KEY;
"after"                                 return TOKEN_AFTER;
"before"                                return TOKEN_BEFORE;
"first"                                 return TOKEN_FIRST;
"on"                                    return TOKEN_ON;
"best"                                  return TOKEN_BEST;
"worst"                                 return TOKEN_WORST;
"of"                                    return TOKEN_OF;
"round"                                 return TOKEN_ROUND;
"down"                                  return TOKEN_DOWN;
"up"                                    return TOKEN_UP;
"nearest"                               return TOKEN_NEAREST;
"at"                                    return TOKEN_AT;
"least"                                 return TOKEN_LEAST;
"most"                                  return TOKEN_MOST;
"ignore"                                return TOKEN_IGNORE;
"when"                                  return TOKEN_WHEN;
"break"                                 return TOKEN_BREAK;
"continue"                              return TOKEN_CONTINUE;
"note"                                  return TOKEN_NOTE;
"dice"                                  return TOKEN_DICE;
"choices"                               return TOKEN_CHOICES;
"refused"                               return TOKEN_REFUSED;
"with"                                  return TOKEN_WITH;
"once"                                  return TOKEN_ONCE;
"has"                                   return TOKEN_HAS;
"otherwise"                             return TOKEN_OTHERWISE;
"mod"                                   return TOKEN_MOD;
"where"                                 return TOKEN_WHERE;

    /* `d6!=3` is `d6 != 3`, but `d6!==3` is `d6! == 3`. */
({dice}{keep}?|{roll})/"!="[^=]         return TOKEN_ROLL;
    /* A roll that could be a name, such as `d20ro1`, is scanned as one. It is a roll if nothing has that name. */
{dice}{keep}?|{roll}                    return TOKEN_ROLL;
{decimal}("%"|":"{decimal})?            return TOKEN_NUMBER;
{word}                                  return TOKEN_NAME;

    /* Either kind of quote may stand inside the other. A text that a word processor curled at one end ends too. */
\"({plain}|{curly})*\"                  |
{curly}({plain}|\")*{curly}             |
\"{plain}*{curly}                       |
{curly}{plain}*\"                       return TOKEN_TEXT;

"("                                     return TOKEN_OPEN_ROUND;
")"                                     return TOKEN_CLOSE_ROUND;
"["                                     return TOKEN_OPEN_SQUARE;
"]"                                     return TOKEN_CLOSE_SQUARE;
"{"                                     return TOKEN_OPEN_BRACE;
"}"                                     return TOKEN_CLOSE_BRACE;
","                                     return TOKEN_COMMA;
";"                                     return TOKEN_SEMICOLON;
":"                                     return TOKEN_COLON;
"."                                     return TOKEN_DOT;
"?"                                     return TOKEN_QUESTION;
{minus}">"                              return TOKEN_GIVES;
"=>"                                    return TOKEN_ARROW;
"="                                     return TOKEN_ASSIGN;
"+="                                    return TOKEN_INCREASE;
{minus}"="                              return TOKEN_DECREASE;
"=="                                    return TOKEN_EQUAL;
"!="                                    return TOKEN_NOT_EQUAL;
"<"                                     return TOKEN_LESS;
"<="                                    return TOKEN_LESS_EQUAL;
">"                                     return TOKEN_GREATER;
">="                                    return TOKEN_GREATER_EQUAL;
".."                                    return TOKEN_RANGE;
"+"                                     return TOKEN_PLUS;
{minus}                                 return TOKEN_MINUS;
"*"                                     return TOKEN_TIMES;
"/"                                     return TOKEN_DIVIDE;

    /* Mistakes, each taken whole so that it can be named. */
(\"|{curly}){plain}*                    |
'[^'\r\n]*'                             |
{digits}{word}                          |
"."{digits}                             |
"&&"|"<>"|"=<"|"~="|"==="|"!=="|":="    |
"**"|"*="|"/="|"//"|"/*"|"..."|"..="    |
.{tail}*                                return TOKEN_INVALID;

<<EOF>>                                 return TOKEN_END;

%%

void *yyalloc(yy_size_t size, yyscan_t scanner) { return yyrealloc(NULL, size, scanner); }

void *yyrealloc(void *memory, yy_size_t size, yyscan_t scanner) {
    (void)scanner;
    return heap_resize(memory, size);
}

void yyfree(void *memory, yyscan_t scanner) {
    (void)scanner;
    heap_free(memory);
}

Tokens tokens_scan(Arena *arena, char *outline, Span span) {
    Tokens tokens = {0};
    yyscan_t scanner;
    yylex_init(&scanner);
    yy_scan_buffer(outline, span.end - span.start + 2, scanner);
    for (TokenKind kind; (kind = scan(scanner)) != TOKEN_END;) {
        bool after_line = tokens.count == 0 || tokens.items[tokens.count - 1].kind == TOKEN_NEWLINE;
        if (kind == TOKEN_NEWLINE && after_line) continue;
        uint32_t start = span.start + (uint32_t)(yyget_text(scanner) - outline);
        PUSH(arena, tokens, (Token){kind, start, start + (uint32_t)yyget_leng(scanner), .read_as = kind});
    }
    PUSH(arena, tokens, (Token){TOKEN_END, span.end, span.end, .read_as = TOKEN_END});
    yylex_destroy(scanner);
    return tokens;
}
