#include "runtime/text/label.h"

#include "runtime/text/cell.h"
#include <string.h>

/* ---- Folding ---- */

/* Capitals from `first` to `last`, `step` apart, each `shift` below its small letter. */
static const struct {
    int32_t first, last, step, shift;
} capitals[] = {
    {'A', 'Z', 1, 32},       {0xb5, 0xb5, 1, 0x307}, {0xc0, 0xd6, 1, 32},     {0xd8, 0xde, 1, 32},
    {0x100, 0x12e, 2, 1},    {0x132, 0x136, 2, 1},   {0x139, 0x147, 2, 1},    {0x14a, 0x176, 2, 1},
    {0x178, 0x178, 1, -121}, {0x179, 0x17d, 2, 1},   {0x17f, 0x17f, 1, -268}, {0x1a0, 0x1a4, 2, 1},
    {0x1af, 0x1af, 1, 1},    {0x1cd, 0x1db, 2, 1},   {0x1f8, 0x21e, 2, 1},    {0x386, 0x386, 1, 38},
    {0x388, 0x38a, 1, 37},   {0x38c, 0x38c, 1, 64},  {0x38e, 0x38f, 1, 63},   {0x391, 0x3a1, 1, 32},
    {0x3a3, 0x3ab, 1, 32},   {0x3c2, 0x3c2, 1, 1},   {0x400, 0x40f, 1, 80},   {0x410, 0x42f, 1, 32},
    {0x460, 0x480, 2, 1},    {0x48a, 0x4be, 2, 1},   {0x4c1, 0x4cd, 2, 1},    {0x4d0, 0x52e, 2, 1},
    {0x531, 0x556, 1, 48},   {0x1e00, 0x1e94, 2, 1}, {0x1ea0, 0x1efe, 2, 1},  {0xff21, 0xff3a, 1, 32},
};

static int32_t small_letter(int32_t code) {
    for (size_t i = 0; i < sizeof capitals / sizeof *capitals && code >= capitals[i].first; i++) {
        if (code <= capitals[i].last && (code - capitals[i].first) % capitals[i].step == 0)
            return code + capitals[i].shift;
    }
    return code == 0x2018 || code == 0x2019 ? '\'' : code;
}

static bool is_word_character(int32_t code) {
    if (code < 0x80) return rulec_is_digit(code) || (code > 0 && rulec_is_letter((char)code));
    bool is_symbol = code < 0xc0 || code == 0xd7 || code == 0xf7 || (code >= 0x2000 && code <= 0x2bff);
    return !is_symbol && !(code >= 0x3000 && code <= 0x3004) && code < 0x1f000;
}

static int32_t take_plain(rulec_slice *text) {
    if (rulec_is_empty(*text)) return -1;
    int32_t code = rulec_take_character(text);
    int32_t plain = rulec_plain_character(code);
    return plain ? plain : code;
}

static bool is_joiner(int32_t code) { return code == ' ' || code == '-' || code == '_'; }

/* Copies one character in its folded form. No small letter takes more than three bytes. */
static char *copy_folded(rulec_slice *text, char *out) {
    const char *start = text->start;
    int32_t code = take_plain(text), small = small_letter(code);
    if (code == 0xdf || code == 0x1e9e) {
        *out++ = 's';
        *out++ = 's';
    } else if (small >= 0 && small < 0x80) {
        *out++ = (char)small;
    } else if (small == code) {
        while (start < text->start) *out++ = *start++;
    } else {
        if (small >= 0x800) *out++ = (char)(0xe0 | small >> 12);
        *out++ = (char)(small >= 0x800 ? 0x80 | (small >> 6 & 0x3f) : 0xc0 | small >> 6);
        *out++ = (char)(0x80 | (small & 0x3f));
    }
    return out;
}

size_t rulec_fold(const char *label, size_t length, char *folded) {
    rulec_slice text = rulec_between(label, label + length);
    char *out = folded;
    bool after_word = false;
    while (!rulec_is_empty(text)) {
        rulec_slice ahead = text;
        const char *run_end = text.start;
        int32_t next;
        while (is_joiner(next = take_plain(&ahead))) run_end = ahead.start;
        if (run_end == text.start) {
            after_word = is_word_character(next);
            out = copy_folded(&text, out);
        } else if (after_word && is_word_character(next)) {
            *out++ = '_';
            text.start = run_end;
        } else {
            while (text.start < run_end) out = copy_folded(&text, out);
        }
    }
    *out = '\0';
    return (size_t)(out - folded);
}

