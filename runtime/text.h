/* text.h: writes values and messages as a designer would, into memory that the caller supplies. */
#ifndef RULEC_RUNTIME_TEXT_H
#define RULEC_RUNTIME_TEXT_H

#include "runtime/numbering.h"
#include "runtime/value.h"

/* As with snprintf, `length` counts all that was written, so one pass with no bytes measures the text. */
typedef struct rulec_text {
    char *bytes;
    size_t size, length;
    rulec_layout layout; /* For the printed numbers of hexes. */
    bool brief;          /* A unit is only its name, and no text has quotes. */
    bool for_player;     /* Rows have their titles, and units their ordinals, so it may not read back. */
} rulec_text;

RULEC_INLINE rulec_text rulec_text_start(char *bytes, size_t size, rulec_layout layout) {
    return (rulec_text){bytes, size, 0, layout, false, false};
}

/* Ends the text with a NUL. One that did not fit is cut between characters, and ends in "...". */
RULEC_INLINE const char *rulec_text_end(rulec_text *text) {
    if (text->length < text->size) {
        text->bytes[text->length] = '\0';
    } else if (text->size >= sizeof "...") {
        size_t cut = text->size - sizeof "...";
        while (cut > 0 && ((unsigned char)text->bytes[cut] & 0xc0) == 0x80) cut--;
        rulec_move_bytes(text->bytes + cut, "...", sizeof "...");
    } else if (text->size) {
        text->bytes[0] = '\0';
    }
    return text->bytes;
}

RULEC_INLINE void rulec_text_char(rulec_text *text, char byte) {
    if (text->length < text->size) text->bytes[text->length] = byte;
    text->length++;
}

RULEC_OUTLINE void rulec_text_add(rulec_text *text, const char *words) {
    while (*words) rulec_text_char(text, *words++);
}

RULEC_OUTLINE void rulec_text_unsigned(rulec_text *text, uint64_t value) {
    char digits[20];
    int count = 0;
    do digits[count++] = (char)('0' + value % 10);
    while (value /= 10);
    while (count) rulec_text_char(text, digits[--count]);
}

RULEC_OUTLINE void rulec_text_int(rulec_text *text, int64_t value) {
    if (value < 0) rulec_text_char(text, '-');
    rulec_text_unsigned(text, rulec_magnitude(value));
}

/* `3`, `-7/2` */
RULEC_OUTLINE void rulec_text_number(rulec_text *text, rulec_number number) {
    rulec_text_int(text, number.numerator);
    if (number.denominator == 1) return;
    rulec_text_char(text, '/');
    rulec_text_int(text, number.denominator);
}

/* `3`, `d6+10`, `10d10!kh5`, `4dF` */
RULEC_OUTLINE void rulec_text_dice(rulec_text *text, rulec_dice dice) {
    if (dice.sides == 0) {
        rulec_text_int(text, dice.bonus);
        return;
    }
    if (dice.count != 1) rulec_text_int(text, dice.count);
    rulec_text_add(text, dice.fudge ? "dF" : "d");
    if (!dice.fudge) rulec_text_int(text, dice.sides);
    if (dice.explodes) rulec_text_char(text, '!');
    if (dice.dropped) {
        rulec_text_add(text, dice.dropped > 0 ? "kh" : "kl");
        rulec_text_int(text, dice.count - (int64_t)rulec_magnitude(dice.dropped));
    }
    if (dice.bonus > 0) rulec_text_char(text, '+');
    if (dice.bonus) rulec_text_int(text, dice.bonus);
}

/* `C`, `AB` or `BB`, for a number from 1 to `rulec_last_letters`. */
RULEC_OUTLINE void rulec_text_letters(rulec_text *text, int64_t number) {
    int64_t laps = (number - 1) / RULEC_ALPHABET;
    char last = (char)('A' + (number - 1) % RULEC_ALPHABET);
    if (text->layout & RULEC_DOUBLED_LETTERS) {
        for (; laps > 0; laps--) rulec_text_char(text, last);
    } else if (laps > 0) {
        rulec_text_char(text, (char)('A' + laps - 1));
    }
    rulec_text_char(text, last);
}

