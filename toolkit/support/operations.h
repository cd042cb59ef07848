/* operations.h: the operations that rules are lowered to: what each means, and a table of their operands and effects.
 *
 * The compiler's IR, its optimiser and the solver's encoded program all use these kinds. A name in backquotes is a
 * member of IrExpr or IrStmt, in compiler/ir/ir.h. The order of the kinds means nothing: to treat several alike, ask
 * the table for their family or effects. A switch that must handle every kind has no `default`, so that the C
 * compiler names it when a kind is added. */
#ifndef RULEC_SUPPORT_OPERATIONS_H
#define RULEC_SUPPORT_OPERATIONS_H

/* ---- What each means ---- */

/* `a`, `b` and `c` are the operands. A `!` marks what can fault. */
typedef enum {
    IR_CONSTANT, /* `value`; `name`, if the rules give it one. The same value has the same pointer. */
    IR_VARIABLE, /* `variable` */
    IR_FIELD,    /* Field `index` of a record, dice or hex. */
    IR_ITEM,     /* ! a[b]: of a list, from 1; or of a per, which cannot fault. */
    IR_SIZE,     /* Of a list or set. */
    IR_MAKE,     /* A record, hex or per from its operands in order, or a bounded list of up to N of them. */

    IR_SOME,    /* `a` as an optional. */
    IR_PRESENT, /* Whether `a` is not nothing. */
    IR_UNWRAP,  /* The value of `a`, known to be present. */

    IR_CONVERT, /* Between bool, enum (its place from 0), int and wide, or from int or wide to number. Known to fit. */
    IR_FIT, /* ! An int or wide into this type's bounds: clamped by a track, else checked. `name` is what holds it. */

    /* The operands are all int, all wide or all number, as is the result. Wides only add, subtract, negate and take
     * min and max, and never overflow. */
    IR_ADD,         /* ! */
    IR_SUBTRACT,    /* ! */
    IR_MULTIPLY,    /* ! */
    IR_DIVIDE,      /* ! Numbers only. */
    IR_MOD,         /* ! With the sign of `b`. */
    IR_NEGATE,      /* ! */
    IR_ABS,         /* ! */
    IR_MIN,         /* Also of enums. */
    IR_MAX,         /* Also of enums. */
    IR_POWER,       /* ! `b` is an int, which for an int `a` may not be negative. */
    IR_QUOTIENT,    /* ! The int a / b of two ints, by `rounding`. */
    IR_DENOMINATOR, /* Of a number, as a wide. */
    /* ! `a` to a multiple of `b`, which must be above zero, by `rounding`. Two ints give an int; a number and an int
     * give an int or a wide; two numbers give a number. */
    IR_ROUND,

    IR_EQUAL, /* Of any one shape but a map or edges. */
    IR_NOT_EQUAL,
    IR_LESS, /* Of ints, wides, numbers or enums. */
    IR_LESS_EQUAL,
    IR_GREATER,
    IR_GREATER_EQUAL,

    IR_NOT,
    IR_AND,    /* `b` is evaluated only if needed. */
    IR_OR,     /* Likewise. */
    IR_SELECT, /* If a then b else c, evaluating only one. Never of a type that owns items. */

    IR_HAS,       /* Whether the set `a` holds `b`. */
    IR_WITH,      /* The set `a` with `b`, which as a tag with a value gets `c`, if there is a `c`. */
    IR_WITHOUT,   /* The set `a` without `b`. The value of an absent tag is always 0. */
    IR_UNION,     /* Where both have a tag, its value comes from `b`. */
    IR_EXCEPT,    /* The members of `a` that are not in `b`. */
    IR_TAG_VALUE, /* The int that the set `a` holds for the tag `b`; 0 if it has none. */

    IR_ROW, /* The row of `table` for the keys that are its operands. */

    IR_CELL,      /* ! The hex in column `a` and row `b`. Hex arithmetic faults where a result is no int. */
    IR_COLUMN_OF, /* ! */
    IR_ROW_OF,    /* ! */
    IR_DISTANCE,  /* ! */
    IR_STEP,      /* ! From `a`, in the direction `b`, known to be 1 to 6. */
    IR_DIRECTION, /* ! From `a` to `b`, which must differ. */
    IR_ON_BOARD,  /* Whether the map `a` has the hex `b`. */
    IR_BOARD_AT,  /* ! a[b] */
    IR_EDGE_AT,   /* a[b, c], an optional. */

    /* Only the optimiser makes these. Their members are in compiler/optimise/code.h. */
    OPT_CALL,    /* Of `callee`, which has no effect. */
    OPT_LOOKUP,  /* The item of `lookup` at the operands, which count from 0. */
    OPT_RANK,    /* The key of a table that stands for the number `a`, by `cuts`. */
    OPT_ENTERED, /* ! The cell that the innermost search is stepping into. */
    /* The two expressions with an effect, which only the last passes make. */
    OPT_DIE,   /* A roll of `a` sides. */
    OPT_COUNT, /* Rolls `a` dice of the batch, and gives how many show `b` or more. */
} IrExprKind;

