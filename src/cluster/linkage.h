/* Exact agglomerative clustering by nearest-neighbour chains (Müllner, 2011). */
#ifndef KL_LINKAGE_H
#define KL_LINKAGE_H

#include "cluster/settings.h"
#include "matrix/sparse.h"

/* With n leaves, join i makes node n + i. Joins come by falling similarity. */
typedef struct {
    uint32_t left, right, size;
    float similarity;
} kl_join;

static inline uint32_t kl_node_size(const kl_join *joins, uint32_t leaves, uint32_t node) {
    return node < leaves ? 1 : joins[node - leaves].size;
}

/* Writes a leaf's similarity to every leaf, 0 or more, over a row of zeros. Called once a leaf. */
typedef void kl_similarities(const void *source, uint32_t leaf, float *row);

/* `leaves - 1` joins, in quadratic time. NULL when out of memory. */
kl_join *kl_link(kl_arena *arena, uint32_t leaves, kl_linkage linkage, kl_similarities *fill,
                 const void *source);

/* How many joins have a similarity of `least` or more. */
uint32_t kl_joins_reaching(const kl_join *joins, uint32_t leaves, float least);

/* The part of each leaf after the first `count` joins, numbered from 0. Returns how many parts. */
uint32_t kl_cut(kl_arena *arena, const kl_join *joins, uint32_t leaves, uint32_t count,
                uint32_t *part_of);

#endif
