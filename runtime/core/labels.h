/* labels.h: between an enum's values and their labels, for the public functions of a generated library. It needs no
 * other file to be linked, so it folds the case of ASCII letters only. */
#ifndef RULEC_CORE_LABELS_H
#define RULEC_CORE_LABELS_H

#include "runtime/core/value.h"

RULEC_INLINE const char *rulec_label_of(const rulec_type *type, int32_t value) {
    return value < type->count ? type->labels[value] : NULL;
}

RULEC_INLINE bool rulec_is_joiner(char byte) { return byte == ' ' || byte == '-' || byte == '_'; }

RULEC_INLINE bool rulec_is_in_word(unsigned char byte) {
    return byte >= 0x80 || (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

/* The order of `label`, once folded, against a label that is folded already. */
RULEC_INLINE int rulec_order_folded(const char *label, const char *folded) {
    for (bool after_word = false;; label++, folded++) {
        const char *end = label;
        while (after_word && rulec_is_joiner(*end)) end++;
        unsigned char byte = (unsigned char)*label;
        after_word = rulec_is_in_word(byte);
        if (end > label && rulec_is_in_word((unsigned char)*end)) {
            byte = '_';
            label = end - 1;
        }
        if (byte >= 'A' && byte <= 'Z') byte |= 0x20;
        if (byte != (unsigned char)*folded || !byte) return rulec_order(byte, (unsigned char)*folded);
    }
}

RULEC_INLINE bool rulec_same_label(const char *a, const char *b) {
    for (; *a && *a == *b; a++) b++;
    return *a == *b;
}

/* The value's place, or -1. A label with capitals beyond ASCII is found as it was written. */
RULEC_OUTLINE int32_t rulec_place_of_label(const rulec_type *type, const char *label) {
    for (int32_t low = 0, high = type->count; low < high;) {
        int32_t middle = low + (high - low) / 2;
        int order = rulec_order_folded(label, type->folded[type->sorted[middle]]);
        if (order == 0) return type->sorted[middle];
        if (order < 0) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    for (int32_t place = 0; place < type->count; place++) {
        if (rulec_same_label(label, type->labels[place])) return place;
    }
    return -1;
}

/* `value` may be NULL. */
RULEC_INLINE bool rulec_look_up(const rulec_type *type, const char *label, void *value) {
    int32_t place = label ? rulec_place_of_label(type, label) : -1;
    if (place >= 0 && value) rulec_store(type, value, place);
    return place >= 0;
}

#endif
