/* import.c: copies a function of the IR into the optimiser's form, and writes out each check that it implies. */
#include "compiler/optimise/passes.h"
#include <string.h>

static Expr *import_expr(Optimiser *optimiser, Block *out, const IrExpr *source);
static void import_block(Optimiser *optimiser, Block *out, IrBlock source);

static Variable *imported(Optimiser *optimiser, const IrVariable *variable) {
    return variable ? optimiser->function->variables.items[variable->index] : NULL;
}

/* The expression itself if it is a plain read, and otherwise a temporary that holds it. */
static Expr *cheap_to_read(Optimiser *optimiser, Block *out, const char *name, Span span, Expr *expr) {
    return is_plain_read(expr) ? expr : code_keep(optimiser->arena, optimiser->function, out, name, span, expr);
}

/* ---- Checks ---- */

static Expr *outside(Arena *arena, const Expr *value, Expr *low, Expr *high) {
    Expr *below = code_expr(arena, IR_LESS, &type_bool, copy_expr(arena, value), low, NULL);
    Expr *above = code_expr(arena, IR_GREATER, &type_bool, copy_expr(arena, value), high, NULL);
    return code_expr(arena, IR_OR, &type_bool, below, above, NULL);
}

/* Where `violation` holds, `failed` faults. Its report needs `a` and perhaps `b`. */
static void add_check(Optimiser *optimiser, Block *out, Expr *violation, const IrExpr *failed, Expr *a, Expr *b) {
    Arena *arena = optimiser->arena;
    Stmt *check = code_add(arena, out, IR_IF, failed->span, NULL, violation);
    if (optimiser->variant == VARIANT_FAST) {
        code_add(arena, &check->body, IR_FAULT, failed->span, NULL, NULL);
        return;
    }
    Stmt *report = code_add(arena, &check->body, OPT_REPORT, failed->span, NULL, copy_expr(arena, a));
    if (b) PUSH(arena, report->operands, copy_expr(arena, b));
    report->failed = failed;
}

/* A result that is checked on its way to `a.nerve` is called `new_nerve`. `holder` may be NULL, or a phrase. */
static void name_after_holder(Optimiser *optimiser, const Expr *value, const char *holder) {
    Variable *variable = value->kind == IR_VARIABLE ? value->variable : NULL;
    bool is_new = variable && variable->index >= optimiser->function->source->variables.count;
    if (!is_new || !holder || strchr(holder, ' ')) return;
    const char *dot = strrchr(holder, '.');
    variable->name = arena_printf(optimiser->arena, "new_%s", dot ? dot + 1 : holder);
}

static Expr *import_fit(Optimiser *optimiser, Block *out, const IrExpr *source) {
    Arena *arena = optimiser->arena;
    Expr *value = import_expr(optimiser, out, source->operands[0]);
    Expr *low = code_int(arena, source->type->low), *high = code_int(arena, source->type->high);
    if (source->type->clamps) {
        const Type *type = is_wide(value->type) ? &type_wide : &type_int;
        value = code_expr(arena, IR_MIN, type, code_expr(arena, IR_MAX, type, value, low, NULL), high, NULL);
    } else {
        value = cheap_to_read(optimiser, out, "value", source->span, value);
        name_after_holder(optimiser, value, source->name);
        add_check(optimiser, out, outside(arena, value, low, high), source, value, NULL);
    }
    return is_wide(value->type) ? code_expr(arena, IR_CONVERT, &type_int, value, NULL, NULL) : value;
}

static void check_index(Optimiser *optimiser, Block *out, const IrExpr *source, Expr *item) {
    Arena *arena = optimiser->arena;
    Expr **list = &item->operands[0], **index = &item->operands[1];
    if (!root_of(*list) && (*list)->kind != IR_ITEM) *list = cheap_to_read(optimiser, out, "list", source->span, *list);
    *index = cheap_to_read(optimiser, out, "index", source->span, *index);
    Expr *size = code_expr(arena, IR_SIZE, &type_int, copy_expr(arena, *list), NULL, NULL);
    add_check(optimiser, out, outside(arena, *index, code_int(arena, 1), size), source, *index, size);
}

