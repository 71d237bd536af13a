/* The steps of the algorithm `auto`; docs/auto.md explains them. */
#ifndef KL_AUTO_H
#define KL_AUTO_H

#include "cluster/job.h"
#include "cluster/spherical.h"

/* The matrix with a further column for each way in which the query is written. */
kl_matrix kl_add_query_spellings(const kl_job *job, const kl_matrix *matrix);

/* Topics among few rows: average link on the cosines of the smoothed vectors. */
kl_partition kl_topics_by_linking(const kl_job *job, const kl_matrix *matrix);

/* Communities of an undirected graph, by modularity at `resolution` (Blondel and others, 2008). */
kl_partition kl_communities(kl_arena *arena, const kl_matrix *graph, float resolution);

/* Moves many rows to the parts whose telling words they have. */
void kl_sharpen(const kl_job *job, const kl_matrix *matrix, kl_partition partition);

/* Moves each of few rows to the closest part, or to none if none is close. */
void kl_move_to_closest(const kl_job *job, const kl_matrix *matrix, kl_partition partition);

/* Row p of the result holds the members of part p: without the rows that barely touch it, and with
 * those for which it is a second topic. */
kl_matrix kl_final_members(const kl_job *job, const kl_matrix *matrix, kl_partition partition);

/* Where the number of clusters is given, marks the most central row of each part. These steps leave
 * such a row where it is, so that no part becomes empty. */
const bool *kl_pin_rows(const kl_job *job, const kl_matrix *matrix, kl_partition partition);

#endif
