/* From a phrase's terms back to text, by way of the tokens where it occurs. */
#ifndef KL_SPELLING_H
#define KL_SPELLING_H

#include "cluster/job.h"

typedef struct {
    const kl_token *tokens;
    uint32_t length;
    uint32_t count; /* of the occurrences that were read; 0 if there was none */
} kl_spelling;

/* A frequent phrase is spelled as in a sample of its rows: those whose number is below this. */
static inline uint32_t kl_spelling_bound(const kl_corpus *corpus, const kl_phrase *phrase) {
    enum { ROWS_READ = 60 };
    return kl_sample_bound(&corpus->rows, ROWS_READ, phrase->frequency);
}

/* The most frequent among the occurrences in `rows`, a bit set; if that is NULL, in the sample. */
kl_spelling kl_usual_spelling(const kl_job *job, const kl_phrase *phrase, const uint64_t *rows);

/* NULL when out of memory. */
const char *kl_write_out(const kl_job *job, kl_spelling written);

/* The two together; NULL if the phrase does not occur. */
const char *kl_written_form(const kl_job *job, const kl_phrase *phrase);

#endif
