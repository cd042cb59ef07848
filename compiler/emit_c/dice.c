/* dice.c: rolls, which come from the caller's context, from the generator of a fast run, or from a batch. */
#include "compiler/emit_c/body.h"

/* The arguments that start each call on a batch. */
static const char *batch_of(Body *body) { return FORMAT("&%s, %d", body->batch, body->batched_sides); }

const char *c_die(Body *body, const Expr *sides) {
    if (!body->batch) return FORMAT("rulec_die(%s, %s)", run_of(body), c_value(body, sides));
    if (is_value(sides, body->batched_sides)) return FORMAT("rulec_batch_die(%s)", batch_of(body));
    return FORMAT("rulec_batch_other_die(%s, %s)", batch_of(body), c_value(body, sides));
}

const char *c_count_of_dice(Body *body, const Expr *count) {
    const char *dice = c_value(body, count->operands[0]), *least_face = c_value(body, count->operands[1]);
    return FORMAT("rulec_batch_count(%s, %s, %s)", batch_of(body), dice, least_face);
}

void write_roll(Body *body, const Stmt *stmt) {
    const Expr *operand = stmt->operands.items[0];
    bool is_die = stmt->kind == IR_DIE, is_data = body->variant == VARIANT_FAST && !is_die && !is_constant(operand);
    const char *dice = is_data ? c_address(body, operand) : c_value(body, operand);
    if (body->variant == VARIANT_PLAIN) {
        const char *at = place_of(body, stmt->span);
        write_attempt(body, "rulec_roll%s(%s, %s, %s, %s)", is_die ? "_die" : "", context_of(body), at, dice,
                      c_address(body, stmt->place));
    } else if (is_data) {
        write_attempt(body, "rulec_try_roll(%s, %s, %s)", run_of(body), dice, c_address(body, stmt->place));
    } else if (stmt_can_fail(stmt, VARIANT_FAST)) {
        write_attempt(body, "rulec_try_total(rulec_total(&%s->dice, %s), %s)", run_of(body), dice,
                      c_address(body, stmt->place));
    } else {
        write_assignment(body, stmt->place,
                         is_die ? c_die(body, operand)
                                : FORMAT("(int32_t)rulec_total(&%s->dice, %s)", run_of(body), dice));
    }
}

void write_reroll(Body *body, const Stmt *branch) {
    const Stmt *die = branch->body.items[0];
    const Expr *condition = branch->operands.items[0];
    bool has_guard = condition->kind == IR_AND;
    const char *face = c_value(body, die->place),
               *again = c_value(body, has_guard ? condition->operands[1] : condition);
    const char *reroll = FORMAT("%s = rulec_reroll(%s, %s, %s, %s);", face, run_of(body),
                                c_value(body, die->operands.items[0]), face, again);
    if (has_guard) write_conditional(body, c_value(body, condition->operands[0]), reroll);
    if (!has_guard) write_line(body->out, "%s", reroll);
}

void write_batch_start(Body *body, const Stmt *loop) {
    body->batch = new_local(body, "batch");
    body->batched_sides = loop->batched_sides;
    write_line(body->out, "rulec_batch %s;", body->batch);
    write_line(body->out, "rulec_batch_start(&%s, %s);", body->batch, run_of(body));
}

void write_batch_end(Body *body) {
    if (body->batch) write_attempt(body, "rulec_batch_end(&%s, %s)", body->batch, run_of(body));
}
