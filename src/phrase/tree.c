#include "phrase/tree.h"

#include <stdlib.h>

#include "base/sort.h"

/* The nodes from `first` up to `end`, whose phrases have `length` words. */
typedef struct {
    uint32_t first, end, length;
    uint32_t base; /* the suffix whose next term is keys[0] */
} level;

static bool goes_on(const kl_tree *tree) {
    return !tree->failed && !(tree->team && tree->arena->failed);
}

static void *take(const kl_tree *tree, size_t count, size_t size) {
    tree->arena->failed |= tree->failed;
    return kl_arena_zeros(tree->arena, count, size);
}

/* Adds up, over the ranks, one member of the nodes from `first` on. */
static void add_up(const kl_tree *tree, uint32_t first, size_t member) {
    size_t count = tree->nodes.count - first;
    uint32_t *sums = take(tree, count, sizeof *sums);
    for (size_t i = 0; sums && i < count; i++)
        memcpy(&sums[i], (char *)&tree->nodes.items[first + i] + member, sizeof *sums);
    kl_combine(tree->team, tree->arena, KL_SUM_32, sums, count);
    for (size_t i = 0; sums && i < count; i++)
        memcpy((char *)&tree->nodes.items[first + i] + member, &sums[i], sizeof *sums);
}

/* ---- The words before ---- */

/* Boyer and Moore's vote, which finds the context that most suffixes have if there is one. */
typedef struct {
    uint32_t leader, lead;
} vote;

static vote hold_vote(const kl_tree *tree, const kl_node *node) {
    const kl_suffix *suffixes = tree->suffixes.items + node->start;
    vote held = {0};
    for (uint32_t i = 0, size = kl_ends_well(tree, node) ? node->size : 0; i < size; i++) {
        held.leader = held.lead ? held.leader : suffixes[i].context;
        held.lead += held.leader == suffixes[i].context ? 1 : -1;
    }
    return held;
}

static vote join_votes(vote a, vote b) {
    if (a.leader == b.leader)
        return (vote){a.leader, a.lead + b.lead};
    return a.lead > b.lead ? (vote){a.leader, a.lead - b.lead} : (vote){b.leader, b.lead - a.lead};
}

static const vote *vote_together(const kl_tree *tree, level at) {
    size_t nodes = at.end - at.first;
    size_t count = nodes;
    vote *votes = take(tree, count, sizeof *votes);
    for (size_t i = 0; votes && i < count; i++)
        votes[i] = hold_vote(tree, &tree->nodes.items[at.first + i]);
    votes = kl_gather(tree->team, tree->arena, votes, &count, sizeof *votes);
    for (size_t i = nodes; i < count; i++)
        votes[i % nodes] = join_votes(votes[i % nodes], votes[i]);
    return votes;
}

static void look_left(const kl_tree *tree, level at) {
    const vote *votes = tree->team ? vote_together(tree, at) : NULL;
    for (uint32_t index = at.first; index < at.end; index++) {
        kl_node *node = &tree->nodes.items[index];
        vote held = votes ? votes[index - at.first] : hold_vote(tree, node);
        const kl_suffix *suffixes = tree->suffixes.items + node->start;
        uint32_t count = 0;
        for (uint32_t i = 0; held.leader && held.lead && i < node->size; i++)
            count += held.leader == suffixes[i].context;
        node->left = count;
    }
    if (tree->team)
        add_up(tree, at.first, offsetof(kl_node, left));
}

/* ---- The words after ---- */

static uint32_t *keys_of(const kl_tree *tree, level at, const kl_node *node) {
    return tree->keys + (node->start - at.base);
}

/* Fills the node's branches, and returns how many keys it listed in `met`. */
static uint32_t count_branches(const kl_tree *tree, level at, const kl_node *node) {
    const kl_suffix *suffixes = tree->suffixes.items + node->start;
    const uint32_t *keys = keys_of(tree, at, node);
    uint32_t count = 0;
    for (uint32_t i = 0, size = node->size; i < size; i++) {
        kl_branch old = tree->branches[keys[i]];
        uint32_t row_after = suffixes[i].row + 1;
        tree->met[count] = keys[i];
        count += !old.size;
        tree->branches[keys[i]] =
            (kl_branch){old.size + 1, old.frequency + (old.last_row_after != row_after), row_after};
    }
    return count;
}

