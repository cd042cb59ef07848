/* from_json.c: makes values from JSON. Each scalar goes through the reader of cells, which checks its bounds. */
#include "toolkit/service/request.h"

#include "runtime/board.h"
#include "runtime/value.h"
#include "toolkit/service/ordinals.h"
#include "toolkit/text/cell.h"
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SIDE = 1024 };

static bool wrong_shape(rulec_job *job, const rulec_json *json, const rulec_type *type) {
    static const char *const shapes[] = {"null", "true or false", "a number", "a string", "an array", "an object"};
    return rulec_fail(job, "%s cannot stand for a `%s`", shapes[json->kind], type->name);
}

static bool read_json_member(rulec_job *job, const rulec_json *member, const rulec_type *type, void *value) {
    return rulec_read_json(job, member, type, value) || rulec_locate_failure(job, "`%s`", member->key);
}

static bool check_keys(rulec_job *job, const rulec_json *object, const rulec_type *type) {
    for (const rulec_json *member = object->first; member; member = member->next) {
        int32_t place = 0;
        while (place < type->count && strcmp(type->fields[place].name, member->key) != 0) place++;
        if (rulec_json_member(object, member->key) != member)
            return rulec_fail(job, "`%s` is given twice", member->key);
        if (place < type->count || (type->offset && strcmp(member->key, RULEC_ORDINAL_KEY) == 0)) continue;
        rulec_words names = {0};
        for (int32_t i = 0; i < type->count; i++) rulec_add_word(job, &names, type->fields[i].name);
        rulec_fail(job, "a `%s` has no field named `%s`", type->name, member->key);
        return rulec_hint_among(job, member->key, names, "it has");
    }
    return true;
}

/* A field that is left out is as in the unit's row, or else has its default. So a saved state outlives new fields. */
static bool read_record(rulec_job *job, const rulec_json *object, const rulec_type *type, void *record) {
    if (!check_keys(job, object, type)) return false;
    const void *row = NULL;
    for (int32_t i = 0; i < type->count; i++) {
        const rulec_field *field = &type->fields[i];
        const rulec_json *member = rulec_json_member(object, field->name);
        const void *standing = row ? rulec_at(row, field->offset) : field->initial;
        void *value = rulec_at(record, field->offset);
        if (member && !read_json_member(job, member, field->type, value)) return false;
        if (!member && !standing) return rulec_fail(job, "a `%s` needs its `%s`", type->name, field->name);
        if (!member) memcpy(value, standing, field->type->size);
        if (i == 0 && type->key && type->rows)
            row = rulec_nth(type->rows, type->size, (int32_t)rulec_load(type->key, value));
    }
    return true;
}

static bool read_hex(rulec_job *job, const rulec_json *object, rulec_hex *hex) {
    const rulec_json *q = rulec_json_member(object, "q"), *r = rulec_json_member(object, "r");
    if (!q || !r || object->count != 2) return rulec_fail(job, "a hex is an object with just `q` and `r`");
    return read_json_member(job, q, rulec_int_type(), &hex->q) && read_json_member(job, r, rulec_int_type(), &hex->r);
}

static bool read_per(rulec_job *job, const rulec_json *object, const rulec_type *type, void *per) {
    bool *given = arena_array(&job->arena, (size_t)type->key->count, sizeof *given);
    void *key = arena_array(&job->arena, 1, type->key->size);
    if (!given || !key) return false;
    for (const rulec_json *member = object->first; member; member = member->next) {
        if (!rulec_read_text(job, member->key, type->key, key)) return false;
        int32_t place = (int32_t)rulec_load(type->key, key);
        if (given[place]) return rulec_fail(job, "`%s` is given twice", member->key);
        if (!read_json_member(job, member, type->item, rulec_item(type, per, place))) return false;
        given[place] = true;
    }
    for (int32_t i = 0; i < type->key->count; i++)
        if (!given[i]) return rulec_fail(job, "a `%s` needs its `%s`", type->name, type->key->labels[i]);
    return true;
}

bool rulec_make_room_for_items(rulec_job *job, const rulec_type *type, int32_t count, void *value) {
    if (type->kind == RULEC_LIST) {
        void *items = arena_array(&job->arena, (size_t)count, type->item->size);
        if (!items) return false;
        *(rulec_list *)value = (rulec_list){items, count, 0};
    } else if (type->kind == RULEC_BOUNDED && count <= type->count) {
        *(int32_t *)value = count;
    } else if (type->kind == RULEC_BOUNDED || count != type->key->count) {
        return rulec_fail(job, "a `%s` cannot have %d items", type->name, count);
    }
    return true;
}

