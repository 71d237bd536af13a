/* The graph of nearest rows, in time linear in their number. */
#ifndef KL_NEIGHBOURS_H
#define KL_NEIGHBOURS_H

#include "matrix/sparse.h"

/* For each row, the `count` others with the greatest dot products. Only the heaviest cells of a
 * long row or column count, so the result is exact where none is long. */
kl_matrix kl_neighbours(kl_arena *arena, const kl_matrix *matrix, uint32_t count, int threads);

/* The graph plus its transpose. */
kl_matrix kl_undirected(kl_arena *arena, const kl_matrix *graph);

#endif
