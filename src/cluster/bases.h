/* From base clusters, each a phrase with its rows, to a labelled tree. STC, Lingo and SHOC differ
 * in how they find base clusters, and all end here. */
#ifndef KL_BASES_H
#define KL_BASES_H

#include "cluster/job.h"

typedef struct {
    const kl_phrase *phrase;
    kl_vector members; /* with the rows where the phrase occurs among them */
    float score;
    uint32_t size; /* of the members on all ranks; kl_merge_bases() finds it */
} kl_base;

typedef struct {
    float overlap; /* two merge above this share of the larger one */
    bool jaccard;  /* or of their union */
} kl_merge_rule;

/* How many clusters a reader can use, given the job's rows. */
uint32_t kl_useful_count(const kl_job *job);

/* The phrases that are frequent enough to name a cluster, which takes more among more rows. */
uint32_t kl_least_label_frequency(const kl_job *job);
bool kl_find_label_phrases(const kl_job *job, kl_phrases *phrases);

/* Whether a phrase can be a label in this job. */
bool kl_can_label(const kl_job *job, const kl_phrase *phrase);

/* With a depth above 1, a cluster inside another becomes its child. */
bool kl_merge_bases(const kl_job *job, const kl_level *top, const kl_base *bases, uint32_t count,
                    kl_merge_rule rule);

#endif