/* `0305` or `C5`. For numbers that have no such name it writes nothing, and gives false. */
RULEC_OUTLINE bool rulec_text_hex_name(rulec_text *text, rulec_printed printed) {
    rulec_printed name = rulec_as_named(text->layout, printed);
    bool is_lettered = text->layout & RULEC_LETTERED;
    if (!rulec_is_printable(text->layout, printed)) return false;
    if (name.column > (is_lettered ? rulec_last_letters(text->layout) : 99)) return false;
    if (name.row > (is_lettered ? 9999 : 99)) return false;
    if (is_lettered) {
        rulec_text_letters(text, name.column);
    } else {
        if (name.column < 10) rulec_text_char(text, '0');
        rulec_text_int(text, name.column);
    }
    if (name.row < 10 && (!is_lettered || text->layout & RULEC_PADDED)) rulec_text_char(text, '0');
    rulec_text_int(text, name.row);
    return true;
}

/* Its name if it has one, `cell(120, 5)` further down or across, and otherwise `hex(-1, 2)`. */
RULEC_OUTLINE void rulec_text_hex(rulec_text *text, rulec_hex hex) {
    rulec_printed printed = rulec_printed_of(text->layout, hex);
    if (rulec_text_hex_name(text, printed)) return;
    bool is_cell = rulec_is_printable(text->layout, printed);
    rulec_text_add(text, is_cell ? "cell(" : "hex(");
    rulec_text_int(text, is_cell ? printed.column : hex.q);
    rulec_text_add(text, ", ");
    rulec_text_int(text, is_cell ? printed.row : hex.r);
    rulec_text_char(text, ')');
}

/* The value of an enum at a place from 0. */
RULEC_OUTLINE void rulec_text_label(rulec_text *text, const rulec_type *type, int64_t place) {
    if (type->labels) {
        rulec_text_add(text, (text->for_player && type->titles ? type->titles : type->labels)[place]);
    } else {
        rulec_text_int(text, place + 1);
    }
}

RULEC_OUTLINE void rulec_text_value(rulec_text *text, const rulec_type *type, const void *value);

/* A value inside another, where a text has quotes. */
RULEC_OUTLINE void rulec_text_part(rulec_text *text, const rulec_type *type, const void *value) {
    if (type->kind == RULEC_OPTIONAL && rulec_count(type, value)) {
        value = rulec_items(type, value);
        type = type->item;
    }
    if (type->kind != RULEC_TEXT || text->brief) {
        rulec_text_value(text, type, value);
        return;
    }
    rulec_text_char(text, '"');
    for (const char *at = rulec_characters(value); *at; at++) {
        if (*at == '"' || *at == '\\') rulec_text_char(text, '\\');
        rulec_text_char(text, *at);
    }
    rulec_text_char(text, '"');
}

/* `anti(infantry, 4), anti(vehicle, 2)` */
RULEC_OUTLINE void rulec_text_instances(rulec_text *text, const rulec_field *tag, const void *instances) {
    const rulec_type *record = tag->type->item;
    for (int32_t i = 0; i < rulec_count(tag->type, instances); i++) {
        if (i) rulec_text_add(text, ", ");
        rulec_text_add(text, tag->name);
        for (const rulec_field *field = record->fields; field < record->fields + record->count; field++) {
            rulec_text_add(text, field == record->fields ? "(" : ", ");
            rulec_text_part(text, field->type, rulec_at(rulec_item(tag->type, instances, i), field->offset));
        }
        rulec_text_char(text, ')');
    }
}

/* `mounted, brutal 2, sustained_hits(d3)` */
RULEC_OUTLINE void rulec_text_members(rulec_text *text, const rulec_type *type, const void *set) {
    int32_t first = rulec_set_next(type, set, 0);
    for (int32_t member = first; member >= 0; member = rulec_set_next(type, set, member + 1)) {
        if (member != first) rulec_text_add(text, ", ");
        const rulec_field *instances = rulec_set_instances(type, member);
        if (instances) {
            rulec_text_instances(text, instances, rulec_at(set, instances->offset));
            continue;
        }
        rulec_text_label(text, type->key, member);
        if (!rulec_set_slot(type, set, member)) continue;
        rulec_text_char(text, ' ');
        rulec_text_int(text, rulec_set_value(type, set, member));
    }
}

RULEC_INLINE void rulec_text_ordinal(rulec_text *text, const rulec_type *type, const void *value) {
    const int32_t *ordinal = text->for_player ? rulec_ordinal(type, value) : NULL;
    if (!ordinal || *ordinal % RULEC_ORDINAL_LIMIT <= 0) return;
    rulec_text_char(text, ' ');
    rulec_text_int(text, *ordinal % RULEC_ORDINAL_LIMIT);
}

