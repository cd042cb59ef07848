#include "compiler/emit_doc/aid.h"

#include "compiler/base/label.h"
#include "compiler/data/chart.h"
#include "runtime/number.h"
#include "runtime/text.h"
#include <ctype.h>
#include <string.h>

void aid_learn_capitals(Aid *aid, const char *text) {
    for (size_t length; text && *text; text += length + (text[length] != '\0')) {
        for (length = 0; isalnum((unsigned char)text[length]);) length++;
        if (length < 2 || strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != length) continue;
        const char *word = arena_text(aid->arena, text, length);
        map_put(aid->arena, &aid->capitals, label_fold(aid->arena, word), word);
    }
}

const char *aid_words(const Aid *aid, const char *name) {
    Buffer words = {.arena = aid->arena};
    for (size_t length; *name; name += length + (name[length] != '\0')) {
        length = strcspn(name, "_. ");
        const char *word = arena_text(aid->arena, name, length), *capitals = map_get(&aid->capitals, word);
        buffer_printf(&words, "%s%s", words.length ? " " : "", capitals ? capitals : word);
    }
    return buffer_text(&words);
}

const char *aid_title(const Aid *aid, const char *name) {
    char *title = arena_printf(aid->arena, "%s", aid_words(aid, name));
    char *last = strrchr(title, ' ');
    title[0] = (char)toupper((unsigned char)title[0]);
    if (last && strlen(last) == 2) last[1] = (char)toupper((unsigned char)last[1]); /* "Variant B" */
    return title;
}

const char *aid_label(const Aid *aid, const char *label) {
    if (label[strcspn(label, " .")] || !strchr(label, '_') || label[0] == '_') return label;
    return aid_words(aid, label);
}

const char *aid_heading(const Aid *aid, ChartColumn part, const char *name) {
    const char *header = spelt_header(aid->workspace, part);
    return header && isupper((unsigned char)*header) ? header : aid_title(aid, header ? header : name);
}

const char *aid_tag_name(const Aid *aid, const char *declared) {
    int tag = type_label_index(aid->program->tag_type, label_fold(aid->arena, declared));
    return tag < 0 ? declared : aid->tag_names[tag];
}

/* ---- Cells ---- */

static void add_value(const Aid *aid, Buffer *cell, const Type *type, const void *value) {
    Type spelt = *type, tags = *aid->program->tag_type;
    tags.labels = aid->tag_names;
    if (type == aid->program->tag_type) spelt = tags;
    if (type->key == aid->program->tag_type) spelt.key = &tags;
    rulec_text text = {.layout = aid->program->layout, .for_player = true};
    for (int pass = 0; pass < 2; pass++) {
        text.size = pass ? text.length + 1 : 0;
        text.bytes = pass ? arena_alloc(aid->arena, text.size) : NULL;
        text.length = 0;
        (type->kind == RULEC_SET ? rulec_text_members : rulec_text_value)(&text, &spelt, value);
    }
    const char *shown = rulec_text_end(&text);
    buffer_add(cell, type->kind == RULEC_ENUM ? aid_label(aid, shown) : shown);
}

static void add_cell(const Aid *aid, Buffer *cell, const Type *type, const void *value) {
    if (type->kind == RULEC_BOOL) {
        buffer_add(cell, *(const bool *)value ? "yes" : "no");
    } else if (type == &type_number) {
        add_number_text(cell, *(const rulec_number *)value);
    } else if (type->kind == RULEC_OPTIONAL) {
        if (rulec_count(type, value)) add_cell(aid, cell, type->item, rulec_items(type, value));
    } else if (type->kind == RULEC_RECORD && !type_is_unit(type)) {
        for (const Field *field = type->fields; field < type->fields + type->count; field++) {
            const char *part = aid_cell(aid, field->type, rulec_at(value, field->offset));
            if (*part) buffer_printf(cell, "%s%s %s", cell->length ? "; " : "", aid_words(aid, field->name), part);
        }
    } else if (type_is_list(type) || type->kind == RULEC_PER) {
        for (int32_t i = 0, run; i < rulec_count(type, value); i += run) {
            run = count_alike(type, value, i);
            buffer_add(cell, i ? ", " : "");
            if (run > 1) buffer_printf(cell, "%d × ", run);
            buffer_add(cell, type->item->kind == RULEC_SET ? "[" : "");
            add_value(aid, cell, type->item, rulec_item(type, value, i));
            buffer_add(cell, type->item->kind == RULEC_SET ? "]" : "");
        }
    } else {
        add_value(aid, cell, type, value);
    }
}

