#include "toolkit/service/show.h"

#include "runtime/characters.h"
#include "runtime/text.h"
#include <string.h>

/* ---- Characters ---- */

/* Near enough to line up columns: accents take no room, and East Asian scripts and emoji take two places. */
static int character_width(int32_t code) {
    static const struct {
        int32_t first, last;
        int width;
    } ranges[] = {{0x300, 0x36f, 0},     {0x1100, 0x115f, 2},  {0x200b, 0x200f, 0}, {0x2e80, 0xa4cf, 2},
                  {0xac00, 0xd7a3, 2},   {0xf900, 0xfaff, 2},  {0xfe00, 0xfe0f, 0}, {0xff01, 0xff60, 2},
                  {0x1f300, 0x1faff, 2}, {0x20000, 0x3ffff, 2}};
    for (int32_t i = 0; i < COUNT_OF(ranges) && code >= ranges[i].first; i++)
        if (code <= ranges[i].last) return ranges[i].width;
    return 1;
}

int rulec_width(const char *text) {
    int width = 0;
    for (const char *end = text + strlen(text); text < end;) width += character_width(rulec_decode(&text, end));
    return width;
}

void rulec_say_padded(Buffer *out, const char *text, int width) {
    buffer_repeat(out, " ", width - rulec_width(text));
    buffer_add(out, text);
    buffer_repeat(out, " ", -width - rulec_width(text));
}

/* ---- Values ---- */

/* A writer into the end of `out`, with room for what `measured` counted. */
static rulec_text room_for(Buffer *out, rulec_text measured) {
    char *end = buffer_reserve(out, measured.length);
    if (end) out->length += measured.length;
    measured.bytes = end;
    measured.size = end ? measured.length : 0;
    measured.length = 0;
    return measured;
}

void rulec_say_value(Buffer *out, const rulec_type *type, const void *value) {
    rulec_text text = rulec_text_start(NULL, 0, job_of(out)->host->ruleset->layout);
    rulec_text_value(&text, type, value);
    text = room_for(out, text);
    rulec_text_value(&text, type, value);
}

void rulec_say_for_player(Buffer *out, const rulec_type *type, const void *value, bool brief) {
    rulec_text text = {.layout = job_of(out)->host->ruleset->layout, .brief = brief, .for_player = true};
    rulec_text_value(&text, type, value);
    text = room_for(out, text);
    rulec_text_value(&text, type, value);
}

void rulec_say_message(Buffer *out, const rulec_event *event, int32_t count) {
    rulec_text text = rulec_text_start(NULL, 0, job_of(out)->host->ruleset->layout);
    rulec_text_message(&text, event->text, event->values, count);
    text = room_for(out, text);
    rulec_text_message(&text, event->text, event->values, count);
}

const char *rulec_show(rulec_job *job, const rulec_type *type, const void *value) {
    Buffer out = {.arena = &job->arena};
    rulec_say_value(&out, type, value);
    return buffer_text(&out);
}

static void say_brief_record(Buffer *out, const rulec_type *type, const void *record) {
    const char *gap = "";
    buffer_printf(out, "%s(", type->name ? type->name : "");
    for (int32_t i = 0; i < type->count; i++) {
        const rulec_field *field = &type->fields[i];
        const void *value = rulec_at(record, field->offset);
        if (field->initial && rulec_equal(field->type, value, field->initial)) continue;
        buffer_printf(out, "%s%s: ", gap, field->name);
        rulec_say_briefly(out, field->type, value);
        gap = ", ";
    }
    buffer_add(out, ")");
}

/* How many items from `first` on have its name, so that they can be counted as in a cell: `8 infantry`. */
static int32_t run_length(const rulec_type *type, const void *list, int32_t first) {
    const rulec_type *names = type->item->kind == RULEC_RECORD ? type->item->key : type->item;
    if (type->kind == RULEC_PER || !names || names->kind != RULEC_ENUM) return 1;
    int32_t end = first + 1, count = rulec_count(type, list);
    while (end < count && rulec_equal(names, rulec_item(type, list, end), rulec_item(type, list, first))) end++;
    return end - first;
}

