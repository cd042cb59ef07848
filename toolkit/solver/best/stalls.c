/* stalls.c: finds out whether play can go round a component for ever, and who can make it.
 *
 * A member escapes if it has a chance of leading outside, or to one that escapes. If all do, the game leaves for sure.
 */
#include "toolkit/solver/best/component.h"

enum { FEW_MEMBERS = 200 };

static bool is_for_every(Leeway leeway) { return leeway == EVERY_OPTION || leeway == EVERY_TIED; }

static bool leads_out(const Component *component, const Way *way) {
    return way->to == OUTSIDE || component->escapes[way->to];
}

/* In a matrix, the options of a mix count as tied. */
static bool is_within(const Component *component, int32_t member, int side, Leeway leeway, int32_t option) {
    const Position *position = member_at(component, member);
    if (leeway == ANY_OPTION || leeway == EVERY_OPTION) return true;
    if (position->kind == POSITION_MATRIX)
        return !real_is_zero(component->exact, component->game->matrices.items[position->pick].shares[side][option]);
    const Way *way = &component->ways[component->starts[member] + option];
    return leeway == AS_PLAYED ? !real_is_zero(component->exact, way->chance) : way->is_tied;
}

/* Goes through one side's options. For a matrix, `across` is the other's option; or -1 to go through those too. */
static bool options_escape(const Component *component, int32_t member, const Leeway *leeways, int side,
                           int32_t across) {
    const Position *position = member_at(component, member);
    const Way *ways = component->ways + component->starts[member];
    const Matrix *matrix = position->kind == POSITION_MATRIX ? &component->game->matrices.items[position->pick] : NULL;
    bool needs_all = is_for_every(leeways[side]);
    for (int32_t i = 0; i < (matrix ? matrix->counts[side] : position->count); i++) {
        if (!is_within(component, member, side, leeways[side], i)) continue;
        int32_t row = side == HIGH_SIDE ? i : across, column = side == HIGH_SIDE ? across : i;
        bool escapes = !matrix      ? leads_out(component, &ways[i])
                       : across < 0 ? options_escape(component, member, leeways, 1 - side, i)
                                    : leads_out(component, &ways[row * matrix->counts[LOW_SIDE] + column]);
        if (escapes != needs_all) return escapes;
    }
    return needs_all;
}

/* In a matrix, a side that wants to leave can mix, and so has a chance of meeting each option of the other's. */
static bool member_escapes(const Component *component, int32_t member, const Leeway *leeways) {
    PositionKind kind = (PositionKind)member_at(component, member)->kind;
    if (kind == POSITION_CHANCE) return options_escape(component, member, (const Leeway[]){ANY_OPTION}, 0, -1);
    bool is_low = kind == POSITION_MATRIX ? is_for_every(leeways[LOW_SIDE]) : kind == POSITION_LOW;
    return options_escape(component, member, leeways, is_low, -1);
}

/* Sweeps forwards and backwards in turn. Gives whether all escape. */
static bool spread_escapes(Component *component, const Leeway *leeways) {
    for (bool backwards = false;; backwards = !backwards) {
        bool has_spread = false, is_any_stuck = false;
        for (int32_t i = 0; i < component->count; i++) {
            int32_t member = backwards ? component->count - 1 - i : i;
            if (component->escapes[member]) continue;
            component->escapes[member] = member_escapes(component, member, leeways);
            has_spread |= component->escapes[member];
            is_any_stuck |= !component->escapes[member];
        }
        if (!is_any_stuck || !has_spread || !solver_spend(&component->game->solver, 10 * (uint64_t)component->count))
            return !is_any_stuck;
    }
}

bool always_escapes(Component *component, Leeway high, Leeway low) {
    rulec_zero_bytes(component->escapes, (size_t)component->count * sizeof *component->escapes);
    return spread_escapes(component, (const Leeway[]){high, low});
}

/* ---- Steering ---- */

/* Gives whether it could be made to escape. */
static bool steer_member(Component *component, int32_t member, int side, const Leeway *leeways) {
    const Position *position = member_at(component, member);
    if (!side_chooses(position, side) || !member_escapes(component, member, leeways)) return false;
    if (position->kind == POSITION_MATRIX) {
        const Matrix *matrix = &component->game->matrices.items[position->pick];
        Real share = real_kept(component->exact, real_of(component->exact, 1, matrix->counts[side]));
        for (int32_t i = 0; i < matrix->counts[side] && leeways[side] == ANY_OPTION; i++)
            matrix->shares[side][i] = share;
        weigh_cells(component, member);
        return true;
    }
    int32_t option = 0;
    while (!is_within(component, member, side, leeways[side], option) ||
           !leads_out(component, &component->ways[component->starts[member] + option]))
        option++;
    take_way(component, member, option);
    return true;
}

