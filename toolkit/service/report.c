#include "toolkit/service/report.h"

#include "runtime/value.h"
#include "toolkit/service/best.h"
#include "toolkit/service/hooks.h"
#include "toolkit/service/request.h"
#include "toolkit/service/show.h"
#include <math.h>
#include <stdlib.h>

/* ---- Levels ---- */

static void say_ordered(Buffer *out, int64_t value) {
    buffer_printf(out, "%016" PRIx64, (uint64_t)value ^ UINT64_C(1) << 63);
}

/* The floor and 128 binary places, which tell any two fractions of 64-bit terms apart. */
static void say_ordered_number(Buffer *out, rulec_number number) {
    int64_t rest = number.numerator % number.denominator;
    say_ordered(out, number.numerator / number.denominator - (rest < 0));
    rulec_wide left = rulec_widen((uint64_t)(rest < 0 ? rest + number.denominator : rest));
    for (int i = 0; i < 2; i++) {
        rulec_wide places =
            rulec_wide_divide((rulec_wide){left.low, 0}, rulec_widen((uint64_t)number.denominator), &left);
        buffer_printf(out, "%016" PRIx64, places.low);
    }
}

/* Text that sorts as `rulec_compare` does. In a list or set a `+` comes before each item, and a `!` after the last. */
static void say_order(Buffer *out, const rulec_type *type, const void *value) {
    if (rulec_is_scalar(type)) {
        say_ordered(out, rulec_load(type, value));
    } else if (type->kind == RULEC_NUMBER) {
        say_ordered_number(out, *(const rulec_number *)value);
    } else if (type->kind == RULEC_TEXT) {
        for (const char *at = rulec_characters(value); *at; at++) buffer_printf(out, "%02x", (unsigned char)*at);
        buffer_add(out, "!");
    } else if (type->kind == RULEC_HEX) {
        say_ordered(out, ((const rulec_hex *)value)->q);
        say_ordered(out, ((const rulec_hex *)value)->r);
    } else if (type->kind == RULEC_DICE) {
        const rulec_dice *dice = value;
        const int32_t parts[] = {dice->count, dice->sides, dice->bonus, dice->dropped, dice->explodes, dice->fudge};
        for (int32_t i = 0; i < COUNT_OF(parts); i++) say_ordered(out, parts[i]);
    } else if (type->kind == RULEC_RECORD) {
        for (int32_t i = 0; i < type->count; i++)
            say_order(out, type->fields[i].type, rulec_at(value, type->fields[i].offset));
    } else if (type->kind == RULEC_SET) {
        for (int32_t at = rulec_set_next(type, value, 0); at >= 0; at = rulec_set_next(type, value, at + 1)) {
            buffer_add(out, "+");
            say_ordered(out, at);
            say_ordered(out, rulec_set_value(type, value, at));
            const rulec_field *instances = rulec_set_instances(type, at);
            if (instances) say_order(out, instances->type, rulec_at(value, instances->offset));
        }
        buffer_add(out, "!");
    } else if (type->kind != RULEC_MAP && type->kind != RULEC_EDGES) {
        for (int32_t i = 0; i < rulec_count(type, value); i++) {
            buffer_add(out, "+");
            say_order(out, type->item, rulec_item(type, value, i));
        }
        buffer_add(out, "!");
    }
}

rulec_level rulec_level_of(rulec_job *job, const rulec_type *type, const void *value, bool with_order) {
    Buffer json = {.arena = &job->arena}, order = {.arena = &job->arena};
    rulec_level level = {.text = rulec_show(job, type, value), .amount = {0, 1}};
    if (with_order) say_order(&order, type, value);
    level.order = buffer_text(&order);
    if (type->kind == RULEC_OPTIONAL) {
        level.is_nothing = !rulec_count(type, value);
        level.json = "null";
        if (level.is_nothing) return level;
        value = rulec_items(type, value);
        type = type->item;
    }
    if (rulec_is_scalar(type)) level.amount.numerator = rulec_load(type, value);
    if (type->kind == RULEC_NUMBER) level.amount = *(const rulec_number *)value;
    level.is_bare = type->kind == RULEC_BOOL || type->kind == RULEC_INT ||
                    (type->kind == RULEC_NUMBER && level.amount.denominator == 1);
    if (!level.is_bare) rulec_say_json(&json, type, value);
    level.json = level.is_bare ? level.text : buffer_text(&json);
    return level;
}

