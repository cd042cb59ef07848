#include "toolkit/service/play.h"

#include "runtime/choice.h"
#include "runtime/dice.h"
#include "runtime/text.h"
#include "toolkit/service/faces.h"
#include "toolkit/service/opponent.h"
#include "toolkit/service/ordinals.h"
#include "toolkit/service/show.h"
#include <stdio.h>
#include <string.h>

enum { MOST_EVENTS = 200000, EVENTS_BETWEEN_CHECKS = 1 << 16, FIRST_SCRATCH = 1 << 20, MOST_SCRATCH = 1 << 30 };

typedef struct {
    rulec_job *job;
    const rulec_request *request;
    rulec_play *play;
    const rulec_json *next_face, *next_choice;
    rulec_faces symbols; /* Of the die that is about to be rolled. */
    int32_t event_count, question_count;
    uint32_t events_heard;
    int32_t open_defaults; /* How many defaults of choices are being worked out, one inside another. */
    rulec_place call_site; /* Of the call that is about to start. */

    /* For best play. */
    rulec_opponent opponent; /* Its player is NULL where the defaults stand. */
    const char *worths;      /* Of the options of the choice that is being made, as a note. */
    rulec_words unsaid;      /* What the computer has chosen in secret. */
} Table;

static const char *json_of(rulec_job *job, const rulec_type *type, const void *value) {
    Buffer out = {.arena = &job->arena};
    rulec_say_json(&out, type, value);
    return buffer_text(&out);
}

/* The caller's answer. With none, the call is to stop at the prompt. */
static const rulec_json *ask_caller(Table *table, const rulec_prompt *prompt) {
    rulec_caller *caller = table->request->caller;
    const rulec_json *answer = caller && prompt ? caller->answer(caller, prompt, table->question_count++) : NULL;
    if (!answer) table->play->prompt = prompt;
    return answer;
}

static bool caller_goes_on(const Table *table) {
    static const rulec_fault fault = {.status = RULEC_STOPPED, .message = "the call was stopped"};
    rulec_caller *caller = table->request->caller;
    return !caller || caller->goes_on(caller) || rulec_fail_with(table->job, &fault);
}

/* ---- Dice ---- */

/* The number of the face with this label, or 0. A JSON number is never a label. */
static int32_t labelled_face(Table *table, const rulec_json *given) {
    const rulec_faces *symbols = &table->symbols;
    if (!symbols->count || given->kind == RULEC_JSON_NUMBER || table->job->failed) return 0;
    void *value = arena_array(&table->job->arena, 1, symbols->type->size);
    if (!value) return 0;
    if (rulec_read_json(table->job, given, symbols->type, value)) return rulec_find_face(symbols, value);
    rulec_clear_failure(table->job);
    return 0;
}

static int32_t scripted_face(rulec_context *context, int32_t sides, bool fudge) {
    Table *table = context->user;
    rulec_job *job = table->job;
    const rulec_json *next = table->next_face;
    const char *die = fudge ? "a dF" : arena_printf(&job->arena, "a d%d", sides);
    if (table->symbols.count) die = arena_printf(&job->arena, "`%s`", table->symbols.die);
    if (!next) {
        int32_t given = table->request->dice ? table->request->dice->count : 0;
        snprintf(context->fault.message, sizeof context->fault.message, "%s is rolled here, but only %d face%s given",
                 die, given, given == 1 ? " was" : "s were");
        return 0;
    }
    table->next_face = next->next;
    int32_t face = labelled_face(table, next);
    if (face || job->failed) return face;
    if (rulec_read_json(job, next, rulec_int_type(), &face)) {
        if (fudge ? face >= -1 && face <= 1 : face >= 1 && face <= sides) return fudge ? face + 2 : face;
    } else if (next->kind == RULEC_JSON_STRING) {
        rulec_clear_failure(job);
    } else {
        return rulec_locate_failure(job, "dice");
    }
    if (table->symbols.count)
        rulec_refuse_face(&table->symbols, next->text, &context->fault);
    else
        snprintf(context->fault.message, sizeof context->fault.message, "%s has no face %.80s", die, next->text);
    return 0;
}

