#include "cluster/overlaps.h"

#include "base/bitset.h"
#include "base/forest.h"
#include "base/sort.h"
#include "cluster/choose.h"

enum { LEAST_WORDS_A_THREAD = 1 << 22 };

/* Bases by falling size, as bit sets in both directions. */
typedef struct {
    const kl_base *bases;
    uint32_t count;
    const uint32_t *order;
    uint64_t *rows_of, *bases_of;
    size_t row_words, base_words;
    const kl_corpus *corpus;
    kl_merge_rule rule;
    bool nesting;
    uint32_t *others, *shared; /* room for a number for each base */
} by_size;

static by_size sort_by_size(const kl_job *job, const kl_base *bases, uint32_t count,
                            kl_merge_rule rule, bool nesting) {
    kl_arena *arena = job->arena;
    uint32_t rows = job->corpus->rows.count;
    by_size sorted = {bases,
                      count,
                      .row_words = kl_bitset_words(rows),
                      .base_words = kl_bitset_words(count),
                      job->corpus,
                      rule,
                      nesting,
                      KL_NEW(arena, uint32_t, count),
                      KL_NEW(arena, uint32_t, count)};
    sorted.rows_of = KL_ZEROS(arena, uint64_t, count * sorted.row_words);
    sorted.bases_of = KL_ZEROS(arena, uint64_t, rows * sorted.base_words);
    float *sizes = KL_NEW(arena, float, count);
    for (uint32_t i = 0; sizes && i < count; i++)
        sizes[i] = (float)bases[i].size;
    sorted.order = kl_order_descending(arena, sizes, count);
    for (uint32_t i = 0; !arena->failed && i < count; i++) {
        kl_vector members = bases[sorted.order[i]].members;
        kl_mark_rows(sorted.rows_of + i * sorted.row_words, members);
        for (uint32_t j = 0; j < members.size; j++)
            kl_bitset_add(sorted.bases_of + members.cells[j].index * sorted.base_words, i);
    }
    return sorted;
}

static bool share_a_term(const kl_corpus *corpus, const kl_phrase *a, const kl_phrase *b) {
    for (uint32_t i = 0; i < a->length; i++)
        for (uint32_t j = 0; j < b->length; j++)
            if (a->terms[i] == b->terms[j] && kl_is_topical(corpus, a->terms[i]))
                return true;
    return false;
}

static uint32_t too_few_of(const by_size *sorted, uint32_t rows) {
    return (uint32_t)((double)sorted->rule.overlap * rows);
}

KL_INLINE uint32_t shared_here(const by_size *sorted, size_t a, size_t b) {
    return kl_bitset_shared(sorted->rows_of + a * sorted->row_words,
                            sorted->rows_of + b * sorted->row_words, sorted->row_words);
}

/* In a tree, a base well inside another is left to become its child, unless it only spells the
 * other out, as "Prime Minister" does "Minister". */
static bool should_merge(const by_size *sorted, const kl_base *larger, const kl_base *smaller,
                         uint32_t shared) {
    uint32_t whole = larger->size + (sorted->rule.jaccard ? smaller->size - shared : 0);
    return shared > too_few_of(sorted, whole) &&
           (!sorted->nesting || !kl_nests(shared, smaller->size, larger->size) ||
            share_a_term(sorted->corpus, larger->phrase, smaller->phrase));
}

/* Marks the smaller bases that share enough of this rank's rows of one. What shares enough of all
 * its rows does so on some rank. Such a base cannot miss all but `too_few` of them, so only those
 * met in so many rows are compared. */
