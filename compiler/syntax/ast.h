/* ast.h: a rule file as it was written. Names mean nothing yet. */
#ifndef COMPILER_SYNTAX_AST_H
#define COMPILER_SYNTAX_AST_H

#include "compiler/base/vector.h"
#include "toolkit/support/source.h"
#include "toolkit/text/roll.h"

typedef VECTOR(Name) Names;
typedef struct AstExpr AstExpr;
typedef struct AstStmt AstStmt;
typedef VECTOR(AstExpr *) AstExprs;
typedef VECTOR(AstStmt *) AstBlock;

static inline bool span_holds(Span outer, Span inner) {
    return inner.source == outer.source && inner.start >= outer.start && inner.end <= outer.end;
}

/* ---- Expressions ---- */

typedef enum {
    OP_OR,
    OP_AND,
    OP_NOT,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_IN,
    OP_NOT_IN,
    OP_HAS,
    OP_OTHERWISE,
    OP_RANGE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MOD,
    OP_NEGATE,
} AstOp;

typedef enum {
    AST_INT,    /* number; it may be too large for an int */
    AST_NUMBER, /* number, percent: a literal with a point or a percent sign; or odds, which are also its name */
    AST_BOOL,   /* truth */
    AST_NOTHING,
    AST_DICE,          /* roll; name is the word */
    AST_TEXT,          /* name: a quoted label, or a message */
    AST_NAME,          /* name */
    AST_FIELD,         /* left.name, where the name may have been quoted */
    AST_INDEX,         /* left[items] */
    AST_CALL,          /* left(arguments) */
    AST_UNARY,         /* op left */
    AST_BINARY,        /* left op right; name is the operator */
    AST_IF,            /* if condition then left else right */
    AST_MATCH,         /* match left { arms } */
    AST_LIST,          /* [items] */
    AST_COMPREHENSION, /* left for name in right where condition; the last may be NULL. Each further `for` is a
                        * comprehension as `left`, with no brackets. */
    AST_LAMBDA,        /* (parameters) => left */
    AST_SELECTING,     /* selecting: only the checker makes these; see check/expressions/selection.c */
} AstExprKind;

typedef struct {
    Name name; /* Optional. */
    AstExpr *value;
} AstArgument;

typedef struct {
    Span span;
    AstExprs patterns; /* None for `else`. */
    AstExpr *value;    /* In an expression. */
    AstBlock body;     /* In a statement. */
} AstArm;

typedef VECTOR(AstArgument) AstArguments;
typedef VECTOR(AstArm) AstArms;

struct AstExpr {
    AstExprKind kind;
    Span span;
    bool bracketed; /* It stands in ( ) or, for a comprehension, in [ ]. */
    AstOp op;
    Name name;
    AstExpr *left, *right, *condition;
    union {
        struct {
            rulec_number number;
            bool percent, is_odds;
        };
        bool truth;
        rulec_notation roll;
        AstExprs items;
        AstArguments arguments;
        AstArms arms;
        Names parameters;
        const struct Selecting *selecting;
    };
};

static inline bool ast_is_binary(const AstExpr *expr, AstOp op) { return expr->kind == AST_BINARY && expr->op == op; }
static inline bool ast_is_and(const AstExpr *expr) { return ast_is_binary(expr, OP_AND); }
static inline bool ast_is_or(const AstExpr *expr) { return ast_is_binary(expr, OP_OR); }
static inline bool ast_is_bare_comprehension(const AstExpr *expr) {
    return expr->kind == AST_COMPREHENSION && !expr->bracketed;
}
/* A field or an item of something. */
static inline bool ast_is_selection(const AstExpr *expr) { return expr->kind == AST_FIELD || expr->kind == AST_INDEX; }
static inline bool ast_is_sum(const AstExpr *expr) {
    return ast_is_binary(expr, OP_ADD) || ast_is_binary(expr, OP_SUBTRACT);
}

/* ---- Types ---- */

typedef enum {
    AST_TYPE_NAMED,    /* name, or name(arguments) */
    AST_TYPE_RANGE,    /* low..high */
    AST_TYPE_OPTIONAL, /* inner? */
    AST_TYPE_COUNT,    /* low: an argument that is arithmetic, as in list(T, 2 * n). A lone name is NAMED. */
} AstTypeKind;

typedef struct AstType {
    AstTypeKind kind;
    Span span;
    Name name;
    VECTOR(struct AstType *) arguments;
    AstExpr *low, *high;
    struct AstType *inner;
} AstType;

/* ---- Statements ---- */

