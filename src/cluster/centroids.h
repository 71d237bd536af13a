/* From sets of rows to ranked groups, by way of their centroids. */
#ifndef KL_CENTROIDS_H
#define KL_CENTROIDS_H

#include "cluster/job.h"

typedef struct {
    uint32_t least_size;
    bool with_words; /* the matrix's columns are terms, and each group gets its heaviest */
} kl_grouping;

/* Makes the sets the labelled children of `level->parent`. A member's strength is its cosine with
 * the centroid, and a group scores what its members' cosines with each other add up to. */
bool kl_groups_from_sets(const kl_job *job, const kl_level *level, const kl_matrix *sets,
                         const kl_matrix *matrix, kl_grouping grouping);

#endif
