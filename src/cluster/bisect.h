/* Bisecting k-means (Steinbach, Karypis and Kumar, 2000), and the elbow of its gains. */
#ifndef KL_BISECT_H
#define KL_BISECT_H

#include "cluster/spherical.h"

/* Splits the part whose halves gain most, again and again, until there are `parts`. With `parts` 0
 * it keeps the splits up to the elbow of the objective. */
kl_partition kl_bisect(kl_arena *arena, const kl_matrix *matrix, uint32_t parts, kl_effort effort);

#endif
