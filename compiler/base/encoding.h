/* encoding.h: turns the bytes of a file into UTF-8, for every reader of text. */
#ifndef COMPILER_BASE_ENCODING_H
#define COMPILER_BASE_ENCODING_H

#include "compiler/base/workspace.h"

typedef struct {
    const char *name; /* As written after `encoding`, or NULL for UTF-8. */
    Span span;
    const char *advice; /* The way out, for a file that is in another encoding. */
} Encoding;

/* A BOM says what the file's encoding is, and without one `encoding` does. Nothing is guessed.
 * The result has no BOM and no NUL. NULL after an error. */
const File *decode_file(Workspace *workspace, const File *file, Encoding encoding);
/* The bytes of a file that has this UTF-8 text, with the BOM and encoding of `original`. */
File encode_like(Arena *arena, const File *original, const char *text, size_t size);

#endif