/* `place` is a variable, or a field or item of a place. Any index in it is evaluated before the operands `a`, `b`
 * and `c`. Only in an assignment may an operand mention the variable that is written. */
typedef enum {
    IR_ASSIGN, /* place = a copy of `a` */
    IR_CLEAR,  /* The list `place` becomes empty. This counts as writing it. */
    IR_PUSH,   /* Adds the item `a` to the list `place`, which if bounded is known to have room. */
    IR_APPEND, /* ! Adds the items of `a`, either kind of list, to `place`. If that is full, `text` names it. */
    IR_SORT,   /* Sorts the list `place`, stably and ascending, by the matching items of the list `a`: ints, numbers,
                * enums or bools. `a` is a temporary that is not read again. */

    IR_ROLL, /* ! place = a roll of the dice `a`, which are often a constant. Traces each die, and the roll. */
    IR_DIE,  /* ! place = a roll of one die with `a` sides. Traced likewise. */
    /* ! The list(T) `place` = `a` items (none if negative), highest first. Each costs a step, runs `body`, and is
     * then the value of `variable`: an int, number, enum or bool. The body writes only variables of its own. */
    IR_POOL,
    /* ! place = one of the list `a`, by default `b`, which must be in it. `text` is the prompt, and the further
     * operands fill its holes. Traces the choice. If `by_place`, `b` and the answer are places in `a`, from 1, and `b`
     * is known to be in range. If it `has_chooser`, the last operand is no hole, but the enum that says who chooses. */
    IR_CHOOSE,
    IR_CALL, /* ! place = function(operands); the place may be NULL. A `var` argument is a place of that very type,
              * whose indexes are constants or variables, and known to be in range. */

    IR_IF,    /* if a { body } else { otherwise } */
    IR_WHILE, /* ! Each iteration runs `head`, leaves unless `a`, counts a step, and runs `body`. */
    IR_FOR,   /* ! Runs `body` with `variable` from `a` to `b`, both evaluated once; each a step, if `counted`. */
    IR_BREAK, /* Of the innermost while or for; never from a `head`. */
    IR_CONTINUE,
    IR_RETURN, /* With `a`, if the function has a result. Falling off the end returns too. */
    IR_FAULT,  /* ! Stops with `status`, and the message `text`, whose holes the operands fill. */
    /* Tells a listener of `event`, with `text` and the operands. They cannot fault, so with no listener it can go. */
    IR_TRACE,
    /* Comes just before a choice, a call of something that chooses, or the working of a default that rolls. It shows a
     * watcher the operands, which are the variables in use, under a `mark` that no other in the program has. */
    IR_SITUATION,

    /* ! Each of these sets the list(hex) `place`. A ring, line or area counts a step a hex, before it is built. */
    IR_NEIGHBOURS,  /* Of `a`. */
    IR_LINE,        /* From `a` to `b`, with the lean `c`, known to be 1 or -1. */
    IR_RING,        /* Round `a`, at the distance `b`; none if that is negative. */
    IR_WITHIN,      /* Likewise. */
    IR_BOARD_HEXES, /* Of the map `a`. */
    /* ! Searches of the map `a` from the hex `b`. A step's cost is found by setting `variable` and `to`, running
     * `body`, and reading `cost`: an int? or a number?. The body writes only variables of its own, rolls nothing and
     * is not traced, and its steps are forgotten after each run. */
    IR_PATH,      /* place = the list(hex) to `c`. */
    IR_PATH_COST, /* place = the cost to `c`, of the type of `cost`. */
    IR_REACH,     /* place = the list(hex) within the budget `c`: an int for int costs, else a number. */

    /* Only in a `shortcut`: place = any item of the list `a`, a place that is not empty and that loses it. */
    IR_DRAW,

    /* Only in examples. */
    IR_FACES,   /* The operands, ints, are the next faces; but where `answers` has a label, that is. */
    IR_CHOICES, /* `answers` are the next choices, each as a cell would hold it, or NULL for `default`. */
    IR_EXPECT,  /* `a` must hold. If it is a comparison, `b` and `c` are its two sides, for the report. */
    IR_REFUSED, /* `body` must stop at a `require`; then every variable is as it was. */
    IR_MEAN,    /* place = the exact mean of function(operands), where true is 1: a number with no limit. */
    /* Only when compiled for coverage: the program's `marks[mark]` was reached. */
    IR_MARK,

    /* Only the optimiser makes these. */
    OPT_TRY,       /* ! place = `a`, whose topmost operation may fault. The place is a variable or a field of one. */
    OPT_REPORT,    /* ! Stops with the fault of `failed`, or else of the append `origin`. Only in plain code. */
    OPT_LOOP,      /* Runs `body` until it breaks. */
    OPT_STEP,      /* ! Counts `a` steps, which is not negative. */
    OPT_SORT_DOWN, /* Sorts the list `place`, highest first. */
    /* These three take items out of the list `place`, whose items own nothing. It is known to have them. */
    OPT_TRUNCATE,     /* All but the first `a`. */
    OPT_REMOVE,       /* `b` items, from position `a` on. */
    OPT_REMOVE_LEAST, /* The `b` with the least of the matching ints in the list `a`; of equals, the first. */
    OPT_OFFER,        /* Ends the body of a search, with the cost `a`. */
} IrStmtKind;

