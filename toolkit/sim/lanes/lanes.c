/* lanes.c: plans a question for lanes, and plays its trials in blocks.
 *
 * A block's dice depend on the seed and the block's number, and its size on the whole run's trials, so neither threads
 * nor shards change a count. Every trial that is begun is played to its end, so long ones are not passed over. */
#include "toolkit/sim/lanes/lanes.h"

#include "toolkit/sim/lanes/machine.h"
#include "toolkit/sim/threads.h"
#include "toolkit/sim/trials.h"
#include "toolkit/solver/translate/translate.h"
#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_IN_BLOCK = 8 * LANES, /* As a block ends, its lanes fall idle. */
    MOST_IN_BLOCK = 64 * LANES,
    FEWEST_BLOCKS = 32,
    BLOCK_WORK = 50000000,
    NODES_TO_REFILL = 100, /* What it takes to go through the lanes one by one. */
    PLANNING_MEMORY = 256 << 20,
    NANOSECONDS_OF_PLANNING = 4, /* In a unit of the solver's work, which fresh memory makes slow here. */
    WARMING_LAPS = 20000,
    MOST_PASSED_GUESSES = 2,
    ALIGNMENT = 64,
    NO_TRIAL = -1,
};

static const double step_work = 16;

struct Lanes {
    Solver solver;
    Arithmetic doubles;
    rulec_question question;
    rulec_fault fault;
    uint64_t budget;
    Needs needs;
    Routine wide, narrow; /* The second has no steps if it would be no narrower. */
    double work;
};

/* One thread. */
typedef struct {
    LaneMachine machine;
    int32_t *outcomes; /* For each trial of a block, the words of its leaves. */
    Counter counter;   /* Of those words. */
    int32_t passed_guesses;
    LanesEnding ending;
    size_t last_block;
    char apart[64];
} LanePlayer;

static int32_t outcome_width(const Lanes *lanes) { return lanes->needs.outcome.leaves.count; }

/* ---- One block ---- */

static bool lane_player_start(LanePlayer *player, Lanes *lanes, size_t block_size) {
    size_t size = lanes->wide.size > lanes->narrow.size ? lanes->wide.size : lanes->narrow.size;
    LaneMachine *machine = &player->machine;
    *machine = (LaneMachine){.solver = &lanes->solver, .has_avx2 = machine_has_avx2()};
    machine->memory = malloc(size + LANES * sizeof *machine->bits + ALIGNMENT);
    machine->seen = calloc((size_t)lanes->needs.guess_count + 1, sizeof *machine->seen);
    player->outcomes = calloc(block_size * (size_t)outcome_width(lanes) + 1, sizeof *player->outcomes);
    if (!machine->memory || !machine->seen || !player->outcomes) return false;
    machine->columns = machine->memory + (ALIGNMENT - (uintptr_t)machine->memory % ALIGNMENT);
    machine->bits = (uint16_t *)(machine->columns + size);
    for (int32_t i = 0; i < lanes->needs.guess_count; i++) machine->seen[i] = INTERVAL_EMPTY;
    return true;
}

static void lane_player_free(LanePlayer *player) {
    free(player->machine.memory);
    free(player->machine.seen);
    free(player->outcomes);
    counter_free(&player->counter);
}

static void load_routine(LaneMachine *machine, const Routine *routine) {
    machine->routine = routine;
    for (const LaneColumn *each = routine->columns.items; each < routine->columns.items + routine->columns.count;
         each++) {
        char *column = machine->columns + each->offset;
        if (each->lasts) memset(column, 0, (size_t)LANES << each->width);
        for (int32_t i = 0; each->is_constant && i < LANES; i++) {
            if (each->width == BITS_8) ((int8_t *)column)[i] = (int8_t)each->value;
            if (each->width == BITS_16) ((int16_t *)column)[i] = (int16_t)each->value;
            if (each->width == BITS_32) ((int32_t *)column)[i] = each->value;
        }
    }
}

/* A block under way. */
typedef struct {
    int32_t size, begun;
    int32_t trials[LANES];           /* The one in each lane. */
    int32_t idle[LANES], idle_count; /* The lanes that are not in the loop. */
} Block;

static void find_idle(const LaneMachine *machine, Block *block) {
    const char *looping = machine->columns + machine->routine->looping;
    int32_t count = 0;
    for (int32_t i = 0; i < LANES; i++) {
        block->idle[count] = i;
        count += !looping[i];
    }
    block->idle_count = count;
}

