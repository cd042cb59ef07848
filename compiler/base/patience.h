/* patience.h: how a caller that must not be kept waiting, such as an editor, cuts the running of rules short. */
#ifndef COMPILER_BASE_PATIENCE_H
#define COMPILER_BASE_PATIENCE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Patience {
    bool (*lasts)(struct Patience *patience); /* Asked several times a millisecond. */
    size_t list_memory, odds_memory;          /* The most bytes for each. */
    bool ran_out;                             /* Something was stopped, so its fault says nothing of the rules. */
} Patience;

/* The message of that fault. */
#define OUT_OF_PATIENCE "this is too much work to do as you type"

#endif
