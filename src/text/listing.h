/* What the lists of src/text/words say of a word, an ending or a letter.
 *
 * The build makes one constant hash table of them (cmake/word_table.c). It holds no text: like a
 * row, an entry is known by its hash.
 */
#ifndef KL_LISTING_H
#define KL_LISTING_H

#include <xxhash.h>

#include "text/language.h"

typedef struct {
    kl_language_set stop_in; /* a function word, or an ending of grammar */
    kl_language_set weak_in; /* it can be part of a label but names no topic */
    kl_language_set sign_of; /* a text that has it is likely in one of these */
} kl_listing;

typedef enum { KL_WHOLE_WORD, KL_NAME, KL_ENDING, KL_LETTER } kl_entry_kind;

enum { KL_LISTING_SLOTS = 1 << 15 };

/* The bits of a hash that choose the slot. In the slot they number the listing. */
#define KL_LISTING_NUMBER ((uint64_t)KL_LISTING_SLOTS - 1)

extern const uint64_t kl_listing_keys[KL_LISTING_SLOTS]; /* 0 in an empty slot */
extern const kl_listing kl_listings[];                   /* the first is empty */

static inline uint64_t kl_listing_key(kl_entry_kind kind, klynge_text text) {
    return XXH3_64bits(text.bytes, text.length) ^ kl_mix(kind); /* small seeds would collide */
}

/* The slot that holds the key, or the empty one where it belongs. */
static inline size_t kl_listing_slot(const uint64_t *keys, uint64_t key) {
    size_t at = key & KL_LISTING_NUMBER;
    while (keys[at] && (keys[at] ^ key) > KL_LISTING_NUMBER)
        at = (at + 1) & KL_LISTING_NUMBER;
    return at;
}

/* `text` is folded, and has no optional marks. */
static inline kl_listing kl_look_up(kl_entry_kind kind, klynge_text text) {
    size_t at = kl_listing_slot(kl_listing_keys, kl_listing_key(kind, text));
    return kl_listings[kl_listing_keys[at] & KL_LISTING_NUMBER];
}

static inline bool kl_is_stop_word(klynge_text word, kl_language_set languages) {
    return kl_look_up(KL_WHOLE_WORD, word).stop_in & languages;
}

#endif
