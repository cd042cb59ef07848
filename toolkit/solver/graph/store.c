/* store.c: keeps each list and number once, and moves values between words and memory. */
#include "toolkit/solver/graph/store.h"

#include <string.h>

enum { DICE_WORDS = 6, MOST_WORDS = 1 << 30, SMALL_NUMBER = 1 << 30, LONG_LIST = 256 };

/* ---- Types ---- */

const rulec_type *type_of_flags(void) {
    static const rulec_type type = {.kind = RULEC_BOOL, .name = "bool", .size = 1, .align = 1};
    return &type;
}

int32_t type_part_count(const rulec_type *type) {
    switch (type->kind) {
    case RULEC_DICE: return DICE_WORDS;
    case RULEC_HEX:
    case RULEC_OPTIONAL: return 2;
    case RULEC_RECORD: return type->count;
    case RULEC_SET: return type->count + rulec_set_words(type) + type->key->slot_count;
    default: return 0;
    }
}

const rulec_type *type_part(const rulec_type *type, int32_t index) {
    switch (type->kind) {
    case RULEC_DICE: return index < 4 ? rulec_int_type() : type_of_flags();
    case RULEC_HEX: return rulec_int_type();
    case RULEC_SET: return index < type->count ? type->fields[index].type : rulec_int_type();
    case RULEC_OPTIONAL: return index == 0 ? type_of_flags() : type->item;
    case RULEC_RECORD: return type->fields[index].type;
    default: return type->item;
    }
}

int32_t type_width(const rulec_type *type) {
    int32_t width = 0, count = type_part_count(type);
    for (int32_t i = 0; i < count; i++) width += type_width(type_part(type, i));
    return width > 0 ? width : 1;
}

/* ---- Lists ---- */

static bool are_same_words(const int32_t *a, const int32_t *b, int32_t count) {
    return a == b || !memcmp(a, b, (size_t)count * sizeof *a);
}

/* The slot for the words of `front` and `count` drafted ones. */
static int32_t *list_slot(const Store *store, StoredList front, int32_t count, uint32_t hash) {
    for (uint32_t at = hash_first(&store->lookup, hash);; at = hash_next(&store->lookup, at)) {
        int32_t *slot = &store->lookup.slots[at];
        if (!*slot) return slot;
        const StoredList *held = &store->lists[*slot];
        if (held->hash != hash || held->count != front.count + count) continue;
        const int32_t *words = store->words + held->start;
        if (are_same_words(words + front.count, store->words + store->word_count, count) &&
            are_same_words(words, store->words + front.start, front.count))
            return slot;
    }
}

static bool grow_slots(Solver *solver) {
    Store *store = solver->store;
    uint32_t count = store->lookup.size ? 2 * store->lookup.size : 64;
    StoredList *lists = solver_resize(solver, store->lists, (uint64_t)(count / 2) * sizeof *lists);
    if (!lists) return false;
    store->lists = lists;
    int32_t *slots = solver_zeroed(solver, count, sizeof *slots);
    if (!slots) return false;
    solver_release(solver, store->lookup.slots);
    store->lookup = hash_index_over(slots, count);
    for (int32_t list = 1; list < store->list_count; list++) hash_insert(&store->lookup, lists[list].hash, list);
    return true;
}

bool store_start(Solver *solver) {
    Store *store = solver->store = TAKE(solver, Store, 1);
    if (!store || !grow_slots(solver) || !store_draft(solver, 1)) return false;
    store->lists[0] = (StoredList){.hash = 1};
    store->list_count = 1;
    static const union {
        rulec_board board;
        rulec_edges edges;
    } nowhere;
    ADD_TO(solver, store->boards, ((Board){.value = &nowhere}));
    return !solver->failed;
}

static void *copied_block(Solver *solver, const void *block, uint64_t size, uint64_t room) {
    void *copy = solver_resize(solver, NULL, room);
    return copy ? memcpy(copy, block, (size_t)size) : NULL;
}

bool store_start_as(Solver *solver, const Store *origin) {
    Store *store = solver->store = TAKE(solver, Store, 1);
    if (!store) return false;
    *store = (Store){.word_count = origin->word_count, .list_count = origin->list_count, .lookup = origin->lookup};
    store->word_capacity = origin->word_count;
    uint64_t words = origin->word_count * sizeof(int32_t), slots = origin->lookup.size * sizeof(int32_t);
    store->words = copied_block(solver, origin->words, words, words);
    store->lookup.slots = copied_block(solver, origin->lookup.slots, slots, slots);
    store->lists = copied_block(solver, origin->lists, (uint64_t)origin->list_count * sizeof(StoredList),
                                origin->lookup.size / 2 * sizeof(StoredList));
    for (int32_t i = 0; i < origin->boards.count; i++) ADD_TO(solver, store->boards, origin->boards.items[i]);
    return !solver->failed;
}

