/* Truncated factorisations of a sparse matrix, in time linear in its cells. */
#ifndef KL_FACTOR_H
#define KL_FACTOR_H

#include "base/pulse.h"
#include "matrix/dense.h"

/* Column c of both factors is one base vector. Columns have length 1, or are all zeros. */
typedef struct {
    kl_dense by_row, by_column;
    float *weights; /* singular values, falling; their like after kl_nmf(), in the same order */
    uint32_t rank;
} kl_factors;

/* At most `rank` singular triples, by subspace iteration (Halko, Martinsson and Tropp, 2011). Each
 * is signed so that its greatest entry by column is positive. `turned` is the transpose. */
kl_factors kl_svd(kl_arena *arena, const kl_matrix *matrix, const kl_matrix *turned, uint32_t rank,
                  uint32_t iterations, int threads);

/* The least rank that keeps `share` of the matrix's Frobenius norm; the SVD's own if none does. */
uint32_t kl_rank_for_share(const kl_factors *svd, const kl_matrix *matrix, double share);

/* Non-negative factors by multiplicative updates (Lee and Seung, 2001), starting from the positive
 * parts of the first `rank` singular vectors. */
kl_factors kl_nmf(kl_arena *arena, const kl_matrix *matrix, const kl_matrix *turned,
                  const kl_factors *svd, uint32_t rank, uint32_t iterations, int threads,
                  kl_pulse pulse);

#endif
