#include "server/carrot2/response.h"

#include <math.h>
#include <stdlib.h>

#include "output/escape.h"

typedef struct {
    const klynge_cluster *cluster;
    double rank;
    kl_buffer labels; /* as the inside of a JSON array */
    kl_buffer joined; /* with commas between them, for ties */
} entry;

static void add_labels(entry *to, kl_labeller *labeller) {
    const klynge_cluster *cluster = to->cluster;
    bool words = labeller->plan->kind == KL_CARROT2_KMEANS && cluster->word_count;
    size_t count = words ? cluster->word_count : cluster->label_count;
    for (size_t i = 0; i < KL_MIN(count, labeller->plan->most_labels); i++) {
        klynge_text label = kl_shown_label(labeller, (words ? cluster->words : cluster->labels)[i]);
        kl_put(&to->labels, ",", i > 0);
        kl_put_json_string(&to->labels, label);
        kl_put(&to->joined, ", ", i ? 2 : 0);
        kl_put(&to->joined, label.bytes, label.length);
    }
}

static int by_rank(const void *first, const void *second) {
    const entry *a = first;
    const entry *b = second;
    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    return strcmp(a->joined.items, b->joined.items);
}

static int ascending(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Clients list a cluster's documents as they come, and expect the order of their search. */
static void put_members(kl_buffer *out, const klynge_cluster *cluster) {
    uint32_t *members = malloc(cluster->size * sizeof *members);
    out->failed |= !members;
    if (!members)
        return;
    memcpy(members, cluster->documents, cluster->size * sizeof *members);
    qsort(members, cluster->size, sizeof *members, ascending);
    for (size_t i = 0; i < cluster->size; i++) {
        kl_put(out, ",", i > 0);
        kl_put_count(out, members[i]);
    }
    free(members);
}

static void put_entry(kl_buffer *out, kl_labeller *labeller, const entry *item) {
    const klynge_cluster *cluster = item->cluster;
    kl_put_string(out, "{\"labels\":[");
    kl_put(out, item->labels.items, item->labels.count);
    kl_put_string(out, "],\"documents\":[");
    put_members(out, cluster);
    kl_put_string(out, "],\"clusters\":");
    kl_put_carrot2_clusters(out, labeller, cluster->clusters, cluster->cluster_count);
    if (labeller->plan->kind == KL_CARROT2_KMEANS)
        kl_put_string(out, ",\"score\":null}");
    else
        kl_put_format(out, ",\"score\":%.9g}", cluster->score);
}

void kl_put_carrot2_clusters(kl_buffer *out, kl_labeller *labeller, const klynge_cluster *clusters,
                             size_t count) {
    const kl_carrot2_plan *plan = labeller->plan;
    entry *entries = calloc(count + 1, sizeof *entries);
    out->failed |= !entries;
    size_t kept = 0;
    for (size_t i = 0; !out->failed && i < count && kept < plan->most_clusters; i++) {
        if (clusters[i].size < plan->least_size)
            continue;
        entry *item = &entries[kept++];
        item->cluster = &clusters[i];
        item->rank = pow((double)clusters[i].size, 1 - plan->score_weight) *
                     pow(clusters[i].score, plan->score_weight);
        add_labels(item, labeller);
        out->failed |= item->labels.failed || item->joined.failed;
    }
    if (!out->failed && plan->kind != KL_CARROT2_NATIVE)
        qsort(entries, kept, sizeof *entries, by_rank);
    kl_put_string(out, "[");
    for (size_t i = 0; i < kept; i++) {
        kl_put(out, ",", i > 0);
        put_entry(out, labeller, &entries[i]);
        kl_buffer_free(&entries[i].labels);
        kl_buffer_free(&entries[i].joined);
    }
    kl_put_string(out, "]");
    free(entries);
}
