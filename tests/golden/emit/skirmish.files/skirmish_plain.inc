/* skirmish_plain.inc: the rules step by step, for a caller with callbacks and for the report of a fault. Define
 * RULEC_NO_TRACE to leave out the trace.
 * Written by rulec: change the rules, and not this file. */

/* The table `shock`, at skirmish.rules:26. */
RULEC_PLAIN int32_t plain_shock(rulec_context *context, int32_t score) {
    /* 26: table shock(score: -2..12) -> 0..3 { */
    uint8_t row = rulec_table_step(the_shock_index, score);
    RULEC_TRACE(context, &places[0], RULEC_EVENT_ROW, "shock",
        RULEC_VALUES({&type_minus_2_12, &score}, {&type_shock_row, &row}, {&type_0_3, &the_shock.items[row]}));
    return the_shock.items[row];
}

/* The modifier `blow`, at skirmish.rules:31. */
RULEC_PLAIN int32_t plain_blow(rulec_context *context, const skirmish_Band *self, const skirmish_Band *foe,
    skirmish_Ground ground) {
    /* 31: modifier blow(self: Band, foe: Band, ground: Ground) { "skill": + self.skill } */
    RULEC_TRACE(context, &places[1], RULEC_EVENT_ENTER, "blow",
        RULEC_VALUES({&type_Band, self}, {&type_Band, foe}, {&type_Ground, &ground}));
    int32_t total = 0;
    RULEC_TRACE(context, &places[2], RULEC_EVENT_ADD, "skill", RULEC_VALUES({&type_0_5, &self->skill}));
    total = self->skill;
    /* 13: tag veteran { blow + 1 } */
    if (rulec_has(self->tags.bits, SKIRMISH_TAG_VETERAN)) {
        RULEC_TRACE(context, &places[3], RULEC_EVENT_ADD, "veteran", RULEC_VALUES({&type_int, &(int32_t){1}}));
        total += 1;
    }
    /* 14: tag shields on foe { "shield wall": blow - 2 when ground == open } */
    if (rulec_has(foe->tags.bits, SKIRMISH_TAG_SHIELDS) && ground == SKIRMISH_GROUND_OPEN) {
        RULEC_TRACE(context, &places[4], RULEC_EVENT_ADD, "shield wall", RULEC_VALUES({&type_int, &(int32_t){-2}}));
        total -= 2;
    }
    /* 31: modifier blow(self: Band, foe: Band, ground: Ground) { "skill": + self.skill } */
    RULEC_TRACE(context, &places[1], RULEC_EVENT_LEAVE, "blow", RULEC_VALUES({&type_int, &total}));
    return total;
}

/* Gives the rounds that were fought.
 * The resolver `fight`, at skirmish.rules:34. */
