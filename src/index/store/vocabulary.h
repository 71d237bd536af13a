/* The terms of several segments as one list in byte order. */
#ifndef KL_VOCABULARY_H
#define KL_VOCABULARY_H

#include "base/arena.h"
#include "index/store/segment.h"

typedef struct {
    kl_term_entry entry; /* its word is empty past the segment's last */
    uint32_t next;
    bool has_word; /* `entry` is of the vocabulary's word at hand */
} kl_vocabulary_part;

typedef struct {
    const kl_segment *segments;
    kl_vocabulary_part *parts;
    size_t count;
    klynge_text word;
    kl_error *error;
} kl_vocabulary;

bool kl_open_vocabulary(kl_vocabulary *vocabulary, const kl_segment *segments, size_t count,
                        kl_arena *arena, kl_error *error);

/* False at the end, and once `error` holds a failure. */
bool kl_next_word(kl_vocabulary *vocabulary);

#endif
