/* answer.h: the protocol of `serve`: a JSON request in, and a line of JSON out. */
#ifndef RULEC_SERVICE_ANSWER_H
#define RULEC_SERVICE_ANSWER_H

#include "toolkit/service/play.h"
#include "toolkit/service/report.h"

/* One request, as it is answered. Its maker sets the first two, and leaves the rest zero. */
typedef struct rulec_answering {
    uint64_t seed; /* It serves if the request gives none. */
    rulec_caller *caller;

    rulec_request request;
    rulec_play play;     /* Of `run`. */
    rulec_report report; /* Of `odds` or `sim`. */
} rulec_answering;

/* Each adds members to a JSON object. */
void rulec_answer_members(Buffer *out, const rulec_json *object, rulec_answering *answering);
void rulec_question_members(Buffer *out, const rulec_prompt *prompt);
void rulec_error_members(Buffer *out, const rulec_job *failed);

/* As `rulec_answer`, with the `seed` that serves if the request gives none. A request that is NULL was unreadable. */
char *rulec_answer_seeded(const rulec_host *host, const char *request, uint64_t seed);

#endif
