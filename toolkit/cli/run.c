/* run.c: the `run` command: prompts, the battle log or its explanation, and the outcome. */
#include "runtime/dice.h"
#include "toolkit/cli/best.h"
#include "toolkit/cli/console.h"
#include "toolkit/cli/line.h"
#include "toolkit/cli/replace.h"
#include "toolkit/cli/save.h"
#include "toolkit/plot/plot_board.h"
#include "toolkit/service/opponent.h"
#include "toolkit/service/play.h"
#include "toolkit/service/show.h"
#include <string.h>

/* ---- Prompts. They go to standard error, so that the outcome can still be saved. ---- */

typedef struct {
    rulec_job *job;
    rulec_context generator; /* For the dice that the players leave to us. */
    int32_t notes_shown;
} Asker;

/* A script with one more item at its end. */
static const rulec_json *extended(rulec_job *job, const rulec_json *script, const rulec_json *item) {
    int32_t count = script ? script->count : 0;
    rulec_json *array = arena_array(&job->arena, (size_t)count + 2, sizeof *array);
    if (!array || !item) return script;
    *array = (rulec_json){.kind = RULEC_JSON_ARRAY, .count = count + 1, .first = array + 1};
    const rulec_json *old = script ? script->first : NULL;
    for (int32_t i = 1; i <= count; i++, old = old->next) {
        array[i] = *old;
        array[i].next = &array[i + 1];
    }
    array[count + 1] = *item;
    return array;
}

/* NULL once the input has ended. */
static const char *read_reply(rulec_job *job, const char *prompt) {
    Buffer reply = {.arena = &job->arena};
    rulec_write_text(stderr, prompt);
    if (rulec_read_line(&reply)) return rulec_trim(job, buffer_text(&reply), reply.length);
    fputs("\n", stderr);
    return NULL;
}

static int32_t exact_option(rulec_job *job, const rulec_prompt *prompt, const char *reply) {
    const char *wanted = rulec_folded(job, reply);
    for (int32_t i = 0; i < prompt->options.count; i++)
        if (strcmp(rulec_folded(job, prompt->options.items[i]), wanted) == 0) return i;
    return -1;
}

/* An option in full; else its number in the list, yes or no, or a start that only it has. -1 for none of these. */
static int32_t match_reply(rulec_job *job, const rulec_prompt *prompt, const char *reply) {
    const char *wanted = rulec_folded(job, reply);
    int32_t found = exact_option(job, prompt, reply), matches = 0;
    if (found >= 0) return found;
    for (int32_t i = 0; i < prompt->options.count && !prompt->numeric; i++) {
        const char *option = rulec_folded(job, prompt->options.items[i]), *json = prompt->options_json.items[i];
        const char *synonym = strcmp(json, "true") == 0 ? "yes" : "";
        if (strcmp(json, "false") == 0) synonym = "no";
        if (strcmp(arena_printf(&job->arena, "%d", i + 1), wanted) == 0) return i;
        if (strncmp(option, wanted, strlen(wanted)) != 0 && strncmp(synonym, wanted, strlen(wanted)) != 0) continue;
        found = i;
        matches++;
    }
    return matches == 1 ? found : -1;
}

static int32_t ask_face(Asker *asker, const rulec_prompt *prompt) {
    rulec_job *job = asker->job;
    int32_t low = prompt->fudge ? -1 : 1, high = prompt->fudge ? 1 : prompt->sides, face = 0;
    const char *die = prompt->fudge ? "dF" : arena_printf(&job->arena, "d%d", prompt->sides), *reply;
    const char *question =
        arena_printf(&job->arena, prompt->text ? "Take from %s" : "Roll a %s", prompt->text ? prompt->text : die);
    question = arena_printf(&job->arena, "%s [Enter rolls it for you]: ", question);
    while (!job->failed && (reply = read_reply(job, question)) && *reply) {
        if (prompt->text && (face = exact_option(job, prompt, reply) + 1)) return face;
        if (rulec_read_text(job, reply, rulec_int_type(), &face) && face >= low && face <= high) return face;
        rulec_clear_failure(job);
        if (prompt->text)
            fputs("That is not one of them.\n", stderr);
        else
            fprintf(stderr, "A %s shows %d to %d.\n", die, low, high);
    }
    rulec_generator generator = rulec_generator_load(&asker->generator);
    face = rulec_face(&generator, prompt->sides) + low - 1;
    rulec_generator_store(&asker->generator, generator);
    if (prompt->text)
        rulec_write_text(stderr, arena_printf(&job->arena, "It is %s\n", prompt->options.items[face - 1]));
    else
        fprintf(stderr, "%s rolls %d\n", die, face);
    return face;
}

