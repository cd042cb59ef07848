/* program.c: writes the IR as the code that the solver reads. See toolkit/solver/code.h. */
#include "compiler/odds/odds.h"

#include "toolkit/solver/code.h"
#include <string.h>

typedef VECTOR(int32_t) Words;

typedef struct {
    Arena *arena;
    const IrProgram *program;
    Words code;
    VECTOR(const Type *) types, constant_types;
    VECTOR(const void *) constants;
    VECTOR(const char *) texts;
    Map known; /* From the address of whatever has been written, to where it is. */
    Map known_texts, known_constants;
    Words functions;
    int32_t empty_list;
    bool takes_shortcuts; /* In the function in hand. */
} Writer;

/* ---- Words, and what they refer to ---- */

/* Gives the offset of what it adds. */
static int32_t add(Writer *writer, const void *record, size_t size) {
    int32_t offset = writer->code.count;
    for (size_t i = 0; i < size / sizeof(int32_t); i++) PUSH(writer->arena, writer->code, ((const int32_t *)record)[i]);
    return offset;
}

static void add_words(Writer *writer, Words words) { add(writer, words.items, (size_t)words.count * sizeof(int32_t)); }

static int32_t add_list(Writer *writer, Words items) {
    if (items.count == 0 && writer->empty_list) return writer->empty_list;
    int32_t offset = add(writer, &(int32_t){items.count}, sizeof(int32_t));
    add_words(writer, items);
    return offset;
}

static const int32_t *recall(const Writer *writer, const void *address) {
    return map_get_bytes(&writer->known, (const void *)&address, sizeof address);
}

static int32_t remember(Writer *writer, const void *address, int32_t place) {
    map_put_bytes(writer->arena, &writer->known, (const void *)&address, sizeof address,
                  arena_copy(writer->arena, &place, sizeof place));
    return place;
}

static int32_t add_type(Writer *writer, const Type *type) {
    const int32_t *known = recall(writer, type);
    if (known) return *known;
    PUSH(writer->arena, writer->types, type);
    return remember(writer, type, writer->types.count - 1);
}

static int32_t add_text(Writer *writer, const char *text) {
    if (!text) return CODE_NONE;
    const int32_t *known = map_get(&writer->known_texts, text);
    if (known) return *known;
    int32_t place = writer->texts.count;
    PUSH(writer->arena, writer->texts, text);
    map_put(writer->arena, &writer->known_texts, text, arena_copy(writer->arena, &place, sizeof place));
    return place;
}

static int32_t add_constant(Writer *writer, const IrExpr *expr) {
    const void *key[] = {expr->value, expr->type};
    const int32_t *known = map_get_bytes(&writer->known_constants, (const void *)key, sizeof key);
    if (known) return *known;
    int32_t place = writer->constants.count;
    PUSH(writer->arena, writer->constants, expr->value);
    PUSH(writer->arena, writer->constant_types, expr->type);
    map_put_bytes(writer->arena, &writer->known_constants, (const void *)key, sizeof key,
                  arena_copy(writer->arena, &place, sizeof place));
    return place;
}

static int32_t add_place(Writer *writer, Span span) {
    rulec_place place = ir_place(writer->program, span);
    return add(writer, &(CodePlace){add_text(writer, place.file), place.line, place.column}, sizeof(CodePlace));
}

static int32_t add_number(Writer *writer, rulec_number number) {
    CodeNumber halves = {{(int32_t)number.numerator, (int32_t)(number.numerator >> 32)},
                         {(int32_t)number.denominator, (int32_t)(number.denominator >> 32)}};
    return add(writer, &halves, sizeof halves);
}

static int32_t add_table(Writer *writer, const IrTable *table) {
    const int32_t *known = recall(writer, table);
    if (known) return *known;
    Words record = {0};
    PUSH(writer->arena, record, add(writer, table->nodes, (size_t)table->node_size * sizeof *table->nodes));
    for (int key = 0; key < table->key_count; key++) {
        int32_t count = table->cuts ? table->cuts[key].count : 0;
        PUSH(writer->arena, record, add(writer, &count, sizeof count));
        for (int i = 0; i < count; i++) add_number(writer, table->cuts[key].items[i]);
    }
    int32_t offset = writer->code.count;
    add_words(writer, record);
    return remember(writer, table, offset);
}

