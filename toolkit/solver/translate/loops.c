/* loops.c: translates loops. A short `for` is unrolled; any other loop becomes a draw with a body, whose outcomes are
 * remembered by what it reads.
 *
 * The body is translated again and again, to a fixed point. Whatever it changes gets a slot, whose bounds widen at each
 * attempt, until an iteration leaves the variables within the shape that it began with. */
#include "toolkit/solver/translate/picks.h"
#include "toolkit/solver/translate/seats.h"
#include "toolkit/solver/translate/shape.h"
#include "toolkit/solver/translate/translator.h"

enum {
    FEWEST_ITERATIONS = 2,
    FEW_ITERATIONS = 8,
    FEW_INNER_ITERATIONS =
        16,                  /* Unrolled, an inner loop's states become those of the outer one, and merge with them. */
    MANY_ITERATIONS = 256,   /* Are still unrolled, if that keeps lists open or lets constants be worked out. */
    UNROLLED_WORK = 1500000, /* What translating one loop may come to, unless it reads a pool. */
    WORK_PER_POOL_ITEM = 10000,
    GUESSED_ITERATIONS = 10000,
    GUESSED_INNER_ITERATIONS = 1000,
    MOST_NARROWED_DEPTH = 3,
    UNROLLED_TRIAL_WORK = 45000000,
};

typedef struct {
    const CodeStatement *statement;
    Scalar from, to;  /* Of a `for`. */
    Node *iterations; /* Likewise; NULL for a `while`. */
    double most_iterations;
    Node *guard, *outer_guard, *whole_guard;
    Variables entry, shape;

    /* The latest attempt. */
    Graph *body;
    Loop loop;
    Slots slots;
    Scalars firsts, heads, nexts; /* For each slot: before the loop, at the start of an iteration, and at its end. */
    Nodes inputs;
    Variables back; /* NULL if no iteration runs to its end. */
    bool adds_seats;
} Attempt;

/* ---- Shapes of all the variables ---- */

static inline bool has_slots(const Attempt *attempt, int32_t index) {
    return variable_get(attempt->shape, index) != variable_get(attempt->entry, index);
}

static Scalars spill_slots(Translator *translator, const Attempt *attempt, Variables variables) {
    Scalars words = {0};
    for (int32_t i = 0; i < variable_count(translator->frame) && !translator->builder.solver->failed; i++) {
        if (!has_slots(attempt, i)) continue;
        shape_spill(&translator->builder, variable_type(translator, i), variable_get(attempt->shape, i),
                    variable_get(variables, i), &words);
    }
    return words;
}

static void fill_slots(Translator *translator, const Attempt *attempt, const Scalar *words) {
    Solver *solver = translator->builder.solver;
    Frame *frame = translator->frame;
    frame->variables = variables_copy(translator->builder.solver, attempt->shape);
    for (int32_t i = 0; i < variable_count(frame) && !solver->failed; i++) {
        if (!has_slots(attempt, i)) continue;
        variable_set(translator->builder.solver, frame->variables, i,
                     shape_filled(&translator->builder, variable_get(attempt->shape, i), &words));
        int32_t name = i < frame->function->variable_count ? frame->function->variables[i].name : CODE_NONE;
        if (name == CODE_NONE) continue;
        value_name(&translator->builder, variable_type(translator, i), variable_get(frame->variables, i),
                   code_text(solver, name));
    }
}

/* A variable that is first written inside the loop is not read on a later iteration, or after it. */
static bool widen_shapes(Translator *translator, Attempt *attempt, Variables variables) {
    bool changed = false;
    for (int32_t i = 0; i < variable_count(translator->frame); i++) {
        const Value *before = variable_get(attempt->shape, i);
        if (!before || !variable_get(variables, i)) continue;
        variable_set(
            translator->builder.solver, attempt->shape, i,
            shape_widened(&translator->builder, variable_type(translator, i), before, variable_get(variables, i)));
        changed = changed || variable_get(attempt->shape, i) != before;
    }
    return changed;
}

