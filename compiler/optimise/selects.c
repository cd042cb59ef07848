/* selects.c: turns branches into selects.
 *
 * A branch that only picks a value becomes `c ? a : b`, which other passes can then fold and hoist. One that depends
 * on dice cannot be predicted, and a wrong guess costs more than a little needless arithmetic: so if it is short and
 * rolls nothing, both sides are worked out and only the stores depend on the condition. */
#include "compiler/optimise/passes.h"

/* In nodes. */
enum { LARGEST_SELECT = 60, LARGEST_SPECULATED = 90, LARGEST_EAGER_OPERAND = 24, TAINT_ROUNDS = 4 };

/* ---- What depends on dice ---- */

typedef struct {
    Optimiser *optimiser;
    bool *is_random; /* For each slot. */
} Taint;

static bool is_random(const Taint *taint, const Expr *expr) {
    if (slot_of(expr) >= 0) {
        int count = 0, first = slots_written(expr, &count);
        for (int i = 0; i < count; i++)
            if (taint->is_random[first + i]) return true;
        return false;
    }
    for (int i = 0; i < expr->count; i++)
        if (is_random(taint, expr->operands[i])) return true;
    return false;
}

static void taint_place(void *state, Stmt *stmt, const Expr *place) {
    const Taint *taint = state;
    int count = 0, first = slots_written(place, &count);
    for (int i = 0; i < count && stmt->kind != IR_FOR; i++) taint->is_random[first + i] = true;
}

static void spread_taint(Taint *taint, Block block, bool is_by_chance) {
    FOR_EACH(each, block) {
        Stmt *stmt = *each;
        bool depends =
            stmt->kind == IR_DIE || stmt->kind == IR_ROLL || (stmt->kind == IR_CALL && stmt->callee->source->rolls);
        FOR_EACH(operand, stmt->operands) depends = depends || is_random(taint, *operand);
        stmt->is_random = depends;
        if (depends || (is_by_chance && stmt->place && root_of(stmt->place)->first != stmt))
            each_write(taint->optimiser, stmt, taint_place, taint);
        spread_taint(taint, stmt->body, is_by_chance || (depends && stmt->kind == IR_IF));
        spread_taint(taint, stmt->otherwise, is_by_chance || depends);
    }
}

/* Only speed rests on it, so a few rounds will do. */
static Taint find_taint(Optimiser *optimiser) {
    Function *function = optimiser->function;
    Taint taint = {optimiser, NEW_ARRAY(optimiser->arena, bool, function->slot_count)};
    for (int round = 0; round < TAINT_ROUNDS && function->source->rolls; round++)
        spread_taint(&taint, function->body, false);
    return taint;
}

/* ---- Branches that pick a value ---- */

static Stmt *sole_assignment(Block block) {
    Stmt *stmt = block.count == 1 ? block.items[0] : NULL;
    return stmt && stmt->kind == IR_ASSIGN && is_small(stmt->place->type) && is_plain_read(stmt->place) ? stmt : NULL;
}

static Expr *select_of(Arena *arena, const Type *type, Expr *condition, Expr *a, Expr *b) {
    if (type->kind == RULEC_INT) type = is_wide(a->type) || is_wide(b->type) ? &type_wide : &type_int;
    return code_expr(arena, IR_SELECT, type, condition, a, b);
}

/* The new value of the assignment's place, which is left as it is unless `condition` holds. */
static Expr *value_when(Arena *arena, Expr *condition, const Stmt *assignment, bool is_eager) {
    Expr *value = assignment->operands.items[0], *place = assignment->place;
    bool adds = is_sum(value) && same_expr(value->operands[0], place);
    Expr *select = adds ? select_of(arena, &type_int, condition, value->operands[1], code_int(arena, 0))
                        : select_of(arena, place->type, condition, value, copy_expr(arena, place));
    select->is_eager = is_eager;
    select->span = assignment->span;
    if (!adds) return select;
    value->operands[1] = select;
    return value;
}

/* `holds = a; if (holds) holds = b` is `holds = a && b`, and with `!holds` it is `a || b`. And
 * `holds = false; if (c) holds = true` is `holds = c`. */
