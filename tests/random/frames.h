/* frames.h: random arguments, and values as text. */
#ifndef TESTS_RANDOM_FRAMES_H
#define TESTS_RANDOM_FRAMES_H

#include "tests/random/trial.h"

/* A frame of random arguments. Each follows from `luck` and its parameter's name, so it outlasts changes to the rest.
 * With `any_bits`, a few are outside their types. */
void *frame_random(const Trial *trial, const rulec_entry *entry, Luck luck, bool any_bits);
/* A frame for `entry` with the arguments of `frame`, whose lists it borrows. */
void *frame_copy(const Trial *trial, const rulec_entry *entry, const void *frame);

const char *show_value(const Trial *trial, const rulec_type *type, const void *value);
/* `name a="3" b="[1, 2]"`, as on the command line. */
const char *show_call(const Trial *trial, const rulec_entry *entry, const void *frame);
/* The arguments and the result. */
const char *show_outcome(const Trial *trial, const rulec_entry *entry, const void *frame);
const char *show_fault(const Trial *trial, const rulec_fault *fault);

/* Readies a context, with scratch memory that is full of rubbish. It lasts until the next one is readied. */
void start_context(rulec_context *context, uint64_t seed);

#endif
