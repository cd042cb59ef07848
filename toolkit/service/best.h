/* best.h: `--best`: reads a goal and its sides, and finds how to play for it: exactly if the game can be solved, and
 * else by looking ahead. */
#ifndef RULEC_SERVICE_BEST_H
#define RULEC_SERVICE_BEST_H

#include "toolkit/rulec_sim.h"
#include "toolkit/service/report.h"
#include "toolkit/service/request.h"
#include "toolkit/solver/best/strategy.h"

#define RULEC_USUAL_PLAYOUTS 400
#define RULEC_MOST_PLAYOUTS 100000000

/* What is known of a goal from the request alone, and what its cases have shown. */
typedef struct rulec_purpose {
    const char *text;
    bool is_field; /* It lies in the entry's frame, so that nothing needs to be compiled. */
    rulec_goal goal;
    struct Bar *bars;
    int32_t bar_count;
    bool has_chosen[3]; /* By aim. */
    bool is_solved, is_estimated;
} rulec_purpose;

/* Fails if the request has a part of best play with no goal. It leaves `text` NULL if there is none. */
bool rulec_read_purpose(rulec_job *job, const rulec_request *request, const rulec_entry *entry, rulec_purpose *purpose);
/* For some version of the rules, in which a goal that is no field is the last of the result. */
bool rulec_find_goal(rulec_job *job, const rulec_purpose *purpose, const rulec_host *host, const rulec_entry *entry,
                     rulec_goal *goal);
/* After all cases: fails if a side or an option that was named never came up. */
bool rulec_check_purpose_met(rulec_job *job, const rulec_purpose *purpose);

/* Plays one entry with one set of arguments. */
typedef struct rulec_player {
    const rulec_request *request;
    rulec_purpose *purpose;
    const rulec_host *host;
    const rulec_odds_program *program;
    rulec_question question;
    rulec_goal goal;

    rulec_strategy *strategy; /* NULL where it looks ahead. */
    Arithmetic *exact;
    rulec_findings findings;
} rulec_player;

/* Solves the game of a player whose first six members are set. One that `may_estimate` gives up sooner, and is no worse
 * off for that. Whatever it gives, the player must be ended. */
rulec_status rulec_start_player(rulec_player *player, bool needs_all, bool may_estimate, rulec_fault *fault);
/* False if exact fractions ran out of memory at some time, so that what they gave was wrong. */
bool rulec_end_player(rulec_player *player);

/* A worth as people read it: `52.7%` or `4.667`. */
const char *rulec_show_worth(rulec_job *job, bool is_chance, double worth);

static inline bool rulec_goal_is_chance(const rulec_goal *goal) {
    return goal->equals || goal->part.type->kind == RULEC_BOOL;
}

/* The goal's value, in a frame or in a row that holds it at `offset`. */
double rulec_goal_in(const rulec_goal *goal, const void *frame, size_t offset);

/* ---- best_study.c: one case of `odds` or `sim`. Each sets `answer->play`, and ends the player. ---- */

/* With `only_goal`, the question asks about nothing else. If it wants just a mean, `*odds` is then left with no rows.
 */
rulec_status rulec_solve_best(rulec_job *job, rulec_player *player, bool only_goal, double *given,
                              rulec_distribution *odds, rulec_case *answer, rulec_fault *fault);
rulec_status rulec_simulate_best(rulec_job *job, rulec_player *player, rulec_study *study, rulec_tally *tally,
                                 rulec_case *answer, rulec_fault *fault);
/* For a player that has been started: its value, and what else the request wants to know. */
rulec_status rulec_report_play(rulec_job *job, const rulec_player *player, rulec_play_report **report,
                               rulec_fault *fault);
/* Ends the failure of such a case with the way out, and the exit status, that it calls for. */
void rulec_explain_best_failure(rulec_job *job, const rulec_player *player);
/* What `answer->play` holds, as a member of a JSON object. */
void rulec_play_member(Buffer *out, const rulec_play_report *play);

/* ---- strategy_chart.c ---- */

rulec_written_chart rulec_write_chart(rulec_job *job, const rulec_strategy_chart *chart);

#endif
