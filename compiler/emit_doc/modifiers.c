/* modifiers.c: modifiers and tags, with their conditions as the designer wrote them. */
#include "compiler/emit_doc/aid.h"

#include "compiler/base/label.h"
#include "compiler/syntax/parse.h"
#include "runtime/value.h"
#include <string.h>

enum { MOST_BEARERS = 12 };

/* A line, with the block of a tag that it stands in, if any. */
typedef struct {
    const AstLine *line;
    const AstDecl *tag;
    const IrFunction *modifier;
} Entry;

static const char *comment_at(const Aid *aid, const char *text) {
    text += strspn(text, " \t");
    if (*text != '#') return NULL;
    text += strspn(text, "# \t");
    return arena_text(aid->arena, text, strcspn(text, "\r\n"));
}

/* The comment that ends a line, or else those that stand alone just above it. */
static const char *comment_of(const Aid *aid, const AstLine *line) {
    const Source *source = line->span.source;
    const char *after = source->text + line->span.end;
    const char *comment = comment_at(aid, after + strspn(after, " \t;}"));
    if (comment) return comment;
    int number = span_position(line->span).line - 1;
    const char *start = source->text + source->line_starts.items[number];
    if (start + strspn(start, " \t") < source->text + line->span.start) return NULL;
    for (const char *above;
         number-- > 0 && (above = comment_at(aid, source->text + source->line_starts.items[number]));) {
        comment = comment ? arena_printf(aid->arena, "%s %s", above, comment) : above;
    }
    return comment;
}

static bool is_group(const AstLine *line) { return line->kind >= LINE_BEST_OF; }

static const char *effect_of(const Aid *aid, const IrFunction *modifier, const AstLine *line) {
    static const char *const words[] = {
        [LINE_ADD] = "+",
        [LINE_SUBTRACT] = "−",
        [LINE_MULTIPLY] = "×",
        [LINE_AT_LEAST] = "at least",
        [LINE_AT_MOST] = "at most",
        [LINE_ROUND_DOWN] = "round down",
        [LINE_ROUND_UP] = "round up",
        [LINE_ROUND_NEAREST] = "round to the nearest",
        [LINE_BEST_OF] = "only the best of:",
        [LINE_WORST_OF] = "only the worst of:",
        [LINE_FIRST_OF] = "only the first of:",
    };
    if (line->kind == LINE_IGNORE) return arena_printf(aid->arena, "ignore “%s”", line->ignored.text);
    if (!line->amount) return words[line->kind];
    return arena_printf(aid->arena, "%s %s", words[line->kind], aid_phrase(aid, modifier, line->amount, false));
}

static const char *condition_of(const Aid *aid, const IrFunction *modifier, const AstLine *line) {
    return line->condition ? aid_phrase(aid, modifier, line->condition, true) : NULL;
}

/* ---- Modifiers ---- */

/* Lines are charted in the order in which they apply. */
static int stage_of(const AstLine *line) {
    switch (line->kind) {
    case LINE_ADD:
    case LINE_SUBTRACT: return 0;
    case LINE_MULTIPLY: return 1;
    case LINE_AT_LEAST: return 3;
    case LINE_AT_MOST: return 4;
    case LINE_IGNORE: return 5;
    default: return !is_group(line) ? 2 : line->lines.count ? stage_of(line->lines.items[0]) : 0;
    }
}

enum { STAGE_COUNT = 6 };

static void add_line(const Aid *aid, Panel *panel, Entry entry, const char *bearer, int depth) {
    const AstLine *line = entry.line;
    const char *label = line->label.text, *when = condition_of(aid, entry.modifier, line),
               *comment = comment_of(aid, line);
    if (entry.tag && depth == 0) {
        const char *has =
            arena_printf(aid->arena, "%s has %s", aid_words(aid, entry.tag->on.text ? entry.tag->on.text : bearer),
                         aid_tag_name(aid, entry.tag->name.text));
        if (strncmp(has, "self ", strlen("self ")) == 0) has += strlen("self ");
        bool loose =
            when && !line->condition->bracketed && line->condition->kind == AST_BINARY && line->condition->op == OP_OR;
        when = when ? arena_printf(aid->arena, loose ? "%s and (%s)" : "%s and %s", has, when) : has;
        if (!label) label = aid_tag_name(aid, entry.tag->name.text);
    }
    Buffer effect = {.arena = aid->arena};
    for (int i = 0; i < depth; i++) buffer_add(&effect, "↳ ");
    buffer_add(&effect, effect_of(aid, entry.modifier, line));
    aid_add_cell(aid, panel, label);
    aid_add_cell(aid, panel, buffer_text(&effect));
    aid_add_cell(aid, panel, when);
    aid_add_cell(aid, panel, comment);
    FOR_EACH(inner, line->lines) add_line(aid, panel, (Entry){*inner, entry.tag, entry.modifier}, bearer, depth + 1);
}

