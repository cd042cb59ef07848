#include "toolkit/cli/line.h"

#include "toolkit/cli/console.h"
#include "toolkit/cli/sheets.h"
#include "toolkit/service/best.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The values of options that must be read further. */
typedef struct {
    const char *dice, *choices, *depth, *trials, *within, *threads, *shard, *top, *step_limit, *memory_limit, *playouts;
} Raw;

unsigned rulec_options_of(rulec_verb verb) {
    enum { STUDY = TAKES_QUESTION | TAKES_LAYOUT | TAKES_CSV | TAKES_JSON | TAKES_PLOT };
    static const unsigned groups[] = {[RULEC_RUN] = TAKES_PLAY | TAKES_JSON | TAKES_PLOT,
                                      [RULEC_ODDS] = STUDY,
                                      [RULEC_SIM] = STUDY | TAKES_TRIALS | TAKES_SHARDS,
                                      [RULEC_DESCRIBE] = TAKES_JSON,
                                      [RULEC_SERVE] = 0};
    return groups[verb];
}

static const char *when(bool applies, const char *help) { return applies ? help : NULL; }

static bool read_options(rulec_job *job, rulec_words words, rulec_command_line *line, Raw *raw) {
    rulec_request *request = &line->request;
    bool run = line->takes & TAKES_PLAY, asks = line->takes & TAKES_QUESTION, sim = line->takes & TAKES_SHARDS;
    bool rolls = line->takes & (TAKES_PLAY | TAKES_TRIALS);
    const rulec_option table[] = {
        {"-n", "TRIALS",
         when(line->takes & TAKES_TRIALS, sim ? "how many trials to run" : "simulate, in place of exact odds"),
         .value = &raw->trials},
        {"--within", "0.1%", when(sim, "in place of -n: run as many as make each interval reach no further"),
         .value = &raw->within},
        {"--seed", "N", when(rolls, "roll the dice that this seed always gives"), .value = &line->seed},
        {"--dice", "3,5,1", when(run, "the faces that the dice will show, in turn"), .value = &raw->dice},
        {"--choices", "A,B", when(run, "the answers to choices, in turn; after them the defaults stand"),
         .value = &raw->choices},
        {"--ask", NULL, when(run, "prompt for each choice"), .flag = &request->asks_choices},
        {"--ask-dice", NULL, when(run, "prompt for each choice, and for the faces of real dice"),
         .flag = &request->asks_dice},
        {"--explain", NULL, when(run, "itemise every die, modifier, table row and rounding"), .flag = &line->explain},
        {"--depth", "N", when(run, "explain, but only to this many levels"), .value = &raw->depth},
        {"--state", "FILE", when(run || asks, "take arguments from what `run --save` wrote"), .value = &line->state},
        {"--save", "FILE", when(run, "keep the outcome for `--state`, which may be the same file"),
         .value = &line->save},
        {"--of", "FIELD,...",
         when(asks, line->takes & TAKES_EXPRESSIONS
                        ? "what to ask about: fields, or expressions such as \"left=size(army)\""
                        : "the fields of the outcome to ask about"),
         .list = &request->of},
        {"--given", "CONDITION", when(asks, "count only the outcomes in which this holds"), .list = &request->given},
        {"--for", "ARG=VALUES", when(asks, "sweep a range, a list or a whole type: a=1..10, a=2,4,8, b=Troop"),
         .list = &request->sweeps},
        {"--mean", NULL, when(asks, "give only the mean, which for a condition is its chance"), .flag = &request->mean},
        {"--top", "N", when(line->takes & TAKES_LAYOUT, "list only the cases of a sweep with the highest means"),
         .value = &raw->top},
        {"--best", "GOAL", when(run || asks, "make each choice so that the mean of GOAL is as large as can be"),
         .value = &request->best},
        {"--as", "SIDE", when(run || asks, "only this side's choices do so; others keep their defaults"),
         .value = &request->as},
        {"--against", "SIDE", when(run || asks, "this side's choices make the mean as small as can be"),
         .value = &request->against},
        {"--without", "OPTION", when(run || asks, "bar an option to the side that plays for the goal"),
         .list = &request->without},
        {"--chart", "FILE.csv", when(line->takes & TAKES_PLOT && (run || asks), "write the strategy of best play"),
         .value = &line->chart},
        {"--playouts", "N", when(rolls, "for each choice, in a game too large to solve; by default 400"),
         .value = &raw->playouts},
        {"--fractions", NULL, when(line->takes & TAKES_FRACTIONS, "give exact fractions"), .flag = &request->fractions},
        {"--plain", NULL, when(sim, "call the resolver once a trial, as a game would"), .flag = &request->plain},
        {"--shard", "K/N", when(sim, "run part K of N, and write it for `rulec merge`"), .value = &raw->shard},
        {"--csv", NULL, when(line->takes & TAKES_CSV, "write CSV"), .flag = &line->csv},
        {"--grid", NULL, when(line->takes & TAKES_LAYOUT, "write two sweeps as CSV, one down and one across"),
         .flag = &line->grid},
        {"--json", NULL, when(line->takes & TAKES_JSON, "write JSON"), .flag = &line->json},
        {"--plot", "FILE.svg",
         when(line->takes & TAKES_PLOT,
              run ? "draw the board, with its counters and the hexes of the outcome" : "draw the answer"),
         .value = &line->plot},
        {"--threads", "N", when(asks, "how many threads to use; by default one a core"), .value = &raw->threads},
        {"--step-limit", "N", when(rolls, "the most steps in a call; by default 10,000,000"),
         .value = &raw->step_limit},
        {"--memory-limit", "SIZE", when(run || asks, "the most memory to use, such as 500M; by default 2G"),
         .value = &raw->memory_limit},
    };
    Buffer all = {.arena = &job->arena};
    if (line->more.count) buffer_append(&all, line->more.items, (size_t)line->more.count * sizeof *table);
    buffer_append(&all, table, sizeof table);
    rulec_options options = {(const void *)all.text, (int32_t)(all.length / sizeof *table)};
    if (!rulec_read_options(job, options, words, &line->operands, &line->help)) return false;
    line->option_help = (Buffer){.arena = &job->arena};
    if (line->help) rulec_say_options(&line->option_help, options);
    return true;
}

