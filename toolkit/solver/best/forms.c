#include "toolkit/solver/best/forms.h"

#include "runtime/value.h"
#include "toolkit/solver/translate/shape.h"
#include "toolkit/support/interval.h"

enum { MOST_SORTED_ITEMS = 8, MOST_STEP_RAISES = 5 };

static bool is_plain_word(const rulec_type *type) { return rulec_is_scalar(type) && !type_is_boxed(type); }

/* ---- Shapes ---- */

Form *form_word(Solver *solver, const rulec_type *type) {
    Form *form = TAKE(solver, Form, 1);
    if (form) *form = (Form){.type = type, .column = -1};
    return form;
}

static bool reserve_parts(Solver *solver, Form *form, int32_t count) {
    if (form->parts && count <= form->count) return true;
    Form **parts = TAKE(solver, Form *, count + 1);
    if (!parts) return false;
    for (int32_t i = 0; form->parts && i < form->count; i++) parts[i] = form->parts[i];
    form->parts = parts;
    form->count = count;
    return true;
}

static const Value *item_at(Builder *builder, const rulec_type *type, const Value *list, int32_t index) {
    return list_item(builder, type, list, scalar_constant(builder, index));
}

/* How many items an open form needs for the list; or -1 if it is better as one word. */
static int32_t open_items(Builder *builder, const Form *form, const Value *list) {
    const rulec_type *type = form->type;
    if (type->kind == RULEC_PER) return type->key->count <= MOST_OPEN_ITEMS ? type->key->count : -1;
    int32_t count = list->parts ? list_size(builder, type, list).high : -1;
    if (count > list->count) count = list->count;
    if (form->is_arranged && (count > MOST_SORTED_ITEMS || !is_plain_word(type->item))) return -1;
    return count <= MOST_OPEN_ITEMS ? count : -1;
}

static bool fit_list(Builder *builder, Form *form, bool is_new, const Value *list, Coming coming) {
    if (!is_new && !form->parts) return false;
    const rulec_type *type = form->type;
    list = list_opened(builder, type, list);
    int32_t count = open_items(builder, form, list);
    if (count < 0 || (!is_new && coming.goes_round && count > form->count)) {
        if (is_new) return true;
        *form = (Form){.type = type,
                       .is_arranged = form->is_arranged,
                       .is_set = true,
                       .varies = true,
                       .low = form->size->low,
                       .high = form->size->high,
                       .column = -1};
        return true;
    }
    bool changed = is_new || count > form->count;
    if (!reserve_parts(builder->solver, form, count)) return false;
    if (is_new && type->kind != RULEC_PER) form->size = form_word(builder->solver, rulec_int_type());
    for (int32_t i = 0; i < count; i++)
        changed |= form_fit(builder, &form->parts[i], type->item, item_at(builder, type, list, i), false, coming);
    return changed;
}

bool form_fit(Builder *builder, Form **form, const rulec_type *type, const Value *value, bool is_unordered,
              Coming coming) {
    bool changed = !*form;
    if (changed) *form = form_word(builder->solver, type);
    if (!*form || !solver_spend(builder->solver, 20)) return false;
    if (type_is_listed(type)) {
        (*form)->is_arranged = is_unordered && type->kind != RULEC_PER;
        return fit_list(builder, *form, changed, value, coming);
    }
    int32_t count = type_part_count(type);
    if (count && !reserve_parts(builder->solver, *form, count)) return false;
    for (int32_t i = 0; i < count && !builder->solver->failed; i++)
        changed |= form_fit(builder, &(*form)->parts[i], type_part(type, i), value->parts[i], false, coming);
    return changed;
}

/* ---- Words on their way in ---- */

typedef struct {
    Builder *builder;
    const Givens *givens;
    Arrivals *arrivals;
} Spiller;

static bool is_in_form(const Spiller *spiller, const Form *form, const Value *list) {
    for (int32_t i = 0; spiller->givens && i < spiller->givens->count; i++) {
        const Given *given = &spiller->givens->items[i];
        if (given->list == list) return given->is_arranged || !form->is_arranged;
    }
    return false;
}

static void spill_word(const Spiller *spiller, Form *form, Scalar word, Node *is_present) {
    if (!scalar_is_constant(word)) word = scalar_refined(spiller->builder, word);
    ADD_TO(spiller->builder->solver, *spiller->arrivals, ((Arrival){form, word, is_present}));
}

