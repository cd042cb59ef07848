/* selection.c: finds where in a list the items are that `with var` or `for var` is to change.
 *
 * `lowest([u for u in army where u.men > 0], u => u.men)` would give a copy of a unit, and equal units could not be
 * told apart. So it is rewritten to work on positions. `army` becomes `1..size(army)`, and each test or key first turns
 * its `u` back into `army[u]`. The result is lowered like any other expression.
 *
 * A formula is read a second time in the same way, which makes its selector: a function that gives positions. */
#include "compiler/check/expressions/expressions.h"

#include "compiler/check/declarations/declarations.h"
#include <string.h>

typedef struct {
    Body *body;
    const IrExpr *list; /* The place that items are selected from, once it is met. */
    const AstExpr *written_list;
} Selection;

/* A part of the rewritten expression that the rules have no way to say. */
typedef struct Selecting Selecting;
struct Selecting {
    const IrExpr *(*lower)(Body *body, const Selecting *node);
    const Selection *selection;
    const AstExpr *written;
    const AstExpr *source; /* Positions, for a call that selects among them. */
    const IrExpr *value;
    Name name;
    const Symbol *formula;
    int argument;
};

typedef enum { ONE, SEVERAL } Quantity;

static AstExpr *positions_of(Selection *selection, const AstExpr *written, Quantity quantity);

const IrExpr *lower_selecting(Body *body, const AstExpr *written) {
    return written->selecting->lower(body, written->selecting);
}

bool is_written_place(const AstExpr *written) {
    while (ast_is_selection(written)) written = written->left;
    return written->kind == AST_NAME;
}

/* ---- Making expressions ---- */

static AstExpr *copy_of(Body *body, const AstExpr *written) {
    return arena_copy(body->arena, written, sizeof *written);
}

static AstExpr *stand_in(Body *body, Span span, Selecting node) {
    return copy_of(body, &(AstExpr){AST_SELECTING, span, .selecting = arena_copy(body->arena, &node, sizeof node)});
}

static const IrExpr *give_value(Body *body, const Selecting *node) {
    (void)body;
    return node->value;
}

static AstExpr *lowered(Body *body, const IrExpr *value) {
    return stand_in(body, value->span, (Selecting){give_value, .value = value});
}

/* A copy of a call with another value for one argument, which may be one past the last. */
static AstExpr *with_argument(Body *body, const AstExpr *call, int index, AstExpr *value) {
    AstExpr *copy = copy_of(body, call);
    copy->arguments = (AstArguments){0};
    for (int i = 0; i < call->arguments.count || i == index; i++) {
        AstArgument argument = i < call->arguments.count ? call->arguments.items[i] : (AstArgument){.value = NULL};
        if (i == index) argument.value = value;
        PUSH(body->arena, copy->arguments, argument);
    }
    return copy;
}

static const IrExpr *lower_about_item(Body *body, const Selecting *node) {
    const IrVariable *position = find_binding(body, node->name.text)->variable;
    if (!position) return NULL;
    Span span = node->name.span;
    Scope scope = scope_begin(body);
    body_declare_as(body, node->name, BINDING_ITEM,
                    item_at(body, node->selection->list, ir_read(body->arena, position, span), span));
    const IrExpr *value = lower(body, node->written, NULL);
    scope_end(body, scope);
    return value;
}

/* A test or key, in which `name` is the item at the position that it holds outside. */
static AstExpr *about_item(Selection *selection, Name name, const AstExpr *written) {
    return stand_in(selection->body, written->span, (Selecting){lower_about_item, selection, written, .name = name});
}

static const IrExpr *items_at(Body *body, const IrExpr *list, const IrExpr *positions) {
    Walk walk;
    walk_value(body, &walk, positions, false);
    const IrExpr *items = walk_list(body, &walk, list->type->item);
    body_emit(body, IR_PUSH, list->span, items, item_at(body, list, walk.item, list->span));
    walk_end(body, &walk);
    return items;
}

