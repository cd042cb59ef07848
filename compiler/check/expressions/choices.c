/* choices.c: what every `choose` has, whether it gives an item or selects one: the prompt, and who chooses. */
#include "compiler/check/expressions/expressions.h"

#include <string.h>

enum { FIRST_NAMED = 3 }; /* After the prompt, the options and the default. */

/* It may not roll, so that saying who chooses changes no result for a seed. */
static const IrExpr *lower_chooser(Body *body, const AstExpr *written) {
    const char *no_dice = body->no_dice;
    bool is_traced = body->is_traced;
    body->no_dice = "the `by:` of a choice";
    body->is_traced = false;
    const IrExpr *chooser = lower(body, written, NULL);
    body->no_dice = no_dice;
    body->is_traced = is_traced;
    if (!chooser || !is_known(body, chooser->type, written->span)) return NULL;
    if (chooser->type->kind == RULEC_ENUM) return body_snapshot(body, chooser, "chooser");
    diag_hint(body_fail(body, written->span, "`by:` names a side, which is a value of an enum, but this is %s",
                        body_describe(body, chooser->type)),
              "declare the sides, as in `enum Side { attacker, defender }`, and write `by: Side.attacker`");
    return NULL;
}

static bool lower_secret(Body *body, const AstExpr *written, IrStmt *choice) {
    const IrExpr *secret = lower_as(body, written, &type_bool, "`secret:`");
    if (!secret) return false;
    if (secret->kind != IR_CONSTANT) {
        diag_hint(body_fail(body, written->span, "`secret:` is `true` or `false`, and cannot change in play"),
                  "write two choices, under an `if`");
        return false;
    }
    choice->is_secret = ir_scalar_value(secret);
    return true;
}

static bool lower_named(Body *body, const AstExpr *call, IrStmt *choice) {
    bool has_secret = false;
    for (int i = FIRST_NAMED; i < call->arguments.count; i++) {
        const AstArgument *argument = &call->arguments.items[i];
        const char *name = argument->name.text ? argument->name.text : "";
        if (strcmp(name, "by") == 0 && !choice->has_chooser) {
            const IrExpr *chooser = lower_chooser(body, argument->value);
            if (!chooser) return false;
            choice->has_chooser = true;
            PUSH(body->arena, choice->operands, chooser);
        } else if (strcmp(name, "secret") == 0 && !has_secret) {
            if (!lower_secret(body, argument->value, choice)) return false;
            has_secret = true;
        } else {
            diag_hint(body_fail(body, *name ? argument->name.span : argument->value->span,
                                "after its default, `choose` takes only a `by:` and a `secret:`"),
                      "as in `choose(\"Attack how?\", Plan, default: assault, by: attacker, secret: true)`");
            return false;
        }
    }
    return true;
}

bool lower_prompt(Body *body, const AstExpr *call, IrStmt *choice) {
    bool good = lower_message(body, call->arguments.items[0].value, choice);
    FOR_EACH(shown, choice->operands) {
        const IrExpr *kept = body_snapshot(body, *shown, "shown");
        *shown = (*shown)->shows_name ? shown_as_name(body, kept) : kept;
    }
    return lower_named(body, call, choice) && good;
}

void emit_choice(Body *body, IrStmt *choice, const IrExpr *answer, const IrExpr *options, const IrExpr *standing) {
    IrExprs operands = {0};
    PUSH(body->arena, operands, options);
    PUSH(body->arena, operands, standing);
    FOR_EACH(shown, choice->operands) PUSH(body->arena, operands, *shown);
    choice->operands = operands;
    choice->place = answer;
    PUSH(body->arena, *body->block, choice);
    body->function->chooses = true;
}