static int32_t ask_option(rulec_job *job, const rulec_prompt *prompt, bool explains) {
    Buffer menu = {.arena = &job->arena};
    if (prompt->by) buffer_printf(&menu, "%s%s: ", prompt->by, prompt->is_secret ? ", in secret" : "");
    buffer_printf(&menu, "%s\n", prompt->text);
    for (int32_t i = 0; i < prompt->options.count; i++) {
        if (prompt->numeric)
            buffer_printf(&menu, "%s%s%s", i ? ", " : "  ", prompt->options.items[i],
                          i == prompt->options.count - 1 ? "\n" : "");
        else
            buffer_printf(&menu, "  %d) %s\n", i + 1, prompt->options.items[i]);
    }
    if (explains && prompt->worths) buffer_printf(&menu, "  (%s)\n", prompt->worths);
    if (job->failed) return prompt->standing;
    rulec_write_text(stderr, buffer_text(&menu));
    const char *question =
                   arena_printf(&job->arena, "Your choice [Enter for %s]: ", prompt->options.items[prompt->standing]),
               *reply;
    while (!job->failed && (reply = read_reply(job, question)) && *reply) {
        int32_t place = match_reply(job, prompt, reply);
        if (place >= 0) return place;
        fputs("That is not one of the options.\n", stderr);
    }
    return prompt->standing;
}

static void show_new_notes(Asker *asker, const rulec_play *play) {
    for (; asker->notes_shown < play->notes.count; asker->notes_shown++)
        rulec_write_text(stderr, arena_printf(&asker->job->arena, "%s\n", play->notes.items[asker->notes_shown]));
}

static void add_to_choices(rulec_job *job, rulec_request *request, const char *option) {
    /* Labels match in any case, but only `default` itself means the default. */
    option = strcmp(option, "\"default\"") == 0 ? "\"Default\"" : arena_printf(&job->arena, "%s", option);
    request->choices = extended(job, request->choices, rulec_json_read(job, option, "an option", NULL));
}

/* Each answer joins the script, and the call is played again from its start. */
static bool ask_until_done(Asker *asker, rulec_request *request, rulec_play *play) {
    rulec_job *job = asker->job;
    rulec_seed(&asker->generator, request->seed);
    for (bool waiting = request->asks_choices; waiting && !job->failed;) {
        rulec_job attempt = rulec_job_start(job->host);
        waiting = rulec_run(&attempt, request, play) && play->prompt;
        if (waiting) show_new_notes(asker, play);
        if (waiting && play->prompt->sides) {
            const char *face = arena_printf(&job->arena, "%d", ask_face(asker, play->prompt));
            request->dice = extended(job, request->dice, rulec_json_read(job, face, "a face", NULL));
        } else if (waiting) {
            /* The computer's choices since the last prompt come first. */
            for (int32_t i = request->choices ? request->choices->count : 0; i < play->choices_json.count; i++)
                add_to_choices(job, request, play->choices_json.items[i]);
            add_to_choices(job, request,
                           play->prompt->options_json.items[ask_option(job, play->prompt, request->explains)]);
        }
        rulec_job_end(&attempt);
    }
    return rulec_run(job, request, play);
}

