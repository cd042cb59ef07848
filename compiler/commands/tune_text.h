/* tune_text.h: a tuning in the terminal. */
#ifndef COMPILER_COMMANDS_TUNE_TEXT_H
#define COMPILER_COMMANDS_TUNE_TEXT_H

#include "compiler/tune/tune.h"

/* `aim` is as it was typed, or NULL. The buffer is a job's. */
void say_tuning(Buffer *out, const Tuning *tuning, const char *aim);
/* What goes to standard error, beside the text or the JSON. */
void say_tuning_notes(Buffer *out, const Tuning *tuning);

#endif
