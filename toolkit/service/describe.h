/* describe.h: a ruleset's types and entries as JSON, from which another tool can build its forms and classes. */
#ifndef RULEC_SERVICE_DESCRIBE_H
#define RULEC_SERVICE_DESCRIBE_H

#include "toolkit/service/job.h"

/* As the members of an object. */
void rulec_description_members(Buffer *out, const rulec_ruleset *ruleset);

/* The constant maps and edges, as the member `boards`, each with the entries that read it. */
void rulec_boards_member(Buffer *out, const rulec_ruleset *ruleset);
/* A type as a description mentions it, as the member `type`. */
void rulec_type_member(Buffer *out, const rulec_ruleset *ruleset, const rulec_type *type);

/* "resolver", "formula", "modifier" or "table" */
const char *rulec_entry_word(const rulec_entry *entry);

#endif
