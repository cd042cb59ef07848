#include "toolkit/sim/counter.h"

#include "runtime/value.h"
#include "toolkit/solver/distribution.h"
#include <stdlib.h>
#include <string.h>

static size_t words_for(size_t bytes) { return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t); }

static bool within_limit(const Counter *counter, size_t slots, size_t words) {
    uint64_t bytes = (uint64_t)slots * (sizeof(int32_t) + sizeof(Counted) / 2) + (uint64_t)words * sizeof(uint64_t);
    return bytes <= counter->memory_limit && bytes <= SIZE_MAX;
}

static bool grow_words(Counter *counter, size_t wanted) {
    size_t capacity = wanted + wanted / 2 + 64;
    uint64_t *words = within_limit(counter, counter->lookup.size, capacity)
                          ? realloc(counter->words, capacity * sizeof *words)
                          : NULL;
    if (!words) return false;
    counter->words = words;
    counter->word_capacity = capacity;
    return true;
}

/* The outcome being made lies just past the words in use. This adds zeroed words to its `length`. */
static inline bool extend(Counter *counter, size_t *length, size_t more) {
    size_t end = counter->word_count + *length;
    if (end + more >= counter->word_capacity && !grow_words(counter, end + more)) return false;
    counter->words[end] = 0;
    if (more > 1) memset(counter->words + end, 0, more * sizeof(uint64_t));
    *length += more;
    return true;
}

static inline char *draft_at(const Counter *counter, size_t offset) {
    return (char *)(counter->words + counter->word_count) + offset;
}

static bool flatten(Counter *counter, size_t *length, const rulec_type *type, const char *value, size_t offset);

static bool flatten_items(Counter *counter, size_t *length, const rulec_type *type, const char *value, size_t offset) {
    int32_t count = type->kind == RULEC_PER ? type->key->count : rulec_count(type, value);
    size_t first = offset + type->offset;
    if (type->kind == RULEC_BOUNDED) memcpy(draft_at(counter, offset), &count, sizeof count);
    if (type->kind == RULEC_LIST) {
        first = *length * sizeof(uint64_t);
        if (!extend(counter, length, words_for((size_t)count * type->item->size))) return false;
        memcpy(draft_at(counter, offset + offsetof(rulec_list, items)), &first, sizeof first);
        memcpy(draft_at(counter, offset + offsetof(rulec_list, count)), &count, sizeof count);
    }
    const char *items = rulec_items(type, value);
    for (size_t i = 0; i < (size_t)count; i++) {
        if (!flatten(counter, length, type->item, items + i * type->item->size, first + i * type->item->size))
            return false;
    }
    return true;
}

static bool flatten_text(Counter *counter, size_t *length, const char *text, size_t offset) {
    size_t first = *length * sizeof(uint64_t), size = strlen(text) + 1;
    if (!extend(counter, length, words_for(size))) return false;
    memcpy(draft_at(counter, offset), &first, sizeof first);
    memcpy(draft_at(counter, first), text, size);
    return true;
}

static bool flatten(Counter *counter, size_t *length, const rulec_type *type, const char *value, size_t offset) {
    if (type->kind == RULEC_SET) memcpy(draft_at(counter, offset), value, rulec_set_bytes(type));
    switch (type->kind) {
    case RULEC_SET:
    case RULEC_RECORD:
        for (int32_t i = 0; i < type->count; i++) {
            const rulec_field *field = &type->fields[i];
            if (!flatten(counter, length, field->type, value + field->offset, offset + field->offset)) return false;
        }
        return true;
    case RULEC_OPTIONAL:
        *draft_at(counter, offset) = *value;
        return !*value || flatten(counter, length, type->item, value + type->offset, offset + type->offset);
    case RULEC_LIST:
    case RULEC_BOUNDED:
    case RULEC_PER: return flatten_items(counter, length, type, value, offset);
    case RULEC_TEXT: return flatten_text(counter, length, rulec_characters(value), offset);
    case RULEC_DICE: memcpy(draft_at(counter, offset), value, offsetof(rulec_dice, fudge) + sizeof(bool)); return true;
    default: memcpy(draft_at(counter, offset), value, type->size); return true;
    }
}

/* Turns the distances in a flat outcome back into pointers. */
static void unflatten(const rulec_type *type, char *value, char *start) {
    if (type->kind == RULEC_LIST || type->kind == RULEC_TEXT) {
        size_t distance; /* Each begins with its pointer. */
        memcpy(&distance, value, sizeof distance);
        *(char **)value = start + distance;
    }
    for (int32_t i = 0; type->fields && i < type->count; i++)
        unflatten(type->fields[i].type, value + type->fields[i].offset, start);
    if (!type->item || !rulec_points_elsewhere(type) || !rulec_points_elsewhere(type->item)) return;
    for (int32_t i = 0; i < rulec_count(type, value); i++) unflatten(type->item, rulec_item(type, value, i), start);
}

static uint32_t top_bits(uint64_t hash) { return (uint32_t)(hash >> 32); }