/* ---- One attempt ---- */

static OWN_FRAME void start_body(Translator *translator, Attempt *attempt) {
    Builder *builder = &translator->builder;
    attempt->body = translate_body(translator);
    builder->outer_guard = NULL;
    if (!attempt->body) return;
    bool rolls = attempt->iterations && attempt->statement->detail & CODE_LOOP_ROLLS;
    attempt->loop = (Loop){.outer = translator->frame->loop, .gathers_rolls = rolls};
    attempt->heads = (Scalars){0};
    attempt->inputs = (Nodes){0};
    for (int32_t i = 0; i < attempt->slots.count; i++) {
        const Slot *slot = attempt->slots.items[i];
        Node *input = build_input(builder, attempt->firsts.items[i].node);
        input->is_unbounded = slot_is_unbounded(slot);
        Scalar head = slot_scalar(builder, slot, input, slot->low, slot->high, slot->likely_bound);
        ADD_TO(builder->solver, attempt->inputs, input);
        ADD_TO(builder->solver, attempt->heads, head);
    }
    fill_slots(translator, attempt, attempt->heads.items);
}

static OWN_FRAME void start_count(Translator *translator, const Attempt *attempt) {
    Builder *builder = &translator->builder;
    Node *input = build_input(builder, attempt->from.node);
    Scalar counter = scalar_bounded(builder, input, attempt->from.low, attempt->to.high);
    double likely_bound =
        attempt->from.likely_bound > attempt->to.likely_bound ? attempt->from.likely_bound : attempt->to.likely_bound;
    if (likely_bound < counter.likely_bound) counter.likely_bound = likely_bound;
    input->at_most = attempt->to.node;
    input->next = build_op(builder, OP_ADD, input, build_constant(builder, 1));
    if (builder->solver->is_for_trials) node_spanning(input->next, attempt->from.low, (int64_t)attempt->to.high + 1);
    variable_set(translator->builder.solver, translator->frame->variables, attempt->statement->variable,
                 value_leaf(builder, counter));
}

static OWN_FRAME void break_unless(Translator *translator, Scalar condition) {
    Branch branch = branch_then(translator, condition);
    branch_else(translator, &branch);
    if (translator->is_reachable) flow_break(translator);
    branch_end(translator, &branch);
}

static void test_head(Translator *translator, const CodeStatement *loop) {
    translate_block(translator, loop->other);
    if (translator->is_reachable) break_unless(translator, translate_operand(translator, loop->operands, 0)->scalar);
}

/* States outside the guard leave by the first exit, and what they take with them does not matter. */
static void test_condition(Translator *translator, Attempt *attempt) {
    Builder *builder = &translator->builder;
    builder->guard = build_not(builder, attempt->whole_guard);
    flow_break(translator);
    translator->is_reachable = true;
    builder->guard = build_constant(builder, true);
    attempt->loop.iteration = flow_scope_start(translator);
    test_head(translator, attempt->statement);
}

/* Leaves the body as the current graph. Gives whether the shape has changed. */
static bool try_iteration(Translator *translator, Attempt *attempt) {
    Builder *builder = &translator->builder;
    Frame *frame = translator->frame;
    start_body(translator, attempt);
    if (builder->solver->failed) return false;
    frame->loop = &attempt->loop;
    translator->is_reachable = true;
    if (attempt->iterations) {
        start_count(translator, attempt);
        attempt->loop.iteration = flow_scope_start(translator);
    } else {
        test_condition(translator, attempt);
    }
    translate_block(translator, attempt->statement->body);
    flow_scope_end(translator, &attempt->loop.iteration);
    frame->loop = attempt->loop.outer;
    attempt->back = translator->is_reachable ? frame->variables : NULL;

    int32_t regrowths = builder->regrowths;
    bool changed = attempt->back && widen_shapes(translator, attempt, attempt->back);
    attempt->adds_seats = builder->regrowths != regrowths;
    for (int32_t i = 0; i < attempt->loop.exits.count; i++) {
        changed = widen_shapes(translator, attempt, attempt->loop.exits.items[i].variables) || changed;
    }
    if (attempt->back) attempt->nexts = spill_slots(translator, attempt, attempt->back);
    for (int32_t i = 0; attempt->back && i < attempt->nexts.count; i++) {
        attempt->nexts.items[i] = scalar_refined(builder, attempt->nexts.items[i]);
    }
    return changed;
}

