/* Rows move one at a time, and each move changes the sums at once. */
#include "cluster/spherical.h"

#include <math.h>
#include <omp.h>
#include <stdatomic.h>

#include "base/forest.h"
#include "cluster/hartigan.h"

enum { PASSES_BEFORE_MERGING = 4, LEAST_CELLS_FOR_THREADS = 20000, MOST_SPARE_PARTS = 128 };

typedef struct {
    const kl_matrix *matrix;
    uint32_t *part_of;
    kl_dense sums;  /* by column and part */
    kl_dense lanes; /* for kl_best_part() */
    double *squares;
    uint32_t *sizes;
    kl_dense gram; /* for merging */
    uint32_t *parents;
} state;

static state new_state(kl_arena *arena, const kl_matrix *matrix, uint32_t parts) {
    return (state){matrix,
                   KL_NEW(arena, uint32_t, matrix->rows),
                   kl_dense_new(arena, matrix->columns, parts),
                   kl_dense_new(arena, KL_LANE_ROWS, parts),
                   KL_ZEROS(arena, double, parts),
                   KL_ZEROS(arena, uint32_t, parts),
                   kl_dense_new(arena, parts, parts),
                   KL_NEW(arena, uint32_t, parts)};
}

/* Adds the row to a part, or with sign -1 takes it out. `dot` is with the part's sum before. */
KL_INLINE void shift(const state *at, kl_vector row, uint32_t part, int sign, float dot) {
    for (uint32_t i = 0; i < row.size; i++)
        kl_dense_row(&at->sums, row.cells[i].index)[part] += (float)sign * row.cells[i].value;
    at->sizes[part] += (uint32_t)sign;
    at->squares[part] = fmax(at->squares[part] + 2.0 * sign * dot + 1, 0);
    kl_dense_row(&at->lanes, KL_LENGTHS)[part] = (float)sqrt(at->squares[part]);
}

/* Visits the rows from `first` on, going round, and returns how many moved. */
KL_VECTORISED static uint32_t pass(const state *at, uint32_t first) {
    float *dots = kl_dense_row(&at->lanes, KL_DOTS);
    uint32_t rows = at->matrix->rows;
    uint32_t moves = 0;
    for (uint32_t i = 0; i < rows; i++) {
        uint32_t row = first + i < rows ? first + i : first + i - rows;
        kl_vector vector = kl_row(at->matrix, row);
        uint32_t own = at->part_of[row];
        if (!vector.size || (own != KL_NONE && at->sizes[own] == 1))
            continue;
        kl_vector_times_dense(vector, &at->sums, dots);
        uint32_t best = kl_best_part(&at->lanes, own);
        if (best == own)
            continue;
        if (own != KL_NONE)
            shift(at, vector, own, -1, dots[own]);
        shift(at, vector, best, 1, dots[best]);
        at->part_of[row] = best;
        moves++;
    }
    return moves;
}

/* Makes the sums those of `part_of`, which names `parts` parts: no more than the state was made
 * for. */
static void load(state *at, uint32_t parts) {
    kl_dense_reshape(&at->sums, at->sums.rows, parts);
    kl_dense_reshape(&at->lanes, KL_LANE_ROWS, parts);
    memset(at->squares, 0, parts * sizeof *at->squares);
    memset(at->sizes, 0, parts * sizeof *at->sizes);
    for (uint32_t row = 0; row < at->matrix->rows; row++) {
        uint32_t part = at->part_of[row];
        kl_vector vector = kl_row(at->matrix, row);
        if (part == KL_NONE || !vector.size)
            continue;
        float dot = 0;
        for (uint32_t i = 0; i < vector.size; i++)
            dot += vector.cells[i].value * kl_dense_row(&at->sums, vector.cells[i].index)[part];
        shift(at, vector, part, 1, dot);
    }
}

static double converge(const state *at, uint32_t first, uint32_t passes) {
    for (uint32_t done = 0; done < passes; done++)
        if (pass(at, first) <= at->matrix->rows / KL_ROWS_FOR_ONE_MOVE)
            break;
    double objective = 0;
    for (uint32_t part = 0; part < at->sums.columns; part++)
        objective += sqrt(at->squares[part]);
    return objective;
}

/* Of the parts that are not merged yet, the pair whose merging shortens the sums least. */
static void cheapest_pair(const kl_dense *gram, const uint32_t *parents, uint32_t pair[2]) {
    float least = INFINITY;
    for (uint32_t a = 0; a < gram->rows; a++) {
        const float *dots = kl_dense_row(gram, a);
        for (uint32_t b = a + 1; parents[a] == a && b < gram->rows; b++) {
            float other = kl_dense_row(gram, b)[b];
            float loss = parents[b] != b
                             ? INFINITY
                             : sqrtf(dots[a]) + sqrtf(other) - sqrtf(dots[a] + other + 2 * dots[b]);
            if (loss < least) {
                least = loss;
                pair[0] = a;
                pair[1] = b;
            }
        }
    }
}

