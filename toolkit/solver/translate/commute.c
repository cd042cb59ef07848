/* commute.c: finds whether the laps of a `for` commute.
 *
 * They do if each variable that outlives a lap is changed in only one of a few ways, and is not otherwise read. */
#include "toolkit/solver/translate/order.h"

typedef enum {
    UNCHANGED,
    ADDED_TO, /* `hits += 1` */
    EXTENDED, /* `hand += [card]` */
    ONCE,     /* By one statement that keeps the greatest or least, sets a constant, or draws a card. */
} Change;

typedef struct {
    int32_t mentions; /* Inside the loop. */
    Change change;
    bool is_read, is_sized;
    const CodeExpr *saved; /* The outer place that this variable of the lap's own was copied from, or NULL. */
} Use;

typedef struct {
    Solver *solver;
    const CodeFunction *function;
    const int32_t *mentions;
    const CodeStatement *loop;
    Use *uses;
    Laps laps;
    int32_t changes, changes_with_exit, exits;
} Study;

/* ---- Mentions ---- */

static void mention_in_expr(const Solver *solver, int32_t offset, int32_t *counts, size_t stride) {
    const CodeExpr *expr = code_at(solver, offset);
    if (expr->kind == IR_VARIABLE) ++*(int32_t *)rulec_nth(counts, stride, expr->detail);
    for (int32_t i = 0; i < expr->count; i++) mention_in_expr(solver, expr->operands[i], counts, stride);
}

static void mention_in_block(Solver *solver, int32_t list, int32_t *counts, size_t stride) {
    const CodeList *block = code_at(solver, list);
    solver->work += 20 * (uint64_t)block->count;
    for (int32_t i = 0; i < block->count; i++) {
        const CodeStatement *statement = code_at(solver, block->items[i]);
        if (statement->target) mention_in_expr(solver, statement->target, counts, stride);
        for (int32_t j = 0; j < statement->count; j++) mention_in_expr(solver, statement->operands[j], counts, stride);
        mention_in_block(solver, statement->body, counts, stride);
        mention_in_block(solver, statement->other, counts, stride);
    }
}

int32_t *count_mentions(Solver *solver, const CodeFunction *function) {
    int32_t *counts = TAKE(solver, int32_t, function->variable_count + 1);
    if (counts) mention_in_block(solver, function->body, counts, sizeof *counts);
    return counts;
}

static bool outlives_lap(const Study *study, int32_t variable) {
    return variable < study->function->parameter_count || study->uses[variable].mentions < study->mentions[variable];
}

/* ---- Expressions ---- */

static const CodeExpr *operand_of(const Study *study, const CodeExpr *expr, int32_t index) {
    return code_operand(study->solver, expr->operands, index);
}

/* The variable that a place is part of, or CODE_NONE. */
static int32_t root_of(const Study *study, const CodeExpr *place) {
    while (place->kind == IR_FIELD || place->kind == IR_ITEM) place = operand_of(study, place, 0);
    return place->kind == IR_VARIABLE ? place->detail : CODE_NONE;
}

static bool are_alike(const Study *study, const CodeExpr *a, const CodeExpr *b) {
    bool alike = a->kind == b->kind && a->type == b->type && a->detail == b->detail && a->count == b->count;
    for (int32_t i = 0; alike && i < a->count; i++)
        alike = are_alike(study, operand_of(study, a, i), operand_of(study, b, i));
    return alike;
}

/* Whether the expression is the place, or a copy of it. */
static bool stands_for(const Study *study, const CodeExpr *expr, const CodeExpr *place) {
    const CodeExpr *saved = expr->kind == IR_VARIABLE ? study->uses[expr->detail].saved : NULL;
    return are_alike(study, saved ? saved : expr, place);
}

static bool is_counter(const Study *study, const CodeExpr *expr) {
    return expr->kind == IR_VARIABLE && expr->detail == study->loop->variable;
}

