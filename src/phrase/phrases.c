/* First terms are independent of each other, so the tree is grown for a run of them at a time. That
 * keeps it in the cache, and is how threads share the work. */
#include "phrase/phrases.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/sort.h"
#include "phrase/tree.h"

typedef KL_VECTOR(kl_phrase) phrase_list;

/* ---- From a tree to its phrases ---- */

typedef struct {
    kl_tree *tree;
    phrase_list found;
    uint32_t path[KL_LONGEST_PHRASE];
} reader;

static void keep_phrase(reader *from, const kl_node *node, kl_phrase phrase) {
    kl_tree *tree = from->tree;
    phrase.occurrences = tree->suffixes.items + node->start;
    phrase.occurrence_count = node->size;
    phrase.uses = node->uses;
    phrase.frequency = node->frequency;
    phrase.weight = 1;
    phrase.terms = node->size ? tree->text + phrase.occurrences->place
                              : KL_COPY(tree->arena, uint32_t, from->path, phrase.length);
    tree->failed |= !phrase.terms || !KL_PUSH(&from->found, phrase);
}

/* `so_far` has the words above the node. Returns the most uses of any phrase that begins with the
 * node's words, itself included. */
static uint32_t read_node(reader *from, const kl_node *node, kl_phrase so_far) {
    if (kl_extends_left(node))
        return node->uses;
    from->path[so_far.length++] = node->key;
    so_far.topical_words += from->tree->suffixes.roles[node->key] == KL_TOPICAL;
    uint32_t right = 0;
    for (uint32_t i = 0; i < node->child_count; i++) {
        uint32_t longer = read_node(from, &from->tree->nodes.items[node->first_child + i], so_far);
        right = KL_MAX(right, longer);
    }
    if (!kl_ends_well(from->tree, node))
        return right;
    if (right < node->uses && so_far.topical_words) {
        uint32_t taken = KL_MAX(node->left, right);
        so_far.dependence = taken > node->uses / 2 ? (float)taken / (float)node->uses : 0;
        keep_phrase(from, node, so_far);
    }
    return node->uses;
}

static phrase_list find_below(kl_tree *tree, uint32_t first, uint32_t end) {
    reader from = {.tree = tree};
    kl_grow_tree(tree, first, end);
    tree->failed |= !KL_RESERVE(&from.found, tree->root_count);
    for (uint32_t root = 0; !tree->failed && root < tree->root_count; root++)
        read_node(&from, &tree->nodes.items[root], (kl_phrase){0});
    return from.found;
}

/* ---- Runs of first terms ---- */

typedef struct {
    uint32_t *starts; /* count + 1 terms */
    uint32_t count;
} run_list;

/* All ranks cut alike. A team's runs are long, since each takes dozens of steps together. */
static run_list cut_into_runs(const kl_corpus *corpus, uint32_t terms, kl_arena *arena) {
    enum { ROWS_ALONE = 1 << 14, ROWS_A_RANK = 1 << 19 };
    uint64_t enough = corpus->team ? (uint64_t)corpus->team->size * ROWS_A_RANK : ROWS_ALONE;
    run_list runs = {KL_NEW(arena, uint32_t, (size_t)terms + 1), 0};
    uint64_t rows = enough;
    for (uint32_t term = 0; runs.starts && term < terms; rows += corpus->frequencies[term++]) {
        if (rows >= enough) {
            runs.starts[runs.count++] = term;
            rows = 0;
        }
    }
    if (runs.starts)
        runs.starts[runs.count] = terms;
    return runs;
}

static kl_tree *make_trees(const kl_tree *model, run_list runs, int threads, kl_arena *arena) {
    const uint32_t *starts = model->suffixes.starts;
    uint32_t terms = model->suffixes.term_count;
    uint32_t largest_term = 0;
    uint32_t largest_run = 0;
    for (uint32_t term = 0; term < terms; term++)
        largest_term = KL_MAX(largest_term, starts[term + 1] - starts[term]);
    for (uint32_t run = 0; run < runs.count; run++)
        largest_run = KL_MAX(largest_run, starts[runs.starts[run + 1]] - starts[runs.starts[run]]);
    kl_tree *trees = KL_NEW(arena, kl_tree, (size_t)threads);
    for (int i = 0; trees && i < threads; i++) {
        trees[i] = *model;
        trees[i].branches = KL_ZEROS(arena, kl_branch, terms + 1);
        trees[i].met = KL_NEW(arena, uint32_t, terms + 2);
        trees[i].keys = KL_NEW(arena, uint32_t, largest_run);
        trees[i].spare = KL_NEW(arena, kl_suffix, largest_term);
    }
    return trees;
}

