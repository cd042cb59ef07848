/* completion.c: what could be written at the cursor, and the signature of the call that it is in. Each compiles the
 * declaration there, with its gaps mended, and sees what the checker expected when it came to the cursor. */
#include "compiler/lsp/describe.h"

#include "compiler/syntax/literal.h"
#include "compiler/syntax/parts.h"
#include <string.h>

/* The protocol's own numbers. */
typedef enum {
    ITEM_FUNCTION = 3,
    ITEM_FIELD = 5,
    ITEM_VARIABLE = 6,
    ITEM_TYPE = 7,
    ITEM_ARGUMENT = 10,
    ITEM_KEYWORD = 14,
    ITEM_LABEL = 20,
    ITEM_CONSTANT = 21
} ItemKind;

/* The order in which they are shown. */
typedef enum { RANK_EXPECTED, RANK_NEAR, RANK_DECLARED, RANK_LANGUAGE } Rank;

typedef struct {
    const char *label;
    ItemKind kind;
    Rank rank;
    const char *detail, *doc;
    const char *text; /* If it is not the label. */
} Item;

typedef struct {
    Server *server;
    Arena *arena;
    Cursor cursor;
    Analysis *analysis;
    const Checker *checker;
    const Surroundings *around;
    const char *range; /* Of what is replaced. */
    const char *begun; /* The folded word up to the cursor. */
    Buffer items;
    int count;
    bool is_incomplete;
} Completer;

/* ---- The checker at the cursor ---- */

/* The scanner takes nothing from a text that lacks its closing quote, so the cursor's line is given one. */
static void close_quote(Request *request) {
    const Source *source = request->source;
    const char *line =
        source->text + source->line_starts.items[span_position((Span){source, request->offset, 0}).line - 1];
    const char *end = line + strcspn(line, "\r\n");
    bool is_open = false;
    for (const char *at = line; at < end && (is_open || (*at != '#' && *at != '|')); at += 1 + (is_open && *at == '\\'))
        is_open ^= *at == '"';
    if (is_open)
        request->file->draft = arena_printf(request->arena, "%.*s\"%s", (int)(end - source->text), source->text, end);
}

static bool begin(Completer *completer, Request *request) {
    Server *server = request->server;
    const Project *project = is_rule_file(request->file) ? project_of(server, request->file) : NULL;
    if (!project) return false;
    *completer = (Completer){server,
                             request->arena,
                             {request->file->key, request->offset, .kind = TOKEN_END},
                             .items.arena = request->arena};
    close_quote(request);
    completer->analysis = analyse(server, (Inquiry){project->path, .mends = true, .cursor = &completer->cursor});
    completer->checker = &completer->analysis->index.checker;
    completer->around = &completer->analysis->index.around;
    return true;
}

static bool is_at_cursor(const Completer *completer, Name name) {
    return name.text && holds_cursor(completer->checker, name.span);
}

/* The place among a call's arguments of the one that the cursor is in or before. */
static int argument_at_cursor(const Completer *completer) {
    AstArguments arguments = completer->around->call->arguments;
    int place = 0;
    for (; place < arguments.count; place++) {
        Span span = arguments.items[place].value->span;
        if (completer->cursor.offset <= span.end) break;
        const char *gap = span.source->text + span.end;
        if (place + 1 == arguments.count && !memchr(gap, ',', completer->cursor.offset - span.end)) break;
    }
    return place;
}

/* ---- Items ---- */

static void offer(Completer *completer, Item item) {
    Server *server = completer->server;
    if (!*item.label) return;
    json_add(&completer->items,
             json_of(server,
                     "{'label': %s, 'kind': %d, 'sortText': '%d%06d', 'textEdit': {'range': %s, 'newText': %s}%s%s}",
                     json_quoted(server, item.label), item.kind, item.rank, completer->count++, completer->range,
                     json_quoted(server, item.text ? item.text : item.label),
                     item.detail ? json_of(server, ", 'detail': %s", json_quoted(server, item.detail)) : "",
                     item.doc ? json_of(server, ", 'documentation': %s", json_quoted(server, item.doc)) : ""));
}