double rulec_amount(const rulec_level *level) {
    return (double)level->amount.numerator / (double)level->amount.denominator;
}

const rulec_level *rulec_row_level(const rulec_report *report, const rulec_case *answer, size_t row, int32_t column) {
    return &answer->margins[column].levels[answer->rows[row * (size_t)report->column_count + (size_t)column]];
}

/* ---- Cases ---- */

const rulec_level *rulec_swept(const rulec_report *report, size_t case_place, int32_t sweep) {
    const rulec_sweep *over = &report->sweeps[sweep];
    return &over->levels[case_place / over->stride % over->count];
}

const char *rulec_case_name(rulec_job *job, const rulec_report *report, size_t case_place) {
    Buffer name = {.arena = &job->arena};
    for (int32_t i = 0; i < report->sweep_count; i++)
        buffer_printf(&name, "%s%s=%s", i ? ", " : "", report->sweeps[i].name,
                      rulec_swept(report, case_place, i)->text);
    return buffer_text(&name);
}

bool rulec_lay_out_cases(rulec_job *job, rulec_report *report) {
    report->case_count = 1;
    for (int32_t i = report->sweep_count - 1; i >= 0; i--) {
        rulec_sweep *sweep = &report->sweeps[i];
        if (!sweep->count) return rulec_misuse(job, "the sweep of `%s` has no values", sweep->name);
        if (sweep->count > RULEC_MOST_CASES / report->case_count) {
            rulec_misuse(job, "the sweeps make more than the limit of 100,000 cases");
            return rulec_hint(job, "take fewer values, as in `--for \"%s=0..100 step 10\"`", sweep->name);
        }
        sweep->stride = report->case_count;
        report->case_count *= sweep->count;
    }
    report->cases = arena_array(&job->arena, report->case_count, sizeof *report->cases);
    return report->cases != NULL;
}

bool rulec_weigh_counts(rulec_job *job, rulec_case *answer) {
    answer->probabilities = arena_array(&job->arena, answer->row_count, sizeof *answer->probabilities);
    if (!answer->probabilities) return false;
    answer->kept = 0;
    for (size_t i = 0; i < answer->row_count; i++) answer->kept += answer->counts[i];
    for (size_t i = 0; i < answer->row_count; i++)
        answer->probabilities[i] = (double)answer->counts[i] / (double)answer->kept;
    answer->given = answer->trials ? (double)answer->kept / (double)answer->trials : 0;
    return true;
}

bool rulec_check_answered(rulec_job *job, const rulec_report *report) {
    bool all_refused = true;
    for (size_t i = 0; i < report->case_count; i++) {
        if (report->cases[i].row_count) return true;
        all_refused = all_refused && report->cases[i].refusal;
    }
    if (report->stopped) return rulec_fail(job, "stopped before any trial was counted");
    if (all_refused) return rulec_fail(job, "every case is refused: %s", report->cases[0].refusal);
    if (!report->trials) return rulec_fail(job, "`%s` can never hold, so nothing follows from it", report->given);
    rulec_fail(job, "`%s` held in none of the trials", report->given);
    return rulec_hint(job, "run more trials, or ask `odds`");
}

/* ---- Summaries ---- */