static bool grow_lookup(Counter *counter) {
    uint32_t size = counter->lookup.size ? 2 * counter->lookup.size : 1024;
    if (size > INT32_MAX || !within_limit(counter, size, counter->word_capacity)) return false;
    Counted *outcomes = realloc(counter->outcomes, size / 2 * sizeof *outcomes);
    if (!outcomes) return false;
    counter->outcomes = outcomes;
    int32_t *slots = calloc(size, sizeof *slots);
    if (!slots) return false;
    free(counter->lookup.slots);
    counter->lookup = hash_index_over(slots, size);
    for (size_t i = 0; i < counter->outcome_count; i++)
        hash_insert(&counter->lookup, top_bits(outcomes[i].hash), (int32_t)i + 1);
    return true;
}

/* Counts the outcome that was just made, and keeps it if it is new. */
static inline bool count_draft(Counter *counter, size_t length, uint64_t times) {
    const HashIndex *lookup = &counter->lookup;
    if (2 * counter->outcome_count >= lookup->size && !grow_lookup(counter)) return false;
    const uint64_t *draft = counter->words + counter->word_count;
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ draft[i]) * HASH_FACTOR_64;
        hash ^= hash >> 32;
    }
    uint32_t at = hash_first(lookup, top_bits(hash));
    for (; lookup->slots[at]; at = hash_next(lookup, at)) {
        Counted *known = counter->outcomes + lookup->slots[at] - 1;
        /* The hash of one word loses nothing. */
        if (known->hash == hash && known->length == length &&
            (length == 1 || memcmp(counter->words + known->start, draft, length * sizeof *draft) == 0)) {
            known->count += times;
            return true;
        }
    }
    counter->outcomes[counter->outcome_count++] = (Counted){hash, times, counter->word_count, length};
    lookup->slots[at] = (int32_t)counter->outcome_count;
    counter->word_count += length;
    return true;
}

bool counter_add_scalar(Counter *counter, int64_t value, uint64_t times) {
    size_t length = 0;
    if (!extend(counter, &length, words_for(counter->row->size))) return false;
    rulec_store(counter->parts->type, draft_at(counter, 0), value);
    return count_draft(counter, length, times);
}

bool counter_add_words(Counter *counter, const int32_t *words, int32_t count) {
    size_t length = 0, size = (size_t)count * sizeof *words;
    if (!extend(counter, &length, words_for(size))) return false;
    for (int32_t i = 0; i < count; i++) memcpy(draft_at(counter, (size_t)i * sizeof *words), words + i, sizeof *words);
    return count_draft(counter, length, 1);
}

bool counter_add(Counter *counter, const void *frame, uint64_t times) {
    const rulec_field *parts = counter->parts;
    if (counter->row->count == 1 && rulec_is_scalar(parts->type))
        return counter_add_scalar(counter, rulec_load(parts->type, (const char *)frame + parts->offset), times);
    size_t length = 0;
    if (!extend(counter, &length, words_for(counter->row->size))) return false;
    for (int32_t i = 0; i < counter->row->count; i++) {
        if (!flatten(counter, &length, parts[i].type, (const char *)frame + parts[i].offset,
                     counter->row->fields[i].offset))
            return false;
    }
    return count_draft(counter, length, times);
}

bool counter_merge(Counter *counter, const Counter *other) {
    for (size_t i = 0; i < other->outcome_count; i++) {
        const Counted *outcome = &other->outcomes[i];
        size_t length = 0;
        if (!extend(counter, &length, outcome->length)) return false;
        memcpy(draft_at(counter, 0), other->words + outcome->start, length * sizeof(uint64_t));
        if (!count_draft(counter, length, outcome->count)) return false;
    }
    return true;
}

bool counter_finish(Counter *counter, rulec_distribution *outcomes, uint64_t *trials) {
    const rulec_type *row = counter->row;
    size_t room = counter->outcome_count + 1;
    rulec_distribution draft = {.row = row,
                                .rows = calloc(room, row->size),
                                .probabilities = calloc(room, sizeof(double)),
                                .counts = calloc(room, sizeof(uint64_t))};
    bool good = draft.rows && draft.probabilities && draft.counts;
    *trials = 0;
    for (size_t i = 0; good && i < counter->outcome_count; i++) {
        const Counted *outcome = &counter->outcomes[i];
        char *flat = (char *)(counter->words + outcome->start);
        for (int32_t part = 0; part < row->count; part++)
            unflatten(row->fields[part].type, flat + row->fields[part].offset, flat);
        memcpy((char *)draft.rows + draft.count * row->size, flat, row->size);
        draft.counts[draft.count++] = outcome->count;
        *trials += outcome->count;
    }
    for (size_t i = 0; i < draft.count; i++) draft.probabilities[i] = (double)draft.counts[i] / (double)*trials;
    good = good && rulec_distribution_make(&draft, outcomes);
    free(draft.rows);
    free(draft.probabilities);
    free(draft.counts);
    return good;
}

void counter_free(Counter *counter) {
    free(counter->outcomes);
    free(counter->lookup.slots);
    free(counter->words);
}