static const rulec_prompt *prompt_for_die(Table *table, int32_t sides, bool fudge) {
    rulec_job *job = table->job;
    const rulec_faces *symbols = &table->symbols;
    rulec_prompt *prompt = arena_array(&job->arena, 1, sizeof *prompt);
    if (!prompt) return NULL;
    *prompt = (rulec_prompt){.sides = sides, .fudge = fudge};
    if (!symbols->count) return prompt;
    Buffer text = {.arena = &job->arena};
    buffer_printf(&text, "%s (", symbols->die);
    rulec_say_faces(&text, symbols);
    buffer_add(&text, ")");
    prompt->text = buffer_text(&text);
    for (int32_t face = 1; face <= symbols->count; face++)
        rulec_add_word(job, &prompt->options, rulec_show(job, symbols->type, rulec_face_at(symbols, face)));
    return prompt;
}

/* Each die is kept by its number, and also by what it shows. */
static void keep_die(Table *table, int32_t number) {
    rulec_play *play = table->play;
    const rulec_faces *symbols = &table->symbols;
    const char *comma = play->dice.length ? "," : "";
    buffer_printf(&play->dice, "%s%d", comma, number);
    buffer_add(&play->faces, comma);
    if (symbols->count)
        rulec_say_quoted(&play->faces, rulec_show(table->job, symbols->type, rulec_face_at(symbols, number)));
    else
        buffer_printf(&play->faces, "%d", number);
    play->dice_count++;
    play->has_symbols |= symbols->count > 0;
}

static int32_t roll(rulec_context *context, int32_t sides, bool fudge) {
    Table *table = context->user;
    int32_t face = 0;
    if (table->request->asks_dice && !table->next_face) {
        table->next_face = ask_caller(table, prompt_for_die(table, sides, fudge));
        if (table->next_face) face = scripted_face(context, sides, fudge);
    } else if (table->request->dice) {
        face = scripted_face(context, sides, fudge);
    } else {
        rulec_generator generator = rulec_generator_load(context);
        face = rulec_face(&generator, sides);
        rulec_generator_store(context, generator);
    }
    if (table->opponent.player) rulec_note_face(&table->opponent, face);
    if (face && table->request->keeps_dice) keep_die(table, fudge ? face - 2 : face);
    table->symbols.count = 0;
    return face;
}

/* ---- Choices ---- */

static const void *option_at(const rulec_choice *choice, int32_t place) {
    return rulec_nth(choice->options, choice->type->size, place);
}

static int32_t ordinal_at(const rulec_choice *choice, int32_t place) {
    const rulec_type *type = choice->type->kind == RULEC_OPTIONAL ? choice->type->item : choice->type;
    const void *unit = rulec_unit_in(choice->type, option_at(choice, place));
    const int32_t *ordinal = unit ? rulec_ordinal(type, unit) : NULL;
    return ordinal ? *ordinal % RULEC_ORDINAL_LIMIT : 0;
}

static const char *option_text(rulec_job *job, const rulec_choice *choice, int32_t place, bool brief) {
    Buffer text = {.arena = &job->arena};
    rulec_say_for_player(&text, choice->type, option_at(choice, place), brief);
    return buffer_text(&text);
}

/* An option as prompts and replays show it. A unit with more changes than can be read at a glance goes by its name,
 * unless another option has that name too. */
static const char *shown_option(rulec_job *job, const rulec_choice *choice, int32_t place) {
    enum { GLANCE = 60 };
    const char *full = option_text(job, choice, place, false);
    if (strlen(full) <= GLANCE || !rulec_unit_in(choice->type, option_at(choice, place))) return full;
    const char *name = option_text(job, choice, place, true);
    for (int32_t i = 0; i < choice->count; i++) {
        if (i != place && strcmp(name, option_text(job, choice, i, true)) == 0) return full;
    }
    return name;
}

/* As an answer, this gives that very option, even if another is equal to it. */
static const char *option_json(rulec_job *job, const rulec_choice *choice, int32_t place) {
    const char *json = json_of(job, choice->type, option_at(choice, place));
    int32_t ordinal = ordinal_at(choice, place);
    if (!ordinal || job->failed) return json;
    return arena_printf(&job->arena, "%.*s, \"" RULEC_ORDINAL_KEY "\": %d}", (int)strlen(json) - 1, json, ordinal);
}

