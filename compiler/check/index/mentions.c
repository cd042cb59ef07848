/* mentions.c: notes each name whose meaning the checker has settled. */
#include "compiler/check/index/index.h"

#include <string.h>

static Index *index_of(const Checker *checker) { return checker->options->index; }

static Mention *add_mention(const Checker *checker, Mention mention) {
    PUSH(checker->arena, index_of(checker)->mentions, mention);
    return last_mention(index_of(checker));
}

static Span first_declared(const Symbol *symbol) {
    while (symbol->replaced) symbol = symbol->replaced;
    return symbol->decls.items[0]->name.span;
}

void mention_symbol(Checker *checker, Name name, const Symbol *symbol) {
    if (!index_of(checker)) return;
    Name declared = symbol->decls.items[0]->name;
    add_mention(checker, (Mention){MENTION_SYMBOL, name.span, declared.text, declared.span, first_declared(symbol),
                                   symbol, .is_base = strcmp(name.text, declared.text) != 0});
}

void mention_label(Checker *checker, Name name, const Type *names, int place) {
    if (!index_of(checker)) return;
    bool is_tag = names == checker->program->tag_type;
    const Symbol *owner = is_tag ? checker->tags.items[place] : owner_of(checker, names);
    Mention *mention = add_mention(checker, (Mention){MENTION_LABEL, name.span, names->labels[place], .symbol = owner,
                                                      .type = names, .place = place});
    if (!owner) return;
    mention->definition =
        is_tag ? owner->decls.items[0]->name.span : meaning_of(checker, owner)->roster->names.items[place].span;
    mention->origin = is_tag ? first_declared(owner) : mention->definition;
}

/* Its declaration is found later, by the address of its name. */
void mention_field(Checker *checker, Name name, const Field *field) {
    if (index_of(checker)) add_mention(checker, (Mention){MENTION_FIELD, name.span, field->name, .type = field->type});
}

/* The checker makes up variables too, under spans that hold other words. Only those that were written count. */
void mention_variable(const Body *body, Name name, const Binding *binding) {
    if (!index_of(body->checker) || body->is_second_reading || !name.span.source) return;
    const char *written = name.span.source->text + name.span.start;
    size_t length = name.span.end - name.span.start;
    bool is_as_written = length == strlen(name.text) && memcmp(written, name.text, length) == 0;
    if (!is_as_written && strcmp(label_fold(body->arena, arena_text(body->arena, written, length)),
                                 label_fold(body->arena, name.text)) != 0)
        return;
    add_mention(body->checker, (Mention){MENTION_VARIABLE, name.span, binding->name, binding->span, binding->span,
                                         .type = binding->variable ? binding->variable->type : NULL});
}

void mention_builtin(Checker *checker, Name name) {
    if (index_of(checker)) add_mention(checker, (Mention){MENTION_BUILTIN, name.span, .name = name.text});
}
