/* folder.c: decides which files of an output folder to write, keep and remove. */
#include "compiler/commands/folder.h"

#include "compiler/commands/manifest.h"
#include "compiler/commands/transaction.h"
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Workspace *workspace;
    const FolderUpdate *request;
    Map inputs; /* By FileIdentity. */
    Manifest before, after;
    Transaction transaction;
} Updater;

/* The same for every path that leads to a file. */
typedef struct {
    uint64_t device, inode;
} FileIdentity;

/* What a path holds now. */
typedef struct {
    bool exists, is_input;
    const char *bytes; /* NULL unless it is an ordinary file that can be read. */
    size_t size;
} Found;

static const char *in_folder(const Updater *updater, const char *path) {
    return path_within(updater->workspace->arena, updater->request->path, path);
}

static void note_inputs(Updater *updater) {
    FOR_EACH(file, updater->workspace->files) {
        struct stat about;
        if (stat((*file)->path, &about) != 0) continue;
        FileIdentity identity = {about.st_dev, about.st_ino};
        map_put_bytes(updater->workspace->arena, &updater->inputs, &identity, sizeof identity, *file);
    }
}

static Found find(const Updater *updater, const char *path) {
    struct stat about;
    if (stat(path, &about) != 0) return (Found){0};
    FileIdentity identity = {about.st_dev, about.st_ino};
    Found found = {.exists = true, .is_input = map_get_bytes(&updater->inputs, &identity, sizeof identity) != NULL};
    FILE *stream = S_ISREG(about.st_mode) && about.st_size <= 4L * FILE_SIZE_LIMIT ? fopen(path, "rbe") : NULL;
    if (!stream) return found;
    char *bytes = arena_alloc(updater->workspace->arena, (size_t)about.st_size + 1);
    found.size = fread(bytes, 1, (size_t)about.st_size, stream);
    found.bytes = ferror(stream) ? NULL : bytes;
    fclose(stream);
    return found;
}

static bool holds(Found found, const char *bytes, size_t size) {
    return found.bytes && found.size == size && (size == 0 || memcmp(found.bytes, bytes, size) == 0);
}

static bool is_as_written(const Updater *updater, const char *path, Found found) {
    Arena *arena = updater->workspace->arena;
    if (!found.bytes) return false;
    if (manifest_matches(arena, &updater->before, path, hash_bytes(0, found.bytes, found.size))) return true;
    /* Git on Windows turns each line end into CRLF, which is no edit. */
    char *plain = arena_alloc(arena, found.size + 1);
    size_t size = 0;
    for (size_t i = 0; i < found.size; i++) {
        if (found.bytes[i] != '\r' || found.bytes[i + 1] != '\n') plain[size++] = found.bytes[i];
    }
    return manifest_matches(arena, &updater->before, path, hash_bytes(0, plain, size));
}

/* ---- Writing ---- */

static bool stage(Updater *updater, const char *path, Found found, const char *bytes, size_t size) {
    if (found.is_input) {
        diag_hint(
            diag_error(updater->workspace->diags, (Span){0}, "cannot write `%s`: the rules are read from it", path),
            "keep what rulec writes in a folder of its own, and copy out any file that the rules should read");
        return false;
    }
    return transaction_stage(&updater->transaction, path, bytes, size);
}

static bool stage_if_changed(Updater *updater, const char *path, const char *bytes, size_t size) {
    Found found = find(updater, path);
    return holds(found, bytes, size) || stage(updater, path, found, bytes, size);
}

static bool stage_output(Updater *updater, const OutputFile *file) {
    Diags *diags = updater->workspace->diags;
    const char *path = in_folder(updater, file->path);
    Found found = find(updater, path);
    if (holds(found, file->bytes, file->size)) {
        unlink(draft_path(diags->arena, path));
        return true;
    }
    if (!found.exists || found.is_input || updater->request->force || is_as_written(updater, file->path, found))
        return stage(updater, path, found, file->bytes, file->size);
    if (manifest_lists(&updater->before, file->path))
        diag_hint(diag_error(diags, (Span){0}, "`%s` was edited by hand, and writing it again would lose that", path),
                  "make the change in the rules or their sheets, or keep a copy; then add `--force` to overwrite it");
    else
        diag_hint(diag_error(diags, (Span){0}, "`%s` is in the way, and rulec has no record of writing it", path),
                  "give `-o` a folder of its own, or add `--force` to overwrite the file");
    return false;
}

