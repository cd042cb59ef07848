/* main.c: finds the command, and gives it a workspace. */
#include "compiler/base/embedded.h"
#include "compiler/base/heap.h"
#include "compiler/commands/command.h"
#include "toolkit/cli/columns.h"
#include "toolkit/cli/help.h"
#include <string.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

typedef struct {
    const char *name, *usage, *summary;
    int (*run)(Command *command);
    bool compiles;
} CommandKind;

static const CommandKind commands[] = {
    {"new", "NAME", "Write a small working game to edit.", command_new, false},
    {"check", "FILE", "Report every error and warning.", command_check, true},
    {"test", "FILE", "Run the file's examples.", command_test, true},
    {"fmt", "FILE...", "Lay out rule files in the one way, or all those in a folder.", command_fmt, false},
    {"run", "FILE NAME [ARG=VALUE]...", RULEC_RUN_SUMMARY, command_run, true},
    {"odds", "FILE NAME [ARG=VALUE]...", RULEC_ODDS_SUMMARY, command_odds, true},
    {"sim", "FILE NAME [ARG=VALUE]... -n TRIALS", RULEC_SIM_SUMMARY, command_sim, true},
    {"merge", "SHARD...", "Join the shards of a simulation.", command_merge, false},
    {"diff", "OLD NEW NAME [ARG=VALUE]...", "Show which match-ups a change has moved, largest first.", command_diff,
     true},
    {"tune", "FILE [NAME] --vary FIGURE=VALUES", "Find the figures that come nearest to an aim.", command_tune, true},
    {"doc", "FILE -o DIR", "Write the player-aid charts, as HTML and Markdown.", command_doc, true},
    {"studio", "FILE -o PAGE.html", "Write the studio, for any browser, with this game inside.", command_studio, false},
    {"build", "FILE -o DIR", "Write a C library, a program and CSV tables.", command_build, true},
    {"describe", "FILE [NAME]", RULEC_DESCRIBE_SUMMARY, command_describe, true},
    {"serve", "FILE", RULEC_SERVE_SUMMARY, command_serve, true},
    {"lsp", "", "Serve an editor, by the Language Server Protocol.", command_lsp, false},
    {"dump", "STAGE FILE [NAME]", "Show a stage of the compiler: tree, ir, optimised, c or graph.", command_dump, true},
};

static void print_overview(rulec_job *job, FILE *stream) {
    Buffer out = {.arena = &job->arena};
    rulec_words cells = {0};
    for (int i = 0; i < COUNT_OF(commands); i++) {
        rulec_add_word(job, &cells, arena_printf(&job->arena, "rulec %s %s", commands[i].name, commands[i].usage));
        rulec_add_word(job, &cells, commands[i].summary);
    }
    buffer_add(&out,
               "rulec compiles the rules of a tabletop wargame, rolls them, and works out their odds.\n\nUsage:\n");
    rulec_say_columns(&out, cells, "ll");
    buffer_add(
        &out, "\nNAME is any resolver, formula, modifier or table. An expression needs no file: rulec odds \"4d6kh3\"\n"
              "`rulec COMMAND --help` gives a command's options, and `rulec run FILE NAME --help` the arguments.\n");
    rulec_write_text(stream, buffer_text(&out));
}

/* Whether `words` has this option at `*place`. If so it takes the value too. */
static bool take_setting(Command *command, rulec_words words, int *place, const char *name, Texts *values) {
    const char *word = words.items[*place];
    size_t length = strlen(name);
    if (strncmp(word, name, length) != 0 || (word[length] && word[length] != '=')) return false;
    if (!word[length] && *place + 1 == words.count)
        rulec_misuse(command->job, "`%s` must be followed by its value", name);
    else
        PUSH(command->workspace->arena, *values, word[length] ? word + length + 1 : words.items[++*place]);
    return true;
}

static int start_command(const CommandKind *kind, rulec_job *job, rulec_words words) {
    Command command = {kind->name, kind->usage, kind->summary, kind->compiles, workspace_on_disk(), .job = job};
    bool takes_settings = kind->compiles;
    for (int i = 0; i < words.count; i++) {
        if (strcmp(words.items[i], "--") == 0) takes_settings = false;
        if (takes_settings && take_setting(&command, words, &i, "--set", &command.options.set)) continue;
        if (takes_settings && take_setting(&command, words, &i, "--with", &command.options.with)) continue;
        rulec_add_word(job, &command.words, words.items[i]);
    }
    FOR_EACH(setting, command.options.set) {
        if (!strchr(*setting, '=')) rulec_misuse(job, "`--set` takes NAME=VALUE, not `%s`", *setting);
    }
    int status = job->failed ? command_failure(&command) : kind->run(&command);
    diags_print(command.workspace->diags, stderr);
    rulec_job_end(job);
    workspace_free(command.workspace);
    return status;
}

static int dispatch(rulec_job *job, rulec_words words) {
    const char *first = words.count ? words.items[0] : "";
    bool help = strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0;
    if (strcmp(first, "--version") == 0) {
        printf("rulec %s\n", compiler_version);
        return 0;
    }
    if (words.count <= help) {
        print_overview(job, help ? stdout : stderr);
        return help ? 0 : EXIT_MISUSE;
    }
    const char *name = words.items[help];
    rulec_words rest = {0}, names = {0};
    if (help) rulec_add_word(job, &rest, "--help");
    for (int i = 1 + help; i < words.count; i++) rulec_add_word(job, &rest, words.items[i]);
    for (int i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i].name, name) == 0) return start_command(&commands[i], job, rest);
        rulec_add_word(job, &names, commands[i].name);
    }
    rulec_misuse(job, "there is no command `%s`", name);
    if (strstr(name, ".rules")) rulec_hint(job, "say what to do with the file first, as in `rulec check %s`", name);
    rulec_hint_among(job, name, names, "the commands are");
    return rulec_show_failure(job, "rulec");
}

static int run(rulec_words words) {
    rulec_job job = rulec_job_start(NULL);
    int status = dispatch(&job, words);
    rulec_job_end(&job);
    return rulec_console_end("rulec", status);
}

/* glibc grows and trims its heap in small steps, each a system call, which a short run would feel. */
static void grow_heap_in_strides(void) {
#ifdef __GLIBC__
    mallopt(M_TOP_PAD, 16 << 20);
    mallopt(M_MMAP_THRESHOLD, 8 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}

int main(int argc, char **argv) {
    rulec_words words = {(const char **)argv + 1, argc > 0 ? argc - 1 : 0};
    grow_heap_in_strides();
    rulec_console_start();
    static Heap heap;
    volatile int status = EXIT_FAULT;
    Guard guard;
    HEAP_TRY(&guard, &heap) status = run(words);
    if (heap_leave(&guard)) return status;
    fputs("rulec: error: out of memory\n", stderr);
    return EXIT_FAULT;
}
