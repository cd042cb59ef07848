#include "toolkit/service/watch.h"

#include "runtime/choice.h"
#include "runtime/value.h"
#include "toolkit/service/describe.h"
#include "toolkit/service/request.h"
#include "toolkit/service/show.h"
#include "toolkit/service/watched.h"
#include <string.h>

enum { MOST_WATCHED = INT32_MAX / RULEC_ORDINAL_LIMIT };

/* A piece as it lies in one variable. */
typedef struct {
    int32_t watched;
    const void *value;
    bool is_held; /* If it leaves the variable, it has left play. */
} Sighting;

/* One pass over one variable. */
typedef struct {
    rulec_watch *watch;
    bool is_argument; /* Of the entry itself. */
    bool has_figures;
    bool marks; /* The call has yet to start. */
} Look;

static Watched *watched_at(const rulec_watch *watch, int32_t place) {
    return WATCHED_ITEMS(Watched, watch->watched) + place;
}

static bool is_unit_type(const rulec_type *type) { return type->kind == RULEC_RECORD && type->key; }

static bool is_unit_list(const rulec_type *type) {
    if (type->kind != RULEC_LIST && type->kind != RULEC_BOUNDED) return false;
    return is_unit_type(type->item->kind == RULEC_OPTIONAL ? type->item->item : type->item);
}

/* A list of records holds none, since a unit in an order is only a mention. */
static bool holds_pieces(const rulec_type *type) {
    if (is_unit_type(type) || is_unit_list(type)) return true;
    for (int32_t i = 0; type->kind == RULEC_RECORD && i < type->count; i++)
        if (holds_pieces(type->fields[i].type)) return true;
    return (type->kind == RULEC_PER || type->kind == RULEC_OPTIONAL) && holds_pieces(type->item);
}

/* The piece whose mark a unit, or its name, bears; or -1. */
static int32_t marked_piece(const rulec_watch *watch, const rulec_type *type, const void *value) {
    if (type->kind == RULEC_OPTIONAL)
        return rulec_count(type, value) ? marked_piece(watch, type->item, rulec_items(type, value)) : -1;
    const int32_t *ordinal = rulec_ordinal(type, value);
    int32_t place = ordinal ? *ordinal / RULEC_ORDINAL_LIMIT - 1 : -1;
    return place < WATCHED_COUNT(Watched, watch->watched) ? place : -1;
}

/* ---- What has been seen ---- */

static int32_t add_watched(rulec_watch *watch, Watched watched) {
    int32_t place = WATCHED_COUNT(Watched, watch->watched);
    watched.change = -1;
    if (place < MOST_WATCHED) buffer_append(&watch->watched, &watched, sizeof watched);
    return place < WATCHED_COUNT(Watched, watch->watched) ? place : -1;
}

/* Between two notes, only the last change counts. */
static void note_change(rulec_watch *watch, int32_t place, const void *value) {
    Watched *watched = watched_at(watch, place);
    WatchedChange *changes = WATCHED_ITEMS(WatchedChange, watch->changes);
    if (watch->job->failed || value == watched->value) return;
    if (watched->change >= 0 && changes[watched->change].notes == watch->notes) {
        changes[watched->change].value = value;
    } else {
        watched->change = WATCHED_COUNT(WatchedChange, watch->changes);
        buffer_append(&watch->changes, &(WatchedChange){place, watch->notes, value, watched->value},
                      sizeof(WatchedChange));
    }
    watched->value = value;
}

static const char *kept_text(rulec_watch *watch, const char *text) {
    return arena_text(&watch->job->arena, text, strlen(text));
}

/* ---- Looking at a variable ---- */

static void see_figure(rulec_watch *watch, const char *name, const rulec_type *type, const void *value) {
    int32_t place = 0, count = WATCHED_COUNT(Watched, watch->watched);
    while (place < count && (watched_at(watch, place)->group || strcmp(watched_at(watch, place)->name, name) != 0))
        place++;
    if (place == count) place = add_watched(watch, (Watched){.name = kept_text(watch, name), .type = type});
    if (place < 0 || watched_at(watch, place)->type != type) return;
    watch->json.length = 0;
    rulec_say_json(&watch->json, type, value);
    const char *json = buffer_text(&watch->json), *last = watched_at(watch, place)->value;
    if (!last || strcmp(last, json) != 0) note_change(watch, place, kept_text(watch, json));
}

