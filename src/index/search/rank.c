/* Scores the matching documents a term at a time, and picks the best.
 *
 * BM25 is that of Robertson and others, with an idf that stays above 0. Equal scores are ordered by
 * the documents' hashes, so the order in which they were indexed never shows.
 */
#include <math.h>

#include "base/sort.h"
#include "index/search/order.h"
#include "index/search/search.h"

static const float k1 = 1.2F;
static const float b = 0.75F;

/* The arrays of floats go with `documents`. */
typedef struct {
    kl_search *search;
    const uint64_t *matched;
    uint32_t *documents; /* ascending */
    uint32_t count;
    uint32_t *counts; /* of the term at hand, by document; true for the matching ones */
    float *scores;
} scorer;

KL_VECTORISED static uint32_t *list_members(kl_arena *arena, const uint64_t *set, size_t words,
                                            uint32_t *count) {
    *count = kl_bitset_shared(set, set, words);
    uint32_t *members = KL_NEW(arena, uint32_t, *count);
    uint32_t *out = members;
    for (size_t i = 0; members && i < words; i++)
        for (uint64_t bits = set[i]; bits; bits &= bits - 1)
            *out++ = (uint32_t)(i * 64) + (uint32_t)__builtin_ctzll(bits);
    return members;
}

/* In `documents`. */
static uint32_t end_of_segment(const scorer *self, const kl_segment *segment) {
    return kl_first_at_least(self->documents, self->count,
                             segment->base + (uint32_t)segment->entry.documents);
}

/* May also say so for a member just outside. */
static bool has_member_within(const uint64_t *set, uint32_t first, uint32_t end) {
    for (uint32_t word = first / 64; word * 64 < end; word++)
        if (set[word])
            return true;
    return false;
}

KL_VECTORISED static void count_postings(kl_postings *postings, const uint64_t *matched,
                                         uint32_t *restrict counts) {
    while (kl_next_block(postings)) {
        if (!has_member_within(matched, postings->first, postings->end) ||
            !kl_unpack_block(postings))
            continue;
        uint32_t repeats[KL_POSTING_RUN];
        kl_unpack_column(postings, KL_COUNTS, repeats);
        for (uint32_t i = 0, count = postings->count; i < count; i++)
            counts[postings->documents[i]] += repeats[i] + 1;
    }
}

static void count_term(const scorer *self, uint32_t term) {
    kl_search *search = self->search;
    const kl_found_term *found = &search->terms[term];
    for (uint32_t i = 0; i < self->count; i++)
        self->counts[self->documents[i]] = 0;
    for (size_t i = 0; i < found->phrase_counts.count; i++)
        self->counts[found->phrase_counts.items[i].document] = found->phrase_counts.items[i].count;
    for (size_t s = 0; !search->query.terms[term].is_phrase && s < search->commit->segments.count;
         s++) {
        const kl_segment *segment = &search->commit->segments.items[s];
        for (uint32_t i = found->starts[s]; i < found->starts[s + 1]; i++) {
            kl_postings postings;
            kl_open_postings(&postings, segment, &found->entries.items[i], search->error);
            count_postings(&postings, self->matched + segment->base / 64,
                           self->counts + segment->base);
        }
    }
}

static bool is_to_be_scored(kl_search *search, uint32_t term) {
    return search->query.terms[term].wanted && search->terms[term].documents &&
           kl_search_step(search, "ranking", term);
}

/* ---- BM25 ---- */

/* The count at which a term gives each document half its weight. */
KL_VECTORISED static float *find_halfway_counts(const scorer *self) {
    const kl_commit *commit = self->search->commit;
    float *restrict halfway = KL_NEW(self->search->arena, float, self->count);
    float per_word = k1 * b * (float)((double)commit->live / (double)KL_MAX(commit->live_words, 1));
    for (uint32_t i = 0; halfway && i < self->count;) {
        const kl_segment *segment = kl_segment_of(commit, self->documents[i]);
        const uint32_t *lengths = kl_segment_lengths(segment, self->search->error);
        if (!lengths)
            return NULL;
        for (uint32_t end = end_of_segment(self, segment); i < end; i++)
            halfway[i] =
                k1 * (1 - b) + per_word * (float)lengths[self->documents[i] - segment->base];
    }
    return halfway;
}

KL_VECTORISED static void add_bm25(const scorer *self, const float *halfway, float weight) {
    float *restrict scores = self->scores;
    for (uint32_t i = 0; i < self->count; i++) {
        float count = (float)(int32_t)self->counts[self->documents[i]];
        scores[i] += weight * count / (count + halfway[i]);
    }
}

