/* grid_sheet.c: the cells of a grid from one sheet, with the first key down and the second across. */
#include "compiler/data/table.h"

#include "compiler/base/label.h"
#include <string.h>

typedef struct {
    int column;
    Pattern pattern;
} Across;

typedef struct {
    Table *table;
    Sheet *sheet;
    int header, key_column;
    VECTOR(Across) across;
    VECTOR(int) rows;
} Grid;

/* ---- The header ---- */

/* The first column that has something below the row, or -1. */
static int first_column_below(const Sheet *sheet, int row) {
    for (int i = 0; i < sheet->column_ends.count; i++) {
        if (sheet_has_data_below(sheet, row, i)) return i;
    }
    return -1;
}

static int next_filled_row(const Sheet *sheet, int row) {
    do row++;
    while (row < sheet_height(sheet) && sheet_width(sheet, row) == 0);
    return row;
}

static int count_beside(const Sheet *sheet, int row, int column) {
    return sheet_filled(sheet, row) - (*sheet_cell(sheet, row, column).text != '\0');
}

static bool has_key_beside(const Grid *grid, int row, int column) {
    enum { MOST_TRIED = 50 };
    for (int i = 0, tried = 0; i < sheet_width(grid->sheet, row) && tried < MOST_TRIED; i++) {
        Cell cell = sheet_cell(grid->sheet, row, i);
        if (i == column || !*cell.text || cell.copies_left || !sheet_has_data_below(grid->sheet, row, i)) continue;
        if (is_key_cell(grid->sheet, &grid->table->keys[1], cell)) return true;
        tried++;
    }
    return false;
}

/* The column that names the first key, as the corner often does; or else the first with anything below. */
static int find_key_column(const Grid *grid, int row) {
    const Key *keys = grid->table->keys;
    for (int i = 0; i < sheet_width(grid->sheet, row); i++) {
        Cell cell = sheet_cell(grid->sheet, row, i);
        if (rulec_names_match(&grid->sheet->reader, rulec_slice_of(cell.text), keys[0].name) &&
            !is_key_cell(grid->sheet, &keys[1], cell))
            return i;
    }
    int first = first_column_below(grid->sheet, row);
    return first < 0 ? 0 : first;
}

/* The header has keys across, and a key below its corner. Titles may stand above it; but a full row there is a header
 * with slips in it, and to pass over that would make a header of the first results. */
static void find_header(Grid *grid) {
    Sheet *sheet = grid->sheet;
    int first = first_filled_row(sheet), before = -1, tried = 0;
    grid->header = first;
    for (int row = first; sheet->kind != SHEET_MARKDOWN && row < sheet_height(sheet) && tried++ < HEADER_SEARCH / 20;) {
        int column = find_key_column(grid, row), next = next_filled_row(sheet, row);
        const Key *down = &grid->table->keys[0];
        bool has_key_below = next == sheet_height(sheet) || is_key_cell(sheet, down, sheet_cell(sheet, next, column));
        if (has_key_below && has_key_beside(grid, row, column)) {
            bool may_be_results = is_key_cell(sheet, down, sheet_cell(sheet, row, column));
            int above = before < 0 ? 0 : count_beside(sheet, before, column);
            grid->header = may_be_results && (above > 1 || above >= count_beside(sheet, row, column)) ? before : row;
            break;
        }
        before = row;
        row = next;
    }
    grid->key_column = find_key_column(grid, grid->header);
}

/* ---- Columns ---- */

static bool holds_results(const Grid *grid, int column) {
    Sheet *sheet = grid->sheet;
    void *value = arena_alloc(sheet->workspace->arena, grid->table->result->size);
    for (int row = grid->header + 1; sheet_has_data_below(sheet, row - 1, column); row++) {
        const char *text = sheet_cell(sheet, row, column).text;
        if (*text) return rulec_read_cell(&sheet->reader, grid->table->result, rulec_slice_of(text), value);
    }
    return false;
}

/* Whether a header that is no key was meant as one, and is not over a column of notes. */
static bool was_meant_as_key(const Grid *grid, Cell cell) {
    const Key *key = &grid->table->keys[1];
    if (cell.kind >= CELL_DATE || rulec_damage_of(rulec_slice_of(cell.text)) != RULEC_UNDAMAGED) return true;
    if (key->type->kind != RULEC_ENUM) return strpbrk(cell.text, "0123456789") != NULL;
    Nearest nearest = {.wanted = cell.text};
    for (int i = 0; i < key->type->count; i++) nearest_offer(&nearest, key->type->labels[i]);
    return nearest.best != NULL;
}

