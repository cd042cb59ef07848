/* iconv.h: converts from Windows' code pages to UTF-8, and between the forms of Unicode. */
#ifndef PLATFORMS_WINDOWS_ICONV_H
#define PLATFORMS_WINDOWS_ICONV_H

#include <stddef.h>

typedef struct Converter *iconv_t;

iconv_t iconv_open(const char *to, const char *from);
size_t iconv(iconv_t converter, char **in, size_t *left, char **out, size_t *room);
int iconv_close(iconv_t converter);

#endif
