/* The documents of one run as flat integer arrays. After this stage there is no text. */
#ifndef KL_CORPUS_H
#define KL_CORPUS_H

#include "base/pulse.h"
#include "text/rows.h"

/* An item is a term, a term of a URL (KL_HINT added), the start of a value (KL_VALUE plus its
 * field) or a break. Items stand one for one with the tokens of the row's first document. */
#define KL_HINT 0x40000000U
#define KL_VALUE 0x80000000U
#define KL_BREAK 0xC0000000U

static inline bool kl_begins_value(uint32_t item) {
    return (item & KL_BREAK) == KL_VALUE;
}

/* Terms are the lexemes that occur, numbered by falling frequency and then by first appearance. All
 * ranks of a team agree on the shared terms; a term of one row is known only where that row is. */
typedef struct {
    const kl_documents *documents;
    kl_lexicon *lexicon;
    kl_team *team; /* NULL where all rows are here */
    kl_rows rows;
    uint32_t *starts; /* rows.count + 1 places in `items`; each row ends with a break */
    uint32_t *items;
    uint64_t item_total; /* on all ranks */

    uint32_t term_count;
    uint32_t shared_count;  /* the first so many terms are in two rows or more */
    uint32_t *frequencies;  /* in rows */
    uint32_t *lexemes;      /* KL_NONE for a term that only other ranks have */
    uint32_t *first_places; /* in `items`; KL_NONE where another rank has the first */
    uint8_t *kinds;         /* kl_kind */
    uint32_t continuation;  /* the lexeme for the later words of a synonym such as "New York" */

    uint32_t field_count;
    float *field_weights; /* by field */
    float heaviest_field; /* of those that were given a weight, or 1 if that is more; 0 for none */
} kl_corpus;

#define KL_READING_WORDS "reading words"

/* `notes` is a second store on the lexicon's forms, for the words of the options. */
bool kl_corpus_build(kl_corpus *corpus, kl_documents *documents, kl_documents *notes,
                     kl_lexicon *lexicon, const kl_text_options *options, kl_crew crew,
                     kl_pulse pulse, kl_error *error);

/* The corpus of some rows, given in ascending order, with `query` as further words of the query. */
bool kl_corpus_select(kl_corpus *some, const kl_corpus *whole, const uint32_t *rows, uint32_t count,
                      const uint32_t *query, uint32_t query_length, kl_arena *arena);

/* Makes the kind of each shared term the one that it has on the rank where it first appears. */
void kl_agree_on_kinds(kl_corpus *corpus, kl_arena *arena);

/* The first so many terms are in `frequency` rows or more. */
uint32_t kl_terms_as_frequent(const kl_corpus *corpus, uint32_t frequency);

/* The token behind the item at `place`, which is in `row`. */
static inline const kl_token *kl_corpus_tokens(const kl_corpus *corpus, uint32_t row,
                                               uint32_t place) {
    uint32_t document = corpus->rows.documents[row];
    return corpus->documents->tokens.items + corpus->documents->starts.items[document] +
           (place - corpus->starts[row]);
}

/* Rows are in the order of their hashes, so a pass over them jumps about in the tokens. */
KL_INLINE void kl_prefetch_tokens_after(const kl_corpus *corpus, uint32_t row) {
    enum { DISTANCE = 6, TOKENS_A_LINE = 16, MOST_TOKENS = 80 };
    if (row + 2 * DISTANCE >= corpus->rows.count)
        return;
    __builtin_prefetch(corpus->documents->starts.items +
                       corpus->rows.documents[row + 2 * DISTANCE]);
    const uint32_t *starts = corpus->starts + row + DISTANCE;
    const kl_token *tokens = kl_corpus_tokens(corpus, row + DISTANCE, starts[0]);
    uint32_t last = KL_MIN(starts[1] - starts[0], MOST_TOKENS) - 1;
    for (uint32_t i = 0; i < MOST_TOKENS; i += TOKENS_A_LINE)
        __builtin_prefetch(tokens + KL_MIN(i, last));
}

/* How a term is written where it first appears; empty if that is on another rank. Ends in NUL. */
klynge_text kl_corpus_first_form(const kl_corpus *corpus, uint32_t term);

#endif
