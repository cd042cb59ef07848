/* read.h: the one reader of values from text: a spreadsheet's cell, or a literal as in rules. `rulec` reads every sheet
 * with it, and every program its arguments. Freestanding C99: memory and files come through the caller. */
#ifndef RULEC_TEXT_READ_H
#define RULEC_TEXT_READ_H

#include "runtime/rulec.h"

enum { RULEC_BOARD_LIMIT = 1024 }; /* Of its columns, and of its rows. */

typedef struct rulec_reader rulec_reader;

/* Start from zero, and set what is needed. */
struct rulec_reader {
    rulec_layout layout;
    bool decimal_comma; /* The text comes from a file with semicolons, so `0,5` is a half and `2.000` is in doubt. */
    const struct rulec_alphabet *alphabet; /* How labels beyond ASCII match. Without it they must be folded already. */
    bool is_sheet; /* The text is a sheet's cell, where `50,100` is likelier to be one number than in an argument. */
    /* Nothing shows which mark is the decimal one, so `1,125`, or `1.125`, is in doubt as a `number`. */
    bool comma_in_doubt, point_in_doubt;
    const rulec_ruleset
        *formulas; /* Whose formulas may make a record or unit, as in `manned(small)`. It may be NULL. */
    void *user;

    /* Zeroed memory, aligned for any value, that lasts as long as the values read; or NULL if there is none. */
    void *(*allocate)(rulec_reader *reader, size_t size);
    /* Reads a map, edges or a list from the file at `path`. On failure it writes `message`. It may be NULL. */
    bool (*load_file)(rulec_reader *reader, const char *path, const rulec_type *type, void *value);
    /* Hears that some text names a value of an enum, or a field of a record. It may be NULL. */
    void (*notice)(rulec_reader *reader, const rulec_type *type, int32_t place, const char *start, const char *end);

    /* Why the last read failed: "no `Troop` is named `horse_gaurd`", and "did you mean `Horse Guard`?" or "". */
    char message[400], hint[400];
    int32_t culprit; /* After `rulec_read_fields`, the place of the assignment at fault; -1 if one is missing. */

    int32_t depth; /* Private. */
};

/* Reads `text` into `value`: `Spear Levy`, `spear_levy(strength: 60)`, `Shot(range: 5)`, `[a, b]`, `8 infantry, 2
 * tank`, `hex(3, 4)`, `0305`, `10+D6`, `Brutal (2)`, `1 1/2`, `30%`, `nothing`, `field.csv`. Empty text is `nothing`,
 * false, or an empty set or list. A value must lie within its type's bounds, even a track's. After a failure `value`
 * holds nothing of use. */
bool rulec_read(rulec_reader *reader, const rulec_type *type, const char *text, void *value);

/* `a.armor.head=3` has the path `a.armor.head`. A part is a field, a value of a per's enum, or a list's item from 1;
 * the last two may also stand in brackets: `army[2].strength`. */
typedef struct rulec_assignment {
    const char *path, *text;
} rulec_assignment;

/* Fills in the first `field_count` fields of a record, such as the parameters in an entry's frame. Each starts from its
 * default; then wholes are set before their parts. It fails on a path that is unknown or given twice, and on a field
 * that is left with no value. */
bool rulec_read_fields(rulec_reader *reader, const rulec_type *record, int32_t field_count,
                       const rulec_assignment *assignments, int32_t count, void *value);

#endif
