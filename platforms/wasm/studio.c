/* studio.c: what the studio calls besides `main`: rules that stay open for requests, and the language server. */
#include "compiler/commands/system.h"
#include "platforms/wasm/host.h"
#include "toolkit/service/answer.h"
#include "toolkit/support/json.h"
#include <stdlib.h>
#include <string.h>

static Compiler *compiler;
static const rulec_host *host;

static void say_diagnostics(Buffer *out) {
    const CompilerDiagnostic *all = NULL;
    int count = 0;
    compiler_diagnostics(compiler, &all, &count);
    buffer_add(out, "[");
    for (int i = 0; i < count; i++) {
        buffer_printf(out, "%s{\"isError\":%s,\"line\":%d,\"column\":%d,\"path\":", i ? "," : "",
                      all[i].is_error ? "true" : "false", all[i].line, all[i].column);
        rulec_say_quoted(out, all[i].path);
        buffer_add(out, ",\"text\":");
        rulec_say_quoted(out, all[i].text);
        buffer_add(out, "}");
    }
    buffer_add(out, "]");
}

/* Reads and checks the rules, in place of the last. Gives their diagnostics as JSON, which the caller frees. */
char *studio_open(const char *path) {
    compiler_free(compiler);
    compiler = compiler_new(disk_files, (CompilerInput){.path = path});
    compiler_host(compiler, &host);
    Arena arena = heap_arena();
    Buffer out = {.arena = &arena};
    say_diagnostics(&out);
    char *json = compiler_status(compiler) == COMPILER_NO_MEMORY ? NULL : strdup(buffer_text(&out));
    arena_free(&arena);
    return json;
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