int32_t *store_draft(Solver *solver, int64_t count) {
    Store *store = solver->store;
    int64_t wanted = store->word_count + count;
    if (wanted > MOST_WORDS) solver_lacks_memory(solver);
    if (solver->failed) return NULL;
    if (wanted > store->word_capacity) {
        int32_t *words = solver_resize(solver, store->words, (uint64_t)(wanted + wanted / 2 + 256) * sizeof *words);
        if (!words) return NULL;
        store->words = words;
        store->word_capacity = (uint32_t)(wanted + wanted / 2 + 256);
    }
    return store->words + store->word_count;
}

/* Puts the drafted words after those of `front`: in its room, or else after a copy of it. */
static bool place_words(Solver *solver, StoredList *front, int32_t count, StoredList *list) {
    Store *store = solver->store;
    size_t size = (size_t)count * sizeof *store->words;
    if (count <= front->room) {
        memcpy(store->words + front->start + front->count, store->words + store->word_count, size);
        list->start = front->start;
        list->room = front->room - count;
        front->room = 0;
        return true;
    }
    list->start = store->word_count;
    list->room = front->count >= LONG_LIST ? front->count / 4 : 0;
    int32_t *draft = store_draft(solver, (int64_t)list->count + list->room);
    if (!draft) return false;
    if (front->count) {
        memmove(draft + front->count, draft, size);
        memcpy(draft, store->words + front->start, (size_t)front->count * sizeof *draft);
    }
    store->word_count += (uint32_t)(list->count + list->room);
    solver->work += (uint64_t)front->count;
    return true;
}

int32_t store_keep_after(Solver *solver, int32_t front, int32_t count) {
    Store *store = solver->store;
    if (count == 0) return front;
    if ((uint32_t)store->list_count == store->lookup.size / 2 && !grow_slots(solver)) return 0;
    solver->work += (store->list_count > 100000 ? 150 : 20) + 3 * (uint64_t)count;
    StoredList list = {.hash = store->lists[front].hash, .count = store->lists[front].count + count};
    for (const int32_t *word = store->words + store->word_count, *end = word + count; word < end; word++) {
        list.hash = ((list.hash << 13 | list.hash >> 19) + (uint32_t)*word) * HASH_FACTOR;
    }
    int32_t *slot = list_slot(store, store->lists[front], count, list.hash);
    if (!*slot && place_words(solver, &store->lists[front], count, &list)) {
        *slot = store->list_count++;
        store->lists[*slot] = list;
    }
    return *slot;
}

static bool goes_before(const int32_t *a, const int32_t *b, size_t width) {
    size_t i = 0;
    while (i + 1 < width && a[i] == b[i]) i++;
    return a[i] > b[i];
}

bool store_is_arranged(const Solver *solver, int32_t list, int32_t width) {
    Words items = store_list(solver, list);
    for (int32_t i = width; i < items.count; i += width) {
        if (goes_before(items.words + i, items.words + i - width, (size_t)width)) return false;
    }
    return true;
}

/* A merge sort of `count` words. `spare` has room for half of them. */
static void arrange_words(int32_t *words, size_t count, size_t width, int32_t *spare) {
    size_t half = count / width / 2 * width;
    if (half == 0) return;
    arrange_words(words, half, width, spare);
    arrange_words(words + half, count - half, width, spare);
    if (!goes_before(words + half, words + half - width, width)) return;
    memcpy(spare, words, half * sizeof *words);
    for (size_t left = 0, right = half, next = 0; left < half; next += width) {
        bool takes_right = right < count && goes_before(words + right, spare + left, width);
        memcpy(words + next, takes_right ? words + right : spare + left, width * sizeof *words);
        *(takes_right ? &right : &left) += width;
    }
}

