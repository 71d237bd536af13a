/* Documents to rows: one for each distinct text, in an order that depends on the texts alone.
 *
 * Everything later works on rows. That is why the order of the documents never matters, why copies
 * land together, and why a thousand copies weigh no more than one. In a team, a row stays on a rank
 * that read its text, and knows its number in the order of all rows.
 */
#ifndef KL_ROWS_H
#define KL_ROWS_H

#include "base/team.h"
#include "text/documents.h"
#include "text/options.h"

typedef struct {
    uint32_t count; /* on this rank */
    uint32_t total;
    uint32_t *numbers;   /* by row, ascending; NULL where all rows are here */
    uint32_t *documents; /* by row: the one that stands for its copies */
    uint32_t *copies;    /* by row, on all ranks */
    uint64_t *hashes;    /* by row, ascending */
    uint8_t *languages;  /* by row */
    uint32_t *number_of; /* by document: that of its row */
    int main_language;
    kl_language_set present;
} kl_rows;

/* Texts are the same when their folded words are, whatever their punctuation, fields and URLs.
 * Longer ones may also differ in numbers, codes and addresses, as mails from one template do. */
bool kl_rows_find(kl_rows *rows, const kl_documents *documents, const kl_lexicon *lexicon,
                  const kl_text_options *options, kl_crew crew);

static inline uint32_t kl_row_number(const kl_rows *rows, uint32_t row) {
    return rows->numbers ? rows->numbers[row] : row;
}

/* The rows on this rank whose number is below `bound`: its part of a random sample. */
uint32_t kl_rows_below(const kl_rows *rows, uint32_t bound);

/* The bound for a random sample in which about `wanted` of some `size` rows take part. */
static inline uint32_t kl_sample_bound(const kl_rows *rows, uint32_t wanted, uint32_t size) {
    return size <= wanted ? KL_NONE : (uint32_t)((uint64_t)rows->total * wanted / size);
}

/* Below this many tokens another thread costs more than it saves. */
enum { KL_LEAST_TOKENS_A_THREAD = 20000 };

#endif
