/* The language of each document, from its stop words and those of the whole set. */
#ifndef KL_DETECT_H
#define KL_DETECT_H

#include "text/language.h"

enum { KL_STOP_WORDS_WEIGHED = 40 };

typedef struct {
    kl_language_set best; /* the languages with the most stop words; none if there are none */
    kl_language_set near; /* those with at most one fewer */
} kl_evidence;

/* `stop_in` holds, for each of a document's stop words, the languages that have it. */
kl_evidence kl_weigh_stop_words(const kl_language_set *stop_in, size_t count);

/* The set is polled twice. A poll starts zeroed and holds nothing but uint64_t sums, so the polls
 * of a set's parts add up to that of the whole. */
typedef struct {
    uint64_t documents, of[KL_MOST_LANGUAGES];
} kl_votes;

/* The first poll finds the language of most documents; English where too few show one. */
void kl_vote_for_main(kl_votes *votes, kl_evidence evidence);
int kl_elect_main(const kl_votes *votes);

/* The second finds which others the set has. A snippet says little, so a document keeps the main
 * language unless it clearly has another. */
void kl_vote_for_others(kl_votes *votes, kl_evidence evidence, int main_language);
int kl_language_of(kl_evidence evidence, int main_language, const kl_votes *others);

/* Each poll over a whole set. */
int kl_main_language(const kl_evidence *evidence, uint32_t count);
void kl_choose_languages(const kl_evidence *evidence, uint32_t count, int main_language,
                         uint8_t *languages);

#endif