static bool sum_fractions(rulec_job *job, const rulec_report *report, const rulec_case *answer, int32_t column) {
    rulec_margin *margin = &answer->margins[column];
    rulec_words *groups = arena_array(&job->arena, margin->count, sizeof *groups);
    if (!groups) return false;
    for (size_t row = 0; row < answer->row_count; row++) {
        const rulec_level *level = rulec_row_level(report, answer, row, column);
        rulec_add_word(job, &groups[level - margin->levels], answer->fractions[row]);
    }
    for (size_t i = 0; i < margin->count && !job->failed; i++) {
        rulec_words group = groups[i];
        margin->levels[i].fraction =
            group.count == 1 ? group.items[0]
                             : job->host->hooks->add_exactly(job, group.items, NULL, (size_t)group.count, NULL);
    }
    return !job->failed;
}

static bool find_exact_mean(rulec_job *job, rulec_margin *margin) {
    size_t first = margin->levels[0].is_nothing, count = margin->count - first;
    const char **fractions = arena_array(&job->arena, count, sizeof *fractions);
    rulec_number *weights = arena_array(&job->arena, count, sizeof *weights);
    if (!fractions || !weights) return false;
    for (size_t i = 0; i < count; i++) {
        fractions[i] = margin->levels[first + i].fraction;
        weights[i] = margin->levels[first + i].amount;
    }
    const rulec_hooks *hooks = job->host->hooks;
    const char *present = first ? hooks->add_exactly(job, fractions, NULL, count, NULL) : NULL;
    margin->exact_mean = hooks->add_exactly(job, fractions, weights, count, present);
    return !job->failed;
}

/* Subtracts before it rounds, where it can, since doubles do not tell huge neighbours apart. */
static double distance_above(const rulec_level *level, const rulec_level *lowest) {
    if (level->amount.denominator != lowest->amount.denominator) return rulec_amount(level) - rulec_amount(lowest);
    return (double)((uint64_t)level->amount.numerator - (uint64_t)lowest->amount.numerator) /
           (double)level->amount.denominator;
}

static void find_mean(rulec_margin *margin) {
    const rulec_level *first = margin->levels + margin->levels[0].is_nothing, *end = margin->levels + margin->count;
    double present = 0, sum = 0, size = 0, rise = 0, squares = 0;
    for (const rulec_level *level = first; level < end; level++) {
        present += level->probability;
        sum += level->probability * rulec_amount(level);
        size += level->probability * fabs(rulec_amount(level));
        rise += level->probability * distance_above(level, first);
        margin->trials += level->count;
    }
    margin->has_mean = present > 0;
    if (!margin->has_mean) return;
    /* What is left after terms cancel is rounding error, and not a mean. */
    margin->mean = fabs(sum) < 1e-14 * size ? 0 : sum / present;
    if (end - first == 1) margin->mean = rulec_amount(first);
    for (const rulec_level *level = first; level < end; level++) {
        double gap = distance_above(level, first) - rise / present;
        squares += level->probability * gap * gap;
    }
    margin->deviation = sqrt(squares / present);
}

static bool summarise_column(rulec_job *job, const rulec_report *report, const rulec_case *answer, int32_t column) {
    rulec_margin *margin = &answer->margins[column];
    for (size_t row = 0; row < answer->row_count; row++) {
        rulec_level *level = &margin->levels[rulec_row_level(report, answer, row, column) - margin->levels];
        if (answer->counts) level->count += answer->counts[row];
        level->probability = answer->counts ? (double)level->count / (double)answer->kept
                                            : level->probability + answer->probabilities[row];
    }
    if (margin->count == 1) margin->levels[0].probability = 1;
    if (answer->fractions && !sum_fractions(job, report, answer, column)) return false;
    if (report->columns[column].measure > RULEC_QUANTITY) return true;
    find_mean(margin);
    return !answer->fractions || !margin->has_mean || find_exact_mean(job, margin);
}

