/* Sets of small numbers, one bit each. */
#ifndef KL_BITSET_H
#define KL_BITSET_H

#include "base/common.h"

static inline size_t kl_bitset_words(uint32_t members) {
    return ((size_t)members + 63) / 64;
}

static inline void kl_bitset_add(uint64_t *set, uint32_t member) {
    set[member / 64] |= (uint64_t)1 << member % 64;
}

static inline bool kl_bitset_has(const uint64_t *set, uint32_t member) {
    return set[member / 64] >> member % 64 & 1;
}

/* Inline, so that a KL_VECTORISED caller counts with one instruction. */
KL_INLINE uint32_t kl_bitset_shared(const uint64_t *a, const uint64_t *b, size_t words) {
    uint32_t shared = 0;
    for (size_t i = 0; i < words; i++)
        shared += (uint32_t)__builtin_popcountll(a[i] & b[i]);
    return shared;
}

#endif
