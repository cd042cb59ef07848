/* hover.c: what is shown of the name or the roll under the pointer. */
#include "compiler/lsp/describe.h"

#include "compiler/check/expressions/expressions.h"
#include "compiler/format/format.h"
#include "compiler/syntax/parse.h"
#include "compiler/syntax/parts.h"
#include <string.h>

enum { MOST_LISTED = 30 };

typedef struct {
    Request *request;
    Arena *arena;
    Project *project;
    Analysis *analysis;
    const Checker *checker;
    Markup markup;
} Hover;

/* ---- Modifiers and tags ---- */

static void say_line(Buffer *out, const AstLine *line, int depth, const char *source) {
    Span span = line->span;
    if (line->lines.count) span.end = line->lines.items[0]->span.start;
    buffer_printf(out, "%s%*s%s%s", out->length ? "\n" : "", 2 * depth, "", span_on_one_line(out->arena, span), source);
    FOR_EACH(member, line->lines) say_line(out, *member, depth + 1, "");
    if (!line->lines.count) return;
    buffer_printf(out, "\n%*s}", 2 * depth, "");
    if (line->condition) buffer_printf(out, " when %s", span_on_one_line(out->arena, line->condition->span));
}

/* Unless another project has given it already. */
static void list_line(Hover *hover, Buffer *out, Map *listed, const AstLine *line, const char *from) {
    Server *server = hover->request->server;
    const char *place =
        arena_printf(hover->arena, "%s %u", locate(server, line->span.source->path)->key, line->span.start);
    if (map_get(listed, place)) return;
    map_put(hover->arena, listed, place, line);
    say_line(out, line, 0, arena_printf(hover->arena, "    # %s%s", from, place_of(server, line->span)));
}

static void list_lines(Hover *hover, Buffer *out, Map *listed, const Checker *checker, const Symbol *modifier,
                       const char *setting) {
    FOR_EACH(decl, modifier->decls) {
        if (!(*decl)->broken)
            FOR_EACH(line, (*decl)->lines) list_line(hover, out, listed, *line, setting);
    }
    FOR_EACH(from, meaning_of(checker, modifier)->tag_lines) {
        const char *tag = describe_decl(hover->arena, from->block, NULL);
        list_line(hover, out, listed, from->line, arena_printf(hover->arena, "%s, %s", tag, setting));
    }
}

/* Those of its own ruleset, and then those that each setting adds. */
static void show_lines(Hover *hover, const Symbol *modifier) {
    Server *server = hover->request->server;
    Buffer out = {.arena = hover->arena};
    Map listed = {0};
    list_lines(hover, &out, &listed, hover->checker, modifier, "");
    Projects settings = projects_of(server, locate(server, hover->project->path));
    FOR_EACH(setting, settings) {
        if (*setting == hover->project) continue;
        const Checker *checker = &checked_analysis(server, *setting)->index.checker;
        const Symbol *same = map_get(&checker->rules->functions, modifier->name);
        if (same && same->kind == DECL_MODIFIER)
            list_lines(hover, &out, &listed, checker, same,
                       arena_printf(hover->arena, "only in %s, ", checker->rules->name.text));
    }
    markup_code(&hover->markup, "rulec", buffer_text(&out));
}

static void show_tag(Hover *hover, const Symbol *tag) {
    FOR_EACH(block, tag->decls) {
        Buffer out = {.arena = hover->arena};
        buffer_add(&out, describe_decl(hover->arena, *block, NULL));
        if ((*block)->lines.count && !(*block)->broken) {
            buffer_add(&out, " {");
            FOR_EACH(line, (*block)->lines) say_line(&out, *line, 1, "");
            buffer_add(&out, "\n}");
        }
        markup_code(&hover->markup, "rulec", buffer_text(&out));
        markup_prose(&hover->markup, (*block)->doc);
    }
}

/* ---- Other names ---- */

static void say_members(Hover *hover, Buffer *out, const Symbol *symbol) {
    const Type *names = meaning_of(hover->checker, symbol)->names;
    buffer_add(out, " {");
    FOR_EACH(decl, symbol->decls) {
        if (!(*decl)->broken)
            FOR_EACH(field, (*decl)->fields) buffer_printf(out, "\n  %s", describe_field(hover->arena, field));
    }
    for (int i = 0; names && i < names->count && i < MOST_LISTED; i++)
        buffer_printf(out, "%s%s%s", i ? "," : "", i % 5 ? " " : "\n  ",
                      label_in_rules(hover->arena, names->labels[i]));
    if (names && names->count > MOST_LISTED) buffer_printf(out, "\n  # and %d more", names->count - MOST_LISTED);
    buffer_add(out, "\n}");
}