static void rank_keys(Arena *arena, Expr *row) {
    for (int i = 0; i < row->count; i++) {
        if (row->operands[i]->type->kind != RULEC_NUMBER) continue;
        row->operands[i] = code_expr(arena, OPT_RANK, &type_int, row->operands[i], NULL, NULL);
        row->operands[i]->cuts = &row->table->cuts[i];
    }
}

/* Indexes have checks of their own, wides never overflow, and the caller's edges are checked as they are read. */
static bool needs_try(const Expr *expr) {
    if (expr->kind == IR_ITEM || (is_wide(expr->type) && expr->kind != IR_ROUND)) return false;
    return expr->kind == IR_EDGE_AT || (expr_operation(expr->kind).effects & EFFECT_FAULTS);
}

/* ---- Expressions ---- */

/* An `and`, `or` or select becomes an `if` where an operand that it may skip has checks. */
static Expr *import_conditional(Optimiser *optimiser, Block *out, const IrExpr *source, const Type *type) {
    Arena *arena = optimiser->arena;
    Expr *condition = import_expr(optimiser, out, source->operands[0]);
    Block first = {0}, second = {0};
    Expr *b = import_expr(optimiser, &first, source->operands[1]);
    Expr *c = source->kind == IR_SELECT ? import_expr(optimiser, &second, source->operands[2]) : NULL;
    if (first.count == 0 && second.count == 0) return code_expr(arena, source->kind, type, condition, b, c);

    if (source->kind == IR_OR) condition = code_not(arena, condition);
    if (!c) c = code_scalar(arena, &type_bool, source->kind == IR_OR);
    Variable *result = code_temporary(arena, optimiser->function, source->kind == IR_SELECT ? "chosen" : "holds", type);
    code_add(arena, &first, IR_ASSIGN, source->span, code_read(arena, result), b);
    code_add(arena, &second, IR_ASSIGN, source->span, code_read(arena, result), c);
    Stmt *branch = code_add(arena, out, IR_IF, source->span, NULL, condition);
    branch->body = first;
    branch->otherwise = second;
    return code_read(arena, result);
}

/* Writes a whole constant as the conversion of an int, so that a ratio of ints always looks the same. */
static Expr *as_converted_int(Arena *arena, Expr *number) {
    const rulec_number *value = number->value;
    if (!is_constant(number) || value->denominator != 1) return number;
    return code_expr(arena, IR_CONVERT, &type_number, code_int(arena, value->numerator), NULL, NULL);
}

/* The bounds of an operation's type hold only where the rules evaluate it, so they are worked out afresh. */
static const Type *type_of(const IrExpr *source) {
    bool is_stored =
        source->kind == IR_FIELD || source->kind == IR_ITEM || source->kind == IR_UNWRAP || source->kind == IR_BOARD_AT;
    return source->type->kind == RULEC_INT && !is_wide(source->type) && !is_stored ? &type_int : source->type;
}

static Expr *import_operation(Optimiser *optimiser, Block *out, const IrExpr *source) {
    Arena *arena = optimiser->arena;
    Expr *expr = code_expr_of(arena, source->kind, type_of(source), source->span, source->count);
    for (int i = 0; i < source->count; i++) expr->operands[i] = import_expr(optimiser, out, source->operands[i]);
    switch (source->kind) {
    case IR_FIELD: expr->index = source->index; break;
    case IR_ROW:
        expr->table = source->table;
        rank_keys(arena, expr);
        break;
    case IR_QUOTIENT:
    case IR_ROUND: expr->rounding = source->rounding; break;
    case IR_ITEM:
        if (type_is_list(expr->operands[0]->type)) check_index(optimiser, out, source, expr);
        break;
    case IR_CONVERT:
        if (is_wide(expr->type) && expr->operands[0]->type->kind == RULEC_INT) return expr->operands[0];
        break;
    case IR_DIVIDE:
        for (int i = 0; i < 2; i++) expr->operands[i] = as_converted_int(arena, expr->operands[i]);
        break;
    default: break;
    }
    if (!needs_try(expr)) return expr;
    Variable *result = code_temporary(arena, optimiser->function, name_for(arena, expr), expr->type);
    code_add(arena, out, OPT_TRY, source->span, code_read(arena, result), expr);
    return code_read(arena, result);
}

