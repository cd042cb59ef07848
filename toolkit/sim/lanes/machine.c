/* machine.c: each step is a plain loop over the lanes, which a C compiler turns into vector instructions.
 *
 * On x86 the whole is compiled twice, the second time for AVX2. The two work out the same bytes. */
#include "toolkit/sim/lanes/machine.h"

#include "toolkit/sim/lanes/dice.h"
#include <stdlib.h>
#include <string.h>

#if defined(__GNUC__) && !defined(__TINYC__) && defined(__x86_64__)
#define MAY_USE_AVX2
#include <cpuid.h>
#endif

void machine_seed(LaneMachine *machine, uint64_t seed) {
    machine->dice = (LaneDice){.seed = split_mix(seed, 4 * (uint64_t)GENERATORS)};
    for (uint64_t i = 0; i < 4 * (uint64_t)GENERATORS; i++) machine->dice.state[i % 4][i / 4] = split_mix(seed, i);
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

#ifdef __wasm_simd128__
/* Its shuffle takes 16 bytes, and gives 0 for an index past them. */
static void shuffle_portably(const Step *step, const int8_t *index, int8_t *result) {
    typedef signed char Bytes __attribute__((vector_size(16), may_alias));
    Bytes halves[2];
    memcpy(halves, step->data, sizeof halves);
    for (size_t i = 0; i < LANES / sizeof(Bytes); i++) {
        Bytes at = ((const Bytes *)index)[i] & (signed char)(step->detail - 1);
        ((Bytes *)result)[i] =
            __builtin_wasm_swizzle_i8x16(halves[0], at) | __builtin_wasm_swizzle_i8x16(halves[1], at - 16);
    }
}
#else
static void shuffle_portably(const Step *step, const int8_t *restrict index, int8_t *restrict result) {
    const int8_t *table = step->data, mask = (int8_t)(step->detail - 1);
    for (int32_t i = 0; i < LANES; i++) result[i] = table[index[i] & mask];
}
#endif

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

#define OPCODE(kind, width) ((int)(kind)*WIDTH_COUNT + (int)(width))

/* Both are read whichever is taken, so that there is no branch. */
#define EITHER(T, condition, then, otherwise) either_##T(condition, then, otherwise)
RULEC_ALWAYS_INLINE int8_t either_int8_t(bool condition, int8_t a, int8_t b) { return condition ? a : b; }
RULEC_ALWAYS_INLINE int16_t either_int16_t(bool condition, int16_t a, int16_t b) { return condition ? a : b; }
RULEC_ALWAYS_INLINE int32_t either_int32_t(bool condition, int32_t a, int32_t b) { return condition ? a : b; }

/* Read from memory as bytes, the parts of `detail` stay bytes in a C compiler's vectors. */
RULEC_ALWAYS_INLINE int8_t detail_byte(const Step *step, size_t byte) {
    static const int32_t one = 1;
    return ((const int8_t *)&step->detail)[*(const int8_t *)&one ? byte : sizeof step->detail - 1 - byte];
}

#define INDEX(byte) (parts[byte])
#define TURNED(byte) (parts[byte])
#define TEST(byte, left, right) ((int8_t)((int8_t)((left)[i] < (right)[i]) ^ TURNED(byte)))

#define OPERAND(T, place) ((const T *)(columns + step->operands[place]))

/* The case for a step that sets each lane `i` of its result to `value`, in which `a` to `f` are its operands. */
#define STEP_CASE(kind, width, Result, First, Other, value)                                                            \
    case OPCODE(kind, width): {                                                                                        \
        Result *result = (Result *)(columns + step->result);                                                           \
        const First *a = OPERAND(First, 0);                                                                            \
        const Other *b = OPERAND(Other, 1), *c = OPERAND(Other, 2), *d = OPERAND(Other, 3);                            \
        const Other *e = OPERAND(Other, 4), *f = OPERAND(Other, 5);                                                    \
        const int8_t *bytes = OPERAND(int8_t, 1);                                                                      \
        const int32_t *words = step->data;                                                                             \
        const uint32_t detail = (uint32_t)step->detail;                                                                \
        const int8_t parts[] = {detail_byte(step, 0), detail_byte(step, 1), detail_byte(step, 2),                      \
                                detail_byte(step, 3)};                                                                 \
        EVERY_LANE(i) result[i] = (Result)(value);                                                                     \
        (void)b, (void)c, (void)d, (void)e, (void)f, (void)bytes, (void)words, (void)detail, (void)parts;              \
        break;                                                                                                         \
    }

#define BYTE_CASE(kind, value) STEP_CASE(kind, BITS_8, int8_t, int8_t, int8_t, value)

/* The cases for one width: `T` is its int, and `U` the unsigned one. */
#define STEPS_OF_WIDTH(width, T, U, LOWEST, HIGHEST)                                                                   \
    STEP_CASE(STEP_ADD, width, T, T, T, (T)((U)a[i] + (U)b[i]))                                                        \
    STEP_CASE(STEP_SUBTRACT, width, T, T, T, (T)((U)a[i] - (U)b[i]))                                                   \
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
    case OPCODE(STEP_WATCH, width): {                                                                                  \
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

/* Processors multiply no fewer than 16 bits, so bytes go two at a time. */
RULEC_ALWAYS_INLINE void multiply_bytes(const char *restrict a, const char *restrict b, char *restrict products) {
    for (size_t i = 0; i < LANES; i += sizeof(uint16_t)) {
        uint16_t left, right;
        memcpy(&left, a + i, sizeof left);
        memcpy(&right, b + i, sizeof right);
        uint16_t pair =
            (uint16_t)((uint16_t)((uint32_t)left * right) & 0xff) | (uint16_t)((left >> 8) * (right & 0xff00));
        memcpy(products + i, &pair, sizeof pair);
    }
}

RULEC_ALWAYS_INLINE bool any_lane(const int8_t *a, const int8_t *b) {
    uint64_t any = 0;
    for (size_t i = 0; i < LANES; i += sizeof any) {
        uint64_t left, right;
        memcpy(&left, a + i, sizeof left);
        memcpy(&right, b + i, sizeof right);
        any |= left & right;
    }
    return any != 0;
}

/* NOLINTNEXTLINE(readability-function-size): one switch, so that choosing a step is one jump. */
RULEC_ALWAYS_INLINE Ending run_steps(LaneMachine *machine, const Step *steps, bool has_avx2) {
    char *columns = machine->columns;
    for (const Step *step = steps;; step++) {
        void *target = columns + step->result;
        switch (OPCODE(step->kind, step->width)) {
            STEPS_OF_WIDTH(BITS_8, int8_t, uint8_t, INT8_MIN, INT8_MAX)
            STEPS_OF_WIDTH(BITS_16, int16_t, uint16_t, INT16_MIN, INT16_MAX)
            STEPS_OF_WIDTH(BITS_32, int32_t, uint32_t, INT32_MIN, INT32_MAX)
            STEP_CASE(STEP_MULTIPLY, BITS_16, int16_t, int16_t, int16_t, a[i] * b[i])
            STEP_CASE(STEP_MULTIPLY, BITS_32, int32_t, int32_t, int32_t, (uint32_t)a[i] * (uint32_t)b[i])
            BYTE_CASE(STEP_TEST, TEST(0, a, b))
            BYTE_CASE(STEP_BOTH, (TEST(0, a, b) & TEST(1, c, d)) ^ TURNED(2))
            BYTE_CASE(STEP_COUNT, c[i] + TEST(0, a, b))
            BYTE_CASE(STEP_COUNT_BOTH, e[i] + (TEST(0, a, b) & TEST(1, c, d)))
            BYTE_CASE(STEP_COUNT_BELOW, b[i] + (c[i] < a[i]) + (d[i] < a[i]) + (e[i] < a[i]) + (f[i] < a[i]))
            STEP_CASE(STEP_FLOOR, BITS_16, int16_t, int16_t, int16_t, floor_16(a[i], b[i]))
            STEP_CASE(STEP_FLOOR, BITS_32, int32_t, int32_t, int32_t, floor_32(a[i], b[i]))
            STEP_CASE(STEP_OVERFLOWS, BITS_32, int8_t, int32_t, int32_t, product_overflows(a[i], b[i]))
        case OPCODE(STEP_MULTIPLY, BITS_8): multiply_bytes(OPERAND(char, 0), OPERAND(char, 1), target); break;
        case OPCODE(STEP_SHUFFLE, BITS_8):
            (has_avx2 ? shuffle_with_avx2 : shuffle_portably)(step, OPERAND(int8_t, 0), target);
            break;
        case OPCODE(STEP_OPERATE, BITS_32): operate_by_lanes(machine, step, target); break;
        case OPCODE(STEP_DIE, BITS_8): roll_die(machine, (uint16_t)step->detail, OPERAND(uint16_t, 0), target); break;
        case OPCODE(STEP_MIXED_DIE, BITS_16): roll_mixed_die(machine, OPERAND(uint16_t, 0), target); break;
        case OPCODE(STEP_DICE, BITS_32): roll_by_lanes(machine, step, target); break;
        case OPCODE(STEP_CHECK, BITS_8):
            machine->failed_check = step->data;
            if (any_lane(OPERAND(int8_t, 0), OPERAND(int8_t, 1))) return MET_FAULT;
            break;
        case OPCODE(STEP_LEAVE, BITS_8):
            if (!any_lane(OPERAND(int8_t, 0), OPERAND(int8_t, 0))) step = steps + step->detail - 1;
            break;
        case OPCODE(STEP_REPEAT, BITS_8):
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

/* `__builtin_cpu_supports` needs a part of the compiler's runtime that zig lacks. */
bool machine_has_avx2(void) {
    enum { SAVES_WIDE_REGISTERS = 6 };
    unsigned a = 0, b = 0, c = 0, d = 0;
    if (getenv("RULEC_NO_AVX2") || !__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE)) return false;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & SAVES_WIDE_REGISTERS) == SAVES_WIDE_REGISTERS && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
           (b & bit_AVX2);
}
#else
#define run_with_avx2 run_portably

bool machine_has_avx2(void) { return false; }
#endif

Ending machine_run(LaneMachine *machine, Segment segment) {
    const Step *steps = machine->routine->segments[segment].items;
    return machine->has_avx2 ? run_with_avx2(machine, steps) : run_portably(machine, steps);
}
