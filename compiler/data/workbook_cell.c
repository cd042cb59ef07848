/* workbook_cell.c: a workbook's stored numbers and strings as the text of cells. Only a number's format tells that it
 * is a date or a time. */
#include "compiler/data/workbook.h"

#include "compiler/data/xml.h"
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utf8proc.h>

/* ---- Formats ---- */

static NumberFormat built_in_format(long long id) {
    if (id == 9 || id == 10) return (NumberFormat){FORMAT_PERCENT, 0};
    if (id == 12 || id == 13) return (NumberFormat){FORMAT_FRACTION, 0};
    if ((id >= 18 && id <= 21) || (id >= 45 && id <= 47)) return (NumberFormat){FORMAT_TIME, 0};
    bool is_asian_date = (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
    return (NumberFormat){(id >= 14 && id <= 22) || is_asian_date ? FORMAT_DATE : FORMAT_PLAIN, 0};
}

/* How much of a format at this place is only shown: quoted text, an escaped character, a colour or a locale. */
static size_t literal_length(const char *code) {
    if (strncasecmp(code, "general", 7) == 0 || strncasecmp(code, "standard", 8) == 0)
        return tolower(*code) == 'g' ? 7 : 8;
    if (strchr("\\_*", *code)) return code[1] ? 2 : 1;
    bool is_duration = *code == '[' && code[1 + strspn(code + 1, "hHmMsS")] == ']';
    if (*code != '"' && (*code != '[' || is_duration)) return 0;
    const char *end = strchr(code + 1, *code == '"' ? '"' : ']');
    return end ? (size_t)(end + 1 - code) : strlen(code);
}

NumberFormat number_format(long long id, const char *code) {
    if (!code) return built_in_format(id);
    size_t zeros = strspn(code, "0");
    if (!code[zeros]) return (NumberFormat){FORMAT_PLAIN, zeros <= 8 ? (int)zeros : 0};
    bool has_day = false, has_clock = false, has_month_or_minute = false, has_percent = false, has_stroke = false;
    while (*code) {
        size_t length = literal_length(code);
        int letter = length ? ' ' : tolower((unsigned char)*code);
        has_day |= letter == 'd' || letter == 'y';
        has_clock |= letter == 'h' || letter == 's';
        has_month_or_minute |= letter == 'm';
        has_percent |= letter == '%';
        has_stroke |= letter == '/';
        code += length ? length : 1;
    }
    if (has_clock && !has_day) return (NumberFormat){FORMAT_TIME, 0};
    return (NumberFormat){has_day || has_month_or_minute ? FORMAT_DATE
                          : has_percent                  ? FORMAT_PERCENT
                          : has_stroke                   ? FORMAT_FRACTION
                                                         : FORMAT_PLAIN,
                          0};
}

/* ---- Numbers ---- */

enum { SECONDS_IN_DAY = 86400, DAYS_TO_1970 = 25569, DAYS_TO_1904 = 1462, LAST_DAY = 2958465 };

static Cell moment_cell(Arena *arena, double days, NumberFormat format, bool counts_from_1904) {
    days = fmin(fabs(days), LAST_DAY - DAYS_TO_1904);
    long long seconds = llround(days * SECONDS_IN_DAY);
    if (format.kind == FORMAT_TIME)
        return (Cell){arena_printf(arena, "%02lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60, seconds % 60),
                      .kind = CELL_TIME};
    time_t moment = (time_t)(seconds + (long long)SECONDS_IN_DAY * (counts_from_1904 * DAYS_TO_1904 - DAYS_TO_1970));
    struct tm date = {0};
    gmtime_r(&moment, &date);
    return (Cell){arena_printf(arena, "%04d-%02d-%02d", date.tm_year + 1900, date.tm_mon + 1, date.tm_mday),
                  .kind = CELL_DATE};
}

/* A third is stored as 0.333333333333333. Gives NULL if no small fraction is that near. */
static const char *as_fraction(Arena *arena, double value) {
    for (int below = 1; below < 1000 && fabs(value) < 1e6; below++) {
        double above = round(value * below);
        if (fabs(above / below - value) <= 1e-14 * fabs(value))
            return below == 1 ? NULL : arena_printf(arena, "%.0f/%d", above, below);
    }
    return NULL;
}

/* A spreadsheet keeps 15 significant digits, and the further ones that it stores are noise: 0.55000000000000004. */
Cell number_cell(Arena *arena, const char *stored, NumberFormat format, bool counts_from_1904) {
    char *end = NULL;
    double value = strtod(stored, &end);
    if (end == stored || end[strspn(end, " \r\n")] || !isfinite(value)) return (Cell){0};
    if (format.kind == FORMAT_DATE || format.kind == FORMAT_TIME)
        return moment_cell(arena, value, format, counts_from_1904);
    if (format.kind == FORMAT_PERCENT) {
        char rounded[32];
        snprintf(rounded, sizeof rounded, "%.15g", value);
        return (Cell){.text = arena_printf(arena, "%.15g%%", strtod(rounded, NULL) * 100)};
    }
    const char *fraction = format.kind == FORMAT_FRACTION ? as_fraction(arena, value) : NULL;
    if (fraction) return (Cell){.text = fraction};
    bool is_padded = value >= 0 && value == floor(value);
    return (Cell){.text = arena_printf(arena, "%0*.15g", is_padded ? format.least_digits : 0, value == 0 ? 0 : value)};
}

/* ---- Strings ---- */

void follow_run(bool *is_raised, const char *name, const char **attributes) {
    if (strcmp(name, "r") == 0 || strcmp(name, "si") == 0 || strcmp(name, "c") == 0) *is_raised = false;
    if (strcmp(name, "vertAlign") == 0) *is_raised = strcmp(xml_peek(attributes, "val"), "superscript") == 0;
}

void add_run(Buffer *string, const char *text, bool is_raised) {
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    for (; is_raised && *text; text++) {
        if (isdigit((unsigned char)*text))
            buffer_add(string, raised[*text - '0']);
        else
            buffer_append(string, text, 1);
    }
    buffer_add(string, text);
}

/* What XML cannot hold is written as in `_x000D_`. */
static bool read_escape(const char *text, int32_t *code) {
    if (text[0] != '_' || text[1] != 'x') return false;
    for (int i = 2; i < 6; i++) {
        if (!isxdigit((unsigned char)text[i])) return false;
    }
    *code = (int32_t)strtol(text + 2, NULL, 16);
    return text[6] == '_' && utf8proc_codepoint_valid(*code);
}

Cell string_cell(Arena *arena, const char *stored) {
    if (!*stored) return (Cell){.text = ""};
    char *room = arena_alloc(arena, strlen(stored) + 1), *end = room;
    while (*stored) {
        int32_t code = 0;
        if (read_escape(stored, &code)) {
            end += utf8proc_encode_char(code, (utf8proc_uint8_t *)end);
            stored += strlen("_x000D_");
        } else {
            *end++ = *stored++;
        }
    }
    Cell cell = cell_of((rulec_slice){room, end}, room, 0, 0);
    if (rulec_damage_of(rulec_slice_of(cell.text)) != RULEC_FORMULA_ERROR) cell.kind = CELL_TEXT;
    return cell;
}
