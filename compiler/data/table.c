/* table.c: from the declarations of a table or grid to its IR. */
#include "compiler/data/table.h"

#include "compiler/base/buffer.h"
#include <string.h>

/* ---- Rows ---- */

bool table_has_room(Table *table, Sheet *sheet, int64_t count, Cell cell) {
    if (table->rows.count + count <= TABLE_ROW_LIMIT) return true;
    sheet_error(sheet, cell, "`%s` passes the limit of 1,000,000 %s", table->name.text,
                table->ir.is_grid ? "cells of a grid" : "rows of a table");
    return false;
}

bool table_read_key(Table *table, Sheet *sheet, int key, Cell cell, Pattern *pattern) {
    const Key *own = &table->keys[key];
    if (!sheet_check_cell(sheet, cell, own->name)) return false;
    if (!pattern_read(sheet, own, cell.text, pattern)) return sheet_refuse(sheet, cell, own->name);
    /* A date in a cell that is then formatted as a number shows the days since 1900. */
    rulec_slice rest = rulec_slice_of(cell.text);
    bool is_day_count =
        rulec_length(rulec_take_digits(&rest)) == 5 && rulec_is_empty(rest) && strchr("345", *cell.text);
    if (is_day_count && cell.kind == CELL_PLAIN && pattern->count == 0 && own->type->high < 10000) {
        Diag *diag = sheet_warning(sheet, cell,
                                   "`%s` is outside `%s`, and may be the number of a date that a "
                                   "spreadsheet made of a range",
                                   cell.text, own->declared->name);
        diag_hint(diag, "write a range as `1..3`, which spreadsheets leave alone");
    }
    return true;
}

void table_add_row(Table *table, Span span, Pattern *patterns, const void *result) {
    TableRow row = {span, patterns, result, table->generation, 0, table->rows.count};
    for (int i = 0; i < table->key_count; i++) row.else_count += patterns[i].is_else;
    PUSH(table->workspace->arena, table->rows, row);
}

static bool start_keys(Table *table, const AstDecl *decl, const Field *fields) {
    Diags *diags = table->workspace->diags;
    int errors = diags->error_count;
    if (table->ir.is_grid && table->key_count != 2)
        diag_error(diags, decl->name.span, "a grid has two keys, the first down and the second across");
    else if (table->key_count == 0)
        diag_error(diags, decl->name.span, "a table needs at least one key");
    for (int i = 0; i < table->key_count; i++) {
        Key *key = &table->keys[i];
        Span span = i < decl->fields.count ? decl->fields.items[i].name.span : decl->name.span;
        if (!key_start(key, &fields[i])) {
            Diag *diag = diag_error(diags, span, "the key `%s` cannot be of type `%s`", key->name, key->declared->name);
            diag_hint(diag, "a key is an int, a number, a bool, an enum, a unit or a hex, or an optional one of these");
        } else if (key->type->kind == RULEC_ENUM && key->type->count == 0) {
            diag_error(diags, span, "the key `%s` can have no value, since `%s` has none", key->name, key->type->name);
        }
        key->first_axis = table->axis_count;
        table->axis_count += key->axis_count;
    }
    return diags->error_count == errors;
}

/* ---- The IR ---- */

static const Key *key_of_axis(const Table *table, int axis) {
    int low = 0, high = table->key_count - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (table->keys[middle].first_axis <= axis)
            low = middle;
        else
            high = middle - 1;
    }
    return &table->keys[low];
}

static const struct IrCuts *cuts_by_level(const Table *table) {
    struct IrCuts *cuts = NEW_ARRAY(table->workspace->arena, struct IrCuts, table->axis_count);
    for (int level = 0; level < table->axis_count; level++) {
        int axis = table->index.order[level];
        const Key *key = key_of_axis(table, axis);
        if (axis == key->first_axis + key->is_optional) cuts[level] = (struct IrCuts){key->cuts.items, key->cuts.count};
    }
    return cuts;
}

/* Labels are for `--explain`, and go into generated C, so a long table does without. */
static const Type *row_type_of(const Table *table) {
    enum { MOST_LABELLED = 2000 };
    Arena *arena = table->workspace->arena;
    int count = table->index.standing;
    const char **labels = count <= MOST_LABELLED ? NEW_ARRAY(arena, const char *, count + 1) : NULL;
    for (int row = 0; labels && row < count; row++) {
        Buffer label = {.arena = arena};
        for (int i = 0; i < table->key_count; i++)
            buffer_printf(&label, "%s%s", i ? ", " : "", table->ir.key_cells[(size_t)row * table->key_count + i]);
        labels[row] = buffer_text(&label);
    }
    if (labels) labels[count] = "no row";
    return type_enum(arena, arena_printf(arena, "%s_row", table->name.text), labels, count + 1);
}

