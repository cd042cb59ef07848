/* trace.h: tells the caller's listener what a rule does. Defining RULEC_NO_TRACE compiles all of it out. */
#ifndef RULEC_RUNTIME_TRACE_H
#define RULEC_RUNTIME_TRACE_H

#include "runtime/portable.h"

RULEC_INLINE bool rulec_is_traced(const rulec_context *context) {
#ifdef RULEC_NO_TRACE
    (void)context;
    return false;
#else
    return context->trace != NULL;
#endif
}

RULEC_INLINE rulec_event rulec_event_of(const rulec_place *at, rulec_event_kind kind, const char *text,
                                        const rulec_value *values, int32_t count) {
    return (rulec_event){kind, at ? *at : (rulec_place){NULL, 0, 0}, text, values, count, {NULL, NULL}, false};
}

RULEC_INLINE void rulec_trace(rulec_context *context, const rulec_place *at, rulec_event_kind kind, const char *text,
                              const rulec_value *values, int32_t count) {
    if (!rulec_is_traced(context)) return;
    rulec_event event = rulec_event_of(at, kind, text, values, count);
    context->trace(context, &event);
}

#endif
