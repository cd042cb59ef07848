/* sight.c: which figures a case may read.
 *
 * The rules are checked with the varied constants and rosters open, so each use of one stands in the IR. A constant is
 * in sight of the code that mentions it. A row is in sight if its label is: in the arguments, in the code, or in
 * another row in sight. Code that can make any label of a type, as a loop over it does, sees all its rows. */
#include "compiler/tune/tuner.h"

#include "runtime/value.h"
#include <string.h>

static void see_value(Sight *sight, const Type *type, const void *value, bool is_copy);

/* True just the first time. */
static bool is_new(Sight *sight, const void *thing, int part) {
    const uintptr_t key[] = {(uintptr_t)thing, (uintptr_t)part, sight->is_checking};
    if (map_get_bytes(&sight->seen, key, sizeof key)) return false;
    map_put_bytes(sight->arena, &sight->seen, key, sizeof key, sight);
    return true;
}

/* ---- Rows and values ---- */

/* The unit or enum whose rows these labels name, or NULL. */
static const Type *roster_named_by(const Sight *sight, const Type *labels) {
    FOR_EACH(type, sight->program->types) {
        if ((*type)->rows && (*type == labels || (*type)->key == labels)) return *type;
    }
    return NULL;
}

static void see_figure(Sight *sight, int place, bool is_copy) {
    sight->reads[place] = true;
    sight->copies[place] |= is_copy || sight->is_checking;
}

/* A figure that is a label, or holds one, may come to name any row. `whole` is a type that holds it. */
static void see_levels(Sight *sight, const Figure *figure, const Type *whole) {
    if (figure->type->kind != RULEC_INT && figure->type->kind != RULEC_NUMBER) see_type(sight, whole, true);
}

static void see_row(Sight *sight, const Type *roster, int row, bool is_copy) {
    if (!roster || !is_new(sight, roster, 2 * row + is_copy)) return;
    const Type *record = roster->kind == RULEC_ENUM ? roster->item : roster;
    const Field *fields = record->fields + type_is_unit(record), *end = record->fields + record->count;
    for (int i = 0; i < sight->tuner->figure_count; i++) {
        const Figure *figure = &sight->tuner->figures[i];
        if (figure->kind != OF_ROW || figure->row != row || strcmp(figure->owner, roster->name) != 0) continue;
        see_figure(sight, i, is_copy);
        for (const Field *field = fields; field < end; field++) see_levels(sight, figure, field->type);
    }
    for (const Field *field = fields; field < end; field++)
        see_value(sight, field->type, rulec_at(rulec_nth(roster->rows, record->size, row), field->offset), true);
}

void see_type(Sight *sight, const Type *type, bool is_copy) {
    if (!is_new(sight, type, -1 - is_copy)) return;
    const Type *labels = type->kind == RULEC_ENUM ? type : type->kind == RULEC_PER ? NULL : type->key;
    const Type *roster = labels ? roster_named_by(sight, labels) : NULL;
    for (int row = 0; roster && row < labels->count; row++) see_row(sight, roster, row, is_copy && type_is_unit(type));
    if (type->kind == RULEC_ENUM) return;
    for (int i = 0; type->fields && i < type->count; i++) see_type(sight, type->fields[i].type, is_copy);
    if (type->item) see_type(sight, type->item, is_copy);
}

/* `is_copy` says that any unit in the value was copied from its row while the rules were checked. */
static void see_value(Sight *sight, const Type *type, const void *value, bool is_copy) {
    switch (type->kind) {
    case RULEC_ENUM: see_row(sight, roster_named_by(sight, type), (int)rulec_load(type, value), false); break;
    case RULEC_RECORD:
        if (type_is_unit(type)) see_row(sight, type, (int)rulec_load(type->key, value), is_copy);
        for (int i = 0; i < type->count; i++)
            see_value(sight, type->fields[i].type, rulec_at(value, type->fields[i].offset), is_copy);
        break;
    case RULEC_LIST:
    case RULEC_BOUNDED:
    case RULEC_PER:
    case RULEC_OPTIONAL:
        for (int i = 0; i < rulec_count(type, value); i++)
            see_value(sight, type->item, rulec_item(type, value, i), is_copy);
        break;
    case RULEC_SET:
    case RULEC_MAP:
    case RULEC_EDGES: see_type(sight, type, is_copy); break;
    default: break;
    }
}

