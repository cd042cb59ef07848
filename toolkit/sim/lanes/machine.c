/* machine.c: each step is a plain loop over the lanes, which a C compiler turns into vector instructions.
 *
 * On x86 the whole is compiled twice, the second time for AVX2. The two work out the same bytes. */
#include "toolkit/sim/lanes/machine.h"

#include "toolkit/sim/trials.h"
#include <stdlib.h>
#include <string.h>

#if defined(__GNUC__) && !defined(__TINYC__) && defined(__x86_64__)
#define MAY_USE_AVX2
#endif

#if defined(__clang__)
#define EVERY_LANE(i) _Pragma("clang loop vectorize(assume_safety)") for (int32_t i = 0; (i) < LANES; (i)++)
#elif defined(__GNUC__) && !defined(__TINYC__)
#define EVERY_LANE(i) _Pragma("GCC ivdep") _Pragma("GCC unroll 4") for (int32_t i = 0; (i) < LANES; (i)++)
#else
#define EVERY_LANE(i) for (int32_t i = 0; (i) < LANES; (i)++)
#endif

/* ---- Dice ---- */

#if defined(__GNUC__) && !defined(__TINYC__)
typedef uint64_t Bits __attribute__((vector_size(GENERATORS * sizeof(uint64_t))));
#else
typedef uint64_t Bits;
#endif

void machine_seed(LaneMachine *machine, uint64_t seed) {
    machine->dice = (LaneDice){.seed = split_mix(seed, 4 * (uint64_t)GENERATORS)};
    for (uint64_t i = 0; i < 4 * (uint64_t)GENERATORS; i++) machine->dice.state[i % 4][i / 4] = split_mix(seed, i);
}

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