/* A unit that the rules made has no mark, so it is known by its group, its name and its order. */
static int32_t unmarked_piece(const Look *look, const char *group, const rulec_type *type, const void *unit) {
    rulec_watch *watch = look->watch;
    watch->json.length = 0;
    rulec_say_for_player(&watch->json, type, unit, true);
    const char *name = buffer_text(&watch->json);
    for (int32_t i = 0; !look->marks && i < WATCHED_COUNT(Watched, watch->watched); i++) {
        const Watched *piece = watched_at(watch, i);
        if (piece->group && !piece->is_marked && !piece->is_met && piece->type == type &&
            strcmp(piece->name, name) == 0 && strcmp(piece->group, group) == 0)
            return i;
    }
    int32_t *ordinal = look->marks ? rulec_ordinal(type, unit) : NULL;
    int32_t place = add_watched(
        watch, (Watched){kept_text(watch, name), kept_text(watch, group), type, .is_marked = ordinal != NULL});
    if (ordinal && place >= 0) *ordinal = *ordinal % RULEC_ORDINAL_LIMIT + (place + 1) * RULEC_ORDINAL_LIMIT;
    return place;
}

/* With no `group`, a unit that is no piece yet stays none. */
static void see_unit(const Look *look, const char *group, const rulec_type *type, const void *unit, bool is_listed) {
    rulec_watch *watch = look->watch;
    int32_t place = look->marks ? -1 : marked_piece(watch, type, unit);
    if (place < 0 || watched_at(watch, place)->is_met) place = group ? unmarked_piece(look, group, type, unit) : -1;
    if (place < 0) return;
    Watched *piece = watched_at(watch, place);
    Sighting sighting = {place, piece->prior, is_listed || look->is_argument};
    piece->is_met = true;
    if (!piece->prior || !rulec_equal(type, piece->prior, unit)) {
        bool is_known = piece->value && rulec_equal(type, piece->value, unit);
        sighting.value = is_known ? piece->value : arena_copy(&watch->job->arena, unit, type->size);
        buffer_append(&watch->moved, &sighting, sizeof sighting);
    }
    buffer_append(&watch->sightings, &sighting, sizeof sighting);
}

static void see_list(const Look *look, const rulec_type *type, const void *list) {
    const char *group = look->is_argument ? buffer_text(&look->watch->path) : NULL;
    for (int32_t i = 0; !group && i < rulec_count(type, list); i++) {
        int32_t known = marked_piece(look->watch, type->item, rulec_item(type, list, i));
        if (known >= 0) group = watched_at(look->watch, known)->group;
    }
    for (int32_t i = 0; i < rulec_count(type, list); i++) {
        const void *unit = rulec_unit_in(type->item, rulec_item(type, list, i));
        if (unit) see_unit(look, group, type->item->kind == RULEC_OPTIONAL ? type->item->item : type->item, unit, true);
    }
}

static void see_part(const Look *look, const char *name, const rulec_type *type, const void *value) {
    Buffer *path = &look->watch->path;
    size_t whole = path->length;
    bool is_alone = is_unit_type(type->kind == RULEC_OPTIONAL ? type->item : type);
    /* The lone units of a record make one group. */
    if (name && (!is_alone || !whole)) buffer_printf(path, "%s%s", whole ? "." : "", name);
    if (!holds_pieces(type)) {
        if (look->has_figures) see_figure(look->watch, buffer_text(path), type, value);
    } else if (is_unit_type(type)) {
        see_unit(look, look->is_argument ? buffer_text(path) : NULL, type, value, false);
    } else if (is_unit_list(type)) {
        see_list(look, type, value);
    } else if (type->kind == RULEC_RECORD) {
        for (const rulec_field *field = type->fields; field < type->fields + type->count; field++)
            see_part(look, field->name, field->type, rulec_at(value, field->offset));
    } else {
        for (int32_t i = 0; i < rulec_count(type, value); i++)
            see_part(look, type->kind == RULEC_PER ? type->key->labels[i] : NULL, type->item,
                     rulec_item(type, value, i));
    }
    path->length = whole;
}

