#include "toolkit/text/label.h"

#include "runtime/labels.h"
#include "toolkit/text/cell.h"
#include <string.h>

size_t rulec_fold(const rulec_alphabet *alphabet, const char *label, char *folded, size_t size) {
    rulec_folding folding;
    rulec_start_folding(&folding, alphabet, label, label + strlen(label));
    for (size_t length = 0;;) {
        char bytes[4];
        int32_t code = rulec_next_folded(&folding);
        size_t more = rulec_encode(code, bytes);
        for (size_t i = 0; i < more && length + i < size; i++) folded[length + i] = bytes[i];
        length += more;
        if (!code) return length;
    }
}

const char *rulec_fold_in(Arena *arena, const rulec_alphabet *alphabet, const char *label) {
    size_t room = strlen(label) + 1;
    char *folded = arena_alloc(arena, room);
    size_t size = folded ? rulec_fold(alphabet, label, folded, room) : 0;
    if (size > room && (folded = arena_alloc(arena, size))) rulec_fold(alphabet, label, folded, size);
    return folded ? folded : "";
}

bool rulec_names_match(rulec_reader *reader, rulec_slice text, const char *name) {
    rulec_folding a, b;
    rulec_start_folding(&a, reader->alphabet, text.start, text.end);
    rulec_start_folding(&b, reader->alphabet, name, name + strlen(name));
    for (;;) {
        int32_t code = rulec_next_folded(&a);
        if (code != rulec_next_folded(&b)) return false;
        if (!code) return true;
    }
}

int32_t rulec_noticed(rulec_reader *reader, const rulec_type *type, int32_t place, rulec_slice text) {
    if (reader->notice && place >= 0) reader->notice(reader, type, place, text.start, text.end);
    return place;
}

static int32_t search(rulec_reader *reader, const rulec_type *type, rulec_slice text) {
    return rulec_noticed(reader, type, rulec_place_of_label(reader->alphabet, type, text.start, text.end), text);
}

static int32_t search_quoted(rulec_reader *reader, const rulec_type *type, rulec_slice text) {
    if (!rulec_take_quotes(&text)) return -1;
    char *plain = rulec_find(text, '\\') ? rulec_reader_memory(reader, rulec_slice_size(text), 1) : NULL;
    if (!plain) return search(reader, type, text);
    char *end = plain;
    for (const char *place = text.start; place < text.end; place++) {
        if (*place == '\\' && place + 1 < text.end && (place[1] == '"' || place[1] == '\\')) place++;
        *end++ = *place;
    }
    return search(reader, type, rulec_between(plain, end));
}

int32_t rulec_find_label(rulec_reader *reader, const rulec_type *type, rulec_slice text) {
    if (!type || !type->labels) return -1;
    int32_t found = search(reader, type, text);
    if (found >= 0) return found;
    const char *dot = rulec_find(text, '.');
    if (dot && rulec_names_match(reader, rulec_between(text.start, dot), type->name)) {
        text = rulec_between(dot + 1, text.end);
        found = search(reader, type, text);
    }
    return found >= 0 ? found : search_quoted(reader, type, text);
}

bool rulec_refuse_label(rulec_reader *reader, const rulec_type *type, rulec_slice text) {
    enum { MOST_LISTED = 8 };
    bool is_tag = strcmp(type->name, "Tag") == 0;
    rulec_take_quotes(&text);
    if (is_tag)
        rulec_refuse(reader, "no tag is named `%t`", text);
    else
        rulec_refuse(reader, "no `%s` is named `%t`", type->name, text);
    int32_t count = type->labels ? type->count : 0;
    Nearest nearest = {.wanted = rulec_is_empty(text) ? "" : text.start, .length = rulec_slice_size(text)};
    for (int32_t i = 0; i < count; i++) nearest_offer(&nearest, type->labels[i]);
    if (nearest.best) return rulec_advise(reader, "did you mean `%s`?", nearest.best);
    if (rulec_find(text, ';')) return rulec_advise(reader, "commas, not semicolons, separate the items of a cell");
    if (is_tag) return rulec_advise(reader, "each tag is declared in the rules, with the word `tag` and its name");
    for (int32_t i = 0; i < count && i < MOST_LISTED; i++) {
        size_t used = strlen(reader->hint);
        rulec_format(reader->hint + used, sizeof reader->hint - used, "%s`%t`%s", i ? ", " : "its values are ",
                     rulec_slice_of(type->labels[i]), i == MOST_LISTED - 1 && count > MOST_LISTED ? " and more" : "");
    }
    return false;
}
