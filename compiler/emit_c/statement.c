/* statement.c: assignments, calls, dice, messages and control flow as C, each under the line that it came from. */
#include "compiler/emit_c/body.h"
#include <string.h>

void write_conditional(Body *body, const char *condition, const char *action) {
    /* GCC rereads the file for the indentation of each `if` without braces, which in a long one takes minutes. */
    const char *line = FORMAT(body->is_piece ? "if (%s) { %s }" : "if (%s) %s", condition, action);
    if (fits_line(body->out, line)) {
        write_line(body->out, "%s", line);
        return;
    }
    write_open(body->out, "if (%s)", condition);
    write_line(body->out, "%s", action);
    write_close(body->out, "}");
}

void write_attempt(Body *body, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *call = arena_vprintf(body->emitter->arena, format, args);
    va_end(args);
    if (body->is_last_attempt) {
        write_line(body->out, "return %s;", call);
    } else {
        write_conditional(body, FORMAT("!%s", call), "return false;");
    }
}

/* ---- The rules' own lines ---- */

static Span line_around(Span span) {
    const Source *source = span.source;
    int low = 0, high = source->line_starts.count;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        *(source->line_starts.items[middle] <= span.start ? &low : &high) = middle;
    }
    return (Span){source, source->line_starts.items[low],
                  high < source->line_starts.count ? source->line_starts.items[high] : source->size};
}

static bool is_on_line(Span line, Span span) {
    return span.source == line.source && span.start >= line.start && span.start < line.end;
}

/* The comment above the function cites its first line, which is worth quoting only for a formula, and only once. */
static bool needs_quote(const Body *body, Span span) {
    const IrFunction *function = body->function->source;
    if (!span.source || is_on_line(body->quoted, span)) return false;
    return !is_on_line(line_around(span), function->span) || (function->kind == RULEC_FORMULA && !body->quoted.source);
}

/* Gives the number of the line, after its file if that is not the function's own. */
static void quote_line(Body *body, Span span) {
    enum { WIDEST_LINE = 104, SHORTEST_QUOTE = 50 };
    if (!needs_quote(body, span)) return;
    Arena *arena = body->emitter->arena;
    body->quoted = line_around(span);
    rulec_place place = ir_place(body->emitter->program, span);
    const char *file = span.source == body->function->source->span.source ? "" : FORMAT("%s:", place.file);
    Span start = {span.source, body->quoted.start,
                  (uint32_t)least(body->quoted.end, body->quoted.start + 4 * WIDEST_LINE)};
    const char *text = span_text(arena, start);
    int length = (int)strlen(text),
        room = (int)greatest(WIDEST_LINE - 4 * body->out->depth - (int)strlen(file), SHORTEST_QUOTE);
    while (length > 0 && text[length - 1] == ' ') length--;
    bool is_cut = length > room;
    if (is_cut) length = room;
    while (is_cut && (text[length] & 0xc0) == 0x80) length--;
    const char *quote = FORMAT("%s%d: %.*s%s", file, place.line, length, text, is_cut ? "..." : "");
    write_line(body->out, "/* %s */", comment_text(arena, quote));
}

/* ---- Assignments and calls ---- */

void write_assignment(Body *body, const Expr *place, const char *value) {
    Local *local = place->kind == IR_VARIABLE ? local_of(body, place->variable) : NULL;
    if (!local || !local->is_undeclared) {
        write_line(body->out, "%s = %s;", c_unreduced(body, place), value);
        return;
    }
    local->is_undeclared = false;
    write_line(body->out, "%s %s = %s;", c_type(body->emitter, place->variable->type), local->name, value);
}

void write_loop_variable(Body *body, Variable *variable, const char *value) {
    if (local_of(body, variable)->is_undeclared) name_local(body, variable);
    write_assignment(body, code_read(body->emitter->arena, variable), value);
}