void see_arguments(Sight *sight, const Type *frame, int count, const void *value) {
    for (const Field *field = frame->fields; field < frame->fields + count; field++)
        see_value(sight, field->type, rulec_at(value, field->offset), false);
}

/* ---- Code ---- */

/* The constant that an expression is, open or not; or NULL. */
static const void *constant_in(const IrExpr *expr) {
    if (expr->kind == IR_FIELD) expr = expr->operands[0];
    return expr->kind == IR_CONSTANT ? expr->value : NULL;
}

static bool is_whole_roster(const Sight *sight, const IrExpr *expr) {
    const Type *roster = expr->type->kind == RULEC_PER ? roster_named_by(sight, expr->type->key) : NULL;
    return roster && constant_in(expr) == roster->rows;
}

static void see_constant(Sight *sight, const Type *type, const void *value) {
    FOR_EACH(constant, sight->program->constants) {
        for (int i = 0; constant->value == value && i < sight->tuner->figure_count; i++) {
            const Figure *figure = &sight->tuner->figures[i];
            if (figure->kind != OF_CONSTANT || strcmp(figure->owner, constant->name) != 0) continue;
            see_figure(sight, i, false);
            see_levels(sight, figure, type);
        }
    }
    see_value(sight, type, value, true);
}

static void see_expression(Sight *sight, const IrExpr *expr) {
    if (expr->count > 1 && !is_new(sight, expr, 0)) return;
    if (is_whole_roster(sight, expr)) {
        see_type(sight, expr->type->key, false);
    } else if (constant_in(expr)) {
        see_constant(sight, expr->type, constant_in(expr));
    } else {
        if (expr->kind == IR_CONVERT && expr->type->kind == RULEC_ENUM) see_type(sight, expr->type, false);
        for (int i = 0; i < expr->count; i++) {
            const IrExpr *operand = expr->operands[i];
            /* A roster is read at its index alone. A label that is only compared leads to no row. */
            if (expr->kind == IR_ITEM && i == 0 && is_whole_roster(sight, operand)) continue;
            if (expr_operation(expr->kind).family == FAMILY_COMPARISON && operand->kind == IR_CONSTANT &&
                operand->type->kind == RULEC_ENUM && !operand->name)
                continue;
            see_expression(sight, operand);
        }
    }
}

static void see_block(Sight *sight, IrBlock block) {
    FOR_EACH(each, block) {
        const IrStmt *stmt = *each;
        if (stmt->kind == IR_TRACE) continue;
        if (stmt->kind == IR_FOR) see_type(sight, stmt->variable->type, false);
        if (stmt->function && is_new(sight, stmt->function, 0)) PUSH(sight->arena, sight->unseen, stmt->function);
        if (stmt->place) see_expression(sight, stmt->place);
        FOR_EACH(operand, stmt->operands) see_expression(sight, *operand);
        see_block(sight, stmt->head);
        see_block(sight, stmt->body);
        see_block(sight, stmt->otherwise);
    }
}

void see_function(Sight *sight, const IrFunction *function) {
    see_block(sight, function->body);
    while (sight->unseen.count) see_block(sight, sight->unseen.items[--sight->unseen.count]->body);
}

/* ---- Starting ---- */

Sight sight_branch(Arena *arena, const Sight *from) {
    size_t size = (size_t)from->tuner->figure_count * sizeof(bool);
    return (Sight){arena,
                   from->tuner,
                   from->program,
                   arena_copy(arena, from->reads, size),
                   arena_copy(arena, from->copies, size),
                   .is_checking = false};
}

Sight sight_new(Arena *arena, const Tuner *tuner, const IrProgram *program) {
    int count = tuner->figure_count;
    Sight sight = {
        arena, tuner, program, NEW_ARRAY(arena, bool, count), NEW_ARRAY(arena, bool, count), .is_checking = true};
    FOR_EACH(function, program->evaluated) see_function(&sight, *function);
    sight.is_checking = false;
    for (int i = 0; i < count; i++) {
        const Figure *figure = &tuner->figures[i];
        if (figure->kind == OF_ARGUMENT)
            sight.reads[i] = true;
        else if (!tuner->open.count || (figure->kind == OF_CONSTANT && !is_plain_figure(figure->type)))
            see_figure(&sight, i, true);
    }
    return sight;
}
