/* markdown.c: the rows of a Markdown table in a rule file. */
#include "compiler/data/sheet.h"

#include <string.h>

/* The next bar that is not written `\|`, or else `end`. */
static uint32_t next_bar(const char *text, uint32_t start, uint32_t end) {
    for (uint32_t i = start; i < end; i++) {
        if (text[i] == '|' && text[i - 1] != '\\') return i;
    }
    return end;
}

static Cell read_cell(Arena *arena, const char *text, uint32_t start, uint32_t end) {
    while (start < end && strchr(" \t", text[start])) start++;
    while (start < end && strchr(" \t", text[end - 1])) end--;
    char *room = arena_alloc(arena, end - start + 1), *out = room;
    for (uint32_t i = start; i < end; i++) {
        if (text[i] != '\\' || text[i + 1] != '|') *out++ = text[i];
    }
    Cell cell = cell_of(arena, (rulec_slice){room, out}, room, start, end);
    cell.kind = CELL_TEXT;
    return cell;
}

/* After the last bar there may be a comment, or a cell that lacks its closing bar. */
uint32_t markdown_split(Arena *arena, Span line, Cells *cells) {
    const char *text = line.source->text;
    uint32_t start = line.start + 1;
    for (uint32_t bar; (bar = next_bar(text, start, line.end)) < line.end; start = bar + 1)
        PUSH(arena, *cells, read_cell(arena, text, start, bar));
    const char *comment = memchr(text + start, '#', line.end - start);
    Cell last = read_cell(arena, text, start, comment ? (uint32_t)(comment - text) : line.end);
    if (*last.text) PUSH(arena, *cells, last);
    return comment ? (uint32_t)(comment - text) : line.end;
}

bool markdown_is_rule(Cells cells) {
    FOR_EACH(cell, cells) {
        const char *hyphens = cell->text + (*cell->text == ':');
        size_t count = strspn(hyphens, "-");
        if (count < 2 || (hyphens[count] && strcmp(hyphens + count, ":") != 0)) return false;
    }
    return true;
}

void markdown_read(Sheet *sheet, const AstRows *rows) {
    Arena *arena = sheet->arena;
    Cells cells = {0};
    sheet->source = rows->span.source;
    FOR_EACH(line, rows->lines) {
        cells.count = 0;
        markdown_split(arena, *line, &cells);
        if (line == rows->lines.items + 1 && markdown_is_rule(cells)) continue;
        if (sheet_add_row(sheet, arena, cells, cells.count, line->start, line->end)) continue;
        sheet_report_limit(sheet);
        return;
    }
}