static void note_reads(Study *study, const CodeExpr *expr) {
    if (is_counter(study, expr)) study->laps.commutes = false;
    if (expr->kind == IR_VARIABLE) {
        const CodeExpr *saved = study->uses[expr->detail].saved;
        study->uses[saved ? root_of(study, saved) : expr->detail].is_read = true;
    }
    bool is_lap_item = expr->kind == IR_ITEM && is_counter(study, operand_of(study, expr, 1)) &&
                       operand_of(study, expr, 0)->kind == IR_VARIABLE &&
                       operand_of(study, expr, 0)->detail == study->laps.source;
    for (int32_t i = 0; i < (is_lap_item ? 1 : expr->count); i++) note_reads(study, operand_of(study, expr, i));
}

static void note_indexes(Study *study, const CodeExpr *place) {
    for (; place->kind != IR_VARIABLE; place = operand_of(study, place, 0)) {
        if (place->kind == IR_ITEM) note_reads(study, operand_of(study, place, 1));
    }
}

/* ---- Changes ---- */

/* UNCHANGED stands for any other way. */
static void note_change(Study *study, const CodeExpr *place, Change change) {
    int32_t variable = root_of(study, place);
    Use *use = &study->uses[variable];
    note_indexes(study, place);
    if (!outlives_lap(study, variable)) {
        /* What is changed in part may still hold the rest of a copy. */
        if (use->saved) study->uses[root_of(study, use->saved)].is_read = true;
        use->saved = NULL;
        return;
    }
    bool mixes = use->change != UNCHANGED && (use->change != change || change == ONCE);
    if (change == UNCHANGED || mixes) study->laps.commutes = false;
    if (change == EXTENDED && use->change == UNCHANGED) ADD_TO(study->solver, study->laps.extended, variable);
    if (change != EXTENDED) study->laps.only_extends = false;
    use->change = change;
    study->changes++;
}

static void study_assignment(Study *study, const CodeExpr *place, const CodeExpr *value) {
    int32_t from = root_of(study, value);
    if (!outlives_lap(study, root_of(study, place))) {
        bool is_copy = place->kind == IR_VARIABLE && from != CODE_NONE && from != study->laps.source &&
                       from != study->loop->variable && outlives_lap(study, from) &&
                       study->function->variables[place->detail].name == CODE_NONE;
        (is_copy ? note_indexes : note_reads)(study, value);
        note_change(study, place, UNCHANGED);
        if (is_copy) study->uses[place->detail].saved = value;
        return;
    }
    if (stands_for(study, value, place)) return;
    bool is_sum = value->kind == IR_ADD || value->kind == IR_SUBTRACT;
    if (is_sum || value->kind == IR_MIN || value->kind == IR_MAX) {
        for (int32_t own = 0; own < (value->kind == IR_SUBTRACT ? 1 : 2); own++) {
            if (!stands_for(study, operand_of(study, value, own), place)) continue;
            note_reads(study, operand_of(study, value, 1 - own));
            note_change(study, place, is_sum ? ADDED_TO : ONCE);
            return;
        }
    }
    note_change(study, place, value->kind == IR_CONSTANT ? ONCE : UNCHANGED);
}

static const CodeStatement *statement_at(const Study *study, const CodeList *block, int32_t index) {
    return code_at(study->solver, block->items[index]);
}

/* Whether the block sets `place` to `value`, and otherwise only sets variables to that or to constants. */
static bool only_stores(const Study *study, const CodeList *block, const CodeExpr *place, const CodeExpr *value) {
    bool stores = false;
    for (int32_t i = 0; i < block->count; i++) {
        const CodeStatement *statement = statement_at(study, block, i);
        const CodeExpr *target = statement->kind == IR_ASSIGN ? code_at(study->solver, statement->target) : NULL;
        if (!target || target->kind != IR_VARIABLE) return false;
        const CodeExpr *stored = code_operand(study->solver, statement->operands, 0);
        bool is_value = are_alike(study, stored->kind == IR_SOME ? operand_of(study, stored, 0) : stored, value);
        if (!is_value && stored->kind != IR_CONSTANT && study->mentions[target->detail] > 1) return false;
        stores |= is_value && are_alike(study, target, place);
    }
    return stores;
}

