/* How well clusters match the true topics. docs/evaluate.md defines each measure. */
#ifndef KL_SCORE_H
#define KL_SCORE_H

#include "quality/truth.h"

typedef enum {
    KL_ARI,
    KL_NMI,
    KL_BCUBED,
    KL_F_MEASURE,
    KL_PURITY,
    KL_ENTROPY,
    KL_Q0,
    KL_Q2,
    KL_TOP10,
    KL_LABEL,
    KL_COVERED,
    KL_CLUSTERS,
    KL_MEASURE_COUNT
} kl_measure;

/* Top-level clusters, best first, of the documents of a truth. */
typedef struct {
    const klynge_cluster *clusters;
    size_t count;
    const char *query;
    /* If not 0, the documents outside this many first clusters are scored as one more group. */
    size_t pool_after;
} kl_clustering;

/* Some document has a topic. False when out of memory. */
bool kl_score(const kl_truth *truth, const kl_clustering *clustering,
              double scores[KL_MEASURE_COUNT]);

#endif
