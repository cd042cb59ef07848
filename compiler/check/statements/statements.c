/* statements.c: the statements of resolvers and examples. */
#include "compiler/check/statements/statements.h"

#include "compiler/check/ambiguities/ambiguities.h"
#include "compiler/check/declarations/declarations.h"
#include "compiler/check/expressions/expressions.h"
#include "compiler/check/index/index.h"
#include <string.h>

/* Whether an explanation shows a variable of this type as it changes. */
static bool is_shown(const Body *body, const Type *type) {
    type = without_optional(type);
    return body->is_traced && (is_ordered(type) || type->kind == RULEC_BOOL || type->kind == RULEC_HEX ||
                               type->kind == RULEC_SET || type == &type_text);
}

/* Whether a value is one that is held elsewhere, rather than a figure that was worked out. */
static bool is_copy(const IrExpr *value) {
    if (value->kind == IR_CONSTANT) return false;
    return value->kind == IR_FIELD || value->kind == IR_ITEM || !is_ordered(without_optional(value->type));
}

static void lower_declaration(Body *body, const AstStmt *written, const Binding *block_start) {
    Name name = written->name;
    const Type *type = written->type ? resolve_type(body->checker, written->type) : NULL;
    const IrExpr *value = type ? lower_as(body, written->value, type, name.text) : NULL;
    if (!written->type && (value = lower(body, written->value, NULL)) &&
        is_known(body, value->type, written->value->span)) {
        type = written->kind == AST_VAR ? plain_type(body, value->type) : value->type;
        value = body_convert(body, value, type, name.text);
    }
    if (type && written->kind == AST_VAR && is_board(type))
        diag_hint(body_fail(body, name.span, "rules cannot change a board"), "write `let` in place of `var`");
    const Binding *twin = find_binding(body, name.text);
    if (twin && (!block_start || twin->id > block_start->id)) {
        Diag *diag = body_fail(body, name.span, "`%s` is declared twice", name.text);
        diag_hint(diag, "to change a `var`, write just `%s = ...`; or give this one another name", name.text);
        diag_note(diag, twin->span, "it was first declared here");
    }

    bool is_share = is_percentage(body, written->value);
    const IrExpr *place = body_declare(body, name, written->kind == AST_VAR ? BINDING_VAR : BINDING_LET, type);
    if (!place || !value) return;
    body->innermost->is_percentage = is_share;
    if (written->kind == AST_VAR && is_copy(value)) PUSH(body->arena, body->copies, body->innermost);
    body_learn(body, place, value, false);
    body_assign(body, place, value);
    facts_of(body, place)->is_descending = written->kind == AST_LET && is_descending(body, value);
    note_shuffled(body, place, written->value);
    if ((is_shown(body, type) || (value == body->tally && body->is_traced)) && value->kind != IR_CONSTANT)
        body_trace(body, RULEC_EVENT_SET, written->span, name.text, &place, 1);
}

/* `xs += ys` adds in place, so that a loop of them takes time in step with the list. */
static bool append_in_place(Body *body, const AstStmt *written, const IrExpr *place, const char *holder) {
    if (written->kind != AST_INCREASE || !type_is_list(place->type) || holder_of_stores(body, place)) return false;
    Staged added = body_stage(body, written->value, place->type);
    const IrExpr *before =
        added.writes || (added.block.count && has_list_index(place)) ? body_spill(body, place, "before") : NULL;
    body_emit_block(body, added.block);
    if (!added.value || !note_write(body, place)) return true;
    if (!can_convert(body, added.value->type, place->type)) {
        mismatch_of(body, written->value, added.value, place->type, body_describe(body, place->type));
        return true;
    }
    const IrExpr *items = before ? body_snapshot(body, added.value, "items") : added.value;
    body_assign(body, place, before);
    append_items(body, place, items, holder);
    add_change(body, changes_to(body, place), place, change_of(body, place->type, CHANGE_ADDS, written->span));
    body_trace(body, RULEC_EVENT_SET, written->span, holder, &place, 1);
    return true;
}

static int reads_of_variable(const Body *body, const AstExpr *place) {
    while (ast_is_selection(place)) place = place->left;
    return find_binding(body, place->name.text)->reads;
}

