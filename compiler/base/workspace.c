#include "compiler/base/workspace.h"

#include "compiler/base/rational.h"
#include <string.h>

Workspace *workspace_new(void) {
    rational_use_heap();
    Arena first = heap_arena();
    Arena *arena = NEW(&first, Arena);
    *arena = first;
    Workspace *workspace = NEW(arena, Workspace);
    workspace->heap = heap_current();
    workspace->arena = arena;
    workspace->diags = NEW(arena, Diags);
    workspace->diags->arena = arena;
    return workspace;
}

void workspace_free(Workspace *workspace) {
    Arena arena = *workspace->arena; /* It lies in the memory that it frees. */
    arena_free(&arena);
}

const File *workspace_add(Workspace *workspace, const char *path, const void *bytes, size_t size) {
    Arena *arena = workspace->arena;
    File *file = NEW(arena, File);
    *file = (File){arena_text(arena, path, strlen(path)), arena_text(arena, bytes, size), size};
    PUSH(arena, workspace->files, file);
    map_put(arena, &workspace->files_by_path, path, file);
    return file;
}

/* The reader gets its bytes back even if memory runs out. */
static void add_and_release(Workspace *workspace, const char *path, const CompilerFile *file) {
    Guard guard;
    HEAP_TRY(&guard, heap_current()) {
        if (file->size <= FILE_SIZE_LIMIT) workspace_add(workspace, path, file->bytes, file->size);
    }
    if (workspace->reader.release) workspace->reader.release(workspace->reader.user, *file);
    if (!heap_leave(&guard)) heap_exhausted();
}

const File *workspace_read(Workspace *workspace, const char *path, Span mention) {
    const File *known = map_get(&workspace->files_by_path, path);
    if (known) return known;
    const CompilerFiles *reader = &workspace->reader;
    CompilerFile file = reader->read ? reader->read(reader->user, path) : (CompilerFile){0};
    if (file.bytes)
        add_and_release(workspace, path, &file);
    else
        PUSH(workspace->arena, workspace->unread, arena_text(workspace->arena, path, strlen(path)));

    const char *trouble = file.size > FILE_SIZE_LIMIT ? "it is larger than the limit of 256 MB" : file.trouble;
    if (trouble) {
        diag_error(workspace->diags, mention, "cannot read `%s`: %s", path, trouble);
    } else if (!file.bytes) {
        Diag *diag = diag_error(workspace->diags, mention, "there is no file `%s`", path);
        if (mention.source) diag_hint(diag, "a path starts from the folder of the file that it is written in");
    }
    return trouble ? NULL : map_get(&workspace->files_by_path, path);
}

const char *workspace_identify(Workspace *workspace, const char *path) {
    const CompilerFiles *reader = &workspace->reader;
    const char *name = reader->identify ? reader->identify(reader->user, path) : NULL;
    return name ? arena_text(workspace->arena, name, strlen(name)) : path;
}
