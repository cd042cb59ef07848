#include "toolkit/sim/lanes/held.h"

enum { MOST_SHUFFLES = 3, MOST_SELECTED_RUNS = 16 };

#define FLAG_RANGE ((Interval){0, 1})

Width width_for(Interval range) {
    if (interval_within(range, (Interval){INT8_MIN, INT8_MAX})) return BITS_8;
    return interval_within(range, (Interval){INT16_MIN, INT16_MAX}) ? BITS_16 : BITS_32;
}

static Width wider(Width a, Width b) { return a > b ? a : b; }

/* ---- Columns ---- */

int32_t write_column(StepWriter *writer, Width width) {
    ADD_TO(writer->solver, writer->routine->columns, ((LaneColumn){.width = width}));
    return writer->routine->columns.count - 1;
}

int32_t write_step(StepWriter *writer, Step step) {
    Steps *steps = &writer->routine->segments[writer->segment];
    ADD_TO(writer->solver, *steps, step);
    return steps->count - 1;
}

static Held *held_new(StepWriter *writer, Interval range, Width width) {
    Held *value = TAKE(writer->solver, Held, 1);
    if (!value) return &writer->stand_in;
    *value = (Held){.range = range, .width = width, .segment = writer->segment, .made_by = {.kind = STEP_END}};
    return value;
}

Held *held_constant(StepWriter *writer, int64_t value) {
    return held_new(writer, interval_point(value), width_for(interval_point(value)));
}

Held *held_in(StepWriter *writer, int32_t column, Interval range) {
    if (writer->solver->failed) return &writer->stand_in;
    Held *value = held_new(writer, range, writer->routine->columns.items[column].width);
    value->columns[value->width] = column;
    return value;
}

Held *held_afresh(StepWriter *writer, const Held *value) {
    return held_is_known(value) ? held_constant(writer, value->range.low)
                                : held_in(writer, value->columns[value->width], value->range);
}

static int32_t constant_column(StepWriter *writer, int32_t value, Width width) {
    for (int32_t i = 0; i < writer->constants.count; i++) {
        const LaneColumn *column = &writer->routine->columns.items[writer->constants.items[i]];
        if (column->value == value && column->width == width) return writer->constants.items[i];
    }
    int32_t column = write_column(writer, width);
    if (writer->solver->failed) return 0;
    writer->routine->columns.items[column] =
        (LaneColumn){.width = width, .lasts = true, .is_constant = true, .value = value};
    ADD_TO(writer->solver, writer->constants, column);
    return column;
}

int32_t held_column(StepWriter *writer, Held *value, Width width) {
    if (value->columns[width]) return value->columns[width];
    if (held_is_known(value)) return constant_column(writer, (int32_t)value->range.low, width);
    value->columns[width] = write_column(writer, width);
    write_step(writer, (Step){(StepKind)(STEP_COPY_8 + value->width),
                              width,
                              0,
                              value->columns[width],
                              {value->columns[value->width]},
                              NULL});
    return value->columns[width];
}

Held *held_step(StepWriter *writer, Step step, Width result, Interval range) {
    step.result = write_column(writer, result);
    write_step(writer, step);
    Held *value = held_in(writer, step.result, range);
    value->made_by = step;
    return value;
}

/* A result that may wrap round is any int. One that is outside its bounds never matters. */
static Interval narrowed(Interval range, Interval bounds) {
    range = interval_meet(interval_within(range, INTERVAL_INT) ? range : INTERVAL_INT, bounds);
    return interval_is_empty(range) ? interval_point(bounds.low) : range;
}

/* ---- Arithmetic ---- */

static Interval range_of_bits(Op op, Interval a, Interval b) {
    if (op == OP_AND && (a.low >= 0 || b.low >= 0))
        return (Interval){0, least(a.low >= 0 ? a.high : INT32_MAX, b.low >= 0 ? b.high : INT32_MAX)};
    if (a.low < 0 || b.low < 0) return INTERVAL_INT;
    int64_t all = 0;
    while (all < a.high || all < b.high) all = 2 * all + 1;
    return (Interval){op == OP_OR ? greatest(a.low, b.low) : 0, all};
}

