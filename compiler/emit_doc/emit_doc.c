/* emit_doc.c: the chapters of the player aids, in order. */
#include "compiler/emit_doc/emit_doc.h"

#include "compiler/emit_doc/aid.h"
#include <string.h>

static bool has_roster(const Type *type) {
    return type->rows && (type_is_unit(type) || (type->kind == RULEC_ENUM && type->item && type->item->count > 0));
}

static void add_rosters(Aid *aid) {
    FOR_EACH(type, aid->program->types) {
        if (type_is_unit(*type) && has_roster(*type)) aid_roster(aid, *type);
    }
    FOR_EACH(type, aid->program->types) {
        if (!type_is_unit(*type) && has_roster(*type)) aid_roster(aid, *type);
    }
}

static void add_tables(Aid *aid) {
    FOR_EACH(symbol, aid->rules->symbols) {
        if ((*symbol)->kind != DECL_TABLE && (*symbol)->kind != DECL_GRID) continue;
        aid_table(aid, *symbol, ir_find_function(aid->program, (*symbol)->name)->table);
    }
}

static void add_modifiers(Aid *aid) {
    FOR_EACH(symbol, aid->rules->symbols) {
        if ((*symbol)->kind == DECL_MODIFIER) aid_modifier(aid, *symbol);
    }
}

static void add_panel_card(Aid *aid, const char *title, const Panel *panel) {
    if (panel->cells.count == panel->width) return;
    page_card(&aid->page, title, NULL);
    page_panel(&aid->page, panel);
}

static void add_constants(Aid *aid) {
    Panel panel = aid_panel(aid, (const char *[]){"Name", "Value", "Notes", NULL});
    FOR_EACH(constant, aid->program->constants) {
        if (aid_draws(constant)) continue;
        const Symbol *symbol = map_get(&aid->rules->constants, constant->name);
        const AstExpr *written = symbol ? symbol->decls.items[0]->value : NULL;
        aid_add_cell(aid, &panel, aid_title(aid, constant->name));
        aid_add_cell(aid, &panel, aid_spelt_cell(aid, (ChartColumn){.type = constant->type}, written, constant->value));
        aid_add_cell(aid, &panel, constant->doc);
    }
    add_panel_card(aid, "Constants", &panel);
}

/* Tracks, and enums that are only names. */
static void add_scales(Aid *aid) {
    Panel panel = aid_panel(aid, (const char *[]){"Name", "Values", "Notes", NULL});
    FOR_EACH(item, aid->program->types) {
        const Type *type = *item;
        if (type->kind == RULEC_RECORD || has_roster(type)) continue;
        Buffer values = {.arena = aid->arena};
        if (type->kind == RULEC_INT) buffer_printf(&values, "%d to %d", type->low, type->high);
        for (int i = 0; type->labels && i < type->count; i++)
            buffer_printf(&values, "%s%s", i ? ", " : "", aid_label(aid, type->labels[i]));
        aid_add_cell(aid, &panel, aid_title(aid, type->name));
        aid_add_cell(aid, &panel, buffer_text(&values));
        aid_add_cell(aid, &panel, type->doc);
    }
    add_panel_card(aid, "Tracks and kinds", &panel);
}

/* With its own line breaks, and its lines moved left together as far as its first can go. */
static const char *formula_text(const Aid *aid, Span span) {
    const char *text = span.source->text;
    uint32_t line_start = span.source->line_starts.items[span_position(span).line - 1];
    size_t indent = strspn(text + line_start, " \t");
    Buffer code = {.arena = aid->arena};
    for (uint32_t i = span.start; i < span.end; i++) {
        if (text[i] != '\r' || text[i + 1] != '\n') buffer_append(&code, text[i] == '\r' ? "\n" : text + i, 1);
        size_t spaces = text[i] == '\n' ? strspn(text + i + 1, " \t") : 0;
        i += (uint32_t)(spaces < indent ? spaces : indent);
    }
    return buffer_text(&code);
}

static void add_formulas(Aid *aid) {
    FOR_EACH(item, aid->rules->symbols) {
        const Symbol *symbol = *item;
        if (symbol->kind != DECL_FORMULA) continue;
        aid_function_card(aid, symbol, NULL);
        const char *code = formula_text(aid, symbol->decls.items[0]->value->span);
        page_code(&aid->page, code);
        while (strstr(code, "base(") && symbol->replaced && symbol->replaced->kind == DECL_FORMULA) {
            symbol = symbol->replaced;
            code = formula_text(aid, symbol->decls.items[0]->value->span);
            page_note(&aid->page, "where `base` is:");
            page_code(&aid->page, code);
        }
    }
}

/* A resolver's statements are no chart, but its comment says what happens. */
static void add_procedures(Aid *aid) {
    FOR_EACH(symbol, aid->rules->symbols) {
        if ((*symbol)->kind == DECL_RESOLVER && (*symbol)->decls.items[0]->doc) aid_function_card(aid, *symbol, NULL);
    }
}

static void add_figures(Aid *aid) {
    add_constants(aid);
    add_scales(aid);
}

static const char *const *tag_names(Workspace *workspace, const IrProgram *program) {
    const char *const *spelt = spelt_tags(workspace, program);
    const char **names = NEW_ARRAY(workspace->arena, const char *, program->tag_type->count);
    for (int i = 0; i < program->tag_type->count; i++) {
        char *name = arena_printf(workspace->arena, "%s", spelt[i]);
        for (char *at = name; (at = strchr(at, '_'));) *at = ' ';
        names[i] = name;
    }
    return names;
}

static void learn_capitals(Aid *aid) {
    aid_learn_capitals(aid, aid->program->doc);
    FOR_EACH(type, aid->program->types) {
        const Type *record = (*type)->kind == RULEC_ENUM ? (*type)->item : *type;
        for (int i = 0; record && record->kind == RULEC_RECORD && i < record->count; i++) {
            ChartColumn part = {record, record->fields[i].offset, record->fields[i].type};
            const char *header = spelt_header(aid->workspace, part);
            /* Some sheets have every header in capitals. */
            if (header && strlen(header) <= strlen("FNP")) aid_learn_capitals(aid, header);
        }
    }
}

void emit_doc(Workspace *workspace, Compiled compiled, Outputs *outputs) {
    static const struct {
        const char *title;
        void (*add)(Aid *aid);
    } chapters[] = {
        {"Rosters", add_rosters},     {"Tables", add_tables},
        {"Modifiers", add_modifiers}, {"Tags", aid_tags},
        {"Maps", aid_maps},           {"Figures", add_figures},
        {"Formulas", add_formulas},   {"Procedures", add_procedures},
    };
    const IrProgram *program = compiled.program;
    Aid aid = {.arena = outputs->arena,
               .workspace = workspace,
               .rules = compiled.rules,
               .program = program,
               .tag_names = tag_names(workspace, program),
               .outputs = outputs};
    learn_capitals(&aid);
    aid.page = page_start(aid.arena, aid_title(&aid, program->name));
    page_prose(&aid.page, program->doc);
    for (int i = 0; i < COUNT_OF(chapters); i++) {
        page_chapter(&aid.page, chapters[i].title);
        chapters[i].add(&aid);
    }
    const char *footer = arena_printf(aid.arena, "Made by rulec from the rules of %s.", program->name);
    const char *html = page_html(&aid.page, footer), *markdown = page_markdown(&aid.page, footer);
    outputs_add(outputs, arena_printf(aid.arena, "%s.html", program->name), html, strlen(html));
    outputs_add(outputs, arena_printf(aid.arena, "%s.md", program->name), markdown, strlen(markdown));
}
