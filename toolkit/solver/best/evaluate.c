/* evaluate.c: the worths of a component's members, under one way of playing.
 *
 * In doubles it first tries sweeps that carry their own bounds, as in the sound value iteration of Quatmann and Katoen.
 * Where all cycles pass through one position, as a round in which nobody is hit does, one sweep is exact. Otherwise,
 * and in fractions, members are eliminated in turn. Neither ever takes a chance from 1, so both keep their accuracy in
 * a loop that is left once in a billion laps. */
#include "toolkit/solver/best/component.h"

#define CLOSE_ENOUGH 2e-16 /* As a share of the worths. */
#define HARMLESS 1e-10
#define ROUNDING 1e-15

enum { FIRST_SWEEPS = 48, PATIENCE = 20, SWEEPS_TO_HALVE = 100, MOST_PROVING_WORK = 2000000000 };

/* ---- Sweeps ---- */

/* So far, play from a member has gained this, has left with this chance, and is at one that `closes` with the rest. */
typedef struct {
    double gained, left, staying;
    double base, own; /* The worth that its gains are added to, and what one move from it gains. */
    bool closes;      /* A way leads back to it. */
} Progress;

static void sweep_once(const Component *component, Progress *progress) {
    const Way *way = component->ways;
    for (int32_t i = 0; i < component->count; i++) {
        double gained = progress[i].own, left = 0, staying = 0;
        for (const Way *end = component->ways + component->starts[i + 1]; way < end; way++) {
            double chance = way->chance.rough;
            if (chance == 0) continue;
            if (way->to == OUTSIDE) {
                left += chance;
                continue;
            }
            Progress *next = &progress[way->to];
            next->closes |= way->to >= i;
            gained += chance * next->gained;
            left += chance * next->left;
            staying += chance * next->staying;
        }
        progress[i] = (Progress){gained, left, staying, progress[i].base, progress[i].own, progress[i].closes};
    }
}

/* The worths of those that close lie between the least and the greatest of what each has gained for its leaving. */
static bool is_pinned_down(Component *component, const Progress *progress) {
    double low = 0, high = 0, staying = 0;
    bool is_first = true;
    for (const Progress *each = progress; each < progress + component->count; each++) {
        if (each->staying > staying) staying = each->staying;
        if (!each->closes) continue;
        if (each->left < LEAST_ACCURATE) return false;
        double worth = each->gained / each->left;
        if (is_first || worth < low) low = worth;
        if (is_first || worth > high) high = worth;
        is_first = false;
    }
    double size = 0;
    for (int32_t i = 0; i < component->count; i++) {
        double worth = component->worths[i].rough =
            progress[i].base + progress[i].gained + progress[i].staying * (low + high) / 2;
        if (size_of_double(worth) > size) size = size_of_double(worth);
    }
    return staying * (high - low) <= CLOSE_ENOUGH * size;
}

static void start_sweeps(const Component *component, Progress *progress) {
    for (int32_t i = 0; i < component->count; i++) {
        double base = component->is_near ? component->worths[i].rough : 0, own = 0;
        for (int32_t j = component->starts[i]; j < component->starts[i + 1]; j++) {
            const Way *way = &component->ways[j];
            own += way->chance.rough * (component->is_near ? way_worth(component, way).rough - base : way->gain.rough);
        }
        progress[i] = (Progress){.staying = 1, .base = base, .own = own};
    }
}

static bool sweep_until_pinned(Component *component, Progress *progress, uint64_t budget) {
    Solver *solver = &component->game->solver;
    uint64_t cost = 2 * (uint64_t)component->starts[component->count] + 5 * (uint64_t)component->count;
    for (uint64_t spent = 0; spent < budget && solver_spend(solver, cost); spent += cost) {
        sweep_once(component, progress);
        if (is_pinned_down(component, progress)) return true;
    }
    return false;
}

