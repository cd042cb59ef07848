/* encoding.h: the text of a data file, in UTF-8, whichever way a spreadsheet saved it. */
#ifndef COMPILER_DATA_ENCODING_H
#define COMPILER_DATA_ENCODING_H

#include "compiler/base/workspace.h"

/* The file is UTF-8, UTF-16 with a BOM, or else Windows-1252. The result has no BOM and no NUL. NULL after an error. */
const Source *decode_file(Workspace *workspace, const File *file, Span mention);

#endif
