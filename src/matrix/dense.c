#include "matrix/dense.h"

#include "base/sort.h"

enum { ROWS_A_TASK = 128, LEAST_PRODUCTS_A_THREAD = 1 << 20, TOGETHER = 4, SUMMED_ROWS = 256 };

static uint32_t stride_for(uint32_t columns) {
    return (uint32_t)kl_round_up(KL_MAX(columns, 1), KL_LANES);
}

kl_dense kl_dense_new(kl_arena *arena, uint32_t rows, uint32_t columns) {
    uint32_t stride = stride_for(columns);
    return (kl_dense){rows, columns, stride,
                      KL_ZEROS(arena, float, (size_t)KL_MAX(rows, 1) * stride)};
}

void kl_dense_reshape(kl_dense *matrix, uint32_t rows, uint32_t columns) {
    *matrix = (kl_dense){rows, columns, stride_for(columns), matrix->values};
    memset(matrix->values, 0, (size_t)rows * matrix->stride * sizeof(float));
}

KL_VECTORISED static void sparse_rows(const kl_matrix *left, const kl_dense *right,
                                      const kl_dense *out, uint32_t first) {
    for (uint32_t row = first; row < KL_MIN(first + ROWS_A_TASK, left->rows); row++)
        kl_vector_times_dense(kl_row(left, row), right, kl_dense_row(out, row));
}

void kl_sparse_times_dense(const kl_matrix *left, const kl_dense *right, const kl_dense *out,
                           int threads) {
#pragma omp parallel for schedule(dynamic) num_threads(                                            \
    kl_threads_for(threads, (size_t)kl_cell_count(left) * right->stride, LEAST_PRODUCTS_A_THREAD))
    for (uint32_t first = 0; first < left->rows; first += ROWS_A_TASK)
        sparse_rows(left, right, out, first);
}

/* Four rows at a time keep the adders busy; past the end, the last row is done again. */
KL_VECTORISED static void dense_rows(const kl_dense *left, const kl_dense *right,
                                     const kl_dense *out, uint32_t first) {
    uint32_t last = KL_MIN(first + ROWS_A_TASK, left->rows) - 1;
    for (uint32_t row = first; row <= last; row += TOGETHER) {
        const float *factors[TOGETHER];
        for (uint32_t r = 0; r < TOGETHER; r++)
            factors[r] = kl_dense_row(left, KL_MIN(row + r, last));
        for (uint32_t column = 0; column < right->stride; column += KL_LANES) {
            float sums[TOGETHER][KL_LANES] = {0};
            for (uint32_t i = 0; i < left->columns; i++)
                for (uint32_t r = 0; r < TOGETHER; r++)
                    kl_add_lanes(sums[r], factors[r][i], kl_dense_row(right, i) + column);
            for (uint32_t r = 0; r < TOGETHER; r++)
                kl_copy_lanes(kl_dense_row(out, KL_MIN(row + r, last)) + column, sums[r]);
        }
    }
}

void kl_dense_times_dense(const kl_dense *left, const kl_dense *right, const kl_dense *out,
                          int threads) {
#pragma omp parallel for num_threads(kl_threads_for(                                               \
    threads, (size_t)left->rows * left->columns * right->stride, LEAST_PRODUCTS_A_THREAD))
    for (uint32_t first = 0; first < left->rows; first += ROWS_A_TASK)
        dense_rows(left, right, out, first);
}

/* Adds some rows' share to the rows of `out` from `first` on, which are TOGETHER at most. */
KL_VECTORISED static void gram_rows(const kl_dense *matrix, const kl_dense *out, uint32_t first,
                                    uint32_t from) {
    uint32_t to = KL_MIN(from + SUMMED_ROWS, matrix->rows);
    for (uint32_t column = first / KL_LANES * KL_LANES; column < out->stride; column += KL_LANES) {
        float sums[TOGETHER][KL_LANES] = {0};
        for (uint32_t row = from; row < to; row++) {
            const float *values = kl_dense_row(matrix, row);
            for (uint32_t r = 0; r < TOGETHER; r++)
                kl_add_lanes(sums[r], values[first + r], values + column);
        }
        for (uint32_t r = 0; r < TOGETHER && first + r < out->rows; r++)
            kl_add_lanes(kl_dense_row(out, first + r) + column, 1, sums[r]);
    }
}

void kl_gram(const kl_dense *matrix, const kl_dense *out, int threads) {
    memset(out->values, 0, (size_t)out->rows * out->stride * sizeof(float));
#pragma omp parallel num_threads(                                                                  \
    kl_threads_for(threads, (size_t)matrix->rows * matrix->columns * matrix->stride / 2,           \
                   LEAST_PRODUCTS_A_THREAD))
    for (uint32_t from = 0; from < matrix->rows; from += SUMMED_ROWS) {
        /* A static schedule gives a thread the same rows of `out` each time. */
#pragma omp for schedule(static, 1) nowait
        for (uint32_t first = 0; first < out->rows; first += TOGETHER)
            gram_rows(matrix, out, first, from);
    }
    for (uint32_t row = 0; row < out->rows; row++)
        for (uint32_t column = 0; column < row; column++)
            kl_dense_row(out, row)[column] = kl_dense_row(out, column)[row];
}
