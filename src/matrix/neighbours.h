/* The graph of nearest rows, in time linear in their number. */
#ifndef KL_NEIGHBOURS_H
#define KL_NEIGHBOURS_H

#include "base/team.h"
#include "matrix/sparse.h"

/* For each row, the `count` others with the greatest dot products. Only the heaviest cells of a
 * long row or column count, so the result is exact where none is long. The ranks of a team have the
 * same matrix, and share the work. */
kl_matrix kl_neighbours(const kl_matrix *matrix, uint32_t count, kl_crew crew);

/* The graph plus its transpose. */
kl_matrix kl_undirected(kl_arena *arena, const kl_matrix *graph);

#endif
