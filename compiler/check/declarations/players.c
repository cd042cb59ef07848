/* players.c: `players play` and `players see`, which say what a page offers. They change no result. */
#include "compiler/check/declarations/declarations.h"
#include "compiler/check/index/index.h"
#include <string.h>

static bool is_about_one_unit(const IrFunction *function) {
    if (function->parameter_count != 1 || function->kind == RULEC_RESOLVER) return false;
    return type_is_unit(function->variables.items[0]->type) && !function->rolls && !function->chooses;
}

static IrFunction *named_function(Checker *checker, Name name) {
    const Symbol *symbol = map_get(&checker->rules->functions, name.text);
    if (!symbol) {
        Nearest nearest = {.wanted = name.text};
        offer_symbols(checker, &checker->rules->functions, &nearest);
        report_unknown(checker, name, "resolver, formula, modifier or table", &nearest);
        return NULL;
    }
    mention_symbol(checker, name, symbol);
    return meaning_of(checker, symbol)->function;
}

static void check_players_line(Checker *checker, const AstDecl *decl, int *count) {
    bool plays = strcmp(decl->name.text, "play") == 0;
    if (!plays && strcmp(decl->name.text, "see") != 0) {
        diag_hint(diag_error(checker->diags, decl->name.span, "`players` goes on with `play` or `see`"),
                  "write `players play battle, duel`, or `players see health_left`");
        return;
    }
    FOR_EACH(name, decl->labels) {
        IrFunction *function = named_function(checker, *name);
        if (!function) continue;
        int *place = plays ? &function->played : &function->seen;
        if (!*place) *place = ++*count;
        if (plays || is_about_one_unit(function)) continue;
        diag_hint(diag_error(checker->diags, name->span, "`%s` cannot be shown on a unit's card", name->text),
                  "players see a formula that takes just a unit, and neither rolls nor chooses");
    }
}

void check_players(Checker *checker) {
    int count = 0;
    FOR_EACH(decl, checker->rules->players) check_players_line(checker, *decl, &count);
}
