/* events.c: trace events as JSON objects, whose keys say what each value is. */
#include "toolkit/service/explain.h"

#include "toolkit/service/show.h"

static void value_member(Buffer *out, const char *key, rulec_value value) {
    rulec_say_key(out, key);
    rulec_say_json(out, value.type, value.data);
}

/* A board would swamp the trace, so it is only mentioned. */
static void values_member(Buffer *out, const char *key, const rulec_value *values, int32_t count) {
    rulec_open_member(out, key, "[");
    for (int32_t i = 0; i < count; i++) {
        rulec_say_comma(out);
        if (values[i].type->kind == RULEC_MAP || values[i].type->kind == RULEC_EDGES)
            rulec_say_quoted(out, rulec_show(job_of(out), values[i].type, values[i].data));
        else
            rulec_say_json(out, values[i].type, values[i].data);
    }
    buffer_add(out, "]");
}

/* The event's text has the key `text`. Its last values have the keys in `last`, and any before them are `leading`. */
static const struct {
    const char *kind, *text, *leading, *last[3];
    int32_t last_count;
} shapes[] = {
    [RULEC_EVENT_ENTER] = {"enter", "name", "arguments", {NULL}, 0},
    [RULEC_EVENT_LEAVE] = {"leave", "name", NULL, {"result"}, 1},
    [RULEC_EVENT_DIE] = {"die", NULL, NULL, {"sides", "face"}, 2},
    [RULEC_EVENT_ROLL] = {"roll", NULL, NULL, {"dice", "total"}, 2},
    [RULEC_EVENT_ADD] = {"add", "label", NULL, {"amount"}, 1},
    [RULEC_EVENT_MULTIPLY] = {"multiply", "label", NULL, {"amount"}, 1},
    [RULEC_EVENT_AT_LEAST] = {"at_least", "label", NULL, {"amount"}, 1},
    [RULEC_EVENT_AT_MOST] = {"at_most", "label", NULL, {"amount"}, 1},
    [RULEC_EVENT_IGNORE] = {"ignore", "label", NULL, {NULL}, 0},
    [RULEC_EVENT_ROW] = {"row", "table", "keys", {"row", "result"}, 2},
    [RULEC_EVENT_ROUND] = {"round", "how", NULL, {"value", "step", "result"}, 3},
    [RULEC_EVENT_SET] = {"set", "name", NULL, {"before", "after"}, 2},
    [RULEC_EVENT_NOTE] = {"note", "text", "values", {NULL}, 0},
    [RULEC_EVENT_CHOICE] = {"choice", "text", "values", {"answer"}, 1},
    [RULEC_EVENT_FACES] = {"faces", "name", NULL, {"faces"}, 1},
};

void rulec_say_event(Buffer *out, const rulec_event *event) {
    rulec_event_kind kind = event->kind;
    int32_t leading = event->count - shapes[kind].last_count;
    const char *text = event->text;
    if (kind == RULEC_EVENT_NOTE || kind == RULEC_EVENT_CHOICE) {
        Buffer message = {.arena = out->arena};
        rulec_say_message(&message, event, leading);
        text = buffer_text(&message);
    }
    rulec_open_item(out, "{");
    rulec_text_member(out, "kind", shapes[kind].kind);
    if (shapes[kind].text) rulec_text_member(out, shapes[kind].text, text);
    if (shapes[kind].leading) values_member(out, shapes[kind].leading, event->values, leading);
    for (int32_t i = leading > 0 ? leading : 0; i < event->count; i++)
        value_member(out, shapes[kind].last[i - leading], event->values[i]);
    if (event->by.type) value_member(out, "by", event->by);
    if (event->secret) rulec_flag_member(out, "secret", true);
    rulec_place_members(out, event->place);
    buffer_add(out, "}");
}
