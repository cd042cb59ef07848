/* format.h: lays out a rule file. The writer says where lines break, and this settles all other white space. */
#ifndef COMPILER_FORMAT_FORMAT_H
#define COMPILER_FORMAT_FORMAT_H

#include "compiler/base/workspace.h"

/* The file's text in its one layout, as UTF-8 with no BOM. NULL after a syntax error, which is reported. */
const char *format_rules(Workspace *workspace, const File *file);
/* The columns that text takes in an editor. */
int display_width(const char *text);

#endif
