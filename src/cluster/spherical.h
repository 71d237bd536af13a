/* Spherical k-means (Dhillon and Modha, 2001) on rows of length 1. */
#ifndef KL_SPHERICAL_H
#define KL_SPHERICAL_H

#include "base/pulse.h"
#include "matrix/sparse.h"

typedef struct {
    uint32_t *part_of; /* by row; KL_NONE for a row in no part */
    uint32_t parts;
    double objective; /* the sum of each row's cosine with its centroid */
} kl_partition;

typedef struct {
    uint32_t restarts, passes;
    int threads;
    kl_pulse pulse;
} kl_effort;

/* Few rows have many local optima and cost little; many rows have neither. */
static inline uint32_t kl_usual_restarts(uint32_t rows, uint32_t most) {
    enum { ROWS_IN_ALL_RESTARTS = 20000 };
    return KL_MIN(KL_MAX(ROWS_IN_ALL_RESTARTS / (rows + 1), 2), most);
}

/* The sums are dense, so the more parts, the fewer columns there is room for. */
static inline uint32_t kl_columns_for_parts(uint32_t parts) {
    enum { MOST_SUMS = 1 << 25, USUAL_PARTS = 128 };
    return MOST_SUMS / KL_MAX(parts, USUAL_PARTS);
}

/* Exactly `parts` parts, none empty; or one for each row with cells, if those are fewer. */
kl_partition kl_spherical(kl_arena *arena, const kl_matrix *matrix, uint32_t parts,
                          kl_effort effort);

#endif