/* Whether another attempt is needed. */
static OWN_FRAME bool adjust_slots(Translator *translator, Attempt *attempt, bool *may_narrow) {
    if (translator->builder.solver->failed) return false;
    attempt->slots = (Slots){0};
    for (int32_t i = 0; i < variable_count(translator->frame); i++) {
        if (has_slots(attempt, i)) shape_slots(&translator->builder, variable_get(attempt->shape, i), &attempt->slots);
    }
    attempt->firsts = spill_slots(translator, attempt, attempt->entry);
    const Scalar *firsts = attempt->firsts.items, *nexts = attempt->back ? attempt->nexts.items : firsts;
    if (!firsts || !nexts || translator->builder.solver->failed) return false;
    bool changed = false;
    for (int32_t i = 0; i < attempt->slots.count; i++) {
        changed = slot_grow(attempt->slots.items[i], firsts[i], nexts[i], attempt->most_iterations) || changed;
    }
    if (changed || !*may_narrow) return changed;
    *may_narrow = false;
    for (int32_t i = 0; i < attempt->slots.count; i++) {
        changed = slot_narrow(attempt->slots.items[i], firsts[i], nexts[i]) || changed;
    }
    return changed;
}

/* ---- The finished loop ---- */

/* Gives each exit its results, and widens `after` to hold them. */
static void finish_body(Translator *translator, Attempt *attempt, Scalar *after) {
    Builder *builder = &translator->builder;
    Graph *body = builder->graph = attempt->body;
    int32_t count = attempt->slots.count;
    for (int32_t i = 0; i < count; i++) {
        Node *input = attempt->inputs.items[i];
        if (attempt->back) input->next = build_import(builder, attempt->nexts.items[i].node);
        if (attempt->back) scalar_include(&after[i], attempt->nexts.items[i]);
        if (attempt->iterations) ADD_TO(builder->solver, body->finish, input);
    }
    for (int32_t e = 0; e < attempt->loop.exits.count; e++) {
        const Jump *jump = &attempt->loop.exits.items[e];
        Scalars words = spill_slots(translator, attempt, jump->variables);
        Node *exit = jump->guard, *condition = exit->operands[0];
        exit->operands = TAKE(builder->solver, Node *, count + 1);
        if (builder->solver->failed) return;
        exit->operands[0] = condition;
        exit->count = count + 1;
        for (int32_t i = 0; i < count; i++) {
            exit->operands[i + 1] = build_import(builder, words.items[i].node);
            scalar_include(&after[i], words.items[i]);
        }
        ADD_TO(builder->solver, body->exits, exit);
    }
    body->iterations = attempt->most_iterations;
    body->never_ends = !attempt->iterations && body->exits.count == 1;
    body->can_fail = body->can_fail || (!attempt->iterations && attempt->back);
}

static OWN_FRAME void finish_loop(Translator *translator, Attempt *attempt) {
    Builder *builder = &translator->builder;
    Scalar *after = TAKE(builder->solver, Scalar, attempt->slots.count);
    if (!after) return;
    for (int32_t i = 0; i < attempt->slots.count; i++) after[i] = attempt->firsts.items[i];
    finish_body(translator, attempt, after);
    Node *draw = translate_draw(translator, attempt->iterations ? OP_FOR : OP_WHILE, attempt->statement, attempt->body,
                                &attempt->iterations, attempt->iterations ? 1 : 0);
    for (int32_t i = 0; i < attempt->slots.count; i++) {
        Node *result = build_result(builder, draw, i);
        after[i] =
            slot_scalar(builder, attempt->slots.items[i], result, after[i].low, after[i].high, after[i].likely_bound);
    }
    fill_slots(translator, attempt, after);
    builder->guard = attempt->guard;
    builder->outer_guard = attempt->outer_guard;
    translator->is_reachable = !attempt->body->never_ends;
}