/* ---- Expressions ---- */

static int32_t add_expr(Writer *writer, const IrExpr *expr);

static Words add_operands(Writer *writer, const IrExpr *const *operands, int count) {
    Words offsets = {NEW_ARRAY(writer->arena, int32_t, count), count, count};
    for (int i = 0; i < count; i++) offsets.items[i] = add_expr(writer, operands[i]);
    return offsets;
}

static void describe_constant(Writer *writer, const IrExpr *expr, CodeExpr *record) {
    const Type *type = expr->type;
    if (type == &type_wide || type->kind == RULEC_NUMBER) {
        record->detail = add_number(writer, type == &type_wide ? (rulec_number){ir_scalar_value(expr), 1}
                                                               : *(const rulec_number *)expr->value);
    } else if (type->kind == RULEC_BOOL || type->kind == RULEC_INT || type->kind == RULEC_ENUM) {
        record->detail = (int32_t)ir_scalar_value(expr);
    } else {
        record->detail = add_constant(writer, expr);
    }
}

static int32_t add_expr(Writer *writer, const IrExpr *expr) {
    /* A leaf is known by what it holds, so that all mentions of a variable share one. */
    const void *identity = expr->kind == IR_VARIABLE ? (const void *)expr->variable : expr;
    const int32_t *known = recall(writer, identity);
    if (known) return *known;
    Words operands = add_operands(writer, expr->operands, expr->count);
    CodeExpr record = {.kind = (int32_t)expr->kind, .type = add_type(writer, expr->type), .count = expr->count};
    if (expr_operation(expr->kind).effects & EFFECT_FAULTS) record.place = add_place(writer, expr->span);
    switch (expr->kind) {
    case IR_CONSTANT: describe_constant(writer, expr, &record); break;
    case IR_VARIABLE:
        record.detail = expr->variable->index;
        record.type = add_type(writer, expr->variable->type);
        break;
    case IR_FIELD: record.detail = expr->index; break;
    case IR_FIT: record.detail = add_text(writer, expr->name); break;
    case IR_QUOTIENT:
    case IR_ROUND: record.detail = (int32_t)expr->rounding; break;
    case IR_ROW: record.detail = add_table(writer, expr->table); break;
    default: break;
    }
    int32_t offset = add(writer, &record, sizeof record);
    add_words(writer, operands);
    return remember(writer, identity, offset);
}

/* ---- Decks ---- */

static bool takes_deck(const IrFunction *function) {
    for (int i = 0; i < function->parameter_count; i++) {
        if (function->variables.items[i]->is_deck) return true;
    }
    return false;
}

/* A function that takes a deck is written twice if it deals blind: as it is, and with shortcuts for callers that take
 * them too. This is the address by which each is remembered. */
static const void *version_of(const IrFunction *function, bool with_shortcuts) {
    return with_shortcuts && takes_deck(function) ? (const void *)&function->deals_blind : function;
}

static bool has_shortcut(const Writer *writer, const IrStmt *statement) {
    return statement->shortcut.count && (writer->takes_shortcuts || !statement->needs_blind_decks);
}

static IrBlock body_of(const Writer *writer, const IrStmt *statement) {
    return has_shortcut(writer, statement) ? statement->shortcut : statement->body;
}

/* ---- What an iteration does ---- */

static bool indexes_by(const IrExpr *expr, const IrVariable *variable) {
    if (expr->kind == IR_ITEM && ir_mentions(expr->operands[1], variable)) return true;
    for (int i = 0; i < expr->count; i++) {
        if (indexes_by(expr->operands[i], variable)) return true;
    }
    return false;
}

