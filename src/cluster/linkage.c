/* Each cluster has a row of similarities, but no merge writes to another cluster's row: a row
 * catches up with the merges that it missed when it is next read. That keeps every access inside
 * one row, where the cache is, and a leaf needs no memory until a chain reaches it.
 */
#include "cluster/linkage.h"

#include <math.h>

#include "base/forest.h"
#include "base/sort.h"
#include "matrix/dense.h"

/* A cluster goes by one of its leaves. */
typedef struct {
    uint32_t kept, gone;
} merge;

typedef struct {
    float *row;    /* for average link, sums over the pairs of leaves */
    uint32_t seen; /* merges that the row knows of */
    uint32_t size; /* 0 once merged into another */
    bool in_chain;
} cluster;

typedef struct {
    kl_arena *arena;
    uint32_t leaves, stride;
    kl_linkage linkage;
    kl_similarities *fill;
    const void *source;
    cluster *clusters;
    float *scales;  /* by cluster: turns an entry into a similarity */
    float *offsets; /* by cluster: 0, or -1 to put it below every live one */
    merge *merges;
    float *similarities; /* by merge */
    uint32_t merge_count;
    float **free_rows;
    uint32_t free_count;
} linker;

KL_INLINE float combine(kl_linkage linkage, float a, float b) {
    return linkage == KL_AVERAGE_LINK  ? a + b
           : linkage == KL_SINGLE_LINK ? KL_MAX(a, b)
                                       : KL_MIN(a, b);
}

static float *current_row(linker *link, uint32_t index) {
    cluster *own = &link->clusters[index];
    if (!own->row) {
        own->row = link->free_count ? link->free_rows[--link->free_count]
                                    : KL_NEW(link->arena, float, link->stride);
        if (!own->row)
            return NULL;
        memset(own->row, 0, link->stride * sizeof(float));
        link->fill(link->source, index, own->row);
    }
    float *row = own->row;
    const merge *merges = link->merges;
    for (uint32_t i = own->seen, end = link->merge_count; i < end; i++)
        row[merges[i].kept] = combine(link->linkage, row[merges[i].kept], row[merges[i].gone]);
    own->seen = link->merge_count;
    return row;
}

KL_VECTORISED static kl_cell greatest_entry(const linker *link, const float *row) {
    float most[KL_LANES];
    uint32_t where[KL_LANES] = {0};
    for (uint32_t lane = 0; lane < KL_LANES; lane++)
        most[lane] = -1;
    for (uint32_t first = 0; first < link->stride; first += KL_LANES) {
#pragma omp simd
        for (uint32_t lane = 0; lane < KL_LANES; lane++) {
            size_t i = (size_t)first + lane;
            float value = row[i] * link->scales[i] + link->offsets[i];
            where[lane] = value > most[lane] ? first : where[lane];
            most[lane] = value > most[lane] ? value : most[lane];
        }
    }
    kl_cell best = {where[0], most[0]};
    for (uint32_t lane = 1; lane < KL_LANES; lane++)
        if (most[lane] > best.value)
            best = (kl_cell){where[lane] + lane, most[lane]};
    return best;
}

static kl_cell nearest(linker *link, uint32_t index, const float *row) {
    float scale = link->scales[index];
    link->scales[index] = 0;
    link->offsets[index] = -1;
    kl_cell best = greatest_entry(link, row);
    link->scales[index] = scale;
    link->offsets[index] = 0;
    best.value *= scale;
    return best;
}

KL_VECTORISED static void combine_rows(const linker *link, float *restrict into,
                                       const float *from) {
    kl_linkage linkage = link->linkage;
    for (uint32_t i = 0, count = link->stride; i < count; i++)
        into[i] = combine(linkage, into[i], from[i]);
}

static void merge_pair(linker *link, merge pair, float similarity) {
    cluster *kept = &link->clusters[pair.kept];
    cluster *gone = &link->clusters[pair.gone];
    combine_rows(link, current_row(link, pair.kept), current_row(link, pair.gone));
    link->free_rows[link->free_count++] = gone->row;
    kept->size += gone->size;
    kept->in_chain = false;
    *gone = (cluster){0};
    link->scales[pair.kept] = link->linkage == KL_AVERAGE_LINK ? 1 / (float)kept->size : 1;
    link->scales[pair.gone] = 0;
    link->offsets[pair.gone] = -1;
    link->similarities[link->merge_count] = similarity;
    link->merges[link->merge_count++] = pair;
}

