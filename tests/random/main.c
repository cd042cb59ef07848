/* main.c: tries many random rule files. It runs from the project's root, where generated C finds the runtime. */
#include "tests/random/edits.h"
#include "tests/random/generate.h"
#include "tests/random/trial.h"
#include <ftw.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

static const char usage[] =
    "usage: random-rules [OPTION]... FOLDER\n"
    "Writes each rule file to FOLDER/SEED, and leaves there those that show a fault.\n"
    "  --from SEED    the first seed (1)\n"
    "  --count N      how many files (100)\n"
    "  --cc COMMAND   hold the C that this compiles against the evaluator; any warning is a fault\n"
    "  --confirm CC   count a fault only if it shows with this compiler too\n"
    "  --odds         hold the solver against brute force\n"
    "  --best         hold best play against brute force\n"
    "  --lanes        hold trials in lanes against trials in the evaluator\n"
    "  --mutate       change a part of each file at random; then it may be refused, but nothing may crash\n"
    "  --reduce       cut each faulty file down to a small case\n"
    "  --thorough     fail unless the files reached each kind of fault, or each of the solver's shortcuts\n"
    "  --write        only write the files\n";

typedef struct {
    uint64_t from, count;
    const char *folder, *second_compiler;
    Charge charge;
    bool reduces, thorough, only_writes;
} Options;

static bool read_options(int argc, char **argv, Options *options) {
    static const struct option known[] = {
        {"from", required_argument, NULL, 'f'}, {"count", required_argument, NULL, 'n'},
        {"cc", required_argument, NULL, 'c'},   {"odds", no_argument, NULL, 'o'},
        {"reduce", no_argument, NULL, 'r'},     {"thorough", no_argument, NULL, 't'},
        {"write", no_argument, NULL, 'w'},      {"confirm", required_argument, NULL, 'C'},
        {"mutate", no_argument, NULL, 'm'},     {"lanes", no_argument, NULL, 'l'},
        {"best", no_argument, NULL, 'b'},       {0},
    };
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        switch (option) {
        case 'f': options->from = strtoull(optarg, NULL, 10); break;
        case 'n': options->count = strtoull(optarg, NULL, 10); break;
        case 'c': options->charge.compiler = optarg; break;
        case 'C': options->second_compiler = optarg; break;
        case 'o': options->charge.solves = true; break;
        case 'b': options->charge.plays_best = true; break;
        case 'l': options->charge.plays_in_lanes = true; break;
        case 'm': options->charge.is_mutant = true; break;
        case 'r': options->reduces = true; break;
        case 't': options->thorough = true; break;
        case 'w': options->only_writes = true; break;
        default: return false;
        }
    }
    options->folder = argv[optind];
    return optind + 1 == argc && !strchr(options->folder, '\'');
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static bool try_seed(const Options *options, uint64_t seed) {
    Arena arena = heap_arena();
    Charge charge = options->charge;
    charge.folder = arena_printf(&arena, "%s/%" PRIu64, options->folder, seed);
    mkdir(charge.folder, 0777);
    Files files =
        generate(&arena, seed, charge.solves || charge.plays_best || seed % 4 == 0 ? STYLE_COUNTABLE : STYLE_WILD);
    FOR_EACH(file, files) {
        bool mutates = charge.is_mutant && strcmp(file->path, RULE_FILE) == 0;
        const char *text = mutates ? mutate(&arena, file->bytes, (Luck){~seed}) : file->bytes;
        if (charge.plays_best && strcmp(file->path, RULE_FILE) == 0) text = with_more_choices(&arena, text);
        write_text(&arena, charge.folder, file->path, text, strlen(text));
    }

    const char *finding = options->only_writes ? NULL : try_rules(&arena, charge);
    if (finding && options->second_compiler) {
        Charge second = charge;
        second.compiler = options->second_compiler;
        finding = try_rules(&arena, second);
        charge.tally->unconfirmed += !finding;
    }
    if (finding && options->reduces) finding = reduce(&arena, charge, finding);
    if (finding) printf("%s/" RULE_FILE ": %s\n", charge.folder, finding);
    if (!finding && !options->only_writes) nftw(charge.folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    arena_free(&arena);
    return !finding;
}

/* False if something that the files should reach was not. */
static bool report_calls(const Tally *tally) {
    static const char *const endings[] = {"ended well",     "refused",          "bad argument",
                                          "out of range",   "division by zero", "list full",
                                          "too many steps", "bad dice",         "bad choice"};
    bool reached = tally->twins > 0;
    printf("calls in C and in the evaluator:");
    for (int i = 0; i < COUNT_OF(endings); i++) {
        printf("%s %" PRIu64 " %s", i ? "," : "", tally->calls[i], endings[i]);
        reached &= tally->calls[i] > 0;
    }
    printf("\n");
    return reached;
}

static bool report_odds(const Tally *tally) {
    printf("odds: %" PRIu64 " distributions (%" PRIu64 " of Markov chains) and %" PRIu64 " faults, from %" PRIu64
           " falls of the dice\n",
           tally->questions, tally->chains, tally->faulty_questions, tally->paths);
    bool reached = tally->chains > 0 && tally->faulty_questions > 0;
    printf("distributions by shortcut:");
    for (int i = 0; i < RULEC_SHORTCUT_COUNT; i++) {
        if (i == RULEC_SHORTCUT_ITERATED) continue; /* It takes more states than brute force can. */
        printf("%s %" PRIu64 " %s", i ? "," : "", tally->shortcuts[i], rulec_shortcut_name((rulec_shortcut)i));
        reached &= tally->shortcuts[i] > 0;
    }
    printf("\n");
    return reached;
}

int main(int argc, char **argv) {
    Options options = {.from = 1, .count = 100, .charge.seconds = 20};
    if (!read_options(argc, argv, &options)) {
        fputs(usage, stderr);
        return 2;
    }
    Tally *tally = mmap(NULL, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (tally == MAP_FAILED) return 2;
    options.charge.tally = tally;
    mkdir(options.folder, 0777);

    uint64_t failed = 0;
    for (uint64_t i = 0; i < options.count; i++) failed += !try_seed(&options, options.from + i);
    if (options.only_writes) return 0;

    bool reached = true;
    if (tally->twins > 0) printf("twins: %" PRIu64 " pairs of calls\n", tally->twins);
    if (tally->unconfirmed > 0)
        printf("unconfirmed: %" PRIu64 " files failed only with the first compiler\n", tally->unconfirmed);
    if (tally->refusals > 0) printf("mutants: %" PRIu64 " refused\n", tally->refusals);
    if (options.charge.compiler) reached &= report_calls(tally);
    if (options.charge.solves) reached &= report_odds(tally);
    if (options.charge.solves || options.charge.plays_in_lanes) {
        printf("lanes: %" PRIu64 " questions played, and %" PRIu64 " declined\n", tally->in_lanes, tally->not_in_lanes);
        reached &= tally->in_lanes > tally->not_in_lanes;
    }
    if (options.charge.plays_best) {
        printf("best play: %" PRIu64 " strategies\n", tally->strategies);
        reached &= tally->strategies > 0;
    }
    if (options.thorough && !reached) printf("a count above is 0, so the files are too tame\n");
    printf("%" PRIu64 " passed, %" PRIu64 " failed\n", options.count - failed, failed);
    return failed > 0 || (options.thorough && !reached);
}
