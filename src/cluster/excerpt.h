/* Sets of rows, brought together from all ranks. For one rank alone, nothing is copied. */
#ifndef KL_EXCERPT_H
#define KL_EXCERPT_H

#include "cluster/job.h"

/* A job for one rank alone, the same on every rank, whose corpus has at least the sets' rows. */
typedef struct {
    kl_job job;
    kl_matrix sets; /* of that corpus's rows; ascending, if each rank's were */
} kl_excerpt;

/* `sets` is of this rank's rows, and should name few. */
bool kl_excerpt_of(kl_excerpt *excerpt, const kl_job *job, const kl_matrix *sets);

/* Of some rows of the excerpt, those that this rank has, under their numbers here. In place. */
kl_vector kl_keep_own(const kl_job *job, const kl_excerpt *excerpt, kl_vector rows);

/* Points the phrases at as many of their occurrences as labels need, in the excerpt's corpus. */
bool kl_excerpt_of_phrases(kl_excerpt *excerpt, const kl_job *job, kl_phrase *phrases,
                           uint32_t count);

/* The first rank gets all members of each set, by their numbers among all rows; the others none. */
kl_matrix kl_sets_on_first_rank(const kl_job *job, const kl_matrix *sets);

/* For few rows: every rank takes all of them, and runs a flat algorithm alone. */
bool kl_run_alone(const kl_job *job, const kl_level *level, kl_algorithm *algorithm);

#endif
