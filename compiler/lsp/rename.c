/* rename.c: changes a name wherever it stands, in sheets too. Before it answers, it compiles each ruleset and setting
 * as they would be, and refuses unless every name still means what it did and all the data is the same. */
#include "compiler/lsp/lsp.h"

#include "compiler/syntax/parse.h"
#include "runtime/value.h"
#include <ctype.h>
#include <string.h>

/* From an offset of a file on, the edits so far have moved its text by so many bytes. */
typedef struct {
    uint32_t from;
    intptr_t by;
} Shift;

typedef VECTOR(Shift) Shifts;

typedef struct {
    Request *request;
    Server *server;
    Arena *arena;
    const char *old_name, *new_name;
    bool is_label, is_plain; /* The new name needs no quotes. */
    References found;
    const char **texts; /* For each reference; NULL where it stays. */
    Map shifts;         /* By a file's key. */
} Renaming;

/* ---- Spelling ---- */

static bool is_plain_name(const char *text) {
    Workspace *workspace = workspace_new();
    const AstExpr *expr = parse_expression(workspace, "name", text);
    bool is_name = expr && expr->kind == AST_NAME && expr->name.span.end - expr->name.span.start == strlen(text);
    workspace_free(workspace);
    return is_name;
}

/* In a sheet that has `Horse Guard`, `heavy_horse` is `Heavy Horse`. A name with capitals or spaces is as it was given.
 */
static const char *in_style_of(Arena *arena, const char *old, const char *name) {
    bool is_styled = false, is_title = isupper((unsigned char)*old);
    for (const char *at = name; *at; at++) is_styled |= *at == ' ' || isupper((unsigned char)*at);
    for (const char *at = old; (at = strchr(at, ' ')); at++) is_title &= !islower((unsigned char)at[1]);
    if (is_styled || strchr(old, '_') || !(strchr(old, ' ') || isupper((unsigned char)*old))) return name;
    char *styled = arena_text(arena, name, strlen(name));
    for (char *at = styled; *at; at++) {
        if (*at == '_' && at > styled && at[1]) *at = ' ';
        if (at == styled ? isupper((unsigned char)*old) : is_title && at[-1] == ' ')
            *at = (char)toupper((unsigned char)*at);
    }
    return styled;
}

static const char *spelling_for(const Renaming *renaming, const Mention *mention) {
    Arena *arena = renaming->arena;
    const char *old = span_text(arena, mention->span), *name = renaming->new_name;
    if (mention->is_cell) return in_style_of(arena, old + (*old == '"'), name);
    if (!renaming->is_label) return name;
    if (*old == '"' || (is_declaration(mention) && !renaming->is_plain))
        return arena_printf(arena, "\"%s\"", *old == '"' ? in_style_of(arena, old + 1, name) : name);
    return is_declaration(mention) ? name : label_in_rules(arena, name);
}

static bool take_new_name(Renaming *renaming, const char *given) {
    rulec_slice name = rulec_between(given, given + strlen(given));
    if (renaming->is_label) rulec_take_quotes(&name);
    const char *text = renaming->new_name = arena_text(renaming->arena, name.start, rulec_slice_size(name));
    renaming->is_plain = is_plain_name(text);
    bool is_good = renaming->is_plain || (renaming->is_label && *text);
    for (const char *at = text; *at; at++) is_good &= *at != '"' && *at != '\\' && (unsigned char)*at >= ' ';
    if (is_good) return true;
    return refuse(renaming->request, ERROR_FAILED,
                  renaming->is_label
                      ? "`%s` cannot be a label: it needs some words, with no quote or backslash"
                      : "`%s` cannot be a name: use letters, digits and `_`, and no reserved word or dice",
                  text);
}

/* ---- Edits ---- */

/* An editor takes a file for UTF-8 unless it has a BOM, and would spoil one that is not as it saved it. */
static bool is_in_old_encoding(const Renaming *renaming, const Reference *reference) {
    const Source *source = reference->mention.span.source;
    if (reference->file->document) return false;
    FOR_EACH(project, renaming->found.projects) {
        const File *file = map_get(&(*project)->checked->workspace->files_by_path, source->path);
        if (file && !strchr("\xef\xfe\xff", *file->bytes) && strcmp(file->bytes, source->text) != 0) return true;
    }
    return false;
}

static bool plan_edits(Renaming *renaming) {
    renaming->texts = NEW_ARRAY(renaming->arena, const char *, renaming->found.all.count);
    for (int i = 0; i < renaming->found.all.count; i++) {
        const Reference *reference = renaming->found.all.items[i];
        const char *obstacle = reference->mention.obstacle;
        bool starts_file = !i || renaming->found.all.items[i - 1]->file != reference->file;
        if (!obstacle && starts_file && is_in_old_encoding(renaming, reference))
            obstacle = "that file is not UTF-8, so open it first";
        if (obstacle)
            return refuse(renaming->request, ERROR_FAILED, "`%s` cannot be renamed at %s: %s", renaming->old_name,
                          place_of(renaming->server, reference->mention.span), obstacle);
        if (!reference->mention.is_base) renaming->texts[i] = spelling_for(renaming, &reference->mention);
    }
    return true;
}

