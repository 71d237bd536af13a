#include <math.h>

#include "base/sort.h"
#include "cluster/auto/auto.h"
#include "cluster/linkage.h"
#include "matrix/dense.h"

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
 * vectors themselves are never needed. Returns the mean cosine. */
static float find_cosines(kl_arena *arena, const kl_space *space, const kl_dense *cosines) {
    uint32_t rows = space->matrix.rows;
    kl_matrix turned = kl_transpose(arena, &space->matrix);
    kl_dense half = kl_dense_new(arena, rows, rows);
    float *scales = KL_ZEROS(arena, float, 2 * (size_t)rows);
    if (arena->failed)
        return 0;
    for (uint32_t row = 0; row < rows; row++) {
        kl_add_product(kl_dense_row(cosines, row), kl_row(&space->matrix, row), &turned);
        kl_dense_row(cosines, row)[row] = 0.6F;
    }
    kl_sparse_times_dense(&space->blend, cosines, &half, 1);
    transpose_in_place(&half);
    kl_sparse_times_dense(&space->blend, &half, cosines, 1);
    return scale_to_cosines(cosines, scales);
}

static void copy_row(const void *source, uint32_t leaf, float *row) {
    const kl_dense *cosines = source;
    for (uint32_t other = 0; other < cosines->columns; other++)
        row[other] = kl_dense_row(cosines, leaf)[other];
}

/* Keeps the `most` largest parts of two rows or more. */
static void keep_largest(kl_arena *arena, kl_partition *partition, uint32_t rows, uint32_t most) {
    float *sizes = KL_ZEROS(arena, float, partition->parts);
    uint32_t *renumbered = KL_NEW(arena, uint32_t, partition->parts);
    for (uint32_t row = 0; !arena->failed && row < rows; row++)
        sizes[partition->part_of[row]]++;
    const uint32_t *order = kl_order_descending(arena, sizes, partition->parts);
    if (arena->failed)
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < partition->parts; i++)
        renumbered[order[i]] = sizes[order[i]] > 1 && kept < most ? kept++ : KL_NONE;
    for (uint32_t row = 0; row < rows; row++)
        partition->part_of[row] = renumbered[partition->part_of[row]];
    partition->parts = kept;
}

kl_partition kl_topics_by_linking(const kl_job *job, const kl_space *space) {
    kl_arena *arena = job->arena;
    uint32_t rows = space->matrix.rows;
    kl_partition partition = {.part_of = KL_NEW(arena, uint32_t, rows)};
    kl_mark mark = kl_arena_mark(arena);
    kl_dense cosines = kl_dense_new(arena, rows, rows);
    float mean = find_cosines(arena, space, &cosines);
    const kl_join *joins =
        arena->failed ? NULL : kl_link(arena, rows, KL_AVERAGE_LINK, copy_row, &cosines);
    if (!joins)
        return partition;
    uint32_t count = kl_joins_reaching(joins, rows, 0.16F + 0.3F * mean);
    partition.parts = kl_cut(arena, joins, rows, count, partition.part_of);
    keep_largest(arena, &partition, rows, job->wanted ? job->wanted : rows);
    kl_arena_release(arena, mark);
    return partition;
}
