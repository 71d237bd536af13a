/* Whether a word is English: WordNet knows it, or it is one of the function words that WordNet
 * leaves out. */
#ifndef KL_DICTIONARY_H
#define KL_DICTIONARY_H

#include "base/common.h"
#include "base/error.h"

/* Slow to load, and then only read: threads may share one. */
typedef struct kl_dictionary kl_dictionary;

kl_dictionary *kl_dictionary_load(kl_error *error);
void kl_dictionary_free(kl_dictionary *dictionary);

/* `written` is a word of the tokenizer. */
bool kl_dictionary_has(const kl_dictionary *dictionary, klynge_text written);

#endif