static Interval range_of(Op op, Interval a, Interval b) {
    switch (op) {
    case OP_ADD: return interval_add(a, b);
    case OP_SUBTRACT: return interval_subtract(a, b);
    case OP_MULTIPLY: return interval_multiply(a, b);
    case OP_MIN: return interval_min(a, b);
    case OP_MAX: return interval_max(a, b);
    case OP_EQUAL: return (Interval){a.low == b.high && a.high == b.low, !interval_is_empty(interval_meet(a, b))};
    case OP_LESS: return (Interval){a.high < b.low, a.low < b.high};
    default: return range_of_bits(op, a, b);
    }
}

/* The low bits of a sum need only the low bits of its terms, but to compare needs them all. */
Held *held_binary(StepWriter *writer, Op op, Held *a, Held *b, Interval bounds) {
    static const StepKind kinds[] = {
        [OP_ADD] = STEP_ADD,   [OP_SUBTRACT] = STEP_SUBTRACT, [OP_MULTIPLY] = STEP_MULTIPLY,
        [OP_MIN] = STEP_MIN,   [OP_MAX] = STEP_MAX,           [OP_EQUAL] = STEP_EQUAL,
        [OP_LESS] = STEP_LESS, [OP_AND] = STEP_AND,           [OP_OR] = STEP_OR,
        [OP_XOR] = STEP_XOR};
    Interval range = narrowed(range_of(op, a->range, b->range), bounds);
    if (range.low == range.high) return held_constant(writer, range.low);
    if (op == OP_EQUAL && held_is_known(b) && b->range.low == a->range.low)
        return held_binary(writer, OP_LESS, a, held_constant(writer, b->range.low + 1), bounds);
    if (op == OP_EQUAL && held_is_known(b) && b->range.low == a->range.high)
        return held_binary(writer, OP_LESS, held_constant(writer, b->range.low - 1), a, bounds);
    bool gives_flag = op == OP_EQUAL || op == OP_LESS, compares = gives_flag || op == OP_MIN || op == OP_MAX;
    Width width = compares ? width_for(interval_join(a->range, b->range)) : width_for(range);
    Step step = {kinds[op], width, 0, 0, {held_column(writer, a, width), held_column(writer, b, width)}, NULL};
    return held_step(writer, step_fused(writer, step, a, b), gives_flag ? BITS_8 : width, range);
}

static Held *plainly(StepWriter *writer, Op op, Held *a, Held *b) {
    return held_binary(writer, op, a, b, INTERVAL_INT);
}

static Held *offset_by(StepWriter *writer, Held *a, int64_t by) {
    return by ? plainly(writer, OP_ADD, a, held_constant(writer, by)) : a;
}

static Held *negated(StepWriter *writer, Held *a) { return plainly(writer, OP_SUBTRACT, held_constant(writer, 0), a); }

static Held *is_negative(StepWriter *writer, Held *a) { return plainly(writer, OP_LESS, a, held_constant(writer, 0)); }

/* ---- Choosing ---- */

Held *held_choice(StepWriter *writer, StepKind kind, Held *by, int32_t detail, Held *then, Held *otherwise,
                  Interval bounds) {
    if (kind == STEP_SELECT && held_is_known(by)) return by->range.low ? then : otherwise;
    Interval chosen = kind == STEP_PUT_SUM ? interval_add(then->range, otherwise->range) : then->range;
    Interval range = narrowed(interval_join(chosen, otherwise->range), bounds);
    if (range.low == range.high) return held_constant(writer, range.low);
    Width width = width_for(range);
    Step step = {
        kind,
        width,
        detail,
        0,
        {held_column(writer, by, BITS_8), held_column(writer, then, width), held_column(writer, otherwise, width)},
        NULL};
    return held_step(writer, step_fused(writer, step, by, otherwise), width, range);
}

static bool are_one(const Held *a, const Held *b) {
    return a == b || (held_is_known(a) && held_is_known(b) && a->range.low == b->range.low);
}

Held *held_pick(StepWriter *writer, Held *index, Held *const *options, int32_t count, Interval bounds) {
    int32_t first = rulec_clamp(index->range.low, 0, count - 1),
            last = rulec_clamp(index->range.high, first, count - 1);
    Held *value = options[first];
    for (int32_t i = first + 1; i <= last; i++) {
        if (!are_one(options[i], options[i - 1]))
            value = held_choice(writer, STEP_FROM, index, i, options[i], value, bounds);
    }
    return value;
}

