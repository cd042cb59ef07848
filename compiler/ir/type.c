#include "compiler/ir/type.h"

#include "compiler/base/label.h"
#include <stdlib.h>
#include <string.h>

#define LAID_OUT_AS(T) .size = sizeof(T), .align = _Alignof(T)

const Type type_bool = {RULEC_BOOL, "bool", LAID_OUT_AS(bool), .high = 1};
const Type type_int = {RULEC_INT, "int", LAID_OUT_AS(int32_t), .low = INT32_MIN, .high = INT32_MAX};
const Type type_wide = {RULEC_INT, "int", LAID_OUT_AS(int64_t), .low = INT32_MIN, .high = INT32_MAX};
const Type type_number = {RULEC_NUMBER, "number", LAID_OUT_AS(rulec_number)};
const Type type_text = {RULEC_TEXT, "text", LAID_OUT_AS(rulec_string)};

static const Field dice_fields[] = {
    {"count", &type_int, .offset = offsetof(rulec_dice, count)},
    {"sides", &type_int, .offset = offsetof(rulec_dice, sides)},
    {"bonus", &type_int, .offset = offsetof(rulec_dice, bonus)},
};
const Type type_dice = {RULEC_DICE, "dice", LAID_OUT_AS(rulec_dice), .count = 3, .fields = dice_fields};

static const Field hex_fields[] = {
    {"q", &type_int, .offset = offsetof(rulec_hex, q)},
    {"r", &type_int, .offset = offsetof(rulec_hex, r)},
};
const Type type_hex = {RULEC_HEX, "hex", LAID_OUT_AS(rulec_hex), .count = 2, .fields = hex_fields};

static size_t round_up(size_t size, size_t align) { return (size + align - 1) / align * align; }

static size_t larger(size_t a, size_t b) { return a > b ? a : b; }

/* ---- Unnamed types ---- */

static const char *spell(Arena *arena, const Type *type) {
    switch (type->kind) {
    case RULEC_SET: return arena_printf(arena, "set(%s)", type->key->name);
    case RULEC_LIST: return arena_printf(arena, "list(%s)", type->item->name);
    case RULEC_BOUNDED: return arena_printf(arena, "list(%s, %d)", type->item->name, type->count);
    case RULEC_PER: return arena_printf(arena, "per(%s, %s)", type->key->name, type->item->name);
    case RULEC_OPTIONAL: return arena_printf(arena, "%s?", type->item->name);
    case RULEC_MAP: return arena_printf(arena, "map(%s)", type->item->name);
    case RULEC_EDGES: return arena_printf(arena, "edges(%s)", type->item->name);
    default: return arena_printf(arena, "%d..%d", type->low, type->high);
    }
}

static Type *intern(Workspace *workspace, Type type) {
    const intptr_t key[] = {type.kind, type.low, type.high, type.count, (intptr_t)type.key, (intptr_t)type.item};
    Type *known = map_get_bytes(&workspace->types, key, sizeof key);
    if (known) return known;
    type.name = spell(workspace->arena, &type);
    known = arena_copy(workspace->arena, &type, sizeof type);
    map_put_bytes(workspace->arena, &workspace->types, key, sizeof key, known);
    return known;
}

/* A struct of a header, and then `count` items. C has no empty arrays, so there is room for one at least. */
static Type after_header(rulec_kind kind, size_t header, const Type *item, int32_t count) {
    Type type = {kind, .item = item, .align = larger(header, item->align), .offset = round_up(header, item->align)};
    type.size = round_up(type.offset + larger((size_t)count, 1) * item->size, type.align);
    return type;
}

const Type *type_range(Workspace *workspace, int32_t low, int32_t high) {
    if (low == INT32_MIN && high == INT32_MAX) return &type_int;
    return intern(workspace, (Type){RULEC_INT, LAID_OUT_AS(int32_t), .low = low, .high = high});
}

/* Lays its fields out after what the type already holds, as C would. */
static void lay_out(Type *type, Field *fields, int32_t count) {
    type->fields = fields;
    type->count = count;
    for (int32_t i = 0; i < count; i++) {
        fields[i].offset = round_up(type->size, fields[i].type->align);
        type->size = fields[i].offset + fields[i].type->size;
        type->align = larger(type->align, fields[i].type->align);
    }
    type->size = round_up(larger(type->size, 1), type->align);
}

static Type *intern_set(Workspace *workspace, const Type *key) {
    size_t words = larger(((size_t)key->count + 31) / 32, 1) + (size_t)key->slot_count;
    return intern(workspace,
                  (Type){RULEC_SET, .size = words * sizeof(uint32_t), .align = sizeof(uint32_t), .key = key});
}

const Type *type_set(Workspace *workspace, const Type *key) { return intern_set(workspace, key); }

const Type *type_tag_set(Workspace *workspace, const Type *tags, Field *fields, int32_t count, const int32_t *slots) {
    Type *set = intern_set(workspace, tags);
    if (count == 0) return set;
    set->slots = slots;
    lay_out(set, fields, count);
    return set;
}

