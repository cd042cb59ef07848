/* tallies.c: finds the words of each stop that play depends on, and among them the tallies.
 *
 * A score that is only added to, and in the end adds to the goal, does not change what is best: the worth of a position
 * is the score so far plus what is still to come. So it is left out of the situation, and what is added to it becomes
 * the gain of an edge. A count that is compared with constants matters only up to a ceiling, where it is held. One word
 * may be both, as the upper section of Yahtzee is. Without this, a game that counts its rounds would have no end. */
#include "toolkit/solver/best/game.h"

#include "toolkit/solver/translate/translator.h"

enum { STEEPEST = 1 << 12 };

/* How a node changes with one input, once that is past its ceiling. */
typedef struct Trend {
    bool depends;
    bool is_mixed; /* Its slope differs from state to state. */
    bool rises;    /* Wherever it depends on the input, it is that plus something not below 0. */
    int64_t slope;
    const struct Trend *inside; /* Of a loop that it is carried through: those of the body's nodes. */
} Trend;

/* A word that an exit takes to the next stop, and that depends on the input. */
typedef struct {
    int32_t exit;
    const Form *target;
    Trend trend;
} Handover;

typedef struct {
    Form *form;
    int32_t exit_count;
    ARRAY(Handover) handovers; /* In the order of the exits. */
} Tally;

typedef ARRAY(Tally) Tallies;

/* ---- One word in one passage ---- */

static Trend trend_of(const Trend *trends, const Node *node) {
    return node->op == OP_CONSTANT ? (Trend){0} : trends[node->position];
}

static bool is_never_negative(const Node *node) {
    return node->op == OP_CONSTANT ? node->detail >= 0 : node->low <= node->high && node->low >= 0;
}

/* A value that is masked where a select would not take it is as good as the value. */
static const Node *arm_of(const Node *select, int32_t arm) {
    const Node *node = select->operands[arm];
    while (node->op == OP_SELECT && node->operands[0] == select->operands[0]) node = node->operands[arm];
    return node;
}

static Trend linear_trend(const Trend *trends, const Node *node) {
    const Node *left = node->op == OP_SELECT ? arm_of(node, 1) : node->operands[0];
    const Node *right = node->op == OP_SELECT ? arm_of(node, 2) : node->operands[1];
    Trend a = trend_of(trends, left), b = trend_of(trends, right);
    Trend trend = {.depends = a.depends || b.depends, .is_mixed = a.is_mixed || b.is_mixed};
    if (node->op == OP_SELECT) {
        trend.is_mixed |= a.slope != b.slope;
        trend.rises = (a.rises || !a.depends) && (b.rises || !b.depends);
    } else if (node->op == OP_ADD && a.depends != b.depends) {
        trend.rises = (a.rises || b.rises) && is_never_negative(a.depends ? right : left);
    }
    trend.slope = node->op == OP_ADD        ? a.slope + b.slope
                  : node->op == OP_SUBTRACT ? a.slope - b.slope
                  : node->op == OP_MULTIPLY ? a.slope * right->detail
                                            : a.slope;
    if (trend.slope > STEEPEST || trend.slope < -STEEPEST) trend = (Trend){.depends = true, .is_mixed = true};
    return trend;
}

static bool is_linear(const Trend *trends, const Node *node) {
    return node->op == OP_ADD || node->op == OP_SUBTRACT ||
           (node->op == OP_MULTIPLY && node->operands[1]->op == OP_CONSTANT) ||
           (node->op == OP_SELECT && !trend_of(trends, node->operands[0]).depends);
}

/* For any other node. False if what it does with the word has no ceiling. */
static bool raise_ceiling(const Solver *solver, Form *form, const Trend *trends, const Node *node) {
    for (int32_t i = 0; i < (node->op == OP_EXIT ? 1 : node->count); i++) {
        Trend trend = trend_of(trends, node->operands[i]);
        if (!trend.depends) continue;
        int64_t ceiling = ceiling_of_operand(solver, node, i);
        if (!trend.rises || ceiling >= INT32_MAX) return false;
        form->ceiling = greatest(form->ceiling, greatest(ceiling, form->low));
    }
    return true;
}

