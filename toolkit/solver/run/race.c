/* race.c: works out a region that reads pools in two ways, which take turns until one is done.
 *
 * An item at a time, as its stages run, is quick when little must be remembered of the items so far, as for their sum.
 * A face at a time is quick when little must be remembered of the faces so far, as for the largest set. */
#include "toolkit/solver/run/by_faces.h"
#include "toolkit/solver/run/runner.h"

enum {
    HEAD_START = 1000000, /* Work for the stages, which are the quicker for small pools. */
    TEST_TURN = 500,      /* So short that even small diagrams are paused. */
};

typedef struct {
    Solver *solver;
    Draw *draw;
    int32_t stage; /* The next to run. */
    uint64_t stage_work;

    FaceRun faces;
    bool has_faces, faces_are_out;
    int32_t key;     /* The next to be taken by faces, of those in the draw's `entry`. */
    States outcomes; /* Of those before it. */
    uint64_t face_work;
} Race;

static const States *waiting_states(const Race *race) {
    return race->stage == 0 ? &race->draw->entry : &race->draw->plan->stages[race->stage - 1].output;
}

/* What the stages will have cost, if the states grow no more. */
static uint64_t projected_work(const Race *race) {
    const Plan *plan = race->draw->plan;
    const States *states = waiting_states(race);
    uint64_t each = (uint64_t)plan->stages[race->stage].after.count + 2 * (uint64_t)states->width + 10;
    return race->stage_work +
           each * (uint64_t)states->count * ((uint64_t)plan->stage_count - (uint64_t)race->stage + 3);
}

static bool run_next_stage(Race *race) {
    Solver *solver = race->solver;
    const Plan *plan = race->draw->plan;
    Stage *stage = &plan->stages[race->stage];
    const States *source = waiting_states(race);
    Outlet onward = {++race->stage == plan->stage_count ? &race->draw->results : &stage->output, NULL, NULL};
    uint64_t start = solver_work(solver);
    if (!run_stage(solver, stage, source, 0, source->count, onward, (Outlet){0})) return false;
    if (stage != plan->stages) states_clear(solver, &stage[-1].output);
    race->stage_work += solver_work(solver) - start;
    return true;
}

static void run_faces(Race *race, uint64_t work) {
    Solver *solver = race->solver;
    const States *keys = &race->draw->entry;
    uint64_t start = solver->work;
    for (; race->key < keys->count && solver->work - start < work; race->key++) {
        const int32_t *key = states_row(keys, race->key);
        if (!race->has_faces)
            race->faces_are_out = !face_run_start(solver, &race->faces, race->draw->node->body, key + 1);
        race->has_faces = true;
        if (race->faces_are_out || !face_run_continue(&race->faces, start + work, key[0], &race->outcomes)) break;
        face_run_free(&race->faces);
        race->has_faces = false;
    }
    race->face_work += solver->work - start;
    /* The stages may yet need the memory. */
    race->faces_are_out |=
        race->has_faces && solver->memory_used > solver->memory_limit / 4 && race->face_work > race->stage_work;
}

bool race_region(Solver *solver, Draw *draw) {
    Race race = {solver, draw, .outcomes = states_new(draw->results.width, true)};
    while (!solver->failed && race.stage < draw->plan->stage_count && race.key < draw->entry.count) {
        uint64_t lead = projected_work(&race);
        if (race.faces_are_out || (lead <= race.face_work + HEAD_START && !solver->takes_every_shortcut)) {
            run_next_stage(&race);
        } else {
            /* A node that is paused starts again, so each turn is at least as long as all before it. */
            run_faces(&race, race.face_work + (solver->takes_every_shortcut ? TEST_TURN : HEAD_START));
        }
        if (race.faces_are_out && race.has_faces) face_run_free(&race.faces);
        race.has_faces &= !race.faces_are_out;
    }
    if (race.key == draw->entry.count) {
        solver_note(solver, RULEC_SHORTCUT_DIAGRAM);
        States unused = draw->results;
        draw->results = race.outcomes;
        race.outcomes = unused;
        if (race.stage > 0) states_clear(solver, &draw->plan->stages[race.stage - 1].output);
    }
    if (race.has_faces) face_run_free(&race.faces);
    states_free(solver, &race.outcomes);
    return !solver->failed;
}
