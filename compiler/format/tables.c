/* tables.c: lines up the columns of a Markdown table. The cells are those that the compiler reads, as they were typed.
 */
#include "compiler/format/layout.h"

#include "compiler/data/sheet.h"
#include <string.h>

typedef struct {
    int width;
    bool has_left_colon, has_right_colon; /* In the rule under the header, where they say which way it leans. */
} TableColumn;

typedef struct {
    LaidLine *line;
    Cells cells;
    bool is_rule;
} TableRow;

typedef VECTOR(TableColumn) TableColumns;

static const char *as_typed(const Layout *layout, Cell cell) {
    return arena_text(layout->arena, layout->file->source->text + cell.start, cell.end - cell.start);
}

static void measure_row(const Layout *layout, const TableRow *row, TableColumns *columns) {
    for (int i = 0; i < row->cells.count; i++) {
        if (i == columns->count) PUSH(layout->arena, *columns, (TableColumn){0});
        TableColumn *column = &columns->items[i];
        const char *text = row->cells.items[i].text;
        if (row->is_rule) {
            column->has_left_colon = *text == ':';
            column->has_right_colon = text[strlen(text) - 1] == ':';
        }
        int width = row->is_rule ? column->has_left_colon + column->has_right_colon
                                 : display_width(as_typed(layout, row->cells.items[i]));
        if (width > column->width) column->width = width;
    }
}

static void write_rule(Buffer *out, TableColumn column) {
    buffer_add(out, column.has_left_colon ? ":" : "-");
    buffer_repeat(out, "-", column.width);
    buffer_add(out, column.has_right_colon ? ":|" : "-|");
}

static void write_cell(Buffer *out, TableColumn column, const char *text) {
    int spare = column.width - display_width(text);
    int before = column.has_right_colon ? spare / (1 + column.has_left_colon) : 0;
    buffer_printf(out, " %*s%s%*s |", before, "", text, spare - before, "");
}

static void line_up_table(Layout *layout, const AstRows *written) {
    Arena *arena = layout->arena;
    VECTOR(TableRow) rows = {0};
    TableColumns columns = {0};
    FOR_EACH(span, written->lines) {
        TableRow row = {.line = &layout->lines.items[span_position(*span).line - 1]};
        row.line->comment = comment_from(arena, row.line, markdown_split(arena, *span, &row.cells));
        row.is_rule = rows.count == 1 && markdown_is_rule(row.cells);
        measure_row(layout, &row, &columns);
        PUSH(arena, rows, row);
    }
    FOR_EACH(row, rows) {
        /* The row is the last token of its line, but may not be the first. */
        const Token *token = &layout->tokens.items[row->line->end - 1];
        Buffer out = {.arena = arena};
        buffer_append(&out, row->line->head, strlen(row->line->head) - (token->end - token->start) + 1);
        for (int i = 0; i < row->cells.count && i < columns.count; i++) {
            if (row->is_rule)
                write_rule(&out, columns.items[i]);
            else
                write_cell(&out, columns.items[i], as_typed(layout, row->cells.items[i]));
        }
        row->line->head = buffer_text(&out);
    }
}

void line_up_tables(Layout *layout) {
    FOR_EACH(decl, layout->file->decls) {
        FOR_EACH(rows, (*decl)->rows) line_up_table(layout, rows);
    }
}