static bool study_node(Solver *solver, Form *form, Trend *trends, const Node *node);

static bool is_same_trend(Trend a, Trend b) {
    return a.depends == b.depends && a.slope == b.slope && a.is_mixed == b.is_mixed;
}

/* The word may go into a loop that has no choice, if that only adds to it. */
static bool study_body(Solver *solver, Form *form, Trend *outer, const Node *draw) {
    const Graph *body = draw->body;
    bool enters = false;
    for (int32_t i = 0; i < body->inputs.count; i++) {
        const Node *input = body->inputs.items[i];
        enters |= input->is_live && input->source && trend_of(outer, input->source).depends;
    }
    Trend *trends = enters && op_is_loop(draw->op) ? TAKE(solver, Trend, body->nodes.count) : NULL;
    if (!trends) return !enters;
    for (int32_t i = 0; i < body->nodes.count; i++) body->nodes.items[i]->position = i;
    for (int32_t i = 0; i < body->nodes.count; i++) {
        const Node *node = body->nodes.items[i];
        if (!node->is_live) continue;
        if (node->op == OP_INPUT) trends[i] = trend_of(outer, node->source);
        trends[i].rises = false;
        if (node->op != OP_INPUT && !study_node(solver, form, trends, node)) return false;
    }
    for (int32_t i = 0; i < body->inputs.count; i++) {
        const Node *input = body->inputs.items[i];
        if (!input->is_live || !input->next) continue;
        Trend first = trend_of(trends, input);
        if (first.is_mixed || !is_same_trend(first, trend_of(trends, input->next))) return false;
    }
    outer[draw->position].inside = trends;
    return true;
}

/* Whichever way the loop is left. */
static Trend result_trend(const Graph *body, const Trend *trends, int32_t index) {
    Trend trend = {0};
    bool is_first = true;
    for (int32_t i = 0; i < body->exits.count + (body->finish.count > 0); i++) {
        const Node *exit = i < body->exits.count ? body->exits.items[i] : NULL;
        if (exit && !exit->is_live) continue;
        Trend way = trend_of(trends, exit ? exit->operands[index + 1] : body->finish.items[index]);
        trend = is_first || is_same_trend(trend, way) ? way : (Trend){.depends = true, .is_mixed = true};
        is_first = false;
    }
    return trend;
}

static bool study_node(Solver *solver, Form *form, Trend *trends, const Node *node) {
    const Trend *inside = node->op == OP_RESULT ? trend_of(trends, node->operands[0]).inside : NULL;
    if (inside) {
        trends[node->position] = result_trend(node->operands[0]->body, inside, node->detail);
    } else if (is_linear(trends, node)) {
        trends[node->position] = linear_trend(trends, node);
    } else {
        return raise_ceiling(solver, form, trends, node) && (!node->body || study_body(solver, form, trends, node));
    }
    return true;
}

static void note_handovers(Solver *solver, const Stop *stop, const Node *exit, const Trend *trends, Tally *tally) {
    const Stop *target = stop->targets.items[exit->detail];
    for (int32_t i = 0; i < target->varying.count; i++) {
        const Form *form = target->varying.items[i];
        Trend trend = form->input->is_live ? trend_of(trends, exit->operands[i + 1]) : (Trend){0};
        if (trend.depends) ADD_TO(solver, tally->handovers, ((Handover){exit->detail, form, trend}));
    }
}

static bool study_word(Solver *solver, const Stop *stop, Trend *trends, Tally *tally) {
    const Nodes *nodes = &stop->graph->nodes;
    solver->work += 10 * (uint64_t)nodes->count;
    for (int32_t i = 0; i < nodes->count; i++) {
        const Node *node = nodes->items[i];
        trends[i] = node == tally->form->input ? (Trend){.depends = true, .rises = true, .slope = 1} : (Trend){0};
        if (!node->is_live) continue;
        if (!study_node(solver, tally->form, trends, node)) return false;
        if (node->op == OP_EXIT) note_handovers(solver, stop, node, trends, tally);
    }
    return true;
}

