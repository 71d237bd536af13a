#include "index/search/places.h"

#include <stdlib.h>

/* Sets `spare` to the occurrences of a word. */
static void read_occurrences(kl_locator *locator, uint32_t term, kl_bytes bytes, uint32_t length) {
    kl_matches *found = &locator->spare;
    found->count = 0;
    if (!KL_RESERVE(found, (size_t)(bytes.end - bytes.at))) {
        kl_fail_memory(locator->error);
        return;
    }
    kl_match *out = found->items;
    for (uint32_t after = 0; bytes.at < bytes.end;) {
        kl_occurrence word = kl_take_occurrence(&bytes, after, length);
        *out++ = (kl_match){word.start, word.end, term, word.next};
        after = word.start + 1;
    }
    found->count = (size_t)(out - found->items);
}

/* Keeps those of `spare` that a word continues, and lengthens them by it. Few
 * are, so a sieve of the awaited offsets saves the unforeseeable branches of a plain merge. */
static void continue_phrases(kl_locator *locator, kl_bytes bytes, uint32_t length) {
    kl_match *kept = locator->spare.items;
    const kl_match *at = kept;
    const kl_match *last = at + locator->spare.count - 1;
    uint8_t *sieve = locator->sieve;
    uint8_t stamp = ++locator->stamp;
    for (const kl_match *begun = at; begun <= last; begun++)
        sieve[begun->next % KL_SIEVE_SIZE] = stamp;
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
    locator->spare.count = (size_t)(kept - locator->spare.items);
}

static void merge_spare(kl_locator *locator) {
    kl_matches *all = &locator->matches;
    const kl_match *added = locator->spare.items;
    size_t left = locator->spare.count;
    if (!KL_RESERVE(all, left)) {
        kl_fail_memory(locator->error);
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

void kl_locate_word(kl_locator *locator, uint32_t term, kl_postings *forms, size_t count,
                    uint32_t document) {
    for (kl_postings *form = forms; form < forms + count; form++) {
        if (kl_seek_posting(form, document) != document)
            continue;
        read_occurrences(locator, term, kl_posting_occurrences(form), form->term_length);
        merge_spare(locator);
    }
}

void kl_locate_phrase(kl_locator *locator, uint32_t term, kl_postings *words, size_t count,
                      uint32_t document) {
    for (size_t i = 0; i < count; i++)
        if (kl_seek_posting(&words[i], document) != document)
            return;
    read_occurrences(locator, term, kl_posting_occurrences(words), words->term_length);
    for (size_t i = 1; i < count && locator->spare.count; i++)
        continue_phrases(locator, kl_posting_occurrences(&words[i]), words[i].term_length);
    merge_spare(locator);
}

void kl_count_phrases(kl_locator *locator, kl_phrase_batch *batch) {
    const kl_batched_word *words = batch->words;
    for (uint32_t document = 0; document < batch->count; document++) {
        read_occurrences(locator, 0, words->lists[document], words->term_length);
        for (size_t i = 1; i < batch->word_count && locator->spare.count; i++)
            continue_phrases(locator, words[i].lists[document], words[i].term_length);
        batch->phrases[document] = (uint32_t)locator->spare.count;
    }
}

void kl_locator_free(kl_locator *locator) {
    free(locator->matches.items);
    free(locator->spare.items);
}