const Type *type_list(Workspace *workspace, const Type *item) {
    return intern(workspace, (Type){RULEC_LIST, LAID_OUT_AS(rulec_list), .item = item});
}

const Type *type_bounded(Workspace *workspace, const Type *item, int32_t count) {
    Type type = after_header(RULEC_BOUNDED, sizeof(int32_t), item, count);
    type.count = count;
    return intern(workspace, type);
}

const Type *type_per(Workspace *workspace, const Type *key, const Type *item) {
    Type type = after_header(RULEC_PER, 0, item, key->count);
    type.key = key;
    return intern(workspace, type);
}

const Type *type_optional(Workspace *workspace, const Type *item) {
    return item->kind == RULEC_OPTIONAL ? item : intern(workspace, after_header(RULEC_OPTIONAL, sizeof(bool), item, 1));
}

const Type *type_map(Workspace *workspace, const Type *item) {
    return intern(workspace, (Type){RULEC_MAP, LAID_OUT_AS(rulec_board), .item = item});
}

const Type *type_edges(Workspace *workspace, const Type *item) {
    return intern(workspace, (Type){RULEC_EDGES, LAID_OUT_AS(rulec_edges), .item = item});
}

const Type *type_shape(Workspace *workspace, const Type *type) {
    switch (type->kind) {
    case RULEC_INT: return type == &type_wide ? type : &type_int;
    case RULEC_LIST: return type_list(workspace, type_shape(workspace, type->item));
    case RULEC_BOUNDED: return type_bounded(workspace, type_shape(workspace, type->item), type->count);
    case RULEC_PER: return type_per(workspace, type->key, type_shape(workspace, type->item));
    case RULEC_OPTIONAL: return type_optional(workspace, type_shape(workspace, type->item));
    case RULEC_MAP: return type_map(workspace, type_shape(workspace, type->item));
    case RULEC_EDGES: return type_edges(workspace, type_shape(workspace, type->item));
    default: return type;
    }
}

/* ---- Named types ---- */

Type *type_track(Arena *arena, const char *name, int32_t low, int32_t high) {
    Type *type = NEW(arena, Type);
    *type = (Type){RULEC_INT, name, LAID_OUT_AS(int32_t), .low = low, .high = high, .clamps = true};
    return type;
}

/* Each is the address of a label in one array. */
static int compare_labels(const void *left, const void *right) {
    const char *const *a = *(const char *const *const *)left, *const *b = *(const char *const *const *)right;
    int order = strcmp(*a, *b);
    return order ? order : (a > b) - (a < b);
}

Type *type_enum(Arena *arena, const char *name, const char *const *labels, int32_t count) {
    Type *type = NEW(arena, Type);
    size_t size = count <= UINT8_MAX ? 1 : count <= UINT16_MAX ? 2 : 4;
    *type = (Type){RULEC_ENUM, name, .size = size, .align = size, .high = count - 1, .count = count, .labels = labels};
    if (!labels) return type;

    const char **folded = NEW_ARRAY(arena, const char *, count);
    const char ***in_order = NEW_ARRAY(arena, const char **, count);
    for (int32_t i = 0; i < count; i++) {
        folded[i] = label_fold(arena, labels[i]);
        in_order[i] = &folded[i];
    }
    qsort((void *)in_order, (size_t)count, sizeof *in_order, compare_labels);
    int32_t *sorted = NEW_ARRAY(arena, int32_t, count);
    for (int32_t i = 0; i < count; i++) sorted[i] = (int32_t)(in_order[i] - folded);
    type->folded = folded;
    type->sorted = sorted;
    return type;
}

Type *type_record(Arena *arena, const char *name, Field *fields, int32_t count) {
    Type *type = NEW(arena, Type);
    *type = (Type){RULEC_RECORD, name, .align = 1};
    lay_out(type, fields, count);
    return type;
}

void type_add_ordinal(Type *unit) {
    const Field *last = &unit->fields[unit->count - 1];
    unit->offset = round_up(last->offset + last->type->size, sizeof(int32_t));
    unit->size = round_up(unit->offset + sizeof(int32_t), unit->align);
}

/* ---- Questions ---- */

bool type_is_list(const Type *type) { return type->kind == RULEC_LIST || type->kind == RULEC_BOUNDED; }

bool type_is_unit(const Type *type) { return type->kind == RULEC_RECORD && type->key; }

bool type_has_ordinal(const Type *type) { return type_is_unit(type) && type->offset; }

bool type_owns_items(const Type *type) {
    return type->kind == RULEC_LIST || (type->kind == RULEC_OPTIONAL && type->item->kind == RULEC_LIST);
}

int type_field_index(const Type *type, const char *name) {
    for (int i = 0; type->fields && type->kind != RULEC_SET && i < type->count; i++) {
        if (strcmp(type->fields[i].name, name) == 0) return i;
    }
    return -1;
}

int type_label_index(const Type *type, const char *folded) {
    int low = 0, high = type->sorted ? type->count : 0;
    while (low < high) {
        int middle = (low + high) / 2;
        int order = strcmp(folded, type->folded[type->sorted[middle]]);
        if (order == 0) return type->sorted[middle];
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return -1;
}
