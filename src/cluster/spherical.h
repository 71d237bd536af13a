/* Spherical k-means (Dhillon and Modha, 2001) on rows of length 1. */
#ifndef KL_SPHERICAL_H
#define KL_SPHERICAL_H

#include "base/pulse.h"
#include "matrix/sums.h"

typedef struct {
    uint32_t restarts, passes;
    int threads;
    kl_pulse pulse;
    kl_team *team; /* shares the restarts, and so has the same matrix on every rank */
} kl_effort;

/* Few rows have many local optima and cost little; many rows have neither. */
static inline uint32_t kl_usual_restarts(uint32_t rows, uint32_t most) {
    enum { ROWS_IN_ALL_RESTARTS = 20000 };
    return KL_MIN(KL_MAX(ROWS_IN_ALL_RESTARTS / (rows + 1), 2), most);
}

/* Exactly `parts` parts, none empty; or one for each row with cells, if those are fewer. */
kl_partition kl_spherical(kl_arena *arena, const kl_matrix *matrix, uint32_t parts,
                          kl_effort effort);

#endif
