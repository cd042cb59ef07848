/* boards.h: which constant boards each function reads, so that its result can be drawn on them. */
#ifndef COMPILER_IR_BOARDS_H
#define COMPILER_IR_BOARDS_H

#include "compiler/ir/ir.h"

/* Each has the name and type of a constant map or edges, and its value as `initial`. */
typedef VECTOR(Field) IrBoards;

/* An array by the functions' indexes. What a function reads through its calls counts too. */
const IrBoards *ir_boards(Arena *arena, const IrProgram *program);

#endif
