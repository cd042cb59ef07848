#include "toolkit/service/describe.h"

#include "runtime/numbering.h"
#include "runtime/value.h"
#include "toolkit/service/request.h"
#include "toolkit/service/show.h"
#include <string.h>

const char *rulec_entry_word(const rulec_entry *entry) {
    static const char *const words[] = {"resolver", "formula", "modifier", "table"};
    return words[entry->kind];
}

static const char *kind_word(const rulec_type *type) {
    static const char *const words[] = {
        [RULEC_BOOL] = "bool", [RULEC_INT] = "int",      [RULEC_NUMBER] = "number", [RULEC_DICE] = "dice",
        [RULEC_HEX] = "hex",   [RULEC_ENUM] = "enum",    [RULEC_RECORD] = "record", [RULEC_SET] = "set",
        [RULEC_LIST] = "list", [RULEC_BOUNDED] = "list", [RULEC_PER] = "per",       [RULEC_OPTIONAL] = "optional",
        [RULEC_MAP] = "map",   [RULEC_EDGES] = "edges",  [RULEC_TEXT] = "text"};
    return type->kind == RULEC_RECORD && type->key ? "unit" : words[type->kind];
}

/* Enums and records are given in full once, and elsewhere by name. The ruleset lists those that were declared; others,
 * such as `Tag`, are noted as they are mentioned. */
typedef struct {
    Buffer *out;
    const rulec_ruleset *ruleset;
    Buffer undeclared; /* Pointers to types. */
} Describer;

static bool is_among(const rulec_type *type, const rulec_type *const *types, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (types[i] == type) return true;
    return false;
}

static void note_type(Describer *describer, const rulec_type *type) {
    Buffer *noted = &describer->undeclared;
    if (is_among(type, describer->ruleset->types, (size_t)describer->ruleset->type_count)) return;
    if (!is_among(type, (const void *)noted->text, noted->length / sizeof type))
        buffer_append(noted, &type, sizeof type);
}

static void type_member(Describer *describer, const char *key, const rulec_type *type);
static void fields_member(Describer *describer, const char *key, const rulec_field *fields, int32_t count);

static void mention_members(Describer *describer, const rulec_type *type) {
    Buffer *out = describer->out;
    rulec_text_member(out, "kind", kind_word(type));
    rulec_text_member(out, "name", type->name);
    if (type->kind == RULEC_ENUM || type->kind == RULEC_RECORD) {
        note_type(describer, type);
        return;
    }
    if (type->kind == RULEC_INT) {
        rulec_int_member(out, "low", type->low);
        rulec_int_member(out, "high", type->high);
        rulec_flag_member(out, "clamps", type->clamps);
    }
    if (type->kind == RULEC_BOUNDED) rulec_int_member(out, "limit", type->count);
    if (type->key) type_member(describer, "key", type->key);
    if (type->item) type_member(describer, "item", type->item);
    if (type->kind == RULEC_SET && type->fields) fields_member(describer, "fields", type->fields, type->count);
}

static void type_member(Describer *describer, const char *key, const rulec_type *type) {
    rulec_open_member(describer->out, key, type ? "{" : "null");
    if (!type) return;
    mention_members(describer, type);
    buffer_add(describer->out, "}");
}

static void fields_member(Describer *describer, const char *key, const rulec_field *fields, int32_t count) {
    Buffer *out = describer->out;
    rulec_open_member(out, key, "[");
    for (int32_t i = 0; i < count; i++) {
        rulec_open_item(out, "{");
        rulec_text_member(out, "name", fields[i].name);
        type_member(describer, "type", fields[i].type);
        rulec_text_member(out, "doc", fields[i].doc);
        if (strcmp(key, "parameters") == 0) rulec_flag_member(out, "var", fields[i].changes);
        if (fields[i].initial) {
            rulec_say_key(out, "default");
            rulec_say_json(out, fields[i].type, fields[i].initial);
        }
        buffer_add(out, "}");
    }
    buffer_add(out, "]");
}

static void labels_member(Buffer *out, const char *key, const rulec_type *names, bool only_valued) {
    rulec_open_member(out, key, "[");
    for (int32_t i = 0; i < names->count; i++) {
        if (only_valued && names->slots[i] < 0) continue;
        rulec_say_comma(out);
        rulec_say_quoted(out, (strcmp(key, "titles") == 0 ? names->titles : names->labels)[i]);
    }
    buffer_add(out, "]");
}

static void rows_member(Buffer *out, const rulec_type *record, const void *rows, int32_t count) {
    rulec_open_member(out, "rows", "[");
    for (int32_t i = 0; i < count; i++) {
        rulec_say_comma(out);
        rulec_say_json(out, record, rulec_nth(rows, record->size, i));
    }
    buffer_add(out, "]");
}

