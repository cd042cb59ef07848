/* complete.c: adds the names that the checker has no need to look up, or gave up before, from the trees alone. */
#include "compiler/check/index/index.h"

#include "compiler/syntax/parts.h"
#include <string.h>

typedef struct {
    Index *index;
    Checker *checker;
    Map known;       /* The spans that the checker reported. */
    Map line_labels; /* Of all modifiers and tags, folded. */
    VECTOR(Name) ignored;
} Completion;

Declarations all_declarations(const Checker *checker, Arena *arena) {
    Declarations all = {0};
    FOR_EACH(standing, checker->rules->symbols) {
        for (const Symbol *symbol = *standing; symbol; symbol = symbol->replaced)
            FOR_EACH(decl, symbol->decls) PUSH(arena, all, (Declared){*decl, symbol});
    }
    FOR_EACH(example, checker->rules->examples) PUSH(arena, all, (Declared){*example, NULL});
    return all;
}

static bool is_reported(const Completion *completion, Name name) {
    return map_get_bytes(&completion->known, &name.span, sizeof name.span);
}

static bool try_symbol(Completion *completion, Name name, const Map *names) {
    const Symbol *symbol = name.text ? map_get(names, name.text) : NULL;
    if (symbol) mention_symbol(completion->checker, name, symbol);
    return symbol;
}

static bool try_label(Completion *completion, Name name, const Type *names) {
    int place = name.text && names ? type_label_index(names, label_fold(completion->checker->arena, name.text)) : -1;
    if (place >= 0) mention_label(completion->checker, name, names, place);
    return place >= 0;
}

/* With no type to go by, as in `dice` and `choices`, a label may be of any enum that has it. */
static void try_labels(Completion *completion, Name name) {
    Checker *checker = completion->checker;
    int holders = try_label(completion, name, checker->program->tag_type);
    FOR_EACH(owner, checker->labelled) holders += try_label(completion, name, meaning_of(checker, *owner)->names);
    for (int i = 0; holders > 1 && i < holders; i++)
        last_mention(completion->index)[-i].obstacle = "it could be a label of another type here";
}

static void try_field(Completion *completion, Name name, const Type *record) {
    int place = record && name.text ? type_field_index(record, name.text) : -1;
    if (place >= 0) mention_field(completion->checker, name, &record->fields[place]);
}

static void complete_call(Completion *completion, const AstExpr *call) {
    Checker *checker = completion->checker;
    Name name = call->left->name;
    const Symbol *function = map_get(&checker->rules->functions, name.text);
    const Symbol *called = function ? function : map_get(&checker->rules->types, name.text);
    if (!is_reported(completion, name)) {
        if (called) mention_symbol(checker, name, called);
        if (!called && find_builtin(name.text)) mention_builtin(checker, name);
        if (called || find_builtin(name.text))
            map_put_bytes(checker->arena, &completion->known, &name.span, sizeof name.span, call);
    }
    const Meaning *meaning = called ? meaning_of(checker, called) : &(Meaning){0};
    FOR_EACH(argument, call->arguments) {
        if (!is_reported(completion, argument->name))
            try_field(completion, argument->name, meaning->function ? meaning->function->frame : meaning->type);
    }
}

static void complete_expr(Completion *completion, const AstExpr *expr) {
    const Rules *rules = completion->checker->rules;
    if (expr->kind == AST_CALL && expr->left->kind == AST_NAME) complete_call(completion, expr);
    if (expr->kind != AST_NAME || is_reported(completion, expr->name)) return;
    if (try_symbol(completion, expr->name, &rules->constants)) return;
    if (!try_symbol(completion, expr->name, &rules->types)) try_labels(completion, expr->name);
}

/* Scripted faces and choices are kept as text, and matched with labels only as the example runs. */
static void complete_script(Completion *completion, const AstStmt *statement) {
    FOR_EACH(value, statement->values) {
        AstParts parts = parts_of_expr(completion->checker->arena, *value);
        FOR_EACH(each, parts.expressions) {
            const AstExpr *expr = *each;
            bool is_label = expr->kind == AST_TEXT || expr->kind == AST_FIELD || expr->kind == AST_NAME;
            if (!is_label || is_reported(completion, expr->name)) continue;
            if (expr->kind == AST_FIELD && expr->left->kind == AST_NAME) {
                const Symbol *owner = map_get(&completion->checker->rules->types, expr->left->name.text);
                if (owner) try_label(completion, expr->name, meaning_of(completion->checker, owner)->names);
            } else if (expr->kind == AST_TEXT || map_get(&completion->checker->rules->constants, expr->name.text)) {
                try_labels(completion, expr->name);
                map_put_bytes(completion->checker->arena, &completion->known, &expr->name.span, sizeof(Span), expr);
            }
        }
    }
}