/* For `case OPT_EXPRESSIONS:` and `case OPT_STATEMENTS:`, in a switch that never meets optimised code. */
/* clang-format off */
#define OPT_EXPRESSIONS OPT_CALL: case OPT_LOOKUP: case OPT_RANK: case OPT_ENTERED: case OPT_DIE: case OPT_COUNT
#define OPT_STATEMENTS OPT_TRY: case OPT_REPORT: case OPT_LOOP: case OPT_STEP: case OPT_SORT_DOWN: case OPT_TRUNCATE: \
    case OPT_REMOVE: case OPT_REMOVE_LEAST: case OPT_OFFER
/* clang-format on */

/* ---- The table ---- */

/* Kinds that an executor or a pass treats alike. */
typedef enum {
    FAMILY_PLAIN, /* Each is a case of its own. */
    FAMILY_ARITHMETIC,
    FAMILY_COMPARISON,
    FAMILY_CONDITIONAL, /* Only the first operand is sure to be evaluated. */
    FAMILY_SET,
    FAMILY_HEX,      /* Arithmetic on hexes, which needs no board. */
    FAMILY_BOARD,    /* Reads a map or edges. */
    FAMILY_HEX_LIST, /* Makes a list of hexes. */
    FAMILY_SEARCH,
    FAMILY_OBSERVER, /* Tells someone what happens, and changes no result. */
    FAMILY_EXAMPLE,
} OperationFamily;

/* What an operation may do itself, apart from its operands, its blocks and the function that it calls. */
typedef enum {
    EFFECT_FAULTS = 1, /* With some types and values; running out of memory is not counted. */
    EFFECT_WRITES = 2, /* To its `place`. */
    EFFECT_ROLLS = 4,
    EFFECT_CHOOSES = 8,
    EFFECT_LOOPS = 16, /* It runs its `body` any number of times. */
    EFFECT_JUMPS = 32, /* The next statement is never reached from it. */
} OperationEffect;

enum { VARIADIC = -1 };

typedef struct {
    const char *name;
    int operands; /* How many, or VARIADIC. */
    OperationFamily family;
    unsigned effects; /* OperationEffects, as bits. */
} Operation;

