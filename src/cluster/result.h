/* From groups of rows to the public result, which speaks of documents. */
#ifndef KL_RESULT_H
#define KL_RESULT_H

#include "cluster/job.h"

/* NULL when out of memory. */
klynge_result *kl_result_make(const kl_job *job, const kl_group *root);
klynge_result *kl_result_without_clusters(uint32_t document_count);

#endif