static int32_t loop_traits(const Writer *writer, IrBlock block, const IrVariable *counter) {
    int32_t traits = 0;
    FOR_EACH(each, block) {
        const IrStmt *statement = *each;
        IrStmtKind kind = statement->kind;
        if (stmt_operation(kind).family == FAMILY_OBSERVER) continue;
        if (stmt_operation(kind).effects & EFFECT_ROLLS ||
            (kind == IR_CALL &&
             (statement->function->rolls || (writer->takes_shortcuts && takes_deck(statement->function)))))
            traits |= CODE_LOOP_ROLLS;
        if (kind == IR_DRAW) traits |= CODE_LOOP_DRAWS;
        if (kind == IR_PUSH || kind == IR_APPEND) traits |= CODE_LOOP_PUSHES;
        if (statement->place && indexes_by(statement->place, counter)) traits |= CODE_LOOP_INDEXES;
        FOR_EACH(operand, statement->operands) {
            if (indexes_by(*operand, counter)) traits |= CODE_LOOP_INDEXES;
        }
        traits |= loop_traits(writer, statement->head, counter) |
                  loop_traits(writer, body_of(writer, statement), counter) |
                  loop_traits(writer, statement->otherwise, counter);
    }
    return traits;
}

static int32_t choosing_trait(const IrStmt *loop) {
    bool chooses = ir_block_does(loop->head, EFFECT_CHOOSES) || ir_block_does(loop->body, EFFECT_CHOOSES);
    return chooses ? CODE_LOOP_CHOOSES : 0;
}

/* ---- Statements and functions ---- */

static int32_t add_block(Writer *writer, IrBlock block);

static int32_t statement_detail(Writer *writer, const IrStmt *statement) {
    switch (statement->kind) {
    case IR_APPEND:
    case IR_FAULT: return add_text(writer, statement->text);
    case IR_CALL: return *recall(writer, version_of(statement->function, writer->takes_shortcuts));
    case IR_FOR:
        return loop_traits(writer, statement->body, statement->variable) |
               (statement->in_any_order ? CODE_LOOP_IN_ANY_ORDER : 0) | choosing_trait(statement);
    case IR_WHILE: return choosing_trait(statement);
    case IR_PATH:
    case IR_PATH_COST:
    case IR_REACH: return add_list(writer, (Words){(int32_t[]){statement->to->index, statement->cost->index}, 2, 2});
    default: return 0;
    }
}

static int32_t add_statement(Writer *writer, const IrStmt *statement) {
    /* A default that is a place needs no check. */
    IrStmtKind kind = statement->by_place ? IR_ASSIGN : statement->kind;
    Words operands = statement->by_place ? add_operands(writer, statement->operands.items + 1, 1)
                                         : add_operands(writer, statement->operands.items, statement->operands.count);
    if (statement->bound)
        PUSH(writer->arena, operands, add_expr(writer, ir_read(writer->arena, statement->bound, statement->span)));
    CodeStatement record = {.kind = (int32_t)kind, .count = operands.count};
    bool needs_place = kind != IR_ASSIGN && kind != IR_IF && kind != IR_CALL && kind != IR_RETURN;
    if (needs_place) record.place = add_place(writer, statement->span);
    if (statement->place) record.target = add_expr(writer, statement->place);
    record.detail = statement_detail(writer, statement);
    record.variable = kind == IR_FAULT      ? (int32_t)statement->status
                      : statement->variable ? statement->variable->index
                                            : 0;
    record.body = add_block(writer, statement->body);
    record.other = add_block(writer, kind == IR_WHILE ? statement->head : statement->otherwise);
    int32_t offset = add(writer, &record, sizeof record);
    add_words(writer, operands);
    return offset;
}

static int32_t add_situation(Writer *writer, const IrStmt *situation, const IrStmt *next) {
    Words variables = {0};
    FOR_EACH(shown, situation->operands) PUSH(writer->arena, variables, (*shown)->variable->index);
    CodeSituation detail = {.kind = next->kind == IR_CALL ? CODE_AT_CALL : CODE_AT_DEFAULT, .mark = situation->mark};
    detail.variables = add_list(writer, variables);
    if (next->kind == IR_CHOOSE) {
        detail.kind = CODE_AT_CHOICE;
        detail.prompt = add_text(writer, next->text);
        detail.options = add_expr(writer, next->operands.items[0]);
        if (next->has_chooser) detail.by = add_expr(writer, next->operands.items[next->operands.count - 1]);
        detail.by_place = next->by_place;
        detail.is_secret = next->is_secret;
    }
    CodeStatement record = {.kind = IR_SITUATION, .body = writer->empty_list, .other = writer->empty_list};
    record.place = add_place(writer, situation->span);
    record.detail = add(writer, &detail, sizeof detail);
    return add(writer, &record, sizeof record);
}

