/* charts.c: rosters, tables and grids, from the values that the rules run on. */
#include "compiler/emit_doc/aid.h"

#include "compiler/data/chart.h"
#include "runtime/value.h"
#include <ctype.h>
#include <string.h>

enum { MOST_PER_COLUMNS = 12 }; /* A longer per stays in one cell. */

/* A column that shows a part of each row. */
typedef struct {
    const char *heading;
    ChartColumn column;
    const AstExpr *initial; /* The default of its field, or NULL. */
} Part;

typedef VECTOR(Part) Parts;

/* An array of values. */
typedef struct {
    const void *items;
    size_t size;
    int count;
} Rows;

static const void *part_of(Rows rows, int row, const Part *part) {
    return rulec_at(rulec_nth(rows.items, rows.size, row), part->column.offset);
}

static bool is_plain_record(const Type *type) {
    return type->kind == RULEC_RECORD && !type_is_unit(type) && type->count;
}

/* A record, or a short per, has a column for each part, as it may in a spreadsheet. */
static void split(const Aid *aid, Parts *parts, const char *name, ChartColumn whole) {
    const Type *type = whole.type;
    bool is_record = is_plain_record(type);
    if (!is_record && (type->kind != RULEC_PER || type->key->count > MOST_PER_COLUMNS)) {
        PUSH(aid->arena, *parts, (Part){aid_heading(aid, whole, name), whole, NULL});
        return;
    }
    for (int i = 0; i < (is_record ? type->count : type->key->count); i++) {
        const char *inner = is_record ? type->fields[i].name : type->key->labels[i];
        size_t offset = is_record ? type->fields[i].offset : (size_t)i * type->item->size;
        split(aid, parts, *name ? arena_printf(aid->arena, "%s: %s", name, inner) : inner,
              (ChartColumn){whole.owner, whole.offset + offset, is_record ? type->fields[i].type : type->item});
    }
}

static const char *cell_of_part(const Aid *aid, const Part *part, const void *whole) {
    return aid_spelt_cell(aid, part->column, part->initial, rulec_at(whole, part->column.offset));
}

/* ---- Rosters ---- */

static bool is_uniform(Rows rows, const Part *part) {
    for (int row = 1; row < rows.count; row++) {
        if (!rulec_equal(part->column.type, part_of(rows, 0, part), part_of(rows, row, part))) return false;
    }
    return true;
}

static const AstExpr *default_of(const Aid *aid, const Type *type, const Field *field) {
    const Symbol *symbol = map_get(&aid->rules->types, type->name);
    FOR_EACH(decl, symbol->decls) {
        FOR_EACH(written, (*decl)->fields) {
            if (strcmp(written->name.text, field->name) == 0) return written->initial;
        }
    }
    return NULL;
}

/* A roster of one row holds a game's constants, and reads best downwards. */
static void add_lone_row(Aid *aid, const Type *type, const Type *record, const char *label) {
    Panel panel = aid_panel(aid, (const char *[]){"", label, "Notes", NULL});
    for (int i = type_is_unit(record); i < record->count; i++) {
        const Field *field = &record->fields[i];
        Part part = {NULL, {record, field->offset, field->type}, default_of(aid, type, field)};
        const char *cell = cell_of_part(aid, &part, type->rows);
        if (!*cell && field->type->kind == RULEC_SET) continue;
        aid_add_cell(aid, &panel, aid_heading(aid, part.column, field->name));
        aid_add_cell(aid, &panel, cell);
        aid_add_cell(aid, &panel, field->doc);
    }
    page_panel(&aid->page, &panel);
}

void aid_roster(Aid *aid, const Type *type) {
    const Type *names = type_is_unit(type) ? type->key : type, *record = type_is_unit(type) ? type : type->item;
    Rows rows = {type->rows, record->size, names->count};
    page_card(&aid->page, aid_title(aid, type->name), NULL);
    page_prose(&aid->page, type->doc);
    if (rows.count == 1) add_lone_row(aid, type, record, (names->titles ? names->titles : names->labels)[0]);
    if (rows.count <= 1) return;

    Parts all = {0}, varied = {0};
    for (const Field *field = record->fields + type_is_unit(type); field < record->fields + record->count; field++) {
        split(aid, &all, field->name, (ChartColumn){record, field->offset, field->type});
        if (all.count) all.items[all.count - 1].initial = default_of(aid, type, field);
    }
    Buffer shared = {.arena = aid->arena};
    Panel panel = aid_panel(aid, (const char *[]){"Name", names->titles ? "Key" : NULL, NULL});
    FOR_EACH(part, all) {
        const char *cell = cell_of_part(aid, part, rows.items);
        if (rows.count < 3 || all.count == 1 || !is_uniform(rows, part)) {
            PUSH(aid->arena, varied, *part);
            aid_add_cell(aid, &panel, part->heading);
            panel.width++;
        } else if (*cell && strcmp(cell, "0") != 0 && strcmp(cell, "no") != 0) {
            buffer_printf(&shared, "%s%s %s", shared.length ? "; " : "", part->heading, cell);
        }
    }
    for (int row = 0; row < rows.count; row++) {
        if (names->titles) aid_add_cell(aid, &panel, names->titles[row]);
        aid_add_cell(aid, &panel, aid_label(aid, names->labels[row]));
        FOR_EACH(part, varied)
            aid_add_cell(aid, &panel, cell_of_part(aid, part, rulec_nth(rows.items, rows.size, row)));
    }
    page_panel(&aid->page, &panel);
    if (shared.length) page_note(&aid->page, arena_printf(aid->arena, "For all: %s.", buffer_text(&shared)));
    for (int i = 0; i < record->count; i++) aid_field_note(aid, record, 0, &record->fields[i]);
}

