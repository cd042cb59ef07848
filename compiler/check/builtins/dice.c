/* dice.c: the built-ins that roll or choose. */
#include "compiler/check/builtins/call.h"

#include "compiler/check/ambiguities/ambiguities.h"

static const IrExpr *lower_die(const Call *call) {
    return roll_die(call->body, lower_as(call->body, call->arguments[0], &type_int, "a die's sides"), call->span);
}

static const IrExpr *lower_roll(const Call *call) {
    return roll_dice(call->body, lower_as(call->body, call->arguments[0], &type_dice, "the dice"), call->span);
}

/* A pool whose rolls choose, or change a variable as `draw` does, is an ordinary loop and a sort. */
static const IrExpr *pool_by_sorting(Body *body, const IrExpr *count, Staged item, Span span) {
    Walk walk;
    walk_range(body, &walk, "i", body_int(body, span, 1), count, true);
    body_emit_block(body, item.block);
    const IrExpr *list = walk_list(body, &walk, item.value->type);
    body_emit(body, IR_PUSH, span, list, item.value);
    walk_end(body, &walk);
    body_emit(body, IR_SORT, span, list, body_spill(body, list, "keys"));
    return reversed(body, list);
}

static const IrExpr *lower_pool(const Call *call) {
    Body *body = call->body;
    Span span = call->span;
    const IrExpr *count = lower_as(body, call->arguments[0], &type_int, "the size of the pool");
    Staged item = body_stage(body, call->arguments[1], NULL);
    if (!count || !item.value) return NULL;
    if (!is_ordered(item.value->type) && item.value->type != &type_bool)
        return mismatch_of(body, call->arguments[1], item.value, &type_int, "a roll that can be put in order");
    bool is_in_turn = item.writes || ir_block_does(item.block, EFFECT_CHOOSES);
    const IrExpr *pool = (is_in_turn ? pool_by_sorting : roll_pool)(body, count, item, span);
    facts_of(body, pool)->is_descending = true;
    return pool;
}

static bool is_simple(IrBlock block) {
    enum { FEW = 4 };
    FOR_EACH(each, block) {
        if ((*each)->body.count) return false;
    }
    return block.count <= FEW;
}

static const IrExpr *lower_reroll(const Call *call) {
    Body *body = call->body;
    Span span = call->span;
    Staged first = body_stage(body, call->arguments[0], call->hint == &type_dice ? NULL : call->hint);
    if (!first.value || !is_known(body, first.value->type, span)) return NULL;
    const IrExpr *result = body_temporary(body, "kept", first.value->type, span);
    body_learn(body, result, first.value, false);

    if (is_simple(first.block)) {
        body_emit_block(body, first.block);
        body_assign(body, result, first.value);
        const IrExpr *again = body_apply(body, call->arguments[1], result, &type_bool);
        if (!again) return NULL;
        IrBlock *outer = body_enter_if(body, again);
        body_assign(body, result, lower(body, call->arguments[0], call->hint == &type_dice ? NULL : call->hint));
        body->block = outer;
        return result;
    }
    /* Written twice, rerolls within rerolls would double at each depth. So this is a loop of two laps. */
    const Type *optional = type_optional(body->workspace, result->type);
    const IrExpr *last = body_spill(body, body_zero(body, optional, span), "last");
    Walk walk;
    walk_range(body, &walk, "attempt", body_int(body, span, 1), body_int(body, span, 2), false);
    body_emit_block(body, first.block);
    const IrExpr *rolled = body_spill(body, first.value, "rolled");
    body_assign(body, last, body_convert(body, rolled, optional, "the roll"));
    walk_stop_if(body, body_compare(body, IR_EQUAL, walk.item, body_int(body, span, 2), span), NULL, NULL);
    const IrExpr *again = body_apply(body, call->arguments[1], rolled, &type_bool);
    if (again) walk_stop_if(body, body_negation(body, again), NULL, NULL);
    walk_end(body, &walk);
    body_assign(body, result,
                optional == result->type ? last : body_node(body, IR_UNWRAP, result->type, span, last, NULL));
    return again ? result : NULL;
}

static const IrExpr *lower_chance(const Call *call) {
    Body *body = call->body;
    Span span = call->span;
    const AstExpr *written = call->arguments[0];
    const IrExpr *given = lower(body, written, &type_number);
    if (given) refuse_count_as_chance(body, written, given);
    const IrExpr *chance =
        body_share(body, convert_written(body, written, given, &type_number, "the chance"), "chance");
    if (!chance) return NULL;
    const Type *die = type_range(body->workspace, 1, MOST_SIDES);
    const IrExpr *hundred = body_int(body, span, 100), *sides;
    int64_t known = chance->kind == IR_CONSTANT ? ((const rulec_number *)chance->value)->denominator : 0;
    if (known && known <= MOST_SIDES) {
        sides = 100 % known == 0 ? hundred : body_int(body, span, known);
    } else {
        sides = body_spill(
            body,
            body_convert(body, body_node(body, IR_DENOMINATOR, &type_wide, span, chance, NULL), die, "a die's sides"),
            "denominator");
        const IrExpr *is_percentage = body_compare(body, IR_EQUAL, body_arithmetic(body, IR_MOD, hundred, sides, span),
                                                   body_int(body, span, 0), span);
        sides = body_spill(body, select_between(body, is_percentage, hundred, sides, &type_int), "sides");
    }
    const IrExpr *face = roll_die(body, sides, span), *needed = body_arithmetic(body, IR_MULTIPLY, chance, sides, span);
    const IrExpr *whole_needed = int_within(body, needed);
    return face ? body_compare(body, IR_LESS_EQUAL, face, whole_needed ? whole_needed : needed, span) : NULL;
}

