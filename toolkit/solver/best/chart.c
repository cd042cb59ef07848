/* chart.c: boils the strategy at each choice down to a chart.
 *
 * It starts with a row for each situation. A column is dropped if the rows that then look alike can agree on an answer.
 * Then, a column at a time, neighbouring values are joined into a range while they can. Situations that never arise
 * agree with anything, and one in which options tie agrees with any of them. */
#include "toolkit/solver/best/features.h"

#include "runtime/value.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_TIED_ANSWERS = 64, SHARE_STEPS = 1000000 };

typedef struct {
    int32_t answer;
    uint64_t tied; /* A bit for each answer that would do; or 0 if only this one will. */
    double margin;
} Verdict;

typedef struct {
    const int32_t *words;
    int32_t width;
    Verdict verdict;
} Sample;

typedef struct {
    Sample *items;
    int32_t count;
} Samples;

/* Distinct rows of features, and a verdict for each. */
typedef struct {
    States rows;
    Verdict *verdicts;
    int32_t room;
} Evidence;

typedef struct {
    Game *game;
    const Stop *stop; /* The first of those that it covers. */
    rulec_strategy_chart chart;
    Features features;
    Evidence evidence;
    States answer_words;
    ARRAY(rulec_chart_row) answers, rows; /* Of an answer, only the mix is set. */
} Draft;

typedef ARRAY(Draft) Drafts;

/* ---- Verdicts ---- */

static bool can_agree(Verdict a, Verdict b) { return a.answer == b.answer || (a.tied & b.tied); }

static Verdict agreed(Verdict a, Verdict b) {
    a.tied &= b.tied;
    if (a.tied && !(a.tied >> a.answer & 1)) {
        for (a.answer = 0; !(a.tied >> a.answer & 1);) a.answer++;
    }
    if (a.margin < 0 || (b.margin >= 0 && b.margin < a.margin)) a.margin = b.margin;
    return a;
}

/* False if it cannot agree with an earlier one, or after a failure. */
static bool add_evidence(Solver *solver, Evidence *evidence, const int32_t *row, Verdict verdict) {
    int32_t known = evidence->rows.count, index = states_find_row(solver, &evidence->rows, row);
    if (index < 0) return false;
    if (evidence->rows.capacity > evidence->room) {
        Verdict *larger = solver_resize(solver, evidence->verdicts, (uint64_t)evidence->rows.capacity * sizeof *larger);
        if (!larger) return false;
        evidence->verdicts = larger;
        evidence->room = evidence->rows.capacity;
    }
    if (index < known && !can_agree(evidence->verdicts[index], verdict)) return false;
    evidence->verdicts[index] = index < known ? agreed(evidence->verdicts[index], verdict) : verdict;
    return true;
}

static void free_evidence(Solver *solver, Evidence *evidence) {
    states_free(solver, &evidence->rows);
    solver_release(solver, evidence->verdicts);
}

/* The number of the answer that is one offer, or with -1 the decision's whole mix. */
static int32_t answer_for(Draft *draft, const Stop *stop, Decision decision, int32_t only) {
    Game *game = draft->game;
    Solver *solver = &game->solver;
    int32_t word = 0, count = 0;
    for (int32_t i = 0; i < decision.count && !solver->failed; i++) {
        double share = only < 0 ? decision_share(game, decision, i) : i == only;
        int32_t option = share > 0 ? option_word(game, stop, &decision.offers[i]) : 0,
                *pair = share > 0 ? store_draft(solver, 2) : NULL;
        if (!pair) continue;
        pair[0] = option;
        pair[1] = (int32_t)(share * SHARE_STEPS + 0.5);
        word = store_keep_after(solver, word, 2);
        count++;
    }
    int32_t answer = states_find_row(solver, &draft->answer_words, &word);
    rulec_chart_share *mix = answer == draft->answers.count ? TAKE(solver, rulec_chart_share, count) : NULL;
    if (mix) ADD_TO(solver, draft->answers, ((rulec_chart_row){.mix = mix, .mix_count = count}));
    for (int32_t i = 0; mix && i < decision.count; i++) {
        double share = only < 0 ? decision_share(game, decision, i) : i == only;
        const Offer *offer = &decision.offers[i];
        if (share > 0) *mix++ = (rulec_chart_share){option_value(game, stop, offer->options, offer->place), share};
    }
    return solver->failed ? 0 : answer;
}

