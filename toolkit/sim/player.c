#include "toolkit/sim/player.h"

#include "runtime/dice.h"
#include "toolkit/sim/trials.h"
#include <stdlib.h>
#include <string.h>

enum { SMALL_OUTCOMES = 256 };
enum { FIRST_SCRATCH = 1 << 20, MOST_SCRATCH = 1 << 30, SCRATCH_GROWTH = 32, PILOT_TRIALS = 16, PILOT_WORK = 1 << 15 };

static bool take_scratch(rulec_context *context, size_t size) {
    free(context->scratch);
    context->scratch = malloc(size);
    context->scratch_size = context->scratch ? size : 0;
    return context->scratch != NULL;
}

bool player_start(Player *player, const rulec_study *study, const rulec_type *row, uint64_t memory_limit) {
    const rulec_entry *entry = study->question.entry;
    memset(player, 0, sizeof *player);
    player->study = study;
    player->counter = (Counter){.parts = study->question.parts, .row = row, .memory_limit = memory_limit};
    rulec_start(&player->context, 0);
    if (study->step_limit) player->context.step_limit = study->step_limit;
    for (int32_t i = 0; i < entry->parameter_count; i++) {
        const rulec_field *parameter = &entry->frame->fields[i];
        if (!parameter->changes) continue;
        if (!player->changed_size) player->changed_start = parameter->offset;
        player->changed_size = parameter->offset + parameter->type->size - player->changed_start;
    }
    player->frame = malloc(entry->frame->size + sizeof player->apart);
    if (player->frame) memcpy(player->frame, study->question.frame, entry->frame->size);
    return player->frame && take_scratch(&player->context, FIRST_SCRATCH);
}

/* A trial that runs out of scratch memory is played again with more. */
static inline rulec_status play(Player *player, const rulec_generator *dice) {
    const rulec_question *question = &player->study->question;
    rulec_context *context = &player->context;
    for (;;) {
        size_t start = player->changed_start;
        if (player->changed_size)
            memcpy(player->frame + start, (const char *)question->frame + start, player->changed_size);
        rulec_generator_store(context, *dice);
        context->scratch_used = 0;
        rulec_status status = question->entry->call(context, question->entry, player->frame);
        if (status != RULEC_NO_MEMORY || context->scratch_size >= MOST_SCRATCH || !context->scratch_size ||
            !take_scratch(context, context->scratch_size * SCRATCH_GROWTH))
            return status;
    }
}

static inline rulec_generator dice_of_trial(uint64_t stream, uint64_t trial) {
    uint64_t seed = seed_of_trial(stream, trial);
    return (rulec_generator){split_mix(seed, 0), split_mix(seed, 1), split_mix(seed, 2), split_mix(seed, 3)};
}

/* A lone outcome that is a small whole number is counted in `small`, and any other by the counter. */
static bool play_each(Player *player, uint64_t stream, uint64_t first, uint64_t end, uint64_t *small) {
    const rulec_field *part = player->counter.parts;
    bool is_scalar = player->counter.row->count == 1 && rulec_is_scalar(part->type);
    rulec_generator next = dice_of_trial(stream, first);
    for (uint64_t trial = first; trial < end; trial++) {
        /* Seeding is a long chain of multiplications, which can run beside the trial before. */
        rulec_generator dice = next;
        next = dice_of_trial(stream, trial + 1);
        if (play(player, &dice) != RULEC_OK) {
            player->failed_trial = trial + 1;
            return false;
        }
        uint64_t value = is_scalar ? (uint64_t)rulec_load(part->type, player->frame + part->offset) : SMALL_OUTCOMES;
        if (value < SMALL_OUTCOMES) {
            small[value]++;
        } else if (!counter_add(&player->counter, player->frame, 1)) {
            player->overflowed = true;
            return false;
        }
    }
    return true;
}

bool player_play(Player *player, uint64_t stream, uint64_t first, uint64_t end) {
    uint64_t small[SMALL_OUTCOMES] = {0};
    bool finished = play_each(player, stream, first, end, small);
    for (int32_t value = 0; value < SMALL_OUTCOMES && !player->overflowed; value++) {
        if (small[value]) player->overflowed = !counter_add_scalar(&player->counter, value, small[value]);
    }
    return finished && !player->overflowed;
}

static int32_t count_die(rulec_context *context, int32_t sides, bool fudge) {
    (void)fudge;
    ++*(uint64_t *)context->user;
    rulec_generator generator = rulec_generator_load(context);
    int32_t face = rulec_face(&generator, sides);
    rulec_generator_store(context, generator);
    return face;
}

TrialSize player_pilot(Player *player, uint64_t stream) {
    uint64_t dice = 0, trials = 0, steps = 0;
    player->context.roll = count_die;
    player->context.user = &dice;
    /* A first trial that rolls nothing shows that none will. */
    for (bool goes_on = true; goes_on;) {
        rulec_generator generator = dice_of_trial(stream, trials++);
        goes_on = play(player, &generator) == RULEC_OK && dice && trials < PILOT_TRIALS;
        steps += player->context.steps;
        goes_on = goes_on && dice + steps < PILOT_WORK;
    }
    player->context.roll = NULL;
    player->context.user = NULL;
    return (TrialSize){(double)dice / (double)trials, (double)steps / (double)trials};
}

void player_free(Player *player) {
    free(player->frame);
    free(player->context.scratch);
    counter_free(&player->counter);
}