static kl_node child_for(const kl_tree *tree, uint32_t key) {
    kl_branch own = tree->branches[key];
    return (kl_node){key, .size = own.size, .uses = own.size, .frequency = own.frequency};
}

static int by_key(const void *a, const void *b) {
    uint32_t first = ((const kl_node *)a)->key;
    uint32_t second = ((const kl_node *)b)->key;
    return (first > second) - (first < second);
}

/* Gives the node a child for each next term that `least` of this rank's rows have there. */
static void propose_children(kl_tree *tree, level at, uint32_t index, uint32_t least) {
    if (!KL_RESERVE(&tree->nodes, tree->nodes.items[index].size / least + 1)) {
        tree->failed = true;
        return;
    }
    kl_node *node = &tree->nodes.items[index];
    const kl_suffix *suffixes = tree->suffixes.items + node->start;
    uint32_t *keys = keys_of(tree, at, node);
    for (uint32_t i = 0, size = node->size; i < size; i++)
        keys[i] = kl_phrase_key(&tree->suffixes, tree->text[suffixes[i].place + at.length]);
    kl_node *children = tree->nodes.items + tree->nodes.count;
    uint32_t count = 0;
    for (uint32_t i = 0, met = count_branches(tree, at, node); i < met; i++) {
        uint32_t key = tree->met[i];
        if (tree->branches[key].frequency >= least && tree->suffixes.roles[key] != KL_SEPARATES)
            children[count++] = child_for(tree, key);
        tree->branches[key] = (kl_branch){0};
    }
    if (count > 1)
        qsort(children, count, sizeof *children, by_key);
    node->first_child = (uint32_t)tree->nodes.count;
    node->child_count = count;
    tree->nodes.count += count;
}

/* The children that any rank proposed, each as its parent and its key, in order. */
static const uint64_t *pool_proposals(const kl_tree *tree, level at, size_t *count) {
    *count = tree->nodes.count - at.end;
    uint64_t *all = take(tree, *count, sizeof *all);
    for (uint32_t parent = at.first; all && parent < at.end; parent++) {
        kl_node node = tree->nodes.items[parent];
        for (uint32_t child = node.first_child; child < node.first_child + node.child_count;
             child++)
            all[child - at.end] = (uint64_t)parent << 32 | tree->nodes.items[child].key;
    }
    all = kl_gather(tree->team, tree->arena, all, count, sizeof *all);
    const uint32_t *order = kl_order(tree->arena, all, (uint32_t)*count);
    uint64_t *distinct = take(tree, *count, sizeof *distinct);
    size_t kept = 0;
    for (size_t i = 0; goes_on(tree) && i < *count; i++)
        if (!kept || distinct[kept - 1] != all[order[i]])
            distinct[kept++] = all[order[i]];
    *count = kept;
    return distinct;
}

/* A phrase with enough rows in all has its share of them on some rank, which proposes it. Here all
 * ranks count every proposal, and keep those that are frequent after all. */
static void agree_on_children(kl_tree *tree, level at) {
    size_t count = 0;
    const uint64_t *proposals = pool_proposals(tree, at, &count);
    tree->nodes.count = at.end;
    tree->failed |= !KL_RESERVE(&tree->nodes, count);
    for (size_t i = 0; goes_on(tree) && i < count;) {
        uint64_t parent = proposals[i] >> 32;
        uint32_t met = count_branches(tree, at, &tree->nodes.items[parent]);
        for (; i < count && proposals[i] >> 32 == parent; i++)
            tree->nodes.items[tree->nodes.count++] = child_for(tree, (uint32_t)proposals[i]);
        while (met)
            tree->branches[tree->met[--met]] = (kl_branch){0};
    }
    add_up(tree, at.end, offsetof(kl_node, uses));
    add_up(tree, at.end, offsetof(kl_node, frequency));
    for (uint32_t parent = at.first; parent < at.end; parent++)
        tree->nodes.items[parent].child_count = 0;
    tree->nodes.count = at.end;
    for (size_t i = 0; goes_on(tree) && i < count; i++) {
        kl_node *parent = &tree->nodes.items[proposals[i] >> 32];
        if (tree->nodes.items[at.end + i].frequency < tree->least_frequency)
            continue;
        if (!parent->child_count++)
            parent->first_child = (uint32_t)tree->nodes.count;
        tree->nodes.items[tree->nodes.count++] = tree->nodes.items[at.end + i];
    }
}

