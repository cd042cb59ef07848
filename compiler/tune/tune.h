/* tune.h: finds the figures with which rules come nearest to a designer's aims.
 *
 *   figures.c  reads what is to be varied, and levels.c over which values
 *   aims.c     reads what is wanted
 *   cases.c    lists the cases, each with the figures that it reads, as sight.c finds them
 *   search/    chooses which cases to work out at which settings
 *   trials.c   works them out, in the copies of the rules that versions.c keeps; examples.c does so for examples
 *   findings.c says what came of it, for json.c and overlay.c to write
 *
 * It is part of the library, so its caller supplies threads, progress and the toolkit's service. */
#ifndef COMPILER_TUNE_TUNE_H
#define COMPILER_TUNE_TUNE_H

#include "compiler/host/host.h"
#include "toolkit/service/report.h"
#include "toolkit/service/request.h"

enum { TUNE_USUAL_EFFORT = 20, TUNE_MOST_FIGURES = 1000 };

typedef struct {
    /* As for `odds`, or with trials for `sim`. With no name, the aims are those of the rules' examples. */
    rulec_request question;
    rulec_words varied; /* Each `FIGURE=VALUES`. */
    const char *aim;    /* With a name and no aim, steps are ranked. */
    uint64_t effort;    /* The work allowed, in about seconds of one core. */
} TuneRequest;

typedef struct {
    /* `rulec_work_out_cases`. It can start threads, so the library does not name it. */
    bool (*study)(rulec_job *job, const rulec_request *request, rulec_report *report);
    /* Optional: `rulec_parallel`, for so many threads. They share the rules' CompilerFiles. */
    void (*parallel)(int32_t threads, size_t count, bool (*work)(void *user, size_t item, int32_t worker), void *user);
    int32_t threads;
    /* Optional. The caller's own thread is told the share of the effort that is spent, or 0. False stops the search. */
    bool (*progress)(double done);
} TuneSystem;

/* ---- Figures ---- */

typedef struct {
    const char *text;  /* As `--set` or an argument takes it. NULL for today's, where that is no one value. */
    const char *json;  /* Or NULL. */
    const void *value; /* NULL for one that is read from a file, or has no text. */
} Level;

typedef struct {
    enum { OF_ARGUMENT, OF_CONSTANT, OF_ROW } kind;
    const char *name;  /* As it is shown. */
    const char *path;  /* As `--set` or an argument takes it, spelt in one way. */
    const char *owner; /* The constant, or the roster's type. */
    int row;
    const char *part;  /* The path within the row or constant, or "". */
    bool has_odd_name; /* `--set` could not tell where the name of its row ends. */
    const Type *type;

    VECTOR(Level) levels; /* Those that may be chosen; and then today's, if it is not among them. */
    int count, today;
    bool is_given; /* False for an argument that has no value today. Its first level stands in. */
    bool is_read;  /* By some case. */
    /* Its value is used while the rules are checked, so that they must be checked again for each. Any other is just
     * written over. */
    bool is_baked;
} Figure;

/* ---- What is found ---- */

/* One aim at one setting: a case of the sweeps, or an `expect`. */
typedef struct {
    const char *name;
    const char *members; /* That name it in JSON. */
    double value, miss;
    bool is_chance, is_known;
} Finding;

typedef struct {
    VECTOR(Finding) findings;
    double miss;  /* The root of the mean square; NaN if some case has no answer. */
    double reach; /* Of the widest 95% interval. */
} Standing;

/* A move of one figure that would help one aim, but hurt another more. */
typedef struct {
    int figure, level;
    Finding helped, hurt;
    double gain;
} Pull;

/* What a move of one figure from today's does to the mean. */
typedef struct {
    int figure, level;
    double change;
    int cases; /* That it is the mean over. */
} Step;

typedef struct {
    const char *title, *measure; /* `match_up: b=guards`, `mean of result` */
    bool is_chance;
    uint64_t trials, seed;
    const Figure *figures;
    int figure_count;
    int left_out; /* Cases that have no answer today. */
    bool is_stopped;

    VECTOR(Step) steps; /* Largest first, if there was no aim. Nothing below is then set. */

    const int *levels; /* For each figure. NULL if there was no aim. */
    bool is_proved;
    Standing before, after;
    bool is_confirmed;     /* Those two were simulated on a seed that the search did not use. */
    double searched_miss;  /* On the one that it did. */
    VECTOR(Pull) pulls;    /* Largest gain first. */
    Texts broken;          /* The examples that pass today, aims aside, and would fail. */
    const char *ruled_out; /* Why the first setting that failed did so, or NULL. */
} Tuning;

/* The job's host is one from `host_new`, with examples if the question has no name. The tuning lives in its workspace.
 * A lack of memory fails the job. */
bool tune(rulec_job *job, const TuneRequest *request, const TuneSystem *system, Tuning *tuning);

/* What a finding of `after` was before, or NaN. */
double tuning_old_value(const Tuning *tuning, int finding);

/* As the members of a JSON object. */
void tuning_members(Buffer *out, const Tuning *tuning);

/* A file for `--with`, which is checked to give the figures. NULL fails the job. */
const char *tuning_overlay(rulec_job *job, const Tuning *tuning);
/* Whether a text is such a file, and nobody has edited it. */
bool tuning_is_unedited(Arena *arena, const char *text);

#endif
