/* Documents to rows: one for each distinct text, in an order that depends on the texts alone.
 *
 * Everything later works on rows. That is why the order of the documents never matters, why copies
 * land together, and why a thousand copies weigh no more than one.
 */
#ifndef KL_ROWS_H
#define KL_ROWS_H

#include "text/documents.h"
#include "text/options.h"

typedef struct {
    uint32_t count;
    uint32_t *documents;  /* row by row; the first of a row stands for its copies */
    uint32_t *first_copy; /* count + 1 places in `documents` */
    uint64_t *hashes;     /* by row, ascending */
    uint8_t *languages;   /* by row */
    int main_language;
    kl_language_set present;
} kl_rows;

/* Texts are the same when their folded words are, whatever their punctuation, fields and URLs.
 * Longer ones may also differ in numbers, codes and addresses, as mails from one template do. */
bool kl_rows_find(kl_rows *rows, const kl_documents *documents, const kl_lexicon *lexicon,
                  const kl_text_options *options, int threads, kl_arena *arena);

static inline uint32_t kl_copies(const kl_rows *rows, uint32_t row) {
    return rows->first_copy[row + 1] - rows->first_copy[row];
}

/* Below this many tokens another thread costs more than it saves. */
enum { KL_LEAST_TOKENS_A_THREAD = 20000 };

#endif
