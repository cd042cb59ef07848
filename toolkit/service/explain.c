/* Events become a tree of lines. What a call does lies under it; and under a variable, or a line of a modifier, lies
 * the working that came just before it from the same line of the rules. A short subtree is then printed on one line. */
#include "toolkit/service/explain.h"

#include "runtime/value.h"
#include "toolkit/service/faces.h"
#include "toolkit/service/request.h"
#include "toolkit/service/show.h"
#include <string.h>

enum { LONGEST_MENTION = 48, DEEPEST_INDENT = 16 };

typedef struct Line {
    rulec_event_kind kind;
    rulec_place place; /* For a call, where it was called from. */
    const char *text;
    const char *name; /* Of what was called; or the label of a modifier's line, if it has one. */
    const char *row;  /* Of a table: `row 41-60`. */
    rulec_words arguments;
    const char *value; /* What it came to, or NULL. */
    bool is_resolver;
    bool is_change;  /* A variable that had a value has another. */
    const char *die; /* The name of a single die, whose line the next such die may join. */
    int32_t repeats; /* How many more times the very same thing happened. */
    struct Line *parent, *first, *last, *previous, *next;
} Line;

struct rulec_account {
    rulec_job *job;
    Line root, *open;
    Buffer faces;        /* The int32_t faces of the roll that is being made. */
    rulec_faces symbols; /* Of that roll, if it is of a symbol die. */
    Buffer singles;      /* The text of the last line of single dice. */
};

rulec_account *rulec_account_start(rulec_job *job) {
    rulec_account *account = arena_array(&job->arena, 1, sizeof *account);
    if (account)
        *account = (rulec_account){
            .job = job, .open = &account->root, .faces.arena = &job->arena, .symbols.items.arena = &job->arena};
    return account;
}

/* ---- The tree ---- */

static void attach(Line *parent, Line *line) {
    line->parent = parent;
    line->previous = parent->last;
    line->next = NULL;
    *(parent->last ? &parent->last->next : &parent->first) = line;
    parent->last = line;
}

/* The line keeps its own links, so that a walk can go on from it. */
static void detach(const Line *line) {
    *(line->next ? &line->next->previous : &line->parent->last) = line->previous;
    *(line->previous ? &line->previous->next : &line->parent->first) = line->next;
}

static Line *only_child(const Line *line) {
    return line->first && line->first == line->last && !line->first->repeats ? line->first : NULL;
}

static bool is_same_value(const Line *a, const Line *b) {
    return a->value && b->value && strcmp(a->value, b->value) == 0;
}

static bool is_zero(const Line *line) { return line->value && strcmp(line->value, "0") == 0; }

/* Takes `line` and all that follow it. */
static void adopt_from(Line *parent, Line *line) {
    while (line) {
        Line *next = line->next;
        detach(line);
        attach(parent, line);
        line = next;
    }
}

static bool is_same_line(rulec_place a, rulec_place b) {
    return a.line == b.line && a.file && b.file && strcmp(a.file, b.file) == 0;
}

static bool is_working(const Line *line) {
    return line->kind == RULEC_EVENT_ENTER || line->kind == RULEC_EVENT_ROLL || line->kind == RULEC_EVENT_ROW ||
           line->kind == RULEC_EVENT_ROUND;
}

static void gather_working(Line *parent, Line *line) {
    Line *first = NULL;
    for (Line *before = parent->last; before && is_working(before); before = before->previous) {
        if (!is_same_line(before->place, line->place) || before->place.column < line->place.column) break;
        first = before;
    }
    adopt_from(line, first);
}

static bool has_dice(const Line *line) {
    for (const Line *part = line->first; part; part = part->next)
        if (has_dice(part)) return true;
    return line->kind == RULEC_EVENT_ROLL;
}

static void drop_zeros(const Line *modifier) {
    for (const Line *line = modifier->first; line; line = line->next)
        if (line->kind == RULEC_EVENT_ADD && is_zero(line) && !has_dice(line)) detach(line);
}

static bool reads_alike(const Line *a, const Line *b) {
    if (strcmp(a->text, b->text) != 0) return false;
    for (a = a->first, b = b->first; a && b; a = a->next, b = b->next)
        if (a->repeats != b->repeats || !reads_alike(a, b)) return false;
    return a == b;
}

