/* The tuner, against trying every setting: its search on random tables, and the whole of it on random rules. */
#include "compiler/commands/system.h"
#include "compiler/odds/odds.h"
#include "compiler/tune/search/terms.h"
#include "compiler/tune/tune.h"
#include "tests/support/answer.h"
#include "tests/support/chance.h"
#include "tests/support/suite.h"
#include "toolkit/service/study.h"
#include "toolkit/sim/threads.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIALS = 5, MOST_LEVELS = 6, MOST_CASES = 10 };

/* The best of the settings offered, which must come lowest first. */
typedef struct {
    bool is_found;
    int failures, distance, levels[MOST_DIALS];
    double squares;
} Winner;

static void offer(Winner *best, Winner offered) {
    double order = offered.failures - best->failures;
    if (order == 0 && fabs(sqrt(offered.squares) - sqrt(best->squares)) > 1e-10)
        order = offered.squares - best->squares;
    if (order == 0) order = offered.distance - best->distance;
    if (!best->is_found || order < 0) *best = offered;
    best->is_found = true;
}

/* ---- Random tables. Their values are few and their levels run together, so that ties and plateaus abound. ---- */

typedef struct {
    Problem problem;
    Dial dials[MOST_DIALS];
    int widths[MOST_DIALS];
    Ints scopes[MOST_CASES];
    uint64_t seed;
    int values, batches_left;
    Arena arena;
    Map asked;
} Tables;

static Reading table_reading(const Tables *tables, int place, const int *levels) {
    uint64_t key = tables->seed * MOST_CASES + (uint64_t)place;
    FOR_EACH(dial, tables->scopes[place]) key = key * MOST_LEVELS + (uint64_t)(levels[*dial] / tables->widths[*dial]);
    rulec_generator chance = chance_from(key);
    double miss = chance_between(&chance, 0, tables->values) / 7.0;
    return (Reading){.squares = miss * miss, .status = chance_between(&chance, 1, 30) == 1 ? RULEC_REFUSED : RULEC_OK};
}

static bool read_tables(void *user, Trial *trials, int count, double done) {
    Tables *tables = user;
    (void)done;
    for (Trial *trial = trials; trial < trials + count; trial++) {
        int key[MOST_DIALS + 1] = {[MOST_DIALS] = trial->place};
        FOR_EACH(dial, tables->scopes[trial->place]) key[*dial] = trial->levels[*dial];
        if (map_get_bytes(&tables->asked, key, sizeof key)) ck_abort_msg("a case was read twice");
        map_put_bytes(&tables->arena, &tables->asked, key, sizeof key, tables);
        *trial->reading = table_reading(tables, trial->place, trial->levels);
    }
    return tables->batches_left-- != 0;
}

static void make_tables(Tables *tables, int seed) {
    static const double amounts[MOST_LEVELS] = {1, 2, 3, 4, 5, 6};
    rulec_generator chance = chance_from((uint64_t)seed);
    *tables = (Tables){.seed = (uint64_t)seed, .values = seed % 3 ? 9 : 1, .batches_left = -1, .arena = heap_arena()};
    Problem *problem = &tables->problem;
    *problem = (Problem){tables->dials,
                         chance_between(&chance, 1, MOST_DIALS),
                         tables->scopes,
                         chance_between(&chance, 1, MOST_CASES),
                         UINT64_C(1) << 40,
                         read_tables,
                         tables};
    for (int i = 0; i < problem->dial_count; i++) {
        int count = chance_between(&chance, 1, MOST_LEVELS), today = chance_between(&chance, 0, count);
        double *distances = NEW_ARRAY(&tables->arena, double, count + 1);
        for (int level = 0; level < count; level++) distances[level] = abs(level - today);
        tables->dials[i] = (Dial){count, today, amounts, distances, 0};
        tables->widths[i] = chance_between(&chance, 1, 3);
        for (int place = 0; place < problem->case_count; place++)
            if (chance_between(&chance, 1, 5) <= 2) PUSH(&tables->arena, tables->scopes[place], i);
    }
}