static void say_brief_items(Buffer *out, const rulec_type *type, const void *list) {
    enum { MOST_MENTIONED = 12 };
    int32_t count = rulec_count(type, list), next = 0;
    buffer_add(out, "[");
    for (int mentioned = 0; next < count && mentioned < MOST_MENTIONED; mentioned++) {
        int32_t run = run_length(type, list, next);
        if (next) buffer_add(out, ", ");
        if (run > 1) buffer_printf(out, "%d ", run);
        rulec_say_briefly(out, run > 1 && type->item->key ? type->item->key : type->item, rulec_item(type, list, next));
        next += run;
    }
    if (next < count) buffer_printf(out, " and %d more", count - next);
    buffer_add(out, "]");
}

void rulec_say_briefly(Buffer *out, const rulec_type *type, const void *value) {
    if ((type->kind == RULEC_RECORD && type->key) || type->kind == RULEC_ENUM)
        rulec_say_for_player(out, type, value, true);
    else if (type->kind == RULEC_RECORD)
        say_brief_record(out, type, value);
    else if (type->kind == RULEC_LIST || type->kind == RULEC_BOUNDED || type->kind == RULEC_PER)
        say_brief_items(out, type, value);
    else if (type->kind == RULEC_OPTIONAL && rulec_count(type, value))
        rulec_say_briefly(out, type->item, rulec_items(type, value));
    else
        rulec_say_value(out, type, value);
}

/* ---- Figures ---- */

const char *rulec_show_count(rulec_job *job, uint64_t count) {
    if (count < 1000) return arena_printf(&job->arena, "%d", (int)count);
    return arena_printf(&job->arena, "%s,%03d", rulec_show_count(job, count / 1000), (int)(count % 1000));
}

/* ---- JSON ---- */

void rulec_text_member(Buffer *out, const char *key, const char *text) {
    rulec_say_key(out, key);
    rulec_say_quoted(out, text);
}

void rulec_flag_member(Buffer *out, const char *key, bool flag) {
    rulec_say_key(out, key);
    buffer_add(out, flag ? "true" : "false");
}

void rulec_int_member(Buffer *out, const char *key, int64_t value) {
    rulec_say_key(out, key);
    buffer_printf(out, "%" PRId64, value);
}

void rulec_double_member(Buffer *out, const char *key, double value) {
    rulec_say_key(out, key);
    rulec_say_double(out, value);
}

void rulec_open_member(Buffer *out, const char *key, const char *bracket) {
    rulec_say_key(out, key);
    buffer_add(out, bracket);
}

void rulec_open_item(Buffer *out, const char *bracket) {
    rulec_say_comma(out);
    buffer_add(out, bracket);
}

void rulec_words_member(Buffer *out, const char *key, rulec_words words, bool quoted) {
    rulec_open_member(out, key, "[");
    for (int32_t i = 0; i < words.count; i++) {
        rulec_open_item(out, quoted ? "" : words.items[i]);
        if (quoted) rulec_say_quoted(out, words.items[i]);
    }
    buffer_add(out, "]");
}

void rulec_place_members(Buffer *out, rulec_place place) {
    if (!place.file) return;
    rulec_text_member(out, "file", place.file);
    rulec_int_member(out, "line", place.line);
    rulec_int_member(out, "column", place.column);
}

static void say_json_hex(Buffer *out, rulec_hex hex) { buffer_printf(out, "{\"q\": %d, \"r\": %d}", hex.q, hex.r); }

/* Each is an item of its set: `{"anti": {"kind": "infantry", "needs": 4}}`. */
static void say_json_instances(Buffer *out, const rulec_field *tag, const void *instances) {
    for (int32_t i = 0; i < rulec_count(tag->type, instances); i++) {
        rulec_open_item(out, "{");
        rulec_say_key(out, tag->name);
        rulec_say_json(out, tag->type->item, rulec_item(tag->type, instances, i));
        buffer_add(out, "}");
    }
}