/* The option that an answer gives as a value, or as a prompt shows it; or -1. */
static int32_t find_answer(rulec_job *job, const rulec_choice *choice, const rulec_json *answer) {
    void *value = arena_array(&job->arena, 1, choice->type->size);
    int32_t place = value && rulec_read_json(job, answer, choice->type, value) ? rulec_find_option(choice, value) : -1;
    const rulec_json *ordinal = answer->kind == RULEC_JSON_OBJECT ? rulec_json_member(answer, RULEC_ORDINAL_KEY) : NULL;
    for (int32_t i = place; ordinal && i >= 0 && i < choice->count; i++) {
        bool has_ordinal = strcmp(ordinal->text, arena_printf(&job->arena, "%d", ordinal_at(choice, i))) == 0;
        if (has_ordinal && rulec_equal(choice->type, option_at(choice, i), value)) return i;
    }
    if (place >= 0 || answer->kind != RULEC_JSON_STRING) return place;
    rulec_clear_failure(job);
    const char *wanted = rulec_folded(job, answer->text);
    int32_t matches = 0;
    for (int32_t i = 0; i < choice->count; i++) {
        if (strcmp(wanted, rulec_folded(job, option_text(job, choice, i, true))) != 0 &&
            strcmp(wanted, rulec_folded(job, option_text(job, choice, i, false))) != 0)
            continue;
        place = i;
        matches++;
    }
    return matches == 1 ? place : -1;
}

static rulec_prompt *prompt_for(rulec_job *job, const rulec_choice *choice) {
    rulec_prompt *prompt = arena_array(&job->arena, 1, sizeof *prompt);
    if (!prompt) return NULL;
    Buffer text = {.arena = &job->arena};
    rulec_say_message(&text, &choice->prompt, choice->prompt.count);
    rulec_kind kind = (choice->type->kind == RULEC_OPTIONAL ? choice->type->item : choice->type)->kind;
    prompt->text = buffer_text(&text);
    prompt->standing = choice->standing;
    if (choice->by.type) prompt->by = rulec_show(job, choice->by.type, choice->by.data);
    prompt->is_secret = choice->secret;
    prompt->numeric = kind == RULEC_INT || kind == RULEC_NUMBER || kind == RULEC_HEX;
    for (int32_t i = 0; i < choice->count; i++) {
        rulec_add_word(job, &prompt->options, shown_option(job, choice, i));
        rulec_add_word(job, &prompt->options_json, option_json(job, choice, i));
    }
    return prompt;
}

static int32_t scripted_option(rulec_context *context, const rulec_choice *choice, const rulec_json *answer) {
    rulec_job *job = ((Table *)context->user)->job;
    if (strcmp(answer->text, "default") == 0) return choice->standing;
    if (job->failed) return -1;
    int32_t place = find_answer(job, choice, answer);
    if (place >= 0) return place;
    rulec_clear_failure(job);

    const rulec_prompt *prompt = prompt_for(job, choice);
    Buffer written = {.arena = &job->arena};
    rulec_json_write(&written, answer);
    const char *shown = answer->kind == RULEC_JSON_STRING ? answer->text : buffer_text(&written);
    if (!prompt) return -1;
    const char *message = arena_printf(&job->arena, "`%s` is no answer to \"%s\"", shown, prompt->text);
    rulec_text text = rulec_text_start(context->fault.message, sizeof context->fault.message, RULEC_ODD_R);
    rulec_text_add(&text, message);
    rulec_text_end(&text);
    rulec_hint_among(job, shown, prompt->options, "the options are");
    return -1;
}

static void keep_choice(const Table *table, const rulec_choice *choice, int32_t place) {
    rulec_add_word(table->job, &table->play->choices, shown_option(table->job, choice, place));
    rulec_add_word(table->job, &table->play->choices_json, option_json(table->job, choice, place));
}