/* Gives the largest change, as a share of the largest worth. */
static double sweep_at_best(Component *component, const int8_t *signs) {
    Real *worths = component->worths;
    const Way *way = component->ways;
    double change = 0, size = LEAST_ACCURATE;
    for (int32_t i = 0; i < component->count; i++) {
        double worth = 0;
        for (const Way *first = way, *end = component->ways + component->starts[i + 1]; way < end; way++) {
            double next = way->gain.rough + (way->to == OUTSIDE ? 0 : worths[way->to].rough);
            worth = !signs[i]                                       ? worth + way->chance.rough * next
                    : way == first || signs[i] * (next - worth) > 0 ? next
                                                                    : worth;
        }
        if (size_of_double(worth - worths[i].rough) > change) change = size_of_double(worth - worths[i].rough);
        if (size_of_double(worth) > size) size = size_of_double(worth);
        worths[i].rough = worth;
    }
    return change / size;
}

bool approach_worths(Component *component) {
    Solver *solver = &component->game->solver;
    int8_t *signs = solver_zeroed(solver, (uint64_t)component->count, sizeof *signs);
    for (int32_t i = 0; signs && i < component->count; i++) {
        PositionKind kind = (PositionKind)member_at(component, i)->kind;
        signs[i] = (int8_t)((kind == POSITION_HIGH) - (kind == POSITION_LOW));
    }
    double change = 2, earlier = 8;
    for (int32_t sweeps = 1;
         signs && change > 8 * ROUNDING && solver_spend(solver, 2 * (uint64_t)component->starts[component->count]);
         sweeps++) {
        change = sweep_at_best(component, signs);
        if (sweeps % SWEEPS_TO_HALVE) continue;
        if (change > earlier / 2) break;
        earlier = change;
    }
    solver_release(solver, signs);
    return change <= 8 * ROUNDING;
}

/* ---- Elimination ---- */

/* A chance of moving from one member to another, on a list of each. Place 0 is none. */
typedef struct {
    int32_t from, to, next_out, next_in;
    Real chance;
} Passing;

typedef struct {
    int32_t first_out, first_in, outs, ins;
    int32_t passing; /* From the member that is being rewritten, if its `from` says so. */
    bool is_gone;
    Real gain, leaving;
} Equation;

typedef struct {
    Component *component;
    Equation *equations;
    Passing *passings;
    int32_t passing_count, passing_room;
    int32_t *order; /* Those that are gone, in turn, and then the rest. */
    int32_t gone;
} Eliminator;

/* Staying put needs none: it is whatever the other chances leave. */
static void add_passing(Eliminator *work, int32_t from, int32_t to, Real chance) {
    Equation *source = &work->equations[from], *target = &work->equations[to];
    if (from == to) return;
    if (!target->passing || work->passings[target->passing].from != from) {
        if (work->passing_count >= work->passing_room) {
            Solver *solver = &work->component->game->solver;
            if (work->passing_room > INT32_MAX / 4) solver_lacks_memory(solver);
            uint64_t room = 2 * (uint64_t)work->passing_room + 64;
            Passing *larger = solver->failed ? NULL : solver_resize(solver, work->passings, room * sizeof *larger);
            if (!larger) return;
            work->passings = larger;
            work->passing_room = (int32_t)room;
        }
        target->passing = work->passing_count++;
        work->passings[target->passing] = (Passing){from, to, source->first_out, target->first_in, {0}};
        source->first_out = target->first_in = target->passing;
        source->outs++;
        target->ins++;
    }
    Real *sum = &work->passings[target->passing].chance;
    *sum = real_sum(work->component->exact, *sum, chance);
}

static bool write_equations(Eliminator *work) {
    const Component *component = work->component;
    Solver *solver = &component->game->solver;
    work->equations = solver_zeroed(solver, (uint64_t)component->count, sizeof *work->equations);
    work->order = solver_zeroed(solver, (uint64_t)component->count, sizeof *work->order);
    work->passings = solver_zeroed(solver, 1, sizeof *work->passings);
    work->passing_count = work->passing_room = 1;
    if (!work->equations || !work->order || !work->passings) return false;
    for (int32_t i = 0; i < component->count && solver_spend(solver, 50); i++) {
        Equation *equation = &work->equations[work->order[i] = i];
        for (int32_t j = component->starts[i]; j < component->starts[i + 1]; j++) {
            const Way *way = &component->ways[j];
            if (real_is_zero(component->exact, way->chance)) continue;
            equation->gain = real_add_product(component->exact, equation->gain, way->chance, way->gain);
            if (way->to == OUTSIDE) equation->leaving = real_sum(component->exact, equation->leaving, way->chance);
            if (way->to != OUTSIDE) add_passing(work, i, way->to, way->chance);
        }
    }
    return !solver->failed;
}

