/* A tree from an algorithm that makes one level. */
#ifndef KL_DEEPEN_H
#define KL_DEEPEN_H

#include "cluster/job.h"

/* Runs `algorithm` for the level, and again on each cluster's rows for the levels below. There
 * the cluster's label is the query, so its children are about something more. */
bool kl_run_by_levels(kl_job *job, const kl_level *level, kl_algorithm *algorithm);

#endif