static void write_copy(Body *body, Span span, const char *address, const Expr *value) {
    const char *at = place_of(body, span), *type = c_description(body->emitter, value->type);
    write_attempt(body, "rulec_copy(%s, %s, %s, %s, %s)", context_of(body), at, type, address, c_address(body, value));
}

static void write_store(Body *body, const Stmt *stmt) {
    const Expr *place = stmt->place, *value = stmt->operands.items[0];
    bool adds = is_sum(value) && same_expr(value->operands[0], place);
    if (type_owns_items(place->type)) {
        write_copy(body, stmt->span, c_address(body, place), value);
    } else if (changes_set(value) && same_expr(value->operands[0], place)) {
        write_line(body->out, "%s;", c_set_change(body, value, c_address(body, place)));
    } else if (adds) {
        const char *total = c_value(body, place), *term = c_value(body, value->operands[1]);
        bool is_negative = is_constant(value->operands[1]) && *term == '-';
        write_line(body->out, "%s %c= %s;", total, (value->kind == IR_ADD) != is_negative ? '+' : '-',
                   term + is_negative);
    } else if (!write_list_copy(body, place, value)) {
        const char *text = is_unreduced(body, place) ? c_unreduced(body, value) : c_value(body, value);
        bool is_literal = (value->kind == IR_MAKE || value->kind == IR_SOME || is_constant(value)) && *text == '(';
        bool declares = place->kind == IR_VARIABLE && local_of(body, place->variable)->is_undeclared;
        /* In a declaration, a compound literal needs no cast. */
        write_assignment(body, place, is_literal && declares ? strchr(text, '{') : text);
    }
}

static void write_call(Body *body, const Stmt *stmt) {
    const Function *callee = stmt->callee;
    const Type *type = callee->source->result;
    if (callee->can_fail) {
        const char *result = NULL;
        if (type)
            result = stmt->place ? address_of(body->emitter, c_unreduced(body, stmt->place))
                                 : FORMAT("&(%s){0}", c_type(body->emitter, type));
        write_attempt(body, "%s", c_call(body, callee, stmt->operands.items, result));
    } else if (stmt->place) {
        write_assignment(body, stmt->place, c_call(body, callee, stmt->operands.items, NULL));
    } else {
        write_line(body->out, "%s;", c_call(body, callee, stmt->operands.items, NULL));
    }
}

static bool is_result(const Body *body, const Expr *value) {
    return value->kind == IR_VARIABLE && local_of(body, value->variable)->is_result;
}

/* Whether a statement is a `return` with nothing left to do. */
static bool only_succeeds(const Body *body, const Stmt *stmt) {
    if (stmt->kind != IR_RETURN || !body->function->can_fail || body->marks_scratch || body->batch) return false;
    const Expr *value = stmt->operands.count > 0 ? stmt->operands.items[0] : NULL;
    return !value || is_result(body, value);
}

static void write_return(Body *body, const Stmt *stmt) {
    const Expr *value = stmt->operands.count > 0 ? stmt->operands.items[0] : NULL;
    bool can_fail = body->function->can_fail;
    if (value && type_owns_items(value->type)) {
        write_copy(body, stmt->span, "result", value);
    } else if (value && can_fail && !is_result(body, value)) {
        write_line(body->out, "*result = %s;", c_value(body, value));
    }
    write_batch_end(body);
    write_release(body);
    if (value && !can_fail) {
        write_line(body->out, "return %s;", c_value(body, value));
    } else {
        write_line(body->out, can_fail ? "return true;" : "return;");
    }
}

/* ---- Steps ---- */

static void write_step(Body *body, const Stmt *stmt) {
    const char *steps = c_value(body, stmt->operands.items[0]);
    if (body->variant == VARIANT_FAST) {
        write_attempt(body, "rulec_spend_steps(%s, %s)", run_of(body), steps);
    } else {
        write_attempt(body, "rulec_count_steps(%s, %s, %s)", context_of(body), place_of(body, stmt->span), steps);
    }
}

