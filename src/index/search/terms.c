/* The index's words with their document frequencies. */
#include <stdlib.h>

#include "base/sort.h"
#include "cluster/context.h"
#include "index/search/search.h"
#include "index/store/vocabulary.h"

typedef struct {
    klynge_terms shown;
    kl_snapshot *snapshot; /* the words lie in its maps */
    klynge_term *terms;
} owned_terms;

typedef KL_VECTOR(klynge_term) term_list;

static uint32_t count_live(const kl_segment *segment, const kl_term_entry *term, kl_error *error) {
    if (segment->live == segment->entry.documents)
        return term->documents;
    uint32_t live = 0;
    kl_postings postings;
    kl_open_postings(&postings, segment, term, error);
    while (kl_next_block(&postings) && kl_unpack_block(&postings))
        for (uint32_t i = 0; i < postings.count; i++)
            live += !kl_bitset_has(segment->deleted, postings.documents[i]);
    return live;
}

static bool collect(const kl_commit *commit, double share, term_list *list, kl_arena *arena,
                    kl_error *error) {
    kl_vocabulary words;
    if (!kl_open_vocabulary(&words, commit->segments.items, commit->segments.count, arena, error))
        return false;
    while (kl_next_word(&words)) {
        uint32_t documents = 0;
        for (size_t i = 0; i < words.count; i++)
            if (words.parts[i].has_word)
                documents += count_live(&words.segments[i], &words.parts[i].entry, error);
        if (documents && (double)documents / commit->live > share &&
            !KL_PUSH(list,
                     (klynge_term){words.word, documents, kl_smart_idf(commit->live, documents)}))
            return kl_fail_memory(error);
    }
    return !error->status;
}

static klynge_term *commonest_first(const term_list *list, kl_arena *arena) {
    uint64_t *keys = KL_NEW(arena, uint64_t, list->count);
    for (size_t i = 0; keys && i < list->count; i++)
        keys[i] = UINT32_MAX - list->items[i].documents;
    const uint32_t *order = kl_order(arena, keys, (uint32_t)list->count);
    klynge_term *terms = order ? calloc(list->count + 1, sizeof *terms) : NULL;
    for (size_t i = 0; terms && i < list->count; i++)
        terms[i] = list->items[order[i]];
    return terms;
}

static bool list_terms(klynge_context *context, double share, owned_terms *out) {
    const kl_commit *commit = &out->snapshot->commit;
    term_list list = {0};
    if (collect(commit, share, &list, &context->scratch, &context->error))
        out->terms = commonest_first(&list, &context->scratch);
    out->shown = (klynge_terms){out->terms, list.count, commit->live};
    free(list.items);
    kl_arena_reset(&context->scratch);
    return out->terms || kl_fail_memory(&context->error);
}

klynge_status klynge_list_terms(klynge_context *context, klynge_index *index, double share,
                                klynge_terms **terms) {
    kl_error_clear(&context->error);
    *terms = NULL;
    owned_terms *out = calloc(1, sizeof *out);
    if (!out) {
        kl_fail_memory(&context->error);
        return KLYNGE_NO_MEMORY;
    }
    out->snapshot = kl_hold_snapshot(index, &context->error);
    if (out->snapshot && list_terms(context, share, out))
        *terms = &out->shown;
    else
        klynge_terms_free(&out->shown);
    return context->error.status;
}

void klynge_terms_free(klynge_terms *terms) {
    owned_terms *owned = (owned_terms *)terms;
    if (!owned)
        return;
    kl_release_snapshot(owned->snapshot);
    free(owned->terms);
    free(owned);
}