/* The pieces that have left it go at once. Those that have changed in it are added to `moved`. */
static void look_at(const Look *look, WatchedVariable *variable) {
    rulec_watch *watch = look->watch;
    const rulec_type *type = variable->value.type;
    Buffer last = variable->sightings;
    const Sighting *old = WATCHED_ITEMS(Sighting, last);
    for (int32_t i = 0; i < WATCHED_COUNT(Sighting, last); i++) watched_at(watch, old[i].watched)->prior = old[i].value;
    watch->sightings.length = 0;
    see_part(look, variable->name, type, variable->value.data);
    for (int32_t i = 0; variable->shows_tracks && i < type->count; i++) {
        const rulec_field *field = &type->fields[i];
        if (field->type->clamps)
            see_figure(watch, field->name, field->type, rulec_at(variable->value.data, field->offset));
    }
    for (int32_t i = 0; i < WATCHED_COUNT(Sighting, last); i++) {
        Watched *piece = watched_at(watch, old[i].watched);
        if (!piece->is_met && old[i].is_held) note_change(watch, old[i].watched, NULL);
        piece->prior = NULL;
    }
    variable->sightings = watch->sightings;
    watch->sightings = last;
    for (int32_t i = 0; i < WATCHED_COUNT(Sighting, variable->sightings); i++)
        watched_at(watch, WATCHED_ITEMS(Sighting, variable->sightings)[i].watched)->is_met = false;
}

static void take_moves(rulec_watch *watch) {
    const Sighting *moved = WATCHED_ITEMS(Sighting, watch->moved);
    for (int32_t i = 0; i < WATCHED_COUNT(Sighting, watch->moved); i++)
        note_change(watch, moved[i].watched, moved[i].value);
    watch->moved.length = 0;
}

/* The innermost copy comes last, and so stands. */
static void look_at_all(rulec_watch *watch) {
    for (int32_t i = 0; i < watch->variable_count && !watch->job->failed; i++) {
        bool is_argument = watch->variables[i].depth == 1;
        look_at(&(Look){watch, is_argument, .has_figures = is_argument}, &watch->variables[i]);
    }
    take_moves(watch);
}

/* ---- Calls ---- */

static const rulec_entry *callee_named(rulec_watch *watch, const char *name) {
    size_t slot = (uintptr_t)name % WATCHED_CALLEES;
    if (watch->callees[slot].name != name)
        watch->callees[slot].entry = rulec_entry_named(watch->job->host->ruleset, name);
    watch->callees[slot].name = name;
    return watch->callees[slot].entry;
}

static bool is_watched_already(const rulec_watch *watch, const void *data) {
    for (int32_t i = 0; i < watch->variable_count; i++) {
        rulec_value whole = watch->variables[i].value;
        if ((uintptr_t)data - (uintptr_t)whole.data < whole.type->size) return true;
    }
    return false;
}

/* Where two sides each have such a record, a track's name would not say whose it is. */
static bool is_whole_state(const rulec_event *event, int32_t place) {
    const rulec_type *type = event->values[place].type;
    for (int32_t i = 0; i < event->count; i++)
        if (i != place && event->values[i].type == type) return false;
    return type->kind == RULEC_RECORD && !type->key;
}

static void watch_call(rulec_watch *watch, const rulec_event *event) {
    const rulec_entry *entry = callee_named(watch, event->text);
    int32_t known = watch->variable_count;
    watch->depth++;
    for (int32_t i = 0; entry && i < event->count && i < entry->parameter_count; i++) {
        const rulec_field *parameter = &entry->frame->fields[i];
        if (!parameter->changes || watch->variable_count == MOST_WATCHED_VARIABLES) continue;
        if (watch->depth > 1 && (!holds_pieces(parameter->type) || is_watched_already(watch, event->values[i].data)))
            continue;
        WatchedVariable *variable = &watch->variables[watch->variable_count++];
        Buffer room = variable->sightings;
        *variable = (WatchedVariable){parameter->name, event->values[i], watch->depth,
                                      watch->depth > 1 && is_whole_state(event, i),
                                      .sightings = {&watch->job->arena, room.text, 0, room.capacity}};
    }
    if (watch->variable_count > known) look_at_all(watch);
}

