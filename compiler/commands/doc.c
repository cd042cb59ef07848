/* doc.c: `rulec doc`, which writes the player aids. */
#include "compiler/commands/command.h"
#include "compiler/emit_doc/emit_doc.h"
#include "compiler/ship/folder.h"
#include "compiler/ship/transaction.h"
#include <string.h>
#include <unistd.h>

/* A designer's own rulebook may well have the same name, and that has no such footer. */
static bool may_replace(Workspace *workspace, const char *path) {
    if (access(path, F_OK) != 0) return true;
    const File *file = workspace_read(workspace, path, (Span){0});
    if (!file) return false;
    if (memmem(file->bytes, file->size, DOC_FOOTER, strlen(DOC_FOOTER))) return true;
    diag_hint(diag_error(workspace->diags, (Span){0}, "`%s` is in the way, and rulec did not write it", path),
              "give `-o` a folder of its own, or add `--force` to overwrite the file");
    return false;
}

int command_doc(Command *command) {
    const char *folder = NULL;
    bool force = false;
    const Option options[] = {
        {"-o", "DIR", "where to write RULESET.html and RULESET.md", .value = &folder, .needed = true},
        {"--force", NULL, "overwrite files that rulec did not write", .flag = &force},
    };
    int status = 0;
    if (!command_parse(command, options, COUNT_OF(options), &command->options.path, &status)) return status;
    if (!*folder) return command_misuse(command, "`-o` needs the name of a folder");
    Compiled compiled = command_compile(command);
    if (!compiled.program) return EXIT_FAULT;

    Workspace *workspace = command->workspace;
    Outputs outputs = {.arena = workspace->arena};
    emit_doc(compiled, &outputs);
    Transaction transaction;
    transaction_begin(&transaction, workspace->diags);
    bool written = transaction_make_folder(&transaction, folder);
    FOR_EACH(file, outputs.files) {
        file->path = path_within(workspace->arena, folder, file->path);
        written = written && (force || may_replace(workspace, file->path)) &&
                  transaction_stage(&transaction, file->path, file->bytes, file->size);
    }
    written = written && transaction_commit(&transaction);
    transaction_end(&transaction);
    if (!written) return EXIT_FAULT;
    FOR_EACH(file, outputs.files) puts(file->path);
    return 0;
}
