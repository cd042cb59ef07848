/* Battles of Risk through the flat interface, as a binding makes them. */
#include "runtime/rulec_exchange.h"
#include <stdio.h>

rulec_exchanger rulec_exchange_risk;

enum { BATTLE = 1 }; /* Its place among the `entries` of `describe --json`. */

int main(void) {
    for (int32_t seed = 1; seed <= 20; seed++) {
        const int32_t request[] = {RULEC_VERB_CALL, BATTLE, seed, 0, 0, 50, 55, RULEC_WORD_DEFAULT};
        const int32_t *reply = rulec_exchange_risk(request, 8, NULL, NULL, NULL);
        if (!reply || reply[RULEC_REPLY_FAILED]) return 1;
        const int32_t *outcome = reply + RULEC_REPLY_VALUES; /* 3 fields: the result, attackers and defenders. */
        printf("%s %d %d\n", outcome[1] ? "defender" : "attacker", (int)outcome[2], (int)outcome[3]);
        rulec_reply_free(reply);
    }
    return 0;
}
