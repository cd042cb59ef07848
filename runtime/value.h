/* value.h: reads, writes and compares values of any type, by the type's description. */
#ifndef RULEC_RUNTIME_VALUE_H
#define RULEC_RUNTIME_VALUE_H

#include "runtime/set.h"
#include "runtime/wide.h"

/* ---- The types of the values that the runtime itself reports ---- */

RULEC_INLINE const rulec_type *rulec_int_type(void) {
    static const rulec_type type = {
        .kind = RULEC_INT, .name = "int", .size = 4, .align = 4, .low = INT32_MIN, .high = INT32_MAX};
    return &type;
}

RULEC_INLINE const rulec_type *rulec_dice_type(void) {
    static const rulec_type type = {.kind = RULEC_DICE, .name = "dice", .size = sizeof(rulec_dice), .align = 4};
    return &type;
}

/* ---- Scalars: a bool, an enum's place from 0, or an int of 4 or 8 bytes ---- */

RULEC_INLINE bool rulec_is_scalar(const rulec_type *type) {
    return type->kind == RULEC_INT || type->kind == RULEC_ENUM || type->kind == RULEC_BOOL;
}

RULEC_INLINE int64_t rulec_load(const rulec_type *type, const void *value) {
    switch (type->size) {
    case 1: return *(const uint8_t *)value;
    case 2: return *(const uint16_t *)value;
    case 4: return *(const int32_t *)value;
    default: return *(const int64_t *)value;
    }
}

RULEC_INLINE void rulec_store(const rulec_type *type, void *value, int64_t scalar) {
    switch (type->size) {
    case 1: *(uint8_t *)value = (uint8_t)scalar; break;
    case 2: *(uint16_t *)value = (uint16_t)scalar; break;
    case 4: *(int32_t *)value = (int32_t)scalar; break;
    default: *(int64_t *)value = scalar; break;
    }
}

/* ---- Parts ---- */

/* How many items a list, bounded list or per has; for an optional, 0 or 1. */
RULEC_INLINE int32_t rulec_count(const rulec_type *type, const void *value) {
    switch (type->kind) {
    case RULEC_LIST: return ((const rulec_list *)value)->count;
    case RULEC_BOUNDED: return *(const int32_t *)value;
    case RULEC_OPTIONAL: return *(const uint8_t *)value;
    default: return type->key->count;
    }
}

/* Where those items begin. */
RULEC_INLINE void *rulec_items(const rulec_type *type, const void *value) {
    if (type->kind == RULEC_LIST) return ((const rulec_list *)value)->items;
    return rulec_at(value, type->kind == RULEC_PER ? 0 : type->offset);
}

/* One of them, by its place from 0. */
RULEC_INLINE void *rulec_item(const rulec_type *type, const void *value, int32_t place) {
    return rulec_nth(rulec_items(type, value), type->item->size, place);
}

/* Whether a value points to items that a copy must copy. A list(T) is found only alone, in a list(T), or in a T?. */
RULEC_INLINE bool rulec_owns_items(const rulec_type *type) {
    return type->kind == RULEC_LIST || (type->kind == RULEC_OPTIONAL && type->item->kind == RULEC_LIST);
}

RULEC_INLINE const char *rulec_characters(const void *text) {
    return *(const rulec_string *)text ? *(const rulec_string *)text : "";
}

/* Only what an ordinal has below this is shown. Its multiples are a mark, by which the toolkit follows a unit. */
#define RULEC_ORDINAL_LIMIT (1 << 20)

/* NULL unless the type is a unit that has an ordinal, or the `rulec_name_type` of one. */
RULEC_INLINE int32_t *rulec_ordinal(const rulec_type *type, const void *value) {
    return (type->kind == RULEC_RECORD || type->kind == RULEC_ENUM) && type->offset ? rulec_at(value, type->offset)
                                                                                    : NULL;
}

/* The type of a unit's name where it lies in the unit, so that a message can find the ordinal. */
RULEC_INLINE const rulec_type *rulec_name_type(const rulec_type *unit, rulec_type *room) {
    *room = *unit->key;
    room->offset = unit->offset;
    return room;
}

/* ---- Order ---- */

