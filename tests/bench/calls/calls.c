/* See ../bindings.py. */
#include "tarrochi.h"
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 20, CALLS = 5000 };

int main(void) {
    /* The other languages leave the last three arguments to the rules, which C cannot. */
    const rulec_entry *entry = tarrochi_ruleset()->entries;
    while (strcmp(entry->name, "skirmish") != 0) entry++;
    const tarrochi_Backing *backing = entry->frame->fields[3].initial;
    double best = 1e9;
    int wounds = 0;
    for (int round = 0; round < ROUNDS; round++) {
        clock_t start = clock();
        wounds = 0;
        for (uint64_t seed = 0; seed < CALLS; seed++) {
            rulec_context context;
            rulec_start(&context, seed);
            tarrochi_Fighter a = *tarrochi_Fighter_row(TARROCHI_FIGHTER_MERCAMENTE);
            tarrochi_Fighter b = *tarrochi_Fighter_row(TARROCHI_FIGHTER_CHAVERO);
            if (tarrochi_skirmish(&context, &a, &b, TARROCHI_TERRAIN_LIGHT_WOODS, backing, backing, 30, NULL)) return 1;
            wounds += a.wounds;
        }
        double took = 1e6 * (double)(clock() - start) / CLOCKS_PER_SEC / CALLS;
        if (took < best) best = took;
    }
    printf("%f %d\n", best, wounds);
    return 0;
}