static uint64_t lane_seed(const LaneMachine *machine, int32_t lane) {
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

/* One throw serves for as many dice as have no more than 256 outcomes together. */
RULEC_ALWAYS_INLINE void roll_die(LaneMachine *machine, uint16_t sides, const uint16_t *column_of_sides,
                                  int8_t *faces) {
    LaneDice *dice = &machine->dice;
    uint16_t *bits = machine->bits;
    if (dice->sides != sides || !dice->left) {
        uint16_t outcomes = sides;
        for (dice->left = 1; outcomes * sides <= 256 && sides > 1; dice->left++) outcomes *= sides;
        dice->sides = sides;
        throw_bits(machine);
        uint16_t unfair = (uint16_t)(65536 % outcomes);
        EVERY_LANE(i) faces[i] = (int8_t)((uint16_t)(bits[i] * outcomes) < unfair);
        throw_again(machine, faces, NULL, outcomes);
    }
    dice->left--;
    EVERY_LANE(i) {
        faces[i] = (int8_t)((uint16_t)((uint32_t)bits[i] * column_of_sides[i] >> 16) + 1);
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

/* ---- A lane at a time ---- */

static const int32_t *words_of(const LaneMachine *machine, const Step *step, int32_t operand) {
    return (const int32_t *)(machine->columns + step->operands[operand]);
}

static void roll_by_lanes(LaneMachine *machine, const Step *step, int32_t *totals) {
    const int32_t *counts = words_of(machine, step, 0), *sides = words_of(machine, step, 1);
    const int32_t *dropped = words_of(machine, step, 2), *explodes = words_of(machine, step, 3);
    machine->dice.throws++;
    for (int32_t i = 0; i < LANES; i++) {
        totals[i] = 0;
        if (!counts[i]) continue;
        uint64_t seed = lane_seed(machine, i);
        rulec_generator generator = {seed, split_mix(seed, 0), split_mix(seed, 1), split_mix(seed, 2)};
        rulec_dice dice = {.count = counts[i], .sides = sides[i], .dropped = dropped[i], .explodes = explodes[i] != 0};
        totals[i] = rulec_clamp(rulec_total(&generator, dice), 0, INT32_MAX);
        machine->work += 1 + (uint64_t)counts[i] / 4;
    }
}

static void operate_by_lanes(LaneMachine *machine, const Step *step, int32_t *results) {
    const Node *node = step->data;
    for (int32_t i = 0; i < LANES; i++) {
        int32_t words[MOST_STEP_OPERANDS] = {0};
        for (int32_t j = 0; j < node->count; j++) words[j] = words_of(machine, step, j)[i];
        results[i] = operate_on_state(machine->solver, node, words);
    }
    machine->work += LANES / 2;
}

static void shuffle_portably(const Step *step, const int8_t *restrict index, int8_t *restrict result) {
    const int8_t *table = step->data, mask = (int8_t)(step->detail - 1);
    for (int32_t i = 0; i < LANES; i++) result[i] = table[index[i] & mask];
}

#ifdef MAY_USE_AVX2
/* Its shuffle takes 16 bytes, which each half of a vector must hold. */
__attribute__((target("avx2"))) static void shuffle_with_avx2(const Step *step, const int8_t *index, int8_t *result) {
    typedef char Bytes __attribute__((vector_size(32), may_alias));
    enum { HALF = SHUFFLE_SIZE / 2 };
    Bytes halves[2];
    for (size_t i = 0; i < 4; i++) memcpy((char *)halves + i * HALF, (const char *)step->data + i / 2 * HALF, HALF);
    Bytes low = halves[0], high = halves[step->detail > HALF];
    for (size_t i = 0; i < LANES / sizeof(Bytes); i++) {
        Bytes at = ((const Bytes *)index)[i], within = at & (HALF - 1);
        ((Bytes *)result)[i] = __builtin_ia32_pblendvb256(
            __builtin_ia32_pshufb256(low, within), __builtin_ia32_pshufb256(high, within), (Bytes)((at & HALF) != 0));
    }
}
#else
#define shuffle_with_avx2 shuffle_portably
#endif

/* ---- Steps ---- */

/* Gives false to stop. */
static bool hold_to_guess(LaneMachine *machine, int32_t guess, Interval found) {
    if (interval_is_empty(found)) return true;
    if (machine->routine->guesses) return interval_within(found, machine->routine->guesses[guess]);
    machine->seen[guess] = interval_join(machine->seen[guess], found);
    return true;
}

/* The cases for one width: `T` is its int, and `U` the unsigned one. */
#define STEPS_OF_WIDTH(width, T, U, LOWEST, HIGHEST)                                                                   \
    STEP_CASE(STEP_ADD, width, T, T, T, (T)((U)a[i] + (U)b[i]))                                                        \
    STEP_CASE(STEP_SUBTRACT, width, T, T, T, (T)((U)a[i] - (U)b[i]))                                                   \
    STEP_CASE(STEP_MULTIPLY, width, T, T, T, (T)((uint32_t)a[i] * (uint32_t)b[i]))                                     \
    STEP_CASE(STEP_MIN, width, T, T, T, a[i] < b[i] ? a[i] : b[i])                                                     \
    STEP_CASE(STEP_MAX, width, T, T, T, a[i] > b[i] ? a[i] : b[i])                                                     \
    STEP_CASE(STEP_AND, width, T, T, T, a[i] & b[i])                                                                   \
    STEP_CASE(STEP_OR, width, T, T, T, a[i] | b[i])                                                                    \
    STEP_CASE(STEP_XOR, width, T, T, T, a[i] ^ b[i])                                                                   \
    STEP_CASE(STEP_EQUAL, width, int8_t, T, T, a[i] == b[i])                                                           \
    STEP_CASE(STEP_LESS, width, int8_t, T, T, a[i] < b[i])                                                             \
    STEP_CASE(STEP_SELECT, width, T, int8_t, T, EITHER(T, a[i] == 0, c[i], b[i]))                                      \
    STEP_CASE(STEP_KEEP, width, T, int8_t, T, EITHER(T, a[i] == 0, result[i], b[i]))                                   \
    STEP_CASE(STEP_PUT, width, T, int8_t, T, EITHER(T, a[i] == INDEX(0), b[i], c[i]))                                  \
    STEP_CASE(STEP_PUT_SUM, width, T, int8_t, T, (T)((U)c[i] + (U)EITHER(T, a[i] == INDEX(0), b[i], 0)))               \
    STEP_CASE(STEP_FROM, width, T, int8_t, T, EITHER(T, a[i] < INDEX(0), c[i], b[i]))                                  \
    STEP_CASE(STEP_SELECT_TEST, width, T, int8_t, T, EITHER(T, a[i] < bytes[i], c[i], d[i]))                           \
    STEP_CASE(STEP_PUT_TWO, width, T, int8_t, T,                                                                       \
              (T)((U)c[i] + (U)EITHER(T, a[i] == INDEX(0), b[i], 0) +                                                  \
                  (U)EITHER(T, ((const int8_t *)d)[i] == INDEX(0), e[i], 0)))                                          \
    STEP_CASE(STEP_FROM_FOUR, width, T, int8_t, T,                                                                     \
              EITHER(T, a[i] < INDEX(3),                                                                               \
                     EITHER(T, a[i] < INDEX(2),                                                                        \
                            EITHER(T, a[i] < INDEX(1), EITHER(T, a[i] < INDEX(0), b[i], c[i]), d[i]), e[i]),           \
                     f[i]))                                                                                            \
    STEP_CASE(STEP_COPY_8, width, T, int8_t, T, a[i])                                                                  \
    STEP_CASE(STEP_COPY_16, width, T, int16_t, T, (T)a[i])                                                             \
    STEP_CASE(STEP_COPY_32, width, T, int32_t, T, (T)a[i])                                                             \
    STEP_CASE(STEP_LOOK_UP, width, T, int32_t, T, (T)words[(uint32_t)a[i] < detail ? a[i] : 0])                        \
    case STEP_WATCH *WIDTH_COUNT + (width): {                                                                          \
        const int8_t *first = OPERAND(int8_t, 0);                                                                      \
        const T *b = OPERAND(T, 1);                                                                                    \
        T low = HIGHEST, high = LOWEST;                                                                                \
        EVERY_LANE(i) {                                                                                                \
            T to_low = EITHER(T, first[i] == 0, HIGHEST, b[i]), to_high = EITHER(T, first[i] == 0, LOWEST, b[i]);      \
            low = to_low < low ? to_low : low;                                                                         \
            high = to_high > high ? to_high : high;                                                                    \
        }                                                                                                              \
        if (!hold_to_guess(machine, step->detail, (Interval){low, high})) return PASSED_GUESS;                         \
        break;                                                                                                         \
    }

/* Both are read whichever is taken, so that there is no branch. */
#define EITHER(T, condition, then, otherwise) either_##T(condition, then, otherwise)
RULEC_ALWAYS_INLINE int8_t either_int8_t(bool condition, int8_t a, int8_t b) { return condition ? a : b; }
RULEC_ALWAYS_INLINE int16_t either_int16_t(bool condition, int16_t a, int16_t b) { return condition ? a : b; }
RULEC_ALWAYS_INLINE int32_t either_int32_t(bool condition, int32_t a, int32_t b) { return condition ? a : b; }

/* Parts of `detail`. */
#define INDEX(byte) ((int8_t)(detail >> 8 * (byte)))
#define TURNED(bit) ((int8_t)(detail >> (bit)&1))
#define TEST(bit, left, right) ((int8_t)((left)[i] < (right)[i]) ^ TURNED(bit))

#define OPERAND(T, place) ((const T *)(columns + step->operands[place]))

#define STEP_CASE(kind, width, Result, First, Other, value)                                                            \
    case (kind)*WIDTH_COUNT + (width): {                                                                               \
        Result *result = (Result *)(columns + step->result);                                                           \
        const First *a = OPERAND(First, 0);                                                                            \
        const Other *b = OPERAND(Other, 1), *c = OPERAND(Other, 2), *d = OPERAND(Other, 3);                            \
        const Other *e = OPERAND(Other, 4), *f = OPERAND(Other, 5);                                                    \
        const int8_t *bytes = OPERAND(int8_t, 1);                                                                      \
        const int32_t *words = step->data;                                                                             \
        const uint32_t detail = (uint32_t)step->detail;                                                                \
        EVERY_LANE(i) result[i] = (Result)(value);                                                                     \
        (void)b, (void)c, (void)d, (void)e, (void)f, (void)bytes, (void)words, (void)detail;                           \
        break;                                                                                                         \
    }

#define BYTE_CASE(kind, value) STEP_CASE(kind, BITS_8, int8_t, int8_t, int8_t, value)

/* A float holds the quotient of two 16-bit ints closely enough to cut it to the right int, as a double does of any. */
RULEC_ALWAYS_INLINE int16_t floor_16(int16_t a, int16_t b) {
    b = b > 1 ? b : 1;
    int16_t whole = (int16_t)(int32_t)((float)a / (float)b);
    return (int16_t)(whole - ((int16_t)(whole * b) > a));
}

RULEC_ALWAYS_INLINE int32_t floor_32(int32_t a, int32_t b) {
    b = b > 1 ? b : 1;
    int32_t whole = (int32_t)((double)a / b);
    return whole - (whole * b > a);
}

RULEC_ALWAYS_INLINE bool product_overflows(int32_t a, int32_t b) {
    return (double)a * b != (int32_t)((uint32_t)a * (uint32_t)b);
}

RULEC_ALWAYS_INLINE bool any_lane(const int8_t *a, const int8_t *b) {
    int8_t any = 0;
    EVERY_LANE(i) any |= a[i] & b[i];
    return any != 0;
}

RULEC_ALWAYS_INLINE Ending run_steps(LaneMachine *machine, const Step *steps, bool has_avx2) {
    char *columns = machine->columns;
    for (const Step *step = steps;; step++) {
        void *target = columns + step->result;
        switch (step->kind * WIDTH_COUNT + step->width) {
            STEPS_OF_WIDTH(BITS_8, int8_t, uint8_t, INT8_MIN, INT8_MAX)
            STEPS_OF_WIDTH(BITS_16, int16_t, uint16_t, INT16_MIN, INT16_MAX)
            STEPS_OF_WIDTH(BITS_32, int32_t, uint32_t, INT32_MIN, INT32_MAX)
            BYTE_CASE(STEP_TEST, TEST(0, a, b))
            BYTE_CASE(STEP_BOTH, (TEST(0, a, b) & TEST(1, c, d)) ^ TURNED(2))
            BYTE_CASE(STEP_COUNT, c[i] + TEST(0, a, b))
            BYTE_CASE(STEP_COUNT_BOTH, e[i] + (TEST(0, a, b) & TEST(1, c, d)))
            BYTE_CASE(STEP_COUNT_BELOW, b[i] + (c[i] < a[i]) + (d[i] < a[i]) + (e[i] < a[i]) + (f[i] < a[i]))
            STEP_CASE(STEP_FLOOR, BITS_16, int16_t, int16_t, int16_t, floor_16(a[i], b[i]))
            STEP_CASE(STEP_FLOOR, BITS_32, int32_t, int32_t, int32_t, floor_32(a[i], b[i]))
            STEP_CASE(STEP_OVERFLOWS, BITS_32, int8_t, int32_t, int32_t, product_overflows(a[i], b[i]))
        case STEP_SHUFFLE *WIDTH_COUNT:
            (has_avx2 ? shuffle_with_avx2 : shuffle_portably)(step, OPERAND(int8_t, 0), target);
            break;
        case STEP_OPERATE *WIDTH_COUNT + BITS_32: operate_by_lanes(machine, step, target); break;
        case STEP_DIE *WIDTH_COUNT: roll_die(machine, (uint16_t)step->detail, OPERAND(uint16_t, 0), target); break;
        case STEP_MIXED_DIE *WIDTH_COUNT + BITS_16: roll_mixed_die(machine, OPERAND(uint16_t, 0), target); break;
        case STEP_DICE *WIDTH_COUNT + BITS_32: roll_by_lanes(machine, step, target); break;
        case STEP_CHECK *WIDTH_COUNT:
            machine->failed_check = step->data;
            if (any_lane(OPERAND(int8_t, 0), OPERAND(int8_t, 1))) return MET_FAULT;
            break;
        case STEP_LEAVE *WIDTH_COUNT:
            if (!any_lane(OPERAND(int8_t, 0), OPERAND(int8_t, 0))) step = steps + step->detail - 1;
            break;
        case STEP_REPEAT *WIDTH_COUNT:
            if (!any_lane(OPERAND(int8_t, 0), OPERAND(int8_t, 0))) break;
            if (!machine->laps_left--) return RAN_TOO_LONG;
            machine->work += (uint64_t)(step - steps - step->detail);
            step = steps + step->detail - 1;
            break;
        default: machine->work += (uint64_t)(step - steps); return RAN_THROUGH;
        }
    }
}

static Ending run_portably(LaneMachine *machine, const Step *steps) { return run_steps(machine, steps, false); }

#ifdef MAY_USE_AVX2
__attribute__((target("avx2"))) static Ending run_with_avx2(LaneMachine *machine, const Step *steps) {
    return run_steps(machine, steps, true);
}

bool machine_has_avx2(void) { return __builtin_cpu_supports("avx2") && !getenv("RULEC_NO_AVX2"); }
#else
#define run_with_avx2 run_portably

bool machine_has_avx2(void) { return false; }
#endif

Ending machine_run(LaneMachine *machine, Segment segment) {
    const Step *steps = machine->routine->segments[segment].items;
    return machine->has_avx2 ? run_with_avx2(machine, steps) : run_portably(machine, steps);
}