/* Attaches a finished line, unless it only repeats the one before. Dice that fall alike are still each shown. */
static void add_line(Line *parent, Line *line) {
    Line *last = parent->last;
    if (last && is_same_line(last->place, line->place) && reads_alike(last, line) && !has_dice(line))
        last->repeats += 1 + line->repeats;
    else
        attach(parent, line);
}

static const char *brief(rulec_job *job, rulec_value value) {
    Buffer out = {.arena = &job->arena};
    rulec_say_briefly(&out, value.type, value.data);
    return buffer_text(&out);
}

static bool is_numeric(const rulec_type *type) {
    if (type->kind == RULEC_OPTIONAL) type = type->item;
    return type->kind == RULEC_INT || type->kind == RULEC_NUMBER;
}

/* ---- Calls ---- */

/* Whether what lies under a call is a detail of some one number, and not a step of the play. */
static bool is_detail(const Line *call) { return call->parent && call->parent->parent && !call->is_resolver; }

/* Below the top, an argument goes unsaid if it is long, or a mere bundle of figures, or is only being handed on. */
static bool is_worth_saying(const Line *caller, const rulec_event *event, int32_t place, const char *text) {
    const rulec_type *type = event->values[place].type;
    if (rulec_width(text) > LONGEST_MENTION) return false;
    if (type->kind == RULEC_RECORD && !type->key) return event->count == 1 && !is_detail(caller);
    if (!is_detail(caller) || is_numeric(type)) return true;
    return place >= caller->arguments.count || strcmp(caller->arguments.items[place], text) != 0;
}

/* Defaults and boards always go unsaid. A label speaks for itself, but one number among several needs its name. */
static void say_arguments(Buffer *out, Line *call, const rulec_entry *entry, const rulec_event *event) {
    bool is_top = !call->parent->parent;
    for (int32_t i = 0; i < event->count; i++) {
        const rulec_field *parameter = entry && i < entry->parameter_count ? &entry->frame->fields[i] : NULL;
        rulec_value value = event->values[i];
        const char *text = brief(job_of(out), value);
        rulec_add_word(job_of(out), &call->arguments, text);
        if (value.type->kind == RULEC_MAP || value.type->kind == RULEC_EDGES) continue;
        if (!is_top && !is_worth_saying(call->parent, event, i, text)) continue;
        bool is_unit = value.type->kind == RULEC_RECORD && value.type->key;
        bool is_usual = parameter && parameter->initial && rulec_equal(parameter->type, value.data, parameter->initial);
        if (is_usual && !is_unit) continue;
        bool is_cryptic = event->count > 1 && (is_numeric(value.type) || value.type->kind == RULEC_BOOL);
        if (out->length) buffer_add(out, ", ");
        if (parameter && (is_top || is_cryptic)) buffer_printf(out, "%s: ", parameter->name);
        buffer_add(out, is_top && is_unit ? rulec_show(job_of(out), value.type, value.data) : text);
    }
}

static void enter(rulec_account *account, Line *line, const rulec_event *event) {
    const rulec_entry *entry = rulec_entry_named(account->job->host->ruleset, event->text);
    Buffer arguments = {.arena = &account->job->arena};
    attach(account->open, line);
    account->open = line;
    say_arguments(&arguments, line, entry, event);
    line->name = event->text;
    line->text =
        arena_printf(&account->job->arena, arguments.length ? "%s(%s)" : "%s%s", event->text, buffer_text(&arguments));
    line->is_resolver = entry && entry->kind == RULEC_RESOLVER;
}

/* A limit with no label of its own is news only where it bites. */
static void drop_idle_limits(Line *call) {
    for (Line *line = call->first; line; line = line->next) {
        bool is_limit = line->kind == RULEC_EVENT_AT_LEAST || line->kind == RULEC_EVENT_AT_MOST;
        if (is_limit && !line->name && !line->first && !is_same_value(line, call)) detach(line);
    }
}

/* A call in which nothing happened is worth a line only for the number that it gave, and among details only if that
 * is something. There too, a call that only did one thing gives way to that thing. */