static void score_by_bm25(const scorer *self) {
    kl_search *search = self->search;
    const float *halfway = find_halfway_counts(self);
    for (uint32_t term = 0; halfway && term < search->query.term_count; term++) {
        if (!is_to_be_scored(search, term))
            continue;
        double documents = search->terms[term].documents;
        double idf = log(1 + (search->commit->live - documents + 0.5) / (documents + 0.5));
        count_term(self, term);
        add_bm25(self, halfway, (float)idf * (k1 + 1));
    }
}

/* ---- The thesis's cosine (2.4) ---- */

static void score_by_cosine(const scorer *self) {
    kl_search *search = self->search;
    const float *norms = kl_document_norms(search);
    double query_square = 0;
    for (uint32_t term = 0; norms && term < search->query.term_count; term++) {
        if (!is_to_be_scored(search, term))
            continue;
        double idf = kl_smart_idf(search->commit->live, search->terms[term].documents);
        query_square += idf * idf;
        count_term(self, term);
        for (uint32_t i = 0; i < self->count; i++)
            self->scores[i] += (float)(idf * idf) * kl_smart_tf(self->counts[self->documents[i]]);
    }
    /* A phrase is no axis of the documents' vectors, and could lift a short one above 1. */
    for (uint32_t i = 0; norms && i < self->count; i++)
        if (self->scores[i] > 0)
            self->scores[i] =
                fminf(1, self->scores[i] / (norms[self->documents[i]] * (float)sqrt(query_square)));
}

/* ---- The best ---- */

/* No score of the best `top` is below this. The maxima of groups give a close bound cheaply. */
KL_VECTORISED static float bound_of_best(const scorer *self, uint32_t top) {
    uint32_t groups = (uint32_t)KL_MIN(self->count, 4 * (uint64_t)top);
    float *restrict maxima = KL_COPY(self->search->arena, float, self->scores, groups);
    if (!maxima)
        return 0;
    for (uint32_t start = groups; start < self->count; start += groups) {
        const float *scores = self->scores + start;
        for (uint32_t i = 0, end = KL_MIN(groups, self->count - start); i < end; i++)
            maxima[i] = KL_MAX(maxima[i], scores[i]);
    }
    return kl_select(maxima, groups, top - 1);
}

static void keep_best(scorer *self, uint32_t top) {
    float least = bound_of_best(self, top);
    uint32_t kept = 0;
    for (uint32_t i = 0, count = self->count; i < count; i++) {
        float score = self->scores[i];
        self->scores[kept] = score;
        self->documents[kept] = self->documents[i];
        kept += score >= least;
    }
    self->count = kept;
}

/* Ascending keys for falling scores. */
static uint64_t *make_keys(const scorer *self) {
    kl_search *search = self->search;
    uint64_t *keys = KL_NEW(search->arena, uint64_t, self->count);
    for (uint32_t i = 0; keys && i < self->count;) {
        const kl_segment *segment = kl_segment_of(search->commit, self->documents[i]);
        const uint64_t *hashes = kl_segment_hashes(segment, search->error);
        if (!hashes)
            return NULL;
        for (uint32_t end = end_of_segment(self, segment); i < end; i++)
            keys[i] = kl_descending_key(self->scores[i]) << 32 |
                      hashes[self->documents[i] - segment->base] >> 32;
    }
    return keys;
}

static bool pick_best(scorer *self, uint32_t top, kl_ranking *ranking) {
    kl_arena *arena = self->search->arena;
    if (self->count > top)
        keep_best(self, top);
    uint32_t count = self->count;
    uint32_t *ranks = kl_ranks_of(arena, make_keys(self), count);
    if (!kl_search_ok(self->search))
        return false;
    uint32_t kept = count > top ? 0 : count;
    for (uint32_t i = kept; i < count; i++) {
        uint32_t rank = ranks[i];
        ranks[kept] = rank;
        self->documents[kept] = self->documents[i];
        self->scores[kept] = self->scores[i];
        kept += rank < top;
    }
    *ranking = (kl_ranking){self->documents, ranks, self->scores, kept, ranking->total};
    return true;
}

bool kl_rank(kl_search *search, const uint64_t *matched, const klynge_search_options *options,
             kl_ranking *ranking) {
    uint32_t space = search->commit->space;
    scorer self = {.search = search, .matched = matched};
    self.documents = list_members(search->arena, matched, space / 64, &self.count);
    *ranking = (kl_ranking){.total = self.count};
    if (!self.count || !options->top)
        return kl_search_ok(search);
    self.counts = KL_ZEROS(search->arena, uint32_t, space);
    self.scores = KL_ZEROS(search->arena, float, self.count);
    if (!kl_search_ok(search))
        return false;
    (options->ranking == KLYNGE_COSINE ? score_by_cosine : score_by_bm25)(&self);
    return kl_search_ok(search) && pick_best(&self, options->top, ranking);
}
