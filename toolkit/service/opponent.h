/* opponent.h: makes a choice in a call that is under way.
 *
 * A call is the same each time that it has the same dice and answers. So to see what lies ahead of a choice, or where a
 * strategy stands at it, the call is played again from its start. */
#ifndef RULEC_SERVICE_OPPONENT_H
#define RULEC_SERVICE_OPPONENT_H

#include "toolkit/service/best.h"

typedef struct rulec_numbers {
    int32_t *items;
    int32_t count, capacity;
} rulec_numbers;

/* One call, so far. It starts zeroed but for its player and seed, and its memory is from `malloc`. */
typedef struct rulec_opponent {
    const rulec_player *player;
    uint64_t seed; /* For mixes and playouts. */
    rulec_numbers faces, places;
    int32_t hidden; /* How many of the latest answers are secret, and are by one side. */
    rulec_aim hider;
    const char *chooser;
    bool lacks_memory;
    void *frame, *scratch;
    size_t scratch_size;
} rulec_opponent;

void rulec_free_opponent(rulec_opponent *opponent);

void rulec_note_face(rulec_opponent *opponent, int32_t face);
void rulec_note_answer(rulec_opponent *opponent, const rulec_choice *choice, rulec_aim aim, int32_t place);
/* False fills in the fault. */
bool rulec_aim_at(rulec_opponent *opponent, const rulec_choice *choice, rulec_aim *aim, rulec_fault *fault);

/* The place of the option to take, for a side with an aim; or -1, which fills in the fault. `advice` has room for each
 * option. */
int32_t rulec_consider(rulec_opponent *opponent, const rulec_choice *choice, rulec_aim aim, rulec_advice *advice,
                       rulec_fault *fault);

/* An entry like the player's, whose every call is played so. The player must outlast it. */
rulec_entry rulec_entry_played_by(const rulec_player *player);

/* ---- For `run` ---- */

/* Readies the player of a request that has a goal. Whatever it gives, one that is not NULL must be ended. */
rulec_player *rulec_player_for(rulec_job *job, const rulec_request *request);

#endif
