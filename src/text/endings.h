/* Light stems, where Snowball has none or too weak ones: the forms of a noun or adjective meet. */
#ifndef KL_ENDINGS_H
#define KL_ENDINGS_H

#include "text/fold.h"

/* The bytes before the longest ending of the language's list; all, if it has none. */
size_t kl_length_without_ending(klynge_text word, int language);

/* Takes off that ending, and evens out what it changed before it. */
void kl_strip_ending(kl_word *word, int language);

static inline bool kl_is_hiragana(int32_t code) {
    return code >= 0x3041 && code <= 0x309F;
}

/* The bytes of a Japanese word without the kana that inflect it; all, if it is kana alone. */
size_t kl_japanese_root_length(klynge_text word);

#endif