static void find_candidates(Solver *solver, const Stop *stop, Tallies *tallies) {
    const Nodes *nodes = &stop->graph->nodes;
    Trend *trends = solver_zeroed(solver, (uint64_t)nodes->count, sizeof *trends);
    for (int32_t i = 0; i < nodes->count; i++) nodes->items[i]->position = i;
    for (int32_t i = 0; i < stop->varying.count && solver_spend(solver, 10); i++) {
        Tally tally = {.form = stop->varying.items[i], .exit_count = stop->targets.count};
        const rulec_type *type = tally.form->type;
        if (!tally.form->input->is_live || type->kind != RULEC_INT || type_is_boxed(type)) continue;
        tally.form->ceiling = NO_CEILING;
        tally.form->is_tally = study_word(solver, stop, trends, &tally);
        if (tally.form->is_tally) ADD_TO(solver, *tallies, tally);
    }
    solver_release(solver, trends);
}

/* ---- All passages. A word stays a tally only while all that it is handed to are, and agree on its weight. ---- */

static bool spread_ceiling(const Tally *tally) {
    Form *form = tally->form;
    int64_t before = form->ceiling;
    for (int32_t i = 0; i < tally->handovers.count; i++) {
        const Handover *handover = &tally->handovers.items[i];
        int64_t ceiling = handover->target->ceiling;
        if (!handover->target->is_tally || (ceiling != NO_CEILING && !handover->trend.rises)) form->is_tally = false;
        if (ceiling != NO_CEILING) form->ceiling = greatest(form->ceiling, greatest(ceiling, form->low));
    }
    return !form->is_tally || form->ceiling != before;
}

/* Takes its weight from the first exit whose targets all have theirs, and holds the other such exits against that. */
static bool spread_weight(const Tally *tally) {
    Form *form = tally->form;
    bool was_weighed = form->is_weighed;
    for (int32_t exit = 0, i = 0; exit < tally->exit_count; exit++) {
        bool is_known = true, is_mixed = false;
        int64_t weight = 0;
        for (; i < tally->handovers.count && tally->handovers.items[i].exit == exit; i++) {
            const Handover *handover = &tally->handovers.items[i];
            is_known &= handover->target->is_weighed;
            is_mixed |= handover->trend.is_mixed && handover->target->weight;
            weight += handover->trend.slope * handover->target->weight;
        }
        if (!is_known) continue;
        if (is_mixed || weight > STEEPEST || weight < -STEEPEST || (form->is_weighed && weight != form->weight))
            form->is_tally = false;
        form->weight = form->is_tally ? weight : 0;
        form->is_weighed = true;
    }
    return !form->is_tally || form->is_weighed != was_weighed;
}

static void settle_tallies(Solver *solver, Tallies tallies) {
    for (bool changed = true; changed && solver_spend(solver, 20 * (uint64_t)tallies.count);) {
        changed = false;
        for (int32_t i = tallies.count - 1; i >= 0; i--) {
            const Tally *tally = &tallies.items[i];
            if (tally->form->is_tally) changed |= spread_ceiling(tally);
            if (tally->form->is_tally) changed |= spread_weight(tally);
        }
        for (int32_t i = 0; i < tallies.count && !changed; i++) {
            Form *form = tallies.items[i].form;
            changed = form->is_tally && !form->is_weighed; /* It is only ever handed round. */
            if (changed) form->is_tally = false;
        }
    }
}

/* ---- Rewriting the exits ---- */

static bool is_dropped(const Form *form) { return form->is_tally && form->ceiling == NO_CEILING; }

typedef struct {
    Node *node;
    int64_t factor;
} Term;

typedef ARRAY(Term) Terms;

static void add_term(Solver *solver, Terms *terms, Node *node, int64_t factor) {
    for (int32_t i = 0; i < terms->count; i++) {
        if (terms->items[i].node != node) continue;
        terms->items[i].factor += factor;
        return;
    }
    if (factor && !node_is(node, 0)) ADD_TO(solver, *terms, ((Term){node, factor}));
}

