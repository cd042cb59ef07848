/* optimise.c: what the optimiser proves, and what it must not. That results never change is for tests/random. */
#include "compiler/optimise/optimise.h"
#include "compiler/emit_c/emit_c.h"
#include "tests/support/answer.h"
#include "tests/support/suite.h"

/* The fast code of the function `f`. */
static const Function *optimised(Workspace *workspace, const char *rules) {
    const IrProgram *program = program_of(workspace, rules);
    ck_assert_msg(program, "%s", diagnostics_of(workspace));
    return &optimise(workspace, program, VARIANT_FAST, 0)[ir_find_function(program, "f")->index];
}

static const struct {
    bool can_fail;
    const char *rules;
} checks[] = {
    {false, "formula f(a: 0..46340) = a * a"},
    {true, "formula f(a: 0..46341) = a * a"},
    {false, "formula f(a: int) = if a < 2147483647 then a + 1 else a"},
    {true, "formula f(a: int) = if a <= 2147483647 then a + 1 else a"},
    {false, "formula f(a: int, b: 0..5) = if b != 0 then floor(a / b) else 0"},
    {true, "formula f(a: int, b: -1..5) = if b != 0 then floor(a / b) else 0"},
    {false, "resolver f(var hp: 0..50, blow: 0..99) { let dealt = min(blow, hp); hp -= dealt }"},
    {true, "resolver f(var hp: 0..50, blow: 0..99) { let dealt = min(blow, hp); hp = 1; hp -= dealt }"},
    {false, "resolver f(n: 0..9) -> 0..54 { var t = 0; for i in 1..n { t += d6 }; return t }"},
    {true, "resolver f(n: 0..9) -> 0..53 { var t = 0; for i in 1..n { t += d6 }; return t }"},
    {false, "formula f(xs: list(0..9, 20)) = sum(xs[i] for i in 1..size(xs))"},
    {true, "formula f(xs: list(0..9, 20), ys: list(0..9, 20)) = sum(ys[i] for i in 1..size(xs))"},
    {false, "resolver f(n: 1..20) -> int { let xs = pool(n, d6); return sum(xs[i] * i for i in 1..n) }"},
    {true, "resolver f(n: 1..20) -> int { let xs = pool(n, d6); return xs[2] }"},
    {true, "resolver f() { while d2 == 1 { } }"},
};

START_TEST(a_check_goes_only_where_it_cannot_fail) {
    Workspace *workspace = workspace_with_data("", 0);
    ck_assert_msg(optimised(workspace, checks[_i].rules)->can_fail == checks[_i].can_fail, "%s", checks[_i].rules);
    workspace_free(workspace);
}
END_TEST

#define BOARD                                                                                                          \
    "enum T { cost: int?\n| name | cost |\n| a | 1 |\n| b | 63 |\n}\nformula f(m: map(T), s: hex, g: hex, n: int) = "

static const struct {
    SearchMethod method;
    const char *rules;
} searches[] = {
    {METHOD_FLOOD, BOARD "path_cost(m, s, g, (x, y) => m[y].cost)"},
    {METHOD_WAVE, BOARD "path_cost(m, s, g, (x, y) => m[x].cost)"},
    {METHOD_FLOOD, BOARD "path(m, s, g, (x, y) => m[y].cost)"},
    {METHOD_SEARCH, BOARD "path(m, s, g, (x, y) => (m[y].cost otherwise 1) - 1)"},
    {METHOD_SEARCH, BOARD "path_cost(m, s, g, (x, y) => (m[y].cost otherwise 1) + 1)"},
    {METHOD_FLOOD, BOARD "path_cost(m, s, g, (x, y) => m[g].cost)"},
    {METHOD_WAVE, BOARD "path_cost(m, s, g, (x, y) => if distance(x, g) > 1 then 1 else 2)"},
    {METHOD_SEARCH, BOARD "path_cost(m, s, g, (x, y) => if distance(x, g) > 1 then 0 else 2)"},
    {METHOD_SEARCH, BOARD "path_cost(m, s, g, (x, y) => n)"},
};

