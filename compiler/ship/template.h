/* template.h: fills in the files whose names end in `.in`, from a tree of values. It is a small kin of Mustache.
 *
 *   {{id}}, {{item.id}}      A text. Its first name is looked for in the node at hand, and then in those around it.
 *   {{name|quoted}}          As a string literal, which C#, Java, JavaScript and Python all read alike.
 *   {{doc|comment}}          On one line, and with each pair of words in the part `escapes` replaced.
 *   {{#fields}} .. {{/}}     For each item of a list; or once, for anything else that is there.
 *   {{^fields}} .. {{/}}     If it is absent or empty.
 *   {{,}}                    A comma and a space, except after the last item.
 *   {{>type item}}           The part `type KIND` for that node, or the one at hand; failing that, the part `type`.
 *
 * A line that holds just the start or end of a section leaves nothing behind. */
#ifndef COMPILER_SHIP_TEMPLATE_H
#define COMPILER_SHIP_TEMPLATE_H

#include "compiler/base/vector.h"
#include "toolkit/support/map.h"

typedef struct Node {
    const char *text;
    VECTOR(struct Node *) items;
    VECTOR(struct NodeMember) members;
} Node;

/* To set a member to NULL or false makes it absent, whatever the nodes around it have. */
void node_set(Arena *arena, Node *node, const char *key, const Node *value);
void node_set_text(Arena *arena, Node *node, const char *key, const char *text);
void node_set_number(Arena *arena, Node *node, const char *key, int number);
void node_set_flag(Arena *arena, Node *node, const char *key, bool flag);
/* Gives the new, empty list. */
Node *node_set_list(Arena *arena, Node *node, const char *key);

/* The texts of a file whose entries are `NAME = TEXT`, by name. An indented line goes on from the one before, and one
 * that starts with `#` is a comment. */
Map template_parts(Arena *arena, const char *text);

const char *template_fill(Arena *arena, const char *text, const Map *parts, const Node *root);

#endif