static bool convert_to_logic(Arena *arena, const Block *out, const Stmt *branch) {
    const Stmt *earlier = out->count > 0 ? sole_assignment((Block){out->items + out->count - 1, 1, 0}) : NULL;
    const Stmt *later = branch->otherwise.count == 0 ? sole_assignment(branch->body) : NULL;
    if (!earlier || !later || earlier->place->kind != IR_VARIABLE || !same_expr(earlier->place, later->place))
        return false;
    Expr *condition = branch->operands.items[0], **a = &earlier->operands.items[0], *b = later->operands.items[0];
    const Variable *holds = earlier->place->variable;
    if (holds->type->kind == RULEC_BOOL && is_value(*a, false) && is_value(b, true) && !count_reads(condition, holds)) {
        *a = condition;
        return true;
    }
    bool is_or = condition->kind == IR_NOT;
    if (!is_read_of(is_or ? condition->operands[0] : condition, holds) || count_reads(b, holds) > 0) return false;
    if (expr_size(*a) + expr_size(b) > LARGEST_SELECT) return false;
    *a = code_expr(arena, is_or ? IR_OR : IR_AND, &type_bool, *a, b, NULL);
    return true;
}

/* Adding a bool needs no branch, but GCC makes one of it inside a `?:`. */
static bool adds_bool(const Expr *sum) { return sum->operands[1]->kind == IR_CONVERT; }

static bool convert_to_select(Optimiser *optimiser, Block *out, const Stmt *branch) {
    Arena *arena = optimiser->arena;
    Stmt *first = sole_assignment(branch->body), *second = sole_assignment(branch->otherwise);
    if (!first || block_size(branch->body) + block_size(branch->otherwise) > LARGEST_SELECT) return false;
    const Variable *variable = root_of(first->place);
    Expr *condition = branch->operands.items[0], **value = &first->operands.items[0];
    bool adds = is_sum(*value) && is_read_of((*value)->operands[0], variable);
    if (second && same_expr(first->place, second->place) && variable->is_temporary) {
        *value = select_of(arena, first->place->type, condition, *value, second->operands.items[0]);
    } else if (branch->otherwise.count == 0 && variable->inlined_from && adds && !adds_bool(*value)) {
        *value = value_when(arena, condition, first, false);
    } else {
        return false;
    }
    PUSH(arena, *out, first);
    return true;
}

/* ---- Branches that depend on dice ---- */

typedef struct {
    Optimiser *optimiser;
    int start; /* The number of the arm's first statement. */
    const Expr *condition;
} Arm;

/* A variable that has no value before the arm has none to keep. */
static bool starts_in(const Arm *arm, const Expr *place) {
    const Variable *variable = root_of(place);
    return place->kind == IR_VARIABLE && !variable->is_parameter &&
           (!variable->first || variable->first->start >= arm->start);
}

/* `total = total + term`, which need only add nothing where it does not apply. */
static bool adds_to_place(const Arm *arm, const Stmt *stmt) {
    const Expr *value = stmt->operands.items[0];
    return is_whole_sum(value) && same_expr(value->operands[0], stmt->place) && !starts_in(arm, stmt->place);
}

static bool can_speculate_store(const Arm *arm, Stmt *stmt) {
    Optimiser *optimiser = arm->optimiser;
    Expr *value = stmt->operands.items[0], *place = stmt->place;
    if (!is_scalar(place->type) || !can_speculate(optimiser, place)) return false;
    if (adds_to_place(arm, stmt)) return can_speculate(optimiser, value->operands[1]);
    if (!can_speculate_value(optimiser, stmt)) return false;
    if (!starts_in(arm, place)) return true;
    place->variable->range = interval_join(place->variable->range, value->range);
    return interval_within(value->range, range_of_type(place->type));
}

static bool can_predicate(const Arm *arm, Block block) {
    FOR_EACH(each, block) {
        Stmt *stmt = *each;
        if (stmt->kind == IR_ASSIGN || stmt->kind == OPT_TRY) {
            if (!can_speculate_store(arm, stmt)) return false;
            continue;
        }
        if (stmt->kind != IR_IF || !can_speculate(arm->optimiser, stmt->operands.items[0])) return false;
        if (is_guard(stmt, IR_FAULT)) continue;
        if (stmt->is_random || !can_predicate(arm, stmt->body) || !can_predicate(arm, stmt->otherwise)) return false;
    }
    return true;
}

