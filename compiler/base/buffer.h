/* buffer.h: text that grows in an arena. */
#ifndef COMPILER_BASE_BUFFER_H
#define COMPILER_BASE_BUFFER_H

#include "compiler/base/arena.h"

/* Start with `Buffer buffer = {.arena = arena}`. */
typedef struct {
    Arena *arena;
    char *text;
    size_t length, capacity;
} Buffer;

void buffer_append(Buffer *buffer, const char *text, size_t length);
void buffer_add(Buffer *buffer, const char *text);
__attribute__((format(printf, 2, 3))) void buffer_printf(Buffer *buffer, const char *format, ...);
void buffer_vprintf(Buffer *buffer, const char *format, va_list args);
/* The text so far, ending in a NUL. */
const char *buffer_text(const Buffer *buffer);

#endif