/* ---- Messages and choices ---- */

/* `{&type, &value}` for each operand from `first` up to `end`. */
static const char *values_between(Body *body, const Stmt *stmt, int first, int end) {
    Buffer text = {.arena = body->emitter->arena};
    for (int i = first; i < end; i++) {
        const Expr *value = stmt->operands.items[i];
        const char *type = c_description(body->emitter, value->type);
        if (stmt->origin->operands.items[i]->shows_name) type = FORMAT("rulec_name_type(%s, &(rulec_type){0})", type);
        add_item(&text, "{%s, %s}", type, c_address(body, value));
    }
    return buffer_text(&text);
}

static const char *values_of(Body *body, const Stmt *stmt) {
    return values_between(body, stmt, 0, stmt->operands.count);
}

static const char *event_name(rulec_event_kind kind) {
    switch (kind) {
    case RULEC_EVENT_ENTER: return "ENTER";
    case RULEC_EVENT_LEAVE: return "LEAVE";
    case RULEC_EVENT_DIE: return "DIE";
    case RULEC_EVENT_ROLL: return "ROLL";
    case RULEC_EVENT_ADD: return "ADD";
    case RULEC_EVENT_MULTIPLY: return "MULTIPLY";
    case RULEC_EVENT_AT_LEAST: return "AT_LEAST";
    case RULEC_EVENT_AT_MOST: return "AT_MOST";
    case RULEC_EVENT_IGNORE: return "IGNORE";
    case RULEC_EVENT_ROW: return "ROW";
    case RULEC_EVENT_ROUND: return "ROUND";
    case RULEC_EVENT_SET: return "SET";
    case RULEC_EVENT_NOTE: return "NOTE";
    case RULEC_EVENT_CHOICE: return "CHOICE";
    case RULEC_EVENT_CALL: return "CALL";
    case RULEC_EVENT_FACES: return "FACES";
    }
    return NULL;
}

static void write_trace(Body *body, const Stmt *stmt) {
    const char *at = place_of(body, stmt->span);
    const char *text = c_text(body->emitter, stmt->origin->text), *values = values_of(body, stmt);
    write_line(body->out, "RULEC_TRACE%s(%s, %s, RULEC_EVENT_%s, %s%s%s);", *values ? "" : "_TEXT", context_of(body),
               at, event_name(stmt->origin->event), text, *values ? ", " : "", values);
}

static const char *status_name(rulec_status status) {
    switch (status) {
    case RULEC_OK: return "OK";
    case RULEC_REFUSED: return "REFUSED";
    case RULEC_BAD_ARGUMENT: return "BAD_ARGUMENT";
    case RULEC_OUT_OF_RANGE: return "OUT_OF_RANGE";
    case RULEC_DIVISION_BY_ZERO: return "DIVISION_BY_ZERO";
    case RULEC_LIST_FULL: return "LIST_FULL";
    case RULEC_TOO_MANY_STEPS: return "TOO_MANY_STEPS";
    case RULEC_BAD_DICE: return "BAD_DICE";
    case RULEC_BAD_CHOICE: return "BAD_CHOICE";
    case RULEC_NO_MEMORY: return "NO_MEMORY";
    case RULEC_ENDLESS: return "ENDLESS";
    case RULEC_STOPPED: return "STOPPED";
    }
    return NULL;
}

static void write_fault(Body *body, const Stmt *stmt) {
    if (body->variant == VARIANT_FAST) {
        write_line(body->out, "return false;");
        return;
    }
    const char *start =
        FORMAT("%s, %s, RULEC_%s", fault_of(body), place_of(body, stmt->span), status_name(stmt->origin->status));
    const char *text = c_text(body->emitter, stmt->origin->text);
    if (!strpbrk(stmt->origin->text, "{}")) {
        write_line(body->out, "return rulec_fault_text(%s, %s);", start, text);
        return;
    }
    const char *values = stmt->operands.count > 0 ? FORMAT("RULEC_VALUES(%s)", values_of(body, stmt)) : "NULL, 0";
    write_line(body->out, "rulec_fault_message(%s, %s, %s, %s);", start, layout_name(body->emitter), text, values);
    write_line(body->out, "return false;");
}

