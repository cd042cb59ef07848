/* describe.c: Markdown, and the headings of declarations. */
#include "compiler/lsp/describe.h"

#include "compiler/syntax/parse.h"
#include "runtime/text.h"
#include <string.h>

/* ---- Markup ---- */

static bool start_paragraph(Markup *markup, const char *text) {
    if (!text || !*text) return false;
    if (markup->text.length) buffer_add(&markup->text, "\n\n");
    if (!markup->server->takes_markdown) buffer_add(&markup->text, text);
    return markup->server->takes_markdown;
}

/* The length of `code` at the start of the text, or 0. */
static size_t code_length(const char *text) {
    size_t inside = *text == '`' ? strcspn(text + 1, "`\n") : 0;
    return inside && text[1 + inside] == '`' && text[2 + inside] != '`' ? inside + 2 : 0;
}

void markup_prose(Markup *markup, const char *text) {
    if (!start_paragraph(markup, text)) return;
    for (const char *at = text; *at;) {
        size_t length = at > text && at[-1] == '`' ? 0 : code_length(at);
        bool starts_line = at == text || at[-1] == '\n';
        if (!length && (strchr("\\`[]<~", *at) || (*at == '*' && at[1] != ' ') || (starts_line && strchr("#=>", *at))))
            buffer_add(&markup->text, "\\");
        buffer_append(&markup->text, at, length ? length : 1);
        at += length ? length : 1;
    }
}

void markup_code(Markup *markup, const char *language, const char *text) {
    if (!start_paragraph(markup, text)) return;
    const char *fence = "```";
    while (strstr(text, fence)) fence = arena_printf(markup->text.arena, "%s%s", fence, fence);
    buffer_printf(&markup->text, "%s%s\n%s\n%s", fence, language, text, fence);
}

const char *json_markup(const Markup *markup) {
    return json_of(markup->server, "{'kind': '%s', 'value': %s}",
                   markup->server->takes_markdown ? "markdown" : "plaintext",
                   json_quoted(markup->server, buffer_text(&markup->text)));
}

/* ---- Declarations and values ---- */

const char *describe_field(Arena *arena, const AstField *field) {
    return arena_printf(arena, "%s%s: %s%s%s", field->is_var ? "var " : "", field->name.text,
                        span_on_one_line(arena, field->type->span), field->initial ? " = " : "",
                        field->initial ? span_on_one_line(arena, field->initial->span) : "");
}

/* Many parameters take a line each. */
static void say_parameters(Buffer *out, const AstDecl *decl) {
    enum { WIDEST = 90 };
    Texts parameters = {0};
    size_t width = out->length;
    FOR_EACH(field, decl->fields) {
        PUSH(out->arena, parameters, describe_field(out->arena, field));
        width += strlen(parameters.items[parameters.count - 1]) + 2;
    }
    buffer_add(out, "(");
    for (int i = 0; i < parameters.count; i++)
        buffer_printf(out, "%s%s%s", i ? "," : "", width > WIDEST ? "\n  " : i ? " " : "", parameters.items[i]);
    buffer_add(out, width > WIDEST ? "\n)" : ")");
}

const char *describe_decl(Arena *arena, const AstDecl *decl, const Meaning *meaning) {
    Buffer out = {.arena = arena};
    buffer_printf(&out, "%s %s", decl_word(decl->kind), span_text(arena, decl->name.span));
    if (decl->broken || decl->mode == DECL_EXTEND) return buffer_text(&out);
    bool is_called = decl->kind >= DECL_TABLE && decl->kind <= DECL_RESOLVER && decl->kind != DECL_TAG;
    if (is_called || (decl->kind == DECL_TAG && decl->fields.count)) say_parameters(&out, decl);
    if (decl->on.text) buffer_printf(&out, " on %s", decl->on.text);

    const Type *known = !meaning                                     ? NULL
                        : meaning->function                          ? meaning->function->result
                        : decl->kind == DECL_CONST && meaning->value ? meaning->value->type
                                                                     : NULL;
    const char *type = decl->type ? span_on_one_line(arena, decl->type->span) : known ? known->name : NULL;
    if (type) buffer_printf(&out, "%s%s", is_called ? " -> " : decl->kind == DECL_CONST ? ": " : " ", type);
    return buffer_text(&out);
}

const char *describe_value(Arena *arena, rulec_layout layout, const Type *type, const void *value, bool brief) {
    enum { LONGEST = 400 };
    rulec_text text = rulec_text_start(arena_alloc(arena, LONGEST), LONGEST, layout);
    text.brief = brief;
    rulec_text_value(&text, type, value);
    return rulec_text_end(&text);
}
