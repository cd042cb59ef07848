/* encodings.c: Emscripten's iconv lacks three encodings in which spreadsheets are saved. The host reads those. */
#include "platforms/wasm/host.h"

#include <errno.h>
#include <iconv.h>
#include <strings.h>

typedef struct {
    const char *name, *label; /* To iconv, and to the host. */
} Encoding;

static const Encoding lacking[] = {{"MACINTOSH", "macintosh"}, {"CP932", "shift_jis"}, {"CP949", "euc-kr"}};

enum { LACKING = sizeof lacking / sizeof *lacking };

/* A converter for one of those is the address of its row. */
static const Encoding *encoding_of(iconv_t converter) {
    for (int i = 0; i < LACKING; i++) {
        if (converter == (iconv_t)&lacking[i]) return &lacking[i];
    }
    return NULL;
}

/* NOLINTBEGIN(*-reserved-identifier, cert-dcl*, readability-identifier-naming): the linker chooses these names. */
iconv_t __real_iconv_open(const char *to, const char *from);
size_t __real_iconv(iconv_t converter, char **in, size_t *left, char **out, size_t *room);
int __real_iconv_close(iconv_t converter);

iconv_t __wrap_iconv_open(const char *to, const char *from) {
    for (int i = 0; i < LACKING; i++) {
        if (strcasecmp(from, lacking[i].name) == 0) return (iconv_t)&lacking[i];
    }
    return __real_iconv_open(to, from);
}

/* After an error, the caller reads only that some input is left. */
size_t __wrap_iconv(iconv_t converter, char **in, size_t *left, char **out, size_t *room) {
    const Encoding *encoding = encoding_of(converter);
    if (!encoding) return __real_iconv(converter, in, left, out, room);
    if (!in) return 0;
    size_t written = 0;
    bool is_whole = host_decode(encoding->label, *in, *left, *out, *room, &written);
    *out += written;
    *room -= written;
    if (is_whole) *in += *left;
    if (is_whole) *left = 0;
    if (!is_whole) errno = EILSEQ;
    return is_whole ? 0 : (size_t)-1;
}

int __wrap_iconv_close(iconv_t converter) { return encoding_of(converter) ? 0 : __real_iconv_close(converter); }
/* NOLINTEND(*-reserved-identifier, cert-dcl*, readability-identifier-naming) */