static Winner try_every_level(const Tables *tables) {
    Winner best = {0}, setting = {0};
    for (int turning = 0; turning >= 0;) {
        Winner tried = setting;
        for (int i = 0; i < tables->problem.dial_count; i++)
            tried.distance += abs(tried.levels[i] - tables->dials[i].today);
        for (int place = 0; place < tables->problem.case_count; place++) {
            Reading reading = table_reading(tables, place, tried.levels);
            tried.failures += reading.status != RULEC_OK;
            tried.squares += reading.status == RULEC_OK ? reading.squares : 0;
        }
        offer(&best, tried);
        turning = tables->problem.dial_count - 1;
        while (turning >= 0 && ++setting.levels[turning] == tables->dials[turning].count) setting.levels[turning--] = 0;
    }
    return best;
}

START_TEST(the_search_finds_and_proves_the_best_setting) {
    for (int seed = 0; seed < 2000; seed++) {
        Tables tables;
        make_tables(&tables, seed);
        Found found = search_run(search_new(&tables.arena, &tables.problem));
        size_t size = (size_t)tables.problem.dial_count * sizeof(int);
        Winner best = try_every_level(&tables);
        if (!found.is_proved || memcmp(found.levels, best.levels, size) != 0) ck_abort_msg("seed %d", seed);
        arena_free(&tables.arena);
    }
}
END_TEST

/* The proof alone must find the best, from the first setting; exploring would nearly always find it first. */
START_TEST(branch_and_bound_needs_no_good_start) {
    for (int seed = 0; seed < 2000; seed++) {
        Tables tables;
        make_tables(&tables, seed);
        Search *search = search_new(&tables.arena, &tables.problem);
        search->best = point_at(search, &tables.arena, (int[MOST_DIALS]){0});
        bool is_proved = point_read(search, &search->best) && prove(search);
        Winner best = try_every_level(&tables);
        if (!is_proved || memcmp(search->best.levels, best.levels, (size_t)search->dial_count * sizeof(int)) != 0)
            ck_abort_msg("seed %d", seed);
        arena_free(&tables.arena);
    }
}
END_TEST

START_TEST(a_search_that_is_cut_short_claims_no_proof) {
    int stopped = 0;
    for (int seed = 0; seed < 300; seed++) {
        Tables tables;
        make_tables(&tables, seed);
        tables.batches_left = seed % 7;
        Found found = search_run(search_new(&tables.arena, &tables.problem));
        stopped += tables.batches_left < 0;
        if (tables.batches_left < 0 && found.is_proved) ck_abort_msg("seed %d", seed);
        ck_assert_int_eq(found.levels != NULL, seed % 7 > 0);
        arena_free(&tables.arena);
    }
    ck_assert_int_gt(stopped, 100);
}
END_TEST

/* ---- Random rules. A sweep tries every setting, each compiled afresh as `--set` would have it. ---- */

static const char rosters[] =
    "ruleset test\n"
    "const target = 4\n"
    "const luck = 2\n"
    "enum Ground {\n cover: int\n | name | cover |\n | open | %d |\n | wood | %d |\n}\n"
    "unit Weapon {\n edge: int\n | name | edge |\n | pike | %d |\n | bow | %d |\n}\n"
    "unit Troop {\n skill: int\n weapon: Weapon\n home: Ground\n"
    " | name | skill | weapon | home |\n"
    " | levy | %d | pike | open |\n | scouts | %d | bow | wood |\n | guard | %d | pike | open |\n}\n"
    "%s\n"
    "formula clash(a: Troop, b: Troop) = d6 + a.skill + (%s) > d4 + b.skill + luck\n";