/* Each 32 entries are one shuffle, which ignores the rest of the index. Entries are held less `base`. */
static Held *shuffled(StepWriter *writer, Held *index, const int32_t *words, int32_t count, Interval range) {
    int64_t base = width_for(range) == BITS_8 ? 0 : range.low - INT8_MIN;
    Interval held = {range.low - base, range.high - base};
    Held *value = &writer->stand_in;
    for (int32_t first = 0; first < count; first += SHUFFLE_SIZE) {
        int8_t *bytes = TAKE(writer->solver, int8_t, SHUFFLE_SIZE);
        for (int32_t i = 0; bytes && i < SHUFFLE_SIZE; i++)
            bytes[i] =
                (int8_t)rulec_clamp(words[least(first + i, count - 1)] - base, (int32_t)held.low, (int32_t)held.high);
        Step step = {STEP_SHUFFLE,
                     BITS_8,
                     count - first > SHUFFLE_SIZE / 2 ? SHUFFLE_SIZE : SHUFFLE_SIZE / 2,
                     0,
                     {held_column(writer, index, BITS_8)},
                     bytes};
        Held *part = held_step(writer, step, BITS_8, held);
        value = first ? held_choice(writer, STEP_FROM, index, first, part, value, held) : part;
    }
    return offset_by(writer, value, base);
}

Held *held_entry(StepWriter *writer, Held *index, const int32_t *words, int32_t count, Interval bounds) {
    Interval range = INTERVAL_EMPTY;
    int32_t runs = 0, last_run = 0;
    for (int32_t i = 0; i < count; i++) {
        range = interval_join(range, interval_point(words[i]));
        if (i > 0 && words[i] == words[i - 1]) continue;
        runs++;
        last_run = i;
    }
    range = narrowed(range, bounds);
    if (range.low == range.high) return held_constant(writer, range.low);
    if (runs == 2 && words[0] + (int64_t)words[count - 1] == 1 &&
        interval_within(interval_point(words[0]), FLAG_RANGE)) {
        return words[0] ? held_binary(writer, OP_LESS, index, held_constant(writer, last_run), range)
                        : held_binary(writer, OP_LESS, held_constant(writer, last_run - 1), index, range);
    }
    int32_t shuffles = (count + SHUFFLE_SIZE - 1) / SHUFFLE_SIZE;
    bool can_shuffle =
        shuffles <= MOST_SHUFFLES && range.high - range.low <= UINT8_MAX && range.low < INT32_MAX - UINT8_MAX;
    if (can_shuffle && runs > 2 * shuffles + 3 * (shuffles > 1)) return shuffled(writer, index, words, count, range);
    Held **options = count <= INT8_MAX && runs <= MOST_SELECTED_RUNS ? TAKE(writer->solver, Held *, count) : NULL;
    for (int32_t i = 0; options && i < count; i++)
        options[i] = held_constant(writer, rulec_clamp(words[i], (int32_t)range.low, (int32_t)range.high));
    if (options) return held_pick(writer, index, options, count, range);
    Step step = {STEP_LOOK_UP, width_for(range), count, 0, {held_column(writer, index, BITS_32)}, words};
    return held_step(writer, step, step.width, range);
}

/* ---- Dividing ---- */

/* `b` is not negative. */
static Held *floored(StepWriter *writer, Held *a, Held *b, Interval bounds) {
    Interval range = narrowed(interval_quotient(a->range, b->range, RULEC_FLOOR), bounds);
    if (range.low == range.high) return held_constant(writer, range.low);
    Width width = wider(BITS_16, width_for(interval_join(a->range, b->range)));
    Step step = {STEP_FLOOR, width, 0, 0, {held_column(writer, a, width), held_column(writer, b, width)}, NULL};
    return held_step(writer, step, width, range);
}

