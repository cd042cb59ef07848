/* cells.c: the labels and fields that sheets mention. */
#include "compiler/check/index/index.h"

#include "compiler/data/roster.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    const Sheet *sheet;
    Cell cell;
} SheetCell;

/* A cell's text has been cleaned, so a part of it is looked for again among the characters that were typed. */
static bool find_as_typed(Arena *arena, SheetCell where, rulec_slice part, Span *span) {
    const char *wanted = arena_text(arena, part.start, rulec_slice_size(part));
    const char *typed = arena_text(arena, span->source->text + span->start, span->end - span->start);
    const char *found = strstr(typed, wanted);
    for (const char *clean = strstr(where.cell.text, wanted); found && clean && clean < part.start;
         clean = strstr(clean + 1, wanted))
        found = strstr(found + 1, wanted);
    if (found) {
        span->start += (uint32_t)(found - typed);
        span->end = span->start + (uint32_t)strlen(wanted);
    }
    return found || strcmp(wanted, where.cell.text) == 0;
}

/* Moves the latest mention to a part of a cell. */
static void place_in_cell(Index *index, SheetCell where, rulec_slice part) {
    Mention *mention = last_mention(index);
    mention->is_cell = true;
    mention->span = cell_span(where.sheet, where.cell);
    if (where.sheet->kind == SHEET_WORKBOOK)
        mention->obstacle = "an editor cannot change a workbook";
    else if (!find_as_typed(index->checker.arena, where, part, &mention->span))
        mention->obstacle = "it cannot be told from the rest of its cell";
}

/* ---- What the reader of cells saw ---- */

static int compare_texts(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const SheetCell *)left)->cell.text, b = (uintptr_t)((const SheetCell *)right)->cell.text;
    return (a > b) - (a < b);
}

static int compare_with_cell(const void *text, const void *item) {
    const char *start = ((const SheetCell *)item)->cell.text;
    if ((uintptr_t)text < (uintptr_t)start) return -1;
    return (uintptr_t)text >= (uintptr_t)start + strlen(start);
}

/* The reader knows only addresses. It also reads copies, whose memory a cell may since have taken. */
static void mention_sighting(Index *index, const Sighting *sighting, SheetCell where) {
    rulec_reader reader = where.sheet->reader;
    if (rulec_slice_size(sighting->text) > strlen(sighting->text.start) ||
        !rulec_names_match(&reader, sighting->text, sighting->name))
        return;
    if (sighting->place >= 0)
        mention_label(&index->checker, (Name){0}, sighting->type, sighting->place);
    else
        mention_field(&index->checker, (Name){0}, &(Field){.name = sighting->name, .type = sighting->type});
    place_in_cell(index, where, sighting->text);
}

static void mention_sightings(Index *index, const Sightings *sightings) {
    Arena scratch = heap_arena();
    VECTOR(SheetCell) cells = {0};
    FOR_EACH(sheet, sightings->sheets) {
        FOR_EACH(row, (*sheet)->rows) {
            for (int i = 0; i < row->count; i++) {
                if (*row->cells[i].text) PUSH(&scratch, cells, (SheetCell){*sheet, row->cells[i]});
            }
        }
    }
    if (cells.count) qsort(cells.items, (size_t)cells.count, sizeof *cells.items, compare_texts);
    for (int i = 0; cells.count && i < sightings->all.count; i++) {
        const Sighting *sighting = &sightings->all.items[i];
        const SheetCell *where =
            bsearch(sighting->text.start, cells.items, (size_t)cells.count, sizeof *cells.items, compare_with_cell);
        if (where) mention_sighting(index, sighting, *where);
    }
    arena_free(&scratch);
}

/* ---- What it never sees ---- */

static void mention_row_names(Index *index, const Meaning *meaning) {
    FOR_EACH(rows, meaning->roster->sheets->all) {
        int column = rows->key_columns.count ? rows->key_columns.items[0] : rows->name_column;
        FOR_EACH(row, rows->rows) {
            Cell cell = sheet_cell(rows->sheet, row->row, column);
            mention_label(&index->checker, (Name){0}, meaning->names, row->place);
            place_in_cell(index, (SheetCell){rows->sheet, cell}, rulec_slice_of(cell.text));
            if (rows->key_columns.count > 1) last_mention(index)->obstacle = "several columns make up this name";
        }
    }
}

/* A table's header is the first place that has the name of a key, or of the table itself for its result. */
static void mention_header(Index *index, const Sheet *sheet, const Symbol *table, const AstField *key) {
    rulec_reader reader = sheet->reader;
    Name name = key ? key->name : table->decls.items[0]->name;
    bool is_found = false;
    for (int row = 0; !is_found && row < sheet_height(sheet) && row < HEADER_SEARCH; row++) {
        for (int column = 0; column < sheet_width(sheet, row); column++) {
            Cell cell = sheet_cell(sheet, row, column);
            rulec_slice root = rulec_between(cell.text, cell.text + strcspn(cell.text, ".["));
            if (rulec_is_empty(root) || !rulec_names_match(&reader, root, name.text)) continue;
            if (key)
                mention_field(&index->checker, name, &(Field){.name = name.text});
            else
                mention_symbol(&index->checker, name, table);
            place_in_cell(index, (SheetCell){sheet, cell}, root);
            is_found = true;
        }
    }
}

static void mention_headers(Index *index, const Symbol *table, const Sheet *sheet) {
    const AstDecl *first = table->decls.items[0];
    FOR_EACH(decl, table->decls) {
        if (!span_holds((*decl)->span, sheet->mention)) continue;
        bool is_named_as_key = false;
        FOR_EACH(key, first->fields) {
            mention_header(index, sheet, table, key);
            is_named_as_key |= strcmp(key->name.text, table->name) == 0;
        }
        if (!is_named_as_key && table->kind == DECL_TABLE) mention_header(index, sheet, table, NULL);
    }
}

void mention_cells(Index *index) {
    const Checker *checker = &index->checker;
    const Sightings *sightings = checker->workspace->sightings;
    mention_sightings(index, sightings);
    FOR_EACH(owner, checker->labelled) mention_row_names(index, meaning_of(checker, *owner));
    FOR_EACH(symbol, checker->rules->symbols) {
        if ((*symbol)->kind != DECL_TABLE && (*symbol)->kind != DECL_GRID) continue;
        FOR_EACH(sheet, sightings->sheets) mention_headers(index, *symbol, *sheet);
    }
}
