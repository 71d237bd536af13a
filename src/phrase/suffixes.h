/* The first level of the suffix array: the suffixes that can begin a phrase, by their first term.
 */
#ifndef KL_SUFFIXES_H
#define KL_SUFFIXES_H

#include "phrase/phrases.h"

typedef struct {
    kl_suffix *items;    /* within a term, by place */
    uint32_t *starts;    /* term_count + 1 */
    uint32_t term_count; /* later terms are too rare to be in a phrase */
    uint8_t *roles;      /* kl_word_role by term; one more entry, which separates */
} kl_suffixes;

bool kl_suffixes_by_first_term(kl_suffixes *suffixes, const kl_corpus *corpus,
                               kl_phrase_scope scope, int threads, kl_arena *arena);

/* Maps every item that cannot be in a phrase to the separating entry. */
static inline uint32_t kl_phrase_key(const kl_suffixes *suffixes, uint32_t item) {
    return KL_MIN(item, suffixes->term_count);
}

#endif
