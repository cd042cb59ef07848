/* operate.c: the plain operations, for one state and for columns of them. */
#include "toolkit/solver/graph/graph.h"

#include "runtime/board.h"
#include "runtime/sort.h"
#include "runtime/table.h"
#include "toolkit/solver/states.h"
#include <string.h>

/* ---- Ints ---- */

static inline int32_t int_add(int32_t a, int32_t b) { return (int32_t)((uint32_t)a + (uint32_t)b); }
static inline int32_t int_subtract(int32_t a, int32_t b) { return (int32_t)((uint32_t)a - (uint32_t)b); }
static inline int32_t int_multiply(int32_t a, int32_t b) { return (int32_t)((uint32_t)a * (uint32_t)b); }
static inline int32_t int_min(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t int_max(int32_t a, int32_t b) { return a > b ? a : b; }
static inline int32_t int_select(int32_t a, int32_t b, int32_t c) { return a ? b : c; }

static inline int32_t int_quotient(int32_t a, int32_t b, int32_t rounding) {
    return b ? (int32_t)(uint32_t)rulec_quotient(a, b, (rulec_rounding)rounding) : 0;
}

/* ---- Numbers ---- */

static int32_t box_fraction(Solver *solver, int32_t numerator, int32_t denominator) {
    rulec_number number = {numerator, 1};
    if (denominator > 1) rulec_number_make(numerator, denominator, &number);
    return store_box(solver, number);
}

/* As rulec_table_rank, over cuts that are held as code. */
static int32_t rank_among(const CodeList *cuts, rulec_number key) {
    int32_t low = 0, high = cuts->count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        int order = rulec_number_compare(code_number((const CodeNumber *)cuts->items + middle), key);
        if (order == 0) return 2 * middle + 1;
        if (order < 0) low = middle + 1;
        if (order > 0) high = middle;
    }
    return 2 * low;
}

static int32_t calculated_word(Solver *solver, const Node *node, const int32_t *words) {
    rulec_fault ignored;
    int32_t result[2] = {0, 0};
    bool succeeds = calculate_checked(solver, node->code, words, result, &ignored);
    if (node->detail < 0) return !succeeds;
    return succeeds ? result[node->detail] : 0;
}

/* ---- Lists ---- */

static inline int32_t item_word(Words list, int32_t index, const Node *node) {
    uint64_t place = (uint64_t)(uint32_t)index * (uint32_t)node->extra + (uint32_t)node->detail;
    return place < (uint64_t)list.count ? list.words[place] : 0;
}

static void copy_words(int32_t *to, const int32_t *from, int32_t count) {
    memcpy(to, from, (size_t)count * sizeof *to);
}

static int32_t make_list(Solver *solver, const Node *node, const int32_t *words) {
    int32_t count = rulec_clamp((int64_t)words[0] * node->extra, 0, node->count - 1);
    int32_t *draft = store_draft(solver, count);
    if (!draft) return 0;
    copy_words(draft, words + 1, count);
    return store_keep(solver, count);
}

static int32_t replace_item(Solver *solver, const Node *node, const int32_t *words) {
    int32_t count = store_list(solver, words[0]).count;
    int64_t place = (int64_t)words[1] * node->extra;
    if (place < 0 || place >= count) return words[0];
    int32_t *draft = store_draft(solver, count);
    if (!draft) return 0;
    copy_words(draft, store_list(solver, words[0]).words, count);
    copy_words(draft + place, words + 2, node->extra);
    return store_keep(solver, count);
}

static int32_t join_lists(Solver *solver, int32_t left, int32_t right) {
    int32_t count = store_list(solver, right).count, *draft = store_draft(solver, count);
    if (!draft) return 0;
    copy_words(draft, store_list(solver, right).words, count);
    return store_keep_after(solver, left, count);
}

static int32_t extend_list(Solver *solver, const Node *node, const int32_t *words) {
    int32_t count = 0, *draft = store_draft(solver, node->count);
    if (!draft) return 0;
    for (const int32_t *is_added = words + 1; is_added < words + node->count; is_added += 1 + node->extra) {
        for (int32_t i = 0; i < node->extra; i++) draft[count + i] = is_added[1 + i];
        count += *is_added ? node->extra : 0;
    }
    return store_keep_after(solver, words[0], count);
}

