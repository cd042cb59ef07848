/* fractions.c: exact weights that are hardly ever put in lowest terms.
 *
 * States that have rolled the same dice have the same denominator. Each denominator is kept once, so that case shows
 * as equal pointers, and a move is then one multiplication and addition of integers. Products and common multiples of
 * denominators are remembered, since a stage asks for the same few again and again.
 *
 * GMP cannot report a lack of memory, and a jump must not pass through the solver. So each operation has a guard of
 * its own. After a failure they all do nothing, and claim so much memory that the solver stops at its next check. */
#include "compiler/odds/fractions.h"

#include "compiler/base/rational.h"
#include <stdlib.h>
#include <string.h>

enum { CACHE_SIZE = 1024, FIRST_BUCKETS = 256, BLOCK_OVERHEAD = 24, SMALL_DENOMINATOR_BITS = 24, MOST_IDLE = 1 << 14 };

typedef struct Denominator {
    mpz_t value;
    size_t users;
    uint64_t hash;
    const Heap *heap;
    struct Denominator *next; /* In its bucket. */
} Denominator;

/* With no denominator it is zero, and the numerator is not initialised. */
typedef struct {
    mpz_t numerator;
    Denominator *denominator;
} Weight;

/* The product or least common multiple of two denominators, and for the latter what each is multiplied by. */
typedef struct {
    Denominator *a, *b, *result;
    mpz_t a_factor, b_factor;
} Pairing;

typedef struct {
    Arithmetic arithmetic; /* First, so that a pointer to it is one to this. */
    Heap heap;             /* Of all else here, and of every weight. */
    Denominator **buckets;
    size_t bucket_count, count;
    Pairing products[CACHE_SIZE], multiples[CACHE_SIZE];
    Weight one;
    mpz_t spare, other;
    mpz_t *idle; /* The numerators of weights that were cleared, kept for their memory. */
    size_t idle_count;
} Fractions;

static int64_t bytes_of(mpz_srcptr integer) {
    return (int64_t)(mpz_size(integer) * sizeof(mp_limb_t)) + BLOCK_OVERHEAD;
}

/* ---- Denominators ---- */

