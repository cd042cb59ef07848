/* protocol.c: reads and writes the JSON of messages, and converts between offsets and the editor's positions. */
#include "compiler/lsp/lsp.h"

#include <stdlib.h>
#include <string.h>

/* ---- Reading ---- */

/* The code of a `\u` escape, or -1. */
static int32_t escaped_code(const char *text) {
    if (strncmp(text, "\\u", 2) != 0) return -1;
    char digits[5] = {0};
    memcpy(digits, text + 2, strnlen(text + 2, 4));
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? (int32_t)strtol(digits, NULL, 16) : -1;
}

const char *json_made_readable(Arena *arena, const char *bytes, size_t size) {
    enum { ESCAPE = 6 };
    char *text = arena_text(arena, bytes, size);
    for (char *at = text; (at = strchr(at, '\\')) && at[1]; at += 2) {
        int32_t code = escaped_code(at);
        if (code >> 10 == 0xd800 >> 10 && escaped_code(at + ESCAPE) >> 10 == 0xdc00 >> 10)
            at += ESCAPE;
        else if (code == 0 || code >> 11 == 0xd800 >> 11)
            at[2] = at[3] = at[4] = 'f', at[5] = 'd';
    }
    return text;
}

Json json_at(Json json, const char *path) {
    while (json && *path) {
        size_t length = strcspn(path, ".");
        Json member = json->kind == RULEC_JSON_OBJECT ? json->first : NULL;
        while (member && (strncmp(member->key, path, length) != 0 || member->key[length])) member = member->next;
        json = member;
        path += length + (path[length] == '.');
    }
    return json;
}

const char *json_text(Json json, const char *path) {
    json = json_at(json, path);
    return json && json->kind == RULEC_JSON_STRING ? json->text : NULL;
}

bool json_flag(Json json, const char *path) {
    json = json_at(json, path);
    return json && json->kind == RULEC_JSON_BOOL && *json->text == 't';
}

int64_t json_count(Json json, const char *path) {
    json = json_at(json, path);
    if (!json || json->kind != RULEC_JSON_NUMBER || json->text[strspn(json->text, "0123456789")]) return -1;
    return strtoll(json->text, NULL, 10);
}

/* ---- Positions ---- */

/* What a byte of UTF-8 adds to a column. */
static int units_of(const Server *server, char byte) {
    if (server->unit == UNIT_UTF8) return 1;
    if ((byte & 0xc0) == 0x80) return 0;
    return server->unit == UNIT_UTF16 && (byte & 0xf8) == 0xf0 ? 2 : 1;
}

bool read_position(const Server *server, Json position, const char *text, size_t *offset) {
    int64_t line = json_count(position, "line"), column = json_count(position, "character");
    if (line < 0 || column < 0) return false;
    const char *at = text;
    for (; line > 0 && *at; line--) {
        at += strcspn(at, "\r\n");
        at += strncmp(at, "\r\n", 2) == 0 ? 2 : *at != '\0';
    }
    while (*at && *at != '\r' && *at != '\n' && units_of(server, *at) <= column) column -= units_of(server, *at++);
    while ((*at & 0xc0) == 0x80) at--;
    *offset = (size_t)(at - text);
    return true;
}

static const char *json_position(Server *server, const Source *source, uint32_t offset) {
    if (offset > source->size) offset = source->size;
    int line = span_position((Span){source, offset, offset}).line - 1, column = 0;
    if (line == 0) column = (int)marks_in(locate(server, source->path)) / (server->unit == UNIT_UTF8 ? 1 : BOM_SIZE);
    for (uint32_t at = source->line_starts.items[line]; at < offset && !strchr("\r\n", source->text[at]); at++)
        column += units_of(server, source->text[at]);
    return json_of(server, "{'line': %d, 'character': %d}", line, column);
}

/* ---- Writing ---- */

const char *json_of(Server *server, const char *format, ...) {
    char *quoted = arena_text(&server->scratch, format, strlen(format));
    for (char *at = quoted; (at = strchr(at, '\''));) *at = '"';
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(&server->scratch, quoted, args);
    va_end(args);
    return text;
}

const char *json_quoted(Server *server, const char *text) {
    Buffer out = {.arena = &server->scratch};
    rulec_say_quoted(&out, text);
    return buffer_text(&out);
}

void json_add(Buffer *items, const char *item) {
    if (items->length) buffer_add(items, ", ");
    buffer_add(items, item);
}

const char *json_list(const Buffer *items) { return arena_printf(items->arena, "[%s]", buffer_text(items)); }

const char *json_range(Server *server, Span span) {
    return json_of(server, "{'start': %s, 'end': %s}", json_position(server, span.source, span.start),
                   json_position(server, span.source, span.end));
}

const char *json_location(Server *server, Span span) {
    return json_of(server, "{'uri': %s, 'range': %s}", json_quoted(server, locate(server, span.source->path)->uri),
                   json_range(server, span));
}

const char *json_edit(Server *server, Span span, const char *text) {
    return json_of(server, "{'range': %s, 'newText': %s}", json_range(server, span), json_quoted(server, text));
}

void send_message(Server *server, const char *members) {
    const char *message = json_of(server, "{'jsonrpc': '2.0', %s}", members);
    server->client.send(server->client.files.user, message, strlen(message));
}

void send_notification(Server *server, const char *method, const char *params) {
    send_message(server, json_of(server, "'method': '%s', 'params': %s", method, params));
}

void send_request(Server *server, const char *method, const char *params) {
    send_message(server, json_of(server, "'id': 'rulec-%d', 'method': '%s'%s", ++server->requests_sent, method,
                                 params ? json_of(server, ", 'params': %s", params) : ""));
}

const char *refuse(Request *request, int error, const char *format, ...) {
    va_list args;
    va_start(args, format);
    request->error = error;
    request->message = arena_vprintf(request->arena, format, args);
    va_end(args);
    return NULL;
}

const char *put_off(Request *request, Wait wait) {
    request->wait = wait;
    return NULL;
}
