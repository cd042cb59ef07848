/* parser.y: the grammar of rule files.
 *
 * compiler/syntax/parse.c pushes tokens in. It drops the line ends inside ( ) and [ ], and those before a leading
 * `and`, `or`, `then` or `else`; and it passes a word that is not reserved as a keyword only where this grammar can
 * take one, so that everywhere else it is a name. */

%require "3.8"
%expect 0
%locations
%define api.pure full
%define api.push-pull push
%define api.prefix {grammar_}
%define api.token.prefix {TOKEN_}
%define api.token.raw
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%parse-param {struct Parser *parser}

%code requires {
#include "compiler/syntax/ast.h"
struct Parser;
}

%code provides {
typedef grammar_token_kind_t TokenKind;

/* Whether the grammar could take a token of this kind next. */
bool grammar_takes(grammar_pstate *state, TokenKind kind);
/* How a keyword or a sign is written. */
const char *grammar_spelling(TokenKind kind);
}

%code {
#include "compiler/syntax/literal.h"
#include "compiler/syntax/nodes.h"

#define YYMALLOC(size) heap_resize(NULL, size)
#define YYFREE heap_free
#define YYMAXDEPTH 500000000 /* A chain of `else if` is held on bison's stack until it ends. No file has this many. */
#define YYLLOC_DEFAULT(whole, parts, count) ((whole) = span_of_parts(parts, count))
#define ADD(vector, ...) PUSH(parser->arena, vector, __VA_ARGS__)

/* `parts[0]` is whatever came before them. A part that was left out takes no room. */
static Span span_of_parts(const Span *parts, int count) {
    Span whole = {parts[0].source, parts[0].end, parts[0].end};
    for (int i = 1; i <= count; i++) whole = whole.start == whole.end ? parts[i] : span_join(whole, parts[i]);
    return whole;
}

static void yyerror(const Span *span, Parser *parser, const char *message) {
    parser_error(parser, *span, "%s", message); /* Only a full stack comes here. */
}
}

%token END 0
%token START_FILE START_EXPRESSION
%token NEWLINE NAME NUMBER ROLL TEXT ROW INVALID

/* token.h sorts tokens by ranges, so their order matters. First come the reserved words. */
%token AND "and" ELSE "else" EXPECT "expect" FALSE "false" FOR "for" IF "if" IN "in" LET "let" MATCH "match"
       NOT "not" NOTHING "nothing" OR "or" REQUIRE "require" RETURN "return" THEN "then" TRUE "true" VAR "var"
       WHILE "while"

/* Words that start a declaration. */
%token RULESET "ruleset" USE "use" HEXES "hexes" CONST "const" TRACK "track" ENUM "enum" RECORD "record"
       UNIT "unit" TABLE "table" GRID "grid" FORMULA "formula" MODIFIER "modifier" TAG "tag" RESOLVER "resolver"
       PLAYERS "players" EXAMPLE "example" EXTEND "extend" OVERRIDE "override"

/* Other words that are keywords only in their places. */
%token EXTENDS "extends" FROM "from" SHEET "sheet" ENCODING "encoding" KEY "key" AFTER "after" BEFORE "before"
       FIRST "first" ON "on" BEST "best" WORST "worst" OF "of"
       ROUND "round" DOWN "down" UP "up" NEAREST "nearest" AT "at" LEAST "least" MOST "most" IGNORE "ignore"
       WHEN "when" BREAK "break" CONTINUE "continue" NOTE "note" DICE "dice" CHOICES "choices" REFUSED "refused"
       WITH "with" ONCE "once"
       HAS "has" OTHERWISE "otherwise" MOD "mod" WHERE "where"

%token OPEN_ROUND "(" CLOSE_ROUND ")" OPEN_SQUARE "[" CLOSE_SQUARE "]" OPEN_BRACE "{" CLOSE_BRACE "}"
       COMMA "," SEMICOLON ";" COLON ":" DOT "." QUESTION "?" GIVES "->" ARROW "=>"
       ASSIGN "=" INCREASE "+=" DECREASE "-="
       EQUAL "==" NOT_EQUAL "!=" LESS "<" LESS_EQUAL "<=" GREATER ">" GREATER_EQUAL ">="
       RANGE ".." PLUS "+" MINUS "-" TIMES "*" DIVIDE "/"

