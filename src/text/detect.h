/* The language of each document, from the signs in its words and those of the whole set. */
#ifndef KL_DETECT_H
#define KL_DETECT_H

#include "text/language.h"

/* Only the first so many signs of a document count. */
enum { KL_SIGNS_WEIGHED = 40 };

typedef struct {
    kl_language_set best; /* the languages with the most signs; none if there are none */
    kl_language_set
        near; /* those with at most one fewer; all, if the best only spell alike or are sparse */
} kl_evidence;

/* `signs` holds, for each of so many `words` that speaks for some languages, which those are. */
kl_evidence kl_weigh_signs(const kl_language_set *signs, size_t count, size_t words);

/* The set is polled twice. A poll starts zeroed and holds nothing but uint64_t sums, so the polls
 * of a set's parts add up to that of the whole. A vote is clear in the first poll if English is not
 * among the best, and in the second if the main language is not even near. */
typedef struct {
    uint64_t documents;
    uint64_t best[KL_MOST_LANGUAGES];  /* the documents in which it is among the best */
    uint64_t alone[KL_MOST_LANGUAGES]; /* those in which no other is */
    uint64_t clear[KL_MOST_LANGUAGES]; /* those in which its vote is clear */
} kl_votes;

/* The first poll finds the language of most documents; English where too few show one. */
void kl_vote_for_main(kl_votes *votes, kl_evidence evidence);
int kl_elect_main(const kl_votes *votes);

/* The second finds which others the set has. A snippet says little, so a document keeps the main
 * language unless it clearly has another. */
void kl_vote_for_others(kl_votes *votes, kl_evidence evidence, int main_language);
int kl_language_of(kl_evidence evidence, int main_language, const kl_votes *others);

#endif
