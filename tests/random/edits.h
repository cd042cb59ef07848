/* edits.h: small changes to a rule file, found from its syntax tree. */
#ifndef TESTS_RANDOM_EDITS_H
#define TESTS_RANDOM_EDITS_H

#include "compiler/base/workspace.h"
#include "tests/random/luck.h"

/* Bytes `start` up to `end` become `text`. */
typedef struct {
    uint32_t start, end;
    const char *text;
} Edit;

typedef VECTOR(Edit) Edits;

/* The edits that shorten `text`: those that take out a declaration and, with `inside`, those within one. They run from
 * the end of the text and from the largest down, so making one leaves the places of those before it as they were. */
Edits shortening_edits(Workspace *workspace, const char *text, bool inside);
const char *apply_edit(Arena *arena, const char *text, Edit edit);
/* `text` with a part replaced by something from nearby. It is often ill typed, and when it is not it may be of a kind
 * that the generator never writes. */
const char *mutate(Arena *arena, const char *text, Luck luck);

#endif
