/* optimise.c: the order of the passes. */
#include "compiler/optimise/passes.h"

typedef void PassFunction(Optimiser *optimiser);

static void run(Optimiser *optimiser, PassFunction *pass) {
    find_usage(optimiser);
    pass(optimiser);
}

static void run_with_ranges(Optimiser *optimiser, PassFunction *pass) {
    run(optimiser, find_ranges);
    pass(optimiser);
}

/* Clears up what another pass leaves behind. */
static void tidy(Optimiser *optimiser) {
    run(optimiser, fold_temporaries);
    run_with_ranges(optimiser, simplify);
    run(optimiser, fold_temporaries);
}

/* Runs a pass that can be left out. Statements that the ranges showed to be dead are gone before it starts. */
static void improve(Optimiser *optimiser, Pass which, PassFunction *pass) {
    if (optimiser->skipped & which) return;
    run_with_ranges(optimiser, simplify);
    run(optimiser, find_ranges);
    run(optimiser, pass);
}

/* The nodes of a function, with those of all that it calls. */
static int64_t weigh(const Function *function) {
    int64_t weight = block_size(function->body);
    FOR_EACH(stmt, function->statements) {
        if ((*stmt)->kind == IR_CALL) weight = least(weight + (*stmt)->callee->weight, INT32_MAX);
    }
    return weight;
}

static bool has_lists(const Function *function) {
    FOR_EACH(variable, function->variables) {
        if (type_is_list((*variable)->type)) return true;
    }
    return false;
}

/* One list is often made from another, so each round may leave a pattern that the next can take. */
static void spare_lists(Optimiser *optimiser) {
    for (int round = 0; round < 2 && has_lists(optimiser->function); round++) {
        improve(optimiser, PASS_LISTS, trim_loops);
        improve(optimiser, PASS_LOOPS, join_loops);
        improve(optimiser, PASS_IN_PLACE, edit_in_place);
        improve(optimiser, PASS_LISTS, make_views);
        tidy(optimiser);
    }
}

/* What is done before the function may itself be inlined. */
static void prepare(Optimiser *optimiser) {
    import_function(optimiser);
    if (optimiser->variant == VARIANT_FAST && !(optimiser->skipped & PASS_INLINE)) run(optimiser, inline_calls);
    tidy(optimiser);
    run(optimiser, drop_repeated_checks);
    tidy(optimiser);
    if (optimiser->variant == VARIANT_FAST) spare_lists(optimiser);
    find_usage(optimiser);
    optimiser->function->weight = weigh(optimiser->function);
}

static void finish_plain(Optimiser *optimiser) {
    run(optimiser, convert_branches);
    tidy(optimiser);
    improve(optimiser, PASS_LISTS, place_lists);
    run(optimiser, shorten_statements);
}

static void finish_fast(Optimiser *optimiser) {
    improve(optimiser, PASS_SEARCHES, read_entered_cells);
    improve(optimiser, PASS_LISTS, fuse_lists);
    improve(optimiser, PASS_LISTS, use_known_sizes);
    tidy(optimiser);
    improve(optimiser, PASS_LISTS, fill_lists);
    improve(optimiser, PASS_LOOPS, join_loops);
    improve(optimiser, PASS_REMOVALS, merge_removals);
    improve(optimiser, PASS_UNROLL, unroll_loops);
    improve(optimiser, PASS_STEPS, gather_steps);
    run(optimiser, fold_calls);
    tidy(optimiser);
    /* Each conversion may leave a statement that the next can take. */
    for (int round = 0; round < 3; round++) {
        improve(optimiser, 0, convert_branches);
        tidy(optimiser);
        tidy(optimiser);
    }
    improve(optimiser, PASS_HOIST, hoist_invariants);
    tidy(optimiser);
    improve(optimiser, PASS_LOOPS, work_before_loops);
    improve(optimiser, PASS_SELECTS, make_selects_eager);
    improve(optimiser, PASS_IN_PLACE, borrow_items);
    improve(optimiser, PASS_TABULATE, tabulate_expressions);
    improve(optimiser, PASS_LISTS, place_lists);
    improve(optimiser, PASS_SEARCHES, choose_search_methods);
    run(optimiser, shorten_statements);
    run(optimiser, fold_dice);
    if (!(optimiser->skipped & PASS_BATCHES)) run_with_ranges(optimiser, batch_dice);
    if (!(optimiser->skipped & PASS_SELECTS)) run_with_ranges(optimiser, mark_rerolls);
}

/* Finds what the emitter and the callers need to know of the final code. */
static void conclude(Optimiser *optimiser) {
    Function *function = optimiser->function;
    run(optimiser, find_ranges);
    run(optimiser, split_function);
    FOR_EACH(piece, function->pieces) {
        optimiser->function = *piece;
        run(optimiser, find_effects);
    }
    optimiser->function = function;
    run(optimiser, find_effects);
}

Function *optimise(Workspace *workspace, const IrProgram *program, Variant variant, unsigned skipped_passes) {
    int count = program->functions.count;
    Function *functions = NEW_ARRAY(workspace->arena, Function, count);
    Optimiser optimiser = {workspace, workspace->arena, variant, skipped_passes, .functions = functions};
    for (int i = 0; i < count; i++) {
        optimiser.function = &functions[i];
        functions[i].source = program->functions.items[i];
        prepare(&optimiser);
    }
    for (int i = 0; i < count; i++) {
        optimiser.function = &functions[i];
        (variant == VARIANT_FAST ? finish_fast : finish_plain)(&optimiser);
        conclude(&optimiser);
    }
    return functions;
}
