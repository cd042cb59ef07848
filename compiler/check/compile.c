#include "compiler/check/compile.h"

#include "compiler/check/declarations/declarations.h"
#include "compiler/check/index/index.h"
#include "compiler/check/modifiers/modifiers.h"
#include "compiler/check/statements/statements.h"
#include <inttypes.h>
#include <string.h>

/* Of the files' bytes but not their paths, so that it is the same wherever they lie. */
static const char *hash_rules(const Workspace *workspace, const CompileOptions *options) {
    uint64_t hash = 0;
    FOR_EACH(file, workspace->files) hash = hash_bytes(hash, (*file)->bytes, (*file)->size + 1);
    FOR_EACH(set, options->set) hash = hash_bytes(hash, *set, strlen(*set) + 1);
    FOR_EACH(asked, options->asked) hash = hash_bytes(hash, asked->expression, strlen(asked->expression) + 1);
    if (options->expression) hash = hash_bytes(hash, options->expression, strlen(options->expression));
    return arena_printf(workspace->arena, "%016" PRIx64, hash);
}

static void check_symbol(Checker *checker, const Symbol *symbol) {
    const AstDecl *decl = symbol->decls.items[0];
    switch (symbol->kind) {
    case DECL_TAG: break;
    case DECL_TRACK:
    case DECL_ENUM:
    case DECL_RECORD:
    case DECL_UNIT: check_declared_type(checker, symbol); break;
    case DECL_CONST: constant_of(checker, symbol, decl->name.span); break;
    default: function_of(checker, symbol, decl->name.span);
    }
}

/* Whether a file has examples, and otherwise only constants that no other file reads. */
static bool serves_only_examples(const Checker *checker, const Source *file) {
    FOR_EACH(symbol, checker->rules->symbols) {
        bool is_private = (*symbol)->kind == DECL_CONST && !meaning_of(checker, *symbol)->is_used;
        if (!is_private && (*symbol)->decls.items[0]->name.span.source == file) return false;
    }
    FOR_EACH(example, checker->rules->examples)
        if ((*example)->name.span.source == file) return true;
    return false;
}

/* The records that a file of examples names for itself are no part of the game's charts, or of its C. */
static void list_constants(Checker *checker) {
    const Source *file = NULL;
    bool is_for_examples = false;
    FOR_EACH(symbol, checker->rules->symbols) {
        const AstDecl *decl = (*symbol)->decls.items[0];
        const IrExpr *value = (*symbol)->kind == DECL_CONST ? meaning_of(checker, *symbol)->value : NULL;
        if (!value) continue;
        if (decl->name.span.source != file) {
            file = decl->name.span.source;
            is_for_examples = serves_only_examples(checker, file);
        }
        if (is_for_examples && value->type->kind == RULEC_RECORD) continue;
        PUSH(checker->arena, checker->program->constants,
             (IrConstant){(*symbol)->name, decl->doc, decl->name.span, value->type, value->value});
    }
}

/* A tag's lines are checked as part of the modifiers that they join. */
static void check_at_cursor(Checker *checker) {
    Declarations all = all_declarations(checker, checker->arena);
    FOR_EACH(each, all) {
        if (each->decl != cursor_of(checker)->decl) continue;
        if (each->symbol)
            check_symbol(checker, each->symbol);
        else
            check_example(checker, each->decl);
        if (each->decl->kind != DECL_TAG) continue;
        FOR_EACH(line, each->decl->lines) {
            const Symbol *modifier = map_get(&checker->rules->functions, (*line)->modifier.text);
            if (modifier) check_symbol(checker, modifier);
        }
    }
}

static void check_all(Checker *checker) {
    const CompileOptions *options = checker->options;
    FOR_EACH(symbol, checker->rules->symbols) check_symbol(checker, *symbol);
    list_constants(checker);
    check_players(checker);
    warn_of_unused_tags(checker);
    report_unused_sets(checker);
    if (options->examples)
        FOR_EACH(example, checker->rules->examples) check_example(checker, *example);
    if (options->expression) check_bare_expression(checker, options->expression);
    check_asked(checker);
}

Compiled compile(Workspace *workspace, const CompileOptions *options) {
    static const char *const unknown_label[] = {"anything"};
    Arena *arena = workspace->arena;
    const Rules *rules = rules_load(workspace, options->path, options->with.items, options->with.count);
    IrProgram *program = NEW(arena, IrProgram);
    *program = (IrProgram){.name = rules->name.text, .doc = rules->doc, .path = options->path, .layout = rules->layout};
    program->patience = workspace->patience;
    Checker checker = {
        .workspace = workspace,
        .arena = arena,
        .diags = workspace->diags,
        .options = options,
        .rules = rules,
        .program = program,
        .meanings = NEW_ARRAY(arena, Meaning, rules->symbol_count),
        .unknown = type_enum(arena, "anything", unknown_label, 1),
        .names_missing = rules->labels_missing,
        .set_used = NEW_ARRAY(arena, bool, options->set.count),
    };

    name_labels(&checker);
    gather_tag_lines(&checker);
    (cursor_of(&checker) ? check_at_cursor : check_all)(&checker);
    if (options->index) options->index->checker = checker;

    if (workspace->diags->error_count || cursor_of(&checker)) return (Compiled){0};
    program->hash = hash_rules(workspace, options);
    return (Compiled){rules, program};
}
