/* report.h: the answer to `odds` or `sim`, with each value already written out.
 * It mentions no types, so it can be printed, compared or merged without the rules that it came from. */
#ifndef RULEC_SERVICE_REPORT_H
#define RULEC_SERVICE_REPORT_H

#include "toolkit/service/job.h"

/* One value of a column or a sweep. */
typedef struct rulec_level {
    const char *text, *json;
    const char *order;   /* In a shard: levels sort as `strcmp` sorts these. */
    rulec_number amount; /* A number itself, 0 or 1 for a condition, or a label's place. */
    bool is_nothing;
    bool is_bare; /* A spreadsheet should take it as the number or truth value that it is. */

    /* Its share of a case, after `rulec_summarise`. */
    double probability;
    const char *fraction;
    uint64_t count;
} rulec_level;

typedef enum rulec_measure { RULEC_CONDITION, RULEC_QUANTITY, RULEC_LABEL, RULEC_OTHER } rulec_measure;

typedef struct rulec_column {
    const char *name;
    rulec_measure measure;
} rulec_column;

/* One column of one case, taken alone. */
typedef struct rulec_margin {
    rulec_level *levels; /* Those that can happen, ascending. */
    size_t count;
    /* After `rulec_summarise`, for a condition or quantity, and leaving `nothing` aside. */
    bool has_mean;
    double mean, deviation;
    const char *exact_mean;
    uint64_t trials;
} rulec_margin;

/* A `choose`, as one side meets it. */
typedef struct rulec_named_choice {
    rulec_place place;
    const char *prompt, *side; /* The latter may be NULL. */
} rulec_named_choice;

/* An option that best play never takes, or always takes. */
typedef struct rulec_option_remark {
    rulec_named_choice choice;
    const char *option;
    bool is_always_taken;
} rulec_option_remark;

typedef struct rulec_written_chart {
    rulec_named_choice choice;
    const char *csv;
    const char *signature; /* Of a table that reads it: `(men: int) -> bool`. NULL if none can. */
    int32_t row_count;
} rulec_written_chart;

/* What best play came to. */
typedef struct rulec_play_report {
    const char *goal;
    bool is_chance, has_defaults;
    double value, defaults; /* The means of the goal. */
    const char *fraction;   /* Or NULL. */
    uint64_t playouts;      /* For each choice, if it is an estimate; else 0. */
    rulec_option_remark *remarks;
    rulec_written_chart *charts;
    int32_t remark_count, chart_count;
} rulec_play_report;

/* The answer for one set of arguments. */
typedef struct rulec_case {
    const char *refusal; /* The `require` that left it with no rows, or NULL. */
    rulec_margin *margins;
    size_t row_count;
    uint32_t *rows; /* For each row, the place of its level in each margin. */
    double *probabilities;
    const char **fractions; /* Or NULL. */
    uint64_t *counts;       /* Or NULL. */
    uint64_t trials, kept;  /* Those that were run, and those of them that met the condition. */
    double given;           /* The chance of the condition. */
    double left_out;
    uint64_t work;           /* What the answer took, in the units of `rulec_question`. */
    rulec_play_report *play; /* Or NULL. */
    bool has_only_mean;      /* That of its one column, which best play has found. Its one row means nothing. */
} rulec_case;

typedef struct rulec_sweep {
    const char *name;
    rulec_level *levels;
    size_t count;
    size_t stride; /* Cases from one level to the next. The last sweep turns fastest. */
} rulec_sweep;

typedef struct rulec_report {
    const char *title; /* The entry and its arguments. */
    const char *given; /* Or NULL. */
    rulec_sweep *sweeps;
    rulec_column *columns;
    rulec_case *cases;
    int32_t sweep_count, column_count;
    size_t case_count;
    const size_t *ranking; /* After `rulec_rank_cases`, the places of the cases to list. Else NULL. */
    size_t ranked_count;
    bool is_chosen;  /* The columns were asked for, and not taken by default. */
    bool mean;       /* Only means were asked for. */
    uint64_t trials; /* Asked for in each case; 0 for exact odds. */
    uint64_t seed;
    uint64_t identity; /* In a shard: a hash of the rules, the arguments and the way of drawing dice. */
    bool stopped, is_summarised;
} rulec_report;

/* A figure and, from a simulation, its 95% interval. */
typedef struct rulec_estimate {
    double value, low, high;
    const char *exact; /* Or NULL. */
} rulec_estimate;

rulec_level rulec_level_of(rulec_job *job, const rulec_type *type, const void *value, bool with_order);
double rulec_amount(const rulec_level *level);
const rulec_level *rulec_row_level(const rulec_report *report, const rulec_case *answer, size_t row, int32_t column);
const rulec_level *rulec_swept(const rulec_report *report, size_t case_place, int32_t sweep);
/* `a=3, b=Levy` */
const char *rulec_case_name(rulec_job *job, const rulec_report *report, size_t case_place);

/* Sets the strides and the count of cases, and makes room for them. */
bool rulec_lay_out_cases(rulec_job *job, rulec_report *report);
/* Works out a case's probabilities from its counts. */
bool rulec_weigh_counts(rulec_job *job, rulec_case *answer);
/* Fails unless some case has an answer. */
bool rulec_check_answered(rulec_job *job, const rulec_report *report);
/* Fills in each margin. */
bool rulec_summarise(rulec_job *job, rulec_report *report);

/* Fails unless there is a sweep, and the first column has a mean. */
bool rulec_check_rankable(rulec_job *job, const rulec_report *report);
/* Lists only the cases with the highest means. */
bool rulec_rank_cases(rulec_job *job, rulec_report *report, uint64_t most);

static inline size_t rulec_listed_count(const rulec_report *report) {
    return report->ranking ? report->ranked_count : report->case_count;
}

/* The place of the case that is listed at `line`, from 0. */
static inline size_t rulec_listed(const rulec_report *report, size_t line) {
    return report->ranking ? report->ranking[line] : line;
}

rulec_estimate rulec_chance(const rulec_case *answer, double probability, const char *fraction);
rulec_estimate rulec_mean(const rulec_report *report, const rulec_case *answer, int32_t column);
/* How far from a figure the far end of its interval lies. */
double rulec_interval_reach(rulec_estimate estimate);

/* A summarised report, as the members of a JSON object. */
void rulec_report_members(Buffer *out, const rulec_report *report);

#endif
