/* One search on its way: the query's terms are looked up, matched, ranked and shown in snippets.
 *
 * Sets of documents are bit sets over the whole index. Counts, frequencies and lengths leave out
 * deleted documents, so the answer is the same however the index came to be.
 */
#ifndef KL_SEARCH_H
#define KL_SEARCH_H

#include "index/search/places.h"
#include "index/search/query.h"
#include "index/search/snapshot.h"

typedef struct {
    uint32_t document, count;
} kl_phrase_count;

/* What the index has of a query's term. */
typedef struct {
    /* Segment by segment: a word's forms; or a phrase's words, where the segment has them all. */
    KL_VECTOR(kl_term_entry) entries;
    uint32_t *starts; /* in `entries`, for each segment and the end */

    bool is_matched;    /* and then the rest is known */
    uint32_t documents; /* that hold it */
    KL_VECTOR(kl_phrase_count) phrase_counts;
} kl_found_term;

static inline uint32_t kl_entry_count(const kl_found_term *found, size_t segment) {
    return found->starts[segment + 1] - found->starts[segment];
}

/* A failure sticks in `error`. */
typedef struct {
    kl_snapshot *snapshot;
    const kl_commit *commit;
    kl_stem_rules rules;
    kl_buffer stem;
    kl_view *view;
    kl_query query;
    kl_found_term *terms; /* one for each of the query's */
    kl_locator locator;
    kl_arena *arena;
    kl_error *error;
    klynge_progress progress;
    void *user;
} kl_search;

static inline bool kl_search_ok(kl_search *search) {
    return !search->error->status && (!search->arena->failed || kl_fail_memory(search->error));
}

/* Before the work on a term. False if the search has failed or is cancelled. */
static inline bool kl_search_step(kl_search *search, const char *stage, uint32_t term) {
    if (search->progress &&
        !search->progress(search->user, stage, (double)term / search->query.term_count))
        kl_fail(search->error, KLYNGE_CANCELLED, "the search was cancelled");
    return kl_search_ok(search);
}

/* ---- forms.c ---- */

/* Sets `view` and the entries of `terms`. */
bool kl_look_up_terms(kl_search *search);

/* The segment's table of stems, as the search's rules make them. */
kl_keys kl_stems_of(const kl_search *search, size_t segment);

/* ---- match.c ---- */

/* The live documents that the query matches; NULL after a failure. */
uint64_t *kl_match_documents(kl_search *search);

/* The postings of a term's entries in one segment; NULL when out of memory. */
kl_postings *kl_open_term(kl_search *search, uint32_t term, size_t segment);

/* ---- rank.c ---- */

/* The best documents, in the order of their numbers. */
typedef struct {
    uint32_t *documents, *ranks;
    float *scores;
    uint32_t count, total;
} kl_ranking;

bool kl_rank(kl_search *search, const uint64_t *matched, const klynge_search_options *options,
             kl_ranking *ranking);

/* ---- cosine.c ---- */

/* SMART's weights (thesis 2.2 and 2.3). */
float kl_smart_tf(uint32_t count);
double kl_smart_idf(uint32_t all_documents, uint32_t documents);

/* By document; NULL after a failure. The first call on a snapshot reads all its postings. */
const float *kl_document_norms(kl_search *search);

#endif
