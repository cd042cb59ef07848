/* game.h: best play. The rules become a graph of positions, which is solved backwards from its ends.
 *
 *   passages.c    The rules are cut at each choice, and at the head of each loop that has one. Such a place is a stop,
 *                 and the rules from it to the next are a passage: a graph with no choice in it, which plan/ and run/
 *                 treat as they do any other. A situation is the words of the variables at a stop; see forms.h.
 *   tallies.c     Words that nothing depends on are dropped. A score that is only added to moves onto the edges.
 *   explore.c     Every situation that play can reach becomes a position, as does each state between two rolls.
 *   components.c  Positions are solved after those that they lead to, and those that lead to each other together, by
 *                 policy iteration: see component.h.
 *   secrets.c     On the way, a secret choice and its answer become one position, a matrix game: see matrix.c.
 *   laps.c        A game too large to hold keeps only the worth of each lap of its main loop.
 *
 * The strategy is then used by follow.c, which gives it to the ordinary solver for the odds of anything; by watch.c,
 * which plays it; and by survey.c and chart.c, which show it to people. strategy.c holds the door. */
#ifndef RULEC_SOLVER_BEST_GAME_H
#define RULEC_SOLVER_BEST_GAME_H

#include "toolkit/solver/best/forms.h"
#include "toolkit/solver/best/strategy.h"
#include "toolkit/solver/run/runner.h"
#include "toolkit/solver/weights/reals.h"
#include "toolkit/support/interval.h"

/* ---- Stops ---- */

typedef enum {
    STOP_START,
    STOP_CHOICE,
    STOP_DEFAULT, /* Before the working of a default that rolls. */
    STOP_LAP,
    STOP_AFTER, /* After a loop or call that chooses. Only where a game is solved by laps. */
    STOP_END,
    STOP_CALL, /* Nothing stops here, but those in what is called are told apart by it. */
} StopKind;

/* The words that a choice has beside its variables. The end has only the first, which is the goal. */
enum { EXTRA_OPTIONS, EXTRA_DEFAULT, EXTRA_BY, EXTRA_COUNT };

typedef struct Stop {
    StopKind kind;
    int32_t index, depth; /* Its depth is how many callers it has. */
    struct Stop *caller;
    const CodeFunction *function;
    const CodeStatement *statement, *next; /* A loop; or an IR_SITUATION, and what follows. */

    Form ***variables; /* For each depth, those of that function; NULL for one that is not in use. */
    Form *extras[EXTRA_COUNT];
    Interval option_bounds; /* Where the options are ints. */
    bool is_due;            /* Its forms have widened since its passage was translated. */
    int32_t stops_inside;   /* Of a lap that is in no other. */

    Graph *graph;
    Forms varying, columns; /* The words that are inputs of its passage, and those of them that make up a situation. */
    Nodes entrances;
    ARRAY(struct Stop *) targets; /* For each exit of its passage. */
    Outlet *doors;                /* Likewise. */
    int32_t level;                /* Its first. */
} Stop;

/* ---- Positions ---- */

/* The states before one stage of a passage. */
typedef struct {
    Stop *stop;
    Stage *stage; /* NULL for the end, and for the positions that secrets.c makes. */
    States rows;
    int32_t *positions; /* For each row that is `numbered`. */
    int32_t numbered, explored, room;
    Real *chances; /* For each outcome of its draw. */
    int32_t chance_count, chance_room;
    bool is_held; /* Its rows become leaves, and are not explored. */
} Level;

typedef enum {
    POSITION_CHANCE,
    POSITION_HIGH, /* A side takes the edge of highest worth. */
    POSITION_LOW,
    POSITION_MATRIX,
    POSITION_END,
    POSITION_LEAF, /* Its worth is given by laps.c. */
} PositionKind;

typedef struct {
    uint32_t first; /* Of its edges. */
    int32_t count;
    /* Its first outcome among those of its level. For a matrix or choice that secrets.c makes, its Matrix; for the end,
     * the goal; for a leaf, its row. */
    int32_t pick;
    uint16_t level;
    uint8_t kind;
} Position;

/* An outcome of the draw at a choice: one option that the chooser may take. */
typedef struct {
    int32_t place, is_default;
    int32_t aim, options, by; /* The same for all. The last two are words. */
} Offer;

/* Both sides choose at once: the one that aims high a row, and the other a column. The edges go row by row. */
typedef struct {
    int32_t counts[2], usual[2]; /* Of the rows and columns; and which of them the defaults come to. */
    Real *shares[2];
} Matrix;

/* ---- Secrets ---- */

