#include "toolkit/service/best.h"

#include "runtime/choice.h"
#include "runtime/text.h"
#include "toolkit/service/hooks.h"
#include "toolkit/service/show.h"
#include <string.h>

enum { TRIALS_WORTH_PATIENCE = 1000 }; /* Looking ahead in so many takes longer than most solving. */

/* An option of `--without`. */
typedef struct Bar {
    const char *text;
    const char *prompt, *option; /* `text` as the two, where it holds an `=`. */
    bool is_met;
} Bar;

/* ---- Options that are barred ---- */

static int letter_in(const char **text) {
    while (**text && strchr(" _\"'?:,.{}", **text)) ++*text;
    int letter = (unsigned char)**text;
    *text += letter != 0;
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* In any case, and whatever the spaces. It needs no memory, as many threads ask at once. */
static bool reads_as(const char *text, const char *wanted, bool may_go_on) {
    for (int letter; (letter = letter_in(&wanted));) {
        if (letter_in(&text) != letter) return false;
    }
    return may_go_on || !letter_in(&text);
}

static bool is_option_barred(void *user, const char *prompt, rulec_value option) {
    const rulec_purpose *purpose = user;
    char shown[256];
    rulec_text text = rulec_text_start(shown, sizeof shown, RULEC_ODD_R);
    const rulec_type *type = option.type->kind == RULEC_OPTIONAL ? option.type->item : option.type;
    const void *unit = rulec_unit_in(option.type, option.data);
    rulec_text_value(&text, unit ? type->key : option.type, unit ? unit : option.data);
    rulec_text_end(&text);
    bool is_barred = false;
    for (Bar *bar = purpose->bars; bar < purpose->bars + purpose->bar_count; bar++) {
        if (!reads_as(shown, bar->text, false) &&
            !(bar->prompt && reads_as(shown, bar->option, false) && reads_as(prompt, bar->prompt, true)))
            continue;
        if (!purpose->is_estimated) bar->is_met = true;
        is_barred = true;
    }
    return is_barred;
}

static void read_bars(rulec_job *job, const rulec_request *request, rulec_purpose *purpose) {
    rulec_words texts = {0};
    for (int32_t i = 0; i < request->without.count; i++) {
        const char *text = request->without.items[i];
        if (strchr(text, '=')) rulec_add_word(job, &texts, text);
        if (!strchr(text, '=')) rulec_split(job, text, &texts);
    }
    purpose->bars = arena_array(&job->arena, (size_t)texts.count, sizeof *purpose->bars);
    for (int32_t i = 0; purpose->bars && i < texts.count; i++) {
        const char *text = texts.items[i], *equals = strrchr(text, '=');
        purpose->bars[purpose->bar_count++] =
            (Bar){text, equals ? arena_text(&job->arena, text, (size_t)(equals - text)) : NULL,
                  equals ? equals + 1 : NULL, false};
    }
    if (purpose->bar_count) purpose->goal.bars = is_option_barred;
    purpose->goal.user = purpose;
}

/* ---- The goal ---- */

/* With no compiler, `FIELD == LABEL` is the one expression that can be read. */
static bool read_comparison(rulec_job *job, const rulec_entry *entry, rulec_purpose *purpose) {
    const char *text = purpose->text, *equals = strstr(text, "==");
    const char *path = equals ? rulec_trim(job, text, (size_t)(equals - text)) : text;
    rulec_field part = rulec_part_at(job, entry, path);
    if (!equals || !part.type || part.offset == RULEC_NO_OFFSET) {
        rulec_misuse(job, "the goal `%s` is neither a field of the outcome nor `FIELD == LABEL`", text);
        if (!path[rulec_name_length(path)]) rulec_hint_at_part(job, entry, path, entry->frame->count);
        return rulec_hint(job, "ask `rulec` itself, which takes any expression");
    }
    void *value = arena_array(&job->arena, 1, part.type->size);
    if (value && !rulec_read_text(job, rulec_trim(job, equals + 2, strlen(equals + 2)), part.type, value))
        job->misused = true;
    purpose->goal.part = part;
    purpose->goal.equals = value;
    purpose->is_field = true;
    return !job->failed;
}

bool rulec_read_purpose(rulec_job *job, const rulec_request *request, const rulec_entry *entry,
                        rulec_purpose *purpose) {
    *purpose = (rulec_purpose){.text = NULL};
    const char *stray = request->as              ? "--as"
                        : request->against       ? "--against"
                        : request->without.count ? "--without"
                        : request->playouts      ? "--playouts"
                        : request->wants_charts  ? "--chart"
                                                 : NULL;
    if (!request->best && stray) {
        rulec_misuse(job, "`%s` needs `--best GOAL`", stray);
        return rulec_hint(job, "say what the choices are made for, as in `--best \"result == attacker\"`");
    }
    if (!request->best) return true;
    purpose->text = rulec_trim(job, request->best, strlen(request->best));
    if (!*purpose->text) return rulec_misuse(job, "`--best` has an empty goal");
    if (!entry->chooses) {
        rulec_misuse(job, "`%s` makes no choice, so it has no best play", entry->name);
        return rulec_hint(job, "leave out `--best`, or give the players a `choose`");
    }
    if (request->as) purpose->goal.as = rulec_folded(job, request->as);
    if (request->against) purpose->goal.against = rulec_folded(job, request->against);
    if (request->as && request->against && strcmp(purpose->goal.as, purpose->goal.against) == 0)
        return rulec_misuse(job, "`%s` cannot play against itself", request->as);
    read_bars(job, request, purpose);
    rulec_field part = rulec_part_at(job, entry, purpose->text);
    purpose->is_field = part.type && part.offset != RULEC_NO_OFFSET;
    if (purpose->is_field) purpose->goal.part = part;
    return purpose->is_field || job->host->hooks ? !job->failed : read_comparison(job, entry, purpose);
}

typedef struct {
    rulec_job *job;
    rulec_words sides;
} Roll;

static void note_chooser(void *user, const rulec_type *type, int32_t side) {
    Roll *roll = user;
    for (int32_t i = side < 0 ? 0 : side; type && i < (side < 0 ? type->count : side + 1); i++) {
        const char *label = type->folded ? type->folded[i] : type->labels[i];
        int32_t known = 0;
        while (known < roll->sides.count && strcmp(roll->sides.items[known], label) != 0) known++;
        if (known == roll->sides.count) rulec_add_word(roll->job, &roll->sides, label);
    }
}

static bool check_side(const Roll *roll, const rulec_entry *entry, const char *side) {
    for (int32_t i = 0; side && i < roll->sides.count; i++) {
        if (strcmp(roll->sides.items[i], side) == 0) return true;
    }
    if (!side) return true;
    rulec_misuse(roll->job, "`%s` makes no choice in `%s`", side, entry->name);
    if (roll->sides.count) return rulec_hint_among(roll->job, side, roll->sides, "the sides that choose are");
    return rulec_hint(roll->job, "no choice there says who makes it; add `by: %s` after its default", side);
}

bool rulec_find_goal(rulec_job *job, const rulec_purpose *purpose, const rulec_host *host, const rulec_entry *entry,
                     rulec_goal *goal) {
    *goal = purpose->goal;
    if (goal->part.type && !goal->equals) goal->part = rulec_part_at(job, entry, purpose->text);
    if (!goal->part.type) {
        const rulec_field *result = rulec_result_of(entry);
        goal->part = result->type->fields[result->type->count - 1];
        goal->part.offset += result->offset;
        /* A list with no bound comes back in a parameter instead. */
        const rulec_field *last = entry->parameter_count ? &entry->frame->fields[entry->parameter_count - 1] : NULL;
        if (last && strcmp(last->name, goal->part.name) == 0) goal->part.type = last->type;
    }
    const rulec_type *type = goal->part.type;
    if (!goal->equals && type->kind != RULEC_BOOL && type->kind != RULEC_INT && type->kind != RULEC_NUMBER) {
        rulec_misuse(job, "`--best` takes a number or a condition, but `%s` is of type `%s`", purpose->text,
                     type->name);
        if (type->kind == RULEC_ENUM && type->count)
            return rulec_hint(job, "name the outcome to play for: `--best \"%s == %s\"`", purpose->text,
                              type->folded[0]);
        if (type->kind == RULEC_OPTIONAL)
            return rulec_hint(job, "say what `nothing` counts as: `--best \"%s otherwise 0\"`", purpose->text);
        return rulec_hint(job, "name a field of it, or compare it with something");
    }
    const rulec_odds_program *program = host->hooks ? host->hooks->odds(host, entry->name) : host->odds;
    if (!program) return rulec_misuse(job, "this program was built without exact odds, which best play needs");
    Roll roll = {job, {0}};
    if (!rulec_visit_choosers(program, entry->name, note_chooser, &roll)) return rulec_fail_for_memory(job);
    return check_side(&roll, entry, goal->as) && check_side(&roll, entry, goal->against);
}

bool rulec_check_purpose_met(rulec_job *job, const rulec_purpose *purpose) {
    if (!purpose->is_solved || purpose->is_estimated) return true;
    const char *idle = purpose->goal.as && !purpose->has_chosen[RULEC_AIMS_HIGH]       ? purpose->goal.as
                       : purpose->goal.against && !purpose->has_chosen[RULEC_AIMS_LOW] ? purpose->goal.against
                                                                                       : NULL;
    if (idle) return rulec_misuse(job, "`%s` never chooses, in a game that starts so", idle);
    for (const Bar *bar = purpose->bars; bar < purpose->bars + purpose->bar_count; bar++) {
        if (bar->is_met) continue;
        rulec_misuse(job, "`--without` names `%s`, which is never an option of the side that plays for the goal",
                     bar->text);
        return rulec_hint(job, "write an option as a prompt shows it, or for one choice `\"START OF PROMPT=OPTION\"`");
    }
    return true;
}

double rulec_goal_in(const rulec_goal *goal, const void *frame, size_t offset) {
    const void *value = rulec_at(frame, offset);
    const rulec_number *number = value;
    if (goal->equals) return rulec_equal(goal->part.type, value, goal->equals);
    return goal->part.type->kind == RULEC_NUMBER ? (double)number->numerator / (double)number->denominator
                                                 : (double)rulec_load(goal->part.type, value);
}

/* Written in whole numbers, which no locale changes. */
const char *rulec_show_worth(rulec_job *job, bool is_chance, double worth) {
    double size = worth < 0 ? -worth : worth;
    int64_t steps = is_chance ? 10 : 1000, rounded = size < 1e15 ? (int64_t)(size * 1000 + 0.5) : 0;
    Buffer text = {.arena = &job->arena};
    if (size >= 1e15) {
        rulec_say_double(&text, worth);
    } else {
        buffer_printf(&text, "%s%" PRId64 ".%0*" PRId64 "%s", worth < 0 && rounded ? "-" : "", rounded / steps,
                      is_chance ? 1 : 3, rounded % steps, is_chance ? "%" : "");
    }
    return buffer_text(&text);
}

/* ---- Players ---- */

static rulec_status solve_for(rulec_player *player, rulec_planning planning, bool is_exact, rulec_fault *fault) {
    if (is_exact && !(planning.exact = player->exact = player->host->hooks->start_exact())) {
        *fault = (rulec_fault){.status = RULEC_NO_MEMORY, .message = "there is not enough memory"};
        return fault->status;
    }
    return rulec_strategy_plan(player->program, &player->question, &player->goal, planning, &player->strategy,
                               &player->findings, fault);
}

static bool caller_still_waits(void *caller, uint64_t work) {
    (void)work;
    return ((rulec_caller *)caller)->goes_on(caller);
}

rulec_status rulec_start_player(rulec_player *player, bool needs_all, bool may_estimate, rulec_fault *fault) {
    const rulec_request *request = player->request;
    if (request->caller && !player->question.progress) {
        player->question.progress = caller_still_waits;
        player->question.user = request->caller;
    }
    rulec_planning planning = {.needs_all = needs_all};
    planning.may_give_up = may_estimate && !request->memory_limit && !request->wants_charts;
    planning.is_hasty = planning.may_give_up && request->trials < TRIALS_WORTH_PATIENCE;
    rulec_status status = solve_for(player, planning, request->fractions, fault);
    if (player->findings.needs_fractions && player->host->hooks) status = solve_for(player, planning, true, fault);
    rulec_purpose *purpose = player->purpose;
    for (int aim = 0; aim < COUNT_OF(purpose->has_chosen); aim++)
        purpose->has_chosen[aim] |= player->findings.has_chosen[aim];
    purpose->is_solved |= status == RULEC_OK;
    bool estimates = may_estimate && (status == RULEC_NO_MEMORY || player->findings.needs_fractions);
    purpose->is_estimated |= estimates;
    return estimates ? RULEC_OK : status;
}

bool rulec_end_player(rulec_player *player) {
    rulec_strategy_free(player->strategy);
    bool sufficed = !player->exact || player->host->hooks->end_exact(player->exact);
    player->strategy = NULL;
    player->exact = NULL;
    return sufficed;
}