%nterm <Name> name text sheet encoding label line_label hex_name
%nterm <Names> names
%nterm <AstDeclKind> table_word
%nterm <AstField> field
%nterm <AstRows> source
%nterm <AstType *> type type_term range type_arguments stated_type
%nterm <AstLine *> line tag_line action
%nterm <AstLines> lines
%nterm <AstLineKind> amount_word rounding group_word
%nterm <AstStmt *> statement branch with require
%nterm <AstStmtKind> binder assigner
%nterm <AstBlock> block statements
%nterm <AstArm> arm statement_arm patterns
%nterm <AstArms> arms statement_arms
%nterm <AstOp> comparer adder multiplier
%nterm <AstArgument> argument
%nterm <AstArguments> call_arguments arguments
%nterm <AstExprs> expressions rules
%nterm <AstExpr *> expression disjunction conjunction negation comparison fallback interval sum product signed postfix
                   primary rule comprehension filter value lambda condition place call message bound bound_term bound_factor

%%

start
    : START_FILE declarations
    | START_EXPRESSION expression   { parser->expression = $expression; }
    ;

separator: NEWLINE | ";" ;
wrap: %empty | NEWLINE ;            /* Where a line may go on. */
last_comma: %empty | "," ;
deeper: %empty                      { if (!parser_descend(parser, @$)) YYABORT; } ;

name: NAME                          { $$ = literal_name(parser, @1); } ;
text: TEXT                          { $$ = literal_text(parser, @1); } ;
label: name | text ;

/* ---- Declarations ----
 * A declaration is begun as soon as its name is read, so that it is known even if the rest is wrong. */

declarations: any_declaration | declarations separator any_declaration ;

any_declaration
    : %empty
    | declaration                   { decl_end(parser, @1); }
    ;

declaration
    : "ruleset" name                { decl_begin(parser, DECL_RULESET, DECL_PLAIN, $name); } base
    | "use" text                    { decl_begin(parser, DECL_USE, DECL_PLAIN, (Name){0}); parser->decl->path = $text; }
    | "example" text                { decl_begin(parser, DECL_EXAMPLE, DECL_PLAIN, $text); } body
    | definition
    | "override" definition
    | "extend" extension
    ;

definition
    : "hexes" name                  { decl_define(parser, DECL_HEXES, $name); } corner phrases
    | "const" name                  { decl_define(parser, DECL_CONST, $name); } constant
    | "track" name                  { decl_define(parser, DECL_TRACK, $name); } range { parser->decl->type = $range; }
    | "enum" name                   { decl_define(parser, DECL_ENUM, $name); } "{" enum_members "}"
    | "record" name                 { decl_define(parser, DECL_RECORD, $name); } "{" record_members "}"
    | "unit" name                   { decl_define(parser, DECL_UNIT, $name); } "{" unit_members "}"
    | table_word name               { decl_define(parser, $1, $name); } parameters gives first "{" table_members "}"
    | "formula" name                { decl_define(parser, DECL_FORMULA, $name); } parameters result formula
    | "modifier" name               { decl_define(parser, DECL_MODIFIER, $name); } parameters result modifier_body
    | "tag" label                   { decl_define(parser, DECL_TAG, $label); } tag_value tag_holder tag_body
    | "resolver" name               { decl_define(parser, DECL_RESOLVER, $name); } parameters result body
    | "players" name                { decl_define(parser, DECL_PLAYERS, $name); } listed_names
    ;