static void leave(rulec_account *account, const rulec_event *event) {
    Line *line = account->open, *caller = line->parent;
    if (!caller) return;
    account->open = caller;
    if (event->count) line->value = brief(account->job, event->values[0]);
    drop_idle_limits(line);
    if (!caller->parent) return;
    detach(line);
    if (is_detail(caller)) drop_zeros(line);
    if (line->value && rulec_width(line->value) <= 2 * LONGEST_MENTION)
        line->text = arena_printf(&account->job->arena, "%s = %s", line->text, line->value);
    bool is_number = event->count && is_numeric(event->values[0].type);
    bool is_idle = is_zero(line) ||
                   (is_number && line->arguments.count == 1 && strcmp(line->arguments.items[0], line->value) == 0);
    if (!line->first && (!is_number || (is_detail(caller) && is_idle))) return;
    Line *only = only_child(line);
    if (only && is_detail(caller) && is_working(only) && is_same_value(only, line)) {
        only->place = line->place;
        line = only;
    }
    add_line(caller, line);
}

/* ---- Dice ---- */

typedef struct {
    const int32_t *faces;
    int32_t count;
    int64_t score;
    bool dropped;
} Die;

/* Groups the faces into dice, since an exploding die has several, and marks those that are not kept. */
static Die *sort_out_dice(rulec_account *account, rulec_dice dice) {
    Die *all = arena_array(&account->job->arena, (size_t)dice.count, sizeof *all);
    const int32_t *face = (const void *)account->faces.text, *end = face + account->faces.length / sizeof *face;
    if (!all) return NULL;
    for (int32_t i = 0; i < dice.count && face < end; i++) {
        all[i].faces = face;
        do {
            all[i].score += *face++;
            all[i].count++;
        } while (dice.explodes && face[-1] == dice.sides && face < end);
    }
    for (uint64_t left = rulec_magnitude(dice.dropped); left > 0; left--) {
        Die *worst = NULL;
        for (Die *die = all; die < all + dice.count; die++) {
            if (die->dropped) continue;
            if (!worst || (dice.dropped > 0 ? die->score <= worst->score : die->score >= worst->score)) worst = die;
        }
        if (worst) worst->dropped = true;
    }
    return all;
}

static void say_term(Buffer *out, int64_t term, bool is_first) {
    if (is_first)
        buffer_printf(out, "%" PRId64, term);
    else
        buffer_printf(out, " %s %" PRIu64, term < 0 ? "-" : "+", rulec_magnitude(term));
}

/* `3 + 4 + 1 = 8`, or `2 + 3 + 5 = 10, dropping 2` */
static void say_sum(Buffer *out, const Die *all, rulec_dice dice, const char *total) {
    Buffer dropped = {.arena = out->arena};
    int32_t terms = 0;
    for (const Die *die = all; die < all + dice.count; die++) {
        if (die->dropped) buffer_add(&dropped, dropped.length ? ", " : ", dropping ");
        for (int32_t i = 0; i < die->count; i++) {
            if (die->dropped)
                say_term(&dropped, die->faces[i], i == 0);
            else
                say_term(out, die->faces[i], terms++ == 0);
        }
    }
    if (dice.bonus || !terms) say_term(out, dice.bonus, terms++ == 0);
    if (terms > 1) buffer_printf(out, " = %s", total);
    buffer_add(out, buffer_text(&dropped));
}

static void add_roll(rulec_account *account, Line *line, const rulec_event *event) {
    rulec_dice dice = *(const rulec_dice *)event->values[0].data;
    Line *last = account->open->last;
    const Die *all = account->faces.length ? sort_out_dice(account, dice) : NULL;
    account->faces.length = 0;
    if (!all) return;
    rulec_faces *symbols = &account->symbols;
    bool is_symbol = symbols->count > 0;
    rulec_value total = event->values[1];
    if (is_symbol) total = (rulec_value){symbols->type, rulec_face_at(symbols, *(const int32_t *)total.data)};
    const char *name = is_symbol ? symbols->die : brief(account->job, event->values[0]);
    symbols->count = 0;
    line->value = brief(account->job, total);
    if (dice.count == 1 && !dice.bonus && !dice.explodes && !dice.fudge && !dice.dropped) line->die = name;

    bool joins = line->die && last && last->die && strcmp(last->die, name) == 0 && last->text == account->singles.text;
    if (joins && is_same_line(last->place, line->place)) {
        buffer_printf(&account->singles, ", %s", line->value);
        last->text = buffer_text(&account->singles);
        last->value = NULL;
        return;
    }
    Buffer text = {.arena = &account->job->arena};
    buffer_printf(&text, is_symbol ? "%s gives %s" : "%s rolls ", name, line->value);
    if (!is_symbol) say_sum(&text, all, dice, line->value);
    line->text = buffer_text(&text);
    account->singles = text;
    attach(account->open, line);
}

