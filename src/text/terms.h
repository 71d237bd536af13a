/* Counting the words of a corpus, and numbering them as terms. */
#ifndef KL_TERMS_H
#define KL_TERMS_H

#include "text/corpus.h"

/* Each part counts in arrays as long as the lexicon, so there are not many. */
enum { KL_MOST_PARTS = 8 };

typedef struct {
    uint32_t first_row, end_row;
} kl_part;

/* Until they are terms, the items of the corpus hold words: numbers below `word_count`. */
typedef struct {
    kl_part parts[KL_MOST_PARTS]; /* one for each thread */
    int part_count;
    uint32_t word_count;
    const uint32_t *lexemes; /* by word; NULL if the words are lexemes */

    /* Writes a row's items just before they are counted; NULL if they stand written. */
    void (*write_row)(kl_corpus *corpus, const void *user, uint32_t row);
    const void *user;
} kl_census;

/* Sets the parts only. */
kl_census kl_plan_census(const kl_corpus *corpus, int threads);

/* Returns the mark back to which all that kl_find_terms() takes can be released. */
kl_mark kl_make_room_for_terms(kl_corpus *corpus, const kl_census *census, kl_arena *arena);

/* Turns the items into terms, and leaves each term's word in `corpus->lexemes`. Returns each word's
 * term, KL_NONE for an absent one; NULL after a failure. */
const uint32_t *kl_find_terms(kl_corpus *corpus, const kl_census *census, kl_arena *arena);

#endif
