/* Chinese and Japanese words: those whose costs in the dictionary have the least sum. */
#include "text/unspaced.h"

enum { LONGEST_WORD = 20, UNKNOWN_COST = 255 };

/* A path is its cost above the start of its last word, so the lesser of two is the cheaper, and of
 * equals the one with the longer last word. */
enum { START_BITS = 11, START_MASK = (1 << START_BITS) - 1 };
_Static_assert((int)KL_MOST_RUN_LETTERS <= (int)START_MASK, "a start must fit");

KL_INLINE void offer(uint32_t *best, uint32_t before, uint32_t cost) {
    *best = KL_MIN(*best, before + (cost << START_BITS));
}

KL_INLINE bool is_katakana(uint16_t unit) {
    return unit >= u'ァ' && unit <= u'ー';
}

/* A whole stretch of katakana is likely a loan word, even if the dictionary lacks it. */
static void offer_loan_word(uint32_t *best, uint32_t before, const uint16_t *rest, uint32_t left) {
    static const uint16_t costs[] = {0, 984, 408, 240, 204, 252, 300, 372, 480};
    uint32_t length = 1;
    while (length < KL_MIN(left, KL_COUNT(costs)) && is_katakana(rest[length]))
        length++;
    if (length < KL_COUNT(costs))
        offer(&best[length], before, costs[length]);
}

void kl_cut_cjk(kl_trie *words, const uint16_t *run, uint32_t length, kl_cuts *cuts) {
    uint32_t best[KL_MOST_RUN_LETTERS + 1];
    memset(best, 0xFF, (length + 1) * sizeof *best);
    best[0] = 0;
    for (uint32_t start = 0; start < length; start++) {
        uint32_t before = (best[start] & ~(uint32_t)START_MASK) | start;
        kl_step step = kl_take_step(words, KL_TRIE_ROOT, run[start]);
        offer(&best[start + 1], before, step.cost == KL_NO_WORD ? UNKNOWN_COST : step.cost);
        uint32_t last = KL_MIN(length, start + LONGEST_WORD);
        for (uint32_t at = start + 1; at < last && step.to != KL_NONE; at++) {
            step = kl_take_step(words, step.to, run[at]);
            offer(&best[at + 1], before, step.cost);
        }
        if (is_katakana(run[start]) && !(start && is_katakana(run[start - 1])))
            offer_loan_word(best + start, before, run + start, length - start);
    }
    uint32_t first = length;
    for (uint32_t end = length; end; end = best[end] & START_MASK)
        cuts->ends[--first] = (uint16_t)(end * KL_LETTER_BYTES);
    cuts->count = length - first;
    memmove(cuts->ends, cuts->ends + first, cuts->count * sizeof *cuts->ends);
}
