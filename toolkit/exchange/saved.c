#include "toolkit/exchange/saved.h"

#include "toolkit/service/show.h"
#include <string.h>

const char *rulec_save_run(rulec_job *job, const rulec_json *object, const rulec_answering *answering) {
    const rulec_request *request = &answering->request;
    const rulec_play *play = &answering->play;
    /* A script that has not run out stays as it is. */
    bool has_new_dice = request->asks_dice && play->dice_count > (request->dice ? request->dice->count : 0);
    bool has_new_choices = play->choices_json.count > (request->choices ? request->choices->count : 0);
    Buffer out = {.arena = &job->arena};
    buffer_add(&out, "{");
    rulec_text_member(&out, "hash", job->host->ruleset->hash);
    rulec_open_member(&out, "request", "{");
    for (const rulec_json *member = object->first; member; member = member->next) {
        if (strcmp(member->key, "seed") == 0 || (has_new_dice && strcmp(member->key, "dice") == 0) ||
            (has_new_choices && strcmp(member->key, "choices") == 0))
            continue;
        rulec_say_key(&out, member->key);
        rulec_json_write(&out, member);
    }
    rulec_text_member(&out, "seed", arena_printf(&job->arena, "%" PRIu64, request->seed));
    if (has_new_dice) {
        rulec_say_key(&out, "dice");
        buffer_printf(&out, "[%s]", buffer_text(&play->dice));
    }
    if (has_new_choices) rulec_words_member(&out, "choices", play->choices_json, false);
    buffer_add(&out, "}}");
    return buffer_text(&out);
}

static bool has_text(const rulec_json *object, const char *key, const char *text) {
    const rulec_json *member = rulec_json_member(object, key);
    return member && member->kind == RULEC_JSON_STRING && strcmp(member->text, text) == 0;
}

const rulec_json *rulec_open_saved_run(rulec_job *job, const char *text, const rulec_entry *entry) {
    const rulec_json *saved = rulec_json_read(job, text, "what was saved", NULL);
    const rulec_json *request = rulec_json_member(saved, "request");
    if (!has_text(request, "command", "run") || !has_text(request, "name", entry->name)) {
        rulec_fail(job, "this is not a saved run of `%s`", entry->name);
    } else if (!has_text(saved, "hash", job->host->ruleset->hash)) {
        rulec_fail(job, "this run was saved under other rules, so it might not go the same way again");
        rulec_hint(job, "finish it with the package that saved it");
    }
    return job->failed ? NULL : request;
}