extension
    : "enum" name                   { decl_begin(parser, DECL_ENUM, DECL_EXTEND, $name); } position "{" enum_members "}"
    | "unit" name                   { decl_begin(parser, DECL_UNIT, DECL_EXTEND, $name); } position "{" unit_members "}"
    | table_word name               { decl_begin(parser, $1, DECL_EXTEND, $name); } "{" table_members "}"
    | "modifier" name               { decl_begin(parser, DECL_MODIFIER, DECL_EXTEND, $name); } modifier_body
    ;

position
    : %empty
    | "after" label                 { parser->decl->neighbour = $label; }
    | "before" label                { parser->decl->neighbour = $label; parser->decl->goes_before = true; }
    ;

table_word
    : "table"                       { $$ = DECL_TABLE; }
    | "grid"                        { $$ = DECL_GRID; }
    ;

corner: %empty | "from" hex_name    { parser->decl->corner = $hex_name; } ;
phrases: %empty | phrases "," wrap words { ADD(parser->decl->labels, literal_words(parser, @words)); } ;
words: NAME | words NAME ;

listed_names
    : name                          { ADD(parser->decl->labels, $name); }
    | listed_names "," wrap name    { ADD(parser->decl->labels, $name); }
    ;

hex_name
    : label
    | NUMBER                        { $$ = literal_name(parser, @1); }
    | ROLL                          { $$ = literal_name(parser, @1); }
    ;

base: %empty | "extends" text       { parser->decl->path = $text; } ;
first: %empty | "first"             { parser->decl->first = true; } ;
gives: "->" type                    { parser->decl->type = $type; } ;
result: %empty | gives ;
formula: "=" wrap expression        { parser->decl->value = $expression; } ;
body: block                         { parser->decl->body = $block; } ;

constant
    : stated_type formula           { parser->decl->type = $stated_type; }
    | ":" type source               { parser->decl->type = $type; ADD(parser->decl->rows, $source); }
    ;

parameters: "(" ")" | "(" parameter_list last_comma ")" ;
parameter_list: parameter | parameter_list "," parameter ;

parameter
    : field                         { decl_add_field(parser, @$, $field, false); }
    | "var" field                   { decl_add_field(parser, @$, $field, true); }
    ;

field
    : name ":" type                         { $$ = (AstField){.name = $name, .type = $type}; }
    | name ":" type "=" wrap expression     { $$ = (AstField){.name = $name, .type = $type, .initial = $expression}; }
    ;

enum_members: enum_member | enum_members separator enum_member ;
unit_members: unit_member | unit_members separator unit_member ;
record_members: record_member | record_members separator record_member ;
table_members: table_member | table_members separator table_member ;

enum_member: unit_member | labels last_comma ;

unit_member
    : record_member
    | rows
    | "key" keys
    | require                       { ADD(parser->decl->requires, $require); }
    ;

keys
    : label                         { ADD(parser->decl->keys, $label); }
    | keys "," label                { ADD(parser->decl->keys, $label); }
    ;

record_member: %empty | field       { decl_add_field(parser, @$, $field, false); } ;
table_member: %empty | rows ;

labels
    : label                         { ADD(parser->decl->labels, $label); }
    | labels "," label              { ADD(parser->decl->labels, $label); }
    ;

rows
    : ROW                           { decl_add_row(parser, @1); }
    | source                        { ADD(parser->decl->rows, $source); }
    ;

source
    : "from" text[path] sheet encoding
        { $$ = (AstRows){.span = @$, .path = $path, .sheet = $sheet, .encoding = $encoding}; }
    ;

sheet
    : %empty                        { $$ = (Name){0}; }
    | "sheet" text                  { $$ = $text; }
    ;

encoding
    : %empty                        { $$ = (Name){0}; }
    | "encoding" text               { $$ = $text; }
    ;

/* ---- Types ---- */

stated_type
    : %empty                        { $$ = NULL; }
    | ":" type                      { $$ = $type; }
    ;

type: type_term                     { $$ = ast_whole_type(parser, $1); } ;

type_term
    : bound                         { $$ = ast_bare_type(parser, $bound); }
    | range
    | "(" range ")"                 { $$ = $range; }
    | type_arguments ")"            { $$ = $1; $$->span = @$; }
    | type_term "?"                 { $$ = ast_optional_type(parser, @$, $1); }
    ;

