/* searches.c: proves what it can about the cost of a step, so that a search can be a quick one. */
#include "compiler/optimise/passes.h"
#include "runtime/flood.h"

/* The search has just found the hex that it steps into, so `board[to]` need not look for it again. */
void read_entered_cells(Optimiser *optimiser) {
    FOR_EACH(each, optimiser->function->statements) {
        const Stmt *stmt = *each, *search = stmt->loop;
        Expr *cell = stmt->kind == OPT_TRY ? stmt->operands.items[0] : NULL;
        if (!cell || cell->kind != IR_BOARD_AT || !search || !is_search(search)) continue;
        if (!same_expr(cell->operands[0], search->operands.items[0]) || !is_read_of(cell->operands[1], search->to))
            continue;
        cell->kind = OPT_ENTERED;
        cell->count = 0;
    }
}

/* These fail only at a cell that the caller filled wrongly, which is no fault of the rules. */
static bool reads_known_place(const Expr *read, const Stmt *search) {
    if (read->kind != IR_BOARD_AT) return read->kind == OPT_ENTERED || read->kind == IR_EDGE_AT;
    return same_expr(read->operands[0], search->operands.items[0]) && is_read_of(read->operands[1], search->variable);
}

/* A quick search leaves out steps that the plain one asks about, unless it could then miss a fault. */
static bool cost_can_fail(const Function *function, const Stmt *search) {
    for (int i = search->start + 1; i <= search->end; i++) {
        const Stmt *stmt = function->statements.items[i];
        if (stmt->kind == OPT_OFFER || (stmt->kind == OPT_TRY && reads_known_place(stmt->operands.items[0], search)))
            continue;
        if (stmt_can_fail(stmt, VARIANT_FAST)) return true;
    }
    return false;
}

void choose_search_methods(Optimiser *optimiser) {
    const Function *function = optimiser->function;
    FOR_EACH(each, function->statements) {
        Stmt *search = *each;
        if (!is_search(search) || search->body.count == 0) continue;
        const Stmt *offer = search->body.items[search->body.count - 1];
        if (offer->kind != OPT_OFFER) continue;
        const Expr *cost = offer->operands.items[0];
        Interval quick = {search->kind == IR_PATH, RULEC_FLOOD_MOST_COST};
        if (cost->type->item->kind != RULEC_INT || !interval_within(cost->range, quick)) continue;
        search->cost_can_fail = cost_can_fail(function, search);
        search->least_cost = (int)least(cost->range.low, RULEC_FLOOD_MOST_COST);
        if (search->variable->reads == 0) {
            search->method = METHOD_FLOOD;
        } else if (!search->cost_can_fail || search->least_cost > 0) {
            search->method = METHOD_WAVE;
        }
    }
}
