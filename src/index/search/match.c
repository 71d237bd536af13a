/* Which documents match, and where in them the terms stand. */
#include "index/search/search.h"

kl_postings *kl_open_term(kl_search *search, uint32_t term, size_t segment) {
    const kl_found_term *found = &search->terms[term];
    uint32_t first = found->starts[segment];
    uint32_t count = found->starts[segment + 1] - first;
    kl_postings *postings = KL_NEW(search->arena, kl_postings, count);
    for (uint32_t i = 0; postings && i < count; i++)
        kl_open_postings(&postings[i], &search->commit->segments.items[segment],
                         &found->entries.items[first + i], search->error);
    return postings;
}

/* ---- Within a document ---- */

/* Sets `spare` to the occurrences of the posting at hand. */
static void read_occurrences(kl_search *search, uint32_t term, kl_postings *postings) {
    kl_bytes bytes = kl_posting_occurrences(postings);
    kl_matches *found = &search->spare;
    found->count = 0;
    if (!KL_RESERVE(found, (size_t)(bytes.end - bytes.at))) {
        kl_fail_memory(search->error);
        return;
    }
    kl_match *out = found->items;
    for (uint32_t length = postings->term_length, after = 0; bytes.at < bytes.end;) {
        kl_occurrence word = kl_take_occurrence(&bytes, after, length);
        *out++ = (kl_match){word.start, word.end, term, word.next};
        after = word.start + 1;
    }
    found->count = (size_t)(out - found->items);
}

/* Keeps those of `spare` that the posting at hand continues, and lengthens them by its word. Few
 * are, so a sieve of the awaited offsets saves the unforeseeable branches of a plain merge. */
static void continue_phrases(kl_search *search, kl_postings *postings) {
    kl_bytes bytes = kl_posting_occurrences(postings);
    kl_match *kept = search->spare.items;
    const kl_match *at = kept;
    const kl_match *last = at + search->spare.count - 1;
    uint8_t *sieve = search->sieve;
    uint8_t stamp = ++search->stamp;
    for (const kl_match *begun = at; begun <= last; begun++)
        sieve[begun->next % KL_SIEVE_SIZE] = stamp;
    uint32_t length = postings->term_length;
    for (uint32_t after = 0, end = last->next;
         bytes.at < bytes.end && after <= end && at <= last;) {
        kl_occurrence word = kl_take_occurrence(&bytes, after, length);
        after = word.start + 1;
        if (sieve[word.start % KL_SIEVE_SIZE] != stamp)
            continue;
        while (at < last && at->next < word.start)
            at++;
        if (at->next == word.start) {
            *kept++ = (kl_match){at->start, word.end, at->term, word.next};
            at++;
        }
    }
    search->spare.count = (size_t)(kept - search->spare.items);
}

/* Sets `spare` to the phrase's places in the document at which all its postings stand. */
static void follow_phrase(kl_search *search, uint32_t term, kl_postings *postings, size_t count) {
    read_occurrences(search, term, &postings[0]);
    for (size_t i = 1; i < count && search->spare.count; i++)
        continue_phrases(search, &postings[i]);
}

static void merge_spare(kl_search *search) {
    kl_matches *all = &search->matches;
    const kl_match *added = search->spare.items;
    size_t left = search->spare.count;
    if (!KL_RESERVE(all, left)) {
        kl_fail_memory(search->error);
        return;
    }
    size_t old = all->count;
    all->count += left;
    while (left) {
        kl_match *place = &all->items[old + left - 1];
        *place = old && all->items[old - 1].start > added[left - 1].start ? all->items[--old]
                                                                          : added[--left];
    }
}

void kl_locate_term(kl_search *search, uint32_t term, kl_postings *postings, size_t count,
                    uint32_t document) {
    bool is_phrase = search->query.terms[term].is_phrase;
    size_t present = 0;
    for (size_t i = 0; i < count; i++) {
        if (kl_seek_posting(&postings[i], document) != document)
            continue;
        present++;
        if (is_phrase)
            continue;
        read_occurrences(search, term, &postings[i]);
        merge_spare(search);
    }
    if (is_phrase && count && present == count) {
        follow_phrase(search, term, postings, count);
        merge_spare(search);
    }
}

/* ---- Sets of documents ---- */

/* The first document from `document` on that is in all the postings; KL_NONE if there is none. */
static uint32_t next_shared(kl_postings *postings, size_t count, uint32_t document) {
    for (size_t i = 0, agreed = 0; agreed < count && document != KL_NONE;) {
        uint32_t found = kl_seek_posting(&postings[i], document);
        agreed = found == document ? agreed + 1 : 1;
        document = found;
        i = i + 1 < count ? i + 1 : 0;
    }
    return document;
}

static void mark_phrase(kl_search *search, uint32_t term, kl_postings *postings, size_t count,
                        uint64_t *set) {
    const kl_segment *segment = postings->segment;
    for (uint32_t document = 0; (document = next_shared(postings, count, document)) != KL_NONE;
         document++) {
        if (kl_bitset_has(segment->deleted, document))
            continue;
        if (count > 1)
            follow_phrase(search, term, postings, count);
        kl_phrase_count found = {segment->base + document,
                                 count > 1 ? (uint32_t)search->spare.count
                                           : kl_posting_count(postings, postings->at)};
        if (!found.count)
            continue;
        kl_bitset_add(set, document);
        if (!KL_PUSH(&search->terms[term].phrase_counts, found))
            kl_fail_memory(search->error);
    }
}

KL_VECTORISED static void mark_postings(kl_postings *postings, uint64_t *set) {
    while (kl_next_block(postings) && kl_unpack_block(postings))
        for (uint32_t i = 0, count = postings->count; i < count; i++)
            kl_bitset_add(set, postings->documents[i]);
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
        size_t count = postings ? found->starts[s + 1] - found->starts[s] : 0;
        if (count && search->query.terms[term].is_phrase)
            mark_phrase(search, term, postings, count, part);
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
