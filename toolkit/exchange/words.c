#include "toolkit/exchange/words.h"

#include "runtime/characters.h"
#include "runtime/number.h"
#include "runtime/text.h"
#include "toolkit/service/request.h"
#include "toolkit/service/show.h"
#include <string.h>

enum { NUMBER_PARTS = 4, HEX_PARTS = 2, HEXSIDE_PARTS = 3 };

/* ---- Writing ---- */

void rulec_put_word(Buffer *out, int32_t word) { buffer_append(out, &word, sizeof word); }

static void put_wide(Buffer *out, int64_t wide) {
    rulec_put_word(out, (int32_t)(uint32_t)wide);
    rulec_put_word(out, (int32_t)(uint32_t)((uint64_t)wide >> 32));
}

static void put_string(Buffer *out, const char *text) {
    const char *end = text + strlen(text);
    int32_t count = 0;
    for (const char *at = text; at < end; count++) rulec_decode(&at, end);
    rulec_put_word(out, count);
    while (text < end) rulec_put_word(out, rulec_decode(&text, end));
}

static void put_dice(Buffer *out, rulec_dice dice) {
    char notation[64];
    rulec_text text = rulec_text_start(notation, sizeof notation, RULEC_ODD_R);
    rulec_text_dice(&text, dice);
    put_string(out, rulec_text_end(&text));
}

static void put_hex(Buffer *out, rulec_hex hex) {
    const int32_t words[] = {HEX_PARTS, hex.q, hex.r};
    buffer_append(out, words, sizeof words);
}

/* A tag with instances is listed once for each. */
static void put_set(Buffer *out, const rulec_type *type, const void *set) {
    int32_t count = 0;
    for (int32_t tag = rulec_set_next(type, set, 0); tag >= 0; tag = rulec_set_next(type, set, tag + 1)) {
        const rulec_field *field = rulec_set_instances(type, tag);
        count += field ? rulec_count(field->type, rulec_at(set, field->offset)) : 1;
    }
    rulec_put_word(out, count);
    for (int32_t tag = rulec_set_next(type, set, 0); tag >= 0; tag = rulec_set_next(type, set, tag + 1)) {
        const rulec_field *field = rulec_set_instances(type, tag);
        const void *instances = field ? rulec_at(set, field->offset) : NULL;
        for (int32_t i = 0; i < (field ? rulec_count(field->type, instances) : 1); i++) {
            rulec_put_word(out, tag);
            if (field) rulec_put_value(out, field->type->item, rulec_item(field->type, instances, i));
        }
        if (rulec_set_slot(type, set, tag)) rulec_put_word(out, rulec_set_value(type, set, tag));
    }
}

static void put_board(Buffer *out, const rulec_type *type, const rulec_board *board) {
    rulec_put_word(out, board->rows);
    for (int32_t row = 0, cell = 0; row < board->rows; row++) {
        rulec_put_word(out, board->columns);
        for (int32_t column = 0; column < board->columns; column++, cell++) {
            bool is_present = !board->absent || !board->absent[cell];
            rulec_put_word(out, is_present);
            if (is_present) rulec_put_value(out, type->item, rulec_nth(board->cells, board->stride, cell));
        }
    }
}

static void put_edges(Buffer *out, const rulec_type *type, const rulec_edges *edges) {
    rulec_put_word(out, edges->count);
    for (int32_t i = 0; i < edges->count; i++) {
        rulec_put_word(out, HEXSIDE_PARTS);
        put_hex(out, edges->sides[i].a);
        put_hex(out, edges->sides[i].b);
        rulec_put_value(out, type->item, rulec_nth(edges->values, type->item->size, i));
    }
}

void rulec_put_value(Buffer *out, const rulec_type *type, const void *value) {
    switch (type->kind) {
    case RULEC_BOOL:
    case RULEC_INT:
    case RULEC_ENUM: rulec_put_word(out, (int32_t)rulec_load(type, value)); break;
    case RULEC_NUMBER:
        rulec_put_word(out, NUMBER_PARTS);
        put_wide(out, ((const rulec_number *)value)->numerator);
        put_wide(out, ((const rulec_number *)value)->denominator);
        break;
    case RULEC_DICE: put_dice(out, *(const rulec_dice *)value); break;
    case RULEC_TEXT: put_string(out, rulec_characters(value)); break;
    case RULEC_HEX: put_hex(out, *(const rulec_hex *)value); break;
    case RULEC_RECORD:
        rulec_put_word(out, type->count);
        for (int32_t i = 0; i < type->count; i++)
            rulec_put_value(out, type->fields[i].type, rulec_at(value, type->fields[i].offset));
        break;
    case RULEC_LIST:
    case RULEC_BOUNDED:
    case RULEC_PER:
    case RULEC_OPTIONAL:
        rulec_put_word(out, rulec_count(type, value));
        for (int32_t i = 0; i < rulec_count(type, value); i++)
            rulec_put_value(out, type->item, rulec_item(type, value, i));
        break;
    case RULEC_SET: put_set(out, type, value); break;
    case RULEC_MAP: put_board(out, type, value); break;
    case RULEC_EDGES: put_edges(out, type, value); break;
    }
}

