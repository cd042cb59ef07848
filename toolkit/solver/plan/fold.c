/* fold.c: folds each roll into its use.
 *
 * In `hp -= damage(d20 + bonus)` the face matters only until the damage is known, and the damage depends on the bonus
 * but not on `hp`. So the roll and all that reads its face become a region: a draw whose key is the bonus, and whose
 * outcomes are worked out once for each key. Every state then meets a few damages, rather than twenty faces and the
 * sums behind them. A region is a draw like any other, so the next round may fold it in turn.
 *
 * No choice here can change an answer. They rest on guesses at how many values each node takes. */
#include "toolkit/solver/plan/plan.h"
#include "toolkit/solver/plan/region.h"

enum {
    ROUNDS = 4,
    MOST_KEYS = 8192,
    /* Where one roll leads to another, states from different keys would have merged in between. */
    MOST_KEYS_OF_SEQUENCE = 64,
    MOST_OUTCOMES = 30000,
    MOST_REMEMBERED = 4000000,
    LARGE_DIE = 100,
    TRACE_DEPTH = 4,
    EFFORT = 6000000, /* In nodes visited. Past it, the rest of a huge graph stays as it is. */
};

typedef struct {
    Region region;
    int64_t *effort;
    bool takes_partners; /* Other rolls that are combined with this one. */
    bool needs_partner;
    uint32_t wanted; /* The `mark` of what must be a member: rolls that were taken, and what lies between. */
    bool has_grown, is_sequence;
    int32_t draws;
} Folding;

/* ---- Large dice ---- */

/* Adds what a large die is compared with to its operands, if nothing else is done with it. */
static void band(Solver *solver, const Graph *graph, Node *face) {
    Node *die = face->operands[0];
    Nodes operands = {0};
    ADD_TO(solver, operands, die->operands[0]);
    for (int32_t i = 0; i < graph->outputs.count; i++) {
        if (graph->outputs.items[i] == face) return;
    }
    for (int32_t i = face->position; i < graph->nodes.count; i++) {
        const Node *user = graph->nodes.items[i];
        for (int32_t j = 0; j < user->count; j++) {
            if (user->operands[j] != face) continue;
            if (user->op != OP_LESS && user->op != OP_EQUAL) return;
            Node *other = user->operands[1 - j];
            if (other->op != OP_CONSTANT && other->position > die->position) return;
            ADD_TO(solver, operands, other);
        }
    }
    if (solver->failed) return;
    die->operands = operands.items;
    die->count = operands.count;
    face->cardinality = (float)(2 * operands.count);
    solver_note(solver, RULEC_SHORTCUT_BANDS);
}

/* ---- What must be in a region ---- */

/* Whether different values of one operand still differ after it, mostly. */
static bool keeps_faces(const Node *node) {
    return node->op == OP_ADD || node->op == OP_SUBTRACT || node->op == OP_MULTIPLY || node->op == OP_XOR ||
           node->op == OP_SELECT || node->op == OP_BOX;
}

static void want(Folding *folding, Node *node) {
    if (node->mark == folding->wanted) return;
    node->mark = folding->wanted;
    folding->has_grown = true;
}

static void want_dependent(Folding *folding, Node *node, int depth) {
    if (role_of(&folding->region, node) != ROLE_DEPENDENT || node->mark == folding->wanted || depth == 0) return;
    want(folding, node);
    for (int32_t i = 0; i < node->count; i++) want_dependent(folding, node->operands[i], depth - 1);
}

/* Takes in the later roll, if there is one, whose face `node` is. */
static void want_partner(Folding *folding, Node *node, int depth) {
    if (role_of(&folding->region, node) != ROLE_LATER || depth == 0) return;
    if (node->op != OP_RESULT) {
        for (int32_t i = 0; i < node->count && keeps_faces(node); i++)
            want_partner(folding, node->operands[i], depth - 1);
        return;
    }
    Node *draw = node->operands[0];
    if (draw->op == OP_RANK) draw = draw->operands[0]->operands[0];
    if (role_of(&folding->region, draw) == ROLE_LATER && !op_is_loop(draw->op)) want(folding, draw);
}

static Role role_for(Folding *folding, Node *node) {
    const Region *region = &folding->region;
    Role highest = ROLE_OUTSIDE;
    int32_t members = 0;
    for (int32_t i = 0; i < node->count; i++) {
        Role role = role_of(region, node->operands[i]);
        highest = role > highest ? role : highest;
        members += role >= ROLE_MEMBER;
    }
    if (node->op == OP_RESULT) return members ? (Role)node->operands[0]->role : highest;
    if (highest != ROLE_FACES && node->mark != folding->wanted) {
        return highest >= ROLE_DEPENDENT ? ROLE_DEPENDENT : op_is_draw(node->op) ? ROLE_LATER : highest;
    }
    for (int32_t i = 0; i < node->count; i++) {
        want_dependent(folding, node->operands[i], 50);
        if (folding->takes_partners) want_partner(folding, node->operands[i], TRACE_DEPTH);
    }
    if (!op_is_draw(node->op))
        return highest == ROLE_FACES && members == 1 && keeps_faces(node) ? ROLE_FACES : ROLE_MEMBER;
    bool follows = members > 0 && node->op != OP_RANK;
    folding->is_sequence = folding->is_sequence || follows || op_is_loop(node->op);
    folding->draws += node->op != OP_RANK;
    return follows ? ROLE_MEMBER : ROLE_FACES;
}