/* Drops its passings to members that are gone, and has the rest found by their targets. */
static void reopen(Eliminator *work, int32_t member) {
    for (int32_t *link = &work->equations[member].first_out; *link;) {
        Passing *passing = &work->passings[*link];
        Equation *target = &work->equations[passing->to];
        target->passing = *link;
        if (target->is_gone) *link = passing->next_out;
        if (!target->is_gone) link = &passing->next_out;
    }
}

static void substitute(Eliminator *work, int32_t member, int32_t into, Real chance) {
    Rationals *exact = work->component->exact;
    const Equation *own = &work->equations[member];
    Equation *other = &work->equations[into];
    reopen(work, into);
    other->outs--;
    other->gain = real_add_product(exact, other->gain, chance, own->gain);
    other->leaving = real_add_product(exact, other->leaving, chance, own->leaving);
    for (int32_t out = own->first_out; out; out = work->passings[out].next_out)
        add_passing(work, into, work->passings[out].to, real_product(exact, chance, work->passings[out].chance));
    work->component->game->solver.work += 20 + 6 * (uint64_t)(own->outs + other->outs);
}

static bool take_out(Eliminator *work, int32_t member) {
    Game *game = work->component->game;
    Rationals *exact = game->exact;
    Equation *own = &work->equations[member];
    reopen(work, member);
    Real moving = own->leaving;
    for (int32_t out = own->first_out; out; out = work->passings[out].next_out)
        moving = real_sum(exact, moving, work->passings[out].chance);
    if (!exact && moving.rough < LEAST_ACCURATE) return game_needs_fractions(game);
    own->gain = real_quotient(exact, own->gain, moving);
    own->leaving = real_quotient(exact, own->leaving, moving);
    for (int32_t out = own->first_out; out; out = work->passings[out].next_out) {
        work->passings[out].chance = real_quotient(exact, work->passings[out].chance, moving);
        work->equations[work->passings[out].to].ins--;
    }
    own->is_gone = true;
    for (int32_t in = own->first_in; in && !game->solver.failed; in = work->passings[in].next_in) {
        int32_t from = work->passings[in].from;
        if (!work->equations[from].is_gone) substitute(work, member, from, work->passings[in].chance);
    }
    return solver_spend(&game->solver, 20);
}

/* Those that make the fewest new passings go first. Gives whether all have gone before the work reached `limit`. */
static bool take_all_out(Eliminator *work, uint64_t limit) {
    Solver *solver = &work->component->game->solver;
    for (int64_t most = 1; work->gone < work->component->count;) {
        int32_t before = work->gone;
        for (int32_t i = work->gone; i < work->component->count; i++) {
            int32_t member = work->order[i];
            if ((int64_t)work->equations[member].ins * work->equations[member].outs > most) continue;
            if (solver_work(solver) > limit || !take_out(work, member)) return false;
            work->order[i] = work->order[work->gone];
            work->order[work->gone++] = member;
        }
        int32_t left = work->component->count - work->gone;
        if (work->gone - before <= left / 16) most += most / 4 + 1;
        if (!solver_spend(solver, 3 * (uint64_t)left)) return false;
    }
    return true;
}

static void put_all_back(const Eliminator *work) {
    Component *component = work->component;
    for (int32_t i = component->count - 1; i >= 0; i--) {
        const Equation *equation = &work->equations[work->order[i]];
        Real worth = equation->gain;
        for (int32_t out = equation->first_out; out; out = work->passings[out].next_out) {
            const Passing *passing = &work->passings[out];
            worth = real_add_product(component->exact, worth, passing->chance, component->worths[passing->to]);
        }
        component->worths[work->order[i]] = worth;
    }
}