static int32_t sort_list(Solver *solver, const Node *node, int32_t list, int32_t key_list) {
    static const rulec_type number_type = {.kind = RULEC_NUMBER, .size = sizeof(rulec_number)};
    int32_t size = store_list(solver, list).count, count = size / node->extra;
    if (count != store_list(solver, key_list).count) return list;
    int32_t *draft = store_draft(solver, size);
    rulec_number *keys = draft ? solver_resize(solver, NULL, (uint64_t)count * sizeof *keys) : NULL;
    if (!keys) return 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t word = store_list(solver, key_list).words[i];
        keys[i] = node->detail ? store_number(solver, word) : rulec_whole(word);
    }
    copy_words(draft, store_list(solver, list).words, size);
    rulec_sort(draft, (size_t)node->extra * sizeof *draft, &number_type, keys, count);
    solver_release(solver, keys);
    solver->work += 30 * (uint64_t)size;
    return store_keep(solver, size);
}

static int32_t remove_item(Solver *solver, int32_t list, int32_t index, int32_t width) {
    int32_t count = store_list(solver, list).count;
    int64_t place = (int64_t)index * width;
    if (place < 0 || place >= count) return list;
    int32_t *draft = store_draft(solver, count - width);
    if (!draft) return 0;
    const int32_t *words = store_list(solver, list).words;
    copy_words(draft, words, (int32_t)place);
    copy_words(draft + place, words + place + width, count - width - (int32_t)place);
    return store_keep(solver, count - width);
}

static int32_t find_item(Words list, const int32_t *item, int32_t width) {
    for (int32_t i = 0; i < list.count; i += width) {
        if (!memcmp(list.words + i, item, (size_t)width * sizeof *item)) return i / width;
    }
    return -1;
}

/* ---- One state ---- */

static int32_t operate_on_board(const Solver *solver, const Node *node, const int32_t *words) {
    const Board *board = &solver->store->boards.items[words[0]];
    if (node->op == OP_CELLS) return board->cells;
    rulec_hex hex = {words[1], words[2]};
    if (node->op == OP_FIND_CELL) return rulec_board_find(solver->layout, board->value, hex);
    return rulec_edge_find(board->value, hex, (rulec_hex){words[3], words[4]});
}

int32_t operate_on_state(Solver *solver, const Node *node, const int32_t *words) {
    int32_t a = words[0], b = node->count > 1 ? words[1] : 0;
    switch (node->op) {
    case OP_ADD: return int_add(a, b);
    case OP_SUBTRACT: return int_subtract(a, b);
    case OP_MULTIPLY: return int_multiply(a, b);
    case OP_MIN: return int_min(a, b);
    case OP_MAX: return int_max(a, b);
    case OP_EQUAL: return a == b;
    case OP_LESS: return a < b;
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_SELECT: return int_select(a, b, words[2]);
    case OP_PICK: return words[1 + rulec_clamp(a, 0, node->count - 2)];
    case OP_PUT: return a != node->detail ? words[2] : node->extra ? int_add(b, words[2]) : b;
    case OP_QUOTIENT: return int_quotient(a, b, node->detail);
    case OP_MOD: return b ? rulec_modulo(a, b) : 0;
    case OP_BIT: return (uint32_t)a / 32 == (uint32_t)node->detail ? (int32_t)(UINT32_C(1) << (uint32_t)a % 32) : 0;
    case OP_BIT_COUNT: return rulec_bit_count((uint32_t)a);
    case OP_ROW: return rulec_table_step(code_at(solver, node->detail + a), b);
    case OP_ITEM: return item_word(store_list(solver, a), b, node);
    case OP_SIZE: return store_list(solver, a).count / node->extra;
    case OP_CELLS:
    case OP_FIND_CELL:
    case OP_FIND_EDGE: return operate_on_board(solver, node, words);
    case OP_BOX: return box_fraction(solver, a, node->detail);
    case OP_UNBOX: return (int32_t)(uint32_t)store_number(solver, a).numerator;
    case OP_ORDER: return rulec_number_compare(store_number(solver, a), store_number(solver, b));
    case OP_CUT: return rank_among(code_at(solver, node->detail), store_number(solver, a));
    case OP_CALCULATE: return calculated_word(solver, node, words);
    case OP_LIST: return make_list(solver, node, words);
    case OP_REPLACE: return replace_item(solver, node, words);
    case OP_JOIN: return join_lists(solver, a, b);
    case OP_EXTEND: return extend_list(solver, node, words);
    case OP_SORT: return sort_list(solver, node, a, b);
    case OP_ARRANGE: return store_arranged(solver, a, node->extra);
    case OP_REMOVE: return remove_item(solver, a, b, node->extra);
    case OP_FIND: return find_item(store_list(solver, a), words + 1, node->extra);
    case OP_ANSWER: return solver->director->answer(solver, node, words);
    default: return 0;
    }
}

/* ---- Columns ---- */

