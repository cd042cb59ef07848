/* rulec.h: what every generated library shares: values, the context of a call, and the description of a ruleset.
 * Freestanding C99. Nothing here allocates, keeps global state or does I/O. */
#ifndef RULEC_H
#define RULEC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Generated code refuses to compile against a runtime with another number. */
#define RULEC_INTERFACE 2

/* ---- Values ---- */

/* An exact fraction in lowest terms, with a denominator above zero. */
typedef struct rulec_number {
    int64_t numerator, denominator;
} rulec_number;

/* Dice notation as data. A plain number has only a bonus. */
typedef struct rulec_dice {
    int32_t count, sides, bonus;
    int32_t dropped; /* Dice left out of the sum: the lowest if positive (4d6kh3 has 1), the highest if negative. */
    bool explodes;
    bool fudge; /* Three sides, read as -1, 0 and 1. */
} rulec_dice;

/* A `text`: UTF-8, where NULL is as "". Rules never make one, so each in a result is a constant or an argument's. */
typedef const char *rulec_string;

/* Axial coordinates. */
typedef struct rulec_hex {
    int32_t q, r;
} rulec_hex;

/* How a map is printed. The lowest two bits are one of these. Any others are private, and say how it is numbered. */
typedef int32_t rulec_layout;
enum { RULEC_ODD_R, RULEC_EVEN_R, RULEC_ODD_Q, RULEC_EVEN_Q };

/* A map(T): a view of cells in reading order, which the rules never change. */
typedef struct rulec_board {
    const void *cells;
    int32_t columns, rows;
    size_t stride;         /* Bytes from one cell to the next, so a cell may be a member of a larger struct. */
    const uint8_t *absent; /* A byte a cell, set where it is off the board; NULL for a full rectangle. */
} rulec_board;

/* A hexside. `a` is the lesser hex, by r and then q. */
typedef struct rulec_edge {
    rulec_hex a, b;
} rulec_edge;

/* An edges(T): hexsides ascending by `a` and then `b`, and an array with the value of each. */
typedef struct rulec_edges {
    const rulec_edge *sides;
    const void *values;
    int32_t count;
} rulec_edges;

/* The shape of every list(T). A capacity of 0 marks items that are borrowed, and so never written to. */
typedef struct rulec_list {
    void *items;
    int32_t count, capacity;
} rulec_list;

/* ---- Types ---- */

typedef enum rulec_kind {
    RULEC_BOOL,     /* bool */
    RULEC_INT,      /* int32_t */
    RULEC_NUMBER,   /* rulec_number */
    RULEC_DICE,     /* rulec_dice */
    RULEC_HEX,      /* rulec_hex */
    RULEC_ENUM,     /* The value's place from 0, in an unsigned integer of `size` bytes. */
    RULEC_RECORD,   /* A struct of `fields`. A unit has a `key`; its first field is `name` and its last `tags`. */
    RULEC_SET,      /* struct { uint32_t bits[(key->count + 31) / 32]; int32_t values[key->slot_count]; fields } */
    RULEC_LIST,     /* rulec_list */
    RULEC_BOUNDED,  /* struct { int32_t count; T items[N]; } */
    RULEC_PER,      /* struct { T items[key->count]; } */
    RULEC_OPTIONAL, /* struct { bool present; T value; } */
    RULEC_MAP,      /* rulec_board */
    RULEC_EDGES,    /* rulec_edges */
    RULEC_TEXT      /* rulec_string */
} rulec_kind;

typedef struct rulec_type rulec_type;

/* A field of a record, or a parameter. */
typedef struct rulec_field {
    const char *name;
    const rulec_type *type;
    size_t offset;
    const void *initial; /* Its default value, or NULL. */
    const char *doc;     /* The comment above it in the rule file, or NULL. */
    bool changes;        /* A `var` parameter. */
} rulec_field;

/* A type, and how its values lie in memory. Padding, unused items and the value of `nothing` hold no meaning. */
struct rulec_type {
    rulec_kind kind;
    const char *name; /* As written in rules: `Troop`, `1..6`, `list(Troop, 4)`. */
    const char *doc;
    size_t size, align;

    int32_t low, high; /* The bounds of an int. */
    bool clamps;       /* The int is a track. */

    int32_t count; /* Values of an enum, fields of a record (also of dice or a hex), or the N of a bounded list. */
    const rulec_field *fields;

    const rulec_type *key;  /* The enum of a set or per, or the names of a unit's rows. */
    const rulec_type *item; /* The T of a list, per, optional, map or edges; the record of an enum's attributes. */
    /* Where the items of a bounded list, or the value of an optional, begin. A unit that rules list has an int32_t
     * here, after its fields, which only messages read: its ordinal among those of its name in a list, or 0. */
    size_t offset;
    const void *rows; /* A unit's roster, or an enum's attributes: an array with a record for each name. */