static Denominator **bucket_of(const Fractions *self, uint64_t hash) {
    return &self->buckets[(hash * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (self->bucket_count - 1)];
}

static void grow_buckets(Fractions *self) {
    Denominator **old = self->buckets;
    size_t old_count = old ? self->bucket_count : 0;
    self->bucket_count = old ? 4 * old_count : FIRST_BUCKETS;
    self->buckets = heap_alloc(self->bucket_count * sizeof(Denominator *));
    for (size_t i = 0; i < old_count; i++) {
        for (Denominator *each = old[i], *next = NULL; each; each = next) {
            next = each->next;
            each->next = *bucket_of(self, each->hash);
            *bucket_of(self, each->hash) = each;
        }
    }
    heap_free((void *)old);
}

static Denominator *retain(Denominator *denominator) {
    denominator->users++;
    return denominator;
}

/* The one denominator with this value, for the caller to release. */
static Denominator *denominator_of(Fractions *self, mpz_srcptr value) {
    /* The low limbs are often zeros, so the hash is of the highest two. */
    mp_size_t size = (mp_size_t)mpz_size(value);
    uint64_t hash = mpz_getlimbn(value, size - 1) * 31 + mpz_getlimbn(value, size - 2) + (uint64_t)size;
    for (Denominator *each = *bucket_of(self, hash); each; each = each->next) {
        if (each->hash == hash && mpz_cmp(each->value, value) == 0) return retain(each);
    }
    if (++self->count > self->bucket_count) grow_buckets(self);
    Denominator *made = heap_alloc(sizeof *made);
    made->heap = &self->heap;
    mpz_init_set(made->value, value);
    made->hash = hash;
    made->next = *bucket_of(self, hash);
    *bucket_of(self, hash) = made;
    self->arithmetic.bytes += bytes_of(value) + (int64_t)sizeof *made;
    self->arithmetic.work += 100 + 2 * (uint64_t)size;
    return retain(made);
}

static void release(Fractions *self, Denominator *denominator) {
    if (!denominator || --denominator->users > 0) return;
    Denominator **link = bucket_of(self, denominator->hash);
    while (*link != denominator) link = &(*link)->next;
    *link = denominator->next;
    self->count--;
    self->arithmetic.bytes -= bytes_of(denominator->value) + (int64_t)sizeof *denominator;
    mpz_clear(denominator->value);
    heap_free(denominator);
}

static void empty(Fractions *self, const Pairing *pairing) {
    release(self, pairing->a);
    release(self, pairing->b);
    release(self, pairing->result);
}

static Pairing *pairing_of(Pairing *cache, const Denominator *a, const Denominator *b) {
    return &cache[((a->hash * 31 + b->hash) * UINT64_C(0x9e3779b97f4a7c15) >> 32) % CACHE_SIZE];
}

/* Makes the pairing that of `a` and `b`, with the value in `spare` as its result. */
static void pair(Fractions *self, Pairing *pairing, Denominator *a, Denominator *b) {
    Pairing old = *pairing;
    pairing->a = retain(a);
    pairing->b = retain(b);
    pairing->result = denominator_of(self, self->spare);
    empty(self, &old);
}

/* It lasts until the next product. */
static Denominator *product_of(Fractions *self, Denominator *a, Denominator *b) {
    if (b == self->one.denominator) return a;
    Pairing *pairing = pairing_of(self->products, a, b);
    if (pairing->a != a || pairing->b != b) {
        mpz_mul(self->spare, a->value, b->value);
        pair(self, pairing, a, b);
    }
    return pairing->result;
}

/* The two mostly share nearly all their factors, and then Euclid's algorithm ends after a few steps. */
static const Pairing *multiple_of(Fractions *self, Denominator *a, Denominator *b) {
    Pairing *pairing = pairing_of(self->multiples, a, b);
    if (pairing->a == a && pairing->b == b) return pairing;
    if (!pairing->a) {
        mpz_init(pairing->a_factor);
        mpz_init(pairing->b_factor);
    }
    mpz_gcd(self->spare, a->value, b->value);
    mpz_divexact(pairing->a_factor, b->value, self->spare);
    mpz_divexact(pairing->b_factor, a->value, self->spare);
    mpz_mul(self->spare, a->value, pairing->a_factor);
    self->arithmetic.work += 300 + 20 * mpz_size(self->spare) * mpz_size(pairing->b_factor);
    pair(self, pairing, a, b);
    return pairing;
}

/* ---- Weights ---- */

/* Takes over the caller's hold on the denominator. */
static void set_denominator(Fractions *self, Weight *weight, Denominator *denominator) {
    if (!weight->denominator) {
        if (self->idle_count) {
            *weight->numerator = *self->idle[--self->idle_count];
            mpz_set_ui(weight->numerator, 0);
        } else {
            mpz_init(weight->numerator);
        }
        self->arithmetic.bytes += BLOCK_OVERHEAD;
        self->arithmetic.work += 40;
    }
    release(self, weight->denominator);
    weight->denominator = denominator;
}

/* Counts the change in a numerator that had `size` limbs. */
static void resized(Fractions *self, const Weight *weight, size_t size) {
    self->arithmetic.bytes += ((int64_t)mpz_size(weight->numerator) - (int64_t)size) * (int64_t)sizeof(mp_limb_t);
}

static void add_product(Fractions *self, Weight *to, const Weight *from, const Weight *factor) {
    if (!from->denominator || !factor->denominator) return;
    Denominator *denominator = product_of(self, from->denominator, factor->denominator);
    if (!to->denominator) set_denominator(self, to, retain(denominator));
    size_t size = mpz_size(to->numerator);
    mpz_srcptr multiplier = factor->numerator;
    if (to->denominator != denominator) {
        const Pairing *common = multiple_of(self, to->denominator, denominator);
        if (common->result != to->denominator) {
            mpz_mul(to->numerator, to->numerator, common->a_factor);
            set_denominator(self, to, retain(common->result));
        }
        mpz_mul(self->other, multiplier, common->b_factor);
        multiplier = self->other;
    }
    mpz_addmul(to->numerator, from->numerator, multiplier);
    resized(self, to, size);
    self->arithmetic.work += 15 + mpz_size(from->numerator) * mpz_size(multiplier) / 2;
}

static void set(Fractions *self, void *target, uint32_t numerator, uint32_t denominator) {
    Weight *weight = target;
    mpz_set_ui(self->spare, denominator);
    set_denominator(self, weight, denominator_of(self, self->spare));
    size_t size = mpz_size(weight->numerator);
    mpz_set_ui(weight->numerator, numerator);
    resized(self, weight, size);
}

static void transfer(Fractions *self, const Transfer *moves) {
    Weight *to = moves->to;
    const Weight *from = moves->from, *factors = moves->factors;
    for (size_t i = 0; i < moves->count; i++) {
        add_product(self, &to[moves->targets[i]], &from[moves->sources[i]], &factors[moves->picks[i]]);
    }
}

static void add_scaled(Fractions *self, void *to, const void *from, const void *factor, size_t count) {
    for (size_t i = 0; i < count; i++) {
        add_product(self, (Weight *)to + i, (const Weight *)from + i, factor);
    }
}

static void add_picked(Fractions *self, void *to, const void *from, const int32_t *picks, size_t count) {
    for (size_t i = 0; i < count; i++) add_product(self, to, (const Weight *)from + picks[i], &self->one);
}

static void divide(Fractions *self, void *target, const void *by) {
    Weight *weight = target;
    const Weight *divisor = by;
    if (!weight->denominator || mpz_cmp(divisor->numerator, divisor->denominator->value) == 0) return;
    size_t size = mpz_size(weight->numerator);
    mpz_gcd(self->other, weight->denominator->value, divisor->denominator->value);
    mpz_divexact(self->spare, divisor->denominator->value, self->other);
    mpz_mul(weight->numerator, weight->numerator, self->spare);
    mpz_divexact(self->spare, weight->denominator->value, self->other);
    mpz_mul(self->spare, self->spare, divisor->numerator);
    set_denominator(self, weight, denominator_of(self, self->spare));
    resized(self, weight, size);
    self->arithmetic.work += 300 + 20 * size * mpz_size(divisor->numerator);
}

/* Leaves them all over one denominator, which it gives for the caller to release; NULL if all are zero. */
static Denominator *share_denominator(Fractions *self, Weight *weights, size_t count) {
    Denominator *common = NULL;
    for (Weight *each = weights; each < weights + count; each++) {
        if (!each->denominator || each->denominator == common) continue;
        Denominator *wider = retain(common ? multiple_of(self, common, each->denominator)->result : each->denominator);
        release(self, common);
        common = wider;
    }
    for (Weight *each = weights; common && each < weights + count; each++) {
        if (!each->denominator || each->denominator == common) continue;
        size_t size = mpz_size(each->numerator);
        mpz_mul(each->numerator, each->numerator, multiple_of(self, common, each->denominator)->b_factor);
        set_denominator(self, each, retain(common));
        resized(self, each, size);
    }
    return common;
}

static void reduce(Fractions *self, void *target, size_t count) {
    Weight *weights = target;
    Denominator *common = share_denominator(self, weights, count);
    if (!common) return;
    mpz_ptr divisor = self->other;
    mpz_set(divisor, common->value);
    for (Weight *each = weights; each < weights + count && mpz_cmp_ui(divisor, 1) != 0; each++) {
        if (!each->denominator) continue;
        self->arithmetic.work += 50 + (400 + 4 * mpz_size(each->numerator)) * mpz_size(divisor);
        mpz_gcd(divisor, divisor, each->numerator);
    }
    if (mpz_cmp_ui(divisor, 1) != 0) {
        mpz_divexact(self->spare, common->value, divisor);
        release(self, common);
        common = denominator_of(self, self->spare);
        for (Weight *each = weights; each < weights + count; each++) {
            if (!each->denominator) continue;
            size_t size = mpz_size(each->numerator);
            mpz_divexact(each->numerator, each->numerator, divisor);
            set_denominator(self, each, retain(common));
            resized(self, each, size);
        }
    }
    release(self, common);
}

static void align(Fractions *self, void *target, size_t count) {
    Weight *weights = target;
    mpz_set_ui(self->other, 1);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && weights[i].denominator == weights[i - 1].denominator) continue;
        mpz_lcm(self->other, self->other, weights[i].denominator->value);
        if (mpz_sizeinbase(self->other, 2) > SMALL_DENOMINATOR_BITS) return;
    }
    release(self, share_denominator(self, weights, count));
}