/* `if x > best { best = x }`, perhaps with a flag for the first: `if not found or x > best`. */
static bool study_extreme(Study *study, const CodeStatement *branch) {
    const CodeExpr *test = code_operand(study->solver, branch->operands, 0);
    const CodeList *body = code_at(study->solver, branch->body), *other = code_at(study->solver, branch->other);
    if (test->kind == IR_OR) {
        const CodeExpr *first = operand_of(study, test, 0);
        if (first->kind != IR_NOT) return false;
        const CodeExpr *flag = operand_of(study, first, 0), set = {IR_CONSTANT, flag->type, .detail = true};
        bool is_set = false;
        for (int32_t i = 0; i < body->count; i++) {
            const CodeStatement *statement = statement_at(study, body, i);
            is_set |= statement->kind == IR_ASSIGN &&
                      are_alike(study, code_at(study->solver, statement->target), flag) &&
                      are_alike(study, code_operand(study->solver, statement->operands, 0), &set);
        }
        if (!is_set) return false;
        test = operand_of(study, test, 1);
    }
    bool is_order = expr_operation(code_expr_kind(test)).family == FAMILY_COMPARISON && test->kind != IR_EQUAL &&
                    test->kind != IR_NOT_EQUAL;
    for (int32_t own = 0; own < 2 && is_order && other->count == 0; own++) {
        const CodeExpr *value = operand_of(study, test, 1 - own);
        if (!only_stores(study, body, operand_of(study, test, own), value)) continue;
        if (!outlives_lap(study, operand_of(study, test, own)->detail)) return false;
        note_reads(study, value);
        for (int32_t i = 0; i < body->count; i++)
            note_change(study, code_at(study->solver, statement_at(study, body, i)->target), ONCE);
        return true;
    }
    return false;
}

/* ---- Statements ---- */

typedef enum { IN_LAP, IN_BRANCH, IN_INNER_LOOP } Depth;

static void study_block(Study *study, int32_t list, Depth depth);

/* `draw` tests whether its deck is empty, which is the same in any order. */
static bool study_test_for_empty(Study *study, const CodeStatement *branch) {
    const CodeExpr *test = code_operand(study->solver, branch->operands, 0);
    const CodeList *body = code_at(study->solver, branch->body), *other = code_at(study->solver, branch->other);
    if (test->kind != IR_EQUAL || other->count > 0 || body->count != 1 ||
        statement_at(study, body, 0)->kind != IR_FAULT)
        return false;
    const CodeExpr *size = operand_of(study, test, 0), *zero = operand_of(study, test, 1);
    if (size->kind != IR_SIZE || operand_of(study, size, 0)->kind != IR_VARIABLE || zero->kind != IR_CONSTANT ||
        zero->detail)
        return false;
    study->uses[operand_of(study, size, 0)->detail].is_sized = true;
    return true;
}

static void study_operands(Study *study, const CodeStatement *statement, Depth depth) {
    const CodeFunction *called = statement->kind == IR_CALL ? code_at(study->solver, statement->detail) : NULL;
    for (int32_t i = 0; i < statement->count; i++) {
        const CodeExpr *operand = code_operand(study->solver, statement->operands, i);
        if (statement->kind == IR_DRAW && depth == IN_LAP && operand->kind == IR_VARIABLE && !study->laps.draw) {
            study->laps.draw = statement;
            note_change(study, operand, ONCE);
            continue;
        }
        note_reads(study, operand);
        if (statement->kind == IR_DRAW || (called && called->variables[i].is_var))
            note_change(study, operand, UNCHANGED);
    }
}