/* The place of one item of a list, by a die. */
static const IrExpr *roll_place(const Call *call, const IrExpr *list) {
    trace_faces(call->body, list, call->arguments[0], call->span);
    return roll_die(call->body, size_of(call->body, list, call->span), call->span);
}

static void fault_if_empty(const Call *call, const IrExpr *list) {
    Body *body = call->body;
    const IrExpr *size = size_of(body, list, call->span);
    if (size->kind != IR_CONSTANT || !ir_scalar_value(size)) {
        fault_if(body, body_compare(body, IR_EQUAL, size, body_int(body, call->span, 0), call->span), call->span,
                 RULEC_OUT_OF_RANGE, arena_printf(body->arena, "`%s` has no items to take from", call->name));
    }
}

static const IrExpr *lower_pick(const Call *call) {
    Body *body = call->body;
    const Type *hint = call->hint && call->hint != &type_dice ? type_list(body->workspace, call->hint) : NULL;
    const IrExpr *list = body_share(body, lower_items(body, call->arguments[0], hint), "items");
    if (!list) return NULL;
    fault_if_empty(call, list);
    const IrExpr *place = roll_place(call, list);
    return place ? item_of(body, list, place, call->span) : NULL;
}

/* `list` has the items of `home`, which may be a set. */
static const IrExpr *take_at_random(const Call *call, const IrExpr *home, const IrExpr *list) {
    Body *body = call->body;
    const IrExpr *place = roll_place(call, list);
    if (!place) return NULL;
    const IrExpr *drawn = body_spill(body, item_of(body, list, place, call->span), "drawn");
    const IrExpr *rest = list != home ? set_combine(body, IR_WITHOUT, home, drawn, call->span)
                                      : body_convert(body, without_item(body, list, place), home->type, "the list");
    body_store(body, home, rest, change_of(body, home->type, CHANGE_REWORKS, call->span), call->span);
    return drawn;
}

static const IrExpr *lower_draw(const Call *call) {
    Body *body = call->body;
    const IrExpr *home = lower_place(body, call->arguments[0]);
    if (!note_write(body, home)) return NULL;
    bool is_set = home->type->kind == RULEC_SET;
    if (!is_set && !type_is_list(home->type)) return body_mismatch(body, call->arguments[0], home, "a list or a set");
    note_drawn(body, call->arguments[0]);
    const IrExpr *list = is_set ? as_list(body, home) : home;
    fault_if_empty(call, list);
    IrStmt *drawing = emit_with_shortcut(body, call->span);
    IrBlock *outer = body_enter(body, &drawing->body);
    const IrExpr *drawn = take_at_random(call, home, list);
    body->block = outer;
    /* Inside `at once`, the store waits for the end. */
    if (drawn && !is_set && drawing->body.items[drawing->body.count - 1]->kind == IR_ASSIGN)
        PUSH(body->arena, drawing->shortcut, body_statement(body, IR_DRAW, call->span, drawn, home, NULL));
    return drawn;
}

static const IrExpr *lower_choose(const Call *call) {
    Body *body = call->body;
    IrStmt *prompt = body_statement(body, IR_CHOOSE, call->span, NULL, NULL, NULL);
    bool good = lower_prompt(body, call->written, prompt);

    const Type *item = call->hint;
    Staged both[2] = {0};
    /* In `choose("?", [hold, flee], default: plan)`, the default says what the options are. */
    bool default_leads = !item && is_undecided(body, call->arguments[1]) && !needs_hint(body, call->arguments[2]);
    if (default_leads && (both[1] = body_stage_default(body, call->arguments[2], NULL)).value)
        item = both[1].value->type;
    IrBlock *outer = body_enter(body, &both[0].block);
    const IrExpr *options = both[0].value =
        lower_items(body, call->arguments[1], item ? type_list(body->workspace, item) : NULL);
    body->block = outer;
    if (!options || !is_known(body, options->type, call->arguments[1]->span)) return NULL;
    if (!default_leads) both[1] = body_stage_default(body, call->arguments[2], options->type->item);
    if (!body_commit(body, both, 2) || !good || !may_roll(body, call->span, "choose")) return NULL;

    /* The default is compared as it is, so one that is out of the options' bounds is no option, and is not clamped. */
    item = common_type(body, options->type->item, both[1].value->type);
    if (!item) return mismatch_of(body, call->arguments[2], both[1].value, options->type->item, "one of the options");
    options = body_convert(body, both[0].value,
                           list_for(body, item, options->type->kind == RULEC_BOUNDED ? options->type->count : -1),
                           "the options");
    const IrExpr *standing = body_convert(body, both[1].value, item, "the default");
    const IrExpr *chosen = body_temporary(body, "chosen", item, call->span);
    emit_choice(body, prompt, chosen, options, standing);
    return chosen;
}

const Builtin dice_builtins[] = {
    {"d", "sides", lower_die, 0},
    {"roll", "dice", lower_roll, 0},
    {"pool", "n roll", lower_pool, 0},
    {"reroll", "roll again", lower_reroll, 0},
    {"chance", "p", lower_chance, 0},
    {"pick", "xs", lower_pick, 0},
    {"draw", "xs", lower_draw, 0},
    {"choose", "prompt options default | by: secret:", lower_choose, 0},
    {0},
};
