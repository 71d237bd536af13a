/* The documents of one run as flat integer arrays. After this stage there is no text. */
#ifndef KL_CORPUS_H
#define KL_CORPUS_H

#include "text/rows.h"

/* An item is a term, a term of a URL (KL_HINT added), the start of a value (KL_VALUE plus its
 * field) or a break. Items stand one for one with the tokens of the row's first document. */
#define KL_HINT 0x40000000U
#define KL_VALUE 0x80000000U
#define KL_BREAK 0xC0000000U

static inline bool kl_begins_value(uint32_t item) {
    return (item & KL_BREAK) == KL_VALUE;
}

/* Terms are the lexemes that occur, numbered by falling frequency and then by first appearance. */
typedef struct {
    const kl_documents *documents;
    const kl_lexicon *lexicon;
    kl_rows rows;
    uint32_t *starts; /* rows.count + 1 places in `items`; each row ends with a break */
    uint32_t *items;

    uint32_t term_count;
    uint32_t shared_count; /* the first so many terms are in two rows or more */
    uint32_t *frequencies; /* in rows */
    uint32_t *lexemes;
    uint32_t *first_places; /* in `items` */
    uint8_t *kinds;         /* kl_kind */
    uint32_t continuation;  /* the term for the later words of a synonym such as "New York" */

    float *field_weights; /* by field */
} kl_corpus;

/* `notes` is a second store on the lexicon's forms, for the words of the options. */
bool kl_corpus_build(kl_corpus *corpus, kl_documents *documents, kl_documents *notes,
                     kl_lexicon *lexicon, const kl_text_options *options, int threads,
                     kl_arena *arena, kl_error *error);

/* The corpus of some rows, given in ascending order, with `query` as further words of the query. */
bool kl_corpus_select(kl_corpus *some, const kl_corpus *whole, const uint32_t *rows, uint32_t count,
                      const uint32_t *query, uint32_t query_length, kl_arena *arena);

/* The token behind the item at `place`, which is in `row`. */
static inline const kl_token *kl_corpus_tokens(const kl_corpus *corpus, uint32_t row,
                                               uint32_t place) {
    uint32_t document = corpus->rows.documents[corpus->rows.first_copy[row]];
    return corpus->documents->tokens.items + corpus->documents->starts.items[document] +
           (place - corpus->starts[row]);
}

/* How a term is written where it first appears. Ends in NUL. */
klynge_text kl_corpus_first_form(const kl_corpus *corpus, uint32_t term);

#endif
