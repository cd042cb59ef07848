/* explain.c: recognises the usual mistakes, by the token at which the grammar stuck and those around it. Each
 * recogniser gives a hint, or NULL; the first hint is used. */
#include "compiler/syntax/explain.h"

#include "compiler/base/label.h"
#include "toolkit/support/buffer.h"
#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

/* What stands around the error. */
typedef struct {
    Parser *parser;
    const bool *expects;
    TokenKind found, before, next;
    const char *text, *text_before;
    int statement;       /* The first token of the statement, field or line. */
    TokenKind leader;    /* Its kind. */
    TokenKind bracket;   /* The innermost one that is open, or TOKEN_END. */
    bool wants_value;    /* An expression could start here. */
    bool after_value;    /* One could go on. */
    const char *message; /* Set by a recogniser that can do better than "expected this, found that". */
} Site;

#define SAY(...) arena_printf(site->parser->arena, __VA_ARGS__)

static bool is(const char *text, const char *word) { return strcmp(text, word) == 0; }

static bool within(const Site *site, AstDeclKind kind) {
    return site->parser->decl && site->parser->decl->kind == kind;
}

/* Whether a token of this kind stands earlier in the statement. */
static bool seen(const Site *site, TokenKind kind) {
    for (int i = site->statement; i < site->parser->at; i++) {
        if (token_kind(site->parser, i) == kind) return true;
    }
    return false;
}

/* Whether the statement so far is one name. */
static bool after_first_word(const Site *site) {
    return site->parser->at == site->statement + 1 && is_name(site->before);
}

/* ---- Signs and words from elsewhere ---- */

static const struct {
    const char *sign, *hint;
} foreign_signs[] = {
    {"&&", "write `and`"},
    {"&", "write `and`"},
    {"!", "write `not`"},
    {"<>", "write `!=` for \"is not equal to\""},
    {"~=", "write `!=` for \"is not equal to\""},
    {"!==", "write `!=`"},
    {"≠", "write `!=`"},
    {"===", "write `==`"},
    {"=<", "write `<=`"},
    {"≤", "write `<=`"},
    {"≥", "write `>=`"},
    {":=", "write `=`"},
    {"×", "write `*`"},
    {"·", "write `*`"},
    {"÷", "write `/`"},
    {"→", "write `->` before a type, or `=>` in a `match`"},
    {"½", "write `1/2`"},
    {"¼", "write `1/4`"},
    {"¾", "write `3/4`"},
    {"^", "write `power(x, n)`"},
    {"**", "write `power(x, n)`"},
    {"%", "write `mod` for a remainder; a percentage has no space, as in `25%`"},
    {"*=", "write `x = x * n`"},
    {"/=", "write `x = floor(x / n)`, or with `ceil` or `round`"},
    {"//", "a comment starts with `#`; to divide and round down, write `floor(a / b)`"},
    {"/*", "a comment starts with `#`, and runs to the end of its line"},
    {"...", "a range has two dots, as in `1..6`"},
    {"…", "a range has two dots, as in `1..6`"},
    {"..=", "write `..`, which includes both ends"},
    {"\\", "a line goes on by itself after an operator or a comma, and inside brackets"},
    {"$", "rules call things by their names, not by their cells"},
    {"‘", "put a text in double quotes"},
    {"’", "put a text, or a label such as \"King's Own\", in double quotes"},
    {"'", "put a text, or a label such as \"King's Own\", in double quotes"},
};

static const char *bad_character(Site *site) {
    int32_t character = 0;
    utf8proc_iterate((const uint8_t *)site->text, -1, &character);
    char category = utf8proc_category_string(character)[0];
    if (category != 'C' && category != 'Z') return "outside a comment or quotes, it has no meaning in rules";
    site->message = SAY("there is an invisible character here, U+%04X", (unsigned)character);
    return "delete it, or type the line again";
}

static const char *bad_number(Site *site) {
    const char *rest = site->text + strspn(site->text, "0123456789");
    if (rest == site->text) return NULL;
    site->message = SAY("`%.40s` is neither a number nor a name", site->text);
    if (*rest == '_') return "write a number with digits alone";
    return "to multiply, write `*`; a label that starts with a digit goes in quotes";
}

