/* flow.c: turns branches and jumps into guards, and joins the variables of their paths with selects.
 *
 * A select at the end of a long arm would keep the old value of a variable beside each new one, and square the
 * states. So where an arm rolls more than once, the value from the other is masked for the states that take this one.
 */
#include "toolkit/solver/translate/translator.h"

enum { LONG_ARM = 2 }; /* In draws. */

const rulec_type *variable_type(const Translator *translator, int32_t index) {
    const CodeFunction *function = translator->frame->function;
    const rulec_type *const *types = translator->builder.solver->program->types;
    if (index < function->variable_count) return types[function->variables[index].type];
    if (index == function->variable_count + HIDDEN_TURN) return rulec_int_type();
    bool is_result = index == function->variable_count + HIDDEN_RESULT;
    return is_result ? types[function->result] : type_of_flags();
}

/* A variable that only one side has written is read only by states from that side. */
static void select_variables(Translator *translator, Node *condition, Variables then, Variables otherwise) {
    Builder *builder = &translator->builder;
    for (int32_t i = 0; (i = variables_next_change(then, otherwise, i)) >= 0; i++) {
        const Value *value = variable_get(then, i), *other = variable_get(otherwise, i);
        if (other) value = value_select(builder, variable_type(translator, i), condition, value, other);
        variable_set(builder->solver, otherwise, i, value);
    }
}

static void mask_variables(Translator *translator, Node *condition, Variables variables, Variables others) {
    Builder *builder = &translator->builder;
    for (int32_t i = 0; (i = variables_next_change(variables, others, i)) >= 0; i++) {
        const Value *masked = value_masked(builder, condition, variable_get(variables, i), variable_get(others, i));
        variable_set(builder->solver, variables, i, masked);
    }
}

/* ---- Branches ---- */

static void enter_arm(Builder *builder, const Branch *branch, Node *condition) {
    builder->guard = build_op(builder, OP_AND, branch->guard, condition);
    build_assume(builder, condition, true);
}

Branch branch_then(Translator *translator, Scalar condition) {
    Builder *builder = &translator->builder;
    Branch branch = {.condition = scalar_refined(builder, condition).node,
                     .guard = builder->guard,
                     .facts = builder->old_facts.count,
                     .escapes = translator->escapes,
                     .draws = builder->draws};
    if (branch.condition->op == OP_CONSTANT) {
        translator->is_reachable = branch.condition->detail;
    } else {
        branch.before = variables_copy(translator->builder.solver, translator->frame->variables);
        enter_arm(builder, &branch, branch.condition);
    }
    return branch;
}

void branch_else(Translator *translator, Branch *branch) {
    Builder *builder = &translator->builder;
    branch->then = (Jump){builder->guard, translator->frame->variables, builder->draws};
    branch->then_is_reachable = translator->is_reachable;
    translator->is_reachable = !node_is(branch->condition, 1);
    if (branch->condition->op == OP_CONSTANT) return;

    build_forget(builder, branch->facts);
    Node *opposite = build_not(builder, branch->condition);
    if (builder->draws - branch->draws >= LONG_ARM) {
        mask_variables(translator, opposite, branch->before, branch->then.variables);
    }
    translator->frame->variables = branch->before;
    enter_arm(builder, branch, opposite);
}

void branch_end(Translator *translator, Branch *branch) {
    Builder *builder = &translator->builder;
    Frame *frame = translator->frame;
    if (branch->condition->op == OP_CONSTANT) {
        if (branch->condition->detail) translator->is_reachable = branch->then_is_reachable;
        return;
    }
    if (branch->then_is_reachable) {
        build_forget(builder, branch->facts);
        if (translator->is_reachable) {
            if (builder->draws - branch->then.draws >= LONG_ARM) {
                mask_variables(translator, branch->condition, branch->then.variables, frame->variables);
            }
            select_variables(translator, branch->condition, branch->then.variables, frame->variables);
            builder->guard = build_op(builder, OP_OR, branch->then.guard, builder->guard);
        } else {
            frame->variables = branch->then.variables;
            builder->guard = branch->then.guard;
            build_assume(builder, branch->condition, true);
        }
        translator->is_reachable = true;
    }
    /* States that faulted, or left a loop, are no longer there to be kept out. */
    if (translator->escapes == branch->escapes) builder->guard = branch->guard;
}

