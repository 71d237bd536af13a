/* What one word tells of its text's language. */
#ifndef KL_SIGNS_H
#define KL_SIGNS_H

#include "text/fold.h"
#include "text/language.h"

/* The languages that the word speaks for, by the lists, or else by its ending, letters or script.
 * Drops the optional marks of `folded`. */
kl_language_set kl_signs(klynge_text written, kl_word *folded);

/* The same under the first rules of stemming, which knew stop words only. */
kl_language_set kl_first_signs(klynge_text folded);

#endif
