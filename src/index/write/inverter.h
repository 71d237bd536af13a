/* Turns documents into the postings of their terms, in memory and in one pass. */
#ifndef KL_INVERTER_H
#define KL_INVERTER_H

#include "base/arena.h"
#include "index/write/draft.h"
#include "text/tokenizer.h"

typedef struct kl_posting_list kl_posting_list;

/* Zeroed, it is ready. */
typedef struct {
    kl_strings words;                 /* terms, and written words that fold to another */
    KL_VECTOR(kl_posting_list) lists; /* one for each of `words` */
    kl_arena pool;
    void *outgrown[32]; /* pieces of the pool to use again, by the log of their size */
    size_t memory;      /* about as much as it holds, and will need for writing */
    kl_buffer lowered;
    KL_VECTOR(uint32_t) forms; /* of the words at hand */
    KL_VECTOR(uint32_t) met;   /* the terms of the document at hand */
    kl_tokenizer tokenizer;
    bool failed; /* out of memory */
} kl_inverter;

/* Takes a record's text and returns how many words it has. Documents ascend, below 2^24. */
uint32_t kl_invert(kl_inverter *inverter, uint32_t document, klynge_text text);

/* Hands every term to the draft. */
void kl_write_terms(const kl_inverter *inverter, kl_draft *draft);

/* Leaves it ready. */
void kl_inverter_free(kl_inverter *inverter);

#endif
