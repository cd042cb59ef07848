/* dice.h: rolls a die in every lane. It is all inline, so that machine.c compiles it for each kind of processor. */
#ifndef RULEC_SIM_LANES_DICE_H
#define RULEC_SIM_LANES_DICE_H

#include "toolkit/sim/lanes/machine.h"
#include "toolkit/sim/trials.h"
#include <string.h>

#if defined(__GNUC__) && !defined(__TINYC__)
typedef uint64_t Bits __attribute__((vector_size(GENERATORS * sizeof(uint64_t))));
#else
typedef uint64_t Bits;
#endif

/* Fills the machine's `bits`, by xoshiro256++ on as many generators at once as the C compiler has vectors for. */
RULEC_ALWAYS_INLINE void throw_bits(LaneMachine *machine) {
    for (size_t first = 0; first < GENERATORS; first += sizeof(Bits) / sizeof(uint64_t)) {
        Bits s0, s1, s2, s3;
        uint64_t(*state)[GENERATORS] = machine->dice.state;
        memcpy(&s0, &state[0][first], sizeof s0);
        memcpy(&s1, &state[1][first], sizeof s1);
        memcpy(&s2, &state[2][first], sizeof s2);
        memcpy(&s3, &state[3][first], sizeof s3);
        char *out = (char *)machine->bits + first * sizeof(uint64_t);
        for (size_t done = 0; done < LANES * sizeof(uint16_t); done += sizeof *state) {
            Bits sum = s0 + s3, bits = (sum << 23 | sum >> 41) + s0, shifted = s1 << 17;
            s2 ^= s0;
            s3 ^= s1;
            s1 ^= s2;
            s0 ^= s3;
            s2 ^= shifted;
            s3 = s3 << 45 | s3 >> 19;
            memcpy(out + done, &bits, sizeof bits);
        }
        memcpy(&state[0][first], &s0, sizeof s0);
        memcpy(&state[1][first], &s1, sizeof s1);
        memcpy(&state[2][first], &s2, sizeof s2);
        memcpy(&state[3][first], &s3, sizeof s3);
    }
    machine->dice.throws++;
}

static inline uint64_t lane_seed(const LaneMachine *machine, int32_t lane) {
    return split_mix(machine->dice.seed, machine->dice.throws * LANES + (uint64_t)lane);
}

/* Lemire's multiply and reject, on 16 bits. Few lanes are `doubtful`. */
RULEC_ALWAYS_INLINE void throw_again(LaneMachine *machine, const int8_t *doubtful, const uint16_t *sides,
                                     uint16_t same_sides) {
    for (const int8_t *lane = doubtful; (lane = memchr(lane, true, (size_t)(doubtful + LANES - lane))); lane++) {
        int32_t i = (int32_t)(lane - doubtful);
        uint32_t range = sides ? sides[i] : same_sides;
        for (uint64_t tries = 0; (uint16_t)(machine->bits[i] * range) < 65536 % range; tries++)
            machine->bits[i] = (uint16_t)split_mix(lane_seed(machine, i), tries);
    }
}

/* Of the product with a byte. */
RULEC_ALWAYS_INLINE uint16_t high_half(uint16_t bits, uint16_t sides) {
#ifdef __wasm__ /* It has no instruction for this. */
    return (uint16_t)((uint16_t)((bits >> 8) * sides) + (uint16_t)((uint16_t)((bits & 0xff) * sides) >> 8)) >> 8;
#else
    return (uint16_t)((uint32_t)bits * sides >> 16);
#endif
}

/* One throw serves for as many dice as have no more than 256 outcomes together. C compilers find the instruction for
 * the high half of a product only if both factors are columns. */
RULEC_ALWAYS_INLINE void roll_die(LaneMachine *machine, uint16_t sides, const uint16_t *column_of_sides,
                                  int8_t *faces) {
    LaneDice *dice = &machine->dice;
    uint16_t *bits = machine->bits;
    if (dice->sides != sides || !dice->left) {
        uint16_t outcomes = sides;
        for (dice->left = 1; outcomes * sides <= 256 && sides > 1; dice->left++) outcomes *= sides;
        dice->sides = sides;
        throw_bits(machine);
        uint16_t unfair = (uint16_t)((uint16_t)-outcomes % outcomes);
        EVERY_LANE(i) faces[i] = (int8_t)((uint16_t)(bits[i] * outcomes) < unfair);
        throw_again(machine, faces, NULL, outcomes);
    }
    dice->left--;
    EVERY_LANE(i) {
        faces[i] = (int8_t)(high_half(bits[i], column_of_sides[i]) + 1);
        bits[i] = (uint16_t)(bits[i] * sides);
    }
}

RULEC_ALWAYS_INLINE void roll_mixed_die(LaneMachine *machine, const uint16_t *sides, uint16_t *faces) {
    const uint16_t *bits = machine->bits;
    int8_t doubtful[LANES];
    machine->dice.left = 0;
    throw_bits(machine);
    EVERY_LANE(i) doubtful[i] = (int8_t)((uint16_t)((uint32_t)bits[i] * sides[i]) < sides[i]);
    throw_again(machine, doubtful, sides, 0);
    EVERY_LANE(i) faces[i] = (uint16_t)(((uint32_t)bits[i] * sides[i] >> 16) + 1);
}

#endif
