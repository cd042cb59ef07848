/* language_server.c: the server as a library, with no way to hear that a message has come, as in a browser.
 * tests/editor checks its answers one by one. `make sweep-editor` runs this suite at length. */
#include "compiler/compiler.h"

#include "compiler/commands/system.h"
#include "compiler/lsp/describe.h"
#include "compiler/syntax/parse.h"
#include "tests/support/chance.h"
#include "tests/support/scarcity.h"
#include "tests/support/suite.h"
#include <glob.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
size_t __sanitizer_get_current_allocated_bytes(void);
static size_t bytes_in_use(void) { return __sanitizer_get_current_allocated_bytes(); }
enum { SLOWNESS = 5 };
#else
static size_t bytes_in_use(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }
enum { SLOWNESS = 1 };
#endif

/* ---- A client ---- */

static LanguageServer *server;
static Arena arena;        /* Until the next request. */
static const char *answer; /* To the latest request, as it was sent. */
static double clock_time, tick;
static bool keeps_answers;

static void list(void *user, const char *folder, void (*visit)(void *, const char *, bool), void *listener) {
    (void)user;
    if (strstr(folder, "/rulesdefs/")) list_folder(folder, visit, listener);
}

static void hear(void *user, const char *message, size_t size) {
    (void)user;
    if (!keeps_answers) return;
    const char *problem = "";
    const rulec_json *json = rulec_json_parse(&arena, message, NULL, &problem);
    if (!json) ck_abort_msg("%s: %.500s", problem, message);
    if (!rulec_json_member(json, "method")) answer = arena_text(&arena, message, size);
}

/* Time passes only as it is asked for, so the tests do not depend on the machine. */
static double now(void *user) {
    (void)user;
    return clock_time += tick;
}

static LanguageServerState finish(LanguageServerState state) {
    while (state == SERVER_HAS_MESSAGES || state == SERVER_HAS_WORK) state = language_server_work(server);
    return state;
}

static const char *quoted(const char *text, size_t size) {
    Buffer out = {.arena = &arena};
    rulec_say_quoted(&out, arena_text(&arena, text, size));
    return buffer_text(&out);
}

static void post(const char *id, const char *method, const char *params) {
    const char *message =
        arena_printf(&arena, "{\"jsonrpc\": \"2.0\", %s\"method\": \"%s\", \"params\": {%s}}", id, method, params);
    language_server_receive(server, message, strlen(message));
}

static void put(const char *path, const char *text, size_t size) {
    post("", "textDocument/didOpen",
         arena_printf(&arena, "\"textDocument\": {\"uri\": \"file://%s\", \"version\": 1, \"text\": %s}", path,
                      quoted(text, size)));
}

static void ask(const char *method, const char *path, Position at) {
    arena_free(&arena);
    const char *place = arena_printf(&arena, "{\"line\": %d, \"character\": %d}", at.line - 1, at.column - 1);
    answer = NULL;
    post("\"id\": 1, ", arena_printf(&arena, "textDocument/%s", method),
         arena_printf(&arena,
                      "\"textDocument\": {\"uri\": \"file://%s\"}, \"position\": %s, \"range\": {\"start\": %s, "
                      "\"end\": %s}, \"newName\": \"quite_new\"",
                      path, place, place, place));
    while (!answer) {
        if (language_server_work(server) == SERVER_IDLE && !answer) ck_abort_msg("`%s` got no answer", method);
    }
}

static void set_up(void) {
    arena = heap_arena();
    tick = 0.001;
    keeps_answers = true;
    server = language_server_new((LanguageClient){disk_files, list, hear, now, NULL});
    post("\"id\": 0, ", "initialize", "\"capabilities\": {\"general\": {\"positionEncodings\": [\"utf-32\"]}}");
    finish(SERVER_HAS_WORK);
}

/* What `hear` takes is on the server's heap, so it goes first. */
static void tear_down(void) {
    arena_free(&arena);
    language_server_free(server);
}

static const char *const at_position[] = {"completion",        "signatureHelp", "hover",  "definition", "references",
                                          "documentHighlight", "prepareRename", "rename", "codeAction"};
static const char *const of_file[] = {"documentSymbol", "codeLens", "formatting"};

/* ---- The games ---- */

/* One in so many of the things that a test could try. `make sweep-editor` sets a smaller number. */
static int rarity(int usual) {
    const char *depth = getenv("SWEEP_DEPTH");
    int rarity = depth ? usual / (int)strtol(depth, NULL, 10) : usual * SLOWNESS;
    return rarity > 1 ? rarity : 1;
}

static void each_game_file(void (*test)(const char *path, Workspace *workspace, rulec_generator *chance)) {
    glob_t found;
    ck_assert_int_eq(glob("rulesdefs/*/*.rules", 0, NULL, &found), 0);
    const char *seed = getenv("SWEEP_SEED");
    rulec_generator chance = chance_from(seed ? strtoull(seed, NULL, 10) : 1);
    for (size_t i = 0; i < found.gl_pathc; i++, tear_down(), set_up()) {
        Workspace *workspace = workspace_on_disk();
        test(workspace_identify(workspace, found.gl_pathv[i]), workspace, &chance);
        workspace_free(workspace);
    }
    globfree(&found);
}