/* What the tallies are worth after the exit, less what they were before. */
static Node *gain_at(Builder *builder, const Stop *stop, const Node *exit) {
    const Stop *target = stop->targets.items[exit->detail];
    Terms terms = {0};
    for (int32_t i = 0; i < target->varying.count; i++) {
        const Form *form = target->varying.items[i];
        if (form->is_tally) add_term(builder->solver, &terms, exit->operands[i + 1], form->weight);
    }
    for (int32_t i = 0; i < stop->varying.count; i++) {
        const Form *form = stop->varying.items[i];
        if (form->is_tally) add_term(builder->solver, &terms, form->input, -form->weight);
    }
    Node *gain = builder->zero;
    for (int32_t i = 0; i < terms.count; i++) {
        Node *factor = build_constant(builder, (int32_t)terms.items[i].factor);
        gain = build_op(builder, OP_ADD, gain, build_op(builder, OP_MULTIPLY, terms.items[i].node, factor));
    }
    return gain;
}

static Node *held_at_ceiling(Builder *builder, const Stop *stop, const Form *form, Node *word) {
    if (!form->is_tally || form->ceiling >= form->high) return word;
    const Form *source = word->op == OP_INPUT ? stop->varying.items[word->detail] : NULL;
    if (source && source->is_tally && source->ceiling <= form->ceiling) return word;
    return build_op(builder, OP_MIN, word, build_constant(builder, (int32_t)form->ceiling));
}

static void rewrite_exit(Game *game, const Stop *stop, Node *exit) {
    Builder *builder = &game->translator->builder;
    const Stop *target = stop->targets.items[exit->detail];
    Node *gain = gain_at(builder, stop, exit);
    Nodes words = {0};
    ADD_TO(&game->solver, words, exit->operands[0]);
    for (int32_t i = 0; i < target->varying.count; i++) {
        const Form *form = target->varying.items[i];
        Node *word = exit->operands[i + 1];
        if (form->column < 0) continue;
        word = target != game->end ? held_at_ceiling(builder, stop, form, word) : form->is_tally ? gain : word;
        ADD_TO(&game->solver, words, word);
    }
    if (target != game->end && !node_is(gain, 0)) {
        ADD_TO(&game->solver, words, gain);
        game->has_gains = true;
    }
    if (game->solver.failed) return;
    exit->operands = words.items;
    exit->count = words.count;
}

static void number_columns(Game *game, Stop *stop) {
    for (int32_t i = 0; i < stop->varying.count; i++) {
        Form *form = stop->varying.items[i];
        Node *input = form->input;
        if (is_dropped(form) && stop != game->end) {
            input->op = OP_CONSTANT;
            input->detail = 0;
            input->is_live = false;
        }
        form->column = input->is_live ? stop->columns.count : -1;
        if (input->is_live) ADD_TO(&game->solver, stop->columns, form);
    }
}

static void close_passage(Game *game, Stop *stop) {
    Graph *graph = game->translator->builder.graph = stop->graph;
    for (int32_t i = 0; i < graph->exits.count; i++) rewrite_exit(game, stop, graph->exits.items[i]);
    graph->inputs.count = 0;
    for (int32_t i = 0; i < stop->columns.count; i++)
        ADD_TO(&game->solver, graph->inputs, stop->columns.items[i]->input);
    if (!game->solver.failed) close_gaps(&game->solver, graph);
}

bool settle_columns(Game *game) {
    Solver *solver = &game->solver;
    Stop **stops = game->stops.items;
    for (int32_t i = 0; i < game->stops.count; i++) {
        if (stops[i]->graph) stops[i]->graph->entrances = stops[i]->entrances;
    }
    for (int32_t i = 0; i < game->stops.count; i++) {
        if (stops[i]->graph) find_live_nodes(solver, stops[i]->graph);
    }
    Form *goal = game->end->extras[0];
    goal->is_tally = goal->is_weighed = game->denominator != 0;
    goal->weight = 1;
    goal->ceiling = NO_CEILING;
    Tallies tallies = {0};
    for (int32_t i = 0; i < game->stops.count && !solver->failed; i++) {
        if (stops[i]->graph && stops[i] != game->end) find_candidates(solver, stops[i], &tallies);
    }
    settle_tallies(solver, tallies);
    for (int32_t i = 0; i < game->stops.count; i++) number_columns(game, stops[i]);
    for (int32_t i = 0; i < game->stops.count && !solver->failed; i++) {
        if (stops[i]->graph && stops[i] != game->end) close_passage(game, stops[i]);
    }
    return !solver->failed;
}
