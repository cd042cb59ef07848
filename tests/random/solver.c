/* solver.c: holds the solver, in doubles and in fractions, against brute force. */
#include "compiler/odds/odds.h"
#include "runtime/value.h"
#include "tests/random/brute.h"
#include "tests/random/frames.h"
#include "tests/random/generate.h"
#include "tests/random/simulator.h"
#include <math.h>
#include <string.h>

enum { FRAMES_OF_EACH = 3 };

static const double tolerance = 1e-12;

typedef VECTOR(rulec_field) Parts;

/* One question, and its answer by brute force. */
typedef struct {
    const Trial *trial;
    const OddsProgram *program;
    const Census *census;
    bool is_loop; /* Then the census is of the loop's lap, whose faults have other places. */
    rulec_question question;
    bool exact;
} Inquiry;

__attribute__((noreturn)) static void wrong(const Inquiry *inquiry, const char *kind, const char *detail) {
    const Trial *trial = inquiry->trial;
    Buffer of = {.arena = trial->arena};
    for (int i = 0; i < inquiry->question.part_count; i++)
        buffer_printf(&of, "%s%s", i ? "," : "", inquiry->question.parts[i].name);
    convict(trial, "%s%s\n%s --of %s%s\n%s\n", inquiry->is_loop ? FINDING_CHAIN ": " : "", kind,
            show_call(trial, inquiry->question.entry, inquiry->question.frame), buffer_text(&of),
            inquiry->exact ? " --fractions" : "", detail);
}

static const char *show_parts(const Trial *trial, const rulec_field *parts, int count, const void *whole) {
    Buffer text = {.arena = trial->arena};
    for (int i = 0; i < count; i++)
        buffer_printf(&text, "%s; ", show_value(trial, parts[i].type, rulec_at(whole, parts[i].offset)));
    return buffer_text(&text);
}

typedef struct {
    const char *text;
    mpq_ptr weight;
    bool listed;
} Row;

static void check_row(const Inquiry *inquiry, const rulec_distribution *odds, size_t index, const Row *row) {
    Arena *arena = inquiry->trial->arena;
    double slack = inquiry->census->cut_off;
    double excess = odds->probabilities[index] - mpq_get_d(row->weight);
    const char *fraction = mpq_get_str(NULL, 10, row->weight);
    bool right = excess >= -tolerance && excess <= slack + tolerance && (slack > 0 || mpq_sgn(row->weight) > 0);
    if (inquiry->exact && slack == 0) right = right && strcmp(odds->fractions[index], fraction) == 0;
    if (right) return;
    wrong(inquiry, "a probability is wrong",
          arena_printf(arena, "%s\nsolver: %.15g %s\nbrute force: %.15g %s (cut off %g)", row->text,
                       odds->probabilities[index], inquiry->exact ? odds->fractions[index] : "", mpq_get_d(row->weight),
                       fraction, slack));
}

static void check_distribution(const Inquiry *inquiry, const rulec_distribution *odds) {
    const Trial *trial = inquiry->trial;
    Map by_text = {0};
    VECTOR(Row *) rows = {0};
    FOR_EACH(ending, inquiry->census->endings) {
        const char *text = show_parts(trial, inquiry->question.parts, inquiry->question.part_count, ending->frame);
        Row *row = map_get(&by_text, text);
        if (!row) {
            row = arena_copy(trial->arena, &(Row){text, new_weight(trial->arena), false}, sizeof *row);
            map_put(trial->arena, &by_text, text, row);
            PUSH(trial->arena, rows, row);
        }
        mpq_add(row->weight, row->weight, ending->weight);
    }

    double total = odds->left_out;
    for (size_t i = 0; i < odds->count; i++) {
        const char *values = (const char *)odds->rows + i * odds->row->size;
        const char *text = show_parts(trial, odds->row->fields, odds->row->count, values);
        if (i > 0 && rulec_compare(odds->row, values - odds->row->size, values) >= 0)
            wrong(inquiry, "rows do not ascend", text);
        Row *row = map_get(&by_text, text);
        check_row(inquiry, odds, i, row ? row : &(Row){text, new_weight(trial->arena), false});
        if (row) row->listed = true;
        total += odds->probabilities[i];
    }
    FOR_EACH(row, rows) {
        if (!(*row)->listed && mpq_get_d((*row)->weight) > odds->left_out)
            wrong(inquiry, "an outcome is missing", (*row)->text);
    }
    if (fabs(total - 1) > 1e-9)
        wrong(inquiry, "the probabilities do not come to 1", arena_printf(trial->arena, "%.15g", total));
}

