/* rosters.c: the values that go with declared types: defaults, rows, and each row's `require`s. */
#include "compiler/check/declarations/declarations.h"

#include "compiler/check/expressions/expressions.h"
#include "compiler/check/statements/statements.h"

enum { MOST_ROWS_REPORTED = 20 };

static void declare_fields(Body *body, const IrExpr *row, Span span) {
    for (int i = 0; i < row->type->count; i++)
        body_declare_as(body, (Name){row->type->fields[i].name, span}, BINDING_ITEM, field_of(body, row, i, span));
}

static void begin_require(Body *body, Checker *checker, const AstStmt *require) {
    body_begin(body, checker, "require", require->span);
    body->no_dice = "the `require` of a roster";
}

/* The places of the rows that fail a `require`, as a constant list. */
static const IrExpr *failing_rows(Checker *checker, const IrExpr *rows, const AstStmt *require) {
    Body body;
    begin_require(&body, checker, require);
    Walk walk;
    walk_value(&body, &walk, rows, false);
    const IrExpr *failing = walk_list(&body, &walk, &type_int);
    declare_fields(&body, walk.item, require->span);
    const IrExpr *holds = lower_condition(&body, require->value);
    if (holds) body_enter_if(&body, body_negation(&body, holds));
    body_emit(&body, IR_PUSH, require->span, failing, walk.position);
    if (require->message)
        lower_message(&body, require->message, body_statement(&body, IR_FAULT, require->span, NULL, NULL, NULL));
    walk_end(&body, &walk);
    return body_evaluate(&body, body_convert(&body, failing, type_list(checker->workspace, &type_int), "the rows"));
}

/* Runs the `require` on one row for its message, and then points that at the row. */
static void report_row(Checker *checker, const IrExpr *rows, int index, Name name, const AstStmt *require) {
    Body body;
    begin_require(&body, checker, require);
    const IrExpr *key = ir_scalar(checker->arena, rows->type->key, name.span, index);
    declare_fields(&body, item_of(&body, rows, key, name.span), require->span);
    lower_require(&body, require);
    if (body_evaluate(&body, body_temporary(&body, "passed", &type_bool, name.span))) return;

    Diag *diag = checker->diags->all.items[checker->diags->all.count - 1];
    diag->message = arena_printf(checker->arena, "the row `%s` is not allowed: %s", name.text, diag->message);
    diag->span = name.span;
    diag_note(diag, require->span, "each row must pass this");
}

static void check_requires(Checker *checker, const Symbol *symbol) {
    const Meaning *meaning = meaning_of(checker, symbol);
    FOR_EACH(decl, symbol->decls) {
        FOR_EACH(require, (*decl)->requires) {
            const IrExpr *failing = failing_rows(checker, meaning->value, *require);
            const rulec_list *places = failing ? failing->value : NULL;
            for (int i = 0; places && i < places->count && i < MOST_ROWS_REPORTED; i++) {
                int index = ((const int32_t *)places->items)[i] - 1;
                report_row(checker, meaning->value, index, meaning->roster->names.items[index], *require);
            }
        }
    }
}

/* Where figures are open, the same is left for whoever changes them to run. */
static void make_row_check(Checker *checker, const Symbol *symbol) {
    const Meaning *meaning = meaning_of(checker, symbol);
    Span span = symbol->decls.items[0]->name.span;
    Body body;
    body_begin(&body, checker, arena_printf(checker->arena, ROW_CHECK, symbol->name), span);
    const IrExpr *key = body_declare(&body, (Name){"the row", span}, BINDING_PARAMETER, meaning->names);
    body.function->parameter_count = 1;
    declare_fields(&body, item_of(&body, unless_open(checker, symbol, meaning->value), key, span), span);
    FOR_EACH(decl, symbol->decls) {
        FOR_EACH(require, (*decl)->requires) lower_require(&body, *require);
    }
    body.function->kind = RULEC_FORMULA;
    body.function->result = &type_bool;
    body.function->is_public = true;
    body_emit_return(&body, body_bool(&body, span, true), span);
    Field *parameters = NEW_ARRAY(checker->arena, Field, 2);
    parameters[0] = (Field){.name = "row", .type = meaning->names};
    add_function(checker, body.function, parameters);
}

static bool set_defaults(Checker *checker, const Symbol *symbol) {
    Meaning *meaning = meaning_of(checker, symbol);
    Field *fields = meaning->fields + (symbol->kind == DECL_UNIT);
    bool good =
        symbol->kind != DECL_UNIT || complete_type(checker, checker->tag_set, symbol->decls.items[0]->name.span);
    for (int i = 0; i < meaning->written_fields.count; i++) {
        const AstField *written = meaning->written_fields.items[i];
        good &= complete_type(checker, fields[i].type, written->type->span);
        if (!written->initial) continue;
        const IrExpr *initial = constant_as(checker, written->initial, fields[i].type, fields[i].name);
        fields[i].initial = initial ? initial->value : NULL;
        good &= initial != NULL;
    }
    return good;
}

static bool read_rows(Checker *checker, const Symbol *symbol, const Type *record) {
    Meaning *meaning = meaning_of(checker, symbol);
    /* With declarations missing, a tag in a cell might be unknown through no mistake. */
    if (checker->rules->incomplete) return false;
    void *rows = roster_read(checker->workspace, meaning->roster, record, checker->program->layout);
    if (!rows || !apply_set_to_rows(checker, symbol, record, rows)) return false;
    meaning->type->rows = rows;
    const Type *type = type_per(checker->workspace, meaning->names, record);
    IrExpr *value = ir_constant(checker->arena, type, symbol->decls.items[0]->name.span, rows);
    value->name = symbol->name;
    meaning->value = value;
    return true;
}

static void check_rows(Checker *checker, const Symbol *symbol) {
    Meaning *meaning = meaning_of(checker, symbol);
    const Type *record = symbol->kind == DECL_ENUM ? meaning->names->item : meaning->type;
    meaning->failed |= !set_defaults(checker, symbol) || (meaning->roster && !read_rows(checker, symbol, record));
}

static bool complete(Checker *checker, const Symbol *symbol, Span use) {
    Meaning *meaning = meaning_of(checker, symbol);
    const Type *type = declared_type(checker, symbol, use);
    const Type *record = type && symbol->kind == DECL_ENUM ? attributes_of(checker, type, use) : type;
    if (record && !meaning->failed) demand(checker, (Task){check_rows, symbol, &meaning->rows}, use);
    return !meaning->failed;
}

bool complete_type(Checker *checker, const Type *type, Span use) {
    const Symbol *symbol = type->kind == RULEC_RECORD ? owner_of(checker, type) : NULL;
    if (symbol) return complete(checker, symbol, use);
    for (int i = 0; type->fields && i < type->count; i++) {
        if (!complete_type(checker, type->fields[i].type, use)) return false;
    }
    return type->kind == RULEC_ENUM || !type->item || complete_type(checker, type->item, use);
}

const IrExpr *rows_of(Checker *checker, const Symbol *symbol, Span use) {
    return complete(checker, symbol, use) ? unless_open(checker, symbol, meaning_of(checker, symbol)->value) : NULL;
}

void check_declared_type(Checker *checker, const Symbol *symbol) {
    Span span = symbol->decls.items[0]->name.span;
    const Type *type = declared_type(checker, symbol, span);
    if (!type || (symbol->kind != DECL_TRACK && !complete(checker, symbol, span))) return;
    PUSH(checker->arena, checker->program->types, type);
    if (meaning_of(checker, symbol)->value)
        (checker->options->open.count ? make_row_check : check_requires)(checker, symbol);
}
