/* A written form to its lexeme.
 *
 * Models and indexes hold stems, so those of the first release are still read by the first rules.
 * Under these, only KL_FIRST_LANGUAGES have lists, one language reads all words of a text, and
 * nothing but Snowball makes stems.
 */
#ifndef KL_STEM_H
#define KL_STEM_H

#include "text/fold.h"
#include "text/lexicon.h"

/* One thread's view of a language. */
typedef struct {
    int language;
    kl_stemming stemming;
    const kl_wordnet *wordnet;
    struct sb_stemmer *snowball[KL_MOST_LANGUAGES]; /* each made at first use */
} kl_stem_rules;

void kl_put_lexeme(kl_buffer *out, kl_stem_rules *rules, klynge_text written);

/* The stem alone, whatever the word's kind. Changes `folded`. Indexes keep a table of these stems:
 * raise KL_STEM_RULES when the stem of some word changes, and they will stem afresh. */
enum { KL_FIRST_STEM_RULES = 1, KL_STEM_RULES = 2 };
void kl_put_stem(kl_buffer *out, kl_stem_rules *rules, kl_word *folded);

void kl_stem_rules_free(kl_stem_rules *rules);

#endif
