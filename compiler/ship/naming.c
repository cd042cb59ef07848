#include "compiler/ship/naming.h"

#include "runtime/characters.h"
#include "toolkit/support/buffer.h"
#include <string.h>
#include <utf8proc.h>

typedef enum { KEPT, PASCAL, CAMEL, UPPER } Style;

typedef struct {
    utf8proc_int32_t *codes;
    utf8proc_ssize_t count;
} Characters;

/* Python compares names in this form. */
static Characters in_nfkc(Arena *arena, const char *text) {
    const utf8proc_option_t options = UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT;
    utf8proc_ssize_t count = utf8proc_decompose((const utf8proc_uint8_t *)text, 0, NULL, 0, options);
    if (count <= 0) return (Characters){NULL, 0};
    utf8proc_int32_t *codes = NEW_ARRAY(arena, utf8proc_int32_t, count);
    utf8proc_decompose((const utf8proc_uint8_t *)text, 0, codes, count, options);
    return (Characters){codes, utf8proc_normalize_utf32(codes, count, options)};
}

static bool is_letter(int32_t code) {
    return utf8proc_category(code) >= UTF8PROC_CATEGORY_LU && utf8proc_category(code) <= UTF8PROC_CATEGORY_LO;
}

static bool is_digit(int32_t code) { return utf8proc_category(code) == UTF8PROC_CATEGORY_ND; }

/* C# takes no character that needs two units of UTF-16. */
static bool is_in_words(int32_t code, Style style) {
    bool is_mark = utf8proc_category(code) == UTF8PROC_CATEGORY_MN || utf8proc_category(code) == UTF8PROC_CATEGORY_MC;
    if (code > 0xffff && (style == PASCAL || style == CAMEL)) return false;
    return is_letter(code) || is_digit(code) || (is_mark && style != UPPER);
}

/* Signs are spelt out as in the C header, since they tell labels apart: `+1` and `-1`, `A` and `A*`. */
static const char *with_signs_spelt(Arena *arena, const char *label) {
    static const char signs[] = "+*%<>", *const words[] = {"plus", "star", "percent", "below", "above"};
    Buffer out = {.arena = arena};
    bool has_word = false;
    for (const char *end = label + strlen(label), *start = label; label < end; start = label) {
        int32_t code = rulec_decode(&label, end);
        const char *sign = strchr(signs, *start);
        bool is_minus = code == '-' && !has_word;
        if (sign || is_minus)
            buffer_printf(&out, " %s ", sign ? words[sign - signs] : "minus");
        else
            buffer_append(&out, start, (size_t)(label - start));
        has_word |= sign || is_minus || code == '_' || is_in_words(code, UPPER);
    }
    return buffer_text(&out);
}

static void add_character(Buffer *out, int32_t code) {
    char bytes[4];
    buffer_append(out, bytes, rulec_encode(code, bytes));
}

static const char *in_style(Arena *arena, const char *wanted, Style style) {
    enum { SHARP_S = 0xdf };
    Characters text = in_nfkc(arena, style == KEPT ? wanted : with_signs_spelt(arena, wanted));
    Buffer out = {.arena = arena};
    int32_t last = 0;
    for (utf8proc_ssize_t i = 0; i < text.count; i++) {
        int32_t code = text.codes[i];
        if (!is_in_words(code, style)) {
            if (style == KEPT) buffer_add(&out, "_");
            continue;
        }
        bool starts_word = i == 0 || !is_in_words(text.codes[i - 1], style);
        if (starts_word && last && (style == UPPER || (style != KEPT && is_digit(last) && is_digit(code))))
            buffer_add(&out, "_");
        if (style == CAMEL && !last)
            add_character(&out, utf8proc_tolower(code));
        else if (style == UPPER && code == SHARP_S)
            buffer_add(&out, "SS");
        else
            add_character(&out, style == UPPER || (style != KEPT && starts_word) ? utf8proc_toupper(code) : code);
        last = code;
    }
    const char *name = buffer_text(&out), *rest = name;
    if (*name && is_letter(rulec_decode(&rest, name + out.length))) return name;
    const char *lead = style == UPPER ? (*name ? "VALUE_" : "VALUE") : style == PASCAL ? "Value" : "x";
    return arena_printf(arena, "%s%s", lead, name);
}

/* The list, which may be NULL, is of words with spaces between. */
static bool is_listed(const char *list, const char *name) {
    size_t length = strlen(name);
    for (const char *at = list; at && (at = strstr(at, name)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length])) return true;
    return false;
}

static bool is_in_scope(const NameScope *scope, const char *name) {
    return scope && (map_get(&scope->taken, name) || is_in_scope(scope->outer, name));
}

const char *claim_name(NameScope *scope, const char *role, const char *wanted) {
    Arena *arena = scope->arena;
    const char *part = map_get(scope->parts, arena_printf(arena, "names %s", role));
    if (!part) return wanted;
    Style style = *part == 'P' ? PASCAL : *part == 'c' ? CAMEL : *part == 'U' ? UPPER : KEPT;
    const char *name = in_style(arena, wanted, style), *keywords = map_get(scope->parts, "keywords");
    while (is_in_scope(scope, name) || is_listed(strchr(part, ' '), name) || is_listed(keywords, name))
        name = arena_printf(arena, "%s_", name);
    map_put(arena, &scope->taken, name, name);
    return name;
}
