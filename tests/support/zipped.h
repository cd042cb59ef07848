/* zipped.h: zip archives made in memory, so that a test can spell a workbook out. */
#ifndef TESTS_SUPPORT_ZIPPED_H
#define TESTS_SUPPORT_ZIPPED_H

#include "compiler/base/workspace.h"

/* Each member is stored as it is. */
File zipped(Arena *arena, const File *members, int count);

/* A workbook whose one sheet, `Data`, has this XML. NULL gives an empty part. */
typedef struct {
    const char *sheet, *strings, *styles;
    const char *settings; /* What follows the list of sheets, such as `<calcPr/>`. */
} WorkbookParts;

File zipped_workbook(Arena *arena, WorkbookParts parts);

#endif