static const Type *optional_position(Body *body) { return type_optional(body->workspace, &type_int); }

/* ---- The list ---- */

static AstExpr *refuse_copy(Body *body, const AstExpr *written) {
    Diag *diag =
        body_fail(body, written->span, "`%s` is a copy, so a change to it would be lost", body_quote(body, written));
    diag_hint(diag, "select from a `var` list, as in `lowest([u for u in army where u.men > 0], u => u.men)`, here or "
                    "in a formula");
    return NULL;
}

static bool is_fixed_by_parameters(const Body *body, const IrExpr *place) {
    for (; place->kind == IR_FIELD || place->kind == IR_ITEM; place = place->operands[0]) {
        const IrExpr *index = place->kind == IR_ITEM ? place->operands[1] : NULL;
        if (!index || index->kind == IR_CONSTANT) continue;
        if (index->kind != IR_VARIABLE || index->variable->index >= body->function->parameter_count) return false;
    }
    return place->kind == IR_VARIABLE;
}

/* A variable or a part of one; in a formula, a parameter or a part of one. */
static const IrExpr *lower_source(Body *body, const AstExpr *written) {
    const AstExpr *root = written;
    while (ast_is_selection(root)) root = root->left;
    const Binding *binding = find_binding(body, root->name.text);
    if (!body->is_second_reading && (!binding || binding->kind != BINDING_LET)) return lower_place(body, written);
    if (!body->is_second_reading || !binding) {
        refuse_copy(body, written);
        return NULL;
    }
    const IrExpr *place = lower(body, written, NULL);
    if (!place || is_fixed_by_parameters(body, place)) return place;
    diag_hint(body_fail(body, written->span, "which list this is must be plain from the formula's parameters"),
              "pass the list itself, or its index");
    return NULL;
}

/* `list` is NULL after an error. */
static bool select_from(Selection *selection, const IrExpr *list, const AstExpr *written) {
    Body *body = selection->body;
    if (!list) return false;
    if (!type_is_list(list->type) && list->type->kind != RULEC_PER) return body_mismatch(body, written, list, "a list");
    if (!selection->list) {
        selection->list = list;
        selection->written_list = written;
    }
    const IrExpr *same = places_overlap(body, selection->list, list);
    if (same->kind == IR_CONSTANT && ir_scalar_value(same) && list->depth == selection->list->depth) return true;
    Diag *diag = body_fail(body, written->span, "this may be another list than `%s`, and an item goes back to only one",
                           body_quote(body, selection->written_list));
    diag_hint(diag, "give each list a statement of its own; if they are one list, name its index with `let`");
    return false;
}

static const IrExpr *lower_size(Body *body, const Selecting *node) {
    const IrExpr *list = node->selection->list, *size = body_spill(body, size_of(body, list, list->span), "size");
    if (list->type->kind == RULEC_BOUNDED) facts_of(body, size)->proven = (Bounds){0, list->type->count, false};
    return size;
}

static AstExpr *all_positions(Selection *selection, const AstExpr *written) {
    Body *body = selection->body;
    if (!select_from(selection, lower_source(body, written), written)) return NULL;
    AstExpr *first = lowered(body, body_int(body, written->span, 1));
    AstExpr *last = stand_in(body, written->span, (Selecting){lower_size, .selection = selection});
    return copy_of(body, &(AstExpr){AST_BINARY, written->span, .op = OP_RANGE, .left = first, .right = last});
}

static const IrExpr *lower_index(Body *body, const Selecting *node) {
    const IrExpr *list = node->selection->list;
    const Type *type = list->type->kind == RULEC_PER ? list->type->key : &type_int;
    const IrExpr *index = body_snapshot(body, lower_as(body, node->written, type, "the index"), "index");
    if (!index) return NULL;
    /* Reading the item checks that there is one. */
    body_spill(body, item_of(body, list, index, node->written->span), "item");
    return position_of(body, index);
}