static void forget_returns(Translator *translator) {
    Frame *frame = translator->frame;
    *hidden_variable(frame, HIDDEN_RETURNED) = value_int(&translator->builder, false);
    if (frame->function->result == CODE_NONE) return;
    const rulec_type *type = variable_type(translator, frame->function->variable_count + HIDDEN_RESULT);
    *hidden_variable(frame, HIDDEN_RESULT) = value_zero(&translator->builder, type);
}

static OWN_FRAME void return_if_returned(Translator *translator) {
    Branch branch = branch_then(translator, (*hidden_variable(translator->frame, HIDDEN_RETURNED))->scalar);
    if (translator->is_reachable) flow_return(translator);
    branch_else(translator, &branch);
    branch_end(translator, &branch);
    if (translator->is_reachable) forget_returns(translator);
}

/* For trials: whether the first attempt, which took so much work, has moved units to other seats, so that it pays to
 * write out iterations. Of a `while` that is the first, which may sort an army. Of a `for` it is all, as reserves come
 * in. */
static bool is_better_written_out(const Attempt *attempt, bool has_sorted, uint64_t work) {
    if (!attempt->iterations) return has_sorted;
    return (has_sorted || attempt->adds_seats) &&
           ((double)attempt->to.high - attempt->from.low + 1) * (double)work <= UNROLLED_TRIAL_WORK;
}

/* Gives false, with nothing done, if the loop `may_be_peeled` and is better written out. */
static bool translate_loop(Translator *translator, Attempt *attempt, bool may_be_peeled) {
    Builder *builder = &translator->builder;
    Frame *frame = translator->frame;
    forget_returns(translator);
    if (attempt->iterations)
        variable_set(translator->builder.solver, frame->variables, attempt->statement->variable, NULL);
    attempt->guard = builder->guard;
    attempt->outer_guard = builder->outer_guard;
    attempt->whole_guard = build_guard(builder);
    attempt->entry = frame->variables;
    attempt->shape = variables_copy(translator->builder.solver, frame->variables);

    Graph *outer = builder->graph;
    int32_t facts = builder->old_facts.count;
    /* Lanes narrow an inner loop's values by watching them. */
    bool may_narrow = ++translator->loop_depth <= (builder->solver->is_for_trials ? 1 : MOST_NARROWED_DEPTH);
    int32_t reseatings = builder->reseatings;
    uint64_t work = builder->solver->work;
    bool is_peeled = false;
    for (bool changed = true; changed && !is_peeled && !builder->solver->failed; may_be_peeled = false) {
        changed = try_iteration(translator, attempt);
        build_forget(builder, facts);
        builder->graph = outer;
        changed = adjust_slots(translator, attempt, &may_narrow) || changed;
        is_peeled = may_be_peeled &&
                    is_better_written_out(attempt, builder->reseatings != reseatings, builder->solver->work - work);
    }
    translator->loop_depth--;
    if (builder->solver->failed || is_peeled) {
        frame->variables = attempt->entry;
        builder->guard = attempt->guard;
        builder->outer_guard = attempt->outer_guard;
        translator->is_reachable = true;
        return builder->solver->failed;
    }
    finish_loop(translator, attempt);
    if (translator->is_reachable) return_if_returned(translator);
    return true;
}

static double guessed_iterations(const Translator *translator) {
    return translator->loop_depth ? GUESSED_INNER_ITERATIONS : GUESSED_ITERATIONS;
}

/* ---- `for` ---- */