/* The file ends early, or has lost a piece from its middle. The place of the cut is always among those tried. */
static void ask_of_cut_file(const char *path, Workspace *workspace, rulec_generator *chance, int one_in) {
    const File *file = workspace_read(workspace, path, (Span){0});
    int32_t size = (int32_t)file->size, cut = chance_between(chance, 0, size),
            rest = cut + chance_between(chance, 1, 60);
    if (rest > size || chance_between(chance, 0, 1)) rest = size;
    const char *text = arena_printf(workspace->arena, "%.*s%s", cut, file->bytes, file->bytes + rest);
    const Source *source = source_new(workspace->arena, path, text, strlen(text));
    put(path, text, source->size);
    for (uint32_t at = 0; at <= source->size; at++) {
        if (at != (uint32_t)cut && chance_between(chance, 1, one_in) > 1) continue;
        Position place = span_position((Span){source, at, at});
        for (int i = 0; i < COUNT_OF(at_position); i++) {
            ask(at_position[i], path, place);
            if (!strstr(answer, "\"result\"") && !(strcasestr(at_position[i], "rename") && strstr(answer, "-32803")))
                ck_abort_msg("%s:%d:%d: `%s` gives %s", path, place.line, place.column, at_position[i], answer);
        }
    }
    for (int i = 0; i < COUNT_OF(of_file); i++) {
        ask(of_file[i], path, (Position){1, 1});
        ck_assert_ptr_nonnull(strstr(answer, "\"result\""));
    }
}

static void ask_here_and_there(const char *path, Workspace *workspace, rulec_generator *chance) {
    if (chance_between(chance, 1, rarity(1)) == 1) ask_of_cut_file(path, workspace, chance, rarity(2000));
}

START_TEST(every_request_is_answered_in_games_cut_short) { each_game_file(ask_here_and_there); }
END_TEST

START_TEST(every_position_is_answered_in_a_small_game) {
    Workspace *workspace = workspace_on_disk();
    rulec_generator chance = chance_from(3);
    ask_of_cut_file(workspace_identify(workspace, "tests/editor/game/border.rules"), workspace, &chance, 1);
    workspace_free(workspace);
}
END_TEST

/* Each name is among its own completions, and has a meaning. If it is the designer's, it can be renamed. */
static void ask_of_names(const char *path, Workspace *workspace, rulec_generator *chance) {
    Tokens tokens;
    const Source *source =
        parse_with_tokens(workspace, workspace_read(workspace, path, (Span){0}), workspace->arena, &tokens)->source;
    TokenKind first = TOKEN_END;
    FOR_EACH(token, tokens) {
        if (token == tokens.items || token[-1].kind == TOKEN_NEWLINE) first = token->read_as;
        if (token->read_as != TOKEN_NAME || first == TOKEN_RULESET || first == TOKEN_HEXES ||
            (token > tokens.items && token[-1].read_as == TOKEN_PLAYERS) || chance_between(chance, 1, rarity(150)) > 1)
            continue;
        Span span = {source, token->start, token->end};
        Position place = span_position(span);
        const char *name = span_text(workspace->arena, span),
                   *where = arena_printf(workspace->arena, "%s:%d: `%s`", path, place.line, name);
        if (strstr(" int number bool dice text hex Tag list set per map edges default by secret ",
                   arena_printf(workspace->arena, " %s ", name)))
            continue;
        bool names_hex = name[0] >= 'A' && name[0] <= 'Z' && name[1] && !name[1 + strspn(name + 1, "0123456789")];
        if (names_hex) continue; /* It is a literal. */
        ask("hover", path, place);
        if (!strstr(answer, "contents")) ck_abort_msg("%s has no hover", where);
        ask("definition", path, place);
        if (strstr(answer, "\"result\": null")) continue;
        bool is_declared_here = strstr(
            answer, arena_printf(&arena, "\"line\": %d, \"character\": %d}, \"end", place.line - 1, place.column - 1));
        ask("completion", path, place);
        if (!is_declared_here && !strcasestr(answer, arena_printf(&arena, "\"label\": \"%s\"", name)))
            ck_abort_msg("%s is not offered", where);
        ask("rename", path, place);
        /* A label that two enums share is rightly refused if a `choices` line names it. */
        if (!strstr(answer, "quite_new") && !strstr(answer, "could be a label of another type"))
            ck_abort_msg("%s is not renamed: %s", where, answer);
    }
}

START_TEST(names_in_the_games_are_understood) { each_game_file(ask_of_names); }
END_TEST

START_TEST(each_builtin_is_described) {
    Texts names = builtin_names(&arena);
    FOR_EACH(name, names) ck_assert_msg(builtin_summary(*name), "`%s` has no summary", *name);
}
END_TEST