static AstExpr *position_by_index(Selection *selection, const AstExpr *written) {
    Body *body = selection->body;
    if (is_written_place(written->left)) {
        if (!select_from(selection, lower_source(body, written->left), written->left)) return NULL;
        return stand_in(body, written->span, (Selecting){lower_index, selection, .written = written->items.items[0]});
    }
    AstExpr *copy = copy_of(body, written);
    copy->left = positions_of(selection, written->left, SEVERAL);
    return copy->left ? copy : NULL;
}

/* ---- Built-ins ---- */

/* The place from 1, among the options of a `choose`, of its default. */
static const IrExpr *find_default(Body *body, const AstExpr *written, const IrExpr *positions, const IrExpr *options) {
    Span span = written->span;
    /* A default that only has a name is the first option that equals it. */
    bool is_item = written->kind == AST_NAME || written->kind == AST_TEXT;
    const Type *type = is_item ? options->type->item : optional_position(body);
    Staged staged = body_stage_default(body, written, type);
    body_emit_block(body, staged.block);
    const IrExpr *sought =
        body_snapshot(body, convert_written(body, written, staged.value, type, "the default"), "default");
    if (!sought) return NULL;
    Walk walk;
    walk_value(body, &walk, is_item ? options : positions, false);
    const IrExpr *found = walk_total(body, &walk, "default", body_int(body, span, 0));
    walk_stop_if(body, body_compare(body, IR_EQUAL, walk.item, sought, span), found, walk.position);
    walk_end(body, &walk);
    IrStmt *fault = fault_if(body, body_compare(body, IR_EQUAL, found, body_int(body, span, 0), span), span,
                             RULEC_BAD_CHOICE, "the default is not among the options {}");
    PUSH(body->arena, fault->operands, options);
    return found;
}

/* The player is offered the items themselves. */
static const IrExpr *choose_position(Body *body, const Selecting *node, const IrExpr *positions) {
    const AstExpr *call = node->written;
    IrStmt *choice = body_statement(body, IR_CHOOSE, call->span, NULL, NULL, NULL);
    bool good = lower_prompt(body, call, choice);
    const IrExpr *options = items_at(body, node->selection->list, positions);
    const IrExpr *standing = find_default(body, call->arguments.items[2].value, positions, options);
    if (!good || !standing || !may_roll(body, call->span, "choose")) return NULL;

    choice->by_place = true;
    emit_choice(body, choice, body_temporary(body, "chosen", &type_int, call->span), options, standing);
    return item_of(body, positions, choice->place, call->span);
}

/* `lowest`, `highest`, `pick` or `choose`, which here give nothing for an empty list. */
static const IrExpr *lower_if_any(Body *body, const Selecting *node) {
    const AstExpr *call = node->written;
    Span span = call->span;
    bool is_choice = strcmp(call->left->name.text, "choose") == 0, is_pick = strcmp(call->left->name.text, "pick") == 0;
    bool is_whole = ast_is_binary(node->source, OP_RANGE) && !is_choice && !is_pick;
    const IrExpr *among =
        is_whole ? node->selection->list : body_share(body, lower_items(body, node->source, NULL), "among");
    if (!among) return NULL;
    const IrExpr *result = body_spill(body, body_zero(body, optional_position(body), span), "selected");
    IrBlock *outer =
        body_enter_if(body, body_compare(body, IR_GREATER, size_of(body, among, span), body_int(body, span, 0), span));
    if (is_pick) trace_faces(body, items_at(body, node->selection->list, among), node->source, span);
    if (!is_whole && !is_choice) call = with_argument(body, call, 0, lowered(body, among));
    const IrExpr *position = is_choice ? choose_position(body, node, among) : lower(body, call, NULL);
    body_assign(body, result, body_convert(body, position, result->type, "the position"));
    body->block = outer;
    return position ? result : NULL;
}

