/* simulate.c: runs a study in the quickest way that keeps its odds.
 *
 *   drawn    if the solver finishes within a share of the work that the trials would take, each is one draw
 *   in lanes otherwise, if they can play the rules: hundreds of trials at once
 *   played   otherwise: one by one, by calling the entry
 * Work is counted in dice, steps and the solver's own units, never in time, so the way taken is always the same. */
#include "runtime/fault.h"
#include "toolkit/sim/lanes/lanes.h"
#include "toolkit/sim/player.h"
#include "toolkit/sim/threads.h"
#include "toolkit/sim/trials.h"
#include "toolkit/solver/answer.h"
#include "toolkit/solver/distribution.h"
#include <stdlib.h>
#include <string.h>

/* Work is in the solver's units, of about a nanosecond. */
static const double trial_work = 10, die_work = 4, step_work_played = 2, block_work = 1 << 20;
static const double solver_share = 0.5, share_beside_play = 0.125, long_shot_share = 0.01, most_solver_work = 2e9,
                    glance_work = 1e6;
static const double least_planned_work = 2e5, most_lanes_to_played = 10;
static const uint64_t solver_memory = (uint64_t)256 << 20, usual_memory = (uint64_t)2 << 30;

enum { LEAST_PLANNING = 20000000, MOST_PLANNING = 60000000, FEWEST_IN_LANES = 500, FEW_CARRIED = 12 };

/* A trial in lanes that goes wrong has no seed, so one is looked for in so many times as many played trials. */
enum { SEARCH_SHARE = 100, FIRST_PATIENCE = 100000, PATIENCE_PER_STEP = 4 };

typedef struct {
    const rulec_odds_program *program; /* NULL if the solver is not to be tried. */
    rulec_study *study;
    Trials trials;
    Player *players;
    rulec_pace *pace;
    const rulec_type *row;
    TrialSize size;
    uint64_t budget; /* The solver's. */
    int32_t solver_worker;
    rulec_distribution odds;
    bool solved, stopped;
} Simulation;

static bool go_on(Simulation *simulation, uint64_t done, int32_t worker) {
    if (trials_go_on(simulation->study, done, worker)) return true;
    simulation->stopped = true;
    return false;
}

static bool is_within_budget(void *user, uint64_t work) {
    Simulation *simulation = user;
    return work <= simulation->budget && go_on(simulation, 0, simulation->solver_worker);
}

/* A rule that can fault has no odds, and is played: the trials show whether it does. */
static bool solve(Simulation *simulation, int32_t worker) {
    rulec_question question = simulation->study->question;
    question.memory_limit = solver_memory;
    question.progress = is_within_budget;
    question.user = simulation;
    simulation->solver_worker = worker;
    rulec_fault fault;
    uint64_t work = 0;
    simulation->solved = rulec_odds_solve(simulation->program, &question, (Solving){.work = &work}, &simulation->odds,
                                          &fault) == RULEC_OK;
    simulation->pace->work += work;
    return simulation->solved;
}

static bool do_item(void *user, size_t item, int32_t worker) {
    Simulation *simulation = user;
    if (simulation->program && item == 0) return !solve(simulation, worker) && (worker != 0 || !simulation->stopped);
    size_t block = item - (simulation->program != NULL);
    const Trials *trials = &simulation->trials;
    uint64_t end = trials_block_start(trials, block + 1);
    Player *player = &simulation->players[worker];
    return player_play(player, trials->stream, trials_block_start(trials, block), end) &&
           go_on(simulation, end - trials->first, worker);
}

static rulec_status report_overflow(const rulec_study *study, rulec_fault *fault) {
    rulec_text text = rulec_fault_start(fault, &study->question.entry->place, RULEC_NO_MEMORY, RULEC_ODD_R);
    rulec_text_add(
        &text,
        "there are too many different outcomes to count within the memory limit; ask about fewer parts with `--of`");
    rulec_text_end(&text);
    return RULEC_NO_MEMORY;
}