/* ---- Reading. What is out of the ordinary goes to the readers of text and JSON, which know what to say. ---- */

static bool is_garbled(const rulec_intake *in) { return rulec_misuse(in->job, "the words of the request are garbled"); }

int32_t rulec_take_word(rulec_intake *in) { return in->next < in->end ? *in->next++ : is_garbled(in); }

/* A count of things that each take a word at least. */
static int32_t take_count(rulec_intake *in) {
    int32_t count = rulec_take_word(in);
    return count >= 0 && count <= in->end - in->next ? count : is_garbled(in);
}

static bool take_just(rulec_intake *in, int32_t word) { return rulec_take_word(in) == word || is_garbled(in); }

static bool take_if(rulec_intake *in, int32_t word) {
    bool is_next = in->next < in->end && *in->next == word;
    in->next += is_next;
    return is_next;
}

bool rulec_take_default(rulec_intake *in) { return take_if(in, RULEC_WORD_DEFAULT); }

const char *rulec_take_string(rulec_intake *in) {
    int32_t count = take_count(in);
    char *text = arena_array(&in->job->arena, (size_t)count + 1, 4), *end = text;
    for (; text && count > 0; count--) {
        int32_t code = *in->next++;
        if (code <= 0 || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
            rulec_fail(in->job, "U+%04X is no character of a text", (unsigned)code);
        else
            end += rulec_encode(code, end);
    }
    return in->job->failed ? "" : text;
}

static bool read_as_json(rulec_job *job, const char *text, const rulec_type *type, void *value) {
    const rulec_json *json = job->failed ? NULL : rulec_json_read(job, text, "the value", NULL);
    return json && rulec_read_json(job, json, type, value);
}

static bool take_scalar(rulec_intake *in, const rulec_type *type, void *value) {
    int32_t word = rulec_take_word(in), values = type->kind == RULEC_BOOL ? 2 : type->count;
    if (type->kind == RULEC_INT && (word < type->low || word > type->high))
        return rulec_read_text(in->job, arena_printf(&in->job->arena, "%d", word), type, value);
    if (type->kind != RULEC_INT && (word < 0 || word >= values))
        return rulec_fail(in->job, "`%s` has no value numbered %d", type->name, word);
    rulec_store(type, value, word);
    return !in->job->failed;
}

static int64_t take_wide(rulec_intake *in) {
    uint64_t low = (uint32_t)rulec_take_word(in);
    return (int64_t)(low | (uint64_t)(uint32_t)rulec_take_word(in) << 32);
}

static bool take_number(rulec_intake *in, rulec_number *number) {
    if (!take_just(in, NUMBER_PARTS)) return false;
    int64_t numerator = take_wide(in), denominator = take_wide(in);
    return rulec_number_make(numerator, denominator, number) ||
           rulec_fail(in->job, "%" PRId64 "/%" PRId64 " is no number", numerator, denominator);
}

static bool take_hex(rulec_intake *in, rulec_hex *hex) {
    return take_just(in, HEX_PARTS) && rulec_take_value(in, rulec_int_type(), &hex->q) &&
           rulec_take_value(in, rulec_int_type(), &hex->r);
}

static bool take_record(rulec_intake *in, const rulec_type *type, void *record) {
    if (!take_just(in, type->count)) return false;
    const void *row = NULL;
    for (int32_t i = 0; i < type->count; i++) {
        const rulec_field *field = &type->fields[i];
        void *value = rulec_at(record, field->offset);
        if (rulec_take_default(in)) {
            const void *standing = row ? rulec_at(row, field->offset) : field->initial;
            if (!standing) return rulec_fail(in->job, "a `%s` needs its `%s`", type->name, field->name);
            memcpy(value, standing, field->type->size);
        } else if (!rulec_take_value(in, field->type, value)) {
            return rulec_locate_failure(in->job, "`%s`", field->name);
        }
        if (i == 0 && type->key && type->rows)
            row = rulec_nth(type->rows, type->size, (int32_t)rulec_load(type->key, value));
    }
    return true;
}

static bool take_items(rulec_intake *in, const rulec_type *type, void *value) {
    int32_t count = take_count(in);
    if (in->job->failed || !rulec_make_room_for_items(in->job, type, count, value)) return false;
    for (int32_t i = 0; i < count; i++) {
        if (!rulec_take_value(in, type->item, rulec_item(type, value, i)))
            return rulec_locate_failure(in->job, "item %d", i + 1);
    }
    return true;
}

static bool take_optional(rulec_intake *in, const rulec_type *type, void *value) {
    if (take_if(in, 0)) return true;
    *(bool *)value = true;
    return take_just(in, 1) && rulec_take_value(in, type->item, rulec_items(type, value));
}

static bool take_member(rulec_intake *in, const rulec_type *type, void *set) {
    rulec_job *job = in->job;
    bool is_json = take_if(in, RULEC_WORD_JSON);
    int32_t tag = is_json ? 0 : rulec_take_word(in);
    if (!is_json && (tag < 0 || tag >= type->key->count))
        return rulec_fail(job, "`%s` has no value numbered %d", type->key->name, tag);
    const rulec_field *field = is_json ? NULL : rulec_set_instances(type, tag);
    /* Only a tag that comes twice, or has instances, can be at odds with those before it. */
    bool joins = is_json || field || rulec_set_has(set, tag);
    void *one = joins ? arena_array(&job->arena, 1, type->size) : set;
    if (!one) return false;
    if (is_json) {
        if (!read_as_json(job, arena_printf(&job->arena, "[%s]", rulec_take_string(in)), type, one)) return false;
    } else {
        rulec_set_add(one, tag);
        int32_t *slot = rulec_set_slot(type, one, tag), *count = field ? rulec_at(one, field->offset) : NULL;
        if (count) *count = 1;
        if (count && !rulec_take_value(in, field->type->item, rulec_items(field->type, count))) return false;
        if (slot && !rulec_take_value(in, rulec_int_type(), slot)) return false;
    }
    return !joins || rulec_join_sets(job, type, one, set);
}

static bool take_set(rulec_intake *in, const rulec_type *type, void *set) {
    for (int32_t count = take_count(in); count > 0; count--)
        if (!take_member(in, type, set)) return false;
    return !in->job->failed;
}

static bool take_board(rulec_intake *in, const rulec_type *type, rulec_board *board) {
    int32_t rows = take_count(in), columns = rows ? *in->next : 0;
    uint8_t *absent = rulec_make_room_for_cells(in->job, type, columns, rows, board);
    for (int32_t row = 0, cell = 0; absent && row < rows; row++) {
        if (rulec_take_word(in) != columns)
            return rulec_fail(in->job, "row %d is not an array of %d cells", row + 1, columns);
        for (int32_t column = 0; column < columns; column++, cell++) {
            absent[cell] = take_if(in, 0);
            if (absent[cell])
                board->absent = absent;
            else if (!take_just(in, 1) ||
                     !rulec_take_value(in, type->item, rulec_nth(board->cells, board->stride, cell)))
                return rulec_locate_failure(in->job, "row %d, column %d", row + 1, column + 1);
        }
    }
    return absent != NULL;
}

static bool take_edges(rulec_intake *in, const rulec_type *type, rulec_edges *edges) {
    Arena *arena = &in->job->arena;
    int32_t count = take_count(in);
    rulec_edge *sides = arena_array(arena, (size_t)count, sizeof *sides);
    void *values = arena_array(arena, (size_t)count, type->item->size);
    if (in->job->failed) return false;
    for (int32_t i = 0; i < count; i++) {
        static const rulec_type hex_type = {.kind = RULEC_HEX, .name = "hex", .size = sizeof(rulec_hex), .align = 4};
        if (!take_just(in, HEXSIDE_PARTS) || !rulec_take_value(in, &hex_type, &sides[i].a) ||
            !rulec_take_value(in, &hex_type, &sides[i].b) ||
            !rulec_take_value(in, type->item, rulec_nth(values, type->item->size, i)))
            return rulec_locate_failure(in->job, "item %d", i + 1);
    }
    Buffer unsorted = {.arena = arena};
    rulec_say_json(&unsorted, type, &(rulec_edges){sides, values, count});
    return read_as_json(in->job, buffer_text(&unsorted), type, edges);
}

bool rulec_take_value(rulec_intake *in, const rulec_type *type, void *value) {
    rulec_job *job = in->job;
    if (job->failed) return false;
    if (take_if(in, RULEC_WORD_JSON)) return read_as_json(job, rulec_take_string(in), type, value);
    switch (type->kind) {
    case RULEC_BOOL:
    case RULEC_INT:
    case RULEC_ENUM: return take_scalar(in, type, value);
    case RULEC_NUMBER: return take_number(in, value) && !job->failed;
    case RULEC_DICE: return rulec_read_text(job, rulec_take_string(in), type, value) && !job->failed;
    case RULEC_TEXT: return rulec_take_text(job, rulec_take_string(in), value) && !job->failed;
    case RULEC_HEX: return take_hex(in, value);
    case RULEC_RECORD: return take_record(in, type, value);
    case RULEC_LIST:
    case RULEC_BOUNDED:
    case RULEC_PER: return take_items(in, type, value);
    case RULEC_OPTIONAL: return take_optional(in, type, value);
    case RULEC_SET: return take_set(in, type, value);
    case RULEC_MAP: return take_board(in, type, value);
    case RULEC_EDGES: return take_edges(in, type, value);
    }
    return false;
}