/* Highest first. Those that are not there count as the lowest that any can be, and so come last. */
static void sort_items(Builder *builder, const Value **items, Node *const *are_present, int32_t count) {
    Scalar words[MOST_SORTED_ITEMS];
    int32_t lowest = INT32_MAX;
    for (int32_t i = 0; i < count; i++) lowest = (int32_t)least(lowest, items[i]->scalar.low);
    for (int32_t i = 0; i < count; i++) {
        words[i] = scalar_select(builder, are_present[i], items[i]->scalar, scalar_constant(builder, lowest));
        for (int32_t j = i; j > 0; j--) {
            Scalar higher = scalar_max(builder, words[j - 1], words[j]);
            words[j] = scalar_min(builder, words[j - 1], words[j]);
            words[j - 1] = higher;
        }
    }
    for (int32_t i = 0; i < count; i++) items[i] = value_leaf(builder, words[i]);
}

static void spill(const Spiller *spiller, Form *form, const Value *value, Node *is_present);

static void spill_open_list(const Spiller *spiller, Form *form, const Value *list, Node *is_present) {
    Builder *builder = spiller->builder;
    bool is_ready = form->type->kind == RULEC_PER || is_in_form(spiller, form, list);
    Scalar size = form->size ? list_size(builder, form->type, list) : scalar_constant(builder, form->count);
    if (form->size) spill_word(spiller, form->size, size, is_present);
    int32_t count = (int32_t)least(size.high, form->count);
    const Value **items = TAKE(builder->solver, const Value *, form->count);
    Node **are_present = TAKE(builder->solver, Node *, form->count);
    for (int32_t i = 0; i < count && !builder->solver->failed; i++) {
        items[i] = item_at(builder, form->type, list, i);
        are_present[i] =
            is_ready ? build_constant(builder, true) : scalar_less(builder, scalar_constant(builder, i), size).node;
    }
    if (form->is_arranged && !is_ready && !builder->solver->failed) sort_items(builder, items, are_present, count);
    for (int32_t i = 0; i < form->count && !builder->solver->failed; i++) {
        spill(spiller, form->parts[i], items[i],
              i < count ? build_op(builder, OP_AND, is_present, are_present[i]) : builder->zero);
    }
}

static void spill(const Spiller *spiller, Form *form, const Value *value, Node *is_present) {
    Builder *builder = spiller->builder;
    const rulec_type *type = form->type;
    if (builder->solver->failed) return;
    if (!value) is_present = builder->zero;
    if (value && form->parts && type_is_listed(type)) {
        spill_open_list(spiller, form, value, is_present);
    } else if (form->parts) {
        if (form->size) spill(spiller, form->size, NULL, is_present);
        for (int32_t i = 0; i < form->count; i++)
            spill(spiller, form->parts[i], value ? value->parts[i] : NULL, is_present);
    } else if (!value) {
        spill_word(spiller, form, scalar_constant(builder, 0), is_present);
    } else if (type_is_listed(type)) {
        if (form->is_arranged && !is_in_form(spiller, form, value)) value = list_arranged(builder, type, value);
        spill_word(spiller, form, list_packed(builder, type, value), is_present);
    } else {
        spill_word(spiller, form, type_is_boxed(type) ? fraction_boxed(builder, value->scalar) : value->scalar,
                   is_present);
    }
}

void form_spill(Builder *builder, Form *form, const Value *value, const Givens *givens, Arrivals *arrivals) {
    spill(&(Spiller){builder, givens, arrivals}, form, value, build_constant(builder, true));
}

Node *arrival_word(Builder *builder, Arrival arrival) {
    Node *word = arrival.scalar.node;
    return arrival.is_present ? build_select(builder, arrival.is_present, word, builder->zero) : word;
}

/* ---- Bounds ---- */

/* A count that falls mostly stops at 1 or 0, and it is worth knowing so. */
static int32_t widened_low(const rulec_type *type, int32_t low) {
    int64_t round = low >= 1 ? 1 : low >= 0 ? 0 : INT32_MIN;
    return (int32_t)least(low, greatest(round, type_low(type)));
}

