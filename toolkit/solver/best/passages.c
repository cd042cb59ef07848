/* passages.c: cuts the rules at their stops, and translates the passage from each.
 *
 * A passage begins in the middle of things: in some block of some call, perhaps deep in loops. So its frames are made
 * from the stop's forms, the way down to the stop is retraced, and translation goes on from there. A state that comes
 * to a stop leaves by an exit. What it brings may widen that stop's forms, whose passage is then translated again. */
#include "toolkit/solver/best/game.h"

#include "runtime/value.h"
#include "toolkit/solver/translate/translator.h"

enum { GUESSED_LAPS = 10000, GUESSED_INNER_LAPS = 1000 };

typedef struct Cutter {
    Stop *from;
    ARRAY(Stop *) way; /* Its callers, outermost first, and then itself. */
    Variables *frames; /* For each of those. */
    const Value *extras[EXTRA_COUNT];
    Givens givens;
    int32_t loops; /* How many that choose are round the statement in hand, as far as is known. */
    bool is_last;  /* The forms are thought to be settled. */
} Cutter;

static Game *game_in(const Translator *translator) { return game_of(translator->builder.solver); }

static int32_t offset_of(const Game *game, const void *code) {
    return code ? (int32_t)((const int32_t *)code - game->solver.program->code) : 0;
}

/* ---- Stops ---- */

Stop *stop_at(Game *game, const Stop *caller, const CodeStatement *statement, StopKind kind) {
    const int32_t key[] = {caller ? caller->index : -1, offset_of(game, statement), (int32_t)kind};
    int32_t index = states_index(&game->stop_keys, key);
    return index >= 0 && index < game->stops.count ? game->stops.items[index] : NULL;
}

static Stop *new_stop(Game *game, Stop *caller, const CodeFunction *function, const CodeStatement *statement,
                      StopKind kind) {
    Solver *solver = &game->solver;
    const int32_t key[] = {caller ? caller->index : -1, offset_of(game, statement), (int32_t)kind};
    Stop *stop = TAKE(solver, Stop, 1);
    if (!stop || states_find_row(solver, &game->stop_keys, key) < 0) return NULL;
    *stop = (Stop){.kind = kind, .index = game->stops.count, .caller = caller, .function = function};
    stop->statement = statement;
    stop->depth = caller ? caller->depth + 1 : 0;
    stop->option_bounds = (Interval){INT32_MAX, INT32_MIN};
    stop->variables = TAKE(solver, Form **, stop->depth + 1);
    for (const Stop *each = stop; each && kind != STOP_CALL && !solver->failed; each = each->caller)
        stop->variables[each->depth] = TAKE(solver, Form *, each->function->variable_count);
    ADD_TO(solver, game->stops, stop);
    return solver->failed ? NULL : stop;
}

static Stop *stop_in(Game *game, const Frame *frame, const CodeStatement *statement, StopKind kind) {
    Stop *caller = frame->caller ? stop_in(game, frame->caller, frame->caller->situation, STOP_CALL) : NULL;
    if (game->solver.failed) return NULL;
    Stop *stop = stop_at(game, caller, statement, kind);
    return stop ? stop : new_stop(game, caller, frame->function, statement, kind);
}

/* ---- Coming to a stop ---- */

static void spill_frames(Translator *translator, const Stop *stop, const Frame *frame, int32_t depth,
                         const Givens *givens, Arrivals *arrivals) {
    if (depth > 0) spill_frames(translator, stop, frame->caller, depth - 1, givens, arrivals);
    for (int32_t i = 0; i < frame->function->variable_count; i++) {
        Form *form = stop->variables[depth][i];
        if (form) form_spill(&translator->builder, form, variable_get(frame->variables, i), givens, arrivals);
    }
}

Arrivals spill_situation(Translator *translator, const Stop *stop, const Scalar *extras, const Givens *givens) {
    Arrivals arrivals = {0};
    if (stop->kind != STOP_END) spill_frames(translator, stop, translator->frame, stop->depth, givens, &arrivals);
    for (int32_t i = 0; i < EXTRA_COUNT && stop->extras[i]; i++) {
        Scalar word = scalar_refined(&translator->builder, extras[i]);
        ADD_TO(translator->builder.solver, arrivals, ((Arrival){stop->extras[i], word, NULL}));
    }
    return arrivals;
}