/* Of a very long roster, only some rows that match what is typed so far. */
static void offer_labels(Completer *completer, const Type *names, Rank rank) {
    enum { MOST_OFFERED = 300 };
    const Symbol *owner = owner_of(completer->checker, names);
    bool is_long = names->count > MOST_OFFERED, is_quoted = completer->cursor.kind == TOKEN_TEXT;
    completer->is_incomplete |= is_long;
    for (int i = 0, offered = 0; names->folded && i < names->count && offered < MOST_OFFERED; i++) {
        if (is_long && !strstr(names->folded[i], completer->begun)) continue;
        const char *label = is_quoted ? names->labels[i] : label_in_rules(completer->arena, names->labels[i]);
        const char *doc = names == completer->checker->program->tag_type
                              ? completer->checker->tags.items[i]->decls.items[0]->doc
                              : NULL;
        offer(completer, (Item){label, ITEM_LABEL, rank, owner ? owner->name : names->name, .doc = doc});
        offered++;
    }
}

static void offer_symbol(Completer *completer, const Symbol *symbol, Rank rank) {
    const AstDecl *decl = symbol->decls.items[0];
    ItemKind kind = symbol->kind == DECL_CONST ? ITEM_CONSTANT : symbol->kind <= DECL_UNIT ? ITEM_TYPE : ITEM_FUNCTION;
    const char *label = symbol->kind == DECL_TAG ? label_in_rules(completer->arena, symbol->name) : symbol->name;
    offer(completer,
          (Item){label, kind, rank, describe_decl(completer->arena, decl, meaning_of(completer->checker, symbol)),
                 .doc = decl->doc});
}

static void offer_kinds(Completer *completer, AstDeclKind first, AstDeclKind last, Rank rank) {
    FOR_EACH(symbol, completer->checker->rules->symbols) {
        if ((*symbol)->kind >= first && (*symbol)->kind <= last) offer_symbol(completer, *symbol, rank);
    }
}

static void offer_for_players(Completer *completer, const AstDecl *decl) {
    if (is_at_cursor(completer, decl->name)) {
        offer(completer, (Item){"play", ITEM_KEYWORD, .rank = RANK_EXPECTED});
        offer(completer, (Item){"see", ITEM_KEYWORD, .rank = RANK_EXPECTED});
        return;
    }
    if (strcmp(decl->name.text, "play") == 0) offer_kinds(completer, DECL_RESOLVER, DECL_RESOLVER, RANK_EXPECTED);
    offer_kinds(completer, DECL_TABLE, DECL_MODIFIER, RANK_DECLARED);
}

static void offer_keywords(Completer *completer) {
    const AstDecl *decl = completer->cursor.decl;
    for (TokenKind word = TOKEN_AND; word <= TOKEN_WHERE; word++) {
        bool is_for_examples = word == TOKEN_EXPECT || word == TOKEN_DICE || word == TOKEN_CHOICES;
        if (completer->cursor.takes[word] && (!is_for_examples || (decl && decl->kind == DECL_EXAMPLE)))
            offer(completer, (Item){grammar_spelling(word), ITEM_KEYWORD, .rank = RANK_LANGUAGE});
    }
}

/* ---- After a dot ---- */

static void offer_fields(Completer *completer, const Type *type) {
    type = without_optional(type);
    if (type->kind == RULEC_PER) offer_labels(completer, type->key, RANK_EXPECTED);
    const Type *record = type->kind == RULEC_ENUM ? type->item : type->kind == RULEC_SET ? NULL : type;
    for (int i = 0; record && record->fields && i < record->count; i++) {
        const Field *field = &record->fields[i];
        offer(completer, (Item){field->name, ITEM_FIELD, RANK_EXPECTED, field->type->name, .doc = field->doc});
    }
    if (type != &type_hex) return;
    offer(completer, (Item){"column", ITEM_FIELD, RANK_EXPECTED, .detail = "int"});
    offer(completer, (Item){"row", ITEM_FIELD, RANK_EXPECTED, .detail = "int"});
}

