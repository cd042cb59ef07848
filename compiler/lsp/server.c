/* server.c: the queue of messages, and the order of all work. Each slice is short, or gives way to the next message. */
#include "compiler/base/embedded.h"
#include "compiler/lsp/lsp.h"
#include <stdlib.h>
#include <string.h>

typedef struct Queued {
    struct Queued *next;
    Wait wait;
    bool has_position;
    char *id; /* As JSON; NULL for a notification. It lies after the text. */
    char text[];
} Queued;

/* ---- Starting and stopping ---- */

static bool lists(Json list, const char *word) {
    FOR_JSON(item, list) {
        if (item->kind == RULEC_JSON_STRING && strcmp(item->text, word) == 0) return true;
    }
    return false;
}

static const char *agree_on_unit(Server *server, Json offered) {
    static const char *const names[] = {[UNIT_UTF16] = "utf-16", [UNIT_UTF8] = "utf-8", [UNIT_UTF32] = "utf-32"};
    FOR_JSON(item, offered) {
        for (server->unit = 0; (int)server->unit < COUNT_OF(names); server->unit++) {
            if (strcmp(item->text, names[server->unit]) == 0) return names[server->unit];
        }
    }
    server->unit = UNIT_UTF16;
    return names[UNIT_UTF16];
}

static void each_folder(Server *server, Json folders, void (*action)(Server *, const char *)) {
    FOR_JSON(folder, folders) {
        if (json_text(folder, "uri")) action(server, path_of_uri(&server->scratch, json_text(folder, "uri")));
    }
}

static const char *initialise(Request *request) {
    Server *server = request->server;
    Json params = request->params, can = json_at(params, "capabilities");
    if (server->is_initialised) return refuse(request, ERROR_INVALID_REQUEST, "the server is initialised already");
    server->is_initialised = true;
    Json formats = json_at(can, "textDocument.hover.contentFormat");
    server->takes_markdown = !formats || lists(formats, "markdown");
    server->nests_symbols = json_flag(can, "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport");
    server->refreshes_lenses = json_flag(can, "workspace.codeLens.refreshSupport");
    server->watches_files = json_flag(can, "workspace.didChangeWatchedFiles.dynamicRegistration");
    server->shows_results = json_flag(params, "initializationOptions.showsResults");
    each_folder(server, json_at(params, "workspaceFolders"), catalogue_add_folder);
    if (json_text(params, "rootUri"))
        catalogue_add_folder(server, path_of_uri(request->arena, json_text(params, "rootUri")));
    return json_of(server,
                   "{'serverInfo': {'name': 'rulec', 'version': '%s'}, 'capabilities': {'positionEncoding': '%s', "
                   "'textDocumentSync': {'openClose': true, 'change': 2, 'save': {}}, "
                   "'completionProvider': {'triggerCharacters': ['.']}, "
                   "'signatureHelpProvider': {'triggerCharacters': ['(', ',']}, "
                   "'hoverProvider': true, 'definitionProvider': true, 'referencesProvider': true, "
                   "'documentHighlightProvider': true, 'documentSymbolProvider': true, "
                   "'renameProvider': %s, 'codeActionProvider': true, 'documentFormattingProvider': true, "
                   "'codeLensProvider': {'resolveProvider': false}, "
                   "'executeCommandProvider': {'commands': ['rulec.run', 'rulec.odds', 'rulec.example']}, "
                   "'workspace': {'workspaceFolders': {'supported': true, 'changeNotifications': true}}}}",
                   compiler_version, agree_on_unit(server, json_at(can, "general.positionEncodings")),
                   json_flag(can, "textDocument.rename.prepareSupport") ? "{\"prepareProvider\": true}" : "true");
}

static void start_watching(Server *server, Json params) {
    (void)params;
    if (!server->watches_files) return;
    send_request(server, "client/registerCapability",
                 json_of(server, "{'registrations': [{'id': 'files', 'method': 'workspace/didChangeWatchedFiles', "
                                 "'registerOptions': {'watchers': [{'globPattern': "
                                 "'**/*.{rules,csv,tsv,txt,xlsx,tmx,tmj,tsx,tsj}'}]}}]}"));
}

static void note_disk_change(Server *server, Json params) {
    (void)params;
    catalogue_restart(server);
}

static void change_folders(Server *server, Json params) {
    each_folder(server, json_at(params, "event.removed"), catalogue_remove_folder);
    each_folder(server, json_at(params, "event.added"), catalogue_add_folder);
}

static const char *shut_down(Request *request) {
    Server *server = request->server;
    while (check_next_project(server)) continue;
    publish_diagnostics(server);
    server->is_shut_down = true;
    return "null";
}

/* ---- Methods ---- */

typedef enum { ABOUT_NOTHING, ABOUT_FILE, ABOUT_POSITION } Subject;

