/* Hartigan's rule for spherical k-means: a row is judged by its exact change in the objective.
 * Lloyd's rule compares a row with a centroid that holds the row itself, which in sparse text
 * nearly always wins, so it stops far too early. */
#ifndef KL_HARTIGAN_H
#define KL_HARTIGAN_H

#include <math.h>

#include "matrix/dense.h"

/* The rows of a dense matrix with a column for each part: the dot products of the row at hand with
 * the parts' sums, room for the gains, and the lengths of the sums. */
enum { KL_DOTS, KL_GAINS, KL_LENGTHS, KL_LANE_ROWS };

/* No more than one row in so many moves once the parts have settled. */
enum { KL_ROWS_FOR_ONE_MOVE = 100 };

/* The part whose sum grows most in length by having the row. */
KL_INLINE uint32_t kl_best_part(const kl_dense *lanes, uint32_t own) {
    const float *restrict dots = kl_dense_row(lanes, KL_DOTS);
    const float *restrict lengths = kl_dense_row(lanes, KL_LENGTHS);
    float *restrict gains = kl_dense_row(lanes, KL_GAINS);
    for (uint32_t first = 0; first < lanes->stride; first += KL_LANES) {
#pragma omp simd
        for (uint32_t part = first; part < first + KL_LANES; part++) {
            float growth = 2 * dots[part] + 1;
            gains[part] = growth / (sqrtf(lengths[part] * lengths[part] + growth) + lengths[part]);
        }
    }
    uint32_t best = own;
    float most = 0;
    if (own != KL_NONE) {
        float loss = 2 * dots[own] - 1;
        float without = sqrtf(fmaxf(lengths[own] * lengths[own] - loss, 0));
        most = loss / (without + lengths[own]) + 1e-5F; /* a margin against rounding cycles */
        gains[own] = 0;
    }
    for (uint32_t part = 0; part < lanes->columns; part++) {
        best = gains[part] > most ? part : best;
        most = KL_MAX(most, gains[part]);
    }
    return best;
}

#endif
