#include "cluster/bases.h"

#include <math.h>

#include "base/bitset.h"
#include "base/forest.h"
#include "base/sort.h"
#include "cluster/choose.h"
#include "cluster/label.h"

enum { LEAST_WORDS_A_THREAD = 1 << 22 };

uint32_t kl_useful_count(const kl_job *job) {
    enum { FEWEST = 15, MOST = 50 };
    uint32_t count = (uint32_t)(1.5 * sqrt(job->corpus->rows.count));
    return job->wanted ? job->wanted : KL_MIN(KL_MAX(count, FEWEST), MOST);
}

bool kl_find_label_phrases(const kl_job *job, kl_phrases *phrases) {
    enum { ROWS_FOR_ONE_MORE = 1500 };
    kl_phrase_scope scope = {.least_frequency = 2 + job->corpus->rows.count / ROWS_FOR_ONE_MORE};
    return kl_job_step(job, "finding phrases", 0) &&
           kl_phrases_find(phrases, job->corpus, scope, job->threads, job->arena);
}

bool kl_can_label(const kl_job *job, const kl_phrase *phrase) {
    if (kl_readability(job->corpus, phrase) == 0)
        return false;
    const char *text = job->bans ? kl_written_form(job, phrase, NULL) : NULL;
    return !text || !kl_is_banned(job->bans, text);
}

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
                      nesting};
    sorted.rows_of = KL_ZEROS(arena, uint64_t, count * sorted.row_words);
    sorted.bases_of = KL_ZEROS(arena, uint64_t, rows * sorted.base_words);
    float *sizes = KL_NEW(arena, float, count);
    for (uint32_t i = 0; sizes && i < count; i++)
        sizes[i] = (float)bases[i].members.size;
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
            if (kl_phrase_terms(corpus, a)[i] == kl_phrase_terms(corpus, b)[j] &&
                kl_is_topical(corpus, kl_phrase_terms(corpus, a)[i]))
                return true;
    return false;
}

/* In a tree, a base well inside another is left to become its child, unless it only spells the
 * other out, as "Prime Minister" does "Minister". */
static bool should_merge(const by_size *sorted, const kl_base *larger, const kl_base *smaller,
                         uint32_t shared) {
    uint32_t whole =
        larger->members.size + (sorted->rule.jaccard ? smaller->members.size - shared : 0);
    return (float)shared > sorted->rule.overlap * (float)whole &&
           (!sorted->nesting || !kl_nests(shared, smaller->members.size, larger->members.size) ||
            share_a_term(sorted->corpus, larger->phrase, smaller->phrase));
}

/* A base that shares enough of another's rows cannot miss all but `too_few` of them, so only those
 * met in so many rows are compared. */
KL_VECTORISED static void link_to_smaller(const by_size *sorted, uint32_t own, uint32_t *parents) {
    kl_vector members = sorted->bases[sorted->order[own]].members;
    uint32_t too_few = (uint32_t)(sorted->rule.overlap * (float)members.size);
    size_t words = sorted->base_words;
    for (size_t word = own / 64; word < words; word++) {
        uint64_t met = 0;
        for (uint32_t i = too_few; i < members.size; i++)
            met |= sorted->bases_of[members.cells[i].index * words + word];
        for (met &= word == own / 64 ? ~(uint64_t)1 << own % 64 : UINT64_MAX; met; met &= met - 1) {
            size_t other = word * 64 + (size_t)__builtin_ctzll(met);
            const kl_base *smaller = &sorted->bases[sorted->order[other]];
            if (smaller->members.size <= too_few)
                return;
            uint32_t shared =
                kl_bitset_shared(sorted->rows_of + own * sorted->row_words,
                                 sorted->rows_of + other * sorted->row_words, sorted->row_words);
            if (should_merge(sorted, &sorted->bases[sorted->order[own]], smaller, shared))
#pragma omp critical(kl_bases)
                kl_unite(parents, sorted->order[own], sorted->order[other]);
        }
    }
}