static const char *unknown_sign(Site *site) {
    const char *text = site->text;
    if (site->found != TOKEN_INVALID) return NULL;
    site->message = SAY("`%.40s` means nothing here", text);
    if (is(text, "!") && site->after_value) {
        return "only written dice explode, as `d8!` does; for others use a `while` loop. \"Is not equal to\" is `!=`";
    }
    if (is(text, "&") && site->before == TOKEN_TEXT) return "a value goes inside the text: `\"lost {n} men\"`";
    for (int i = 0; i < COUNT_OF(foreign_signs); i++) {
        if (is(text, foreign_signs[i].sign)) return foreign_signs[i].hint;
    }
    if (*text == '"' || strncmp(text, "“", 3) == 0 || strncmp(text, "”", 3) == 0 || strncmp(text, "„", 3) == 0) {
        site->message = "this text has no closing quote";
        if (strstr(text, "\\\"")) return "`\\\"` is a quote inside a text; for a backslash, write `\\\\`";
        return "a text ends with `\"`, on the line where it starts";
    }
    if (*text == '\'') return "put a text in double quotes";
    if (*text == '.') return SAY("write `0%.40s`; an item of a list is `xs[1]`", text);
    const char *hint = bad_number(site);
    return hint ? hint : bad_character(site);
}

static const struct {
    const char *words, *hint; /* Each word is between spaces. */
} foreign_statements[] = {
    {" elif elseif elsif ", "write `} else if condition {`"},
    {" switch case select ", "write `match value {`, and then one `pattern => ...` to a line"},
    {" print log say echo note ", "write a line of the log as `note \"lost {n} men\"`"},
    {" assert ", "write `expect condition` in an example, or `require condition, \"why\"`"},
    {" int bool float const local set ", "write `let x = ...`, or `var x = ...` if it will change"},
    {" do repeat loop until foreach ", "the loops are `while condition { }` and `for i in 1..n { }`"},
    {" end endif pass ", "a block stands between `{` and `}`, and may be empty"},
};

static const char *foreign_word(Site *site) {
    const char *word = token_text(site->parser, site->statement);
    bool in_body = within(site, DECL_RESOLVER) || within(site, DECL_EXAMPLE);
    const char *spaced = SAY(" %s ", word);
    for (int i = 0; in_body && after_first_word(site) && i < COUNT_OF(foreign_statements); i++) {
        if (strstr(foreign_statements[i].words, spaced)) return foreign_statements[i].hint;
    }
    if (site->expects[TOKEN_ELSE] && site->found == TOKEN_NAME &&
        strstr(" elif elseif elsif ", SAY(" %s ", site->text))) {
        return "write `else if`";
    }
    for (TokenKind kind = TOKEN_AND; kind <= TOKEN_WHERE; kind++) {
        const char *keyword = grammar_spelling(kind);
        bool here = site->found == TOKEN_NAME && site->expects[kind] && strcasecmp(site->text, keyword) == 0;
        bool before = site->before == TOKEN_NAME && is_reserved(kind) && strcasecmp(site->text_before, keyword) == 0;
        if (here || before) return SAY("write `%s` in small letters", keyword);
    }
    if (site->after_value && is(site->text, "is")) return "write `==` or `!=`";
    if (site->after_value && is(site->text, "x")) return "to multiply, write `*`";
    if (site->expects[TOKEN_RANGE] && is(site->text, "to")) return "a range is written `1..6`";
    if (is(site->text_before, "lambda")) return "write `x => ...`";
    return NULL;
}

/* ---- Names ---- */

