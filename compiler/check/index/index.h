/* index.h: for an editor, a record of what each name means, and of what the checker expects at the cursor.
 * With no index among its options, the checker records nothing. */
#ifndef COMPILER_CHECK_INDEX_INDEX_H
#define COMPILER_CHECK_INDEX_INDEX_H

#include "compiler/check/builtins/builtins.h"
#include "compiler/syntax/mend.h"

typedef enum {
    MENTION_SYMBOL,   /* A type, a constant, or something to call. */
    MENTION_LABEL,    /* A value of an enum, a row, or a tag. */
    MENTION_FIELD,    /* Of a record; or a parameter, in its declaration or as the name of an argument. */
    MENTION_VARIABLE, /* Or a parameter, as a value. */
    MENTION_BUILTIN,
} MentionKind;

/* A name as it stands in one place, with any quotes. One place may mean several things, as `on foe` does. */
typedef struct {
    MentionKind kind;
    Span span;
    const char *name; /* As it was declared. */
    /* These two differ after an `override`. What the language itself provides has neither. */
    Span definition, origin;
    const Symbol *symbol; /* Itself, or the tag; or what has the label, field or parameter. */
    const Type *type;     /* Of a field or variable; or the enum that has the label. */
    const AstField *field;
    int place;    /* Of a label, in its enum. */
    bool is_cell; /* It lies in a sheet. */
    bool is_base; /* It is written `base`. */
    /* Why other words cannot be put in its place, or NULL. */
    const char *obstacle;
} Mention;

typedef VECTOR(Mention) Mentions;

typedef enum { FOUND_NOTHING, FOUND_VALUE, FOUND_FIELD, FOUND_LABEL } Found;

/* What the checker knew as it came to the cursor. */
typedef struct {
    Found found;
    const Type *type; /* That is expected of a value, or NULL; or whose field or label is wanted. */
    const Binding *scope;

    /* The innermost call whose brackets it is in. */
    const AstExpr *call;
    const Builtin *builtin; /* Or else the call has `fields`. */
    const Field *fields;
    int field_count;
    bool is_copy; /* Of a record, so all its arguments are named. */

    int searches;
} Surroundings;

typedef struct Index {
    const Cursor *cursor; /* If there is one, only the declaration that holds it is checked. */
    Surroundings around;

    Checker checker; /* As it ended, even after errors. */
    Mentions mentions;
    bool is_complete;
} Index;

/* Every mention, in rule files and sheets. The workspace must have had `sightings`. */
Mentions index_mentions(Index *index);

/* ---- mentions.c: what the checker reports ---- */

void mention_symbol(Checker *checker, Name name, const Symbol *symbol);
void mention_label(Checker *checker, Name name, const Type *names, int place);
void mention_field(Checker *checker, Name name, const Field *field);
void mention_variable(const Body *body, Name name, const Binding *binding);
void mention_builtin(Checker *checker, Name name);

/* ---- cursor.c: likewise ---- */

static inline const Cursor *cursor_of(const Checker *checker) {
    return checker->options->index ? checker->options->index->cursor : NULL;
}

bool holds_cursor(const Checker *checker, Span span);
/* If the name is the one at the cursor, notes what is wanted there. */
void meet_name(Body *body, Name name, Found found, const Type *type);
/* If the cursor is among the arguments, notes what they are for. */
void meet_call(Body *body, const AstExpr *call, Surroundings signature);
/* Goes on to the cursor through an expression that was given up before it got there. */
void seek_cursor(Body *body, const AstExpr *written);
/* Likewise, once a statement has been checked. */
void seek_cursor_in_statement(Body *body, const AstStmt *written);

/* ---- For index_mentions ---- */

/* The latest mention, which the caller may fill in. */
static inline Mention *last_mention(const Index *index) { return &index->mentions.items[index->mentions.count - 1]; }
/* Every declaration that stands or was overridden, with its symbol; an example has none. */
typedef struct {
    const AstDecl *decl;
    const Symbol *symbol;
} Declared;
typedef VECTOR(Declared) Declarations;
Declarations all_declarations(const Checker *checker, Arena *arena);
void mention_cells(Index *index);

#endif