static Ending finish_trials(LanePlayer *player, Block *block, int32_t width) {
    LaneMachine *machine = &player->machine;
    char *due = memset(machine->columns + machine->routine->due, false, LANES);
    for (int32_t i = 0; i < block->idle_count; i++)
        due[block->idle[i]] = (char)(block->trials[block->idle[i]] != NO_TRIAL);
    Ending ending = block->begun ? machine_run(machine, AFTER_LOOP) : RAN_THROUGH;
    for (int32_t word = 0; word < width && ending == RAN_THROUGH; word++) {
        const int32_t *column = (const int32_t *)(machine->columns + machine->routine->outputs[word]);
        for (const int32_t *lane = block->idle; lane < block->idle + block->idle_count; lane++) {
            if (due[*lane])
                player->outcomes[(size_t)block->trials[*lane] * (size_t)width + (size_t)word] = column[*lane];
        }
    }
    return ending;
}

static Ending begin_trials(LaneMachine *machine, Block *block) {
    char *due = memset(machine->columns + machine->routine->due, false, LANES);
    char *looping = machine->columns + machine->routine->looping;
    for (const int32_t *lane = block->idle; lane < block->idle + block->idle_count; lane++) {
        due[*lane] = looping[*lane] = (char)(block->begun < block->size);
        block->trials[*lane] = due[*lane] ? block->begun++ : NO_TRIAL;
    }
    return machine_run(machine, BEFORE_LOOP);
}

static int32_t idle_lanes(const LaneMachine *machine) {
    const uint8_t *looping = (const uint8_t *)machine->columns + machine->routine->looping;
    uint16_t count = 0;
    for (int32_t i = 0; i < LANES; i++) count += looping[i];
    return LANES - count;
}

/* Idle lanes are given new trials once they have wasted as much as that takes. */
static Ending play_block(const Lanes *lanes, LanePlayer *player, const Routine *routine, uint64_t seed, int32_t size,
                         uint64_t patience) {
    LaneMachine *machine = &player->machine;
    load_routine(machine, routine);
    machine_seed(machine, seed);
    Block block = {.size = size};
    for (int32_t i = 0; i < LANES; i++) block.trials[i] = NO_TRIAL;
    int64_t wasted = 0, refill = (lanes->needs.nodes_else + NODES_TO_REFILL) * LANES;
    machine->laps_left = patience;
    for (Ending ending = RAN_THROUGH;; ending = machine->laps_left-- ? machine_run(machine, LAP) : RAN_TOO_LONG) {
        if (ending != RAN_THROUGH) return ending;
        int32_t idle = idle_lanes(machine);
        bool has_more = block.begun < size;
        if (has_more) wasted += idle * lanes->needs.nodes_in_lap;
        if (idle < LANES && (wasted < refill || !has_more)) continue;
        find_idle(machine, &block);
        wasted = 0;
        machine->laps_left = patience;
        ending = finish_trials(player, &block, outcome_width(lanes));
        if (ending == RAN_THROUGH && has_more) ending = begin_trials(machine, &block);
        if (ending != RAN_THROUGH || !has_more) return ending;
    }
}

static bool is_outgrown(const LaneMachine *machine, Ending ending) {
    return ending == MET_FAULT && machine->failed_check->detail == CHECK_ROOM;
}

/* ---- Planning ---- */

static bool is_within_plan(void *user, uint64_t work) { return work <= ((const Lanes *)user)->budget; }

/* With room to spare on each side of what was seen. */
static const Interval *guesses_from(Lanes *lanes, const Interval *seen) {
    Interval *guesses = TAKE(&lanes->solver, Interval, lanes->needs.guess_count + 1);
    bool any = false;
    for (int32_t i = 0; guesses && i < lanes->needs.guess_count; i++) {
        bool was_seen = !interval_is_empty(seen[i]);
        int64_t spare = was_seen ? seen[i].high - seen[i].low + 8 : 0;
        guesses[i] = was_seen ? (Interval){seen[i].low - spare, seen[i].high + spare} : INTERVAL_INT;
        any = any || was_seen;
    }
    return any ? guesses : NULL;
}

/* A few trials show how large the values grow, and what a trial takes. One that runs very long would hold up all the
 * other lanes, so then they are given up. */
static bool warm_up(Lanes *lanes) {
    LanePlayer player = {0};
    Ending ending = RAN_TOO_LONG;
    if (lane_player_start(&player, lanes, LANES))
        ending = play_block(lanes, &player, &lanes->wide, 0, LANES, WARMING_LAPS);
    const Interval *guesses = ending == RAN_THROUGH ? guesses_from(lanes, player.machine.seen) : NULL;
    if (guesses) routine_lower(&lanes->solver, &lanes->needs, guesses, &lanes->narrow);
    /* With no lane refilled, about half of that work was wasted. */
    lanes->work = step_work * (double)player.machine.work / (2 * LANES);
    bool is_fit = ending != RAN_TOO_LONG && !is_outgrown(&player.machine, ending);
    lane_player_free(&player);
    return is_fit && !lanes->solver.failed;
}

