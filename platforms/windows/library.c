/* library.c: what glibc has for dates and text, and Windows' C library has not. */
#include "platforms/windows/posix.h"

#include <windows.h>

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
