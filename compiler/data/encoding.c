#include "compiler/data/encoding.h"

#include "compiler/data/sheet.h"
#include <errno.h>
#include <iconv.h>
#include <string.h>

typedef struct {
    Workspace *workspace;
    const File *file;
    Span mention;
} Decoding;

static const char save_again[] = "save the sheet again as \"CSV UTF-8\"";

static bool take_mark(rulec_slice *bytes, const char *mark) {
    size_t length = strlen(mark);
    if (rulec_length(*bytes) < length || memcmp(bytes->start, mark, length) != 0) return false;
    bytes->start += length;
    return true;
}

/* `text` is followed by a NUL. */
static const Source *source_of(const Decoding *decoding, rulec_slice text) {
    Workspace *workspace = decoding->workspace;
    size_t lines = 0;
    for (const char *place = text.start; place < text.end; place++)
        lines += *place == '\n' || (*place == '\r' && place[1] != '\n');
    if (lines < SHEET_CELL_LIMIT)
        return source_new(workspace->arena, decoding->file->path, text.start, rulec_length(text));
    diag_error(workspace->diags, decoding->mention, "`%s` passes the limit of 30,000,000 cells in a sheet",
               decoding->file->path);
    return NULL;
}

static const Source *refuse(const Decoding *decoding, rulec_slice text, const char *place, const char *message) {
    const Source *source = source_of(decoding, text);
    uint32_t offset = (uint32_t)(place - text.start);
    if (source)
        diag_hint(diag_error(decoding->workspace->diags, (Span){source, offset, offset}, "%s", message), save_again);
    return NULL;
}

static const Source *finish(const Decoding *decoding, rulec_slice text) {
    while (take_mark(&text, "\xef\xbb\xbf")) continue;
    const char *nul = rulec_find(text, '\0');
    if (nul) return refuse(decoding, text, nul, "here is a NUL byte: this file is not text, or is UTF-16 with no BOM");
    return source_of(decoding, text);
}

static const Source *convert(const Decoding *decoding, rulec_slice bytes, const char *encoding, const char *if_broken) {
    Workspace *workspace = decoding->workspace;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        Diag *diag = diag_error(workspace->diags, decoding->mention, "cannot read `%s` as %s on this system: %s",
                                decoding->file->path, encoding, strerror(errno));
        diag_hint(diag, save_again);
        return NULL;
    }
    size_t left = rulec_length(bytes), room = 3 * left;
    char *in = (char *)bytes.start, *text = arena_alloc(workspace->arena, room + 1), *out = text;
    bool is_whole = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    iconv_close(converter);
    rulec_slice converted = {text, out};
    return is_whole ? finish(decoding, converted) : refuse(decoding, converted, out, if_broken);
}

/* Text in Windows-1252 hardly ever happens to be UTF-8 too, so a file with as much good as bad is damaged UTF-8. */
static bool is_mostly_utf8(rulec_slice bytes) {
    int64_t balance = 0;
    while (!rulec_is_empty(bytes)) {
        int32_t code = rulec_take_character(&bytes);
        balance += code < 0 ? -1 : 2 * (code >= 0x80);
    }
    return balance >= 0;
}

/* Western words do not have four accented letters in a row, but Russian or Japanese ones read as such do. */
static void warn_of_other_scripts(const Decoding *decoding, const Source *source) {
    rulec_slice text = {source->text, source->text + source->size};
    const char *start = text.start;
    for (int run = 0; !rulec_is_empty(text);) {
        int32_t code = rulec_take_character(&text);
        run = code >= 0x80 && rulec_plain_character(code) == code ? run + 1 : 0;
        if (run == 0) start = text.start;
        if (run < 4) continue;
        Span span = {source, (uint32_t)(start - source->text), (uint32_t)(text.start - source->text)};
        diag_hint(diag_warning(decoding->workspace->diags, span,
                               "this file was read as Windows-1252, but seems to be in "
                               "another encoding"),
                  save_again);
        return;
    }
}

const Source *decode_file(Workspace *workspace, const File *file, Span mention) {
    static const char not_utf16[] = "this file starts as UTF-16, but is broken here";
    Decoding decoding = {workspace, file, mention};
    rulec_slice bytes = {file->bytes, file->bytes + file->size};
    if (take_mark(&bytes, "\xff\xfe")) return convert(&decoding, bytes, "UTF-16LE", not_utf16);
    if (take_mark(&bytes, "\xfe\xff")) return convert(&decoding, bytes, "UTF-16BE", not_utf16);

    bool has_mark = take_mark(&bytes, "\xef\xbb\xbf");
    const char *broken = rulec_broken_utf8(bytes);
    if (!broken || rulec_find(bytes, '\0')) return finish(&decoding, bytes);
    if (has_mark || is_mostly_utf8(bytes))
        return refuse(&decoding, bytes, broken,
                      "this file is UTF-8, but is broken here, or goes on in another encoding");
    const Source *source = convert(&decoding, bytes, "WINDOWS-1252", "this file is not UTF-8, UTF-16 or Windows-1252");
    if (source) warn_of_other_scripts(&decoding, source);
    return source;
}
