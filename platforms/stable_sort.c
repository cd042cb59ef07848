/* stable_sort.c: stands in for `qsort`, so that equal items keep their order, as they do with glibc. */
#undef qsort

#include <stdlib.h>
#include <string.h>

typedef int (*Compare)(const void *a, const void *b);

static void merge_sort(char *items, size_t count, size_t size, Compare compare, char *spare) {
    if (count < 2) return;
    char *left = items, *middle = items + count / 2 * size, *right = middle, *end = items + count * size, *out = spare;
    merge_sort(left, count / 2, size, compare, spare);
    merge_sort(right, count - count / 2, size, compare, spare);
    for (; left < middle; out += size) {
        char **least = right < end && compare(left, right) > 0 ? &right : &left;
        memcpy(out, *least, size);
        *least += size;
    }
    memcpy(items, spare, (size_t)(out - spare));
}

void stable_sort(void *items, size_t count, size_t size, Compare compare) {
    char *spare = count > 1 ? malloc(count * size) : NULL;
    if (spare)
        merge_sort(items, count, size, compare, spare);
    else if (count > 1)
        qsort(items, count, size, compare);
    free(spare);
}
