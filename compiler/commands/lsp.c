/* lsp.c: `rulec lsp`, which joins the language server to standard input and output, the disk and the clock. */
#include "compiler/commands/command.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_SIZE = 64 << 10, LONGEST_HEADER = 8 << 10, LONGEST_MESSAGE = 2 * COMPILER_LARGEST_FILE };

/* What has been read, and is not yet a whole message. It ends in a NUL. */
typedef struct {
    char *bytes;
    size_t size, room;
} Input;

static void send_framed(void *user, const char *message, size_t size) {
    (void)user;
    printf("Content-Length: %zu\r\n\r\n", size);
    fwrite(message, 1, size, stdout);
    rulec_flush_output();
}

static bool await_input(int milliseconds) {
    return poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, milliseconds) != 0;
}

static bool has_input(void *user) {
    (void)user;
    return await_input(0);
}

/* False once the input has ended. */
static bool read_more(Input *input) {
    if (input->room < input->size + READ_SIZE + 1) {
        input->room = 2 * input->size + READ_SIZE + 1;
        input->bytes = heap_resize(input->bytes, input->room);
    }
    await_input(-1);
    ssize_t got = read(STDIN_FILENO, input->bytes + input->size, READ_SIZE);
    if (got > 0) input->size += (size_t)got;
    input->bytes[input->size] = '\0';
    return got > 0 || (got < 0 && (errno == EINTR || errno == EAGAIN));
}

/* The size of a header with its blank line; 0 if that has not come yet. */
static size_t header_size(const char *bytes, size_t size) {
    for (size_t i = 1; i < size; i++) {
        if (bytes[i] == '\n' && (bytes[i - 1] == '\n' || (i > 1 && bytes[i - 1] == '\r' && bytes[i - 2] == '\n')))
            return i + 1;
        if (i == LONGEST_HEADER) return i;
    }
    return 0;
}

/* Whatever stands before the length is passed over, so the stream recovers from a message that gave a wrong one. */
static bool read_length(const char *header, size_t size, size_t *length) {
    static const char field[] = "Content-Length:";
    for (const char *at = header; at + strlen(field) < header + size; at++) {
        if (strncasecmp(at, field, strlen(field)) != 0) continue;
        char *end;
        long long value = strtoll(at + strlen(field), &end, 10);
        *length = (size_t)value;
        return end > at + strlen(field) && value >= 0 && value <= LONGEST_MESSAGE && strchr(" \t\r\n", *end);
    }
    return false;
}

/* Hands over each whole message. A header with no length is handed over too, to get its error. */
static void deliver(LanguageServer *server, Input *input) {
    size_t done = 0, length = 0;
    for (size_t header; (header = header_size(input->bytes + done, input->size - done)) > 0; done += header + length) {
        if (!read_length(input->bytes + done, header, &length)) length = 0;
        if (length > input->size - done - header) break;
        language_server_receive(server, input->bytes + done + header, length);
    }
    input->size -= done;
    memmove(input->bytes, input->bytes + done, input->size + 1);
}

/* A request often follows an edit at once, and should not find that other work has begun. */
static LanguageServerState serve(LanguageServer *server) {
    enum { PAUSE_MILLISECONDS = 2 };
    Input input = {0};
    LanguageServerState state;
    for (bool is_fresh = false; (state = language_server_work(server)) < SERVER_EXITED;) {
        if (state == SERVER_HAS_MESSAGES) continue;
        is_fresh = state == SERVER_IDLE || await_input(is_fresh ? PAUSE_MILLISECONDS : 0);
        if (!is_fresh) continue;
        if (read_more(&input) && rulec_flush_output()) {
            deliver(server, &input);
        } else {
            static const char last[] = "{\"jsonrpc\": \"2.0\", \"method\": \"exit\"}";
            language_server_receive(server, last, strlen(last));
        }
    }
    heap_free(input.bytes);
    return state;
}

int command_lsp(Command *command) {
    bool is_stdio = false;
    const Option options[] = {{"--stdio", NULL, "use standard input and output, as it does anyway", .flag = &is_stdio}};
    int status = 0;
    if (!command_parse(command, options, COUNT_OF(options), NULL, &status)) return status;
    LanguageServer *server = language_server_new(language_client_on_disk(send_framed, has_input));
    LanguageServerState state = server ? serve(server) : SERVER_NO_MEMORY;
    language_server_free(server);
    if (state == SERVER_NO_MEMORY) heap_exhausted();
    return state == SERVER_EXITED ? 0 : EXIT_FAULT;
}
