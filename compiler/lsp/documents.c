/* documents.c: the text of the files that the editor has open, which is read in place of what is on the disk. */
#include "compiler/lsp/lsp.h"

#include "compiler/base/encoding.h"
#include "compiler/format/format.h"
#include "compiler/syntax/parse.h"
#include <string.h>

static const char bom[] = "\xef\xbb\xbf";

static bool names_data(const char *path) {
    static const char *const endings[] = {".csv", ".tsv", ".txt", ".xlsx", ".tmx", ".tmj", ".tsx", ".tsj", ".json"};
    const char *ending = strrchr(path, '.');
    for (int i = 0; ending && i < COUNT_OF(endings); i++) {
        if (strcasecmp(ending, endings[i]) == 0) return true;
    }
    return false;
}

bool is_rule_file(const Locus *file) { return !names_data(file->path); }

uint32_t marks_in(const Locus *file) {
    uint32_t size = 0;
    while (file->document && strncmp(file->document->bytes + BOM_SIZE + size, bom, BOM_SIZE) == 0) size += BOM_SIZE;
    return size;
}

/* ---- Edits ---- */

static Document **find_document(Server *server, Json params) {
    const char *uri = json_text(params, "textDocument.uri"), *path = uri ? path_of_uri(&server->scratch, uri) : NULL;
    FOR_EACH(open, server->documents) {
        if (path && strcmp((*open)->path, path) == 0) return open;
    }
    return NULL;
}

static void splice(Document *document, size_t start, size_t end, const char *text) {
    size_t length = strlen(text), rest = document->size - end + 1;
    if (length > end - start) document->bytes = heap_resize(document->bytes, start + length + rest);
    memmove(document->bytes + start + length, document->bytes + end, rest);
    memmove(document->bytes + start, text, length);
    document->size = start + length + rest - 1;
    document->is_reported = false;
}

/* A notification has no answer, so a broken one is logged. */
static void report_broken(Server *server, const char *why) {
    send_notification(server, "window/logMessage", json_of(server, "{'type': 1, 'message': '%s'}", why));
}

void close_document(Server *server, Json params) {
    Document **open = find_document(server, params);
    if (!open) return;
    heap_free((*open)->uri);
    heap_free((*open)->path);
    heap_free((*open)->bytes);
    heap_free(*open);
    *open = server->documents.items[--server->documents.count];
    server->has_news = true;
}

void open_document(Server *server, Json params) {
    const char *uri = json_text(params, "textDocument.uri"), *text = json_text(params, "textDocument.text");
    if (!uri || !text) {
        report_broken(server, "a document that is opened needs a `uri` and a `text`");
        return;
    }
    close_document(server, params);
    Document *document = heap_alloc(sizeof *document);
    *document = (Document){heap_text(uri), heap_text(path_of_uri(&server->scratch, uri)), heap_text(bom), BOM_SIZE,
                           .version = json_count(params, "textDocument.version")};
    splice(document, BOM_SIZE, BOM_SIZE, text);
    KEEP(server->documents, document);
    catalogue_look_near(server, locate(server, document->path));
}

void change_document(Server *server, Json params) {
    Document **open = find_document(server, params);
    if (!open) {
        report_broken(server, "a document was changed, but is not open");
        return;
    }
    Document *document = *open;
    document->version = json_count(params, "textDocument.version");
    FOR_JSON(change, json_at(params, "contentChanges")) {
        const char *text = json_text(change, "text"), *old = document->bytes + BOM_SIZE;
        Json range = json_at(change, "range");
        size_t start = 0, end = document->size - BOM_SIZE;
        bool has_place = !range || range->kind == RULEC_JSON_NULL ||
                         (read_position(server, json_at(range, "start"), old, &start) &&
                          read_position(server, json_at(range, "end"), old, &end));
        if (text && has_place && start <= end)
            splice(document, BOM_SIZE + start, BOM_SIZE + end, text);
        else
            report_broken(server, "a change needs a `text`, and any `range` of it must run forwards");
    }
}

/* ---- Reading ---- */

