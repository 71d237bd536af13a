/* Text to tokens: words as they were written, and the boundaries that no phrase crosses. */
#ifndef KL_TOKENIZER_H
#define KL_TOKENIZER_H

#include "base/strings.h"
#include "text/unspaced.h"

/* A token is a gap in its top three bits and a number below: that of the word's written form, or of
 * the field that begins. The gaps let a phrase be written out again without keeping the text. */
typedef uint32_t kl_token;

typedef enum {
    KL_GAP_SPACE,
    KL_GAP_NONE,
    KL_GAP_HYPHEN,
    KL_GAP_SLASH,
    KL_GAP_AMPERSAND,
    KL_GAP_ABBREVIATION,
    KL_GAP_BREAK, /* no word: the end of a sentence or clause */
    KL_GAP_FIELD, /* no word: the start of a value */
} kl_gap;

enum { KL_GAP_SHIFT = 29, KL_MOST_FORMS = 1 << KL_GAP_SHIFT, KL_URL_FIELD = 1 << 28 };

/* The number of a break: what set the text apart, where a title may have its site's name. */
enum { KL_PLAIN_BREAK, KL_DASH_BREAK, KL_BAR_BREAK };

static inline kl_token kl_token_of(kl_gap gap, uint32_t number) {
    return (uint32_t)gap << KL_GAP_SHIFT | number;
}

static inline kl_gap kl_token_gap(kl_token token) {
    return (kl_gap)(token >> KL_GAP_SHIFT);
}

static inline uint32_t kl_token_number(kl_token token) {
    return token & (KL_MOST_FORMS - 1);
}

static inline bool kl_token_is_word(kl_token token) {
    return token < kl_token_of(KL_GAP_BREAK, 0);
}

/* What is written between a word and the one before it. */
const char *kl_gap_text(kl_gap gap);

/* A word that `forms` does not hold yet; its token has the number 0 so far. */
typedef struct {
    const char *bytes;
    uint32_t length, token_index;
} kl_new_word;

/* One thread's output. Zero it, then set `forms`, which is only read. */
typedef struct {
    const kl_strings *forms;
    KL_VECTOR(kl_token) tokens;
    KL_VECTOR(kl_new_word) new_words;
    KL_VECTOR(klynge_span) words; /* of kl_find_words() */
    kl_segmenter segmenter;
    bool failed; /* out of memory */
} kl_tokenizer;

/* Appends the tokens of one value, the first being `field`. The text is followed by a NUL and
 * KL_STRING_PADDING readable bytes. */
void kl_tokenize(kl_tokenizer *tokenizer, klynge_text text, uint32_t field);

/* Sets `words` to the words in a part of `text`, which is padded likewise. No word crosses the
 * part's end. Only an apostrophe joins here, so a search finds each part of "os.path.join". */
void kl_find_words(kl_tokenizer *tokenizer, const char *text, klynge_span part);

/* Would a full stop after this word, which is not empty, leave the sentence open? */
bool kl_is_abbreviation(klynge_text word);

void kl_tokenizer_free(kl_tokenizer *tokenizer);

#endif
