/* parts.h: all the nodes of a tree as flat lists, for work that looks at each alone. */
#ifndef COMPILER_SYNTAX_PARTS_H
#define COMPILER_SYNTAX_PARTS_H

#include "compiler/syntax/ast.h"

/* Each node comes after the one that holds it. A message is one node, since its holes are not yet parsed. */
typedef struct {
    VECTOR(const AstStmt *) statements;
    VECTOR(const AstLine *) lines;
    VECTOR(const AstType *) types;
    VECTOR(const AstExpr *) expressions;
} AstParts;

/* A broken declaration has none. */
AstParts parts_of_decl(Arena *arena, const AstDecl *decl);
/* The expression itself is the first. */
AstParts parts_of_expr(Arena *arena, const AstExpr *expr);

#endif