static void clear(Arithmetic *arithmetic, void *target, size_t count) {
    Fractions *self = (Fractions *)arithmetic;
    Weight *weights = target;
    for (size_t i = 0; i < count && !self->heap.ran_out; i++) {
        if (!weights[i].denominator) continue;
        arithmetic->bytes -= bytes_of(weights[i].numerator);
        if (self->idle_count < MOST_IDLE) {
            *self->idle[self->idle_count++] = *weights[i].numerator;
        } else {
            mpz_clear(weights[i].numerator);
        }
        release(self, weights[i].denominator);
        weights[i].denominator = NULL;
    }
}

static double approximate(const void *target) {
    const Weight *weight = target;
    if (!weight->denominator) return 0;
    if (weight->denominator->heap->ran_out) return 1;
    double value = rational_ratio(weight->numerator, weight->denominator->value);
    return value > LEAST_WEIGHT ? value : LEAST_WEIGHT;
}

static void print(Fractions *self, Weight *weight, char **text) {
    reduce(self, weight, 1);
    mpz_srcptr denominator = weight->denominator->value;
    size_t size = mpz_sizeinbase(weight->numerator, 10) + mpz_sizeinbase(denominator, 10) + sizeof "-/-";
    *text = malloc(size);
    if (!*text) heap_exhausted();
    self->arithmetic.bytes += 2 * (int64_t)size;
    char *end = *text + strlen(mpz_get_str(*text, 10, weight->numerator));
    if (mpz_cmp_ui(denominator, 1) != 0) {
        *end = '/';
        mpz_get_str(end + 1, 10, denominator);
    }
}