KL_VECTORISED static void propose_links(const by_size *sorted, uint32_t own, uint64_t *proposed) {
    const kl_base *base = &sorted->bases[sorted->order[own]];
    uint32_t too_few = too_few_of(sorted, base->members.size);
    uint32_t too_small = too_few_of(sorted, base->size);
    size_t words = sorted->base_words;
    for (size_t word = own / 64; word < words; word++) {
        uint64_t met = 0;
        for (uint32_t i = too_few; i < base->members.size && met != UINT64_MAX; i++)
            met |= sorted->bases_of[base->members.cells[i].index * words + word];
        for (met &= word == own / 64 ? ~(uint64_t)1 << own % 64 : UINT64_MAX; met; met &= met - 1) {
            uint32_t other = (uint32_t)word * 64 + (uint32_t)__builtin_ctzll(met);
            if (sorted->bases[sorted->order[other]].size <= too_small)
                return;
            if (shared_here(sorted, own, other) > too_few)
                kl_bitset_add(proposed, other);
        }
    }
}

/* Counts the rows that one base shares with those proposed for it, and links those that merge. */
KL_VECTORISED static void link_proposed(const kl_job *job, const by_size *sorted, uint32_t own,
                                        const uint64_t *proposed, uint32_t *parents) {
    uint32_t count = 0;
    for (size_t word = own / 64; word < sorted->base_words; word++) {
        for (uint64_t bits = proposed[word]; bits; bits &= bits - 1) {
            sorted->others[count] = (uint32_t)word * 64 + (uint32_t)__builtin_ctzll(bits);
            sorted->shared[count] = shared_here(sorted, own, sorted->others[count]);
            count++;
        }
    }
    if (count)
        kl_combine(job->corpus->team, job->arena, KL_SUM_32, sorted->shared, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t larger = sorted->order[own];
        uint32_t smaller = sorted->order[sorted->others[i]];
        if (should_merge(sorted, &sorted->bases[larger], &sorted->bases[smaller],
                         sorted->shared[i]))
            kl_unite(parents, larger, smaller);
    }
}

/* "Jupiter Saturn" and "Saturn Jupiter" are one topic, though no row need have both. */
static void link_permutations(const kl_job *job, const kl_base *bases, uint32_t count,
                              uint32_t *parents) {
    uint64_t *bags = KL_ZEROS(job->arena, uint64_t, count);
    for (uint32_t i = 0; bags && i < count; i++) {
        const uint32_t *terms = bases[i].phrase->terms;
        for (uint32_t j = 0; j < bases[i].phrase->length; j++)
            bags[i] += job->corpus->kinds[terms[j]] == KL_STOP ? 0 : kl_mix(terms[j] + 1);
    }
    const uint32_t *order = kl_order(job->arena, bags, count);
    for (uint32_t i = 1; order && i < count; i++)
        if (bags[order[i]] == bags[order[i - 1]])
            kl_unite(parents, order[i], order[i - 1]);
}

kl_matrix kl_link_bases(const kl_job *job, const kl_base *bases, uint32_t count, kl_merge_rule rule,
                        bool nesting) {
    uint32_t *parents = kl_sequence(job->arena, count);
    uint32_t *component = KL_NEW(job->arena, uint32_t, count);
    kl_mark mark = kl_arena_mark(job->arena);
    by_size sorted = sort_by_size(job, bases, count, rule, nesting);
    size_t words = sorted.base_words;
    uint64_t *proposed = KL_ZEROS(job->arena, uint64_t, count * words);
    if (job->arena->failed)
        return (kl_matrix){0};
#pragma omp parallel for schedule(dynamic, 16) num_threads(                                        \
    kl_threads_for(job->threads, (size_t)count *count *sorted.row_words, LEAST_WORDS_A_THREAD))
    for (uint32_t i = 0; i < count; i++)
        propose_links(&sorted, i, proposed + i * words);
    kl_combine(job->corpus->team, job->arena, KL_OR, proposed, count * words * sizeof *proposed);
    for (uint32_t i = 0; i < count; i++)
        link_proposed(job, &sorted, i, proposed + i * words, parents);
    link_permutations(job, bases, count, parents);
    kl_arena_release(job->arena, mark);
    uint32_t components = kl_number_sets(parents, count, component);
    return kl_parts_to_sets(job->arena, component, count, components);
}
