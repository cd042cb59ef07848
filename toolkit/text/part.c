#include "toolkit/text/part.h"

#include "runtime/value.h"
#include "toolkit/text/label.h"
#include <string.h>

/* ---- Paths ---- */

static bool has_fields(const rulec_type *type) { return type->kind == RULEC_RECORD || type->kind == RULEC_HEX; }
static bool is_list(const rulec_type *type) { return type->kind == RULEC_LIST || type->kind == RULEC_BOUNDED; }

bool rulec_has_parts(const rulec_type *type) {
    if (type->kind == RULEC_OPTIONAL) type = type->item;
    return has_fields(type) || is_list(type) || type->kind == RULEC_PER;
}

static int32_t find_field(rulec_reader *reader, const rulec_type *type, rulec_slice name) {
    size_t length = rulec_slice_size(name);
    for (int32_t i = 0; i < type->count; i++) {
        if (strncmp(type->fields[i].name, name.start, length) == 0 && !type->fields[i].name[length]) return i;
    }
    Nearest nearest = {.wanted = length ? name.start : "", .length = length};
    for (int32_t i = 0; i < type->count; i++) {
        if (rulec_names_match(reader, name, type->fields[i].name)) return i;
        nearest_offer(&nearest, type->fields[i].name);
    }
    if (type->name)
        rulec_refuse(reader, "`%s` has no field `%t`", type->name, name);
    else
        rulec_refuse(reader, "no parameter is named `%t`", name);
    if (nearest.best) rulec_advise(reader, "did you mean `%s`?", nearest.best);
    for (int32_t i = 0; !nearest.best && i < type->count; i++) {
        size_t used = strlen(reader->hint);
        rulec_format(reader->hint + used, sizeof reader->hint - used, i ? ", `%s`" : "there are `%s`",
                     type->fields[i].name);
    }
    return -1;
}

/* The place of the part with this name, or -1. */
static int32_t find_step(rulec_reader *reader, const rulec_type *type, rulec_slice name) {
    int32_t place = 0;
    if (has_fields(type)) return rulec_noticed(reader, type, find_field(reader, type, name), name);
    if (type->kind == RULEC_PER) {
        place = rulec_find_label(reader, type->key, name);
        if (place < 0) rulec_refuse_label(reader, type->key, name);
        return place;
    }
    if (!is_list(type))
        rulec_refuse(reader, "a value of type `%s` has no part `%t`", type->name, name);
    else if (!rulec_read_int(reader, NULL, name, false, &place) || place < 1)
        rulec_refuse(reader, "`%t` is no place in a list, whose items are numbered from 1", name);
    else if (type->kind == RULEC_BOUNDED && place > type->count)
        rulec_refuse(reader, "a `%s` has no item %d", type->name, place);
    else
        return place - 1;
    return -1;
}

/* Takes off `name.`, `name` before a bracket, or `[name]`. */
static rulec_slice take_step(rulec_slice *text) {
    const char *closing = *text->start == '[' ? rulec_find(*text, ']') : NULL;
    const char *end = closing ? closing : text->start + (*text->start == '[');
    while (!closing && end < text->end && *end != '.' && *end != '[') end++;
    rulec_slice name = rulec_between(text->start + (closing != NULL), end);
    *text = rulec_between(end + (closing != NULL), text->end);
    if (rulec_slice_size(*text) > 1) rulec_take_prefix(text, ".");
    return name;
}

bool rulec_path_read(rulec_reader *reader, const rulec_type *type, rulec_slice text, rulec_path *path) {
    path->count = path->sure = 0;
    path->type = type;
    while (!rulec_is_empty(text)) {
        bool is_sure = path->sure == path->count && type->kind != RULEC_OPTIONAL && !is_list(type);
        if (type->kind == RULEC_OPTIONAL) type = type->item;
        if (path->count == RULEC_LONGEST_PATH)
            return rulec_refuse(reader, "this passes the limit of 32 parts of parts");
        int32_t place = find_step(reader, type, take_step(&text));
        if (place < 0) return false;
        path->type = type = has_fields(type) ? type->fields[place].type : type->item;
        path->steps[path->count++] = place;
        if (is_sure) path->sure = path->count;
    }
    return true;
}

int rulec_path_compare(const rulec_path *a, const rulec_path *b) {
    for (int32_t i = 0; i < a->count && i < b->count; i++) {
        if (a->steps[i] != b->steps[i]) return rulec_order(a->steps[i], b->steps[i]);
    }
    return rulec_order(a->count, b->count);
}

/* ---- Drafts ---- */

static rulec_draft inside(rulec_draft draft, const rulec_type *type, size_t offset) {
    rulec_draft part = {type, draft.value + offset, draft.given ? draft.given + offset : NULL, NULL};
    bool is_always_there = has_fields(draft.type) || draft.type->kind == RULEC_PER;
    if (draft.initial && is_always_there) part.initial = rulec_at(draft.initial, offset);
    return part;
}

