/* encodings.c: iconv, from Windows' code pages. It goes a character at a time, to stop just where a file is broken. */
#include "platforms/windows/posix.h"

#include "runtime/characters.h"
#include <ctype.h>
#include <iconv.h>
#include <windows.h>

/* Windows numbers these too, but does not convert them. */
enum { UTF16_LITTLE = 1200, UTF16_BIG, UTF32_LITTLE = 12000, UTF32_BIG, ASCII = 20127 };
enum { LONGEST_CHARACTER = 4, FIRST_ISO_PAGE = 28591, LAST_ISO_PAGE = 28606 };

struct Converter {
    UINT to, from;
};

/* ---- Names ---- */

static const struct {
    const char *name;
    UINT page;
} named_pages[] = {
    {"UTF8", CP_UTF8},      {"UTF16", UTF16_LITTLE}, {"UTF16LE", UTF16_LITTLE},
    {"UTF16BE", UTF16_BIG}, {"UTF32", UTF32_LITTLE}, {"UTF32LE", UTF32_LITTLE},
    {"UTF32BE", UTF32_BIG}, {"ASCII", ASCII},        {"USASCII", ASCII},
    {"MACINTOSH", 10000},   {"MAC", 10000},          {"MACCYRILLIC", 10007},
    {"GBK", 936},           {"GB18030", 54936},      {"BIG5", 950},
    {"EUCJP", 20932},       {"CP31J", 932},          {"UHC", 949},
    {"KOI8R", 20866},       {"KOI8U", 21866},        {"TIS620", 874},
    {"LATIN2", 28592},      {"LATIN5", 28599},       {"LATIN9", 28605},
};

/* Names that end in a number. */
static const struct {
    const char *start;
    UINT added, first, last;
} families[] = {{"CP", 0, 437, 1258}, {"IBM", 0, 437, 869}, {"ISO8859", 28590, FIRST_ISO_PAGE, LAST_ISO_PAGE}};

/* 0 if there is none. */
static UINT page_named(const char *name) {
    char plain[16] = "";
    for (size_t length = 0; *name; name++) {
        if (length + 1 == sizeof plain) return 0;
        if (*name != '-') plain[length++] = (char)toupper((unsigned char)*name);
    }
    for (size_t i = 0; i < ARRAYSIZE(named_pages); i++) {
        if (strcmp(plain, named_pages[i].name) == 0) return named_pages[i].page;
    }
    for (size_t i = 0; i < ARRAYSIZE(families); i++) {
        char *end = plain + strlen(families[i].start);
        if (strncmp(plain, families[i].start, (size_t)(end - plain)) != 0) continue;
        UINT page = families[i].added + strtoul(end, &end, 10);
        if (!*end && page >= families[i].first && page <= families[i].last && IsValidCodePage(page)) return page;
    }
    return 0;
}

/* ---- UTF-16 and UTF-32 ---- */

/* 0 for any other encoding. */
static int unit_size(UINT page) {
    return page == UTF16_LITTLE || page == UTF16_BIG ? 2 : page == UTF32_LITTLE || page == UTF32_BIG ? 4 : 0;
}

/* Where a unit's byte goes in its value. */
static int shift_of(UINT page, int byte) {
    return 8 * (page == UTF16_BIG || page == UTF32_BIG ? unit_size(page) - 1 - byte : byte);
}

static int32_t take_unit(UINT page, const char **in, const char *end) {
    if (end - *in < unit_size(page)) return -1;
    uint32_t unit = 0;
    for (int i = 0; i < unit_size(page); i++) unit |= (uint32_t)(unsigned char)*(*in)++ << shift_of(page, i);
    return unit > 0x10ffff ? -1 : (int32_t)unit;
}

static size_t put_unit(UINT page, int32_t unit, char *out) {
    for (int i = 0; i < unit_size(page); i++) out[i] = (char)(unit >> shift_of(page, i));
    return (size_t)unit_size(page);
}

static int32_t paired(int32_t high, int32_t low) {
    return IS_SURROGATE_PAIR(high, low) ? 0x10000 + (high - 0xd800) * 0x400 + low - 0xdc00 : -1;
}

/* ---- Characters ---- */

/* Windows gives a control or a private character for a byte that the code page leaves out. */
static bool is_filler(UINT page, wchar_t unit) {
    bool has_controls = page >= FIRST_ISO_PAGE && page <= LAST_ISO_PAGE;
    return (unit >= 0x80 && unit < 0xa0 && !has_controls) || (unit >= 0xe000 && unit < 0xf8ff);
}

static int32_t take_from_page(UINT page, const char **in, const char *end) {
    for (int size = 1; size <= LONGEST_CHARACTER && size <= end - *in && page != ASCII; size++) {
        wchar_t units[2];
        int count = MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, *in, size, units, 2);
        if (!count) continue;
        *in += size;
        return count == 2 ? paired(units[0], units[1]) : size == 1 && is_filler(page, *units) ? -1 : *units;
    }
    return -1;
}

/* Negative if the bytes are no character. */
static int32_t take_character(UINT page, const char **in, const char *end) {
    if (unit_size(page)) {
        int32_t unit = take_unit(page, in, end);
        if (unit < 0xd800 || unit > 0xdfff) return unit;
        return unit_size(page) == 2 ? paired(unit, take_unit(page, in, end)) : -1;
    }
    if ((unsigned char)**in < 0x80) return *(*in)++;
    return page == CP_UTF8 ? rulec_decode(in, end) : take_from_page(page, in, end);
}

static size_t put_character(UINT page, int32_t code, char *out) {
    if (page == CP_UTF8) return rulec_encode(code, out);
    if (code < 0x10000 || unit_size(page) == 4) return put_unit(page, code, out);
    return put_unit(page, 0xd7c0 + (code >> 10), out) + put_unit(page, 0xdc00 + (code & 0x3ff), out + 2);
}

/* ---- iconv ---- */

iconv_t iconv_open(const char *to, const char *from) {
    struct Converter pages = {page_named(to), page_named(from)};
    bool is_known = pages.from && (pages.to == CP_UTF8 || unit_size(pages.to));
    iconv_t converter = is_known ? malloc(sizeof pages) : NULL;
    errno = is_known ? ENOMEM : EINVAL;
    if (converter) *converter = pages;
    return converter ? converter : (iconv_t)-1; /* NOLINT(performance-no-int-to-ptr): so POSIX has it. */
}

/* After an error, the caller reads only that some input is left. */
size_t iconv(iconv_t converter, char **in, size_t *left, char **out, size_t *room) {
    while (in && *left) {
        const char *next = *in;
        char bytes[LONGEST_CHARACTER];
        int32_t code = take_character(converter->from, &next, *in + *left);
        size_t size = code < 0 ? 0 : put_character(converter->to, code, bytes);
        if (!size || size > *room) return (size_t)-1;
        memcpy(*out, bytes, size);
        *out += size;
        *room -= size;
        *left -= (size_t)(next - *in);
        *in = (char *)next;
    }
    return 0;
}

int iconv_close(iconv_t converter) {
    free(converter);
    return 0;
}
