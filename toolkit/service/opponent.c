/* opponent.c: with a strategy, looks the choice up. With none, it tries each option in playouts, in which all later
 * choices take their defaults. Every option meets the same dice, and the worse half are dropped after each round
 * (Karnin, Koren and Somekh's sequential halving). The default stands unless another is ahead by more than noise. */
#include "toolkit/service/opponent.h"

#include "runtime/dice.h"
#include "runtime/value.h"
#include "toolkit/service/hooks.h"
#include <stdlib.h>
#include <string.h>

enum { FIRST_REPLAY_SCRATCH = 1 << 20, MOST_REPLAY_SCRATCH = 1 << 30 };

/* ---- What has happened ---- */

void rulec_free_opponent(rulec_opponent *opponent) {
    free(opponent->faces.items);
    free(opponent->places.items);
    free(opponent->frame);
    free(opponent->scratch);
}

static void note_number(rulec_opponent *opponent, rulec_numbers *numbers, int32_t number) {
    if (numbers->count == numbers->capacity) {
        int32_t capacity = 2 * numbers->capacity + 64;
        int32_t *larger = capacity < INT32_MAX / 4 ? realloc(numbers->items, (size_t)capacity * sizeof *larger) : NULL;
        opponent->lacks_memory |= !larger;
        if (!larger) return;
        numbers->items = larger;
        numbers->capacity = capacity;
    }
    numbers->items[numbers->count++] = number;
}

void rulec_note_face(rulec_opponent *opponent, int32_t face) { note_number(opponent, &opponent->faces, face); }

void rulec_note_answer(rulec_opponent *opponent, const rulec_choice *choice, rulec_aim aim, int32_t place) {
    bool answers = opponent->hidden && aim != opponent->hider;
    opponent->hidden = answers ? 0 : opponent->hidden + (choice->secret || opponent->hidden);
    opponent->hider = aim;
    note_number(opponent, &opponent->places, place);
}

bool rulec_aim_at(rulec_opponent *opponent, const rulec_choice *choice, rulec_aim *aim, rulec_fault *fault) {
    int32_t side = choice->by.type ? (int32_t)rulec_load(choice->by.type, choice->by.data) : 0;
    if (rulec_aim_of(&opponent->player->goal, choice->by.type, side, &opponent->chooser, aim, fault)) return true;
    fault->place = choice->prompt.place;
    return false;
}

/* ---- Playing it again ---- */

typedef struct {
    rulec_opponent *opponent;
    int32_t faces_used, places_used;
    int32_t hidden; /* How many of the last answers the chooser does not know. */
    int32_t place;  /* The option to try; or with a strategy, the one that it takes. */
    rulec_advice *advice;
} Replay;

static int32_t fresh_face(rulec_context *context, int32_t sides) {
    rulec_generator generator = rulec_generator_load(context);
    int32_t face = rulec_face(&generator, sides);
    rulec_generator_store(context, generator);
    return face;
}

static int32_t replay_face(rulec_context *context, int32_t sides, bool fudge) {
    Replay *replay = context->user;
    const rulec_numbers *faces = &replay->opponent->faces;
    (void)fudge;
    int32_t face = replay->faces_used < faces->count ? faces->items[replay->faces_used++] : 0;
    return face >= 1 && face <= sides ? face : fresh_face(context, sides);
}

