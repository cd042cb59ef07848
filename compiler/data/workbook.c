#include "compiler/data/sheet.h"

bool workbook_read(Sheet *sheet, const File *file) {
    diag_error(sheet->workspace->diags, sheet->mention, "`%s` is a workbook, which cannot be read yet", file->path);
    return false;
}