static const char *not_a_name(Site *site) {
    bool wants_name = site->expects[TOKEN_NAME] && !site->wants_value;
    bool starts_statement = site->expects[TOKEN_LET];
    bool used_as_name = is_assigner(site->next) || site->next == TOKEN_COLON || site->next == TOKEN_COMMA;
    if (!wants_name || (starts_statement && !used_as_name)) return NULL;
    bool label = within(site, DECL_ENUM) && site->next != TOKEN_COLON;
    const char *hint = label || site->before == TOKEN_DOT ? SAY("put the label in quotes: \"%.40s\"", site->text)
                                                          : "choose another name";
    if (site->found == TOKEN_NUMBER && within(site, DECL_ENUM) && site->parser->open_count == 1) {
        return "a label that starts with a digit goes in quotes, as in \"1st Guards\"";
    }
    if (site->found == TOKEN_ROLL && site->before != TOKEN_COLON) {
        site->message = SAY("`%.40s` reads as dice, so it cannot be a name", site->text);
        return hint;
    }
    bool leads = site->parser->at == site->statement;
    if (is_reserved(site->found) && (!leads || used_as_name || site->next == TOKEN_CLOSE_BRACE)) {
        site->message = SAY("`%s` is a reserved word, so it cannot be a name", site->text);
        return hint;
    }
    if (site->found == TOKEN_TEXT && is_declaration_word(site->before))
        return "write the name with no quotes or spaces";
    return NULL;
}

/* ---- Expressions ---- */

static const char *hint_for_comparison(Site *site) {
    if (site->found == TOKEN_ASSIGN && site->expects[TOKEN_EQUAL]) {
        TokenKind earlier = token_kind(site->parser, site->parser->at - 2);
        site->message = "`=` gives a variable a value, and cannot stand here";
        if (site->bracket == TOKEN_OPEN_ROUND && is_name(site->before) &&
            (earlier == TOKEN_COMMA || earlier == TOKEN_OPEN_ROUND || earlier == TOKEN_NEWLINE)) {
            return SAY("to compare, write `==`; to name an argument, write `%s: ...`", site->text_before);
        }
        return "to compare, write `==`";
    }
    if (site->found == TOKEN_ARROW && site->expects[TOKEN_GREATER_EQUAL]) {
        return "for \"at least\", write `>=`; `x => ...` stands only as an argument";
    }
    bool compares = is_comparer(site->found) || site->found == TOKEN_IN || site->found == TOKEN_HAS;
    if (compares && site->expects[TOKEN_AND]) {
        site->message = "comparisons do not chain";
        return "join them with `and`, as in `1 < x and x < 6`; or test a range, as in `x in 2..5`";
    }
    if (site->found == TOKEN_EQUAL && site->expects[TOKEN_ASSIGN]) return "to give a value, write a single `=`";
    if (compares && site->wants_value && (site->before == TOKEN_AND || site->before == TOKEN_OR)) {
        return "each comparison needs both its sides, as in `x > 1 and x < 6`";
    }
    if (site->before == TOKEN_NOT && site->found == TOKEN_HAS) return "write `not unit has tag`";
    return NULL;
}

static bool is_in_first_of(const Parser *parser) {
    return parser->open_count > 0 && token_kind(parser, parser->open[parser->open_count - 1] - 1) == TOKEN_OF;
}

static const char *hint_for_if(Site *site) {
    bool negates = site->found == TOKEN_NOT;
    if ((site->found == TOKEN_IF || negates) && site->wants_value) {
        site->message = SAY("`%s` needs brackets here", site->text);
        return negates ? "write `(not ...)`" : "write `(if ... then ... else ...)`";
    }
    if ((site->found == TOKEN_IF || site->found == TOKEN_WHEN) && site->after_value && site->expects[TOKEN_WHERE])
        return "items are picked with `where`: `x for x in xs where x > 3`";
    if (site->found == TOKEN_IF && site->after_value) {
        if (site->expects[TOKEN_WHEN])
            return "a line of a modifier, a tag or `first of` takes its condition after `when`";
        return "the condition comes first: `if condition then a else b`";
    }
    if (site->found == TOKEN_QUESTION && site->after_value) {
        return site->next == TOKEN_QUESTION ? "write `x otherwise 0`" : "write `if condition then a else b`";
    }
    if (site->expects[TOKEN_THEN]) return "an `if` that gives a value is written `if condition then a else b`";
    if (site->found == TOKEN_COMMA && seen(site, TOKEN_IF) && site->expects[TOKEN_CLOSE_ROUND]) {
        return "write `if condition then a else b`";
    }
    if (site->expects[TOKEN_ELSE] && site->after_value) return "an `if` that gives a value needs an `else`";
    if (site->found == TOKEN_THEN && site->expects[TOKEN_OPEN_BRACE]) {
        return "as a statement, write `if condition { ... }`; to give a value, `return if condition then a else b`";
    }
    if (site->found == TOKEN_ELSE && is_in_first_of(site->parser))
        return "for all that is left, write a last line with no `when`";
    if (site->found == TOKEN_ELSE && site->next != TOKEN_ARROW) return "`else` comes straight after the `}` of an `if`";
    return NULL;
}