/* ---- Values ---- */

/* The enum whose labels stand for values of a type, or NULL. */
static const Type *labels_for(const Type *type) {
    type = without_optional(type);
    if (type && (type_is_unit(type) || type->kind == RULEC_SET)) return type->key;
    return type && type->kind == RULEC_ENUM ? type : NULL;
}

static void offer_variables(Completer *completer, const Type *expected) {
    Map seen = {0};
    for (const Binding *binding = completer->around->scope; binding; binding = binding->outer) {
        if (map_get(&seen, binding->name)) continue;
        map_put(completer->arena, &seen, binding->name, binding);
        const Type *type = binding->variable ? binding->variable->type : NULL;
        bool suits = type && expected && without_optional(type) == without_optional(expected);
        offer(completer, (Item){binding->name, ITEM_VARIABLE, suits ? RANK_EXPECTED : RANK_NEAR,
                                .detail = type ? type->name : NULL});
    }
}

/* Where one enum is expected no other's labels are offered, but for a unit of one row, which holds constants. */
static void offer_values(Completer *completer, const Type *expected) {
    const Checker *checker = completer->checker;
    const Type *names = labels_for(expected);
    if (names) offer_labels(completer, names, RANK_EXPECTED);
    if (completer->cursor.kind == TOKEN_TEXT) return;
    offer_variables(completer, expected);
    if (names == checker->program->tag_type) return;
    offer_kinds(completer, DECL_CONST, DECL_CONST, RANK_DECLARED);
    offer_kinds(completer, DECL_ENUM, DECL_MODIFIER, RANK_DECLARED);
    offer_kinds(completer, DECL_RESOLVER, DECL_RESOLVER, RANK_DECLARED);
    FOR_EACH(owner, checker->labelled) {
        const Type *other = meaning_of(checker, *owner)->names;
        if (other != names && (!expected || ((*owner)->kind == DECL_UNIT && other->count == 1)))
            offer_labels(completer, other, RANK_DECLARED);
    }
    if (!expected) offer_labels(completer, checker->program->tag_type, RANK_DECLARED);
    Texts builtins = builtin_names(completer->arena);
    FOR_EACH(name, builtins)
        offer(completer, (Item){*name, ITEM_FUNCTION, RANK_LANGUAGE, describe_builtin(completer->arena, *name),
                                .doc = builtin_summary(*name)});
}

/* ---- Arguments ---- */

typedef VECTOR(Field) Fields;

/* The parameters or fields of the call at the cursor. A built-in's have no types. */
static Fields parameters_of(const Completer *completer) {
    const Surroundings *around = completer->around;
    Fields fields = {(Field *)around->fields, around->field_count, around->field_count};
    Texts names = around->builtin ? builtin_parameters(completer->arena, around->builtin) : (Texts){0};
    FOR_EACH(name, names) PUSH(completer->arena, fields, (Field){.name = *name});
    return fields;
}

static bool is_given(const AstExpr *call, int place, const char *name, int but) {
    for (int i = 0; i < call->arguments.count; i++) {
        const char *own = call->arguments.items[i].name.text;
        if (i != but && (own ? strcmp(own, name) == 0 : i == place && i < but)) return true;
    }
    return false;
}

/* Says whether nothing but the name of an argument can stand there. */
static bool offer_arguments(Completer *completer) {
    const AstExpr *call = completer->around->call;
    int place = call ? argument_at_cursor(completer) : 0;
    if (!call || place == call->arguments.count) return false;
    const AstArgument *argument = &call->arguments.items[place];
    bool has_colon = is_at_cursor(completer, argument->name);
    if (!has_colon &&
        (argument->name.text || argument->value->kind != AST_NAME || !is_at_cursor(completer, argument->value->name)))
        return false;

    Fields fields = parameters_of(completer);
    for (int i = 0; i < fields.count; i++) {
        const Field *field = &fields.items[i];
        /* A built-in's arguments keep their places, and most have names too short to help. */
        if (is_given(call, i, field->name, place) ||
            (completer->around->builtin && (i < place || strlen(field->name) <= 3)))
            continue;
        offer(completer, (Item){field->name, ITEM_ARGUMENT, RANK_NEAR, field->type ? field->type->name : NULL,
                                field->doc, has_colon ? NULL : arena_printf(completer->arena, "%s: ", field->name)});
    }
    return has_colon || completer->around->is_copy || (place && argument[-1].name.text);
}