/* The call, with its key rewritten. With none, the key is the item itself. */
static AstExpr *with_key(Selection *selection, const AstExpr *call) {
    Body *body = selection->body;
    Name name = {"item", call->arguments.items[0].value->span};
    AstExpr *key = copy_of(
        body, &(AstExpr){AST_LAMBDA, name.span, .left = copy_of(body, &(AstExpr){AST_NAME, name.span, .name = name})});
    PUSH(body->arena, key->parameters, name);
    if (call->arguments.count > 1) key = copy_of(body, call->arguments.items[1].value);
    if (key->kind == AST_LAMBDA && key->parameters.count == 1)
        key->left = about_item(selection, key->parameters.items[0], key->left);
    return with_argument(body, call, 1, key);
}

/* The built-ins whose result is made of the items of one argument. */
static const struct Selector {
    const char *name;
    Quantity gives;
    bool has_key, needs_an_item;
} selectors[] = {
    {"first", ONE, false, false},       {"lowest", ONE, true, true},        {"highest", ONE, true, true},
    {"pick", ONE, false, true},         {"choose", ONE, false, true},       {"sort", SEVERAL, true, false},
    {"take", SEVERAL, false, false},    {"drop", SEVERAL, false, false},    {"remove", SEVERAL, false, false},
    {"reverse", SEVERAL, false, false}, {"shuffle", SEVERAL, false, false},
};

static AstExpr *positions_by_builtin(Selection *selection, const AstExpr *call, const struct Selector *selector) {
    Body *body = selection->body;
    bool is_choice = strcmp(selector->name, "choose") == 0;
    if (is_choice ? call->arguments.count < 3 : call->arguments.count == 0) {
        lower(body, call, NULL); /* This says what is missing. */
        return NULL;
    }
    int argument = is_choice;
    AstExpr *source = positions_of(selection, call->arguments.items[argument].value, SEVERAL);
    if (!source) return NULL;
    AstExpr *copy = with_argument(body, call, argument, source);
    if (selector->has_key) copy = with_key(selection, copy);
    AstExpr *standing = is_choice ? call->arguments.items[2].value : NULL;
    if (standing && standing->kind != AST_NAME && standing->kind != AST_TEXT) {
        if (!(standing = positions_of(selection, standing, ONE))) return NULL;
        copy = with_argument(body, copy, 2, standing);
    }
    if (!selector->needs_an_item) return copy;
    return stand_in(body, call->span, (Selecting){lower_if_any, selection, copy, .source = source});
}

/* ---- Formulas ---- */

static Quantity quantity_of(const IrFunction *formula) { return type_is_list(formula->result) ? SEVERAL : ONE; }

/* To a listener, a selector is its formula, and so gives items. */
static void trace_selected(Body *body, const IrExpr *list, const IrExpr *positions, Name name) {
    Span span = name.span;
    const IrExpr *shown;
    if (type_is_list(positions->type)) {
        shown = items_at(body, list, positions);
    } else {
        shown = body_spill(body, body_zero(body, type_optional(body->workspace, list->type->item), span), "item");
        IrBlock *outer = body_enter_if(body, body_node(body, IR_PRESENT, &type_bool, span, positions, NULL));
        const IrExpr *item = item_at(body, list, body_node(body, IR_UNWRAP, &type_int, span, positions, NULL), span);
        body_assign(body, shown, body_convert(body, item, shown->type, "the item"));
        body->block = outer;
    }
    body_trace(body, RULEC_EVENT_LEAVE, span, body->symbol->name, &shown, 1);
}