static Expr *import_expr(Optimiser *optimiser, Block *out, const IrExpr *source) {
    switch (source->kind) {
    case IR_CONSTANT: {
        Expr *expr = is_wide(source->type) ? code_int(optimiser->arena, ir_scalar_value(source))
                                           : code_constant(optimiser->arena, source->type, source->value);
        expr->name = source->name;
        return expr;
    }
    case IR_VARIABLE: return code_read(optimiser->arena, imported(optimiser, source->variable));
    case IR_FIT: return import_fit(optimiser, out, source);
    case IR_AND:
    case IR_OR:
    case IR_SELECT: return import_conditional(optimiser, out, source, type_of(source));
    default: return import_operation(optimiser, out, source);
    }
}

/* ---- Statements ---- */

static void add_step(Arena *arena, Block *out, Span span) {
    code_add(arena, out, OPT_STEP, span, NULL, code_int(arena, 1));
}

static void import_while(Optimiser *optimiser, Block *out, const IrStmt *source) {
    Arena *arena = optimiser->arena;
    Block body = {0};
    import_block(optimiser, &body, source->head);
    Expr *condition = import_expr(optimiser, &body, source->operands.items[0]);
    Stmt *test = code_add(arena, &body, IR_IF, source->span, NULL, code_not(arena, condition));
    code_add(arena, &test->body, IR_BREAK, source->span, NULL, NULL);
    add_step(arena, &body, source->span);
    import_block(optimiser, &body, source->body);
    code_add(arena, out, OPT_LOOP, source->span, NULL, NULL)->body = body;
}

static void import_pool(Optimiser *optimiser, Block *out, const IrStmt *source) {
    Arena *arena = optimiser->arena;
    Expr *list = import_expr(optimiser, out, source->place);
    Expr *size = import_expr(optimiser, out, source->operands.items[0]);
    code_add(arena, out, IR_CLEAR, source->span, list, NULL);
    Stmt *loop = code_add(arena, out, IR_FOR, source->span, NULL, code_int(arena, 1));
    PUSH(arena, loop->operands, size);
    loop->variable = code_temporary(arena, optimiser->function, "i", &type_int);
    add_step(arena, &loop->body, source->span);
    import_block(optimiser, &loop->body, source->body);
    Expr *item = code_read(arena, imported(optimiser, source->variable));
    code_add(arena, &loop->body, IR_PUSH, source->span, copy_expr(arena, list), item);
    code_add(arena, out, OPT_SORT_DOWN, source->span, copy_expr(arena, list), NULL);
}

/* The indexes of a call's place are found before the call, which might change them. */
static void fix_indexes(Optimiser *optimiser, Block *out, Span span, Expr *place) {
    for (; place->kind != IR_VARIABLE; place = place->operands[0]) {
        if (place->kind != IR_ITEM) continue;
        place->operands[1] = code_keep(optimiser->arena, optimiser->function, out, "index", span, place->operands[1]);
    }
}

static void check_sides(Optimiser *optimiser, Block *out, Span span, Expr **sides) {
    Arena *arena = optimiser->arena;
    *sides = cheap_to_read(optimiser, out, "sides", span, *sides);
    Expr *violation = outside(arena, *sides, code_int(arena, 1), code_int(arena, RULEC_MOST_SIDES));
    code_add(arena, &code_add(arena, out, IR_IF, span, NULL, violation)->body, IR_FAULT, span, NULL, NULL);
}

