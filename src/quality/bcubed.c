/* B-cubed for overlapping clusters (Amigó, Gonzalo, Artiles and Verdejo 2009).
 *
 * Documents with the same topics and clusters score alike, so pairs of such kinds are compared, not
 * pairs of documents.
 */
#include "quality/measures.h"

typedef struct {
    kl_list *topics, *clusters;
    uint32_t *sizes;
    size_t count;
} kinds;

static kinds find_kinds(kl_arena *arena, const kl_judged *judged) {
    kinds found = {.topics = KL_NEW(arena, kl_list, judged->count)};
    found.clusters = KL_NEW(arena, kl_list, judged->count);
    found.sizes = KL_ZEROS(arena, uint32_t, judged->count);
    kl_strings keys = {0};
    kl_buffer key = {0};
    for (size_t d = 0; d < judged->count && !arena->failed; d++) {
        kl_list topics = judged->topics[d];
        kl_list clusters = judged->clusters[d];
        key.count = 0;
        kl_put(&key, &topics.count, sizeof topics.count);
        kl_put(&key, topics.items, topics.count * sizeof *topics.items);
        kl_put(&key, clusters.items, clusters.count * sizeof *clusters.items);
        uint32_t kind =
            key.failed ? KL_NONE : kl_strings_add(&keys, (klynge_text){key.items, key.count});
        if (kind == KL_NONE) {
            arena->failed = true;
            break;
        }
        found.topics[kind] = topics;
        found.clusters[kind] = clusters;
        found.sizes[kind]++;
        found.count = kl_strings_count(&keys);
    }
    kl_buffer_free(&key);
    kl_strings_free(&keys);
    return found;
}

/* Over the documents that share a group with one document, the mean share of those groups that the
 * other grouping bears out. `alone` is what the document adds where the other leaves it out. */
static double agreement(const kinds *all, const kl_overlaps *groups, const kl_overlaps *others,
                        double alone) {
    double agreed = alone;
    double near = 0;
    for (size_t i = 0; i < groups->met_count; i++) {
        uint32_t kind = groups->met[i];
        double shared = groups->shared[kind];
        near += all->sizes[kind];
        if (others->shared[kind])
            agreed += all->sizes[kind] * KL_MIN(others->shared[kind], shared) / shared;
    }
    return agreed / near;
}

void kl_score_bcubed(kl_arena *arena, const kl_judged *judged, double *scores) {
    kinds all = find_kinds(arena, judged);
    kl_overlaps topics = kl_overlaps_among(arena, all.topics, all.count, judged->topic_count);
    kl_overlaps clusters = kl_overlaps_among(arena, all.clusters, all.count, judged->cluster_count);
    if (arena->failed)
        return;
    double precision = 0;
    double recall = 0;
    for (size_t kind = 0; kind < all.count; kind++) {
        kl_count_overlaps(&topics, all.topics[kind]);
        kl_count_overlaps(&clusters, all.clusters[kind]);
        /* A document in no cluster is a cluster of one. */
        bool placed = all.clusters[kind].count > 0;
        double alone = placed ? 0 : 1 / (double)all.topics[kind].count;
        precision += all.sizes[kind] * (placed ? agreement(&all, &clusters, &topics, 0) : 1);
        recall += all.sizes[kind] * agreement(&all, &topics, &clusters, alone);
    }
    scores[KL_BCUBED] = 2 * precision * recall / (precision + recall) / (double)judged->count;
}