static void add_modifier(Aid *aid, const Symbol *symbol, const char *title, bool takes_tags) {
    const IrFunction *modifier = ir_find_function(aid->program, symbol->name);
    VECTOR(Entry) entries = {0};
    FOR_EACH(decl, symbol->decls) {
        FOR_EACH(line, (*decl)->lines) PUSH(aid->arena, entries, (Entry){*line, NULL, modifier});
    }
    FOR_EACH(tag, aid->rules->symbols) {
        if (!takes_tags || (*tag)->kind != DECL_TAG) continue;
        FOR_EACH(decl, (*tag)->decls) {
            FOR_EACH(line, (*decl)->lines) {
                if (strcmp((*line)->modifier.text, symbol->name) == 0)
                    PUSH(aid->arena, entries, (Entry){*line, *decl, modifier});
            }
        }
    }
    const AstDecl *decl = symbol->decls.items[0];
    Panel panel = aid_panel(aid, (const char *[]){"For", "Effect", "When", "Notes", NULL});
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        FOR_EACH(entry, entries) {
            if (stage_of(entry->line) != stage) continue;
            add_line(aid, &panel, *entry, decl->fields.count ? decl->fields.items[0].name.text : "", 0);
        }
    }
    aid_function_card(aid, symbol, title);
    page_panel(&aid->page, &panel);
}

/* What an override replaced is shown too, if the override calls it. */
void aid_modifier(Aid *aid, const Symbol *symbol) {
    add_modifier(aid, symbol, NULL, true);
    for (const char *title = aid_title(aid, symbol->name); symbol->replaced && symbol->replaced->kind == DECL_MODIFIER;
         symbol = symbol->replaced) {
        if (!strstr(span_text(aid->arena, symbol->decls.items[0]->span), "base(")) return;
        title = arena_printf(aid->arena, "%s: base", title);
        add_modifier(aid, symbol->replaced, title, false);
    }
}

/* ---- Tags ---- */

static void say_line(const Aid *aid, Buffer *text, const IrFunction *modifier, const AstLine *line) {
    buffer_add(text, effect_of(aid, modifier, line));
    FOR_EACH(inner, line->lines) {
        buffer_add(text, inner == line->lines.items ? " " : ", ");
        say_line(aid, text, modifier, *inner);
    }
    if (line->condition) buffer_printf(text, " when %s", condition_of(aid, modifier, line));
}

static const char *effects_of_tag(const Aid *aid, const Symbol *tag) {
    Buffer text = {.arena = aid->arena};
    FOR_EACH(decl, tag->decls) {
        FOR_EACH(line, (*decl)->lines) {
            buffer_printf(&text, "%s%s ", text.length ? "; " : "", aid_title(aid, (*line)->modifier.text));
            if ((*decl)->on.text) buffer_printf(&text, "(as its %s) ", (*decl)->on.text);
            say_line(aid, &text, ir_find_function(aid->program, (*line)->modifier.text), *line);
        }
    }
    return buffer_text(&text);
}

static const char *bearers_of_tag(const Aid *aid, const Symbol *tag) {
    int member = type_label_index(aid->program->tag_type, label_fold(aid->arena, tag->name)), count = 0;
    Buffer text = {.arena = aid->arena};
    FOR_EACH(item, aid->program->types) {
        const Type *type = *item;
        for (int row = 0; member >= 0 && type_is_unit(type) && row < type->key->count; row++) {
            const void *tags = rulec_at(rulec_nth(type->rows, type->size, row), type->fields[type->count - 1].offset);
            if (!rulec_set_has(tags, member) || count++ >= MOST_BEARERS) continue;
            buffer_printf(&text, "%s%s", text.length ? ", " : "",
                          (type->key->titles ? type->key->titles : type->key->labels)[row]);
        }
    }
    if (count > MOST_BEARERS) buffer_printf(&text, " and %d more", count - MOST_BEARERS);
    return buffer_text(&text);
}

static const char *name_with_values(const Aid *aid, const AstDecl *tag) {
    Buffer text = {.arena = aid->arena};
    FOR_EACH(value, tag->fields) buffer_printf(&text, "%s%s", text.length ? ", " : "", value->name.text);
    return arena_printf(aid->arena, "%s (%s)", aid_tag_name(aid, tag->name.text), buffer_text(&text));
}

void aid_tags(Aid *aid) {
    Panel panel = aid_panel(aid, (const char *[]){"Tag", "Meaning", "Effect", "Held by", NULL});
    FOR_EACH(item, aid->rules->symbols) {
        const Symbol *tag = *item;
        if (tag->kind != DECL_TAG) continue;
        const char *name = aid_tag_name(aid, tag->name);
        Buffer meaning = {.arena = aid->arena};
        FOR_EACH(decl, tag->decls) {
            if ((*decl)->doc) buffer_printf(&meaning, "%s%s", meaning.length ? " " : "", (*decl)->doc);
            if ((*decl)->fields.count) name = name_with_values(aid, *decl);
        }
        aid_add_cell(aid, &panel, name);
        aid_add_cell(aid, &panel, buffer_text(&meaning));
        aid_add_cell(aid, &panel, effects_of_tag(aid, tag));
        aid_add_cell(aid, &panel, bearers_of_tag(aid, tag));
    }
    if (panel.cells.count == panel.width) return;
    page_card(&aid->page, NULL, NULL);
    page_panel(&aid->page, &panel);
}
