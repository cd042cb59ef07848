/* matrix.c: solves a matrix game, by the simplex method.
 *
 * With its cells moved to lie from 1 to 2, the low side's mix is y / sum(y), for the y >= 0 with the largest sum that
 * keeps each row at 1 or less. The high side's mix is the dual of that, and the game is worth 1 / sum(y). */
#include "toolkit/solver/best/component.h"

#define LEAST_PIVOT 1e-10
#define LEAST_COST 1e-15
#define LEAST_SHARE 1e-13
#define MOST_GAP 1e-11 /* Between what the two mixes guarantee, as a share of the cells. */

/* A row and column longer than the game. The last column holds the bounds, and the last row the costs. */
typedef struct {
    Rationals *exact;
    int32_t rows, columns;
    Real *cells;
    /* What each row and then each column stands for: a row of the game, or a column's index after all of those. */
    int32_t *labels;
} Tableau;

static Real cell_for(const Matrix *matrix, const Real *cells, int side, int32_t own, int32_t other) {
    int32_t row = side == HIGH_SIDE ? own : other, column = side == HIGH_SIDE ? other : own;
    return cells[(size_t)row * (size_t)matrix->counts[LOW_SIDE] + (size_t)column];
}

static bool is_better_for(Game *game, int side, Real a, Real b, double slack) {
    return real_exceeds(game->exact, side == HIGH_SIDE ? a : b, side == HIGH_SIDE ? b : a, slack);
}

Real best_reply(Game *game, const Matrix *matrix, const Real *cells, int side, int32_t *reply) {
    Real best = {0};
    for (int32_t own = 0; own < matrix->counts[side]; own++) {
        Real worth = {0};
        for (int32_t other = 0; other < matrix->counts[1 - side]; other++) {
            worth = real_add_product(game->exact, worth, matrix->shares[1 - side][other],
                                     cell_for(matrix, cells, side, own, other));
        }
        if (own > 0 && !is_better_for(game, side, worth, best, 0)) continue;
        best = worth;
        *reply = own;
    }
    return best;
}

/* ---- Pure play ---- */

/* The worst that an option can come to. */
static Real guarantee_of(Game *game, const Matrix *matrix, const Real *cells, int side, int32_t own) {
    Real worst = cell_for(matrix, cells, side, own, 0);
    for (int32_t other = 1; other < matrix->counts[1 - side]; other++) {
        Real cell = cell_for(matrix, cells, side, own, other);
        if (is_better_for(game, side, worst, cell, 0)) worst = cell;
    }
    return worst;
}

static Real best_guarantee(Game *game, const Matrix *matrix, const Real *cells, int side) {
    Real best = guarantee_of(game, matrix, cells, side, 0);
    for (int32_t own = 1; own < matrix->counts[side]; own++) {
        Real guarantee = guarantee_of(game, matrix, cells, side, own);
        if (is_better_for(game, side, guarantee, best, 0)) best = guarantee;
    }
    return best;
}

/* Where one option is as good as any mix, that is taken: the default, or else the first. */
static void prefer_pure_play(Game *game, Matrix *matrix, const Real *cells, int side, Real worth, double slack) {
    for (int32_t next = -1; next < matrix->counts[side]; next++) {
        int32_t own = next < 0 ? matrix->usual[side] : next;
        if (is_better_for(game, side, worth, guarantee_of(game, matrix, cells, side, own), slack)) continue;
        for (int32_t i = 0; i < matrix->counts[side]; i++) matrix->shares[side][i] = real_of(game->exact, i == own, 1);
        return;
    }
}

/* ---- The simplex method ---- */

static Real *tableau_at(const Tableau *tableau, int32_t row, int32_t column) {
    return tableau->cells + (size_t)row * (size_t)(tableau->columns + 1) + (size_t)column;
}

/* The one of lowest cost; or by Bland's rule, which cannot go round in circles, the first that has one. -1 if none. */
static int32_t entering_column(const Tableau *tableau, bool is_careful) {
    const Real *costs = tableau_at(tableau, tableau->rows, 0);
    const int32_t *labels = tableau->labels + tableau->rows;
    int32_t found = -1;
    for (int32_t column = 0; column < tableau->columns; column++) {
        if (!real_exceeds(tableau->exact, (Real){0}, costs[column], LEAST_COST)) continue;
        if (found < 0 || (is_careful ? labels[column] < labels[found]
                                     : real_exceeds(tableau->exact, costs[found], costs[column], 0)))
            found = column;
    }
    return found;
}

static int32_t leaving_row(const Tableau *tableau, int32_t column) {
    Rationals *exact = tableau->exact;
    int32_t found = -1;
    Real tightest = {0};
    for (int32_t row = 0; row < tableau->rows; row++) {
        if (!real_exceeds(exact, *tableau_at(tableau, row, column), (Real){0}, LEAST_PIVOT)) continue;
        Real room =
            real_quotient(exact, *tableau_at(tableau, row, tableau->columns), *tableau_at(tableau, row, column));
        bool is_tighter = found < 0 || real_exceeds(exact, tightest, room, 0);
        if (!is_tighter && (real_exceeds(exact, room, tightest, 0) || tableau->labels[row] > tableau->labels[found]))
            continue;
        found = row;
        tightest = room;
    }
    return found;
}

static void pivot_at(Tableau *tableau, int32_t row, int32_t column) {
    Rationals *exact = tableau->exact;
    Real *own = tableau_at(tableau, row, 0), pivot = own[column];
    own[column] = real_of(exact, 1, 1);
    for (int32_t i = 0; i <= tableau->columns; i++) own[i] = real_quotient(exact, own[i], pivot);
    for (int32_t other = 0; other <= tableau->rows; other++) {
        Real *cells = tableau_at(tableau, other, 0), factor = real_difference(exact, (Real){0}, cells[column]);
        if (other == row || real_is_zero(exact, factor)) continue;
        cells[column] = (Real){0};
        for (int32_t i = 0; i <= tableau->columns; i++) cells[i] = real_add_product(exact, cells[i], factor, own[i]);
    }
    int32_t label = tableau->labels[row];
    tableau->labels[row] = tableau->labels[tableau->rows + column];
    tableau->labels[tableau->rows + column] = label;
}

