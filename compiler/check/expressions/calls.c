/* calls.c: calls of what the rules declare, and the making of records. */
#include "compiler/check/expressions/expressions.h"

#include "compiler/check/ambiguities/ambiguities.h"
#include "compiler/check/builtins/builtins.h"
#include "compiler/check/declarations/declarations.h"
#include "compiler/check/index/index.h"
#include "toolkit/support/buffer.h"
#include <inttypes.h>
#include <string.h>

/* A call's arguments, matched with the parameters or fields that they are for. */
typedef struct {
    const AstExpr *call;
    const char *callee;
    const Field *fields;
    int count;
    const AstExpr **written; /* By field; NULL where none is given. */
    const IrExpr **values;   /* Likewise. */
    const IrExpr **homes;    /* Where a `var` argument that was copied in goes back to. */
} Arguments;

static void hint_at_signature(Body *body, Diag *diag, const Arguments *arguments) {
    Buffer text = {.arena = body->arena};
    for (int i = 0; i < arguments->count; i++) {
        const Field *field = &arguments->fields[i];
        buffer_printf(&text, "%s%s%s: %s%s", i ? ", " : "", field->changes ? "var " : "", field->name,
                      field->type->name, field->initial ? " = ..." : "");
    }
    diag_hint(diag, "it is `%s(%s)`", arguments->callee, buffer_text(&text));
}

/* The field that one argument is for, or -1 after an error. */
static int match_argument(Body *body, Arguments *arguments, int position) {
    const AstArgument *argument = &arguments->call->arguments.items[position];
    int field = position;
    if (argument->name.text) {
        const char *name = argument->name.text;
        /* Arguments mostly come in order, so the search starts from this one's own place. */
        int tried = 0;
        while (tried < arguments->count &&
               strcmp(arguments->fields[(position + tried) % arguments->count].name, name) != 0)
            tried++;
        if (tried < arguments->count) {
            field = (position + tried) % arguments->count;
            mention_field(body->checker, argument->name, &arguments->fields[field]);
        } else {
            Nearest nearest = {.wanted = name};
            for (int i = 0; i < arguments->count; i++) nearest_offer(&nearest, arguments->fields[i].name);
            Diag *diag = body_fail(body, argument->name.span, "`%s` has no `%s`", arguments->callee, nearest.wanted);
            if (!nearest_hint(&nearest, diag)) hint_at_signature(body, diag, arguments);
            return -1;
        }
    } else if (position > 0 && argument[-1].name.text) {
        diag_hint(body_fail(body, argument->value->span, "after a named argument, the rest must be named too"),
                  "write `name: %s`", body_quote(body, argument->value));
        return -1;
    } else if (position >= arguments->count) {
        hint_at_signature(
            body,
            body_fail(body, argument->value->span, "this is one more argument than `%s` takes", arguments->callee),
            arguments);
        return -1;
    }
    if (!arguments->written[field]) return field;
    body_fail(body, argument->name.span, "`%s` is given twice", argument->name.text);
    return -1;
}

/* A guess, from the dice and from what modifiers and rosters hold, that a table may be read past its end. */
static void warn_off_table(Body *body, const Arguments *arguments, int field, const IrExpr *value) {
    const Type *key = arguments->fields[field].type;
    Bounds likely = likely_bounds(body, value);
    if (key->kind != RULEC_INT || key->clamps || !likely.rolled || bounds_are_open(likely) || body->is_example) return;
    bool is_over = likely.high > key->high;
    if (!is_over && likely.low >= key->low) return;
    const AstExpr *written = arguments->written[field];
    Diag *diag = diag_warning(body->checker->diags, written->span, "`%s` can be %" PRId64 ", but `%s` %s at %d",
                              body_quote(body, written), is_over ? likely.high : likely.low, arguments->callee,
                              is_over ? "ends" : "starts", is_over ? key->high : key->low);
    diag_hint(diag,
              "that would stop the rule; to read the nearest row, write `clamp(..., %d, %d)` or make the key a `track`",
              key->low, key->high);
}

static Staged stage_value(Body *body, const Arguments *arguments, int field, bool is_table) {
    const Field *wanted = &arguments->fields[field];
    Staged staged = body_stage(body, arguments->written[field], wanted->type);
    if (is_table && staged.value) warn_off_table(body, arguments, field, staged.value);
    IrBlock *outer = body_enter(body, &staged.block);
    staged.value = convert_written(body, arguments->written[field], staged.value, wanted->type, wanted->name);
    body->block = outer;
    return staged;
}

