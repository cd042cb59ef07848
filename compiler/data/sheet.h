/* sheet.h: opens a sheet of any kind: Markdown rows, a CSV file or a workbook. */
#ifndef COMPILER_DATA_SHEET_H
#define COMPILER_DATA_SHEET_H

#include "compiler/base/alphabet.h"
#include "compiler/data/data.h"
#include "toolkit/sheet/columns.h"

/* Text that was read as a value of an enum, or a field of a record. It is most often part of a cell's. */
typedef struct {
    const Type *type; /* The enum, or the field's own. */
    int place;        /* In the enum; -1 for a field. */
    const char *name;
    rulec_slice text;
} Sighting;

typedef struct Sightings {
    VECTOR(const Sheet *) sheets;
    VECTOR(Sighting) all;
} Sightings;

/* `wanted` has the folded names that a header may hold, which tell the separator; it may be NULL, as may
 * `from`, which names a sheet or an encoding. These give NULL after an error. */
Sheet *sheet_open(Workspace *workspace, const AstRows *rows, const Map *wanted);
Sheet *sheet_open_file(Workspace *workspace, const File *file, const AstRows *from, Span mention, const Map *wanted);

/* Each kind of file fills in a sheet that has no rows yet. */
void markdown_read(Sheet *sheet, const AstRows *rows);
bool csv_read(Workspace *workspace, Sheet *sheet, const File *file, const Map *wanted);
bool workbook_read(Sheet *sheet, const File *file);
/* Adds the cells of a Markdown row, and gives the place of its comment, or else its end. */
uint32_t markdown_split(Arena *arena, Span line, Cells *cells);
/* Whether they are all hyphens, as in the line under a header. */
bool markdown_is_rule(Cells cells);
/* Where a number format shows one thing and the cell holds another, gives a plain cell if `type` allows one meaning. */
Cell workbook_settle(Sheet *sheet, Cell cell, const Type *type, bool is_key);
/* Gives the sheet's reader the message and hint for a CELL_DOUBTFUL. */
void workbook_explain(Sheet *sheet, Cell cell);

/* Zeroed room for `count` values, or NULL after an error that names the limit. */
void *values_room(Workspace *workspace, const Type *type, int count, Name owner);

#endif