/* Blocks start in order and each runs to its end or its fault, so the first fault is found whatever the threads. */
static rulec_status gather_players(Simulation *simulation, rulec_tally *tally, rulec_fault *fault) {
    Player *players = simulation->players;
    bool fits = true;
    for (int32_t i = 0; i < simulation->trials.threads; i++) {
        fits = fits && !players[i].overflowed && (i == 0 || counter_merge(&players[0].counter, &players[i].counter));
        if (!players[i].failed_trial || (tally->failed_trial && tally->failed_trial < players[i].failed_trial))
            continue;
        tally->failed_trial = players[i].failed_trial;
        tally->failed_seed = seed_of_trial(simulation->trials.stream, tally->failed_trial - 1);
        *fault = players[i].context.fault;
    }
    if (tally->failed_trial) return fault->status;
    if (!fits || !counter_finish(&players[0].counter, &tally->outcomes, &tally->trials))
        return report_overflow(simulation->study, fault);
    return simulation->stopped ? RULEC_STOPPED : RULEC_OK;
}

static uint64_t memory_of(const rulec_study *study) {
    return study->question.memory_limit ? study->question.memory_limit : usual_memory;
}

/* Of a played trial. */
static double played_work(const Simulation *simulation) {
    return trial_work + die_work * simulation->size.dice + step_work_played * simulation->size.steps;
}

static uint64_t solver_budget(double work) { return (uint64_t)(work < most_solver_work ? work : most_solver_work); }

static rulec_status draw_all(Simulation *simulation, rulec_tally *tally, rulec_fault *fault) {
    rulec_status status = draw_trials(simulation->study, &simulation->odds, tally);
    rulec_distribution_free(&simulation->odds);
    return status == RULEC_NO_MEMORY ? report_overflow(simulation->study, fault) : status;
}

/* While one thread tries the solver, if there is a program, the others begin on the trials. */
static rulec_status play_all(Simulation *simulation, rulec_tally *tally, rulec_fault *fault) {
    rulec_study *study = simulation->study;
    /* Dice say nothing of how long a trial without them takes. */
    simulation->trials =
        trials_of(study, simulation->size.dice > 0 ? (uint64_t)(block_work / played_work(simulation)) + 1 : 256);
    double steps = (1 + simulation->size.dice + simulation->size.steps) *
                   (double)(simulation->trials.end - simulation->trials.first);
    rulec_hastener *hasten = simulation->stopped ? NULL : simulation->pace->hasten;
    const rulec_entry *entry = hasten ? hasten(study->question.user, steps) : study->question.entry;
    if (entry) study->question.entry = entry;
    if (!entry) simulation->stopped = true;

    int32_t threads = simulation->trials.threads, started = 0;
    Player *players = simulation->players = calloc((size_t)threads, sizeof *players);
    bool ready = players != NULL;
    while (ready && started < threads)
        ready = player_start(&players[started++], study, simulation->row, memory_of(study) / (uint64_t)threads);
    if (ready && !simulation->stopped)
        rulec_parallel(threads, simulation->trials.block_count + (simulation->program != NULL), do_item, simulation);

    rulec_status status;
    if (simulation->solved && !simulation->stopped) {
        status = draw_all(simulation, tally, fault);
    } else {
        if (simulation->solved) rulec_distribution_free(&simulation->odds);
        if (ready) players[0].counter.memory_limit = memory_of(study);
        status = ready ? gather_players(simulation, tally, fault) : report_overflow(study, fault);
    }
    if (!simulation->solved) simulation->pace->work += (uint64_t)(played_work(simulation) * (double)tally->trials);
    for (int32_t i = 0; i < started; i++) player_free(&players[i]);
    free(players);
    return status;
}

/* ---- In lanes ---- */

