/* main.c: the commands of a shipped program, which `rulec` has too. */
#include "toolkit/cli/best.h"
#include "toolkit/cli/console.h"
#include "toolkit/cli/help.h"
#include "toolkit/cli/shard.h"
#include "toolkit/cli/windows.h"
#include "toolkit/service/answer.h"
#include "toolkit/service/describe.h"
#include "toolkit/service/show.h"
#include "toolkit/service/study.h"
#include <string.h>

static const char no_memory[] =
    "{\"ok\": false, \"error\": {\"status\": \"no_memory\", \"message\": \"there is not enough memory\"}}";

/* Each answer is flushed, since its reader may wait for it before asking again. */
static void serve(const rulec_host *host) {
    for (bool open = true; open;) {
        rulec_job job = rulec_job_start(host);
        Buffer line = {.arena = &job.arena};
        open = rulec_read_line(&line);
        const char *request = buffer_text(&line);
        if (open && strspn(request, " \t\r") < line.length) {
            char *answer =
                rulec_answer_seeded(host, strlen(request) == line.length ? request : NULL, rulec_draw_seed());
            puts(answer ? answer : no_memory);
            open = rulec_flush_output();
            rulec_answer_free(answer);
        }
        rulec_job_end(&job);
    }
}

static bool describe(rulec_job *job, const rulec_command_line *line) {
    Buffer out = {.arena = &job->arena};
    if (line->operands.count > (line->json ? 0 : 1))
        return rulec_misuse(job, "`%s` is one word too many", line->operands.items[line->operands.count - 1]);
    if (line->json) {
        buffer_add(&out, "{");
        rulec_description_members(&out, job->host->ruleset);
        buffer_add(&out, "}\n");
        return rulec_write_data(&out);
    }
    const rulec_entry *entry = line->operands.count ? rulec_find_entry(job, line->operands.items[0]) : NULL;
    if (entry)
        rulec_say_entry_help(&out, entry);
    else
        rulec_say_ruleset_help(&out, job->host->ruleset, true);
    if (!job->failed) rulec_write_text(stdout, buffer_text(&out));
    return !job->failed;
}

static int study(rulec_job *job, rulec_command_line *line) {
    const rulec_request *request = &line->request;
    rulec_report report;
    line->request.compares_play = !line->csv && !request->shard;
    bool answered = rulec_answer_study(job, request, &report);
    rulec_end_progress();
    if (!answered) return 0;
    if (report.trials && !line->seed) fprintf(stderr, "seed %" PRIu64 "\n", report.seed);
    if (request->within > 0 && line->csv && !report.stopped)
        fprintf(stderr, "%s trials\n", rulec_show_count(job, report.trials));
    Buffer notes = {.arena = &job->arena};
    if (line->chart && !rulec_write_charts(&notes, line->chart, report.cases->play)) return 0;
    if (request->shard && !line->csv) {
        Buffer out = {.arena = &job->arena};
        rulec_say_shard(&out, &report, request->shard, request->shard_count);
        rulec_write_data(&out);
    } else {
        rulec_present(job, line, &report);
    }
    uint64_t playouts = 0;
    for (size_t i = 0; i < report.case_count && !playouts; i++)
        playouts = report.cases[i].play ? report.cases[i].play->playouts : 0;
    if (playouts) rulec_say_estimated(&notes, line->program, playouts);
    if (notes.length && rulec_flush_output()) rulec_write_text(stderr, buffer_text(&notes));
    return report.stopped ? RULEC_EXIT_INTERRUPTED : 0;
}

int rulec_execute(rulec_job *job, rulec_command_line *line) {
    int status = 0;
    if (line->help)
        rulec_print_help(job, line);
    else if (line->verb == RULEC_DESCRIBE)
        describe(job, line);
    else if (line->verb == RULEC_SERVE && line->operands.count)
        rulec_misuse(job, "`serve` takes its requests on standard input, so `%s` has no use", line->operands.items[0]);
    else if (line->verb == RULEC_SERVE)
        serve(job->host);
    else if (rulec_complete_request(job, line) && line->verb == RULEC_RUN)
        rulec_execute_run(job, line);
    else if (!job->failed)
        status = study(job, line);
    return job->failed ? rulec_show_failure(job, line->program) : status;
}

/* ---- A shipped program ---- */

static const char *verb_names[] = {"run", "odds", "sim", "describe", "serve"};

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static int find_verb(const char *word) {
    for (int verb = 0; verb < COUNT_OF(verb_names); verb++)
        if (strcmp(verb_names[verb], word) == 0) return verb;
    return -1;
}

static bool check_able(rulec_job *job, rulec_words words) {
    static const char *const needing_compiler[] = {"--set", "--with", "--fractions"};
    for (int32_t i = 0; i < words.count; i++) {
        const char *name = arena_text(&job->arena, words.items[i], strcspn(words.items[i], "="));
        for (int32_t j = 0; j < COUNT_OF(needing_compiler); j++) {
            if (strcmp(name, needing_compiler[j]) != 0) continue;
            rulec_misuse(job, "`%s` needs the compiler, which this program does not carry", name);
            return rulec_hint(job, "give it to `rulec`, with the rule file");
        }
    }
    return true;
}

static int start_verb(rulec_job *job, int verb, rulec_words words, bool help) {
    const char *program = job->host->ruleset->name;
    rulec_command_line line = {
        .verb = (rulec_verb)verb, .program = program, .takes = rulec_options_of((rulec_verb)verb), .help = help};
    line.start = arena_printf(&job->arena, "%s %s", program, verb_names[verb]);
    bool is_read = check_able(job, words) && rulec_read_command_line(job, words, &line);
    return is_read ? rulec_execute(job, &line) : rulec_show_failure(job, program);
}

static int dispatch(rulec_job *job, rulec_words words) {
    const rulec_ruleset *ruleset = job->host->ruleset;
    bool help = words.count && is_help(words.items[0]);
    if (help) words = (rulec_words){words.items + 1, words.count - 1};
    if (!words.count) {
        Buffer out = {.arena = &job->arena};
        rulec_say_program_help(&out, ruleset);
        rulec_write_text(help ? stdout : stderr, buffer_text(&out));
        return help ? 0 : RULEC_EXIT_MISUSE;
    }
    const char *first = words.items[0];
    if (strcmp(first, "--version") == 0) {
        printf("%s %s\n", ruleset->name, ruleset->hash);
        return 0;
    }
    if (find_verb(first) >= 0)
        return start_verb(job, find_verb(first), (rulec_words){words.items + 1, words.count - 1}, help);

    bool is_entry = rulec_entry_named(ruleset, first) != NULL;
    if (is_entry && (help || is_help(words.items[words.count - 1])))
        return start_verb(job, RULEC_RUN, (rulec_words){words.items, 1}, true);
    rulec_misuse(job, "there is no command `%s`", first);
    if (is_entry)
        rulec_hint(job, "say what to do with it first: `%s run %s ...`, or `odds`, or `sim`", ruleset->name, first);
    rulec_hint_among(job, first, (rulec_words){verb_names, COUNT_OF(verb_names)}, "the commands are");
    return rulec_show_failure(job, ruleset->name);
}

int rulec_main(const rulec_host *host, int argc, char **argv) {
    rulec_job job = rulec_job_start(host);
    rulec_console_start();
#ifdef _WIN32
    rulec_windows_arguments(&argc, &argv, false);
#endif
    int status = dispatch(&job, (rulec_words){(const char **)argv + 1, argc > 0 ? argc - 1 : 0});
    rulec_job_end(&job);
    return rulec_console_end(host->ruleset->name, status);
}
