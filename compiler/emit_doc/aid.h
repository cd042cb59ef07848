/* aid.h: what the chapters of the player aids share. */
#ifndef COMPILER_EMIT_DOC_AID_H
#define COMPILER_EMIT_DOC_AID_H

#include "compiler/base/output.h"
#include "compiler/check/compile.h"
#include "compiler/data/spelling.h"
#include "compiler/emit_doc/page.h"

typedef struct {
    Arena *arena;
    Workspace *workspace;
    const Rules *rules;
    const IrProgram *program;
    const char *const *tag_names; /* As the rosters spell them. */
    Map capitals; /* Words that the designer writes in capitals, such as `KP`, by their small letters. */
    Outputs *outputs;
    Page page;
} Aid;

/* ---- aid.c ---- */

/* Notes the words of a header or a comment that are all capitals. */
void aid_learn_capitals(Aid *aid, const char *text);
/* `extra_kp` is "extra KP". */
const char *aid_words(const Aid *aid, const char *name);
/* `hit_points` is headed "Hit points". */
const char *aid_title(const Aid *aid, const char *name);
/* A label that was written as a name loses its underscores. */
const char *aid_label(const Aid *aid, const char *label);
/* As a cell would hold it: a list has no brackets, and `nothing` is empty. */
const char *aid_cell(const Aid *aid, const Type *type, const void *value);
/* Likewise, but as the designer typed it in that column, or wrote it as `written`, which may be NULL. */
const char *aid_spelt_cell(const Aid *aid, ChartColumn part, const AstExpr *written, const void *value);
/* The designer's own header for the column, or else the title of `name`. */
const char *aid_heading(const Aid *aid, ChartColumn part, const char *name);
const char *aid_tag_name(const Aid *aid, const char *declared);
void aid_add_cell(const Aid *aid, Panel *panel, const char *text); /* NULL is empty. */
/* Starts a panel with these headings, which end in NULL. */
Panel aid_panel(const Aid *aid, const char *const *headings);
/* Starts the card of a formula, modifier, table or resolver, with its comments. */
void aid_function_card(Aid *aid, const Symbol *symbol, const char *title);
/* A note, if the field has a comment. `owner` is as in ChartColumn, and the field's record lies at `offset` in it. */
void aid_field_note(Aid *aid, const void *owner, size_t offset, const Field *field);

/* ---- charts.c ---- */

/* For a unit, or an enum with attributes. */
void aid_roster(Aid *aid, const Type *type);
/* For a table or grid. */
void aid_table(Aid *aid, const Symbol *symbol, const IrTable *table);

/* ---- maps.c ---- */

/* Whether the constant is a board that `aid_maps` draws. */
bool aid_draws(const IrConstant *constant);
void aid_maps(Aid *aid);

/* ---- phrases.c ---- */

/* An amount or a condition of a line of `modifier`, which may be NULL. */
const char *aid_phrase(const Aid *aid, const IrFunction *modifier, const AstExpr *expr, bool is_condition);

/* ---- modifiers.c ---- */

void aid_modifier(Aid *aid, const Symbol *symbol);
void aid_tags(Aid *aid);

#endif