/* ---- Modifiers, tables and rounding ---- */

static bool is_plain_sum(const Line *call) {
    for (const Line *line = call->first; line; line = line->next)
        if (line->kind != RULEC_EVENT_ADD) return false;
    return true;
}

/* Where a line's amount is just another modifier, its label stands for that call, whose zeros are not worth listing.
 * If it has no label but the call itself, the other's lines join the sum in its place, and this gives true. */
static bool absorb_call(Line *modifier, Line *line, const char *label) {
    Line *call = only_child(line);
    if (!call || call->kind != RULEC_EVENT_ENTER || !is_same_value(call, line)) return false;
    detach(call);
    drop_zeros(call);
    size_t length = strlen(call->name);
    bool joins = line->kind == RULEC_EVENT_ADD && strncmp(label, call->name, length) == 0 && label[length] == '(';
    joins = joins && call->first && is_plain_sum(call);
    adopt_from(joins ? modifier : line, call->first);
    return joins;
}

/* Where the amount is just a table's row, or one line of another modifier, that joins the label. */
static const char *absorb_source(rulec_job *job, Line *line, const char *label) {
    const Line *source = only_child(line);
    if (!source || source->first || !source->name || !is_same_value(source, line)) return label;
    detach(source);
    if (!source->row)
        return strcmp(label, source->name) == 0 ? label : arena_printf(&job->arena, "%s (%s)", label, source->name);
    bool is_named = strncmp(label, source->name, strlen(source->name)) == 0;
    return arena_printf(&job->arena, "%s [%s%s%s]", label, is_named ? "" : source->name, is_named ? "" : ", ",
                        source->row);
}

static void apply(rulec_account *account, Line *line, const rulec_event *event) {
    const char *amount = event->count ? brief(account->job, event->values[0]) : "", *operation = "ignoring";
    const char *label = event->text && strcmp(event->text, amount) != 0 ? event->text : "";
    if (event->kind == RULEC_EVENT_ADD) operation = amount[0] == '-' ? "" : "+";
    if (event->kind == RULEC_EVENT_MULTIPLY) operation = "×";
    if (event->kind == RULEC_EVENT_AT_LEAST) operation = "at least ";
    if (event->kind == RULEC_EVENT_AT_MOST) operation = "at most ";
    line->value = amount;
    gather_working(account->open, line);
    if (absorb_call(account->open, line, label)) return;
    label = absorb_source(account->job, line, label);
    if (is_zero(line) && !has_dice(line)) line->first = line->last = NULL;
    line->name = *label ? label : NULL;
    line->text = arena_printf(&account->job->arena, "%s%s%s%s", operation, amount, *label ? " " : "", label);
    attach(account->open, line);
}

static void read_row(rulec_account *account, Line *line, const rulec_event *event) {
    rulec_job *job = account->job;
    Buffer keys = {.arena = &job->arena};
    for (int32_t i = 0; i < event->count - 2; i++)
        buffer_printf(&keys, "%s%s", i ? ", " : "", brief(job, event->values[i]));
    rulec_value row = event->values[event->count - 2];
    const char *label = brief(job, row);
    line->name = event->text;
    line->row =
        rulec_load(row.type, row.data) == row.type->count - 1 ? "no row" : arena_printf(&job->arena, "row %s", label);
    const char *where = strcmp(label, buffer_text(&keys)) == 0 ? "" : arena_printf(&job->arena, " [%s]", line->row);
    line->value = brief(job, event->values[event->count - 1]);
    line->text = arena_printf(&job->arena, "%s(%s) = %s%s", event->text, buffer_text(&keys), line->value, where);
    add_line(account->open, line);
}

static void round_off(rulec_account *account, Line *line, const rulec_event *event) {
    rulec_job *job = account->job;
    const char *value = brief(job, event->values[0]), *step = brief(job, event->values[1]), *way = "";
    line->value = brief(job, event->values[2]);
    if (strcmp(value, line->value) == 0) return;
    if (strcmp(event->text, "floor") == 0) way = " down";
    if (strcmp(event->text, "ceil") == 0) way = " up";
    if (strcmp(event->text, "trunc") == 0) way = value[0] == '-' ? " up" : " down";
    line->text = arena_printf(&job->arena, "%s rounds%s to %s", value, way, line->value);
    if (strcmp(step, "1") != 0) line->text = arena_printf(&job->arena, "%s in steps of %s", line->text, step);
    add_line(account->open, line);
}