/* ---- Suggestions ---- */

enum { LONGEST_COMPARED = 64 };

static int32_t least(int32_t a, int32_t b) { return a < b ? a : b; }

static bool are_alike(char a, char b) { return rulec_lower(a) == rulec_lower(b) || (is_joiner(a) && is_joiner(b)); }

/* The edits that turn one word into the other; swapping two neighbours is one. */
static int32_t edit_distance(const char *a, int32_t a_length, const char *b, int32_t b_length) {
    uint8_t edits[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    int32_t best = 0;
    for (int32_t i = 0; i <= a_length; i++) {
        for (int32_t j = 0; j <= b_length; j++) {
            best = i + j;
            if (i && j) {
                best = least(edits[i - 1][j], edits[i][j - 1]) + 1;
                best = least(best, edits[i - 1][j - 1] + !are_alike(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && are_alike(a[i - 1], b[j - 2]) && are_alike(a[i - 2], b[j - 1]))
                best = least(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = (uint8_t)best;
        }
    }
    return best;
}

void rulec_nearest_offer(rulec_nearest *nearest, const char *candidate) {
    size_t length = strlen(candidate);
    if (nearest->length > LONGEST_COMPARED || length > LONGEST_COMPARED) return;
    int32_t wanted = (int32_t)nearest->length, offered = (int32_t)length;
    int32_t allowed = nearest->best ? nearest->distance - 1 : (wanted > offered ? wanted : offered) / 3;
    if (wanted - offered > allowed || offered - wanted > allowed) return;
    int32_t distance = edit_distance(nearest->wanted, wanted, candidate, offered);
    if (distance > allowed) return;
    nearest->best = candidate;
    nearest->distance = distance;
}

/* ---- Matching ---- */

enum { SHORT_LABEL = 127 };

typedef struct {
    char bytes[2 * SHORT_LABEL + 2];
} Room;

static bool is_ascii(rulec_slice text) {
    while (text.start < text.end && !(*text.start & 0x80)) text.start++;
    return rulec_is_empty(text);
}

/* NULL if there is no memory. */
static const char *fold(rulec_reader *reader, rulec_slice text, Room *room) {
    size_t length = rulec_length(text);
    char *folded = length <= SHORT_LABEL ? room->bytes : rulec_reader_memory(reader, 2, length + 1);
    if (!folded) return NULL;
    if (!reader->fold || is_ascii(text)) {
        rulec_fold(text.start, length, folded);
        return folded;
    }
    memcpy(folded, text.start, length);
    folded[length] = '\0';
    return reader->fold(reader, folded);
}

bool rulec_names_match(rulec_reader *reader, rulec_slice text, const char *name) {
    if (rulec_length(text) > SHORT_LABEL + 3 * strlen(name)) return false;
    Room text_room, name_room;
    const char *a = fold(reader, text, &text_room), *b = fold(reader, rulec_slice_of(name), &name_room);
    return a && b && strcmp(a, b) == 0;
}

static int32_t search(rulec_reader *reader, const rulec_type *type, rulec_slice text) {
    Room room;
    const char *folded = fold(reader, text, &room);
    for (int32_t low = 0, high = type->count; folded && low < high;) {
        int32_t middle = low + (high - low) / 2;
        int order = strcmp(folded, type->folded[type->sorted[middle]]);
        if (order == 0) return type->sorted[middle];
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    /* Where the small fold falls short of Unicode's, a label still matches as it was written. */
    for (int32_t i = 0; !reader->fold && !is_ascii(text) && i < type->count; i++) {
        if (rulec_names_match(reader, text, type->labels[i])) return i;
    }
    return -1;
}

static int32_t search_quoted(rulec_reader *reader, const rulec_type *type, rulec_slice text) {
    if (!rulec_take_quotes(&text)) return -1;
    char *plain = rulec_find(text, '\\') ? rulec_reader_memory(reader, rulec_length(text), 1) : NULL;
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
    rulec_nearest nearest = {text.start, rulec_length(text), NULL, 0};
    for (int32_t i = 0; i < count; i++) rulec_nearest_offer(&nearest, type->labels[i]);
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
