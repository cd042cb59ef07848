/* overlay.c: writes tuned figures as a file for `--with`. */
#include "compiler/tune/tuner.h"

#include "compiler/base/label.h"
#include "compiler/data/data.h"
#include "compiler/format/format.h"
#include "runtime/value.h"
#include "toolkit/service/show.h"
#include <string.h>

typedef struct {
    rulec_job *job;
    Arena *arena;
    const Hosted *base;
    const Tuning *tuning;
    Buffer out;
} Writer;

static const Level *level_of(const Writer *writer, const Figure *figure) {
    return &figure->levels.items[writer->tuning->levels[figure - writer->tuning->figures]];
}

static bool is_same_owner(const Figure *a, const Figure *b) {
    return a->kind == b->kind && strcmp(a->owner, b->owner) == 0;
}

/* ---- Constants ---- */

static void say_literal(Writer *writer, const Type *type, const void *value) {
    Buffer *out = &writer->out;
    if (type->kind == RULEC_ENUM || (type_is_unit(type) && !strchr(rulec_show(writer->job, type, value), '('))) {
        const Type *names = type->kind == RULEC_ENUM ? type : type->key;
        buffer_printf(out, "%s.%s", type->name, label_in_rules(writer->arena, names->labels[rulec_load(names, value)]));
    } else if (type->kind == RULEC_RECORD && !type_is_unit(type)) {
        buffer_printf(out, "%s(", type->name);
        for (int i = 0; i < type->count; i++) {
            buffer_printf(out, "%s%s: ", i ? ", " : "", type->fields[i].name);
            say_literal(writer, type->fields[i].type, rulec_at(value, type->fields[i].offset));
        }
        buffer_add(out, ")");
    } else if (type->kind == RULEC_PER || type_is_list(type)) {
        buffer_add(out, "[");
        for (int i = 0; i < rulec_count(type, value); i++) {
            if (i) buffer_add(out, ", ");
            say_literal(writer, type->item, rulec_item(type, value, i));
        }
        buffer_add(out, "]");
    } else {
        buffer_add(out, rulec_show(writer->job, type, value));
    }
}

/* It keeps its type, which a value alone may not show: `1` might be a `number`, or one of a track. */
static void say_constant(Writer *writer, const Figure *first) {
    const Tuning *tuning = writer->tuning;
    const IrProgram *program = writer->base->compiled.program;
    const IrConstant *constant = program->constants.items;
    while (strcmp(constant->name, first->owner) != 0) constant++;
    const Type *type = constant->type;
    char *value = arena_copy(writer->arena, constant->value, type->size);
    for (const Figure *figure = first; figure < tuning->figures + tuning->figure_count; figure++) {
        if (!is_same_owner(figure, first) || !level_of(writer, figure)->value) continue;
        const char *site = figure_site(writer->job, program, figure);
        memcpy(value + (site - (const char *)constant->value), level_of(writer, figure)->value, figure->type->size);
    }
    const Symbol *symbol = map_get(&writer->base->compiled.rules->constants, first->owner);
    const AstType *written = symbol->decls.items[0]->type;
    const char *declared = written ? span_text(writer->arena, written->span) : type == &type_number ? type->name : NULL;
    buffer_printf(&writer->out, "\noverride const %s%s%s = ", first->owner, declared ? ": " : "",
                  declared ? declared : "");
    say_literal(writer, type, value);
    buffer_add(&writer->out, "\n");
}

/* ---- Rosters ---- */

static void say_cell(Buffer *out, const char *text) {
    buffer_add(out, " ");
    for (; *text; text++) buffer_printf(out, "%s%c", *text == '|' ? "\\" : "", *text);
    buffer_add(out, " |");
}

static const char *cell_of(const Writer *writer, const Figure *column, int row) {
    const Tuning *tuning = writer->tuning;
    for (const Figure *figure = tuning->figures; figure < tuning->figures + tuning->figure_count; figure++) {
        if (!is_same_owner(figure, column) || figure->row != row || strcmp(figure->part, column->part) != 0) continue;
        /* Under `extend`, a sign might mean a change. */
        const char *text = level_of(writer, figure)->text;
        return *text == '-' ? arena_printf(writer->arena, "'%s", text) : text;
    }
    return NULL;
}