/* Plays trials one by one, for one that faults. Gives RULEC_OK if none does. */
static rulec_status search_for_fault(const Simulation *simulation, uint64_t trials, rulec_tally *tally,
                                     rulec_fault *fault) {
    rulec_study study = *simulation->study;
    study.trials = trials * SEARCH_SHARE;
    study.shard = study.shard_count = study.question.part_count = 0;
    rulec_field none;
    rulec_type row = rulec_row_type(NULL, 0, &none);
    Simulation search = *simulation;
    search.program = NULL;
    search.study = &study;
    search.row = &row;
    rulec_status status = play_all(&search, tally, fault);
    if (status == RULEC_OK || status == RULEC_STOPPED) rulec_distribution_free(&tally->outcomes);
    tally->trials = 0;
    return status;
}

static rulec_status report_rare_fault(const LanesRun *run, rulec_fault *fault) {
    bool ran_long = run->ending == LANES_RAN_LONG;
    rulec_status status = ran_long ? RULEC_TOO_MANY_STEPS : run->status;
    rulec_text text = rulec_fault_start(fault, &run->place, status, RULEC_ODD_R);
    rulec_text_add(&text, ran_long ? "a trial passed the limit of steps" : "a trial faulted here");
    rulec_text_add(&text, ", but no seed was found that does it again");
    rulec_text_end(&text);
    return status;
}

/* A shard cannot, since the others would not know to. */
static rulec_status play_instead(Simulation *simulation, rulec_tally *tally, rulec_fault *fault) {
    simulation->program = NULL;
    if (!simulation->study->shard_count) return play_all(simulation, tally, fault);
    rulec_fault_ints(fault, &simulation->study->question.entry->place, RULEC_OUT_OF_RANGE,
                     "a number grew too large for lanes; run every shard with `--plain`", NULL, 0, 0, 0);
    return RULEC_OUT_OF_RANGE;
}

/* Lanes count no steps. A trial that runs long is first looked for, in case it never ends, and then waited for. */
static rulec_status play_in_lanes(Simulation *simulation, Lanes *lanes, rulec_tally *tally, rulec_fault *fault) {
    const rulec_study *study = simulation->study;
    uint64_t limit = study->step_limit ? study->step_limit : RULEC_STEP_LIMIT;
    uint64_t last_patience =
        limit > UINT64_MAX / PATIENCE_PER_STEP ? UINT64_MAX : FIRST_PATIENCE + PATIENCE_PER_STEP * limit;
    for (LanesRun run = {.patience = FIRST_PATIENCE};; run.patience = last_patience) {
        Counter counter = {.parts = study->question.parts, .row = simulation->row, .memory_limit = memory_of(study)};
        lanes_play(lanes, study, &counter, &run);
        bool is_counted = run.ending <= LANES_STOPPED && counter_finish(&counter, &tally->outcomes, &tally->trials);
        counter_free(&counter);
        if (is_counted) return run.ending == LANES_STOPPED ? RULEC_STOPPED : RULEC_OK;
        if (run.ending <= LANES_LACK_MEMORY) return report_overflow(study, fault);
        if (run.ending == LANES_OUTGROWN) return play_instead(simulation, tally, fault);
        if (run.ending == LANES_RAN_LONG && run.patience == last_patience) return report_rare_fault(&run, fault);
        rulec_status status = search_for_fault(simulation, run.trials_begun, tally, fault);
        if (status != RULEC_OK && status != RULEC_STOPPED) return status;
        if (run.ending == LANES_FAULTED) return report_rare_fault(&run, fault);
        simulation->stopped = status == RULEC_STOPPED;
        if (simulation->stopped) return play_all(simulation, tally, fault);
    }
}

/* ---- Choosing the way ---- */

