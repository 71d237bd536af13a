/* The three families of measures behind kl_score(). Each fills in its own scores, and leaves a
 * lack of memory in the arena. */
#ifndef KL_MEASURES_H
#define KL_MEASURES_H

#include "quality/score.h"

/* The judged documents only: at least one, each with at least one topic. */
typedef struct {
    const kl_list *topics;
    const kl_list *clusters; /* best first; none for a document that no cluster holds */
    size_t count, topic_count, cluster_count;
} kl_judged;

/* ari, nmi, purity, entropy, q0 and q2, which see a document's first topic and first cluster. */
void kl_score_partition(kl_arena *arena, const kl_judged *judged, double *scores);

void kl_score_bcubed(kl_arena *arena, const kl_judged *judged, double *scores);

/* f, top10 and label, which match each topic with its best cluster. `members` are the clusters'. */
void kl_score_matches(kl_arena *arena, const kl_truth *truth, const kl_clustering *clustering,
                      const kl_list *members, double *scores);

#endif
