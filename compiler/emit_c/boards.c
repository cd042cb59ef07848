/* boards.c: the statements that list hexes, read boards and search them. */
#include "compiler/emit_c/body.h"

void write_hex_list(Body *body, const Stmt *stmt) {
    Buffer arguments = {.arena = body->emitter->arena};
    buffer_printf(&arguments, "%s, %s, ", context_of(body), place_of(body, stmt->span));
    if (stmt->kind == IR_WITHIN || stmt->kind == IR_BOARD_HEXES)
        buffer_printf(&arguments, "%s, ", layout_name(body->emitter));
    FOR_EACH(operand, stmt->operands) {
        buffer_printf(&arguments, "%s, ",
                      stmt->kind == IR_BOARD_HEXES ? c_address(body, *operand) : c_value(body, *operand));
    }
    /* Fast code counts its steps elsewhere, and these functions need only keep one list within the limit. */
    if (body->variant == VARIANT_FAST && stmt->kind != IR_NEIGHBOURS) write_line(body->out, "context->steps = 0;");
    write_attempt(body, "rulec_%s(%s%s)", stmt_operation(stmt->kind).name, buffer_text(&arguments),
                  c_address(body, stmt->place));
}

/* ---- Cells ---- */

static bool is_quick(const Stmt *search) { return search->method != METHOD_SEARCH; }

static const char *method_name(const Stmt *search) {
    static const char *const names[] = {[METHOD_SEARCH] = "search", [METHOD_WAVE] = "wave", [METHOD_FLOOD] = "flood"};
    return names[search->method];
}

/* A wave differs from a flood only in how it advances. */
static const char *state_name(const Stmt *search) { return is_quick(search) ? "flood" : "search"; }

/* The address of the cell that fast code reads, which is NULL off the board. */
static const char *find_cell(Body *body, const Expr *read) {
    if (read->kind == OPT_ENTERED && is_quick(body->search_stmt))
        return FORMAT("rulec_board_cell(&%s.board, rulec_flood_cell(&%s, %s))", body->search, body->search,
                      body->search_step);
    if (read->kind == OPT_ENTERED) return FORMAT("rulec_board_cell(&%s.board, %s.cell)", body->search, body->search);
    const char *board = c_address(body, read->operands[0]), *hex = c_value(body, read->operands[1]);
    return FORMAT("rulec_board_at(%s, NULL, %s, %s, %s)", fault_of(body), layout_name(body->emitter), board, hex);
}

static void write_fast_cell(Body *body, const Stmt *stmt) {
    const Expr *read = stmt->operands.items[0];
    const char *cell = new_local(body, "found"), *type = c_type(body->emitter, read->type);
    write_line(body->out, "const %s *%s = %s;", type, cell, find_cell(body, read));
    const char *valid = c_validity(body->emitter, read->type, FORMAT("*%s", cell));
    if (read->kind != OPT_ENTERED) write_attempt(body, "%s", cell);
    if (valid) write_attempt(body, "(%s)", valid);
    write_assignment(body, stmt->place, FORMAT("*%s", cell));
}

void write_board_read(Body *body, const Stmt *stmt) {
    Emitter *emitter = body->emitter;
    const Expr *read = stmt->operands.items[0];
    if (read->kind != IR_EDGE_AT && body->variant == VARIANT_FAST) {
        write_fast_cell(body, stmt);
        return;
    }
    const char *at = place_of(body, read->span), *board = c_address(body, read->operands[0]);
    const char *hex = c_value(body, read->operands[1]), *item = c_description(emitter, read->operands[0]->type->item);
    const char *place = address_of(emitter, c_unreduced(body, stmt->place));
    if (read->kind == IR_BOARD_AT) {
        write_attempt(body, "rulec_admit_cell(%s, %s, %s, %s, %s, %s, %s)", context_of(body), at, layout_name(emitter),
                      board, hex, item, place);
        return;
    }
    const char *other = c_value(body, read->operands[2]);
    write_attempt(body, "rulec_admit_edge(%s, %s, %s, %s, %s, %s, %s, %s)", context_of(body), at, board, hex, other,
                  item, c_description(emitter, read->type), place);
}

/* ---- Searches ---- */

static const char *c_plan(Body *body, const Stmt *stmt) {
    return FORMAT("(rulec_flood_plan){.least_cost = %d%s%s%s}", stmt->least_cost,
                  stmt->method == METHOD_WAVE ? ", .is_wave = true" : "",
                  stmt->kind == IR_PATH ? ", .wants_path = true" : "",
                  stmt->cost_can_fail ? ", .may_fault = true" : "");
}

static void write_start(Body *body, const Stmt *stmt) {
    Expr *const *operands = stmt->operands.items;
    const char *at = place_of(body, stmt->span), *board = c_address(body, operands[0]),
               *start = c_value(body, operands[1]);
    const char *goal = stmt->kind == IR_REACH ? "NULL" : c_address(body, operands[2]);
    const char *budget = stmt->kind == IR_REACH ? c_value(body, operands[2]) : "0";
    if (!is_quick(stmt) && (stmt->kind != IR_REACH || is_scalar(operands[2]->type)))
        budget = FORMAT("rulec_whole(%s)", budget);
    const char *plan = is_quick(stmt) ? FORMAT(", %s", c_plan(body, stmt)) : "";
    write_line(body->out, "rulec_%s %s;", state_name(stmt), body->search);
    write_attempt(body, "rulec_%s_start(&%s, %s, %s, %s, %s, %s, %s, %s%s)", state_name(stmt), body->search,
                  context_of(body), at, layout_name(body->emitter), board, start, goal, budget, plan);
}