/* ---- Values of options ---- */

static void read_within(rulec_job *job, const char *text, rulec_request *request) {
    char *end = NULL;
    double amount = strtod(text, &end);
    request->is_within_percent = *end == '%';
    request->within = request->is_within_percent ? amount / 100 : amount;
    if (end[request->is_within_percent] || !(request->within > 0) || !isfinite(amount)) {
        rulec_misuse(job, "`--within` takes a figure above 0, such as `0.1%%` or `0.05`, but got `%s`", text);
    } else if (!request->mean && request->within >= 0.5) {
        rulec_misuse(job, "a chance within `%s` could be anything", text);
        rulec_hint(job, "write a percentage, as in `--within 0.5%%`; or add `--mean`");
    }
}

static const rulec_json *as_array(rulec_job *job, rulec_words words, rulec_json_kind kind) {
    rulec_json *array = arena_array(&job->arena, (size_t)words.count + 1, sizeof *array);
    if (!array) return NULL;
    *array = (rulec_json){.kind = RULEC_JSON_ARRAY, .count = words.count, .first = words.count ? array + 1 : NULL};
    for (int32_t i = 1; i <= words.count; i++) {
        array[i] = (rulec_json){.kind = kind, .text = words.items[i - 1]};
        if (i < words.count) array[i].next = &array[i + 1];
    }
    return array;
}

/* Commas part the faces, and between numbers so do spaces. Plain numbers alone are what `To replay` gives, and never
 * labels. */
static const rulec_json *read_faces(rulec_job *job, const char *text) {
    static const char gaps[] = ", \n";
    rulec_words faces = {0};
    if (text[strspn(text, "0123456789+-, \n")]) {
        rulec_split(job, text, &faces);
        return as_array(job, faces, RULEC_JSON_STRING);
    }
    for (const char *at = text + strspn(text, gaps); *at; at += strspn(at, gaps)) {
        size_t length = strcspn(at, gaps);
        rulec_add_word(job, &faces, arena_text(&job->arena, at, length));
        at += length;
    }
    return as_array(job, faces, strpbrk(text, "+-") ? RULEC_JSON_STRING : RULEC_JSON_NUMBER);
}