static void check_selector(Checker *checker, const Symbol *symbol) {
    Meaning *meaning = meaning_of(checker, symbol);
    const AstDecl *decl = symbol->decls.items[0];
    Body body;
    body_begin(&body, checker, arena_printf(checker->arena, "%s.position", symbol->name), decl->name.span);
    body.symbol = symbol;
    body.is_traced = body.is_second_reading = true;
    IrFunction *function = body.function;
    function->kind = RULEC_FORMULA;
    function->parameter_count = decl->fields.count;
    for (int i = 0; i < decl->fields.count; i++)
        body_declare(&body, decl->fields.items[i].name, BINDING_PARAMETER, meaning->fields[i].type);
    IrExprs parameters = read_parameters(&body);
    body_trace(&body, RULEC_EVENT_ENTER, function->span, symbol->name, parameters.items, parameters.count);

    bool is_one = quantity_of(meaning->function) == ONE;
    Selected selected = (is_one ? select_one : select_several)(&body, decl->value);
    if (!selected.list || !selected.positions) return;
    const Type *list = selected.list->type;
    function->result =
        is_one ? optional_position(&body) : list_for(&body, &type_int, list->kind == RULEC_BOUNDED ? list->count : -1);
    const IrExpr *result =
        body_share(&body, body_convert(&body, selected.positions, function->result, "the result"), "result");
    trace_selected(&body, selected.list, result, decl->name);
    body_emit(&body, IR_RETURN, decl->name.span, NULL, result);

    Field *fields = arena_copy(checker->arena, meaning->fields, (size_t)(decl->fields.count + 1) * sizeof *fields);
    add_function(checker, function, fields);
    meaning->selector = function;
    meaning->selects_from = selected.list;
}

static const IrExpr *call_selector(Body *body, const Selecting *node, const AstExpr *call) {
    const IrExpr *result = NULL;
    call_function(body, call, node->formula, meaning_of(body->checker, node->formula)->selector, &result);
    return result;
}

static const IrExpr *lower_selector_call(Body *body, const Selecting *node) {
    if (!node->source) return call_selector(body, node, node->written);

    /* The formula is given only some of the list, so its answer is a place among the positions of those. */
    Span span = node->written->span;
    const IrExpr *among = body_share(body, lower_items(body, node->source, NULL), "among");
    AstExpr *items = among ? lowered(body, items_at(body, node->selection->list, among)) : NULL;
    const IrExpr *found =
        items ? call_selector(body, node, with_argument(body, node->written, node->argument, items)) : NULL;
    if (!found || type_is_list(found->type)) return found ? items_at(body, among, found) : NULL;
    IrBlock *outer = body_enter_if(body, body_node(body, IR_PRESENT, &type_bool, span, found, NULL));
    const IrExpr *position = item_of(body, among, body_node(body, IR_UNWRAP, &type_int, span, found, NULL), span);
    body_assign(body, found, body_convert(body, position, found->type, "the position"));
    body->block = outer;
    return found;
}

/* Which of a call's arguments is for a parameter, or -1. */
static int argument_for(const AstExpr *call, const IrVariable *parameter) {
    for (int i = 0; i < call->arguments.count; i++) {
        const char *name = call->arguments.items[i].name.text;
        if (name ? strcmp(name, parameter->name) == 0 : i == parameter->index) return i;
    }
    return -1;
}

/* Evaluates the argument for a parameter that the formula uses as an index, and puts its value in the call. */
static const IrExpr *fix_index(Body *body, const Meaning *formula, AstExpr **call, const IrVariable *parameter) {
    int argument = argument_for(*call, parameter);
    const void *initial = formula->fields[parameter->index].initial;
    if (argument < 0 && initial) return ir_constant(body->arena, parameter->type, (*call)->span, initial);
    if (argument < 0) return lower(body, *call, NULL) ? NULL : body_give_up(body); /* This says what is missing. */
    const IrExpr *index = lower_as(body, (*call)->arguments.items[argument].value, parameter->type, parameter->name);
    if (!index) return NULL;
    if (index->kind != IR_CONSTANT && (index->kind != IR_VARIABLE || facts_of(body, index)->is_mutable))
        index = body_spill(body, index, "index");
    *call = with_argument(body, *call, argument, lowered(body, index));
    return index;
}