bool rulec_summarise(rulec_job *job, rulec_report *report) {
    if (report->is_summarised) return true;
    report->is_summarised = true;
    for (const rulec_case *answer = report->cases; answer < report->cases + report->case_count; answer++) {
        for (int32_t column = 0; answer->row_count && column < report->column_count; column++)
            if (!answer->has_only_mean && !summarise_column(job, report, answer, column)) return false;
    }
    return true;
}

/* ---- Ranking ---- */

typedef struct {
    double mean;
    size_t place;
} RankedCase;

/* Means that differ only by rounding keep their order. */
static int highest_mean_first(const void *left, const void *right) {
    const RankedCase *a = left, *b = right;
    if (fabs(a->mean - b->mean) > 1e-13 * fmax(fabs(a->mean), fabs(b->mean))) return a->mean > b->mean ? -1 : 1;
    return rulec_order((int64_t)a->place, (int64_t)b->place);
}

bool rulec_check_rankable(rulec_job *job, const rulec_report *report) {
    if (!report->sweep_count) {
        rulec_misuse(job, "`--top` ranks the cases of a sweep, and there is no `--for`");
    } else if (report->columns[0].measure > RULEC_QUANTITY) {
        rulec_misuse(job, "`--top` ranks by the mean of the first field, and `%s` has none", report->columns[0].name);
        rulec_hint(job, "name a number or a condition first, as in `--of \"%s == VALUE\"`", report->columns[0].name);
    }
    return !job->failed;
}

bool rulec_rank_cases(rulec_job *job, rulec_report *report, uint64_t most) {
    RankedCase *cases = arena_array(&job->arena, report->case_count, sizeof *cases);
    size_t *ranking = arena_array(&job->arena, report->case_count, sizeof *ranking), count = 0;
    if (!cases || !ranking || !rulec_summarise(job, report)) return false;
    for (size_t place = 0; place < report->case_count; place++) {
        const rulec_case *answer = &report->cases[place];
        if (answer->row_count && answer->margins->has_mean) cases[count++] = (RankedCase){answer->margins->mean, place};
    }
    qsort(cases, count, sizeof *cases, highest_mean_first);
    for (size_t i = 0; i < count; i++) ranking[i] = cases[i].place;
    report->ranking = ranking;
    report->ranked_count = count < most ? count : (size_t)most;
    return true;
}

/* ---- Intervals ---- */

static const double normal_95 = 1.959963984540054;

/* Wilson's interval, which stays honest near 0 and 1. */
static rulec_estimate share_of_trials(double share, uint64_t trials) {
    double pull = normal_95 * normal_95 / (double)trials;
    double centre = (share + pull / 2) / (1 + pull);
    double reach = sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
    return (rulec_estimate){share, share > 0 ? centre - reach : 0, share < 1 ? centre + reach : 1, NULL};
}

rulec_estimate rulec_chance(const rulec_case *answer, double probability, const char *fraction) {
    if (answer->counts) return share_of_trials(probability, answer->kept);
    return (rulec_estimate){probability, probability, probability, fraction};
}

rulec_estimate rulec_mean(const rulec_report *report, const rulec_case *answer, int32_t column) {
    const rulec_margin *margin = &answer->margins[column];
    if (answer->counts && report->columns[column].measure == RULEC_CONDITION)
        return share_of_trials(margin->mean, margin->trials);
    double reach = margin->trials > 1 ? normal_95 * margin->deviation / sqrt((double)(margin->trials - 1)) : 0;
    return (rulec_estimate){margin->mean, margin->mean - reach, margin->mean + reach, margin->exact_mean};
}

double rulec_interval_reach(rulec_estimate estimate) {
    return fmax(estimate.high - estimate.value, estimate.value - estimate.low);
}

/* ---- As JSON ---- */

static void estimate_members(Buffer *out, const rulec_case *answer, const char *key, rulec_estimate estimate) {
    rulec_double_member(out, key, estimate.value);
    if (estimate.exact) rulec_text_member(out, "fraction", estimate.exact);
    if (!answer->counts) return;
    rulec_double_member(out, "low", estimate.low);
    rulec_double_member(out, "high", estimate.high);
}

