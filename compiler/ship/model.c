#include "compiler/ship/model.h"

#include "compiler/eval/eval.h"
#include "compiler/ship/naming.h"
#include "runtime/value.h"
#include "toolkit/exchange/words.h"
#include <string.h>

/* A method of Java holds 64 KB, which is too little to make many more constants. */
enum { MOST_NAMED_VALUES = 2000, WORDS_A_LINE = 20 };

typedef struct {
    const Type *type;
    Node *node;
    NameScope members;
} Named;

typedef struct {
    Arena *arena;
    const IrProgram *program;
    const Map *parts;
    NameScope top, type_names;
    Map nodes;            /* By the address of their types. */
    VECTOR(Named) named;  /* The enums and records, each after those that its values hold. */
    Node *types, *stock;  /* Lists. */
    bool has_one_scope;   /* Types, entries and constants lie side by side, and a field's name would hide a type. */
    bool has_stock_words; /* Only C needs them. */
} Model;

static Node *add_item(const Model *model, Node *list) {
    Node *item = NEW(model->arena, Node);
    node_set_number(model->arena, item, "number", list->items.count);
    PUSH(model->arena, list->items, item);
    return item;
}

static NameScope new_scope(const Model *model) { return (NameScope){model->arena, model->parts, .outer = NULL}; }

/* For the members of a class, none of which may have its name. */
static NameScope class_scope(const Model *model, const char *id) {
    NameScope scope = {model->arena, model->parts, .outer = model->has_one_scope ? &model->type_names : NULL};
    map_put(model->arena, &scope.taken, id, id);
    return scope;
}

/* ---- The stock: values that a binding fetches from the library by number ---- */

static void add_stock_words(const Model *model, Node *item, const Buffer *words) {
    const int32_t *word = (const void *)words->text;
    Buffer text = {.arena = model->arena};
    buffer_printf(&text, "%zu", words->length / sizeof *word);
    for (size_t i = 0; i < words->length / sizeof *word; i++)
        buffer_printf(&text, ",%s%d", (i + 1) % WORDS_A_LINE ? " " : "\n    ", word[i]);
    node_set_text(model->arena, item, "words", buffer_text(&text));
}

/* A list of `count` values that lie `stride` bytes apart; or with a stride of 0, one value. */
static void set_stock(const Model *model, Node *node, const char *key, const Type *type, const void *first,
                      size_t stride, int32_t count) {
    node_set_number(model->arena, node, key, model->stock->items.count);
    Node *item = add_item(model, model->stock);
    if (!model->has_stock_words) return;
    Buffer words = {.arena = model->arena};
    if (stride) rulec_put_word(&words, count);
    for (int32_t i = 0; i < count; i++) rulec_put_value(&words, type, rulec_nth(first, stride, i));
    add_stock_words(model, item, &words);
}

/* ---- Types ---- */

static const char *kind_of(const Model *model, const Type *type) {
    static const char *const kinds[] = {
        [RULEC_BOOL] = "bool", [RULEC_INT] = "int",      [RULEC_NUMBER] = "number", [RULEC_DICE] = "dice",
        [RULEC_HEX] = "hex",   [RULEC_ENUM] = "enum",    [RULEC_RECORD] = "record", [RULEC_SET] = "set",
        [RULEC_LIST] = "list", [RULEC_BOUNDED] = "list", [RULEC_PER] = "per",       [RULEC_OPTIONAL] = "optional",
        [RULEC_MAP] = "map",   [RULEC_EDGES] = "edges",  [RULEC_TEXT] = "text"};
    return type->kind == RULEC_SET && type->key == model->program->tag_type ? "tags" : kinds[type->kind];
}

static Node *type_node(Model *model, const Type *type);

static void add_valued_tags(Model *model, Node *node, const Type *set) {
    Arena *arena = model->arena;
    Node *valued = node_set_list(arena, node, "valued");
    node_set_flag(arena, node, "has_ints", set->key->slot_count > 0);
    node_set_flag(arena, node, "has_records", set->count > 0);
    for (int32_t tag = 0; tag < set->key->count; tag++) {
        const Field *instances = rulec_set_instances(set, tag);
        if (!instances && (!set->key->slots || set->key->slots[tag] < 0)) continue;
        Node *item = add_item(model, valued);
        node_set_number(arena, item, "tag", tag);
        node_set_text(arena, item, "name", instances ? instances->name : set->key->labels[tag]);
        node_set_flag(arena, item, "is_record", instances);
        node_set(arena, item, "type", type_node(model, instances ? instances->type->item : &type_int));
    }
}