/* Where the rules do not list the variables in use, it takes those that were there when the loop was entered. */
static bool fit_frame(Translator *translator, Form **forms, const Frame *frame, const CodeStatement *situation,
                      Coming coming, bool takes_new) {
    Solver *solver = translator->builder.solver;
    const CodeList *in_use =
        situation ? code_at(solver, ((const CodeSituation *)code_at(solver, situation->detail))->variables) : NULL;
    bool changed = false;
    for (int32_t i = 0; i < (in_use ? in_use->count : frame->function->variable_count); i++) {
        int32_t variable = in_use ? in_use->items[i] : i;
        const Value *value = variable_get(frame->variables, variable);
        if (!value || (!forms[variable] && !takes_new)) continue;
        const rulec_type *type = solver->program->types[frame->function->variables[variable].type];
        bool is_unordered = type_is_listed(type) && is_unordered_in(translator, frame->function, variable);
        changed |= form_fit(&translator->builder, &forms[variable], type, value, is_unordered, coming);
    }
    return changed;
}

static void leave_for(Translator *translator, Stop *stop, const Scalar *extras, Coming coming) {
    Builder *builder = &translator->builder;
    Cutter *cutter = game_in(translator)->cutter;
    translator->is_reachable = false;
    if (!stop) return;
    bool is_new = !stop->graph && !stop->is_due, is_listed = stop->kind == STOP_CHOICE || stop->kind == STOP_DEFAULT;
    int32_t depth = stop->depth;
    for (const Frame *frame = translator->frame; frame && stop->kind != STOP_END; frame = frame->caller, depth--) {
        const CodeStatement *situation = depth < stop->depth ? frame->situation : is_listed ? stop->statement : NULL;
        stop->is_due |=
            fit_frame(translator, stop->variables[depth], frame, situation, coming, is_new || !coming.goes_round);
    }
    Arrivals arrivals = spill_situation(translator, stop, extras, &cutter->givens);
    Nodes words = {0};
    ADD_TO(builder->solver, words, builder->guard);
    for (int32_t i = 0; i < arrivals.count; i++) {
        stop->is_due |= form_take(arrivals.items[i], coming);
        if (arrivals.items[i].form->varies) ADD_TO(builder->solver, words, arrival_word(builder, arrivals.items[i]));
    }
    stop->is_due |= is_new;
    if (!cutter->is_last || builder->solver->failed || node_is(builder->guard, false)) return;
    Node *exit = build_step(builder, OP_EXIT, NULL, words.items, words.count);
    if (builder->solver->failed) return;
    exit->detail = cutter->from->targets.count;
    ADD_TO(builder->solver, builder->graph->exits, exit);
    ADD_TO(builder->solver, cutter->from->targets, stop);
    ADD_TO(builder->solver, stop->entrances, exit);
}

static void leave_at(Translator *translator, const CodeStatement *statement, StopKind kind, Coming coming) {
    leave_for(translator, stop_in(game_in(translator), translator->frame, statement, kind), NULL, coming);
}

static void leave_if_by_laps(Translator *translator, const CodeStatement *statement) {
    if (translator->is_reachable && game_in(translator)->goes_by_laps)
        leave_at(translator, statement, STOP_AFTER, (Coming){0});
}

/* ---- Choices ---- */

static Scalar place_of_default(Builder *builder, const rulec_type *type, const Value *options, const Value *standing) {
    options = list_opened(builder, type, options);
    if (!options->parts) return list_find(builder, type, options, standing);
    Scalar place = scalar_constant(builder, 0);
    for (int32_t i = options->count - 1; i >= 0; i--) {
        Node *is_it = value_equal(builder, type->item, options->parts[i], standing).node;
        place = scalar_select(builder, is_it, scalar_constant(builder, i), place);
    }
    return place;
}