static void add_statements(Writer *writer, IrBlock block, Words *statements) {
    FOR_EACH(statement, block) {
        OperationFamily family = stmt_operation((*statement)->kind).family;
        if (has_shortcut(writer, *statement)) {
            add_statements(writer, (*statement)->shortcut, statements);
        } else if ((*statement)->kind == IR_SITUATION) {
            PUSH(writer->arena, *statements, add_situation(writer, statement[0], statement[1]));
        } else if (family != FAMILY_OBSERVER && family != FAMILY_EXAMPLE) {
            PUSH(writer->arena, *statements, add_statement(writer, *statement));
        }
    }
}

static int32_t add_block(Writer *writer, IrBlock block) {
    Words statements = {0};
    add_statements(writer, block, &statements);
    return add_list(writer, statements);
}

/* All that it calls must have been added. */
static int32_t add_version(Writer *writer, const IrFunction *function, bool with_shortcuts) {
    CodeFunction record = {.parameter_count = function->parameter_count, .variable_count = function->variables.count};
    /* A chooser sees all that has happened, and so how a deck was shuffled. */
    if (with_shortcuts && function->chooses && !takes_deck(function))
        record.in_the_open = add_version(writer, function, false);
    writer->takes_shortcuts = with_shortcuts;
    record.name = add_text(writer, function->name);
    record.place = add_place(writer, function->span);
    record.result = function->result ? add_type(writer, function->result) : CODE_NONE;
    record.body = add_block(writer, function->body);
    int32_t offset = add(writer, &record, sizeof record);
    FOR_EACH(each, function->variables) {
        const IrVariable *variable = *each;
        int32_t name = add_text(writer, variable->is_temporary ? NULL : variable->name);
        add(writer, &(CodeVariable){name, add_type(writer, variable->type), variable->is_var}, sizeof(CodeVariable));
    }
    return remember(writer, version_of(function, with_shortcuts), offset);
}

static void add_function(Writer *writer, const IrFunction *function) {
    int32_t offset = add_version(writer, function, function->deals_blind && !takes_deck(function));
    PUSH(writer->arena, writer->functions, offset);
    if (function->deals_blind && takes_deck(function)) add_version(writer, function, true);
}

static void mark_called(IrBlock block, bool *needed) {
    FOR_EACH(statement, block) {
        if ((*statement)->kind == IR_CALL) needed[(*statement)->function->index] = true;
        mark_called((*statement)->head, needed);
        mark_called((*statement)->body, needed);
        mark_called((*statement)->otherwise, needed);
    }
}

/* For each of the program's functions, whether `entry` leads to it. With no entry, all are needed. */
static const bool *needed_functions(Arena *arena, const IrProgram *program, const IrFunction *entry) {
    bool *needed = NEW_ARRAY(arena, bool, program->functions.count);
    for (int i = program->functions.count - 1; i >= 0; i--) {
        needed[i] |= !entry || program->functions.items[i] == entry;
        if (needed[i]) mark_called(program->functions.items[i]->body, needed);
    }
    return needed;
}

const OddsProgram *odds_program_of(Workspace *workspace, const IrProgram *program, const IrFunction *function) {
    Writer writer = {.arena = workspace->arena, .program = program};
    CodeHeader header = {.format = CODE_FORMAT, .layout = (int32_t)program->layout};
    add(&writer, &header, sizeof header);
    writer.empty_list = add_list(&writer, (Words){0});
    const bool *needed = needed_functions(writer.arena, program, function);
    FOR_EACH(each, program->functions) {
        if (needed[(*each)->index]) add_function(&writer, *each);
    }
    header.functions = add_list(&writer, writer.functions);
    memcpy(writer.code.items, &header, sizeof header);

    OddsProgram *odds = NEW(workspace->arena, OddsProgram);
    *odds = (OddsProgram){.tables = {writer.code.items, writer.types.items, writer.constants.items, writer.texts.items},
                          .code_count = writer.code.count,
                          .type_count = writer.types.count,
                          .constant_count = writer.constants.count,
                          .text_count = writer.texts.count,
                          .constant_types = writer.constant_types.items,
                          .patience = program->patience};
    return odds;
}

const OddsProgram *odds_program(Workspace *workspace, const IrProgram *program) {
    return odds_program_of(workspace, program, NULL);
}
