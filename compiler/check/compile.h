/* compile.h: the front end, from a rule file to the IR. */
#ifndef COMPILER_CHECK_COMPILE_H
#define COMPILER_CHECK_COMPILE_H

#include "compiler/ir/ir.h"
#include "compiler/names/rules.h"

typedef VECTOR(const char *) Texts;

/* An expression over an outcome, in which `result` and the parameters stand as they do after the call. */
typedef struct {
    const char *name, *expression;
} Asked;

typedef struct {
    const char *path;       /* The rule file; NULL with only an `expression`. */
    const char *expression; /* Becomes the formula `expression`, which has no parameters. */
    Texts with;             /* Rule files laid over it, in order. */
    Texts set;              /* Each `NAME=VALUE`, for a constant or for `row.field`. */
    /* With `asked`, the function named `entry` gives a record, with a field for each, in place of its own result. */
    const char *entry;
    VECTOR(Asked) asked;
    bool examples; /* Check the examples too, and keep them. */
    bool coverage; /* Mark what examples might reach. */
    bool is_tuned; /* What examples measure can be called from outside, and the program lists what was `evaluated`. */
    /* Constants and rosters that may be written over once they are checked, so that nothing is folded from them. If
     * there are any, the `require`s of each roster are not run, but become a formula of a `row` named as ROW_CHECK. */
    Texts open;
    struct Index *index; /* Optional. It is filled in for an editor: see index/index.h. */
} CompileOptions;

#define ROW_CHECK "%s.require"

typedef struct {
    const Rules *rules; /* The declarations as written, with settings applied. */
    const IrProgram *program;
} Compiled;

/* Both are NULL if the workspace's diagnostics hold an error. */
Compiled compile(Workspace *workspace, const CompileOptions *options);

#endif
