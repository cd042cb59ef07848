/* best_study.c: the odds of a game at its best, a simulation of it, and what a designer learns from its strategy. */
#include "toolkit/service/opponent.h"

#include "runtime/value.h"
#include "toolkit/service/hooks.h"
#include "toolkit/service/show.h"
#include "toolkit/sim/trials.h"
#include "toolkit/solver/distribution.h"
#include <stdlib.h>
#include <string.h>

#define MOST_WORK_FOR_DEFAULTS UINT64_C(5000000000)
enum { PLAYOUTS_WORTH_COMPILING = 1000 }; /* For each choice of a game, over all trials. */

/* ---- What the strategy shows ---- */

/* Of a distribution whose last field is the goal. */
static double mean_of_goal(const rulec_goal *goal, const rulec_distribution *odds) {
    double sum = 0;
    for (size_t i = 0; i < odds->count; i++) {
        const void *row = rulec_at(odds->rows, i * odds->row->size);
        sum += odds->probabilities[i] * rulec_goal_in(goal, row, odds->row->fields[odds->row->count - 1].offset);
    }
    return sum;
}

static bool has_time_for_defaults(void *user, uint64_t work) {
    (void)user;
    return work < MOST_WORK_FOR_DEFAULTS;
}

/* Defaults that never end, or fail, simply have no score. */
static void score_defaults(const rulec_player *player, rulec_play_report *play) {
    rulec_question question = {player->question.entry,
                               player->question.frame,
                               &player->goal.part,
                               1,
                               player->question.memory_limit,
                               has_time_for_defaults,
                               NULL};
    rulec_distribution odds;
    rulec_fault fault;
    if (rulec_odds(player->program, &question, &odds, &fault) != RULEC_OK) return;
    play->has_defaults = true;
    play->defaults = mean_of_goal(&player->goal, &odds);
    rulec_distribution_free(&odds);
}

static rulec_named_choice name_choice(rulec_job *job, rulec_choice_site site) {
    Buffer prompt = {.arena = &job->arena};
    for (const char *at = site.prompt; *at; at += *at == '{' || *at == '}' ? 2 : 1) {
        if (at[0] == '{' && at[1] == '}') buffer_add(&prompt, "…");
        if (at[0] != '{' || at[1] != '}') buffer_append(&prompt, at, 1);
    }
    return (rulec_named_choice){site.place, buffer_text(&prompt), site.side};
}

static rulec_status list_options(rulec_job *job, const rulec_player *player, rulec_play_report *play,
                                 rulec_fault *fault) {
    int32_t count = 0;
    const rulec_option_use *uses = rulec_strategy_uses(player->strategy, &count, fault);
    if (!uses) return fault->status;
    rulec_option_remark *remarks = play->remarks = arena_array(&job->arena, (size_t)count, sizeof *remarks);
    for (const rulec_option_use *use = uses; remarks && use < uses + count; use++) {
        if (use->is_ever_taken && !use->is_always_taken) continue;
        remarks[play->remark_count++] = (rulec_option_remark){
            name_choice(job, use->site), rulec_show(job, use->option.type, use->option.data), use->is_always_taken};
    }
    return RULEC_OK;
}

static rulec_status draw_up_charts(rulec_job *job, const rulec_player *player, rulec_play_report *play,
                                   rulec_fault *fault) {
    int32_t count = 0;
    const rulec_strategy_chart *charts = rulec_strategy_charts(player->strategy, &count, fault);
    if (!charts) return fault->status;
    play->charts = arena_array(&job->arena, (size_t)count, sizeof *play->charts);
    for (; play->charts && play->chart_count < count; play->chart_count++) {
        play->charts[play->chart_count] = rulec_write_chart(job, &charts[play->chart_count]);
        play->charts[play->chart_count].choice = name_choice(job, charts[play->chart_count].site);
    }
    return RULEC_OK;
}