static int32_t choose(rulec_context *context, const rulec_choice *choice) {
    Table *table = context->user;
    const rulec_json *answer = table->next_choice;
    if (!answer && table->request->asks_choices && !(answer = ask_caller(table, prompt_for(table->job, choice))))
        return -1;
    if (!answer) return choice->standing;
    table->next_choice = answer->next;
    int32_t place = scripted_option(context, choice, answer);
    if (place >= 0) keep_choice(table, choice, place);
    return place;
}

/* ---- Best play. Every choice is kept, so that the script of a later run can cover them all. ---- */

static const char *worths_of(const Table *table, const rulec_choice *choice, const rulec_advice *advice) {
    rulec_job *job = table->job;
    bool is_chance = rulec_goal_is_chance(&table->opponent.player->goal);
    Buffer text = {.arena = &job->arena};
    for (int32_t i = 0; i < choice->count; i++) {
        if (!advice[i].is_weighed) continue;
        buffer_printf(&text, "%s%s is worth %s", text.length ? "; " : "", shown_option(job, choice, i),
                      rulec_show_worth(job, is_chance, advice[i].worth));
        if (advice[i].share > 0 && advice[i].share < 1)
            buffer_printf(&text, ", and taken %s of the time", rulec_show_worth(job, true, advice[i].share));
    }
    return text.length ? buffer_text(&text) : NULL;
}

/* A person is told what the computer has chosen; if that is secret, only after answering it. */
static void tell_person(Table *table, const rulec_choice *choice, bool is_computers, int32_t place) {
    rulec_job *job = table->job;
    const rulec_prompt *prompt = is_computers ? prompt_for(job, choice) : NULL;
    if (prompt) {
        rulec_add_word(job, &table->unsaid,
                       arena_printf(&job->arena, "%s: %s — %s", prompt->by ? prompt->by : "the computer", prompt->text,
                                    shown_option(job, choice, place)));
    }
    if (table->opponent.hidden) return;
    for (int32_t i = 0; i < table->unsaid.count; i++) rulec_add_word(job, &table->play->notes, table->unsaid.items[i]);
    table->unsaid.count = 0;
}

static int32_t choose_at_best(rulec_context *context, const rulec_choice *choice) {
    Table *table = context->user;
    rulec_job *job = table->job;
    const rulec_request *request = table->request;
    if (!table->next_choice && !caller_goes_on(table)) return -1;
    rulec_aim aim = RULEC_AIMS_NOWHERE;
    rulec_fault fault;
    bool is_clear = rulec_aim_at(&table->opponent, choice, &aim, &fault), is_scripted = table->next_choice != NULL;
    bool is_asked = request->asks_choices && (aim != RULEC_AIMS_HIGH || request->asks_with_advice);
    bool is_weighed =
        is_clear && aim != RULEC_AIMS_NOWHERE && (!is_scripted || request->explains || request->lists_events);
    rulec_advice *advice = is_weighed ? arena_array(&job->arena, (size_t)choice->count, sizeof *advice) : NULL;
    int32_t place = advice ? rulec_consider(&table->opponent, choice, aim, advice, &fault) : choice->standing;
    if (!is_clear || place < 0) rulec_fail_with(job, &fault);
    if (!is_clear) job->misused = true;
    if (job->failed) return -1;
    if (is_asked && !is_scripted) {
        rulec_prompt *prompt = prompt_for(job, choice);
        if (prompt) prompt->advice = advice;
        if (prompt) prompt->best = place;
        if (prompt && advice) prompt->worths = worths_of(table, choice, advice);
        table->next_choice = ask_caller(table, prompt);
        if (!table->next_choice) return -1;
        is_scripted = true;
    }
    if (!is_scripted) keep_choice(table, choice, place);
    if (is_scripted && (place = choose(context, choice)) < 0) return -1;
    rulec_note_answer(&table->opponent, choice, aim, place);
    if (request->asks_choices && !request->watches) tell_person(table, choice, !is_asked, place);
    table->worths = advice ? worths_of(table, choice, advice) : NULL;
    return place;
}

/* ---- The call ---- */

static int32_t choose_in_view(rulec_context *context, const rulec_choice *choice) {
    Table *table = context->user;
    rulec_play *play = table->play;
    int32_t place = (table->opponent.player ? choose_at_best : choose)(context, choice);
    if (place >= 0) rulec_watch_answer(play->watch, choice, shown_option(table->job, choice, place));
    if (play->prompt) rulec_watch_question(play->watch, choice);
    return place;
}