/* The members of an enum or record come later, when every type has its name. */
static Node *type_node(Model *model, const Type *type) {
    Arena *arena = model->arena;
    Node *node = map_get_bytes(&model->nodes, &type, sizeof type);
    if (node) return node;
    map_put_bytes(arena, &model->nodes, &type, sizeof type, node = NEW(arena, Node));
    node_set_text(arena, node, "kind", kind_of(model, type));
    node_set(arena, node, "key", type->key && type->kind != RULEC_ENUM ? type_node(model, type->key) : NULL);
    if (type->kind != RULEC_ENUM && type->kind != RULEC_RECORD) {
        node_set(arena, node, "item", type->item ? type_node(model, type->item) : NULL);
        if (type->kind == RULEC_SET && type->key) add_valued_tags(model, node, type);
        return node;
    }
    for (int32_t i = 0; type->kind == RULEC_RECORD && i < type->count; i++) type_node(model, type->fields[i].type);
    const char *dot = strstr(type->name, ".name");
    const char *id =
        claim_name(&model->top, "type",
                   dot && !dot[strlen(".name")] ? arena_printf(arena, "%.*sName", (int)(dot - type->name), type->name)
                                                : type->name);
    map_put(arena, &model->type_names.taken, id, id);
    node_set_text(arena, node, "id", id);
    node_set_text(arena, node, "name", type->name);
    node_set_text(arena, node, "doc", type->doc);
    node_set_number(arena, node, "number", model->types->items.count);
    node_set_flag(arena, node, "is_enum", type->kind == RULEC_ENUM);
    PUSH(arena, model->types->items, node);
    PUSH(arena, model->named, (Named){type, node, class_scope(model, id)});
    return node;
}

static const Type *attributes_of(const Type *type) {
    return type->kind == RULEC_ENUM && type->rows ? type->item : NULL;
}

static void meet_types(Model *model, const rulec_ruleset *ruleset) {
    FOR_EACH(type, model->program->types) type_node(model, *type);
    for (const rulec_entry *entry = ruleset->entries; entry < ruleset->entries + ruleset->entry_count; entry++)
        for (int32_t i = 0; i < entry->frame->count; i++) type_node(model, entry->frame->fields[i].type);
    FOR_EACH(constant, model->program->constants) type_node(model, constant->type);
    for (int i = 0; i < model->named.count; i++) {
        const Type *attributes = attributes_of(model->named.items[i].type);
        for (int32_t j = 0; attributes && j < attributes->count; j++) type_node(model, attributes->fields[j].type);
    }
}

/* ---- Members ---- */

static Node *add_field(Model *model, Node *list, const Field *field, NameScope *scope, const char *role) {
    Arena *arena = model->arena;
    Node *node = add_item(model, list);
    node_set_text(arena, node, "name", field->name);
    node_set_text(arena, node, "id", claim_name(scope, role, field->name));
    node_set_text(arena, node, "doc", field->doc);
    node_set(arena, node, "type", type_node(model, field->type));
    return node;
}

static void set_setter(const Model *model, Node *node, const Field *field, NameScope *scope) {
    node_set_text(model->arena, node, "setter",
                  claim_name(scope, "setter", arena_printf(model->arena, "with %s", field->name)));
}

static Node *add_values(Model *model, Node *node, const char *key, const Type *names, NameScope *scope) {
    Arena *arena = model->arena;
    Node *values = node_set_list(arena, node, key);
    node_set_flag(arena, node, "is_large", names->count > MOST_NAMED_VALUES);
    for (int32_t i = 0; i < names->count; i++) {
        Node *value = add_item(model, values);
        node_set_text(arena, value, "id", claim_name(scope, key, names->labels[i]));
        node_set(arena, value, "owner", node);
        node_set_text(arena, value, "label", names->labels[i]);
        node_set_text(arena, value, "folded", strcmp(names->folded[i], names->labels[i]) ? names->folded[i] : NULL);
    }
    return values;
}

static void describe_enum(Model *model, const Named *named) {
    const Type *type = named->type, *record = attributes_of(type);
    NameScope scope = new_scope(model);
    add_values(model, named->node, "values", type, &scope);
    if (type->count > MOST_NAMED_VALUES)
        set_stock(model, named->node, "labels", &type_text, (const void *)type->labels, sizeof *type->labels,
                  type->count);
    scope.outer = &named->members;
    Node *attributes = node_set_list(model->arena, named->node, "attributes");
    for (int32_t i = 0; record && i < record->count; i++) {
        const Field *field = &record->fields[i];
        Node *node = add_field(model, attributes, field, &scope, "attribute");
        node_set(model->arena, node, "owner", named->node);
        set_stock(model, node, "stock", field->type, rulec_at(type->rows, field->offset), record->size, type->count);
    }
}

