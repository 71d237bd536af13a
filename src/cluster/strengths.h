/* Strengths as the user gets them. */
#ifndef KL_STRENGTHS_H
#define KL_STRENGTHS_H

#include "cluster/job.h"

/* Puts the strengths of every group below `root` on a scale that ends at 1.
 *
 * The algorithms see only the words that rows share. A row that is mostly other words is about
 * something else as well, and becomes a weaker member for it. */
bool kl_finish_strengths(const kl_job *job, const kl_group *root);

#endif
