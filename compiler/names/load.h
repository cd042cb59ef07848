/* load.h: gathers a rule file with all that it uses and extends. */
#ifndef COMPILER_NAMES_LOAD_H
#define COMPILER_NAMES_LOAD_H

#include "compiler/base/workspace.h"
#include "compiler/syntax/ast.h"

/* The declarations of one ruleset or setting, with those of each file that it uses in place of the `use`. */
typedef struct {
    const AstDecl *heading; /* Its `ruleset` line, or NULL. */
    AstDecls decls;
    bool is_base; /* A setting extends it. */
} Layer;

typedef struct {
    VECTOR(Layer) layers;   /* Each after those that it builds on. */
    const AstDecl *heading; /* The `ruleset` line of the main file. */
    bool incomplete;
} Layers;

/* As `workspace_read`, but it refuses a spreadsheet. */
const File *read_rule_file(Workspace *workspace, const char *path, Span mention);
/* Whether a search for rule files takes this entry of a folder, or goes into it. */
bool is_part_of_game(const char *name, bool is_folder);

Layers layers_load(Workspace *workspace, const char *path, const char *const *with, int with_count);

#endif
