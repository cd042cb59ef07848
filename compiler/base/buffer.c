#include "compiler/base/buffer.h"

#include <stdio.h>
#include <string.h>

/* Makes room for `extra` bytes and a NUL. */
static void reserve(Buffer *buffer, size_t extra) {
    if (buffer->length + extra < buffer->capacity) return;
    buffer->capacity = 2 * (buffer->length + extra) + 32;
    char *larger = arena_alloc(buffer->arena, buffer->capacity);
    if (buffer->length) memcpy(larger, buffer->text, buffer->length);
    buffer->text = larger;
}

void buffer_append(Buffer *buffer, const char *text, size_t length) {
    reserve(buffer, length);
    if (length) memcpy(buffer->text + buffer->length, text, length);
    buffer->length += length;
    buffer->text[buffer->length] = '\0';
}

void buffer_add(Buffer *buffer, const char *text) { buffer_append(buffer, text, strlen(text)); }

void buffer_vprintf(Buffer *buffer, const char *format, va_list args) {
    reserve(buffer, 0);
    size_t room = buffer->capacity - buffer->length;
    va_list again;
    va_copy(again, args);
    int length = vsnprintf(buffer->text + buffer->length, room, format, again);
    va_end(again);
    if (length < 0) return;
    if ((size_t)length >= room) {
        reserve(buffer, (size_t)length);
        vsnprintf(buffer->text + buffer->length, (size_t)length + 1, format, args);
    }
    buffer->length += (size_t)length;
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list args;
    va_start(args, format);
    buffer_vprintf(buffer, format, args);
    va_end(args);
}

const char *buffer_text(const Buffer *buffer) { return buffer->text ? buffer->text : ""; }
