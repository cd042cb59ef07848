/* process.c: POSIX's arguments, signals, standard input and clock, from Windows' own. */
#include "platforms/windows/posix.h"

#include <poll.h>
#include <windows.h>

/* ---- Arguments ---- */

/* NOLINTBEGIN(readability-identifier-naming): the linker chooses these names. */
int __real_main(int argc, char **argv);

/* Windows' shells leave wildcards to the program. To other commands than these, a `*` multiplies. */
int __wrap_main(int argc, char **argv) {
    bool takes_files = argc > 1 && (strcmp(argv[1], "merge") == 0 || strcmp(argv[1], "fmt") == 0);
    rulec_windows_arguments(&argc, &argv, takes_files);
    return __real_main(argc, argv);
}
/* NOLINTEND(readability-identifier-naming) */

/* ---- Signals ---- */

static void (*volatile handlers[NSIG])(int number);

/* Windows forgets a handler each time that it calls it. */
static void handle_and_stay(int number) {
    signal(number, handle_and_stay);
    handlers[number](number);
}

int sigaction(int number, const struct sigaction *action, struct sigaction *former) {
    if (former) former->sa_handler = SIG_IGN;
    if (number < 0) return 0;
    void (*old)(int) = signal(number, SIG_IGN);
    if (old == handle_and_stay) old = handlers[number];
    if (former) former->sa_handler = old;
    void (*handler)(int) = action ? action->sa_handler : old;
    bool is_function = handler != SIG_DFL && handler != SIG_IGN;
    if (is_function) handlers[number] = handler;
    signal(number, is_function ? handle_and_stay : handler);
    return 0;
}

/* ---- Standard input ---- */

/* Windows cannot wait on every kind of input without reading it. So from the first `poll`, a thread reads ahead. */
static struct {
    HANDLE filled, emptied; /* Events. The bytes are the thread's from the second until the first. */
    char bytes[64 << 10];
    DWORD size, taken;
} ahead;

static DWORD WINAPI read_ahead(void *input) {
    for (bool is_open = true; is_open;) {
        ahead.taken = 0;
        is_open = ReadFile(input, ahead.bytes, sizeof ahead.bytes, &ahead.size, NULL) && ahead.size;
        SetEvent(ahead.filled);
        if (is_open) WaitForSingleObject(ahead.emptied, INFINITE);
    }
    return 0;
}

int poll(struct pollfd *descriptors, unsigned count, int milliseconds) {
    (void)descriptors, (void)count;
    if (!ahead.filled) {
        ahead.filled = CreateEventW(NULL, TRUE, FALSE, NULL);
        ahead.emptied = CreateEventW(NULL, FALSE, FALSE, NULL);
        if (!CreateThread(NULL, 0, read_ahead, GetStdHandle(STD_INPUT_HANDLE), 0, NULL)) SetEvent(ahead.filled);
    }
    return WaitForSingleObject(ahead.filled, milliseconds < 0 ? INFINITE : (DWORD)milliseconds) != WAIT_TIMEOUT;
}

ssize_t read(int descriptor, void *bytes, size_t room) {
    if (descriptor != STDIN_FILENO || !ahead.filled) return _read(descriptor, bytes, (unsigned)min(room, INT_MAX));
    WaitForSingleObject(ahead.filled, INFINITE);
    DWORD size = (DWORD)min(room, ahead.size - ahead.taken);
    memcpy(bytes, ahead.bytes + ahead.taken, size);
    ahead.taken += size;
    if (size && ahead.taken == ahead.size) {
        ResetEvent(ahead.filled);
        SetEvent(ahead.emptied);
    }
    return size;
}

/* ---- The console and the clock ---- */

int isatty(int descriptor) {
    HANDLE console = GetStdHandle(descriptor == STDERR_FILENO ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

int clock_gettime(int clock, struct timespec *now) {
    (void)clock;
    LARGE_INTEGER ticks, in_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&in_second);
    now->tv_sec = ticks.QuadPart / in_second.QuadPart;
    now->tv_nsec = (long)(ticks.QuadPart % in_second.QuadPart * 1000000000 / in_second.QuadPart);
    return 0;
}