static bool read_json_items(rulec_job *job, const rulec_json *array, const rulec_type *type, void *value) {
    if (!rulec_make_room_for_items(job, type, array->count, value)) return false;
    int32_t place = 0;
    for (const rulec_json *item = array->first; item; item = item->next, place++) {
        if (!rulec_read_json(job, item, type->item, rulec_item(type, value, place)))
            return rulec_locate_failure(job, "item %d", place + 1);
    }
    return true;
}

/* `{"anti": {"kind": "infantry", "needs": 4}}`, into an empty set. */
static bool read_json_instance(rulec_job *job, const rulec_json *object, const rulec_type *type, void *set) {
    void *label = arena_array(&job->arena, 1, type->key->size);
    if (object->count != 1) return rulec_fail(job, "a tag with values is an object with just that tag's name");
    if (!label || !rulec_read_text(job, object->first->key, type->key, label)) return false;
    int32_t tag = (int32_t)rulec_load(type->key, label);
    const rulec_field *field = rulec_set_instances(type, tag);
    if (!field) return rulec_fail(job, "the tag `%s` is written as a string, not an object", object->first->key);
    int32_t *count = rulec_at(set, field->offset);
    *count = 1;
    rulec_set_add(set, tag);
    return read_json_member(job, object->first, field->type->item, rulec_items(field->type, count));
}

static bool read_set_item(rulec_job *job, const rulec_json *item, const rulec_type *type, void *set) {
    if (item->kind == RULEC_JSON_OBJECT && type->slots) return read_json_instance(job, item, type, set);
    if (item->kind != RULEC_JSON_STRING) return wrong_shape(job, item, type->key);
    /* A whole label first, since as a cell of a set it might be split at a comma. */
    int32_t member = 0;
    while (member < type->key->count && strcmp(type->key->labels[member], item->text) != 0) member++;
    if (member == type->key->count || rulec_set_slot(type, set, member) || rulec_set_instances(type, member))
        return rulec_read_text(job, item->text, type, set);
    rulec_set_add(set, member);
    return true;
}

static bool read_set(rulec_job *job, const rulec_json *array, const rulec_type *type, void *set) {
    void *one = arena_array(&job->arena, 1, type->size);
    if (!one) return false;
    memset(set, 0, type->size);
    for (const rulec_json *item = array->first; item; item = item->next) {
        memset(one, 0, type->size);
        if (!read_set_item(job, item, type, one) || !rulec_join_sets(job, type, one, set)) return false;
    }
    return true;
}

uint8_t *rulec_make_room_for_cells(rulec_job *job, const rulec_type *type, int32_t columns, int32_t rows,
                                   rulec_board *board) {
    if (columns < 1 || columns > LONGEST_SIDE || rows > LONGEST_SIDE) {
        rulec_fail(job, "a board is an array of 1 to 1,024 rows, each an array of 1 to 1,024 cells");
        return NULL;
    }
    void *cells = arena_array(&job->arena, (size_t)rows * (size_t)columns, type->item->size);
    *board = (rulec_board){cells, columns, rows, type->item->size, NULL};
    return cells ? arena_array(&job->arena, (size_t)rows * (size_t)columns, 1) : NULL;
}

static bool read_board(rulec_job *job, const rulec_json *array, const rulec_type *type, rulec_board *board) {
    int32_t rows = array->count, columns = rows ? array->first->count : 0, place = 0;
    uint8_t *absent = rulec_make_room_for_cells(job, type, columns, rows, board);
    if (!absent || !columns) return false;
    for (const rulec_json *row = array->first; row; row = row->next) {
        if (row->kind != RULEC_JSON_ARRAY || row->count != columns)
            return rulec_fail(job, "row %d is not an array of %d cells", place / columns + 1, columns);
        for (const rulec_json *cell = row->first; cell; cell = cell->next, place++) {
            absent[place] = cell->kind == RULEC_JSON_NULL;
            if (absent[place])
                board->absent = absent;
            else if (!rulec_read_json(job, cell, type->item, rulec_nth(board->cells, board->stride, place)))
                return rulec_locate_failure(job, "row %d, column %d", place / columns + 1, place % columns + 1);
        }
    }
    return true;
}

typedef struct {
    rulec_edge edge;
    const rulec_json *value;
} Hexside;

