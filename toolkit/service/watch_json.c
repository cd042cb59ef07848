/* watch_json.c: writes what was watched. toolkit/bindings/page/types.d.ts gives its form. */
#include "runtime/value.h"
#include "toolkit/service/describe.h"
#include "toolkit/service/request.h"
#include "toolkit/service/show.h"
#include "toolkit/service/watched.h"
#include <string.h>

enum { SEEN_SCRATCH = 1 << 20 };

/* What `players see` of a unit. A formula that fails for it is left out. */
static void seen_member(Buffer *out, const rulec_type *type, const void *unit, void *scratch) {
    const rulec_ruleset *ruleset = job_of(out)->host->ruleset;
    rulec_open_member(out, "seen", "{");
    for (const rulec_entry *entry = ruleset->entries; entry < ruleset->entries + ruleset->entry_count; entry++) {
        if (!entry->seen || entry->frame->fields[0].type != type) continue;
        void *frame = arena_array(out->arena, 1, entry->frame->size);
        if (!frame) return;
        memcpy(rulec_at(frame, entry->frame->fields[0].offset), unit, type->size);
        rulec_context context;
        rulec_start(&context, 0);
        context.scratch = scratch;
        context.scratch_size = SEEN_SCRATCH;
        if (entry->call(&context, entry, frame) != RULEC_OK) continue;
        rulec_say_key(out, entry->name);
        rulec_say_json(out, rulec_result_of(entry)->type, rulec_at(frame, rulec_result_of(entry)->offset));
    }
    buffer_add(out, "}");
}

static void changed_fields_member(Buffer *out, const rulec_type *type, const WatchedChange *change) {
    rulec_open_member(out, "value", "{");
    for (const rulec_field *field = type->fields; field < type->fields + type->count; field++) {
        const void *value = rulec_at(change->value, field->offset);
        if (change->former && rulec_equal(field->type, value, rulec_at(change->former, field->offset))) continue;
        rulec_say_key(out, field->name);
        rulec_say_json(out, field->type, value);
    }
    buffer_add(out, "}");
}

static void changes_member(Buffer *out, const rulec_watch *watch) {
    void *scratch = arena_array(out->arena, SEEN_SCRATCH, 1);
    rulec_open_member(out, "changes", "[");
    for (int32_t i = 0; scratch && i < WATCHED_COUNT(WatchedChange, watch->changes); i++) {
        const WatchedChange *change = WATCHED_ITEMS(WatchedChange, watch->changes) + i;
        const Watched *watched = WATCHED_ITEMS(Watched, watch->watched) + change->watched;
        if (change->value == change->former) continue;
        rulec_open_item(out, "{");
        rulec_int_member(out, "notes", change->notes);
        rulec_int_member(out, "thing", change->watched);
        if (watched->group && change->value) {
            changed_fields_member(out, watched->type, change);
            seen_member(out, watched->type, change->value, scratch);
        } else {
            rulec_open_member(out, "value", change->value ? change->value : "null");
        }
        buffer_add(out, "}");
    }
    buffer_add(out, "]");
}

void rulec_watch_member(Buffer *out, const rulec_watch *watch) {
    rulec_open_member(out, "watch", "{");
    rulec_open_member(out, "things", "[");
    for (int32_t i = 0; i < WATCHED_COUNT(Watched, watch->watched); i++) {
        const Watched *watched = WATCHED_ITEMS(Watched, watch->watched) + i;
        rulec_open_item(out, "{");
        rulec_text_member(out, "name", watched->name);
        rulec_text_member(out, "group", watched->group);
        rulec_type_member(out, watch->job->host->ruleset, watched->type);
        buffer_add(out, "}");
    }
    buffer_add(out, "]");
    changes_member(out, watch);
    rulec_say_key(out, "answers");
    buffer_printf(out, "[%s]", buffer_text(&watch->answers));
    if (watch->question.length) rulec_open_member(out, "offer", buffer_text(&watch->question));
    buffer_add(out, "}");
}