/* ---- Jumps ---- */

Scope flow_scope_start(Translator *translator) {
    Builder *builder = &translator->builder;
    Scope scope = {.guard = builder->guard,
                   .outer_guard = builder->outer_guard,
                   .facts = builder->old_facts.count,
                   .escapes = translator->escapes};
    if (builder->solver->is_for_trials) {
        builder->outer_guard = build_guard(builder);
        builder->guard = build_constant(builder, true);
    }
    return scope;
}

static void jump(Translator *translator, Scope *scope) {
    Builder *builder = &translator->builder;
    Jump jump = {builder->guard, variables_copy(translator->builder.solver, translator->frame->variables),
                 builder->draws};
    ADD_TO(builder->solver, scope->jumps, jump);
    translator->escapes++;
    translator->is_reachable = false;
}

static void rejoin(Translator *translator, Scope *scope) {
    Builder *builder = &translator->builder;
    if (translator->is_reachable) jump(translator, scope);
    Jump *first = scope->jumps.items, *last = first + scope->jumps.count - 1;
    if (first != last) build_forget(builder, scope->facts);
    if (last->draws - first->draws >= LONG_ARM) {
        mask_variables(translator, first->guard, first->variables, last->variables);
    }
    Node *guard = first->guard;
    for (const Jump *next = first + 1; next <= last; next++) {
        select_variables(translator, next->guard, next->variables, first->variables);
        guard = build_op(builder, OP_OR, guard, next->guard);
    }
    translator->frame->variables = first->variables;
    translator->is_reachable = true;
    translator->escapes -= scope->jumps.count;
    builder->guard = translator->escapes == scope->escapes ? scope->guard : guard;
}

void flow_scope_end(Translator *translator, Scope *scope) {
    Builder *builder = &translator->builder;
    if (scope->jumps.count) rejoin(translator, scope);
    if (!builder->solver->is_for_trials) return;
    builder->outer_guard = scope->outer_guard;
    builder->guard =
        translator->escapes == scope->escapes ? scope->guard : build_op(builder, OP_AND, scope->guard, builder->guard);
}

/* Its results are added once the loop's shape is known. */
static void leave_loop(Translator *translator, Loop *loop) {
    Builder *builder = &translator->builder;
    Node *guard = build_guard(builder), *exit = build_step(builder, OP_EXIT, NULL, &guard, 1);
    Jump jump = {exit, variables_copy(translator->builder.solver, translator->frame->variables), builder->draws};
    ADD_TO(builder->solver, loop->exits, jump);
    translator->is_reachable = false;
}

void flow_break(Translator *translator) {
    Loop *loop = translator->frame->loop;
    if (!loop->is_unrolled) {
        leave_loop(translator, loop);
        return;
    }
    *hidden_variable(translator->frame, HIDDEN_RUNNING) = value_int(&translator->builder, false);
    jump(translator, &loop->iteration);
}

void flow_continue(Translator *translator) { jump(translator, &translator->frame->loop->iteration); }

void flow_return(Translator *translator) {
    Frame *frame = translator->frame;
    Loop *loop = frame->loop;
    while (loop && loop->is_unrolled) loop = loop->outer;
    if (loop) {
        *hidden_variable(frame, HIDDEN_RETURNED) = value_int(&translator->builder, true);
        leave_loop(translator, loop);
        return;
    }
    Builder *builder = &translator->builder;
    for (loop = frame->loop; loop && builder->solver->is_for_trials; loop = loop->outer)
        builder->guard = build_op(builder, OP_AND, loop->iteration.guard, builder->guard);
    jump(translator, &frame->scope);
    if (translator->builder.solver->failed) return;
    Variables kept = frame->scope.jumps.items[frame->scope.jumps.count - 1].variables;
    variables_forget(translator->builder.solver, kept, frame->function->parameter_count);
}