static int compare_hexsides(const void *left, const void *right) {
    const rulec_edge *a = &((const Hexside *)left)->edge, *b = &((const Hexside *)right)->edge;
    int order = rulec_hex_order(a->a, b->a);
    return order ? order : rulec_hex_order(a->b, b->b);
}

static bool read_hexside(rulec_job *job, const rulec_json *object, Hexside *side) {
    static const rulec_type hex_type = {.kind = RULEC_HEX, .name = "hex", .size = sizeof(rulec_hex), .align = 4};
    const rulec_json *from = rulec_json_member(object, "a"), *to = rulec_json_member(object, "b");
    rulec_hex a = {0, 0}, b = {0, 0};
    side->value = rulec_json_member(object, "value");
    if (!from || !to || !side->value || object->count != 3)
        return rulec_fail(job, "a hexside is an object with just `a`, `b` and `value`");
    if (!read_json_member(job, from, &hex_type, &a) || !read_json_member(job, to, &hex_type, &b)) return false;
    int64_t q = (int64_t)a.q - b.q, r = (int64_t)a.r - b.r;
    side->edge = rulec_hex_order(a, b) < 0 ? (rulec_edge){a, b} : (rulec_edge){b, a};
    return rulec_magnitude(q) + rulec_magnitude(r) + rulec_magnitude(q + r) == 2 ||
           rulec_fail(job, "`a` and `b` are not neighbours");
}

static bool read_json_edges(rulec_job *job, const rulec_json *array, const rulec_type *type, rulec_edges *edges) {
    size_t count = (size_t)array->count;
    Hexside *given = arena_array(&job->arena, count, sizeof *given);
    rulec_edge *sides = arena_array(&job->arena, count, sizeof *sides);
    void *values = arena_array(&job->arena, count, type->item->size);
    if (!given || !sides || !values) return false;
    int32_t place = 0;
    for (const rulec_json *item = array->first; item; item = item->next, place++)
        if (!read_hexside(job, item, &given[place])) return rulec_locate_failure(job, "item %d", place + 1);
    qsort(given, count, sizeof *given, compare_hexsides);
    for (int32_t i = 0; i < array->count; i++) {
        sides[i] = given[i].edge;
        if (i && compare_hexsides(&given[i - 1], &given[i]) == 0) {
            return rulec_fail(job, "the side between hex(%d, %d) and hex(%d, %d) is given twice", sides[i].a.q,
                              sides[i].a.r, sides[i].b.q, sides[i].b.r);
        }
        if (!read_json_member(job, given[i].value, type->item, rulec_nth(values, type->item->size, i))) return false;
    }
    *edges = (rulec_edges){sides, values, array->count};
    return true;
}

static bool read_array(rulec_job *job, const rulec_json *array, const rulec_type *type, void *value) {
    switch (type->kind) {
    case RULEC_LIST:
    case RULEC_BOUNDED:
    case RULEC_PER: return read_json_items(job, array, type, value);
    case RULEC_SET: return read_set(job, array, type, value);
    case RULEC_MAP: return read_board(job, array, type, value);
    case RULEC_EDGES: return read_json_edges(job, array, type, value);
    default: return wrong_shape(job, array, type);
    }
}

static bool read_object(rulec_job *job, const rulec_json *object, const rulec_type *type, void *value) {
    switch (type->kind) {
    case RULEC_RECORD: return read_record(job, object, type, value);
    case RULEC_PER: return read_per(job, object, type, value);
    case RULEC_HEX: return read_hex(job, object, value);
    default: return wrong_shape(job, object, type);
    }
}

bool rulec_read_json(rulec_job *job, const rulec_json *json, const rulec_type *type, void *value) {
    if (json->kind == RULEC_JSON_STRING && type->kind == RULEC_TEXT) return rulec_take_text(job, json->text, value);
    if (json->kind == RULEC_JSON_STRING && !rulec_is_text(type)) return rulec_read_text(job, json->text, type, value);
    if (type->kind == RULEC_OPTIONAL) {
        memset(value, 0, type->size);
        *(bool *)value = json->kind != RULEC_JSON_NULL;
        return json->kind == RULEC_JSON_NULL || rulec_read_json(job, json, type->item, rulec_items(type, value));
    }
    if (json->kind == RULEC_JSON_ARRAY) return read_array(job, json, type, value);
    if (json->kind == RULEC_JSON_OBJECT) return read_object(job, json, type, value);
    if (json->kind == RULEC_JSON_NULL) return wrong_shape(job, json, type);
    return rulec_read_text(job, json->text, type, value);
}
