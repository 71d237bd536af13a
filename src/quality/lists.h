/* Who belongs to what: the topics of a document, or the documents of a cluster. */
#ifndef KL_LISTS_H
#define KL_LISTS_H

#include "base/arena.h"
#include "base/common.h"

/* No number stands twice in one list. */
typedef struct {
    const uint32_t *items;
    size_t count;
} kl_list;

/* For each number below `bound`, the lists that hold it, ascending. NULL when out of memory. */
kl_list *kl_invert_lists(kl_arena *arena, const kl_list *lists, size_t count, size_t bound);

/* Counts how many numbers one list shares with each of many, in time linear in what is shared. */
typedef struct {
    const kl_list *holders; /* the many lists, inverted */
    uint32_t *shared;       /* for each of the many */
    uint32_t *met;          /* those that share something */
    size_t met_count;
} kl_overlaps;

/* Check the arena before use. */
kl_overlaps kl_overlaps_among(kl_arena *arena, const kl_list *lists, size_t count, size_t bound);
void kl_count_overlaps(kl_overlaps *overlaps, kl_list list);

#endif