RULEC_INLINE int rulec_order(int64_t a, int64_t b) { return (a > b) - (a < b); }

RULEC_INLINE int rulec_compare_dice(const rulec_dice *a, const rulec_dice *b) {
    const int32_t left[] = {a->count, a->sides, a->bonus, a->dropped, a->explodes, a->fudge};
    const int32_t right[] = {b->count, b->sides, b->bonus, b->dropped, b->explodes, b->fudge};
    for (size_t i = 0; i < sizeof left / sizeof *left; i++) {
        if (left[i] != right[i]) return rulec_order(left[i], right[i]);
    }
    return 0;
}

/* By their bytes. */
RULEC_INLINE int rulec_compare_texts(rulec_string a, rulec_string b) {
    const char *left = rulec_characters(&a), *right = rulec_characters(&b);
    while (*left && *left == *right) left++, right++;
    return rulec_order((unsigned char)*left, (unsigned char)*right);
}

RULEC_INLINE int rulec_compare(const rulec_type *type, const void *a, const void *b);

/* As the lists of their members. */
RULEC_INLINE int rulec_compare_sets(const rulec_type *type, const void *a, const void *b) {
    for (int32_t from = 0;;) {
        int32_t left = rulec_set_next(type, a, from), right = rulec_set_next(type, b, from);
        if (left != right || left < 0) return rulec_order(left, right);
        int order = rulec_order(rulec_set_value(type, a, left), rulec_set_value(type, b, left));
        const rulec_field *field = rulec_set_instances(type, left);
        if (field) order = rulec_compare(field->type, rulec_at(a, field->offset), rulec_at(b, field->offset));
        if (order) return order;
        from = left + 1;
    }
}

/* -1, 0 or 1. Records go field by field and lists item by item, with `nothing` and the shorter list first.
 * Boards and edges have no order, and compare as equal. */
RULEC_INLINE int rulec_compare(const rulec_type *type, const void *a, const void *b) {
    int order = 0;
    switch (type->kind) {
    case RULEC_BOOL:
    case RULEC_INT:
    case RULEC_ENUM: return rulec_order(rulec_load(type, a), rulec_load(type, b));
    case RULEC_NUMBER: return rulec_number_compare(*(const rulec_number *)a, *(const rulec_number *)b);
    case RULEC_DICE: return rulec_compare_dice(a, b);
    case RULEC_TEXT: return rulec_compare_texts(*(const rulec_string *)a, *(const rulec_string *)b);
    case RULEC_SET: return rulec_compare_sets(type, a, b);
    case RULEC_HEX: {
        const rulec_hex *left = a, *right = b;
        return left->q != right->q ? rulec_order(left->q, right->q) : rulec_order(left->r, right->r);
    }
    case RULEC_RECORD:
        for (int32_t i = 0; i < type->count && !order; i++) {
            const rulec_field *field = &type->fields[i];
            order = rulec_compare(field->type, rulec_at(a, field->offset), rulec_at(b, field->offset));
        }
        return order;
    case RULEC_LIST:
    case RULEC_BOUNDED:
    case RULEC_PER:
    case RULEC_OPTIONAL: {
        int32_t left = rulec_count(type, a), right = rulec_count(type, b);
        for (int32_t i = 0; i < left && i < right && !order; i++) {
            order = rulec_compare(type->item, rulec_item(type, a, i), rulec_item(type, b, i));
        }
        return order ? order : rulec_order(left, right);
    }
    case RULEC_MAP:
    case RULEC_EDGES: break;
    }
    return 0;
}

/* Whether each of a tag's instances has a later label than the one before. */
RULEC_INLINE bool rulec_labels_ascend(const rulec_type *type, const void *instances) {
    const rulec_field *label = rulec_instance_label(type->item);
    for (int32_t i = 1; label && i < rulec_count(type, instances); i++) {
        const void *before = rulec_at(rulec_item(type, instances, i - 1), label->offset);
        if (rulec_load(label->type, before) >= rulec_load(label->type, rulec_at(before, type->item->size)))
            return false;
    }
    return true;
}

RULEC_INLINE bool rulec_equal(const rulec_type *type, const void *a, const void *b) {
    return rulec_compare(type, a, b) == 0;
}

#endif
