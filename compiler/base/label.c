#include "compiler/base/label.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

static bool is_ascii(const char *text) {
    while (*text && !(*text & 0x80)) text++;
    return !*text;
}

static char ascii_lower(char byte) { return (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte); }

/* Reads one character and moves past it. A broken byte counts as a symbol. */
static int32_t next_character(const char **text) {
    utf8proc_int32_t code;
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)*text, -1, &code);
    *text += size > 0 ? size : 1;
    return size > 0 ? code : 0xfffd;
}

static bool is_letter_or_digit(int32_t code) {
    utf8proc_category_t category = utf8proc_category(code);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NL;
}

static bool is_space(int32_t code) {
    return (code >= '\t' && code <= '\r') || utf8proc_category(code) == UTF8PROC_CATEGORY_ZS;
}

static bool is_dash(int32_t code) { return code == '-' || (code >= 0x2010 && code <= 0x2015) || code == 0x2212; }

static bool is_joiner(int32_t code) { return code == '_' || is_space(code) || is_dash(code); }

static const char *fold_case(Arena *arena, const char *label) {
    uint8_t *mapped = NULL;
    utf8proc_option_t options = UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD;
    if (is_ascii(label) || utf8proc_map((const uint8_t *)label, 0, &mapped, options) < 0) return label;
    const char *folded = arena_text(arena, (char *)mapped, strlen((char *)mapped));
    free(mapped);
    return folded;
}

/* Copies one character, with typographic spaces, dashes and apostrophes as their plain forms. */
static char *copy_character(char *out, const char **text) {
    const char *start = *text;
    int32_t code = next_character(text);
    if (is_space(code))
        *out++ = ' ';
    else if (is_dash(code))
        *out++ = '-';
    else if (code == 0x2018 || code == 0x2019)
        *out++ = '\'';
    else
        while (start < *text) *out++ = ascii_lower(*start++);
    return out;
}

static int32_t peek(const char *text) { return next_character(&text); }

const char *label_fold(Arena *arena, const char *label) {
    const char *text = fold_case(arena, label);
    while (is_space(peek(text))) next_character(&text);
    char *folded = arena_alloc(arena, strlen(text) + 1), *out = folded;
    bool after_word = false;
    while (*text) {
        const char *run_end = text;
        while (is_joiner(peek(run_end))) next_character(&run_end);
        if (run_end == text) {
            after_word = is_letter_or_digit(peek(text));
            out = copy_character(out, &text);
        } else if (after_word && is_letter_or_digit(peek(run_end))) {
            *out++ = '_';
            text = run_end;
        } else {
            while (text < run_end) out = copy_character(out, &text);
        }
    }
    while (out > folded && out[-1] == ' ') *--out = '\0';
    return folded;
}

/* Whether the scanner would take a folded label as one name, and not as a reserved word or as dice. */
static bool is_name(const char *folded) {
    static const char *const reserved[] = {"and",  "else",  "expect", "false",   "for", "if",      "in",
                                           "let",  "match", "not",    "nothing", "or",  "require", "return",
                                           "then", "true",  "var",    "while",   "df"};
    for (int i = 0; i < COUNT_OF(reserved); i++) {
        if (strcmp(folded, reserved[i]) == 0) return false;
    }
    if (!*folded || (*folded >= '0' && *folded <= '9')) return false;
    if (*folded == 'd' && folded[1] && !folded[1 + strspn(folded + 1, "0123456789")]) return false;
    while (*folded) {
        int32_t code = next_character(&folded);
        if (code != '_' && !is_letter_or_digit(code)) return false;
    }
    return true;
}

const char *label_in_rules(Arena *arena, const char *label) {
    const char *folded = label_fold(arena, label);
    if (!is_name(folded)) return arena_printf(arena, "\"%s\"", label);
    bool is_initials = strspn(label, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == strlen(label);
    return is_initials ? label : folded;
}

/* ---- Suggestions ---- */

enum { LONGEST_COMPARED = 64 };

static int least(int a, int b) { return a < b ? a : b; }

/* The edits that turn one word into the other, whatever their letter case; swapping two neighbours is one. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    uint8_t edits[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            int best = i + j;
            if (i && j) {
                best = edits[i - 1][j - 1] + (ascii_lower(a[i - 1]) != ascii_lower(b[j - 1]));
                best = least(best, least(edits[i - 1][j], edits[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = least(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = (uint8_t)best;
        }
    }
    return edits[a_length][b_length];
}

void nearest_offer(Nearest *nearest, const char *candidate) {
    int wanted = (int)strnlen(nearest->wanted, LONGEST_COMPARED + 1);
    int offered = (int)strnlen(candidate, LONGEST_COMPARED + 1);
    if (wanted > LONGEST_COMPARED || offered > LONGEST_COMPARED || strcmp(nearest->wanted, candidate) == 0) return;
    int allowed = nearest->best ? nearest->distance - 1 : (wanted > offered ? wanted : offered) / 3;
    if (abs(wanted - offered) > allowed) return;
    int distance = edit_distance(nearest->wanted, wanted, candidate, offered);
    if (distance > allowed) return;
    nearest->best = candidate;
    nearest->distance = distance;
}

bool nearest_hint(const Nearest *nearest, Diag *diag) {
    if (nearest->best) diag_hint(diag, "did you mean `%s`?", nearest->best);
    return nearest->best != NULL;
}
