/* line.h: a command line for `run`, `odds`, `sim`, `describe` or `serve`, and the doing of it.
 * A program with commands of its own can read their options here too. */
#ifndef RULEC_CLI_LINE_H
#define RULEC_CLI_LINE_H

#include "toolkit/cli/options.h"
#include "toolkit/service/report.h"
#include "toolkit/service/request.h"

typedef enum rulec_verb { RULEC_RUN, RULEC_ODDS, RULEC_SIM, RULEC_DESCRIBE, RULEC_SERVE } rulec_verb;

/* The groups of options that a command may take. */
enum {
    TAKES_PLAY = 1 << 0,        /* Scripted dice, prompts and explanations. */
    TAKES_QUESTION = 1 << 1,    /* `--of`, `--given`, `--for` and their like. */
    TAKES_EXPRESSIONS = 1 << 2, /* A question may hold them. */
    TAKES_FRACTIONS = 1 << 3,
    TAKES_TRIALS = 1 << 4,
    TAKES_SHARDS = 1 << 5, /* It always simulates, and may do so in parts. */
    TAKES_CSV = 1 << 6,
    TAKES_JSON = 1 << 7,
    TAKES_PLOT = 1 << 8,
    TAKES_LAYOUT = 1 << 9, /* `--top` and `--grid` */
};

/* Those that a verb takes in any program. */
unsigned rulec_options_of(rulec_verb verb);

typedef struct rulec_command_line {
    rulec_verb verb;
    const char *program; /* `risk` */
    const char *start;   /* What comes before NAME: `risk run`, or `rulec run risk.rules`. */
    unsigned takes;
    rulec_options more; /* Those of a command that the toolkit does not know. */

    rulec_words operands; /* NAME and its arguments. */
    rulec_request request;
    bool help, json, csv, grid, explain;
    const char *plot, *chart, *state, *save, *seed;
    Buffer option_help;
} rulec_command_line;

/* Reads `words`, which follow the command's name, into a line of which the first five members are set. */
bool rulec_read_command_line(rulec_job *job, rulec_words words, rulec_command_line *line);
/* Takes the name and the arguments from the operands, reads any state, and draws a seed if one is needed. */
bool rulec_complete_request(rulec_job *job, rulec_command_line *line);
/* Does what the line says with the job's rules, and gives the exit status. */
int rulec_execute(rulec_job *job, rulec_command_line *line);

/* ---- Each command. They fail the job, and leave it to their caller to say so. ---- */

bool rulec_execute_run(rulec_job *job, rulec_command_line *line);
/* Prints a report as the line asks, and draws its plot. */
bool rulec_present(rulec_job *job, const rulec_command_line *line, rulec_report *report);

#endif