/* The chain's links get strictly stronger, so neither ties nor rounding can send it in a circle. */
static bool follow_chains(linker *link, kl_cell *chain) {
    uint32_t length = 0;
    for (uint32_t start = 0; link->merge_count + 1 < link->leaves;) {
        while (!link->clusters[start].size)
            start++;
        if (!length)
            chain[length++] = (kl_cell){start, -1};
        kl_cell top = chain[length - 1];
        link->clusters[top.index].in_chain = true;
        const float *row = current_row(link, top.index);
        if (!row)
            return false;
        kl_cell next = nearest(link, top.index, row);
        if (next.value > top.value && !link->clusters[next.index].in_chain) {
            chain[length++] = next;
            continue;
        }
        length -= 2;
        uint32_t other = chain[length].index;
        merge_pair(link, (merge){KL_MIN(top.index, other), KL_MAX(top.index, other)}, top.value);
    }
    return true;
}

static void sort_merges(const linker *link, kl_join *joins) {
    uint32_t *parents = kl_sequence(link->arena, link->leaves);
    uint32_t *nodes = kl_sequence(link->arena, link->leaves);
    const uint32_t *order = kl_order_descending(link->arena, link->similarities, link->merge_count);
    for (uint32_t i = 0; !link->arena->failed && i < link->merge_count; i++) {
        uint32_t a = kl_root(parents, link->merges[order[i]].kept);
        uint32_t b = kl_root(parents, link->merges[order[i]].gone);
        joins[i] = (kl_join){KL_MIN(nodes[a], nodes[b]), KL_MAX(nodes[a], nodes[b]), 0,
                             link->similarities[order[i]]};
        joins[i].size = kl_node_size(joins, link->leaves, nodes[a]) +
                        kl_node_size(joins, link->leaves, nodes[b]);
        kl_unite(parents, a, b);
        nodes[KL_MIN(a, b)] = link->leaves + i;
    }
}

kl_join *kl_link(kl_arena *arena, uint32_t leaves, kl_linkage linkage, kl_similarities *fill,
                 const void *source) {
    kl_join *joins = KL_NEW(arena, kl_join, leaves);
    kl_mark mark = kl_arena_mark(arena);
    uint32_t stride = (uint32_t)kl_round_up(leaves, KL_LANES);
    linker link = {arena,
                   leaves,
                   stride,
                   linkage,
                   fill,
                   source,
                   .clusters = KL_NEW(arena, cluster, leaves),
                   .scales = KL_NEW(arena, float, stride),
                   .offsets = KL_NEW(arena, float, stride),
                   .merges = KL_NEW(arena, merge, leaves),
                   .similarities = KL_NEW(arena, float, leaves),
                   .free_rows = KL_NEW(arena, float *, leaves)};
    kl_cell *chain = KL_NEW(arena, kl_cell, leaves);
    if (arena->failed)
        return NULL;
    for (uint32_t i = 0; i < stride; i++) {
        link.scales[i] = i < leaves ? 1 : 0;
        link.offsets[i] = link.scales[i] - 1;
    }
    for (uint32_t i = 0; i < leaves; i++)
        link.clusters[i] = (cluster){.size = 1};
    if (follow_chains(&link, chain))
        sort_merges(&link, joins);
    kl_arena_release(arena, mark);
    return arena->failed ? NULL : joins;
}

uint32_t kl_joins_reaching(const kl_join *joins, uint32_t leaves, float least) {
    uint32_t count = 0;
    while (count + 1 < leaves && joins[count].similarity >= least)
        count++;
    return count;
}

uint32_t kl_cut(kl_arena *arena, const kl_join *joins, uint32_t leaves, uint32_t count,
                uint32_t *part_of) {
    uint32_t *parents = kl_sequence(arena, leaves + count);
    if (arena->failed)
        return 0;
    for (uint32_t i = 0; i < count; i++) {
        kl_unite(parents, joins[i].left, leaves + i);
        kl_unite(parents, joins[i].right, leaves + i);
    }
    return kl_number_sets(parents, leaves, part_of);
}
