#include "compiler/names/rules.h"

#include "compiler/base/label.h"
#include "compiler/names/hexes.h"
#include "compiler/names/load.h"
#include <string.h>

typedef struct {
    Arena *arena;
    Diags *diags;
    Rules *rules;
    int layer;
    const AstDecl *hexes; /* The line that set the layout, if it is in this layer. */
} Binder;

const char *decl_word(AstDeclKind kind) {
    static const char *const words[] = {
        [DECL_RULESET] = "ruleset", [DECL_USE] = "use",           [DECL_HEXES] = "hexes",
        [DECL_CONST] = "const",     [DECL_TRACK] = "track",       [DECL_ENUM] = "enum",
        [DECL_RECORD] = "record",   [DECL_UNIT] = "unit",         [DECL_TABLE] = "table",
        [DECL_GRID] = "grid",       [DECL_FORMULA] = "formula",   [DECL_MODIFIER] = "modifier",
        [DECL_TAG] = "tag",         [DECL_RESOLVER] = "resolver", [DECL_PLAYERS] = "players",
        [DECL_EXAMPLE] = "example",
    };
    return words[kind];
}

static Map *names_for(Rules *rules, AstDeclKind kind) {
    switch (kind) {
    case DECL_CONST: return &rules->constants;
    case DECL_TAG: return &rules->tags;
    case DECL_TRACK:
    case DECL_ENUM:
    case DECL_RECORD:
    case DECL_UNIT: return &rules->types;
    default: return &rules->functions;
    }
}

static const char *key_of(Binder *binder, const AstDecl *decl) {
    return decl->kind == DECL_TAG ? label_fold(binder->arena, decl->name.text) : decl->name.text;
}

static Symbol *find(Binder *binder, const AstDecl *decl) {
    return map_get(names_for(binder->rules, decl->kind), key_of(binder, decl));
}

static void add_decl(Binder *binder, Symbol *symbol, const AstDecl *decl) {
    PUSH(binder->arena, symbol->decls, decl);
    symbol->broken |= decl->broken;
}

static void declare(Binder *binder, const AstDecl *decl) {
    Symbol *symbol = find(binder, decl);
    if (symbol && decl->kind != DECL_TAG) {
        symbol->broken = true;
        if (decl->broken || symbol->decls.items[0]->broken) return;
        Diag *diag = diag_error(binder->diags, decl->name.span, "`%s` is declared twice", decl->name.text);
        if (symbol->layer < binder->layer)
            diag_hint(diag, "to replace it, write `override %s %s`", decl_word(decl->kind), decl->name.text);
        else
            diag_hint(diag, "give one of them another name");
        diag_note(diag, symbol->decls.items[0]->name.span, "it was first declared here");
        return;
    }
    if (!symbol) {
        symbol = NEW(binder->arena, Symbol);
        *symbol = (Symbol){binder->rules->symbol_count++, decl->name.text, decl->kind, .layer = binder->layer};
        map_put(binder->arena, names_for(binder->rules, decl->kind), key_of(binder, decl), symbol);
        PUSH(binder->arena, binder->rules->symbols, symbol);
    }
    add_decl(binder, symbol, decl);
}

/* What an `extend` or `override` changes, or NULL after an error. */
static Symbol *find_changed(Binder *binder, const AstDecl *decl, const char *verb) {
    Symbol *symbol = find(binder, decl);
    if (symbol || decl->broken || binder->rules->incomplete) return symbol;
    Diag *diag = diag_error(binder->diags, decl->name.span, "there is no %s named `%s` to %s", decl_word(decl->kind),
                            decl->name.text, verb);
    Nearest nearest = {.wanted = decl->name.text};
    FOR_EACH(other, binder->rules->symbols) {
        if (names_for(binder->rules, (*other)->kind) == names_for(binder->rules, decl->kind))
            nearest_offer(&nearest, (*other)->name);
    }
    if (!nearest_hint(&nearest, diag)) diag_hint(diag, "to declare a new one, leave out `%s`", verb);
    return NULL;
}

/* The symbol keeps its place, and what it was moves to `replaced`. */
static void override(Binder *binder, const AstDecl *decl) {
    Symbol *symbol = find_changed(binder, decl, "override");
    if (!symbol) {
        declare(binder, decl);
        return;
    }
    const AstDecl *earlier = symbol->decls.items[0];
    if (symbol->layer == binder->layer && earlier->mode == DECL_OVERRIDE) {
        Diag *diag = diag_error(binder->diags, decl->name.span, "`%s` is overridden twice", decl->name.text);
        diag_note(diag, earlier->name.span, "it was first overridden here");
        return;
    }
    Symbol *replaced = arena_copy(binder->arena, symbol, sizeof *symbol);
    replaced->index = binder->rules->symbol_count++;
    replaced->name = arena_printf(binder->arena, "%s.base", symbol->name);
    for (Symbol *older = replaced->replaced; older; older = older->replaced)
        older->name = arena_printf(binder->arena, "%s.base", older->name);
    *symbol = (Symbol){symbol->index, symbol->name, decl->kind, .replaced = replaced, .layer = binder->layer};
    add_decl(binder, symbol, decl);

    /* An overridden tag loses the blocks of earlier layers, but keeps any others of this one. */
    if (decl->kind != DECL_TAG) return;
    FOR_EACH(block, replaced->decls) {
        if (replaced->layer < binder->layer && (*block)->span.source == decl->span.source &&
            (*block)->span.start > decl->span.start)
            add_decl(binder, symbol, *block);
    }
}