static rulec_status play_again(Replay replay, rulec_context *context, uint64_t seed, Replay *after) {
    rulec_opponent *opponent = replay.opponent;
    const rulec_player *player = opponent->player;
    const rulec_entry *entry = player->question.entry;
    if (!opponent->frame) opponent->frame = malloc(entry->frame->size + 1);
    for (size_t size = opponent->scratch_size ? opponent->scratch_size : FIRST_REPLAY_SCRATCH;; size *= 32) {
        if (size != opponent->scratch_size) {
            free(opponent->scratch);
            opponent->scratch = malloc(size);
            opponent->scratch_size = opponent->scratch ? size : 0;
        }
        if (!opponent->frame || !opponent->scratch || opponent->lacks_memory) break;
        rulec_context fresh = *context;
        *after = replay;
        rulec_seed(&fresh, seed);
        fresh.roll = replay_face;
        fresh.user = after;
        fresh.scratch = opponent->scratch;
        fresh.scratch_size = size;
        if (player->request->step_limit) fresh.step_limit = player->request->step_limit;
        if (player->strategy) {
            rulec_strategy_play(player->strategy, &fresh, opponent->seed);
            fresh.choose = context->choose;
        }
        memcpy(opponent->frame, player->question.frame, entry->frame->size);
        rulec_status status = entry->call(&fresh, entry, opponent->frame);
        if (status != RULEC_OK) context->fault = fresh.fault;
        if (status != RULEC_NO_MEMORY || size >= MOST_REPLAY_SCRATCH) return status;
    }
    context->fault = (rulec_fault){.status = RULEC_NO_MEMORY, .message = "there is not enough memory"};
    return RULEC_NO_MEMORY;
}

/* ---- With a strategy. The call is stopped at the choice in hand. ---- */

static int32_t follow_to_choice(rulec_context *context, const rulec_choice *choice) {
    Replay *replay = context->user;
    const rulec_numbers *places = &replay->opponent->places;
    if (replay->places_used < places->count)
        return rulec_strategy_tell(context, choice, places->items[replay->places_used++]);
    if (rulec_strategy_advise(context, choice, replay->advice)) replay->place = rulec_strategy_choose(context, choice);
    return -1;
}

static int32_t look_choice_up(rulec_opponent *opponent, rulec_advice *advice, rulec_fault *fault) {
    rulec_context context;
    rulec_start(&context, 0);
    context.choose = follow_to_choice;
    Replay replay = {.opponent = opponent, .place = -1, .advice = advice};
    play_again(replay, &context, 0, &replay);
    if (replay.place < 0) *fault = context.fault;
    return replay.place;
}

/* ---- By playouts ---- */

/* The playouts of one option so far, each as its lead over the default's with the same dice. */
typedef struct {
    int32_t place;
    double sum, squares;
    uint64_t count;
} Contender;

static bool may_take(const rulec_goal *goal, const rulec_choice *choice, int32_t place) {
    rulec_value option = {choice->type, rulec_nth(choice->options, choice->type->size, place)};
    return !goal->bars || !goal->bars(goal->user, choice->prompt.text, option);
}

/* The default, or if that is barred the first that is not. */
static int32_t usual_place(const rulec_goal *goal, const rulec_choice *choice, rulec_aim aim) {
    if (aim != RULEC_AIMS_HIGH || may_take(goal, choice, choice->standing)) return choice->standing;
    for (int32_t place = 0; place < choice->count; place++) {
        if (may_take(goal, choice, place)) return place;
    }
    return choice->standing;
}

/* A secret that the chooser cannot know is guessed afresh in each playout. */
static int32_t play_out_choice(rulec_context *context, const rulec_choice *choice) {
    Replay *replay = context->user;
    rulec_opponent *opponent = replay->opponent;
    int32_t turn = replay->places_used++, known = opponent->places.count;
    if (turn > known) {
        rulec_aim aim = RULEC_AIMS_NOWHERE;
        return rulec_aim_at(opponent, choice, &aim, &context->fault) ? usual_place(&opponent->player->goal, choice, aim)
                                                                     : -1;
    }
    int32_t place = turn < known ? opponent->places.items[turn] : replay->place;
    if (turn < known && turn >= known - replay->hidden && choice->secret)
        place = opponent->hider == RULEC_AIMS_NOWHERE ? choice->standing : fresh_face(context, choice->count) - 1;
    if (turn == known) context->roll = NULL;
    if (turn == known && !opponent->player->goal.bars) context->choose = NULL;
    return place < choice->count ? place : choice->standing;
}

static int leader_first(const void *left, const void *right) {
    const Contender *a = left, *b = right;
    return a->sum != b->sum ? (a->sum > b->sum ? -1 : 1) : rulec_order(a->place, b->place);
}

typedef struct {
    Replay replay;
    rulec_context context;
    double sign, usual_sum;
    uint64_t seed, rounds_of_dice;
    Contender *contenders; /* The default first. */
} Lookahead;

