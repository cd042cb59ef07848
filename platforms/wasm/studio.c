/* studio.c: what the studio calls besides `main`: rules that stay open for requests, and the language server. */
#include "compiler/commands/system.h"
#include "platforms/wasm/host.h"
#include "toolkit/service/answer.h"
#include "toolkit/support/json.h"
#include <stdlib.h>
#include <string.h>

static Compiler *compiler;
static const rulec_host *host;

/* Gives `before`, the diagnostics that have come, and `after`, for the caller to free; or NULL if memory ran out. */
static char *with_diagnostics(const char *before, const char *after) {
    const CompilerDiagnostic *all = NULL;
    int count = 0;
    if (compiler_diagnostics(compiler, &all, &count) == COMPILER_NO_MEMORY) return NULL;
    Arena arena = heap_arena();
    Buffer out = {.arena = &arena};
    buffer_printf(&out, "%s[", before);
    for (int i = 0; i < count; i++) {
        buffer_printf(&out, "%s{\"isError\":%s,\"line\":%d,\"column\":%d,\"path\":", i ? "," : "",
                      all[i].is_error ? "true" : "false", all[i].line, all[i].column);
        rulec_say_quoted(&out, all[i].path);
        buffer_add(&out, ",\"text\":");
        rulec_say_quoted(&out, all[i].text);
        buffer_add(&out, "}");
    }
    buffer_printf(&out, "]%s", after);
    char *json = strdup(buffer_text(&out));
    arena_free(&arena);
    return json;
}

/* Reads and checks the rules, in place of the last. Gives their diagnostics, as JSON. */
char *studio_open(const char *path) {
    compiler_free(compiler);
    compiler = compiler_new(disk_files, (CompilerInput){.path = path});
    compiler_host(compiler, &host);
    return with_diagnostics("", "");
}

/* Runs the examples of the rules that are open. */
char *studio_test(void) {
    int passed, failed;
    char counts[80];
    compiler_test(compiler, &passed, &failed);
    snprintf(counts, sizeof counts, "{\"passed\":%d,\"failed\":%d,\"diagnostics\":", passed, failed);
    return with_diagnostics(counts, "}");
}

/* As `rulec serve`. NULL if no sound rules are open, or memory ran out. */
char *studio_answer(const char *request) { return host ? rulec_answer(host, request) : NULL; }

static void send_message(void *user, const char *message, size_t size) {
    (void)user;
    host_send(message, size);
}

static LanguageServer *server(void) {
    static LanguageServer *running;
    if (!running) running = language_server_new(language_client_on_disk(send_message, NULL));
    return running;
}

LanguageServerState studio_receive(const char *message) {
    return server() ? language_server_receive(server(), message, strlen(message)) : SERVER_NO_MEMORY;
}

LanguageServerState studio_work(void) { return server() ? language_server_work(server()) : SERVER_NO_MEMORY; }