static const rulec_json *read_choices(rulec_job *job, const char *text) {
    rulec_words choices = {0};
    if (*text) rulec_split(job, text, &choices);
    return as_array(job, choices, RULEC_JSON_STRING);
}

static void read_shard(rulec_job *job, const char *text, rulec_request *request) {
    const char *slash = strchr(text, '/');
    uint64_t part = 0, parts = 0;
    if (!slash)
        rulec_misuse(job, "`--shard` takes a part and the number of parts, such as `3/10`, not `%s`", text);
    else if (rulec_read_count(job, slash + 1, "--shard", 1, 1000000, &parts))
        rulec_read_count(job, arena_text(&job->arena, text, (size_t)(slash - text)), "--shard", 1, parts, &part);
    request->shard = (int32_t)part;
    request->shard_count = (int32_t)parts;
}

static void read_size(rulec_job *job, const char *text, uint64_t *bytes) {
    size_t digits = strspn(text, "0123456789");
    const char *unit = text + digits + strspn(text + digits, " ");
    bool is_known = *unit && strchr("MmGg", unit[0]) && (!unit[1] || (strchr("Bb", unit[1]) && !unit[2]));
    if (!digits || !is_known)
        rulec_misuse(job, "`--memory-limit` takes a size such as `500M` or `8G`, not `%s`", text);
    else if (rulec_read_count(job, arena_text(&job->arena, text, digits), "--memory-limit", 1, 1000000, bytes))
        *bytes <<= strchr("Gg", unit[0]) ? 30 : 20;
}

static bool check_layout(rulec_job *job, const rulec_command_line *line, const Raw *raw) {
    if (raw->top && raw->shard) return rulec_misuse(job, "a shard has too few trials for `--top` to rank");
    if (!line->grid) return true;
    if (line->json || raw->top || raw->shard)
        return rulec_misuse(job, "choose one of `--grid` and `%s`",
                            line->json ? "--json"
                            : raw->top ? "--top"
                                       : "--shard");
    if (line->request.sweeps.count == 2) return true;
    rulec_misuse(job, "`--grid` needs two sweeps: one down, and one across");
    return rulec_hint(job, "give `--for` twice, or write `--csv` for a row a case");
}

static bool check_company(rulec_job *job, const rulec_command_line *line, const Raw *raw) {
    size_t length = line->plot ? strlen(line->plot) : 0;
    if (line->csv && line->json) return rulec_misuse(job, "choose one of `--csv` and `--json`");
    if (raw->depth && line->json) return rulec_misuse(job, "`--depth` shortens the text of `--explain`, and not JSON");
    if (line->seed && raw->dice)
        return rulec_misuse(job, "choose one of `--seed` and `--dice`: each decides every roll");
    if (line->takes & TAKES_SHARDS && !line->help && !raw->trials && !raw->within) {
        rulec_misuse(job, "`-n TRIALS` is needed: how many trials to run");
        return rulec_hint(job, "or say how close the figures must be, as in `--within 0.1%%`");
    }
    if (raw->within && raw->trials)
        return rulec_misuse(job, "choose one of `-n` and `--within`: each decides the trials");
    if (raw->within && raw->shard)
        return rulec_misuse(job, "`--shard` needs `-n`, so that every part knows its trials");
    if (raw->shard && !line->seed) {
        rulec_misuse(job, "`--shard` needs `--seed`");
        return rulec_hint(job, "give every part the same seed, so that they add up to one run");
    }
    if (line->save && line->plot && strcmp(line->save, line->plot) == 0)
        return rulec_misuse(job, "`--save` and `--plot` need a file each");
    const char *ending = line->chart ? strrchr(line->chart, '.') : ".csv";
    if (!ending || (strcmp(ending, ".csv") != 0 && strcmp(ending, ".CSV") != 0))
        return rulec_misuse(job, "`--chart` writes CSV, so its file must end in `.csv`");
    if (raw->shard && line->plot) return rulec_misuse(job, "give `--plot` to `rulec merge`, not to a shard");
    if (line->plot && line->request.sweeps.count > 2) return rulec_misuse(job, "`--plot` can draw two sweeps at most");
    if (line->plot &&
        (length < 4 || (strcmp(line->plot + length - 4, ".svg") != 0 && strcmp(line->plot + length - 4, ".SVG") != 0)))
        return rulec_misuse(job, "`--plot` writes SVG, so its file must end in `.svg`");
    return true;
}