    const char *const *labels; /* An enum's values, as they were written. */
    /* The next two are NULL for the rows of a table, which are never looked up by label. */
    const char *const *folded; /* The same in the form that matching compares: `No Dachi` is `no_dachi`. */
    const int32_t *sorted;     /* The values, in `strcmp` order of `folded`. */
    /* A tag whose value is one plain int keeps it in a set's `values`. Any other with values has a field of the set: a
     * bounded list of its instances, each a record of the values. Their first enum, if any, is the label, by which they
     * ascend. The list is empty just when the tag is absent. In `Tag` this gives each tag's place among the `values`,
     * and in `set(Tag)` its place among the `fields`; or -1. It is NULL where no tag has such a place. */
    const int32_t *slots;
    int32_t slot_count;
    const char *const *titles; /* What messages call the rows of a roster that has a `key` beside its names; or NULL. */
};

/* ---- Faults, choices and the trace ---- */

typedef enum rulec_status {
    RULEC_OK,
    RULEC_REFUSED,          /* A `require` failed: the action is illegal. */
    RULEC_BAD_ARGUMENT,     /* The caller passed a value that its type does not allow. */
    RULEC_OUT_OF_RANGE,     /* Overflow, a value outside its bounds, a bad index, a hex off the board. */
    RULEC_DIVISION_BY_ZERO, /* Also `mod 0`. */
    RULEC_LIST_FULL,
    RULEC_TOO_MANY_STEPS,
    RULEC_BAD_DICE,   /* The host's dice gave no face, or one that the die lacks. */
    RULEC_BAD_CHOICE, /* An answer, or a default, that is no option. */
    RULEC_NO_MEMORY,  /* Scratch memory ran out, or odds passed their memory limit. */
    RULEC_ENDLESS,    /* Odds: a loop may never end, or there is no exact answer since the outcomes have none. */
    RULEC_STOPPED     /* A progress callback asked to stop. */
} rulec_status;

/* A place in a rule file. */
typedef struct rulec_place {
    const char *file;
    int32_t line, column;
} rulec_place;

typedef struct rulec_fault {
    rulec_status status;
    rulec_place place;
    char message[512]; /* UTF-8, with the values at fault. */
} rulec_fault;

/* What an event's `text` and `values` hold is given for each kind. */
typedef enum rulec_event_kind {
    RULEC_EVENT_ENTER,    /* A resolver, formula or modifier starts. Its name; its arguments. */
    RULEC_EVENT_LEAVE,    /* It ends. Its name; its result, if any. */
    RULEC_EVENT_DIE,      /* One die falls. No text; its sides, and its face (-1 to 1 for dF). */
    RULEC_EVENT_ROLL,     /* The dice since the last roll are summed. No text; the `dice`, and the total. */
    RULEC_EVENT_ADD,      /* A line of a modifier applies. Its label; the signed amount. */
    RULEC_EVENT_MULTIPLY, /* Likewise; the factor. */
    RULEC_EVENT_AT_LEAST, /* Likewise; the limit. */
    RULEC_EVENT_AT_MOST,  /* Likewise; the limit. */
    RULEC_EVENT_IGNORE,   /* An `ignore` line applies. The label switched off; no values. */
    RULEC_EVENT_ROW,      /* A table is read. Its name; each key, then the row (labelled by its keys), the result. */
    RULEC_EVENT_ROUND,    /* `floor`, `ceil`, `trunc` or `round`; the value, the step, the result. */
    RULEC_EVENT_SET,      /* A variable gets a value. The place as written; the value before (if it had one), after. */
    RULEC_EVENT_NOTE,     /* A message, where each `{}` stands for the next value, and `{{` and `}}` for braces. */
    RULEC_EVENT_CHOICE,   /* A choice was made. Its prompt, as for a note; the prompt's values, then the answer. */
    RULEC_EVENT_CALL,     /* Something is about to be called from this place. No values; no text, or as below. */
    RULEC_EVENT_FACES     /* The next die picks a symbol or a card. What it is picked from, as written; that list. */
} rulec_event_kind;

/* The texts of the two such events that stand round the working of a choice's default, and call nothing. */
#define RULEC_DEFAULT_STARTS "default"
#define RULEC_DEFAULT_ENDS "end of default"

typedef struct rulec_value {
    const rulec_type *type;
    const void *data;
} rulec_value;

/* An event, and all that it points to, lasts only as long as the callback. But a `var` argument in RULEC_EVENT_ENTER is
 * the variable itself, and lasts until that call ends. */
typedef struct rulec_event {
    rulec_event_kind kind;
    rulec_place place;
    const char *text;
    const rulec_value *values;
    int32_t count;
    rulec_value by; /* Of a choice, as in rulec_choice. */
    bool secret;
} rulec_event;