/* The caller's place for the list that a formula selects from, within the place that it passes. */
static const IrExpr *list_in_caller(Body *body, const Meaning *formula, AstExpr **call, const IrExpr *place) {
    IrExprs steps = steps_to(body, formula->selects_from);
    for (int i = 1; i < steps.count && place; i++) {
        const IrExpr *step = steps.items[i], *index = step->kind == IR_ITEM ? step->operands[1] : NULL;
        if (!index) {
            place = field_of(body, place, step->index, place->span);
            continue;
        }
        if (index->kind == IR_VARIABLE) index = fix_index(body, formula, call, index->variable);
        /* A list may be passed for a per. */
        if (index && type_is_list(place->type) && index->type->kind == RULEC_ENUM)
            index = body_spill(body, position_of(body, index), "index");
        place = index ? item_of(body, place, index, place->span) : NULL;
    }
    return place;
}

static AstExpr *positions_by_formula(Selection *selection, const AstExpr *written, const Symbol *symbol) {
    Body *body = selection->body;
    Meaning *formula = meaning_of(body->checker, symbol);
    Diags *diags = body->checker->diags;
    int reported = diags->all.count;
    demand(body->checker, (Task){check_selector, symbol, &formula->selecting}, written->span);
    if (!formula->selector) {
        if (diags->all.count > reported)
            diag_note(diags->all.items[diags->all.count - 1], written->span, "what it gives is to be changed here");
        return NULL;
    }
    const IrVariable *parameter = ir_root(formula->selects_from);
    Selecting node = {lower_selector_call, selection, written, .formula = symbol,
                      .argument = argument_for(written, parameter)};
    if (node.argument < 0) return refuse_copy(body, written);
    const AstExpr *given = written->arguments.items[node.argument].value;
    if (!is_written_place(given)) {
        if (formula->selects_from->kind != IR_VARIABLE) return refuse_copy(body, given);
        node.source = positions_of(selection, given, SEVERAL);
        return node.source ? stand_in(body, written->span, node) : NULL;
    }
    const IrExpr *place = lower_source(body, given);
    if (place && !can_convert(body, place->type, parameter->type))
        place = mismatch_of(body, given, place, parameter->type, body_describe(body, parameter->type));
    if (!place) return NULL;
    AstExpr *call = with_argument(body, written, node.argument, lowered(body, place));
    const IrExpr *list = list_in_caller(body, formula, &call, place);
    if (list && body->is_second_reading && !is_fixed_by_parameters(body, list)) return refuse_copy(body, written);
    node.written = call;
    return select_from(selection, list, given) ? stand_in(body, written->span, node) : NULL;
}

/* ---- Any expression ---- */

static AstExpr *refuse_quantity(Body *body, const AstExpr *written, Quantity wanted) {
    Diag *diag = body_fail(body, written->span,
                           wanted == ONE ? "one item is wanted here, but `%s` is a list"
                                         : "a list is wanted here, but `%s` is one item",
                           body_quote(body, written));
    diag_hint(diag, wanted == ONE
                        ? "take one with `first`, `lowest`, `highest`, `pick` or `choose`; `for var` changes each"
                        : "to change one item, write `with var`");
    return NULL;
}

static AstExpr *positions_by_call(Selection *selection, const AstExpr *call, Quantity quantity) {
    Body *body = selection->body;
    const Symbol *symbol = find_function(body, call);
    if (symbol && symbol->kind == DECL_FORMULA) {
        const IrFunction *formula = function_of(body->checker, symbol, call->left->span);
        if (!formula || meaning_of(body->checker, symbol)->failed) return NULL;
        if (quantity_of(formula) != quantity) return refuse_quantity(body, call, quantity);
        return positions_by_formula(selection, call, symbol);
    }
    for (int i = 0; i < COUNT_OF(selectors) && !symbol && call->left->kind == AST_NAME; i++) {
        if (strcmp(selectors[i].name, call->left->name.text) != 0) continue;
        if (selectors[i].gives != quantity) return refuse_quantity(body, call, quantity);
        return positions_by_builtin(selection, call, &selectors[i]);
    }
    return lower(body, call, NULL) ? refuse_copy(body, call) : NULL;
}