rulec_draft rulec_draft_part(rulec_draft draft, int32_t place) {
    const rulec_type *type = draft.type;
    if (!has_fields(type))
        return inside(draft, type->item,
                      (type->kind == RULEC_PER ? 0 : type->offset) + (size_t)place * type->item->size);
    rulec_draft field = inside(draft, type->fields[place].type, type->fields[place].offset);
    if (!field.initial) field.initial = type->fields[place].initial;
    return field;
}

static bool is_untouched(rulec_draft draft) { return draft.given && !memchr(draft.given, 1, draft.type->size); }

void rulec_draft_mark(rulec_draft draft) {
    if (draft.given) memset(draft.given, 1, draft.type->size);
}

void rulec_draft_reset(rulec_draft draft) {
    if (draft.initial)
        memcpy(draft.value, draft.initial, draft.type->size);
    else
        memset(draft.value, 0, draft.type->size);
    if (draft.given) memset(draft.given, draft.initial != NULL, draft.type->size);
}

void rulec_draft_open(rulec_draft draft) {
    if (!has_fields(draft.type) || !is_untouched(draft)) return;
    for (int32_t i = 0; i < draft.type->count; i++) rulec_draft_reset(rulec_draft_part(draft, i));
}

static bool enter_optional(rulec_reader *reader, rulec_draft *draft, bool make) {
    bool *present = (bool *)draft->value;
    rulec_draft value = inside(*draft, draft->type->item, draft->type->offset);
    if (!*present) {
        if (!make || !draft->given) return rulec_refuse(reader, "`nothing` has no parts");
        *present = true;
        *draft->given = 1;
        rulec_draft_reset(value);
    }
    *draft = value;
    return true;
}

static bool enter_list(rulec_reader *reader, rulec_draft *draft, int32_t place, bool make) {
    const rulec_type *type = draft->type;
    int32_t count = rulec_count(type, draft->value);
    if (type->kind == RULEC_BOUNDED && place == count && make && draft->given) {
        *(int32_t *)draft->value = ++count;
        *draft->given = 1;
        rulec_draft_reset(rulec_draft_part(*draft, place));
    }
    if (place >= count) return rulec_refuse(reader, "there is no item %d, since the list has %d", place + 1, count);
    if (type->kind == RULEC_BOUNDED) {
        *draft = rulec_draft_part(*draft, place);
        return true;
    }
    /* The items may be a default's, which must not change. */
    rulec_list *list = (rulec_list *)(void *)draft->value;
    void *items = rulec_reader_memory(reader, (size_t)count, type->item->size);
    if (!items) return false;
    list->items = memcpy(items, list->items, (size_t)count * type->item->size);
    list->capacity = 0;
    *draft = (rulec_draft){type->item, rulec_item(type, list, place), NULL, NULL};
    return true;
}

bool rulec_draft_follow(rulec_reader *reader, rulec_draft *draft, const rulec_path *path, int32_t count, bool make) {
    for (int32_t i = 0; i < count; i++) {
        if (draft->type->kind == RULEC_OPTIONAL && !enter_optional(reader, draft, make)) return false;
        if (is_list(draft->type)) {
            if (!enter_list(reader, draft, path->steps[i], make)) return false;
            continue;
        }
        if (draft->type->kind == RULEC_RECORD && draft->type->key && draft->given && !*draft->given)
            return rulec_refuse(reader, "this is a part of a `%s`, but it is not said which", draft->type->name);
        rulec_draft_open(*draft);
        *draft = rulec_draft_part(*draft, path->steps[i]);
    }
    return true;
}

const rulec_type *rulec_draft_missing(rulec_draft draft, char *name, size_t size) {
    const rulec_type *type = draft.type;
    if (!draft.given || !memchr(draft.given, 0, type->size)) return NULL;
    if (is_untouched(draft)) return type;
    if (!rulec_has_parts(type) || type->kind == RULEC_LIST) return NULL;
    if (type->kind == RULEC_OPTIONAL)
        return *draft.value ? rulec_draft_missing(inside(draft, type->item, type->offset), name, size) : NULL;

    size_t used = strlen(name);
    int32_t count = has_fields(type) ? type->count : rulec_count(type, draft.value);
    for (int32_t i = 0; i < count; i++) {
        rulec_draft part = rulec_draft_part(draft, i);
        if (!memchr(part.given, 0, part.type->size)) continue;
        if (type->kind == RULEC_BOUNDED)
            rulec_format(name + used, size - used, ".%d", i + 1);
        else
            rulec_format(name + used, size - used, used ? ".%s" : "%s",
                         has_fields(type) ? type->fields[i].name : type->key->labels[i]);
        const rulec_type *missing = rulec_draft_missing(part, name, size);
        if (missing) return missing;
        name[used] = '\0';
    }
    return NULL;
}

bool rulec_draft_is_whole(rulec_reader *reader, rulec_draft draft) {
    char path[sizeof reader->message / 2] = "";
    if (draft.type->kind == RULEC_RECORD && draft.type->count == 0) return true;
    const rulec_type *missing = rulec_draft_missing(draft, path, sizeof path);
    if (missing && !*path && has_fields(missing)) {
        rulec_format(path, sizeof path, "%s", missing->fields[0].name);
        missing = missing->fields[0].type;
    }
    return !missing || rulec_refuse(reader, "`%s` needs a value, of type `%s`", path, missing->name);
}
