/* words.h: values as the 32-bit words that bindings send and receive. docs/bindings.md has the table of their forms. */
#ifndef RULEC_EXCHANGE_WORDS_H
#define RULEC_EXCHANGE_WORDS_H

#include "toolkit/rulec_exchange.h"
#include "toolkit/service/job.h"

void rulec_put_word(Buffer *out, int32_t word);
void rulec_put_value(Buffer *out, const rulec_type *type, const void *value);

/* What is left of a request. Each function that takes from it fails the job if it finds something else. */
typedef struct rulec_intake {
    rulec_job *job;
    const int32_t *next, *end;
} rulec_intake;

int32_t rulec_take_word(rulec_intake *in);
/* As UTF-8; "" after a failure. */
const char *rulec_take_string(rulec_intake *in);
/* Takes RULEC_WORD_DEFAULT, if that is next. */
bool rulec_take_default(rulec_intake *in);
/* Into zeroed memory. It allows and refuses just what `rulec_read_json` does. */
bool rulec_take_value(rulec_intake *in, const rulec_type *type, void *value);

#endif