static bool stage_manifest(Updater *updater, const Manifest *manifest) {
    const char *text = manifest_text(updater->workspace->arena, manifest);
    return stage_if_changed(updater, in_folder(updater, updater->request->manifest), text, strlen(text));
}

/* Until stale files are gone the manifest lists both builds, so that the next one can finish the work of this. */
static bool stage_all(Updater *updater) {
    Arena *arena = updater->workspace->arena;
    const FolderUpdate *request = updater->request;
    Manifest both = {0};
    FOR_EACH(file, request->outputs->files) {
        uint64_t hash = hash_bytes(0, file->bytes, file->size);
        manifest_add(arena, &updater->after, file->path, hash);
        manifest_add(arena, &both, file->path, hash);
    }
    FOR_EACH(entry, updater->before.entries) manifest_add(arena, &both, entry->path, entry->hash);

    if (!stage_manifest(updater, &both)) return false;
    /* `--force` overwrites them all, so each edited file is named. */
    bool staged = true;
    FOR_EACH(file, request->outputs->files) {
        if (staged || manifest_lists(&updater->before, file->path)) staged &= stage_output(updater, file);
    }
    if (!staged) return false;
    const OutputFile *depfile = request->depfile;
    return !depfile || stage_if_changed(updater, depfile->path, depfile->bytes, depfile->size);
}

/* ---- Removing ---- */

static void remove_stale_file(const Updater *updater, const char *name) {
    Arena *arena = updater->workspace->arena;
    const char *path = in_folder(updater, name);
    Found found = find(updater, path);
    if (!found.exists || found.is_input) return;
    if (!is_as_written(updater, name, found)) {
        diag_warning(updater->workspace->diags, (Span){0}, "`%s` is no longer built, but was edited, so it is kept",
                     path);
        return;
    }
    unlink(path);
    /* This removes only the folders that are now empty. */
    char *folder = arena_printf(arena, "%s", name);
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        rmdir(in_folder(updater, folder));
    }
}

/* On a disk that ignores letter case, a stale name may lead to a file that was just written under another. */
static bool is_rewritten(const Updater *updater, const char *name) {
    struct stat stale, fresh;
    if (stat(in_folder(updater, name), &stale) != 0) return false;
    FOR_EACH(entry, updater->after.entries) {
        if (strcasecmp(entry->path, name) == 0 && stat(in_folder(updater, entry->path), &fresh) == 0 &&
            fresh.st_ino == stale.st_ino)
            return true;
    }
    return false;
}

static void remove_stale_files(const Updater *updater) {
    FOR_EACH(entry, updater->before.entries) {
        if (!manifest_lists(&updater->after, entry->path) && !is_rewritten(updater, entry->path))
            remove_stale_file(updater, entry->path);
    }
}

/* ---- The whole ---- */

/* Two builds into one folder take turns. Closing the descriptor ends the turn. */
static int wait_for_turn(const char *folder) {
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) flock(descriptor, LOCK_EX);
    return descriptor;
}

bool folder_update(Workspace *workspace, const FolderUpdate *update) {
    Updater updater = {.workspace = workspace, .request = update};
    Transaction *transaction = &updater.transaction;
    note_inputs(&updater);

    int turn = wait_for_turn(update->path);
    transaction_begin(transaction, workspace->diags);
    bool done = transaction_make_folder(transaction, update->path);
    if (turn < 0) turn = wait_for_turn(update->path);
    Found manifest = find(&updater, in_folder(&updater, update->manifest));
    updater.before = manifest_parse(workspace->arena, manifest.bytes ? manifest.bytes : "");
    done = done && stage_all(&updater) && transaction_commit(transaction);
    if (done) remove_stale_files(&updater);
    transaction_end(transaction);

    if (done) {
        transaction_begin(transaction, workspace->diags);
        done = stage_manifest(&updater, &updater.after) && transaction_commit(transaction);
        transaction_end(transaction);
    }
    if (turn >= 0) close(turn);
    return done;
}