/* In fast code, a roll of a few ordinary dice is their sum. */
static bool import_as_dice(Optimiser *optimiser, Block *out, const IrStmt *source) {
    enum { MOST_DICE = 4, MOST_SIDES = 1000000 };
    Arena *arena = optimiser->arena;
    const IrExpr *operand = source->operands.items[0];
    if (optimiser->variant != VARIANT_FAST || operand->kind != IR_CONSTANT) return false;
    const rulec_dice *dice = operand->value;
    bool keeps_one = dice->dropped == dice->count - 1 || dice->dropped == 1 - dice->count;
    if (dice->count < 1 || dice->count > MOST_DICE || dice->sides > MOST_SIDES || dice->explodes || dice->fudge ||
        dice->bonus > MOST_SIDES || (dice->dropped != 0 && !keeps_one))
        return false;

    Expr *place = import_expr(optimiser, out, source->place), *total = NULL;
    IrExprKind join = dice->dropped == 0 ? IR_ADD : dice->dropped > 0 ? IR_MAX : IR_MIN;
    for (int i = 0; i < dice->count; i++) {
        Variable *face = code_temporary(arena, optimiser->function, "die", &type_int);
        code_add(arena, out, IR_DIE, source->span, code_read(arena, face), code_int(arena, dice->sides));
        total = total ? code_expr(arena, join, &type_int, total, code_read(arena, face), NULL) : code_read(arena, face);
    }
    if (dice->bonus != 0) total = code_expr(arena, IR_ADD, &type_int, total, code_int(arena, dice->bonus), NULL);
    code_add(arena, out, IR_ASSIGN, source->span, place, total);
    return true;
}

static void check_room(Optimiser *optimiser, Block *out, const IrStmt *append, const Expr *list, Expr *added) {
    Arena *arena = optimiser->arena;
    if (list->type->kind != RULEC_BOUNDED) return;
    Expr *size = code_expr(arena, IR_SIZE, &type_int, copy_expr(arena, list), NULL, NULL);
    Expr *room =
        code_expr(arena, IR_SUBTRACT, &type_int, code_int(arena, list->type->count), copy_expr(arena, added), NULL);
    Stmt *check =
        code_add(arena, out, IR_IF, append->span, NULL, code_expr(arena, IR_GREATER, &type_bool, size, room, NULL));
    bool is_fast = optimiser->variant == VARIANT_FAST;
    Stmt *fault = code_add(arena, &check->body, is_fast ? IR_FAULT : OPT_REPORT, append->span, NULL, NULL);
    if (is_fast) return;
    PUSH(arena, fault->operands, code_expr(arena, IR_ADD, &type_wide, copy_expr(arena, size), added, NULL));
    fault->origin = append;
}

static void import_directly(Optimiser *optimiser, Block *out, const IrStmt *source) {
    Arena *arena = optimiser->arena;
    Expr *place = source->place ? import_expr(optimiser, out, source->place) : NULL;
    if (place && source->kind == IR_CALL) fix_indexes(optimiser, out, source->span, place);
    Exprs operands = {0};
    FOR_EACH(operand, source->operands) PUSH(arena, operands, import_expr(optimiser, out, *operand));
    if (operands.items && source->kind == IR_DIE && optimiser->variant == VARIANT_FAST)
        check_sides(optimiser, out, source->span, &operands.items[0]);

    if (place && source->kind == IR_APPEND) {
        operands.items[0] = root_of(operands.items[0])
                                ? operands.items[0]
                                : cheap_to_read(optimiser, out, "added", source->span, operands.items[0]);
        check_room(optimiser, out, source, place,
                   code_expr(arena, IR_SIZE, &type_int, copy_expr(arena, operands.items[0]), NULL, NULL));
    }

    Stmt *stmt = code_add(arena, out, source->kind, source->span, place, NULL);
    stmt->operands = operands;
    stmt->origin = source;
    stmt->variable = imported(optimiser, source->variable);
    stmt->to = imported(optimiser, source->to);
    if (source->kind == IR_CALL) stmt->callee = &optimiser->functions[source->function->index];
    if (source->kind == IR_FOR && source->counted) add_step(arena, &stmt->body, source->span);
    import_block(optimiser, &stmt->body, source->body);
    import_block(optimiser, &stmt->otherwise, source->otherwise);
    bool counts_hexes = source->kind == IR_LINE || source->kind == IR_RING || source->kind == IR_WITHIN;
    if (counts_hexes && optimiser->variant == VARIANT_FAST) {
        Expr *size = code_expr(arena, IR_SIZE, &type_int, copy_expr(arena, place), NULL, NULL);
        code_add(arena, out, OPT_STEP, source->span, NULL, size);
    }
    if (is_search(stmt)) {
        Expr *cost = code_read(arena, imported(optimiser, source->cost));
        code_add(arena, &stmt->body, OPT_OFFER, source->span, NULL, cost);
    }
}