/* As for a Slot: a sum that grows by a steady step is trusted not to overflow. */
static void grow_likely(Form *form, Scalar word, Coming coming) {
    if (!coming.goes_round) {
        if (word.likely_bound > form->first_bound) form->first_bound = word.likely_bound;
    } else if (word.likely_bound > form->likely_bound + form->step + 0.5) {
        form->step = word.likely_bound - form->likely_bound;
        form->raises++;
    }
    double magnitude = (double)greatest(-(int64_t)form->low, form->high);
    double likely = form->first_bound + coming.laps * form->step;
    if (likely > magnitude || form->raises > MOST_STEP_RAISES) likely = magnitude;
    if (likely > form->likely_bound) form->likely_bound = likely;
}

bool form_take(Arrival arrival, Coming coming) {
    Form *form = arrival.form, before = *form;
    Scalar word = arrival.scalar;
    if (arrival.is_present && node_is(arrival.is_present, false)) return false;
    if (!form->is_set) {
        form->is_set = true;
        form->constant = word.node->detail;
        form->low = word.low;
        form->high = word.high;
        coming.goes_round = false;
    }
    form->varies |= !node_is(word.node, form->constant);
    if (word.low < form->low) form->low = coming.goes_round ? widened_low(form->type, word.low) : word.low;
    if (word.high > form->high)
        form->high = coming.goes_round ? (int32_t)greatest(word.high, type_high(form->type)) : word.high;
    if (is_plain_word(form->type)) grow_likely(form, word, coming);
    return !before.is_set || form->varies != before.varies || form->low != before.low || form->high != before.high ||
           form->likely_bound != before.likely_bound;
}

/* ---- Words on their way out ---- */

static Scalar word_value(Builder *builder, Form *form, Forms *varying) {
    const rulec_type *type = form->type;
    if (!form->varies) {
        Node *constant = build_constant(builder, form->constant);
        return is_plain_word(type) || type_is_boxed(type) ? scalar_of_type(builder, type, constant)
                                                          : scalar_stored(constant, form->low, form->high);
    }
    form->input = build_input(builder, NULL);
    if (!builder->solver->failed) form->input->detail = varying->count;
    ADD_TO(builder->solver, *varying, form);
    return slot_scalar(builder, &(Slot){.type = type}, form->input, form->low, form->high, form->likely_bound);
}

const Value *form_value(Builder *builder, Form *form, Forms *varying, Givens *givens) {
    Value *tree = form->parts ? value_tree(builder, form->count) : NULL;
    if (builder->solver->failed) return builder->stand_in;
    if (tree && form->size) tree->scalar = word_value(builder, form->size, varying);
    for (int32_t i = 0; tree && i < form->count; i++)
        tree->parts[i] = form_value(builder, form->parts[i], varying, givens);
    const Value *value = tree ? tree : value_leaf(builder, word_value(builder, form, varying));
    if (type_is_listed(form->type)) ADD_TO(builder->solver, *givens, ((Given){value, form->is_arranged}));
    return value;
}

/* ---- Values in play ---- */

bool form_matters(const Form *form) {
    bool matters = form->column >= 0 || (form->is_tally && form->weight) || (form->size && form_matters(form->size));
    for (int32_t i = 0; i < form->count && !matters; i++) matters = form_matters(form->parts[i]);
    return matters;
}

static double read_open_list(Solver *solver, const Form *form, int32_t list, int32_t *row) {
    int32_t width = type_width(form->type->item), size = store_list(solver, list).count / width;
    double added = form->size ? form_read(solver, form->size, &size, row) : 0;
    for (int32_t i = 0; i < form->count; i++) {
        /* Reading an item adds no list to the store, as only a whole variable is arranged. */
        const int32_t *item = i < size ? store_list(solver, list).words + (size_t)i * (size_t)width : NULL;
        added += form_read(solver, form->parts[i], item, row);
    }
    return added;
}

double form_read(Solver *solver, const Form *form, const int32_t *words, int32_t *row) {
    int32_t word = words ? *words : 0;
    if (form->is_arranged) word = store_arranged(solver, word, type_width(form->type->item));
    if (!form->parts) {
        if (form->column >= 0) row[form->column] = form_capped(form, word);
        return form->is_tally ? (double)form->weight * word : 0;
    }
    if (type_is_listed(form->type)) return read_open_list(solver, form, word, row);
    double added = 0;
    for (int32_t i = 0; i < form->count; i++) {
        added += form_read(solver, form->parts[i], words, row);
        if (words) words += type_width(form->parts[i]->type);
    }
    return added;
}
