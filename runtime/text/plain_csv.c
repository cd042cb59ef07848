/* plain_csv.c: splits UTF-8 text with commas into rows of cells, for the boards of a program that has no libraries. */
#include "runtime/text/board.h"

#include "runtime/text/cell.h"
#include <string.h>

typedef struct {
    rulec_reader *reader;
    const char *path;
    rulec_slice rest;
    int32_t line;
    /* Room for all that the file could hold, of which these are the next to be used. */
    char *text;
    const char **cells;
    rulec_grid_row *rows;
    int32_t *lines; /* Where each row starts. */
    int32_t row_count;
} Splitter;

static bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

/* Programs that write CRLF to a file opened as text make it CR CR LF. */
static bool take_line_end(Splitter *splitter) {
    static const char *const ends[] = {"\r\r\n", "\r\n", "\r", "\n"};
    for (int i = 0; i < 4; i++) {
        size_t length = strlen(ends[i]);
        if (rulec_length(splitter->rest) < length || memcmp(splitter->rest.start, ends[i], length) != 0) continue;
        splitter->rest.start += length;
        splitter->line++;
        return true;
    }
    return false;
}

static bool is_at_cell_end(const Splitter *splitter) {
    return rulec_is_empty(splitter->rest) || *splitter->rest.start == ',' || is_line_end(*splitter->rest.start);
}

/* Copies what stands between quotes, and gives the end of the copy; NULL if they do not close at the cell's end. */
static char *copy_quoted(Splitter *splitter, char *out) {
    rulec_slice *rest = &splitter->rest;
    for (rest->start++; !rulec_is_empty(*rest);) {
        if (is_line_end(*rest->start) && take_line_end(splitter)) {
            *out++ = ' ';
            continue;
        }
        char byte = *rest->start++;
        if (byte == '"' && (rulec_is_empty(*rest) || *rest->start != '"')) {
            while (!rulec_is_empty(*rest) && *rest->start == ' ') rest->start++;
            return is_at_cell_end(splitter) ? out : NULL;
        }
        rest->start += byte == '"';
        *out++ = byte;
    }
    return NULL;
}

static bool take_cell(Splitter *splitter, const char **cell) {
    rulec_slice *rest = &splitter->rest;
    char *end = splitter->text;
    while (!rulec_is_empty(*rest) && *rest->start == ' ') rest->start++;
    if (!rulec_is_empty(*rest) && *rest->start == '"')
        end = copy_quoted(splitter, end);
    else
        while (!is_at_cell_end(splitter)) *end++ = *rest->start++;
    if (!end) return false;
    rulec_slice clean = rulec_clean(rulec_between(splitter->text, end), splitter->text);
    rulec_take_prefix(&clean, "'");
    *cell = clean.start;
    splitter->text = end + 1;
    return true;
}

static bool take_row(Splitter *splitter) {
    rulec_grid_row *row = &splitter->rows[splitter->row_count];
    int32_t line = splitter->lines[splitter->row_count++] = splitter->line;
    row->cells = splitter->cells;
    for (;; splitter->rest.start++) {
        if (!take_cell(splitter, splitter->cells))
            return rulec_refuse(splitter->reader, "%s:%d: a cell's quotes do not close at its end", splitter->path,
                                line);
        row->written++;
        if (**splitter->cells++) row->count = row->written;
        if (rulec_is_empty(splitter->rest) || take_line_end(splitter)) break;
    }
    if (row->written == 1 && row->count == 0) row->written = 0;
    return true;
}

static bool report(void *listener, int32_t row, int32_t column) {
    const Splitter *splitter = listener;
    int32_t line = row < splitter->row_count ? splitter->lines[row] : 1;
    return rulec_preface(splitter->reader, "%s:%d: in cell %d, ", splitter->path, line, column + 1);
}

/* What kind of file this is, if it is not plain CSV; else NULL. */
static const char *other_kind(const char *path, rulec_slice text) {
    rulec_slice name = rulec_slice_of(path), start = text, line = {text.start, text.start};
    if (rulec_take_prefix(&start, "pk\x03\x04") || rulec_take_prefix(&start, "\xd0\xcf\x11")) return "a workbook";
    if (rulec_take_suffix(&name, ".tmx") || rulec_take_suffix(&name, ".tmj") || rulec_take_prefix(&start, "{") ||
        rulec_take_prefix(&start, "<?xml"))
        return "a Tiled map";
    if (rulec_take_prefix(&start, "\xff\xfe") || rulec_take_prefix(&start, "\xfe\xff")) return "UTF-16";
    if (rulec_find(text, '\0')) return "not text";
    if (rulec_broken_utf8(text)) return "not UTF-8";
    while (line.end < text.end && is_line_end(*line.end)) line.end++;
    while (line.end < text.end && !is_line_end(*line.end)) line.end++;
    if (rulec_take_prefix(&start, "sep=") || (rulec_find(line, ';') && !rulec_find(line, '"')) ||
        rulec_find(text, '\t'))
        return "separated by semicolons or tabs";
    return NULL;
}

static bool make_room(Splitter *splitter) {
    size_t lines = 1, commas = 0;
    for (const char *place = splitter->rest.start; place < splitter->rest.end; place++) {
        lines += is_line_end(*place);
        commas += *place == ',';
    }
    splitter->text = rulec_reader_memory(splitter->reader, rulec_length(splitter->rest) + 1, 1);
    splitter->cells = rulec_reader_memory(splitter->reader, lines + commas, sizeof *splitter->cells);
    splitter->rows = rulec_reader_memory(splitter->reader, lines, sizeof *splitter->rows);
    splitter->lines = rulec_reader_memory(splitter->reader, lines, sizeof *splitter->lines);
    return splitter->text && splitter->cells && splitter->rows && splitter->lines;
}

bool rulec_read_board(rulec_reader *reader, const char *path, const char *bytes, size_t size, const rulec_type *type,
                      void *value) {
    Splitter splitter = {.reader = reader, .path = path, .rest = {bytes, bytes + size}, .line = 1};
    rulec_take_prefix(&splitter.rest, "\xef\xbb\xbf");
    const char *kind = other_kind(path, splitter.rest);
    if (kind) {
        rulec_refuse(reader, "%s:1: this file is %s, and this program reads boards from plain UTF-8 CSV only", path,
                     kind);
        return rulec_advise(reader, "save it as UTF-8 CSV with commas, or make it a constant of the rules with `from`");
    }
    if (!make_room(&splitter)) return rulec_preface(reader, "%s:1: ", path);
    while (!rulec_is_empty(splitter.rest)) {
        if (!take_row(&splitter)) return false;
    }
    rulec_grid grid = {splitter.rows, splitter.row_count, report, &splitter};
    return rulec_board_of_grid(reader, &grid, type, value);
}
