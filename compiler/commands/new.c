/* new.c: `rulec new`, which starts a game from a small one that works. */
#include "compiler/base/embedded.h"
#include "compiler/base/label.h"
#include "compiler/commands/command.h"
#include "compiler/commands/folder.h"
#include "compiler/commands/transaction.h"
#include "toolkit/support/buffer.h"
#include <string.h>
#include <sys/stat.h>

/* A game to start from: the files of one folder, of which KIND.rules is the main one. */
typedef struct {
    const char *kind, *folder;
} Starter;

static const char starters[] = "rulesdefs/";
static const Starter plainest = {"new_game", "compiler/commands/templates/"};

static const char *after_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static const char *replaced(Arena *arena, const char *text, const char *old, const char *new) {
    Buffer out = {.arena = arena};
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
        buffer_printf(&out, "%.*s%s", (int)(found - text), text, new);
    buffer_add(&out, text);
    return buffer_text(&out);
}

static bool find_starter(const Command *command, const char *kind, Starter *starter) {
    Arena *arena = command->workspace->arena;
    rulec_words known = {0};
    for (const EmbeddedFile *file = embedded_files; file < embedded_files + embedded_file_count; file++) {
        const char *path = after_prefix(file->path, starters);
        const char *name = path ? arena_text(arena, path, strcspn(path, "/")) : NULL;
        if (!name || strcmp(path, arena_printf(arena, "%s/%s.rules", name, name)) != 0) continue;
        *starter = (Starter){name, arena_printf(arena, "%s%s/", starters, name)};
        if (strcmp(name, label_fold(arena, kind)) == 0) return true;
        rulec_add_word(command->job, &known, name);
    }
    rulec_misuse(command->job, "there is no kind of game named `%s`", kind);
    return rulec_hint_among(command->job, kind, known, "the kinds are");
}

/* Copies the starter's files under the new name, and gives the text of the main one. */
static const char *add_game(Outputs *outputs, Starter starter, const char *folder, const char *name) {
    Arena *arena = outputs->arena;
    const char *old_file = arena_printf(arena, "%s.rules", starter.kind), *file = arena_printf(arena, "%s.rules", name);
    const char *rules =
        replaced(arena, embedded_text(arena_printf(arena, "%s%s", starter.folder, old_file)), old_file, file);
    rules = replaced(arena, rules, arena_printf(arena, "\nruleset %s\n", starter.kind),
                     arena_printf(arena, "\nruleset %s\n", name));
    outputs_add_text(outputs, path_within(arena, folder, file), rules);
    for (const EmbeddedFile *each = embedded_files; each < embedded_files + embedded_file_count; each++) {
        const char *other = after_prefix(each->path, starter.folder);
        if (other && strcmp(other, old_file) != 0)
            outputs_add_text(outputs, path_within(arena, folder, other), each->text);
    }
    return rules;
}

/* The commands that the rules suggest in a comment. What follows two spaces says what one does. */
static void print_commands(const char *rules) {
    static const char lead[] = "\n#   rulec ";
    for (const char *line = rules; (line = strstr(line, lead));) {
        line += strlen(lead);
        size_t length = 0;
        while (line[length] != '\n' && strncmp(line + length, "  ", 2) != 0) length++;
        printf("  rulec %.*s\n", (int)length, line);
    }
}

/* The compiler is the judge of what can name a ruleset. */
static bool is_fit_name(const char *name) {
    Workspace *workspace = workspace_new();
    const char *text = arena_printf(workspace->arena, "ruleset %s\n", name);
    workspace_add(workspace, "new.rules", text, strlen(text));
    const IrProgram *program = compile(workspace, &(CompileOptions){.path = "new.rules"}).program;
    bool fits = program && strcmp(program->name, name) == 0;
    workspace_free(workspace);
    return fits;
}

/* As a shell would need it. Those of Windows take double quotes, which no name there can hold. */
static const char *quoted(Workspace *workspace, const char *path) {
    Arena *arena = workspace->arena;
    if (path_is_of_windows(workspace_identify(workspace, path)))
        return strpbrk(path, " !#$%&'(),;=@[]^`{}") ? arena_printf(arena, "\"%s\"", path) : path;
    if (!strpbrk(path, " \t\n!\"#$&'()*;<>?[\\]^`{|}~")) return path;
    Buffer word = {.arena = arena};
    for (; *path; path++) buffer_append(&word, *path == '\'' ? "'\\''" : path, *path == '\'' ? 4 : 1);
    return arena_printf(arena, "'%s'", buffer_text(&word));
}

static bool write_game(Diags *diags, const char *folder, const Outputs *outputs) {
    struct stat about;
    FOR_EACH(file, outputs->files) {
        if (lstat(file->path, &about) != 0) continue;
        diag_hint(diag_error(diags, (Span){0}, "`%s` is there already", file->path), "give the new game another name");
        return false;
    }
    Transaction transaction;
    transaction_begin(&transaction, diags);
    bool written = transaction_make_folder(&transaction, folder);
    FOR_EACH(file, outputs->files)
        written = written && transaction_stage(&transaction, file->path, file->bytes, file->size);
    written = written && transaction_commit(&transaction);
    transaction_end(&transaction);
    return written;
}

int command_new(Command *command) {
    Arena *arena = command->workspace->arena;
    const char *operand = NULL, *kind = NULL;
    const Option options[] = {
        {"--like", "KIND", "start from a whole game: skirmish, symbols, hex or armies", .value = &kind}};
    int status = 0;
    if (!command_parse(command, options, COUNT_OF(options), &operand, &status)) return status;
    Starter starter = plainest;
    if (kind && !find_starter(command, kind, &starter)) return command_failure(command);
    size_t length = strlen(operand);
    while (length > 0 && path_is_divider(operand[length - 1])) length--;
    if (length > strlen(".rules") && strcmp(operand + length - strlen(".rules"), ".rules") == 0)
        length -= strlen(".rules");
    const char *folder = arena_text(arena, operand, length);
    const char *name = label_fold(arena, path_name(folder));
    if (!is_fit_name(name)) {
        return command_misuse(command,
                              "`%s` cannot name a game: start with a letter, go on with letters, digits and `_`, "
                              "and avoid the language's own words, such as `match`",
                              operand);
    }

    Outputs outputs = {.arena = arena};
    const char *rules = add_game(&outputs, starter, folder, name);
    if (!write_game(command->workspace->diags, folder, &outputs)) return EXIT_FAULT;

    printf("Wrote the rules in %s, and their sheets beside them. Try:\n\n  cd %s\n", outputs.files.items[0].path,
           quoted(command->workspace, folder));
    print_commands(rules);
    return 0;
}
