/* strays.c: rows of a roster's file that read without a fault, but that were probably never meant as rows. */
#include "compiler/data/columns.h"

static bool is_total(const char *name) {
    static const char *const words[] = {"total", "totals", "subtotal", "grand total", "sum"};
    for (int i = 0; i < COUNT_OF(words); i++) {
        if (rulec_is_word(rulec_slice_of(name), words[i])) return true;
    }
    return false;
}

/* One empty figure, or any number of empty flags and tags, is ordinary. */
static bool has_only_a_name(const Plan *plan, int row) {
    if (!plan_row_is_idle(plan, row)) return false;
    int figures = 0;
    FOR_EACH(column, plan->columns) {
        rulec_kind kind = column->path.type->kind;
        figures += kind == RULEC_INT || kind == RULEC_NUMBER || kind == RULEC_DICE;
    }
    return figures >= 2;
}

static bool lies_sideways(const Plan *plan, const char *name) {
    if (plan->columns.count > 0 || sheet_filled(plan->sheet, plan->header) < 2) return false;
    for (int i = plan->type->key ? 1 : 0; i < plan->type->count; i++) {
        if (rulec_names_match(&plan->sheet->reader, rulec_slice_of(name), plan->type->fields[i].name)) return true;
    }
    return false;
}

bool plan_warn_of_stray_row(Plan *plan, int row, int name_column) {
    Sheet *sheet = plan->sheet;
    if (sheet->kind == SHEET_MARKDOWN) return false;
    Cell name = sheet_cell(sheet, row, name_column);
    const char *likeness, *hint;
    if (lies_sideways(plan, name.text)) {
        likeness = "the name of a field";
        hint = "the names of the fields go across the top, and each row has its own name on the left";
    } else if (plan->columns.count > 0 && is_total(name.text)) {
        likeness = "a total";
        hint = "delete the row, or give it another name";
    } else if (has_only_a_name(plan, row)) {
        likeness = "a heading or a note";
        hint = "move the text to a column that is not read; or, if it is a row, fill in one of its cells";
    } else {
        return false;
    }
    Diag *diag = sheet_warning(sheet, name, "`%s` looks like %s, but is read as a row of `%s`", name.text, likeness,
                               plan->owner.text);
    diag_hint(diag, "%s", hint);
    return true;
}