/* An answer in a Turn. */
typedef struct {
    int32_t place, target, gain;
    int32_t next;   /* The Turn that follows, or 0 once all is in the open. */
    bool is_repeat; /* Another way leads to that Turn, and is the one that is taken. */
    Real share;
    double worth;
} Reply;

/* A choice from a secret one up to its answer. What is best there depends on the way to it, not on its position. */
typedef struct {
    Position choice; /* As it was explored. */
    int32_t position;
    int32_t first, count; /* Of its replies. */
    int32_t view;         /* For the answer, what that side has seen; else -1. */
    bool is_usual;        /* The defaults lead to it. */
    Real share;           /* How often play comes to it, once the secret has begun. */
    double worth;
    /* Of the first: the position where the secret begins, as it was explored; and where its turns end. */
    Position origin;
    int32_t end;
} Turn;

/* ---- The game ---- */

typedef struct rulec_strategy Game;

struct rulec_strategy {
    Solver solver; /* First, so that a pointer to it is one to this. */
    Director director;
    Arithmetic inexact;
    Rationals *exact; /* Or NULL. */
    rulec_question question;
    rulec_goal goal;
    rulec_fault fault;
    const CodeFunction *entry;
    rulec_findings findings;

    struct Translator *translator;
    struct Cutter *cutter;
    ARRAY(Stop *) stops;
    States stop_keys;
    Stop *end;
    int32_t denominator; /* Worths are the goal times this. With 0 the goal's word is in the store. */
    bool has_secrets;
    const char *chooser; /* The side that aims high, once it is known. */

    ARRAY(Level) levels;
    Moves onward;
    Position *positions;
    int32_t position_count, position_room, most_positions;
    int32_t *edges, *gains; /* Where each leads, and what it adds to the goal; the latter may be NULL. */
    uint32_t edge_count, edge_room;
    int32_t judged_from; /* If not 0, how many positions it takes to judge a game hopeless. */
    bool has_gains, has_profit, has_loss;

    /* For each position that is solved. */
    Real *worths;
    int32_t *answers; /* Which of its edges is taken. */
    uint32_t *marks;
    struct Search *search;
    int32_t solved_room;
    bool has_stalls; /* Some option may go round for ever. */
    int32_t start;
    Real value; /* Its worth. */

    ARRAY(Matrix) matrices;
    ARRAY(Turn) turns;
    ARRAY(Reply) replies;
    struct Secrets *secrets;

    bool goes_by_laps;
    struct LapSolver *laps;
    struct Watch *watch;
};

static inline Game *game_of(Solver *solver) { return (Game *)solver; }

static inline const CodeSituation *situation_of(const Game *game, const Stop *stop) {
    return code_at(&game->solver, stop->statement->detail);
}

static inline const rulec_type *type_of_code(const Game *game, int32_t expr) {
    return code_type(&game->solver, code_at(&game->solver, expr));
}

static inline Level *level_of(const Game *game, const Position *position) {
    return &game->levels.items[position->level];
}

static inline bool is_choice_level(const Game *game, const Level *level) {
    return level->stop && level->stop->kind == STOP_CHOICE && level == &game->levels.items[level->stop->level];
}

static inline const Offer *offers_of(const Game *game, const Position *choice) {
    return (const Offer *)states_row(&level_of(game, choice)->stage->draw->outcomes, choice->pick);
}

static inline Real edge_gain(const Game *game, uint32_t edge) {
    return game->gains ? real_of(game->exact, game->gains[edge], 1) : (Real){0};
}

static inline Real edge_worth(const Game *game, uint32_t edge) {
    Real worth = game->worths[game->edges[edge]];
    return game->gains ? real_sum(game->exact, worth, edge_gain(game, edge)) : worth;
}

/* Doubles that differ by no more are taken as equal, among worths of this size. Where gains and losses cancel, what
 * rounding leaves is not in proportion to their sum. */
static inline double slack_for(const Game *game, double size) {
    size = size_of_double(size);
    return 2e-14 * (game->has_profit && game->has_loss && size < 10 ? 10 : size);
}

/* A function that gives false, NULL or -1 has failed the solver, unless it says otherwise. */

/* ---- passages.c ---- */

/* Makes the stops, and translates their passages. */
bool cut_passages(Game *game, const void *arguments);
int32_t translate_passage(struct Translator *translator, const CodeStatement *statement, const CodeStatement *next);
/* The stop that has been made for a statement; or NULL, with no failure. */
Stop *stop_at(Game *game, const Stop *caller, const CodeStatement *statement, StopKind kind);

struct Frame;
/* Sets the extras of the choice that follows a situation. */
void translate_extras(struct Translator *translator, const CodeStatement *situation, const CodeStatement *choice,
                      Scalar *extras);
