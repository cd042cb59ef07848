#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE) && !defined(_GNU_SOURCE)
#define _POSIX_C_SOURCE 200809L
#endif
#include "toolkit/cli/console.h"

#include "toolkit/cli/windows.h"
#include "toolkit/service/hooks.h"
#include "toolkit/service/show.h"
#include "toolkit/text/slice.h"
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef _WIN32
#include <io.h>
#include <process.h>
#define fileno _fileno
#define isatty _isatty
#define getpid _getpid
#else
#include <unistd.h>
#endif

enum { LONGEST_INPUT = 256 << 20 };

/* ---- Standard output and error ---- */

static int write_error; /* Why the first write to standard output that failed did so. */

void rulec_console_start(void) {
#ifdef _WIN32
    rulec_windows_start_console();
#else
    signal(SIGPIPE, SIG_IGN);
#endif
#ifdef SIGXFSZ
    signal(SIGXFSZ, SIG_IGN);
#endif
}

bool rulec_flush_output(void) {
    fflush(stderr);
    if ((fflush(stdout) != 0 || ferror(stdout)) && !write_error) write_error = errno ? errno : EIO;
#ifdef _WIN32
    if (write_error && rulec_windows_writes_to_pipe()) write_error = EPIPE;
#endif
    return !write_error;
}

bool rulec_lost_output(void) { return !rulec_flush_output() && write_error != EPIPE; }

int rulec_console_end(const char *program, int status) {
    if (!rulec_lost_output()) return status;
    fprintf(stderr, "%s: error: cannot write to standard output: %s\n", program, strerror(write_error));
    return status ? status : RULEC_EXIT_FAULT;
}

bool rulec_write_data(Buffer *data) {
    if (job_of(data)->failed) return false;
    fflush(stderr);
    fwrite(buffer_text(data), 1, data->length, stdout);
    return rulec_flush_output();
}

void rulec_write_text(FILE *stream, const char *text) {
    const char *start = text;
    for (const char *end = text + strlen(text); text < end;) {
        const char *character = text;
        int32_t code = rulec_decode(&text, end);
        if ((code < ' ' && code != '\n') || (code >= 0x7f && code < 0xa0)) {
            fwrite(start, 1, (size_t)(character - start), stream);
            fputs(code == '\t' ? " " : "\xef\xbf\xbd", stream);
            start = text;
        }
    }
    fputs(start, stream);
    rulec_flush_output();
}

int rulec_show_failure(const rulec_job *job, const char *program) {
    const rulec_place *place = &job->fault.place;
    rulec_end_progress();
    if (!job->host || !job->host->hooks || !job->host->hooks->show_failure(job)) {
        rulec_write_text(stderr, place->file ? place->file : program);
        if (place->file) fprintf(stderr, ":%d:%d", place->line, place->column);
        fputs(": error: ", stderr);
        rulec_write_text(stderr, job->fault.message);
        if (job->hint[0]) fputs("\n    = hint: ", stderr);
        rulec_write_text(stderr, job->hint);
        fputs("\n", stderr);
    }
    return job->misused ? RULEC_EXIT_MISUSE : RULEC_EXIT_FAULT;
}

/* ---- Files ---- */

static int32_t take_utf16_unit(rulec_slice *bytes, bool is_big_endian) {
    if (rulec_slice_size(*bytes) < 2) return -1;
    const unsigned char *unit = (const unsigned char *)bytes->start;
    bytes->start += 2;
    return unit[!is_big_endian] << 8 | unit[is_big_endian];
}

/* Windows PowerShell's `>` writes UTF-16, as does a spreadsheet's "Unicode Text". */
static Buffer from_utf16(rulec_job *job, const char *path, rulec_slice bytes, bool is_big_endian) {
    Buffer text = {.arena = &job->arena};
    while (!rulec_is_empty(bytes) && buffer_reserve(&text, 4)) {
        int32_t code = take_utf16_unit(&bytes, is_big_endian);
        if (code >= 0xd800 && code <= 0xdfff) {
            int32_t low = take_utf16_unit(&bytes, is_big_endian);
            code =
                code < 0xdc00 && low >= 0xdc00 && low <= 0xdfff ? 0x10000 + (code - 0xd800) * 0x400 + low - 0xdc00 : -1;
        }
        if (code < 0) {
            rulec_fail(job, "`%s` starts as UTF-16, but is broken", path);
            break;
        }
        text.length += rulec_encode(code, text.text + text.length);
    }
    return text;
}

