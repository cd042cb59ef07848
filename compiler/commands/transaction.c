/* transaction.c: stages files under other names, then renames them into place. */
#include "compiler/commands/transaction.h"

#include "compiler/base/path.h"
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* SIGXFSZ is ignored instead: past a limit on the size of files, a write should fail as it does on a full disk. */
static const int held_signals[HELD_SIGNAL_COUNT] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

/* A handler, not a mask, since the signal may be given to another thread. */
static atomic_int waiting_signal;

static void hold_signal(int number) { waiting_signal = number; }

void transaction_begin(Transaction *transaction, Diags *diags) {
    *transaction = (Transaction){.diags = diags};
    for (int i = 0; i < HELD_SIGNAL_COUNT; i++) {
        struct sigaction action = {.sa_handler = held_signals[i] == SIGXFSZ ? SIG_IGN : hold_signal};
        sigaction(held_signals[i], NULL, &transaction->old_actions[i]);
        if (transaction->old_actions[i].sa_handler != SIG_IGN) sigaction(held_signals[i], &action, NULL);
    }
}

static bool fail(Transaction *transaction, const char *verb, const char *path, int error) {
    Diag *diag = diag_error(transaction->diags, (Span){0}, "cannot %s `%s`: %s", verb, path, strerror(error));
    if (error == ENOSPC || error == EDQUOT) diag_hint(diag, "make room on the disk, and build again");
    if (error == EBUSY) diag_hint(diag, "close it, and try again");
    return false;
}

static bool make_folder_of(Transaction *transaction, const char *path) {
    size_t length = (size_t)(path_name(path) - path);
    if (length < 2 || !path_is_divider(path[length - 1])) return true;
    return transaction_make_folder(transaction, arena_text(transaction->diags->arena, path, length - 1));
}

bool transaction_make_folder(Transaction *transaction, const char *path) {
    Arena *arena = transaction->diags->arena;
    struct stat about;
    if (stat(path, &about) == 0) return S_ISDIR(about.st_mode) || fail(transaction, "write in", path, ENOTDIR);

    if (!make_folder_of(transaction, path)) return false;
    if (mkdir(path, 0777) != 0) return errno == EEXIST || fail(transaction, "make the folder", path, errno);
    PUSH(arena, transaction->new_folders, path);
    return true;
}

const char *draft_path(Arena *arena, const char *path) {
    const char *name = path_name(path);
    return arena_printf(arena, "%.*s.%s.draft", (int)(name - path), path, name);
}

/* Gives 0, or the number of the error. */
static int write_file(const char *path, const char *bytes, size_t size) {
    unlink(path);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) return errno;
    int error = 0;
    for (size_t done = 0; done < size && !error;) {
        ssize_t written = write(descriptor, bytes + done, size - done);
        if (written >= 0) done += (size_t)written;
        if (written < 0 && errno != EINTR) error = errno;
    }
    return close(descriptor) != 0 && !error ? errno : error;
}

bool transaction_stage(Transaction *transaction, const char *path, const char *bytes, size_t size) {
    Arena *arena = transaction->diags->arena;
    if (!make_folder_of(transaction, path)) return false;
    struct stat about;
    StagedFile file = {path, draft_path(arena, path), .is_new = lstat(path, &about) != 0};
    if (!file.is_new && S_ISDIR(about.st_mode)) return fail(transaction, "write", path, EISDIR);
    /* This does nothing. But Windows refuses it if a program has the file open, as it would refuse to replace it. */
    if (!file.is_new && rename(path, path) != 0 && errno == EBUSY) return fail(transaction, "write", path, EBUSY);
    PUSH(arena, transaction->files, file);
    int error = write_file(file.draft, bytes, size);
    return !error || fail(transaction, "write", path, error);
}

static bool place(Transaction *transaction, bool new_files) {
    FOR_EACH(file, transaction->files) {
        if (file->is_new != new_files) continue;
        if (rename(file->draft, file->path) != 0) return fail(transaction, "write", file->path, errno);
        file->is_placed = true;
    }
    return true;
}

bool transaction_commit(Transaction *transaction) {
    /* Only a new name can need more room on the disk, and only a new file can be taken back. So those go first. */
    transaction->committed = !waiting_signal && place(transaction, true) && place(transaction, false);
    return transaction->committed;
}

void transaction_end(Transaction *transaction) {
    if (!transaction->committed) {
        FOR_EACH(file, transaction->files) unlink(file->is_placed && file->is_new ? file->path : file->draft);
        for (int i = transaction->new_folders.count - 1; i >= 0; i--) rmdir(transaction->new_folders.items[i]);
    }
    for (int i = 0; i < HELD_SIGNAL_COUNT; i++) sigaction(held_signals[i], &transaction->old_actions[i], NULL);
    int number = atomic_exchange(&waiting_signal, 0);
    if (number) raise(number);
}
