/* check.c: `rulec check`, which reports every error and warning and, like a compiler, is otherwise silent. */
#include "compiler/commands/command.h"

int command_check(Command *command) {
    int status;
    if (!command_parse(command, NULL, 0, &command->options.path, &status)) return status;
    command->options.examples = true;
    return command_compile(command).program ? 0 : EXIT_FAULT;
}
