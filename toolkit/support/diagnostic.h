/* diagnostic.h: errors and warnings as data. */
#ifndef RULEC_SUPPORT_DIAGNOSTIC_H
#define RULEC_SUPPORT_DIAGNOSTIC_H

#include "toolkit/support/source.h"

typedef enum { DIAG_ERROR, DIAG_WARNING, DIAG_NOTE } Severity;

typedef struct Diag {
    Arena *arena;
    Severity severity;
    Span span;
    const char *message;
    VECTOR(const char *) hints;
    VECTOR(struct Diag *) notes; /* Other places that bear on it. */
    VECTOR(const char *) fixes;  /* Each could be written in place of its span. */
} Diag;

typedef VECTOR(Diag *) DiagList;

typedef struct {
    Arena *arena;
    DiagList all;
    int error_count;
} Diags;

/* A message starts in lower case, has no full stop, and puts the designer's words in `backticks`. */
PRINTF_LIKE(3) Diag *diag_error(Diags *diags, Span span, const char *format, ...);
PRINTF_LIKE(3) Diag *diag_warning(Diags *diags, Span span, const char *format, ...);
PRINTF_LIKE(2) void diag_hint(Diag *diag, const char *format, ...);
PRINTF_LIKE(3) void diag_note(Diag *diag, Span span, const char *format, ...);

#endif