/* An option that ties would do as well, unless it might stall, or would give a mix away. */
static Verdict verdict_on(Draft *draft, const Stop *stop, Decision decision) {
    Game *game = draft->game;
    Verdict verdict = {answer_for(draft, stop, decision, -1), 0, -1};
    bool takes_ties = !decision.turn && !game->has_stalls && verdict.answer < MOST_TIED_ANSWERS;
    double worth = 0, sign = decision.offers->aim == RULEC_AIMS_HIGH ? 1 : -1;
    for (int32_t i = 0; i < decision.count; i++)
        worth += decision_share(game, decision, i) * decision_worth(game, decision, i);
    if (takes_ties) verdict.tied = UINT64_C(1) << verdict.answer;
    for (int32_t i = 0; i < decision.count; i++) {
        if (decision_share(game, decision, i) > 0) continue;
        double margin = sign * (worth - decision_worth(game, decision, i));
        margin = margin <= slack_for(game, worth) ? 0 : goal_from(game, margin);
        if (verdict.margin < 0 || margin < verdict.margin) verdict.margin = margin;
        int32_t other = takes_ties && margin == 0 ? answer_for(draft, stop, decision, i) : MOST_TIED_ANSWERS;
        if (other < MOST_TIED_ANSWERS) verdict.tied |= UINT64_C(1) << other;
    }
    return verdict;
}

/* ---- Gathering ---- */

/* One choice that is reached by several calls has one chart, if they all have the same variables. */
static Draft *draft_for(Game *game, Drafts *drafts, const Stop *stop, const Offer *offer, Features features) {
    for (Draft *draft = drafts->items; draft && draft < drafts->items + drafts->count; draft++) {
        bool is_same = draft->stop->statement == stop->statement && (int32_t)draft->chart.site.aim == offer->aim &&
                       draft->features.count == features.count;
        for (int32_t i = 0; is_same && i < features.count; i++) {
            const Feature *own = &draft->features.items[i];
            is_same = strcmp(own->name, features.items[i].name) == 0 && own->type == features.items[i].type;
        }
        if (is_same) return draft;
    }
    Draft draft = {.game = game, .stop = stop, .answer_words = states_new(1, false)};
    draft.chart.site = site_of(game, stop, offer);
    draft.chart.option_type = type_of_code(game, situation_of(game, stop)->options)->item;
    draft.evidence.rows = states_new(features.count, false);
    for (int32_t i = 0; i < features.count; i++) ADD_TO(&game->solver, draft.features, features.items[i]);
    ADD_TO(&game->solver, *drafts, draft);
    return game->solver.failed ? NULL : &drafts->items[drafts->count - 1];
}

static void gather_stop(Game *game, Drafts *drafts, const Stop *stop, rulec_aim aim) {
    const Level *level = &game->levels.items[stop->level];
    Features features = features_of(game, stop);
    int32_t *words = TAKE(&game->solver, int32_t, features.count + 1);
    Draft *draft = NULL;
    for (int32_t row = 0; row < level->numbered && solver_spend(&game->solver, 100); row++) {
        int32_t position = level->positions[row], turn = turn_at(game, position, true);
        if (!turn && (game->marks[position] != SOLVED || level_of(game, &game->positions[position]) != level)) continue;
        Decision decision = decision_at(game, position, turn);
        if (decision.offers->aim != (int32_t)aim) continue;
        if (!draft) draft = draft_for(game, drafts, stop, decision.offers, features);
        if (!draft) return;
        for (int32_t i = 0; i < features.count; i++)
            words[i] = feature_value(game, &features.items[i], states_row(&level->rows, row));
        add_evidence(&game->solver, &draft->evidence, words, verdict_on(draft, stop, decision));
    }
}

/* ---- Dropping columns ---- */

static void try_without(Draft *draft, int32_t column, int32_t *words) {
    Solver *solver = &draft->game->solver;
    const Evidence *whole = &draft->evidence;
    int32_t width = whole->rows.width;
    Evidence less = {.rows = states_new(width - 1, false)};
    bool agrees = true;
    for (int32_t row = 0; row < whole->rows.count && agrees; row++) {
        for (int32_t c = 0; c < width - 1; c++) words[c] = states_row(&whole->rows, row)[c + (c >= column)];
        agrees = add_evidence(solver, &less, words, whole->verdicts[row]);
    }
    free_evidence(solver, agrees ? &draft->evidence : &less);
    if (!agrees) return;
    draft->evidence = less;
    draft->features.count--;
    memmove(draft->features.items + column, draft->features.items + column + 1,
            (size_t)(width - 1 - column) * sizeof(Feature));
}

static void drop_columns(Draft *draft) {
    int32_t *words = TAKE(&draft->game->solver, int32_t, draft->features.count + 1);
    for (int usefulness = 0; usefulness < USE_COUNT; usefulness++) {
        for (int32_t column = draft->features.count - 1; column >= 0 && !draft->game->solver.failed; column--) {
            if ((int)draft->features.items[column].usefulness == usefulness) try_without(draft, column, words);
        }
    }
}

/* ---- Joining rows ---- */

static int compare_from(const Sample *a, const Sample *b, int32_t column) {
    while (column < a->width && a->words[column] == b->words[column]) column++;
    return column < a->width ? rulec_order(a->words[column], b->words[column]) : 0;
}

static int compare_samples(const void *a, const void *b) { return compare_from(a, b, 0); }