type_arguments
    : name "(" type_term            { $$ = ast_named_type(parser, $name); ADD($$->arguments, $type_term); }
    | type_arguments "," type_term  { $$ = $1; ADD($$->arguments, $type_term); }
    ;

range: bound[low] ".." wrap bound[high]             { $$ = ast_range_type(parser, @$, $low, $high); } ;

bound
    : bound_term
    | bound adder wrap bound_term                   { $$ = ast_binary(parser, $1, $2, @2, $4); }
    ;

bound_term
    : bound_factor
    | bound_term multiplier wrap bound_factor       { $$ = ast_binary(parser, $1, $2, @2, $4); }
    ;

bound_factor
    : NUMBER                        { $$ = literal_number(parser, @1); }
    | name                          { $$ = ast_name(parser, AST_NAME, $name); }
    | "(" bound ")"                 { $$ = ast_bracketed(@$, $bound); }
    | "-" deeper bound_factor       { $$ = ast_unary(parser, @$, OP_NEGATE, $3); parser->depth--; }
    ;

/* ---- The lines of modifiers and tags ---- */

modifier_body: "{" lines "}"        { parser->decl->lines = $lines; } ;

tag_value: %empty | parameters ;
tag_holder: %empty | "on" name      { parser->decl->on = $name; } ;
tag_body: %empty | "{" tag_lines "}" ;
tag_lines: any_tag_line | tag_lines separator any_tag_line ;
any_tag_line: %empty | tag_line     { ADD(parser->decl->lines, $tag_line); } ;

lines
    : %empty                        { $$ = (AstLines){0}; }
    | line                          { $$ = (AstLines){0}; ADD($$, $line); }
    | lines separator               { $$ = $1; }
    | lines separator line          { $$ = $1; ADD($$, $line); }
    ;

line: line_label action condition               { $$ = ast_finish_line($action, @$, $1, (Name){0}, $condition); } ;
tag_line: line_label name action condition      { $$ = ast_finish_line($action, @$, $1, $name, $condition); } ;

line_label
    : %empty                        { $$ = (Name){0}; }
    | text ":"                      { $$ = $text; }
    ;

condition
    : %empty                        { $$ = NULL; }
    | "when" expression             { $$ = $expression; }
    ;

action
    : amount_word wrap expression   { $$ = ast_line(parser, $1); $$->amount = $expression; }
    | "round" rounding              { $$ = ast_line(parser, $rounding); }
    | "ignore" text                 { $$ = ast_line(parser, LINE_IGNORE); $$->ignored = $text; }
    | group_word "of" "{" lines "}" { $$ = ast_line(parser, $1); $$->lines = $lines; }
    ;

amount_word
    : "+"                           { $$ = LINE_ADD; }
    | "-"                           { $$ = LINE_SUBTRACT; }
    | "*"                           { $$ = LINE_MULTIPLY; }
    | "at" "least"                  { $$ = LINE_AT_LEAST; }
    | "at" "most"                   { $$ = LINE_AT_MOST; }
    ;

rounding
    : "down"                        { $$ = LINE_ROUND_DOWN; }
    | "up"                          { $$ = LINE_ROUND_UP; }
    | "nearest"                     { $$ = LINE_ROUND_NEAREST; }
    ;

group_word
    : "best"                        { $$ = LINE_BEST_OF; }
    | "worst"                       { $$ = LINE_WORST_OF; }
    | "first"                       { $$ = LINE_FIRST_OF; }
    ;

/* ---- Statements ---- */

block: "{" statements "}"           { $$ = $statements; } ;

statements
    : %empty                            { $$ = (AstBlock){0}; }
    | statement                         { $$ = ast_block(parser, $statement); }
    | statements separator              { $$ = $1; }
    | statements separator statement    { $$ = $1; ADD($$, $statement); }
    ;