START_TEST(a_search_is_as_quick_as_its_cost_allows) {
    Workspace *workspace = workspace_with_data("", 0);
    int found = 0;
    const Function *function = optimised(workspace, searches[_i].rules);
    FOR_EACH(stmt, function->statements) {
        if (!is_search(*stmt)) continue;
        ck_assert_int_eq((*stmt)->method, searches[_i].method);
        found++;
    }
    ck_assert_int_eq(found, 1);
    workspace_free(workspace);
}
END_TEST

static const struct {
    IrStmtKind kind;
    bool remains;
    const char *rules;
} statements[] = {
    {IR_PUSH, false, "formula f(n: 0..9999) = sum(pool(n, d6))"},
    {IR_PUSH, false, "formula f(n: int) = size([d6 for i in 1..n where d2 == 1])"},
    {IR_PUSH, false, "resolver f(n: int) -> int { let xs = [d6 for i in 1..n]; return count(x > 3 for x in xs) }"},
    {IR_PUSH, true, "resolver f(n: int) -> int { let xs = [d6 for i in 1..n]; return count(x > d6 for x in xs) }"},
    {IR_IF, false, "resolver f(var hp: 0..99, var shaken: bool) { if d6 > 3 { hp = max(hp - 2, 0); shaken = true } }"},
    {IR_IF, true, "resolver f(xs: list(int, 3), var x: int) { if d6 <= size(xs) { x = xs[1] } }"},
    {OPT_STEP, false, "formula f(n: 0..100) = sum(d6 for i in 1..n)"},
    {OPT_STEP, true, "formula f(n: int) = count(d6 > 1 for i in 1..n)"},
    {IR_CALL, false, "resolver g(var a: 0..9) { a = d6 }\nresolver f(var a: 0..9) { while a < 6 { g(a) } }"},
};

START_TEST(a_statement_goes_only_where_it_is_needless) {
    Workspace *workspace = workspace_with_data("", 0);
    bool remains = block_has(optimised(workspace, statements[_i].rules)->body, statements[_i].kind);
    ck_assert_msg(remains == statements[_i].remains, "%s", statements[_i].rules);
    workspace_free(workspace);
}
END_TEST

START_TEST(a_long_sum_is_cut_into_short_pieces) {
    Workspace *workspace = workspace_with_data("", 0);
    Arena *arena = workspace->arena;
    const char *terms = " + x";
    for (int doubling = 0; doubling < 12; doubling++) terms = arena_printf(arena, "%s%s", terms, terms);
    const Function *function = optimised(workspace, arena_printf(arena, "formula f(x: int) = x%s", terms));
    ck_assert_int_gt(function->pieces.count, 1);
    ck_assert_int_lt(function->statements.count, 1000);
    FOR_EACH(piece, function->pieces) ck_assert_int_lt((*piece)->statements.count, 1000);
    workspace_free(workspace);
}
END_TEST

START_TEST(no_pass_changes_the_public_names) {
    Workspace *workspace = workspace_with_data("", 0);
    const IrProgram *program = program_of(workspace, "record R { a: 0..9; b: list(int, 2) }\n"
                                                     "resolver f(var r: R) -> int? { r.a = d6; return r.a }");
    EmittedC all = emit_c(workspace, program, &(EmitOptions){0}), again = emit_c(workspace, program, &(EmitOptions){0});
    EmittedC none = emit_c(workspace, program, &(EmitOptions){.skipped_passes = ~0U});
    ck_assert_str_eq(all.files.items[0].bytes, none.files.items[0].bytes);
    for (int i = 0; i < all.files.count; i++) ck_assert_str_eq(all.files.items[i].bytes, again.files.items[i].bytes);
    workspace_free(workspace);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, no_pass_changes_the_public_names);
    tcase_add_loop_test(tests, a_check_goes_only_where_it_cannot_fail, 0, COUNT_OF(checks));
    tcase_add_loop_test(tests, a_search_is_as_quick_as_its_cost_allows, 0, COUNT_OF(searches));
    tcase_add_loop_test(tests, a_statement_goes_only_where_it_is_needless, 0, COUNT_OF(statements));
    tcase_add_test(tests, a_long_sum_is_cut_into_short_pieces);
}
