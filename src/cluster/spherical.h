/* Spherical k-means (Dhillon and Modha, 2001) on rows of length 1. */
#ifndef KL_SPHERICAL_H
#define KL_SPHERICAL_H

#include "matrix/sparse.h"

typedef struct {
    uint32_t *part_of; /* by row; KL_NONE for a row in no part */
    uint32_t parts;
    double objective; /* the sum of each row's cosine with its centroid */
} kl_partition;

typedef struct {
    uint32_t restarts, passes;
    int threads;
} kl_effort;

/* Exactly `parts` parts, none empty; or one for each row with cells, if those are fewer. */
kl_partition kl_spherical(kl_arena *arena, const kl_matrix *matrix, uint32_t parts,
                          kl_effort effort);

/* Moves rows between the parts, and places the rows in none. No part becomes empty. */
void kl_spherical_improve(kl_arena *arena, const kl_matrix *matrix, kl_partition *partition,
                          uint32_t passes);

#endif
