/* K-means over many rows, from the parts that a sample of them gave. */
#ifndef KL_SPREAD_H
#define KL_SPREAD_H

#include "cluster/job.h"
#include "matrix/sums.h"

/* Places the rows that are in no part yet, and moves all until few do. No part becomes empty. */
void kl_spread(const kl_job *job, const kl_matrix *matrix, kl_partition partition, uint32_t passes);

#endif