bool rulec_read_command_line(rulec_job *job, rulec_words words, rulec_command_line *line) {
    Raw raw = {0};
    rulec_request *request = &line->request;
    uint64_t threads = 0;
    if (!read_options(job, words, line, &raw) || !check_company(job, line, &raw) || !check_layout(job, line, &raw))
        return false;
    if (line->seed) rulec_read_count(job, line->seed, "--seed", 0, UINT64_MAX, &request->seed);
    if (raw.dice) request->dice = read_faces(job, raw.dice);
    if (raw.choices) request->choices = read_choices(job, raw.choices);
    if (raw.depth) rulec_read_count(job, raw.depth, "--depth", 1, RULEC_MOST_DEPTH, &request->depth);
    if (raw.trials) rulec_read_count(job, raw.trials, "-n", 1, RULEC_MOST_TRIALS, &request->trials);
    if (raw.within) read_within(job, raw.within, request);
    if (raw.threads) rulec_read_count(job, raw.threads, "--threads", 1, RULEC_MOST_THREADS, &threads);
    if (raw.top) rulec_read_count(job, raw.top, "--top", 1, RULEC_MOST_CASES, &request->top);
    if (raw.shard) read_shard(job, raw.shard, request);
    if (raw.step_limit) rulec_read_count(job, raw.step_limit, "--step-limit", 1, UINT64_MAX, &request->step_limit);
    if (raw.playouts) rulec_read_count(job, raw.playouts, "--playouts", 1, RULEC_MOST_PLAYOUTS, &request->playouts);
    request->needs_outcomes = line->plot != NULL;
    request->wants_charts = line->chart != NULL;
    if (raw.memory_limit) read_size(job, raw.memory_limit, &request->memory_limit);
    request->threads = (int32_t)threads;
    line->explain |= raw.depth != NULL;
    request->asks_choices |= request->asks_dice;
    request->load_sheet = rulec_load_sheet;
    request->progress = raw.trials || raw.within ? rulec_show_progress_until_interrupt : rulec_show_progress;
    return !job->failed;
}

/* ---- The rest of the request ---- */

static bool read_state(rulec_job *job, const char *path, rulec_request *request) {
    size_t size = 0;
    const char *text = rulec_read_file(job, path, &size);
    if (!text) return false;
    if (!size) {
        rulec_fail(job, "`%s` is empty", path);
        return rulec_hint(job,
                          "`> FILE` empties a file before the command reads it, so write a state with `--save FILE`");
    }
    request->is_state = true;
    if (strlen(text) == size)
        request->arguments = rulec_json_read(job, text, arena_printf(&job->arena, "`%s`", path), NULL);
    if (request->arguments && request->arguments->kind == RULEC_JSON_OBJECT) return true;
    rulec_fail(job, "`%s` is not a JSON object in UTF-8", path);
    return rulec_hint(job, "a state is what `run --save` writes");
}

bool rulec_complete_request(rulec_job *job, rulec_command_line *line) {
    rulec_request *request = &line->request;
    if (!line->operands.count) {
        rulec_misuse(job, "the NAME of a resolver, formula, modifier or table is missing");
        return rulec_hint(job, "`%s --help` lists them", line->start);
    }
    request->name = line->operands.items[0];
    request->assignments = (rulec_words){line->operands.items + 1, line->operands.count - 1};
    if (!line->seed) request->seed = rulec_draw_seed();
    return !line->state || read_state(job, line->state, request);
}