static const char *hint_for_match(Site *site) {
    bool in_braces = site->bracket == TOKEN_OPEN_BRACE;
    if (site->found == TOKEN_ARROW && site->before == TOKEN_PLUS) return "write a range with both ends, or `else`";
    if (site->expects[TOKEN_ARROW] && in_braces)
        return "an arm is written `pattern => ...`, and the last may be `else => ...`";
    if (site->found == TOKEN_COMMA && in_braces && seen(site, TOKEN_ARROW)) {
        return "put each arm on a line of its own, with no comma; or put `;` between them";
    }
    if (is_comparer(site->found) && site->wants_value && site->expects[TOKEN_ELSE]) {
        return "a pattern is a value or a range, such as `1..3`";
    }
    return NULL;
}

static const char *hint_for_operand(Site *site) {
    const Parser *parser = site->parser;
    if (site->found == TOKEN_ROW && !site->expects[TOKEN_ROW]) {
        if (site->after_value || strncmp(site->text, "||", 2) == 0) return "write `or`";
        return "rows stand inside the braces of an enum, unit, table or grid, each on a line of its own";
    }
    if (site->found == TOKEN_FOR && site->after_value) {
        return "`... for x in xs` stands in `[ ]`, or as the only argument of a call";
    }
    int plus = parser->at - 1 - (site->before == TOKEN_NEWLINE);
    if (site->wants_value && plus > 0 && token_kind(parser, plus) == TOKEN_PLUS &&
        token_kind(parser, plus - 1) == TOKEN_NUMBER && token_touches(parser, plus)) {
        return SAY("outside a cell, \"%s or more\" is written `>= %s`, with no `+`", token_text(parser, plus - 1),
                   token_text(parser, plus - 1));
    }
    if (site->found == TOKEN_PLUS && site->before == TOKEN_PLUS) return "to add one, write `+= 1`";
    bool sets = site->before == TOKEN_ASSIGN && is_name(site->leader) && parser->open_count > 0;
    if (site->found == TOKEN_PLUS && sets && token_touches(parser, parser->at)) return "to add, write `+=`";
    if (site->found == TOKEN_PLUS && site->wants_value)
        return "leave out the `+`: a number needs no sign to be positive";
    if (site->found == TOKEN_OPEN_BRACE && site->wants_value && !seen(site, TOKEN_IF) && !seen(site, TOKEN_WHILE)) {
        return "a list or set is written `[a, b]`, and a record `Name(field: value)`; steps belong in a resolver";
    }
    if (site->found == TOKEN_RETURN && within(site, DECL_FORMULA))
        return "a formula is one value, and needs no `return`";
    if (site->found == TOKEN_LET && within(site, DECL_FORMULA))
        return "a formula is one value; for steps, use a resolver";
    if (site->found == TOKEN_VAR && site->wants_value && site->bracket == TOKEN_OPEN_ROUND) {
        return "`var` is written where a parameter is declared, not in the call";
    }
    if (!site->after_value) return NULL;
    if (site->found == TOKEN_NAME && site->before == TOKEN_NAME) {
        const char *label = label_in_rules(site->parser->arena, SAY("%s %s", site->text_before, site->text));
        return SAY("a name has no spaces, so write `%s`; or is a comma or an operator missing?", label);
    }
    if (site->before == TOKEN_NUMBER && strchr(site->text_before, '%') && token_touches(parser, parser->at)) {
        return "write `mod` for a remainder";
    }
    if (site->found == TOKEN_SEMICOLON && site->expects[TOKEN_COMMA]) return "separate them with commas";
    if (site->found == TOKEN_COLON && site->before == TOKEN_NUMBER && site->next == TOKEN_NUMBER) {
        return "odds have no spaces, as in `3:1`; a range is `1..3`";
    }
    if (site->found == TOKEN_COMMA && site->before == TOKEN_NUMBER && site->next == TOKEN_NUMBER &&
        token_touches(parser, parser->at + 1)) {
        return "write a number with no commas, and with `.` for its decimal point";
    }
    if (site->found == TOKEN_ROLL && !site->expects[TOKEN_OPEN_BRACE]) {
        return "for a number of dice, write `3d6`, or `sum(d6 for i in 1..n)`";
    }
    return NULL;
}

