/* examples.c: reads an example as a case. The evaluator runs it, and the service answers each of its measures. */
#include "compiler/tune/tuner.h"

#include "compiler/eval/examples.h"
#include "runtime/value.h"
#include "toolkit/service/show.h"
#include <math.h>
#include <string.h>

enum { RECALL_WORK = 10000 };

typedef struct {
    Tester tester; /* First, so that its callbacks can find the rest. */
    Worker *worker;
    rulec_job *job;
    const IrFunction *example;
    Reading *reading;
    Standing *standing;
    const char *circumstances; /* Of the latest measure: ` with a=Levy`. */
    bool is_chance;            /* Likewise. */
    bool others_hold;
} Run;

/* ---- Measures ---- */

static const char *arguments_of(rulec_job *job, const IrFunction *function, const void *frame) {
    Buffer json = {.arena = &job->arena};
    buffer_add(&json, "{");
    for (const Field *field = function->frame->fields; field < function->frame->fields + function->parameter_count;
         field++) {
        rulec_say_key(&json, field->name);
        rulec_say_json(&json, field->type, rulec_at(frame, field->offset));
    }
    buffer_add(&json, "}");
    return buffer_text(&json);
}

/* All that a measure depends on: its arguments, the figures in its sight, and the seed. */
static const char *key_of(const Run *run, const IrFunction *function, const void *frame, const char *arguments) {
    const Worker *worker = run->worker;
    Version *version = worker->version;
    Sight *own = map_get(&version->sights, function->name);
    if (!own) {
        own = NEW(&version->arena, Sight);
        *own = sight_new(&version->arena, worker->tuner, run->tester.program);
        see_function(own, function);
        map_put(&version->arena, &version->sights, function->name, own);
    }
    Arena scratch = heap_arena();
    Sight sight = sight_branch(&scratch, own);
    see_arguments(&sight, function->frame, function->parameter_count, frame);
    Buffer key = {.arena = &run->job->arena};
    buffer_printf(&key, "%s %" PRIu64 " %s", function->name, worker->tuner->question.seed, arguments);
    for (int i = 0; i < worker->tuner->figure_count; i++)
        if (sight.reads[i]) buffer_printf(&key, " %d=%d", i, worker->levels[i]);
    arena_free(&scratch);
    return buffer_text(&key);
}

/* The variables that tell one lap of a loop from another. */
static const char *circumstances_of(rulec_job *job, const IrFunction *function, const void *frame) {
    Buffer text = {.arena = &job->arena};
    for (const Field *field = function->frame->fields + function->parameter_count; field-- > function->frame->fields;) {
        if (!rulec_is_scalar(field->type) && !type_is_unit(field->type)) continue;
        buffer_printf(&text, "%s%s=", text.length ? ", " : " with ", field->name);
        rulec_say_briefly(&text, field->type, rulec_at(frame, field->offset));
    }
    return buffer_text(&text);
}

static const KnownMean *work_out(Run *run, const IrFunction *function, const void *frame) {
    Worker *worker = run->worker;
    rulec_job *job = run->job;
    const char *arguments = arguments_of(job, function, frame), *key = key_of(run, function, frame, arguments);
    KnownMean *known = map_get(&worker->tuner->means, key);
    if (!known) known = map_get(&worker->means, key);
    if (known || job->failed) return known;
    rulec_request request = request_for(worker->tuner, job, &(Case){CASE_EXAMPLE, .name = ""}, worker->levels);
    request.name = function->name;
    request.arguments = rulec_json_read(job, arguments, "the arguments", NULL);
    Reading reading = {0};
    uint64_t before = worker->work;
    if (!ask_for_mean(worker, job, &request, &reading)) return NULL;
    known = NEW(&worker->arena, KnownMean);
    *known = (KnownMean){arena_printf(&worker->arena, "%s", key), reading.value, reading.reach, worker->work - before};
    PUSH(&worker->arena, worker->unshared, known);
    worker->work = before;
    map_put(&worker->arena, &worker->means, key, known);
    return known;
}

/* Which thread meets a mean first is chance, so its work is counted here, once. */
uint64_t share_means(Tuner *tuner) {
    uint64_t work = 0;
    for (Worker *worker = tuner->workers; worker < tuner->workers + tuner->worker_count; worker++) {
        FOR_EACH(known, worker->unshared) {
            if (!map_get(&tuner->means, (*known)->key)) work += (*known)->work;
            map_put(tuner->arena, &tuner->means, (*known)->key, *known);
        }
        worker->unshared.count = 0;
    }
    return work;
}

static rulec_status measure(Tester *tester, const IrFunction *function, const void *frame, mpq_t mean,
                            rulec_fault *fault) {
    Run *run = (Run *)tester;
    const KnownMean *known = work_out(run, function, frame);
    if (!known) {
        *fault = run->job->fault;
        return fault->status;
    }
    run->worker->work += RECALL_WORK;
    run->reading->reach = fmax(run->reading->reach, known->reach);
    if (run->standing) run->circumstances = circumstances_of(run->job, function, frame);
    run->is_chance = function->result == &type_bool;
    int exponent = 0;
    frexp(known->value, &exponent);
    int shift = exponent < 0 ? 60 : exponent < 60 ? 60 - exponent : 0;
    rational_set(mean, (rulec_number){llround(ldexp(known->value, shift)), INT64_C(1) << shift});
    mpq_canonicalize(mean);
    return RULEC_OK;
}

/* ---- Expectations ---- */

/* The standing is the tuner's own, so it grows on that heap. */
static void add_finding(const Run *run, const IrStmt *stmt, Shortfall shortfall) {
    const Tuner *tuner = run->worker->tuner;
    Arena *arena = tuner->arena;
    Guard guard;
    HEAP_TRY(&guard, tuner->base->workspace->heap) {
        const char *name = arena_printf(arena, "%s%s", span_text(arena, stmt->span), run->circumstances);
        Buffer members = {.arena = arena};
        buffer_add(&members, "{");
        rulec_text_member(&members, "example", run->example->name);
        rulec_text_member(&members, "expect", name);
        bool is_chance = run->is_chance && fabs(shortfall.value) <= 1;
        PUSH(arena, run->standing->findings,
             (Finding){name, buffer_text(&members) + 1, shortfall.value, shortfall.miss, is_chance, true});
    }
    if (!heap_leave(&guard)) heap_exhausted();
}

static void weigh(Tester *tester, const IrStmt *stmt, Shortfall shortfall) {
    Run *run = (Run *)tester;
    if (!map_get_bytes(&run->worker->version->aims, (const void *)&stmt, sizeof stmt)) {
        run->others_hold &= shortfall.miss == 0;
        return;
    }
    run->reading->aims++;
    run->reading->squares += shortfall.miss * shortfall.miss;
    if (run->standing) add_finding(run, stmt, shortfall);
}

bool read_example(Worker *worker, rulec_job *job, int place, Reading *reading, Standing *standing) {
    if (job->failed) return false;
    const Hosted *hosted = worker->version->plain.hosted;
    const IrProgram *program = hosted->compiled.program;
    Run run = {{.workspace = hosted->workspace, .program = program, .mean = measure, .weigh = weigh},
               worker,
               job,
               program->examples.items[place],
               reading,
               standing,
               "",
               false,
               true};
    Diags *diags = hosted->workspace->diags;
    diags->all.count = 0;
    if (!eval_example(&run.tester, run.example)) rulec_fail(job, "%s", diags->all.items[0]->message);
    return run.others_hold && !job->failed;
}