const char *rulec_read_file(rulec_job *job, const char *path, size_t *size) {
    enum { CHUNK = 1 << 16 };
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    Buffer bytes = {.arena = &job->arena};
    while (file && !feof(file) && !ferror(file) && bytes.length <= LONGEST_INPUT && buffer_reserve(&bytes, CHUNK))
        bytes.length += fread(bytes.text + bytes.length, 1, CHUNK, file);
    if (!file && errno == ENOENT) rulec_fail(job, "there is no file `%s`", path);
    if (!file || ferror(file)) rulec_fail(job, "cannot read `%s`: %s", path, strerror(errno));
    if (bytes.length > LONGEST_INPUT) rulec_fail(job, "`%s` is larger than the limit of 256 MB", path);
    if (file && file != stdin) fclose(file);
    if (!job->failed && bytes.length >= 2 &&
        (memcmp(bytes.text, "\xff\xfe", 2) == 0 || memcmp(bytes.text, "\xfe\xff", 2) == 0))
        bytes = from_utf16(job, path, (rulec_slice){bytes.text + 2, bytes.text + bytes.length}, *bytes.text == '\xfe');
    *size = bytes.length;
    return job->failed ? NULL : buffer_text(&bytes);
}

bool rulec_read_line(Buffer *line) {
    int next = getchar();
    if (next == EOF) return false;
    for (; next != EOF && next != '\n'; next = getchar()) {
        char byte = (char)next;
        if (line->length <= LONGEST_INPUT && !job_of(line)->failed) buffer_append(line, &byte, 1);
    }
    if (line->length && (line->length > LONGEST_INPUT || job_of(line)->failed)) line->text[0] = '\0';
    return true;
}

/* ---- Time and chance ---- */

static double seconds_now(void) {
#ifdef _WIN32
    return (double)clock() / CLOCKS_PER_SEC;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
#endif
}

uint64_t rulec_draw_seed(void) {
    static uint64_t drawn;
    rulec_context mixer;
    rulec_seed(&mixer, (uint64_t)time(NULL) << 32 ^ (uint64_t)getpid() << 16 ^ (uint64_t)(seconds_now() * 1e9) ^ drawn);
    drawn = mixer.generator[0];
    return drawn >> 32;
}

/* ---- Progress ---- */

static struct {
    bool started, on_terminal, shown, listening;
    double start, last;
} progress;

static volatile sig_atomic_t interrupts;

static void show_remainder(double done, double seconds) {
    const char *unit = "s";
    double amount = seconds;
    if (seconds > 120) {
        unit = seconds > 7200 ? "h" : "min";
        amount /= seconds > 7200 ? 3600 : 60;
    }
    fprintf(stderr, "\r%3.0f%% done, about %.0f %s to go    ", 100 * done, amount, unit);
}

bool rulec_show_progress(double done) {
    if (!progress.started) {
        progress.started = true;
        progress.on_terminal = isatty(fileno(stderr));
        progress.start = seconds_now();
        progress.last = progress.start + 0.4; /* Quick work shows nothing. */
    }
    double now = progress.on_terminal ? seconds_now() : 0, spent = now - progress.start;
    if (now < progress.last + 0.1) return true;
    progress.last = now;
    progress.shown = true;
    if (done > 0)
        show_remainder(done, spent * (1 - done) / done);
    else if (done < 0)
        fprintf(stderr, "\rworking: %.0f s, and %.0f%% of the work that is allowed", spent, -100 * done);
    else
        fprintf(stderr, "\rworking: %.0f s", spent);
    fflush(stderr);
    return true;
}

/* Some programs pass a signal on twice. Only someone who insists loses the counts. */
static void note_interrupt(int number) {
    if (++interrupts > 3) _Exit(RULEC_EXIT_INTERRUPTED);
    signal(number, note_interrupt);
}

bool rulec_show_progress_until_interrupt(double done) {
    if (!progress.listening && signal(SIGINT, note_interrupt) == SIG_IGN) signal(SIGINT, SIG_IGN);
    progress.listening = true;
    return rulec_show_progress(done) && !interrupts;
}

void rulec_end_progress(void) {
    if (progress.shown) fprintf(stderr, "\r%60s\r", "");
    fflush(stderr);
    progress.started = progress.shown = false;
}
