/* cell.h: the pieces of the reader, for text that is already clean. The compiler builds sheets and keys from them. */
#ifndef RULEC_TEXT_CELL_H
#define RULEC_TEXT_CELL_H

#include "toolkit/text/read.h"
#include "toolkit/text/slice.h"

/* ---- Messages ---- */

/* In these formats `%s` is a string, `%d` an int32_t, and `%t` a rulec_slice, which is cut short if it is long. */
void rulec_format(char *text, size_t size, const char *format, ...);
/* Sets the message, clears the hint, and gives false. */
bool rulec_refuse(rulec_reader *reader, const char *format, ...);
/* Sets the hint, and gives false. */
bool rulec_advise(rulec_reader *reader, const char *format, ...);
/* Puts words before the message, and gives false. */
bool rulec_preface(rulec_reader *reader, const char *format, ...);
/* The reader's own `allocate`, with a message on failure. */
void *rulec_reader_memory(rulec_reader *reader, size_t count, size_t size);

/* ---- Labels ---- */

/* The place of the value that the text names, or -1. It may be quoted, or follow its type's name: `Wind.light`. */
int32_t rulec_find_label(rulec_reader *reader, const rulec_type *type, rulec_slice text);
/* Says that the enum has no such value, and what it has. */
bool rulec_refuse_label(rulec_reader *reader, const rulec_type *type, rulec_slice text);
/* Tells the reader's `notice` of a place that was found, and gives it back. */
int32_t rulec_noticed(rulec_reader *reader, const rulec_type *type, int32_t place, rulec_slice text);
bool rulec_names_match(rulec_reader *reader, rulec_slice text, const char *name);

/* ---- Numbers, dice and hexes ---- */

/* `is_alone` says that the number has a cell to itself, so that `1,200` is one number. */
bool rulec_read_number(rulec_reader *reader, rulec_slice text, bool is_alone, rulec_number *number);
/* Checks the bounds of `type`, which may be NULL for any int. */
bool rulec_read_int(rulec_reader *reader, const rulec_type *type, rulec_slice text, bool is_alone, int32_t *value);
/* Refuses items of an int or number `type` where a comma that would separate them may be part of one number, as in
 * `1,500+`. With `is_counted` a wrong count of items would show that, so only the likes of `1,000` are refused. */
bool rulec_check_commas(rulec_reader *reader, const rulec_type *type, rulec_slice text, bool is_counted);
/* Refuses `1.500` among ints, where the point more likely marks thousands than a fraction. */
bool rulec_check_point(rulec_reader *reader, rulec_slice text);
/* Takes off the mark of `24"`, however it was typed. */
bool rulec_take_inches(rulec_slice *text);
bool rulec_read_dice(rulec_reader *reader, rulec_slice text, rulec_dice *dice);
bool rulec_read_hex(rulec_reader *reader, rulec_slice text, rulec_hex *hex);

/* ---- What spreadsheets do to cells ---- */

typedef enum rulec_damage { RULEC_UNDAMAGED, RULEC_DATE, RULEC_TIME, RULEC_FORMULA_ERROR } rulec_damage;

/* Judges by the shape of the text alone. */
rulec_damage rulec_damage_of(rulec_slice text);
/* Says what happened to the cell, and how to avoid it. */
bool rulec_refuse_damage(rulec_reader *reader, rulec_slice text, rulec_damage damage);

/* ---- Values ---- */

/* A whole cell. If it cannot be read because a spreadsheet changed it, the message says so. */
bool rulec_read_cell(rulec_reader *reader, const rulec_type *type, rulec_slice text, void *value);
/* A value inside another. */
bool rulec_read_inner(rulec_reader *reader, const rulec_type *type, rulec_slice text, void *value);
/* Whether a cell is empty, or a lone dash that is no label of the type. */
bool rulec_is_blank(rulec_reader *reader, const rulec_type *type, rulec_slice text);

/* Whether a cell is `nothing`, `none` or `N/A`, and that is no label of the type. */
bool rulec_is_nothing(rulec_reader *reader, const rulec_type *type, rulec_slice text);
/* Whether the text is the path of a file that holds the value: any for a board, and a sheet's for a list of records. */
bool rulec_names_file(rulec_reader *reader, const rulec_type *type, rulec_slice text);
/* Whether a cell is a tick mark. */
bool rulec_is_tick(rulec_slice text);
/* A figure without the `+` of a roll to beat, as in `3+` or `4++`. */
rulec_slice rulec_without_plus(rulec_slice text);

/* A `text` or a `text?`. */
bool rulec_is_text(const rulec_type *type);
/* Copies the words of a text, as they are or without the backslashes of `\"` and `\\`. */
bool rulec_keep_text(rulec_reader *reader, rulec_slice text, bool has_escapes, rulec_string *value);
/* Whether a cell with just these words would be taken for nothing, or for a default. */
bool rulec_text_needs_quotes(rulec_slice text);

bool rulec_read_set(rulec_reader *reader, const rulec_type *type, rulec_slice text, void *value);
bool rulec_read_list(rulec_reader *reader, const rulec_type *type, rulec_slice text, void *value);
bool rulec_read_per(rulec_reader *reader, const rulec_type *type, rulec_slice text, void *value);
bool rulec_read_record(rulec_reader *reader, const rulec_type *type, rulec_slice text, void *value);

/* Adds to a set the members that lie between two commas: `mounted`, `brutal 2; Anti-Infantry 4+`. */
bool rulec_read_members(rulec_reader *reader, const rulec_type *type, rulec_slice text, void *set);
/* Adds a tag that has instances, from its values alone: `Infantry 4+`, `(Orcs, Goblins)`. */
bool rulec_read_instances(rulec_reader *reader, const rulec_type *type, int32_t tag, rulec_slice text, void *set);
/* Adds one instance of a tag. It refuses one that differs from another with its label. */
bool rulec_add_instance(rulec_reader *reader, const rulec_type *type, int32_t tag, const void *instance, void *set);
/* Adds all the members of `other`, and refuses a tag to which the two give different values. */
bool rulec_add_members(rulec_reader *reader, const rulec_type *type, const void *other, void *set);

/* The enum whose labels stand for values of this type, or of the items or optional that it is; else NULL. */
const rulec_type *rulec_labels_of(const rulec_type *type);

#endif