statement
    : binder name stated_type "=" wrap expression
        { $$ = ast_statement(parser, @$, $1, $expression); $$->name = $name; $$->type = $stated_type; }
    | place assigner wrap expression
        { $$ = ast_statement(parser, @$, $2, $expression); $$->place = $place; }
    | "while" expression block
        { $$ = ast_statement(parser, @$, AST_WHILE, $expression); $$->body = $block; }
    | "for" name "in" wrap expression block
        { $$ = ast_statement(parser, @$, AST_FOR, $expression); $$->name = $name; $$->body = $block; }
    | "for" "var" name "in" wrap expression block
        { $$ = ast_statement(parser, @$, AST_FOR_VAR, $expression); $$->name = $name; $$->body = $block; }
    | "match" expression "{" statement_arms "}"
        { $$ = ast_statement(parser, @$, AST_CASES, $expression); $$->arms = $statement_arms; }
    | "at" "once" block             { $$ = ast_statement(parser, @$, AST_AT_ONCE, NULL); $$->body = $block; }
    | with
    | with "else" wrap block        { $$ = $with; $$->otherwise = $block; }
    | with "else" wrap branch       { $$ = $with; $$->otherwise = ast_block(parser, $branch); }
    | branch
    | require
    | call                          { $$ = ast_statement(parser, @$, AST_DO, $call); }
    | "break"                       { $$ = ast_statement(parser, @$, AST_BREAK, NULL); }
    | "continue"                    { $$ = ast_statement(parser, @$, AST_CONTINUE, NULL); }
    | "return"                      { $$ = ast_statement(parser, @$, AST_RETURN, NULL); }
    | "return" expression           { $$ = ast_statement(parser, @$, AST_RETURN, $expression); }
    | "note" message                { $$ = ast_statement(parser, @$, AST_NOTE, NULL); $$->message = $message; }
    | "dice" expressions            { $$ = ast_statement(parser, @$, AST_FACES, NULL); $$->values = $expressions; }
    | "choices" expressions         { $$ = ast_statement(parser, @$, AST_CHOICES, NULL); $$->values = $expressions; }
    | "expect" expression           { $$ = ast_statement(parser, @$, AST_EXPECT, $expression); }
    | "expect" "refused" call       { $$ = ast_statement(parser, @$, AST_REFUSED, $call); }
    ;

binder
    : "let"                         { $$ = AST_LET; }
    | "var"                         { $$ = AST_VAR; }
    ;

assigner
    : "="                           { $$ = AST_ASSIGN; }
    | "+="                          { $$ = AST_INCREASE; }
    | "-="                          { $$ = AST_DECREASE; }
    ;

place
    : name                                  { $$ = ast_name(parser, AST_NAME, $name); }
    | place "." label                       { $$ = ast_field(parser, @$, $1, $label); }
    | place "[" expressions last_comma "]"  { $$ = ast_index(parser, @$, $1, $expressions); }
    ;

call: name call_arguments           { $$ = ast_call(parser, @$, ast_name(parser, AST_NAME, $name), $2); } ;
message: text                       { $$ = ast_name(parser, AST_TEXT, $text); } ;

branch
    : "if" expression block                     { $$ = ast_branch(parser, @$, $2, $3, (AstBlock){0}); }
    | "if" expression block "else" wrap block   { $$ = ast_branch(parser, @$, $2, $3, $6); }
    | "if" expression block "else" wrap branch  { $$ = ast_branch(parser, @$, $2, $3, ast_block(parser, $6)); }
    ;

with
    : "with" "var" name "=" wrap expression block
        { $$ = ast_statement(parser, @$, AST_WITH_VAR, $expression); $$->name = $name; $$->body = $block; }
    ;

require
    : "require" expression                      { $$ = ast_statement(parser, @$, AST_REQUIRE, $2); }
    | "require" expression "," wrap message     { $$ = ast_statement(parser, @$, AST_REQUIRE, $2); $$->message = $5; }
    ;