static void show_symbol(Hover *hover, const Symbol *symbol) {
    const AstDecl *decl = symbol->decls.items[0];
    const Meaning *meaning = meaning_of(hover->checker, symbol);
    Buffer out = {.arena = hover->arena};
    buffer_add(&out, describe_decl(hover->arena, decl, meaning));
    if (symbol->kind == DECL_CONST && meaning->value && !is_board(meaning->value->type))
        buffer_printf(&out, " = %s",
                      describe_value(hover->arena, hover->checker->program->layout, meaning->value->type,
                                     meaning->value->value, false));
    if (symbol->kind >= DECL_ENUM && symbol->kind <= DECL_UNIT) say_members(hover, &out, symbol);
    markup_code(&hover->markup, "rulec", buffer_text(&out));
    markup_prose(&hover->markup, decl->doc);
    if (symbol->kind == DECL_MODIFIER) show_lines(hover, symbol);
}

/* A row has all its fields as they stand, with defaults and the changes of settings. */
static void show_label(Hover *hover, const Mention *mention) {
    const Meaning *owner = meaning_of(hover->checker, mention->symbol);
    const Type *record = owner->value ? owner->value->type->item : NULL;
    Buffer out = {.arena = hover->arena};
    buffer_printf(&out, "%s: %s", mention->name, mention->symbol->name);
    int first = record && type_is_unit(record), width = 0;
    for (int i = first; record && i < record->count; i++) {
        if (display_width(record->fields[i].name) > width) width = display_width(record->fields[i].name);
    }
    for (int i = first; record && i < record->count; i++) {
        const Field *field = &record->fields[i];
        const void *value = rulec_at(owner->value->value, (size_t)mention->place * record->size + field->offset);
        buffer_printf(&out, "\n  %s: %*s%s", field->name, width - display_width(field->name), "",
                      describe_value(hover->arena, hover->checker->program->layout, field->type, value, false));
    }
    markup_code(&hover->markup, "rulec", buffer_text(&out));
    markup_prose(&hover->markup, mention->symbol->decls.items[0]->doc);
}

/* In `with var` and `for var`, the checker first takes a name for a position, and last for the item. */
static const Type *type_as_declared(const Hover *hover, const Mention *variable) {
    const Type *type = variable->type;
    FOR_EACH(other, hover->analysis->index.mentions) {
        if (other->kind == MENTION_VARIABLE && other->span.start == variable->origin.start &&
            other->span.source == variable->origin.source)
            type = other->type;
    }
    return type;
}

static void show_mention(Hover *hover, const Mention *mention) {
    Markup *markup = &hover->markup;
    if (mention->kind == MENTION_BUILTIN) {
        markup_code(markup, "rulec", describe_builtin(hover->arena, mention->name));
        markup_prose(markup, builtin_summary(mention->name));
    } else if (mention->kind == MENTION_SYMBOL) {
        show_symbol(hover, mention->symbol);
    } else if (mention->kind == MENTION_LABEL && mention->symbol) {
        if (mention->symbol->kind == DECL_TAG)
            show_tag(hover, mention->symbol);
        else
            show_label(hover, mention);
    } else if (mention->field) {
        markup_code(markup, "rulec", describe_field(hover->arena, mention->field));
        markup_prose(markup, mention->field->doc);
    } else {
        const Type *type = mention->kind == MENTION_VARIABLE ? type_as_declared(hover, mention) : mention->type;
        if (type) markup_code(markup, "rulec", arena_printf(hover->arena, "%s: %s", mention->name, type->name));
    }
}

/* ---- Rolls ---- */

static bool is_roll(const AstExpr *expr) {
    static const char *const rollers[] = {"d", "roll", "chance", "pick"};
    if (expr->kind != AST_CALL || expr->left->kind != AST_NAME)
        return expr->kind == AST_DICE || (expr->kind == AST_NAME && looks_like_roll(expr->name.text));
    for (int i = 0; i < COUNT_OF(rollers); i++) {
        if (strcmp(expr->left->name.text, rollers[i]) == 0) return true;
    }
    return false;
}

