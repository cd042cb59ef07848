/* memos.c: in a game that is solved by laps, has the passage of a choice remember what it makes of the answer and the
 * words from the opening. Those are the same in every lap, as the score of five dice in a box is. */
#include "toolkit/solver/best/game.h"

#include "toolkit/solver/plan/region.h"

enum { MOST_FLAGS = 4, FEWEST_REMEMBERED = 40 };

static bool may_be_remembered(const Node *node) {
    if (node->op == OP_RESULT) return node->operands[0]->op != OP_CHOICE;
    return op_is_plain(node->op) || (draw_is_certain(node) && !node_is_effect(node));
}

/* Sets roles: a member follows from those words, and from a few flags of the lap's own. A flag may itself depend on
 * members, which must then stay outside; so at most `late_flags` may. Gives the first that can be inside. */
static int32_t find_remembered(Solver *solver, const Graph *graph, const bool *is_own, int32_t late_flags) {
    uint32_t is_flag = graph_mark(solver);
    int32_t flags = 0, first = 0;
    for (int32_t i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i], *missing = NULL;
        int32_t members = 0, strangers = 0;
        bool depends = false, is_answer = node->op == OP_RESULT && node->operands[0]->op == OP_CHOICE &&
                                          node->operands[0]->operands[EXTRA_OPTIONS]->op == OP_CONSTANT;
        for (int32_t j = 0; j < node->count; j++) {
            Node *operand = node->operands[j];
            if (operand->op == OP_CONSTANT) continue;
            is_answer |= node->op == OP_ITEM && operand->op == OP_RESULT && operand->operands[0]->op == OP_CHOICE;
            depends |= operand->role != ROLE_OUTSIDE;
            members += operand->role == ROLE_MEMBER;
            if (operand->role == ROLE_MEMBER || operand->mark == is_flag) continue;
            missing = operand;
            strangers++;
        }
        bool may_join = members > 0 && may_be_remembered(node);
        if (may_join && strangers == 1 && missing->is_bool && flags < MOST_FLAGS &&
            (missing->role == ROLE_OUTSIDE || late_flags-- > 0)) {
            missing->mark = is_flag;
            flags++;
            strangers = 0;
            if (missing->role != ROLE_OUTSIDE && missing->position >= first) first = missing->position + 1;
        }
        bool is_seed = is_answer || (node->op == OP_INPUT && is_own[i]);
        node->role = is_seed || (may_join && !strangers) ? ROLE_MEMBER : depends ? ROLE_DEPENDENT : ROLE_OUTSIDE;
        if (is_seed && i >= first) first = i + 1;
    }
    /* A draw's results lie with it. */
    while (first < graph->nodes.count &&
           (graph->nodes.items[first]->role != ROLE_MEMBER || graph->nodes.items[first]->op == OP_RESULT))
        first++;
    return first;
}

static int32_t count_members(const Graph *graph, int32_t first) {
    int32_t count = 0;
    for (int32_t i = first; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        if (node->op == OP_RESULT && node->operands[0]->position < first) return 0;
        count += node->role != ROLE_MEMBER ? 0 : node->body ? FEWEST_REMEMBERED / 2 : 1;
    }
    return count;
}

void remember_answers(Solver *solver, Graph *graph, const bool *is_own) {
    int32_t best = 0, most = 0;
    for (int32_t late_flags = 0; late_flags <= MOST_FLAGS; late_flags++) {
        int32_t count = count_members(graph, find_remembered(solver, graph, is_own, late_flags));
        if (count > most) best = late_flags;
        if (count > most) most = count;
    }
    if (most < FEWEST_REMEMBERED) return;
    Region region = {solver, graph, .first = graph->nodes.items[find_remembered(solver, graph, is_own, best)]};
    region_settle(&region);
    if (!solver->failed) region_extract(&region);
}
