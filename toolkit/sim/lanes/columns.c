/* columns.c: gives columns their memory. The one that was freed last is taken first, since it is still in the cache. */
#include "toolkit/sim/lanes/routine.h"

enum { UNREAD = -1 };

typedef struct {
    Solver *solver;
    Routine *routine;
    ARRAY(int32_t) spare[WIDTH_COUNT]; /* Offsets. */
} Placer;

static LaneColumn *column_of(const Routine *routine, int32_t column) { return &routine->columns.items[column]; }

/* A step that writes over its column reads it too. */
static int32_t column_read(const Step *step, int32_t index) {
    if (index < MOST_STEP_OPERANDS) return step->operands[index];
    return step->kind == STEP_KEEP ? step->result : 0;
}

/* Drops steps, last first, and moves the targets of jumps to suit. */
static void drop_unread(Solver *solver, Routine *routine, Steps *steps) {
    int32_t *moved = TAKE(solver, int32_t, steps->count), count = 0;
    if (!moved) return;
    for (int32_t i = steps->count - 1; i >= 0; i--) {
        const Step *step = &steps->items[i];
        moved[i] = step->kind >= STEP_KEEP || column_of(routine, step->result)->last_step != UNREAD;
        for (int32_t j = 0; moved[i] && j <= MOST_STEP_OPERANDS; j++)
            column_of(routine, column_read(step, j))->last_step = 0;
    }
    for (int32_t i = 0; i < steps->count; i++) {
        bool stays = moved[i];
        moved[i] = count;
        if (stays) steps->items[count++] = steps->items[i];
    }
    steps->count = count;
    for (Step *step = steps->items; step < steps->items + count; step++) {
        if (step->kind == STEP_LEAVE || step->kind == STEP_REPEAT) step->detail = moved[step->detail];
    }
}

/* A column that a loop reads, and that was written before it, is needed until its end. */
static void find_lives(Routine *routine, const Steps *steps) {
    for (int32_t i = 0; i < steps->count; i++) {
        const Step *step = &steps->items[i];
        if (step->kind != STEP_KEEP) column_of(routine, step->result)->first_step = i;
        column_of(routine, step->result)->last_step = i;
        int32_t top = step->kind == STEP_REPEAT ? step->detail : i;
        for (const Step *reader = steps->items + top; reader <= step; reader++) {
            for (int32_t j = 0; j <= MOST_STEP_OPERANDS; j++) {
                LaneColumn *column = column_of(routine, column_read(reader, j));
                if (column->first_step < top) column->last_step = i;
            }
        }
    }
}

static void place(Placer *placer, LaneColumn *column) {
    if (!column->lasts && placer->spare[column->width].count) {
        column->offset = placer->spare[column->width].items[--placer->spare[column->width].count];
        return;
    }
    if (placer->routine->size > INT32_MAX / 2) solver_lacks_memory(placer->solver);
    column->offset = (int32_t)placer->routine->size;
    placer->routine->size += (size_t)LANES << column->width;
}

/* A step's result never shares memory with its operands. */
static void place_segment(Placer *placer, Steps *steps, Segment segment, int32_t output_count) {
    Routine *routine = placer->routine;
    find_lives(routine, steps);
    for (int32_t i = 0; i < output_count && segment == AFTER_LOOP; i++)
        column_of(routine, routine->outputs[i])->last_step = steps->count - 1;
    /* The columns that end at each step, linked through `value`. */
    int32_t *ending = TAKE(placer->solver, int32_t, steps->count);
    for (int32_t i = 0; i < steps->count && !placer->solver->failed; i++) {
        Step *step = &steps->items[i];
        LaneColumn *result = column_of(routine, step->result);
        if (!result->lasts && step->kind != STEP_KEEP) {
            place(placer, result);
            result->value = ending[result->last_step];
            ending[result->last_step] = step->result;
        }
        for (int32_t each = ending[i]; each; each = column_of(routine, each)->value)
            ADD_TO(placer->solver, placer->spare[column_of(routine, each)->width], column_of(routine, each)->offset);
        step->result = result->offset;
        for (int32_t j = 0; j < MOST_STEP_OPERANDS; j++)
            step->operands[j] = column_of(routine, step->operands[j])->offset;
    }
}

bool columns_place(Solver *solver, Routine *routine, int32_t output_count) {
    Placer placer = {.solver = solver, .routine = routine};
    column_of(routine, 0)->lasts = true;
    for (int32_t i = 0; i < routine->columns.count; i++) {
        LaneColumn *column = column_of(routine, i);
        column->last_step = UNREAD;
        if (column->lasts) place(&placer, column);
    }
    for (int32_t i = 0; i < output_count; i++) column_of(routine, routine->outputs[i])->last_step = 0;
    for (int32_t i = 0; i < SEGMENT_COUNT; i++) {
        drop_unread(solver, routine, &routine->segments[i]);
        place_segment(&placer, &routine->segments[i], (Segment)i, output_count);
    }
    for (int32_t i = 0; i < output_count; i++) routine->outputs[i] = column_of(routine, routine->outputs[i])->offset;
    routine->due = column_of(routine, routine->due)->offset;
    routine->looping = column_of(routine, routine->looping)->offset;
    return !solver->failed;
}