static void merge_down(state *at, uint32_t parts) {
    const kl_dense *gram = &at->gram;
    kl_gram(&at->sums, gram, 1);
    for (uint32_t part = 0; part < gram->rows; part++)
        at->parents[part] = part;
    for (uint32_t left = gram->rows; left > parts; left--) {
        uint32_t pair[2] = {0};
        cheapest_pair(gram, at->parents, pair);
        at->parents[pair[1]] = pair[0];
        for (uint32_t i = 0; i < gram->rows; i++)
            kl_dense_row(gram, pair[0])[i] += kl_dense_row(gram, pair[1])[i];
        for (uint32_t i = 0; i < gram->rows; i++)
            kl_dense_row(gram, i)[pair[0]] += kl_dense_row(gram, i)[pair[1]];
    }
    uint32_t *renumbered = at->sizes;
    kl_number_sets(at->parents, gram->rows, renumbered);
    for (uint32_t row = 0; row < at->matrix->rows; row++)
        at->part_of[row] = at->part_of[row] == KL_NONE ? KL_NONE : renumbered[at->part_of[row]];
    load(at, parts);
}

/* Grows `seeds` parts from random rows, then merges them down. With more seeds than topics, each
 * topic gets one, which no number of moves could make up for. */
static double run_once(state *at, uint32_t seeds, uint32_t parts, uint32_t restart,
                       uint32_t passes) {
    uint32_t rows = at->matrix->rows;
    uint64_t random = (uint64_t)restart << 32;
    uint32_t row = kl_random(&random, rows);
    memset(at->part_of, 0xFF, rows * sizeof *at->part_of);
    for (uint32_t part = 0; part < seeds; row = (row + 1) % rows)
        if (kl_row(at->matrix, row).size)
            at->part_of[row] = part++;
    load(at, seeds);
    if (seeds > parts) {
        converge(at, row, KL_MIN(passes, PASSES_BEFORE_MERGING));
        merge_down(at, parts);
    }
    return converge(at, row, passes);
}

/* Each rank has tried its share of the restarts. `winner` is the best of this rank's. */
static void keep_best_of_team(kl_team *team, kl_arena *arena, kl_partition *best, uint32_t winner,
                              uint32_t rows) {
    int64_t own = 0; /* the bits of a positive double are in its order */
    memcpy(&own, &best->objective, sizeof own);
    own = winner == KL_NONE ? 0 : own;
    int64_t most = -kl_team_least(team, arena, -own);
    memcpy(&best->objective, &most, sizeof most);
    if (kl_team_least(team, arena, own == most ? winner : KL_NONE) != winner)
        memset(best->part_of, 0, rows * sizeof *best->part_of);
    kl_combine(team, arena, KL_OR, best->part_of, rows * sizeof *best->part_of);
}

kl_partition kl_spherical(kl_arena *arena, const kl_matrix *matrix, uint32_t parts,
                          kl_effort effort) {
    uint32_t filled = 0;
    for (uint32_t row = 0; !arena->failed && row < matrix->rows; row++)
        filled += kl_row(matrix, row).size > 0;
    kl_partition best = {KL_NEW(arena, uint32_t, matrix->rows), KL_MIN(parts, filled), -1};
    kl_mark mark = kl_arena_mark(arena);
    int threads = !arena->failed && kl_cell_count(matrix) > LEAST_CELLS_FOR_THREADS
                      ? KL_MIN(effort.threads, (int)effort.restarts)
                      : 1;
    uint32_t seeds = KL_MIN(filled, parts > MOST_SPARE_PARTS ? parts : parts + parts / 2 + 2);
    state *states = KL_NEW(arena, state, (size_t)threads);
    for (int i = 0; states && i < threads; i++)
        states[i] = new_state(arena, matrix, seeds);
    if (arena->failed || !filled) {
        for (uint32_t row = 0; !arena->failed && row < matrix->rows; row++)
            best.part_of[row] = KL_NONE;
        return best;
    }
    uint32_t winner = KL_NONE;
    atomic_bool cancelled = false;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (uint32_t restart = (uint32_t)kl_own_rank(effort.team); restart < effort.restarts;
         restart += (uint32_t)kl_ranks(effort.team)) {
        if (restart && !omp_get_thread_num() &&
            !kl_goes_on(effort.pulse, "grouping", (double)restart / effort.restarts))
            cancelled = true;
        if (restart && cancelled)
            continue;
        state *at = &states[omp_get_thread_num()];
        double objective = run_once(at, seeds, best.parts, restart, effort.passes);
#pragma omp critical(kl_spherical)
        if (objective > best.objective || (objective == best.objective && restart < winner)) {
            best.objective = objective;
            winner = restart;
            memcpy(best.part_of, at->part_of, matrix->rows * sizeof *best.part_of);
        }
    }
    kl_arena_release(arena, mark);
    if (effort.team)
        keep_best_of_team(effort.team, arena, &best, winner, matrix->rows);
    return best;
}