typedef enum {
    AST_LET,      /* let name: type = value; the type may be NULL */
    AST_VAR,      /* likewise */
    AST_ASSIGN,   /* place = value */
    AST_INCREASE, /* place += value */
    AST_DECREASE, /* place -= value */
    AST_BRANCH,   /* if value { body } else { otherwise }; `else if` is an `otherwise` of one branch */
    AST_WHILE,    /* while value { body } */
    AST_FOR,      /* for name in value { body } */
    AST_FOR_VAR,  /* likewise */
    AST_WITH_VAR, /* with var name = value { body } else { otherwise } */
    AST_AT_ONCE,  /* at once { body } */
    AST_BREAK,
    AST_CONTINUE,
    AST_CASES,   /* match value { arms } */
    AST_RETURN,  /* return value, which may be NULL */
    AST_DO,      /* value, a call */
    AST_REQUIRE, /* require value, message; the message may be NULL */
    AST_NOTE,    /* note message */
    AST_FACES,   /* dice values */
    AST_CHOICES, /* choices values */
    AST_EXPECT,  /* expect value */
    AST_REFUSED, /* expect refused value */
} AstStmtKind;

struct AstStmt {
    AstStmtKind kind;
    Span span;
    Name name;
    AstType *type;
    AstExpr *place, *value, *message;
    AstExprs values;
    AstBlock body, otherwise;
    AstArms arms;
};

/* ---- The lines of modifiers and tags ---- */

typedef enum {
    LINE_ADD,
    LINE_SUBTRACT,
    LINE_MULTIPLY,
    LINE_AT_LEAST,
    LINE_AT_MOST, /* amount */
    LINE_ROUND_DOWN,
    LINE_ROUND_UP,
    LINE_ROUND_NEAREST,
    LINE_IGNORE, /* ignored */
    LINE_BEST_OF,
    LINE_WORST_OF,
    LINE_FIRST_OF, /* lines */
} AstLineKind;

typedef struct AstLine AstLine;
typedef VECTOR(AstLine *) AstLines;

struct AstLine {
    AstLineKind kind;
    Span span;
    Name label;    /* Optional. */
    Name modifier; /* In a tag, outside a group: the modifier that it joins. */
    Name ignored;
    AstExpr *amount;
    AstExpr *condition; /* After `when`, or NULL. */
    AstLines lines;
};

/* ---- Declarations ---- */

/* A field or a parameter. */
typedef struct {
    Name name;
    const char *doc;
    AstType *type;
    AstExpr *initial; /* Or NULL. */
    bool is_var;
} AstField;

/* One set of rows: a Markdown table, or `from "path" sheet "sheet" encoding "encoding"`. */
typedef struct {
    Span span;
    VECTOR(Span) lines; /* Each from its first `|` to the end of its line, with any comment. */
    Name path, sheet, encoding;
} AstRows;

typedef enum {
    DECL_RULESET,  /* name, path (after `extends`, optional) */
    DECL_USE,      /* path */
    DECL_HEXES,    /* name, corner (after `from`, optional), labels (its phrases) */
    DECL_CONST,    /* name, type (optional), and value or one `rows` */
    DECL_TRACK,    /* name, type (a range) */
    DECL_ENUM,     /* name, labels, fields, rows, requires */
    DECL_RECORD,   /* name, fields */
    DECL_UNIT,     /* name, fields, rows, requires */
    DECL_TABLE,    /* name, fields (the keys), type, first, rows; with `extend`, only name and rows */
    DECL_GRID,     /* likewise */
    DECL_FORMULA,  /* name, fields, type (optional), value */
    DECL_MODIFIER, /* name, fields, type (optional), lines; with `extend`, only name and lines */
    DECL_TAG,      /* name, fields (its value), on (optional), lines */
    DECL_RESOLVER, /* name, fields, type (optional), body */
    DECL_PLAYERS,  /* name (`play` or `see`), labels (the names after it) */
    DECL_EXAMPLE,  /* name (the title), body */
} AstDeclKind;

typedef enum { DECL_PLAIN, DECL_EXTEND, DECL_OVERRIDE } AstDeclMode;

typedef struct {
    AstDeclKind kind;
    AstDeclMode mode;
    Span span;
    Name name, path, on, corner;
    const char *doc; /* The comment directly above, with no `#`, its lines joined by newlines; or NULL. */
    bool first;
    bool broken; /* A syntax error was reported inside it: only kind, mode, span and name can be trusted. */
    AstType *type;
    AstExpr *value;
    Names labels;
    Names keys;     /* Of an enum or unit: the columns after `key`. */
    Name neighbour; /* Of one that is extended: the label after `after` or `before`. */
    bool goes_before;
    VECTOR(AstField) fields;
    VECTOR(AstRows) rows;
    AstBlock requires, body;
    AstLines lines;
} AstDecl;

typedef VECTOR(const AstDecl *) AstDecls;

typedef struct AstFile {
    const Source *source;
    AstDecls decls;
    bool incomplete; /* A syntax error hid a declaration's name, so it is not among them. */
} AstFile;

#endif