/* `Field(terrain: forest, home: false)`. A unit is its row, with only the fields that differ: `Levy(strength: 60)`. */
RULEC_OUTLINE void rulec_text_record(rulec_text *text, const rulec_type *type, const void *record) {
    const void *row = NULL;
    if (type->key) {
        int32_t place = (int32_t)rulec_load(type->key, record);
        rulec_text_label(text, type->key, place);
        rulec_text_ordinal(text, type, record);
        if (text->brief) return;
        if (type->rows) row = rulec_nth(type->rows, type->size, place);
    } else if (type->name) {
        rulec_text_add(text, type->name);
    }
    bool opened = false;
    for (int32_t i = type->key ? 1 : 0; i < type->count; i++) {
        const rulec_field *field = &type->fields[i];
        const void *value = rulec_at(record, field->offset);
        if (row && rulec_equal(field->type, value, rulec_at(row, field->offset))) continue;
        rulec_text_add(text, opened ? ", " : "(");
        rulec_text_add(text, field->name);
        rulec_text_add(text, ": ");
        rulec_text_part(text, field->type, value);
        opened = true;
    }
    if (opened) rulec_text_char(text, ')');
}

/* `[a, b]`, for an array of `count` values of `type`. */
RULEC_OUTLINE void rulec_text_items(rulec_text *text, const rulec_type *type, const void *items, int32_t count) {
    rulec_text_char(text, '[');
    for (int32_t i = 0; i < count; i++) {
        if (i) rulec_text_add(text, ", ");
        rulec_text_part(text, type, rulec_nth(items, type->size, i));
    }
    rulec_text_char(text, ']');
}

RULEC_OUTLINE void rulec_text_value(rulec_text *text, const rulec_type *type, const void *value) {
    switch (type->kind) {
    case RULEC_BOOL: rulec_text_add(text, rulec_load(type, value) ? "true" : "false"); break;
    case RULEC_INT: rulec_text_int(text, rulec_load(type, value)); break;
    case RULEC_NUMBER: rulec_text_number(text, *(const rulec_number *)value); break;
    case RULEC_DICE: rulec_text_dice(text, *(const rulec_dice *)value); break;
    case RULEC_HEX: rulec_text_hex(text, *(const rulec_hex *)value); break;
    case RULEC_ENUM:
        rulec_text_label(text, type, rulec_load(type, value));
        rulec_text_ordinal(text, type, value);
        break;
    case RULEC_TEXT: rulec_text_add(text, rulec_characters(value)); break;
    case RULEC_RECORD: rulec_text_record(text, type, value); break;
    case RULEC_SET:
        rulec_text_char(text, '[');
        rulec_text_members(text, type, value);
        rulec_text_char(text, ']');
        break;
    case RULEC_LIST:
    case RULEC_BOUNDED:
    case RULEC_PER: rulec_text_items(text, type->item, rulec_items(type, value), rulec_count(type, value)); break;
    case RULEC_OPTIONAL:
        if (rulec_count(type, value)) {
            rulec_text_value(text, type->item, rulec_items(type, value));
        } else {
            rulec_text_add(text, "nothing");
        }
        break;
    case RULEC_MAP:
        rulec_text_add(text, "a board of ");
        rulec_text_int(text, ((const rulec_board *)value)->columns);
        rulec_text_add(text, " by ");
        rulec_text_int(text, ((const rulec_board *)value)->rows);
        break;
    case RULEC_EDGES:
        rulec_text_int(text, ((const rulec_edges *)value)->count);
        rulec_text_add(text, ((const rulec_edges *)value)->count == 1 ? " hexside" : " hexsides");
        break;
    }
}

/* A note, prompt or `require` message: each `{}` is the next value, and `{{` and `}}` are braces. It is prose, so a
 * unit is just its name. */
RULEC_OUTLINE void rulec_text_message(rulec_text *text, const char *message, const rulec_value *values, int32_t count) {
    bool was_brief = text->brief, was_for_player = text->for_player;
    text->brief = text->for_player = true;
    int32_t next = 0;
    for (const char *at = message; *at; at++) {
        if (at[0] == '{' && at[1] == '}' && next < count) {
            rulec_text_value(text, values[next].type, values[next].data);
            next++;
            at++;
            continue;
        }
        rulec_text_char(text, *at);
        if ((at[0] == '{' || at[0] == '}') && at[1] == at[0]) at++;
    }
    text->brief = was_brief;
    text->for_player = was_for_player;
}

#endif
