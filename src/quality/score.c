#include "quality/score.h"

#include "quality/measures.h"

/* `pool` is the number of the first cluster that is not kept, and becomes that of the pool. */
static kl_list pooled(kl_list homes, const uint32_t *pool) {
    while (homes.count && homes.items[homes.count - 1] >= *pool)
        homes.count--;
    return homes.count ? homes : (kl_list){pool, 1};
}

static void score_judged(kl_arena *arena, const kl_truth *truth, const kl_clustering *clustering,
                         const kl_list *homes, double *scores) {
    kl_list *topics = KL_NEW(arena, kl_list, truth->documents.count);
    kl_list *clusters = KL_NEW(arena, kl_list, truth->documents.count);
    if (arena->failed)
        return;
    uint32_t pool = (uint32_t)KL_MIN(clustering->pool_after, clustering->count);
    kl_judged judged = {topics, clusters, 0, truth->topics.count, clustering->count + 1};
    for (size_t d = 0; d < truth->documents.count; d++) {
        if (!truth->documents.items[d].count)
            continue;
        topics[judged.count] = truth->documents.items[d];
        clusters[judged.count++] = clustering->pool_after ? pooled(homes[d], &pool) : homes[d];
    }
    kl_score_partition(arena, &judged, scores);
    kl_score_bcubed(arena, &judged, scores);
}

static void score_all(kl_arena *arena, const kl_truth *truth, const kl_clustering *clustering,
                      double *scores) {
    size_t documents = truth->documents.count;
    kl_list *members = KL_NEW(arena, kl_list, clustering->count);
    if (!members)
        return;
    for (size_t c = 0; c < clustering->count; c++)
        members[c] = (kl_list){clustering->clusters[c].documents, clustering->clusters[c].size};
    const kl_list *homes = kl_invert_lists(arena, members, clustering->count, documents);
    if (!homes)
        return;

    size_t covered = 0;
    for (size_t d = 0; d < documents; d++)
        covered += homes[d].count > 0;
    scores[KL_COVERED] = (double)covered / (double)documents;
    scores[KL_CLUSTERS] = (double)clustering->count;
    score_judged(arena, truth, clustering, homes, scores);
    kl_score_matches(arena, truth, clustering, members, scores);
}

bool kl_score(const kl_truth *truth, const kl_clustering *clustering,
              double scores[KL_MEASURE_COUNT]) {
    kl_arena arena = {0};
    score_all(&arena, truth, clustering, scores);
    bool scored = !arena.failed;
    kl_arena_free(&arena);
    return scored;
}
