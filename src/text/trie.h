/* One of ICU's dictionaries of words, read where it lies. ICU has no C interface to them.
 *
 * They are tries, laid out as unicode/ucharstrie.h and unicode/bytestrie.h say. Each step is a
 * binary search, which is what makes ICU slow, so the steps that were taken are remembered.
 */
#ifndef KL_TRIE_H
#define KL_TRIE_H

#include "base/common.h"

enum { KL_TRIE_ROOT = 0, KL_NO_WORD = UINT16_MAX, KL_STEP_BITS = 15 };

typedef struct {
    uint32_t from, to; /* states; `to` is KL_NONE if no word is longer */
    uint16_t letter;   /* 0 in an empty step */
    uint16_t cost;     /* of the word that ends here, or KL_NO_WORD */
} kl_step;

/* For one thread. */
typedef struct {
    struct UDataMemory *file;
    const void *units;
    bool wide;                         /* its units are UTF-16; else bytes */
    uint16_t first_letter;             /* that of the unit 0 */
    kl_step firsts[1 << KL_STEP_BITS]; /* the dearest steps, which no other may push out */
    kl_step others[1 << KL_STEP_BITS];
} kl_trie;

/* NULL when out of memory or without such a dictionary. */
kl_trie *kl_trie_open(const char *name);
void kl_trie_close(kl_trie *trie);

kl_step kl_read_step(const kl_trie *trie, uint32_t from, uint16_t letter);

KL_INLINE kl_step kl_take_step(kl_trie *trie, uint32_t from, uint16_t letter) {
    kl_step *known =
        from == KL_TRIE_ROOT
            ? &trie->firsts[letter % KL_COUNT(trie->firsts)]
            : &trie->others[(from * 0x9E3779B1U + letter * 0x85EBCA6BU) >> (32 - KL_STEP_BITS)];
    if (known->from != from || known->letter != letter)
        *known = kl_read_step(trie, from, letter);
    return *known;
}

#endif
