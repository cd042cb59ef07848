/* charts.c: rosters, tables and grids, from the values that the rules run on. */
#include "compiler/emit_doc/aid.h"

#include "runtime/core/value.h"
#include <string.h>

enum { MOST_PER_COLUMNS = 12 }; /* A longer per stays in one cell. */

/* A column that shows a part of each row. */
typedef struct {
    const char *heading;
    const Type *type;
    size_t offset;
} Part;

typedef VECTOR(Part) Parts;

/* An array of values. */
typedef struct {
    const void *items;
    size_t size;
    int count;
} Rows;

static const void *part_of(Rows rows, int row, const Part *part) {
    return rulec_at(rulec_nth(rows.items, rows.size, row), part->offset);
}

/* A record, or a short per, has a column for each part, as it may in a spreadsheet. */
static void split(const Aid *aid, Parts *parts, const char *name, const Type *type, size_t offset) {
    bool is_record = type->kind == RULEC_RECORD && !type_is_unit(type) && type->count > 0;
    if (!is_record && (type->kind != RULEC_PER || type->key->count > MOST_PER_COLUMNS)) {
        PUSH(aid->arena, *parts, (Part){aid_title(aid, name), type, offset});
        return;
    }
    for (int i = 0; i < (is_record ? type->count : type->key->count); i++) {
        const char *inner = is_record ? type->fields[i].name : type->key->labels[i];
        split(aid, parts, *name ? arena_printf(aid->arena, "%s: %s", name, inner) : inner,
              is_record ? type->fields[i].type : type->item,
              offset + (is_record ? type->fields[i].offset : (size_t)i * type->item->size));
    }
}

/* ---- Rosters ---- */

static bool is_uniform(Rows rows, const Part *part) {
    for (int row = 1; row < rows.count; row++) {
        if (!rulec_equal(part->type, part_of(rows, 0, part), part_of(rows, row, part))) return false;
    }
    return true;
}

/* A roster of one row holds a game's constants, and reads best downwards. */
static void add_lone_row(Aid *aid, const Type *record, const char *label, const void *row) {
    Chart chart = aid_chart(aid, (const char *[]){"", label, "Notes", NULL});
    for (int i = type_is_unit(record); i < record->count; i++) {
        const Field *field = &record->fields[i];
        const char *cell = aid_cell(aid, field->type, rulec_at(row, field->offset));
        if (!*cell && field->type->kind == RULEC_SET) continue;
        aid_add_cell(aid, &chart, aid_title(aid, field->name));
        aid_add_cell(aid, &chart, cell);
        aid_add_cell(aid, &chart, field->doc);
    }
    page_chart(&aid->page, &chart);
}

void aid_roster(Aid *aid, const Type *type) {
    const Type *names = type_is_unit(type) ? type->key : type, *record = type_is_unit(type) ? type : type->item;
    Rows rows = {type->rows, record->size, names->count};
    page_card(&aid->page, aid_title(aid, type->name), NULL);
    page_prose(&aid->page, type->doc);
    if (rows.count == 1) add_lone_row(aid, record, names->labels[0], rows.items);
    if (rows.count <= 1) return;

    Parts all = {0}, varied = {0};
    for (int i = type_is_unit(type); i < record->count; i++) {
        split(aid, &all, record->fields[i].name, record->fields[i].type, record->fields[i].offset);
    }
    Buffer shared = {.arena = aid->arena};
    Chart chart = aid_chart(aid, (const char *[]){"Name", NULL});
    FOR_EACH(part, all) {
        const char *cell = aid_cell(aid, part->type, part_of(rows, 0, part));
        if (rows.count < 3 || all.count == 1 || !is_uniform(rows, part)) {
            PUSH(aid->arena, varied, *part);
            aid_add_cell(aid, &chart, part->heading);
            chart.width++;
        } else if (*cell) {
            buffer_printf(&shared, "%s%s %s", shared.length ? "; " : "", part->heading, cell);
        }
    }
    for (int row = 0; row < rows.count; row++) {
        aid_add_cell(aid, &chart, names->labels[row]);
        FOR_EACH(part, varied) aid_add_cell(aid, &chart, aid_cell(aid, part->type, part_of(rows, row, part)));
    }
    page_chart(&aid->page, &chart);
    if (shared.length) page_note(&aid->page, arena_printf(aid->arena, "For all: %s.", buffer_text(&shared)));
    aid_field_notes(aid, record->fields, record->count);
}

