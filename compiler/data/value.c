/* value.c: the runtime's reader of values, with the compiler's memory, Unicode tables and kinds of file. */
#include "compiler/data/data.h"

#include "compiler/data/sheet.h"
#include "compiler/data/tiled.h"
#include "toolkit/sheet/value.h"
#include <string.h>

static void *allocate(rulec_reader *reader, size_t size) {
    Workspace *workspace = reader->user;
    return arena_alloc(workspace->arena, size);
}

const void *file_value_read(Workspace *workspace, const char *path, const AstRows *from, Span mention, const Type *type,
                            rulec_layout layout) {
    const File *file = workspace_read(workspace, path, mention);
    if (!file) return NULL;
    void *value = arena_alloc(workspace->arena, type->size);
    if (!type_is_list(type) && is_tiled_map(file))
        return tiled_read_board(workspace, file, from, mention, type, layout, value) ? value : NULL;
    Wanted wanted = wanted_for_value(workspace->arena, &unicode_alphabet, type);
    Sheet *sheet = sheet_open_file(workspace, file, from, mention, &wanted.names);
    if (!sheet) return NULL;
    sheet->reader.layout = layout;
    return sheet_read_value(sheet, &wanted, type, value) ? value : NULL;
}

/* The reader's caller expects one message, so the first of the file's errors becomes that. */
static bool load_file(rulec_reader *reader, const char *path, const rulec_type *type, void *value) {
    Workspace *workspace = reader->user;
    Diags *diags = workspace->diags, own = {.arena = workspace->arena};
    workspace->diags = &own;
    const void *read = file_value_read(workspace, path, NULL, (Span){0}, type, reader->layout);
    workspace->diags = diags;
    if (read) {
        memcpy(value, read, type->size);
        FOR_EACH(warning, own.all) PUSH(diags->arena, diags->all, *warning);
        return true;
    }
    return refuse_with_diags(reader, &own);
}

static void notice(rulec_reader *reader, const rulec_type *type, int32_t place, const char *start, const char *end) {
    Workspace *workspace = reader->user;
    Sighting sighting = type->kind == RULEC_ENUM
                            ? (Sighting){type, place, type->labels[place], {start, end}}
                            : (Sighting){type->fields[place].type, -1, type->fields[place].name, {start, end}};
    PUSH(workspace->arena, workspace->sightings->all, sighting);
}

rulec_reader data_reader(Workspace *workspace, rulec_layout layout) {
    return (rulec_reader){.layout = layout,
                          .user = workspace,
                          .allocate = allocate,
                          .alphabet = &unicode_alphabet,
                          .load_file = load_file,
                          .notice = workspace->sightings ? notice : NULL};
}

bool value_read(Workspace *workspace, const char *text, Span span, const Type *type, rulec_layout layout, void *value) {
    rulec_reader reader = data_reader(workspace, layout);
    if (rulec_read(&reader, type, text, value)) return true;
    Diag *diag = diag_error(workspace->diags, span, "%s", reader.message);
    if (*reader.hint) diag_hint(diag, "%s", reader.hint);
    return false;
}