static void start(Fractions *self) {
    mpz_init(self->spare);
    mpz_init(self->other);
    self->idle = heap_resize(NULL, MOST_IDLE * sizeof *self->idle);
    grow_buckets(self);
    set(self, &self->one, 1, 1);
}

/* ---- What the solver calls ---- */

static void leave_guard(Arithmetic *arithmetic, Guard *guard) {
    if (heap_leave(guard)) return;
    arithmetic->bytes = INT64_MAX / 2;
    arithmetic->work += UINT32_MAX; /* So that the next check comes at once. */
}

#define GUARDED(operation)                                                                                             \
    do {                                                                                                               \
        Fractions *self = (Fractions *)arithmetic;                                                                     \
        Guard guard;                                                                                                   \
        HEAP_TRY(&guard, &self->heap) operation;                                                                       \
        leave_guard(arithmetic, &guard);                                                                               \
    } while (0)

static void guarded_set(Arithmetic *arithmetic, void *target, uint32_t numerator, uint32_t denominator) {
    GUARDED(set(self, target, numerator, denominator));
}

static void guarded_transfer(Arithmetic *arithmetic, const Transfer *moves) { GUARDED(transfer(self, moves)); }

static void guarded_add_scaled(Arithmetic *arithmetic, void *to, const void *from, const void *factor, size_t count) {
    GUARDED(add_scaled(self, to, from, factor, count));
}

static void guarded_add_picked(Arithmetic *arithmetic, void *to, const void *from, const int32_t *picks, size_t count) {
    GUARDED(add_picked(self, to, from, picks, count));
}

static void guarded_divide(Arithmetic *arithmetic, void *target, const void *by) { GUARDED(divide(self, target, by)); }

static void guarded_reduce(Arithmetic *arithmetic, void *target, size_t count) { GUARDED(reduce(self, target, count)); }

static void guarded_align(Arithmetic *arithmetic, void *target, size_t count) { GUARDED(align(self, target, count)); }

static void guarded_print_to(Arithmetic *arithmetic, void *target, char **text) { GUARDED(print(self, target, text)); }

static char *guarded_print(Arithmetic *arithmetic, void *target) {
    char *text = NULL;
    guarded_print_to(arithmetic, target, &text);
    if (!((Fractions *)arithmetic)->heap.ran_out) return text;
    free(text);
    return NULL;
}

static void guarded_start(Arithmetic *arithmetic) { GUARDED(start(self)); }

Arithmetic *fractions_new(void) {
    Fractions *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    self->arithmetic = (Arithmetic){.size = sizeof(Weight),
                                    .is_exact = true,
                                    .set = guarded_set,
                                    .transfer = guarded_transfer,
                                    .add_scaled = guarded_add_scaled,
                                    .add_picked = guarded_add_picked,
                                    .divide = guarded_divide,
                                    .reduce = guarded_reduce,
                                    .align = guarded_align,
                                    .clear = clear,
                                    .approximate = approximate,
                                    .print = guarded_print};
    rational_use_heap();
    guarded_start(&self->arithmetic);
    return &self->arithmetic;
}

bool fractions_free(Arithmetic *arithmetic) {
    Fractions *self = (Fractions *)arithmetic;
    bool sufficed = !self->heap.ran_out;
    heap_clear(&self->heap);
    free(self);
    return sufficed;
}
