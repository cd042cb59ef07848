/* tuner.h: what the parts of the tuner share. Whatever gives false has failed the tuner's job. */
#ifndef COMPILER_TUNE_TUNER_H
#define COMPILER_TUNE_TUNER_H

#include "compiler/tune/search/search.h"
#include "compiler/tune/tune.h"

typedef struct {
    enum {
        CASE_SWEPT,   /* The question, with a value from each sweep. */
        CASE_EXAMPLE, /* All the aims of one example. */
        CASE_ROW,     /* The `require`s of a row, which have no aim but to pass. */
    } kind;
    const char *name;  /* Or "". */
    const char *entry; /* For a row. */
    int place;         /* Among the cases of the sweeps, or the examples. */
    rulec_words arguments, settings;
} Case;

typedef struct {
    Hosted *hosted;
    void **sites; /* Where each figure lies. */
} Copy;

/* The rules, checked with some settings. Figures that are not baked are written over for each trial. */
typedef struct {
    Arena arena;
    const char *key; /* The settings. */
    rulec_words settings;
    Copy plain, asked; /* The second has the question's expressions, if the service has asked for that. */
    Map aims;          /* The `expect` statements that are aims. */
    Map sights;        /* Of the code of each entry, by its name. */
    int uses;
    uint64_t last_used;
} Version;

enum { MOST_VERSIONS = 16 };

/* A mean that an example has asked for. */
typedef struct {
    const char *key;
    double value, reach;
    uint64_t work;
} KnownMean;

/* What belongs to one thread. */
typedef struct Worker {
    struct Tuner *tuner;
    Heap heap;
    Arena arena;
    Version versions[MOST_VERSIONS];
    uint64_t clock;

    rulec_hooks hooks;

    rulec_job job;
    Version *version; /* Those of the trial in hand. */
    const int *levels;
    uint64_t work, reports;

    Map means;                    /* Those that it has worked out, by their keys. */
    VECTOR(KnownMean *) unshared; /* Those of them that the tuner has not yet taken. */
    Map reasons;                  /* For failure, each kept once. */
} Worker;

typedef struct Tuner {
    rulec_job *job;
    Arena *arena;
    const TuneRequest *request;
    const TuneSystem *system;
    Tuning *tuning;
    const Hosted *base;

    Figure *figures;
    Dial *dials;
    int figure_count;
    int *today;
    Texts open; /* As in CompileOptions. It is empty if the rules do not check that way: then every figure is baked. */
    double low, high; /* The aim. */

    rulec_request question;
    rulec_report plan;  /* Only its sweeps are set. */
    rulec_words *swept; /* For each of them, its values as text. */
    VECTOR(Case) cases;
    VECTOR(Ints) scopes;
    Search *search;

    Worker *workers;
    int worker_count;
    Trial *trials; /* Those in hand. */
    int sharers;   /* The threads that are at work on them. */
    double done;
    bool has_read_today;
    Map means;           /* Those of all workers, which read this during a batch. */
    uint64_t check_work; /* What it takes to check the rules. */
    _Atomic bool is_stopped;
} Tuner;

/* ---- figures.c ---- */

/* Names the figures, and gives each its levels and its dial. */
bool read_figures(Tuner *tuner);
/* Where a figure of the rules lies in a program, or NULL. */
void *figure_site(rulec_job *job, const IrProgram *program, const Figure *figure);
/* Whether a value holds no pointer and no unit, so that its bytes serve in any copy of the rules. */
bool is_plain_figure(const Type *type);

/* Whether `PATH=VALUE` has this path. */
bool assigns_to(const char *assignment, const char *path);

/* ---- levels.c ---- */

/* `today` is its value, or NULL. */
bool read_levels(Tuner *tuner, Figure *figure, const char *values, const void *today, Dial *dial);
bool is_relative_range(const char *values);

/* ---- aims.c ---- */

bool read_aim(Tuner *tuner);
double miss_of(const Tuner *tuner, double value);
/* Adds an example's `expect`s that depend on a `probability` or `mean`. */
void find_aims(Arena *arena, const IrFunction *example, Map *aims);

/* ---- sight.c ---- */

/* The figures that something may read, whatever their values. */
typedef struct {
    Arena *arena;
    const Tuner *tuner;
    const IrProgram *program;
    bool *reads;      /* For each figure. */
    bool *copies;     /* It reads a copy that was made while the rules were checked. */
    bool is_checking; /* What is in hand was run while the rules were checked. */
    Map seen;
    VECTOR(const IrFunction *) unseen;
} Sight;

/* It starts with what all of a program depends on. */
Sight sight_new(Arena *arena, const Tuner *tuner, const IrProgram *program);
/* One that starts with all that another has seen. */
Sight sight_branch(Arena *arena, const Sight *from);
/* As if it had every value of the type. `is_copy` is as for `copies`. */
void see_type(Sight *sight, const Type *type, bool is_copy);
void see_function(Sight *sight, const IrFunction *function);
void see_arguments(Sight *sight, const Type *frame, int count, const void *value);

/* ---- cases.c ---- */

bool lay_out_sweeps(Tuner *tuner, const rulec_entry *entry);
/* Has the service look the question over, and says in the tuning what it measures. */
bool check_question(Tuner *tuner);
/* Lists the cases and their scopes, and marks the figures that are baked. */
bool list_cases(Tuner *tuner);
/* The arguments, or else the settings, that a case of the sweeps adds to the question. */
rulec_words swept_words(Tuner *tuner, size_t place, bool are_arguments);

/* ---- versions.c ---- */

void start_workers(Tuner *tuner);
void end_workers(Tuner *tuner);
/* Puts side by side the trials that need one version. Gives about the work of making those. */
uint64_t group_by_version(const Tuner *tuner, Trial *trials, int count);
/* The job's host is the worker's copy of the rules at the setting. It has already failed if they do not check. */
typedef void TrialWork(Worker *worker, rulec_job *job, void *user);
/* Does work with a job of its own, on the worker's heap. False if that ran out. */
bool with_trial(Worker *worker, const Case *about, const int *levels, TrialWork *work, void *user);

/* ---- trials.c ---- */

/* The question that the service is asked, for a case at a setting. */
rulec_request request_for(const Tuner *tuner, rulec_job *job, const Case *about, const int *levels);
/* Sets the value and reach of a reading to those of the mean that the service gives. */
bool ask_for_mean(Worker *worker, rulec_job *job, const rulec_request *request, Reading *reading);
/* Fails the job with why a case has no answer. */
bool blame_case(Tuner *tuner, int place, const Reading *reading);
/* The `measure` of the tuner's Problem. */
bool measure_trials(void *tuner, Trial *trials, int count, double done);

/* ---- examples.c ---- */

/* Runs an example in the worker's version, adding its aims to the reading and to any standing, which is the tuner's
 * own. Says whether its other `expect`s hold. */
bool read_example(Worker *worker, rulec_job *job, int place, Reading *reading, Standing *standing);

/* Between batches, lets all workers see the means that each has worked out. Gives the work of those that are new. */
uint64_t share_means(Tuner *tuner);

/* ---- findings.c ---- */

/* Every case must have been read at the setting. */
Standing standing_at(Tuner *tuner, const int *levels);
/* `here` is the standing of the best setting. */
void find_pulls(Tuner *tuner, const Standing *here);
void find_broken_examples(Tuner *tuner);
bool rank_steps(Tuner *tuner);

#endif
