/* machine.h: runs a routine's steps on one thread. */
#ifndef RULEC_SIM_LANES_MACHINE_H
#define RULEC_SIM_LANES_MACHINE_H

#include "toolkit/sim/lanes/routine.h"

/* No step's result overlaps an operand, which a C compiler must be told before it will use vectors. */
#if defined(__clang__)
#define EVERY_LANE(i)                                                                                                  \
    _Pragma("clang loop vectorize(assume_safety) vectorize_width(32)") for (int32_t i = 0; (i) < LANES; (i)++)
#elif defined(__GNUC__) && !defined(__TINYC__)
#define EVERY_LANE(i) _Pragma("GCC ivdep") _Pragma("GCC unroll 4") for (int32_t i = 0; (i) < LANES; (i)++)
#else
#define EVERY_LANE(i) for (int32_t i = 0; (i) < LANES; (i)++)
#endif

enum { GENERATORS = 4 };

/* Random bits for whole columns. They depend on the seed and on which dice are rolled, never on what a lane holds. */
typedef struct {
    uint64_t state[4][GENERATORS]; /* Of as many xoshiro256++ generators. */
    uint64_t seed, throws;         /* For what a single lane needs. */
    int32_t sides, left;           /* `bits` still hold so many dice of these sides. */
} LaneDice;

typedef enum {
    RAN_THROUGH,
    MET_FAULT,
    PASSED_GUESS, /* A value is too large for the narrow routine. */
    RAN_TOO_LONG,
} Ending;

typedef struct {
    Solver *solver; /* Whose store is only read. */
    const Routine *routine;
    bool has_avx2;
    char *memory, *columns; /* The second is aligned. */
    uint16_t *bits;         /* A column, for the dice. */
    LaneDice dice;
    Interval *seen;     /* For a routine with no guesses, what each might be. */
    uint64_t work;      /* In steps. */
    uint64_t laps_left; /* Of all its loops together. */
    const Node *failed_check;
} LaneMachine;

/* Whether to use AVX2: the processor has it, and RULEC_NO_AVX2 is not set. */
bool machine_has_avx2(void);
void machine_seed(LaneMachine *machine, uint64_t seed);
Ending machine_run(LaneMachine *machine, Segment segment);

#endif