/* Whether it is `x += a`, or the same written out as `x = x + a`. */
static bool only_adds(Body *body, const AstStmt *assignment) {
    const AstExpr *head = assignment->value;
    if (assignment->kind != AST_ASSIGN) return true;
    while (ast_is_sum(head)) head = head->left;
    return strcmp(span_text(body->arena, head->span), span_text(body->arena, assignment->place->span)) == 0;
}

static void lower_assignment(Body *body, const AstStmt *written) {
    const IrExpr *place = lower_place(body, written->place);
    const char *holder = body_quote(body, written->place);
    if (!place && !needs_hint(body, written->value)) lower(body, written->value, NULL);
    if (!place || append_in_place(body, written, place, holder)) return;

    int reads = reads_of_variable(body, written->place);
    const IrExpr *value;
    if (written->kind == AST_ASSIGN) {
        refuse_turned_sign(body, written);
        value = lower_as(body, written->value, place->type, holder);
    } else {
        bool adds = written->kind == AST_INCREASE;
        const AstExpr sum = {AST_BINARY,
                             written->span,
                             .op = adds ? OP_ADD : OP_SUBTRACT,
                             .name = {adds ? "+" : "-", written->span},
                             .left = written->place,
                             .right = written->value};
        value = place->type == &type_dice ? lower_dice_value(body, &sum) : lower_sum(body, &sum, place);
        value = convert_written(body, written->value, value, place->type, holder);
    }
    if (!value || !note_write(body, place)) return;
    ChangeKind kind = only_adds(body, written)                           ? CHANGE_ADDS
                      : reads == reads_of_variable(body, written->place) ? CHANGE_SETS
                                                                         : CHANGE_REWORKS;
    bool is_watched = is_shown(body, place->type) || (kind == CHANGE_ADDS && may_be_tally(place->type));
    if (written->kind == AST_ASSIGN) note_shuffled(body, place, written->value);
    const IrExpr *shown[] = {is_watched ? body_spill(body, place, "before") : NULL, place};
    if (holder_of_stores(body, place)) shown[1] = value = body_share(body, value, "value");
    body_store(body, place, value, change_of(body, place->type, kind, written->span), written->span);
    if (shown[0]) body_trace(body, RULEC_EVENT_SET, written->span, holder, shown, 2);
    /* A list is shown only as it is now, since a copy from before would be made with no listener too. */
    if (type_is_list(place->type)) body_trace(body, RULEC_EVENT_SET, written->span, holder, &shown[1], 1);
}

/* Says whether the statements always leave. */
static bool lower_arm(Body *body, Arm *arm, AstBlock statements, const Span *mark, const char *what) {
    IrBlock *outer = body_enter(body, &arm->result.block);
    if (mark) body_mark(body, *mark, "%s", what);
    bool leaves = lower_block(body, statements);
    body->block = outer;
    return leaves;
}

/* An `if`, with each `else if` after it. */
static bool lower_branch(Body *body, const AstStmt *written) {
    VECTOR(Arm) arms = {0};
    Scope whole = scope_begin(body);
    bool first_leaves = false, rest_leaves = true;
    AstBlock rest = {0};
    for (const AstStmt *branch = written; branch;) {
        body->original = NULL;
        Arm arm = {.span = branch->span, .test = body_stage_as(body, branch->value, &type_bool, "the condition")};
        Scope scope = scope_begin(body);
        body_assume(body, branch->value, true);
        bool leaves = lower_arm(body, &arm, branch->body, &branch->value->span, "the branch where this holds");
        scope_end(body, scope);
        first_leaves |= branch == written && leaves;
        rest_leaves &= branch == written || leaves;
        PUSH(body->arena, arms, arm);

        body_assume(body, branch->value, false);
        rest = branch->otherwise;
        branch = rest.count == 1 && rest.items[0]->kind == AST_BRANCH ? rest.items[0] : NULL;
    }
    Arm last = {0};
    bool is_marked = rest.count && rest.items[0]->kind != AST_BRANCH;
    rest_leaves &= lower_arm(body, &last, rest, is_marked ? &rest.items[0]->span : NULL, "the `else` branch");
    PUSH(body->arena, arms, last);
    scope_end(body, whole);

    emit_arms(body, arms.items, arms.count);
    if (first_leaves != rest_leaves) body_assume(body, written->value, rest_leaves);
    return first_leaves && rest_leaves;
}

