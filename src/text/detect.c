#include "text/detect.h"

enum { LEAST_PERCENT_FOR_MAIN = 10, LEAST_PERCENT_FOR_PRESENT = 2 };

static void tally(uint64_t *counts, kl_language_set languages) {
    for (; languages; languages &= languages - 1)
        counts[__builtin_ctzll(languages)]++;
}

/* The first of `languages` with the greatest count. */
static int leader(const uint64_t *counts, kl_language_set languages) {
    int best = __builtin_ctzll(languages);
    for (; languages; languages &= languages - 1)
        if (counts[__builtin_ctzll(languages)] > counts[best])
            best = __builtin_ctzll(languages);
    return best;
}

kl_evidence kl_weigh_signs(const kl_language_set *signs, size_t count) {
    /* Binary counters for all languages at once: plane p holds bit p of each count. */
    enum { PLANES = 6 };
    _Static_assert(KL_SIGNS_WEIGHED + 1 < 1 << PLANES, "the counts must fit");
    kl_language_set planes[PLANES] = {0};
    for (size_t i = 0; i < count; i++) {
        kl_language_set carry = signs[i];
        for (int p = 0; p < PLANES; p++) {
            planes[p] ^= carry;
            carry &= ~planes[p];
        }
    }
    kl_language_set best = KL_ALL_LANGUAGES;
    unsigned most = 0;
    for (int p = PLANES - 1; p >= 0; p--) {
        if (best & planes[p]) {
            best &= planes[p];
            most |= 1U << p;
        }
    }
    kl_language_set one_fewer = KL_ALL_LANGUAGES;
    for (int p = 0; p < PLANES; p++)
        one_fewer &= (most - 1) >> p & 1 ? planes[p] : ~planes[p];
    return (kl_evidence){most ? best : 0, best | one_fewer};
}

void kl_vote_for_main(kl_votes *votes, kl_evidence evidence) {
    votes->documents++;
    tally(votes->of, evidence.best);
}

int kl_elect_main(const kl_votes *votes) {
    int best = leader(votes->of, KL_ALL_LANGUAGES);
    return votes->of[best] * 100 >= votes->documents * LEAST_PERCENT_FOR_MAIN ? best : KL_ENGLISH;
}

void kl_vote_for_others(kl_votes *votes, kl_evidence evidence, int main_language) {
    votes->documents++;
    if (!(evidence.near & kl_only(main_language)))
        tally(votes->of, evidence.best);
}

int kl_language_of(kl_evidence evidence, int main_language, const kl_votes *others) {
    kl_language_set usual = kl_only(main_language);
    if (!evidence.best || evidence.best & usual)
        return main_language;
    /* A lead of one word is enough for a language that other documents clearly have. */
    int other = leader(others->of, evidence.best);
    bool present = others->of[other] * 100 > others->documents * LEAST_PERCENT_FOR_PRESENT;
    return !(evidence.near & usual) || present ? other : main_language;
}
