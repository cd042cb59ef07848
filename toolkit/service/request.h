/* request.h: what is asked of the host, whether it came from a command line or as JSON; and its arguments as values. */
#ifndef RULEC_SERVICE_REQUEST_H
#define RULEC_SERVICE_REQUEST_H

#include "toolkit/service/job.h"
#include "toolkit/text/read.h"

/* Reads a value from the file at `path`. On failure it fails the job, or writes the reader's message. */
typedef bool (*rulec_sheet_loader)(rulec_job *job, rulec_reader *reader, const char *path, const rulec_type *type,
                                   void *value);

#define RULEC_MOST_TRIALS UINT64_C(1000000000000000)
#define RULEC_MOST_CASES 100000
#define RULEC_MOST_THREADS 1024
#define RULEC_MOST_DEPTH 1000

struct rulec_prompt;

/* A program that waits on a request, and is called back on its own thread. */
typedef struct rulec_caller {
    /* The answer where a script has run out, or NULL to stop there. Questions are numbered from 0, and a call that
     * starts again asks the same ones again. */
    const rulec_json *(*answer)(struct rulec_caller *caller, const struct rulec_prompt *prompt, int32_t number);
    /* Asked now and then. False stops the work. */
    bool (*goes_on)(struct rulec_caller *caller);
} rulec_caller;

typedef struct rulec_request {
    const char *name;
    const char *title;             /* What to call it, if not by its name. */
    rulec_words assignments;       /* Each `PATH=VALUE`. They win over `arguments`. */
    const rulec_json *arguments;   /* An object, or NULL. */
    bool is_state;                 /* `arguments` is a saved outcome, which may hold more than this entry takes. */
    rulec_words settings;          /* What `--set` has changed in the rules, each as `NAME=VALUE`. */
    rulec_sheet_loader load_sheet; /* Unless the hooks have a better. With NULL, no file is read. */
    uint64_t seed, step_limit;
    rulec_caller *caller; /* Or NULL. */

    /* For best play. Without `best`, the defaults stand. */
    const char *best, *as, *against;
    rulec_words without;
    uint64_t playouts; /* For each choice, where the game is too large to solve; 0 for the usual. */
    bool wants_charts;
    bool needs_outcomes;         /* Even with `mean`, as a plot does. */
    bool compares_play;          /* With the defaults, and option by option. */
    bool asks_with_advice;       /* Where it `asks_choices`, it asks the sides that play their best too. */
    struct rulec_player *player; /* For runs that share one; else NULL. */

    /* For run. */
    const rulec_json *dice, *choices; /* Arrays, or NULL. */
    bool asks_choices, asks_dice;     /* Stop where the script ends, with a question. */
    bool explains, lists_events, keeps_notes, keeps_dice, watches;
    uint64_t depth; /* The last level of the explanation, or 0 for all. */

    /* For odds and sim. */
    rulec_words of, given, sweeps;
    bool mean, fractions, plain;
    uint64_t top;    /* How many cases to list, highest mean first; 0 for all, as they come. */
    uint64_t trials; /* 0 for exact odds. */
    double within;   /* In place of `trials`: how far each interval may reach to either side. */
    bool is_within_percent;
    uint64_t memory_limit;
    int32_t threads, shard, shard_count;
    /*
     * Told now and then of the share that is done. Where the whole is unknown, it is told of the share of the allowed
     * work that is spent, as a negative number. False stops the work.
     */
    bool (*progress)(double done);
} rulec_request;

/* Reads a whole number from `least` to `most`, such as `1000000`, `1,000,000` or `1e6`, which `what` is to take. */
bool rulec_read_count(rulec_job *job, const char *text, const char *what, uint64_t least, uint64_t most,
                      uint64_t *count);

/* The entry of this name, or NULL. */
const rulec_entry *rulec_entry_named(const rulec_ruleset *ruleset, const char *name);
/* The same among the job's rules, where there must be one. */
const rulec_entry *rulec_find_entry(rulec_job *job, const char *name);
/* The result in an entry's frame, or NULL. */
const rulec_field *rulec_result_of(const rulec_entry *entry);
/* ` a=VALUE [sky=VALUE]` */
void rulec_say_usage(Buffer *out, const rulec_entry *entry);
/* The parameter with which a path such as `a.armor.head` starts, or NULL. */
const rulec_field *rulec_parameter_at(const rulec_entry *entry, const char *path);
/* The part of a frame at a path. Where it lies in a list or an optional, its `offset` is RULEC_NO_OFFSET.
 * Its `type` is NULL if there is no such part. */
rulec_field rulec_part_at(rulec_job *job, const rulec_entry *entry, const char *path);
#define RULEC_NO_OFFSET SIZE_MAX
/* Hints at what was meant by a path that leads to no part of the first `field_count` fields of the frame. */
bool rulec_hint_at_part(rulec_job *job, const rulec_entry *entry, const char *path, int32_t field_count);

/* Reads JSON as `run --json` writes it, in which any value may also be a string as on the command line. */
bool rulec_read_json(rulec_job *job, const rulec_json *json, const rulec_type *type, void *value);
/* Readies a list or per for so many items, if it may have as many. */
bool rulec_make_room_for_items(rulec_job *job, const rulec_type *type, int32_t count, void *value);
/* Likewise a full board. It gives room for the flags of absent cells, or NULL. */
uint8_t *rulec_make_room_for_cells(rulec_job *job, const rulec_type *type, int32_t columns, int32_t rows,
                                   rulec_board *board);
/* A `text` with just these characters. */
bool rulec_take_text(rulec_job *job, const char *text, rulec_string *value);
/* Adds the members of `other`, unless the two give a tag different values. */
bool rulec_join_sets(rulec_job *job, const rulec_type *type, const void *other, void *set);
bool rulec_read_text(rulec_job *job, const char *text, const rulec_type *type, void *value);
/* Whether such an argument would be read from a file. */
bool rulec_is_file_name(rulec_job *job, const char *text, const rulec_type *type);

/* Whether a key of a saved state is one that `run --json` adds to the `var` parameters. */
bool rulec_is_written_by_run(const char *key);
/* Fails if a key of a saved state names no parameter, but may have been meant for one; or if it holds
 * its own value of a roster's figure that the request sets or sweeps. */
bool rulec_check_state(rulec_job *job, const rulec_request *request, const rulec_entry *entry,
                       const rulec_assignment *assignments, int32_t count);

/* A new frame with the request's arguments and `more` assignments, or NULL. */
void *rulec_read_arguments(rulec_job *job, const rulec_request *request, const rulec_entry *entry, rulec_words more);

#endif
