/* A segment being written: first its records, then its terms in byte order. Both go straight to the
 * file, and only the tables wait in memory. */
#ifndef KL_DRAFT_H
#define KL_DRAFT_H

#include "index/store/commit.h"
#include "index/store/postings.h"
#include "index/write/sink.h"
#include "text/language.h"

/* A failure sticks in `sink.error`. */
typedef struct {
    kl_sink sink;
    const char *folder;
    kl_segment_entry entry;
    int declared_language; /* -1 to find it from the stop words */
    uint64_t stop_words[KL_MOST_LANGUAGES];

    KL_VECTOR(uint64_t) record_starts, hashes, ids;
    KL_VECTOR(uint32_t) lengths, term_starts;
    kl_buffer dictionary;

    /* The term at hand: */
    uint64_t occurrences;
    uint32_t documents;
    kl_packer packer;
    kl_buffer blocks;
} kl_draft;

/* Takes the commit's next number. Close the draft after a failure too; its file stays. */
bool kl_draft_open(kl_draft *draft, kl_commit *commit, const char *folder, kl_error *error);
void kl_draft_close(kl_draft *draft);

/* Returns the document's number. `hash` stands for all of the record. */
uint32_t kl_draft_add_record(kl_draft *draft, klynge_text record, klynge_text id, uint64_t hash,
                             uint32_t words);

void kl_draft_add_posting(kl_draft *draft, uint32_t document, uint32_t count, kl_bytes occurrences);

/* Names the postings since the last term. Without any there is no term. */
void kl_draft_end_term(kl_draft *draft, klynge_text word);

/* Completes the file and opens it. Close `segment` after a failure too. */
bool kl_draft_finish(kl_draft *draft, kl_segment *segment);

#endif
