#include "tests/random/simulator.h"

#include "runtime/value.h"
#include "tests/random/frames.h"
#include "toolkit/rulec_sim.h"
#include <inttypes.h>
#include <math.h>

enum { PLAYED = 300, DRAWN = 20000, STEPS_WORTH_PLAYING = 300 };

static const void *row_of(const rulec_distribution *distribution, size_t index) {
    return rulec_at(distribution->rows, index * distribution->row->size);
}

bool is_plausible(uint64_t count, double probability, double trials) {
    double mean = probability * trials;
    return fabs((double)count - mean) <= 19 + 7.6 * sqrt(fmax(mean * (1 - probability), 0));
}

void check_counts(const Trial *trial, const rulec_study *study, const rulec_tally *tally,
                  const rulec_distribution *odds, const char *way) {
    const rulec_distribution *seen = &tally->outcomes;
    const char *call = show_call(trial, study->question.entry, study->question.frame);
    size_t next = 0;
    for (size_t i = 0; i < odds->count; i++) {
        bool was_seen = next < seen->count && rulec_equal(odds->row, row_of(odds, i), row_of(seen, next));
        uint64_t count = was_seen ? seen->counts[next++] : 0;
        if (!is_plausible(count, odds->probabilities[i], (double)study->trials)) {
            convict(trial, "a simulated count is wrong\n%s%s\n%s: %" PRIu64 " of %" PRIu64 " at %.15g\n", call, way,
                    show_value(trial, odds->row, row_of(odds, i)), count, study->trials, odds->probabilities[i]);
        }
    }
    if (next < seen->count || tally->trials != study->trials)
        convict(trial, "a simulation counted what cannot happen\n%s%s\n", call, way);
}

void compare_with_simulator(const Trial *trial, const rulec_odds_program *program, const rulec_question *question,
                            const rulec_distribution *odds) {
    for (int plain = 0; plain < 2 && odds->count > 1; plain++) {
        rulec_study study = {
            .question = *question, .seed = 1, .trials = plain ? PLAYED : DRAWN, .threads = 1, .plain = plain};
        rulec_tally tally;
        rulec_fault fault;
        study.step_limit = STEPS_WORTH_PLAYING;
        rulec_status status = rulec_simulate(program, &study, &tally, &fault);
        if (status == RULEC_TOO_MANY_STEPS) return;
        if (status != RULEC_OK) {
            convict(trial, "a simulation faults where the odds do not\n%s\n%s\n",
                    show_call(trial, question->entry, question->frame), show_fault(trial, &fault));
        }
        check_counts(trial, &study, &tally, odds, plain ? " --plain" : "");
        rulec_distribution_free(&tally.outcomes);
    }
}