static void write_choice(Body *body, const Stmt *stmt) {
    const Expr *options = stmt->operands.items[0], *standing = stmt->operands.items[1];
    const char *type = c_description(body->emitter, options->type->item), *items = c_items(body, options);
    bool by_place = stmt->origin->by_place;
    const char *count = c_count(body, options);
    const char *offer = FORMAT("%s, %s, %s, %s", type, items, count, by_place ? "NULL" : c_address(body, standing));
    const char *answer = address_of(body->emitter, c_unreduced(body, stmt->place));
    if (body->variant == VARIANT_FAST) {
        write_attempt(body, "rulec_take_default(%s, %s, %s)", context_of(body), offer, answer);
        return;
    }
    const char *values = new_local(body, "values"), *at = place_of(body, stmt->span), *chooser = "{NULL, NULL}";
    int end = stmt->operands.count - stmt->origin->has_chooser;
    const char *holes = values_between(body, stmt, 2, end);
    if (stmt->origin->has_chooser) chooser = values_between(body, stmt, end, end + 1);
    write_line(body->out, "rulec_value %s[] = {%s%s{NULL, NULL}};", values, holes, *holes ? ", " : "");
    offer = FORMAT("&(rulec_offer){%s, %s, %d, %s, %s, %s}", c_text(body->emitter, stmt->origin->text), values, end - 2,
                   offer, chooser, stmt->origin->is_secret ? "true" : "false");
    const char *context = context_of(body);
    if (by_place) {
        write_attempt(body, "rulec_ask_place(%s, %s, %s, %s, %s)", context, at, offer, c_value(body, standing), answer);
    } else {
        write_attempt(body, "rulec_ask(%s, %s, %s, %s, %s)", context, at, layout_name(body->emitter), offer, answer);
    }
}

static void write_situation(Body *body, const Stmt *stmt) {
    const char *values = stmt->operands.count ? FORMAT("RULEC_VALUES(%s)", values_of(body, stmt)) : "NULL, 0";
    write_line(body->out, "RULEC_SITUATION(%s, %d, %s);", context_of(body), stmt->origin->mark, values);
}

/* ---- Control flow ---- */

/* The `if` that is the whole of a block, and so can follow an `else`. */
static const Stmt *sole_if(const Body *body, Block block) {
    const Stmt *stmt = block.count == 1 ? block.items[0] : NULL;
    return stmt && stmt->kind == IR_IF && body->declared_by[stmt->start].count == 0 ? stmt : NULL;
}

/* An `if` with one simple statement, which needs no braces if it comes to one line. */
static void write_short_if(Body *body, const char *condition, Block block) {
    Writer *out = body->out, inner = {.text.arena = out->text.arena, .depth = out->depth + 1};
    body->out = &inner;
    write_block(body, block);
    body->out = out;
    const char *text = buffer_text(&inner.text), *line = text + strspn(text, " ");
    size_t length = strcspn(line, "\n");
    if (length > 0 && line[length + 1] == '\0' && strncmp(line, "if ", 3) != 0) {
        write_conditional(body, condition, arena_text(out->text.arena, line, length));
        return;
    }
    write_open(out, "if (%s)", condition);
    write_all(out, &inner);
    write_close(out, "}");
}

/* An `else` is needless if it only sets to zero a variable that was just declared so. */
static bool needs_else(const Body *body, const Stmt *stmt) {
    const Stmt *sole = stmt->otherwise.count == 1 ? stmt->otherwise.items[0] : NULL;
    if (!sole || sole->kind != IR_ASSIGN) return stmt->otherwise.count > 0;
    return sole->place->type->kind == RULEC_ENUM || !is_value(sole->operands.items[0], 0) ||
           !starts_as_zero(body, stmt, sole->place);
}

