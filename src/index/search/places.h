/* Where in a document the query's words and phrases stand. */
#ifndef KL_PLACES_H
#define KL_PLACES_H

#include "index/store/postings.h"

/* A place in a document where a term stands. */
typedef struct {
    uint32_t start, end;
    uint32_t term;
    uint32_t next; /* while a phrase is followed: where its next word must start */
} kl_match;

typedef KL_VECTOR(kl_match) kl_matches;

enum { KL_SIEVE_SIZE = 4096 };

/* Zero it, then set `error`. Documents ascend from call to call on the same postings. */
typedef struct {
    kl_matches matches; /* ordered by their starts */
    kl_matches spare;
    uint8_t sieve[KL_SIEVE_SIZE], stamp; /* see continue_phrases() */
    kl_error *error;
} kl_locator;

/* Each adds to `matches`: the places of any of the forms, or of all the words in a row. */
void kl_locate_word(kl_locator *locator, uint32_t term, kl_postings *forms, size_t count,
                    uint32_t document);
void kl_locate_phrase(kl_locator *locator, uint32_t term, kl_postings *words, size_t count,
                      uint32_t document);

enum { KL_PHRASE_BATCH = 64 };

/* A word's occurrences in each document of a batch. */
typedef struct {
    kl_bytes lists[KL_PHRASE_BATCH];
    uint32_t counts[KL_PHRASE_BATCH];
    uint32_t term_length;
} kl_batched_word;

/* Some documents that hold all the words of a phrase. */
typedef struct {
    kl_batched_word *words;
    size_t word_count;
    uint32_t count;
    size_t size; /* of all the lists */
    uint32_t documents[KL_PHRASE_BATCH];
    uint32_t phrases[KL_PHRASE_BATCH]; /* how often each holds the phrase */
} kl_phrase_batch;

/* Sets the batch's `phrases`. */
void kl_count_phrases(kl_locator *locator, kl_phrase_batch *batch);

void kl_locator_free(kl_locator *locator);

#endif
