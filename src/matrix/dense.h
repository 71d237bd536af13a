/* Tall dense matrices, whose rows are a whole number of vector registers long.
 *
 * Every sum is added in an order that depends on neither the processor nor the number of threads.
 */
#ifndef KL_DENSE_H
#define KL_DENSE_H

#include "matrix/sparse.h"

/* Loops over so many floats get each processor's own vectors. GCC passes a vector type that is
 * too wide for the processor through memory, several times more slowly. */
enum { KL_LANES = 16 };

typedef struct {
    uint32_t rows, columns;
    uint32_t stride; /* the values past `columns` are 0 */
    float *values;
} kl_dense;

/* All zeros. */
kl_dense kl_dense_new(kl_arena *arena, uint32_t rows, uint32_t columns);

/* Zeros the matrix in a new shape, which is no larger than its first. */
void kl_dense_reshape(kl_dense *matrix, uint32_t rows, uint32_t columns);

static inline float *kl_dense_row(const kl_dense *matrix, uint32_t row) {
    return matrix->values + (size_t)row * matrix->stride;
}

KL_INLINE void kl_add_lanes(float *restrict sums, float factor, const float *restrict values) {
#pragma omp simd
    for (int i = 0; i < KL_LANES; i++)
        sums[i] += factor * values[i];
}

KL_INLINE void kl_copy_lanes(float *restrict out, const float *restrict values) {
#pragma omp simd
    for (int i = 0; i < KL_LANES; i++)
        out[i] = values[i];
}

/* The sum of a whole row. */
KL_INLINE float kl_sum_lanes(const float *row, size_t stride) {
    float sums[KL_LANES] = {0};
    for (size_t i = 0; i < stride; i += KL_LANES)
        kl_add_lanes(sums, 1, row + i);
    float quarters[4];
    for (int i = 0; i < 4; i++)
        quarters[i] = (sums[i] + sums[i + 8]) + (sums[i + 4] + sums[i + 12]);
    return (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
}

enum { KL_MOST_LINES = 4 }; /* of KL_LANES floats, that are summed in registers */

KL_INLINE void kl_vector_times_lines(kl_vector vector, const kl_dense *matrix, uint32_t column,
                                     size_t lines, float *out) {
    /* Memory sets the pace here, so the width of AVX2 serves everywhere. */
    typedef float half_line __attribute__((vector_size(KL_LANES / 2 * sizeof(float)), may_alias));
    half_line sums[2 * KL_MOST_LINES] = {0};
    for (uint32_t i = 0; i < vector.size; i++) {
        const half_line *row = (half_line *)(kl_dense_row(matrix, vector.cells[i].index) + column);
        for (size_t j = 0; j < 2 * lines; j++)
            sums[j] += vector.cells[i].value * row[j];
    }
    for (size_t j = 0; j < 2 * lines; j++)
        ((half_line *)(out + column))[j] = sums[j];
}

/* `out` becomes `vector` times `matrix`. */
KL_INLINE void kl_vector_times_dense(kl_vector vector, const kl_dense *matrix, float *out) {
    uint32_t column = 0;
    for (; column + KL_MOST_LINES * KL_LANES <= matrix->stride; column += KL_MOST_LINES * KL_LANES)
        kl_vector_times_lines(vector, matrix, column, KL_MOST_LINES, out);
    if (column + 2 * KL_LANES <= matrix->stride) {
        kl_vector_times_lines(vector, matrix, column, 2, out);
        column += 2 * KL_LANES;
    }
    if (column < matrix->stride)
        kl_vector_times_lines(vector, matrix, column, 1, out);
}

/* `out` has the rows of `left` and the columns of `right`, and is neither of them. */
void kl_sparse_times_dense(const kl_matrix *left, const kl_dense *right, const kl_dense *out,
                           int threads);
void kl_dense_times_dense(const kl_dense *left, const kl_dense *right, const kl_dense *out,
                          int threads);

/* `out` becomes the square matrix of the dot products of the columns. */
void kl_gram(const kl_dense *matrix, const kl_dense *out, int threads);

#endif