static void say_roster(Writer *writer, const Figure *first) {
    const Tuning *tuning = writer->tuning;
    Buffer *out = &writer->out;
    const Type *const *type = writer->base->compiled.program->types.items;
    while (strcmp((*type)->name, first->owner) != 0) type++;
    const Roster *roster = roster_of(writer->base->workspace, type_is_unit(*type) ? *type : (*type)->item);
    VECTOR(const Figure *) columns = {0};
    for (const Figure *figure = first; figure < tuning->figures + tuning->figure_count; figure++) {
        bool is_new = is_same_owner(figure, first);
        FOR_EACH(column, columns) is_new &= strcmp((*column)->part, figure->part) != 0;
        if (is_new) PUSH(writer->arena, columns, figure);
    }
    buffer_printf(out, "\nextend %s %s {\n|", type_is_unit(*type) ? "unit" : "enum", first->owner);
    if (!roster->keys.count) say_cell(out, "name");
    FOR_EACH(key, roster->keys) say_cell(out, key->text);
    FOR_EACH(column, columns) say_cell(out, (*column)->part);
    for (int row = 0; row < roster->names.count; row++) {
        bool is_tuned = false;
        FOR_EACH(column, columns) is_tuned |= cell_of(writer, *column, row) != NULL;
        if (!is_tuned) continue;
        buffer_add(out, "\n|");
        if (!roster->keys.count) say_cell(out, roster->names.items[row].text);
        for (int i = 0; i < roster->keys.count; i++)
            say_cell(out, roster->key_cells[row] ? roster->key_cells[row][i] : "");
        FOR_EACH(column, columns) {
            const char *cell = cell_of(writer, *column, row);
            say_cell(out, cell ? cell : "");
        }
    }
    buffer_add(out, "\n}\n");
}

/* ---- The file ---- */

/* Lays the text over the rules, as `--with` would, and looks for each figure. */
static bool gives_figures(Writer *writer, Workspace *workspace, const char *path) {
    const Tuning *tuning = writer->tuning;
    CompileOptions options = {.path = writer->base->options.path};
    FOR_EACH(earlier, writer->base->options.with) PUSH(writer->arena, options.with, *earlier);
    PUSH(writer->arena, options.with, path);
    const IrProgram *program = compile(workspace, &options).program;
    if (!program) return rulec_fail(writer->job, "%s", diags_take(workspace->diags).items[0]->message);
    for (const Figure *figure = tuning->figures; figure < tuning->figures + tuning->figure_count; figure++) {
        if (figure->kind == OF_ARGUMENT) continue;
        const void *site = figure_site(writer->job, program, figure), *value = level_of(writer, figure)->value;
        if (!site || !value || (is_plain_figure(figure->type) && !rulec_equal(figure->type, site, value)))
            return rulec_fail(writer->job, "`%s` would not keep its value", figure->name);
    }
    return true;
}

/* The mark changes with any edit of what follows, but for its line ends. */
static const char *heading_over(Arena *arena, const char *rest) {
    uint64_t mark = 0;
    for (; *rest; rest++) mark = *rest == '\r' ? mark : hash_bytes(mark, rest, 1);
    return arena_printf(arena, "# Figures found by `rulec tune` (mark %06x). Lay them over the game with `--with`.",
                        (unsigned)(mark & 0xffffff));
}

bool tuning_is_unedited(Arena *arena, const char *text) {
    size_t length = strcspn(text, "\r\n");
    return strcmp(arena_text(arena, text, length), heading_over(arena, text + length)) == 0;
}

static const char *write_overlay(Writer *writer) {
    static const char path[] = "(the tuned figures)";
    const Tuning *tuning = writer->tuning;
    buffer_add(&writer->out, "# The heading goes here.\n");
    FOR_EACH(setting, writer->base->options.set)
        buffer_printf(&writer->out, "# They were found with `--set %.*s`.\n", (int)strcspn(*setting, "\r\n"), *setting);
    for (const Figure *figure = tuning->figures; figure < tuning->figures + tuning->figure_count; figure++) {
        const char *text = level_of(writer, figure)->text;
        const Figure *first = tuning->figures;
        while (!is_same_owner(first, figure)) first++;
        if (figure->kind == OF_ARGUMENT)
            buffer_printf(&writer->out, "# They go with the argument `%s=%.*s`.\n", figure->name,
                          (int)strcspn(text, "\r\n"), text);
        else if (first == figure)
            (figure->kind == OF_ROW ? say_roster : say_constant)(writer, figure);
    }
    Workspace *workspace = host_workspace(writer->base);
    const File *file = workspace_add(workspace, path, writer->out.text, writer->out.length);
    const char *text = gives_figures(writer, workspace, path) ? format_rules(workspace, file) : NULL;
    const char *rest = text ? strchr(text, '\n') : NULL;
    if (rest) text = arena_printf(writer->arena, "%s%s", heading_over(writer->arena, rest), rest);
    workspace_free(workspace);
    return text;
}

const char *tuning_overlay(rulec_job *job, const Tuning *tuning) {
    const Hosted *base = hosted_of(job->host);
    Writer writer = {job, base->workspace->arena, base, tuning, {.arena = base->workspace->arena}};
    const char *volatile text = NULL;
    Guard guard;
    HEAP_TRY(&guard, base->workspace->heap) text = write_overlay(&writer);
    if (!heap_leave(&guard)) rulec_fail_for_memory(job);
    if (text) return text;
    rulec_locate_failure(job, "the figures cannot be saved");
    rulec_hint(job, "copy them into the rules, or give them with `--set`");
    return NULL;
}