statement_arms
    : %empty                                    { $$ = (AstArms){0}; }
    | statement_arm                             { $$ = (AstArms){0}; ADD($$, $1); }
    | statement_arms separator                  { $$ = $1; }
    | statement_arms separator statement_arm    { $$ = $1; ADD($$, $3); }
    ;

statement_arm
    : patterns statement            { $$ = $patterns; $$.span = @$; $$.body = ast_block(parser, $statement); }
    | patterns block                { $$ = $patterns; $$.span = @$; $$.body = $block; }
    ;

patterns
    : expressions "=>" wrap         { $$ = (AstArm){.patterns = $expressions}; }
    | "else" "=>" wrap              { $$ = (AstArm){0}; }
    ;

/* ---- Expressions, from the loosest to the tightest ---- */

expressions
    : expression                        { $$ = (AstExprs){0}; ADD($$, $expression); }
    | expressions "," wrap expression   { $$ = $1; ADD($$, $expression); }
    ;

expression
    : disjunction
    | "if" deeper expression[test] "then" wrap expression[yes] { parser->depth--; } "else" wrap expression[no]
        { $$ = ast_if(parser, @$, $test, $yes, $no); }
    ;

disjunction
    : conjunction
    | disjunction "or" wrap conjunction     { $$ = ast_binary(parser, $1, OP_OR, @2, $4); }
    ;

conjunction
    : negation
    | conjunction "and" wrap negation       { $$ = ast_binary(parser, $1, OP_AND, @2, $4); }
    ;

negation
    : comparison
    | "not" deeper wrap negation            { $$ = ast_unary(parser, @$, OP_NOT, $4); parser->depth--; }
    ;

comparison
    : fallback
    | fallback comparer wrap fallback       { $$ = ast_binary(parser, $1, $2, @2, $4); }
    ;

fallback
    : interval
    | fallback "otherwise" wrap interval    { $$ = ast_binary(parser, $1, OP_OTHERWISE, @2, $4); }
    ;

interval
    : sum
    | sum ".." wrap sum                     { $$ = ast_binary(parser, $1, OP_RANGE, @2, $4); }
    ;

sum
    : product
    | sum adder wrap product                { $$ = ast_binary(parser, $1, $2, @2, $4); }
    ;

product
    : signed
    | product multiplier wrap signed        { $$ = ast_binary(parser, $1, $2, @2, $4); }
    ;

signed
    : postfix
    | "-" deeper wrap signed                { $$ = ast_unary(parser, @$, OP_NEGATE, $4); parser->depth--; }
    ;

postfix
    : primary
    | postfix "." label                         { $$ = ast_field(parser, @$, $1, $label); }
    | postfix "[" expressions last_comma "]"    { $$ = ast_index(parser, @$, $1, $expressions); }
    | postfix call_arguments                    { $$ = ast_call(parser, @$, $1, $2); }
    ;

primary
    : NUMBER                            { $$ = literal_number(parser, @1); }
    | ROLL                              { $$ = literal_dice(parser, @1); }
    | "true"                            { $$ = ast_expr(parser, @$, AST_BOOL); $$->truth = true; }
    | "false"                           { $$ = ast_expr(parser, @$, AST_BOOL); }
    | "nothing"                         { $$ = ast_expr(parser, @$, AST_NOTHING); }
    | name                              { $$ = ast_name(parser, AST_NAME, $name); }
    | text                              { $$ = ast_name(parser, AST_TEXT, $text); }
    | "(" expression ")"                { $$ = ast_bracketed(@$, $expression); }
    | "[" "]"                           { $$ = ast_expr(parser, @$, AST_LIST); }
    | "[" expressions last_comma "]"    { $$ = ast_expr(parser, @$, AST_LIST); $$->items = $expressions; }
    | "[" comprehension "]"             { $$ = ast_bracketed(@$, $comprehension); }
    | "match" deeper expression { parser->depth--; } "{" arms "}"
        { $$ = ast_expr(parser, @$, AST_MATCH); $$->left = $expression; $$->arms = $arms; }
    | "first" "of" "{" rules "}"        { $$ = ast_first_of(parser, @$, $rules); }
    ;

