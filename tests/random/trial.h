/* trial.h: one rule file on trial. Each trial runs in a process of its own, so a crash or a hang is a finding too. */
#ifndef TESTS_RANDOM_TRIAL_H
#define TESTS_RANDOM_TRIAL_H

#include "compiler/ir/ir.h"
#include "tests/random/luck.h"
#include "toolkit/solver/answer.h"
#include "toolkit/support/buffer.h"

enum { STATUS_COUNT = RULEC_STOPPED + 1 };

/* What the trials have covered, in memory that they share. */
typedef struct {
    uint64_t calls[STATUS_COUNT]; /* By how they ended. */
    uint64_t twins, refusals, unconfirmed;
    uint64_t questions, faulty_questions, chains, paths;
    uint64_t strategies, in_lanes, not_in_lanes;
    uint64_t shortcuts[RULEC_SHORTCUT_COUNT];
} Tally;

typedef struct {
    const char *folder;   /* Holds RULE_FILE. */
    const char *compiler; /* A shell command for C, with its flags; or NULL. */
    bool solves, plays_in_lanes, plays_best;
    bool is_mutant; /* So it may be refused, and its twins may differ. */
    int seconds;    /* Of processor time, past which the trial has hung. The C compiler's are not counted. */
    Tally *tally;
} Charge;

typedef struct {
    Charge charge;
    Arena *arena;
    Workspace *workspace;
    const IrProgram *program;
    const rulec_ruleset *rules; /* As the evaluator runs them. */
} Trial;

/* NULL if all agree. Otherwise a report, whose first line is the kind of fault. */
const char *try_rules(Arena *arena, Charge charge);

/* Ends the trial. */
__attribute__((noreturn, format(printf, 2, 3))) void convict(const Trial *trial, const char *format, ...);

/* The entry whose name is this one's with an ending, or NULL. */
const rulec_entry *companion(const Trial *trial, const rulec_entry *entry, const char *ending);
const char *read_text(Arena *arena, const char *path);
void write_text(Arena *arena, const char *folder, const char *name, const char *text, size_t size);

void compare_with_c(const Trial *trial);
void compare_twins(const Trial *trial);
void compare_with_solver(const Trial *trial);
void compare_with_best_play(const Trial *trial);
/* The rules, with some of their chances made into choices by the two sides of that comparison. */
const char *with_more_choices(Arena *arena, const char *rules);
void compare_lanes_with_evaluator(const Trial *trial);

/* Cuts the rule file down for as long as the first line of `finding` stays the same, and gives the last report. */
const char *reduce(Arena *arena, Charge charge, const char *finding);

#define FINDING_TWINS "twins differ"
#define FINDING_CHAIN "the odds of a loop are wrong"

#endif