Lanes *lanes_plan(const rulec_odds_program *program, const rulec_question *question, uint64_t budget) {
    Lanes *lanes = calloc(1, sizeof *lanes);
    if (!lanes) return NULL;
    lanes->doubles = double_arithmetic();
    lanes->budget = budget;
    lanes->question = *question;
    lanes->question.memory_limit = PLANNING_MEMORY;
    lanes->question.progress = is_within_plan;
    lanes->question.user = lanes;
    Solver *solver = &lanes->solver;
    *solver = (Solver){.program = program,
                       .question = &lanes->question,
                       .part_count = question->part_count,
                       .arithmetic = &lanes->doubles,
                       .is_for_trials = true,
                       .fault = &lanes->fault,
                       .guesses = {.negligible = tiny_of(NEGLIGIBLE)}};
    const CodeFunction *function;
    const void *frame = solver_open(solver, &function);
    Graph *graph = frame ? translate_question(solver, function, frame) : NULL;
    if (graph && needs_find(solver, graph, &lanes->needs) && routine_lower(solver, &lanes->needs, NULL, &lanes->wide) &&
        warm_up(lanes)) {
        lanes->question.progress = NULL;
        return lanes;
    }
    lanes_free(lanes);
    return NULL;
}

void lanes_free(Lanes *lanes) {
    if (lanes) solver_end(&lanes->solver);
    free(lanes);
}

double lanes_work(const Lanes *lanes) { return lanes->work; }

uint64_t lanes_planning(const Lanes *lanes) { return NANOSECONDS_OF_PLANNING * lanes->solver.work; }

int32_t lanes_carried(const Lanes *lanes) {
    const Node *loop = lanes->needs.main_loop;
    int32_t count = 0;
    for (int32_t i = 0; loop && i < loop->body->inputs.count; i++) {
        const Node *input = loop->body->inputs.items[i];
        count += input->is_live && input->next && !input->is_bool;
    }
    return count;
}

/* ---- Playing ---- */

typedef struct {
    Lanes *lanes;
    const rulec_study *study;
    const LanesRun *run;
    Trials trials;
    uint64_t block_size, first_block;
    LanePlayer *players;
} Playing;

static bool count_block(const Playing *playing, LanePlayer *player, uint64_t start, int32_t size) {
    int32_t width = outcome_width(playing->lanes);
    for (int32_t i = 0; i < size; i++) {
        bool is_ours = start + (uint64_t)i >= playing->trials.first && start + (uint64_t)i < playing->trials.end;
        if (is_ours && !counter_add_words(&player->counter, player->outcomes + (size_t)i * (size_t)width, width))
            return false;
    }
    return true;
}

/* A shard plays the whole of each block that it has a part in. */
static bool play_numbered_block(void *user, size_t item, int32_t worker) {
    const Playing *playing = user;
    const Lanes *lanes = playing->lanes;
    LanePlayer *player = &playing->players[worker];
    uint64_t number = playing->first_block + item, start = number * playing->block_size;
    uint64_t seed = split_mix(playing->trials.stream, number), left = playing->study->trials - start;
    int32_t size = (int32_t)(left < playing->block_size ? left : playing->block_size);
    Ending ending = PASSED_GUESS;
    if (lanes->narrow.guesses && !playing->run->is_wide && player->passed_guesses < MOST_PASSED_GUESSES) {
        ending = play_block(lanes, player, &lanes->narrow, seed, size, playing->run->patience);
        player->passed_guesses += ending == PASSED_GUESS;
    }
    if (ending == PASSED_GUESS) ending = play_block(lanes, player, &lanes->wide, seed, size, playing->run->patience);
    player->last_block = item;
    if (ending != RAN_THROUGH) {
        player->ending = is_outgrown(&player->machine, ending) ? LANES_OUTGROWN
                         : ending == MET_FAULT                 ? LANES_FAULTED
                                                               : LANES_RAN_LONG;
    } else if (!count_block(playing, player, start, size)) {
        player->ending = LANES_LACK_MEMORY;
    } else {
        uint64_t end = start + (uint64_t)size < playing->trials.end ? start + (uint64_t)size : playing->trials.end;
        if (!trials_go_on(playing->study, end - playing->trials.first, worker)) player->ending = LANES_STOPPED;
    }
    return player->ending == LANES_FINISHED;
}

