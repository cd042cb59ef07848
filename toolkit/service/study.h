/* study.h: answers a request for exact odds or a simulation, for each case of its sweeps. */
#ifndef RULEC_SERVICE_STUDY_H
#define RULEC_SERVICE_STUDY_H

#include "toolkit/service/report.h"
#include "toolkit/service/request.h"

bool rulec_answer_study(rulec_job *job, const rulec_request *request, rulec_report *report);

/* ---- Its steps ---- */

/* Runs the request's number of trials in each case, or with none finds its exact odds. */
bool rulec_work_out_cases(rulec_job *job, const rulec_request *request, rulec_report *report);
/* Likewise with as many trials as `within` takes. */
bool rulec_simulate_within(rulec_job *job, const rulec_request *request, rulec_report *report);

/* Reads `attackers=1..10`, `b=Troop`, `sky` or `fire_rate=2,3`. `texts` are the levels as an argument takes them. */
bool rulec_read_sweep(rulec_job *job, const rulec_entry *entry, const char *word, rulec_sweep *sweep,
                      rulec_words *texts);
/* Adds the values that `text` lists for a figure of this type. Its messages call that `name`, as given to `option`. */
bool rulec_list_values(rulec_job *job, const char *option, const char *name, const rulec_type *type, const char *text,
                       rulec_words *texts);

/* What `--of` and `--given` ask. A condition is the last of them. */
typedef struct rulec_queries {
    rulec_words names, expressions;
    const char *given;       /* Or NULL. */
    int32_t parameter_count; /* Of the entry itself; a variant may have more. */
    bool are_fields;         /* Each lies in the entry's frame, so that nothing needs to be compiled. */
    bool are_named;          /* They were asked for, and not taken by default. */
} rulec_queries;

bool rulec_read_queries(rulec_job *job, const rulec_request *request, const rulec_entry *entry, rulec_queries *queries);

typedef struct rulec_parts {
    rulec_field *items;
    int32_t count;
} rulec_parts;

/* Where the answers lie in the frame of `entry`: the very one if the queries are fields, else its variant. */
bool rulec_find_parts(rulec_job *job, const rulec_queries *queries, const rulec_entry *entry, bool mean,
                      rulec_parts *parts);
rulec_measure rulec_measure_of(const rulec_type *type);

#endif
