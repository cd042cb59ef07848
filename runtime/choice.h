/* choice.h: `choose`, which asks the caller or else takes the default. */
#ifndef RULEC_RUNTIME_CHOICE_H
#define RULEC_RUNTIME_CHOICE_H

#include "runtime/fault.h"
#include "runtime/trace.h"

/* Finds the default, `standing`, among an array of `count` options of `type`. */
RULEC_INLINE bool rulec_find_default(rulec_fault *fault, const rulec_place *at, rulec_layout layout,
                                     const rulec_type *type, const void *options, int32_t count, const void *standing,
                                     int32_t *place) {
    for (*place = 0; *place < count; ++*place) {
        if (rulec_equal(type, rulec_nth(options, type->size, *place), standing)) return true;
    }
    rulec_text text = rulec_fault_start(fault, at, RULEC_BAD_CHOICE, layout);
    rulec_text_add(&text, "the default, ");
    rulec_text_value(&text, type, standing);
    rulec_text_add(&text, ", is not among the options ");
    rulec_text_items(&text, type, options, count);
    rulec_text_end(&text);
    return false;
}

/* The unit that a value is, or that an optional holds; or NULL. */
RULEC_INLINE const void *rulec_unit_in(const rulec_type *type, const void *value) {
    if (type->kind == RULEC_OPTIONAL) {
        if (!rulec_count(type, value)) return NULL;
        value = rulec_items(type, value);
        type = type->item;
    }
    return type->kind == RULEC_RECORD && type->key && type->rows ? value : NULL;
}

/* The place of the option that a scripted answer means, or -1. A unit straight from the roster also matches the only
 * option with its name, even if that one's fields have changed. */
RULEC_INLINE int32_t rulec_find_option(const rulec_choice *choice, const void *answer) {
    const rulec_type *type = choice->type->kind == RULEC_OPTIONAL ? choice->type->item : choice->type;
    const void *named = rulec_unit_in(choice->type, answer);
    int32_t namesake = -1, namesakes = 0;
    for (int32_t i = 0; i < choice->count; i++) {
        const void *option = rulec_nth(choice->options, choice->type->size, i);
        if (rulec_equal(choice->type, option, answer)) return i;
        const void *unit = rulec_unit_in(choice->type, option);
        if (!named || !unit || !rulec_equal(type->key, unit, named)) continue;
        namesake = i;
        namesakes++;
    }
    if (namesakes != 1) return -1;
    const void *row = rulec_nth(type->rows, type->size, (int32_t)rulec_load(type->key, named));
    return rulec_equal(type, named, row) ? namesake : -1;
}

/* What a `choose` asks. */
typedef struct rulec_offer {
    const char *prompt;
    rulec_value *values; /* Those of the prompt, with room for one more. */
    int32_t value_count;
    const rulec_type *type;
    const void *options;
    int32_t option_count;
    const void *standing; /* The default. */
    rulec_value by;
    bool secret;
} rulec_offer;

/* Turns the place of the default among the options, from 0, into that of the answer, and traces it. */
RULEC_OUTLINE bool rulec_choose_place(rulec_context *context, const rulec_place *at, const rulec_offer *offer,
                                      int32_t *place) {
    const rulec_type *type = offer->type;
    int32_t count = offer->option_count;
    if (context->choose) {
        rulec_event prompt = rulec_event_of(at, RULEC_EVENT_NOTE, offer->prompt, offer->values, offer->value_count);
        context->fault.message[0] = '\0';
        *place = context->choose(
            context, &(rulec_choice){prompt, type, offer->options, count, *place, offer->by, offer->secret});
        if (*place < 0 || *place >= count) {
            rulec_fault_callback(&context->fault, at, RULEC_BAD_CHOICE,
                                 "the answer # is no option: they are numbered 0 to #", *place, count - 1);
            return false;
        }
    }
    offer->values[offer->value_count] = (rulec_value){type, rulec_nth(offer->options, type->size, *place)};
    if (!rulec_is_traced(context)) return true;
    rulec_event event = rulec_event_of(at, RULEC_EVENT_CHOICE, offer->prompt, offer->values, offer->value_count + 1);
    event.by = offer->by;
    event.secret = offer->secret;
    context->trace(context, &event);
    return true;
}

/* Gives the place of the answer among the options, from 0. */
RULEC_INLINE bool rulec_choose(rulec_context *context, const rulec_place *at, rulec_layout layout,
                               const rulec_offer *offer, int32_t *place) {
    return rulec_find_default(&context->fault, at, layout, offer->type, offer->options, offer->option_count,
                              offer->standing, place) &&
           rulec_choose_place(context, at, offer, place);
}

/* For options that may be alike: the default and the answer are places, from 1. */
RULEC_INLINE bool rulec_ask_place(rulec_context *context, const rulec_place *at, const rulec_offer *offer,
                                  int32_t standing, int32_t *answer) {
    int32_t place = standing - 1;
    if (!rulec_choose_place(context, at, offer, &place)) return false;
    *answer = place + 1;
    return true;
}

#endif