/* As `translate_loop`. */
static OWN_FRAME bool count_iterations(Translator *translator, const CodeStatement *statement, Scalar from, Scalar to,
                                       bool may_be_peeled) {
    Builder *builder = &translator->builder;
    Node *runs =
        build_op(builder, OP_AND, build_guard(builder), scalar_not(builder, scalar_less(builder, to, from)).node);
    /* It is read as unsigned. */
    Node *span = build_op(builder, OP_SUBTRACT, to.node, from.node);
    Node *iterations = build_op(builder, OP_ADD, span, build_constant(builder, 1));
    Attempt attempt = {
        .statement = statement, .from = from, .to = to, .most_iterations = (double)to.high - from.low + 1};
    attempt.iterations = build_select(builder, runs, iterations, build_constant(builder, 0));
    if (builder->solver->is_for_trials) {
        int64_t most = (int64_t)to.high - from.low + 1, fewest = most > INT32_MAX ? INT32_MIN : 0;
        node_spanning(span, fewest, most);
        node_spanning(iterations, fewest, most);
        node_spanning(attempt.iterations, fewest, most);
    }
    if (attempt.most_iterations > to.likely_bound + from.likely_bound + 1)
        attempt.most_iterations = to.likely_bound + from.likely_bound + 1;
    if (iterations->op != OP_CONSTANT && attempt.most_iterations > guessed_iterations(translator))
        attempt.most_iterations = guessed_iterations(translator);
    return translate_loop(translator, &attempt, may_be_peeled);
}

/* Whether a bound comes from the size of a packed list. Few such lists are met, and each in many states. */
static bool counts_packed_list(Node *bound, int depth) {
    bound = node_origin(bound);
    bool found = bound->op == OP_SIZE;
    for (int32_t i = 0; i < bound->count && op_is_plain(bound->op) && depth > 0; i++)
        found = found || counts_packed_list(bound->operands[i], depth - 1);
    return found;
}

static bool is_worth_unrolling(const Translator *translator, const CodeStatement *statement, int32_t from, Scalar to) {
    int64_t iterations = (int64_t)to.high - from + 1;
    if (translator->builder.solver->is_for_trials) return trial_unrolls(translator, statement, from, to);
    bool has_lists = statement->detail & (CODE_LOOP_INDEXES | CODE_LOOP_PUSHES);
    bool only_rolls = statement->detail & CODE_LOOP_ROLLS && !has_lists;
    if (iterations > FEWEST_ITERATIONS && !scalar_is_constant(to) && (only_rolls || counts_packed_list(to.node, 3)))
        return false;
    if (iterations <= (translator->loop_depth ? FEW_INNER_ITERATIONS : FEW_ITERATIONS)) return true;
    if (statement->detail & CODE_LOOP_INDEXES && iterations <= translator->longest_pool) return true;
    return iterations <= MANY_ITERATIONS && (has_lists || !(statement->detail & CODE_LOOP_ROLLS));
}

static Scalar is_running(const Translator *translator) {
    return (*hidden_variable(translator->frame, HIDDEN_RUNNING))->scalar;
}

/* Opens the branch for the states that run this iteration of an unrolled loop. */
static OWN_FRAME Branch branch_if_due(Translator *translator, const Value *is_due) {
    return branch_then(translator, scalar_bits(&translator->builder, OP_AND, is_running(translator), is_due->scalar));
}

/* `loop` has the value of a `for`'s variable as its `place`. */
static void write_iteration(Translator *translator, const CodeStatement *statement, const Value *is_due, Loop *loop) {
    Frame *frame = translator->frame;
    Variables before = variables_copy(translator->builder.solver, frame->variables);
    Branch branch = branch_if_due(translator, is_due);
    loop->outer = frame->loop;
    loop->is_unrolled = true;
    loop->iteration = flow_scope_start(translator);
    frame->loop = loop;
    if (loop->place) variable_set(translator->builder.solver, frame->variables, statement->variable, loop->place);
    translator->depth++; /* An iteration takes as much stack as two blocks. */
    if (!loop->place && translator->is_reachable) test_head(translator, statement);
    translate_block(translator, statement->body);
    translator->depth--;
    flow_scope_end(translator, &loop->iteration);
    frame->loop = loop->outer;
    branch_else(translator, &branch);
    branch_end(translator, &branch);
    for (int32_t i = 0; i < frame->function->variable_count; i++) {
        if (!variable_get(before, i)) variable_set(translator->builder.solver, frame->variables, i, NULL);
    }
}

