/* compiler.h: the compiler as a library: sources in; diagnostics, answers and output files out.
 *
 * It reads files only through the caller's CompilerFiles, makes no other system call, and never ends the program. One
 * thread uses a Compiler at a time, with a stack of the size that docs/limits.md gives. Whatever a Compiler hands out
 * lasts until it is freed. It takes over GMP's allocation functions, for the whole program. */
#ifndef COMPILER_COMPILER_H
#define COMPILER_COMPILER_H

#include "toolkit/rulec_host.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Compiler Compiler;

typedef enum {
    COMPILER_OK,
    COMPILER_ERRORS,    /* The diagnostics say what is wrong. */
    COMPILER_NO_MEMORY, /* Every later call gives this too. Freeing the Compiler frees all that it took. */
} CompilerStatus;

/* ---- Sources ---- */

enum { COMPILER_LARGEST_FILE = 256 << 20 };

typedef struct {
    const char *bytes; /* NULL if it cannot be read, or need not be since `size` is past the limit. */
    size_t size;
    const char *trouble; /* Why it cannot be read; NULL if there is just no such file. */
} CompilerFile;

typedef struct {
    /* Each file is read once, and copied. A path has `/` between its parts. */
    CompilerFile (*read)(void *user, const char *path);
    /* Optional. Called when a file that had `bytes` has been copied. */
    void (*release)(void *user, CompilerFile file);
    /* Optional. A name that is the same for every path to one file, and lasts until the next call; or NULL. */
    const char *(*identify)(void *user, const char *path);
    void *user;
} CompilerFiles;

typedef struct {
    const char *path;        /* The rule file; NULL with only an `expression`. */
    const char *expression;  /* Optional. It becomes the formula `expression`. */
    const char *const *with; /* Optional. Rule files, as for `--with`, and then NULL. */
    const char *const *set;  /* Optional. Each `NAME=VALUE`, as for `--set`, and then NULL. */
} CompilerInput;

/* Reads and checks the rules. NULL means that there was no memory even to start. The calls below take that too. */
Compiler *compiler_new(CompilerFiles files, CompilerInput input);
CompilerStatus compiler_status(const Compiler *compiler);
void compiler_free(Compiler *compiler);

/* ---- Diagnostics ---- */

typedef struct {
    bool is_error;    /* Or else a warning. */
    const char *path; /* NULL if it has no place. */
    /* From 1, in characters. The end is just past the last of them. */
    int line, column, end_line, end_column;
    const char *message;
    const char *text; /* As rulec prints it, with the source line, hints and notes. */
} CompilerDiagnostic;

/* Takes those that have come since the last call: errors first, and then by place. */
CompilerStatus compiler_diagnostics(Compiler *compiler, const CompilerDiagnostic **diagnostics, int *count);

/* ---- What can be done with rules that have no errors ---- */

/* Runs the examples. Each that fails adds diagnostics. */
CompilerStatus compiler_test(Compiler *compiler, int *passed, int *failed);
/* For `rulec_answer`, which runs, solves and describes. If memory runs out there, its answer is an error. */
CompilerStatus compiler_host(Compiler *compiler, const rulec_host **host);

typedef struct {
    const char *path; /* Within the output folder, with `/` between its parts: "tables/wounds.csv". */
    const char *bytes;
    size_t size;
} CompilerOutput;

/* The files that `rulec build` and `rulec doc` write. */
CompilerStatus compiler_build(Compiler *compiler, const CompilerOutput **files, int *count);
CompilerStatus compiler_doc(Compiler *compiler, const CompilerOutput **files, int *count);

/* ---- The language server: the Language Server Protocol, a message at a time, on one thread ---- */

typedef struct LanguageServer LanguageServer;

/* Each function is given `files.user`. */
typedef struct {
    CompilerFiles files; /* For those that the editor does not have open. */
    /* Optional. Tells `visit` the name of each thing in a folder, so that a file's ruleset and settings can be found.
     */
    void (*list)(void *user, const char *folder, void (*visit)(void *listener, const char *name, bool is_folder),
                 void *listener);
    /* Takes one message, as JSON with no header. */
    void (*send)(void *user, const char *message, size_t size);
    /* Milliseconds, from any start. */
    double (*now)(void *user);
    /* Optional. Whether a message is waiting to be received. With it, slow rules run for seconds, and give way to each
     * message. Without it they get a tenth of a second, and are then said to be too slow. */
    bool (*has_message)(void *user);
} LanguageClient;

typedef enum {
    SERVER_IDLE,
    SERVER_HAS_MESSAGES,
    SERVER_HAS_WORK, /* Such as examples to run. Any messages that have come should be received first. */
    SERVER_EXITED,
    SERVER_ABORTED, /* It was told to exit before it was shut down. */
    SERVER_NO_MEMORY,
} LanguageServerState;

/* NULL if there is no memory. */
LanguageServer *language_server_new(LanguageClient client);
/* Copies a message, which has no header, into the queue. */
LanguageServerState language_server_receive(LanguageServer *server, const char *message, size_t size);
/* Deals with one message, or does one slice of other work. Call it until it is idle. */
LanguageServerState language_server_work(LanguageServer *server);
void language_server_free(LanguageServer *server);

#ifdef __cplusplus
}
#endif

#endif