/* ---- Statements and lines ---- */

static const char *hint_for_layout(Site *site) {
    bool leads = site->before == TOKEN_NEWLINE && site->parser->at == site->statement;
    if (site->found == TOKEN_NEWLINE && site->expects[site->next] &&
        (site->next == TOKEN_OPEN_BRACE || site->next == TOKEN_ASSIGN || site->next == TOKEN_GIVES)) {
        return SAY("move the `%s` up to the end of this line", grammar_spelling(site->next));
    }
    if (site->found == TOKEN_COLON && site->expects[TOKEN_OPEN_BRACE] && is_line_end(site->next)) {
        return "a block stands between `{` and `}`, with no `:`";
    }
    if (leads && site->found == TOKEN_OPEN_BRACE) return "move the `{` up to the end of the line above";
    if (leads && site->found == TOKEN_WHEN) return "`when` belongs on the line of its amount";
    bool follows_plus = leads && token_kind(site->parser, site->parser->at - 2) == TOKEN_PLUS;
    if (leads && !follows_plus && !site->expects[TOKEN_PLUS] &&
        (is_arithmetic(site->found) || is_comparer(site->found))) {
        if (within(site, DECL_TAG)) return "a tag's line names its modifier first: `shock + 2`";
        return SAY("to go on from the line above, end that line with the `%s`", site->text);
    }
    if (is_closer(site->found) && site->bracket == TOKEN_END) {
        site->message = SAY("this `%s` closes nothing", site->text);
        return "take it out, or add the bracket that it should close";
    }
    return NULL;
}

static const char *hint_for_statement(Site *site) {
    if (!within(site, DECL_RESOLVER) && !within(site, DECL_EXAMPLE)) return NULL;
    bool binds = site->leader == TOKEN_LET || site->leader == TOKEN_VAR;
    if (site->leader == TOKEN_WITH && !site->after_value && (site->before == TOKEN_WITH || site->expects[TOKEN_ASSIGN]))
        return "write `with var target = lowest(army, u => u.men) { ... }`";
    if (site->leader == TOKEN_FOR && !site->after_value) return "write `for i in 1..n {` or `for x in xs {`";
    if (binds && site->expects[TOKEN_ASSIGN]) return "a variable starts with a value: `var losses = 0`";
    if (site->expects[TOKEN_INCREASE]) {
        bool doubled = site->found == site->next && (site->found == TOKEN_PLUS || site->found == TOKEN_MINUS);
        if (doubled) return SAY("write `%s= 1`", site->text);
        if (site->found == TOKEN_COLON) return "write `let x: int = ...`, or `var` if it will change";
    }
    bool after_call = is_name(site->leader) && site->before == TOKEN_CLOSE_ROUND && !site->after_value;
    bool computes = after_call && (is_comparer(site->found) || is_arithmetic(site->found));
    if (computes || site->expects[TOKEN_INCREASE] || (site->expects[TOKEN_LET] && !ends_statement(site->found))) {
        if (within(site, DECL_EXAMPLE)) return "to test something, write `expect` before it";
        return "a value alone does nothing: `return` it, keep it with `let`, or change a variable with `=`, `+=` or "
               "`-=`";
    }
    if (site->leader == TOKEN_REQUIRE && (site->found == TOKEN_TEXT || site->before == TOKEN_COMMA)) {
        return "write `require condition, \"why\"`";
    }
    if (site->leader == TOKEN_NOTE && site->before == TOKEN_TEXT)
        return "a value goes inside the text: `\"lost {n} men\"`";
    if (site->leader == TOKEN_DICE && site->found == TOKEN_NUMBER) return "separate the faces with commas";
    if (site->expects[TOKEN_OPEN_BRACE] && site->parser->open_count > 0) return "the steps go between `{` and `}`";
    return NULL;
}