/* "Jupiter Saturn" and "Saturn Jupiter" are one topic, though no row need have both. */
static void link_permutations(const kl_job *job, const kl_base *bases, uint32_t count,
                              uint32_t *parents) {
    uint64_t *bags = KL_ZEROS(job->arena, uint64_t, count);
    for (uint32_t i = 0; bags && i < count; i++) {
        const uint32_t *terms = kl_phrase_terms(job->corpus, bases[i].phrase);
        for (uint32_t j = 0; j < bases[i].phrase->length; j++)
            bags[i] += job->corpus->kinds[terms[j]] == KL_STOP ? 0 : kl_mix(terms[j] + 1);
    }
    const uint32_t *order = kl_order(job->arena, bags, count);
    for (uint32_t i = 1; order && i < count; i++)
        if (bags[order[i]] == bags[order[i - 1]])
            kl_unite(parents, order[i], order[i - 1]);
}

/* Row c lists the bases of component c, best first. */
static kl_matrix find_components(const kl_job *job, const kl_base *bases, uint32_t count,
                                 kl_merge_rule rule, bool nesting) {
    uint32_t *parents = kl_sequence(job->arena, count);
    uint32_t *component = KL_NEW(job->arena, uint32_t, count);
    kl_mark mark = kl_arena_mark(job->arena);
    by_size sorted = sort_by_size(job, bases, count, rule, nesting);
    if (job->arena->failed)
        return (kl_matrix){0};
#pragma omp parallel for schedule(dynamic, 16) num_threads(                                        \
    kl_threads_for(job->threads, (size_t)count *count *sorted.row_words, LEAST_WORDS_A_THREAD))
    for (uint32_t i = 0; i < count; i++)
        link_to_smaller(&sorted, i, parents);
    link_permutations(job, bases, count, parents);
    kl_arena_release(job->arena, mark);
    uint32_t components = kl_number_sets(parents, count, component);
    return kl_parts_to_sets(job->arena, component, count, components);
}

static kl_candidate unite_bases(const kl_job *job, const kl_base *bases, kl_vector parts,
                                kl_accumulator *strengths) {
    kl_candidate united = {.phrases = KL_NEW(job->arena, const kl_phrase *, parts.size),
                           .phrase_count = parts.size};
    static const float COUNTED_AGAIN = 0.3F;
    float total = 0;
    for (uint32_t i = 0; united.phrases && i < parts.size; i++) {
        const kl_base *base = &bases[parts.cells[i].index];
        united.phrases[i] = base->phrase;
        uint32_t before = strengths->count;
        kl_accumulate_vector(strengths, base->members, base->score);
        /* A row counts fully once, for the best phrase that it has. */
        float novel = (float)(strengths->count - before) / (float)base->members.size;
        total += base->score * (novel + COUNTED_AGAIN * (1 - novel));
    }
    united.score = total;
    kl_cell *cells = KL_NEW(job->arena, kl_cell, strengths->count);
    united.members = cells ? kl_drain(strengths, cells) : (kl_vector){0};
    return united;
}

static const kl_base *best_first(const kl_job *job, const kl_base *bases, uint32_t count) {
    float *scores = KL_NEW(job->arena, float, count);
    kl_base *sorted = KL_NEW(job->arena, kl_base, count);
    for (uint32_t i = 0; scores && i < count; i++)
        scores[i] = bases[i].score;
    const uint32_t *order = kl_order_descending(job->arena, scores, count);
    for (uint32_t i = 0; order && i < count; i++)
        sorted[i] = bases[order[i]];
    return order ? sorted : NULL;
}

bool kl_merge_bases(const kl_job *job, const kl_level *top, const kl_base *bases, uint32_t count,
                    kl_merge_rule rule) {
    bases = best_first(job, bases, count);
    if (!bases)
        return false;
    kl_matrix components = find_components(job, bases, count, rule, top->depth > 1);
    kl_candidate *candidates = KL_NEW(job->arena, kl_candidate, components.rows);
    kl_accumulator strengths = kl_accumulator_new(job->arena, job->corpus->rows.count);
    for (uint32_t i = 0; !job->arena->failed && i < components.rows; i++)
        candidates[i] = unite_bases(job, bases, kl_row(&components, i), &strengths);
    return kl_job_step(job, "naming", 0) &&
           kl_choose(job, top, candidates, components.rows, kl_useful_count(job));
}
