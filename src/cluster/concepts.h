/* What Lingo and SHOC share: the matrix, its base vectors, and the phrase closest to each. */
#ifndef KL_CONCEPTS_H
#define KL_CONCEPTS_H

#include "cluster/bases.h"
#include "matrix/factor.h"

typedef struct {
    kl_phrases phrases;
    uint32_t *candidates; /* the phrases that may be labels */
    kl_matrix labels;     /* a row of length 1 for each candidate, over the terms */
    kl_matrix matrix, turned;
} kl_concept_space;

/* `fit` may rule out a phrase with 0, or favour it. */
typedef float kl_phrase_fit(const kl_corpus *corpus, const kl_phrase *phrase);

bool kl_concept_space_make(kl_concept_space *space, const kl_job *job, kl_phrase_fit *fit);

/* For each of the first `rank` base vectors, the closest candidate that no earlier one took, with
 * its score; the index is KL_NONE where there is none. */
kl_cell *kl_closest_labels(const kl_job *job, const kl_concept_space *space, kl_phrase_fit *fit,
                           const kl_dense *by_term, uint32_t rank);

/* Sorts the bases, best first, and merges them. */
bool kl_merge_concepts(const kl_job *job, const kl_level *top, const kl_base *bases, uint32_t count,
                       kl_merge_rule rule);

#endif