/* NULL unless they are worth planning, and not far slower than playing. */
static Lanes *plan_lanes(const Simulation *simulation) {
    const rulec_study *study = simulation->study;
    double work = played_work(simulation) * (double)study->trials;
    if (work < least_planned_work || study->trials < FEWEST_IN_LANES || simulation->stopped ||
        simulation->pace->lacks_lanes)
        return NULL;
    int32_t budget = work < LEAST_PLANNING ? LEAST_PLANNING : work < MOST_PLANNING ? (int32_t)work : MOST_PLANNING;
    Lanes *lanes = lanes_plan(simulation->program, &study->question, (uint64_t)budget);
    if (lanes && lanes_work(lanes) <= most_lanes_to_played * played_work(simulation)) return lanes;
    lanes_free(lanes);
    simulation->pace->lacks_lanes = true;
    return NULL;
}

/* Gives the solver another turn, if that would be much longer than its last. */
static bool solves_within(Simulation *simulation, double work) {
    if (solver_budget(work) <= 2 * simulation->budget || simulation->stopped) return false;
    simulation->budget = solver_budget(work);
    return solve(simulation, 0);
}

static rulec_status run_trials(Simulation *simulation, rulec_tally *tally, rulec_fault *fault) {
    if (!simulation->program) return play_all(simulation, tally, fault);
    double trials = (double)simulation->study->trials, share = solver_share * played_work(simulation) * trials;
    if (solves_within(simulation, share < glance_work ? share : glance_work)) return draw_all(simulation, tally, fault);
    Lanes *lanes = plan_lanes(simulation);
    if (!lanes) {
        share = share_beside_play * played_work(simulation) * trials;
        if (solver_budget(share) <= 2 * simulation->budget) simulation->program = NULL;
        simulation->budget = solver_budget(share);
        return play_all(simulation, tally, fault);
    }
    share = (lanes_carried(lanes) <= FEW_CARRIED ? solver_share : long_shot_share) * lanes_work(lanes) * trials;
    rulec_status status = solves_within(simulation, share) ? draw_all(simulation, tally, fault)
                                                           : play_in_lanes(simulation, lanes, tally, fault);
    simulation->pace->work +=
        lanes_planning(lanes) + (simulation->solved ? 0 : (uint64_t)(lanes_work(lanes) * (double)tally->trials));
    lanes_free(lanes);
    return status;
}

rulec_status rulec_simulate_paced(const rulec_odds_program *program, rulec_study *study, rulec_pace *pace,
                                  rulec_tally *tally, rulec_fault *fault) {
    memset(tally, 0, sizeof *tally);
    const rulec_question *question = &study->question;
    if (study->shard_count < 0 || (study->shard_count && (study->shard < 1 || study->shard > study->shard_count))) {
        rulec_fault_ints(fault, &question->entry->place, RULEC_BAD_ARGUMENT, "there is no shard # of #", NULL,
                         study->shard, study->shard_count, 0);
        return RULEC_BAD_ARGUMENT;
    }
    rulec_field *fields = calloc((size_t)question->part_count + 1, sizeof *fields);
    if (!fields) return report_overflow(study, fault);
    rulec_type row = rulec_row_type(question->parts, question->part_count, fields);

    Simulation simulation = {.program = study->plain ? NULL : program, .study = study, .pace = pace, .row = &row};
    Player pilot;
    bool ready = player_start(&pilot, study, &row, 0);
    if (ready) simulation.size = player_pilot(&pilot, trials_of(study, 1).stream);
    /* Neither the solver nor lanes count steps, and a common fault is soonest found by playing. */
    if (pilot.context.fault.status != RULEC_OK) simulation.program = NULL;
    player_free(&pilot);
    rulec_status status = ready ? run_trials(&simulation, tally, fault) : report_overflow(study, fault);
    free(fields);
    return status;
}

rulec_status rulec_simulate(const rulec_odds_program *program, const rulec_study *study, rulec_tally *tally,
                            rulec_fault *fault) {
    rulec_study copy = *study;
    return rulec_simulate_paced(program, &copy, &(rulec_pace){.hasten = NULL}, tally, fault);
}
