/* A short text shares few words with others on its topic, so each row borrows the words of its
 * nearest neighbours before rows are compared. */
#include <math.h>

#include "base/forest.h"
#include "cluster/auto/auto.h"
#include "cluster/linkage.h"
#include "matrix/dense.h"
#include "matrix/neighbours.h"

static const float BORROWED = 1.5F; /* from a neighbour, times its cosine */
static const float ONE_SIDED = 0.6F;

/* Two groups join above this cosine, which rises where all rows are alike. */
static const float LEAST_COSINE = 0.165F;
static const float SHARE_OF_MEAN = 0.4F;

static bool lists(kl_vector neighbours, uint32_t row) {
    bool found = false;
    for (uint32_t i = 0; i < neighbours.size; i++)
        found |= neighbours.cells[i].index == row;
    return found;
}

/* A neighbour that does not list the row in return is a hub or a last resort, and gives less. */
static kl_matrix blend_of(const kl_job *job, const kl_matrix *graph) {
    kl_matrix blend =
        kl_matrix_new(job->arena, graph->rows, graph->rows,
                      job->arena->failed ? 0 : (size_t)kl_cell_count(graph) + graph->rows);
    for (uint32_t row = 0; !job->arena->failed && row < graph->rows; row++) {
        kl_vector near = kl_row(graph, row);
        kl_cell *cells = kl_matrix_next_row(&blend);
        for (uint32_t i = 0; i < near.size; i++) {
            bool mutual = lists(kl_row(graph, near.cells[i].index), row);
            cells[i] = (kl_cell){near.cells[i].index,
                                 near.cells[i].value * BORROWED * (mutual ? 1 : ONE_SIDED)};
        }
        cells[near.size] = (kl_cell){row, 1};
        kl_matrix_end_row(&blend, near.size + 1);
    }
    return blend;
}

static void transpose_in_place(const kl_dense *square) {
    for (uint32_t i = 0; i < square->rows; i++) {
        for (uint32_t j = 0; j < i; j++) {
            float value = kl_dense_row(square, i)[j];
            kl_dense_row(square, i)[j] = kl_dense_row(square, j)[i];
            kl_dense_row(square, j)[i] = value;
        }
    }
}

KL_VECTORISED static float scale_to_cosines(const kl_dense *dots, float *scales) {
    for (uint32_t row = 0; row < dots->rows; row++)
        scales[row] = 1 / sqrtf(kl_dense_row(dots, row)[row]);
    float *sums = scales + dots->rows;
    for (uint32_t row = 0; row < dots->rows; row++) {
        float *restrict values = kl_dense_row(dots, row);
        for (uint32_t other = 0; other < dots->rows; other++) {
            values[other] *= scales[row] * scales[other];
            sums[other] += values[other];
        }
    }
    double total = 0;
    for (uint32_t row = 0; row < dots->rows; row++)
        total += sums[row] - 1;
    return dots->rows > 1 ? (float)(total / dots->rows / (dots->rows - 1)) : 0;
}

/* With B the blend and X the matrix, the smoothed vectors' dot products are B (X X') B', and the
 * vectors themselves are never needed. Fills `dots` with X X' and returns the mean cosine. */
static float find_cosines(const kl_job *job, const kl_matrix *matrix, const kl_dense *dots,
                          const kl_dense *cosines) {
    kl_arena *arena = job->arena;
    kl_matrix graph = kl_neighbours(matrix, (uint32_t)job->settings->automatic.neighbours,
                                    (kl_crew){arena, 1, NULL});
    kl_matrix blend = blend_of(job, &graph);
    uint32_t rows = matrix->rows;
    kl_matrix turned = kl_transpose(arena, matrix);
    kl_dense half = kl_dense_new(arena, rows, rows);
    float *scales = KL_ZEROS(arena, float, 2 * (size_t)rows);
    if (arena->failed)
        return 0;
    for (uint32_t row = 0; row < rows; row++) {
        kl_add_product(kl_dense_row(dots, row), kl_row(matrix, row), &turned);
        kl_dense_row(dots, row)[row] = 1; /* with the words that no other row has */
    }
    kl_sparse_times_dense(&blend, dots, &half, 1);
    transpose_in_place(&half);
    kl_sparse_times_dense(&blend, &half, cosines, 1);
    return scale_to_cosines(cosines, scales);
}

