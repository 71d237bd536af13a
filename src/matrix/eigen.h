/* The small symmetric problems inside a truncated SVD.
 *
 * LAPACK would add 1.7 ms to every start, and its results vary with the processor and its threads.
 */
#ifndef KL_EIGEN_H
#define KL_EIGEN_H

#include "matrix/dense.h"

/* Cyclic Jacobi. Leaves the eigenvalues on the diagonal of `matrix`, and the eigenvectors as the
 * rows of `vectors`, which starts as zeros. */
void kl_eigen(const kl_dense *matrix, const kl_dense *vectors);

/* Given the Gram matrix of some columns, which it overwrites, finds the `mix` that makes them
 * orthonormal. A column that depends on earlier ones becomes zeros. */
void kl_orthonormal_mix(const kl_dense *gram, const kl_dense *mix);

#endif