static void predicate_store(const Arm *arm, Block *out, Stmt *stmt) {
    Arena *arena = arm->optimiser->arena;
    if (starts_in(arm, stmt->place)) {
        PUSH(arena, *out, stmt);
        return;
    }
    if (stmt->kind == OPT_TRY && !adds_to_place(arm, stmt)) {
        Variable *result =
            code_temporary(arena, arm->optimiser->function, name_for(arena, stmt->operands.items[0]), &type_int);
        code_add(arena, out, OPT_TRY, stmt->span, code_read(arena, result), stmt->operands.items[0]);
        stmt->kind = IR_ASSIGN;
        stmt->operands.items[0] = code_read(arena, result);
    }
    stmt->operands.items[0] = value_when(arena, copy_expr(arena, arm->condition), stmt, true);
    PUSH(arena, *out, stmt);
}

/* An inner `if` that does not depend on dice is well predicted, and stays. */
static Block predicate(const Arm *arm, Block block) {
    Arena *arena = arm->optimiser->arena;
    Block out = {0};
    FOR_EACH(each, block) {
        Stmt *stmt = *each;
        if (stmt->kind != IR_IF) {
            predicate_store(arm, &out, stmt);
            continue;
        }
        if (is_guard(stmt, IR_FAULT)) {
            Expr **violation = &stmt->operands.items[0];
            *violation = code_expr(arena, IR_AND, &type_bool, *violation, copy_expr(arena, arm->condition), NULL);
            (*violation)->is_eager = true;
        } else {
            stmt->body = predicate(arm, stmt->body);
            stmt->otherwise = predicate(arm, stmt->otherwise);
        }
        PUSH(arena, out, stmt);
    }
    return out;
}

/* Where both arms end by setting one place, takes those assignments out of them and gives the first. */
static Stmt *take_endings(Stmt *branch, const Arm *first) {
    if (branch->body.count == 0 || branch->otherwise.count == 0) return NULL;
    Stmt *a = branch->body.items[branch->body.count - 1], *b = branch->otherwise.items[branch->otherwise.count - 1];
    if (a->kind != IR_ASSIGN || b->kind != IR_ASSIGN || !is_plain_read(a->place) || !same_expr(a->place, b->place))
        return NULL;
    if (starts_in(first, a->place) || adds_to_place(first, a) || adds_to_place(first, b)) return NULL;
    branch->body.count--;
    branch->otherwise.count--;
    return a;
}

static bool convert_to_stores(Optimiser *optimiser, Block *out, Stmt *branch, int otherwise_start) {
    Arena *arena = optimiser->arena;
    Arm first = {optimiser, branch->start, NULL}, second = {optimiser, otherwise_start, NULL};
    if (!branch->is_random || block_size(branch->body) + block_size(branch->otherwise) > LARGEST_SPECULATED)
        return false;
    if (!can_predicate(&first, branch->body) || !can_predicate(&second, branch->otherwise)) return false;
    Expr *taken = code_keep(arena, optimiser->function, out, "applies", branch->span, branch->operands.items[0]);
    first.condition = taken;
    second.condition = code_not(arena, taken);
    Stmt *ending = take_endings(branch, &first);
    block_append(arena, out, predicate(&first, branch->body));
    Expr *value =
        ending ? code_keep(arena, optimiser->function, out, "if_so", ending->span, ending->operands.items[0]) : NULL;
    block_append(arena, out, predicate(&second, branch->otherwise));
    if (!ending) return true;
    value->variable->range = value->range;
    Expr *other = branch->otherwise.items[branch->otherwise.count]->operands.items[0];
    ending->operands.items[0] = select_of(arena, ending->place->type, copy_expr(arena, taken), value, other);
    ending->operands.items[0]->is_eager = true;
    PUSH(arena, *out, ending);
    return true;
}

