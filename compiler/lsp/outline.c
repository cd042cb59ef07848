/* outline.c: the declarations of one file, with the fields and listed values of each type. */
#include "compiler/lsp/describe.h"

#include <string.h>

/* The protocol's own numbers. */
enum {
    KIND_MODULE = 2,
    KIND_CLASS = 5,
    KIND_METHOD = 6,
    KIND_PROPERTY = 7,
    KIND_FIELD = 8,
    KIND_ENUM = 10,
    KIND_FUNCTION = 12,
    KIND_CONSTANT = 14,
    KIND_NUMBER = 16,
    KIND_ARRAY = 18,
    KIND_KEY = 20,
    KIND_ENUM_MEMBER = 22,
    KIND_STRUCT = 23,
    KIND_EVENT = 24,
    KIND_OPERATOR = 25
};

static const int kinds[] = {
    [DECL_RULESET] = KIND_MODULE,   [DECL_HEXES] = KIND_PROPERTY,    [DECL_CONST] = KIND_CONSTANT,
    [DECL_TRACK] = KIND_NUMBER,     [DECL_ENUM] = KIND_ENUM,         [DECL_RECORD] = KIND_STRUCT,
    [DECL_UNIT] = KIND_CLASS,       [DECL_TABLE] = KIND_ARRAY,       [DECL_GRID] = KIND_ARRAY,
    [DECL_FORMULA] = KIND_FUNCTION, [DECL_MODIFIER] = KIND_OPERATOR, [DECL_TAG] = KIND_KEY,
    [DECL_RESOLVER] = KIND_METHOD,  [DECL_EXAMPLE] = KIND_EVENT,
};

/* The protocol allows no blank name. */
static bool has_words(Name name) { return name.text && name.text[strspn(name.text, " \t")]; }

static const char *json_symbol(Server *server, Name name, int kind, Span whole, const char *detail, const char *more) {
    if (!server->nests_symbols)
        return json_of(server, "{'name': %s, 'kind': %d, 'location': %s%s}", json_quoted(server, name.text), kind,
                       json_location(server, whole), more);
    return json_of(server, "{'name': %s, 'kind': %d, 'detail': %s, 'range': %s, 'selectionRange': %s%s}",
                   json_quoted(server, name.text), kind, json_quoted(server, detail), json_range(server, whole),
                   json_range(server, name.span), more);
}

static void add_members(Server *server, Buffer *members, const AstDecl *decl) {
    const char *more =
        server->nests_symbols ? "" : json_of(server, ", 'containerName': %s", json_quoted(server, decl->name.text));
    if (decl->broken || decl->kind < DECL_ENUM || decl->kind > DECL_UNIT) return;
    FOR_EACH(field, decl->fields) {
        if (has_words(field->name))
            json_add(members,
                     json_symbol(server, field->name, KIND_FIELD, span_join(field->name.span, field->type->span),
                                 span_text(&server->scratch, field->type->span), more));
    }
    FOR_EACH(label, decl->labels) {
        if (has_words(*label)) json_add(members, json_symbol(server, *label, KIND_ENUM_MEMBER, label->span, "", more));
    }
}

const char *answer_outline(Request *request) {
    Server *server = request->server;
    const AstFile *tree = tree_of_request(request);
    Buffer symbols = {.arena = request->arena};
    for (int i = 0; tree && i < tree->decls.count; i++) {
        const AstDecl *decl = tree->decls.items[i];
        if (!has_words(decl->name) || decl->kind == DECL_PLAYERS) continue;
        Buffer members = {.arena = request->arena};
        add_members(server, &members, decl);
        const char *mode = decl->mode == DECL_EXTEND ? "extend " : decl->mode == DECL_OVERRIDE ? "override " : "";
        const char *detail = arena_printf(request->arena, "%s%s", mode, decl_word(decl->kind));
        bool nests = server->nests_symbols && members.length;
        json_add(&symbols, json_symbol(server, decl->name, kinds[decl->kind], decl->span, detail,
                                       nests ? json_of(server, ", 'children': %s", json_list(&members)) : ""));
        if (!nests && members.length) json_add(&symbols, buffer_text(&members));
    }
    return json_list(&symbols);
}