/* ---- Names that are no values ---- */

static void offer_types(Completer *completer) {
    static const char *const own[] = {"int", "number", "bool", "dice", "text", "hex",
                                      "Tag", "list",   "set",  "per",  "map",  "edges"};
    offer_kinds(completer, DECL_TRACK, DECL_UNIT, RANK_EXPECTED);
    for (int i = 0; i < COUNT_OF(own); i++) offer(completer, (Item){own[i], ITEM_TYPE, .rank = RANK_NEAR});
    offer_kinds(completer, DECL_CONST, DECL_CONST, RANK_DECLARED);
}

/* After `on`: each parameter of a modifier that is a unit. */
static void offer_bearers(Completer *completer) {
    const Rules *rules = completer->checker->rules;
    Map seen = {0};
    FOR_EACH(symbol, rules->symbols) {
        if ((*symbol)->kind != DECL_MODIFIER || (*symbol)->broken) continue;
        FOR_EACH(parameter, (*symbol)->decls.items[0]->fields) {
            const Symbol *type = parameter->type->name.text ? map_get(&rules->types, parameter->type->name.text) : NULL;
            if (!type || type->kind != DECL_UNIT || map_get(&seen, parameter->name.text)) continue;
            map_put(completer->arena, &seen, parameter->name.text, parameter);
            offer(completer, (Item){parameter->name.text, ITEM_VARIABLE, RANK_EXPECTED, .detail = type->name});
        }
    }
}

static void offer_in_heading(Completer *completer, const AstDecl *decl) {
    if (!decl->name.text) return;
    if (decl->kind == DECL_PLAYERS) {
        offer_for_players(completer, decl);
    } else if (decl->mode != DECL_PLAIN && is_at_cursor(completer, decl->name)) {
        FOR_EACH(symbol, completer->checker->rules->symbols) {
            if ((*symbol)->kind == decl->kind && ((*symbol)->decls.items[0] != decl || (*symbol)->replaced))
                offer_symbol(completer, *symbol, RANK_EXPECTED);
        }
    }
    const Symbol *owner = map_get(&completer->checker->rules->types, decl->name.text);
    const Type *names = owner ? meaning_of(completer->checker, owner)->names : NULL;
    if (names && is_at_cursor(completer, decl->neighbour)) offer_labels(completer, names, RANK_EXPECTED);
    if (is_at_cursor(completer, decl->on)) offer_bearers(completer);
}

/* Says whether the cursor is at one. */
static bool offer_other_names(Completer *completer, const AstDecl *decl) {
    offer_in_heading(completer, decl);
    AstParts parts = parts_of_decl(completer->arena, decl);
    FOR_EACH(type, parts.types) {
        if (is_at_cursor(completer, (*type)->name)) offer_types(completer);
    }
    FOR_EACH(line, parts.lines) {
        if (is_at_cursor(completer, (*line)->modifier))
            offer_kinds(completer, DECL_MODIFIER, DECL_MODIFIER, RANK_EXPECTED);
    }
    return completer->count;
}

/* ---- The requests ---- */

static void offer_all(Completer *completer) {
    const Surroundings *around = completer->around;
    bool is_word = completer->cursor.kind == TOKEN_NAME;
    if (is_word && completer->cursor.decl && offer_other_names(completer, completer->cursor.decl)) return;
    if (is_word && around->found != FOUND_FIELD && around->found != FOUND_LABEL && offer_arguments(completer)) return;
    switch (around->found) {
    case FOUND_FIELD: offer_fields(completer, around->type); return;
    case FOUND_LABEL: offer_labels(completer, around->type, RANK_EXPECTED); return;
    case FOUND_VALUE: offer_values(completer, around->type); break;
    case FOUND_NOTHING:
        /* A value may stand there, but the checker never came to it. */
        if (is_word && completer->cursor.takes[TOKEN_TRUE]) offer_values(completer, NULL);
    }
    if (is_word) offer_keywords(completer);
}