/* Each reaches figures by another way: what is declared, and an expression. */
static const char *const routes[][2] = {
    {"", "0"},
    {"", "a.weapon.edge"},
    {"", "a.home.cover"},
    {"", "guard.skill * scouts.weapon.edge"},
    {"", "floor(target * 2 / (1 + a.skill))"},
    {"", "wood.cover - pike.edge"},
    {"", "max(t.skill for t in Troop) - sum(g.cover for g in Ground)"},
    {"", "if a == levy then 1 else 0"},
    {"const both = min(levy.skill, scouts.skill) + target - 4", "both"},
    {"const army = [guard, scouts]", "army[1].skill + army[2].weapon.edge"},
    {"formula aid(t: Troop = guard) = t.skill", "aid()"},
    {"record Order { size: int = luck }", "Order().size"},
    {"table spare(g: Ground) -> Weapon {\n | g | result |\n | open | bow |\n | wood | pike |\n}", "spare(a.home).edge"},
    {"track Nerve 0..luck\nformula nerve(x: int) -> Nerve = x", "nerve(a.skill)"},
    {"formula away(g: Ground) = if g == open then wood else open", "away(b.home).cover"},
};

static const char *const figures[] = {"levy.skill", "scouts.skill", "guard.skill", "pike.edge", "bow.edge",
                                      "open.cover", "wood.cover",   "target",      "luck"};

enum { VARIED = 3, LEVELS = 3, MATCH_UPS = 9 };

static rulec_job job_for(Workspace *workspace, const char *rules) {
    workspace_add(workspace, "test.rules", rules, strlen(rules));
    CompileOptions options = {.path = "test.rules"};
    Compiled compiled = compile(workspace, &options);
    ck_assert_msg(compiled.program, "%s", diagnostics_of(workspace));
    return rulec_job_start(&host_new(workspace, &options, compiled, &host_hooks)->host);
}

static Winner try_every_setting(rulec_job *job, TuneRequest request, const Tuning *tuning, double low, double high) {
    rulec_request sweep = request.question;
    sweep.sweeps = (rulec_words){0};
    for (int i = 0; i < VARIED; i++) rulec_add_word(job, &sweep.sweeps, request.varied.items[i]);
    rulec_split(job, "a,b", &sweep.sweeps);
    rulec_report report;
    ck_assert_msg(rulec_work_out_cases(job, &sweep, &report) && rulec_summarise(job, &report), "%s",
                  job->fault.message);
    Winner best = {0};
    for (size_t first = 0; first < report.case_count; first += MATCH_UPS) {
        Winner tried = {0};
        for (int i = 0; i < VARIED; i++) {
            const Figure *figure = &tuning->figures[i];
            tried.levels[i] = (int)rulec_swept(&report, first, i)->amount.numerator;
            tried.distance += abs(tried.levels[i] - *(const int32_t *)figure->levels.items[figure->today].value);
        }
        for (const rulec_case *answer = &report.cases[first]; answer < &report.cases[first + MATCH_UPS]; answer++)
            tried.squares += pow(fmax(0, fmax(low - answer->margins->mean, answer->margins->mean - high)), 2);
        offer(&best, tried);
    }
    return best;
}

START_TEST(tuned_rules_match_a_sweep_of_every_setting) {
    rulec_generator chance = chance_from((uint64_t)_i);
    const char *const *route = routes[_i % COUNT_OF(routes)];
    Workspace *workspace = workspace_new();
    int cells[7];
    for (int i = 0; i < COUNT_OF(cells); i++) cells[i] = chance_between(&chance, 0, LEVELS);
    const char *rules = arena_printf(workspace->arena, rosters, cells[0], cells[1], cells[2], cells[3], cells[4],
                                     cells[5], cells[6], route[0], route[1]);
    rulec_job job = job_for(workspace, rules);

    int low = chance_between(&chance, 3, 6), high = low + 2 * chance_between(&chance, 0, 1);
    TuneRequest request = {.question = {.name = "clash", .mean = true, .threads = 1, .seed = 1}, .effort = 100};
    request.aim = arena_printf(workspace->arena, "%d/10..%d/10", low, high);
    request.question.trials = _i % 7 == 0 ? 200 : 0;
    rulec_split(&job, "a,b", &request.question.sweeps);
    if (_i % 4 == 0) rulec_add_word(&job, &request.question.of, "result or bow.edge > target + 1 - a.skill");
    /* Over the rounds, each route meets each figure. */
    for (int i = 0; i < VARIED; i++) {
        const char *figure =
            figures[(_i / COUNT_OF(routes) + i * (_i / COUNT_OF(routes) < 3 ? 3 : 1)) % COUNT_OF(figures)];
        rulec_add_word(&job, &request.varied, arena_printf(workspace->arena, "%s=0..%d", figure, LEVELS - 1));
    }
    Tuning tuning;
    TuneSystem system = {rulec_work_out_cases, _i % 2 ? rulec_parallel : NULL, 2, NULL};
    ck_assert_msg(tune(&job, &request, &system, &tuning), "%s", job.fault.message);
    Winner best = try_every_setting(&job, request, &tuning, low / 10.0, high / 10.0);
    ck_assert_double_eq_tol(tuning.searched_miss, sqrt(best.squares / MATCH_UPS), 1e-9);
    ck_assert_mem_eq(tuning.levels, best.levels, VARIED * sizeof(int));
    ck_assert_int_eq(tuning.is_proved, !request.question.trials);
    rulec_job_end(&job);
    workspace_free(workspace);
}
END_TEST