static void watch_return(rulec_watch *watch) {
    int32_t left = watch->variable_count;
    while (left > 0 && watch->variables[left - 1].depth == watch->depth) left--;
    /* In the end the arguments are as they are, whatever became of their copies. */
    for (int32_t i = 0; watch->depth == 1 && i < watch->variable_count; i++) {
        Buffer sightings = watch->variables[i].sightings;
        for (int32_t j = 0; j < WATCHED_COUNT(Sighting, sightings); j++)
            WATCHED_ITEMS(Sighting, sightings)[j].value = NULL;
    }
    if (left < watch->variable_count) look_at_all(watch);
    watch->variable_count = left;
    watch->depth--;
}

rulec_watch *rulec_watch_start(rulec_job *job, const rulec_entry *entry, void *frame) {
    rulec_watch *watch = arena_array(&job->arena, 1, sizeof *watch);
    if (!watch) return NULL;
    Buffer *buffers[] = {&watch->watched, &watch->changes, &watch->answers,   &watch->question,
                         &watch->path,    &watch->json,    &watch->sightings, &watch->moved};
    for (int i = 0; i < COUNT_OF(buffers); i++) buffers[i]->arena = &job->arena;
    watch->job = job;
    watch->notes = -1;
    for (const rulec_field *field = entry->frame->fields; field < entry->frame->fields + entry->parameter_count;
         field++) {
        WatchedVariable argument = {
            field->name, {field->type, rulec_at(frame, field->offset)}, .sightings.arena = &job->arena};
        look_at(&(Look){watch, .is_argument = true, .has_figures = field->changes, .marks = true}, &argument);
    }
    take_moves(watch);
    watch->notes = 0;
    return watch;
}

void rulec_watch_event(rulec_watch *watch, const rulec_event *event) {
    if (event->kind == RULEC_EVENT_ENTER) watch_call(watch, event);
    if (event->kind == RULEC_EVENT_LEAVE) watch_return(watch);
    if (event->kind != RULEC_EVENT_NOTE) return;
    look_at_all(watch);
    watch->notes++;
}

/* ---- Choices ---- */

void rulec_watch_answer(rulec_watch *watch, const rulec_choice *choice, const char *answer) {
    Buffer *out = &watch->answers;
    watch->json.length = 0;
    rulec_say_message(&watch->json, &choice->prompt, choice->prompt.count);
    rulec_open_item(out, "{");
    rulec_int_member(out, "notes", watch->notes);
    rulec_text_member(out, "prompt", buffer_text(&watch->json));
    rulec_text_member(out, "answer", answer);
    if (choice->by.type) rulec_text_member(out, "by", rulec_show(watch->job, choice->by.type, choice->by.data));
    if (choice->secret) rulec_flag_member(out, "secret", true);
    if (choice->count == 1) rulec_flag_member(out, "forced", true);
    buffer_add(out, "}");
}

static void say_piece_item(Buffer *out, const rulec_watch *watch, rulec_value value) {
    rulec_say_comma(out);
    buffer_printf(out, "%d", (int)marked_piece(watch, value.type, value.data));
}

void rulec_watch_question(rulec_watch *watch, const rulec_choice *choice) {
    Buffer *out = &watch->question;
    look_at_all(watch);
    buffer_add(out, "{");
    rulec_type_member(out, watch->job->host->ruleset, choice->type);
    rulec_open_member(out, "pieces", "[");
    for (int32_t i = 0; i < choice->count; i++)
        say_piece_item(out, watch, (rulec_value){choice->type, rulec_nth(choice->options, choice->type->size, i)});
    buffer_add(out, "]");
    rulec_open_member(out, "about", "[");
    for (int32_t i = 0; i < choice->prompt.count; i++) say_piece_item(out, watch, choice->prompt.values[i]);
    buffer_add(out, "]}");
}