/* The operands may be the same column, but the result is another. False for an operation that is not done here. */
static bool operate_in_lanes(const Node *node, const int32_t *restrict a, const int32_t *restrict b,
                             const int32_t *restrict c, int32_t count, int32_t *restrict result) {
    const int32_t constant = node->detail;
    switch (node->op) {
    case OP_CONSTANT: EACH_LANE(i, count) result[i] = constant; break;
    case OP_ADD: EACH_LANE(i, count) result[i] = int_add(a[i], b[i]); break;
    case OP_SUBTRACT: EACH_LANE(i, count) result[i] = int_subtract(a[i], b[i]); break;
    case OP_MULTIPLY: EACH_LANE(i, count) result[i] = int_multiply(a[i], b[i]); break;
    case OP_MIN: EACH_LANE(i, count) result[i] = int_min(a[i], b[i]); break;
    case OP_MAX: EACH_LANE(i, count) result[i] = int_max(a[i], b[i]); break;
    case OP_EQUAL: EACH_LANE(i, count) result[i] = a[i] == b[i]; break;
    case OP_LESS: EACH_LANE(i, count) result[i] = a[i] < b[i]; break;
    case OP_AND: EACH_LANE(i, count) result[i] = a[i] & b[i]; break;
    case OP_OR: EACH_LANE(i, count) result[i] = a[i] | b[i]; break;
    case OP_XOR: EACH_LANE(i, count) result[i] = a[i] ^ b[i]; break;
    case OP_SELECT: EACH_LANE(i, count) result[i] = int_select(a[i], b[i], c[i]); break;
    default: return false;
    }
    return true;
}

/* Many states share a few lists, so what is made from those is remembered, in a slot that its operands choose. */
enum { RECENT_BITS = 13, RECENT_OPERANDS = 7, OPERATIONS_BEFORE_RECENT = 4000 };

typedef struct Recent {
    const Node *node;
    int32_t operands[RECENT_OPERANDS], result;
} Recent;

static bool makes_list(const Node *node) {
    return node->op == OP_REPLACE || node->op == OP_JOIN || node->op == OP_EXTEND || node->op == OP_SORT ||
           node->op == OP_ARRANGE || node->op == OP_REMOVE;
}

static int32_t recall_or_operate(Solver *solver, const Node *node, const int32_t *words) {
    Store *store = solver->store;
    if (!store->recent && ++store->operations == OPERATIONS_BEFORE_RECENT)
        store->recent = TAKE(solver, Recent, 1 << RECENT_BITS);
    if (!store->recent) return operate_on_state(solver, node, words);
    uint32_t hash = (uint32_t)node->position;
    for (int32_t i = 0; i < node->count; i++) hash = (hash + (uint32_t)words[i]) * HASH_FACTOR;
    Recent *recent = &store->recent[hash >> (32 - RECENT_BITS)];
    bool is_known = recent->node == node;
    for (int32_t i = 0; i < node->count; i++) {
        is_known &= recent->operands[i] == words[i];
        recent->operands[i] = words[i];
    }
    recent->node = node;
    if (!is_known) recent->result = operate_on_state(solver, node, words);
    return recent->result;
}

/* Neighbouring states often come from the same one, so the last result is tried first. */
static void operate_by_rows(Solver *solver, const Node *node, int32_t *const *columns, int32_t count, int32_t *result,
                            int32_t *row) {
    bool may_recall = makes_list(node) && node->count <= RECENT_OPERANDS;
    for (int32_t i = 0; i < count; i++) {
        bool is_repeat = i > 0;
        for (int32_t c = 0; c < node->count; c++) {
            is_repeat = is_repeat && row[c] == columns[c][i];
            row[c] = columns[c][i];
        }
        result[i] = is_repeat ? result[i - 1] : (may_recall ? recall_or_operate : operate_on_state)(solver, node, row);
    }
}

void operate_on_columns(Solver *solver, const Node *node, int32_t *const *columns, int32_t count, int32_t *result,
                        int32_t *row) {
    const int32_t *a = columns[0], *b = columns[1];
    solver->work += 5 + (uint64_t)count / 4;
    if (operate_in_lanes(node, a, b, columns[2], count, result)) return;
    solver->work += (uint64_t)count * (uint64_t)(2 + node->count);
    if (node->op == OP_ITEM) {
        for (int32_t i = 0; i < count; i++) result[i] = item_word(store_list(solver, a[i]), b[i], node);
    } else if (node->op == OP_ROW) {
        const int32_t *index = code_at(solver, node->detail);
        for (int32_t i = 0; i < count; i++) result[i] = rulec_table_step(index + a[i], b[i]);
    } else if (node->op == OP_QUOTIENT) {
        for (int32_t i = 0; i < count; i++) result[i] = int_quotient(a[i], b[i], node->detail);
    } else {
        operate_by_rows(solver, node, columns, count, result, row);
    }
}