static const char *hint_for_line(Site *site) {
    if (within(site, DECL_TAG) && site->expects[TOKEN_NAME] && !site->wants_value &&
        site->bracket == TOKEN_OPEN_BRACE) {
        return "a tag's line names its modifier first: `shock + 2`";
    }
    if (site->expects[TOKEN_NEAREST]) return "write `round down`, `round up` or `round nearest`";
    if (site->expects[TOKEN_COLON] && site->before == TOKEN_TEXT && !site->after_value)
        return "put `:` after the label";
    if (!site->expects[TOKEN_IGNORE]) return NULL;
    if (site->found == TOKEN_DIVIDE) return "to halve, write `* 1/2`";
    if (is_assigner(site->found)) return "write `+ 2` or `- 2`, with no `=`";
    if (is_name(site->found) && site->next == TOKEN_COLON) return SAY("put the label in quotes: `\"%s\":`", site->text);
    if (site->found == TOKEN_IF) return "the condition comes last: `+ 2 when condition`";
    return "a line is `+ n`, `- n`, `* n`, `at least n`, `at most n`, `round up`, `ignore \"label\"` or `best of { }`";
}

/* ---- Declarations ---- */

_Static_assert(TOKEN_EXAMPLE - TOKEN_RULESET == DECL_EXAMPLE,
               "the words of declarations are in the order of their kinds");

static const char *const shapes[] = {
    [DECL_RULESET] = "`ruleset border_war`, or `ruleset frost extends \"border_war.rules\"`",
    [DECL_USE] = "`use \"weather.rules\"`",
    [DECL_HEXES] = "`hexes odd_q` or `hexes odd_q from A1, doubled letters`",
    [DECL_CONST] = "`const most_dice = 3`, or `const field: map(Terrain) from \"field.csv\"`",
    [DECL_TRACK] = "`track Strength 0..100`",
    [DECL_ENUM] = "`enum Sky { clear, rain, \"Heavy Snow\" }`",
    [DECL_RECORD] = "`record Field { terrain: Terrain; home: bool = false }`",
    [DECL_UNIT] = "`unit Troop { attack: int; from \"troops.csv\" }`",
    [DECL_TABLE] = "`table wounds(roll: 1..6) -> int { from \"wounds.csv\" }`",
    [DECL_GRID] = "`grid crt(roll: 1..6, odds: Odds) -> Result { from \"crt.csv\" }`",
    [DECL_FORMULA] = "`formula damage(score: int) = 2 * score`",
    [DECL_MODIFIER] = "`modifier attack(self: Troop) { + self.attack }`",
    [DECL_TAG] = "`tag mounted`, or `tag charger { shock + 2 }`",
    [DECL_RESOLVER] = "`resolver clash(var a: Troop) -> int { ... }`",
    [DECL_PLAYERS] = "`players play battle, duel`, or `players see health_left`",
    [DECL_EXAMPLE] = "`example \"a title\" { ... }`",
};

static const char *hint_for_member(Site *site) {
    bool has_members = within(site, DECL_ENUM) || within(site, DECL_RECORD) || within(site, DECL_UNIT);
    bool in_members = has_members && site->parser->open_count == 1;
    if (within(site, DECL_RECORD) && (site->found == TOKEN_REQUIRE || site->leader == TOKEN_FROM)) {
        return "a record has only fields; one with a roster is a `unit`";
    }
    if (site->before == TOKEN_FROM && site->expects[TOKEN_TEXT]) return "put the file's name in quotes";
    if (in_members && site->found == TOKEN_COMMA && seen(site, TOKEN_COLON)) {
        return "put each field on a line of its own, with no comma; or put `;` between them";
    }
    if (in_members && within(site, DECL_ENUM) && site->expects[TOKEN_COMMA]) {
        if (site->found == TOKEN_ASSIGN)
            return "to give each value a figure, add a field such as `cost: int`, and rows";
        return "put commas between the values, and quotes round a label with spaces or signs";
    }
    if (site->expects[TOKEN_COLON] && !site->expects[TOKEN_ASSIGN] && !site->after_value) {
        return "a field or parameter is its name, `:` and its type, as in `attack: int`";
    }
    if (site->before == TOKEN_COLON && site->found == TOKEN_ROLL)
        return "the type of dice notation is `dice`, as in `damage: dice = 2d6`";
    if (site->expects[TOKEN_QUESTION] && (site->found == TOKEN_LESS || site->found == TOKEN_OPEN_SQUARE)) {
        return "the type of a list is `list(int)`, or `list(int, 12)`";
    }
    if (site->expects[TOKEN_ROW] && !has_members)
        return "each row starts with `|`, or they all come `from \"file.csv\"`";
    return NULL;
}