static void write_end(Body *body, const Stmt *stmt) {
    const char *search = body->search, *place = c_object(body, stmt->place);
    const char *present = member_of(body->emitter, place, "present"), *value = member_of(body->emitter, place, "value");
    if (stmt->kind != IR_PATH_COST && !stmt->counts_only) {
        write_attempt(body, "rulec_%s_%s(&%s, %s)", state_name(stmt), stmt->kind == IR_PATH ? "path" : "reach", search,
                      address_of(body->emitter, place));
    } else if (is_quick(stmt)) {
        write_attempt(body, "rulec_flood_end(&%s)", search);
        if (stmt->counts_only) write_line(body->out, "%s = %s.reached;", place, search);
        if (!stmt->counts_only) write_line(body->out, "%s = %s.cost >= 0;", present, search);
        if (!stmt->counts_only) write_line(body->out, "%s = %s.cost;", value, search);
    } else if (stmt->counts_only) {
        write_line(body->out, "%s = rulec_search_count(&%s);", place, search);
    } else if (stmt->place->type->item->kind == RULEC_INT) {
        write_attempt(body, "rulec_search_int_cost(&%s, &%s, &%s)", search, present, value);
    } else {
        write_line(body->out, "%s = rulec_search_cost(&%s, &%s);", present, search, value);
    }
}

static void write_step_hex(Body *body, const Stmt *stmt, Variable *hex, const char *member) {
    if (hex->reads == 0) return;
    const char *value = FORMAT("%s.%s", body->search, member);
    if (is_quick(stmt))
        value =
            FORMAT("rulec_%s(&%s, %s)", hex == stmt->to ? "flood_hex" : "wave_from", body->search, body->search_step);
    write_loop_variable(body, hex, value);
}

static bool may_count_steps(const Stmt *stmt) {
    return block_has(stmt->body, OPT_STEP) || block_has(stmt->body, IR_CALL);
}

static void open_steps(Body *body, const Stmt *stmt) {
    const char *search = body->search;
    if (!is_quick(stmt)) {
        write_open(body->out, "while (rulec_search_next(&%s))", search);
        return;
    }
    const char *step = body->search_step = new_local(body, "step");
    write_open(body->out, "do");
    write_open(body->out, "for (size_t %s = %s.first; %s < %s.end; %s++)", step, search, step, search, step);
}

/* A cost is not traced, and its steps are forgotten. */
void write_search(Body *body, const Stmt *stmt) {
    const char *outer = body->search, *outer_step = body->search_step, *kind = method_name(stmt);
    const Stmt *outer_stmt = body->search_stmt;
    bool is_plain = body->variant == VARIANT_PLAIN, saves_steps = is_plain || may_count_steps(stmt);
    const char *counter = is_plain ? "context->steps" : "run->steps_left";
    const char *steps = saves_steps ? new_local(body, "steps") : NULL,
               *trace = is_plain ? new_local(body, "listener") : NULL;
    body->search = new_local(body, kind);
    body->search_stmt = stmt;

    write_start(body, stmt);
    if (saves_steps && !is_plain) run_of(body);
    if (saves_steps) write_line(body->out, "%sint64_t %s = %s;", is_plain ? "u" : "", steps, counter);
    if (is_plain) write_line(body->out, "rulec_listener *%s = context->trace;", trace);
    if (is_plain) write_line(body->out, "context->trace = NULL;");
    int outer_names = body->scope.taken.count;
    open_steps(body, stmt);
    write_step_hex(body, stmt, stmt->variable, "from");
    write_step_hex(body, stmt, stmt->to, "to");
    write_block(body, stmt->body);
    if (saves_steps) write_line(body->out, "%s = %s;", counter, steps);
    write_close(body->out, "}");
    if (is_quick(stmt)) write_close(body->out, "} while (rulec_%s_advance(&%s));", kind, body->search);
    release_names(&body->scope, outer_names);
    if (is_plain) write_line(body->out, "context->trace = %s;", trace);
    write_end(body, stmt);

    body->search = outer;
    body->search_step = outer_step;
    body->search_stmt = outer_stmt;
}

void write_offer(Body *body, const Stmt *stmt) {
    const Expr *cost = stmt->operands.items[0];
    const char *name = new_local(body, "step_cost"), *type = c_type(body->emitter, cost->type);
    write_line(body->out, "%s %s = %s;", type, name, c_value(body, cost));
    if (is_quick(body->search_stmt)) {
        write_line(body->out, "rulec_flood_offer(&%s, %s, %s.present, %s.value);", body->search, body->search_step,
                   name, name);
        return;
    }
    const char *value = FORMAT(cost->type->item->kind == RULEC_INT ? "rulec_whole(%s.value)" : "%s.value", name);
    write_line(body->out, "if (%s.present && !rulec_search_offer(&%s, %s)) return false;", name, body->search, value);
}
