/* workspace.h: what every stage of one compilation shares: memory, diagnostics and the files read. */
#ifndef COMPILER_BASE_WORKSPACE_H
#define COMPILER_BASE_WORKSPACE_H

#include "compiler/base/diag.h"
#include "compiler/base/path.h"
#include "compiler/base/patience.h"
#include "compiler/compiler.h"
#include "toolkit/support/map.h"

enum { FILE_SIZE_LIMIT = COMPILER_LARGEST_FILE };

/* The bytes of a file, with a NUL after them. */
typedef struct {
    const char *path;
    const char *bytes;
    size_t size;
} File;

typedef struct Workspace {
    Heap *heap; /* The one that its arena is on. */
    Arena *arena;
    Diags *diags;
    VECTOR(const File *) files; /* In the order first read. */
    Map files_by_path;
    VECTOR(const char *) unread; /* The paths that led to none. */
    bool has_syntax_errors;
    CompilerFiles reader; /* While it is zero, only files given to `workspace_add` exist. */
    Map types;            /* Each unnamed type, made once. */
    Map rosters;          /* By the record of their rows. */
    Map spellings;        /* Of the columns that were read; see data/spelling.h. */

    /* For an editor. Each may be NULL. */
    Patience *patience;
    struct Mending *mending;     /* Makes the best of syntax errors; see syntax/mend.h. */
    struct Sightings *sightings; /* Where sheets mention names; see data/sheet.h. */
    /* Gives a tree that was made earlier, to save parsing the file; or NULL. */
    const struct AstFile *(*known_tree)(struct Workspace *workspace, const File *file);
} Workspace;

Workspace *workspace_new(void);
void workspace_free(Workspace *workspace);

/* Reads a file, once. On failure it reports why at `mention`, and gives NULL. */
const File *workspace_read(Workspace *workspace, const char *path, Span mention);
/* Makes `path` read as these bytes, which are copied. */
const File *workspace_add(Workspace *workspace, const char *path, const void *bytes, size_t size);
/* The same for every path to one file. */
const char *workspace_identify(Workspace *workspace, const char *path);

#endif