static const char *hint_for_declaration(Site *site) {
    const Parser *parser = site->parser;
    if (!parser->file) return NULL;
    if (parser->decl && parser->decl->mode == DECL_EXTEND && parser->open_count == 0) {
        return "`extend` takes only the name, and then what is new between `{` and `}`";
    }
    if (within(site, DECL_FORMULA) && site->found == TOKEN_OPEN_BRACE && site->expects[TOKEN_ASSIGN]) {
        return "a formula is `= value`; for steps between `{` and `}`, declare a `resolver`";
    }
    if (parser->decl) {
        bool in_head = parser->open_count == 0 && !site->wants_value && !site->after_value;
        return in_head ? SAY("it is written like %s", shapes[parser->decl->kind]) : NULL;
    }
    if (site->before == TOKEN_EXTEND) {
        return site->found == TOKEN_TAG
                   ? "a tag may have several blocks, so leave out `extend`"
                   : "an enum, unit, table, grid or modifier can be extended; `override` replaces the rest";
    }
    if (is_declaration_word(site->before) && site->before <= TOKEN_EXAMPLE) {
        return SAY("it is written like %s", shapes[site->before - TOKEN_RULESET]);
    }
    if (is_reserved(site->found) || token_column(parser, parser->at) > 0) {
        return "steps belong inside a resolver or example; is there a `}` too many above?";
    }
    if (is_name(site->found) && site->next == TOKEN_ASSIGN)
        return SAY("a figure with a name is `const %s = ...`", site->text);
    return "a declaration starts with a word such as `enum`, `unit`, `table`, `formula`, `modifier` or `resolver`, "
           "and a comment with `#`";
}

static const char *last_resort(Site *site) {
    if (site->after_value && !is_closer(site->found)) {
        return site->expects[TOKEN_COMMA] ? "is a comma or an operator missing?" : "is an operator missing?";
    }
    if (is_closer(site->found) && site->bracket != TOKEN_END && site->found != closer_of(site->bracket)) {
        return SAY("the `%s` before it is still open", grammar_spelling(site->bracket));
    }
    if (site->wants_value) return "put a number, a name or dice such as `2d6` here";
    return "each statement, field or line stands on a line of its own, or ends with `;`";
}

/* ---- The message ---- */

static const char *describe_found(Site *site) {
    switch (site->found) {
    case TOKEN_END: return site->parser->file ? "the end of the file" : "the end";
    case TOKEN_NEWLINE: return "the end of the line";
    case TOKEN_ROW: return "`|`";
    default: break;
    }
    size_t length = strlen(site->text);
    if (length <= 40) return SAY("`%s`", site->text);
    for (length = 40; (site->text[length] & 0xC0) == 0x80;) length--;
    return SAY("`%.*s...`", (int)length, site->text);
}

/* Whether an expected token is worth naming. Those that would only make an expression or a type longer are not. */
static bool worth_naming(const Site *site, TokenKind kind) {
    if (!site->expects[kind] || kind == TOKEN_SEMICOLON || is_arithmetic(kind) || is_comparer(kind)) return false;
    if (kind == TOKEN_MOD || kind == TOKEN_RANGE || kind == TOKEN_QUESTION)
        return !site->expects[TOKEN_MOD] && kind != TOKEN_QUESTION;
    if (kind == TOKEN_CLOSE_BRACE) return !site->expects[TOKEN_NEWLINE];
    bool lengthens = kind == TOKEN_DOT || kind == TOKEN_OPEN_SQUARE || kind == TOKEN_OPEN_ROUND;
    if (lengthens && (site->expects[TOKEN_MOD] || site->expects[TOKEN_INCREASE])) return false;
    if (!site->after_value) return true;
    if (kind == TOKEN_COLON || kind == TOKEN_ARROW) return site->bracket == TOKEN_OPEN_BRACE;
    return !is_infix_word(kind) && kind != TOKEN_AND && kind != TOKEN_OR && kind != TOKEN_NOT && kind != TOKEN_IN &&
           kind != TOKEN_FOR;
}

