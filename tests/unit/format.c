/* format.c: the layout of worked examples; and that of every rule file here, with its white space changed at random. */
#include "compiler/format/format.h"

#include "compiler/commands/system.h"
#include "compiler/dump/dump.h"
#include "compiler/syntax/parse.h"
#include "tests/support/chance.h"
#include "tests/support/suite.h"
#include <glob.h>
#include <string.h>

static Workspace *workspace;

static void set_up(void) { workspace = workspace_on_disk(); }
static void tear_down(void) { workspace_free(workspace); }

static File file_of(const char *text) { return (File){"test.rules", text, strlen(text)}; }

static const char *formatted(const char *text) {
    File file = file_of(text);
    return format_rules(workspace, &file);
}

/* ---- Examples ---- */

static const char *const examples[][2] = {
    {"\n\n  const   x:int=-1+2*( 3- -y )  \n\n\n\ntrack  Luck  - 3 .. 3",
     "const x: int = -1 + 2 * (3 - -y)\n\ntrack Luck -3..3\n"},
    {"resolver f(var a:list( T,2 ),b :int ?)->int{\n\n\tif a[ 1 ].x>=2{return-1}else{a+=[1,2];g( )}\n\n}\n",
     "resolver f(var a: list(T, 2), b: int?) -> int {\n  if a[1].x >= 2 { return -1 } else { a += [1, 2]; g() }\n}\n"},
    {"modifier m(){\n\"a\":-1 when x\n\"river\":*1 / 2\nbest of{\n+n/2\n}\n}\ntag t on foe{m-2}\n",
     "modifier m() {\n  \"a\":     - 1 when x\n  \"river\": * 1/2\n  best of {\n    + n / 2\n  }\n}\ntag t on foe { m "
     "- 2 }\n"},
    {"formula f()=\nmatch x{\n-1,2=>0 #a\nelse=>y=={b}#b\n}\n", NULL},
    {"formula f()=\nmatch x{\n-1,2=>0 #a\n-3=>yes#b\n   # c\n}\n",
     "formula f() =\n  match x {\n    -1, 2 => 0      #a\n    -3    => yes    #b\n    # c\n  }\n"},
    {"resolver f(\na:int\n){\nif a and\nb{\nlet c=g(1,\n2)+\n3\n}\nelse{\n}\n}\n",
     "resolver f(\n  a: int\n) {\n  if a and\n      b {\n    let c = g(1,\n        2) +\n      3\n  }\n  else {\n  "
     "}\n}\n"},
    {"enum E{\na,b,\nc\nrequire x,\n\"y\"\n}\n", "enum E {\n  a, b,\n  c\n  require x,\n    \"y\"\n}\n"},
    /* Wide letters take two columns, and an accent none. A short row stays short. */
    {"unit U{\n|name|n|\n|--|--:|\n|足軽|1|# few\n\n|e\u0301lite\\|x|100\n|a|\n}\n",
     "unit U {\n  | name     |   n |\n  |----------|----:|\n  | 足軽     |   1 |    # few\n\n  | e\u0301lite\\|x | 100 "
     "|\n  | a        |\n}\n"},
    {"const a=1\r\n\r\n# b\r\nconst b=2", "const a = 1\r\n\r\n# b\r\nconst b = 2\r\n"},
    {"const a=1\rconst b=2\nconst c=3\r\n", "const a = 1\rconst b = 2\nconst c = 3\r\n"},
    {"example \"a\"{\ndice (1),2\ndice[1]=2\nnote “a  b”\n}",
     "example \"a\" {\n  dice (1), 2\n  dice[1] = 2\n  note “a  b”\n}\n"},
    /* A space would settle what the checker asks the writer to settle. */
    {"resolver f(){\nx =- 1\nlet y=min(x,1,500,000)+9d6>4\nz=9d6>4 and 2d6>=7\nw=4+\nclamp(x,1,6)\n}",
     "resolver f() {\n  x =-1\n  let y = min(x, 1,500,000) + 9d6 > 4\n  z = 9d6>4 and 2d6 >= 7\n  w = 4+\n    clamp(x, "
     "1, 6)\n}\n"},
    {"", ""},
    {" # only\t", "# only\n"},
};

START_TEST(examples_have_their_layout) { ck_assert_pstr_eq(formatted(examples[_i][0]), examples[_i][1]); }
END_TEST

/* ---- Properties ---- */

/* The tree, without the white space and the hyphens that line things up. */
static const char *tree_of(const char *text) {
    File file = file_of(text);
    Buffer dump = {.arena = workspace->arena}, bare = {.arena = workspace->arena};
    const AstFile *tree = parse_file(workspace, &file);
    FOR_EACH(decl, tree->decls) {
        dump_tree(&dump, *decl);
        buffer_printf(&dump, "%s\n", (*decl)->doc ? (*decl)->doc : "");
    }
    for (const char *at = buffer_text(&dump); *at; at++) {
        while (strncmp(at, "\u00a0", strlen("\u00a0")) == 0) at += strlen("\u00a0");
        bool is_indent = *at == ' ' && (!bare.length || strchr("\n ", bare.text[bare.length - 1]));
        bool lines_up = strchr(" \t", *at) || (*at == '-' && at[1] == '-');
        while (*at == '\n' && bare.length && bare.text[bare.length - 1] == '|') bare.length--;
        if (is_indent || !lines_up) buffer_append(&bare, at, 1);
    }
    return buffer_text(&bare);
}