static void complete_line(Completion *completion, const AstDecl *block, const AstLine *line) {
    Checker *checker = completion->checker;
    if (line->label.text)
        map_put(checker->arena, &completion->line_labels, label_fold(checker->arena, line->label.text), line);
    if (line->ignored.text) PUSH(checker->arena, completion->ignored, line->ignored);
    if (!try_symbol(completion, line->modifier, &checker->rules->functions)) return;
    const IrFunction *modifier = meaning_of(checker, last_mention(completion->index)->symbol)->function;
    if (modifier) try_field(completion, block->on, modifier->frame);
}

static void complete_heading(Completion *completion, const AstDecl *decl, const Symbol *symbol) {
    Checker *checker = completion->checker;
    const Meaning *meaning = meaning_of(checker, symbol);
    if (symbol->kind == DECL_TAG)
        try_label(completion, decl->name, checker->program->tag_type);
    else
        mention_symbol(checker, decl->name, symbol);
    if (decl->broken) return;
    FOR_EACH(label, decl->labels) try_label(completion, *label, meaning->names);
    try_label(completion, decl->neighbour, meaning->names);
    FOR_EACH(key, decl->keys) {
        if (meaning->type) try_field(completion, *key, symbol->kind == DECL_ENUM ? meaning->type->item : meaning->type);
    }
    FOR_EACH(field, decl->fields) mention_field(checker, field->name, &(Field){.name = field->name.text});
}

static void complete_decl(Completion *completion, Declared declared) {
    const Rules *rules = completion->checker->rules;
    if (declared.symbol) complete_heading(completion, declared.decl, declared.symbol);
    AstParts parts = parts_of_decl(completion->checker->arena, declared.decl);
    FOR_EACH(type, parts.types) {
        if (!is_reported(completion, (*type)->name)) try_symbol(completion, (*type)->name, &rules->types);
    }
    FOR_EACH(line, parts.lines) complete_line(completion, declared.decl, *line);
    FOR_EACH(statement, parts.statements) complete_script(completion, *statement);
    FOR_EACH(expr, parts.expressions) complete_expr(completion, *expr);
}

/* The lines of a tag have its name for their label. */
static void complete_ignored(Completion *completion) {
    Checker *checker = completion->checker;
    FOR_EACH(name, completion->ignored) {
        if (try_label(completion, *name, checker->program->tag_type) &&
            map_get(&completion->line_labels, label_fold(checker->arena, name->text)))
            last_mention(completion->index)->obstacle = "a line of a modifier has the same label";
    }
}

/* A field, a parameter and each variable that stands for one all share the text of their name. */
static void link_fields(Index *index, Declarations all) {
    typedef struct {
        const AstField *field;
        const Symbol *owner;
    } Written;
    Arena *arena = index->checker.arena;
    Map fields = {0};
    FOR_EACH(each, all) {
        FOR_EACH(field, each->decl->fields) {
            Written *written = arena_copy(arena, &(Written){field, each->symbol}, sizeof *written);
            map_put_bytes(arena, &fields, &field->name.text, sizeof field->name.text, written);
        }
    }
    FOR_EACH(mention, index->mentions) {
        if (mention->kind != MENTION_FIELD && mention->kind != MENTION_VARIABLE) continue;
        const Written *written = map_get_bytes(&fields, (const void *)&mention->name, sizeof mention->name);
        if (!written) continue;
        mention->field = written->field;
        mention->symbol = written->owner;
        mention->definition = mention->origin = written->field->name.span;
    }
}

Mentions index_mentions(Index *index) {
    if (index->is_complete) return index->mentions;
    index->is_complete = true;
    Completion completion = {index, .checker = &index->checker};
    FOR_EACH(mention, index->mentions)
        map_put_bytes(index->checker.arena, &completion.known, &mention->span, sizeof mention->span, index);
    Declarations all = all_declarations(&index->checker, index->checker.arena);
    FOR_EACH(each, all) complete_decl(&completion, *each);
    complete_ignored(&completion);
    mention_cells(index);
    link_fields(index, all);
    return index->mentions;
}