/* Whether it rolls, and needs nothing from around it but constants. `needs_rules` is whether it needs those. */
static bool stands_alone(const Hover *hover, const AstExpr *expr, bool *needs_rules) {
    enum { LONGEST = 200 };
    if (expr->span.end - expr->span.start > LONGEST) return false;
    bool rolls = false;
    AstParts parts = parts_of_expr(hover->arena, expr);
    FOR_EACH(part, parts.expressions) rolls |= is_roll(*part);
    *needs_rules = false;
    for (int i = 0; rolls && i < hover->analysis->index.mentions.count; i++) {
        const Mention *mention = &hover->analysis->index.mentions.items[i];
        if (!span_holds(expr->span, mention->span) || span_holds(expr->span, mention->origin)) continue;
        if (mention->kind == MENTION_VARIABLE ||
            (mention->kind == MENTION_SYMBOL && mention->symbol->kind != DECL_CONST))
            return false;
        if (mention->kind == MENTION_BUILTIN &&
            (strcmp(mention->name, "probability") == 0 || strcmp(mention->name, "mean") == 0))
            return false;
        *needs_rules |= mention->kind != MENTION_BUILTIN;
    }
    return rolls;
}

/* Says whether that is enough. `is_condition` is whether the odds of a condition have been shown. */
static bool show_odds(Hover *hover, const AstExpr *expr, bool needs_rules, bool *is_condition) {
    const char *text = span_on_one_line(hover->arena, expr->span);
    Analysis *analysis =
        analyse(hover->request->server, (Inquiry){needs_rules ? hover->project->path : NULL, .expression = text});
    const IrFunction *function = analysis->program ? ir_find_function(analysis->program, "expression") : NULL;
    bool is_wanted = function && function->rolls && !(*is_condition && function->result->kind == RULEC_BOOL);
    rulec_fault fault;
    const char *chart = is_wanted ? describe_odds(analysis, function, &fault) : NULL;
    if (chart) markup_code(&hover->markup, "text", arena_printf(hover->arena, "%s\n%s", text, chart));
    if (chart) *is_condition = function->result->kind == RULEC_BOOL;
    bool is_too_large = is_wanted && !chart && analysis->patience.ran_out;
    if (is_too_large)
        markup_prose(&hover->markup,
                     arena_printf(hover->arena, "The odds of `%s` take more than a moment: ask `rulec odds`.", text));
    analysis_free(analysis);
    return is_too_large || (chart && !*is_condition);
}

/* The largest expression there that stands alone. For a condition, such as `2d6 + 1 >= 8`, its roll too. */
static Span show_roll(Hover *hover) {
    enum { MOST_TRIED = 3 };
    const Request *request = hover->request;
    Declarations all = all_declarations(hover->checker, hover->arena);
    Span shown = {0};
    FOR_EACH(each, all) {
        Span span = each->decl->span, here = {span.source, request->offset, request->offset};
        if (!span_holds(span, here) || !is_in_file(request->server, span, request->file)) continue;
        AstParts parts = parts_of_decl(hover->arena, each->decl);
        int tried = 0;
        bool is_condition = false, needs_rules;
        FOR_EACH(expr, parts.expressions) {
            if (!span_holds((*expr)->span, here) || !stands_alone(hover, *expr, &needs_rules)) continue;
            size_t before = hover->markup.text.length;
            bool is_enough = show_odds(hover, *expr, needs_rules, &is_condition);
            if (!shown.source && hover->markup.text.length > before) shown = (*expr)->span;
            if (is_enough || ++tried == MOST_TRIED) break;
        }
        break;
    }
    return shown;
}

const char *answer_hover(Request *request) {
    Server *server = request->server;
    Project *project = project_of(server, request->file);
    if (!project) return "null";
    Analysis *analysis = best_analysis(server, project);
    Hover hover = {request, request->arena, project, analysis, &analysis->index.checker, markup_new(server)};
    const Mention *mention = mention_at(analysis, request->file, request->offset);
    if (mention) show_mention(&hover, mention);
    Span span = !mention || mention->kind == MENTION_BUILTIN ? show_roll(&hover) : mention->span;
    if (!hover.markup.text.length) return "null";
    return json_of(server, "{'contents': %s, 'range': %s}", json_markup(&hover.markup),
                   json_range(server, mention ? mention->span : span));
}
