#include "compiler/base/heap.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct HeapBlock {
    struct HeapBlock *next;
    struct HeapBlock **link; /* The pointer that leads here; NULL in a block of no heap. */
    _Alignas(max_align_t) char bytes[];
} Block;

static _Thread_local Guard *nearest;

/* ---- Guards ---- */

bool heap_enter(Guard *guard, Heap *heap) {
    guard->heap = heap;
    guard->failed = heap && heap->ran_out;
    guard->outer = nearest;
    nearest = guard;
    return !guard->failed;
}

bool heap_leave(Guard *guard) {
    nearest = guard->outer;
    return !guard->failed && !(guard->heap && guard->heap->ran_out);
}

Heap *heap_current(void) { return nearest ? nearest->heap : NULL; }

static void note_failure(void) {
    if (nearest) nearest->failed = true;
    if (heap_current()) heap_current()->ran_out = true;
}

_Noreturn void heap_exhausted(void) {
    note_failure();
    if (nearest) longjmp(nearest->escape, 1);
    __builtin_trap();
}

/* ---- Blocks ---- */

static bool may_allocate(size_t size) { return size <= SIZE_MAX / 2 && !(heap_current() && heap_current()->ran_out); }

static Block *block_of(void *memory) { return (Block *)((char *)memory - offsetof(Block, bytes)); }

/* Points a block's neighbours at it, when it is new or has moved. */
static void *attach(Block *block) {
    if (block->link) *block->link = block;
    if (block->next) block->next->link = &block->next;
    return block->bytes;
}

static void *attach_new(Block *block) {
    Heap *heap = heap_current();
    block->next = heap ? heap->blocks : NULL;
    block->link = heap ? &heap->blocks : NULL;
    return attach(block);
}

void *heap_alloc(size_t size) {
    Block *block = may_allocate(size) ? calloc(1, sizeof *block + size) : NULL;
    if (!block) heap_exhausted();
    return attach_new(block);
}

void *heap_resize_or_null(void *memory, size_t size) {
    Block *block = may_allocate(size) ? realloc(memory ? block_of(memory) : NULL, sizeof *block + size) : NULL;
    if (block) return memory ? attach(block) : attach_new(block);
    note_failure();
    return NULL;
}

void *heap_resize(void *memory, size_t size) {
    memory = heap_resize_or_null(memory, size);
    if (!memory) heap_exhausted();
    return memory;
}

char *heap_text(const char *text) { return memcpy(heap_alloc(strlen(text) + 1), text, strlen(text) + 1); }

void heap_free(void *memory) {
    if (!memory) return;
    Block *block = block_of(memory);
    if (block->link) *block->link = block->next;
    if (block->next) block->next->link = block->link;
    free(block);
}

void heap_clear(Heap *heap) {
    while (heap->blocks) {
        Block *next = heap->blocks->next;
        free(heap->blocks);
        heap->blocks = next;
    }
}

static void *take_chunk(Arena *arena, size_t size) {
    (void)arena;
    return heap_alloc(size);
}

Arena heap_arena(void) {
    static const ArenaSource source = {take_chunk, heap_free};
    return (Arena){.source = &source};
}