RULEC_PLAIN bool plain_fight(rulec_context *context, skirmish_Band *a, skirmish_Band *b, skirmish_Ground ground,
    int32_t *result) {
    /* 34: resolver fight(var a: Band, var b: Band, ground: Ground = open) -> int { */
    RULEC_TRACE(context, &places[5], RULEC_EVENT_ENTER, "fight",
        RULEC_VALUES({&type_Band, a}, {&type_Band, b}, {&type_Ground, &ground}));
    /* 35: require a.nerve > 0, "{a.name} will not fight" */
    if (a->nerve <= 0) {
        rulec_fault_message(&context->fault, &places[6], RULEC_REFUSED, RULEC_ODD_R, "{} will not fight",
            RULEC_VALUES({&type_Band_name, &a->name}));
        return false;
    }
    /* 36: for round in 1..most_rounds { */
    for (int32_t round = 1; round <= SKIRMISH_MOST_ROUNDS; round++) {
        if (!rulec_count_steps(context, &places[7], 1)) return false;
        /* 37: let dice = pool(2, d6) */
        int32_t dice_items[2];
        rulec_list dice = {dice_items, 0, 2};
        dice.count = 0;
        for (int32_t i = 1; i <= 2; i++) {
            if (!rulec_count_steps(context, &places[8], 1)) return false;
            int32_t item = 0;
            if (!rulec_roll(context, &places[9], (rulec_dice){.count = 1, .sides = 6}, &item)) return false;
            dice_items[dice.count++] = item;
        }
        rulec_sort_ints(dice_items, dice.count);
        /* 38: b.nerve -= shock(dice[1] + blow(a, b, ground)) */
        if (1 > dice.count) {
            rulec_fault_index(&context->fault, &places[10], 1, 0);
            return false;
        }
        RULEC_TRACE(context, &places[11], RULEC_EVENT_CALL, "", NULL, 0);
        int32_t blow = plain_blow(context, a, b, ground);
        RULEC_TRACE(context, &places[12], RULEC_EVENT_CALL, "", NULL, 0);
        int32_t shock = plain_shock(context, dice_items[0] + blow);
        int32_t before = b->nerve;
        b->nerve = rulec_max(b->nerve - shock, 0);
        RULEC_TRACE(context, &places[13], RULEC_EVENT_SET, "b.nerve",
            RULEC_VALUES({&type_Nerve, &before}, {&type_Nerve, &b->nerve}));
        /* 39: if dice[2] >= 4 { a.nerve -= 2 } */
        if (2 > dice.count) {
            rulec_fault_index(&context->fault, &places[14], 2, 1);
            return false;
        }
        if (dice_items[1] >= 4) {
            int32_t before_2 = a->nerve;
            a->nerve = rulec_max(a->nerve - 2, 0);
            RULEC_TRACE(context, &places[15], RULEC_EVENT_SET, "a.nerve",
                RULEC_VALUES({&type_Nerve, &before_2}, {&type_Nerve, &a->nerve}));
        }
        /* 40: if a.nerve == 0 or b.nerve == 0 { return round } */
        if (a->nerve == 0 || b->nerve == 0) {
            RULEC_TRACE(context, &places[16], RULEC_EVENT_LEAVE, "fight", RULEC_VALUES({&type_int, &round}));
            *result = round;
            return true;
        }
    }
    /* 42: return most_rounds */
    RULEC_TRACE(context, &places[17], RULEC_EVENT_LEAVE, "fight",
        RULEC_VALUES({&type_int, &(int32_t){SKIRMISH_MOST_ROUNDS}}));
    *result = SKIRMISH_MOST_ROUNDS;
    return true;
}

static bool play_shock(rulec_context *context, void *data) {
    own_shock *frame = data;
    frame->result = plain_shock(context, frame->score);
    return true;
}

static rulec_status call_shock(rulec_context *context, const rulec_entry *entry, void *data) {
    own_shock *frame = data;
    (void)entry;
    return skirmish_shock(context, frame->score, &frame->result);
}

static bool play_blow(rulec_context *context, void *data) {
    own_blow *frame = data;
    frame->result = plain_blow(context, &frame->self, &frame->foe, frame->ground);
    return true;
}

static rulec_status call_blow(rulec_context *context, const rulec_entry *entry, void *data) {
    own_blow *frame = data;
    (void)entry;
    return skirmish_blow(context, &frame->self, &frame->foe, frame->ground, &frame->result);
}

static bool play_fight(rulec_context *context, void *data) {
    own_fight *frame = data;
    return plain_fight(context, &frame->a, &frame->b, frame->ground, &frame->result);
}

static rulec_status call_fight(rulec_context *context, const rulec_entry *entry, void *data) {
    own_fight *frame = data;
    (void)entry;
    return skirmish_fight(context, &frame->a, &frame->b, frame->ground, &frame->result);
}

static const rulec_entry entries[] = {
    {"shock", NULL, RULEC_TABLE, {"skirmish.rules", 26, 7}, &type_shock, 1, false, false, call_shock, NULL, NULL, 0},
    {"blow", NULL, RULEC_MODIFIER, {"skirmish.rules", 31, 10}, &type_blow, 3, false, false, call_blow, NULL, NULL, 0},
    {"fight", "Gives the rounds that were fought.", RULEC_RESOLVER, {"skirmish.rules", 34, 10}, &type_fight, 3, true,
        false, call_fight, NULL, NULL, 0},
};