void translate_extras(Translator *translator, const CodeStatement *situation, const CodeStatement *choice,
                      Scalar *extras) {
    Builder *builder = &translator->builder;
    const CodeSituation *detail = code_at(builder->solver, situation->detail);
    const rulec_type *type = operand_type(translator, &detail->options, 0);
    const Value *options = translate_expression(translator, translate_code(translator, detail->options));
    const Value *standing = translate_operand(translator, choice->operands, !detail->by_place);
    if (builder->solver->failed) return;
    extras[EXTRA_OPTIONS] = list_packed(builder, type, options);
    extras[EXTRA_DEFAULT] = detail->by_place ? scalar_offset(builder, standing->scalar, -1)
                                             : place_of_default(builder, type, options, standing);
    extras[EXTRA_BY] = detail->by ? translate_expression(translator, translate_code(translator, detail->by))->scalar
                                  : scalar_constant(builder, 0);
}

/* A packed list forgets the bounds of its items, and the answer is often a number of dice. */
static void widen_option_bounds(Builder *builder, Stop *stop, const rulec_type *type, const Value *options) {
    if (type->item->kind != RULEC_INT) return;
    options = list_opened(builder, type, options);
    const Addition *candidates = options->addition ? list_candidates(builder, type, options) : NULL;
    int32_t count = candidates ? options->addition->most : options->parts ? options->count : 1;
    Interval before = stop->option_bounds, *bounds = &stop->option_bounds;
    for (int32_t i = 0; i < count && !builder->solver->failed; i++) {
        const Value *item = candidates ? candidates[i].item : options->parts ? options->parts[i] : NULL;
        bounds->low = least(bounds->low, item ? item->scalar.low : type->item->low);
        bounds->high = greatest(bounds->high, item ? item->scalar.high : type->item->high);
    }
    stop->is_due |= stop->graph && (bounds->low != before.low || bounds->high != before.high);
}

static void leave_to_choose(Translator *translator, const CodeStatement *situation, const CodeStatement *choice) {
    Game *game = game_in(translator);
    const CodeSituation *detail = code_at(&game->solver, situation->detail);
    const rulec_type *types[] = {type_of_code(game, detail->options), rulec_int_type(), rulec_int_type()};
    Scalar extras[EXTRA_COUNT];
    translate_statement(translator, choice); /* For its checks. */
    translate_extras(translator, situation, choice, extras);
    Stop *stop = stop_in(game, translator->frame, situation, STOP_CHOICE);
    for (int32_t i = 0; stop && i < EXTRA_COUNT; i++) {
        if (!stop->extras[i]) stop->extras[i] = form_word(&game->solver, types[i]);
    }
    if (!stop || game->solver.failed) return;
    stop->next = choice;
    game->has_secrets |= detail->is_secret;
    widen_option_bounds(&translator->builder, stop, types[0],
                        translate_expression(translator, translate_code(translator, detail->options)));
    leave_for(translator, stop, extras, (Coming){0});
}

void translate_answer(Translator *translator, const Stop *stop, const Value *options, Node *place) {
    Builder *builder = &translator->builder;
    const CodeSituation *detail = code_at(builder->solver, stop->statement->detail);
    const rulec_type *type = operand_type(translator, &detail->options, 0);
    Scalar index = scalar_bounded(builder, place, 0, greatest(list_size(builder, type, options).high - 1, 0));
    const Value *answer = detail->by_place ? value_leaf(builder, scalar_offset(builder, index, 1))
                                           : list_item(builder, type, list_opened(builder, type, options), index);
    Interval bounds = stop->option_bounds;
    if (!detail->by_place && bounds.low <= bounds.high && !builder->solver->failed) {
        Scalar word = scalar_within(builder, answer->scalar, (int32_t)bounds.low, (int32_t)bounds.high);
        float span = (float)((int64_t)word.high - word.low + 1);
        if (word.node->cardinality > span) word.node->cardinality = span;
        answer = value_leaf(builder, word);
    }
    translate_assignment(translator, stop->next, answer);
}

static void resume_choice(Translator *translator, const Stop *stop) {
    Builder *builder = &translator->builder;
    const Value *const *extras = game_in(translator)->cutter->extras;
    Node *operands[EXTRA_COUNT];
    for (int32_t i = 0; i < EXTRA_COUNT; i++) operands[i] = extras[i]->scalar.node;
    Node *draw = build_step(builder, OP_CHOICE, stop->statement, operands, EXTRA_COUNT);
    if (builder->solver->failed) return;
    draw->detail = stop->index;
    draw->extra = sizeof(Offer) / sizeof(int32_t);
    translate_answer(translator, stop, extras[EXTRA_OPTIONS], build_result(builder, draw, 0));
}

