/* show.h: writes values and figures, for people and as JSON. */
#ifndef RULEC_SERVICE_SHOW_H
#define RULEC_SERVICE_SHOW_H

#include "toolkit/service/job.h"

/* ---- For people ---- */

enum { PAGE_WIDTH = 100 }; /* Text is laid out to fit so many columns. */

/* The columns that text takes in a terminal. */
int rulec_width(const char *text);
/* Fills out `width` columns: on the left or, as with printf, if it is negative on the right. */
void rulec_say_padded(Buffer *out, const char *text, int width);

/* In full, as an argument would give it. */
void rulec_say_value(Buffer *out, const rulec_type *type, const void *value);
/* With the titles of rows and the ordinals of units. A `brief` unit is only that. */
void rulec_say_for_player(Buffer *out, const rulec_type *type, const void *value, bool brief);
const char *rulec_show(rulec_job *job, const rulec_type *type, const void *value);
/* As one would mention it: a unit by its name, a record without its defaults, and of a long list only the start. */
void rulec_say_briefly(Buffer *out, const rulec_type *type, const void *value);
/* The text of a note or a prompt, with the first `count` values in its holes. */
void rulec_say_message(Buffer *out, const rulec_event *event, int32_t count);
/* `1,000,000` */
const char *rulec_show_count(rulec_job *job, uint64_t count);
/* As `%.15g` would in the C locale, for a finite value. */
void rulec_say_double(Buffer *out, double value);

/* ---- As JSON ---- */

void rulec_say_json(Buffer *out, const rulec_type *type, const void *value);

void rulec_text_member(Buffer *out, const char *key, const char *text);
void rulec_flag_member(Buffer *out, const char *key, bool flag);
void rulec_int_member(Buffer *out, const char *key, int64_t value);
void rulec_double_member(Buffer *out, const char *key, double value);
/* An array of texts, which are `quoted` or else are JSON already. */
void rulec_words_member(Buffer *out, const char *key, rulec_words words, bool quoted);
/* Starts a member that is an array or an object. */
void rulec_open_member(Buffer *out, const char *key, const char *bracket);
/* Starts an item that is one. */
void rulec_open_item(Buffer *out, const char *bracket);
void rulec_place_members(Buffer *out, rulec_place place);

#endif
