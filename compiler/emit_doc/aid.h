/* aid.h: what the chapters of the player aids share. */
#ifndef COMPILER_EMIT_DOC_AID_H
#define COMPILER_EMIT_DOC_AID_H

#include "compiler/check/compile.h"
#include "compiler/emit_doc/page.h"

typedef struct {
    Arena *arena;
    const Rules *rules;
    const IrProgram *program;
    Page page;
} Aid;

/* ---- aid.c ---- */

/* `hit_points` is headed "Hit points". */
const char *aid_title(const Aid *aid, const char *name);
/* As a cell would hold it: a list has no brackets, and `nothing` is empty. */
const char *aid_cell(const Aid *aid, const Type *type, const void *value);
void aid_add_cell(const Aid *aid, Panel *panel, const char *text); /* NULL is empty. */
/* Starts a panel with these headings, which end in NULL. */
Panel aid_panel(const Aid *aid, const char *const *headings);
/* Starts the card of a formula, modifier, table or resolver, with its signature and comments. */
void aid_function_card(Aid *aid, const Symbol *symbol, const char *title);
/* A note for each field that has a comment. */
void aid_field_notes(Aid *aid, const Field *fields, int count);

/* ---- charts.c ---- */

/* For a unit, or an enum with attributes. */
void aid_roster(Aid *aid, const Type *type);
/* For a table or grid. */
void aid_table(Aid *aid, const Symbol *symbol, const IrTable *table);

/* ---- modifiers.c ---- */

void aid_modifier(Aid *aid, const Symbol *symbol);
void aid_tags(Aid *aid);

#endif