/* ---- Loops. A lap's stop comes after the loop's test, so what is known there includes that it passed. ---- */

static Coming coming_to_lap(const Translator *translator, bool goes_round, double most) {
    double guess = game_in(translator)->cutter->loops > goes_round ? GUESSED_INNER_LAPS : GUESSED_LAPS;
    return (Coming){goes_round, most < guess ? most : guess};
}

static OWN_FRAME void test_while(Translator *translator, const CodeStatement *loop, bool goes_round) {
    if (!translator->is_reachable) return;
    Branch branch = branch_then(translator, translate_operand(translator, loop->operands, 0)->scalar);
    if (translator->is_reachable)
        leave_at(translator, loop, STOP_LAP, coming_to_lap(translator, goes_round, GUESSED_LAPS));
    branch_else(translator, &branch);
    branch_end(translator, &branch);
}

static OWN_FRAME void test_for(Translator *translator, const CodeStatement *loop, bool goes_round) {
    Builder *builder = &translator->builder;
    Scalar counter = goes_round ? variable_get(translator->frame->variables, loop->variable)->scalar
                                : translate_operand(translator, loop->operands, 0)->scalar;
    Scalar last = scalar_refined(builder, translate_operand(translator, loop->operands, loop->count - 1)->scalar);
    Branch branch = branch_then(translator, goes_round ? scalar_less(builder, counter, last)
                                                       : scalar_not(builder, scalar_less(builder, last, counter)));
    if (translator->is_reachable) {
        /* Its bounds are given as those of all its laps, so that they need not widen. */
        counter = scalar_offset(builder, scalar_refined(builder, counter), goes_round);
        counter.high = (int32_t)greatest(last.high, counter.low);
        if (last.likely_bound > counter.likely_bound) counter.likely_bound = last.likely_bound;
        variable_set(builder->solver, translator->frame->variables, loop->variable, value_leaf(builder, counter));
        leave_at(translator, loop, STOP_LAP,
                 coming_to_lap(translator, goes_round, (double)last.high - counter.low + 2));
    }
    branch_else(translator, &branch);
    branch_end(translator, &branch);
}

static void start_lap(Translator *translator, const CodeStatement *loop, bool goes_round) {
    if (loop->kind == IR_FOR) {
        test_for(translator, loop, goes_round);
    } else {
        translate_block(translator, loop->other);
        test_while(translator, loop, goes_round);
    }
}

static void resume_block(Translator *translator, int32_t list, int32_t depth);

/* Runs a lap to its end: from its start, or else from the stop that is inside it. */
static OWN_FRAME void finish_lap(Translator *translator, const CodeStatement *statement, bool is_at_start,
                                 int32_t depth) {
    Game *game = game_in(translator);
    Frame *frame = translator->frame;
    Stop *lap = stop_at(game, game->cutter->way.items[depth]->caller, statement, STOP_LAP);
    if (lap && game->cutter->is_last && game->cutter->loops == 0) lap->stops_inside++;
    game->cutter->loops++;
    const Value *was_running = *hidden_variable(frame, HIDDEN_RUNNING);
    *hidden_variable(frame, HIDDEN_RUNNING) = value_int(&translator->builder, true);
    Loop loop = {.outer = frame->loop, .is_unrolled = true, .iteration = flow_scope_start(translator)};
    frame->loop = &loop;
    if (is_at_start) {
        translate_block(translator, statement->body);
    } else {
        resume_block(translator, statement->body, depth);
    }
    flow_scope_end(translator, &loop.iteration);
    frame->loop = loop.outer;
    if (translator->is_reachable && !game->solver.failed) {
        Branch branch = branch_then(translator, (*hidden_variable(frame, HIDDEN_RUNNING))->scalar);
        if (translator->is_reachable) start_lap(translator, statement, true);
        branch_else(translator, &branch);
        branch_end(translator, &branch);
    }
    *hidden_variable(frame, HIDDEN_RUNNING) = was_running;
    game->cutter->loops--;
    leave_if_by_laps(translator, statement);
}

