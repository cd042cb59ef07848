/* csv.c: the rows of a CSV file, through libcsv. */
#include "compiler/base/encoding.h"
#include "compiler/data/sheet.h"

#include <csv.h>
#include <string.h>

typedef enum { SPLIT_GOOD, SPLIT_BAD_QUOTES, SPLIT_TOO_LARGE } SplitResult;

/* libcsv knows no places, so it is fed up to each separator or line end, and the places are kept here. */
typedef struct {
    Sheet *sheet;
    Arena *arena;
    const char *text;
    uint32_t row_start, cell_start;
    uint32_t fed; /* Where the separator or line end that was fed last stands. */
    Cells cells;
    bool row_ended;
    SplitResult result;
} Splitter;

/* In its lenient mode, which `6"` needs, libcsv lets a stray quote swallow the rows that follow. */
static bool has_good_quotes(rulec_slice raw) {
    if (rulec_is_empty(raw) || *raw.start != '"') return true;
    for (const char *place = raw.start + 1; place < raw.end; place++) {
        if (*place != '"') continue;
        if (place + 1 == raw.end) return true;
        if (*++place != '"') return false;
    }
    return false;
}

static void on_cell(void *bytes, size_t size, void *data) {
    Splitter *splitter = data;
    if (splitter->result != SPLIT_GOOD) return;
    uint32_t start = splitter->cell_start, end = splitter->fed;
    while (start < end && strchr(" \t", splitter->text[start])) start++;
    while (start < end && strchr(" \t", splitter->text[end - 1])) end--;
    splitter->cell_start = start;
    if (!has_good_quotes((rulec_slice){splitter->text + start, splitter->text + end}))
        splitter->result = SPLIT_BAD_QUOTES;
    if (splitter->cells.count == SHEET_CELL_LIMIT) splitter->result = SPLIT_TOO_LARGE;
    if (splitter->result != SPLIT_GOOD) return;

    Cell cell = {.text = "", .start = start, .end = end};
    if (size > 0)
        cell = cell_of(splitter->arena, (rulec_slice){bytes, (char *)bytes + size},
                       arena_alloc(splitter->arena, size + 1), start, end);
    PUSH(splitter->arena, splitter->cells, cell);
    splitter->cell_start = splitter->fed + 1;
}

static void on_row(int terminator, void *data) {
    (void)terminator;
    Splitter *splitter = data;
    Cells cells = splitter->cells;
    int written = cells.count == 1 && !*cells.items[0].text ? 0 : cells.count;
    if (splitter->result == SPLIT_GOOD &&
        !sheet_add_row(splitter->sheet, splitter->arena, cells, written, splitter->row_start, splitter->fed))
        splitter->result = SPLIT_TOO_LARGE;
    splitter->cells.count = 0;
    splitter->row_ended = true;
}

/* Programs that write CRLF to a file opened as text make it CR CR LF. */
static uint32_t line_end_size(const char *text) {
    if (strncmp(text, "\r\r\n", 3) == 0) return 3;
    return strncmp(text, "\r\n", 2) == 0 ? 2 : *text != '\0';
}

/* Adds the rows from the text between two places. */
static void split(Splitter *splitter, uint32_t start, uint32_t end, char separator) {
    const char stops[] = {separator, '\r', '\n', '\0'}, *text = splitter->text;
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_realloc_func(&parser, heap_resize);
    csv_set_free_func(&parser, heap_free);
    csv_set_blk_size(&parser, 1 << 16);
    splitter->row_start = splitter->cell_start = start;
    while (start < end && splitter->result == SPLIT_GOOD) {
        splitter->fed = start + (uint32_t)strcspn(text + start, stops);
        if (splitter->fed > end) splitter->fed = end;
        size_t size = splitter->fed - start + (splitter->fed < end);
        splitter->row_ended = false;
        if (csv_parse(&parser, text + start, size, on_cell, on_row, splitter) != size)
            splitter->result = SPLIT_TOO_LARGE;
        start = splitter->fed + (splitter->row_ended ? line_end_size(text + splitter->fed) : 1);
        if (splitter->row_ended && splitter->result == SPLIT_GOOD) splitter->row_start = splitter->cell_start = start;
    }
    splitter->fed = end;
    csv_fini(&parser, on_cell, on_row, splitter);
    csv_free(&parser);
}

/* ---- The file ---- */

/* NULL after an error. */
static const Source *text_of(Workspace *workspace, Sheet *sheet, const File *file) {
    static const char save[] = "save the sheet as \"CSV UTF-8\"";
    Arena *arena = sheet->arena;
    Encoding encoding = {sheet->encoding.text, sheet->encoding.span, save};
    encoding.advice = arena_printf(arena, "%s, or name its encoding in the rules, as in `from \"%s\" encoding \"%s\"`",
                                   save, path_name(file->path), encoding.name ? "..." : "windows-1252");
    if (!sheet->mention.source) encoding.advice = save; /* The rules do not name this file. */
    const File *text = decode_file(workspace, file, encoding);
    if (!text) return NULL;
    size_t lines = 0;
    for (const char *place = text->bytes; *place; place++)
        lines += *place == '\n' || (*place == '\r' && place[1] != '\n');
    if (lines < SHEET_CELL_LIMIT) return source_new(arena, text->path, text->bytes, text->size);
    sheet_report_limit(sheet);
    return NULL;
}

bool csv_read(Workspace *workspace, Sheet *sheet, const File *file, const Map *wanted) {
    const Source *source = sheet->source = text_of(workspace, sheet, file);
    if (!source) return false;
    rulec_csv csv = sheet_open_csv(sheet, wanted);

    Splitter splitter = {.sheet = sheet, .arena = workspace->arena, .text = source->text};
    split(&splitter, (uint32_t)(csv.rest.start - source->text), (uint32_t)(csv.rest.end - source->text), csv.separator);
    if (splitter.result == SPLIT_TOO_LARGE) sheet_report_limit(sheet);
    if (splitter.result == SPLIT_BAD_QUOTES) sheet_report_quote(sheet, splitter.cell_start);
    return splitter.result == SPLIT_GOOD;
}
