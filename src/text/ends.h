/* The two ends of a word. */
#ifndef KL_ENDS_H
#define KL_ENDS_H

#include "base/utf8.h"

static inline klynge_text kl_after(klynge_text word, size_t bytes) {
    return (klynge_text){word.bytes + bytes, word.length - bytes};
}

static inline bool kl_word_begins(klynge_text word, const char *start) {
    return word.length >= strlen(start) && !memcmp(word.bytes, start, strlen(start));
}

static inline bool kl_word_ends(klynge_text word, const char *end) {
    return word.length >= strlen(end) &&
           kl_word_begins(kl_after(word, word.length - strlen(end)), end);
}

/* Where the last `count` characters begin; 0 if there are no more than those. */
static inline size_t kl_start_of_last(klynge_text word, int count) {
    size_t at = word.length;
    while (at && count)
        count -= !U8_IS_TRAIL(word.bytes[--at]);
    return at;
}

/* Takes the last character off a word that is not empty. */
static inline UChar32 kl_drop_last_character(klynge_text *word) {
    size_t at = kl_start_of_last(*word, 1);
    klynge_text last = kl_after(*word, at);
    word->length = at;
    return kl_take_character(&last);
}

static inline int kl_count_characters(klynge_text word) {
    int count = 0;
    for (size_t i = 0; i < word.length; i++)
        count += !U8_IS_TRAIL(word.bytes[i]);
    return count;
}

#endif
