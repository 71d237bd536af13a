/* What the files of an index hold. docs/index-format.md is the specification; an index of any
 * released version must open for ever, so a change here needs a new version and a new reader. */
#ifndef KL_FORMAT_H
#define KL_FORMAT_H

#include "base/common.h"

#define KL_COMMIT_NAME "klynge.index"
#define KL_COMMIT_MAGIC "klynge\0i"
#define KL_SEGMENT_MAGIC "klynge\0s"

enum {
    KL_INDEX_VERSION = 1,
    KL_MAGIC_SIZE = 8,
    KL_CODE_SIZE = 8,     /* of a language's code, filled up with NUL */
    KL_PAGE_SIZE = 4096,  /* bytes under one checksum */
    KL_POSTING_RUN = 128, /* postings in a block */
    KL_LONGEST_VARINT = 10,
    KL_MOST_DOCUMENTS = 1 << 30,
    KL_MOST_RECORD_BYTES = 1 << 28,
};

typedef struct {
    char magic[KL_MAGIC_SIZE];
    uint32_t version, segment_count;
    uint64_t next_number;
    char language[KL_CODE_SIZE]; /* as the user declared it; else empty */
} kl_commit_head;

/* A segment's entry in the commit. A bit for each document follows, set if it is deleted. */
typedef struct {
    uint64_t number; /* names the file */
    uint64_t size;   /* without the checksums */
    uint64_t salt;   /* of the checksums, which ties the file to this entry */
    uint64_t documents;
    uint64_t live_words;
} kl_segment_entry;

/* The end of a segment. */
typedef struct {
    uint64_t term_count;
    uint64_t record_starts, hashes, ids, lengths; /* where the tables of the documents begin */
    uint64_t stems, term_starts, dictionary;      /* and those of the terms */
    uint64_t stem_rules;                          /* KL_STEM_RULES when `stems` was made */
    char language[KL_CODE_SIZE];
} kl_footer;

/* The lengths of a record's parts. `text` is the title, a line feed and the body. */
typedef struct {
    uint32_t id, url, title, text, rest, link_count;
} kl_record_head;

/* The tables `ids` and `stems` hold a hash above the number of a document or term, ascending. */
static inline uint64_t kl_table_key(uint32_t hash, uint32_t number) {
    return (uint64_t)hash << 32 | number;
}

uint32_t kl_key_hash(klynge_text text);
uint32_t kl_page_checksum(const void *bytes, size_t length, uint64_t salt, uint64_t page);

/* Writes where there is room, and returns the next place. */
KL_INLINE uint8_t *kl_put_varint(uint8_t *out, uint64_t value) {
    for (; value > 0x7F; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

/* The same without a branch on the usual lengths. Touches at least four bytes. */
KL_INLINE uint8_t *kl_put_padded_varint(uint8_t *out, uint32_t value) {
    if (value >= 1 << 21)
        return kl_put_varint(out, value);
    uint32_t bytes = value + (value & ~0x7FU);
    bytes += bytes & ~0x7FFFU;
    uint32_t top_bit = (uint32_t)__builtin_clz(bytes | 1) ^ 31;
    bytes |= 0x8080 & ((1U << top_bit) - 1);
    memcpy(out, &bytes, sizeof bytes);
    return out + 1 + top_bit / 8;
}

/* Stored bytes on their way in. `overrun` sticks, and all that is read after it is 0. */
typedef struct {
    const uint8_t *at, *end;
    bool overrun;
} kl_bytes;

KL_INLINE uint64_t kl_take_varint(kl_bytes *bytes) {
    uint64_t value = 0;
    for (int shift = 0; bytes->at < bytes->end && shift < 64; shift += 7) {
        uint8_t byte = *bytes->at++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
    bytes->at = bytes->end;
    bytes->overrun = true;
    return 0;
}

/* The same without a branch on whether there are one or two bytes, which is hard to guess. */
KL_INLINE uint32_t kl_take_short_varint(kl_bytes *bytes) {
    const uint8_t *at = bytes->at;
    if (bytes->end - at < 2 || at[0] & at[1] & 0x80)
        return (uint32_t)kl_take_varint(bytes);
    uint32_t more = at[0] >> 7;
    bytes->at += 1 + more;
    return (at[0] & 0x7FU) | ((uint32_t)at[1] << 7 & -more);
}

/* NULL if fewer are left. */
KL_INLINE const uint8_t *kl_take_bytes(kl_bytes *bytes, uint64_t count) {
    const uint8_t *taken = bytes->at;
    bytes->overrun |= count > (uint64_t)(bytes->end - bytes->at);
    bytes->at = bytes->overrun ? bytes->end : taken + count;
    return bytes->overrun ? NULL : taken;
}

/* A word's place in its document, in bytes. `next` is where the following word of the paragraph
 * starts, else `end`. So one list serves phrases and highlights, and neither reads the text. */
typedef struct {
    uint32_t start, end, next;
} kl_occurrence;

/* Most words are as long as their term, with a gap of less than this before the next. */
enum { KL_SPELLED_OUT = 3, KL_GAP_BITS = 2, KL_LONGEST_OCCURRENCE = 15 };

/* `after` is one past the start of the term's last occurrence in the document; 0 at first. Writes
 * no zero byte. */
KL_INLINE uint8_t *kl_put_occurrence(uint8_t *out, kl_occurrence word, uint32_t after,
                                     uint32_t term_length) {
    uint32_t step = (word.start + 1 - after) << KL_GAP_BITS;
    if (word.end - word.start == term_length && word.next - word.end < KL_SPELLED_OUT)
        return kl_put_padded_varint(out, step | (word.next - word.end));
    out = kl_put_varint(out, step | KL_SPELLED_OUT);
    return kl_put_varint(kl_put_varint(out, word.end - word.start), word.next - word.start);
}

/* Nothing says that the result lies within the document. */
KL_INLINE kl_occurrence kl_take_occurrence(kl_bytes *bytes, uint32_t after, uint32_t term_length) {
    uint32_t code = kl_take_short_varint(bytes);
    uint32_t start = after + (code >> KL_GAP_BITS) - 1;
    uint32_t gap = code & KL_SPELLED_OUT;
    if (gap != KL_SPELLED_OUT)
        return (kl_occurrence){start, start + term_length, start + term_length + gap};
    uint32_t end = start + (uint32_t)kl_take_varint(bytes);
    return (kl_occurrence){start, end, start + (uint32_t)kl_take_varint(bytes)};
}

#endif