static inline Operation expr_operation(IrExprKind kind) {
    switch (kind) {
    case IR_CONSTANT: return (Operation){"constant", 0, FAMILY_PLAIN, 0};
    case IR_VARIABLE: return (Operation){"variable", 0, FAMILY_PLAIN, 0};
    case IR_FIELD: return (Operation){"field", 1, FAMILY_PLAIN, 0};
    case IR_ITEM: return (Operation){"item", 2, FAMILY_PLAIN, EFFECT_FAULTS};
    case IR_SIZE: return (Operation){"size", 1, FAMILY_PLAIN, 0};
    case IR_MAKE: return (Operation){"make", VARIADIC, FAMILY_PLAIN, 0};
    case IR_SOME: return (Operation){"some", 1, FAMILY_PLAIN, 0};
    case IR_PRESENT: return (Operation){"present", 1, FAMILY_PLAIN, 0};
    case IR_UNWRAP: return (Operation){"unwrap", 1, FAMILY_PLAIN, 0};
    case IR_CONVERT: return (Operation){"convert", 1, FAMILY_PLAIN, 0};
    case IR_FIT: return (Operation){"fit", 1, FAMILY_PLAIN, EFFECT_FAULTS};
    case IR_ADD: return (Operation){"add", 2, FAMILY_ARITHMETIC, EFFECT_FAULTS};
    case IR_SUBTRACT: return (Operation){"subtract", 2, FAMILY_ARITHMETIC, EFFECT_FAULTS};
    case IR_MULTIPLY: return (Operation){"multiply", 2, FAMILY_ARITHMETIC, EFFECT_FAULTS};
    case IR_DIVIDE: return (Operation){"divide", 2, FAMILY_ARITHMETIC, EFFECT_FAULTS};
    case IR_MOD: return (Operation){"mod", 2, FAMILY_ARITHMETIC, EFFECT_FAULTS};
    case IR_NEGATE: return (Operation){"negate", 1, FAMILY_ARITHMETIC, EFFECT_FAULTS};
    case IR_ABS: return (Operation){"abs", 1, FAMILY_ARITHMETIC, EFFECT_FAULTS};
    case IR_MIN: return (Operation){"min", 2, FAMILY_ARITHMETIC, 0};
    case IR_MAX: return (Operation){"max", 2, FAMILY_ARITHMETIC, 0};
    case IR_POWER: return (Operation){"power", 2, FAMILY_ARITHMETIC, EFFECT_FAULTS};
    case IR_QUOTIENT: return (Operation){"quotient", 2, FAMILY_ARITHMETIC, EFFECT_FAULTS};
    case IR_DENOMINATOR: return (Operation){"denominator", 1, FAMILY_ARITHMETIC, 0};
    case IR_ROUND: return (Operation){"round", 2, FAMILY_ARITHMETIC, EFFECT_FAULTS};
    case IR_EQUAL: return (Operation){"equal", 2, FAMILY_COMPARISON, 0};
    case IR_NOT_EQUAL: return (Operation){"not_equal", 2, FAMILY_COMPARISON, 0};
    case IR_LESS: return (Operation){"less", 2, FAMILY_COMPARISON, 0};
    case IR_LESS_EQUAL: return (Operation){"less_equal", 2, FAMILY_COMPARISON, 0};
    case IR_GREATER: return (Operation){"greater", 2, FAMILY_COMPARISON, 0};
    case IR_GREATER_EQUAL: return (Operation){"greater_equal", 2, FAMILY_COMPARISON, 0};
    case IR_NOT: return (Operation){"not", 1, FAMILY_PLAIN, 0};
    case IR_AND: return (Operation){"and", 2, FAMILY_CONDITIONAL, 0};
    case IR_OR: return (Operation){"or", 2, FAMILY_CONDITIONAL, 0};
    case IR_SELECT: return (Operation){"select", 3, FAMILY_CONDITIONAL, 0};
    case IR_HAS: return (Operation){"has", 2, FAMILY_SET, 0};
    case IR_WITH: return (Operation){"with", VARIADIC, FAMILY_SET, 0};
    case IR_WITHOUT: return (Operation){"without", 2, FAMILY_SET, 0};
    case IR_UNION: return (Operation){"union", 2, FAMILY_SET, 0};
    case IR_EXCEPT: return (Operation){"except", 2, FAMILY_SET, 0};
    case IR_TAG_VALUE: return (Operation){"tag_value", 2, FAMILY_SET, 0};
    case IR_ROW: return (Operation){"row", VARIADIC, FAMILY_PLAIN, 0};
    case IR_CELL: return (Operation){"cell", 2, FAMILY_HEX, EFFECT_FAULTS};
    case IR_COLUMN_OF: return (Operation){"column_of", 1, FAMILY_HEX, EFFECT_FAULTS};
    case IR_ROW_OF: return (Operation){"row_of", 1, FAMILY_HEX, EFFECT_FAULTS};
    case IR_DISTANCE: return (Operation){"distance", 2, FAMILY_HEX, EFFECT_FAULTS};
    case IR_STEP: return (Operation){"step", 2, FAMILY_HEX, EFFECT_FAULTS};
    case IR_DIRECTION: return (Operation){"direction", 2, FAMILY_HEX, EFFECT_FAULTS};
    case IR_ON_BOARD: return (Operation){"on_board", 2, FAMILY_BOARD, 0};
    case IR_BOARD_AT: return (Operation){"board_at", 2, FAMILY_BOARD, EFFECT_FAULTS};
    case IR_EDGE_AT: return (Operation){"edge_at", 3, FAMILY_BOARD, 0};
    case OPT_CALL: return (Operation){"call", VARIADIC, FAMILY_PLAIN, 0};
    case OPT_LOOKUP: return (Operation){"lookup", VARIADIC, FAMILY_PLAIN, 0};
    case OPT_RANK: return (Operation){"rank", 1, FAMILY_PLAIN, 0};
    case OPT_ENTERED: return (Operation){"entered", 0, FAMILY_BOARD, EFFECT_FAULTS};
    case OPT_COUNT: return (Operation){"count_dice", 2, FAMILY_PLAIN, EFFECT_ROLLS};
    case OPT_DIE: return (Operation){"die", 1, FAMILY_PLAIN, EFFECT_ROLLS};
    }
    return (Operation){"unknown", VARIADIC, FAMILY_PLAIN, 0};
}