const char *answer_completion(Request *request) {
    Completer completer;
    if (!begin(&completer, request)) return "null";
    Span word = completer.cursor.word;
    if (completer.cursor.kind == TOKEN_TEXT) word = literal_inside(word);
    if ((completer.cursor.kind == TOKEN_NAME || completer.cursor.kind == TOKEN_TEXT) && word.start <= request->offset) {
        completer.range = json_range(request->server, word);
        completer.begun =
            label_fold(request->arena, span_text(request->arena, (Span){word.source, word.start, request->offset}));
        offer_all(&completer);
    }
    analysis_free(completer.analysis);
    return json_of(request->server, "{'isIncomplete': %s, 'items': %s}", completer.is_incomplete ? "true" : "false",
                   json_list(&completer.items));
}

static const char *describe_parameter(const Completer *completer, const Field *field) {
    if (!field->type) return field->name;
    const char *initial = field->initial ? describe_value(completer->arena, completer->checker->program->layout,
                                                          field->type, field->initial, true)
                                         : NULL;
    enum { LONGEST_DEFAULT = 30 };
    return arena_printf(completer->arena, "%s%s: %s%s%s", field->changes ? "var " : "", field->name, field->type->name,
                        initial ? " = " : "",
                        !initial                            ? ""
                        : strlen(initial) > LONGEST_DEFAULT ? "..."
                                                            : initial);
}

static const char *json_signature(const Completer *completer) {
    Server *server = completer->server;
    const AstExpr *call = completer->around->call;
    Fields fields = parameters_of(completer);
    int active = argument_at_cursor(completer);
    const char *named = active < call->arguments.count ? call->arguments.items[active].name.text : NULL;
    if (active >= fields.count && fields.count && strcmp(fields.items[fields.count - 1].name, "...") == 0)
        active = fields.count - 1;
    Buffer labels = {.arena = completer->arena}, parameters = {.arena = completer->arena};
    for (int i = 0; i < fields.count; i++) {
        const char *label = describe_parameter(completer, &fields.items[i]), *doc = fields.items[i].doc;
        if (named && strcmp(named, fields.items[i].name) == 0) active = i;
        buffer_printf(&labels, "%s%s", i ? ", " : "", label);
        json_add(&parameters, json_of(server, "{'label': %s, 'documentation': %s}", json_quoted(server, label),
                                      json_quoted(server, doc ? doc : "")));
    }
    const char *name = span_text(completer->arena, call->left->span);
    const Symbol *symbol = map_get(&completer->checker->rules->functions, name);
    if (!symbol) symbol = map_get(&completer->checker->rules->types, name);
    const IrFunction *function = symbol ? meaning_of(completer->checker, symbol)->function : NULL;
    const char *doc = completer->around->builtin ? builtin_summary(name) : symbol ? symbol->decls.items[0]->doc : NULL;
    const char *result =
        function && function->result ? arena_printf(completer->arena, " -> %s", function->result->name) : "";
    return json_of(server,
                   "{'signatures': [{'label': %s, 'documentation': %s, 'parameters': %s}], 'activeSignature': 0, "
                   "'activeParameter': %d}",
                   json_quoted(server, arena_printf(completer->arena, "%s(%s)%s", name, buffer_text(&labels), result)),
                   json_quoted(server, doc ? doc : ""), json_list(&parameters), active);
}

const char *answer_signature(Request *request) {
    Completer completer;
    if (!begin(&completer, request)) return "null";
    const char *answer = completer.around->call ? json_signature(&completer) : "null";
    analysis_free(completer.analysis);
    return answer;
}
