/* checker.h: the state that all of the checker shares. Each folder here has one header of its own name for the others:
 *
 *   body/          makes IR: nodes, variables, conversions, loops. It uses only index/.
 *   expressions/   statements/   modifiers/   builtins/   check what is written, and lower it with body/.
 *   declarations/  checks each declaration when it is first needed.
 *   ambiguities/   refuses what is legal but may have been meant otherwise.
 *   index/         records what each name means, for an editor. */
#ifndef COMPILER_CHECK_CHECKER_H
#define COMPILER_CHECK_CHECKER_H

#include "compiler/base/label.h"
#include "compiler/check/compile.h"
#include "compiler/data/data.h"
#include <setjmp.h>

enum {
    MOST_LIST_ITEMS = 65535,
    MOST_TAGS = 1024,
    MOST_TAG_LABELS = 16,
    LARGEST_VALUE = 1 << 20,
    DEEPEST_VALUE = 200,
    DEEPEST_CALLS = 20000,
    MOST_CALLS = 100000000,
    MOST_SIDES = 1000000000
};

typedef enum { UNSEEN, BUSY, DONE } Progress;

/* What an int may be. */
typedef struct {
    int64_t low, high;
    bool rolled; /* Dice had a part in it. */
} Bounds;

/* A line that a tag adds to a modifier. */
typedef struct {
    const AstLine *line;
    const AstDecl *block;
    int tag;
} TagLine;

/* What is known of a symbol. */
typedef struct {
    Progress progress; /* A type's layout, a constant's value, or a function's body. */
    Progress rows;     /* A type's defaults and rows. */
    bool failed;

    Type *type;
    bool is_listed; /* A field or parameter is a list of this type. */
    int nesting;    /* Of a record: how many levels of parts its values have. */
    const Roster *roster;
    Type *names;   /* The enum that names the rows of an enum or unit. */
    Field *fields; /* Of a record, a unit or an enum's attributes; or a function's parameters. */
    VECTOR(const AstField *) written_fields;
    const IrExpr *value; /* Of a constant; or the rows of an enum or unit, as a per. */
    bool is_arithmetic;  /* The constant is simple enough for a type to use. */
    bool is_percentage;  /* The constant, or the formula's result, is written as one. */

    IrFunction *function; /* Kept after an error in its body, if calls can still be checked. */
    Bounds likely;        /* Its result, as far as warnings care. */
    VECTOR(TagLine) tag_lines;
    const struct Change **changes; /* How a resolver changes each parameter. */

    /* A formula that `with var` or `for var` selects with; see expressions/selection.c. */
    Progress selecting;
    const IrFunction *selector;
    const IrExpr *selects_from;

    int tag;      /* A tag's place in `Tag`. */
    bool is_used; /* A rule mentions the tag; or another file, the constant. */
} Meaning;

typedef struct Checker Checker;

/* The checking of one declaration. It may be broken off and begun again; see declarations/demand.c. */
typedef struct {
    void (*check)(Checker *checker, const Symbol *symbol);
    const Symbol *symbol;
    Progress *progress;
} Task;

struct Checker {
    Workspace *workspace;
    Arena *arena;
    Diags *diags;
    const CompileOptions *options;
    const Rules *rules;
    IrProgram *program;

    Meaning *meanings;      /* By a symbol's index. */
    Map owners;             /* The symbol of each declared type, by the type's address. */
    Map label_holders;      /* By folded label; made when it is first needed. */
    Symbols labelled;       /* The enums and units. */
    Symbols tags;           /* By their place in `Tag`. */
    const Symbol *open_tag; /* The one whose values are being laid out. */
    const Type *tag_set;    /* `set(Tag)`; NULL until all of them are, or after an error there. */
    VECTOR(int64_t) calls;  /* For each function of the program, the most calls that it can lead to. */
    int situations;         /* How many have been marked. */
    const Type *unknown;    /* The T of a bare `nothing` or `[]`, which becomes any other. */
    bool *set_used;         /* For each `--set`. */
    bool names_missing;     /* Some could not be read, so an unknown one may be no mistake. */
    int binding_count;

    VECTOR(Task) tasks; /* Those begun and not finished, outermost first. */
    int suspended;      /* How many of them were broken off. */
    int depth;          /* Of recursion: how many tasks, blocks, expressions and types are on the C stack. */
    jmp_buf *restart;   /* Where to go to empty that stack, while any task runs. */
};

static inline Meaning *meaning_of(const Checker *checker, const Symbol *symbol) {
    return &checker->meanings[symbol->index];
}

/* Past this, unknown names go unreported: nobody would read on, and each search for a near name takes time. */
static inline bool has_too_many_errors(const Checker *checker) { return checker->diags->error_count > 100; }

/* The symbol that declared a type or its rows' names, or NULL. */
static inline const Symbol *owner_of(const Checker *checker, const Type *type) {
    return map_get_bytes(&checker->owners, &type, sizeof type);
}

static inline bool is_board(const Type *type) { return type->kind == RULEC_MAP || type->kind == RULEC_EDGES; }

#endif
