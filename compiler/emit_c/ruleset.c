/* ruleset.c: the public functions that give data: labels, rows, defaults, constants, and the ruleset's description. */
#include "compiler/emit_c/emitter.h"

/* ---- Look-ups and constants ---- */

static void write_one_liner(Writer *out, const char *head, const char *value) {
    const char *line = arena_printf(out->text.arena, "%s { return %s; }", head, value);
    if (fits_line(out, line)) {
        write_line(out, "%s", line);
        return;
    }
    write_open(out, "%s", head);
    write_line(out, "return %s;", value);
    write_close(out, "}");
}

static void write_look_ups(Emitter *emitter, Writer *out, const Type *type, const Type *names) {
    const CType *c = define_type(emitter, type), *key = define_type(emitter, names);
    const char *described = c_description(emitter, names);
    write_gap(out);
    write_one_liner(out, TEXT(emitter, "const char *%s(%s value)", key->label, key->name),
                    TEXT(emitter, "rulec_label_of(%s, value)", described));
    write_one_liner(out, TEXT(emitter, "bool %s(const char *label, %s *value)", key->find, key->name),
                    TEXT(emitter, "rulec_look_up(&alphabet, %s, label, value)", described));
    if (!c->row) return;
    const char *head =
        TEXT(emitter, "const %s *%s(%s value)", c_type(emitter, type == names ? type->item : type), c->row, key->name);
    write_one_liner(out, head,
                    names->count > 0
                        ? TEXT(emitter, "value < %s ? &%s[value] : NULL", key->count, rows_array(emitter, type))
                        : "(void)value, NULL");
}

static void write_defaults(Emitter *emitter, Writer *out, const Type *type) {
    const CType *c = define_type(emitter, type);
    Buffer fields = {.arena = emitter->arena};
    for (int i = 0; i < type->count; i++) {
        const Field *field = &type->fields[i];
        if (field->initial)
            add_item(&fields, ".%s = %s", c->members[i], c_initializer(emitter, field->type, field->initial));
    }
    write_gap(out);
    write_open(out, "const %s *%s(void)", c->name, c->defaults);
    write_initializer(out, TEXT(emitter, "static const %s value", c->name), buffer_text(&fields));
    write_line(out, "return &value;");
    write_close(out, "}");
}

static void write_accessors(Emitter *emitter, Writer *out) {
    FOR_EACH(each, emitter->public_types) {
        const Type *type = *each;
        if (type->kind == RULEC_ENUM || type_is_unit(type))
            write_look_ups(emitter, out, type, type->kind == RULEC_ENUM ? type : type->key);
        if (define_type(emitter, type)->defaults) write_defaults(emitter, out, type);
    }
    write_gap(out);
    for (int i = 0; i < emitter->program->constants.count; i++) {
        const IrConstant *constant = &emitter->program->constants.items[i];
        if (is_scalar(constant->type)) continue;
        const char *head =
            TEXT(emitter, "const %s *%s(void)", c_type(emitter, constant->type), emitter->constant_names[i]);
        write_one_liner(
            out, head, TEXT(emitter, "&%s", constant_object(emitter, constant->type, constant->value, constant->name)));
    }
}

/* ---- The description ---- */

static void describe_entry(Emitter *emitter, Writer *out, const CEntry *c) {
    const rulec_entry *entry = c->entry;
    Buffer members = {.arena = emitter->arena};
    add_item(&members, "%s", c_text(emitter, entry->name));
    if (entry->doc) add_item(&members, ".doc = %s", c_text(emitter, entry->doc));
    add_item(&members, ".kind = RULEC_%s", upper_case(emitter->arena, kind_word(c->source)));
    add_item(&members, ".place = %s", place_initializer(emitter, entry->place));
    add_item(&members, ".frame = %s", c_description(emitter, entry->frame));
    add_item(&members, ".parameter_count = %d", entry->parameter_count);
    if (entry->rolls) add_item(&members, ".rolls = true");
    if (entry->chooses) add_item(&members, ".chooses = true");
    add_item(&members, ".call = %s", c->host_call);
    if (entry->board_count > 0)
        add_item(&members, ".boards = %s, .board_count = %d",
                 describe_fields(emitter, entry->name, entry->boards, entry->board_count, NULL), entry->board_count);
    if (entry->played) add_item(&members, ".played = %d", entry->played);
    if (entry->seen) add_item(&members, ".seen = %d", entry->seen);
    write_line(out, "{%s},", buffer_text(&members));
}

static void describe_entries(Emitter *emitter, Writer *out) {
    write_gap(out);
    write_open(out, "static const rulec_entry entries[%d] =", emitter->entries.count);
    FOR_EACH(entry, emitter->entries) describe_entry(emitter, out, entry);
    write_close(out, "};");
}

void write_ruleset(Emitter *emitter, Writer *out) {
    const IrProgram *program = emitter->program;
    write_accessors(emitter, out);
    if (emitter->entries.count > 0) describe_entries(emitter, out);
    write_gap(out);
    write_open(out, "const rulec_ruleset *%s_ruleset(void)", emitter->prefix);
    Buffer types = {.arena = emitter->arena}, members = {.arena = emitter->arena};
    FOR_EACH(type, program->types) add_item(&types, "%s", c_description(emitter, *type));
    if (types.length > 0) write_initializer(out, "static const rulec_type *const types[]", buffer_text(&types));
    add_item(&members, "%s", c_text(emitter, program->name));
    if (program->doc) add_item(&members, ".doc = %s", c_text(emitter, program->doc));
    add_item(&members, ".hash = %s_HASH, .layout = %s", emitter->capitals, layout_name(emitter));
    if (types.length > 0) add_item(&members, ".types = types, .type_count = %d", program->types.count);
    if (emitter->entries.count > 0) add_item(&members, ".entries = entries, .entry_count = %d", emitter->entries.count);
    add_item(&members, ".alphabet = &alphabet");
    write_initializer(out, "static const rulec_ruleset ruleset", buffer_text(&members));
    write_line(out, "return &ruleset;");
    write_close(out, "}");
}
