/* describe.h: words about rules, for hovers, completions and the results of commands. */
#ifndef COMPILER_LSP_DESCRIBE_H
#define COMPILER_LSP_DESCRIBE_H

#include "compiler/lsp/lsp.h"

/* ---- describe.c ---- */

/* Markdown, or plain text for an editor that takes no other. A designer's words never become markup. */
typedef struct {
    Server *server;
    Buffer text;
} Markup;

static inline Markup markup_new(Server *server) { return (Markup){server, {.arena = &server->scratch}}; }
/* Each adds a paragraph, unless its text is NULL or empty. In prose, only `code` keeps its marks. */
void markup_prose(Markup *markup, const char *text);
void markup_code(Markup *markup, const char *language, const char *text);
const char *json_markup(const Markup *markup);

/* `formula half(n: int) -> int`, `const ranks: int`, `unit Troop`. With no `meaning`, it has only what is written. */
const char *describe_decl(Arena *arena, const AstDecl *decl, const Meaning *meaning);
/* `var a: Troop = levy` */
const char *describe_field(Arena *arena, const AstField *field);
/* Cut short if it is long. A `brief` unit is only its name. */
const char *describe_value(Arena *arena, rulec_layout layout, const Type *type, const void *value, bool brief);

/* ---- builtins.c ---- */

/* `clamp(x, lo, hi)` */
const char *describe_builtin(Arena *arena, const char *name);
/* One sentence. */
const char *builtin_summary(const char *name);

/* ---- odds.c ---- */

/* A chart of the outcomes of a function, whose parameters all have defaults. NULL after a fault. */
const char *describe_odds(Analysis *analysis, const IrFunction *function, rulec_fault *fault);
/* A frame in which each parameter has its default; NULL if one has none. */
void *default_frame(Arena *arena, const IrFunction *function);

#endif