static const struct {
    const char *method;
    const char *(*answer)(Request *request);
    Subject subject;
} requests[] = {
    {"initialize", initialise, ABOUT_NOTHING},
    {"shutdown", shut_down, ABOUT_NOTHING},
    {"workspace/executeCommand", answer_command, ABOUT_NOTHING},
    {"textDocument/completion", answer_completion, ABOUT_POSITION},
    {"textDocument/signatureHelp", answer_signature, ABOUT_POSITION},
    {"textDocument/hover", answer_hover, ABOUT_POSITION},
    {"textDocument/definition", answer_definition, ABOUT_POSITION},
    {"textDocument/references", answer_references, ABOUT_POSITION},
    {"textDocument/documentHighlight", answer_highlights, ABOUT_POSITION},
    {"textDocument/prepareRename", answer_prepare_rename, ABOUT_POSITION},
    {"textDocument/rename", answer_rename, ABOUT_POSITION},
    {"textDocument/documentSymbol", answer_outline, ABOUT_FILE},
    {"textDocument/codeAction", answer_fixes, ABOUT_FILE},
    {"textDocument/codeLens", answer_lenses, ABOUT_FILE},
    {"textDocument/formatting", answer_formatting, ABOUT_FILE},
};

static const struct {
    const char *method;
    void (*heed)(Server *server, Json params);
} notifications[] = {
    {"initialized", start_watching},
    {"textDocument/didOpen", open_document},
    {"textDocument/didChange", change_document},
    {"textDocument/didClose", close_document},
    {"textDocument/didSave", note_disk_change},
    {"workspace/didChangeWatchedFiles", note_disk_change},
    {"workspace/didChangeWorkspaceFolders", change_folders},
};

/* ---- The queue ---- */

static void send_error(Server *server, const char *id, int error, const char *message) {
    send_message(server, json_of(server, "'id': %s, 'error': {'code': %d, 'message': %s}", id, error,
                                 json_quoted(server, message)));
}

static void dequeue(Server *server, Queued **link) {
    Queued *message = *link;
    *link = message->next;
    if (!*link) server->queue_end = link;
    heap_free(message);
}

static void give_up(Server *server, Queued **link, int error, const char *why) {
    send_error(server, (*link)->id, error, why);
    dequeue(server, link);
}

static Queued **find_queued(Server *server, Wait wait) {
    Queued **link = &server->queue;
    while (*link && (*link)->wait != wait) link = &(*link)->next;
    return *link ? link : NULL;
}

static const char *id_of(Server *server, Json id) {
    if (!id || (id->kind != RULEC_JSON_NUMBER && id->kind != RULEC_JSON_STRING)) return NULL;
    return id->kind == RULEC_JSON_STRING ? json_quoted(server, id->text) : id->text;
}

static void cancel(Server *server, const char *id) {
    Queued **link = &server->queue;
    while (id && *link && !((*link)->id && strcmp((*link)->id, id) == 0)) link = &(*link)->next;
    if (id && *link) give_up(server, link, ERROR_CANCELLED, "the request was cancelled");
}

static void receive(Server *server, const char *bytes, size_t size) {
    const char *problem = "it holds a NUL", *text = json_made_readable(&server->scratch, bytes, size);
    Json message = strlen(text) == size ? rulec_json_parse(&server->scratch, text, NULL, &problem) : NULL;
    const char *id = id_of(server, json_at(message, "id")), *method = json_text(message, "method");
    if (!message) {
        send_error(server, "null", ERROR_PARSE, arena_printf(&server->scratch, "this is not JSON: %s", problem));
    } else if (!method || (!id && json_at(message, "id"))) {
        if (!json_at(message, "method") && (json_at(message, "result") || json_at(message, "error"))) return;
        send_error(server, id ? id : "null", ERROR_INVALID_REQUEST,
                   "a request is an object with a `method`, and a number or string for its `id`");
    } else if (!id && strcmp(method, "$/cancelRequest") == 0) {
        cancel(server, id_of(server, json_at(message, "params.id")));
    } else {
        Queued *queued = heap_alloc(sizeof *queued + size + 1 + (id ? strlen(id) + 1 : 0));
        memcpy(queued->text, text, size);
        if (id) queued->id = memcpy(queued->text + size + 1, id, strlen(id) + 1);
        *server->queue_end = queued;
        server->queue_end = &queued->next;
    }
}

/* ---- Messages ---- */

static void heed(Server *server, const char *method, Json params) {
    if (strcmp(method, "exit") == 0) server->ending = server->is_shut_down ? SERVER_EXITED : SERVER_ABORTED;
    for (int i = 0; i < COUNT_OF(notifications) && server->is_initialised && !server->is_shut_down; i++) {
        if (strcmp(notifications[i].method, method) != 0) continue;
        notifications[i].heed(server, params);
        server->is_stale = true;
    }
}

/* Files may have changed on the disk with no word from the editor. A small game's diagnostics come before the answer,
 * and a large one's after it. */
static void catch_up(Server *server) {
    enum { SMALL_MILLISECONDS = 4 };
    catalogue_step(server);
    refresh_projects(server);
    double cost = 0;
    FOR_EACH(project, server->projects) cost += (*project)->is_shown && !(*project)->checked ? (*project)->cost : 0;
    while (cost < SMALL_MILLISECONDS && check_next_project(server)) continue;
    publish_diagnostics(server);
}

