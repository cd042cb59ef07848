/* columns.h: finds a sheet's header and columns by their names, and puts a value together from a row's cells. */
#ifndef COMPILER_DATA_COLUMNS_H
#define COMPILER_DATA_COLUMNS_H

#include "compiler/data/sheet.h"
#include "runtime/text/part.h"

/* ---- Headers ---- */

/* The names that a header may hold. */
typedef struct {
    Map names; /* By folded name. */
    VECTOR(struct WantedName *) all;
    int needed_count;
} Wanted;

void wanted_add(Arena *arena, Wanted *wanted, const char *name, bool is_needed);

/* The first row that has all the needed names, or if none are needed any wanted one; or -1. `best` is that row too, or
 * else the one that comes nearest, or -1 if no row has a wanted name. */
int header_find(const Sheet *sheet, const Wanted *wanted, int *best);
/* The first row that is not empty, or -1. */
int first_filled_row(const Sheet *sheet);
/* Reports each needed name that the row lacks. With a row of -1 there is no header at all. */
void header_report_missing(Sheet *sheet, const Wanted *wanted, int row, Name owner);

/* The column with this name, or -1. If there are two it reports that, and gives the first. */
int column_find(Sheet *sheet, int header, const char *name);

/* ---- Values from columns ---- */

typedef struct {
    int column;
    const char *name; /* As the header has it. */
    rulec_path path;
    bool is_under_whole; /* Another column gives a whole that this is part of. */
} Column;

/* Start with the sheet, header, type and owner. */
typedef struct {
    Sheet *sheet;
    int header;
    const Type *type;
    Name owner;
    VECTOR(Column) columns;
    bool has_reported_missing, has_warned_of_dash;
} Plan;

/* Takes a column for the part at `path`: a field, `armor.head`, or "" for the whole. False if that is no part of the
 * type, and nothing like one. */
bool plan_add(Plan *plan, int column, const char *path);
/* Once all columns are added. False if the sheet has had an error. */
bool plan_finish(Plan *plan);
/* Warns of a header that nearly names a field for which no column was taken; unless `any_field`, one with a default. */
void plan_warn_of_near_names(Plan *plan, bool any_field);

bool plan_row_is_idle(const Plan *plan, int row);
/* Whether the row has cells in the plan's columns, and each would read. It reports nothing. */
bool plan_row_would_read(const Plan *plan, int row);
/* Sorting a whole sheet sorts its header in among the rows, and then those above it would pass for titles. */
void plan_warn_of_row_above(Plan *plan, int row, int column);
/* Warns, and says whether it did, if a row of a roster's file is likely a total, a heading or a field's name. */
bool plan_warn_of_stray_row(Plan *plan, int row, int name_column);
/* Reads a row's cells over what the draft holds. */
bool plan_read(Plan *plan, int row, rulec_draft draft);
/* Reports, once for a plan, the columns for want of which the draft is not whole. */
bool plan_check_whole(Plan *plan, rulec_draft draft);

#endif
