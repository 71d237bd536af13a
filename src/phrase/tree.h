/* The suffix tree below some first terms, as far down as enough rows share a phrase.
 *
 * It is grown a level at a time, by sorting each node's interval of the suffix array by the next
 * term, so no LCP array is needed. The ranks of a team grow the same tree, each over its own rows.
 */
#ifndef KL_TREE_H
#define KL_TREE_H

#include "phrase/suffixes.h"

typedef struct {
    uint32_t key;             /* its last term */
    uint32_t start, size;     /* its interval on this rank */
    uint32_t uses, frequency; /* its occurrences and rows on all ranks */
    uint32_t left; /* the uses that have the context that most of them have, if there is one */
    uint32_t first_child, child_count; /* by ascending key */
} kl_node;

typedef struct {
    uint32_t size, frequency, last_row_after;
} kl_branch;

/* One thread's tree. Zero `nodes` and `failed`, and free the nodes. */
typedef struct {
    const uint32_t *text;
    kl_suffixes suffixes;
    uint32_t least_frequency;
    kl_team *team;
    kl_arena *arena; /* for the steps of a team only */

    kl_branch *branches; /* by key; all 0 between nodes */
    uint32_t *met;       /* room for every key, and one more */
    uint32_t *keys;      /* room for a key for each suffix of the first terms */
    kl_suffix *spare;    /* room for the suffixes of any one of them */

    KL_VECTOR(kl_node) nodes; /* level by level */
    uint32_t root_count;
    bool failed;
} kl_tree;

/* Replaces the nodes with those of the first terms from `first` up to `end`. */
void kl_grow_tree(kl_tree *tree, uint32_t first, uint32_t end);

static inline bool kl_ends_well(const kl_tree *tree, const kl_node *node) {
    return tree->suffixes.roles[node->key] != KL_CONNECTS;
}

/* Then all below it can be extended to the left as well, so it is given no children. */
static inline bool kl_extends_left(const kl_node *node) {
    return node->left == node->uses;
}

#endif