/* Stages a `var` argument as a read of its place, which is kept in `homes`. */
static Staged stage_place(Body *body, Arguments *arguments, int field) {
    const Field *wanted = &arguments->fields[field];
    const AstExpr *written = arguments->written[field];
    Staged staged = {0};
    int writes = body->writes;
    IrBlock *outer = body_enter(body, &staged.block);
    const IrExpr *place = arguments->homes[field] = lower_place(body, written);
    if (place && !(can_convert(body, place->type, wanted->type) && can_convert(body, wanted->type, place->type))) {
        const char *type = arena_printf(body->arena, "for `var %s`, a variable that is %s", wanted->name,
                                        body_describe(body, wanted->type));
        place = body_mismatch(body, written, place, type);
    }
    staged.value = place;
    if (place && (place->type != wanted->type || has_list_index(place) || holder_of_stores(body, place))) {
        staged.value = body_temporary(body, wanted->name, wanted->type, written->span);
        body_assign(body, staged.value, body_convert(body, place, wanted->type, wanted->name));
    }
    body->block = outer;
    staged.writes = body->writes != writes;
    return staged;
}

/* Evaluates the arguments as they are written. Those not given are left NULL. */
static bool lower_arguments(Body *body, Arguments *arguments, bool is_table) {
    int given = arguments->call->arguments.count;
    arguments->written = NEW_ARRAY(body->arena, const AstExpr *, arguments->count);
    arguments->values = NEW_ARRAY(body->arena, const IrExpr *, arguments->count);
    arguments->homes = NEW_ARRAY(body->arena, const IrExpr *, arguments->count);
    Staged *staged = NEW_ARRAY(body->arena, Staged, given);
    int *fields = NEW_ARRAY(body->arena, int, given);
    bool is_in_order = true;
    for (int i = 0; i < given; i++) {
        int field = fields[i] = match_argument(body, arguments, i);
        if (field < 0) return false;
        arguments->written[field] = arguments->call->arguments.items[i].value;
        staged[i] = arguments->fields[field].changes ? stage_place(body, arguments, field)
                                                     : stage_value(body, arguments, field, is_table);
        is_in_order &= i == 0 || field > fields[i - 1];
    }
    if (!body_commit(body, staged, given)) return false;
    for (int i = 0; i < given; i++) {
        bool must_spill = !is_in_order && ir_may_fault(staged[i].value);
        arguments->values[fields[i]] = must_spill ? body_spill(body, staged[i].value, "value") : staged[i].value;
    }
    return true;
}

static int fewest_arguments(const Arguments *arguments) {
    int count = arguments->count;
    while (count && arguments->fields[count - 1].initial) count--;
    return count;
}

static bool fill_defaults(Body *body, Arguments *arguments) {
    for (int i = 0; i < arguments->count; i++) {
        const Field *field = &arguments->fields[i];
        if (arguments->values[i]) continue;
        if (!field->initial) {
            hint_at_signature(
                body, body_fail(body, arguments->call->span, "`%s` needs `%s` as well", arguments->callee, field->name),
                arguments);
            return false;
        }
        const IrExpr *initial = ir_constant(body->arena, field->type, arguments->call->span, field->initial);
        arguments->values[i] = field->changes ? body_spill(body, initial, field->name) : initial;
    }
    return true;
}

/* ---- Functions ---- */

/* Checks the places that a call changes, and makes a copy of any other argument that reads one. */
static bool guard_places(Body *body, Arguments *arguments) {
    for (int i = 0; i < arguments->count; i++) {
        const IrExpr *home = arguments->homes[i];
        if (!home) continue;
        if (!note_write(body, home)) return false;
        for (int j = 0; j < arguments->count; j++) {
            if (j < i && arguments->homes[j]) forbid_overlap(body, arguments->homes[j], home);
            if (!arguments->fields[j].changes && ir_mentions(arguments->values[j], ir_root(home)))
                arguments->values[j] = body_spill(body, arguments->values[j], arguments->fields[j].name);
        }
    }
    return true;
}

/* Ends a `var` argument, which goes back to its place if it was copied in. */
static void store_argument(Body *body, const IrExpr *home, const IrExpr *value, const Change *change) {
    if (home == value) {
        add_change(body, changes_to(body, home), home, change);
        return;
    }
    value = body_convert(body, value, home->type, span_text(body->arena, home->span));
    body_store(body, home, value, change, home->span);
}

