/* Measures that match each topic with the cluster of highest F1. */
#include "quality/measures.h"
#include "quality/plain_words.h"

enum { SHOWN_CLUSTERS = 10 }; /* as many as a reader takes in */

static const double LEAST_NAMING_F1 = 0.5;

typedef struct {
    double f1;
    uint32_t cluster;
} match;

/* The best of the first `count` clusters; of equals, the earliest. */
static match best_match(const kl_overlaps *overlaps, size_t topic_size, const size_t *sizes,
                        size_t count) {
    match best = {0, KL_NONE};
    for (size_t i = 0; i < overlaps->met_count; i++) {
        uint32_t cluster = overlaps->met[i];
        double f1 = 2.0 * overlaps->shared[cluster] / (double)(topic_size + sizes[cluster]);
        if (cluster < count && (f1 > best.f1 || (f1 == best.f1 && cluster < best.cluster)))
            best = (match){f1, cluster};
    }
    return best;
}

static bool names_topic(kl_arena *arena, const kl_truth *truth, uint32_t topic,
                        const kl_clustering *clustering, match best) {
    if (best.f1 < LEAST_NAMING_F1 || !clustering->clusters[best.cluster].label_count)
        return false;
    const char *description = truth->topics.items[topic].description;
    return kl_label_names(clustering->clusters[best.cluster].labels[0],
                          description ? description : kl_strings_get(&truth->names, topic).bytes,
                          clustering->query, &arena->failed);
}

typedef struct {
    double sum, weight;
} mean;

static void add(mean *m, double value, size_t weight) {
    m->sum += value * (double)weight;
    m->weight += (double)weight;
}

static double value_of(mean m) {
    return m.sum / KL_MAX(1, m.weight);
}

void kl_score_matches(kl_arena *arena, const kl_truth *truth, const kl_clustering *clustering,
                      const kl_list *members, double *scores) {
    const kl_list *documents = truth->documents.items;
    size_t count = truth->documents.count;
    const kl_list *topics = kl_invert_lists(arena, documents, count, truth->topics.count);
    kl_overlaps overlaps = kl_overlaps_among(arena, members, clustering->count, count);
    size_t *sizes = KL_ZEROS(arena, size_t, clustering->count);
    size_t *judged_sizes = KL_ZEROS(arena, size_t, clustering->count);
    if (arena->failed)
        return;
    for (size_t c = 0; c < clustering->count; c++) {
        sizes[c] = members[c].count;
        for (size_t i = 0; i < members[c].count; i++)
            judged_sizes[c] += documents[members[c].items[i]].count > 0;
    }

    mean f = {0};
    mean top10 = {0};
    mean named = {0};
    for (uint32_t topic = 0; topic < truth->topics.count; topic++) {
        size_t size = topics[topic].count;
        kl_count_overlaps(&overlaps, topics[topic]);
        add(&f, best_match(&overlaps, size, judged_sizes, clustering->count).f1, size);
        if (size < 2)
            continue;
        match shown = best_match(&overlaps, size, sizes, SHOWN_CLUSTERS);
        add(&top10, shown.f1, size);
        add(&named, names_topic(arena, truth, topic, clustering, shown), 1);
    }
    scores[KL_F_MEASURE] = value_of(f);
    scores[KL_TOP10] = value_of(top10);
    scores[KL_LABEL] = value_of(named);
}
