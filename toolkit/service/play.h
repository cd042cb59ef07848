/* play.h: one call of an entry, with seeded or scripted dice, and a record of what happened. */
#ifndef RULEC_SERVICE_PLAY_H
#define RULEC_SERVICE_PLAY_H

#include "toolkit/service/explain.h"
#include "toolkit/service/request.h"
#include "toolkit/service/watch.h"

/* What a call needs to know to go on. Unless the request's `caller` answers at once, the answer is added to the script,
 * and it is all played again. */
typedef struct rulec_prompt {
    int32_t sides; /* Of a die; 0 for a choice. */
    bool fudge;
    const char *text; /* NULL for a plain die. The options of a symbol die are its faces. */
    rulec_words options, options_json;
    int32_t standing;
    const char *by; /* Who chooses, or NULL. */
    bool is_secret;
    const struct rulec_advice *advice; /* For each option, where the side has an aim; else NULL. */
    const char *worths;                /* The same in words, or NULL. */
    int32_t best;                      /* Then, the place of the option that best play takes. */
    bool numeric;                      /* The options are numbers, so a number cannot stand for a place among them. */
} rulec_prompt;

typedef struct rulec_play {
    const rulec_entry *entry;
    const void *before; /* The frame with the arguments. NULL if the call never started. */
    void *after;
    const rulec_prompt *prompt; /* Where the call stopped to ask; NULL if it ended. */

    /* Only as far as the request wants them. */
    Buffer dice;  /* `3,5,1` */
    Buffer faces; /* `"hit",5,"blank"` */
    int32_t dice_count;
    bool has_symbols;
    rulec_words choices, choices_json, notes;
    Buffer events; /* The items of a JSON array. */
    rulec_account *account;
    rulec_watch *watch;
    uint64_t playouts; /* For each choice, if best play was an estimate; else 0. */
    bool cut_short;    /* There were too many events to keep. */
} rulec_play;

/* After a fault too, `play` holds what happened up to it. */
bool rulec_run(rulec_job *job, const rulec_request *request, rulec_play *play);

/* The `var` parameters and the result, as members of a JSON object. */
void rulec_outcome_members(Buffer *out, const rulec_play *play);
/* The seed, dice and choices, and the events if they were wanted, likewise. */
void rulec_trace_members(Buffer *out, const rulec_request *request, rulec_play *play);

#endif