/* Moves the suffixes of each child together, in their order; the others go last. */
static void sort_interval(const kl_tree *tree, level at, const kl_node *node) {
    kl_node *children = tree->nodes.items + node->first_child;
    uint32_t *next = tree->met; /* by one more than the child; 0 for the others */
    next[0] = 0;
    for (uint32_t i = 0; i < node->child_count; next[0] += children[i++].size) {
        children[i].start = node->start + next[0];
        next[i + 1] = next[0];
    }
    if (children[0].size == node->size)
        return;
    for (uint32_t i = 0; i < node->child_count; i++)
        tree->branches[children[i].key].size = i + 1;
    kl_suffix *suffixes = tree->suffixes.items + node->start;
    const uint32_t *keys = keys_of(tree, at, node);
    for (uint32_t i = 0, size = node->size; i < size; i++)
        tree->spare[next[tree->branches[keys[i]].size]++] = suffixes[i];
    memcpy(suffixes, tree->spare, node->size * sizeof *suffixes);
    for (uint32_t i = 0; i < node->child_count; i++)
        tree->branches[children[i].key].size = 0;
}

static void look_right(kl_tree *tree, level at) {
    uint32_t ranks = (uint32_t)kl_ranks(tree->team);
    uint32_t fair_share = (tree->least_frequency + ranks - 1) / ranks;
    for (uint32_t index = at.first; !tree->failed && index < at.end; index++)
        if (!kl_extends_left(&tree->nodes.items[index]))
            propose_children(tree, at, index, fair_share);
    if (tree->team)
        agree_on_children(tree, at);
    for (uint32_t index = at.first; goes_on(tree) && index < at.end; index++)
        if (tree->nodes.items[index].child_count)
            sort_interval(tree, at, &tree->nodes.items[index]);
}

static void plant_roots(kl_tree *tree, uint32_t first, uint32_t end) {
    const kl_suffixes *suffixes = &tree->suffixes;
    tree->nodes.count = tree->root_count = 0;
    tree->failed |= !KL_RESERVE(&tree->nodes, end - first);
    for (uint32_t term = first; !tree->failed && term < end; term++) {
        uint32_t start = suffixes->starts[term];
        uint32_t size = suffixes->starts[term + 1] - start;
        uint32_t frequency = 0;
        for (uint32_t i = start; i < start + size; i++)
            frequency += i == start || suffixes->items[i].row != suffixes->items[i - 1].row;
        tree->nodes.items[tree->nodes.count++] =
            (kl_node){term, start, size, size, .frequency = frequency};
    }
    if (tree->team) {
        add_up(tree, 0, offsetof(kl_node, uses));
        add_up(tree, 0, offsetof(kl_node, frequency));
    }
    for (size_t i = 0; i < tree->nodes.count; i++) {
        tree->nodes.items[tree->root_count] = tree->nodes.items[i];
        tree->root_count += tree->nodes.items[i].frequency >= tree->least_frequency;
    }
    tree->nodes.count = tree->root_count;
}

void kl_grow_tree(kl_tree *tree, uint32_t first, uint32_t end) {
    kl_mark mark = tree->team ? kl_arena_mark(tree->arena) : (kl_mark){0};
    plant_roots(tree, first, end);
    level at = {0, tree->root_count, 1, tree->suffixes.starts[first]};
    while (goes_on(tree) && at.first < at.end) {
        look_left(tree, at);
        if (at.length < KL_LONGEST_PHRASE)
            look_right(tree, at);
        at = (level){at.end, (uint32_t)tree->nodes.count, at.length + 1, at.base};
    }
    tree->failed = !goes_on(tree);
    if (tree->team)
        kl_arena_release(tree->arena, mark);
}
