/* callbacks.c: plays one throw with the table's own dice, and listens to what the rules do. */
#include "risk.h"
#include <stdio.h>

static int32_t next_face(rulec_context *context, int32_t sides, bool fudge) {
    (void)sides, (void)fudge;
    const int32_t **faces = context->user;
    return *(*faces)++;
}

static void report(rulec_context *context, const rulec_event *event) {
    (void)context;
    if (event->kind == RULEC_EVENT_DIE) printf("a die shows %d\n", (int)*(const int32_t *)event->values[1].data);
}

int main(void) {
    const int32_t faces[] = {3, 6, 5, 5, 5}, *next = faces;
    rulec_context context;
    rulec_start(&context, 0);
    context.roll = next_face;
    context.trace = report;
    context.user = &next;

    risk_Losses lost;
    if (risk_throw(&context, 3, 2, &lost) != RULEC_OK) return 1;
    printf("the attacker loses %d, and the defender %d\n", (int)lost.attacker, (int)lost.defender);
    return 0;
}