static bool play_round(Lookahead *lookahead, int32_t count, uint64_t playouts) {
    const rulec_opponent *opponent = lookahead->replay.opponent;
    const rulec_goal *goal = &opponent->player->goal;
    for (; playouts > 0; playouts--) {
        uint64_t seed = lookahead->seed + ++lookahead->rounds_of_dice * UINT64_C(0xd1342543de82ef95);
        double usual = 0;
        for (Contender *each = lookahead->contenders; each < lookahead->contenders + count; each++) {
            Replay after;
            lookahead->replay.place = each->place;
            if (play_again(lookahead->replay, &lookahead->context, seed, &after) != RULEC_OK) return false;
            double worth = rulec_goal_in(goal, opponent->frame, goal->part.offset);
            if (each == lookahead->contenders) usual = worth;
            double lead = lookahead->sign * (worth - usual);
            each->sum += lead;
            each->squares += lead * lead;
            each->count++;
        }
        lookahead->usual_sum += usual;
    }
    return true;
}

static bool halve_until_one(Lookahead *lookahead, int32_t count, uint64_t budget) {
    uint64_t rounds = 1;
    for (int32_t rivals = count - 1; rivals > 1; rivals = (rivals + 1) / 2) rounds++;
    for (; rounds > 0 && budget >= (uint64_t)count; rounds--, count = 1 + count / 2) {
        uint64_t playouts = budget / rounds / (uint64_t)count;
        if (playouts == 0) playouts = 1;
        if (!play_round(lookahead, count, playouts)) return false;
        budget -= playouts * (uint64_t)count;
        qsort(lookahead->contenders + 1, (size_t)count - 1, sizeof(Contender), leader_first);
    }
    return true;
}

static int32_t look_ahead(rulec_opponent *opponent, const rulec_choice *choice, rulec_aim aim, rulec_advice *advice,
                          rulec_fault *fault) {
    const rulec_player *player = opponent->player;
    uint64_t budget = player->request->playouts ? player->request->playouts : RULEC_USUAL_PLAYOUTS;
    Lookahead lookahead = {{.opponent = opponent, .hidden = aim != opponent->hider ? opponent->hidden : 0},
                           .sign = aim == RULEC_AIMS_HIGH ? 1 : -1};
    lookahead.seed = ~opponent->seed + (uint64_t)opponent->places.count * UINT64_C(0xaf251af3b0f025b5);
    rulec_start(&lookahead.context, 0);
    lookahead.context.choose = play_out_choice;
    Contender *contenders = lookahead.contenders = calloc((size_t)choice->count, sizeof *contenders);
    if (!contenders) *fault = (rulec_fault){.status = RULEC_NO_MEMORY, .message = "there is not enough memory"};
    if (!contenders) return -1;
    int32_t count = 1, place = contenders->place = usual_place(&player->goal, choice, aim);
    for (int32_t i = 0; i < choice->count; i++) {
        advice[i] = (rulec_advice){.is_weighed = false};
        bool is_open = aim != RULEC_AIMS_HIGH || may_take(&player->goal, choice, i);
        if (i != place && is_open && (uint64_t)count < budget) contenders[count++].place = i;
    }
    if (count > 1 && !halve_until_one(&lookahead, count, budget)) place = -1;
    for (int32_t i = 0; i < count && place >= 0 && count > 1; i++) {
        double lead = contenders[i].sum / (double)contenders[i].count;
        advice[contenders[i].place] =
            (rulec_advice){true, lookahead.usual_sum / (double)contenders->count + lookahead.sign * lead, 0};
    }
    /* A lead counts if it passes its standard error, roughly. */
    const Contender *rival = &contenders[count > 1];
    if (place >= 0 && rival->sum > 0 && rival->sum * rival->sum >= rival->squares) place = rival->place;
    if (place >= 0) advice[place].share = 1;
    if (place < 0) *fault = lookahead.context.fault;
    free(contenders);
    return place;
}

