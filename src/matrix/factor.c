#include "matrix/factor.h"

#include <math.h>

#include "base/sort.h"
#include "matrix/eigen.h"

enum { LEAST_SPARE_COLUMNS = 2, LEAST_VALUES_A_THREAD = 1 << 16 };

static void fill_with_signs(const kl_dense *matrix) {
    for (uint32_t row = 0; row < matrix->rows; row++) {
        uint64_t bits = 0;
        for (uint32_t column = 0; column < matrix->columns; column++, bits >>= 1) {
            if (column % 64 == 0)
                bits = kl_mix((uint64_t)(column + 1) << 32 | row);
            kl_dense_row(matrix, row)[column] = (float)(bits & 1) * 2 - 1;
        }
    }
}

KL_VECTORISED static void scale_columns(const kl_dense *matrix, const float *factors) {
    for (uint32_t row = 0; row < matrix->rows; row++)
        for (uint32_t column = 0; column < matrix->columns; column++)
            kl_dense_row(matrix, row)[column] *= factors[column];
}

KL_VECTORISED static void find_extremes(const kl_dense *matrix, float *restrict least,
                                        float *restrict most) {
    for (uint32_t row = 0; row < matrix->rows; row++) {
        for (uint32_t column = 0; column < matrix->columns; column++) {
            least[column] = KL_MIN(least[column], kl_dense_row(matrix, row)[column]);
            most[column] = KL_MAX(most[column], kl_dense_row(matrix, row)[column]);
        }
    }
}

/* by_column still has the singular values as its lengths. */
static void sign_and_normalise(kl_arena *arena, const kl_factors *svd) {
    float *least = KL_ZEROS(arena, float, svd->rank);
    float *factors = KL_ZEROS(arena, float, svd->rank);
    if (arena->failed)
        return;
    find_extremes(&svd->by_column, least, factors);
    for (uint32_t c = 0; c < svd->rank; c++)
        factors[c] = factors[c] >= -least[c] ? 1 : -1;
    scale_columns(&svd->by_row, factors);
    for (uint32_t c = 0; c < svd->rank; c++)
        factors[c] /= svd->weights[c];
    scale_columns(&svd->by_column, factors);
}

/* Rayleigh and Ritz: the best vectors within the span of `basis`, whose image is `image`. */
static kl_factors extract(kl_arena *arena, const kl_dense *basis, const kl_dense *image,
                          kl_factors svd, int threads) {
    static const float LEAST_SHARE_OF_FIRST = 1e-4F;
    uint32_t width = basis->columns;
    kl_dense gram = kl_dense_new(arena, width, width);
    kl_dense vectors = kl_dense_new(arena, width, width);
    float *squares = KL_NEW(arena, float, width);
    if (arena->failed)
        return svd;
    kl_gram(image, &gram, threads);
    kl_eigen(&gram, &vectors);
    for (uint32_t c = 0; c < width; c++)
        squares[c] = kl_dense_row(&gram, c)[c];
    const uint32_t *order = kl_order_descending(arena, squares, width);
    if (!order)
        return svd;
    while (svd.rank < svd.by_row.columns &&
           squares[order[svd.rank]] > LEAST_SHARE_OF_FIRST * squares[order[0]])
        svd.rank++;

    kl_dense mix = kl_dense_new(arena, width, svd.rank);
    kl_dense_reshape(&svd.by_row, basis->rows, svd.rank);
    kl_dense_reshape(&svd.by_column, image->rows, svd.rank);
    if (arena->failed)
        return svd;
    for (uint32_t c = 0; c < svd.rank; c++) {
        svd.weights[c] = sqrtf(squares[order[c]]);
        for (uint32_t i = 0; i < width; i++)
            kl_dense_row(&mix, i)[c] = kl_dense_row(&vectors, order[c])[i];
    }
    kl_dense_times_dense(basis, &mix, &svd.by_row, threads);
    kl_dense_times_dense(image, &mix, &svd.by_column, threads);
    sign_and_normalise(arena, &svd);
    return svd;
}

kl_factors kl_svd(kl_arena *arena, const kl_matrix *matrix, const kl_matrix *turned, uint32_t rank,
                  uint32_t iterations, int threads) {
    uint32_t width =
        (uint32_t)kl_round_up(KL_MIN(rank, matrix->rows) + LEAST_SPARE_COLUMNS, KL_LANES);
    kl_factors svd = {kl_dense_new(arena, matrix->rows, KL_MIN(rank, width)),
                      kl_dense_new(arena, matrix->columns, KL_MIN(rank, width)),
                      KL_NEW(arena, float, rank), 0};
    kl_mark mark = kl_arena_mark(arena);
    kl_dense basis = kl_dense_new(arena, matrix->rows, width);
    kl_dense skewed = kl_dense_new(arena, matrix->rows, width);
    kl_dense image = kl_dense_new(arena, matrix->columns, width);
    kl_dense gram = kl_dense_new(arena, width, width);
    kl_dense mix = kl_dense_new(arena, width, width);
    if (arena->failed)
        return (kl_factors){0};
    fill_with_signs(&image);
    for (uint32_t i = 0; i <= iterations; i++) {
        kl_sparse_times_dense(matrix, &image, &skewed, threads);
        kl_gram(&skewed, &gram, threads);
        kl_orthonormal_mix(&gram, &mix);
        kl_dense_times_dense(&skewed, &mix, &basis, threads);
        kl_sparse_times_dense(turned, &basis, &image, threads);
    }
    svd = extract(arena, &basis, &image, svd, threads);
    kl_arena_release(arena, mark);
    return svd;
}

