/* Which documents match. */
#include "index/search/search.h"
#include "index/search/wide_phrase.h"

kl_postings *kl_open_term(kl_search *search, uint32_t term, size_t segment) {
    const kl_found_term *found = &search->terms[term];
    uint32_t first = found->starts[segment];
    uint32_t count = kl_entry_count(found, segment);
    kl_postings *postings = KL_NEW(search->arena, kl_postings, count);
    for (uint32_t i = 0; postings && i < count; i++)
        kl_open_postings(&postings[i], &search->commit->segments.items[segment],
                         &found->entries.items[first + i], search->error);
    return postings;
}

/* ---- Phrases ---- */

/* The first document from `document` on that is in all the postings; KL_NONE if there is none. */
KL_INLINE uint32_t next_shared(kl_postings *postings, size_t count, uint32_t document) {
    for (size_t i = 0, agreed = 0; agreed < count && document != KL_NONE;) {
        uint32_t found = kl_seek_posting(&postings[i], document);
        agreed = found == document ? agreed + 1 : 1;
        document = found;
        i = i + 1 < count ? i + 1 : 0;
    }
    return document;
}

/* Fills the batch with live documents from `document` on. Returns where to go on, or KL_NONE. */
KL_INLINE uint32_t fill_batch(kl_phrase_batch *batch, kl_postings *postings, uint32_t document) {
    enum { ENOUGH_BYTES = 4096, CACHE_LINE = 64 };
    size_t words = batch->word_count;
    batch->size = batch->count = 0;
    for (; batch->count < KL_PHRASE_BATCH && batch->size < ENOUGH_BYTES; document++) {
        document = next_shared(postings, words, document);
        if (document == KL_NONE)
            break;
        if (kl_bitset_has(postings->segment->deleted, document))
            continue;
        for (size_t i = 0; i < words; i++) {
            kl_batched_word *word = &batch->words[i];
            word->counts[batch->count] = kl_posting_count(&postings[i], postings[i].at);
            if (words == 1)
                break;
            kl_bytes list = word->lists[batch->count] = kl_posting_occurrences(&postings[i]);
            batch->size += (size_t)(list.end - list.at);
            __builtin_prefetch(list.at);
            __builtin_prefetch(list.at + KL_MIN(list.end - list.at, CACHE_LINE));
            __builtin_prefetch(list.end);
        }
        batch->documents[batch->count++] = document;
    }
    return document;
}

static void count_batch(kl_search *search, kl_phrase_batch *batch) {
    enum { MOST_WIDE_BYTES = 1 << 20 }; /* it takes twenty times as much memory */
    if (batch->word_count == 1)
        memcpy(batch->phrases, batch->words->counts, sizeof batch->phrases);
    else if (batch->size > MOST_WIDE_BYTES || !KL_HAS_AVX2 ||
             !kl_count_phrases_wide(search->arena, batch))
        kl_count_phrases(&search->locator, batch);
}

KL_VECTORISED static void mark_phrase(kl_search *search, kl_found_term *found,
                                      kl_postings *postings, size_t words, uint64_t *set) {
    kl_phrase_batch batch = {.words = KL_ZEROS(search->arena, kl_batched_word, words),
                             .word_count = words};
    for (size_t i = 0; batch.words && i < words; i++)
        batch.words[i].term_length = postings[i].term_length;
    for (uint32_t next = 0; next != KL_NONE && kl_search_ok(search);) {
        next = fill_batch(&batch, postings, next);
        count_batch(search, &batch);
        if (!KL_RESERVE(&found->phrase_counts, batch.count)) {
            kl_fail_memory(search->error);
            return;
        }
        for (uint32_t i = 0; i < batch.count; i++) {
            uint32_t document = batch.documents[i];
            bool holds = batch.phrases[i];
            set[document / 64] |= (uint64_t)holds << document % 64;
            found->phrase_counts.items[found->phrase_counts.count] =
                (kl_phrase_count){postings->segment->base + document, batch.phrases[i]};
            found->phrase_counts.count += holds;
        }
    }
}