static void study_statement(Study *study, const CodeStatement *statement, Depth depth) {
    const CodeExpr *target = statement->target ? code_at(study->solver, statement->target) : NULL;
    if (statement->kind == IR_ASSIGN && target) {
        study_assignment(study, target, code_operand(study->solver, statement->operands, 0));
        return;
    }
    if (statement->kind == IR_IF && (study_test_for_empty(study, statement) || study_extreme(study, statement))) return;
    study_operands(study, statement, depth);
    bool extends =
        (statement->kind == IR_PUSH || statement->kind == IR_APPEND) && target && target->kind == IR_VARIABLE;
    if (target) note_change(study, target, extends ? EXTENDED : UNCHANGED);
    Depth inner = statement->kind == IR_IF && depth != IN_INNER_LOOP ? IN_BRANCH : IN_INNER_LOOP;
    study_block(study, statement->other, inner);
    study_block(study, statement->body, inner);
}

/* A loop may be left early if all that it ever changes is set to constants just before that, as in a search. */
static void study_block(Study *study, int32_t list, Depth depth) {
    const CodeList *block = code_at(study->solver, list);
    int32_t constants = 0;
    for (int32_t i = 0; i < block->count && study->laps.commutes; i++) {
        const CodeStatement *statement = statement_at(study, block, i);
        int32_t changes = study->changes;
        study_statement(study, statement, depth);
        bool is_constant =
            statement->count == 0 || code_operand(study->solver, statement->operands, 0)->kind == IR_CONSTANT;
        if (statement->kind == IR_ASSIGN && is_constant) constants += study->changes - changes;
        if (statement->kind != IR_ASSIGN && statement->kind != IR_BREAK && statement->kind != IR_RETURN) constants = 0;
        bool exits = statement->kind == IR_RETURN || (statement->kind == IR_BREAK && depth != IN_INNER_LOOP);
        if (exits && (!is_constant || ++study->exits > 1)) study->laps.commutes = false;
        if (exits) study->changes_with_exit = constants;
        study->laps.jumps |= exits || (statement->kind == IR_CONTINUE && depth != IN_INNER_LOOP);
    }
}

/* The list whose items the loop runs over, as in `for i in 1..size(list)`; or CODE_NONE. */
static int32_t source_of(const Study *study) {
    const CodeExpr *from = code_operand(study->solver, study->loop->operands, 0);
    const CodeExpr *to = code_operand(study->solver, study->loop->operands, 1);
    bool is_whole = from->kind == IR_CONSTANT && from->detail == 1 && to->kind == IR_SIZE;
    return is_whole && operand_of(study, to, 0)->kind == IR_VARIABLE ? operand_of(study, to, 0)->detail : CODE_NONE;
}

Laps study_laps(Solver *solver, const CodeFunction *function, const int32_t *mentions, const CodeStatement *loop) {
    Study study = {solver, function, mentions, loop, .laps = {.commutes = true, .only_extends = true}};
    if (loop->detail & CODE_LOOP_CHOOSES && solver->director) return (Laps){.source = CODE_NONE};
    if (loop->detail & CODE_LOOP_IN_ANY_ORDER) return (Laps){.commutes = true, .source = source_of(&study)};
    study.uses = solver_zeroed(solver, (uint64_t)function->variable_count, sizeof *study.uses);
    if (!study.uses) return (Laps){.source = CODE_NONE};
    study.laps.source = source_of(&study);
    mention_in_block(solver, loop->body, &study.uses->mentions, sizeof *study.uses);
    study_block(&study, loop->body, IN_LAP);
    if (study.exits && study.changes > study.changes_with_exit) study.laps.commutes = false;
    for (int32_t i = 0; i < function->variable_count; i++) {
        const Use *use = &study.uses[i];
        if ((use->change != UNCHANGED && use->is_read) || (use->change == EXTENDED && use->is_sized))
            study.laps.commutes = false;
    }
    if (study.uses[loop->variable].mentions == 0) study.laps.source = CODE_NONE;
    solver_release(solver, study.uses);
    return study.laps;
}
