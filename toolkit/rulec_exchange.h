/* rulec_exchange.h: a whole ruleset behind one function, for bindings in any language. A request and its reply are
 * arrays of 32-bit words, so there is no struct to copy, and no handle to keep. An optional part of the runtime, which
 * uses the heap. The manual's page "Bindings" gives the words of each request and value. */
#ifndef RULEC_EXCHANGE_H
#define RULEC_EXCHANGE_H

#include "toolkit/rulec_host.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A request is a verb, the number of its subject, a seed's low and high words, a text, and then as given here. */
enum {
    RULEC_VERB_CALL,    /* An entry's arguments, with no text. The reply has just the outcome. */
    RULEC_VERB_RUN,     /* The same, where the text is a JSON object of options. The reply has the log too. */
    RULEC_VERB_ODDS,    /* Likewise. */
    RULEC_VERB_SIM,     /* Likewise. */
    RULEC_VERB_RESUME,  /* The text is what a run saved. A second is the answer to its question as JSON, or empty. */
    RULEC_VERB_STOCK,   /* Nothing. The subject is a constant, default or roster, which the reply holds. */
    RULEC_VERB_CONVERT, /* A value of the record that the text names, or else the entry's outcome, to words and JSON. */
    RULEC_VERB_DESCRIBE, /* Nothing. */
};

/* In place of any value of a request: a text of JSON follows; or the default stands. */
#define RULEC_WORD_JSON INT32_MIN
#define RULEC_WORD_DEFAULT (INT32_MIN + 1)

/* A reply has these three words, then its values, and then its JSON in UTF-8, filled out to a whole word. */
enum { RULEC_REPLY_FAILED, RULEC_REPLY_WORDS, RULEC_REPLY_BYTES, RULEC_REPLY_VALUES };

typedef struct rulec_asking rulec_asking;

/* Hears a reply whose JSON is a question, and answers by `rulec_tell`. If it does not, the call stops. */
typedef void rulec_ask(void *user, rulec_asking *asking, const int32_t *question);
/* Is called now and then in long work, on the caller's thread. Giving 0 stops the call. */
typedef int32_t rulec_goes_on(void *user);

/* Each library has one of these, named `rulec_exchange_NAME`. Many threads may call it at once, and so may its own
 * callbacks, either of which may be NULL. A bad request gets a reply too: only a lack of memory gives NULL. */
typedef const int32_t *rulec_exchanger(const int32_t *request, int32_t count, rulec_ask *ask, rulec_goes_on *goes_on,
                                       void *user);
void rulec_reply_free(const int32_t *reply);
/* The words are a text of JSON: an option, or a face. */
void rulec_tell(rulec_asking *asking, const int32_t *words, int32_t count);

/* Private: what those functions call. Each item of `stock` is a count of words, and those words. */
const int32_t *rulec_exchange(const rulec_host *host, const int32_t *const *stock, int32_t stock_count,
                              const int32_t *request, int32_t count, rulec_ask *ask, rulec_goes_on *goes_on,
                              void *user);

#ifdef __cplusplus
}
#endif
#endif