static void write_if(Body *body, const Stmt *stmt) {
    if (write_eager_push(body, stmt)) return;
    if (stmt->is_reroll && !body->batch) {
        write_reroll(body, stmt);
        return;
    }
    const char *condition = c_value(body, stmt->operands.items[0]);
    bool gives_up = stmt->body.count == 1 && stmt->body.items[0]->kind == IR_FAULT && body->variant == VARIANT_FAST;
    if (gives_up || stmt->is_likely) condition = FORMAT("RULEC_%sLIKELY(%s)", gives_up ? "UN" : "", condition);
    if (stmt->otherwise.count == 0 && stmt->end == stmt->start + 1) {
        write_short_if(body, condition, stmt->body);
        return;
    }
    write_open(body->out, "if (%s)", condition);
    write_block(body, stmt->body);
    for (const Stmt *next; (next = sole_if(body, stmt->otherwise)); stmt = next) {
        body->out->depth--;
        write_open(body->out, "} else if (%s)", c_value(body, next->operands.items[0]));
        write_block(body, next->body);
    }
    if (needs_else(body, stmt)) {
        body->out->depth--;
        write_open(body->out, "} else");
        write_block(body, stmt->otherwise);
    }
    write_close(body->out, "}");
}

static void write_while(Body *body, const Stmt *stmt) {
    Block rest = stmt->body;
    const Stmt *test = rest.count > 0 ? sole_if(body, (Block){rest.items, 1, 0}) : NULL;
    if (test && is_guard(test, IR_BREAK)) {
        write_open(body->out, "while (%s)", c_value(body, code_not(body->emitter->arena, test->operands.items[0])));
        rest = (Block){rest.items + 1, rest.count - 1, 0};
    } else if (rest.count > 0 && rest.items[rest.count - 1]->kind == IR_BREAK && !block_has(rest, IR_CONTINUE)) {
        write_open(body->out, "do");
        write_block(body, (Block){rest.items, rest.count - 1, 0});
        write_close(body->out, "} while (false);");
        return;
    } else {
        write_open(body->out, "for (;;)");
    }
    write_block(body, rest);
    write_close(body->out, "}");
}

static void write_lap(Body *body, const Stmt *loop, int outer_names) {
    local_of(body, loop->variable)->is_undeclared = false;
    write_block(body, loop->body);
    write_close(body->out, "}");
    release_names(&body->scope, outer_names);
}

static void write_for(Body *body, const Stmt *stmt) {
    const Expr *bound = stmt->operands.items[1];
    Local *counter = local_of(body, stmt->variable);
    /* A counter must be able to pass the last value. */
    bool is_narrow =
        bound->range.high < INT32_MAX && stmt->variable->type->kind == RULEC_INT && !is_wide(stmt->variable->type);
    bool counts_itself = is_narrow && counter->is_undeclared;
    int outer_names = body->scope.taken.count;
    if (!is_narrow && stmt->variable->reads == 0 && is_value(stmt->operands.items[0], 1) && !is_wide(bound->type)) {
        const char *left = new_local(body, "left");
        write_open(body->out, "for (int32_t %s = %s; %s > 0; %s--)", left, c_value(body, bound), left, left);
        write_lap(body, stmt, outer_names);
        return;
    }
    if (counts_itself) name_local(body, stmt->variable);
    const char *name = counts_itself ? counter->name : new_local(body, "counter");
    const char *start = FORMAT("%s = %s", name, c_value(body, stmt->operands.items[0])), *last = c_term(body, bound);
    if (!is_plain_read(bound) || is_changed_between(bound, stmt->start, stmt->end)) {
        const char *kept = new_local(body, FORMAT("last_%s", name));
        start = FORMAT("%s, %s = %s", start, kept, last);
        last = kept;
    }
    write_open(body->out, "for (int%d_t %s; %s <= %s; %s++)", counts_itself ? 32 : 64, start, name, last, name);
    if (!counts_itself && stmt->variable->reads > 0)
        write_loop_variable(body, stmt->variable, FORMAT("(%s)%s", c_type(body->emitter, stmt->variable->type), name));
    write_lap(body, stmt, outer_names);
}

