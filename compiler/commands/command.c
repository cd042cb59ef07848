#include "compiler/commands/command.h"

#include <string.h>

int command_failure(const Command *command) {
    if (command->job->misused) rulec_hint(command->job, "usage: rulec %s %s", command->name, command->usage);
    return rulec_show_failure(command->job, "rulec");
}

int command_misuse(const Command *command, const char *format, ...) {
    va_list args;
    va_start(args, format);
    rulec_misuse(command->job, "%s", arena_vprintf(command->workspace->arena, format, args));
    va_end(args);
    return command_failure(command);
}

void command_say_settings(Buffer *out) {
    static const Option settings[] = {
        {"--set", "NAME=VALUE", .help = "try a constant, or a roster's figure such as spear_levy.shock, with no edit"},
        {"--with", "FILE", .help = "lay these rules over the game's own"},
    };
    buffer_add(out, "\nTo change the rules (each may be repeated):\n");
    rulec_say_options(out, (rulec_options){settings, COUNT_OF(settings)});
}

void command_help(const Command *command, const char *options) {
    Buffer out = {.arena = &command->job->arena};
    buffer_printf(&out, "Usage: rulec %s%s%s\n%s\n", command->name, *command->usage ? " " : "", command->usage,
                  command->summary);
    if (*options) buffer_printf(&out, "\nOptions:\n%s", options);
    if (command->compiles) command_say_settings(&out);
    rulec_write_text(stdout, buffer_text(&out));
}

bool command_parse_several(const Command *command, const Option *options, int option_count, rulec_words *operands,
                           int *status) {
    rulec_job *job = command->job;
    rulec_options table = {options, option_count};
    bool help = false;
    if (rulec_read_options(job, table, command->words, operands, &help) && help) {
        Buffer lines = {.arena = &job->arena};
        rulec_say_options(&lines, table);
        command_help(command, buffer_text(&lines));
        *status = 0;
        return false;
    }
    if (!operands->count && *command->usage)
        rulec_misuse(job, "the %.*s is missing", (int)strcspn(command->usage, " ."), command->usage);
    *status = job->failed ? command_failure(command) : 0;
    return !job->failed;
}

bool command_parse(const Command *command, const Option *options, int option_count, const char **operand, int *status) {
    rulec_words operands = {0};
    if (!command_parse_several(command, options, option_count, &operands, status)) return false;
    int most = operand ? 1 : 0;
    if (operands.count > most) *status = command_misuse(command, "`%s` is one word too many", operands.items[most]);
    if (operand && operands.count == 1) *operand = operands.items[0];
    return operands.count <= most;
}

Compiled command_compile(Command *command) {
    Compiled compiled = compile(command->workspace, &command->options);
    diags_print(command->workspace->diags, stderr);
    return compiled;
}
