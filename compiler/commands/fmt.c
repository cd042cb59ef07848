/* fmt.c: `rulec fmt`, which lays out rule files where they lie. */
#include "compiler/base/encoding.h"
#include "compiler/commands/command.h"
#include "compiler/format/format.h"
#include "compiler/names/load.h"
#include "toolkit/cli/replace.h"
#include <string.h>

typedef struct {
    Arena *arena;
    const char *folder;
    Texts *paths;
} Listing;

static void add_path(Arena *arena, const char *path, Texts *paths);

static void add_entry(void *listener, const char *name, bool is_folder) {
    const Listing *listing = listener;
    if (!is_part_of_game(name, is_folder)) return;
    add_path(listing->arena, path_within(listing->arena, listing->folder, name), listing->paths);
}

static void add_path(Arena *arena, const char *path, Texts *paths) {
    if (!list_folder(path, add_entry, &(Listing){arena, path, paths})) PUSH(arena, *paths, path);
}

static const File *read_rules(rulec_job *job, Workspace *workspace, const char *path) {
    if (strcmp(path, "-") != 0) return read_rule_file(workspace, path, (Span){0});
    size_t size = 0;
    const char *bytes = rulec_read_file(job, path, &size);
    return bytes ? workspace_add(workspace, path, bytes, size) : NULL;
}

/* Says where the layout first differs. */
static void report_layout(Workspace *workspace, const File *file, const char *laid_out) {
    const File *text = decode_file(workspace, file, (Encoding){0});
    uint32_t place = 0;
    while (place < text->size && text->bytes[place] == laid_out[place]) place++;
    while ((text->bytes[place] & 0xc0) == 0x80) place--;
    Span span = {source_new(workspace->arena, file->path, text->bytes, text->size), place, place};
    diag_hint(diag_error(workspace->diags, span, "this is not laid out as `rulec fmt` would have it"),
              "run `rulec fmt` on the file, without `--check`");
}

static void format_file(rulec_job *job, Workspace *workspace, const char *path, bool only_checks) {
    const File *file = read_rules(job, workspace, path);
    const char *text = file ? format_rules(workspace, file) : NULL;
    if (!text) return;
    File laid_out = encode_like(workspace->arena, file, text, strlen(text));
    bool differs = laid_out.size != file->size || memcmp(laid_out.bytes, file->bytes, file->size) != 0;
    Buffer data = {.arena = &job->arena};
    buffer_append(&data, laid_out.bytes, laid_out.size);
    if (only_checks && differs) report_layout(workspace, file, text);
    if (only_checks) return;
    if (strcmp(path, "-") == 0)
        rulec_write_data(&data);
    else if (differs)
        rulec_write_file(path, &data);
}

int command_fmt(Command *command) {
    bool only_checks = false;
    const Option options[] = {
        {"--check", NULL, "change nothing, and fail if a file is not laid out already", .flag = &only_checks},
    };
    rulec_words operands = {0};
    int status = 0;
    if (!command_parse_several(command, options, COUNT_OF(options), &operands, &status)) return status;
    Texts paths = {0};
    for (int i = 0; i < operands.count; i++) add_path(command->workspace->arena, operands.items[i], &paths);

    FOR_EACH(path, paths) {
        rulec_job job = rulec_job_start(NULL);
        Workspace *workspace = workspace_on_disk();
        format_file(&job, workspace, *path, only_checks);
        diags_print(workspace->diags, stderr);
        if (job.failed) rulec_show_failure(&job, "rulec");
        if (job.failed || workspace->diags->error_count) status = EXIT_FAULT;
        workspace_free(workspace);
        rulec_job_end(&job);
    }
    return status;
}