static const char *describe_expected(Site *site) {
    const bool *expects = site->expects;
    if (expects[TOKEN_FORMULA]) return "a declaration";
    if (expects[TOKEN_LET]) return "a statement";
    if (expects[TOKEN_REQUIRE])
        return within(site, DECL_ENUM) ? "a value's name, a field or a row" : "a field or a row";
    if (expects[TOKEN_IGNORE]) return "`+`, `-`, `*` or a word such as `at least`";
    if (site->wants_value) return "a value";
    if (expects[TOKEN_NUMBER])
        return site->before == TOKEN_COLON || site->before == TOKEN_GIVES ? "a type" : "a number";

    const char *choices[TOKEN_KIND_COUNT];
    int count = 0;
    if (expects[TOKEN_NAME]) choices[count++] = "a name";
    if (expects[TOKEN_TEXT]) choices[count++] = "a text in quotes";
    if (expects[TOKEN_ROW]) choices[count++] = "a row";
    for (TokenKind kind = TOKEN_AND; kind <= TOKEN_DIVIDE; kind++) {
        if (worth_naming(site, kind)) choices[count++] = SAY("`%s`", grammar_spelling(kind));
    }
    if (expects[TOKEN_NEWLINE] && !expects[TOKEN_NAME] && !expects[TOKEN_ROW]) choices[count++] = "the end of the line";
    if (count == 0) return expects[TOKEN_END] ? "nothing more" : "`..`";

    Buffer list = {.arena = site->parser->arena};
    for (int i = 0; i < count; i++) {
        if (i > 0) buffer_add(&list, i == count - 1 ? " or " : ", ");
        buffer_add(&list, choices[i]);
    }
    return buffer_text(&list);
}

static int statement_start(const Parser *parser) {
    int innermost = parser->open_count - 1;
    while (innermost >= 0 && token_kind(parser, parser->open[innermost]) != TOKEN_OPEN_BRACE) innermost--;
    int first = innermost >= 0 ? parser->open[innermost] + 1 : parser->start;
    int start = parser->at;
    while (start > first && !ends_statement(token_kind(parser, start - 1))) start--;
    return start;
}

void explain_syntax_error(Parser *parser) {
    static const char *(*const recognisers[])(Site *) = {
        unknown_sign,    not_a_name,           foreign_word,   hint_for_layout,  hint_for_comparison,
        hint_for_line,   hint_for_if,          hint_for_match, hint_for_operand, hint_for_statement,
        hint_for_member, hint_for_declaration, last_resort,
    };
    Site site = {
        .parser = parser,
        .expects = parser->expected,
        .found = token_kind(parser, parser->at),
        .before = token_kind(parser, parser->at - 1),
        .next = token_kind(parser, parser->at + 1),
        .text = token_text(parser, parser->at),
        .text_before = parser->at > 0 ? token_text(parser, parser->at - 1) : "",
        .statement = statement_start(parser),
        .bracket = parser->open_count > 0 ? token_kind(parser, parser->open[parser->open_count - 1]) : TOKEN_END,
        .wants_value = parser->expected[TOKEN_TRUE],
        .after_value = parser->expected[TOKEN_AND],
    };
    site.leader = token_kind(parser, site.statement);

    const char *hint = NULL;
    for (int i = 0; !hint; i++) hint = recognisers[i](&site);

    Span span = token_span(parser, parser->at);
    if (is_line_end(site.found) && parser->at > 0) { /* Point just past the last word, not past its comment. */
        int last = parser->at - 1 - (site.before == TOKEN_NEWLINE);
        span.start = span.end = token_span(parser, last).end;
    }
    if (!site.message) {
        site.message =
            arena_printf(parser->arena, "expected %s, but found %s", describe_expected(&site), describe_found(&site));
    }
    diag_hint(parser_error(parser, span, "%s", site.message), "%s", hint);
}

void explain_unfinished(Parser *parser, int last) {
    Diag *diag =
        parser_error(parser, token_span(parser, last), "expected a value after `%s`", token_text(parser, last));
    diag_hint(diag, "finish this line: the next one starts a new declaration");
}
