#include "compiler/base/rational.h"

#include "runtime/number.h"
#include <limits.h>
#include <math.h>

static void *allocate(size_t size) { return heap_resize(NULL, size); }

static void *resize(void *memory, size_t old_size, size_t size) {
    (void)old_size;
    return heap_resize(memory, size);
}

static void release(void *memory, size_t size) {
    (void)size;
    heap_free(memory);
}

void rational_use_heap(void) {
    void *(*current)(size_t) = NULL;
    mp_get_memory_functions(&current, NULL, NULL);
    if (current != allocate) mp_set_memory_functions(allocate, resize, release);
}

static void set_integer(mpz_t integer, int64_t value) {
    uint64_t magnitude = rulec_magnitude(value);
    mpz_import(integer, 1, 1, sizeof magnitude, 0, 0, &magnitude);
    if (value < 0) mpz_neg(integer, integer);
}

static bool get_integer(const mpz_t integer, int64_t *value) {
    if (mpz_sizeinbase(integer, 2) > 64) return false;
    uint64_t magnitude = 0;
    mpz_export(&magnitude, NULL, 1, sizeof magnitude, 0, 0, integer);
    bool is_negative = mpz_sgn(integer) < 0;
    *value = (int64_t)(is_negative ? 0 - magnitude : magnitude);
    return (*value < 0) == is_negative;
}

void rational_set(mpq_t value, rulec_number number) {
    set_integer(mpq_numref(value), number.numerator);
    set_integer(mpq_denref(value), number.denominator);
}

bool rational_get(const mpq_t value, rulec_number *number) {
    rulec_number got;
    bool fits = get_integer(mpq_numref(value), &got.numerator) && get_integer(mpq_denref(value), &got.denominator);
    if (fits) *number = got;
    return fits;
}

char *rational_text(Arena *arena, const mpq_t value) {
    size_t digits = mpz_sizeinbase(mpq_numref(value), 10) + mpz_sizeinbase(mpq_denref(value), 10);
    char *text = arena_alloc(arena, digits + sizeof "-/");
    return text ? mpq_get_str(text, 10, value) : NULL;
}

void rational_sum(mpq_t sum, const char *const *fractions, const rulec_number *weights, size_t count) {
    mpq_t term, weight;
    mpq_init(term);
    mpq_init(weight);
    mpq_set_ui(sum, 0, 1);
    for (size_t i = 0; i < count; i++) {
        mpq_set_str(term, fractions[i], 10);
        if (weights) {
            rational_set(weight, weights[i]);
            mpq_mul(term, term, weight);
        }
        mpq_add(sum, sum, term);
    }
    mpq_clear(term);
    mpq_clear(weight);
}

/* The leading 53 bits, as a double from 1/2 up to 1. */
static double leading_bits(mpz_srcptr integer, int64_t *bits) {
    enum { WANTED = 53, LIMB_BITS = sizeof(mp_limb_t) * CHAR_BIT };
    *bits = (int64_t)mpz_sizeinbase(integer, 2);
    uint64_t leading = 0;
    int count = 0, width = (int)((*bits - 1) % LIMB_BITS) + 1;
    for (mp_size_t i = (mp_size_t)mpz_size(integer) - 1; i >= 0 && count < WANTED; i--, width = LIMB_BITS) {
        int taken = width < WANTED - count ? width : WANTED - count;
        leading = leading << taken | mpz_getlimbn(integer, i) >> (width - taken);
        count += taken;
    }
    return ldexp((double)leading, -count);
}

double rational_ratio(mpz_srcptr numerator, mpz_srcptr denominator) {
    int64_t top = 0, bottom = 0;
    double ratio = leading_bits(numerator, &top) / leading_bits(denominator, &bottom);
    return top - bottom < -2000 ? 0 : ldexp(ratio, (int)(top - bottom));
}
