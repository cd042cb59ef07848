/* library.c: what glibc has for sorting, dates and text, and Windows' C library has not. */
#include "platforms/windows/posix.h"

#include <windows.h>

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

#undef qsort

void posix_qsort(void *items, size_t count, size_t size, Compare compare) {
    char *spare = count > 1 ? malloc(count * size) : NULL;
    if (spare)
        merge_sort(items, count, size, compare, spare);
    else if (count > 1)
        qsort(items, count, size, compare);
    free(spare);
}

/* The C library knows no date before 1970, and a workbook's start in 1900. */
struct tm *gmtime_r(const time_t *moment, struct tm *date) {
    const int64_t seconds_from_1601 = *moment + 11644473600;
    uint64_t ticks = (uint64_t)seconds_from_1601 * 10000000;
    SYSTEMTIME parts;
    if (!FileTimeToSystemTime(&(FILETIME){(DWORD)ticks, (DWORD)(ticks >> 32)}, &parts)) return NULL;
    *date = (struct tm){.tm_year = parts.wYear - 1900, .tm_mon = parts.wMonth - 1, .tm_mday = parts.wDay};
    return date;
}

char *strcasestr(const char *text, const char *part) {
    for (size_t length = strlen(part); *text; text++) {
        if (strncasecmp(text, part, length) == 0) return (char *)text;
    }
    return NULL;
}

void *memrchr(const void *bytes, int byte, size_t size) {
    for (const char *at = (const char *)bytes + size; at > (const char *)bytes;) {
        if (*--at == (char)byte) return (void *)at;
    }
    return NULL;
}