static kl_phrase *join_lists(phrase_list *lists, uint32_t count, uint32_t *joined,
                             kl_arena *arena) {
    size_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += lists[i].count;
    kl_phrase *items = KL_NEW(arena, kl_phrase, total);
    *joined = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (items && lists[i].count)
            memcpy(items + *joined, lists[i].items, lists[i].count * sizeof *items);
        *joined += (uint32_t)lists[i].count;
        free(lists[i].items);
    }
    return items;
}

static void weigh_by_field(kl_phrase *phrases, uint32_t count, const kl_corpus *corpus,
                           kl_arena *arena) {
    enum { UNIT = 1 << 20 };
    kl_mark mark = kl_arena_mark(arena);
    uint32_t *by_place = KL_NEW(arena, uint32_t, corpus->starts[corpus->rows.count]);
    uint64_t *totals = KL_ZEROS(arena, uint64_t, count);
    if (arena->failed)
        return;
    for (uint32_t place = 0, weight = UNIT; place < corpus->starts[corpus->rows.count]; place++) {
        uint32_t item = corpus->items[place];
        if (kl_begins_value(item))
            weight = (uint32_t)(corpus->field_weights[item - KL_VALUE] * UNIT);
        by_place[place] = weight;
    }
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < phrases[i].occurrence_count; j++)
            totals[i] += by_place[phrases[i].occurrences[j].place];
    kl_combine(corpus->team, arena, KL_SUM_64, totals, count);
    for (uint32_t i = 0; i < count; i++)
        phrases[i].weight = (float)((double)totals[i] / UNIT / phrases[i].uses);
    kl_arena_release(arena, mark);
}

bool kl_phrases_find(kl_phrases *phrases, const kl_corpus *corpus, kl_phrase_scope scope,
                     int threads, kl_arena *arena) {
    kl_tree model = {.text = corpus->items,
                     .least_frequency = scope.least_frequency,
                     .team = corpus->team,
                     .arena = arena};
    if (!kl_suffixes_by_first_term(&model.suffixes, corpus, scope, threads, arena))
        return false;
    const uint32_t *starts = model.suffixes.starts;
    uint32_t terms = model.suffixes.term_count;
    /* A team's steps are taken by one thread. */
    threads =
        corpus->team ? 1 : kl_threads_for(threads, starts[terms], KL_LEAST_TOKENS_A_THREAD / 2);
    run_list runs = cut_into_runs(corpus, terms, arena);
    phrase_list *lists = KL_ZEROS(arena, phrase_list, runs.count);
    const kl_tree *trees = make_trees(&model, runs, threads, arena);
    if (arena->failed)
        return false;

    atomic_bool failed = false;
#pragma omp parallel num_threads(threads)
    {
        kl_tree tree = trees[omp_get_thread_num()];
#pragma omp for schedule(dynamic)
        for (uint32_t run = 0; run < runs.count; run++) {
            double done = 0.3 + 0.7 * run / runs.count;
            if (run && !omp_get_thread_num() && !kl_goes_on(scope.pulse, KL_FINDING_PHRASES, done))
                failed = true;
            if (!failed)
                lists[run] = find_below(&tree, runs.starts[run], runs.starts[run + 1]);
            if (tree.failed)
                failed = true;
        }
        free(tree.nodes.items);
    }
    kl_phrase *found = join_lists(lists, runs.count, &phrases->count, arena);
    phrases->items = found;
    arena->failed |= failed;
    if (corpus->heaviest_field > 0)
        weigh_by_field(found, phrases->count, corpus, arena);
    return !arena->failed;
}