typedef struct rulec_choice {
    rulec_event prompt; /* A note. */
    const rulec_type *type;
    const void *options; /* An array of `count` values of `type`. */
    int32_t count;
    int32_t standing; /* The place of the default among the options, from 0. */
    rulec_value by;   /* Who chooses: an enum. Its `type` is NULL if the rules do not say. */
    bool secret;      /* The other side must not learn the answer until it has made its own next choice. */
} rulec_choice;

/* Private: how a strategy from rulec_best.h learns the situation of each choice. */
typedef struct rulec_watcher {
    void (*see)(struct rulec_watcher *watcher, int32_t mark, const rulec_value *values, int32_t count);
} rulec_watcher;

/* ---- The context of a call ---- */

#define RULEC_STEP_LIMIT 10000000

/* Bytes of scratch memory that are enough for any one search of a board, and for the list that it gives. A search
 * that visits only part of the board needs only as much as a board of twice that part's width and height. */
#define RULEC_SEARCH_SCRATCH(columns, rows) ((size_t)((columns) + 2) * (size_t)((rows) + 2) * 56 + 4096)

/* The caller owns a context, and uses it on one thread at a time. Each callback may be NULL. One that fails may
 * first write why to `fault.message`. */
typedef struct rulec_context {
    uint64_t generator[4];

    /* Gives a face from 1 to `sides` in place of the generator. Anything else is a fault. */
    int32_t (*roll)(struct rulec_context *context, int32_t sides, bool fudge);
    /* Gives the place of an option, from 0, in place of the default. Anything else is a fault. */
    int32_t (*choose)(struct rulec_context *context, const rulec_choice *choice);
    void (*trace)(struct rulec_context *context, const rulec_event *event);
    void *user;

    uint64_t step_limit; /* For each call. */
    uint64_t steps;      /* Private to the call that is running. */

    /* Memory for searches and for each list(T). A call leaves in it only the lists that it gives back; set
     * `scratch_used` to 0 when those are no longer wanted. */
    void *scratch;
    size_t scratch_size, scratch_used;

    rulec_fault fault;      /* Why the last call failed. */
    rulec_watcher *watcher; /* Private. */
} rulec_context;

/* Readies a context: seeded, with the usual step limit, no callbacks and no scratch memory. */
static inline void rulec_start(rulec_context *context, uint64_t seed);
/* Restarts the generator, and changes nothing else. */
static inline void rulec_seed(rulec_context *context, uint64_t seed);

/* ---- The description of a ruleset ---- */

typedef enum rulec_entry_kind { RULEC_RESOLVER, RULEC_FORMULA, RULEC_MODIFIER, RULEC_TABLE } rulec_entry_kind;

/* Something that can be called. */
typedef struct rulec_entry {
    const char *name, *doc;
    rulec_entry_kind kind;
    rulec_place place;
    /* A record of the parameters and then, if there is one more field, the `result`. */
    const rulec_type *frame;
    int32_t parameter_count;
    bool rolls, chooses;
    /* Checks the arguments in `frame` and runs. Only on success does it write the result and `var` parameters. */
    rulec_status (*call)(rulec_context *context, const struct rulec_entry *entry, void *frame);
    const void *data; /* Private to `call`. */
    /* The constant maps and edges that it reads, each with its value as `initial`. */
    const rulec_field *boards;
    int32_t board_count;
    int32_t played, seen; /* Above 0 if `players play` or `players see` it, and ascending in the order written. */
} rulec_entry;

typedef struct rulec_ruleset {
    const char *name, *doc;
    const char *hash; /* Changes whenever the rules or their data do. */
    rulec_layout layout;
    const rulec_type *const *types; /* The declared tracks, enums, records and units. */
    int32_t type_count;
    const rulec_entry *entries;
    int32_t entry_count;
    const struct rulec_alphabet *alphabet; /* Private: how its names match beyond ASCII. */
} rulec_ruleset;

/* ---- Definitions ---- */

/* The generator's words are the first four outputs of SplitMix64. */
static inline void rulec_seed(rulec_context *context, uint64_t seed) {
    for (int i = 0; i < 4; i++) {
        seed += UINT64_C(0x9e3779b97f4a7c15);
        uint64_t bits = (seed ^ (seed >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
        bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
        context->generator[i] = bits ^ (bits >> 31);
    }
}

static inline void rulec_start(rulec_context *context, uint64_t seed) {
    for (size_t i = 0; i < sizeof *context; i++) ((unsigned char *)context)[i] = 0;
    context->step_limit = RULEC_STEP_LIMIT;
    rulec_seed(context, seed);
}

#ifdef __cplusplus
}
#endif
#endif