/* How a default was found is no part of the battle, but its dice must be entered, and its words were said. */
static bool is_explained(const Table *table, rulec_event_kind kind) {
    bool is_public = kind == RULEC_EVENT_FACES || kind == RULEC_EVENT_DIE || kind == RULEC_EVENT_ROLL ||
                     kind == RULEC_EVENT_NOTE || kind == RULEC_EVENT_CHOICE;
    return table->play->account && (table->open_defaults == 0 || is_public);
}

static void note_call(Table *table, const rulec_event *event) {
    if (strcmp(event->text, RULEC_DEFAULT_STARTS) == 0)
        table->open_defaults++;
    else if (strcmp(event->text, RULEC_DEFAULT_ENDS) == 0)
        table->open_defaults--;
    else
        table->call_site = event->place;
}

static void trace(rulec_context *context, const rulec_event *event) {
    Table *table = context->user;
    rulec_play *play = table->play;
    if (++table->events_heard % EVENTS_BETWEEN_CHECKS == 0 && !caller_goes_on(table))
        context->step_limit = context->steps; /* The next lap of a loop fails. */
    if (event->kind == RULEC_EVENT_FACES) rulec_keep_faces(&table->symbols, event);
    bool is_note = event->kind == RULEC_EVENT_NOTE && table->request->keeps_notes;
    if (!is_note && !play->account && !play->watch && !table->request->lists_events) return;
    /* A call's own events lie in what is called, but it reads best as part of the line that made it. */
    rulec_event placed = *event;
    if (table->call_site.file) placed.place = table->call_site;
    table->call_site.file = NULL;
    if (event->kind == RULEC_EVENT_CALL) {
        note_call(table, event);
        return;
    }
    if (play->watch && !is_note && !table->open_defaults) rulec_watch_event(play->watch, event);
    if (!is_note && !is_explained(table, event->kind) && !table->request->lists_events) return;
    event = &placed;
    play->cut_short = table->event_count == MOST_EVENTS;
    if (play->cut_short) return;
    table->event_count++;
    if (is_note) {
        Buffer note = {.arena = &table->job->arena};
        rulec_say_message(&note, event, event->count);
        rulec_add_word(table->job, &play->notes, buffer_text(&note));
        if (play->watch) rulec_watch_event(play->watch, event);
    }
    if (is_explained(table, event->kind)) rulec_account_add(play->account, event);
    if (table->request->lists_events) rulec_say_event(&play->events, event);
    if (event->kind != RULEC_EVENT_CHOICE || !table->worths) return;
    static const rulec_type text_type = {.kind = RULEC_TEXT, .name = "text", .size = sizeof(rulec_string)};
    rulec_event note = {
        RULEC_EVENT_NOTE, event->place, "{}", &(rulec_value){&text_type, (const void *)&table->worths}, 1,
        .secret = false};
    if (play->account) rulec_account_add(play->account, &note);
    if (table->request->lists_events) rulec_say_event(&play->events, &note);
}

static bool check_all_used(const Table *table, const rulec_json *next, rulec_status status, const char *what) {
    int32_t left = 0;
    for (; next; next = next->next) left++;
    if (!left) return true;
    rulec_fail(table->job, "`%s` ended with %d %s%s left over", table->play->entry->name, left, what,
               left == 1 ? "" : "s");
    table->job->fault.status = status;
    return false;
}