static void describe_record(Model *model, Named *named) {
    Arena *arena = model->arena;
    const Type *type = named->type;
    Node *fields = node_set_list(arena, named->node, "fields"), *needed = node_set_list(arena, named->node, "needed");
    NameScope parameters = new_scope(model);
    for (int32_t i = 0; i < type->count; i++) {
        const Field *field = &type->fields[i];
        Node *node = add_field(model, fields, field, &named->members, "field");
        node_set(arena, node, "owner", named->node);
        node_set_text(arena, node, "parameter", claim_name(&parameters, "parameter", field->name));
        node_set_flag(arena, node, "may_be_left", type->key ? i > 0 : field->initial != NULL);
        if (field->initial) set_stock(model, node, "default", field->type, field->initial, 0, 1);
        if (!field->initial) PUSH(arena, needed->items, node);
    }
    for (int32_t i = 0; i < type->count; i++)
        set_setter(model, fields->items.items[i], &type->fields[i], &named->members);
    if (!type->key) return;
    add_values(model, named->node, "rows", type->key, &named->members);
    set_stock(model, named->node, "roster", type, type->rows, type->size, type->rows ? type->key->count : 0);
}

/* ---- Entries and constants ---- */

static void add_parameters(Model *model, Node *node, const rulec_entry *entry) {
    Arena *arena = model->arena;
    Node *parameters = node_set_list(arena, node, "parameters"), *overloads = node_set_list(arena, node, "overloads");
    NameScope scope = new_scope(model), setters = new_scope(model);
    bool follows_default = false, has_gap = false;
    int32_t least = 0;
    for (int32_t i = 0; i < entry->parameter_count; i++) {
        const Field *field = &entry->frame->fields[i];
        Node *parameter = add_field(model, parameters, field, &scope, "parameter");
        set_setter(model, parameter, field, &setters);
        node_set_flag(arena, parameter, "may_be_left", field->initial);
        node_set_flag(arena, parameter, "is_first_gap", follows_default && !field->initial && !has_gap);
        has_gap |= follows_default && !field->initial;
        follows_default |= field->initial != NULL;
        if (!field->initial) least = i + 1;
    }
    for (int32_t count = least; count <= entry->parameter_count; count++) {
        Node *given = node_set_list(arena, add_item(model, overloads), "given");
        for (int32_t i = 0; i < count; i++) PUSH(arena, given->items, parameters->items.items[i]);
    }
}

static void describe_entry(Model *model, Node *node, const rulec_entry *entry) {
    Arena *arena = model->arena;
    node_set_text(arena, node, "name", entry->name);
    node_set_text(arena, node, "doc", entry->doc);
    node_set_text(arena, node, "call", claim_name(&model->top, "class", arena_printf(arena, "%s call", entry->name)));
    add_parameters(model, node, entry);

    const char *id = claim_name(&model->top, "class", arena_printf(arena, "%s outcome", entry->name));
    node_set_text(arena, node, "outcome", id);
    Node *fields = node_set_list(arena, node, "fields");
    NameScope scope = class_scope(model, id);
    if (entry->frame->count > entry->parameter_count)
        add_field(model, fields, &entry->frame->fields[entry->parameter_count], &scope, "outcome field");
    for (const Field *field = entry->frame->fields; field < entry->frame->fields + entry->parameter_count; field++)
        if (field->changes) add_field(model, fields, field, &scope, "outcome field");
}

Node *binding_model(Workspace *workspace, const IrProgram *program, const Map *parts) {
    Arena *arena = workspace->arena;
    const rulec_ruleset *ruleset = eval_ruleset(workspace, program);
    Node *root = NEW(arena, Node), *entries = node_set_list(arena, root, "entries");
    Model model = {arena, program, parts, .has_one_scope = map_get(parts, "one scope"),
                   .has_stock_words = map_get(parts, "stock words")};
    model.top = new_scope(&model);
    model.types = node_set_list(arena, root, "types");
    model.stock = node_set_list(arena, root, "stock");
    NameScope own = new_scope(&model), *values = model.has_one_scope ? &model.top : &own;
    node_set_text(arena, root, "name", program->name);
    node_set_text(arena, root, "doc", program->doc);

    /* Who claims a name first keeps it: entries, then types, and then what is made up for them. */
    for (int32_t i = 0; i < ruleset->entry_count; i++)
        node_set_text(arena, add_item(&model, entries), "id", claim_name(values, "entry", ruleset->entries[i].name));
    meet_types(&model, ruleset);
    FOR_EACH(named, model.named) {
        if (named->type->kind == RULEC_ENUM)
            describe_enum(&model, named);
        else
            describe_record(&model, named);
    }
    for (int32_t i = 0; i < ruleset->entry_count; i++)
        describe_entry(&model, entries->items.items[i], &ruleset->entries[i]);
    Node *constants = node_set_list(arena, root, "constants");
    own = new_scope(&model);
    FOR_EACH(constant, program->constants) {
        const Field field = {.name = constant->name, .type = constant->type, .doc = constant->doc};
        set_stock(&model, add_field(&model, constants, &field, values, "constant"), "stock", constant->type,
                  constant->value, 0, 1);
    }
    return root;
}
