/* What becomes of the rows that an algorithm leaves out. */
#ifndef KL_LEFTOVERS_H
#define KL_LEFTOVERS_H

#include "cluster/job.h"

/* Algorithms see copies as one row. Where that row is left out, its copies are a cluster. */
bool kl_group_copies(const kl_job *job, const kl_level *top);

/* Adds every row that shares a word with some child of the root to the closest one. */
bool kl_assign_all(const kl_job *job, kl_group *root);

#endif
