/* rationals.c: each result is a new number, and a sweep takes back for reuse those that were not kept.
 * As in fractions.c, each operation has its own guard against a lack of memory. */
#include "compiler/odds/rationals.h"

#include "compiler/base/rational.h"
#include <stdlib.h>

enum { RATIONAL_OVERHEAD = 112 };

/* Zero is NULL instead. */
typedef struct Rational {
    mpq_t value;
    struct Rational *next;
    bool is_kept;
} Rational;

typedef struct {
    Rationals rationals; /* First, so that a pointer to it is one to this. */
    Arithmetic *arithmetic;
    Heap heap;
    Rational *fresh, *idle; /* Those made since the last sweep, and those that it took back. */
    mpq_t zero;
    Real result;
} Field;

static size_t limbs_of(const Rational *number) {
    return mpz_size(mpq_numref(number->value)) + mpz_size(mpq_denref(number->value));
}

static int64_t bytes_held(const Rational *number) {
    return RATIONAL_OVERHEAD + (int64_t)(limbs_of(number) * sizeof(mp_limb_t));
}

static mpq_srcptr value_of(const Field *field, Real real) { return real.exact ? real.exact->value : field->zero; }

/* Room for the result, which `finish` then gives. */
static mpq_ptr draft(Field *field) {
    if (!field->idle) {
        Rational *number = heap_alloc(sizeof *number);
        mpq_init(number->value);
        field->idle = number;
    }
    return field->idle->value;
}

static void finish(Field *field) {
    Rational *number = field->idle;
    if (mpq_sgn(number->value) == 0) return;
    field->idle = number->next;
    number->next = field->fresh;
    field->result.exact = field->fresh = number;
    field->arithmetic->bytes += bytes_held(number);
    field->arithmetic->work += 150 + 40 * limbs_of(number) + limbs_of(number) * limbs_of(number) / 2;
}

static Real guarded_result(Field *field, Guard *guard) {
    if (heap_leave(guard)) return field->result;
    field->arithmetic->bytes = INT64_MAX / 2;
    field->arithmetic->work += UINT32_MAX; /* So that the solver's next check comes at once. */
    return (Real){.exact = NULL};
}

/* Runs a statement that fills in the draft, and returns that. */
#define RETURN_DRAFT(statement)                                                                                        \
    do {                                                                                                               \
        Field *field = (Field *)self;                                                                                  \
        field->result.exact = NULL;                                                                                    \
        Guard guard;                                                                                                   \
        HEAP_TRY(&guard, &field->heap) {                                                                               \
            statement;                                                                                                 \
            finish(field);                                                                                             \
        }                                                                                                              \
        return guarded_result(field, &guard);                                                                          \
    } while (0)

static void operate(mpq_ptr result, char operation, mpq_srcptr a, mpq_srcptr b) {
    switch (operation) {
    case '+': mpq_add(result, a, b); break;
    case '-': mpq_sub(result, a, b); break;
    case '*': mpq_mul(result, a, b); break;
    default: mpq_div(result, a, b); break;
    }
}

static Real calculate(Rationals *self, char operation, Real a, Real b) {
    bool is_additive = operation == '+' || operation == '-';
    if (!b.exact) return is_additive ? a : b;
    if (!a.exact && operation != '-') return is_additive ? b : a;
    RETURN_DRAFT(operate(draft(field), operation, value_of(field, a), b.exact->value));
}

static int compare(Rationals *self, Real a, Real b) {
    Real difference = calculate(self, '-', a, b);
    return difference.exact ? mpq_sgn(difference.exact->value) : 0;
}

static void set_number(mpq_ptr result, rulec_number number) {
    rational_set(result, number);
    mpq_canonicalize(result);
}

static Real make(Rationals *self, rulec_number number) { RETURN_DRAFT(set_number(draft(field), number)); }

static Real read_text(Rationals *self, const char *text) { RETURN_DRAFT(mpq_set_str(draft(field), text, 10)); }

/* The first convergent of its continued fraction that is close enough. */
static void set_simplest(mpq_ptr result, mpq_srcptr value, int32_t bits) {
    mpz_t top, bottom, whole, last_numerator, last_denominator;
    mpz_init_set(top, mpq_numref(value));
    mpz_init_set(bottom, mpq_denref(value));
    mpz_init(whole);
    mpz_init_set_ui(last_numerator, 0);
    mpz_init_set_ui(last_denominator, 1);
    mpz_set_ui(mpq_numref(result), 1);
    mpz_set_ui(mpq_denref(result), 0);
    for (bool is_close = false; !is_close;) {
        mpz_fdiv_qr(whole, top, top, bottom);
        mpz_swap(top, bottom);
        mpz_addmul(last_numerator, whole, mpq_numref(result));
        mpz_addmul(last_denominator, whole, mpq_denref(result));
        mpz_swap(last_numerator, mpq_numref(result));
        mpz_swap(last_denominator, mpq_denref(result));
        /* The error is `bottom` over the product of the two denominators. */
        mpz_mul(whole, mpq_denref(result), mpq_denref(value));
        is_close = mpz_sgn(bottom) == 0 || mpz_sizeinbase(whole, 2) > mpz_sizeinbase(bottom, 2) + (size_t)bits;
    }
    mpz_ptr spares[] = {top, bottom, whole, last_numerator, last_denominator};
    for (int i = 0; i < COUNT_OF(spares); i++) mpz_clear(spares[i]);
}

static Real simplest(Rationals *self, Real a, int32_t bits) {
    RETURN_DRAFT(set_simplest(draft(field), value_of(field, a), bits));
}

static char *print(Rationals *self, Real a) {
    Field *field = (Field *)self;
    mpq_srcptr value = value_of(field, a);
    if (field->heap.ran_out) return NULL;
    char *volatile text =
        malloc(mpz_sizeinbase(mpq_numref(value), 10) + mpz_sizeinbase(mpq_denref(value), 10) + sizeof "-/-");
    if (!text) return NULL;
    Guard guard;
    HEAP_TRY(&guard, &field->heap) mpq_get_str(text, 10, value);
    if (heap_leave(&guard)) return text;
    free(text);
    return NULL;
}

/* GMP's own conversion may allocate. */
static double approximate(Real a) {
    return a.exact ? mpq_sgn(a.exact->value) * rational_ratio(mpq_numref(a.exact->value), mpq_denref(a.exact->value))
                   : 0;
}

static void keep(Real a) {
    if (a.exact) a.exact->is_kept = true;
}

static void sweep(Rationals *self) {
    Field *field = (Field *)self;
    while (field->fresh) {
        Rational *number = field->fresh;
        field->fresh = number->next;
        if (number->is_kept) continue;
        field->arithmetic->bytes -= bytes_held(number);
        number->next = field->idle;
        field->idle = number;
    }
}

Rationals *rationals_new(Arithmetic *arithmetic) {
    Field *field = calloc(1, sizeof *field);
    if (!field) return NULL;
    field->rationals = (Rationals){calculate, compare, make, simplest, read_text, print, approximate, keep, sweep};
    field->arithmetic = arithmetic;
    rational_use_heap();
    Guard guard;
    HEAP_TRY(&guard, &field->heap) mpq_init(field->zero);
    guarded_result(field, &guard);
    return &field->rationals;
}

bool rationals_free(Rationals *rationals) {
    Field *field = (Field *)rationals;
    bool sufficed = !field->heap.ran_out;
    heap_clear(&field->heap);
    free(field);
    return sufficed;
}
