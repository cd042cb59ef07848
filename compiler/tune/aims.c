/* aims.c: what is wanted: the value or range of `--aim`, or the expectations of examples. */
#include "compiler/tune/tuner.h"

#include <math.h>
#include <string.h>

/* ---- `--aim` ---- */

/* An end that is left out stays as it is. */
static bool read_bound(rulec_job *job, const char *text, size_t length, double *bound) {
    rulec_number number;
    text = rulec_trim(job, text, length);
    if (!*text) return true;
    if (!rulec_read_text(job, text, &type_number, &number)) return false;
    *bound = (double)number.numerator / (double)number.denominator;
    return true;
}

static bool is_beyond_chance(double bound) { return isfinite(bound) && (bound < 0 || bound > 1); }

bool read_aim(Tuner *tuner) {
    rulec_job *job = tuner->job;
    const char *aim = tuner->request->aim, *dots = aim ? strstr(aim, "..") : NULL;
    tuner->low = -INFINITY;
    tuner->high = INFINITY;
    if (!aim) return true;
    const char *upper = dots ? dots + 2 : aim;
    bool is_read = read_bound(job, aim, dots ? (size_t)(dots - aim) : strlen(aim), &tuner->low) &&
                   read_bound(job, upper, strlen(upper), &tuner->high);
    if (!is_read || (isinf(tuner->low) && isinf(tuner->high))) {
        rulec_clear_failure(job);
        rulec_misuse(job, "`--aim` takes a value or a range, not `%s`", aim);
        return rulec_hint(job, "write `0`, `50%%` or `45%%..55%%`; `60%%..` means at least 60%%");
    }
    if (dots && tuner->low > tuner->high && strchr(upper, '%') && !memchr(aim, '%', (size_t)(dots - aim)))
        rulec_hint(job, "give each end its own `%%`, as in `45%%..55%%`");
    if (tuner->low > tuner->high) {
        rulec_misuse(job, "the range `%s` is empty", aim);
        return rulec_hint(job, "put the lower end first");
    }
    if (!tuner->tuning->is_chance || (!is_beyond_chance(tuner->low) && !is_beyond_chance(tuner->high))) return true;
    rulec_misuse(job, "the %s lies between 0 and 1, so it cannot aim at `%s`", tuner->tuning->measure, aim);
    return rulec_hint(job, "write a percentage, as in `50%%`");
}

double miss_of(const Tuner *tuner, double value) {
    double miss = fmax(tuner->low - value, value - tuner->high);
    return miss > 1e-13 * fmax(1, fabs(value)) ? miss : 0;
}

/* ---- Examples ---- */

typedef struct {
    Arena *arena;
    bool *is_measured; /* For each variable: whether a `probability` or `mean` had a part in it. */
    bool has_spread;
    Map *aims;
} Tracer;

static bool rests_on_measure(const Tracer *tracer, const IrExpr *expr) {
    if (expr->kind == IR_VARIABLE) return tracer->is_measured[expr->variable->index];
    for (int i = 0; i < expr->count; i++)
        if (rests_on_measure(tracer, expr->operands[i])) return true;
    return false;
}

/* `is_governed` says that a measure decides whether the block runs. */
static void trace(Tracer *tracer, IrBlock block, bool is_governed) {
    FOR_EACH(each, block) {
        const IrStmt *stmt = *each;
        bool is_measured = stmt->kind == IR_MEAN;
        FOR_EACH(operand, stmt->operands) is_measured |= rests_on_measure(tracer, *operand);
        if (stmt->kind == IR_EXPECT && is_measured)
            map_put_bytes(tracer->arena, tracer->aims, (const void *)&stmt, sizeof stmt, stmt);
        const IrVariable *written = stmt->place ? ir_root(stmt->place) : NULL;
        if (written && (is_measured || is_governed) && !tracer->is_measured[written->index])
            tracer->is_measured[written->index] = tracer->has_spread = true;
        trace(tracer, stmt->head, is_governed);
        trace(tracer, stmt->body, is_governed || is_measured);
        trace(tracer, stmt->otherwise, is_governed || is_measured);
    }
}

void find_aims(Arena *arena, const IrFunction *example, Map *aims) {
    Tracer tracer = {arena, NEW_ARRAY(arena, bool, example->variables.count), true, aims};
    while (tracer.has_spread) {
        tracer.has_spread = false;
        trace(&tracer, example->body, false);
    }
}