/* Gives that choice the option at this place, from 0. The bounds are those of options that are ints. */
void translate_answer(struct Translator *translator, const Stop *stop, const Value *options, Node *place);
/* The words of all the variables, from the frames of the moment, and then of the extras. */
Arrivals spill_situation(struct Translator *translator, const Stop *stop, const Scalar *extras, const Givens *givens);

/* ---- tallies.c ---- */

/* Sets the columns of each stop, and leaves its passage sliced. */
bool settle_columns(Game *game);

/* ---- explore.c ---- */

bool plan_levels(Game *game);
bool choice_outcomes(Solver *solver, Draw *draw);
/* The position of a situation, which is added if it is new. */
int32_t position_for(Game *game, const Stop *stop, const int32_t *row);
/* Likewise; or -1, with no failure, for one that has not been met. */
int32_t position_known(Game *game, const Stop *stop, const int32_t *row);
int32_t add_position(Game *game, Position position);
/* Gives positions to the rows that have been added to a level. */
bool number_rows(Game *game, Level *level);
bool reserve_edges(Game *game, int64_t more);
bool add_chance(Game *game, Level *level, Real chance);
/* Gives the edges to the positions of a level's rows, from `first` up to `last`. */
bool expand_rows(Game *game, Level *level, int32_t first, int32_t last);
/* Does so for every row that has none, and all that they lead to. */
bool explore_game(Game *game);
void forget_level(Game *game, Level *level, bool frees);

/* ---- components.c ---- */

#define SOLVED UINT32_MAX /* A mark. */

bool reserve_worths(Game *game);
/* Solves a position that has been explored, and all that it leads to. */
bool solve_position(Game *game, int32_t root);
/* The edge that the defaults take. */
int32_t usual_edge(const Game *game, const Position *position);
/* Has the game solved again in exact fractions. */
bool game_needs_fractions(Game *game);

/* ---- matrix.c ---- */

/* Sets the shares of the sides that `sets`, for these worths of its edges, and gives the worth of the game. */
Real solve_matrix(Game *game, Matrix *matrix, const Real *cells, const bool *sets);
/* The worth of the best answer to the shares of the other side, and which that is. A side is 0 for rows, or 1. */
Real best_reply(Game *game, const Matrix *matrix, const Real *cells, int side, int32_t *reply);

/* ---- secrets.c ---- */

/* If a secret begins at this position, makes it lead straight to what follows the answer. */
bool unfold_secret(Game *game, int32_t position);
/* Gives their shares to the turns of the secrets that have been solved since it was last asked. */
void share_out_secrets(Game *game);
/* The Turn that begins at a position; or with `is_inside`, any that is made there. 0 for none. */
int32_t turn_at(Game *game, int32_t position, bool is_inside);
/* The Turn that follows an answer, or 0. */
int32_t turn_after(const Game *game, int32_t turn, int32_t place);

/* ---- laps.c ---- */

/* Before the levels are planned. False, with no failure, if the game does not suit. */
bool find_opening(Game *game);
/* After that. */
void start_laps(Game *game);
/* The solved position of a situation. It lasts until the next. */
int32_t solve_by_laps(Game *game, const Stop *stop, const int32_t *row);
/* The leaf for a row of the main loop's level. */
int32_t leaf_of_lap(Game *game, Level *level, int32_t row);

/* ---- memos.c ---- */

/* `is_own` says of each input whether it comes from the opening. */
void remember_answers(Solver *solver, Graph *graph, const bool *is_own);

/* ---- survey.c ---- */

rulec_choice_site site_of(const Game *game, const Stop *stop, const Offer *offer);
/* The word of a list that holds just one of the options, and so is the same wherever that is offered. */
int32_t option_word(Game *game, const Stop *stop, const Offer *offer);

/* ---- strategy.c ---- */

/* The solved position of a situation. */
int32_t solve_situation(Game *game, const Stop *stop, const int32_t *row);
/* A worth as the mean of the goal. */
double goal_from(const Game *game, double worth);

/* What a chooser has to weigh: at a position, or where a secret is kept, in a Turn. */
typedef struct {
    const Offer *offers;
    int32_t count, position, turn;
} Decision;

Decision decision_at(const Game *game, int32_t position, int32_t turn);
double decision_share(const Game *game, Decision decision, int32_t offer);
double decision_worth(const Game *game, Decision decision, int32_t offer);

/* The option at a place in a list, laid out as the runtime has it. Its data is NULL after a failure. */
rulec_value option_value(Game *game, const Stop *stop, int32_t options, int32_t place);
/* The label of the side that chooses, or NULL. */
const char *side_label(const Game *game, const Stop *stop, int32_t by);

#endif