static bool fault_is_right(const Inquiry *inquiry, const rulec_fault *fault) {
    const Census *census = inquiry->census;
    if (census->cut_off > 0) return true; /* It may lie past the cut. */
    if (fault->status == RULEC_ENDLESS) return census->endless;
    FOR_EACH(known, census->faults) {
        if (known->status == fault->status && (inquiry->is_loop || known->place.line == fault->place.line)) return true;
    }
    return false;
}

static void ask(const Inquiry *inquiry) {
    const Trial *trial = inquiry->trial;
    const Census *census = inquiry->census;
    rulec_distribution odds = {0};
    rulec_fault fault = {0};
    uint64_t counts[RULEC_SHORTCUT_COUNT] = {0};
    const rulec_odds_program *tables = &inquiry->program->tables;
    const Solving solving = {.shortcuts = counts, .takes_every_shortcut = true};
    rulec_status status = inquiry->exact ? odds_exact(tables, &inquiry->question, NULL, &odds, &fault)
                                         : rulec_odds_solve(tables, &inquiry->question, solving, &odds, &fault);

    const char *due = census->faults.count > 0 ? show_fault(trial, &census->faults.items[0]) : "none";
    if (status != RULEC_OK) {
        if (!fault_is_right(inquiry, &fault)) {
            wrong(inquiry, "the solver's fault is wrong",
                  arena_printf(trial->arena, "solver: %s\nbrute force: %s", show_fault(trial, &fault), due));
        }
        trial->charge.tally->faulty_questions++;
        return;
    }
    if (census->faults.count > 0) wrong(inquiry, "the solver missed a fault", due);
    if (census->endless) wrong(inquiry, "the solver missed an endless loop", "");
    check_distribution(inquiry, &odds);
    if (!inquiry->exact && !inquiry->is_loop) compare_with_simulator(trial, tables, &inquiry->question, &odds);
    if (!inquiry->exact) compare_lanes_with_odds(trial, tables, &inquiry->question, &odds);
    rulec_distribution_free(&odds);
    trial->charge.tally->questions++;
    for (int i = 0; i < RULEC_SHORTCUT_COUNT; i++) trial->charge.tally->shortcuts[i] += counts[i] > 0;
    trial->charge.tally->chains += inquiry->is_loop;
}

/* ---- Questions ---- */

static void add_parts(Arena *arena, Parts *parts, rulec_field part, bool splits) {
    if (!splits || part.type->kind != RULEC_RECORD) {
        PUSH(arena, *parts, part);
        return;
    }
    for (int i = 0; i < part.type->count; i++) {
        const rulec_field *field = &part.type->fields[i];
        const char *name = arena_printf(arena, "%s.%s", part.name, field->name);
        add_parts(arena, parts, (rulec_field){.name = name, .type = field->type, .offset = part.offset + field->offset},
                  true);
    }
}

static Parts parts_of(Arena *arena, const rulec_entry *entry, bool splits) {
    Parts parts = {0};
    for (int i = 0; i < entry->frame->count; i++) {
        const rulec_field *field = &entry->frame->fields[i];
        if (field->changes || i == entry->parameter_count) add_parts(arena, &parts, *field, splits);
    }
    return parts;
}

/* Asks about the whole outcome, and then about one part, so that the rest can be sliced away. */
static void inquire(Inquiry inquiry, Luck luck) {
    Arena *arena = inquiry.trial->arena;
    Parts whole = parts_of(arena, inquiry.question.entry, false);
    Parts split = parts_of(arena, inquiry.question.entry, true);
    for (int round = 0; round < (split.count > 1 ? 4 : 2) && whole.count > 0; round++) {
        inquiry.exact = round % 2;
        inquiry.question.parts = round < 2 ? whole.items : &ONE_IN(&luck, split);
        inquiry.question.part_count = round < 2 ? whole.count : 1;
        ask(&inquiry);
    }
}

void compare_with_solver(const Trial *trial) {
    const OddsProgram *program = odds_program(trial->workspace, trial->program);
    for (int e = 0; e < trial->rules->entry_count; e++) {
        const rulec_entry *entry = &trial->rules->entries[e];
        const rulec_entry *lap = companion(trial, entry, LAP_ENDING);
        for (uint64_t seed = 0; seed < (entry->rolls ? FRAMES_OF_EACH : 1); seed++) {
            const void *frame = frame_random(trial, entry, (Luck){seed}, false);
            Census census = lap ? census_of_loop(trial, lap, frame) : census_of_call(trial, entry, frame);
            if (census.too_many || census.cut_off > 1e-6) break;
            rulec_question question = {.entry = entry, .frame = frame, .memory_limit = 256 << 20};
            inquire((Inquiry){trial, program, &census, lap != NULL, question, false}, (Luck){seed});
        }
    }
}
