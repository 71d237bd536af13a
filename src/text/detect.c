#include "text/detect.h"

#include "text/signs.h"

enum {
    LEAST_PERCENT_FOR_MAIN = 10,
    LEAST_PERCENT_FOR_PRESENT = 2,
    MOST_WORDS_A_SIGN = 10,
    MOST_VOUCHED = 3,
    EXTRA_AMONG_OTHERS = 8
};

static void tally(uint64_t *counts, kl_language_set languages) {
    for (; languages; languages &= languages - 1)
        counts[__builtin_ctzll(languages)]++;
}

static void vote(kl_votes *votes, kl_language_set best) {
    tally(votes->best, best);
    if (!(best & (best - 1)))
        tally(votes->alone, best);
}

/* The first of `languages` with most votes. A language that lies between two others, as Galician
 * does, ties in the documents of both, so the votes that it wins alone count `extra` times more. */
static int leader(const kl_votes *votes, kl_language_set languages, uint64_t extra) {
    int found = __builtin_ctzll(languages);
    for (; languages; languages &= languages - 1) {
        int other = __builtin_ctzll(languages);
        if (votes->best[other] + extra * votes->alone[other] >
            votes->best[found] + extra * votes->alone[found])
            found = other;
    }
    return found;
}

kl_evidence kl_weigh_signs(const kl_language_set *signs, size_t count, size_t words) {
    /* Binary counters for all languages at once: plane p holds bit p of each count. */
    enum { PLANES = 6 };
    _Static_assert(KL_SIGNS_WEIGHED + 1 < 1 << PLANES, "the counts must fit");
    kl_language_set planes[PLANES] = {0};
    uint64_t tags_met = 0;
    kl_language_set firm = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t tag = (uint64_t)1 << (signs[i] >> KL_TAG_SHIFT) & ~(uint64_t)1;
        kl_language_set carry = tags_met & tag ? 0 : signs[i] & KL_ALL_LANGUAGES;
        tags_met |= tag;
        firm |= tag ? 0 : carry;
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
    /* A text that has hardly any of a language's words may have them by chance. */
    bool is_firm = best & firm && words <= (size_t)(most + 1) * MOST_WORDS_A_SIGN;
    return (kl_evidence){most ? best : 0, is_firm ? best | one_fewer : KL_ALL_LANGUAGES};
}

void kl_vote_for_main(kl_votes *votes, kl_evidence evidence) {
    votes->documents++;
    vote(votes, evidence.best);
    if (!(evidence.best & kl_only(KL_ENGLISH)))
        tally(votes->clear, evidence.best);
}

int kl_elect_main(const kl_votes *votes) {
    int best = leader(votes, KL_ALL_LANGUAGES, 1);
    return votes->clear[best] * 100 >= votes->documents * LEAST_PERCENT_FOR_MAIN ? best
                                                                                 : KL_ENGLISH;
}

void kl_vote_for_others(kl_votes *votes, kl_evidence evidence, int main_language) {
    votes->documents++;
    if (!(evidence.best & kl_only(main_language)))
        vote(votes, evidence.best);
    if (!(evidence.near & kl_only(main_language)))
        tally(votes->clear, evidence.best);
}

/* Each clear document vouches for a few that lead by one word. */
static bool is_present(const kl_votes *others, int language) {
    uint64_t documents = KL_MIN(others->best[language], MOST_VOUCHED * others->clear[language]);
    return documents * 100 > others->documents * LEAST_PERCENT_FOR_PRESENT;
}

int kl_language_of(kl_evidence evidence, int main_language, const kl_votes *others) {
    kl_language_set usual = kl_only(main_language);
    if (!evidence.best || evidence.best & usual)
        return main_language;
    int other = leader(others, evidence.best, EXTRA_AMONG_OTHERS);
    return !(evidence.near & usual) || is_present(others, other) ? other : main_language;
}
