/* json.c: a tuning as JSON. */
#include "compiler/tune/tune.h"

#include "toolkit/service/show.h"
#include <math.h>

static void known_member(Buffer *out, const char *key, double value) {
    if (isnan(value))
        rulec_text_member(out, key, NULL);
    else
        rulec_double_member(out, key, value);
}

static void level_member(Buffer *out, const char *key, const Figure *figure, int level) {
    const char *json = level < 0 ? NULL : figure->levels.items[level].json;
    rulec_open_member(out, key, json ? json : "null");
}

static void finding_member(Buffer *out, const char *key, const Finding *finding) {
    rulec_open_member(out, key, "{");
    buffer_printf(out, "%s}", finding->members);
}

static void step_members(Buffer *out, const Tuning *tuning) {
    rulec_open_member(out, "steps", "[");
    FOR_EACH(step, tuning->steps) {
        const Figure *figure = &tuning->figures[step->figure];
        rulec_open_item(out, "{");
        rulec_text_member(out, "figure", figure->name);
        level_member(out, "old", figure, figure->today);
        level_member(out, "new", figure, step->level);
        rulec_double_member(out, "change", step->change);
        rulec_int_member(out, "cases", step->cases);
        buffer_add(out, "}");
    }
    buffer_add(out, "]");
}

static void figure_members(Buffer *out, const Tuning *tuning) {
    const Figure *figures = tuning->figures;
    rulec_open_member(out, "figures", "{");
    for (int i = 0; i < tuning->figure_count; i++) level_member(out, figures[i].name, &figures[i], tuning->levels[i]);
    buffer_add(out, "}");
    known_member(out, "miss", tuning->after.miss);
    rulec_flag_member(out, "proved", tuning->is_proved);
    if (tuning->is_confirmed) rulec_double_member(out, "searched_miss", tuning->searched_miss);
    rulec_open_member(out, "old_figures", "{");
    for (int i = 0; i < tuning->figure_count; i++)
        level_member(out, figures[i].name, &figures[i], figures[i].is_given ? figures[i].today : -1);
    buffer_add(out, "}");
    known_member(out, "old_miss", tuning->before.miss);
}

static void aim_members(Buffer *out, const Tuning *tuning) {
    const Finding *findings = tuning->after.findings.items;
    rulec_open_member(out, "cases", "[");
    for (int i = 0; i < tuning->after.findings.count; i++) {
        rulec_open_item(out, "{");
        buffer_add(out, findings[i].members);
        known_member(out, "old", tuning_old_value(tuning, i));
        known_member(out, "new", findings[i].value);
        known_member(out, "miss", findings[i].miss);
        buffer_add(out, "}");
    }
    buffer_add(out, "]");
    rulec_open_member(out, "pulls", "[");
    FOR_EACH(pull, tuning->pulls) {
        rulec_open_item(out, "{");
        rulec_text_member(out, "figure", tuning->figures[pull->figure].name);
        level_member(out, "value", &tuning->figures[pull->figure], pull->level);
        finding_member(out, "helps", &pull->helped);
        finding_member(out, "hurts", &pull->hurt);
        buffer_add(out, "}");
    }
    buffer_add(out, "]");
    rulec_open_member(out, "broken", "[");
    FOR_EACH(title, tuning->broken) {
        rulec_say_comma(out);
        rulec_say_quoted(out, *title);
    }
    buffer_add(out, "]");
}

void tuning_members(Buffer *out, const Tuning *tuning) {
    if (tuning->levels) {
        figure_members(out, tuning);
        aim_members(out, tuning);
    } else {
        step_members(out, tuning);
    }
    if (tuning->trials) rulec_text_member(out, "seed", arena_printf(out->arena, "%" PRIu64, tuning->seed));
    if (tuning->is_stopped) rulec_flag_member(out, "stopped", true);
}