/* NULL if the operands may be too large for this. */
static Held *rounded_quotient(StepWriter *writer, Held *a, Held *b, rulec_rounding rounding, Interval bounds) {
    if (rounding == RULEC_FLOOR) return floored(writer, a, b, bounds);
    if (2 * (interval_magnitude(a->range) + b->range.high) > INT32_MAX) return NULL;
    if (rounding == RULEC_CEIL) return floored(writer, plainly(writer, OP_ADD, a, offset_by(writer, b, -1)), b, bounds);
    Held *size = a->range.low < 0 ? held_binary(writer, OP_MAX, a, negated(writer, a), interval_abs(a->range)) : a;
    if (rounding == RULEC_NEAREST)
        size = plainly(writer, OP_ADD, size, floored(writer, b, held_constant(writer, 2), INTERVAL_INT));
    Held *whole = floored(writer, size, b, INTERVAL_INT);
    return held_choice(writer, STEP_SELECT, is_negative(writer, a), 0, negated(writer, whole), whole, bounds);
}

static Held *divided(StepWriter *writer, const Node *node, Held *a, Held *b, Interval bounds) {
    if (b->range.low < 0 || b->range.high == 0) return NULL;
    if (node->op == OP_QUOTIENT) return rounded_quotient(writer, a, b, (rulec_rounding)node->detail, bounds);
    Held *multiple = plainly(writer, OP_MULTIPLY, floored(writer, a, b, INTERVAL_INT), b);
    return held_binary(writer, OP_SUBTRACT, a, multiple, narrowed(interval_mod(a->range, b->range), bounds));
}

/* ---- Faults ---- */

/* A sum has wrapped round if its sign is neither term's. */
static Held *sum_wraps(StepWriter *writer, Op op, Held *a, Held *b) {
    Held *result = plainly(writer, op, a, b);
    Held *other = op == OP_ADD ? plainly(writer, OP_XOR, b, result) : plainly(writer, OP_XOR, a, b);
    return is_negative(writer, plainly(writer, OP_AND, plainly(writer, OP_XOR, a, result), other));
}

/* Whether arithmetic on ints faults; or NULL for what is left to the runtime. */
static Held *int_faults(StepWriter *writer, const CodeExpr *expr, Held *const *operands) {
    Held *a = operands[0], *b = operands[expr->count - 1], *never = held_constant(writer, false);
    Op op = expr->kind == IR_ADD ? OP_ADD : expr->kind == IR_SUBTRACT ? OP_SUBTRACT : OP_MULTIPLY;
    switch (expr->kind) {
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
        if (interval_within(range_of(op, a->range, b->range), INTERVAL_INT)) return never;
        if (op != OP_MULTIPLY) return sum_wraps(writer, op, a, b);
        return held_step(writer,
                         (Step){STEP_OVERFLOWS,
                                BITS_32,
                                0,
                                0,
                                {held_column(writer, a, BITS_32), held_column(writer, b, BITS_32)},
                                NULL},
                         BITS_8, FLAG_RANGE);
    case IR_NEGATE:
    case IR_ABS: return plainly(writer, OP_EQUAL, a, held_constant(writer, INT32_MIN));
    case IR_MOD: return plainly(writer, OP_EQUAL, b, never);
    case IR_QUOTIENT: return a->range.low > INT32_MIN || b->range.low >= 0 ? plainly(writer, OP_EQUAL, b, never) : NULL;
    case IR_ROUND:
        if (interval_magnitude(a->range) + interval_magnitude(b->range) > INT32_MAX) return NULL;
        return plainly(writer, OP_LESS, b, held_constant(writer, 1));
    default: return NULL;
    }
}

/* ---- Any operation ---- */

Held *held_operation(StepWriter *writer, const Node *node, Held *const *operands, Interval bounds) {
    if (node->op < OP_SELECT) return held_binary(writer, node->op, operands[0], operands[1], bounds);
    if (node->op == OP_SELECT || node->op == OP_PUT) {
        StepKind kind = node->op == OP_SELECT ? STEP_SELECT : node->extra ? STEP_PUT_SUM : STEP_PUT;
        return held_choice(writer, kind, operands[0], node->detail, operands[1], operands[2], bounds);
    }
    Held *value = NULL;
    if (node->op == OP_QUOTIENT || node->op == OP_MOD) value = divided(writer, node, operands[0], operands[1], bounds);
    if (node->op == OP_CALCULATE && node->detail < 0) value = int_faults(writer, node->code, operands);
    if (value) return value;
    Step step = {.kind = STEP_OPERATE, .width = BITS_32, .data = node};
    for (int32_t i = 0; i < node->count; i++) step.operands[i] = held_column(writer, operands[i], BITS_32);
    return held_step(writer, step, BITS_32, bounds);
}