/* Makes each different row of words into the outcome that it stands for. */
static bool count_outcomes(Lanes *lanes, const Counter *rows, Counter *counter) {
    Solver *solver = &lanes->solver;
    const rulec_question *question = solver->question;
    const Cone *cone = &lanes->needs.outcome;
    const Nodes *outputs = &lanes->needs.graph->outputs;
    solver->memory_limit = PLANNING_MEMORY + counter->memory_limit / 2;
    int32_t *words = TAKE(solver, int32_t, outputs->count + 1);
    char *frame = solver_take(solver, question->entry->frame->size);
    for (const Counted *row = rows->outcomes; row < rows->outcomes + rows->outcome_count && !solver->failed; row++) {
        for (int32_t i = 0; i < cone->leaves.count; i++)
            memcpy(&cone->leaves.items[i]->word, (const int32_t *)(rows->words + row->start) + i, sizeof(int32_t));
        cone_evaluate(solver, cone);
        for (int32_t i = 0; i < outputs->count; i++) words[i] = node_word(outputs->items[i]);
        memset(frame, 0, question->entry->frame->size);
        const int32_t *next = words;
        for (const rulec_field *part = question->parts; part < question->parts + question->part_count; part++) {
            store_write(solver, part->type, next, frame + part->offset);
            next += type_width(part->type);
        }
        if (solver->failed || !counter_add(counter, frame, row->count)) return false;
    }
    return !solver->failed;
}

static void describe_check(const Solver *solver, const Node *check, LanesRun *run) {
    const CodeStatement *statement = check->code;
    bool is_statement = check->detail == CHECK_STATEMENT;
    int32_t place = is_statement ? statement->place : ((const CodeExpr *)check->code)->place;
    if (place) run->place = solver_place(solver, code_at(solver, place));
    run->status = is_statement && statement->kind == IR_FAULT ? (rulec_status)statement->variable : RULEC_OUT_OF_RANGE;
}

/* Blocks start in order and each runs to its end, so the first that goes wrong is found whatever the threads. */
static void gather_lanes(const Playing *playing, Counter *counter, LanesRun *run) {
    const LanePlayer *first_wrong = NULL;
    bool is_stopped = false;
    for (const LanePlayer *player = playing->players; player < playing->players + playing->trials.threads; player++) {
        is_stopped = is_stopped || player->ending == LANES_STOPPED;
        if (player->ending > LANES_STOPPED && (!first_wrong || player->last_block < first_wrong->last_block))
            first_wrong = player;
    }
    run->ending = first_wrong ? first_wrong->ending : is_stopped ? LANES_STOPPED : LANES_FINISHED;
    if (first_wrong) {
        run->trials_begun = (first_wrong->last_block + 1) * playing->block_size;
        run->place = solver_place(&playing->lanes->solver, NULL);
        if (run->ending == LANES_FAULTED)
            describe_check(&playing->lanes->solver, first_wrong->machine.failed_check, run);
    }
    for (int32_t i = 0; i < playing->trials.threads && run->ending <= LANES_STOPPED; i++) {
        if (!count_outcomes(playing->lanes, &playing->players[i].counter, counter)) run->ending = LANES_LACK_MEMORY;
    }
}

void lanes_play(Lanes *lanes, const rulec_study *study, Counter *counter, LanesRun *run) {
    int64_t size = least((int64_t)(study->trials / FEWEST_BLOCKS), (int64_t)(BLOCK_WORK / (lanes->work + 1)));
    Playing playing = {lanes, study, run, .block_size = (uint64_t)rulec_clamp(size, FEWEST_IN_BLOCK, MOST_IN_BLOCK)};
    playing.trials = trials_of(study, playing.block_size);
    playing.first_block = playing.trials.first / playing.block_size;
    uint64_t end_block = playing.trials.end > playing.trials.first ? (playing.trials.end - 1) / playing.block_size + 1
                                                                   : playing.first_block;
    int32_t threads = playing.trials.threads;
    playing.players = calloc((size_t)threads, sizeof *playing.players);
    bool ready = playing.players != NULL;
    for (int32_t i = 0; ready && i < threads; i++) {
        ready = lane_player_start(&playing.players[i], lanes, (size_t)playing.block_size);
        playing.players[i].counter.memory_limit = counter->memory_limit / (uint64_t)threads;
        if (run->is_portable) playing.players[i].machine.has_avx2 = false;
    }
    run->ending = LANES_LACK_MEMORY;
    if (ready) rulec_parallel(threads, (size_t)(end_block - playing.first_block), play_numbered_block, &playing);
    if (ready) gather_lanes(&playing, counter, run);
    for (int32_t i = 0; playing.players && i < threads; i++) lane_player_free(&playing.players[i]);
    free(playing.players);
}
