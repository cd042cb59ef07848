/* best_json.c: the report of best play as JSON. It stands apart so that writing a report links no simulator. */
#include "toolkit/service/best.h"

#include "toolkit/service/show.h"

static void choice_members(Buffer *out, rulec_named_choice choice) {
    rulec_text_member(out, "prompt", choice.prompt);
    if (choice.side) rulec_text_member(out, "by", choice.side);
    rulec_place_members(out, choice.place);
}

static void remarks_member(Buffer *out, const char *key, const rulec_play_report *play, bool is_always) {
    rulec_open_member(out, key, "[");
    for (const rulec_option_remark *remark = play->remarks; remark < play->remarks + play->remark_count; remark++) {
        if (remark->is_always_taken != is_always) continue;
        rulec_open_item(out, "{");
        rulec_text_member(out, "option", remark->option);
        choice_members(out, remark->choice);
        buffer_add(out, "}");
    }
    buffer_add(out, "]");
}

void rulec_play_member(Buffer *out, const rulec_play_report *play) {
    rulec_open_member(out, "best", "{");
    rulec_double_member(out, "value", play->value);
    if (play->fraction) rulec_text_member(out, "fraction", play->fraction);
    if (play->has_defaults) rulec_double_member(out, "defaults", play->defaults);
    if (play->playouts) rulec_int_member(out, "playouts", (int64_t)play->playouts);
    if (play->remarks) remarks_member(out, "never", play, false);
    if (play->remarks) remarks_member(out, "always", play, true);
    if (play->charts) rulec_open_member(out, "charts", "[");
    for (int32_t i = 0; play->charts && i < play->chart_count; i++) {
        rulec_open_item(out, "{");
        choice_members(out, play->charts[i].choice);
        rulec_text_member(out, "csv", play->charts[i].csv);
        buffer_add(out, "}");
    }
    buffer_add(out, play->charts ? "]}" : "}");
}
