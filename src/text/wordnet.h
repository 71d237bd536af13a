/* English base forms and synonyms from WordNet's files (Fellbaum, 1998; thesis 6.5). */
#ifndef KL_WORDNET_H
#define KL_WORDNET_H

#include "base/error.h"
#include "text/fold.h"

typedef struct kl_wordnet kl_wordnet;

kl_wordnet *kl_wordnet_load(const char *folder, kl_error *error);
void kl_wordnet_free(kl_wordnet *wordnet);

bool kl_wordnet_has(const kl_wordnet *wordnet, klynge_text folded);

/* Turns a folded word into its base form: "went" into "go", "indices" into "index". */
void kl_wordnet_morph(const kl_wordnet *wordnet, kl_word *word);

/* The number of the most common sense of a noun's base form, which its synonyms share; else 0. */
uint32_t kl_wordnet_sense(const kl_wordnet *wordnet, klynge_text base);

#endif
