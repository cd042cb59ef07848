/* command.h: what each command of rulec is given, and how it reads its own options. */
#ifndef COMPILER_COMMANDS_COMMAND_H
#define COMPILER_COMMANDS_COMMAND_H

#include "compiler/check/compile.h"
#include "compiler/commands/system.h"
#include "toolkit/cli/console.h"
#include "toolkit/cli/options.h"

enum { EXIT_FAULT = RULEC_EXIT_FAULT, EXIT_MISUSE = RULEC_EXIT_MISUSE };

typedef struct {
    const char *name, *usage, *summary;
    bool compiles; /* So it takes `--set` and `--with`. */
    Workspace *workspace;
    rulec_job *job;
    CompileOptions options; /* With each `--set` and `--with`; the command sets the rest. */
    rulec_words words;      /* All else that follows the command's name. */
} Command;

typedef rulec_option Option;

/* Reads `options` and the command's one operand, usually `&command->options.path`. It answers `--help` and reports
 * misuse itself; then it gives false, and the command should return `*status`. */
bool command_parse(const Command *command, const Option *options, int option_count, const char **operand, int *status);
/* Likewise, for a command that takes any number of operands. */
bool command_parse_several(const Command *command, const Option *options, int option_count, rulec_words *operands,
                           int *status);

/* Compiles with `command->options`, and prints the errors and warnings. */
Compiled command_compile(Command *command);

/* Reports a misuse of the command line, and gives EXIT_MISUSE. */
__attribute__((format(printf, 2, 3))) int command_misuse(const Command *command, const char *format, ...);
/* Reports why the command's job failed, and gives the exit status for that. */
int command_failure(const Command *command);
/* Prints the command's help, given the lines about its own options. */
void command_help(const Command *command, const char *options);
/* The lines about `--set` and `--with`. */
void command_say_settings(Buffer *out);

/* Each gives an exit status. After it, `main` prints any diagnostics that are left,
 * reports a failed write to standard output, and frees the workspace. */
int command_check(Command *command);
int command_fmt(Command *command);
int command_lsp(Command *command);
int command_test(Command *command);
int command_build(Command *command);
int command_run(Command *command);
int command_odds(Command *command);
int command_sim(Command *command);
int command_merge(Command *command);
int command_diff(Command *command);
int command_tune(Command *command);
int command_describe(Command *command);
int command_serve(Command *command);
int command_doc(Command *command);
int command_studio(Command *command);
int command_dump(Command *command);
int command_new(Command *command);

#endif