/* All that reads a face must be inside. False if that cannot be. */
static bool find_members(Folding *folding) {
    const Region *region = &folding->region;
    const Graph *graph = region->graph;
    folding->wanted = graph_mark(region->solver);
    want(folding, region->first);
    while (folding->has_grown) {
        folding->has_grown = folding->is_sequence = false;
        folding->draws = 0;
        *folding->effort -= graph->nodes.count;
        if (*folding->effort < 0 || !solver_spend(region->solver, 4 * (uint64_t)graph->nodes.count)) return false;
        for (int32_t i = region->first->position; i < graph->nodes.count; i++) {
            Node *node = graph->nodes.items[i];
            node->role = (uint8_t)role_for(folding, node);
            if (node->op == OP_EXIT && is_member(region, node)) return false;
        }
    }
    for (int32_t i = 0; i < graph->outputs.count; i++) {
        if (role_of(region, graph->outputs.items[i]) == ROLE_FACES) return false;
    }
    return true;
}

/* ---- Folding ---- */

static bool has_later_key(const Region *region) {
    for (int32_t i = 0; i < region->keys.count; i++) {
        if (role_of(region, region->keys.items[i]) == ROLE_LATER) return true;
    }
    return false;
}

/* The new draw, or NULL if there is to be none. */
static Node *try_to_fold(Folding folding) {
    Region *region = &folding.region;
    Solver *solver = region->solver;
    if (solver->failed || !find_members(&folding)) return NULL;
    float most_keys = folding.is_sequence ? MOST_KEYS_OF_SEQUENCE : MOST_KEYS;
    uint32_t known = graph_mark(solver);
    float keys = region_find_keys(region, known);
    if (folding.needs_partner && (folding.draws < 2 || folding.is_sequence || has_later_key(region))) return NULL;
    if (keys > most_keys || !region_extend(region, known, keys, most_keys)) return NULL;

    keys = region_settle(region);
    if (solver->failed) return NULL;
    if (region->outcomes > MOST_OUTCOMES || keys * region->outcomes > MOST_REMEMBERED) return NULL;
    solver_note(solver, folding.draws > 1 ? RULEC_SHORTCUT_JOINT : RULEC_SHORTCUT_FOLDED);
    *folding.effort -= 4 * (int64_t)region->graph->nodes.count;
    return region_extract(region);
}

/* Whether anything was folded. */
static bool fold_round(Solver *solver, Graph *graph, bool is_in_loop, int64_t *effort) {
    Nodes draws = {0};
    for (int32_t i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        bool may_repeat = op_is_loop(node->op) ? is_in_loop : !(node->op == OP_CHOICE && node->detail);
        if (op_is_draw(node->op) && node->op != OP_RANK && may_repeat) ADD_TO(solver, draws, node);
    }
    bool has_folded = false;
    for (int32_t i = 0; i < draws.count && (*effort > 0) && !solver->failed; i++) {
        if (!graph_has(graph, draws.items[i])) continue;
        Folding folding = {.region = {.solver = solver, .graph = graph, .first = draws.items[i]}};
        folding.effort = effort;
        Folding with_partners = folding;
        with_partners.takes_partners = true;
        Node *folded = try_to_fold(with_partners);
        if (!folded) folded = try_to_fold(folding);
        if (!folded) continue;
        has_folded = true;
        /* Before a later roll takes this region's results as its key, it may be taken in as a partner. */
        with_partners.region.first = folded;
        with_partners.needs_partner = true;
        try_to_fold(with_partners);
    }
    return has_folded;
}

static void fold_graph(Solver *solver, Graph *graph, bool is_in_loop, int64_t *effort) {
    for (int32_t i = 0; i < graph->nodes.count && !solver->failed; i++) {
        Node *node = graph->nodes.items[i];
        if (node->body) fold_graph(solver, node->body, is_in_loop || op_is_loop(node->op), effort);
        if (node->op == OP_RESULT && node->operands[0]->op == OP_DIE && node->high > LARGE_DIE && *effort > 0) {
            *effort -= graph->nodes.count;
            band(solver, graph, node);
        }
    }
    gather_pools(solver, graph, effort);
    for (int round = 0; round < ROUNDS && fold_round(solver, graph, is_in_loop, effort); round++) {
    }
}

void fold_rolls(Solver *solver, Graph *graph) {
    int64_t effort = EFFORT;
    fold_graph(solver, graph, false, &effort);
    solver->work += 4 * (uint64_t)(EFFORT - effort);
}
