/* Tall dense matrices, whose rows are a whole number of cache lines long.
 *
 * Every sum is added in an order that depends on neither the processor nor the number of threads.
 */
#ifndef KL_DENSE_H
#define KL_DENSE_H

#include "matrix/sparse.h"

/* In floats. GCC passes vectors that are wider than the processor's through memory, several times
 * more slowly, so they have the width of AVX2. */
enum { KL_LANES = 8, KL_LINE = 16 };

typedef float kl_lanes __attribute__((vector_size(KL_LANES * sizeof(float)), may_alias));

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

/* The sum of a whole row. */
KL_INLINE float kl_sum_lanes(const float *row, size_t stride) {
    kl_lanes low = {0};
    kl_lanes high = {0};
    for (size_t i = 0; i < stride; i += KL_LINE) {
        low += *(const kl_lanes *)(row + i);
        high += *(const kl_lanes *)(row + i + KL_LANES);
    }
    low += high;
    float quarters[4];
    for (int i = 0; i < 4; i++)
        quarters[i] = low[i] + low[i + 4];
    return (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
}

enum { KL_MOST_LINES = 4 }; /* that are summed in registers */

KL_INLINE void kl_vector_times_lines(kl_vector vector, const kl_dense *matrix, uint32_t column,
                                     int lines, float *out) {
    kl_lanes sums[2 * KL_MOST_LINES] = {0};
    for (uint32_t i = 0; i < vector.size; i++) {
        const kl_lanes *row = (kl_lanes *)(kl_dense_row(matrix, vector.cells[i].index) + column);
        for (int j = 0; j < 2 * lines; j++)
            sums[j] += vector.cells[i].value * row[j];
    }
    for (int j = 0; j < 2 * lines; j++)
        ((kl_lanes *)(out + column))[j] = sums[j];
}

/* `out` becomes `vector` times `matrix`. */
KL_INLINE void kl_vector_times_dense(kl_vector vector, const kl_dense *matrix, float *out) {
    uint32_t column = 0;
    for (; column + KL_MOST_LINES * KL_LINE <= matrix->stride; column += KL_MOST_LINES * KL_LINE)
        kl_vector_times_lines(vector, matrix, column, KL_MOST_LINES, out);
    if (column + 2 * KL_LINE <= matrix->stride) {
        kl_vector_times_lines(vector, matrix, column, 2, out);
        column += 2 * KL_LINE;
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