static void lower_return(Body *body, const AstStmt *written) {
    const IrFunction *function = body->function;
    if (!may_leave(body, written, NULL)) return;
    if (body->is_example) {
        diag_hint(body_fail(body, written->span, "an example returns nothing"),
                  "state what should be so with `expect`");
    } else if (function->result && written->value) {
        const char *holder = arena_printf(body->arena, "the result of %s", function->name);
        const IrExpr *value = lower_as(body, written->value, function->result, holder);
        if (value) body_emit_return(body, value, written->span);
    } else if (function->result) {
        body_fail(body, written->span, "`%s` must return %s", function->name, body_describe(body, function->result));
    } else if (!written->value) {
        body_emit_return(body, NULL, written->span);
    } else if (!body->symbol->decls.items[0]->type) {
        const IrExpr *value = is_undecided(body, written->value) ? NULL : lower(body, written->value, NULL);
        diag_hint(body_fail(body, written->value->span, "`%s` is not declared to give a result", function->name),
                  "write `-> %s` after its parameters", value ? plain_type(body, value->type)->name : "TYPE");
    }
}

void lower_require(Body *body, const AstStmt *written) {
    const IrExpr *holds = lower_condition(body, written->value);
    IrBlock *outer = body_enter_if(body, holds ? body_negation(body, holds) : body_bool(body, written->span, true));
    IrStmt *refusal = body_statement(body, IR_FAULT, written->span, NULL, NULL, NULL);
    refusal->status = RULEC_REFUSED;
    if (written->message) {
        Scope scope = scope_begin(body);
        body_assume(body, written->value, false);
        lower_message(body, written->message, refusal);
        scope_end(body, scope);
    } else {
        refusal->text =
            arena_printf(body->arena, "`%s` does not hold", as_message(body, body_quote(body, written->value)));
    }
    PUSH(body->arena, *body->block, refusal);
    body->block = outer;
    body_assume(body, written->value, true);
}

static void lower_note(Body *body, const AstStmt *written) {
    IrStmt note = {0};
    if (lower_message(body, written->message, &note))
        body_trace(body, RULEC_EVENT_NOTE, written->span, note.text, note.operands.items, note.operands.count);
}

/* Says whether the statement always leaves its block. */
static bool lower_statement(Body *body, const AstStmt *written, const Binding *block_start) {
    body->original = NULL;
    switch (written->kind) {
    case AST_LET:
    case AST_VAR: lower_declaration(body, written, block_start); return false;
    case AST_ASSIGN:
    case AST_INCREASE:
    case AST_DECREASE:
        lower_assignment(body, written);
        /* To give a variable a whole new value is no way to change what it was copied from. */
        if (written->kind != AST_ASSIGN || written->place->kind != AST_NAME) note_change(body, written->place);
        return false;
    case AST_BRANCH: return lower_branch(body, written);
    case AST_WHILE: return lower_while(body, written);
    case AST_FOR: lower_for(body, written); return false;
    case AST_FOR_VAR: lower_for_var(body, written); return false;
    case AST_WITH_VAR: return lower_with_var(body, written);
    case AST_AT_ONCE: lower_at_once(body, written); return false;
    case AST_BREAK:
    case AST_CONTINUE: lower_jump(body, written); return true;
    case AST_CASES: return lower_match_statement(body, written);
    case AST_RETURN: lower_return(body, written); return true;
    case AST_DO: lower_call_statement(body, written->value); return false;
    case AST_REQUIRE: lower_require(body, written); return written->value->kind == AST_BOOL && !written->value->truth;
    case AST_NOTE: lower_note(body, written); return false;
    case AST_FACES:
    case AST_CHOICES:
    case AST_EXPECT:
    case AST_REFUSED: lower_example_statement(body, written); break;
    }
    return false;
}

bool lower_block(Body *body, AstBlock statements) {
    Scope scope = scope_begin(body);
    bool leaves = false;
    body->checker->depth++;
    FOR_EACH(each, statements) {
        leaves |= lower_statement(body, *each, scope.innermost);
        seek_cursor_in_statement(body, *each);
    }
    body->checker->depth--;
    scope_end(body, scope);
    return leaves;
}