static void copy_row(const void *source, uint32_t leaf, float *row) {
    const kl_dense *cosines = source;
    for (uint32_t other = 0; other < cosines->columns; other++)
        row[other] = kl_dense_row(cosines, leaf)[other];
}

/* A chain of rows, and the sum of their dot products with each other. */
typedef struct {
    uint32_t first, last, size;
    float inside;
} group;

static float sum_between(const kl_dense *dots, const uint32_t *next, group a, group b) {
    float sum = 0;
    for (uint32_t i = a.first; i != KL_NONE; i = next[i])
        for (uint32_t j = b.first; j != KL_NONE; j = next[j])
            sum += kl_dense_row(dots, i)[j];
    return sum;
}

/* One row about two topics lends each the other's words. Groups that hold together by their own
 * words must be close by their own words too. */
static bool only_bridged(group a, group b, float between) {
    static const float TIGHT = 0.33F;
    static const float LEAST_SHARE = 0.3F;
    if (a.size < 2 || b.size < 2)
        return false;
    float looser = fminf(2 * a.inside / (float)(a.size * (a.size - 1)),
                         2 * b.inside / (float)(b.size * (b.size - 1)));
    return looser > TIGHT && between / (float)(a.size * b.size) < LEAST_SHARE * looser;
}

/* Makes the first `count` joins. Where one is refused, the larger side goes on in its place. */
static uint32_t make_joins(kl_arena *arena, const kl_dense *dots, const kl_join *joins,
                           uint32_t count, uint32_t *part_of) {
    uint32_t rows = dots->rows;
    group *nodes = KL_NEW(arena, group, rows + count);
    uint32_t *next = KL_NEW(arena, uint32_t, rows);
    uint32_t *parents = kl_sequence(arena, rows);
    if (arena->failed)
        return 0;
    for (uint32_t row = 0; row < rows; row++) {
        nodes[row] = (group){row, row, 1, 0};
        next[row] = KL_NONE;
    }
    for (uint32_t i = 0; i < count; i++) {
        group a = nodes[joins[i].left];
        group b = nodes[joins[i].right];
        float between = sum_between(dots, next, a, b);
        if (only_bridged(a, b, between)) {
            nodes[rows + i] = a.size >= b.size ? a : b;
            continue;
        }
        next[a.last] = b.first;
        nodes[rows + i] = (group){a.first, b.last, a.size + b.size, a.inside + b.inside + between};
        kl_unite(parents, a.first, b.first);
    }
    return kl_number_sets(parents, rows, part_of);
}

kl_partition kl_topics_by_linking(const kl_job *job, const kl_matrix *matrix) {
    kl_arena *arena = job->arena;
    uint32_t rows = matrix->rows;
    kl_partition partition = {.part_of = KL_NEW(arena, uint32_t, rows)};
    kl_mark mark = kl_arena_mark(arena);
    kl_dense dots = kl_dense_new(arena, rows, rows);
    kl_dense cosines = kl_dense_new(arena, rows, rows);
    float mean = find_cosines(job, matrix, &dots, &cosines);
    const kl_join *joins =
        arena->failed ? NULL : kl_link(arena, rows, KL_AVERAGE_LINK, copy_row, &cosines);
    if (!joins)
        return partition;
    float least =
        (LEAST_COSINE + SHARE_OF_MEAN * mean) * sqrtf((float)job->settings->automatic.resolution);
    partition.parts =
        make_joins(arena, &dots, joins, kl_joins_reaching(joins, rows, least), partition.part_of);
    kl_arena_release(arena, mark);
    return partition;
}