static bool make_ir(Table *table) {
    Arena *arena = table->workspace->arena;
    int count = table->index.standing;
    size_t size = table->result->size;
    char *results = values_room(table->workspace, table->result, count + 1, table->name);
    if (!results) return false;
    Span *spans = NEW_ARRAY(arena, Span, count + 1);
    const char **cells = NEW_ARRAY(arena, const char *, (size_t)count * table->key_count);
    for (int i = 0; i < table->rows.count; i++) {
        const TableRow *row = &table->rows.items[i];
        int place = table->index.places[i];
        if (place < 0) continue;
        spans[place] = row->span;
        memcpy(results + place * size, row->result, size);
        for (int key = 0; key < table->key_count; key++)
            cells[(size_t)place * table->key_count + key] = row->patterns[key].text;
    }
    spans[count] = table->name.span;
    if (table->result->kind != RULEC_OPTIONAL) memcpy(results + count * size, results, size);

    IrTable *ir = &table->ir;
    ir->key_count = table->axis_count;
    ir->row_spans = spans;
    ir->results = results;
    ir->nodes = table->index.nodes;
    ir->node_size = table->index.node_size;
    ir->cuts = cuts_by_level(table);
    ir->key_cells = cells;
    ir->row_type = row_type_of(table);
    return true;
}

const IrTable *table_read(Workspace *workspace, AstDecls decls, const Field *keys, int key_count, const Type *result,
                          rulec_layout layout) {
    const AstDecl *decl = decls.items[0];
    Table *table = NEW(workspace->arena, Table);
    *table = (Table){.ir = {.name = decl->name.text, .is_grid = decl->kind == DECL_GRID, .is_first = decl->first},
                     .workspace = workspace,
                     .name = decl->name,
                     .keys = NEW_ARRAY(workspace->arena, Key, key_count),
                     .key_count = key_count,
                     .result = result,
                     .layout = layout};
    if (!start_keys(table, decl, keys)) return NULL;
    bool is_good = true;
    FOR_EACH(each, decls) {
        table->generation = (int)(each - decls.items);
        FOR_EACH(rows, (*each)->rows)
            is_good &= table->ir.is_grid ? grid_add_sheet(table, rows) : table_add_sheet(table, rows);
    }
    return is_good && table_prove(table) && make_ir(table) ? &table->ir : NULL;
}

/* ---- Looking a row up ---- */

static const IrExpr *field_of(Arena *arena, const IrExpr *whole, int index) {
    IrExpr *field = ir_expr(arena, IR_FIELD, whole->type->fields[index].type, whole->span, whole, NULL, NULL);
    field->index = index;
    return field;
}

/* A row for `nothing` takes every value on the key's other axes, so any will do in its place. */
static const IrExpr *operand_for(Arena *arena, const Key *key, int axis, const IrExpr *argument) {
    Span span = argument->span;
    const IrExpr *value = argument, *present = NULL;
    if (key->is_optional) {
        present = ir_expr(arena, IR_PRESENT, &type_bool, span, argument, NULL, NULL);
        if (axis-- == 0) return present;
        value = ir_expr(arena, IR_UNWRAP, argument->type->item, span, argument, NULL, NULL);
    }
    if (value->type->kind == RULEC_RECORD || value->type->kind == RULEC_HEX) value = field_of(arena, value, axis);
    if (!present) return value;
    static const rulec_number zero = {0, 1};
    const IrExpr *any = value->type->kind == RULEC_NUMBER ? ir_constant(arena, value->type, span, &zero)
                                                          : ir_scalar(arena, value->type, span, key_axis(key).low);
    return ir_expr(arena, IR_SELECT, value->type, span, present, value, any);
}

const IrExpr *table_row(Workspace *workspace, const IrTable *ir, const IrExpr *const *keys, Span span) {
    const Table *table = (const Table *)ir;
    const IrExpr **operands = NEW_ARRAY(workspace->arena, const IrExpr *, table->axis_count);
    for (int level = 0; level < table->axis_count; level++) {
        int axis = table->index.order[level];
        const Key *key = key_of_axis(table, axis);
        operands[level] = operand_for(workspace->arena, key, axis - key->first_axis, keys[key - table->keys]);
    }
    IrExpr *row = ir_expr_of(workspace->arena, IR_ROW, ir->row_type, span, operands, table->axis_count);
    row->table = ir;
    return row;
}
