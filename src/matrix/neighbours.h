/* The graph of nearest rows, and rows smoothed over it. Both take time linear in the rows. */
#ifndef KL_NEIGHBOURS_H
#define KL_NEIGHBOURS_H

#include "matrix/sparse.h"

/* For each row, the `count` others with the greatest dot products. A column counts only for the
 * rows in which it is heaviest, so the result is exact where no column has many cells. */
kl_matrix kl_neighbours(kl_arena *arena, const kl_matrix *matrix, uint32_t count, int threads);

/* The graph plus its transpose. */
kl_matrix kl_undirected(kl_arena *arena, const kl_matrix *graph);

/* `blend` times `matrix`, with the `most_cells` greatest cells of each row, at length 1. */
kl_matrix kl_smooth(kl_arena *arena, const kl_matrix *blend, const kl_matrix *matrix,
                    uint32_t most_cells, int threads);

#endif