static void read_shares(const Tableau *tableau, Matrix *mixed) {
    Rationals *exact = tableau->exact;
    for (int32_t i = 0; i < tableau->rows + tableau->columns; i++) {
        bool is_row = i < tableau->rows;
        int32_t label = tableau->labels[i];
        Real share =
            is_row ? *tableau_at(tableau, i, tableau->columns) : *tableau_at(tableau, tableau->rows, i - tableau->rows);
        if (is_row == (label < tableau->rows) || !real_exceeds(exact, share, (Real){0}, LEAST_SHARE)) share = (Real){0};
        *(label < tableau->rows ? &mixed->shares[HIGH_SIDE][label] : &mixed->shares[LOW_SIDE][label - tableau->rows]) =
            share;
    }
    for (int side = HIGH_SIDE; side <= LOW_SIDE; side++) {
        Real total = {0}, *shares = mixed->shares[side];
        for (int32_t i = 0; i < mixed->counts[side]; i++) total = real_sum(exact, total, shares[i]);
        for (int32_t i = 0; i < mixed->counts[side]; i++) shares[i] = real_quotient(exact, shares[i], total);
    }
}

static void find_mixes(Game *game, Matrix *mixed, const Real *cells, Real lowest, Real span) {
    Solver *solver = &game->solver;
    Rationals *exact = game->exact;
    Tableau tableau = {exact, mixed->counts[HIGH_SIDE], mixed->counts[LOW_SIDE], NULL, NULL};
    uint64_t size = (uint64_t)(tableau.rows + 1) * (uint64_t)(tableau.columns + 1);
    int32_t lines = tableau.rows + tableau.columns;
    tableau.cells = solver_zeroed(solver, size, sizeof *tableau.cells);
    tableau.labels = solver_zeroed(solver, (uint64_t)lines, sizeof *tableau.labels);
    Real one = real_of(exact, 1, 1);
    for (int32_t i = 0; i < lines && !solver->failed; i++) {
        tableau.labels[i] = i;
        if (i >= tableau.rows) *tableau_at(&tableau, tableau.rows, i - tableau.rows) = real_of(exact, -1, 1);
        for (int32_t column = 0; i < tableau.rows && column <= tableau.columns; column++) {
            Real cell = column < tableau.columns ? cell_for(mixed, cells, HIGH_SIDE, i, column) : lowest;
            *tableau_at(&tableau, i, column) =
                real_sum(exact, one, real_quotient(exact, real_difference(exact, cell, lowest), span));
        }
    }
    for (int32_t pivots = 0; solver_spend(solver, size) && (exact || pivots < 200 * lines); pivots++) {
        int32_t column = entering_column(&tableau, pivots > 10 * lines);
        int32_t row = column < 0 ? -1 : leaving_row(&tableau, column);
        if (row < 0) break;
        pivot_at(&tableau, row, column);
    }
    if (!solver->failed) read_shares(&tableau, mixed);
    solver_release(solver, tableau.cells);
    solver_release(solver, tableau.labels);
}

/* In doubles the mixes are held against each other, so that their worth is proved whatever the pivots did. */
Real solve_matrix(Game *game, Matrix *matrix, const Real *cells, const bool *sets) {
    Rationals *exact = game->exact;
    Real lowest = cells[0], highest = cells[0];
    for (int32_t i = 1; i < matrix->counts[HIGH_SIDE] * matrix->counts[LOW_SIDE]; i++) {
        if (real_exceeds(exact, lowest, cells[i], 0)) lowest = cells[i];
        if (real_exceeds(exact, cells[i], highest, 0)) highest = cells[i];
    }
    double size = exact ? 0 : size_of_double(lowest.rough) + size_of_double(highest.rough),
           slack = slack_for(game, size / 2);
    Matrix mixed = *matrix;
    mixed.shares[HIGH_SIDE] = solver_zeroed(
        &game->solver, (uint64_t)mixed.counts[HIGH_SIDE] + (uint64_t)mixed.counts[LOW_SIDE], sizeof(Real));
    if (!mixed.shares[HIGH_SIDE]) return lowest;
    mixed.shares[LOW_SIDE] = mixed.shares[HIGH_SIDE] + mixed.counts[HIGH_SIDE];

    Real worth = best_guarantee(game, matrix, cells, HIGH_SIDE);
    if (real_exceeds(exact, best_guarantee(game, matrix, cells, LOW_SIDE), worth, slack)) {
        int32_t reply = 0;
        find_mixes(game, &mixed, cells, lowest, real_difference(exact, highest, lowest));
        worth = best_reply(game, &mixed, cells, LOW_SIDE, &reply);
        if (!exact && !(best_reply(game, &mixed, cells, HIGH_SIDE, &reply).rough - worth.rough <= MOST_GAP * size))
            game_needs_fractions(game);
    }
    for (int side = HIGH_SIDE; side <= LOW_SIDE && !game->solver.failed; side++) {
        if (!sets[side]) continue;
        prefer_pure_play(game, &mixed, cells, side, worth, slack);
        for (int32_t i = 0; i < mixed.counts[side]; i++)
            matrix->shares[side][i] = real_kept(exact, mixed.shares[side][i]);
    }
    solver_release(&game->solver, mixed.shares[HIGH_SIDE]);
    return worth;
}
