/* fuse.c: joins a step with those that made its operands, where the machine has one step for it all.
 *
 * To choose a step and store its column costs more than its arithmetic. A step that is taken in is still written, and
 * is dropped later if nothing else reads it. */
#include "toolkit/sim/lanes/held.h"

enum { TURNS_FIRST = 1, TURNS_SECOND = 1 << 8, TURNS_RESULT = 1 << 16, FOUR = 4 };

/* That the byte `left` is less than `right`, or else that it is not. */
typedef struct {
    int32_t left, right;
    bool is_turned;
} Test;

static bool is_flag(const Held *value) { return value->range.low == 0 && value->range.high == 1; }

static bool is_test(const Held *value) { return value->made_by.kind == STEP_TEST; }

static bool is_pair(const Held *value) {
    return value->made_by.kind == STEP_BOTH && !(value->made_by.detail & TURNS_RESULT);
}

static int32_t constant_bytes(StepWriter *writer, int32_t value) {
    return held_column(writer, held_constant(writer, value), BITS_8);
}

/* Any flag is a test that it is above 0. */
static Test test_of(StepWriter *writer, Held *flag, bool is_turned) {
    const Step *step = &flag->made_by;
    if (is_test(flag)) return (Test){step->operands[0], step->operands[1], is_turned != (step->detail & TURNS_FIRST)};
    return (Test){constant_bytes(writer, 0), held_column(writer, flag, BITS_8), is_turned};
}

/* Either holds unless both fail. */
static Step both(StepWriter *writer, Held *a, Held *b, bool is_either) {
    Test first = test_of(writer, a, is_either), second = test_of(writer, b, is_either);
    int32_t turns = first.is_turned * TURNS_FIRST + second.is_turned * TURNS_SECOND + is_either * TURNS_RESULT;
    return (Step){STEP_BOTH, BITS_8, turns, 0, {first.left, first.right, second.left, second.right}, NULL};
}

static Step negation(StepWriter *writer, Held *flag) {
    Step step = flag->made_by;
    if (step.kind == STEP_BOTH) {
        step.detail ^= TURNS_RESULT;
        return step;
    }
    Test test = test_of(writer, flag, true);
    return (Step){STEP_TEST, BITS_8, test.is_turned, 0, {test.left, test.right}, NULL};
}

/* A run of tests against one column is counted four at a time. A place that is not used yet tests it against itself. */
static Step counted(StepWriter *writer, Held *sum, Held *flag) {
    Step step = flag->made_by, before = sum->made_by;
    int32_t left = step.operands[0], right = step.operands[1];
    bool is_below = is_test(flag) && !step.detail;
    if (is_below && before.kind == STEP_COUNT && !before.detail && before.operands[1] == right)
        return (Step){
            STEP_COUNT_BELOW, BITS_8, 2, 0, {right, before.operands[2], before.operands[0], left, right, right}, NULL};
    if (is_below && before.kind == STEP_COUNT_BELOW && before.detail < FOUR && before.operands[0] == right) {
        before.operands[2 + before.detail++] = left;
        return before;
    }
    step.operands[is_test(flag) ? 2 : 4] = held_column(writer, sum, BITS_8);
    step.kind = is_test(flag) ? STEP_COUNT : STEP_COUNT_BOTH;
    return step;
}

/* Likewise a run of choices by one index. A place that is not used yet repeats the last. */
static Step chosen_from(Step step, const Held *otherwise) {
    Step before = otherwise->made_by;
    if (before.width != step.width || before.operands[0] != step.operands[0]) return step;
    if (before.kind == STEP_FROM) {
        int32_t option = before.operands[1];
        before = (Step){STEP_FROM_FOUR,
                        step.width,
                        before.detail * 0x01010101,
                        0,
                        {step.operands[0], before.operands[2], option, option, option, option},
                        NULL};
    }
    if (before.kind != STEP_FROM_FOUR || before.detail >> 24 != (before.detail >> 16 & 0xff)) return step;
    int32_t used = (before.detail >> 8 & 0xff) == (before.detail & 0xff) ? 1
                   : before.detail >> 24 == (before.detail >> 8 & 0xff)  ? 2
                                                                         : 3;
    for (int32_t i = used; i < FOUR; i++) {
        before.operands[2 + i] = step.operands[1];
        before.detail = (int32_t)((uint32_t)before.detail & ~(0xffU << 8 * i)) | step.detail << 8 * i;
    }
    return before;
}

Step step_fused(StepWriter *writer, Step step, Held *a, Held *b) {
    if (step.kind == STEP_FROM) return chosen_from(step, b);
    const Step *before = &b->made_by;
    if (step.kind == STEP_PUT_SUM && before->kind == STEP_PUT_SUM && before->detail == step.detail &&
        before->width == step.width)
        return (Step){
            STEP_PUT_TWO,
            step.width,
            step.detail,
            0,
            {step.operands[0], step.operands[1], before->operands[2], before->operands[0], before->operands[1]},
            NULL};
    if (step.kind == STEP_SELECT && is_test(a)) {
        Test test = test_of(writer, a, false);
        int32_t then = step.operands[test.is_turned ? 2 : 1], otherwise = step.operands[test.is_turned ? 1 : 2];
        return (Step){STEP_SELECT_TEST, step.width, 0, 0, {test.left, test.right, then, otherwise}, NULL};
    }
    if (step.width != BITS_8) return step;
    switch (step.kind) {
    case STEP_LESS: step.kind = STEP_TEST; return step;
    case STEP_XOR: return is_flag(a) && held_is_known(b) && b->range.low == 1 ? negation(writer, a) : step;
    case STEP_AND:
    case STEP_OR:
        return is_flag(a) && is_flag(b) && (is_test(a) || is_test(b)) ? both(writer, a, b, step.kind == STEP_OR) : step;
    case STEP_ADD:
        return is_test(b) || is_pair(b)   ? counted(writer, a, b)
               : is_test(a) || is_pair(a) ? counted(writer, b, a)
                                          : step;
    default: return step;
    }
}