int32_t rulec_consider(rulec_opponent *opponent, const rulec_choice *choice, rulec_aim aim, rulec_advice *advice,
                       rulec_fault *fault) {
    return opponent->player->strategy ? look_choice_up(opponent, advice, fault)
                                      : look_ahead(opponent, choice, aim, advice, fault);
}

/* ---- Whole calls ---- */

typedef struct {
    rulec_opponent opponent;
    rulec_fault fault; /* Of a playout. */
} Trial;

static int32_t roll_and_note(rulec_context *context, int32_t sides, bool fudge) {
    int32_t face = fresh_face(context, sides);
    (void)fudge;
    rulec_note_face(context->user, face);
    return face;
}

static int32_t choose_and_note(rulec_context *context, const rulec_choice *choice) {
    Trial *trial = context->user;
    rulec_aim aim = RULEC_AIMS_NOWHERE;
    if (!rulec_aim_at(&trial->opponent, choice, &aim, &trial->fault)) return -1;
    int32_t place = choice->standing;
    if (aim != RULEC_AIMS_NOWHERE) {
        rulec_advice *advice = calloc((size_t)choice->count, sizeof *advice);
        trial->opponent.lacks_memory |= !advice;
        place = advice ? rulec_consider(&trial->opponent, choice, aim, advice, &trial->fault) : -1;
        free(advice);
    }
    rulec_note_answer(&trial->opponent, choice, aim, place);
    return place;
}

static rulec_status call_at_best(rulec_context *context, const rulec_entry *entry, void *frame) {
    const rulec_player *player = entry->data;
    Trial trial = {.opponent = {.player = player, .seed = context->generator[0] ^ context->generator[2]}};
    rulec_context own = *context;
    /* A caller that supplies the dice is only sizing up the work, for which the defaults will do. */
    if (context->roll && !player->strategy) return player->question.entry->call(context, player->question.entry, frame);
    if (player->strategy) {
        rulec_strategy_play(player->strategy, &own, trial.opponent.seed);
    } else {
        own.roll = roll_and_note;
        own.choose = choose_and_note;
        own.user = &trial;
    }
    rulec_status status = player->question.entry->call(&own, player->question.entry, frame);
    context->scratch_used = own.scratch_used;
    context->fault = trial.fault.status != RULEC_OK ? trial.fault : own.fault;
    rulec_free_opponent(&trial.opponent);
    return status == RULEC_OK ? status : context->fault.status;
}

rulec_entry rulec_entry_played_by(const rulec_player *player) {
    rulec_entry entry = *player->question.entry;
    entry.call = call_at_best;
    entry.data = player;
    return entry;
}

/* ---- For `run` ---- */

rulec_player *rulec_player_for(rulec_job *job, const rulec_request *request) {
    const rulec_entry *entry = rulec_find_entry(job, request->name);
    rulec_purpose *purpose = arena_array(&job->arena, 1, sizeof *purpose);
    rulec_player *player = arena_array(&job->arena, 1, sizeof *player);
    if (!entry || !purpose || !player || !rulec_read_purpose(job, request, entry, purpose) || !purpose->text)
        return NULL;
    const rulec_host *own = job->host, *host = own;
    if (!purpose->is_field) host = own->hooks->vary(job, &(rulec_variant){entry->name, {&purpose->text, 1}, {0}});
    if (!host) return NULL;
    entry = rulec_entry_named(host->ruleset, request->name);
    *player =
        (rulec_player){request, purpose, host, .question = {.entry = entry, .memory_limit = request->memory_limit}};
    if (!rulec_find_goal(job, purpose, host, entry, &player->goal)) return NULL;
    player->program = host->hooks ? host->hooks->odds(host, entry->name) : host->odds;
    job->host = host;
    player->question.frame = rulec_read_arguments(job, request, entry, (rulec_words){0});
    job->host = own;
    rulec_fault fault;
    if (!job->failed && rulec_start_player(player, request->wants_charts, true, &fault) != RULEC_OK) {
        rulec_fail_with(job, &fault);
        rulec_explain_best_failure(job, player);
    }
    if (!job->failed) rulec_check_purpose_met(job, purpose);
    return player;
}