bool call_function(Body *body, const AstExpr *call, const Symbol *symbol, const IrFunction *function,
                   const IrExpr **result) {
    const Meaning *meaning = meaning_of(body->checker, symbol);
    body->broken |= !function || meaning->failed;
    mention_symbol(body->checker, call->left->name, symbol);
    if (meaning->fields)
        meet_call(body, call, (Surroundings){.fields = meaning->fields, .field_count = meaning->written_fields.count});
    if (!function) return false;
    Arguments arguments = {call, call->left->name.text, function->frame->fields, function->parameter_count, NULL, NULL,
                           NULL};
    refuse_thousands_in_call(body, call, fewest_arguments(&arguments));
    if (!lower_arguments(body, &arguments, function->kind == RULEC_TABLE) || !fill_defaults(body, &arguments) ||
        !guard_places(body, &arguments))
        return false;
    if ((function->rolls || function->chooses) &&
        !may_roll(
            body, call->span,
            arena_printf(body->arena, "call `%s`, which %s", symbol->name, function->rolls ? "rolls dice" : "chooses")))
        return false;
    body->function->rolls |= function->rolls;
    body->function->chooses |= function->chooses;

    if (function->result) {
        *result = body_temporary(body, call->left->name.text, function->result, call->span);
        facts_of(body, *result)->likely = meaning->likely;
    }
    body_trace(body, RULEC_EVENT_CALL, call->span, "", NULL, 0);
    IrStmt *made = body_emit(body, IR_CALL, call->span, *result, NULL);
    made->function = function;
    int changed = 0;
    for (int i = 0; i < arguments.count; i++) changed += arguments.homes[i] != NULL;
    for (int i = 0; i < arguments.count; i++) {
        PUSH(body->arena, made->operands, arguments.values[i]);
        const IrExpr *home = arguments.homes[i];
        body->shows_order |= !home && function->variables.items[i]->is_deck; /* It is left to its default. */
        if (home && changed == 1 && !function->result) note_change(body, arguments.written[i]);
        if (home && function->variables.items[i]->is_deck)
            note_dealt(body, arguments.written[i], function->deals_blind);
        if (home) store_argument(body, home, arguments.values[i], meaning->changes[i]);
    }
    return true;
}

/* ---- Records ---- */

/* Unlike a record that is made anew, this keeps a unit's ordinal. */
static const IrExpr *copy_with_changes(Body *body, const IrExpr *original, const IrExpr *const *changes) {
    const IrExpr *copy = body_spill(body, original, "copy");
    for (int i = 0; i < copy->type->count; i++) body_assign(body, field_of(body, copy, i, copy->span), changes[i]);
    return copy;
}

const IrExpr *lower_record(Body *body, const AstExpr *call, const Type *type, const IrExpr *original) {
    meet_call(body, call, (Surroundings){.fields = type->fields, .field_count = type->count, .is_copy = original});
    FOR_EACH(argument, call->arguments) {
        if (!original || argument->name.text) continue;
        diag_hint(body_fail(body, argument->value->span, "say which field this is for"), "name it, as in `%s(%s: %s)`",
                  body_quote(body, call->left), type->count ? type->fields[type->count > 1].name : "field",
                  body_quote(body, argument->value));
        return NULL;
    }
    if (!original && !complete_type(body->checker, type, call->span)) return NULL;
    original = body_snapshot(body, original, "original");
    const char *callee = original || owner_of(body->checker, type) ? type->name : call->left->name.text;
    Arguments arguments = {call, callee, type->fields, type->count, NULL, NULL, NULL};
    refuse_thousands_in_call(body, call, fewest_arguments(&arguments));
    if (!lower_arguments(body, &arguments, false)) return NULL;
    if (original && original->kind != IR_CONSTANT && type_has_ordinal(type) && !arguments.values[0])
        return copy_with_changes(body, original, arguments.values);
    for (int i = 0; i < type->count && original; i++) {
        if (!arguments.values[i]) arguments.values[i] = field_of(body, original, i, call->span);
    }
    return fill_defaults(body, &arguments) ? body_make(body, type, call->span, arguments.values, type->count) : NULL;
}

const IrExpr *copy_record(Body *body, const AstExpr *call, const IrExpr *original) {
    if (!original || original->type->kind == RULEC_RECORD)
        return original ? lower_record(body, call, original->type, original) : NULL;
    if (original->type != body->checker->program->tag_type)
        return body_mismatch(body, call->left, original, "something to call, or a unit or record to copy,");
    diag_hint(body_fail(body, call->span,
                        is_valued_tag(body, call) ? "a tag with its value belongs in a set" : "this tag has no value"),
              is_valued_tag(body, call) ? "write `[%s]`" : "write just `%s`",
              body_quote(body, is_valued_tag(body, call) ? call : call->left));
    return NULL;
}

/* ---- What a name calls ---- */