static AstExpr *positions_by_filter(Selection *selection, const AstExpr *written) {
    if (written->left->kind != AST_NAME || strcmp(written->left->name.text, written->name.text) != 0)
        return refuse_copy(selection->body, written->left);
    AstExpr *copy = copy_of(selection->body, written);
    copy->right = positions_of(selection, written->right, SEVERAL);
    if (written->condition) copy->condition = about_item(selection, written->name, written->condition);
    return copy->right ? copy : NULL;
}

static AstExpr *positions_by_match(Selection *selection, const AstExpr *written, Quantity quantity) {
    AstExpr *copy = copy_of(selection->body, written);
    copy->arms = (AstArms){0};
    FOR_EACH(each, written->arms) {
        AstArm arm = *each;
        if (!(arm.value = positions_of(selection, arm.value, quantity))) return NULL;
        PUSH(selection->body->arena, copy->arms, arm);
    }
    return copy;
}

/* Any expression but an `if` or an `otherwise`. */
static AstExpr *positions_of_term(Selection *selection, const AstExpr *written, Quantity quantity) {
    Body *body = selection->body;
    bool is_none = quantity == ONE ? written->kind == AST_NOTHING : written->kind == AST_LIST && !written->items.count;
    if (is_none) return copy_of(body, written);
    if (quantity == SEVERAL && is_written_place(written)) return all_positions(selection, written);
    if (quantity == ONE && written->kind == AST_INDEX && written->items.count == 1)
        return position_by_index(selection, written);
    if (written->kind == AST_MATCH) return positions_by_match(selection, written, quantity);
    if (written->kind == AST_CALL) return positions_by_call(selection, written, quantity);
    if (written->kind != AST_COMPREHENSION) return refuse_copy(body, written);
    return quantity == SEVERAL ? positions_by_filter(selection, written) : refuse_quantity(body, written, quantity);
}

/* NULL after an error. Chains of `else if` and `otherwise` may be of any length, so they are followed in a loop. */
static AstExpr *positions_of(Selection *selection, const AstExpr *written, Quantity quantity) {
    AstExpr *whole = NULL, **rest = &whole;
    while (written->kind == AST_IF || ast_is_binary(written, OP_OTHERWISE)) {
        AstExpr *link = *rest = copy_of(selection->body, written);
        AstExpr **side = written->kind == AST_IF ? &link->left : &link->right;
        if (!(*side = positions_of(selection, *side, quantity))) return NULL;
        rest = written->kind == AST_IF ? &link->right : &link->left;
        written = *rest;
    }
    selection->body->checker->depth++;
    *rest = positions_of_term(selection, written, quantity);
    selection->body->checker->depth--;
    return *rest ? whole : NULL;
}

static Selected select_positions(Body *body, const AstExpr *written, Quantity quantity) {
    Selection selection = {.body = body};
    const AstExpr *positions = positions_of(&selection, written, quantity);
    if (positions && !selection.list) positions = refuse_copy(body, written);
    if (!positions) return (Selected){.positions = body_give_up(body)};
    const IrExpr *value = quantity == ONE ? lower(body, positions, &type_int) : lower_items(body, positions, NULL);
    return (Selected){selection.list, selection.written_list, value};
}

Selected select_one(Body *body, const AstExpr *written) { return select_positions(body, written, ONE); }

Selected select_several(Body *body, const AstExpr *written) { return select_positions(body, written, SEVERAL); }
