/* The documents of one term in one segment, in blocks that can be skipped unread.
 *
 * A block packs three columns, each at the bit width of its greatest value: the gaps between the
 * documents, how often each holds the term, and the size of each one's occurrences.
 */
#ifndef KL_POSTINGS_H
#define KL_POSTINGS_H

#include "base/buffer.h"
#include "index/store/segment.h"

enum { KL_GAPS, KL_COUNTS, KL_SIZES, KL_COLUMNS };

/* ---- Writing ---- */

/* Zeroed, it is ready for a term. */
typedef struct {
    uint32_t columns[KL_COLUMNS][KL_POSTING_RUN];
    uint32_t count;
    uint32_t next; /* one past the last document */
} kl_packer;

/* Documents ascend. A full block goes to `blocks`. */
void kl_pack_posting(kl_packer *packer, uint32_t document, uint32_t count, uint32_t size,
                     kl_buffer *blocks);

/* Puts the term's last block, and gets ready for the next term. */
void kl_finish_postings(kl_packer *packer, kl_buffer *blocks);

/* ---- Reading ---- */

enum { KL_SEEK_STEP = 8, KL_OCCURRENCE_PADDING = 64 };

typedef struct {
    const uint8_t *bits;
    uint32_t width;
} kl_column;

/* A failure ends the postings early, so check `error` after reading. */
typedef struct {
    const kl_segment *segment;
    kl_error *error;
    uint32_t term_length;
    kl_bytes blocks;
    uint32_t unread; /* postings after this block */

    uint32_t count;      /* in this block */
    uint32_t first, end; /* its documents lie from `first` up to `end` */
    kl_column columns[KL_COLUMNS];
    uint64_t occurrences, occurrences_end;
    bool unpacked, placed; /* whether `documents` and `places` are filled */
    uint32_t at;           /* the posting at hand */
    uint32_t documents[KL_POSTING_RUN + KL_SEEK_STEP]; /* and then KL_NONE */
    const uint8_t *places[KL_POSTING_RUN + 1];         /* where each one's occurrences begin */
} kl_postings;

/* Stands before the first block. */
void kl_open_postings(kl_postings *postings, const kl_segment *segment, const kl_term_entry *term,
                      kl_error *error);

bool kl_next_block(kl_postings *postings);

/* Fills `documents`, which then ascend and are all in the segment. */
bool kl_unpack_block(kl_postings *postings);

/* Fills `values`, which has room for KL_POSTING_RUN. */
void kl_unpack_column(const kl_postings *postings, int column, uint32_t *values);

/* Moves on to the block that reaches `document`, and unpacks it. False at the end. */
bool kl_seek_block(kl_postings *postings, uint32_t document);

/* Moves on to the first posting of `document` or a later one, and returns its document; KL_NONE at
 * the end. */
KL_INLINE uint32_t kl_seek_posting(kl_postings *postings, uint32_t document) {
    if ((document >= postings->end || !postings->unpacked) && !kl_seek_block(postings, document))
        return KL_NONE;
    /* How far it is to go is hard to guess, so there is no branch on a short way. */
    uint32_t at = postings->at;
    while (postings->documents[at + KL_SEEK_STEP - 1] < document)
        at += KL_SEEK_STEP;
    const uint32_t *ahead = postings->documents + at;
#pragma GCC unroll 8
    for (int i = 0; i < KL_SEEK_STEP - 1; i++)
        at += ahead[i] < document;
    postings->at = at;
    return postings->documents[at];
}

KL_INLINE uint32_t kl_column_value(kl_column column, uint32_t index) {
    uint64_t bits = 0;
    memcpy(&bits, column.bits + index * column.width / 8, sizeof bits);
    return (uint32_t)(bits >> index * column.width % 8 & (((uint64_t)1 << column.width) - 1));
}

KL_INLINE uint32_t kl_posting_count(const kl_postings *postings, uint32_t index) {
    return kl_column_value(postings->columns[KL_COUNTS], index) + 1;
}

void kl_place_block(kl_postings *postings);

/* Those of the posting at hand; none after a failure. KL_OCCURRENCE_PADDING more bytes may be
 * loaded. */
KL_INLINE kl_bytes kl_posting_occurrences(kl_postings *postings) {
    if (!postings->placed)
        kl_place_block(postings);
    return (kl_bytes){postings->places[postings->at], postings->places[postings->at + 1], false};
}

#endif
