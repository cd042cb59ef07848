/* system.h: what the commands lend the library: the disk to read, and a stream for its diagnostics. */
#ifndef COMPILER_COMMANDS_SYSTEM_H
#define COMPILER_COMMANDS_SYSTEM_H

#include "compiler/base/workspace.h"
#include <stdio.h>

extern const CompilerFiles disk_files;
/* A new workspace that reads real files. */
Workspace *workspace_on_disk(void);

/* Tells `visit` the name of each thing in a folder, in order. A link is no folder. False if it cannot be listed. */
bool list_folder(const char *path, void (*visit)(void *listener, const char *name, bool is_folder), void *listener);

/* For a language server that reads real files, by the real clock. */
LanguageClient language_client_on_disk(void (*send)(void *, const char *, size_t), bool (*has_message)(void *));

/* Takes the diagnostics and prints them. There is colour on a terminal, unless NO_COLOR is set. */
void diags_print(Diags *diags, FILE *stream);

#endif
