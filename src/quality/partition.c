/* Measures of one partition against another, read from their contingency table. */
#include <math.h>

#include "quality/measures.h"

/* What the measures need to know of the sizes of some groups. */
typedef struct {
    double pairs;     /* of documents within a group */
    double size_bits; /* the sum of size * log2(size) */
    double code_bits; /* to write down how many of each topic each group has */
} sums;

typedef struct {
    double documents, topic_count;
    sums topics, clusters, cells; /* of the documents that a cluster holds, but for `topics` */
    sums rest, rest_cells;        /* of the others, as one group */
    double rest_size;
    double majorities; /* the sum of each group's largest cell */
} table;

static double log2_binomial(double n, double k) {
    int sign = 0; /* lgamma() would write it to a global */
    return (lgamma_r(n + 1, &sign) - lgamma_r(k + 1, &sign) - lgamma_r(n - k + 1, &sign)) / M_LN2;
}

static void add_group(sums *total, double size, double topic_count) {
    if (size == 0)
        return;
    total->pairs += size * (size - 1) / 2;
    total->size_bits += size * log2(size);
    total->code_bits += log2_binomial(size + topic_count - 1, topic_count - 1);
}

/* `cell` has a zero for each topic, before and after. */
static void add_row(table *t, const kl_judged *judged, kl_list row, bool is_rest, uint32_t *cell) {
    for (size_t i = 0; i < row.count; i++)
        cell[judged->topics[row.items[i]].items[0]]++;
    uint32_t largest = 0;
    for (size_t i = 0; i < row.count; i++) {
        uint32_t *size = &cell[judged->topics[row.items[i]].items[0]];
        add_group(is_rest ? &t->rest_cells : &t->cells, *size, t->topic_count);
        largest = KL_MAX(largest, *size);
        *size = 0;
    }
    add_group(is_rest ? &t->rest : &t->clusters, (double)row.count, t->topic_count);
    t->majorities += largest;
}

static bool fill_table(kl_arena *arena, const kl_judged *judged, table *t) {
    const uint32_t rest = (uint32_t)judged->cluster_count;
    kl_list *first = KL_NEW(arena, kl_list, judged->count);
    uint32_t *topic_sizes = KL_ZEROS(arena, uint32_t, judged->topic_count);
    uint32_t *cell = KL_ZEROS(arena, uint32_t, judged->topic_count);
    if (arena->failed)
        return false;
    for (size_t d = 0; d < judged->count; d++) {
        first[d] = (kl_list){judged->clusters[d].count ? judged->clusters[d].items : &rest, 1};
        t->topic_count += !topic_sizes[judged->topics[d].items[0]]++;
    }
    const kl_list *rows = kl_invert_lists(arena, first, judged->count, (size_t)rest + 1);
    if (!rows)
        return false;
    for (size_t topic = 0; topic < judged->topic_count; topic++)
        add_group(&t->topics, topic_sizes[topic], t->topic_count);
    for (size_t row = 0; row <= rest; row++)
        add_row(t, judged, rows[row], row == rest, cell);
    t->documents = (double)judged->count;
    t->rest_size = (double)rows[rest].count;
    return true;
}

/* In ari, nmi and q0 a document of the rest stands alone, and adds neither pairs nor size bits. */

static double adjusted_rand(const table *t) {
    double all_pairs = KL_MAX(1, t->documents * (t->documents - 1) / 2);
    double chance = t->topics.pairs * t->clusters.pairs / all_pairs;
    double best = (t->topics.pairs + t->clusters.pairs) / 2;
    return best == chance ? 1 : (t->cells.pairs - chance) / (best - chance);
}

static double entropy(const table *t, sums groups) {
    return (t->documents * log2(t->documents) - groups.size_bits) / t->documents;
}

static double normalised_mutual_information(const table *t) {
    double apart = entropy(t, t->topics) + entropy(t, t->clusters);
    return apart == 0 ? 1 : KL_MAX(0, 2 * (apart - entropy(t, t->cells)) / apart);
}

/* Dom 2001: the bits that tell a document's topic to someone who knows its cluster. */
static double dom_cost(const table *t) {
    double code_bits = t->clusters.code_bits + t->rest_size * log2(t->topic_count);
    return (t->clusters.size_bits - t->cells.size_bits + code_bits) / t->documents;
}

void kl_score_partition(kl_arena *arena, const kl_judged *judged, double *scores) {
    table t = {0};
    if (!fill_table(arena, judged, &t))
        return;
    scores[KL_ARI] = adjusted_rand(&t);
    scores[KL_NMI] = normalised_mutual_information(&t);
    scores[KL_Q0] = dom_cost(&t);
    scores[KL_Q2] = t.topic_count == 1 ? 1 : t.topics.code_bits / t.documents / scores[KL_Q0];

    /* Here the rest is one group: standing alone, each of them would count as a pure cluster. */
    double mixed = t.clusters.size_bits - t.cells.size_bits;
    scores[KL_ENTROPY] = (mixed + (t.rest.size_bits - t.rest_cells.size_bits)) / t.documents;
    scores[KL_PURITY] = t.majorities / t.documents;
}
