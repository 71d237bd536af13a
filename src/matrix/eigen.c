#include "matrix/eigen.h"

#include <math.h>

enum { MOST_SWEEPS = 12 };

static const float NEGLIGIBLE = 1e-4F;
static const float DEPENDENT = 4e-6F; /* what rounding leaves of a squared length */

KL_INLINE void rotate_rows(const kl_dense *matrix, uint32_t p, uint32_t q, float cosine,
                           float sine) {
    for (uint32_t first = 0; first < matrix->stride; first += KL_LANES) {
        float *a = kl_dense_row(matrix, p) + first;
        float *b = kl_dense_row(matrix, q) + first;
#pragma omp simd
        for (int i = 0; i < KL_LANES; i++) {
            float old = a[i];
            a[i] = cosine * old - sine * b[i];
            b[i] = sine * old + cosine * b[i];
        }
    }
}

/* Makes the entry at (p, q) zero, unless it is negligible already. */
KL_INLINE bool rotate(const kl_dense *matrix, const kl_dense *vectors, uint32_t p, uint32_t q) {
    float *a = kl_dense_row(matrix, p);
    float *b = kl_dense_row(matrix, q);
    float pp = a[p];
    float qq = b[q];
    float pq = a[q];
    if (fabsf(pq) <= NEGLIGIBLE * (fabsf(pp) + fabsf(qq)))
        return false;
    float half_gap = (qq - pp) / 2;
    float tangent = pq / (half_gap + copysignf(sqrtf(half_gap * half_gap + pq * pq), half_gap));
    float cosine = 1 / sqrtf(1 + tangent * tangent);
    rotate_rows(matrix, p, q, cosine, tangent * cosine);
    rotate_rows(vectors, p, q, cosine, tangent * cosine);
    a[p] = pp - tangent * pq;
    b[q] = qq + tangent * pq;
    a[q] = b[p] = 0;
    for (uint32_t i = 0; i < matrix->rows; i++) {
        kl_dense_row(matrix, i)[p] = a[i];
        kl_dense_row(matrix, i)[q] = b[i];
    }
    return true;
}

KL_VECTORISED static bool sweep(const kl_dense *matrix, const kl_dense *vectors) {
    bool changed = false;
    for (uint32_t p = 0; p < matrix->rows; p++)
        for (uint32_t q = p + 1; q < matrix->rows; q++)
            changed |= rotate(matrix, vectors, p, q);
    return changed;
}

void kl_eigen(const kl_dense *matrix, const kl_dense *vectors) {
    for (uint32_t i = 0; i < vectors->rows; i++)
        kl_dense_row(vectors, i)[i] = 1;
    for (int done = 0; done < MOST_SWEEPS && sweep(matrix, vectors);)
        done++;
}

KL_INLINE void subtract_row(const kl_dense *matrix, uint32_t from, uint32_t row, float factor) {
    for (uint32_t i = 0; i < matrix->stride; i += KL_LANES)
        kl_add_lanes(kl_dense_row(matrix, from) + i, -factor, kl_dense_row(matrix, row) + i);
}

/* Cholesky's elimination, applied to an identity as well. Row j of `mix` ends as the recipe for
 * column j. */
KL_VECTORISED static void eliminate(const kl_dense *gram, const kl_dense *mix, float largest) {
    for (uint32_t j = 0; j < gram->rows; j++) {
        float pivot = kl_dense_row(gram, j)[j];
        bool independent = pivot > DEPENDENT * largest;
        for (uint32_t i = j + 1; independent && i < gram->rows; i++) {
            float factor = kl_dense_row(gram, i)[j] / pivot;
            subtract_row(gram, i, j, factor);
            subtract_row(mix, i, j, factor);
        }
        for (uint32_t i = 0; i <= j; i++)
            kl_dense_row(mix, j)[i] *= independent ? 1 / sqrtf(pivot) : 0;
    }
}

void kl_orthonormal_mix(const kl_dense *gram, const kl_dense *mix) {
    float largest = 0;
    memset(mix->values, 0, (size_t)mix->rows * mix->stride * sizeof(float));
    for (uint32_t j = 0; j < gram->rows; j++) {
        kl_dense_row(mix, j)[j] = 1;
        largest = fmaxf(largest, kl_dense_row(gram, j)[j]);
    }
    eliminate(gram, mix, largest);
    for (uint32_t j = 0; j < mix->rows; j++) {
        for (uint32_t i = 0; i < j; i++) {
            kl_dense_row(mix, i)[j] = kl_dense_row(mix, j)[i];
            kl_dense_row(mix, j)[i] = 0;
        }
    }
}
