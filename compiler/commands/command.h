/* command.h: what each command of rulec is given, and how it reads its own options. */
#ifndef COMPILER_COMMANDS_COMMAND_H
#define COMPILER_COMMANDS_COMMAND_H

#include "compiler/check/compile.h"

enum { EXIT_FAULT = 1, EXIT_MISUSE = 2 };

typedef struct {
    const char *name, *usage, *summary;
    Workspace *workspace;
    CompileOptions options; /* With each `--set` and `--with`; the command sets the rest. */
    Texts words;            /* All else that follows the command's name. */
} Command;

/* `{"-o", "DIR", "where to write", .value = &folder, .needed = true}` or `{"--quiet", NULL, "...", .flag = &quiet}` */
typedef struct {
    const char *name, *value_name, *help;
    const char **value;
    bool *flag;
    bool needed;
} Option;

/* Reads `options` and the command's one operand, usually `&command->options.path`. It answers `--help` and reports
 * misuse itself; then it gives false, and the command should return `*status`. */
bool command_parse(const Command *command, const Option *options, int option_count, const char **operand, int *status);

/* Compiles with `command->options`, and prints the errors and warnings. */
Compiled command_compile(Command *command);

/* Reports a misuse of the command line, and gives EXIT_MISUSE. */
__attribute__((format(printf, 2, 3))) int command_misuse(const Command *command, const char *format, ...);

/* Each runs on the deep stack and gives an exit status. After it, `main` prints any diagnostics that are left,
 * reports a failed write to standard output, and frees the workspace. */
int command_check(Command *command);
int command_test(Command *command);
int command_build(Command *command);
int command_doc(Command *command);
int command_new(Command *command);

#endif