uint32_t kl_rank_for_share(const kl_factors *svd, const kl_matrix *matrix, double share) {
    double missing = 0;
    for (uint32_t i = 0; i < kl_cell_count(matrix); i++)
        missing += share * share * matrix->cells[i].value * matrix->cells[i].value;
    uint32_t rank = 0;
    for (; rank < svd->rank && missing > 0; rank++)
        missing -= (double)svd->weights[rank] * svd->weights[rank];
    return rank;
}

/* Keeps every entry above zero, where a multiplicative update can still move it, and clear of the
 * subnormal numbers, which are slow. */
static const float FLOOR = 1e-7F;

KL_VECTORISED static void multiply_by_ratio(float *restrict values, const float *wanted,
                                            const float *reached, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        float moved = values[i] * wanted[i] / (reached[i] + FLOOR);
        values[i] = KL_MAX(moved, FLOOR);
    }
}

typedef struct {
    kl_dense wanted, reached, gram;
    int threads;
} workspace;

/* One update of `factor` in: matrix = factor times the transpose of `other`. */
static void update(const kl_matrix *matrix, const kl_dense *factor, const kl_dense *other,
                   const workspace *space) {
    kl_sparse_times_dense(matrix, other, &space->wanted, space->threads);
    kl_gram(other, &space->gram, space->threads);
    kl_dense_times_dense(factor, &space->gram, &space->reached, space->threads);
#pragma omp parallel for num_threads(                                                              \
    kl_threads_for(space->threads, (size_t)factor->rows * factor->stride, LEAST_VALUES_A_THREAD))
    for (uint32_t row = 0; row < factor->rows; row++)
        multiply_by_ratio(kl_dense_row(factor, row), kl_dense_row(&space->wanted, row),
                          kl_dense_row(&space->reached, row), factor->columns);
}

static kl_dense positive_part(kl_arena *arena, const kl_dense *vectors, uint32_t rank) {
    static const float LIFT = 0.1F; /* of a typical entry */
    kl_dense part = kl_dense_new(arena, vectors->rows, rank);
    float lift = LIFT / sqrtf((float)vectors->rows);
    for (uint32_t row = 0; part.values && row < part.rows; row++)
        for (uint32_t c = 0; c < rank; c++)
            kl_dense_row(&part, row)[c] = KL_MAX(kl_dense_row(vectors, row)[c], 0) + lift;
    return part;
}

static void move_lengths_to_weights(const kl_dense *factor, float *weights,
                                    const workspace *space) {
    float *factors = space->wanted.values;
    kl_gram(factor, &space->gram, space->threads);
    for (uint32_t c = 0; c < factor->columns; c++) {
        float length = sqrtf(kl_dense_row(&space->gram, c)[c]);
        weights[c] *= length;
        factors[c] = length > 0 ? 1 / length : 0;
    }
    scale_columns(factor, factors);
}

kl_factors kl_nmf(kl_arena *arena, const kl_matrix *matrix, const kl_matrix *turned,
                  const kl_factors *svd, uint32_t rank, uint32_t iterations, int threads,
                  kl_pulse pulse) {
    kl_factors nmf = {positive_part(arena, &svd->by_row, rank),
                      positive_part(arena, &svd->by_column, rank), KL_NEW(arena, float, rank),
                      rank};
    kl_mark mark = kl_arena_mark(arena);
    uint32_t tallest = KL_MAX(matrix->rows, matrix->columns);
    workspace space = {kl_dense_new(arena, tallest, rank), kl_dense_new(arena, tallest, rank),
                       kl_dense_new(arena, rank, rank), threads};
    if (arena->failed)
        return nmf;
    for (uint32_t i = 0; i < iterations && kl_goes_on(pulse, "refining", (double)i / iterations);
         i++) {
        update(matrix, &nmf.by_row, &nmf.by_column, &space);
        update(turned, &nmf.by_column, &nmf.by_row, &space);
    }
    for (uint32_t c = 0; c < rank; c++)
        nmf.weights[c] = 1;
    move_lengths_to_weights(&nmf.by_row, nmf.weights, &space);
    move_lengths_to_weights(&nmf.by_column, nmf.weights, &space);
    kl_arena_release(arena, mark);
    return nmf;
}
