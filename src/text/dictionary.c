#include "text/dictionary.h"

#include <stdlib.h>

#include "text/listing.h"
#include "text/wordnet.h"

struct kl_dictionary {
    kl_wordnet *wordnet;
};

kl_dictionary *kl_dictionary_load(kl_error *error) {
    kl_dictionary *dictionary = calloc(1, sizeof *dictionary);
    if (dictionary)
        dictionary->wordnet = kl_wordnet_load(KL_WORDNET_DIR, error);
    if (dictionary && dictionary->wordnet)
        return dictionary;
    kl_fail_memory(error);
    kl_dictionary_free(dictionary);
    return NULL;
}

void kl_dictionary_free(kl_dictionary *dictionary) {
    if (!dictionary)
        return;
    kl_wordnet_free(dictionary->wordnet);
    free(dictionary);
}

bool kl_dictionary_has(const kl_dictionary *dictionary, klynge_text written) {
    kl_word word;
    kl_fold(written, KL_ENGLISH, &word);
    if (kl_is_stop_word(kl_word_text(&word), kl_only(KL_ENGLISH)) ||
        kl_wordnet_has(dictionary->wordnet, kl_word_text(&word)))
        return true;
    kl_wordnet_morph(dictionary->wordnet, &word);
    return kl_wordnet_has(dictionary->wordnet, kl_word_text(&word));
}