/* The game is solved once, for all the runs that prompts take. */
static bool ready_opponent(rulec_job *job, rulec_command_line *line) {
    rulec_player *player = line->request.player = rulec_player_for(job, &line->request);
    rulec_play_report *play = NULL;
    rulec_fault fault;
    Buffer notes = {.arena = &job->arena};
    if (!player || job->failed) return !job->failed;
    if (rulec_report_play(job, player, &play, &fault) != RULEC_OK) return rulec_fail_with(job, &fault);
    if (line->chart && !rulec_write_charts(&notes, line->chart, play)) return false;
    if (play->playouts) rulec_say_estimated(&notes, line->program, play->playouts);
    rulec_write_text(stderr, buffer_text(&notes));
    return true;
}

/* ---- The outcome ---- */

/* On one line if it fits, and otherwise with a line for each part. */
static void say_part(Buffer *out, const char *lead, const rulec_type *type, const void *value, int indent) {
    rulec_job *job = job_of(out);
    const char *text = rulec_show(job, type, value);
    bool is_list = type->kind == RULEC_LIST || type->kind == RULEC_BOUNDED;
    bool has_lines = (type->kind == RULEC_RECORD && !type->key) || (is_list && type->item->kind == RULEC_RECORD);
    buffer_repeat(out, " ", indent);
    if (!has_lines || indent + rulec_width(lead) + rulec_width(text) <= PAGE_WIDTH) {
        buffer_printf(out, "%s%s", lead, text);
        return;
    }
    buffer_printf(out, "%s%s%s", lead, is_list ? "" : type->name, is_list ? "[" : "(");
    for (int32_t i = 0; i < (is_list ? rulec_count(type, value) : type->count); i++) {
        buffer_add(out, i ? ",\n" : "\n");
        if (is_list) {
            say_part(out, "", type->item, rulec_item(type, value, i), indent + 2);
        } else {
            const rulec_field *field = &type->fields[i];
            say_part(out, arena_printf(&job->arena, "%s: ", field->name), field->type, rulec_at(value, field->offset),
                     indent + 2);
        }
    }
    buffer_add(out, "\n");
    buffer_repeat(out, " ", indent);
    buffer_add(out, is_list ? "]" : ")");
}

/* A result that stands alone needs no name. `var` parameters that are saved need no saying. */
static void say_outcome(Buffer *out, const rulec_play *play, bool is_saved) {
    const rulec_field *fields = play->entry->frame->fields, *result = rulec_result_of(play->entry);
    bool is_alone = out->length == 0;
    for (int32_t i = 0; i < play->entry->parameter_count; i++) is_alone &= !fields[i].changes;
    if (out->length && (result || !is_saved)) buffer_add(out, "\n");
    if (result) {
        say_part(out, is_alone ? "" : "result = ", result->type, rulec_at(play->after, result->offset), 0);
        buffer_add(out, "\n");
    }
    for (const rulec_field *field = fields; field < fields + play->entry->parameter_count; field++) {
        if (!field->changes || is_saved) continue;
        say_part(out, arena_printf(out->arena, "%s = ", field->name), field->type, rulec_at(play->after, field->offset),
                 0);
        buffer_add(out, "\n");
    }
}

/* As one word for a shell. */
static void say_choices(Buffer *out, rulec_words choices) {
    Buffer list = {.arena = out->arena};
    for (int32_t i = 0; i < choices.count; i++) {
        const char *choice = choices.items[i];
        rulec_words parts = {0};
        rulec_split(job_of(out), choice, &parts);
        buffer_printf(&list, parts.count > 1 || strcmp(choice, "default") == 0 ? "%s\"%s\"" : "%s%s", i ? "," : "",
                      choice);
    }
    const char *text = buffer_text(&list);
    bool is_plain = !text[strcspn(text, " \t\n\"'\\$`!#&*;<>?|~()[]{}")];
    buffer_add(out, is_plain ? "" : "'");
    for (; *text; text++) buffer_printf(out, *text == '\'' ? "'\\'%c" : "%c", *text);
    buffer_add(out, is_plain ? "" : "'");
}

static void say_replay(Buffer *out, const rulec_request *request, rulec_play *play) {
    bool is_seeded = !request->dice && play->dice.length;
    if (!play->dice.length && !play->choices.count) return;
    buffer_add(out, "\nTo replay:");
    if (play->choices.count) {
        buffer_add(out, " --choices ");
        say_choices(out, play->choices);
        if (is_seeded) buffer_add(out, " with");
    }
    if (is_seeded) buffer_printf(out, " --seed %" PRIu64 " or", request->seed);
    if (play->dice.length) buffer_printf(out, " --dice %s", buffer_text(&play->dice));
    buffer_add(out, "\n");
}

