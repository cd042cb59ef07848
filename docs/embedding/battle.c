/* battle.c: fights Risk battles from C, one for each of the seeds 1 to 20. */
#include "risk.h"
#include <stdio.h>

int main(void) {
    for (int seed = 1; seed <= 20; seed++) {
        rulec_context context;
        rulec_start(&context, seed);
        int32_t attackers = 50, defenders = 55;
        risk_Side winner;
        if (risk_battle(&context, &attackers, &defenders, 0, &winner) != RULEC_OK) {
            fprintf(stderr, "error: %s\n", context.fault.message);
            return 1;
        }
        printf("%s %d %d\n", risk_Side_label(winner), (int)attackers, (int)defenders);
    }
    return 0;
}