static Block convert_block(Optimiser *optimiser, Block block) {
    Block out = {0};
    FOR_EACH(each, block) {
        Stmt *stmt = *each;
        int otherwise_start = stmt->otherwise.count > 0 ? stmt->otherwise.items[0]->start : stmt->end + 1;
        stmt->body = convert_block(optimiser, stmt->body);
        stmt->otherwise = convert_block(optimiser, stmt->otherwise);
        if (stmt->kind == IR_IF && convert_to_logic(optimiser->arena, &out, stmt)) continue;
        if (stmt->kind == IR_IF &&
            (convert_to_select(optimiser, &out, stmt) || convert_to_stores(optimiser, &out, stmt, otherwise_start)))
            continue;
        PUSH(optimiser->arena, out, stmt);
    }
    return out;
}

void convert_branches(Optimiser *optimiser) {
    if (optimiser->variant == VARIANT_FAST && !(optimiser->skipped & PASS_SELECTS)) find_taint(optimiser);
    optimiser->function->body = convert_block(optimiser, optimiser->function->body);
}

/* ---- Selects that depend on dice ---- */

static void make_eager(const Taint *taint, Expr *expr) {
    for (int i = 0; i < expr->count; i++) make_eager(taint, expr->operands[i]);
    if (!is_conditional(expr) || !is_scalar(expr->type)) return;
    if (!is_random(taint, expr->kind == IR_SELECT ? expr->operands[0] : expr)) return;
    for (int i = 1; i < expr->count; i++) {
        Expr *operand = expr->operands[i];
        if (expr_size(operand) > LARGEST_EAGER_OPERAND || !can_speculate(taint->optimiser, operand)) return;
    }
    expr->is_eager = true;
}

/* A branch on `random and steady` is mispredicted even while `steady` is false, so that is tested first. Says whether
 * the condition is of this kind. */
static bool test_steady_first(const Taint *taint, Expr *condition) {
    if (condition->kind != IR_AND && condition->kind != IR_OR) return false;
    Expr *a = condition->operands[0], *b = condition->operands[1];
    if (is_random(taint, a) == is_random(taint, b)) return false;
    if (is_random(taint, a)) {
        if (!can_speculate(taint->optimiser, b)) return false;
        condition->operands[0] = b;
        condition->operands[1] = a;
    }
    make_eager(taint, a);
    make_eager(taint, b);
    return true;
}

void make_selects_eager(Optimiser *optimiser) {
    Taint taint = find_taint(optimiser);
    FOR_EACH(stmt, optimiser->function->statements) {
        /* A way out is seldom taken, and so is well predicted. */
        if ((*stmt)->kind == IR_IF && (*stmt)->body.count == 1 && always_leaves((*stmt)->body.items[0])) continue;
        if ((*stmt)->kind == IR_IF && test_steady_first(&taint, (*stmt)->operands.items[0])) continue;
        FOR_EACH(operand, (*stmt)->operands) make_eager(&taint, *operand);
    }
}

/* ---- Rerolls ---- */

/* Whether a test of a face against a target may go each way a quarter of the time or more. If not, a branch is cheaper.
 */
static bool is_close_call(const Expr *test) {
    if (!is_comparison(test) || test->kind == IR_EQUAL || test->kind == IR_NOT_EQUAL) return false;
    const Expr *face = test->operands[0], *target = test->operands[1];
    if (face->kind != IR_VARIABLE || face->type->kind != RULEC_INT || is_wide(face->type) || is_wide(target->type))
        return false;
    int64_t faces = face->range.high - face->range.low + 1;
    int64_t lowest = face->range.low - (test->kind == IR_LESS_EQUAL || test->kind == IR_GREATER);
    Interval below = {target->range.low - lowest, target->range.high - lowest};
    return 4 * below.high >= faces && 4 * below.low <= 3 * faces;
}

/* `if steady and face < target { face = die }`, where `steady` may be left out. */
void mark_rerolls(Optimiser *optimiser) {
    FOR_EACH(each, optimiser->function->statements) {
        Stmt *branch = *each;
        if (!branch->is_random || !is_guard(branch, IR_DIE)) continue;
        const Expr *condition = branch->operands.items[0], *face = branch->body.items[0]->place;
        branch->is_reroll = face->kind == IR_VARIABLE && face->variable->first->start < branch->start &&
                            is_constant(branch->body.items[0]->operands.items[0]) &&
                            is_close_call(condition->kind == IR_AND ? condition->operands[1] : condition);
    }
}
