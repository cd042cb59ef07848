#include "compiler/base/diag.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum {
    EXCERPT_REACH = 90, /* Bytes of a long line that are shown on each side of a place. */
    LONGEST_TEXT = 1000,
};

typedef struct {
    Buffer *out;
    bool colour;
} Screen;

static const struct {
    const char *word, *colour;
} severities[] = {
    [DIAG_ERROR] = {"error", "1;31"},
    [DIAG_WARNING] = {"warning", "1;33"},
    [DIAG_NOTE] = {"note", "1;36"},
};

static void paint(Screen screen, const char *colour) {
    if (screen.colour) buffer_printf(screen.out, "\033[%sm", colour);
}

/* Prints users' text with nothing in it that could steer a terminal, and returns how many columns it took. */
static int print_text(Screen screen, const char *text, size_t length) {
    int columns = 0;
    for (size_t i = 0; i < length;) {
        utf8proc_int32_t code;
        utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)text + i, (utf8proc_ssize_t)(length - i), &code);
        if (size <= 0 || utf8proc_category(code) == UTF8PROC_CATEGORY_CC) {
            buffer_add(screen.out, size > 0 && strchr("\t\r\n", text[i]) && text[i] ? " " : "\xef\xbf\xbd");
            columns++;
        } else {
            buffer_append(screen.out, text + i, (size_t)size);
            columns += utf8proc_charwidth(code);
        }
        i += size > 0 ? (size_t)size : 1;
    }
    return columns;
}

static void print_sentence(Screen screen, const char *text) {
    size_t length = strlen(text);
    print_text(screen, text, length < LONGEST_TEXT ? length : LONGEST_TEXT);
    buffer_add(screen.out, length > LONGEST_TEXT ? "...\n" : "\n");
}

static uint32_t clamp(uint32_t offset, uint32_t low, uint32_t high) {
    if (offset < low) return low;
    return offset > high ? high : offset;
}

static uint32_t character_start(const char *text, uint32_t offset, uint32_t floor) {
    while (offset > floor && (text[offset] & 0xc0) == 0x80) offset--;
    return offset;
}

static void print_excerpt(Screen screen, const Diag *diag, int line, int gutter) {
    const Source *source = diag->span.source;
    const char *text = source->text;
    uint32_t line_start = source->line_starts.items[line - 1];
    uint32_t line_end = line < source->line_starts.count ? source->line_starts.items[line] : source->size;
    while (line_end > line_start && (text[line_end - 1] == '\n' || text[line_end - 1] == '\r')) line_end--;

    uint32_t start = clamp(diag->span.start, line_start, line_end);
    uint32_t from = start - line_start > EXCERPT_REACH ? start - EXCERPT_REACH : line_start;
    from = character_start(text, from, line_start);
    uint32_t to = character_start(text, clamp(from + 2 * EXCERPT_REACH, start, line_end), start);
    uint32_t end = clamp(diag->span.end, start, to);

    buffer_printf(screen.out, "%*d | ", gutter, line);
    int indent = from > line_start ? print_text(screen, "...", 3) : 0;
    indent += print_text(screen, text + from, start - from);
    int width = print_text(screen, text + start, end - start);
    print_text(screen, text + end, to - end);
    buffer_printf(screen.out, "%s\n%*s | %*s", to < line_end ? "..." : "", gutter, "", indent, "");
    paint(screen, severities[diag->severity].colour);
    for (int i = 0; i < width || i == 0; i++) buffer_add(screen.out, "^");
    paint(screen, "0");
    buffer_add(screen.out, "\n");
}

static void print_diag(Screen screen, const Diag *diag) {
    const Source *source = diag->span.source;
    Position position = span_position(diag->span);
    paint(screen, "1");
    if (source) {
        print_text(screen, source->path, strlen(source->path));
        buffer_printf(screen.out, ":%d:%d: ", position.line, position.column);
    } else {
        buffer_add(screen.out, "rulec: ");
    }
    paint(screen, severities[diag->severity].colour);
    buffer_printf(screen.out, "%s: ", severities[diag->severity].word);
    paint(screen, "0");
    print_sentence(screen, diag->message);

    int gutter = snprintf(NULL, 0, " %2d", position.line);
    if (source) print_excerpt(screen, diag, position.line, gutter);
    FOR_EACH(hint, diag->hints) {
        buffer_printf(screen.out, "%*s = hint: ", gutter, "");
        print_sentence(screen, *hint);
    }
    FOR_EACH(note, diag->notes) print_diag(screen, *note);
}

void diag_render(Buffer *out, const Diag *diag, bool colour) { print_diag((Screen){out, colour}, diag); }

void diag_fix(Diag *diag, const char *format, ...) {
    va_list args;
    va_start(args, format);
    PUSH(diag->arena, diag->fixes, arena_vprintf(diag->arena, format, args));
    va_end(args);
}

/* ---- Order ---- */

static int compare_diags(const void *left, const void *right) {
    const Diag *a = *(const Diag *const *)left, *b = *(const Diag *const *)right;
    if (a->severity != b->severity) return a->severity < b->severity ? -1 : 1;
    int by_file = strcmp(a->span.source ? a->span.source->path : "", b->span.source ? b->span.source->path : "");
    if (by_file) return by_file;
    if (a->span.start != b->span.start) return a->span.start < b->span.start ? -1 : 1;
    return strcmp(a->message, b->message);
}

DiagList diags_take(Diags *diags) {
    DiagList all = diags->all;
    diags->all = (DiagList){0};
    if (all.count) qsort((void *)all.items, (size_t)all.count, sizeof(Diag *), compare_diags);
    int distinct = 0;
    FOR_EACH(diag, all) {
        if (!distinct || compare_diags((void *)&all.items[distinct - 1], (void *)diag) != 0)
            all.items[distinct++] = *diag;
    }
    all.count = distinct;
    return all;
}