/* Gives RULEC_NO_MEMORY, without failing the job, if it needs more scratch. */
static rulec_status play_with(rulec_job *job, const rulec_request *request, size_t scratch_size, rulec_play *play) {
    const rulec_entry *entry = play->entry;
    *play = (rulec_play){.entry = entry,
                         .before = play->before,
                         .dice.arena = &job->arena,
                         .faces.arena = &job->arena,
                         .events.arena = &job->arena};
    play->after = arena_array(&job->arena, 1, entry->frame->size);
    if (request->explains) play->account = rulec_account_start(job);
    Table table = {.job = job, .request = request, .play = play, .symbols.items.arena = &job->arena};
    if (request->dice) table.next_face = request->dice->first;
    if (request->choices) table.next_choice = request->choices->first;

    rulec_context context;
    rulec_start(&context, request->seed);
    context.user = &table;
    context.scratch = arena_array(&job->arena, scratch_size, 1);
    context.scratch_size = scratch_size;
    if (request->step_limit) context.step_limit = request->step_limit;
    if (request->dice || request->asks_dice || request->keeps_dice) context.roll = roll;
    if (request->choices || request->asks_choices) context.choose = choose;
    if (request->player) {
        table.opponent = (rulec_opponent){.player = request->player, .seed = request->seed};
        context.roll = roll;
        context.choose = choose_at_best;
        if (!request->player->strategy) play->playouts = request->playouts ? request->playouts : RULEC_USUAL_PLAYOUTS;
    }
    if (context.roll || request->explains || request->lists_events || request->keeps_notes) context.trace = trace;
    if (job->failed) return RULEC_NO_MEMORY;

    memcpy(play->after, play->before, entry->frame->size);
    if (request->watches) play->watch = rulec_watch_start(job, entry, play->after);
    if (play->watch) context.choose = choose_in_view;
    rulec_status status = entry->call(&context, entry, play->after);
    rulec_free_opponent(&table.opponent);
    if (play->prompt) return RULEC_OK;
    if (status == RULEC_OK && check_all_used(&table, table.next_face, RULEC_BAD_DICE, "face"))
        check_all_used(&table, table.next_choice, RULEC_BAD_CHOICE, "choice");
    if (status != RULEC_OK && (status != RULEC_NO_MEMORY || scratch_size == MOST_SCRATCH))
        rulec_fail_with(job, &context.fault);
    return status;
}

bool rulec_run(rulec_job *job, const rulec_request *request, rulec_play *play) {
    *play = (rulec_play){.entry = rulec_find_entry(job, request->name)};
    if (play->entry) play->before = rulec_read_arguments(job, request, play->entry, (rulec_words){0});
    if (!job->failed) rulec_give_ordinals(job, play->entry->frame, (void *)play->before);
    rulec_request played = *request;
    if (!played.player && !job->failed) played.player = rulec_player_for(job, request);
    /* A call is the same each time, so one that needs more room can simply start again. */
    for (size_t scratch_size = FIRST_SCRATCH; !job->failed; scratch_size *= 32)
        if (play_with(job, &played, scratch_size, play) != RULEC_NO_MEMORY) break;
    if (played.player != request->player && !rulec_end_player(played.player)) rulec_fail_for_memory(job);
    return !job->failed;
}

/* ---- As JSON ---- */

void rulec_outcome_members(Buffer *out, const rulec_play *play) {
    const rulec_field *result = rulec_result_of(play->entry), *fields = play->entry->frame->fields;
    if (result) {
        rulec_say_key(out, "result");
        rulec_say_json(out, result->type, rulec_at(play->after, result->offset));
    }
    for (int32_t i = 0; i < play->entry->parameter_count; i++) {
        if (!fields[i].changes) continue;
        rulec_say_key(out, fields[i].name);
        rulec_say_json(out, fields[i].type, rulec_at(play->after, fields[i].offset));
    }
}

void rulec_trace_members(Buffer *out, const rulec_request *request, rulec_play *play) {
    rulec_text_member(out, "seed", request->dice ? NULL : arena_printf(out->arena, "%" PRIu64, request->seed));
    rulec_say_key(out, "dice");
    buffer_printf(out, "[%s]", buffer_text(&play->dice));
    if (play->has_symbols) {
        rulec_say_key(out, "faces");
        buffer_printf(out, "[%s]", buffer_text(&play->faces));
    }
    rulec_open_member(out, "choices", "[");
    for (int32_t i = 0; i < play->choices_json.count; i++) rulec_open_item(out, play->choices_json.items[i]);
    buffer_add(out, "]");
    if (request->lists_events) {
        rulec_say_key(out, "events");
        buffer_printf(out, "[%s]", buffer_text(&play->events));
    }
    if (play->cut_short) rulec_flag_member(out, "cut_short", true);
}
