/* repeats.c: drops a test that an earlier check has already ruled out. Ranges cannot show that `i <= size(xs)`, and
 * `xs[i] -= xs[i].cost` would otherwise ask three times. */
#include "compiler/optimise/passes.h"

enum { MOST_RECALLED = 12 };

/* A comparison that was false at a check, in a chain from the latest back. */
typedef struct Denial {
    const struct Denial *earlier;
    const Stmt *check;
    const Expr *condition;
} Denial;

static bool is_denied(const Denial *denial, const Stmt *stmt, const Expr *condition) {
    for (int i = 0; denial && i < MOST_RECALLED; i++, denial = denial->earlier) {
        if (same_expr(denial->condition, condition))
            return !is_changed_between(condition, denial->check->end + 1, last_between(denial->check, stmt));
    }
    return false;
}

/* Takes the known parts out of a chain of `or`, and gives the denials that hold once the check has passed. */
static const Denial *prune(Arena *arena, const Denial *denials, const Stmt *check, Expr **condition) {
    if ((*condition)->kind == IR_OR) {
        denials = prune(arena, denials, check, &(*condition)->operands[0]);
        return prune(arena, denials, check, &(*condition)->operands[1]);
    }
    if (!is_denied(denials, check, *condition))
        return arena_copy(arena, &(Denial){denials, check, *condition}, sizeof(Denial));
    *condition = code_scalar(arena, &type_bool, false);
    return denials;
}

static void prune_block(Arena *arena, Block block, const Denial *denials) {
    FOR_EACH(each, block) {
        Stmt *stmt = *each;
        prune_block(arena, stmt->body, denials);
        prune_block(arena, stmt->otherwise, denials);
        if (stmt->kind == IR_IF && stmt->otherwise.count == 0 && block_always_leaves(stmt->body))
            denials = prune(arena, denials, stmt, &stmt->operands.items[0]);
    }
}

void drop_repeated_checks(Optimiser *optimiser) { prune_block(optimiser->arena, optimiser->function->body, NULL); }
