/* saved.h: a paused run, as text. A run is the same whenever it has the same seed, dice and choices, so what is saved
 * is a request as for `serve`, with the answers so far and the hash of the rules. */
#ifndef RULEC_EXCHANGE_SAVED_H
#define RULEC_EXCHANGE_SAVED_H

#include "toolkit/service/answer.h"

/* `object` is the request that was answered. */
const char *rulec_save_run(rulec_job *job, const rulec_json *object, const rulec_answering *answering);
/* The request that plays it again, or NULL. */
const rulec_json *rulec_open_saved_run(rulec_job *job, const char *text, const rulec_entry *entry);

#endif