static void say_json_set(Buffer *out, const rulec_type *type, const void *set) {
    buffer_add(out, "[");
    for (int32_t member = rulec_set_next(type, set, 0); member >= 0; member = rulec_set_next(type, set, member + 1)) {
        const rulec_field *instances = rulec_set_instances(type, member);
        if (instances) {
            say_json_instances(out, instances, rulec_at(set, instances->offset));
            continue;
        }
        const char *label = type->key->labels[member];
        const int32_t *value = rulec_set_slot(type, set, member);
        rulec_say_comma(out);
        rulec_say_quoted(out, value ? arena_printf(out->arena, "%s %d", label, *value) : label);
    }
    buffer_add(out, "]");
}

static void say_json_board(Buffer *out, const rulec_type *type, const rulec_board *board) {
    buffer_add(out, "[");
    for (int32_t row = 0, cell = 0; row < board->rows; row++) {
        rulec_open_item(out, "[");
        for (int32_t column = 0; column < board->columns; column++, cell++) {
            rulec_say_comma(out);
            if (board->absent && board->absent[cell])
                buffer_add(out, "null");
            else
                rulec_say_json(out, type->item, rulec_nth(board->cells, board->stride, cell));
        }
        buffer_add(out, "]");
    }
    buffer_add(out, "]");
}

static void say_json_edges(Buffer *out, const rulec_type *type, const rulec_edges *edges) {
    buffer_add(out, "[");
    for (int32_t i = 0; i < edges->count; i++) {
        rulec_open_item(out, "{");
        rulec_say_key(out, "a");
        say_json_hex(out, edges->sides[i].a);
        rulec_say_key(out, "b");
        say_json_hex(out, edges->sides[i].b);
        rulec_say_key(out, "value");
        rulec_say_json(out, type->item, rulec_nth(edges->values, type->item->size, i));
        buffer_add(out, "}");
    }
    buffer_add(out, "]");
}

static void say_json_items(Buffer *out, const rulec_type *type, const void *value) {
    bool keyed = type->kind == RULEC_PER;
    buffer_add(out, keyed ? "{" : "[");
    for (int32_t i = 0; i < rulec_count(type, value); i++) {
        if (keyed)
            rulec_say_key(out, type->key->labels[i]);
        else
            rulec_say_comma(out);
        rulec_say_json(out, type->item, rulec_item(type, value, i));
    }
    buffer_add(out, keyed ? "}" : "]");
}

static void say_json_record(Buffer *out, const rulec_type *type, const void *record) {
    buffer_add(out, "{");
    for (int32_t i = 0; i < type->count; i++) {
        rulec_say_key(out, type->fields[i].name);
        rulec_say_json(out, type->fields[i].type, rulec_at(record, type->fields[i].offset));
    }
    buffer_add(out, "}");
}

void rulec_say_json(Buffer *out, const rulec_type *type, const void *value) {
    switch (type->kind) {
    case RULEC_BOOL:
    case RULEC_INT: rulec_say_value(out, type, value); break;
    case RULEC_NUMBER:
        if (((const rulec_number *)value)->denominator == 1)
            rulec_say_value(out, type, value);
        else
            rulec_say_quoted(out, rulec_show(job_of(out), type, value));
        break;
    case RULEC_DICE:
    case RULEC_TEXT:
    case RULEC_ENUM: rulec_say_quoted(out, rulec_show(job_of(out), type, value)); break;
    case RULEC_HEX: say_json_hex(out, *(const rulec_hex *)value); break;
    case RULEC_RECORD: say_json_record(out, type, value); break;
    case RULEC_SET: say_json_set(out, type, value); break;
    case RULEC_LIST:
    case RULEC_BOUNDED:
    case RULEC_PER: say_json_items(out, type, value); break;
    case RULEC_OPTIONAL:
        if (rulec_count(type, value))
            rulec_say_json(out, type->item, rulec_items(type, value));
        else
            buffer_add(out, "null");
        break;
    case RULEC_MAP: say_json_board(out, type, value); break;
    case RULEC_EDGES: say_json_edges(out, type, value); break;
    }
}
