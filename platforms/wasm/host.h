/* host.h: what the JavaScript round the module does for it. imports.js defines these. */
#ifndef PLATFORMS_WASM_HOST_H
#define PLATFORMS_WASM_HOST_H

#include <stdbool.h>
#include <stddef.h>

/* Whether standard input has something, or has ended, within so long. With -1 it waits. */
bool host_await_input(int milliseconds);
/* The one name of a file, from `malloc`; or NULL. */
char *host_real_path(const char *path);
/* Tells how much is done, as a request's `progress` does. If `may_stop`, false asks the work to stop. */
bool host_progress(double done, bool may_stop);
/* Writes as UTF-8 the bytes that are in the encoding, up to the first that is not, and says whether that is all. */
bool host_decode(const char *label, const char *bytes, size_t size, char *text, size_t room, size_t *written);
/* Takes a message from the language server. */
void host_send(const char *message, size_t size);

#endif