/* Gives each file its draft, and gives the edits as the protocol has them. */
static const char *make_edits(Renaming *renaming) {
    Server *server = renaming->server;
    Reference *const *all = renaming->found.all.items;
    Buffer changes = {.arena = renaming->arena};
    for (int i = 0; i < renaming->found.all.count;) {
        Locus *file = all[i]->file;
        const char *text = all[i]->mention.span.source->text;
        Buffer draft = {.arena = renaming->arena}, edits = {.arena = renaming->arena};
        uint32_t done = 0;
        Shifts *shifts = NEW(renaming->arena, Shifts);
        map_put(renaming->arena, &renaming->shifts, file->key, shifts);
        for (; i < renaming->found.all.count && all[i]->file == file; i++) {
            Span span = all[i]->mention.span;
            if (!renaming->texts[i] || span.start < done) continue;
            buffer_printf(&draft, "%.*s%s", (int)(span.start - done), text + done, renaming->texts[i]);
            json_add(&edits, json_edit(server, span, renaming->texts[i]));
            done = span.end;
            PUSH(renaming->arena, *shifts, (Shift){done, (intptr_t)draft.length - (intptr_t)done});
        }
        buffer_add(&draft, text + done);
        file->draft = buffer_text(&draft);
        json_add(&changes, json_of(server, "%s: %s", json_quoted(server, file->uri), json_list(&edits)));
    }
    return json_of(server, "{'changes': {%s}}", buffer_text(&changes));
}

/* ---- The proof ---- */

/* A place in a file as it would be after the edits. */
typedef struct {
    const Locus *file;
    intptr_t offset;
} Mark;

static Mark mark_of(const Renaming *renaming, Span span, bool is_old) {
    if (!span.source) return (Mark){0};
    Mark mark = {locate(renaming->server, span.source->path), span.start};
    const Shifts *shifts = is_old ? map_get(&renaming->shifts, mark.file->key) : NULL;
    int low = 0, high = shifts ? shifts->count : 0;
    while (low < high) {
        int middle = (low + high) / 2;
        if (shifts->items[middle].from <= span.start)
            low = middle + 1;
        else
            high = middle;
    }
    if (low) mark.offset += shifts->items[low - 1].by;
    return mark;
}

/* The first mention in the rules that has no like among the others: one in its place, with its origin. Or NULL. */
static const Mention *unmatched(const Renaming *renaming, Mentions own, Mentions others, bool own_are_old) {
    Map links = {0};
    FOR_EACH(other, others) {
        Mark link[] = {mark_of(renaming, other->span, !own_are_old), mark_of(renaming, other->origin, !own_are_old)};
        map_put_bytes(renaming->arena, &links, link, sizeof link, other);
    }
    FOR_EACH(mention, own) {
        Mark link[] = {mark_of(renaming, mention->span, own_are_old), mark_of(renaming, mention->origin, own_are_old)};
        if (!mention->is_cell && !map_get_bytes(&links, link, sizeof link)) return mention;
    }
    return NULL;
}

/* Only what has one of the two names can come to mean something else. */
static Mentions namesakes(const Renaming *renaming, Analysis *analysis) {
    Mentions all = index_mentions(&analysis->index), found = {0};
    rulec_reader reader = {.alphabet = &unicode_alphabet};
    FOR_EACH(mention, all) {
        rulec_slice name = rulec_slice_of(mention->name);
        if (rulec_names_match(&reader, name, renaming->old_name) ||
            rulec_names_match(&reader, name, renaming->new_name))
            PUSH(renaming->arena, found, *mention);
    }
    return found;
}

static bool same_values(const Type *type, const void *a, const void *b, int count) {
    for (int i = 0; i < count && !is_board(type); i++) {
        if (!rulec_equal(type, rulec_at(a, (size_t)i * type->size), rulec_at(b, (size_t)i * type->size))) return false;
    }
    return true;
}

static bool same_rows(const Type *a, const Type *b) {
    const Type *names = a->kind == RULEC_ENUM ? a : a->key, *new_names = b->kind == RULEC_ENUM ? b : b->key;
    if (a->size != b->size || a->count != b->count || (names && names->count != new_names->count)) return false;
    return !names || !a->rows || same_values(a->kind == RULEC_ENUM ? a->item : a, a->rows, b->rows, names->count);
}