static OWN_FRAME void loop_over_rest(Translator *translator, const CodeStatement *statement, int32_t first,
                                     const Scalar *to) {
    Branch branch = branch_then(translator, is_running(translator));
    if (translator->is_reachable)
        count_iterations(translator, statement, scalar_constant(&translator->builder, first), *to, false);
    branch_else(translator, &branch);
    branch_end(translator, &branch);
}

static OWN_FRAME const Value *is_at_most(Builder *builder, const Value *counter, const Scalar *last) {
    return value_leaf(builder, scalar_not(builder, scalar_less(builder, *last, counter->scalar)));
}

/* Runs a loop over a filtered list as an iteration for each item that it may have. False if it is no such loop. */
static OWN_FRAME bool unroll_filtered(Translator *translator, const CodeStatement *statement) {
    Builder *builder = &translator->builder;
    const CodeExpr *last = translate_code(translator, statement->operands[1]);
    if (last->kind != IR_SIZE || translate_code(translator, last->operands[0])->kind != IR_VARIABLE) return false;
    const Value *list = translate_operand(translator, last->operands, 0);
    const Addition *candidates =
        list->addition ? list_candidates(builder, operand_type(translator, last->operands, 0), list) : NULL;
    if (!candidates) return false;
    solver_note(builder->solver, RULEC_SHORTCUT_UNSTORED);
    const Value *outer_running = *hidden_variable(translator->frame, HIDDEN_RUNNING);
    *hidden_variable(translator->frame, HIDDEN_RUNNING) = value_int(builder, true);
    Scalar passed = scalar_constant(builder, 0);
    for (int32_t i = 0; i < list->addition->most && translator->is_reachable && !builder->solver->failed; i++) {
        Loop loop = {
            .list = list, .place = value_leaf(builder, scalar_offset(builder, passed, 1)), .item = candidates[i].item};
        const Value *is_due = value_leaf(builder, scalar_bounded(builder, candidates[i].condition, 0, 1));
        passed = scalar_arithmetic(builder, OP_ADD, passed, is_due->scalar, NULL);
        write_iteration(translator, statement, is_due, &loop);
    }
    *hidden_variable(translator->frame, HIDDEN_RUNNING) = outer_running;
    return true;
}

/* Where few of many seats are taken, as in a front rank, it costs less to find those than to roll for all. */
static bool runs_by_seats(const CodeStatement *loop, const Value *last) {
    if (!last->seating || last->seat) return false;
    return !(loop->detail & CODE_LOOP_ROLLS) || 2 * last->scalar.high > last->seating->count;
}

/* Runs a loop up to the size of a seated list as an iteration for each seat. */
static OWN_FRAME void unroll_seats(Translator *translator, const CodeStatement *statement, const Seating *seating) {
    Builder *builder = &translator->builder;
    const Value *outer_running = *hidden_variable(translator->frame, HIDDEN_RUNNING);
    *hidden_variable(translator->frame, HIDDEN_RUNNING) = value_int(builder, true);
    for (int32_t i = 0; i < seating->count && translator->is_reachable && !builder->solver->failed; i++) {
        Loop loop = {.place = seat_place(builder, seating, i), .has_seat = true, .seat = i};
        const Value *is_due = value_leaf(builder, scalar_bounded(builder, seating->seats[i].is_taken, 0, 1));
        write_iteration(translator, statement, is_due, &loop);
    }
    *hidden_variable(translator->frame, HIDDEN_RUNNING) = outer_running;
}