/* A default that was given up may do after all, now that a choice further on leads out. */
static void restore_defaults(Component *component, int side, const Leeway *played) {
    for (int32_t i = 0; i < component->count; i++) {
        const Position *position = member_at(component, i);
        if (position->kind == POSITION_MATRIX || !side_chooses(position, side)) continue;
        int32_t usual = usual_edge(component->game, position), taken = component->game->answers[component->members[i]];
        if (usual == taken || !component->ways[component->starts[i] + usual].is_tied) continue;
        take_way(component, i, usual);
        if (!always_escapes(component, played[HIGH_SIDE], played[LOW_SIDE])) take_way(component, i, taken);
    }
}

bool steer_out(Component *component, int side, Leeway own, Leeway other) {
    Leeway played[2], free[2];
    played[side] = AS_PLAYED;
    free[side] = own;
    played[1 - side] = free[1 - side] = other;
    bool has_steered = false;
    for (bool is_done = always_escapes(component, played[HIGH_SIDE], played[LOW_SIDE]); !is_done;
         is_done = spread_escapes(component, played)) {
        has_steered = false;
        for (int32_t i = 0; i < component->count; i++) {
            if (!component->escapes[i] && steer_member(component, i, side, free))
                component->escapes[i] = has_steered = true;
        }
        if (!has_steered || component->game->solver.failed) return false;
    }
    if (has_steered && own == ANY_TIED && component->count <= FEW_MEMBERS) restore_defaults(component, side, played);
    return true;
}

/* ---- Errors ---- */

/* One that is stuck: at best a choice of the side, and else any choice, or at least a loop. */
static const Position *culprit(const Component *component, int side) {
    const Game *game = component->game;
    const Position *found = NULL;
    int best = -1;
    for (int32_t i = 0; i < component->count; i++) {
        const Position *position = member_at(component, i);
        int32_t turn = game->has_secrets ? turn_at(component->game, component->members[i], false) : 0;
        if (turn) position = &game->turns.items[turn].choice;
        const Level *level = level_of(game, position);
        if (!level->stop) continue;
        int rank = 8 * !component->escapes[i] + 4 * side_chooses(position, side) + 2 * is_choice_level(game, level) +
                   (level->stop->kind == STOP_LAP);
        if (rank > best) found = position;
        if (rank > best) best = rank;
    }
    return found;
}

bool fail_stalled(Component *component, Stall stall, int side) {
    static const char *const messages[] = {
        [STALL_WITH_NO_END] =
            "from here the game can stall for ever, whatever is chosen for the goal, and may never end; "
            "give the loop a last lap, or a default that ends it",
        [STALL_BY_A_SIDE] = "$ can stall for ever here, at no cost, so the game has no best play; "
                            "give the loop a last lap",
        [STALL_FOR_GAIN] = "$ can stall for ever here, and gains by it each time, so the goal has no best value; "
                           "give the loop a last lap",
        [STALL_BY_BOTH] = "both sides would rather stall for ever here than move first, so the game has no best play; "
                          "give the loop a last lap",
    };
    Game *game = component->game;
    if (game->solver.failed) return false;
    const char *label = side == LOW_SIDE ? game->goal.against : game->chooser;
    char name[128];
    rulec_text text = rulec_text_start(name, sizeof name, RULEC_ODD_R);
    rulec_text_add(&text, label ? "`" : "the player");
    if (label) rulec_text_add(&text, label);
    if (label) rulec_text_add(&text, "`");
    rulec_fault fault;
    rulec_fault_ints(&fault, NULL, RULEC_ENDLESS, messages[stall], rulec_text_end(&text), 0, 0, 0);
    const Position *position = culprit(component, side);
    const CodeStatement *statement = position ? level_of(game, position)->stop->statement : NULL;
    return solver_fail(&game->solver, statement ? code_at(&game->solver, statement->place) : NULL, fault.status,
                       fault.message);
}