static CompilerFile read_file(void *user, const char *path) {
    Server *server = user;
    const Locus *file = locate(server, path);
    if (file->draft) {
        const char *bytes = arena_printf(&server->scratch, "%s%s", bom, file->draft);
        return (CompilerFile){bytes, strlen(bytes), NULL};
    }
    if (file->document) return (CompilerFile){file->document->bytes, file->document->size, NULL};
    const CompilerFiles *disk = &server->client.files;
    server->lent = disk->read ? disk->read(disk->user, path) : (CompilerFile){0};
    return server->lent;
}

static void release_file(void *user, CompilerFile file) {
    Server *server = user;
    const CompilerFiles *disk = &server->client.files;
    if (file.bytes == server->lent.bytes && disk->release) disk->release(disk->user, file);
    server->lent = (CompilerFile){0};
}

static const char *identify_file(void *user, const char *path) { return locate(user, path)->key; }

Workspace *editor_workspace(Server *server) {
    Workspace *workspace = workspace_new();
    workspace->reader = (CompilerFiles){read_file, release_file, identify_file, server};
    return workspace;
}

bool file_is_as(Server *server, const char *path, const File *known) {
    CompilerFile file = read_file(server, path);
    if (!file.bytes) return !known;
    bool is_same = known && known->size == file.size && memcmp(known->bytes, file.bytes, file.size) == 0;
    release_file(server, file);
    return is_same;
}

/* ---- The file of a request ---- */

bool read_subject(Request *request, bool has_position) {
    Server *server = request->server;
    const char *uri = json_text(request->params, "textDocument.uri");
    if (!uri) return refuse(request, ERROR_INVALID_PARAMS, "the request needs a `textDocument` with a `uri`");
    request->file = locate(server, path_of_uri(request->arena, uri));
    if (!request->file->document) catalogue_look_near(server, request->file);

    Workspace *workspace = editor_workspace(server);
    const File *file = workspace_read(workspace, request->file->path, (Span){0});
    if (file)
        request->bytes = (File){request->file->path, arena_text(request->arena, file->bytes, file->size), file->size};
    if (file) file = decode_file(workspace, file, (Encoding){.advice = ""});
    if (file)
        request->source = source_new(request->arena, request->file->path,
                                     arena_text(request->arena, file->bytes, file->size), file->size);
    workspace_free(workspace);
    if (!has_position) return file;

    const Document *document = request->file->document;
    const char *text = document ? document->bytes + BOM_SIZE : file ? request->source->text : "";
    size_t offset = 0;
    if (!read_position(server, json_at(request->params, "position"), text, &offset))
        return refuse(request, ERROR_INVALID_PARAMS, "the request needs a `position` with a `line` and a `character`");
    uint32_t marks = marks_in(request->file);
    request->offset = offset > marks ? (uint32_t)offset - marks : 0;
    return file;
}

const AstFile *tree_of_request(const Request *request) {
    return is_rule_file(request->file) ? parsed_file(request->server, &request->bytes)->tree : NULL;
}

/* ---- Formatting ---- */

static bool starts_line(const char *text, size_t offset) {
    return !offset || text[offset - 1] == '\n' || (text[offset - 1] == '\r' && text[offset] != '\n');
}

/* One edit, of whole lines from the first that differs to the last. */
static const char *edit_between(Server *server, const Source *old, const char *new) {
    size_t start = 0, old_end = old->size, new_end = strlen(new);
    if (strcmp(old->text, new) == 0) return "[]";
    while (old->text[start] == new[start]) start++;
    while (!starts_line(old->text, start) || !starts_line(new, start)) start--;
    while (old_end > start && new_end > start && old->text[old_end - 1] == new[new_end - 1]) old_end--, new_end--;
    while (old_end < old->size && !starts_line(old->text, old_end)) old_end++, new_end++;
    Span span = {old, (uint32_t)start, (uint32_t)old_end};
    return json_of(server, "[%s]", json_edit(server, span, arena_text(&server->scratch, new + start, new_end - start)));
}

const char *answer_formatting(Request *request) {
    if (!is_rule_file(request->file)) return "null";
    const Source *source = request->source;
    Workspace *workspace = workspace_new();
    const char *text = format_rules(workspace, &(File){source->path, source->text, source->size});
    const char *edits = text ? edit_between(request->server, source, text) : "null";
    workspace_free(workspace);
    return edits;
}
