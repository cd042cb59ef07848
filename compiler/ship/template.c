#include "compiler/ship/template.h"

#include "runtime/characters.h"
#include "toolkit/support/buffer.h"
#include <string.h>

/* ---- Nodes and parts ---- */

typedef struct NodeMember {
    const char *key;
    const Node *value;
} NodeMember;

void node_set(Arena *arena, Node *node, const char *key, const Node *value) {
    PUSH(arena, node->members, (NodeMember){key, value});
}

void node_set_text(Arena *arena, Node *node, const char *key, const char *text) {
    node_set(arena, node, key, text ? arena_copy(arena, &(Node){.text = text}, sizeof(Node)) : NULL);
}

void node_set_number(Arena *arena, Node *node, const char *key, int number) {
    node_set_text(arena, node, key, arena_printf(arena, "%d", number));
}

void node_set_flag(Arena *arena, Node *node, const char *key, bool flag) {
    node_set_text(arena, node, key, flag ? "" : NULL);
}

Node *node_set_list(Arena *arena, Node *node, const char *key) {
    Node *list = NEW(arena, Node);
    node_set(arena, node, key, list);
    return list;
}

Map template_parts(Arena *arena, const char *text) {
    Map parts = {0};
    const char *name = NULL;
    for (size_t length; *text; text += length + 1) {
        length = strcspn(text, "\n");
        const char *line = arena_text(arena, text, length), *equals = strstr(line, " = ");
        if (*line == ' ' && name) {
            map_put(arena, &parts, name,
                    arena_printf(arena, "%s %s", (const char *)map_get(&parts, name), line + strspn(line, " ")));
        } else if (*line != '#' && equals) {
            name = arena_text(arena, line, (size_t)(equals - line));
            map_put(arena, &parts, name, equals + strlen(" = "));
        }
    }
    return parts;
}

/* ---- Finding values ---- */

typedef struct Context {
    const Node *node;
    const struct Context *outer;
    bool is_last;
} Context;

static const NodeMember *member_named(const Node *node, const char *key, size_t length) {
    FOR_EACH(member, node->members) {
        if (strncmp(member->key, key, length) == 0 && !member->key[length]) return member;
    }
    return NULL;
}

/* The path ends at a `|` or `}`. */
static const Node *look_up(const Context *context, const char *path) {
    size_t length = strcspn(path, ".|}");
    const NodeMember *member = NULL;
    for (; context && !member; context = context->outer) member = member_named(context->node, path, length);
    while (member && member->value && path[length] == '.') {
        path += length + 1;
        length = strcspn(path, ".|}");
        member = member_named(member->value, path, length);
    }
    return member ? member->value : NULL;
}

/* ---- Filters ---- */

static bool breaks_lines(int32_t code) { return code < ' ' || code == 0x7f || code == 0x85 || (code | 1) == 0x2029; }

/* Java reads `\u000a` as the end of a line, even in a string, so that has its own name. */
static void say_quoted(Buffer *out, const char *text) {
    buffer_add(out, "\"");
    for (const char *end = text + strlen(text); text < end;) {
        const char *start = text;
        int32_t code = rulec_decode(&text, end);
        if (code == '"' || code == '\\') buffer_add(out, "\\");
        if (code == '\n' || code == '\r')
            buffer_add(out, code == '\n' ? "\\n" : "\\r");
        else if (breaks_lines(code))
            buffer_printf(out, "\\u%04x", code < 0 ? 0xfffd : (unsigned)code);
        else
            buffer_append(out, start, (size_t)(text - start));
    }
    buffer_add(out, "\"");
}

static void say_comment(Buffer *out, const char *text, const char *escapes) {
    for (const char *end = text + strlen(text); text < end;) {
        const char *pair = escapes ? escapes : "", *start = text;
        for (size_t from, to; *pair && text == start; pair += from + 1 + to + (pair[from + 1 + to] != '\0')) {
            from = strcspn(pair, " ");
            to = strcspn(pair + from + 1, " ");
            if (strncmp(text, pair, from) != 0) continue;
            buffer_append(out, pair + from + 1, to);
            text += from;
        }
        if (text != start) continue;
        if (breaks_lines(rulec_decode(&text, end)))
            buffer_add(out, " ");
        else
            buffer_append(out, start, (size_t)(text - start));
    }
}