static const char *answer(Request *request, const char *method, Queued *queued) {
    Server *server = request->server;
    int place = 0;
    while (place < COUNT_OF(requests) && strcmp(requests[place].method, method) != 0) place++;
    if (!server->is_initialised && place != 0)
        return refuse(request, ERROR_NOT_INITIALISED, "the first request must be `initialize`");
    if (server->is_shut_down && !queued->wait) return refuse(request, ERROR_INVALID_REQUEST, "the server is shut down");
    if (place == COUNT_OF(requests)) return refuse(request, ERROR_NO_METHOD, "there is no method `%s`", method);
    Subject subject = requests[place].subject;
    queued->has_position = subject == ABOUT_POSITION;
    if (server->is_initialised) catch_up(server);
    if (subject != ABOUT_NOTHING && !read_subject(request, queued->has_position)) return request->error ? NULL : "null";
    return requests[place].answer(request);
}

/* A position in a request that was put off means nothing once the text has changed. */
static void drop_outdated(Server *server) {
    for (Queued **link = &server->queue; *link && (*link)->wait;) {
        if ((*link)->has_position)
            give_up(server, link, ERROR_MODIFIED, "the text has changed");
        else
            link = &(*link)->next;
    }
}

static void handle(Server *server, Queued **link) {
    Queued *queued = *link;
    const char *problem;
    Json message = rulec_json_parse(&server->scratch, queued->text, NULL, &problem);
    const char *method = json_text(message, "method");
    Request request = {server, &server->scratch, json_at(message, "params"),
                       .budget = queued->wait && !server->is_shut_down ? BUDGET_LONG : BUDGET_QUICK};
    if (!queued->id) {
        dequeue(server, link);
        heed(server, method, request.params);
        if (strcmp(method, "textDocument/didChange") == 0) drop_outdated(server);
        return;
    }
    const char *result = answer(&request, method, queued);
    if (result) {
        send_message(server, json_of(server, "'id': %s, 'result': %s", queued->id, result));
        dequeue(server, link);
    } else if (request.error) {
        give_up(server, link, request.error, request.message);
    } else if (server->is_shut_down) {
        give_up(server, link, ERROR_CANCELLED, "the server is shut down");
    } else {
        queued->wait = request.wait;
    }
}

static bool handle_next(Server *server, Wait wait) {
    Queued **link = find_queued(server, wait);
    if (link) handle(server, link);
    return link;
}

/* ---- Work ---- */

static bool tell_news(Server *server) {
    bool had_news = server->has_news;
    publish_diagnostics(server);
    return had_news;
}

static bool refresh_lenses(Server *server) {
    if (!server->has_new_verdicts || !server->refreshes_lenses) return false;
    server->has_new_verdicts = false;
    send_request(server, "workspace/codeLens/refresh", NULL);
    return true;
}

/* Does the most urgent thing, and says whether there was one. */
static bool work(Server *server) {
    if (server->is_shut_down && server->queue) handle(server, &server->queue);
    if (server->is_shut_down) return false;
    if (handle_next(server, WAIT_NOT)) return true;
    if (server->is_stale) refresh_projects(server);
    return check_next_project(server) || tell_news(server) || run_examples(server, BUDGET_QUICK) ||
           handle_next(server, WAIT_FOR_EXAMPLES) || refresh_lenses(server) || catalogue_step(server) ||
           check_slow_project(server) || handle_next(server, WAIT_FOR_LULL) || run_examples(server, BUDGET_LONG);
}

/* ---- The door ---- */

static LanguageServerState end_slice(Server *server, Guard *guard, bool may_have_work) {
    if (!heap_leave(guard)) server->ending = SERVER_NO_MEMORY;
    if (server->ending) return server->ending;
    arena_free(&server->scratch);
    server->loci = (Map){0};
    if (server->is_shut_down ? server->queue != NULL : find_queued(server, WAIT_NOT) != NULL)
        return SERVER_HAS_MESSAGES;
    return may_have_work ? SERVER_HAS_WORK : SERVER_IDLE;
}

LanguageServer *language_server_new(LanguageClient client) {
    Server *server = calloc(1, sizeof *server);
    if (server) *server = (Server){.scratch = heap_arena(), .client = client, .queue_end = &server->queue};
    return server;
}

LanguageServerState language_server_receive(LanguageServer *server, const char *message, size_t size) {
    if (server->ending) return server->ending;
    Guard guard;
    HEAP_TRY(&guard, &server->heap) receive(server, message, size);
    return end_slice(server, &guard, true);
}

LanguageServerState language_server_work(LanguageServer *server) {
    if (server->ending) return server->ending;
    volatile bool has_worked = false;
    Guard guard;
    HEAP_TRY(&guard, &server->heap) has_worked = work(server);
    return end_slice(server, &guard, has_worked);
}

void language_server_free(LanguageServer *server) {
    if (server) heap_clear(&server->heap);
    free(server);
}