/* ---- Time and memory ---- */

START_TEST(slow_rules_are_cut_short) {
    static const char slow[] = "ruleset slow\nconst big = sum(i mod 2 for i in 1..9000000)\n";
    static const char endless[] =
        "ruleset slow\nexample \"a\" { while true {} }\n"
        "example \"b\" { expect mean(sum(sort(pool(90, d100), x => x mod 7))) > 0 }\n"
        "example \"c\" { var xs = [1]; while true { xs += xs } }\nexample \"d\" { expect true }\n";
    tick = 0.1;
    put("/slow.rules", _i ? endless : slow, strlen(_i ? endless : slow));
    for (LanguageServerState state = SERVER_HAS_WORK; state != SERVER_IDLE;) {
        double start = clock_time;
        state = language_server_work(server);
        ck_assert_double_lt(clock_time - start, 110);
    }
    ask(_i ? "codeLens" : "hover", "/slow.rules", (Position){2, 8});
    ck_assert_ptr_nonnull(strstr(answer, _i ? "too slow" : "const big"));
    if (_i) ck_assert_ptr_nonnull(strstr(answer, "passes"));
}
END_TEST

static const char small[] = "ruleset small\nuse \"gone.rules\"\n"
                            "unit U {\n  men: int\n  | name | men |\n  | Levy | 3 |\n}\n"
                            "formula f(u: U) = u.men + 2d6\nexample \"a\" { expect mean(f(levy)) == 10 }\n";

/* The text has no `use`, and then one of a file of another name each time, and then is cut short. */
static void edit_and_ask(int lap) {
    const char *text = arena_printf(&arena, "ruleset small\n%suse \"%d.rules\"\n%s", lap % 3 == 1 ? "" : "#", lap,
                                    strstr(small, "unit"));
    put("/small.rules", text, strlen(text) - (lap % 3 == 2 ? (size_t)lap % 100 : 0));
    ask(lap % 13 < COUNT_OF(at_position) ? at_position[lap % 13] : of_file[lap % 13 % 3], "/small.rules",
        (Position){8, 21 + lap % 8});
    finish(SERVER_HAS_WORK);
}

START_TEST(memory_stays_flat) {
    enum { EDITS = 10000 / SLOWNESS, CYCLE = 3 * 13 * 8 };
    for (int lap = 0; lap <= CYCLE; lap++) edit_and_ask(lap);
    size_t early = bytes_in_use();
    for (int lap = 1; lap <= (EDITS / CYCLE + 1) * CYCLE; lap++) edit_and_ask(lap);
    /* The C library keeps some blocks for use again. A leak of the smallest block an edit would be more. */
    ck_assert_uint_lt(bytes_in_use(), early + EDITS * 24);
}
END_TEST

static const char *session[4];

static Outcome hold_session(void) {
    LanguageServer *usual = server;
    server = language_server_new((LanguageClient){.send = hear, .now = now});
    LanguageServerState state = server ? SERVER_IDLE : SERVER_NO_MEMORY;
    for (int i = 0; server && i < COUNT_OF(session); i++)
        state = finish(language_server_receive(server, session[i], strlen(session[i])));
    language_server_free(server);
    server = usual;
    return state == SERVER_IDLE ? SUCCEEDED : state == SERVER_NO_MEMORY ? LACKED_MEMORY : WENT_WRONG;
}

START_TEST(any_allocation_may_fail) {
    const char *text = arena_printf(&arena, "ruleset small\n\n%s", strstr(small, "unit"));
    const char *at = "\"textDocument\": {\"uri\": \"a:a\"}, \"position\": {\"line\": 7, \"character\": 21}";
    session[0] = "{\"id\": 0, \"method\": \"initialize\"}";
    session[1] = arena_printf(
        &arena,
        "{\"method\": \"textDocument/didOpen\", \"params\": {\"textDocument\": {\"uri\": \"a:a\", \"text\": %s}}}",
        quoted(text, strlen(text)));
    session[2] = arena_printf(&arena, "{\"id\": 1, \"method\": \"textDocument/completion\", \"params\": {%s}}", at);
    session[3] = arena_printf(
        &arena, "{\"id\": 2, \"method\": \"textDocument/rename\", \"params\": {%s, \"newName\": \"n\"}}", at);
    keeps_answers = false;
    fail_some_allocations(hold_session, false, "the language server", SLOWNESS > 1 ? 20 : 0);
}
END_TEST

void add_tests(TCase *tests) {
    if (getenv("SWEEP_DEPTH")) tcase_set_timeout(tests, 0);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, every_request_is_answered_in_games_cut_short);
    tcase_add_test(tests, every_position_is_answered_in_a_small_game);
    tcase_add_test(tests, names_in_the_games_are_understood);
    tcase_add_test(tests, each_builtin_is_described);
    tcase_add_loop_test(tests, slow_rules_are_cut_short, 0, 2);
    tcase_add_test(tests, memory_stays_flat);
    tcase_add_test(tests, any_allocation_may_fail);
}