static bool is_table(AstDeclKind kind) { return kind == DECL_TABLE || kind == DECL_GRID; }

static void extend(Binder *binder, const AstDecl *decl) {
    Symbol *symbol = find_changed(binder, decl, "extend");
    if (!symbol) {
        binder->rules->labels_missing |= decl->kind == DECL_ENUM || decl->kind == DECL_UNIT;
        return;
    }
    AstDeclKind kind = symbol->kind;
    if (kind != decl->kind && !(is_table(kind) && is_table(decl->kind))) {
        Diag *diag = diag_error(binder->diags, decl->name.span, "`%s` was declared with `%s`, not `%s`", symbol->name,
                                decl_word(kind), decl_word(decl->kind));
        diag_hint(diag, "write `extend %s %s`, or replace it with `override`", decl_word(kind), symbol->name);
        symbol->broken = true;
    } else if (kind == DECL_CONST || kind == DECL_TRACK || kind == DECL_FORMULA || kind == DECL_RESOLVER) {
        Diag *diag = diag_error(binder->diags, decl->name.span, "a %s cannot be extended", decl_word(kind));
        diag_hint(diag, "replace it with `override %s %s`", decl_word(kind), symbol->name);
    } else {
        add_decl(binder, symbol, decl);
    }
}

static void set_layout(Binder *binder, const AstDecl *decl) {
    rulec_layout layout = RULEC_ODD_R;
    if (!layout_declared(binder->diags, decl, &layout)) {
        binder->rules->incomplete = true; /* No hex's name can be judged. */
        return;
    }
    if (binder->hexes && binder->rules->layout != layout) {
        Diag *diag = diag_error(binder->diags, decl->name.span, "a ruleset has only one layout of hexes");
        diag_note(diag, binder->hexes->name.span, "another is given here");
    }
    binder->rules->layout = layout;
    binder->hexes = decl;
}

/* The lines add up, but an `override` drops the earlier ones of its kind. */
static void tell_players(Binder *binder, const AstDecl *decl) {
    AstDecls kept = {0};
    FOR_EACH(line, binder->rules->players) {
        if (decl->mode != DECL_OVERRIDE || strcmp((*line)->name.text, decl->name.text) != 0)
            PUSH(binder->arena, kept, *line);
    }
    PUSH(binder->arena, kept, decl);
    binder->rules->players = kept;
}

/* Declarations may come in any order, so a layer's new names are taken first, and then its changes. */
static void bind_layer(Binder *binder, const Layer *layer) {
    static const AstDeclMode order[] = {DECL_PLAIN, DECL_OVERRIDE, DECL_EXTEND};
    static void (*const actions[])(Binder *, const AstDecl *) = {declare, override, extend};
    for (int pass = 0; pass < COUNT_OF(order); pass++) {
        FOR_EACH(item, layer->decls) {
            const AstDecl *decl = *item;
            if (decl->mode != order[pass]) continue;
            if (layer->is_base) PUSH(binder->arena, binder->rules->inherited, decl);
            if (decl->kind == DECL_HEXES) {
                if (!decl->broken) set_layout(binder, decl);
            } else if (decl->kind == DECL_PLAYERS) {
                if (!decl->broken) tell_players(binder, decl);
            } else if (decl->kind == DECL_EXAMPLE) {
                if (!decl->broken && !layer->is_base) PUSH(binder->arena, binder->rules->examples, decl);
            } else {
                actions[pass](binder, decl);
            }
        }
    }
    binder->layer++;
    binder->hexes = NULL;
}

static void list_tag_blocks(Binder *binder, const Layers *layers) {
    Map standing = {0};
    FOR_EACH(symbol, binder->rules->symbols) {
        if ((*symbol)->kind != DECL_TAG) continue;
        FOR_EACH(block, (*symbol)->decls) map_put_bytes(binder->arena, &standing, block, sizeof *block, *block);
    }
    FOR_EACH(layer, layers->layers) {
        FOR_EACH(decl, layer->decls) {
            if (map_get_bytes(&standing, decl, sizeof *decl)) PUSH(binder->arena, binder->rules->tag_blocks, *decl);
        }
    }
}

const Rules *rules_load(Workspace *workspace, const char *path, const char *const *with, int with_count) {
    Layers layers = layers_load(workspace, path, with, with_count);
    Rules *rules = NEW(workspace->arena, Rules);
    rules->incomplete = layers.incomplete;
    rules->name = layers.heading ? layers.heading->name : (Name){.text = "rules"};
    rules->doc = layers.heading ? layers.heading->doc : NULL;

    Binder binder = {workspace->arena, workspace->diags, rules, .layer = 0};
    FOR_EACH(layer, layers.layers) bind_layer(&binder, layer);
    list_tag_blocks(&binder, &layers);
    return rules;
}