rulec_status rulec_report_play(rulec_job *job, const rulec_player *player, rulec_play_report **report,
                               rulec_fault *fault) {
    const rulec_request *request = player->request;
    rulec_play_report *play = *report = arena_array(&job->arena, 1, sizeof *play);
    if (play && !player->strategy && request->wants_charts)
        rulec_fail(job, "the game is too large to solve, so it has no chart");
    if (job->failed || !play) {
        *fault = job->fault;
        return fault->status;
    }
    *play = (rulec_play_report){.goal = player->purpose->text, .is_chance = rulec_goal_is_chance(&player->goal)};
    if (!player->strategy) play->playouts = request->playouts ? request->playouts : RULEC_USUAL_PLAYOUTS;
    if (!player->strategy) return RULEC_OK;
    play->value = rulec_strategy_value(player->strategy);
    char *fraction = request->fractions ? rulec_strategy_fraction(player->strategy) : NULL;
    if (fraction) play->fraction = arena_printf(&job->arena, "%s", fraction);
    if (request->fractions && !fraction) rulec_fail_for_memory(job);
    free(fraction);
    if (request->compares_play) score_defaults(player, play);
    rulec_status status =
        request->compares_play && player->findings.is_whole ? list_options(job, player, play, fault) : RULEC_OK;
    return status == RULEC_OK && request->wants_charts ? draw_up_charts(job, player, play, fault) : status;
}

static rulec_status end_case(rulec_player *player, rulec_status status, rulec_distribution *odds, rulec_fault *fault) {
    if (rulec_end_player(player)) return status;
    if (status == RULEC_OK || status == RULEC_STOPPED) rulec_distribution_free(odds);
    *fault = (rulec_fault){.status = RULEC_NO_MEMORY, .message = "there is not enough memory"};
    return fault->status;
}

/* ---- Exact odds ---- */

/* The odds of a condition follow from its chance. */
static rulec_status odds_from_chance(const rulec_player *player, double chance, rulec_distribution *odds,
                                     rulec_fault *fault) {
    rulec_field field;
    rulec_type row = rulec_row_type(player->question.parts, 1, &field);
    bool truths[] = {false, true};
    double chances[] = {1 - chance, chance};
    size_t first = chance >= 1;
    rulec_distribution draft = {&row, chance > 0 && chance < 1 ? 2 : 1, truths + first, chances + first,
                                .memory = NULL};
    if (rulec_distribution_make(&draft, odds)) return RULEC_OK;
    *fault = (rulec_fault){.status = RULEC_NO_MEMORY, .message = "there is not enough memory"};
    return fault->status;
}

rulec_status rulec_solve_best(rulec_job *job, rulec_player *player, bool only_goal, double *given,
                              rulec_distribution *odds, rulec_case *answer, rulec_fault *fault) {
    const rulec_request *request = player->request;
    bool is_chance = rulec_goal_is_chance(&player->goal),
         only_mean = only_goal && request->mean && !request->needs_outcomes && !is_chance;
    *odds = (rulec_distribution){0};
    bool needs_all = request->wants_charts || !only_goal || (!only_mean && !is_chance);
    rulec_status status = rulec_start_player(player, needs_all, false, fault);
    if (status == RULEC_OK) status = rulec_report_play(job, player, &answer->play, fault);
    if (status == RULEC_OK && !only_mean) {
        status = player->findings.is_whole
                     ? rulec_strategy_solve(player->strategy, &player->question,
                                            request->fractions ? player->exact : NULL, given, odds, fault)
                     : odds_from_chance(player, answer->play->value, odds, fault);
    }
    return end_case(player, status, odds, fault);
}

void rulec_explain_best_failure(rulec_job *job, const rulec_player *player) {
    if (job->fault.status == RULEC_BAD_ARGUMENT) job->misused = true;
    if (player->findings.needs_fractions) rulec_hint(job, "`rulec` itself solves such a game in exact fractions");
    if (!player->findings.is_too_large) return;
    rulec_locate_failure(job, "the game is too large to solve");
    rulec_hint(job,
               "`sim` and `run` look ahead instead, by `--playouts N` a choice; and the mean of the goal alone, by "
               "`--of GOAL --mean`, may take far less memory");
}

/* ---- Simulation ---- */

