/* What one word tells of its text's language. */
#ifndef KL_SIGNS_H
#define KL_SIGNS_H

#include "text/fold.h"
#include "text/language.h"

/* A name or a query's word may come many times in a snippet, and must count once. So the bits above
 * the languages tell such words apart by a tag. A stop word of two small letters or more has none,
 * and always counts. */
enum { KL_TAG_SHIFT = 58 };

/* The languages that the word speaks for, by the lists or else by its ending, letters or script,
 * and its tag; 0 for none. Drops the optional marks of `folded`. */
kl_language_set kl_signs(klynge_text written, kl_word *folded);

/* The same under the first rules of stemming, which knew stop words only. */
kl_language_set kl_first_signs(klynge_text folded);

#endif
