/* The words of the scripts that are written without spaces, as ICU finds them.
 *
 * Plain Chinese, Japanese and Thai have fast paths, which read ICU's dictionaries and choose as ICU
 * does. Indexes hold these words, so tests/test_text.c holds the paths equal to ICU.
 */
#ifndef KL_UNSPACED_H
#define KL_UNSPACED_H

#include "text/trie.h"

/* A run is cut after so many bytes, which keeps the work linear. No letter of it has fewer than
 * three, and a plain one has just those. */
enum {
    KL_LONGEST_RUN = 4096,
    KL_LETTER_BYTES = 3,
    KL_MOST_RUN_LETTERS = KL_LONGEST_RUN / KL_LETTER_BYTES + 1
};

/* The common ideographs and kana, which no normalisation changes. */
static inline bool kl_is_plain_cjk(uint32_t code) {
    return code - 0x4E00 <= 0x9FFF - 0x4E00 || code - u'ぁ' <= u'ゖ' - u'ぁ' ||
           code - u'ァ' <= u'ヺ' - u'ァ' || code == u'ー';
}

static inline bool kl_is_thai(uint32_t code) {
    return code - 0xE01 <= 0xE3A - 0xE01 || code - 0xE40 <= 0xE4E - 0xE40;
}

static inline bool kl_is_thai_mark(uint32_t code) {
    return code == 0xE31 || code - 0xE34 <= 0xE3A - 0xE34 || code - 0xE47 <= 0xE4E - 0xE47;
}

/* One thread's. A zeroed one is ready: each member is opened at first use. */
typedef struct {
    kl_trie *cjk, *thai;
    struct UBreakIterator *icu;
} kl_segmenter;

typedef struct {
    uint32_t count;
    uint16_t ends[KL_MOST_RUN_LETTERS]; /* in bytes from the start of the run */
} kl_cuts;

/* Moves `*place` over a run of unspaced text, and finds its words. None when out of memory. */
void kl_cut_unspaced(kl_segmenter *segmenter, const unsigned char **place, kl_cuts *cuts);
void kl_segmenter_free(kl_segmenter *segmenter);

/* The fast paths. A run is not empty, and a Thai one does not begin with a mark. */
void kl_cut_cjk(kl_trie *words, const uint16_t *run, uint32_t length, kl_cuts *cuts);
void kl_cut_thai(kl_trie *words, const uint16_t *run, uint32_t length, kl_cuts *cuts);

#endif
