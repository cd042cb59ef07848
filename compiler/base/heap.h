/* heap.h: how the compiler runs out of memory. Its blocks from malloc are kept on a list, so work can be given up at
 * any allocation, by a jump to the nearest guard, and leak nothing. Callers of an allocation need not check it.
 *
 * The guard is found through the thread, and not passed as an argument, because the allocation hooks of GMP, expat and
 * libcsv have no room for one. Outside any guard, as in tests, blocks are on no list and running out is a trap. */
#ifndef COMPILER_BASE_HEAP_H
#define COMPILER_BASE_HEAP_H

#include "toolkit/support/arena.h"
#include <setjmp.h>

/* A zeroed Heap is ready for use. It must not move while it has blocks. */
typedef struct {
    struct HeapBlock *blocks;
    bool ran_out; /* Then what lies in it may be half made, and it is only fit to be cleared. */
} Heap;

typedef struct Guard {
    Heap *heap;
    bool failed;
    jmp_buf escape;
    struct Guard *outer;
} Guard;

/* Runs the next statement with its blocks on `heap`. `heap_leave` must follow, and says whether memory sufficed:
 *
 *     Guard guard;
 *     HEAP_TRY(&guard, heap) work();
 *     return heap_leave(&guard);
 */
#define HEAP_TRY(guard, heap)                                                                                          \
    if (heap_enter(guard, heap))                                                                                       \
        if (setjmp((guard)->escape) == 0)

bool heap_enter(Guard *guard, Heap *heap);
bool heap_leave(Guard *guard);
/* That of the nearest guard, or NULL. */
Heap *heap_current(void);
/* Frees every block that is left. */
void heap_clear(Heap *heap);

/* As calloc, realloc and free, on the current heap. */
__attribute__((returns_nonnull)) void *heap_alloc(size_t size);
__attribute__((returns_nonnull)) void *heap_resize(void *memory, size_t size);
void heap_free(void *memory);
/* As strdup. */
__attribute__((returns_nonnull)) char *heap_text(const char *text);
/* As `heap_resize`, for where a jump is not safe: it gives NULL, and the guard learns of it later. */
void *heap_resize_or_null(void *memory, size_t size);
/* An empty arena on the current heap. */
Arena heap_arena(void);
/* For memory that ran out elsewhere, as in a library that calls malloc itself. */
_Noreturn void heap_exhausted(void);

#endif