/* If the iterations come to too much, the rest are left as a loop. */
static void unroll(Translator *translator, const CodeStatement *statement, int32_t first, Scalar to) {
    Builder *builder = &translator->builder;
    const Value *outer_running = *hidden_variable(translator->frame, HIDDEN_RUNNING);
    *hidden_variable(translator->frame, HIDDEN_RUNNING) = value_int(builder, true);
    uint64_t most_work =
        builder->solver->work + UNROLLED_WORK + WORK_PER_POOL_ITEM * (uint64_t)translator->longest_pool;
    if (builder->solver->is_for_trials) most_work = UINT64_MAX;
    solver_note(builder->solver, RULEC_SHORTCUT_UNROLLED);
    for (int64_t counter = first; counter <= to.high; counter++) {
        if (!translator->is_reachable || node_is(is_running(translator).node, false) || builder->solver->failed) break;
        if (builder->solver->work <= most_work || counter == to.high || translator->hand->draw) {
            Loop loop = {.place = value_int(builder, (int32_t)counter)};
            loop.has_seat = first == 1 && statement->detail & CODE_LOOP_INDEXES;
            if (loop.has_seat) loop.seat = (int32_t)counter - 1;
            write_iteration(translator, statement, is_at_most(builder, loop.place, &to), &loop);
            continue;
        }
        loop_over_rest(translator, statement, (int32_t)counter, &to);
        break;
    }
    *hidden_variable(translator->frame, HIDDEN_RUNNING) = outer_running;
}

OWN_FRAME void translate_for(Translator *translator, const CodeStatement *statement) {
    Builder *builder = &translator->builder;
    Scalar from = scalar_refined(builder, translate_operand(translator, statement->operands, 0)->scalar);
    if (node_is(from.node, 1) && unroll_filtered(translator, statement)) return;
    const Value *last = translate_operand(translator, statement->operands, 1);
    Scalar to = scalar_refined(builder, last->scalar);
    if (to.high < from.low) return;
    Hand hand = {0}, *outer_hand = translator->hand;
    bool may_pool = scalar_is_constant(from) && !builder->solver->is_for_trials;
    if (may_pool && translate_pooled_loop(translator, statement, from.low, &to, &hand)) return;
    translator->hand = &hand;
    if (node_is(from.node, 1) && runs_by_seats(statement, last)) {
        unroll_seats(translator, statement, last->seating);
    } else if (hand.draw || (scalar_is_constant(from) && is_worth_unrolling(translator, statement, from.low, to)) ||
               !count_iterations(translator, statement, from, to,
                                 scalar_is_constant(from) && !translator->loop_depth)) {
        unroll(translator, statement, from.low, to);
    }
    translator->hand = outer_hand;
}

/* ---- `while` ---- */

static OWN_FRAME bool loop_while(Translator *translator, const CodeStatement *statement, bool may_be_peeled) {
    Attempt attempt = {.statement = statement, .most_iterations = guessed_iterations(translator)};
    return translate_loop(translator, &attempt, may_be_peeled);
}

/* An army that is sorted in each round keeps its seats from the second on, so the first is written out by itself. */
static OWN_FRAME void peel_while(Translator *translator, const CodeStatement *statement) {
    const Value *outer_running = *hidden_variable(translator->frame, HIDDEN_RUNNING);
    *hidden_variable(translator->frame, HIDDEN_RUNNING) = value_int(&translator->builder, true);
    write_iteration(translator, statement, value_int(&translator->builder, true), &(Loop){0});
    if (translator->is_reachable) {
        Branch branch = branch_then(translator, is_running(translator));
        if (translator->is_reachable) loop_while(translator, statement, false);
        branch_else(translator, &branch);
        branch_end(translator, &branch);
    }
    *hidden_variable(translator->frame, HIDDEN_RUNNING) = outer_running;
}

void translate_while(Translator *translator, const CodeStatement *statement) {
    if (!loop_while(translator, statement, true)) peel_while(translator, statement);
}
