#include "toolkit/sheet/plain_csv.h"

#include <string.h>

/* ---- Cells ---- */

static bool take_bytes(rulec_slice *text, const char *bytes) {
    size_t length = strlen(bytes);
    if (rulec_slice_size(*text) < length || memcmp(text->start, bytes, length) != 0) return false;
    text->start += length;
    return true;
}

static bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

/* Programs that write CRLF to a file opened as text make it CR CR LF. */
static bool take_line_end(rulec_csv *csv) {
    rulec_slice *rest = &csv->rest;
    bool is_taken =
        take_bytes(rest, "\r\r\n") || take_bytes(rest, "\r\n") || take_bytes(rest, "\r") || take_bytes(rest, "\n");
    csv->line += is_taken;
    return is_taken;
}

static bool is_at_cell_end(const rulec_csv *csv) {
    return rulec_is_empty(csv->rest) || *csv->rest.start == csv->separator || is_line_end(*csv->rest.start);
}

static void skip_blanks(rulec_csv *csv) {
    while (!is_at_cell_end(csv) && (*csv->rest.start == ' ' || *csv->rest.start == '\t')) csv->rest.start++;
}

/* After an opening quote. False if it is never closed. */
static bool skip_quoted_cell(rulec_csv *csv) {
    while (!rulec_is_empty(csv->rest)) {
        if (take_bytes(&csv->rest, "\"\"") || take_line_end(csv)) continue;
        if (*csv->rest.start++ == '"') return true;
    }
    return false;
}

rulec_csv_step rulec_csv_take(rulec_csv *csv, rulec_slice *raw) {
    skip_blanks(csv);
    const char *start = csv->rest.start;
    if (take_bytes(&csv->rest, "\"")) {
        if (!skip_quoted_cell(csv)) return RULEC_CSV_BAD_QUOTES;
    } else {
        while (!is_at_cell_end(csv)) csv->rest.start++;
    }
    *raw = (rulec_slice){start, csv->rest.start};
    skip_blanks(csv);
    if (!is_at_cell_end(csv)) return RULEC_CSV_BAD_QUOTES;
    if (rulec_is_empty(csv->rest) || take_line_end(csv)) return RULEC_CSV_LAST_CELL;
    csv->rest.start++;
    return RULEC_CSV_CELL;
}

rulec_slice rulec_csv_unquote(rulec_slice raw, char *room) {
    if (!take_bytes(&raw, "\"")) return raw;
    char *end = room;
    for (const char *place = raw.start; place < raw.end - 1; place += 1 + (*place == '"')) *end++ = *place;
    return (rulec_slice){room, end};
}

/* ---- The separator ---- */

static const char separators[] = ",;\t|";

typedef struct {
    int32_t names; /* The most wanted names in one row. */
    int32_t rows;  /* Those that it splits, less those that it splits otherwise than the row before. */
    int32_t whole; /* Those that it leaves in one piece. */
} Evidence;

static bool is_wanted(rulec_csv_names names, rulec_slice raw) {
    char room[200];
    if (!names.has || rulec_slice_size(raw) >= sizeof room) return false;
    rulec_slice clean = rulec_clean(rulec_csv_unquote(raw, room), room);
    rulec_take_prefix(&clean, "'");
    return names.has(names.user, clean);
}

static Evidence try_separator(rulec_csv csv, rulec_csv_names names) {
    enum { ROWS_TRIED = 200 };
    Evidence evidence = {0, 0, 0};
    for (int32_t row = 0, before = 0; row < ROWS_TRIED && !rulec_is_empty(csv.rest); row++) {
        int32_t cells = 0, found = 0;
        rulec_slice raw = csv.rest;
        for (rulec_csv_step step = RULEC_CSV_CELL; step == RULEC_CSV_CELL; cells++) {
            step = rulec_csv_take(&csv, &raw);
            if (step == RULEC_CSV_BAD_QUOTES) return evidence;
            found += is_wanted(names, raw);
        }
        if (found > evidence.names) evidence.names = found;
        evidence.whole += cells == 1 && !rulec_is_empty(raw);
        if (cells == 1) continue;
        evidence.rows += before == 0 || before == cells ? 2 : 1;
        before = cells;
    }
    return evidence;
}

/* A tie goes against the comma, which is also found inside cells, as a decimal point or in a list. */
static char find_separator(rulec_csv csv, rulec_csv_names names) {
    char best = csv.separator = separators[0];
    const char *rival = separators + 1;
    while (*rival && (rulec_is_empty(csv.rest) || !memchr(csv.rest.start, *rival, rulec_slice_size(csv.rest)))) rival++;
    if (!*rival) return best;
    Evidence most = try_separator(csv, names);
    for (const char *separator = rival; *separator; separator++) {
        csv.separator = *separator;
        Evidence evidence = try_separator(csv, names);
        if (evidence.names < most.names || (evidence.names == most.names && evidence.rows < most.rows)) continue;
        if (evidence.rows == 0) continue;
        /* A bar may be part of a name, so it must do better than the others, and in most rows. */
        if (*separator == '|' && evidence.names == most.names &&
            (evidence.rows == most.rows || evidence.rows <= 2 * evidence.whole))
            continue;
        most = evidence;
        best = *separator;
    }
    return best;
}

rulec_csv rulec_csv_open(rulec_slice text, rulec_csv_names names) {
    while (take_bytes(&text, "\xef\xbb\xbf")) continue;
    if (!rulec_is_empty(text) && text.end[-1] == '\x1a') text.end--; /* DOS marked the end of a file so. */
    rulec_csv csv = {text, '\0', 1};
    take_bytes(&text, "\"");
    if (rulec_slice_size(text) > 4 && rulec_is_word((rulec_slice){text.start, text.start + 4}, "sep=") &&
        memchr(separators, text.start[4], sizeof separators - 1)) {
        csv.separator = text.start[4];
        while (!rulec_is_empty(csv.rest) && !take_line_end(&csv)) csv.rest.start++;
    } else {
        csv.separator = find_separator(csv, names);
    }
    return csv;
}
