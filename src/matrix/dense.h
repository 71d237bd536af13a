/* Tall dense matrices, whose rows are a whole number of vector registers long.
 *
 * Every sum is added in an order that depends on neither the processor nor the number of threads.
 */
#ifndef KL_DENSE_H
#define KL_DENSE_H

#include "matrix/sparse.h"

enum { KL_LANES = 16 };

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
    kl_lanes sums = {0};
    for (size_t i = 0; i < stride; i += KL_LANES)
        sums += *(const kl_lanes *)(row + i);
    float quarters[4];
    for (int i = 0; i < 4; i++)
        quarters[i] = (sums[i] + sums[i + 8]) + (sums[i + 4] + sums[i + 12]);
    return (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
}

/* `out` becomes `vector` times `matrix`. */
KL_INLINE void kl_vector_times_dense(kl_vector vector, const kl_dense *matrix, float *out) {
    uint32_t column = 0;
    for (; column + 2 * KL_LANES <= matrix->stride; column += 2 * KL_LANES) {
        kl_lanes low = {0};
        kl_lanes high = {0};
        for (uint32_t i = 0; i < vector.size; i++) {
            const kl_lanes *row =
                (kl_lanes *)(kl_dense_row(matrix, vector.cells[i].index) + column);
            low += vector.cells[i].value * row[0];
            high += vector.cells[i].value * row[1];
        }
        *(kl_lanes *)(out + column) = low;
        *(kl_lanes *)(out + column + KL_LANES) = high;
    }
    if (column < matrix->stride) {
        kl_lanes sum = {0};
        for (uint32_t i = 0; i < vector.size; i++)
            sum += vector.cells[i].value *
                   *(kl_lanes *)(kl_dense_row(matrix, vector.cells[i].index) + column);
        *(kl_lanes *)(out + column) = sum;
    }
}

/* `out` has the rows of `left` and the columns of `right`, and is neither of them. */
void kl_sparse_times_dense(const kl_matrix *left, const kl_dense *right, const kl_dense *out,
                           int threads);
void kl_dense_times_dense(const kl_dense *left, const kl_dense *right, const kl_dense *out,
                          int threads);

/* `out` becomes the square matrix of the dot products of the columns. */
void kl_gram(const kl_dense *matrix, const kl_dense *out, int threads);

#endif
