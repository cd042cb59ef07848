/* open.c: tells which kind of file a sheet is in, and has it read. */
#include "compiler/data/sheet.h"

#include <string.h>

static Sheet *start_sheet(Workspace *workspace, SheetKind kind, Span mention) {
    Sheet *sheet = sheet_new(workspace->arena, workspace->diags, data_reader(workspace, RULEC_ODD_R), kind, mention);
    if (workspace->sightings) PUSH(workspace->arena, workspace->sightings->sheets, sheet);
    return sheet;
}

static bool starts_with(const File *file, const char *mark) { return strncmp(file->bytes, mark, strlen(mark)) == 0; }

Sheet *sheet_open_file(Workspace *workspace, const File *file, const AstRows *from, Span mention, const Map *wanted) {
    const char *name = from ? from->sheet.text : NULL;
    if (starts_with(file, "\xd0\xcf\x11\xe0")) {
        Diag *diag =
            diag_error(workspace->diags, mention, "`%s` is an old .xls workbook, or has a password", file->path);
        diag_hint(diag, "save it as .xlsx with no password, or as CSV");
        return NULL;
    }
    bool is_zip = starts_with(file, "PK\x03\x04") || starts_with(file, "PK\x05\x06");
    if (name && !is_zip) {
        diag_error(workspace->diags, mention, "`%s` is not an .xlsx workbook, so it has no sheet `%s`", file->path,
                   name);
        return NULL;
    }
    Sheet *sheet = start_sheet(workspace, is_zip ? SHEET_WORKBOOK : SHEET_CSV, mention);
    sheet->name = name;
    sheet->settle = workbook_settle;
    sheet->explain = workbook_explain;
    if (from) sheet->encoding = from->encoding;
    if (!(is_zip ? workbook_read(sheet, file) : csv_read(workspace, sheet, file, wanted))) return NULL;
    sheet_weigh_marks(sheet);
    return sheet;
}

Sheet *sheet_open(Workspace *workspace, const AstRows *rows, const Map *wanted) {
    if (!rows->path.text) {
        Sheet *sheet = start_sheet(workspace, SHEET_MARKDOWN, rows->span);
        markdown_read(sheet, rows);
        sheet_weigh_marks(sheet);
        return sheet->error_count ? NULL : sheet;
    }
    Span mention = rows->path.span;
    const char *path = path_beside(workspace->arena, mention.source ? mention.source->path : "", rows->path.text);
    const File *file = workspace_read(workspace, path, mention);
    return file ? sheet_open_file(workspace, file, rows, mention, wanted) : NULL;
}

void *values_room(Workspace *workspace, const Type *type, int count, Name owner) {
    if ((uint64_t)count * type->size <= VALUES_SIZE_LIMIT)
        return arena_array(workspace->arena, (size_t)count, type->size);
    diag_error(workspace->diags, owner.span, "the rows of `%s` pass the limit of 512 MB of values", owner.text);
    return NULL;
}
