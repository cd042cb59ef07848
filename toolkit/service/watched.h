/* watched.h: what watch.c finds, and watch_json.c writes. Each Buffer here holds an array. */
#ifndef RULEC_SERVICE_WATCHED_H
#define RULEC_SERVICE_WATCHED_H

#include "toolkit/service/watch.h"

#define WATCHED_ITEMS(Item, buffer) ((Item *)(void *)(buffer).text)
#define WATCHED_COUNT(Item, buffer) ((int32_t)((buffer).length / sizeof(Item)))

/* A piece, or a figure. */
typedef struct {
    const char *name;
    const char *group; /* The argument that a piece came in, or the part of one. NULL for a figure. */
    const rulec_type *type;
    const void *value; /* A piece as it now is, or NULL if it has gone. For a figure, its JSON. */
    int32_t change;    /* The place of its latest, or -1. */
    bool is_marked;
    const void *prior; /* While a variable is looked at: the piece as it last was there, or NULL. */
    bool is_met;       /* Likewise: it has been found there again. */
} Watched;

typedef struct {
    int32_t watched;
    int32_t notes; /* How many had been said by then; -1 before the call. */
    const void *value, *former;
} WatchedChange;

/* A `var` argument of a call that is under way. */
typedef struct {
    const char *name;
    rulec_value value;
    int32_t depth;
    bool shows_tracks;
    Buffer sightings;
} WatchedVariable;

enum { MOST_WATCHED_VARIABLES = 128, WATCHED_CALLEES = 251 };

struct rulec_watch {
    rulec_job *job;
    Buffer watched, changes;
    Buffer answers, question; /* JSON: the items of an array, and the members of an object. */

    int32_t notes, depth;
    WatchedVariable variables[MOST_WATCHED_VARIABLES];
    int32_t variable_count;
    struct {
        const char *name;
        const rulec_entry *entry;
    } callees[WATCHED_CALLEES];
    Buffer path, json, sightings, moved; /* Used again at each look. */
};

#endif