static void say_outcome(Buffer *out, const rulec_report *report, const rulec_case *answer, size_t row) {
    rulec_open_item(out, "{\"values\": [");
    for (int32_t i = 0; i < report->column_count; i++)
        rulec_open_item(out, rulec_row_level(report, answer, row, i)->json);
    buffer_add(out, "]");
    if (answer->counts) rulec_int_member(out, "count", (int64_t)answer->counts[row]);
    const char *fraction = answer->fractions ? answer->fractions[row] : NULL;
    estimate_members(out, answer, "probability", rulec_chance(answer, answer->probabilities[row], fraction));
    buffer_add(out, "}");
}

static void say_summary(Buffer *out, const rulec_report *report, const rulec_case *answer, int32_t column) {
    const rulec_margin *margin = &answer->margins[column];
    rulec_open_item(out, "{");
    rulec_text_member(out, "field", report->columns[column].name);
    if (margin->has_mean) {
        estimate_members(out, answer, "mean", rulec_mean(report, answer, column));
        if (!answer->has_only_mean) rulec_double_member(out, "deviation", margin->deviation);
    }
    if (!report->mean) rulec_open_member(out, "values", "[");
    for (size_t i = 0; !report->mean && i < margin->count; i++) {
        const rulec_level *level = &margin->levels[i];
        rulec_open_item(out, "{");
        rulec_open_member(out, "value", level->json);
        if (answer->counts) rulec_int_member(out, "count", (int64_t)level->count);
        estimate_members(out, answer, "probability", rulec_chance(answer, level->probability, level->fraction));
        buffer_add(out, "}");
    }
    buffer_add(out, report->mean ? "}" : "]}");
}

static void case_members(Buffer *out, const rulec_report *report, const rulec_case *answer) {
    if (answer->refusal) rulec_text_member(out, "refused", answer->refusal);
    if (report->trials) rulec_int_member(out, "trials", (int64_t)answer->trials);
    if (report->given) rulec_double_member(out, "given", answer->given);
    if (!report->mean) {
        rulec_open_member(out, "outcomes", "[");
        for (size_t row = 0; row < answer->row_count; row++) say_outcome(out, report, answer, row);
        buffer_add(out, "]");
    }
    rulec_open_member(out, "summary", "[");
    for (int32_t i = 0; answer->row_count && i < report->column_count; i++) say_summary(out, report, answer, i);
    buffer_add(out, "]");
    if (!report->trials) rulec_double_member(out, "left_out", answer->left_out);
    if (answer->play) rulec_play_member(out, answer->play);
}

void rulec_report_members(Buffer *out, const rulec_report *report) {
    rulec_open_member(out, "fields", "[");
    for (int32_t i = 0; i < report->column_count; i++) {
        rulec_say_comma(out);
        rulec_say_quoted(out, report->columns[i].name);
    }
    buffer_add(out, "]");
    if (report->trials) rulec_text_member(out, "seed", arena_printf(out->arena, "%" PRIu64, report->seed));
    if (report->stopped) rulec_flag_member(out, "stopped", true);
    if (!report->sweep_count) {
        case_members(out, report, report->cases);
        return;
    }
    rulec_open_member(out, "cases", "[");
    for (size_t line = 0; line < rulec_listed_count(report); line++) {
        size_t place = rulec_listed(report, line);
        rulec_open_item(out, "{\"for\": {");
        for (int32_t i = 0; i < report->sweep_count; i++)
            rulec_open_member(out, report->sweeps[i].name, rulec_swept(report, place, i)->json);
        buffer_add(out, "}");
        case_members(out, report, &report->cases[place]);
        buffer_add(out, "}");
    }
    buffer_add(out, "]");
}
