#include "compiler/base/encoding.h"

#include "toolkit/text/slice.h"
#include <errno.h>
#include <iconv.h>
#include <string.h>

/* UTF-32LE's mark starts with UTF-16LE's, so it comes first. */
static const struct {
    const char *bytes;
    size_t size;
    const char *encoding;
} marks[] = {{"\xef\xbb\xbf", 3, "UTF-8"},
             {"\xff\xfe\0\0", 4, "UTF-32LE"},
             {"\0\0\xfe\xff", 4, "UTF-32BE"},
             {"\xff\xfe", 2, "UTF-16LE"},
             {"\xfe\xff", 2, "UTF-16BE"}};

/* Folded names that iconv lacks, or takes for less than spreadsheets write under them. As in web browsers, Latin-1 has
 * Windows' dashes and curly quotes, and Shift-JIS its `~` and `\`. */
static const struct {
    const char *typed, *known;
} aliases[] = {{"macroman", "MACINTOSH"}, {"macosroman", "MACINTOSH"}, {"latin1", "CP1252"}, {"iso88591", "CP1252"},
               {"shiftjis", "CP932"},     {"sjis", "CP932"},           {"gb2312", "GBK"},    {"euckr", "CP949"},
               {"utf8sig", "UTF-8"},      {"utf8bom", "UTF-8"}};

/* iconv takes "" for the machine's own encoding, and after a `/` orders to drop or replace characters. */
static const char *iconv_name(Arena *arena, const char *typed) {
    char *plain = arena_text(arena, typed, strlen(typed)), *end = plain;
    for (const char *place = typed; *place; place++) {
        if (!strchr("-_ ", *place)) *end++ = *place;
    }
    *end = '\0';
    if (!*plain || strpbrk(plain, "/,")) return "unknown";
    for (size_t i = 0; i < sizeof aliases / sizeof *aliases; i++) {
        if (strcasecmp(plain, aliases[i].typed) == 0) return aliases[i].known;
    }
    if (strncasecmp(plain, "windows", 7) == 0) return arena_printf(arena, "CP%s", plain + 7);
    if (strncasecmp(plain, "win", 3) == 0) return arena_printf(arena, "CP%s", plain + 3);
    char *hyphened = arena_text(arena, typed, strlen(typed));
    for (char *gap = hyphened; (gap = strpbrk(gap, "_ "));) *gap = '-';
    return hyphened;
}

/* False if there is no such encoding. */
static bool open_converter(const char *name, iconv_t *converter) {
    *converter = iconv_open("UTF-8", name);
    if ((intptr_t)*converter == -1 && errno == ENOMEM) heap_exhausted();
    return (intptr_t)*converter != -1;
}

static bool is_known(const char *name) {
    iconv_t converter;
    return open_converter(name, &converter) && iconv_close(converter) == 0;
}

/* The place just after `text`, which is all of the file that could be read. */
static Span end_of(Arena *arena, const File *text) {
    const char *bytes = arena_text(arena, text->bytes, text->size);
    return (Span){source_new(arena, text->path, bytes, text->size), (uint32_t)text->size, (uint32_t)text->size};
}

/* Converts as much as is in the encoding, and says whether that is all. */
static bool convert(Arena *arena, const char *name, File *file) {
    size_t left = file->size, room = (strcmp(name, "UTF-8") == 0 ? 1 : 3) * left;
    char *in = (char *)file->bytes, *text = arena_alloc(arena, room + 1), *out = text;
    iconv_t converter;
    if (open_converter(name, &converter)) {
        iconv(converter, &in, &left, &out, &room);
        iconv(converter, NULL, NULL, &out, &room); /* Some hold a letter back, in case an accent follows. */
        iconv_close(converter);
    }
    const char *beyond =
        rulec_broken_utf8((rulec_slice){text, out}); /* iconv lets through codes past Unicode's last. */
    *file = (File){file->path, text, (size_t)((beyond ? beyond : out) - text)};
    text[file->size] = '\0';
    return left == 0 && !beyond;
}

static bool take_mark(File *file, size_t mark) {
    size_t size = marks[mark].size;
    if (file->size < size || memcmp(file->bytes, marks[mark].bytes, size) != 0) return false;
    *file = (File){file->path, file->bytes + size, file->size - size};
    return true;
}

const File *decode_file(Workspace *workspace, const File *file, Encoding encoding) {
    Arena *arena = workspace->arena;
    const char *name = encoding.name ? iconv_name(arena, encoding.name) : "UTF-8";
    if (!is_known(name)) {
        diag_hint(
            diag_error(workspace->diags, encoding.span, "no encoding is named `%s`", encoding.name),
            "some names are \"windows-1252\", \"windows-1250\", \"windows-1251\", \"mac-roman\" and \"shift_jis\"");
        return NULL;
    }
    File *text = arena_copy(arena, file, sizeof *file);
    const char *marked = NULL;
    for (size_t i = 0; !marked && i < sizeof marks / sizeof *marks; i++) {
        if (take_mark(text, i)) marked = marks[i].encoding;
    }
    bool is_whole = convert(arena, marked ? marked : name, text);
    while (take_mark(text, 0)) continue;
    bool has_nul = strlen(text->bytes) < text->size;
    if (is_whole && !has_nul) return text;

    text->size = strlen(text->bytes);
    Diags *diags = workspace->diags;
    Span place = end_of(arena, text);
    Diag *diag =
        has_nul  ? diag_error(diags, place, "here is a NUL byte: this file is not text, or is UTF-16 with no BOM")
        : marked ? diag_error(diags, place, "this file starts as %s, but is broken here", marked)
                 : diag_error(diags, place, "the next character is not %s, so this file is in another encoding",
                              encoding.name ? encoding.name : name);
    diag_hint(diag, "%s", encoding.advice);
    return NULL;
}

File encode_like(Arena *arena, const File *original, const char *text, size_t size) {
    size_t mark = 0, mark_count = sizeof marks / sizeof *marks;
    for (File rest = *original; mark < mark_count && !take_mark(&rest, mark);) mark++;
    if (mark == mark_count) return (File){original->path, text, size};

    size_t room = 4 * size;
    char *in = (char *)text, *bytes = arena_alloc(arena, marks[mark].size + room + 1), *out = bytes + marks[mark].size;
    memcpy(bytes, marks[mark].bytes, marks[mark].size);
    iconv_t converter = iconv_open(marks[mark].encoding, "UTF-8");
    if ((intptr_t)converter == -1) heap_exhausted();
    iconv(converter, &in, &size, &out, &room);
    iconv_close(converter);
    return (File){original->path, bytes, (size_t)(out - bytes)};
}
