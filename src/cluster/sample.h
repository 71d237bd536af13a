/* In a large collection, topics are looked for in a sample, and every row is then judged against
 * them. Rows are in the order of their hashes, so the first are a random sample, and the same one
 * however the rows are shared among ranks. */
#ifndef KL_SAMPLE_H
#define KL_SAMPLE_H

#include "cluster/job.h"
#include "matrix/sums.h"

/* In rows; all of them in a small collection. */
uint32_t kl_sample_size(const kl_job *job);

static inline bool kl_is_sampled(const kl_job *job) {
    return kl_sample_size(job) < job->corpus->rows.total;
}

/* Sums by column and part are dense, so the more parts, the fewer columns there is room for. */
uint32_t kl_dense_columns(const kl_job *job);

/* The first so many rows of all, on every rank. `matrix` has this rank's. */
kl_matrix kl_first_rows(const kl_job *job, const kl_matrix *matrix, uint32_t size);

static inline kl_matrix kl_sample_of(const kl_job *job, const kl_matrix *matrix) {
    return kl_first_rows(job, matrix, kl_sample_size(job));
}

/* The same parts for this rank's rows. Those outside the sample are in none. */
kl_partition kl_partition_here(const kl_job *job, kl_partition of_sample);

#endif