/* ---- What is not done twice ---- */

static int studies;

static bool count_study(rulec_job *job, const rulec_request *request, rulec_report *report) {
    studies++;
    return rulec_work_out_cases(job, request, report);
}

START_TEST(only_cases_that_read_a_figure_are_solved_again) {
    static const char *const varied[] = {"scouts.skill=0..9", "wood.cover=0..9", "bow.edge=0..9"};
    Workspace *workspace = workspace_new();
    rulec_job job = job_for(
        workspace, arena_printf(workspace->arena, rosters, 0, 0, 0, 0, 0, 0, 0, "", "a.home.cover + a.weapon.edge"));
    TuneRequest request = {.question.name = "clash", .aim = "90%", .effort = 100};
    rulec_split(&job, "a,b", &request.question.sweeps);
    rulec_add_word(&job, &request.varied, varied[_i]);
    Tuning tuning;
    studies = 0;
    ck_assert(tune(&job, &request, &(TuneSystem){.study = count_study}, &tuning));
    /* Scouts are in 5 of the 9 match-ups. The question is also rehearsed: once, and once for each roster's checks. */
    ck_assert_int_le(studies, 5 * 10 + 4 + 4);
    /* A weapon is copied into a troop as the roster is read. */
    ck_assert_int_eq(tuning.figures->is_baked, _i == 2);
    rulec_job_end(&job);
    workspace_free(workspace);
}
END_TEST

static const char *const games[] = {"armies",  "battlefields", "hex",      "momentum", "risk",
                                    "samurai", "skirmish",     "tarrochi", "symbols",  "three_phase"};

START_TEST(games_pass_their_examples_with_every_figure_open) {
    Workspace *workspace = workspace_on_disk();
    CompileOptions options = {.path = arena_printf(workspace->arena, "rulesdefs/%s/%s.rules", games[_i], games[_i])};
    const Rules *rules = rules_load(workspace, options.path, NULL, 0);
    FOR_EACH(symbol, rules->symbols) PUSH(workspace->arena, options.open, (*symbol)->name);
    options.examples = true;
    const IrProgram *program = compile(workspace, &options).program;
    ck_assert_msg(program, "%.900s", diagnostics_of(workspace));
    Tester tester = odds_tester(workspace, program);
    FOR_EACH(example, program->examples) ck_assert_msg(eval_example(&tester, *example), "%s", (*example)->name);
    workspace_free(workspace);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_search_finds_and_proves_the_best_setting);
    tcase_add_test(tests, branch_and_bound_needs_no_good_start);
    tcase_add_test(tests, a_search_that_is_cut_short_claims_no_proof);
    tcase_add_loop_test(tests, tuned_rules_match_a_sweep_of_every_setting, 0, 9 * COUNT_OF(routes));
    tcase_add_loop_test(tests, only_cases_that_read_a_figure_are_solved_again, 0, 3);
    tcase_add_loop_test(tests, games_pass_their_examples_with_every_figure_open, 0, COUNT_OF(games));
}