static void write_statement(Body *body, const Stmt *stmt) {
    switch (stmt->kind) {
    case IR_ASSIGN: write_store(body, stmt); break;
    case OPT_TRY: write_try(body, stmt); break;
    case OPT_REPORT: write_report(body, stmt); break;
    case IR_CALL: write_call(body, stmt); break;
    case IR_RETURN: write_return(body, stmt); break;
    case IR_ROLL:
    case IR_DIE: write_roll(body, stmt); break;
    case OPT_STEP: write_step(body, stmt); break;
    case IR_TRACE: write_trace(body, stmt); break;
    case IR_SITUATION: write_situation(body, stmt); break;
    case IR_FAULT: write_fault(body, stmt); break;
    case IR_CHOOSE: write_choice(body, stmt); break;
    case IR_IF: write_if(body, stmt); break;
    case OPT_LOOP: write_while(body, stmt); break;
    case IR_FOR: write_for(body, stmt); break;
    case IR_BREAK: write_line(body->out, "break;"); break;
    case IR_CONTINUE: write_line(body->out, "continue;"); break;
    case IR_NEIGHBOURS:
    case IR_LINE:
    case IR_RING:
    case IR_WITHIN:
    case IR_BOARD_HEXES: write_hex_list(body, stmt); break;
    case IR_PATH:
    case IR_PATH_COST:
    case IR_REACH: write_search(body, stmt); break;
    case OPT_OFFER: write_offer(body, stmt); break;
    case IR_CLEAR: write_clear(body, stmt); break;
    case IR_PUSH:
    case IR_APPEND: write_append(body, stmt); break;
    case IR_SORT: write_sort(body, stmt); break;
    case OPT_SORT_DOWN: write_sort_down(body, stmt); break;
    case OPT_TRUNCATE:
    case OPT_REMOVE:
    case OPT_REMOVE_LEAST: write_removal(body, stmt); break;
    /* The optimiser leaves none of these. */
    case IR_WHILE:
    case IR_POOL:
    case IR_DRAW:
    case IR_MARK:
    case IR_FACES:
    case IR_CHOICES:
    case IR_EXPECT:
    case IR_REFUSED:
    case IR_MEAN: break;
    }
}

/* Whether all that is written for a statement is one call that may fail. */
static bool is_one_attempt(const Body *body, const Stmt *stmt) {
    if (stmt->kind == OPT_TRY) return expr_operation(stmt->operands.items[0]->kind).family != FAMILY_BOARD;
    bool is_call = stmt->kind == IR_CALL || stmt->kind == IR_CHOOSE || stmt->kind == IR_ROLL;
    return is_call && stmt_can_fail(stmt, body->variant);
}

void write_block(Body *body, Block block) {
    int outer_names = body->scope.taken.count, outer_aliases = body->aliases.count;
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];
        quote_line(body, stmt->span);
        write_declarations(body, stmt);
        write_aliases(body, stmt, block.items[block.count - 1]->end);
        bool is_last = i + 1 < block.count && is_one_attempt(body, stmt) && only_succeeds(body, block.items[i + 1]);
        body->is_last_attempt = is_last;
        if (stmt->batched_sides > 0) write_batch_start(body, stmt);
        write_statement(body, stmt);
        if (stmt->batched_sides > 0) {
            write_batch_end(body);
            body->batch = NULL;
        }
        body->is_last_attempt = false;
        if (is_last) break;
    }
    release_names(&body->scope, outer_names);
    body->aliases.count = outer_aliases;
}