/* ---- Sets of documents ---- */

/* Neighbours share a word of the set, and each would wait for the other's store. */
KL_VECTORISED static void mark_postings(kl_postings *postings, uint64_t *set) {
    enum { STRANDS = 4 };
    while (kl_next_block(postings) && kl_unpack_block(postings)) {
        uint32_t length = postings->count / STRANDS;
        for (uint32_t i = 0; i < length; i++)
            for (uint32_t strand = 0; strand < STRANDS; strand++)
                kl_bitset_add(set, postings->documents[strand * length + i]);
        for (uint32_t i = STRANDS * length; i < postings->count; i++)
            kl_bitset_add(set, postings->documents[i]);
    }
}

/* Returns how many are left. */
KL_VECTORISED static uint32_t drop_deleted(const kl_segment *segment, uint64_t *set) {
    size_t words = kl_bitset_words((uint32_t)segment->entry.documents);
    for (size_t i = 0; i < words; i++)
        set[i] &= ~segment->deleted[i];
    return kl_bitset_shared(set, set, words);
}

static void match_term(kl_search *search, uint32_t term, uint64_t *set) {
    kl_found_term *found = &search->terms[term];
    bool is_known = search->query.terms[term].is_phrase && found->is_matched;
    for (size_t i = 0; i < found->phrase_counts.count; i++)
        kl_bitset_add(set, found->phrase_counts.items[i].document);
    if (is_known || !kl_search_step(search, "searching", term))
        return;
    found->is_matched = true;
    found->documents = 0;
    for (size_t s = 0; s < search->commit->segments.count; s++) {
        const kl_segment *segment = &search->commit->segments.items[s];
        uint64_t *part = set + segment->base / 64;
        kl_mark mark = kl_arena_mark(search->arena);
        kl_postings *postings = kl_open_term(search, term, s);
        size_t count = postings ? kl_entry_count(found, s) : 0;
        if (count && search->query.terms[term].is_phrase)
            mark_phrase(search, found, postings, count, part);
        else
            for (size_t i = 0; i < count; i++)
                mark_postings(&postings[i], part);
        found->documents += drop_deleted(segment, part);
        kl_arena_release(search->arena, mark);
    }
}

/* Turns a set of live documents into that of the others. */
static void complement(const kl_commit *commit, uint64_t *set) {
    for (size_t s = 0; s < commit->segments.count; s++) {
        const kl_segment *segment = &commit->segments.items[s];
        uint64_t *part = set + segment->base / 64;
        uint32_t count = (uint32_t)segment->entry.documents;
        for (size_t i = 0; i < kl_bitset_words(count); i++)
            part[i] = ~(part[i] | segment->deleted[i]);
        if (count % 64)
            part[count / 64] &= ((uint64_t)1 << count % 64) - 1;
    }
}

static void match_node(kl_search *search, const kl_query_node *node, uint64_t *set) {
    size_t words = search->commit->space / 64;
    if (node->kind == KL_TERM) {
        memset(set, 0, words * sizeof *set);
        match_term(search, node->term, set);
        return;
    }
    match_node(search, node->first, set);
    if (node->kind == KL_NOT) {
        complement(search->commit, set);
        return;
    }
    kl_mark mark = kl_arena_mark(search->arena);
    uint64_t *other = KL_NEW(search->arena, uint64_t, words);
    for (const kl_query_node *child = node->first->next; child && kl_search_ok(search);
         child = child->next) {
        match_node(search, child, other);
        for (size_t i = 0; i < words; i++)
            set[i] = node->kind == KL_ALL ? set[i] & other[i] : set[i] | other[i];
    }
    kl_arena_release(search->arena, mark);
}

uint64_t *kl_match_documents(kl_search *search) {
    uint64_t *set = KL_NEW(search->arena, uint64_t, search->commit->space / 64);
    if (set)
        match_node(search, search->query.root, set);
    return kl_search_ok(search) ? set : NULL;
}
