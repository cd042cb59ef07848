/* folder.h: brings a folder on disk up to date with what a build made.
 *
 * The folder may hold the user's own files too, so a list in it, the manifest, records which are rulec's. */
#ifndef COMPILER_COMMANDS_FOLDER_H
#define COMPILER_COMMANDS_FOLDER_H

#include "compiler/base/output.h"
#include "compiler/base/workspace.h"

typedef struct {
    const char *path;
    const char *manifest; /* Its name within the folder. */
    const Outputs *outputs;
    bool force;                /* Overwrite files that are not as rulec wrote them, but never an input. */
    const OutputFile *depfile; /* One more file, whose path is not within the folder; or NULL. */
} FolderUpdate;

/* Writes the files that changed, leaves the others with their times, and removes those that an earlier update wrote
 * and this one lacks. Each file is written whole before any is replaced, so an error or a signal leaves the folder
 * as it was. False means that the workspace's diagnostics say what went wrong. */
bool folder_update(Workspace *workspace, const FolderUpdate *update);

#endif