/* With no callback the default stands, and it need only be an option. */
static void import_default(Optimiser *optimiser, Block *out, const IrStmt *source) {
    if (source->by_place) {
        Expr *answer = import_expr(optimiser, out, source->place);
        Expr *standing = import_expr(optimiser, out, source->operands.items[1]);
        code_add(optimiser->arena, out, IR_ASSIGN, source->span, answer, standing);
        return;
    }
    import_directly(optimiser, out, source);
    out->items[out->count - 1]->operands.count = 2;
}

/* A list that is written out is added an item at a time, once it is known that they all fit. */
static bool import_as_pushes(Optimiser *optimiser, Block *out, const IrStmt *source) {
    const IrExpr *added = source->operands.items[0];
    if (added->kind != IR_MAKE || source->place->kind == IR_ITEM || type_owns_items(added->type->item)) return false;
    Arena *arena = optimiser->arena;
    Expr *list = import_expr(optimiser, out, source->place), *items = import_expr(optimiser, out, added);
    check_room(optimiser, out, source, list, code_int(arena, items->count));
    for (int i = 0; i < items->count; i++)
        code_add(arena, out, IR_PUSH, source->span, copy_expr(arena, list), items->operands[i]);
    return true;
}

static bool is_empty_list(const IrExpr *value) {
    return value->kind == IR_CONSTANT && type_is_list(value->type) && rulec_count(value->type, value->value) == 0;
}

/* The IR has no statement that only counts a step, and says so with an empty loop of one lap. */
static bool is_one_step(const IrStmt *stmt) {
    if (stmt->kind != IR_FOR || !stmt->counted || stmt->body.count) return false;
    const IrExpr *low = stmt->operands.items[0], *high = stmt->operands.items[1];
    return low->kind == IR_CONSTANT && high->kind == IR_CONSTANT && ir_scalar_value(low) == ir_scalar_value(high);
}

static void import_stmt(Optimiser *optimiser, Block *out, const IrStmt *source) {
    bool is_fast = optimiser->variant == VARIANT_FAST;
    if (source->kind == IR_MARK || (stmt_operation(source->kind).family == FAMILY_OBSERVER && is_fast)) return;
    if (source->kind == IR_ROLL && import_as_dice(optimiser, out, source)) return;
    if (source->kind == IR_APPEND && import_as_pushes(optimiser, out, source)) return;
    if (source->kind == IR_ASSIGN && is_empty_list(source->operands.items[0])) {
        code_add(optimiser->arena, out, IR_CLEAR, source->span, import_expr(optimiser, out, source->place), NULL);
    } else if (is_one_step(source)) {
        add_step(optimiser->arena, out, source->span);
    } else if (source->kind == IR_WHILE) {
        import_while(optimiser, out, source);
    } else if (source->kind == IR_POOL) {
        import_pool(optimiser, out, source);
    } else if (source->kind == IR_FAULT && is_fast) {
        code_add(optimiser->arena, out, IR_FAULT, source->span, NULL, NULL);
    } else if (source->kind == IR_CHOOSE && is_fast) {
        import_default(optimiser, out, source);
    } else {
        import_directly(optimiser, out, source);
    }
}

static void import_block(Optimiser *optimiser, Block *out, IrBlock source) {
    FOR_EACH(stmt, source) import_stmt(optimiser, out, *stmt);
}

void import_function(Optimiser *optimiser) {
    Function *function = optimiser->function;
    const IrFunction *source = function->source;
    for (int i = 0; i < source->variables.count; i++) {
        const IrVariable *original = source->variables.items[i];
        Variable *variable = code_temporary(optimiser->arena, function, original->name, original->type);
        variable->is_parameter = i < source->parameter_count;
        variable->is_temporary = original->is_temporary && !variable->is_parameter;
        variable->is_named = !variable->is_temporary;
        variable->is_var = original->is_var;
    }
    import_block(optimiser, &function->body, source->body);
}