const char *aid_cell(const Aid *aid, const Type *type, const void *value) {
    Buffer cell = {.arena = aid->arena};
    add_cell(aid, &cell, type, value);
    return buffer_text(&cell);
}

/* A tick, a list or a text is better as `aid_cell` has it, and a row that has a title by that. */
static bool is_shown_as_typed(const Type *type) {
    if (type->kind == RULEC_OPTIONAL) type = type->item;
    const Type *names = type_is_unit(type) ? type->key : type;
    return type->kind != RULEC_BOOL && type != &type_text && !type_is_list(type) && !names->titles;
}

const char *aid_spelt_cell(const Aid *aid, ChartColumn part, const AstExpr *written, const void *value) {
    const char *typed = is_shown_as_typed(part.type) ? spelt_value(aid->workspace, part, value) : NULL;
    if (typed) return aid_label(aid, typed);
    const Type *type = part.type;
    if (type->kind == RULEC_OPTIONAL && rulec_count(type, value)) {
        value = rulec_items(type, value);
        type = type->item;
    }
    if (type != &type_number) return aid_cell(aid, type, value);
    rulec_number number = *(const rulec_number *)value;
    bool is_fraction = written && ast_is_binary(written, OP_DIVIDE) && written->left->kind == AST_INT &&
                       written->right->kind == AST_INT && written->left->number.numerator == number.numerator &&
                       written->right->number.numerator == number.denominator;
    if (is_fraction || (written && written->kind == AST_NUMBER && rulec_number_equal(written->number, number)))
        return span_text(aid->arena, written->span);
    while (written && written->kind == AST_UNARY) written = written->left;
    bool is_percentage = written && written->kind == AST_NUMBER && written->percent;
    Buffer cell = {.arena = aid->arena};
    if ((is_percentage || is_spelt_as_percentage(aid->workspace, part)) && add_percentage(&cell, number))
        return buffer_text(&cell);
    return aid_cell(aid, type, value);
}

void aid_add_cell(const Aid *aid, Panel *panel, const char *text) { PUSH(aid->arena, panel->cells, text ? text : ""); }

Panel aid_panel(const Aid *aid, const char *const *headings) {
    Panel panel = {.key_width = 1};
    for (; headings[panel.width]; panel.width++) aid_add_cell(aid, &panel, headings[panel.width]);
    return panel;
}

void aid_function_card(Aid *aid, const Symbol *symbol, const char *title) {
    const AstDecl *decl = symbol->decls.items[0];
    Buffer signature = {.arena = aid->arena};
    buffer_printf(&signature, "%s(", symbol->name);
    FOR_EACH(parameter, decl->fields) {
        buffer_printf(&signature, "%s%s", parameter == decl->fields.items ? "" : ", ", parameter->name.text);
    }
    buffer_add(&signature, ")");
    /* Only a formula is printed as it was written, and so needs the names of its parameters. */
    page_card(&aid->page, title ? title : aid_title(aid, symbol->name),
              symbol->kind == DECL_FORMULA ? buffer_text(&signature) : NULL);
    FOR_EACH(part, symbol->decls) page_prose(&aid->page, (*part)->doc);
    FOR_EACH(parameter, decl->fields) {
        if (parameter->doc)
            page_note(&aid->page,
                      arena_printf(aid->arena, "%s: %s", aid_title(aid, parameter->name.text), parameter->doc));
    }
}

void aid_field_note(Aid *aid, const void *owner, size_t offset, const Field *field) {
    const char *heading = aid_heading(aid, (ChartColumn){owner, offset + field->offset, field->type}, field->name);
    if (field->doc) page_note(&aid->page, arena_printf(aid->arena, "%s: %s", heading, field->doc));
}