/* After a fault, what led up to it. */
static void say_play(Buffer *out, const rulec_command_line *line, rulec_play *play, int32_t notes_shown) {
    const rulec_request *request = &line->request;
    if (play->account) rulec_say_account(out, play->account, request->title, (int32_t)request->depth);
    for (int32_t i = notes_shown; !play->account && i < play->notes.count; i++)
        buffer_printf(out, "%s\n", play->notes.items[i]);
    if (play->cut_short) buffer_add(out, "(The rest is too long to show.)\n");
    if (!job_of(out)->failed) say_outcome(out, play, line->save != NULL);
    if (play->account || request->asks_choices) say_replay(out, request, play);
}

static void say_play_as_json(Buffer *out, const rulec_request *request, rulec_play *play) {
    buffer_add(out, "{");
    rulec_outcome_members(out, play);
    if (request->lists_events) {
        const rulec_field *namesake = rulec_parameter_at(play->entry, "trace");
        rulec_open_member(out, namesake && namesake->changes ? "$trace" : "trace", "{");
        rulec_trace_members(out, request, play);
        buffer_add(out, "}");
    }
    buffer_add(out, "}\n");
}

static void hint_at_remedy(rulec_job *job) {
    if (job->fault.status == RULEC_TOO_MANY_STEPS)
        rulec_hint(job, "look for a loop that cannot end; or if it is only long, raise `--step-limit`");
    if (job->fault.status == RULEC_BAD_DICE)
        rulec_hint(job, "`--dice` takes one face for each die, in the order rolled; `--explain` shows where they went");
}

/* The state is only prepared, so that a turn is played once its log is out, or not at all. */
static bool write_files(rulec_job *job, const rulec_command_line *line, const rulec_play *play,
                        rulec_replacement *state) {
    Buffer plot = {.arena = &job->arena}, saved = {.arena = &job->arena};
    if (line->save) {
        rulec_say_state(&saved, &line->request, play);
        if (!rulec_prepare_replacement(line->save, &saved, state)) return false;
    }
    return !line->plot ||
           (rulec_plot_board(&plot, play->entry, play->before, play->after) && rulec_write_file(line->plot, &plot));
}

bool rulec_execute_run(rulec_job *job, rulec_command_line *line) {
    rulec_request *request = &line->request;
    request->keeps_dice = line->explain || request->asks_choices;
    request->explains = line->explain && !line->json;
    request->lists_events = line->explain && line->json;
    request->keeps_notes = request->asks_choices || (!line->explain && !line->json);

    if (line->save && !rulec_check_save_path(job, line->save)) return false;

    Asker asker = {.job = job};
    rulec_play play = {.before = NULL};
    bool ended = ready_opponent(job, line) && ask_until_done(&asker, request, &play);
    if (request->player && !rulec_end_player(request->player)) ended = rulec_fail_for_memory(job);
    if (!play.before) return false;
    bool will_say_seed = !line->json && request->keeps_dice;
    if (play.entry->rolls && !line->seed && !request->dice && !will_say_seed)
        fprintf(stderr, "seed %" PRIu64 "\n", request->seed);
    if (!ended) hint_at_remedy(job);
    rulec_replacement state = {0};
    if (ended && !write_files(job, line, &play, &state)) return rulec_finish_replacement(job, &state);

    Buffer out = {.arena = &job->arena};
    if (line->json && ended) {
        say_play_as_json(&out, request, &play);
        rulec_write_data(&out);
    } else if (!line->json && (ended || line->explain)) {
        say_play(&out, line, &play, line->save ? 0 : asker.notes_shown);
        if (!ended || !job->failed) rulec_write_text(stdout, buffer_text(&out));
    }
    if (state.spare && rulec_lost_output())
        rulec_fail(job, "`%s` is left as it was, since the log could not be written", line->save);
    return rulec_finish_replacement(job, &state);
}
