#include "compiler/ir/boards.h"

typedef struct {
    Arena *arena;
    IrBoards constants;
    IrBoards *all, *found;
} Finder;

static bool is_board(const Type *type) { return type->kind == RULEC_MAP || type->kind == RULEC_EDGES; }

static void add(Finder *finder, const Field *board) {
    FOR_EACH(known, *finder->found) {
        if (known->initial == board->initial) return;
    }
    PUSH(finder->arena, *finder->found, *board);
}

static void search_expr(Finder *finder, const IrExpr *expr) {
    for (int i = 0; i < expr->count; i++) search_expr(finder, expr->operands[i]);
    if (expr->kind != IR_CONSTANT || !is_board(expr->type)) return;
    FOR_EACH(board, finder->constants) {
        if (board->initial == expr->value) add(finder, board);
    }
}

static void search_block(Finder *finder, const IrBlock *block) {
    FOR_EACH(item, *block) {
        const IrStmt *stmt = *item;
        FOR_EACH(operand, stmt->operands) search_expr(finder, *operand);
        if (stmt->kind == IR_CALL) {
            FOR_EACH(board, finder->all[stmt->function->index]) add(finder, board);
        }
        search_block(finder, &stmt->head);
        search_block(finder, &stmt->body);
        search_block(finder, &stmt->otherwise);
    }
}

const IrBoards *ir_boards(Arena *arena, const IrProgram *program) {
    Finder finder = {.arena = arena, .all = NEW_ARRAY(arena, IrBoards, program->functions.count)};
    FOR_EACH(constant, program->constants) {
        if (!is_board(constant->type)) continue;
        PUSH(arena, finder.constants, (Field){constant->name, constant->type, .initial = constant->value});
    }
    for (int i = 0; finder.constants.count && i < program->functions.count; i++) {
        finder.found = &finder.all[i];
        search_block(&finder, &program->functions.items[i]->body);
    }
    return finder.all;
}