/* Nothing tells beforehand which way is quicker, so the two take turns until one is done. */
bool evaluate_component(Component *component) {
    Solver *solver = &component->game->solver;
    Eliminator work = {.component = component};
    Progress *progress = solver_resize(solver, NULL, (uint64_t)component->count * sizeof *progress);
    if (progress && !component->exact) start_sweeps(component, progress);
    uint64_t budget =
        FIRST_SWEEPS * (3 * (uint64_t)component->starts[component->count] + 5 * (uint64_t)component->count);
    while (progress && !solver->failed) {
        bool sweeps = !component->exact && !component->is_slow;
        if (sweeps && sweep_until_pinned(component, progress, budget * (component->is_near ? PATIENCE : 1))) break;
        if (!work.order && !write_equations(&work)) break;
        if (!take_all_out(&work, sweeps ? solver_work(solver) + budget : UINT64_MAX)) continue;
        put_all_back(&work);
        component->is_slow = true;
        break;
    }
    component->size = 0;
    for (int32_t i = 0; i < component->count && !component->exact; i++) {
        double size = size_of_double(component->worths[i].rough);
        if (size > component->size) component->size = size;
    }
    void *blocks[] = {progress, work.equations, work.passings, work.order};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) solver_release(solver, blocks[i]);
    return !solver->failed;
}

/* ---- What ties may have lost ----
 *
 * An option that seems to tie may in truth be a little better, and the little adds up with each lap. So the most that
 * any choice among ties can add is swept, with the least chance of leaving that any has. Their ratio is a bound. */

static double doubt_at(Component *component, int32_t member) {
    const Position *position = member_at(component, member);
    const Way *ways = component->ways + component->starts[member];
    double rounding = ROUNDING * component->size, doubt = 0;
    if (position->kind == POSITION_CHANCE) return 0;
    if (position->kind == POSITION_MATRIX) {
        const Matrix *matrix = &component->game->matrices.items[position->pick];
        int32_t reply = 0;
        for (int32_t i = 0; i < position->count; i++) component->cells[i] = way_worth(component, &ways[i]);
        return rounding +
               size_of_double(best_reply(component->game, matrix, component->cells, HIGH_SIDE, &reply).rough -
                              best_reply(component->game, matrix, component->cells, LOW_SIDE, &reply).rough);
    }
    const Way *taken = &ways[component->game->answers[component->members[member]]];
    for (const Way *way = ways; way < ways + position->count; way++) {
        if (!way->is_tied || (way->to == taken->to && way->gain.rough == taken->gain.rough)) continue;
        double gap = rounding + size_of_double(way_worth(component, way).rough - way_worth(component, taken).rough);
        if (gap > doubt) doubt = gap;
    }
    return doubt;
}

/* Here `gained` is the doubt so far, and `staying` a member's own. Where play can stall, it is taken not to. */
static void sweep_doubts(const Component *component, Progress *progress, int32_t member) {
    PositionKind kind = (PositionKind)member_at(component, member)->kind;
    bool is_choice = kind == POSITION_HIGH || kind == POSITION_LOW;
    double doubt = 0, left = is_choice ? 2 : 0;
    for (int32_t i = component->starts[member]; i < component->starts[member + 1]; i++) {
        const Way *way = &component->ways[i];
        Progress next = way->to == OUTSIDE ? (Progress){.left = 1} : progress[way->to];
        if (!is_choice) {
            doubt += way->chance.rough * next.gained;
            left += way->chance.rough * next.left;
        } else if (way->is_tied) {
            if (next.gained > doubt) doubt = next.gained;
            if (next.left < left && (next.left > 0 || !component->can_stall)) left = next.left;
        }
    }
    progress[member].gained = doubt + progress[member].staying;
    progress[member].left = left > 1.5 ? 0 : left;
}

bool are_ties_harmless(Component *component) {
    Solver *solver = &component->game->solver;
    Progress *progress = solver_zeroed(solver, (uint64_t)component->count, sizeof *progress);
    double harmless = HARMLESS * (component->size > 1 ? component->size : 1), most = 0;
    bool is_bounded = true;
    for (int32_t i = 0; progress && i < component->count; i++) {
        progress[i].staying = doubt_at(component, i);
        is_bounded &= progress[i].staying == 0;
    }
    uint64_t cost = 4 * (uint64_t)component->starts[component->count];
    for (uint64_t spent = 0; !is_bounded && most < harmless && spent < MOST_PROVING_WORK && solver_spend(solver, cost);
         spent += cost) {
        double least_left = 1;
        for (int32_t i = 0; i < component->count; i++) {
            sweep_doubts(component, progress, i);
            if (progress[i].gained > most) most = progress[i].gained;
            if (progress[i].left < least_left) least_left = progress[i].left;
        }
        is_bounded = most <= harmless * least_left;
    }
    solver_release(solver, progress);
    return is_bounded;
}
