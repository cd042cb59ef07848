/* generate.h: writes random rule files that are well typed, and reach the whole language. */
#ifndef TESTS_RANDOM_GENERATE_H
#define TESTS_RANDOM_GENERATE_H

#include "compiler/base/workspace.h"

typedef enum {
    STYLE_WILD,     /* Any dice, and numbers at the ends of their types. */
    STYLE_COUNTABLE /* So few and so small dice that a call's rolls can all be listed. */
} Style;

#define RULE_FILE "game.rules"

/* A function whose name ends so says the same in other words as the one without the ending. */
#define TWIN_ENDING "_twin"
/* A function whose name ends so runs one lap of the loop that is the whole of the one without the ending, and says
 * whether the loop goes on. */
#define LAP_ENDING "_lap"

typedef VECTOR(File) Files;

/* RULE_FILE, and the files that it reads. Their paths are bare names. */
Files generate(Arena *arena, uint64_t seed, Style style);

#endif