static inline Operation stmt_operation(IrStmtKind kind) {
    switch (kind) {
    case IR_ASSIGN: return (Operation){"assign", 1, FAMILY_PLAIN, EFFECT_WRITES};
    case IR_CLEAR: return (Operation){"clear", 0, FAMILY_PLAIN, EFFECT_WRITES};
    case IR_PUSH: return (Operation){"push", 1, FAMILY_PLAIN, EFFECT_WRITES};
    case IR_APPEND: return (Operation){"append", 1, FAMILY_PLAIN, EFFECT_WRITES | EFFECT_FAULTS};
    case IR_SORT: return (Operation){"sort", 1, FAMILY_PLAIN, EFFECT_WRITES};
    case IR_ROLL: return (Operation){"roll", 1, FAMILY_PLAIN, EFFECT_WRITES | EFFECT_FAULTS | EFFECT_ROLLS};
    case IR_DIE: return (Operation){"die", 1, FAMILY_PLAIN, EFFECT_WRITES | EFFECT_FAULTS | EFFECT_ROLLS};
    case IR_POOL: return (Operation){"pool", 1, FAMILY_PLAIN, EFFECT_WRITES | EFFECT_FAULTS | EFFECT_LOOPS};
    case IR_CHOOSE:
        return (Operation){"choose", VARIADIC, FAMILY_PLAIN, EFFECT_WRITES | EFFECT_FAULTS | EFFECT_CHOOSES};
    case IR_CALL: return (Operation){"call", VARIADIC, FAMILY_PLAIN, EFFECT_WRITES | EFFECT_FAULTS};
    case IR_IF: return (Operation){"if", 1, FAMILY_PLAIN, 0};
    case IR_WHILE: return (Operation){"while", 1, FAMILY_PLAIN, EFFECT_FAULTS | EFFECT_LOOPS};
    case IR_FOR: return (Operation){"for", 2, FAMILY_PLAIN, EFFECT_FAULTS | EFFECT_LOOPS};
    case IR_BREAK: return (Operation){"break", 0, FAMILY_PLAIN, EFFECT_JUMPS};
    case IR_CONTINUE: return (Operation){"continue", 0, FAMILY_PLAIN, EFFECT_JUMPS};
    case IR_RETURN: return (Operation){"return", VARIADIC, FAMILY_PLAIN, EFFECT_JUMPS};
    case IR_FAULT: return (Operation){"fault", VARIADIC, FAMILY_PLAIN, EFFECT_FAULTS | EFFECT_JUMPS};
    case IR_SITUATION: return (Operation){"situation", VARIADIC, FAMILY_OBSERVER, 0};
    case IR_TRACE: return (Operation){"trace", VARIADIC, FAMILY_OBSERVER, 0};
    case IR_NEIGHBOURS: return (Operation){"neighbours", 1, FAMILY_HEX_LIST, EFFECT_WRITES | EFFECT_FAULTS};
    case IR_LINE: return (Operation){"line", 3, FAMILY_HEX_LIST, EFFECT_WRITES | EFFECT_FAULTS};
    case IR_RING: return (Operation){"ring", 2, FAMILY_HEX_LIST, EFFECT_WRITES | EFFECT_FAULTS};
    case IR_WITHIN: return (Operation){"within", 2, FAMILY_HEX_LIST, EFFECT_WRITES | EFFECT_FAULTS};
    case IR_BOARD_HEXES: return (Operation){"board_hexes", 1, FAMILY_HEX_LIST, EFFECT_WRITES | EFFECT_FAULTS};
    case IR_PATH: return (Operation){"path", 3, FAMILY_SEARCH, EFFECT_WRITES | EFFECT_FAULTS | EFFECT_LOOPS};
    case IR_PATH_COST: return (Operation){"path_cost", 3, FAMILY_SEARCH, EFFECT_WRITES | EFFECT_FAULTS | EFFECT_LOOPS};
    case IR_REACH: return (Operation){"reach", 3, FAMILY_SEARCH, EFFECT_WRITES | EFFECT_FAULTS | EFFECT_LOOPS};
    case IR_FACES: return (Operation){"faces", VARIADIC, FAMILY_EXAMPLE, 0};
    case IR_CHOICES: return (Operation){"choices", 0, FAMILY_EXAMPLE, 0};
    case IR_EXPECT: return (Operation){"expect", VARIADIC, FAMILY_EXAMPLE, EFFECT_FAULTS};
    case IR_REFUSED: return (Operation){"refused", 0, FAMILY_EXAMPLE, EFFECT_FAULTS};
    case IR_MEAN: return (Operation){"mean", VARIADIC, FAMILY_EXAMPLE, EFFECT_WRITES | EFFECT_FAULTS};
    case IR_DRAW: return (Operation){"draw", 1, FAMILY_PLAIN, EFFECT_WRITES | EFFECT_ROLLS};
    case IR_MARK: return (Operation){"mark", 0, FAMILY_OBSERVER, 0};
    case OPT_TRY: return (Operation){"try", 1, FAMILY_PLAIN, EFFECT_WRITES | EFFECT_FAULTS};
    case OPT_REPORT: return (Operation){"report", VARIADIC, FAMILY_PLAIN, EFFECT_FAULTS | EFFECT_JUMPS};
    case OPT_LOOP: return (Operation){"loop", 0, FAMILY_PLAIN, EFFECT_LOOPS};
    case OPT_STEP: return (Operation){"count_steps", 1, FAMILY_PLAIN, EFFECT_FAULTS};
    case OPT_SORT_DOWN: return (Operation){"sort_down", 0, FAMILY_PLAIN, EFFECT_WRITES};
    case OPT_TRUNCATE: return (Operation){"truncate", 1, FAMILY_PLAIN, EFFECT_WRITES};
    case OPT_REMOVE: return (Operation){"remove", 2, FAMILY_PLAIN, EFFECT_WRITES};
    case OPT_REMOVE_LEAST: return (Operation){"remove_least", 2, FAMILY_PLAIN, EFFECT_WRITES};
    case OPT_OFFER: return (Operation){"offer", 1, FAMILY_PLAIN, 0};
    }
    return (Operation){"unknown", VARIADIC, FAMILY_PLAIN, 0};
}

#endif