static bool same_table(const IrTable *a, const IrTable *b, const Type *result) {
    return a->row_type->count == b->row_type->count && a->node_size == b->node_size &&
           memcmp(a->nodes, b->nodes, (size_t)a->node_size * sizeof *a->nodes) == 0 &&
           same_values(result, a->results, b->results, a->row_type->count);
}

/* The first declaration whose data differs, as when a column is no longer read; or NULL. The names mean the same, so
 * the two programs have the same parts in the same order. */
static const char *changed_data(const IrProgram *old, const IrProgram *new) {
    if (old->types.count != new->types.count || old->constants.count != new->constants.count ||
        old->functions.count != new->functions.count)
        return old->name;
    for (int i = 0; i < old->types.count; i++) {
        if (!same_rows(old->types.items[i], new->types.items[i])) return old->types.items[i]->name;
    }
    for (int i = 0; i < old->constants.count; i++) {
        const IrConstant *a = &old->constants.items[i], *b = &new->constants.items[i];
        if (a->type->size != b->type->size || !same_values(a->type, a->value, b->value, 1)) return a->name;
    }
    for (int i = 0; i < old->functions.count; i++) {
        const IrFunction *a = old->functions.items[i], *b = new->functions.items[i];
        if (a->table && !same_table(a->table, b->table, a->result)) return a->name;
    }
    return NULL;
}

/* For rules that have no program. */
static bool refuse_for_errors(const Renaming *renaming, const Analysis *analysis, const char *lead) {
    Request *request = renaming->request;
    if (analysis->is_partial && (analysis->budget == BUDGET_QUICK || analysis->gave_way))
        return put_off(request, WAIT_FOR_LULL);
    const Diag *error = analysis->diags.items[0];
    return refuse(request, ERROR_FAILED, "`%s` %s: %s%s%s", renaming->old_name, lead,
                  error->span.source ? place_of(renaming->server, error->span) : "", error->span.source ? ": " : "",
                  error->message);
}

static bool is_same_game(const Renaming *renaming, Analysis *old, Analysis *new) {
    Request *request = renaming->request;
    if (!new->program) return refuse_for_errors(renaming, new, "is not renamed, as that would be an error");
    Mentions before = namesakes(renaming, old), after = namesakes(renaming, new);
    const Mention *moved = unmatched(renaming, before, after, true);
    if (!moved) moved = unmatched(renaming, after, before, false);
    if (moved)
        return refuse(request, ERROR_FAILED, "`%s` is not renamed, as `%s` at %s would mean something else",
                      renaming->old_name, span_text(renaming->arena, moved->span),
                      place_of(renaming->server, moved->span));
    const char *changed = changed_data(old->program, new->program);
    if (changed)
        refuse(request, ERROR_FAILED, "`%s` is not renamed, as the data of `%s` would be read otherwise",
               renaming->old_name, changed);
    return !changed;
}

static bool prove(const Renaming *renaming) {
    bool is_safe = true;
    FOR_EACH(project, renaming->found.projects) {
        Analysis *trial = analyse(renaming->server, (Inquiry){(*project)->path, .budget = renaming->request->budget});
        is_safe = is_same_game(renaming, (*project)->checked, trial);
        analysis_free(trial);
        if (!is_safe) break;
    }
    return is_safe;
}

/* ---- The requests ---- */

static const Mention *renamable(Request *request) {
    const Mention *target = mention_of_request(request);
    if (target && target->origin.source && !target->is_base) return target;
    if (target)
        refuse(request, ERROR_FAILED, "`%s` is part of the language, and cannot be renamed",
               span_text(request->arena, target->span));
    return NULL;
}

const char *answer_prepare_rename(Request *request) {
    const Mention *target = renamable(request);
    if (!target) return request->error ? NULL : "null";
    return json_of(request->server, "{'range': %s, 'placeholder': %s}", json_range(request->server, target->span),
                   json_quoted(request->server, span_text(request->arena, target->span)));
}

const char *answer_rename(Request *request) {
    const char *given = json_text(request->params, "newName");
    if (!given) return refuse(request, ERROR_INVALID_PARAMS, "the request needs a `newName`");
    const Mention *target = renamable(request);
    if (!target) return request->error ? NULL : refuse(request, ERROR_FAILED, "there is nothing here to rename");
    Renaming renaming = {request, request->server, request->arena, target->name,
                         .is_label = target->kind == MENTION_LABEL};
    if (!take_new_name(&renaming, given)) return NULL;
    renaming.found = find_references(request, target);
    FOR_EACH(project, renaming.found.projects) {
        const Analysis *checked = checked_analysis(request->server, *project);
        if (checked->program) continue;
        refuse_for_errors(&renaming, checked, "cannot be renamed while an error may hide a use of it");
        return NULL;
    }
    if (!plan_edits(&renaming)) return NULL;
    const char *edits = make_edits(&renaming);
    return prove(&renaming) ? edits : NULL;
}
