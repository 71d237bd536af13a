/* A written form to its lexeme. */
#ifndef KL_STEM_H
#define KL_STEM_H

#include "text/fold.h"
#include "text/lexicon.h"

/* One thread's view of a language. */
typedef struct {
    int language;
    kl_stemming stemming;
    const kl_wordnet *wordnet;
    struct sb_stemmer *snowball; /* made at first use */
} kl_stem_rules;

void kl_put_lexeme(kl_buffer *out, kl_stem_rules *rules, klynge_text written);

/* The stem alone, whatever the word's kind. Changes `folded`. Indexes keep a table of these stems:
 * raise KL_STEM_RULES when Snowball's stem of some word changes, and they will stem afresh. */
enum { KL_FIRST_STEM_RULES = 1, KL_STEM_RULES = 1 };
void kl_put_stem(kl_buffer *out, kl_stem_rules *rules, kl_word *folded);

void kl_stem_rules_free(kl_stem_rules *rules);

/* The bytes of a French "l'" or "qu'" at the start of a word; 0 without one. */
size_t kl_elision_length(klynge_text word);

#endif
