/* watch.h: follows the pieces and figures of a call as it runs, so that a page can show the table at any line of the
 * log.
 *
 * A piece is a unit among the arguments, alone or in a list. Rules copy their armies freely, so each piece is given a
 * mark, which goes wherever it is copied. Whatever a resolver takes as `var` is then looked at before each note and
 * choice, and the copy of a piece that changed last is taken to be the piece. A figure is anything else in a `var`
 * argument, or a track in a record that is being played on. */
#ifndef RULEC_SERVICE_WATCH_H
#define RULEC_SERVICE_WATCH_H

#include "toolkit/service/job.h"

typedef struct rulec_watch rulec_watch;

/* Marks the pieces in the frame that is about to be called, which has its ordinals. NULL if memory runs out. */
rulec_watch *rulec_watch_start(rulec_job *job, const rulec_entry *entry, void *frame);

/* For each call that starts or ends, and each note that is kept. */
void rulec_watch_event(rulec_watch *watch, const rulec_event *event);
/* A choice was made, with this answer as a prompt shows it. */
void rulec_watch_answer(rulec_watch *watch, const rulec_choice *choice, const char *answer);
/* The call is stopping, to ask this. */
void rulec_watch_question(rulec_watch *watch, const rulec_choice *choice);

/* As the member `watch` of a JSON object, once the call is over. */
void rulec_watch_member(Buffer *out, const rulec_watch *watch);

#endif