int32_t store_arranged(Solver *solver, int32_t list, int32_t width) {
    int32_t count = store_list(solver, list).count;
    solver->work += (uint64_t)count;
    if (store_is_arranged(solver, list, width)) return list;
    int32_t *draft = store_draft(solver, 2 * (int64_t)count);
    if (!draft) return 0;
    memcpy(draft, store_list(solver, list).words, (size_t)count * sizeof *draft);
    arrange_words(draft, (size_t)count, (size_t)width, draft + count);
    solver->work += 5 * (uint64_t)count;
    return store_keep(solver, count);
}

/* ---- Numbers ---- */

int32_t store_box(Solver *solver, rulec_number number) {
    if (number.denominator == 1 && number.numerator >= -SMALL_NUMBER && number.numerator < SMALL_NUMBER) {
        return 2 * (int32_t)number.numerator;
    }
    int32_t *words = store_draft(solver, sizeof number / sizeof *words);
    if (!words) return 0;
    memcpy(words, &number, sizeof number);
    int32_t list = store_keep(solver, sizeof number / sizeof *words);
    return list ? 2 * list + 1 : 0;
}

rulec_number store_number(const Solver *solver, int32_t word) {
    rulec_number number = {word / 2, 1};
    if (word % 2) memcpy(&number, store_list(solver, word / 2).words, sizeof number);
    return number;
}

/* ---- From memory ---- */

/* Items may hold lists, so they are all read into `words`, which this frees, before the list is drafted. */
static int32_t keep_items(Solver *solver, int32_t *words, int64_t count) {
    int32_t *draft = words ? store_draft(solver, count) : NULL;
    if (draft) memcpy(draft, words, (size_t)count * sizeof *words);
    solver_release(solver, words);
    return draft ? store_keep(solver, (int32_t)count) : 0;
}

static int32_t read_items(Solver *solver, const rulec_type *type, const void *value) {
    int64_t width = type_width(type->item), count = rulec_count(type, value);
    int32_t *words = solver_zeroed(solver, (uint64_t)(count * width), sizeof *words);
    for (int32_t i = 0; words && i < count; i++) {
        store_read(solver, type->item, rulec_item(type, value, i), words + i * width);
    }
    return keep_items(solver, words, count * width);
}

/* Admitting an argument leaves out a board's cells, so they are checked here. Those off the board are zeros. */
static int32_t read_cells(Solver *solver, const rulec_type *item, const rulec_board *board) {
    int64_t width = type_width(item), count = (int64_t)board->columns * board->rows;
    int32_t *words = solver_zeroed(solver, (uint64_t)(count * width), sizeof *words);
    void *cell = solver_take(solver, item->size);
    rulec_place at = solver_place(solver, NULL);
    rulec_context context = {.scratch = NULL};
    for (int32_t i = 0; words && i < count && !solver->failed; i++) {
        if (board->absent && board->absent[i]) continue;
        if (rulec_admit(&context, &at, "a cell", item, false, cell, rulec_nth(board->cells, board->stride, i))) {
            store_read(solver, item, cell, words + i * width);
        } else {
            solver_fail(solver, NULL, context.fault.status, context.fault.message);
        }
    }
    return keep_items(solver, words, count * width);
}

static int32_t read_board(Solver *solver, const rulec_type *type, const void *value) {
    const rulec_edges *edges = value;
    rulec_board cells = type->kind == RULEC_MAP ? *(const rulec_board *)value
                                                : (rulec_board){edges->values, edges->count, 1, type->item->size, NULL};
    const rulec_edge *sides = type->kind == RULEC_MAP ? NULL : edges->sides;
    for (int32_t i = 1; i < solver->store->boards.count; i++) {
        const Board *known = &solver->store->boards.items[i];
        if (known->view.cells == cells.cells && known->view.columns == cells.columns &&
            known->view.rows == cells.rows && known->view.stride == cells.stride &&
            known->view.absent == cells.absent && known->sides == sides && known->item == type->item)
            return i;
    }
    Board board = {value, read_cells(solver, type->item, &cells), cells, sides, type->item};
    ADD_TO(solver, solver->store->boards, board);
    return solver->store->boards.count - 1;
}

/* A text is the list of its bytes, and the zeros that end them. */
static int32_t read_characters(Solver *solver, const char *text) {
    size_t length = strlen(text), count = length ? length / sizeof(int32_t) + 1 : 0;
    int32_t *words = count ? store_draft(solver, (int64_t)count) : NULL;
    if (!words) return 0;
    words[count - 1] = 0;
    memcpy(words, text, length);
    return store_keep(solver, (int32_t)count);
}

