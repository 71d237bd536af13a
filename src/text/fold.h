/* One spelling for a word, whatever its case, width or composition. */
#ifndef KL_FOLD_H
#define KL_FOLD_H

#include "base/common.h"

/* Bytes in the longest written word. Anything longer is data, not language. */
enum { KL_LONGEST_WORD = 80 };

typedef struct {
    size_t length;
    char bytes[4 * KL_LONGEST_WORD];
} kl_word;

static inline klynge_text kl_word_text(const kl_word *word) {
    return (klynge_text){word->bytes, word->length};
}

/* Unicode's NFKC case folding, with one apostrophe for both kinds and Turkish's two i's. `written`
 * is valid UTF-8 of at most KL_LONGEST_WORD bytes. */
void kl_fold(klynge_text written, int language, kl_word *folded);

/* Takes out of a folded word what writers put in or leave out as they please: Greek accents, Arabic
 * vowel signs, the dots of "ё", Hindi's nukta. It also gives Romanian's "ș" and "ţ" one hook. */
void kl_drop_optional_marks(kl_word *word);

typedef enum { KL_SMALL, KL_CAPITALISED, KL_CAPITALS } kl_case;

/* By the first two letters of a word that is not empty. */
kl_case kl_case_of(klynge_text written);

#endif