/* ---- Variables ---- */

/* Whether two values are the same thing, so that their differences say more than both of them would. */
static bool is_same_thing(const rulec_type *type, const void *before, const void *after) {
    if (type->kind == RULEC_RECORD) return !type->key || rulec_equal(type->key, before, after);
    if (type->kind == RULEC_PER) return true;
    bool has_items = type->kind == RULEC_LIST || type->kind == RULEC_BOUNDED || type->kind == RULEC_OPTIONAL;
    if (!has_items || rulec_count(type, before) != rulec_count(type, after)) return false;
    for (int32_t i = 0; i < rulec_count(type, after); i++)
        if (!is_same_thing(type->item, rulec_item(type, before, i), rulec_item(type, after, i))) return false;
    return true;
}

static void say_changes(Buffer *out, const char *name, const rulec_type *type, const void *before, const void *after) {
    rulec_job *job = job_of(out);
    if (rulec_equal(type, before, after)) return;
    if (!is_same_thing(type, before, after)) {
        buffer_printf(out, "%s%s %s → %s", out->length ? ", " : "", name, brief(job, (rulec_value){type, before}),
                      brief(job, (rulec_value){type, after}));
    } else if (type->kind == RULEC_RECORD) {
        for (const rulec_field *field = type->fields; field < type->fields + type->count; field++) {
            say_changes(out, arena_printf(&job->arena, "%s.%s", name, field->name), field->type,
                        rulec_at(before, field->offset), rulec_at(after, field->offset));
        }
    } else {
        for (int32_t i = 0; i < rulec_count(type, after); i++) {
            const void *was = rulec_item(type, before, i), *is = rulec_item(type, after, i);
            if (rulec_equal(type->item, was, is)) continue;
            const char *part = type->kind == RULEC_OPTIONAL ? name : arena_printf(&job->arena, "%s[%d]", name, i + 1);
            if (type->kind == RULEC_PER) part = arena_printf(&job->arena, "%s[%s]", name, type->key->labels[i]);
            say_changes(out, part, type->item, was, is);
        }
    }
}

static void set(rulec_account *account, Line *line, const rulec_event *event) {
    rulec_job *job = account->job;
    rulec_value after = event->values[event->count - 1];
    gather_working(account->open, line);
    line->value = brief(job, after);
    line->is_change = event->count == 2;
    Line *only = only_child(line);
    if (line->is_change) {
        Buffer changes = {.arena = &job->arena};
        say_changes(&changes, event->text, after.type, event->values[0].data, after.data);
        if (!changes.length && !line->first) return;
        line->text =
            changes.length ? buffer_text(&changes) : arena_printf(&job->arena, "%s stays %s", event->text, line->value);
        line->value = NULL;
    } else if (only && only->name && is_same_value(only, line)) {
        line->text = arena_printf(&job->arena, "%s = %s", event->text, only->text);
        line->is_resolver = only->is_resolver;
        detach(only);
        adopt_from(line, only->first);
    } else {
        line->text = arena_printf(&job->arena, "%s = %s", event->text, line->value);
    }
    attach(account->open, line);
}

static void announce(rulec_account *account, Line *line, const rulec_event *event) {
    bool is_choice = event->kind == RULEC_EVENT_CHOICE;
    Buffer text = {.arena = &account->job->arena};
    buffer_add(&text, "» ");
    if (event->by.type) buffer_printf(&text, "%s: ", brief(account->job, event->by));
    rulec_say_message(&text, event, event->count - is_choice);
    if (is_choice) buffer_printf(&text, " — %s", brief(account->job, event->values[event->count - 1]));
    line->text = buffer_text(&text);
    attach(account->open, line);
}