const Symbol *find_function(const Body *body, const AstExpr *call) {
    if (call->left->kind != AST_NAME) return NULL;
    const char *name = call->left->name.text;
    if (body->symbol && body->symbol->replaced && body->symbol->kind != DECL_CONST && strcmp(name, "base") == 0)
        return body->symbol->replaced;
    const Symbol *symbol = map_get(&body->checker->rules->functions, name);
    const Binding *binding = find_binding(body, name);
    const char *first = call->arguments.count ? call->arguments.items[0].name.text : NULL;
    if (!symbol || !first || !binding || !binding->variable || type_field_index(binding->variable->type, first) < 0)
        return symbol;
    /* A record in a variable of the same name is copied, unless the argument could be the function's. */
    FOR_EACH(parameter, symbol->decls.items[0]->fields) {
        if (strcmp(parameter->name.text, first) == 0) return symbol;
    }
    return NULL;
}

static const IrExpr *report_unknown_function(Body *body, Name name) {
    Checker *checker = body->checker;
    if (checker->names_missing || has_too_many_errors(checker)) return NULL;
    Nearest nearest = {.wanted = name.text};
    offer_symbols(checker, &checker->rules->functions, &nearest);
    offer_symbols(checker, &checker->rules->types, &nearest);
    offer_builtins(&nearest);
    FOR_EACH(symbol, checker->labelled) {
        const Type *names = meaning_of(checker, *symbol)->names;
        for (int i = 0; i < names->count && (*symbol)->kind == DECL_UNIT; i++)
            nearest_offer(&nearest, names->folded[i]);
    }
    Diag *diag = report_unknown(checker, name, "formula, modifier, table or resolver", &nearest);
    if (diag && strcmp(name.text, "base") == 0)
        diag_hint(diag, "`base` is only for a declaration that starts with `override`");
    return NULL;
}

const IrExpr *lower_call(Body *body, const AstExpr *call, const Type *hint) {
    meet_name(body, call->left->name, FOUND_VALUE, hint);
    const Symbol *symbol = find_function(body, call);
    if (symbol) {
        const IrExpr *result = NULL;
        const IrFunction *function = function_of(body->checker, symbol, call->left->span);
        if (call_function(body, call, symbol, function, &result) && !result) {
            diag_hint(body_fail(body, call->span, "`%s` gives no result", symbol->name),
                      "call it on a line of its own, or declare its result with `-> int` or the like");
        }
        return result;
    }

    Name name = call->left->name;
    symbol = map_get(&body->checker->rules->types, name.text);
    if (symbol && (symbol->kind == DECL_RECORD || symbol->kind == DECL_UNIT)) {
        const Type *type = declared_type(body->checker, symbol, name.span);
        return type ? lower_record(body, call, type, NULL) : NULL;
    }
    bool is_value = is_value_name(body, name.text) || count_labels(body, name.text);
    const Builtin *builtin = find_builtin(name.text);
    if (builtin && (!is_value || builtin_suits(builtin, call))) return lower_builtin(body, builtin, call, hint);
    if (is_value) return copy_record(body, call, lower(body, call->left, hint));
    if (!symbol) return report_unknown_function(body, name);
    diag_hint(body_fail(body, name.span, "`%s` is a type, and cannot be called", name.text),
              "state it on a variable instead: `let x: %s = ...`", name.text);
    return NULL;
}

static bool returns_what_it_takes(const IrFunction *function) {
    for (int i = 0; i < function->parameter_count; i++) {
        const Type *type = function->variables.items[i]->type;
        if (type == function->result && (type->kind == RULEC_RECORD || type_is_list(type))) return true;
    }
    return false;
}

void lower_call_statement(Body *body, const AstExpr *call) {
    const Symbol *symbol = call->kind == AST_CALL ? find_function(body, call) : NULL;
    const IrExpr *result = NULL;
    int writes = body->writes;
    if (symbol) {
        call_function(body, call, symbol, function_of(body->checker, symbol, call->left->span), &result);
    } else if ((result = lower(body, call, NULL)) && ir_may_fault(result)) {
        body_spill(body, result, "unused");
    }
    if (!result || body->writes != writes || body->is_example) return;
    /* A resolver may be called for its notes or its `require`s, unless it hands back a changed copy. */
    if (symbol && symbol->kind == DECL_RESOLVER && !returns_what_it_takes(meaning_of(body->checker, symbol)->function))
        return;
    diag_hint(body_fail(body, call->span, "this changes nothing, and its result is not used"),
              "keep the result, as in `x = %s`, or take out the line", body_quote(body, call));
}
