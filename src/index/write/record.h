/* A document as it is stored. Its text is tidied on the way: valid UTF-8 without control
 * characters, a line feed between paragraphs, and single spaces within. A snippet is then just a
 * piece of it. */
#ifndef KL_INDEX_RECORD_H
#define KL_INDEX_RECORD_H

#include "base/buffer.h"
#include "base/error.h"
#include "index/store/format.h"

/* Zeroed, it is ready, and it can be used again. */
typedef struct {
    kl_buffer bytes;
    klynge_text text; /* the part of `bytes` that is searched */
    uint64_t hash;
} kl_new_record;

bool kl_make_record(kl_new_record *record, const klynge_document *document, kl_error *error);

#endif