int32_t translate_passage(Translator *translator, const CodeStatement *statement, const CodeStatement *next) {
    if (statement->kind == IR_FOR || statement->kind == IR_WHILE) {
        if (!(statement->detail & CODE_LOOP_CHOOSES)) return 0;
        start_lap(translator, statement, false);
        leave_if_by_laps(translator, statement);
        return 1;
    }
    if (statement->kind != IR_SITUATION) return 0;
    translator->frame->situation = statement;
    switch (((const CodeSituation *)code_at(translator->builder.solver, statement->detail))->kind) {
    case CODE_AT_CHOICE: leave_to_choose(translator, statement, next); return 2;
    case CODE_AT_DEFAULT: leave_at(translator, statement, STOP_DEFAULT, (Coming){0}); return 1;
    default:
        translate_statement(translator, next);
        leave_if_by_laps(translator, statement);
        return 2;
    }
}

/* ---- Going on from a stop ---- */

static void resume_function(Translator *translator, Frame *frame, int32_t depth) {
    const Cutter *cutter = game_in(translator)->cutter;
    *frame = (Frame){.function = cutter->way.items[depth]->function, .variables = cutter->frames[depth]};
    translate_enter(translator, frame);
    resume_block(translator, frame->function->body, depth);
    translate_leave(translator, frame);
}

static OWN_FRAME void resume_call(Translator *translator, const CodeStatement *situation, const CodeStatement *call,
                                  int32_t depth) {
    Frame frame;
    translator->frame->situation = situation;
    resume_function(translator, &frame, depth + 1);
    translate_results(translator, call, &frame);
    leave_if_by_laps(translator, situation);
}

/* The code of a statement comes after that of all inside it, so offsets alone show the way down. */
static void resume_block(Translator *translator, int32_t list, int32_t depth) {
    Game *game = game_in(translator);
    const Stop *stop = game->cutter->way.items[depth];
    const CodeList *block = code_at(&game->solver, list);
    int32_t target = offset_of(game, stop->statement), index = 0;
    while (block->items[index] < target) index++;
    const CodeStatement *statement = code_at(&game->solver, block->items[index++]);
    if (statement->kind == IR_IF) {
        resume_block(translator, target < statement->body ? statement->body : statement->other, depth);
    } else if (statement->kind == IR_SITUATION) {
        if (stop->kind == STOP_CHOICE) resume_choice(translator, stop);
        if (stop->kind == STOP_CALL)
            resume_call(translator, statement, code_at(&game->solver, block->items[index]), depth);
        index += stop->kind != STOP_DEFAULT;
    } else if (statement != stop->statement && target > statement->body) {
        resume_block(translator, statement->other, depth);
        test_while(translator, statement, true);
        leave_if_by_laps(translator, statement);
    } else if (statement != stop->statement || stop->kind == STOP_LAP) {
        finish_lap(translator, statement, statement == stop->statement, depth);
    }
    translate_statements(translator, block, index, block->count);
}

static void give_variables(Translator *translator, Stop *stop) {
    Builder *builder = &translator->builder;
    Solver *solver = builder->solver;
    Cutter *cutter = game_in(translator)->cutter;
    cutter->way.count = 0;
    for (int32_t depth = 0; depth <= stop->depth; depth++) ADD_TO(solver, cutter->way, stop);
    cutter->frames = TAKE(solver, Variables, stop->depth + 1);
    for (Stop *each = stop; each && !solver->failed; each = each->caller) cutter->way.items[each->depth] = each;
    for (int32_t depth = 0; depth <= stop->depth && !solver->failed; depth++) {
        const CodeFunction *function = cutter->way.items[depth]->function;
        cutter->frames[depth] = variables_new(solver, function->variable_count);
        builder->call_depth = depth + 1;
        for (int32_t i = 0; i < function->variable_count && !solver->failed; i++) {
            Form *form = stop->variables[depth][i];
            if (!form) continue;
            const Value *value = form_value(builder, form, &stop->varying, &cutter->givens);
            variable_set(solver, cutter->frames[depth], i, value);
            const char *name = code_text(solver, function->variables[i].name);
            if (name && !solver->failed) value_name(builder, form->type, value, name);
        }
    }
    builder->call_depth = 0;
    for (int32_t i = 0; i < EXTRA_COUNT && stop->extras[i]; i++)
        cutter->extras[i] = form_value(builder, stop->extras[i], &stop->varying, &cutter->givens);
}

/* ---- The end ---- */