static void read_across(Grid *grid) {
    Sheet *sheet = grid->sheet;
    const Key *key = &grid->table->keys[1];
    int ignored = 0;
    for (int i = 0; i < sheet->column_ends.count && !sheet_has_given_up(sheet); i++) {
        Cell cell = sheet_cell(sheet, grid->header, i);
        Across across = {.column = i};
        if (i == grid->key_column || sheet_column_is_copy(sheet, grid->header, i) || cell.kind == CELL_MISSING)
            continue;
        if (i < grid->key_column && !sheet_has_data_below(sheet, grid->header, i)) continue;
        if (is_key_cell(sheet, key, cell) || was_meant_as_key(grid, cell)) {
            if (table_read_key(grid->table, sheet, 1, cell, &across.pattern))
                PUSH(sheet->workspace->arena, grid->across, across);
        } else if (*cell.text || sheet_has_data_below(sheet, grid->header, i)) {
            if (++ignored > SHEET_ERROR_LIMIT)
                sheet_error(sheet, cell, "too many of these headers are no `%s`", key->name);
            if (!holds_results(grid, i)) continue;
            Diag *diag = sheet_warning(sheet, cell, "this column is ignored, since its header is no `%s`", key->name);
            diag_hint(diag, "it seems to hold results of `%s`", grid->table->name.text);
        }
    }
    if (grid->across.count > 0 || sheet->error_count > 0) return;
    Diag *diag = sheet_error(sheet, sheet_cell(sheet, grid->header, grid->key_column),
                             "this row should hold values of `%s`, "
                             "of type `%s`",
                             key->name, key->declared->name);
    diag_hint(diag, "a grid has its first key down the left, and its second across the top");
}

/* With two keys of numbers, a grid that lies on its side reads as well as one that does not. */
static void warn_of_swapped_keys(const Grid *grid) {
    const Key *keys = grid->table->keys;
    Cell corner = sheet_cell(grid->sheet, grid->header, grid->key_column);
    if (!rulec_names_match(&grid->sheet->reader, rulec_slice_of(corner.text), keys[1].name)) return;
    if (!is_key_cell(grid->sheet, &keys[0], sheet_cell(grid->sheet, grid->header, grid->across.items[0].column)))
        return;
    Diag *diag = sheet_warning(grid->sheet, corner, "this column is read as `%s`, though it is headed `%s`",
                               keys[0].name, corner.text);
    diag_hint(diag, "a grid has its first key down the left; if `%s` runs down, declare it first", keys[1].name);
}

/* ---- Rows ---- */

static bool is_idle(const Grid *grid, int row) {
    const Sheet *sheet = grid->sheet;
    FOR_EACH(across, grid->across) {
        if (across->column >= sheet_width(sheet, row)) break;
        if (!sheet_is_idle(sheet, sheet_cell(sheet, row, across->column))) return false;
    }
    return sheet_is_idle(sheet, sheet_cell(sheet, row, grid->key_column));
}

static void read_row(const Grid *grid, int row, char *results) {
    Table *table = grid->table;
    Sheet *sheet = grid->sheet;
    Pattern down;
    if (!sheet_check_row(sheet, grid->header, row) ||
        !table_read_key(table, sheet, 0, sheet_cell(sheet, row, grid->key_column), &down))
        return;
    FOR_EACH(across, grid->across) {
        Cell cell = sheet_cell(sheet, row, across->column);
        if (!sheet_read_cell(sheet, cell, across->pattern.text, table->result, results) &&
            (cell.kind == CELL_MISSING || sheet_has_given_up(sheet)))
            return;
        const Pattern patterns[] = {down, across->pattern};
        table_add_row(table, cell_span(sheet, cell), arena_copy(table->workspace->arena, patterns, sizeof patterns),
                      results);
        results += table->result->size;
    }
}

static bool read_rows(Grid *grid) {
    Table *table = grid->table;
    Sheet *sheet = grid->sheet;
    for (int row = grid->header + 1; row < sheet_height(sheet); row++) {
        if (is_idle(grid, row)) continue;
        PUSH(table->workspace->arena, grid->rows, row);
        if (!table_has_room(table, sheet, (int64_t)grid->rows.count * grid->across.count,
                            sheet_cell(sheet, row, grid->key_column)))
            return false;
    }
    char *results = values_room(table->workspace, table->result, grid->rows.count * grid->across.count, table->name);
    if (!results) return false;
    for (int i = 0; i < grid->rows.count && !sheet_has_given_up(sheet); i++)
        read_row(grid, grid->rows.items[i], results + (size_t)i * grid->across.count * table->result->size);
    return sheet->error_count == 0;
}

bool grid_add_sheet(Table *table, const AstRows *written) {
    Wanted wanted = {0};
    wanted_add(table->workspace->arena, &wanted, table->keys[0].name, false);
    Grid grid = {.table = table, .sheet = sheet_open(table->workspace, written, &wanted.names)};
    if (!grid.sheet) return false;
    grid.sheet->reader.layout = table->layout;
    if (first_filled_row(grid.sheet) < 0) {
        header_report_missing(grid.sheet, &wanted, -1, table->name);
        return false;
    }
    find_header(&grid);
    read_across(&grid);
    if (grid.across.count == 0) return false;
    warn_of_swapped_keys(&grid);
    return read_rows(&grid);
}
