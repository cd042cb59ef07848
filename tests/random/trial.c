/* trial.c: runs a trial in a child process, and brings back what it found. */
#include "tests/random/trial.h"

#include "compiler/check/compile.h"
#include "compiler/commands/system.h"
#include "compiler/eval/eval.h"
#include "tests/random/generate.h"
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CONVICTED = 3 };

static void give_up(const char *what) {
    perror(what);
    exit(2);
}

const char *read_text(Arena *arena, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) give_up(path);
    Buffer text = {.arena = arena};
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) buffer_append(&text, block, size);
    fclose(file);
    return buffer_text(&text);
}

void write_text(Arena *arena, const char *folder, const char *name, const char *text, size_t size) {
    const char *path = arena_printf(arena, "%s/%s", folder, name);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(text, 1, size, file) != size || fclose(file) != 0) give_up(path);
}

void convict(const Trial *trial, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *report = arena_vprintf(trial->arena, format, args);
    va_end(args);
    write_text(trial->arena, trial->charge.folder, "finding.txt", report, strlen(report));
    _exit(CONVICTED);
}

const rulec_entry *companion(const Trial *trial, const rulec_entry *entry, const char *ending) {
    const char *name = arena_printf(trial->arena, "%s%s", entry->name, ending);
    for (int i = 0; !trial->charge.is_mutant && i < trial->rules->entry_count; i++) {
        if (strcmp(trial->rules->entries[i].name, name) == 0) return &trial->rules->entries[i];
    }
    return NULL;
}

static void convict_of_refusal(const Trial *trial) {
    Diags *diags = trial->workspace->diags;
    FOR_EACH(diag, diags->all) {
        if ((*diag)->severity != DIAG_ERROR) continue;
        convict(trial, "refused: %s\nline %d: %.300s\n", (*diag)->message, span_position((*diag)->span).line,
                span_text(trial->arena, (*diag)->span));
    }
}

static int hold_trial(void *argument) {
    Trial *trial = argument;
    trial->workspace = workspace_on_disk();
    trial->arena = trial->workspace->arena;
    CompileOptions options = {.path = arena_printf(trial->arena, "%s/" RULE_FILE, trial->charge.folder)};
    trial->program = compile(trial->workspace, &options).program;
    if (!trial->program && !trial->charge.is_mutant) convict_of_refusal(trial);
    if (!trial->program) {
        diags_print(trial->workspace->diags, stderr);
        trial->charge.tally->refusals++;
        return 0;
    }
    trial->rules = eval_ruleset(trial->workspace, trial->program);
    if (!trial->charge.plays_best) compare_twins(trial);
    if (trial->charge.compiler) compare_with_c(trial);
    if (trial->charge.solves) compare_with_solver(trial);
    if (trial->charge.plays_best) compare_with_best_play(trial);
    if (trial->charge.plays_in_lanes) compare_lanes_with_evaluator(trial);
    return 0;
}

const char *try_rules(Arena *arena, Charge charge) {
    const char *errors = arena_printf(arena, "%s/stderr.txt", charge.folder);
    fflush(NULL);
    pid_t child = fork();
    if (child < 0) give_up("fork");
    if (child == 0) {
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = charge.seconds}, NULL);
        if (!freopen(errors, "w", stderr)) give_up(errors);
        setbuf(stderr, NULL);
        _exit(hold_trial(&(Trial){.charge = charge}));
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) give_up("waitpid");
    }
    const char *said = read_text(arena, errors);
    if (status == 0)
        return strstr(said, "runtime error: ") ? arena_printf(arena, "undefined behaviour\n%.3000s", said) : NULL;
    if (WIFEXITED(status) && WEXITSTATUS(status) == CONVICTED) {
        return read_text(arena, arena_printf(arena, "%s/finding.txt", charge.folder));
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) return "hung\n";
    const char *how = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "an early exit";
    return arena_printf(arena, "crashed: %s\n%.3000s", how, said);
}