rules
    : %empty                        { $$ = (AstExprs){0}; }
    | rule                          { $$ = (AstExprs){0}; ADD($$, $rule); }
    | rules separator               { $$ = $1; }
    | rules separator rule          { $$ = $1; ADD($$, $rule); }
    ;

rule: expression condition          { $$ = ast_if(parser, @$, $condition, $expression, NULL); } ;

comparer
    : "=="                          { $$ = OP_EQUAL; }
    | "!="                          { $$ = OP_NOT_EQUAL; }
    | "<"                           { $$ = OP_LESS; }
    | "<="                          { $$ = OP_LESS_EQUAL; }
    | ">"                           { $$ = OP_GREATER; }
    | ">="                          { $$ = OP_GREATER_EQUAL; }
    | "in"                          { $$ = OP_IN; }
    | "not" "in"                    { $$ = OP_NOT_IN; }
    | "has"                         { $$ = OP_HAS; }
    ;

adder
    : "+"                           { $$ = OP_ADD; }
    | "-"                           { $$ = OP_SUBTRACT; }
    ;

multiplier
    : "*"                           { $$ = OP_MULTIPLY; }
    | "/"                           { $$ = OP_DIVIDE; }
    | "mod"                         { $$ = OP_MOD; }
    ;

arms
    : %empty                        { $$ = (AstArms){0}; }
    | arm                           { $$ = (AstArms){0}; ADD($$, $arm); }
    | arms separator                { $$ = $1; }
    | arms separator arm            { $$ = $1; ADD($$, $arm); }
    ;

arm: patterns expression            { $$ = $patterns; $$.span = @$; $$.value = $expression; } ;

comprehension
    : expression[item] "for" name "in" expression[source] filter
        { $$ = ast_comprehension(parser, @$, $item, $name, $source, $filter); }
    | comprehension[outer] "for" name "in" expression[source] filter
        { $$ = ast_inner_comprehension(parser, @$, $outer, $name, $source, $filter); }
    ;

filter
    : %empty                        { $$ = NULL; }
    | "where" expression            { $$ = $expression; }
    ;

call_arguments
    : "(" ")"                       { $$ = (AstArguments){0}; }
    | "(" comprehension ")"         { $$ = (AstArguments){0}; ADD($$, (AstArgument){.value = $comprehension}); }
    | "(" arguments last_comma ")"  { $$ = $arguments; }
    ;

arguments
    : argument                      { $$ = (AstArguments){0}; ADD($$, $argument); }
    | arguments "," argument        { $$ = $1; ADD($$, $argument); }
    ;

argument
    : value                         { $$ = (AstArgument){.value = $value}; }
    | name ":" value                { $$ = (AstArgument){.name = $name, .value = $value}; }
    ;

value: expression | lambda ;

lambda
    : name "=>" expression                  { $$ = ast_lambda(parser, @$, ast_names(parser, $name), $expression); }
    | "(" expression ")" "=>" expression    { $$ = ast_lambda(parser, @$, ast_as_names(parser, $2), $5); }
    | "(" names ")" "=>" expression         { $$ = ast_lambda(parser, @$, $names, $expression); }
    ;

names
    : name "," name                 { $$ = ast_names(parser, $1); ADD($$, $3); }
    | names "," name                { $$ = $1; ADD($$, $3); }
    ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser) {
    yysymbol_kind_t expected[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
    for (int i = 0; i < count; i++) parser->expected[expected[i]] = true;
    parser->stuck = true;
    return 0;
}

/* yypstate_expected_tokens makes this call for every kind of token, which is a tenth of the time of a whole check. */
bool grammar_takes(grammar_pstate *state, TokenKind kind) {
    return yy_lac(state->yyesa, &state->yyes, &state->yyes_capacity, state->yyssp, (yysymbol_kind_t)kind) == 0;
}

const char *grammar_spelling(TokenKind kind) { return yysymbol_name((yysymbol_kind_t)kind); }
