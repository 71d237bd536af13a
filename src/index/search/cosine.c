/* The lengths of the documents' tf-idf vectors. They change with every commit and stemmer, so they
 * are not stored. An axis is a stem, told from the others by its 32-bit hash. */
#include <math.h>
#include <stdlib.h>

#include "index/search/search.h"

float kl_smart_tf(uint32_t count) {
    return count < 2 ? (float)count : 1 + logf(1 + logf((float)count));
}

double kl_smart_idf(uint32_t all_documents, uint32_t documents) {
    return log((1.0 + all_documents) / documents);
}

typedef struct {
    kl_search *search;
    uint32_t *places; /* in each segment's table of stems */
    uint32_t *counts; /* of the stem at hand, by document */
    uint32_t *holders, holder_count;
    double *squares;
} measurer;

static uint64_t next_key(const measurer *self, size_t segment) {
    kl_keys stems = kl_stems_of(self->search, segment);
    return kl_key_at(&stems, self->places[segment]);
}

static void count_next_form(measurer *self, size_t segment) {
    const kl_segment *stored = &self->search->commit->segments.items[segment];
    uint32_t term = (uint32_t)next_key(self, segment);
    self->places[segment]++;
    kl_term_entry entry;
    if (!kl_read_term(stored, term, &entry, self->search->error))
        return;
    kl_postings postings;
    kl_open_postings(&postings, stored, &entry, self->search->error);
    while (kl_next_block(&postings) && kl_unpack_block(&postings)) {
        for (uint32_t i = 0; i < postings.count; i++) {
            if (kl_bitset_has(stored->deleted, postings.documents[i]))
                continue;
            uint32_t document = stored->base + postings.documents[i];
            if (!self->counts[document])
                self->holders[self->holder_count++] = document;
            /* The sum of a forged index must not come round to 0. */
            self->counts[document] =
                KL_MAX(self->counts[document] + kl_posting_count(&postings, i), 1);
        }
    }
}

/* False after the last. */
static bool add_next_stem(measurer *self) {
    const kl_commit *commit = self->search->commit;
    uint64_t least = UINT64_MAX;
    for (size_t s = 0; s < commit->segments.count; s++) {
        uint64_t key = next_key(self, s);
        least = KL_MIN(least, key);
    }
    if (least == UINT64_MAX)
        return false;
    self->holder_count = 0;
    for (size_t s = 0; s < commit->segments.count; s++)
        while (kl_key_has(next_key(self, s), (uint32_t)(least >> 32)))
            count_next_form(self, s);
    double idf = kl_smart_idf(commit->live, KL_MAX(self->holder_count, 1));
    for (uint32_t i = 0; i < self->holder_count; i++) {
        uint32_t document = self->holders[i];
        double weight = idf * kl_smart_tf(self->counts[document]);
        self->squares[document] += weight * weight;
        self->counts[document] = 0;
    }
    return true;
}

static float *measure(kl_search *search) {
    uint32_t space = search->commit->space;
    measurer self = {.search = search,
                     .places = KL_ZEROS(search->arena, uint32_t, search->commit->segments.count),
                     .counts = KL_ZEROS(search->arena, uint32_t, space),
                     .holders = KL_NEW(search->arena, uint32_t, space),
                     .squares = KL_ZEROS(search->arena, double, space)};
    for (bool more = kl_search_ok(search); more;)
        more = add_next_stem(&self);
    float *norms = kl_search_ok(search) ? calloc(space, sizeof *norms) : NULL;
    for (uint32_t i = 0; norms && i < space; i++)
        norms[i] = (float)sqrt(self.squares[i]);
    return norms;
}

const float *kl_document_norms(kl_search *search) {
    pthread_mutex_lock(&search->snapshot->measuring);
    if (!search->view->norms)
        search->view->norms = measure(search);
    const float *norms = search->view->norms;
    pthread_mutex_unlock(&search->snapshot->measuring);
    if (!norms)
        kl_fail_memory(search->error);
    return norms;
}