/* Both are in order of the columns from this one on. Gives the count of their union, or -1 if they disagree. */
static int32_t join_samples(Samples a, Samples b, int32_t column, Sample *joined) {
    int32_t count = 0;
    for (int32_t i = 0, j = 0; i < a.count || j < b.count; count++) {
        int order = i == a.count ? 1 : j == b.count ? -1 : compare_from(&a.items[i], &b.items[j], column);
        if (order == 0 && !can_agree(a.items[i].verdict, b.items[j].verdict)) return -1;
        joined[count] = order > 0 ? b.items[j] : a.items[i];
        if (order == 0) joined[count].verdict = agreed(a.items[i].verdict, b.items[j].verdict);
        i += order <= 0;
        j += order >= 0;
    }
    return count;
}

static void add_chart_row(Draft *draft, const rulec_chart_cell *cells, Verdict verdict) {
    rulec_chart_cell *own = TAKE(&draft->game->solver, rulec_chart_cell, draft->features.count + 1);
    if (!own) return;
    rulec_chart_row row = draft->answers.items[verdict.answer];
    row.cells = memcpy(own, cells, (size_t)draft->features.count * sizeof *own);
    row.margin = verdict.margin;
    ADD_TO(&draft->game->solver, draft->rows, row);
}

static const void *whole_value(Solver *solver, const rulec_type *type, int32_t word) {
    void *value = solver_take(solver, type->size);
    if (value) store_write(solver, type, &word, value);
    return value;
}

static void write_rows(Draft *draft, Samples samples, int32_t column, rulec_chart_cell *cells) {
    Solver *solver = &draft->game->solver;
    if (column == draft->features.count) {
        add_chart_row(draft, cells, samples.items->verdict);
        return;
    }
    const rulec_type *type = draft->features.items[column].type;
    bool has_ranges = rulec_is_scalar(type) && !type_is_boxed(type);
    Sample *room = solver_resize(solver, NULL, 2 * (uint64_t)samples.count * sizeof *room);
    for (int32_t first = 0, end = 0; first < samples.count && !solver->failed; first = end) {
        Samples range = {room, 0};
        for (int32_t next = first; end < samples.count && (end == first || has_ranges); end = next) {
            while (next < samples.count && samples.items[next].words[column] == samples.items[end].words[column])
                next++;
            Sample *joined = range.items == room ? room + samples.count : room;
            int32_t count = join_samples(range, (Samples){samples.items + end, next - end}, column + 1, joined);
            if (count < 0) break;
            range = (Samples){joined, count};
            solver->work += 5 * (uint64_t)count;
        }
        int32_t low = samples.items[first].words[column];
        cells[column] = (rulec_chart_cell){
            first ? low : INT32_MIN, end < samples.count ? samples.items[end].words[column] - 1 : INT32_MAX, NULL};
        if (!has_ranges && end - first < samples.count) cells[column].value = whole_value(solver, type, low);
        write_rows(draft, range, column + 1, cells);
    }
    solver_release(solver, room);
}

static void finish_chart(Draft *draft) {
    Solver *solver = &draft->game->solver;
    drop_columns(draft);
    const States *rows = &draft->evidence.rows;
    Samples samples = {solver_zeroed(solver, (uint64_t)rows->count, sizeof(Sample)), rows->count};
    rulec_chart_column *columns = TAKE(solver, rulec_chart_column, rows->width + 1);
    rulec_chart_cell *cells = TAKE(solver, rulec_chart_cell, rows->width + 1);
    if (solver->failed) return;
    for (int32_t i = 0; i < rows->width; i++)
        columns[i] = (rulec_chart_column){draft->features.items[i].name, draft->features.items[i].type};
    for (int32_t i = 0; i < rows->count; i++)
        samples.items[i] = (Sample){states_row(rows, i), rows->width, draft->evidence.verdicts[i]};
    qsort(samples.items, (size_t)samples.count, sizeof *samples.items, compare_samples);
    write_rows(draft, samples, 0, cells);
    draft->chart.columns = columns;
    draft->chart.column_count = rows->width;
    draft->chart.rows = draft->rows.items;
    draft->chart.row_count = draft->rows.count;
    solver_release(solver, samples.items);
    free_evidence(solver, &draft->evidence);
}

const rulec_strategy_chart *rulec_strategy_charts(rulec_strategy *strategy, int32_t *count, rulec_fault *fault) {
    Solver *solver = &strategy->solver;
    Drafts drafts = {0};
    solver->work = solver->next_report = 0;
    for (int aim = RULEC_AIMS_HIGH; aim <= RULEC_AIMS_LOW; aim++) {
        for (int32_t i = 0; i < strategy->stops.count; i++) {
            const Stop *stop = strategy->stops.items[i];
            if (stop->kind == STOP_CHOICE) gather_stop(strategy, &drafts, stop, (rulec_aim)aim);
        }
    }
    rulec_strategy_chart *charts = TAKE(solver, rulec_strategy_chart, drafts.count + 1);
    for (int32_t i = 0; i < drafts.count && !solver->failed; i++) {
        finish_chart(&drafts.items[i]);
        charts[i] = drafts.items[i].chart;
    }
    if (solver->failed) *fault = strategy->fault;
    *count = drafts.count;
    return solver->failed ? NULL : charts;
}