/* Each line from its first `#`, without white space. */
static const char *comments_of(const char *text) {
    Buffer comments = {.arena = workspace->arena};
    for (; (text = strchr(text, '#')); buffer_add(&comments, "\n")) {
        for (; *text && !strchr("\r\n", *text); text++) {
            if (!strchr(" \t|\u00a0", *text)) buffer_append(&comments, text, 1);
        }
    }
    return buffer_text(&comments);
}

static void add_spaces(Buffer *out, rulec_generator *chance) {
    static const char *const spaces[] = {" ", "  ", "\t", "     ", "\u00a0"};
    buffer_add(out, spaces[chance_between(chance, 0, COUNT_OF(spaces) - 1)]);
}

static void add_row(Buffer *out, rulec_generator *chance, const char *row, size_t size) {
    for (size_t i = 0; i < size; i++) {
        buffer_append(out, row + i, 1);
        if (row[i] == '|' && row[i - 1] != '\\' && !memchr(row, '#', i))
            buffer_repeat(out, " ", chance_between(chance, 0, 3));
    }
}

/* Changes the indents and the gaps between tokens. With `breaks_lines`, it also breaks lines wherever they may go on.
 */
static const char *disturbed(const char *text, rulec_generator *chance, bool breaks_lines) {
    File file = file_of(text);
    Tokens tokens;
    text = parse_with_tokens(workspace, &file, workspace->arena, &tokens)->source->text;
    Buffer out = {.arena = workspace->arena};
    uint32_t done = 0;
    TokenKind last = TOKEN_NEWLINE;
    FOR_EACH(token, tokens) {
        if (token->kind == TOKEN_NEWLINE) continue;
        size_t gap = token->start - done;
        bool is_plain = strspn(text + done, " ") >= gap;
        bool may_touch = is_opener(last) || is_closer(token->kind) || token->kind == TOKEN_COMMA || last == TOKEN_ARROW;
        bool may_break = last == TOKEN_OPEN_ROUND || last == TOKEN_OPEN_SQUARE || last == TOKEN_OPEN_BRACE ||
                         last == TOKEN_AND || last == TOKEN_ASSIGN || last == TOKEN_ARROW;
        if (!is_plain) buffer_append(&out, text + done, gap);
        if (breaks_lines && may_break && is_plain && chance_between(chance, 1, 4) == 1)
            buffer_add(&out, chance_between(chance, 0, 1) ? "\n" : " # more\n\n\n");
        if (may_touch ? chance_between(chance, 0, 1) : gap > 0) add_spaces(&out, chance);
        if (token->kind == TOKEN_ROW)
            add_row(&out, chance, text + token->start, token->end - token->start);
        else
            buffer_append(&out, text + token->start, token->end - token->start);
        done = token->end;
        last = token->kind;
    }
    return buffer_text(&out);
}

static void assert_same(const char *got, const char *expected, const char *path, const char *what) {
    ck_assert_msg(got, "%s: %s gives a syntax error", path, what);
    size_t place = 0;
    while (got[place] && got[place] == expected[place]) place++;
    size_t from = place > 60 ? place - 60 : 0;
    ck_assert_msg(got[place] == expected[place], "%s: %s:\n%.120s\nand not\n%.120s", path, what, got + from,
                  expected + from);
}

static void assert_only_layout_changes(const char *text, const char *path) {
    const char *once = formatted(text);
    ck_assert_msg(once, "%s has a syntax error", path);
    assert_same(formatted(once), once, path, "a second pass");
    assert_same(tree_of(once), tree_of(text), path, "the tree");
    assert_same(comments_of(once), comments_of(text), path, "the comments");
}

static const char *const patterns[] = {"rulesdefs/*/*.rules", "tests/cases/*/*.rules", "tests/cases/*/*/*.rules",
                                       "tests/golden/*/*.rules"};

START_TEST(only_the_layout_changes) {
    glob_t found;
    ck_assert_int_eq(glob(patterns[_i], 0, NULL, &found), 0);
    rulec_generator chance = chance_from((uint64_t)_i);
    int tried = 0;
    for (size_t i = 0; i < found.gl_pathc; i++, tear_down(), set_up()) {
        const char *path = found.gl_pathv[i];
        const File *file = workspace_read(workspace, path, (Span){0});
        const char *text = file && format_rules(workspace, file) ? parse_file(workspace, file)->source->text : NULL;
        if (!text) continue;
        tried++;
        assert_only_layout_changes(text, path);
        assert_only_layout_changes(disturbed(text, &chance, true), path);
        /* The games have no doubtful spacing, so theirs makes no difference at all. */
        if (_i == 0) assert_same(formatted(disturbed(text, &chance, false)), text, path, "other spacing");
    }
    globfree(&found);
    ck_assert_int_ge(tried, 40);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, examples_have_their_layout, 0, COUNT_OF(examples));
    tcase_add_loop_test(tests, only_the_layout_changes, 0, COUNT_OF(patterns));
}
