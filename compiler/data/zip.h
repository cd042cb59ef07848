/* zip.h: the members of a zip archive that is in memory, through minizip. */
#ifndef COMPILER_DATA_ZIP_H
#define COMPILER_DATA_ZIP_H

#include "compiler/base/workspace.h"

typedef struct {
    const File *file;
    size_t position;
    size_t unpacked; /* All that has been read, which may not pass the limit of a file. */
    void *archive;
} Zip;

/* False if the file is no zip archive. `zip` must not move while it is open. */
bool zip_open(Zip *zip, const File *file);
void zip_close(Zip *zip);
bool zip_has(Zip *zip, const char *name);
/* Gives what is wrong, or NULL. */
const char *zip_read(Zip *zip, Arena *arena, const char *name, File *member);

#endif