static void say_type(Describer *describer, const rulec_type *type) {
    Buffer *out = describer->out;
    const rulec_type *names = type->kind == RULEC_ENUM ? type : type->key;
    const rulec_type *record = type->kind == RULEC_ENUM ? type->item : type;
    rulec_open_item(out, "{");
    mention_members(describer, type);
    rulec_text_member(out, "doc", type->doc);
    if (names) labels_member(out, "labels", names, false);
    if (names && names->titles) labels_member(out, "titles", names, false);
    if (names && names->slots) labels_member(out, "valued", names, true);
    if (record && record->kind == RULEC_RECORD) {
        fields_member(describer, record == type ? "fields" : "attributes", record->fields, record->count);
        if (names && type->rows) rows_member(out, record, type->rows, names->count);
    }
    buffer_add(out, "}");
}

static void say_entry(Describer *describer, const rulec_entry *entry) {
    Buffer *out = describer->out;
    const rulec_field *result = rulec_result_of(entry);
    rulec_open_item(out, "{");
    rulec_text_member(out, "name", entry->name);
    rulec_text_member(out, "kind", rulec_entry_word(entry));
    rulec_text_member(out, "doc", entry->doc);
    rulec_flag_member(out, "rolls", entry->rolls);
    rulec_flag_member(out, "chooses", entry->chooses);
    if (entry->played) rulec_int_member(out, "played", entry->played);
    if (entry->seen) rulec_int_member(out, "seen", entry->seen);
    fields_member(describer, "parameters", entry->frame->fields, entry->parameter_count);
    type_member(describer, "result", result ? result->type : NULL);
    rulec_place_members(out, entry->place);
    buffer_add(out, "}");
}

static void numbering_member(Buffer *out, rulec_layout layout) {
    rulec_open_member(out, "numbering", "{");
    rulec_int_member(out, "column", rulec_corner(layout).column);
    rulec_int_member(out, "row", rulec_corner(layout).row);
    rulec_flag_member(out, "lettered", layout & RULEC_LETTERED);
    rulec_flag_member(out, "rows_first", layout & RULEC_ROWS_FIRST);
    rulec_flag_member(out, "doubled_letters", layout & RULEC_DOUBLED_LETTERS);
    rulec_flag_member(out, "padded", layout & RULEC_PADDED);
    rulec_flag_member(out, "columns_descend", layout & RULEC_COLUMNS_DESCEND);
    rulec_flag_member(out, "rows_descend", layout & RULEC_ROWS_DESCEND);
    rulec_int_member(out, "slant", layout & RULEC_SLANTS_BACK ? -1 : (layout & RULEC_SLANTS_ONWARD) != 0);
    buffer_add(out, "}");
}

void rulec_description_members(Buffer *out, const rulec_ruleset *ruleset) {
    Describer describer = {out, ruleset, {.arena = out->arena}};
    rulec_text_member(out, "name", ruleset->name);
    rulec_text_member(out, "doc", ruleset->doc);
    rulec_text_member(out, "hash", ruleset->hash);
    rulec_text_member(out, "layout", rulec_stagger_name(ruleset->layout));
    if (rulec_has_own_numbering(ruleset->layout)) numbering_member(out, ruleset->layout);
    rulec_open_member(out, "entries", "[");
    for (int32_t i = 0; i < ruleset->entry_count; i++) say_entry(&describer, &ruleset->entries[i]);
    buffer_add(out, "]");
    rulec_open_member(out, "types", "[");
    for (int32_t i = 0; i < ruleset->type_count; i++) say_type(&describer, ruleset->types[i]);
    for (size_t i = 0; i < describer.undeclared.length / sizeof(rulec_type *); i++)
        say_type(&describer, ((const rulec_type *const *)(const void *)describer.undeclared.text)[i]);
    buffer_add(out, "]");
}

void rulec_type_member(Buffer *out, const rulec_ruleset *ruleset, const rulec_type *type) {
    type_member(&(Describer){out, ruleset, {.arena = out->arena}}, "type", type);
}

/* The first entry, from `entry` on, that reads the board; or NULL. */
static const rulec_entry *next_reader(const rulec_ruleset *ruleset, const rulec_entry *entry, const char *board) {
    for (; entry < ruleset->entries + ruleset->entry_count; entry++) {
        for (int32_t i = 0; i < entry->board_count; i++)
            if (strcmp(entry->boards[i].name, board) == 0) return entry;
    }
    return NULL;
}

static void say_board(Buffer *out, const rulec_ruleset *ruleset, const rulec_entry *reader, const rulec_field *board) {
    rulec_open_item(out, "{");
    rulec_text_member(out, "name", board->name);
    rulec_type_member(out, ruleset, board->type);
    rulec_say_key(out, "value");
    rulec_say_json(out, board->type, board->initial);
    rulec_open_member(out, "readers", "[");
    for (; reader; reader = next_reader(ruleset, reader + 1, board->name)) {
        rulec_say_comma(out);
        rulec_say_quoted(out, reader->name);
    }
    buffer_add(out, "]}");
}

void rulec_boards_member(Buffer *out, const rulec_ruleset *ruleset) {
    rulec_open_member(out, "boards", "[");
    for (const rulec_entry *entry = ruleset->entries; entry < ruleset->entries + ruleset->entry_count; entry++) {
        for (int32_t i = 0; i < entry->board_count; i++) {
            if (next_reader(ruleset, ruleset->entries, entry->boards[i].name) == entry)
                say_board(out, ruleset, entry, &entry->boards[i]);
        }
    }
    buffer_add(out, "]");
}
