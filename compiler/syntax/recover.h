/* recover.h: what happens when parsing stops short. */
#ifndef COMPILER_SYNTAX_RECOVER_H
#define COMPILER_SYNTAX_RECOVER_H

#include "compiler/syntax/parser_state.h"

/* Says what is wrong, if that is yet unsaid, and moves on to the next declaration or the end. */
void recover(Parser *parser);
/* Whether a line, from its first token, reads as a declaration and as nothing else. */
bool starts_declaration(const Parser *parser, int index);

#endif