static bool have_same_parts(const rulec_type *row, const void *a, const void *b) {
    for (const rulec_field *field = row->fields; field < row->fields + row->count - 1; field++) {
        if (!rulec_equal(field->type, rulec_at(a, field->offset), rulec_at(b, field->offset))) return false;
    }
    return true;
}

/* Joins the rows that differ only in their last field, which lie together. */
static void forget_goal(rulec_distribution *counted) {
    size_t size = counted->row->size, count = 0;
    for (size_t i = 0; i < counted->count; i++) {
        const void *row = rulec_at(counted->rows, i * size);
        if (count && have_same_parts(counted->row, rulec_at(counted->rows, (count - 1) * size), row)) {
            counted->counts[count - 1] += counted->counts[i];
            continue;
        }
        memmove(rulec_at(counted->rows, count * size), row, size);
        counted->counts[count++] = counted->counts[i];
    }
    counted->count = count;
}

static void sample_defaults(const rulec_player *player, rulec_study study, rulec_play_report *play) {
    study.question =
        (rulec_question){player->question.entry, player->question.frame, &player->goal.part, 1, .user = NULL};
    study.plain = true;
    rulec_tally tally;
    rulec_fault fault;
    if (rulec_simulate(NULL, &study, &tally, &fault) != RULEC_OK) return;
    play->has_defaults = true;
    play->defaults = mean_of_goal(&player->goal, &tally.outcomes);
    rulec_distribution_free(&tally.outcomes);
}

/* The goal is counted too, as one more part. */
static rulec_status play_trials(rulec_job *job, rulec_player *player, rulec_study study, rulec_tally *tally,
                                rulec_play_report *play, rulec_fault *fault) {
    int32_t count = study.question.part_count;
    rulec_field *parts = arena_array(&job->arena, (size_t)count + 1, sizeof *parts);
    if (!parts) *fault = job->fault;
    if (!parts) return fault->status;
    memcpy(parts, study.question.parts, (size_t)count * sizeof *parts);
    parts[count] = player->goal.part;
    const rulec_hooks *hooks = player->host->hooks;
    const char *name = player->question.entry->name;
    if (hooks && !player->strategy && study.trials > PLAYOUTS_WORTH_COMPILING / play->playouts)
        player->question.entry = rulec_entry_named(hooks->native(player->host, name), name);
    rulec_entry entry = rulec_entry_played_by(player);
    study.question.entry = &entry;
    study.question.parts = parts;
    study.question.part_count = count + 1;
    study.plain = true;
    if (player->strategy) study.threads = 1;
    rulec_status status = rulec_simulate(NULL, &study, tally, fault);
    if (status != RULEC_OK && status != RULEC_STOPPED) return status;
    if (!player->strategy) play->value = mean_of_goal(&player->goal, &tally->outcomes);
    if (!player->strategy && player->request->compares_play) sample_defaults(player, study, play);
    forget_goal(&tally->outcomes);
    return status;
}

rulec_status rulec_simulate_best(rulec_job *job, rulec_player *player, rulec_study *study, rulec_tally *tally,
                                 rulec_case *answer, rulec_fault *fault) {
    player->question.progress = NULL;
    rulec_status status = rulec_start_player(player, player->request->wants_charts, true, fault);
    if (status == RULEC_OK) status = rulec_report_play(job, player, &answer->play, fault);
    if (status != RULEC_OK) return end_case(player, status, &tally->outcomes, fault);
    rulec_distribution odds;
    rulec_question question = player->question;
    question.progress = has_time_for_defaults;
    if (player->strategy && !study->plain &&
        rulec_strategy_odds(player->strategy, &question, &odds, fault) == RULEC_OK) {
        status = draw_trials(study, &odds, tally);
        if (status == RULEC_NO_MEMORY)
            *fault = (rulec_fault){.status = status, .message = "there is not enough memory"};
        rulec_distribution_free(&odds);
    } else {
        status = play_trials(job, player, *study, tally, answer->play, fault);
    }
    return end_case(player, status, &tally->outcomes, fault);
}
