#include "text/detect.h"

enum { LEAST_PERCENT_FOR_MAIN = 10, LEAST_PERCENT_FOR_PRESENT = 2 };

static void tally(uint32_t *counts, kl_language_set languages) {
    for (; languages; languages &= languages - 1)
        counts[__builtin_ctzll(languages)]++;
}

/* The first of `languages` with the greatest count. */
static int leader(const uint32_t *counts, kl_language_set languages) {
    int best = __builtin_ctzll(languages);
    for (; languages; languages &= languages - 1)
        if (counts[__builtin_ctzll(languages)] > counts[best])
            best = __builtin_ctzll(languages);
    return best;
}

kl_evidence kl_weigh_stop_words(const kl_language_set *stop_in, size_t count) {
    /* Binary counters for all languages at once: plane p holds bit p of each count. */
    enum { PLANES = 6 };
    _Static_assert(KL_STOP_WORDS_WEIGHED + 1 < 1 << PLANES, "the counts must fit");
    kl_language_set planes[PLANES] = {0};
    for (size_t i = 0; i < count; i++) {
        kl_language_set carry = stop_in[i];
        for (int p = 0; p < PLANES; p++) {
            planes[p] ^= carry;
            carry &= ~planes[p];
        }
    }
    kl_language_set best = ~(kl_language_set)0;
    unsigned most = 0;
    for (int p = PLANES - 1; p >= 0; p--) {
        if (best & planes[p]) {
            best &= planes[p];
            most |= 1U << p;
        }
    }
    kl_language_set one_fewer = ~(kl_language_set)0;
    for (int p = 0; p < PLANES; p++)
        one_fewer &= (most - 1) >> p & 1 ? planes[p] : ~planes[p];
    return (kl_evidence){most ? best : 0, best | one_fewer};
}

int kl_main_language(const kl_evidence *evidence, uint32_t count) {
    uint32_t votes[KL_MOST_LANGUAGES] = {0};
    for (uint32_t i = 0; i < count; i++)
        tally(votes, evidence[i].best);
    int best = leader(votes, ~(kl_language_set)0);
    bool shown = (uint64_t)votes[best] * 100 >= (uint64_t)count * LEAST_PERCENT_FOR_MAIN;
    return shown ? best : KL_ENGLISH;
}

void kl_choose_languages(const kl_evidence *evidence, uint32_t count, int main_language,
                         uint8_t *languages) {
    kl_language_set usual = kl_only(main_language);
    uint32_t clear_votes[KL_MOST_LANGUAGES] = {0};
    for (uint32_t i = 0; i < count; i++)
        if (!(evidence[i].near & usual))
            tally(clear_votes, evidence[i].best);
    for (uint32_t i = 0; i < count; i++) {
        languages[i] = (uint8_t)main_language;
        if (!evidence[i].best || evidence[i].best & usual)
            continue;
        /* A lead of one word is enough for a language that other documents clearly have. */
        int other = leader(clear_votes, evidence[i].best);
        if (!(evidence[i].near & usual) ||
            (uint64_t)clear_votes[other] * 100 > (uint64_t)count * LEAST_PERCENT_FOR_PRESENT)
            languages[i] = (uint8_t)other;
    }
}
