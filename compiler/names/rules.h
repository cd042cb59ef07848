/* rules.h: every declaration of a ruleset under its name, with files gathered and settings applied. */
#ifndef COMPILER_NAMES_RULES_H
#define COMPILER_NAMES_RULES_H

#include "compiler/base/workspace.h"
#include "compiler/syntax/ast.h"

typedef struct Symbol {
    int index; /* Among all symbols, replaced ones too. */
    const char *name;
    AstDeclKind kind;
    AstDecls decls;          /* The declaration and each `extend` of it; for a tag, each block. */
    struct Symbol *replaced; /* What an `override` took the place of, which `base` calls. */
    int layer;               /* Which ruleset or setting declared it, from 0 for the base. */
    bool broken;             /* An error in it was reported, so its uses stay quiet. */
} Symbol;

typedef VECTOR(Symbol *) Symbols;

typedef struct {
    Name name;
    const char *doc;
    rulec_layout layout;
    Symbols symbols; /* Those that stand, in the order first declared. */
    int symbol_count;
    /* Types, things called, constants and tags each have names of their own. Tags go by their folded names. */
    Map types, functions, constants, tags;
    AstDecls tag_blocks; /* Those that stand, in the order written. */
    AstDecls inherited;  /* Every declaration of the rulesets that this one extends. */
    AstDecls players;    /* The `players` lines that stand. */
    AstDecls examples;
    bool incomplete;     /* A file or a declaration could not be read, so an unknown name may be no mistake. */
    bool labels_missing; /* An `extend` found nothing to extend, so an unknown label may be no mistake. */
} Rules;

/* Reads the rule file at `path` (or none, if NULL) with all that it uses and extends, and then each of `with`. */
const Rules *rules_load(Workspace *workspace, const char *path, const char *const *with, int with_count);

/* The word that begins such a declaration: `formula`. */
const char *decl_word(AstDeclKind kind);

#endif