/* ---- Tables ---- */

/* As a rulebook prints it: `1..3` is 1–3, and `-3..-1` is -3 to -1. */
static const char *key_cell(const Aid *aid, const KeyPart *key, const char *cell) {
    rulec_kind kind = (key->type->kind == RULEC_OPTIONAL ? key->type->item : key->type)->kind;
    bool is_figure = kind == RULEC_INT || kind == RULEC_NUMBER;
    if (strcmp(cell, "*") == 0) return "any";
    if (!is_figure && !strstr(cell, "..")) return aid_label(aid, cell);
    if (strchr(cell, '"') || strstr(cell, "...")) return cell;
    size_t low = strspn(cell, "0123456789");
    if (is_figure && low && cell[low] == '-' && isdigit((unsigned char)cell[low + 1]))
        return arena_printf(aid->arena, "%.*s–%s", (int)low, cell, cell + low + 1);
    Buffer text = {.arena = aid->arena};
    const char *dash = strchr(cell, '-') ? " to " : "–";
    for (const char *dots; (dots = strstr(cell, "..")); cell = dots + 2) {
        buffer_printf(&text, "%.*s%s", (int)(dots - cell), cell, dash);
    }
    buffer_add(&text, cell);
    return buffer_text(&text);
}

/* A record that may be missing has columns all the same. */
static ChartColumn result_column(const IrTable *table, const Type *result) {
    bool is_optional_record = result->kind == RULEC_OPTIONAL && is_plain_record(result->item);
    return is_optional_record ? (ChartColumn){table, result->offset, result->item} : (ChartColumn){table, 0, result};
}

static Panel table_panel(const Aid *aid, const IrTable *table, const Chart *chart) {
    Parts parts = {0};
    ChartColumn whole = result_column(table, chart->result);
    split(aid, &parts, is_plain_record(whole.type) ? "" : table->name, whole);
    Panel panel = {.width = chart->keys.count + parts.count, .key_width = chart->keys.count};
    for (int i = 0; i < chart->keys.count; i++)
        aid_add_cell(aid, &panel, aid_heading(aid, key_column(table, i), chart->keys.items[i].name));
    FOR_EACH(part, parts) aid_add_cell(aid, &panel, part->heading);
    const char *const *cell = chart->cells.items;
    FOR_EACH(result, chart->results) {
        for (int i = 0; i < chart->keys.count; i++)
            aid_add_cell(aid, &panel, key_cell(aid, &chart->keys.items[i], *cell++));
        bool is_absent = whole.type != chart->result && !rulec_count(chart->result, *result);
        FOR_EACH(part, parts) aid_add_cell(aid, &panel, is_absent ? "–" : cell_of_part(aid, part, *result));
    }
    return panel;
}

static Panel grid_panel(const Aid *aid, const IrTable *table, const Chart *chart) {
    Panel panel = {
        .width = chart->across.count + 1, .key_width = 1, .across = aid_title(aid, chart->keys.items[1].name)};
    aid_add_cell(aid, &panel, aid_title(aid, chart->keys.items[0].name));
    FOR_EACH(column, chart->across) aid_add_cell(aid, &panel, key_cell(aid, &chart->keys.items[1], *column));
    const void *const *result = chart->results.items;
    FOR_EACH(row, chart->down) {
        aid_add_cell(aid, &panel, key_cell(aid, &chart->keys.items[0], *row));
        for (int i = 0; i < chart->across.count; i++, result++) {
            aid_add_cell(aid, &panel,
                         *result ? aid_spelt_cell(aid, (ChartColumn){table, 0, chart->result}, NULL, *result) : NULL);
        }
    }
    return panel;
}

void aid_table(Aid *aid, const Symbol *symbol, const IrTable *table) {
    aid_function_card(aid, symbol, NULL);
    Chart chart;
    if (!table_chart(aid->arena, table, true, &chart)) {
        page_note(&aid->page, "This grid has too many cells to print.");
        return;
    }
    Panel panel = table->is_grid ? grid_panel(aid, table, &chart) : table_panel(aid, table, &chart);
    page_panel(&aid->page, &panel);
    if (!table->is_grid && (table->is_first || symbol->decls.count > 1)) {
        page_note(&aid->page, "Use the first row that matches.");
    }
    ChartColumn whole = result_column(table, chart.result);
    for (int i = 0; is_plain_record(whole.type) && i < whole.type->count; i++)
        aid_field_note(aid, table, whole.offset, &whole.type->fields[i]);
}
