/* diag.h: the one renderer of errors and warnings. */
#ifndef COMPILER_BASE_DIAG_H
#define COMPILER_BASE_DIAG_H

#include "compiler/base/vector.h"
#include "toolkit/support/buffer.h"
#include "toolkit/support/diagnostic.h"

/* Offers an editor words to put in place of the error's span. "Did you mean" needs no such offer. */
PRINTF_LIKE(2) void diag_fix(Diag *diag, const char *format, ...);
/* Takes out the errors and then the warnings, by place and each once. `error_count` stands. */
DiagList diags_take(Diags *diags);
/* Adds the lines that a person reads. `colour` is for a terminal. */
void diag_render(Buffer *out, const Diag *diag, bool colour);

#endif
