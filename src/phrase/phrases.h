/* The complete phrases that two or more rows share, read from a suffix array over terms.
 *
 * A phrase begins and ends on a word that is no stop word, and holds a topical word. It is complete
 * if no such longer phrase stands at all of its occurrences (Zhang and Dong, 2004). These are the
 * inner nodes of STC's suffix tree, less those that only repeat part of another.
 */
#ifndef KL_PHRASES_H
#define KL_PHRASES_H

#include "text/corpus.h"

/* In words, stop words included. A phrase of this length may go on, and is never a label. */
enum { KL_LONGEST_PHRASE = 9 };

typedef enum { KL_SEPARATES, KL_CONNECTS, KL_SUPPORTS, KL_TOPICAL } kl_word_role;

static inline kl_word_role kl_role_of(kl_kind kind) {
    switch (kind) {
    case KL_WORD:
    case KL_CHARACTER:
        return KL_TOPICAL;
    case KL_STOP:
        return KL_CONNECTS;
    case KL_ADDRESS:
    case KL_IGNORED:
        return KL_SEPARATES;
    default:
        return KL_SUPPORTS;
    }
}

static inline bool kl_is_topical(const kl_corpus *corpus, uint32_t term) {
    return kl_role_of((kl_kind)corpus->kinds[term]) == KL_TOPICAL;
}

/* Whether the row's text has a topical word among the first `terms` terms. */
static inline bool kl_has_topical_word(const kl_corpus *corpus, uint32_t row, uint32_t terms) {
    for (uint32_t place = corpus->starts[row]; place < corpus->starts[row + 1]; place++)
        if (corpus->items[place] < terms && kl_is_topical(corpus, corpus->items[place]))
            return true;
    return false;
}

typedef struct {
    uint32_t place, row;
    uint32_t
        context; /* a hash of the words back to the last one that is no stop word; 0 for none */
} kl_suffix;

typedef struct {
    const uint32_t *terms;
    const kl_suffix *occurrences; /* on this rank: an interval of the suffix array */
    uint32_t occurrence_count;
    uint32_t uses, frequency; /* its occurrences and its rows, on all ranks */
    uint16_t length;
    uint16_t topical_words;
    /* The share of the occurrences that one longer phrase takes, where it is most of them: near 1
     * for a fragment such as "York", and 0 for a phrase that stands by itself. */
    float dependence;
    float weight; /* the mean weight of the fields in which it occurs */
} kl_phrase;

typedef struct {
    const kl_phrase *items;
    uint32_t count;
} kl_phrases;

typedef struct {
    const uint32_t *rows; /* ascending; NULL for all */
    uint32_t row_count;
    uint32_t most_items;      /* read from each row; 0 for all */
    uint32_t least_frequency; /* at least 2 */
    uint32_t most_frequency;  /* a word in more rows is not topical; 0 for no bound */
    kl_pulse pulse;
} kl_phrase_scope;

#define KL_FINDING_PHRASES "finding phrases"

/* Time is linear in the text. All ranks find the same phrases in the same order. */
bool kl_phrases_find(kl_phrases *phrases, const kl_corpus *corpus, kl_phrase_scope scope,
                     int threads, kl_arena *arena);

/* From 0 to 1, how firmly the words belong together: the share of the rows with the rarest word
 * that have the whole phrase. It stands in for the mutual information of Zhang and Dong. */
static inline float kl_stability(const kl_corpus *corpus, const kl_phrase *phrase) {
    uint32_t rarest = 0;
    for (uint32_t i = 0; i < phrase->length; i++)
        rarest = KL_MAX(rarest, phrase->terms[i]);
    return (float)phrase->frequency / (float)corpus->frequencies[rarest];
}

/* A text repeats the words of its topic, and uses others once. About 1 for a usual topic word. */
static inline float kl_insistence(const kl_phrase *phrase) {
    float repeats = (float)phrase->uses / (float)phrase->frequency - 1;
    return 0.4F + 1.5F * KL_MIN(repeats, 2);
}

#endif
