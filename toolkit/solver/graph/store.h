/* store.h: every value as a fixed number of 32-bit words, which are equal just when the values are.
 *
 * A bool, enum or int is its word. A record, hex, dice or set is its parts in turn, and an optional is a flag and then
 * the value, or zeros. Anything else is one word that stands for something kept once in the store:
 *   a list or per   its items' words; 0 is the empty list
 *   a number        twice its value if that is a small whole number, else an odd word; so too a wide
 *   a map or edges  its place among the boards, from 1
 * So zeros are a value of every type, and no operation needs to test its operands. */
#ifndef RULEC_SOLVER_GRAPH_STORE_H
#define RULEC_SOLVER_GRAPH_STORE_H

#include "toolkit/solver/solver.h"

typedef struct {
    const int32_t *words; /* Until the store next grows. */
    int32_t count;
} Words;

typedef struct {
    const void *value; /* A rulec_board or rulec_edges. */
    int32_t cells;     /* A list with an item for each cell or hexside. */
    rulec_board view;  /* Where those lie, by which it is known again. */
    const rulec_edge *sides;
    const rulec_type *item;
} Board;

/* A long list is followed by `room` free words, into which a longer one may grow while it shares the rest. So a list
 * that is built item by item takes memory in step with its length. */
typedef struct {
    uint32_t start, hash;
    int32_t count, room;
} StoredList;

typedef struct Store {
    int32_t *words;
    uint32_t word_count, word_capacity;
    StoredList *lists;
    int32_t list_count;
    HashIndex lookup; /* Of the lists. */
    ARRAY(Board) boards;
    struct Recent *recent; /* What operations on lists have lately given; see operate.c. */
    int32_t operations;    /* How many were done before that was started. */
} Store;

bool store_start(Solver *solver);
/* Starts it as a copy of another solver's. */
bool store_start_as(Solver *solver, const Store *origin);

/* ---- Types ---- */

static inline bool type_is_listed(const rulec_type *type) {
    return type->kind == RULEC_LIST || type->kind == RULEC_BOUNDED || type->kind == RULEC_PER;
}

/* A number or a wide. */
static inline bool type_is_boxed(const rulec_type *type) {
    return type->kind == RULEC_NUMBER || (type->kind == RULEC_INT && type->size > sizeof(int32_t));
}

const rulec_type *type_of_flags(void);
/* The parts that a value's words are made of; 0 for a type that is one word. */
int32_t type_part_count(const rulec_type *type);
/* The type of one of them, or of any item of a list. */
const rulec_type *type_part(const rulec_type *type, int32_t index);
/* In words; at least 1. */
int32_t type_width(const rulec_type *type);

/* ---- Lists ---- */

static inline Words store_list(const Solver *solver, int32_t list) {
    const Store *store = solver->store;
    return (Words){store->words + store->lists[list].start, store->lists[list].count};
}

/* Room to write a new list's words, or NULL after a failure. It lasts until the store is next added to. */
int32_t *store_draft(Solver *solver, int64_t count);
/* The list of the words of `front`, and then those that were just drafted. */
int32_t store_keep_after(Solver *solver, int32_t front, int32_t count);

static inline int32_t store_keep(Solver *solver, int32_t count) { return store_keep_after(solver, 0, count); }

/* Whether the list's items, each `width` words, descend by their words; and the list in that order. */
bool store_is_arranged(const Solver *solver, int32_t list, int32_t width);
int32_t store_arranged(Solver *solver, int32_t list, int32_t width);

/* ---- Numbers ---- */

int32_t store_box(Solver *solver, rulec_number number);
rulec_number store_number(const Solver *solver, int32_t word);

/* ---- Memory, as the rest of the runtime lays it out ---- */

/* Sets the words of a value. A board is borrowed. */
void store_read(Solver *solver, const rulec_type *type, const void *value, int32_t *words);
/* Sets a zeroed value from its words. The items of a list(T) are in the arena. */
void store_write(Solver *solver, const rulec_type *type, const int32_t *words, void *value);

#endif