/* The goal is kept as an int over a constant if it can be, since only then can a score be taken out of it. */
static void leave_with_goal(Translator *translator, const Frame *top) {
    Builder *builder = &translator->builder;
    Game *game = game_in(translator);
    const rulec_field *part = &game->goal.part;
    const Value *value = translate_part(builder, top, part);
    if (!value) return;
    const Value *wanted = game->goal.equals ? value_from_memory(builder, part->type, game->goal.equals) : NULL;
    if (game->solver.failed) return;
    Scalar goal = wanted ? value_equal(builder, part->type, value, wanted) : value->scalar;
    Scalar unit = game->denominator ? fraction_constant(builder, (rulec_number){1, game->denominator})
                                    : scalar_stored(builder->zero, 0, 0);
    fraction_align(builder, &goal, &unit);
    for (int32_t i = 0; goal.denominator != game->denominator && i < game->stops.count; i++)
        game->stops.items[i]->is_due = game->stops.items[i]->kind != STOP_CALL;
    game->denominator = goal.denominator;
    leave_for(translator, game->end, &goal, (Coming){0});
}

/* ---- All passages ---- */

static void translate_from(Game *game, Stop *stop, const void *arguments) {
    Translator *translator = game->translator;
    Builder *builder = &translator->builder;
    Cutter *cutter = game->cutter;
    builder->graph = NULL;
    Graph *graph = translate_body(translator);
    if (!graph) return;
    stop->graph = graph;
    stop->is_due = false;
    stop->varying.count = stop->targets.count = cutter->givens.count = 0;
    cutter->from = stop;
    translator->is_reachable = true;
    translator->escapes = 0;
    translator->loop_depth = stop->kind != STOP_START;
    give_variables(translator, stop);
    graph->given = stop->kind == STOP_END;
    if (stop->kind == STOP_END || game->solver.failed) return;

    Frame top;
    if (stop->kind == STOP_START) {
        top = translate_arguments(translator, arguments);
        if (game->solver.failed) return;
        translate_enter(translator, &top);
        translate_block(translator, top.function->body);
        translate_leave(translator, &top);
    } else {
        resume_function(translator, &top, 0);
    }
    if (translator->is_reachable && !game->solver.failed) leave_with_goal(translator, &top);
    build_forget(builder, 0);
}

/* Gives whether it translated any. */
static bool translate_due(Game *game, const void *arguments) {
    bool found = false;
    for (int32_t i = 0; i < game->stops.count && !game->solver.failed; i++) {
        Stop *stop = game->stops.items[i];
        found |= stop->is_due;
        if (stop->is_due || (game->cutter->is_last && stop->kind != STOP_CALL)) translate_from(game, stop, arguments);
    }
    return found;
}

static bool is_any_due(const Game *game) {
    for (int32_t i = 0; i < game->stops.count; i++) {
        if (game->stops.items[i]->is_due) return true;
    }
    return false;
}

bool cut_passages(Game *game, const void *arguments) {
    Solver *solver = &game->solver;
    game->stop_keys = states_new(3, false);
    game->denominator = 1;
    game->cutter = TAKE(solver, Cutter, 1);
    game->translator = TAKE(solver, Translator, 1);
    Stop *start = new_stop(game, NULL, game->entry, NULL, STOP_START);
    game->end = new_stop(game, NULL, game->entry, NULL, STOP_END);
    Form *goal = form_word(solver, rulec_int_type());
    if (!start || !game->end || !goal || solver->failed) return false;
    *game->translator = translator_new(solver, game->entry);
    *goal = (Form){.type = goal->type, .is_set = true, .varies = true, .low = INT32_MIN, .high = INT32_MAX};
    game->end->extras[0] = goal;
    start->is_due = game->end->is_due = true;
    /* Exits are made in a last round of all passages, which counts only if it widens nothing. */
    for (bool is_settled = false; !is_settled && !solver->failed;) {
        game->cutter->is_last = false;
        while (translate_due(game, arguments)) {
        }
        for (int32_t i = 0; i < game->stops.count; i++)
            game->stops.items[i]->entrances.count = game->stops.items[i]->stops_inside = 0;
        game->cutter->is_last = true;
        is_settled = !translate_due(game, arguments) && !is_any_due(game);
    }
    return !solver->failed;
}