/* ---- Tables ---- */

static const char *key_cell(const IrTable *table, int row, int key) {
    const char *cell = table->key_cells[(size_t)row * (size_t)table->key_count + (size_t)key];
    return strcmp(cell, "*") == 0 ? "any" : cell;
}

static Chart upright_chart(const Aid *aid, const IrFunction *function, Rows rows) {
    const IrTable *table = function->table;
    const Type *result = function->result;
    Parts parts = {0};
    split(aid, &parts, result->kind == RULEC_RECORD && !type_is_unit(result) && result->count ? "" : function->name, result,
          0);
    Chart chart = {.width = table->key_count + parts.count, .key_width = table->key_count};
    for (int i = 0; i < table->key_count; i++)
        aid_add_cell(aid, &chart, aid_title(aid, function->frame->fields[i].name));
    FOR_EACH(part, parts) aid_add_cell(aid, &chart, part->heading);
    for (int row = 0; row < rows.count; row++) {
        for (int i = 0; i < table->key_count; i++) aid_add_cell(aid, &chart, key_cell(table, row, i));
        FOR_EACH(part, parts) aid_add_cell(aid, &chart, aid_cell(aid, part->type, part_of(rows, row, part)));
    }
    return chart;
}

/* For each row, the place of its cell for a key among the distinct ones, from 1. Gives how many those are. */
static int number_key_cells(const Aid *aid, const IrTable *table, int count, int key, int *places) {
    Map seen = {0};
    for (int row = 0; row < count; row++) {
        const int *first = map_get(&seen, key_cell(table, row, key));
        if (!first) map_put(aid->arena, &seen, key_cell(table, row, key), &places[row]);
        places[row] = first ? *first : (int)seen.count;
    }
    return (int)seen.count;
}

/* False where a setting has added rows or columns that leave the cells no rectangle. */
static bool grid_chart(const Aid *aid, const IrFunction *function, Rows rows, Chart *chart) {
    const IrTable *table = function->table;
    int *down = NEW_ARRAY(aid->arena, int, rows.count), *across = NEW_ARRAY(aid->arena, int, rows.count);
    int height = number_key_cells(aid, table, rows.count, 0, down),
        width = number_key_cells(aid, table, rows.count, 1, across);
    if ((int64_t)height * width != rows.count) return false;

    *chart = (Chart){.width = width + 1, .key_width = 1, .across = aid_title(aid, function->frame->fields[1].name)};
    chart->cells.count = (height + 1) * chart->width;
    const char **cells = chart->cells.items = NEW_ARRAY(aid->arena, const char *, chart->cells.count);
    cells[0] = aid_title(aid, function->frame->fields[0].name);
    for (int row = 0; row < rows.count; row++) {
        const char **cell = &cells[down[row] * chart->width + across[row]];
        if (*cell) return false;
        *cell = aid_cell(aid, function->result, rulec_nth(rows.items, rows.size, row));
        cells[down[row] * chart->width] = key_cell(table, row, 0);
        cells[across[row]] = key_cell(table, row, 1);
    }
    return true;
}

void aid_table(Aid *aid, const Symbol *symbol, const IrFunction *function) {
    const IrTable *table = function->table;
    Rows rows = {table->results, function->result->size, table->row_type->count - 1};
    aid_function_card(aid, symbol, NULL);
    Chart chart;
    bool is_grid = table->is_grid && grid_chart(aid, function, rows, &chart);
    if (!is_grid) chart = upright_chart(aid, function, rows);
    page_chart(&aid->page, &chart);
    if (table->is_first || (symbol->decls.count > 1 && !is_grid))
        page_note(&aid->page, "Use the first row that matches.");
    if (function->result->kind == RULEC_RECORD && !type_is_unit(function->result)) {
        aid_field_notes(aid, function->result->fields, function->result->count);
    }
}
