/* tune.c: `rulec tune`. It gives the library's tuner its threads, progress and files. */
#include "compiler/commands/command.h"
#include "compiler/commands/hosting.h"
#include "compiler/commands/tune_text.h"
#include "toolkit/cli/line.h"
#include "toolkit/cli/replace.h"
#include "toolkit/service/study.h"
#include "toolkit/sim/threads.h"
#include <string.h>
#include <unistd.h>

enum { MOST_EFFORT = 1000000 };

typedef struct {
    rulec_command_line line;
    TuneRequest request;
    const char *effort, *write;
} Order;

static bool read_order(Command *command, Order *order) {
    const Option options[] = {
        {"--vary", "FIGURE=VALUES", "what may change, such as guards.cost=4..20, Troop.cost=2..30 or budget=+-10",
         .list = &order->request.varied, .needed = true},
        {"--aim", "VALUE", "what the mean should be in every case: 0, 50%, or a range such as 45%..55%",
         .value = &order->request.aim},
        {"--write", "FILE.rules", "save the figures, for `--with`", .value = &order->write},
        {"--effort", "SECONDS", "about how long one core may search; by default 20", .value = &order->effort},
    };
    rulec_command_line *line = &order->line;
    *line = (rulec_command_line){.verb = RULEC_ODDS, .program = "rulec", .more = {options, COUNT_OF(options)}};
    line->takes = TAKES_QUESTION | TAKES_EXPRESSIONS | TAKES_TRIALS | TAKES_JSON;
    order->request.effort = TUNE_USUAL_EFFORT;
    bool is_read = rulec_read_command_line(command->job, command->words, line);
    line->more = (rulec_options){0};
    return is_read && (!order->effort || rulec_read_count(command->job, order->effort, "--effort", 0, MOST_EFFORT,
                                                          &order->request.effort));
}

static bool complete_question(Command *command, Order *order) {
    rulec_job *job = command->job;
    rulec_command_line *line = &order->line;
    const rulec_request *question = &line->request;
    if (!line->operands.count) return rulec_misuse(job, "the FILE is missing");
    command->options.path = *line->operands.items++;
    if (--line->operands.count) {
        if (order->write && !order->request.aim)
            return rulec_misuse(job, "with no `--aim` there is nothing to `--write`");
        return rulec_complete_request(job, line);
    }
    if (order->request.aim || question->of.count || question->given.count || question->sweeps.count || question->best ||
        line->state) {
        rulec_misuse(job, "the NAME of a resolver or formula is missing");
        return rulec_hint(job, "to aim at what the file's examples expect, give only `--vary`");
    }
    if (!line->seed) line->request.seed = rulec_draw_seed();
    return true;
}

/* The only file that may be replaced is one that is as `tune` wrote it, and that these rules do not read. */
static bool check_destination(Command *command, const char *path) {
    rulec_job *job = command->job;
    Workspace *workspace = command->workspace;
    size_t size = strlen(path);
    if (size < strlen(".rules") || strcmp(path + size - strlen(".rules"), ".rules") != 0)
        return rulec_misuse(job, "`--write` writes rules, so its file must end in `.rules`");
    if (access(path, F_OK) != 0) return true;
    bool is_read = false;
    FOR_EACH(file, workspace->files)
        is_read |= strcmp(workspace_identify(workspace, (*file)->path), workspace_identify(workspace, path)) == 0;
    const char *old = is_read || !rulec_is_file(path) ? NULL : rulec_read_file(job, path, &size);
    if (old && (!size || tuning_is_unedited(workspace->arena, old))) return true;
    rulec_fail(
        job, is_read ? "`%s` is among the rules that are being tuned" : "`%s` is there, and is not as `tune` wrote it",
        path);
    return rulec_hint(job, "give `--write` a new name");
}

static void show(rulec_job *job, const Order *order, const Tuning *tuning) {
    Buffer out = {.arena = &job->arena}, notes = {.arena = &job->arena};
    if (tuning->trials && !order->line.seed) buffer_printf(&notes, "seed %" PRIu64 "\n", tuning->seed);
    say_tuning_notes(&notes, tuning);
    if (order->line.json) {
        buffer_add(&out, "{");
        tuning_members(&out, tuning);
        buffer_add(&out, "}\n");
        rulec_write_data(&out);
    } else {
        say_tuning(&out, tuning, order->request.aim);
        if (!job->failed) rulec_write_text(stdout, buffer_text(&out));
    }
    rulec_flush_output();
    rulec_write_text(stderr, buffer_text(&notes));
}

static bool save(rulec_job *job, const char *path, const Tuning *tuning) {
    const char *text = tuning_overlay(job, tuning);
    Buffer file = {.arena = &job->arena};
    if (text) buffer_add(&file, text);
    return text && rulec_write_file(path, &file);
}

int command_tune(Command *command) {
    rulec_job *job = command->job;
    Order order = {0};
    if (!read_order(command, &order)) return command_failure(command);
    if (order.line.help) {
        command_help(command, buffer_text(&order.line.option_help));
        return 0;
    }
    if (!complete_question(command, &order)) return command_failure(command);
    command->options.examples = !order.line.request.name;
    Compiled compiled = command_compile(command);
    if (!compiled.program) return EXIT_FAULT;
    job->host = host_rules(command->workspace, &command->options, compiled);
    if (order.write && !check_destination(command, order.write)) return command_failure(command);

    rulec_request *question = &order.request.question;
    *question = order.line.request;
    question->settings = (rulec_words){command->options.set.items, command->options.set.count};
    TuneSystem system = {rulec_work_out_cases, rulec_parallel,
                         question->threads ? question->threads : rulec_core_count(),
                         rulec_show_progress_until_interrupt};
    Tuning tuning;
    bool is_tuned = tune(job, &order.request, &system, &tuning);
    rulec_end_progress();
    if (is_tuned) show(job, &order, &tuning);
    if (!job->failed && order.write) save(job, order.write, &tuning);
    int status = job->failed ? command_failure(command) : 0;
    return tuning.is_stopped ? RULEC_EXIT_INTERRUPTED : status;
}