void rulec_account_add(rulec_account *account, const rulec_event *event) {
    Line *line = arena_array(&account->job->arena, 1, sizeof *line);
    if (!line || account->job->failed) return;
    *line = (Line){.kind = event->kind, .place = event->place};
    switch (event->kind) {
    case RULEC_EVENT_ENTER: enter(account, line, event); break;
    case RULEC_EVENT_LEAVE: leave(account, event); break;
    case RULEC_EVENT_DIE: buffer_append(&account->faces, event->values[1].data, sizeof(int32_t)); break;
    case RULEC_EVENT_FACES: rulec_keep_faces(&account->symbols, event); break;
    case RULEC_EVENT_ROLL: add_roll(account, line, event); break;
    case RULEC_EVENT_ADD:
    case RULEC_EVENT_MULTIPLY:
    case RULEC_EVENT_AT_LEAST:
    case RULEC_EVENT_AT_MOST:
    case RULEC_EVENT_IGNORE: apply(account, line, event); break;
    case RULEC_EVENT_ROW: read_row(account, line, event); break;
    case RULEC_EVENT_ROUND: round_off(account, line, event); break;
    case RULEC_EVENT_SET: set(account, line, event); break;
    case RULEC_EVENT_NOTE:
    case RULEC_EVENT_CHOICE: announce(account, line, event); break;
    case RULEC_EVENT_CALL: break;
    }
}

/* ---- Printing ---- */

static void say_text(Buffer *out, const Line *line) {
    buffer_add(out, line->text);
    if (line->repeats) buffer_printf(out, " (%d times)", line->repeats + 1);
}

/* Writes a line's working as `a, b (c)`. False if it is too deep or too long for that, or tells a story. */
static bool say_working(Buffer *out, const Line *line, int levels) {
    if (line->is_resolver || levels == 0) return false;
    for (const Line *part = line->first; part; part = part->next) {
        bool tells =
            part->kind == RULEC_EVENT_SET || part->kind == RULEC_EVENT_NOTE || part->kind == RULEC_EVENT_CHOICE;
        if (tells || out->length > 4 * PAGE_WIDTH) return false;
        if (part->previous) buffer_add(out, is_working(part->previous) ? "; " : ", ");
        say_text(out, part);
        if (!part->first) continue;
        buffer_add(out, " (");
        if (!say_working(out, part, levels - 1)) return false;
        buffer_add(out, ")");
    }
    return true;
}

static bool goes_beside(const Line *line, const Line *next) {
    return next && line->kind == RULEC_EVENT_SET && next->kind == RULEC_EVENT_SET && !line->first && !next->first &&
           line->is_change == next->is_change;
}

/* Writes a line, with any that go beside it, and moves to the last of those. Says whether its working is written. */
static bool say_line(Buffer *out, const Line **line, int depth, int levels_left) {
    Buffer text = {.arena = out->arena}, working = {.arena = out->arena};
    buffer_repeat(&text, "  ", depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT);
    say_text(&text, *line);
    int room = PAGE_WIDTH - rulec_width(buffer_text(&text)) - 2;
    for (; goes_beside(*line, (*line)->next) && rulec_width((*line)->next->text) <= room; *line = (*line)->next) {
        buffer_printf(&text, ", %s", (*line)->next->text);
        room -= rulec_width((*line)->next->text) + 2;
    }
    bool fits = depth > 0 && (*line)->first && say_working(&working, *line, levels_left < 2 ? levels_left : 2) &&
                rulec_width(buffer_text(&working)) <= room;
    buffer_printf(out, "%s%s%s\n", buffer_text(&text), fits ? ": " : "", fits ? buffer_text(&working) : "");
    return fits;
}

/* Calls may be chained thousands deep, so this walks by the tree's links. Past the last depth only the log is left. */
static void say_lines(Buffer *out, const Line *line, int last_depth) {
    for (int depth = 0; line;) {
        bool is_done = false;
        if (depth <= last_depth)
            is_done = say_line(out, &line, depth, last_depth - depth);
        else if (line->kind == RULEC_EVENT_NOTE || line->kind == RULEC_EVENT_CHOICE)
            say_line(out, &line, last_depth + 1, 0);
        if (!is_done && line->first) {
            line = line->first;
            depth++;
            continue;
        }
        for (; !line->next && depth > 0; depth--) line = line->parent;
        line = line->next;
    }
}

void rulec_say_account(Buffer *out, rulec_account *account, const char *title, int32_t depth) {
    Line *top = account->root.first;
    if (title && top && top->kind == RULEC_EVENT_ENTER) top->text = title;
    say_lines(out, top, depth ? depth : INT32_MAX);
}