static void read_dice(const rulec_dice *dice, int32_t *words) {
    const int32_t parts[DICE_WORDS] = {dice->count,   dice->sides,    dice->bonus,
                                       dice->dropped, dice->explodes, dice->fudge};
    memcpy(words, parts, sizeof parts);
}

void store_read(Solver *solver, const rulec_type *type, const void *value, int32_t *words) {
    switch (type->kind) {
    case RULEC_BOOL:
    case RULEC_INT:
    case RULEC_ENUM: {
        int64_t whole = rulec_load(type, value);
        *words = type_is_boxed(type) ? store_box(solver, rulec_whole(whole)) : (int32_t)whole;
        break;
    }
    case RULEC_NUMBER: *words = store_box(solver, *(const rulec_number *)value); break;
    case RULEC_TEXT: *words = read_characters(solver, rulec_characters(value)); break;
    case RULEC_DICE: read_dice(value, words); break;
    case RULEC_HEX: memcpy(words, value, sizeof(rulec_hex)); break;
    case RULEC_SET:
    case RULEC_RECORD:
        *words = 0;
        for (int32_t i = 0; i < type->count; i++) {
            const rulec_field *field = &type->fields[i];
            store_read(solver, field->type, rulec_at(value, field->offset), words);
            words += type_width(field->type);
        }
        if (type->kind == RULEC_SET) memcpy(words, value, rulec_set_bytes(type));
        break;
    case RULEC_OPTIONAL:
        memset(words, 0, (size_t)type_width(type) * sizeof *words);
        *words = rulec_count(type, value);
        if (*words) store_read(solver, type->item, rulec_items(type, value), words + 1);
        break;
    case RULEC_LIST:
    case RULEC_BOUNDED:
    case RULEC_PER: *words = read_items(solver, type, value); break;
    case RULEC_MAP:
    case RULEC_EDGES: *words = read_board(solver, type, value); break;
    }
}

/* ---- To memory ---- */

static void write_items(Solver *solver, const rulec_type *type, Words list, void *value) {
    int32_t width = type_width(type->item), count = list.count / width;
    if (type->kind == RULEC_LIST) {
        void *items = solver_take(solver, (size_t)count * type->item->size);
        if (!items) return;
        *(rulec_list *)value = (rulec_list){items, count, 0};
    } else if (type->kind == RULEC_BOUNDED) {
        *(int32_t *)value = count = count < type->count ? count : type->count;
    }
    for (int32_t i = 0; i < count; i++) {
        store_write(solver, type->item, list.words + (size_t)i * (size_t)width, rulec_item(type, value, i));
    }
}

static rulec_string write_characters(Solver *solver, Words list) {
    size_t size = (size_t)list.count * sizeof *list.words;
    char *text = size ? solver_take(solver, size) : NULL;
    return text ? memcpy(text, list.words, size) : NULL;
}

void store_write(Solver *solver, const rulec_type *type, const int32_t *words, void *value) {
    switch (type->kind) {
    case RULEC_BOOL:
    case RULEC_INT:
    case RULEC_ENUM:
        rulec_store(type, value, type_is_boxed(type) ? store_number(solver, *words).numerator : *words);
        break;
    case RULEC_TEXT: *(rulec_string *)value = write_characters(solver, store_list(solver, *words)); break;
    case RULEC_NUMBER: *(rulec_number *)value = store_number(solver, *words); break;
    case RULEC_DICE:
        *(rulec_dice *)value = (rulec_dice){words[0], words[1], words[2], words[3], words[4], words[5]};
        break;
    case RULEC_HEX: memcpy(value, words, sizeof(rulec_hex)); break;
    case RULEC_SET:
    case RULEC_RECORD:
        for (int32_t i = 0; i < type->count; i++) {
            const rulec_field *field = &type->fields[i];
            store_write(solver, field->type, words, rulec_at(value, field->offset));
            words += type_width(field->type);
        }
        if (type->kind == RULEC_SET) memcpy(value, words, rulec_set_bytes(type));
        break;
    case RULEC_OPTIONAL:
        *(bool *)value = *words;
        if (*words) store_write(solver, type->item, words + 1, rulec_items(type, value));
        break;
    case RULEC_LIST:
    case RULEC_BOUNDED:
    case RULEC_PER: write_items(solver, type, store_list(solver, *words), value); break;
    case RULEC_MAP:
    case RULEC_EDGES: memcpy(value, solver->store->boards.items[*words].value, type->size); break;
    }
}