/* ---- Filling in ---- */

typedef struct {
    Buffer out;
    const Map *parts;
} Filler;

typedef struct {
    const char *start, *end; /* Of all that it takes from the template. */
    const char *inside;      /* After the braces. NULL if there is no further tag. */
} Tag;

/* `first` is the start of the whole template. */
static Tag next_tag(const char *first, const char *text) {
    const char *open = strstr(text, "{{");
    if (!open) return (Tag){text + strlen(text), NULL, NULL};
    while (open[2] == '{') open++;
    Tag tag = {open, strstr(open, "}}") + 2, open + 2};
    const char *margin = open;
    while (margin > text && margin[-1] == ' ') margin--;
    if (strchr("#^/", *tag.inside) && *tag.end == '\n' && (margin == first || margin[-1] == '\n'))
        return (Tag){margin, tag.end + 1, tag.inside};
    return tag;
}

static const char *fill(Filler *filler, const char *first, const char *text, const Context *context);

static const char *fill_section(Filler *filler, const char *first, Tag tag, const Context *context) {
    const Node *node = context ? look_up(context, tag.inside + 1) : NULL;
    bool is_there = node && (node->text || node->items.count || node->members.count);
    if (!context || is_there != (*tag.inside == '#')) return fill(filler, first, tag.end, NULL);
    if (!is_there || node->text) return fill(filler, first, tag.end, context);
    if (!node->items.count) return fill(filler, first, tag.end, &(Context){node, context, context->is_last});
    const char *rest = NULL;
    for (int i = 0; i < node->items.count; i++)
        rest = fill(filler, first, tag.end, &(Context){node->items.items[i], context, i == node->items.count - 1});
    return rest;
}

static void fill_part(Filler *filler, const char *name, const Context *context) {
    Arena *arena = filler->out.arena;
    int length = (int)strcspn(name, " }");
    const Node *node = name[length] == ' ' ? look_up(context, name + length + 1) : context->node;
    const Context inner = {node, context, context->is_last};
    const Node *kind = look_up(&inner, "kind");
    const char *text = kind ? map_get(filler->parts, arena_printf(arena, "%.*s %s", length, name, kind->text)) : NULL;
    if (!text) text = map_get_bytes(filler->parts, name, (size_t)length);
    fill(filler, text, text, &inner);
}

static void fill_text(Filler *filler, const char *path, const Context *context) {
    const char *text = look_up(context, path)->text, *filter = path + strcspn(path, "|}");
    if (strncmp(filter, "|quoted}", strlen("|quoted}")) == 0)
        say_quoted(&filler->out, text);
    else if (*filter == '|')
        say_comment(&filler->out, text, map_get(filler->parts, "escapes"));
    else
        buffer_add(&filler->out, text);
}

/* Goes to the end of the section, and gives what follows it. With no context it only passes over. */
static const char *fill(Filler *filler, const char *first, const char *text, const Context *context) {
    for (;;) {
        Tag tag = next_tag(first, text);
        if (context) buffer_append(&filler->out, text, (size_t)(tag.start - text));
        if (!tag.inside || *tag.inside == '/') return tag.end;
        text = tag.end;
        if (*tag.inside == '#' || *tag.inside == '^')
            text = fill_section(filler, first, tag, context);
        else if (context && *tag.inside == ',')
            buffer_add(&filler->out, context->is_last ? "" : ", ");
        else if (context && *tag.inside == '>')
            fill_part(filler, tag.inside + 1, context);
        else if (context)
            fill_text(filler, tag.inside, context);
    }
}

const char *template_fill(Arena *arena, const char *text, const Map *parts, const Node *root) {
    Filler filler = {{.arena = arena}, parts};
    fill(&filler, text, text, &(Context){root, NULL, true});
    return buffer_text(&filler.out);
}
