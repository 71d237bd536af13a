/* The documents of a context, as tokens. Text waits only until there is enough for every thread. */
#ifndef KL_DOCUMENTS_H
#define KL_DOCUMENTS_H

#include "base/error.h"
#include "text/tokenizer.h"

enum { KL_MOST_THREADS = 64 };

typedef struct {
    uint32_t start, length, field;
} kl_value;

/* Zero it, then set `forms`. After kl_documents_flush(), document d is the tokens from starts[d] up
 * to starts[d + 1], of which the last is a break. */
typedef struct {
    kl_strings *forms;
    bool keeps_markup; /* as words, which is how models of format 1 know their texts */
    kl_strings field_names;
    KL_VECTOR(kl_token) tokens;
    KL_VECTOR(uint32_t) starts;

    kl_buffer waiting_text;
    KL_VECTOR(kl_value) waiting_values; /* a value of field KL_NONE ends a document */
    kl_tokenizer tokenizers[KL_MOST_THREADS];
} kl_documents;

bool kl_documents_add(kl_documents *documents, const klynge_field *fields, size_t count,
                      int threads, kl_error *error);
bool kl_documents_flush(kl_documents *documents, int threads, kl_error *error);

static inline uint32_t kl_documents_count(const kl_documents *documents) {
    return documents->starts.count ? (uint32_t)documents->starts.count - 1 : 0;
}

void kl_documents_clear(kl_documents *documents);
void kl_documents_free(kl_documents *documents);

#endif
